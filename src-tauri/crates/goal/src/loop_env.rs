//! Parses the kit's `loop.env`. The kit sources it as a shell script; this module never executes it.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use longrun_text::{Error, Result, msg};
use serde::{Deserialize, Serialize};

use crate::{GoalCaps, PathRules, parse_bytes, parse_duration};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct LoopEnv {
    pub quick: Option<String>,
    pub full: Option<String>,
    pub frozen: PathRules,
    pub allowed: PathRules,
    pub caps: GoalCaps,
    pub agent: Option<String>,
    pub model: Option<String>,
    pub codex_args: Vec<String>,
    /// May start with `~/`, which stands for `$HOME/` too.
    pub codex_bin: Option<String>,
    /// The variables that neither Longrun nor another line of the file reads.
    pub unknown_keys: Vec<String>,
}

impl LoopEnv {
    pub fn parse(text: &str) -> Result<Self> {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        let text = text.replace(['\u{a0}', '\u{202f}'], " ");
        let values = parse_assignments(&text)?;
        let unread_keys = RefCell::new(values.keys().cloned().collect::<BTreeSet<_>>());
        let get_value = |key: &str| {
            unread_keys.borrow_mut().remove(key);
            values.get(key).map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
        };
        let is_unreferenced = |key: &String| !text.contains(&format!("${key}")) && !text.contains(&format!("${{{key}"));
        let get_arguments =
            |key| get_value(key).unwrap_or_default().split_whitespace().map(str::to_owned).collect::<Vec<_>>();
        let get_number = |key: &str, parse: fn(&str) -> Option<u64>| {
            let make_error = |value| Error::input(msg!("goal-env-value", key = key, value = value));
            get_value(key).map(|value| parse(&value).ok_or_else(|| make_error(value))).transpose()
        };
        let get_count =
            |key| get_number(key, |value| value.parse::<u32>().ok().filter(|&count| count > 0).map(u64::from));
        let parse_minutes = |value: &str| parse_duration(&format!("{value}m")).or_else(|| parse_duration(value));
        let abbreviate_home = |path: String| path.replacen("${HOME}/", "~/", 1).replacen("$HOME/", "~/", 1);
        Ok(Self {
            quick: get_value("TESTE_RAPIDO"),
            full: get_value("TESTE_FINAL"),
            frozen: PathRules::new(get_arguments("PROTEGIDOS")),
            allowed: PathRules::new(get_arguments("PERMITIDOS")),
            caps: GoalCaps {
                cycles: get_count("MAX_CICLOS")?.map(|count| count as u32),
                cycle_ms: get_number("MIN_CICLO", parse_minutes)?,
                memory: get_number("MEM", parse_bytes)?,
                stall: get_count("ESTAGNACAO")?.map(|count| count as u32),
                ..GoalCaps::default()
            },
            agent: get_value("AGENTE").map(|agent| agent.to_lowercase()),
            model: get_value("MODELO"),
            codex_args: get_arguments("CODEX_ARGS"),
            codex_bin: get_value("CODEX_BIN").map(abbreviate_home),
            // Evaluated last, after every known key has been read.
            unknown_keys: unread_keys.take().into_iter().filter(is_unreferenced).collect(),
        })
    }
}

/// Returns the value of each variable that `text` assigns. Anything but an assignment or a comment is an error.
fn parse_assignments(text: &str) -> Result<BTreeMap<String, String>> {
    let mut values = BTreeMap::new();
    let mut rest = text;
    loop {
        let statement = rest.trim_start_matches(|character: char| character.is_whitespace() || character == ';');
        let Some(first_line) = statement.lines().next() else { return Ok(values) };
        let count_line_number = || text[..text.len() - statement.len()].matches('\n').count() + 1;
        let after_key =
            statement.trim_start_matches(|character: char| character.is_ascii_alphanumeric() || character == '_');
        let key = &statement[..statement.len() - after_key.len()];
        rest = match after_key.strip_prefix('=').filter(|_| !key.is_empty()) {
            Some(source) if source.starts_with(['“', '”', '‘', '’', '«']) => {
                return Err(Error::input(msg!("goal-env-curly-quote", line = count_line_number(), key = key)));
            }
            Some(source) => {
                let (value, after_value) = longrun_shell::parse_assigned_value(source, &values)
                    .ok_or_else(|| Error::input(msg!("goal-env-quote", line = count_line_number(), key = key)))?;
                values.insert(key.to_owned(), value);
                after_value
            }
            None if key == "export" => after_key,
            None if statement.starts_with('#') => &statement[first_line.len()..],
            None => return Err(Error::input(msg!("goal-env-line", line = count_line_number(), text = first_line))),
        };
    }
}
