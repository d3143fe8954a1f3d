//! Formats goal lines in the goal's language, in a syntax that the parser accepts.

use longrun_text::{Lang, Message, format_code_span, msg};

use crate::tokenizer::contains_arrow;
use crate::{Criterion, GoalCaps, Layer, PathRules};

/// Formats a criterion for `command` that expects `tests` passing tests, or only success if `tests` is `None`.
pub fn format_check_line(lang: Lang, command: &str, tests: Option<u32>) -> String {
    let expected =
        tests.map_or(msg!("goal-write-success"), |tests| msg!("goal-write-tests", tests = tests.to_string()));
    format!("{} → {}", format_code_span(command), expected.render(lang))
}

/// Returns the criterion `text` extended to require at least `tests` passing tests.
pub fn add_min_test_count(lang: Lang, text: &str, tests: u32) -> String {
    let criterion = Criterion::parse("", text);
    let min_count_clause = msg!("goal-write-floor", tests = tests.to_string()).render(lang);
    let has_arrow = contains_arrow(text);
    match criterion.checks.as_slice() {
        [only_check] if only_check.expect.is_only_success() && text.starts_with('`') => {
            format_check_line(lang, &only_check.command, Some(tests))
        }
        [only_check] if !has_arrow && only_check.expect.text.is_empty() => format!("{text} → {min_count_clause}"),
        _ => format!("{}, {min_count_clause}", text.trim_end_matches(['.', ' '])),
    }
}

/// Formats the constraint that sets [`Goal::sealed_tests`](crate::Goal::sealed_tests) to `paths`.
pub fn format_sealed_tests_line(lang: Lang, paths: &[String]) -> String {
    msg!("goal-write-sealed-tests", paths = format_paths(paths)).render(lang)
}

pub(super) fn format_paths(paths: &[String]) -> String {
    paths.iter().map(|path| format_code_span(path)).collect::<Vec<_>>().join(", ")
}

pub(super) fn quote_pathspec(path: &str) -> String {
    match path.chars().all(|character| character.is_alphanumeric() || "/._-".contains(character)) {
        true => path.to_owned(),
        false => format!("'{}'", path.replace('\'', "'\\''")),
    }
}

pub(super) fn format_freeze_check(lang: Lang, rules: &PathRules) -> String {
    let exceptions = rules.exceptions().iter().map(|path| format!(":!{path}"));
    let pathspecs = rules.paths().iter().cloned().chain(exceptions).map(|pathspec| quote_pathspec(&pathspec));
    let command = format!("git diff --stat HEAD -- {}", pathspecs.collect::<Vec<_>>().join(" "));
    format!("{} → {}", format_code_span(&command), msg!("goal-write-empty").render(lang))
}

pub(super) fn get_layer_name(layer: Layer) -> Message {
    match layer {
        Layer::Function => msg!("goal-layer-function"),
        Layer::Regression => msg!("goal-layer-regression"),
        Layer::Limit => msg!("goal-layer-limit"),
        Layer::Independent => msg!("goal-layer-independent"),
    }
}

fn format_duration(ms: u64) -> String {
    let units = [(3_600_000, "h"), (60_000, "min"), (1000, "s"), (1, "ms")];
    units
        .iter()
        .find(|(unit_ms, _)| ms.is_multiple_of(*unit_ms))
        .map_or_else(String::new, |(unit_ms, name)| format!("{} {name}", ms / unit_ms))
}

pub(super) fn format_caps(lang: Lang, caps: &GoalCaps) -> Vec<String> {
    let format_size = |bytes: u64| {
        if bytes.is_multiple_of(1 << 30) {
            format!("{} GB", bytes >> 30)
        } else {
            format!("{} MB", bytes.div_ceil(1 << 20))
        }
    };
    let parts = [
        caps.cycles.map(|cycles| msg!("goal-write-cycles", cycles = cycles.to_string())),
        caps.cycle_ms.map(|ms| msg!("goal-write-per-cycle", time = format_duration(ms))),
        caps.total_ms.map(|ms| Message::verbatim(format_duration(ms))),
        caps.stop_by.as_ref().map(|time| msg!("goal-write-stop-by", time = time)),
        caps.tokens.map(|tokens| Message::verbatim(format!("{tokens} tokens"))),
        caps.usd.map(|usd| Message::verbatim(format!("{usd:.2} USD"))),
        caps.quota_reserve.map(|fraction| msg!("goal-write-reserve", percent = (fraction * 100.0).round().to_string())),
        caps.memory.map(|bytes| Message::verbatim(format_size(bytes))),
        caps.stall.map(|cycles| msg!("goal-write-stall", cycles = cycles.to_string())),
        caps.check_ms.map(|ms| msg!("goal-write-per-check", time = format_duration(ms))),
    ];
    parts.into_iter().flatten().map(|part| part.render(lang)).collect()
}
