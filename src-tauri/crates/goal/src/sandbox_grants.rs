//! Parses the constraint `Sandbox access:`, which lists what the checks may reach outside their sandbox.

use std::fmt;

use crate::{Goal, fold_text};

const LABELS: [&str; 6] = [
    "sandbox access",
    "acesso da sandbox",
    "acesso do sandbox",
    "acceso del sandbox",
    "acceso de la sandbox",
    "pass through",
];
const FILLER_WORDS: &str = "and e y port ports porta portas puerto puertos socket sockets path paths caminho caminhos \
                            ruta rutas variable variables variavel variaveis none nenhum ninguno";
const WRITE_WORDS: [&str; 6] = ["write", "writable", "read-write", "rw", "escrita", "escritura"];

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum SandboxGrant {
    /// A TCP port on the host's loopback interface.
    Port(u16),
    /// A file, a directory or a socket. It is absolute, or relative to `~` or to the project.
    Path { path: String, is_writable: bool },
    /// An environment variable whose name marks it as secret.
    Variable(String),
    /// Text that is none of the others.
    Invalid(String),
}

/// Formats the grant as a goal writes it.
impl fmt::Display for SandboxGrant {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Port(port) => write!(formatter, "port {port}"),
            Self::Path { path, is_writable } => {
                write!(formatter, "`{path}`{}", if *is_writable { " (write)" } else { "" })
            }
            Self::Variable(name) => write!(formatter, "`${name}`"),
            Self::Invalid(text) => formatter.write_str(text),
        }
    }
}

impl Goal {
    pub fn list_sandbox_grants(&self) -> Vec<SandboxGrant> {
        self.constraints.iter().filter_map(|line| parse_sandbox_grants(line)).flatten().collect()
    }
}

/// Returns `None` if `line` has another label.
pub(crate) fn parse_sandbox_grants(line: &str) -> Option<Vec<SandboxGrant>> {
    let (label, mut rest) = line.split_once(':')?;
    if !LABELS.contains(&fold_text(label).trim_matches(['*', ' '])) {
        return None;
    }
    let is_separator = |character: char| character.is_whitespace() || ",;*".contains(character);
    let mut grants = Vec::new();
    loop {
        rest = rest.trim_start_matches(is_separator);
        let split_enclosed = |opener, closer| rest.strip_prefix(opener)?.split_once(closer);
        if let Some((remark, remainder)) = split_enclosed('(', ')') {
            if let Some(SandboxGrant::Path { is_writable, .. }) = grants.last_mut() {
                *is_writable |= WRITE_WORDS.contains(&fold_text(remark).trim());
            }
            rest = remainder;
        } else if let Some((code, remainder)) = split_enclosed('`', '`') {
            grants.push(parse_grant(code.trim(), true));
            rest = remainder;
        } else if rest.is_empty() {
            return Some(grants);
        } else {
            let (word, remainder) = rest.split_once(is_separator).unwrap_or((rest, ""));
            let word = word.trim_end_matches('.');
            if !word.is_empty() && !FILLER_WORDS.split(' ').any(|filler| filler == fold_text(word)) {
                grants.push(parse_grant(word, false));
            }
            rest = remainder;
        }
    }
}

fn parse_grant(text: &str, is_code: bool) -> SandboxGrant {
    let port_text = ["localhost:", "127.0.0.1:", ":"].iter().find_map(|host| text.strip_prefix(host)).unwrap_or(text);
    let name = text.trim_start_matches('$').trim_matches(['{', '}']);
    let is_name =
        !name.is_empty() && name.chars().all(|character| character.is_ascii_alphanumeric() || character == '_');
    if port_text.bytes().all(|byte| byte.is_ascii_digit()) {
        let port = port_text.parse().ok().filter(|port| *port > 0);
        port.map_or_else(|| SandboxGrant::Invalid(text.to_owned()), SandboxGrant::Port)
    } else if is_name && (text.starts_with('$') || (name == name.to_uppercase() && (is_code || name.contains('_')))) {
        SandboxGrant::Variable(name.to_owned())
    } else if let Some(suffix) = ["$HOME/", "${HOME}/"].iter().find_map(|home| text.strip_prefix(home)) {
        SandboxGrant::Path { path: format!("~/{suffix}"), is_writable: false }
    } else if text.starts_with(['/', '~', '.']) && !text.contains(['$', '*']) {
        SandboxGrant::Path { path: text.to_owned(), is_writable: false }
    } else {
        SandboxGrant::Invalid(text.to_owned())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn grants_are_read_in_each_spelling_and_change_nothing_else() {
        for (line, expected) in [
            (
                "Sandbox access: port 5432, `/run/my db` (write), `$PGPASSWORD`",
                "port 5432|`/run/my db` (write)|`$PGPASSWORD`",
            ),
            ("**Sandbox access:** ports 5432 (Postgres) and localhost:6379.", "port 5432|port 6379"),
            (
                "Acesso da sandbox: porta 5432; `$HOME/.npmrc` (read-only), NPM_TOKEN",
                "port 5432|`~/.npmrc`|`$NPM_TOKEN`",
            ),
            ("Acceso del sandbox: ../datos (escritura)", "`../datos` (write)"),
            ("The sandbox access log stays: port 1", ""),
        ] {
            for section in ["Constraints", "Done criteria"] {
                let goal = Goal::parse(&format!("# Goal\n\n## {section}\n\n- {line}\n"));
                let grants: Vec<_> = goal.list_sandbox_grants().iter().map(ToString::to_string).collect();
                assert_eq!(grants.join("|"), expected, "{section}: {line}");
                assert!(expected.is_empty() || (goal.frozen.is_empty() && goal.criteria.is_empty()), "{line}");
            }
        }
    }

    #[test]
    fn other_text_is_invalid() {
        for text in ["70000", "0", "postgres", "db.example.org:5432", "$DATA/files"] {
            let grants = parse_sandbox_grants(&format!("Sandbox access: `{text}`"));
            assert_eq!(grants, Some(vec![SandboxGrant::Invalid(text.to_owned())]));
        }
    }
}
