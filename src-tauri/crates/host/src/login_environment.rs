//! Gives a process that a desktop launcher or systemd started the environment that a terminal would have.

use std::env;
use std::time::Duration;

use crate::programs::merge_search_paths;
use crate::{Cancel, process};

const LOGIN_SHELL_TIMEOUT: Duration = Duration::from_secs(10);
const DELIMITER: &str = "--longrun-environment--";
/// These describe the shell that was queried, and not the user's settings.
const SHELL_VARIABLES: [&str; 7] = ["_", "PWD", "OLDPWD", "SHLVL", "PS1", "GPG_TTY", "LONGRUN_TREE_MARK"];

/// Sets each variable of the user's login shell that this process lacks, and puts the shell's `PATH` first. It does
/// nothing on Windows, where a launcher passes the user's variables, or if the shell fails.
///
/// The process's own environment is changed, so that the sandbox's filters see every secret that a child inherits.
///
/// # Safety
///
/// No other thread may be using the environment.
pub unsafe fn import_login_environment() {
    let output = cfg!(unix).then(query_login_shell).flatten().unwrap_or_default();
    for (name, value) in parse_variables(&output) {
        let value = match env::var_os(name) {
            Some(inherited) if name == "PATH" => merge_search_paths(value, &inherited.to_string_lossy()),
            Some(_) => continue,
            None => value.to_owned(),
        };
        // SAFETY: the caller guarantees it, and the threads that read the shell's output use no variable.
        unsafe { env::set_var(name, value) };
    }
}

fn query_login_shell() -> Option<String> {
    // Interactive too, because version managers and keys are usually set in `.bashrc` and `.zshrc`.
    let mut shell = process::create_base_command(env::var_os("SHELL")?);
    let script = format!("printf %s {DELIMITER}; /usr/bin/env -0 || /usr/bin/env; printf %s {DELIMITER}");
    shell.args(["-i", "-l", "-c", &script]);
    let options = process::RunOptions { timeout: Some(LOGIN_SHELL_TIMEOUT), ..Default::default() };
    Some(process::run_program(shell, &options, &Cancel::default()).ok()?.stdout)
}

/// Parses the text between the delimiters. Its entries end in a newline only where `env` has no `-0`.
fn parse_variables(output: &str) -> Vec<(&str, &str)> {
    let text = output.split_once(DELIMITER).and_then(|(_, remainder)| remainder.rsplit_once(DELIMITER));
    let text = text.map_or("", |(text, _)| text);
    let entries = text.split(if text.contains('\0') { '\0' } else { '\n' });
    let variables = entries.filter(|entry| !entry.contains(char::REPLACEMENT_CHARACTER));
    let variables = variables.filter_map(|entry| entry.split_once('='));
    variables.filter(|(name, _)| !name.is_empty() && !SHELL_VARIABLES.contains(name)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parses_only_a_complete_listing() {
        for (listing, expected) in [
            ("A=1=2\0SHLVL=2\0B=x\nC=y\0=z\0", vec![("A", "1=2"), ("B", "x\nC=y")]),
            ("A=1\nB=\n", vec![("A", "1"), ("B", "")]),
        ] {
            assert_eq!(parse_variables(&format!("X=greeting\n{DELIMITER}{listing}{DELIMITER}Y=bye")), expected);
        }
        assert!(parse_variables(&format!("{DELIMITER}PATH=/trunc")).is_empty());
    }
}
