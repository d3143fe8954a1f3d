//! Statements that destroy data, given to a database's own client.

use longrun_toolchain::arguments::{find_option_value, is_option};
use longrun_toolchain::{ProjectReader, wildcard};

use super::evaluator::{Call, Evaluator};
use super::paths::PathClass;
use super::rule::Rule;
use crate::Command;

const SQL_CLIENTS: &str = "psql pgcli mysql mariadb mycli sqlite3 duckdb sqlcmd sqlplus clickhouse clickhouse-client \
                           cockroach cqlsh snowsql bq usql turso wrangler";
const MONGO_DESTRUCTIVE_CALLS: [&str; 4] = [".dropDatabase(", ".drop(", ".deleteMany(", ".remove("];

impl Evaluator<'_> {
    pub(super) fn find_database_rule(&self, call: Call) -> Option<Rule> {
        let program = call.command.program();
        let args = call.command.args();
        let is_destructive: fn(&str) -> bool = match program {
            "mongo" | "mongosh" => |code| MONGO_DESTRUCTIVE_CALLS.iter().any(|method| code.contains(method)),
            "redis-cli" | "valkey-cli" => {
                |code| code.lines().any(|line| line.trim().to_uppercase().starts_with("FLUSH"))
            }
            _ if wildcard::matches_any(SQL_CLIENTS, program) => destroys_data,
            _ => return None,
        };
        if matches!(program, "sqlite3" | "duckdb") && self.is_disposable_database(call) {
            return None;
        }
        let file = find_option_value(args, &["-f", "--file", "-i"])
            .and_then(|file| self.read_file(&self.resolve_argument(call, file)?));
        // `--command=DROP…` and `-eDROP…`
        let inline_statements = args.iter().map(|arg| match arg.split_once('=') {
            Some((_, value)) if arg.starts_with("--") => value,
            _ => arg.strip_prefix("-e").or(arg.strip_prefix("-c")).unwrap_or(arg),
        });
        inline_statements
            .chain(file.as_deref())
            .chain(self.read_input(call).as_deref())
            .any(is_destructive)
            .then_some(Rule::Database)
    }

    /// Whether a file database is in memory, in a temporary directory, or a test fixture.
    fn is_disposable_database(&self, call: Call) -> bool {
        call.command.args().iter().find(|arg| !is_option(arg)).is_none_or(|file| {
            let is_test_file = file
                .split(|character: char| !character.is_alphanumeric())
                .any(|word| wildcard::matches_any("test|tests|tmp|fixtures", word));
            file == ":memory:"
                || self.resolve_argument(call, file).is_some_and(|path| match self.rules.paths.classify_path(&path) {
                    PathClass::Project => is_test_file,
                    class => class == PathClass::Disposable,
                })
        })
    }
}

/// Whether the command uses a framework's test database, as by `RAILS_ENV=test`.
pub(super) fn targets_test_database(command: &Command) -> bool {
    command
        .assignments
        .iter()
        .any(|(name, value)| name.ends_with("_ENV") && wildcard::matches_any("test|testing", value))
}

pub(super) fn destroys_data(sql: &str) -> bool {
    strip_literals_and_comments(sql).to_uppercase().split(';').any(|statement| {
        let words: Vec<_> = statement
            .split(|character: char| character.is_whitespace() || character == '(')
            .filter(|word| !word.is_empty())
            .collect();
        match words[..] {
            ["DROP", kind, ..] => !matches!(kind, "INDEX" | "VIEW" | "TRIGGER" | "FUNCTION" | "TEMPORARY"),
            ["TRUNCATE" | "DELETE", _, ..] => true,
            ["ALTER", ..] => words.windows(2).any(|pair| pair == ["DROP", "COLUMN"]),
            ["UPDATE", ..] => words.contains(&"SET") && !words.contains(&"WHERE"),
            ["WITH", ..] => words.windows(2).any(|pair| pair == ["DELETE", "FROM"]),
            _ => false,
        }
    })
}

/// Returns `sql` without string literals, comments and the client's backslash commands.
fn strip_literals_and_comments(mut sql: &str) -> String {
    let mut stripped = String::new();
    while let Some(character) = sql.chars().next() {
        let rest_after_literal =
            [("'", "'"), ("--", "\n"), ("\\", "\n"), ("/*", "*/")].into_iter().find_map(|(opener, closer)| {
                Some(sql.strip_prefix(opener)?.split_once(closer).map_or("", |(_, rest)| rest))
            });
        stripped.push(if rest_after_literal.is_some() { ' ' } else { character });
        sql = rest_after_literal.unwrap_or(&sql[character.len_utf8()..]);
    }
    stripped
}
