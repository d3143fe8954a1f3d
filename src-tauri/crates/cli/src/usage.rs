//! Usage errors in the user's language, built from the kind and the context of clap's error.

use std::error::Error as _;
use std::num::ParseIntError;

use clap::error::{ContextKind, ContextValue, ErrorKind};
use longrun_text::{Error, Lang, Message, msg};

pub fn format_usage_error(error: &clap::Error, lang: Lang) -> String {
    let sentences: Vec<_> =
        [describe_error(error)].into_iter().chain(list_hints(error)).map(|message| message.render(lang)).collect();
    let usage = get_context(error, ContextKind::Usage).map(|usage| {
        format!("{}: {}\n", msg!("clihelp-heading-usage").render(lang), usage.trim_start_matches("Usage:").trim())
    });
    let help_hint = msg!("cli-usage-see-help").render(lang);
    format!("longrun: {}\n{}{help_hint}", sentences.join(" "), usage.unwrap_or_default())
}

/// Returns `None` if `error` has no context of `kind`, or an empty one. Several values are joined with commas.
fn get_context(error: &clap::Error, kind: ContextKind) -> Option<String> {
    error.get(kind).map(ToString::to_string).filter(|text| !text.is_empty())
}

fn describe_error(error: &clap::Error) -> Message {
    let name = get_context(error, ContextKind::InvalidArg);
    let name = name.or_else(|| get_context(error, ContextKind::InvalidSubcommand)).unwrap_or_default();
    match error.kind() {
        ErrorKind::InvalidSubcommand => msg!("cli-usage-unknown-command", name = name),
        ErrorKind::UnknownArgument => msg!("cli-usage-unknown-argument", name = name),
        ErrorKind::MissingSubcommand => msg!("cli-usage-missing-command"),
        ErrorKind::MissingRequiredArgument => msg!("cli-usage-missing-argument", names = name),
        ErrorKind::InvalidUtf8 => msg!("cli-usage-not-utf8"),
        ErrorKind::InvalidValue | ErrorKind::ValueValidation | ErrorKind::TooManyValues => {
            match get_context(error, ContextKind::InvalidValue) {
                Some(value) => msg!("cli-usage-invalid-value", value = value, name = name),
                None => msg!("cli-usage-missing-value", name = name),
            }
        }
        ErrorKind::ArgumentConflict => match get_context(error, ContextKind::PriorArg) {
            Some(others) if others == name => msg!("cli-usage-repeated", name = name),
            Some(others) => msg!("cli-usage-conflict", name = name, others = others),
            None => msg!("cli-usage-invalid"),
        },
        _ => msg!("cli-usage-invalid"),
    }
}

fn list_hints(error: &clap::Error) -> impl Iterator<Item = Message> {
    let expected_value = error.source().and_then(|source| match source.downcast_ref::<Error>() {
        Some(error) => Some(error.message.clone()),
        None => source.is::<ParseIntError>().then(|| msg!("cli-expected-integer")),
    });
    let values = get_context(error, ContextKind::ValidValue).map(|values| msg!("cli-usage-values", values = values));
    let suggestion_kinds = [ContextKind::SuggestedSubcommand, ContextKind::SuggestedArg, ContextKind::SuggestedValue];
    let suggestion = suggestion_kinds.into_iter().find_map(|kind| match error.get(kind)? {
        // The most similar name is the last.
        ContextValue::Strings(names) => names.last().cloned(),
        name => Some(name.to_string()),
    });
    let escaped_name = get_context(error, ContextKind::InvalidArg).filter(|name| {
        get_context(error, ContextKind::Suggested).is_some_and(|tip| tip.contains(&format!("-- {name}")))
    });
    let advice = suggestion
        .map(|name| msg!("cli-usage-suggestion", name = name))
        .or(escaped_name.map(|name| msg!("cli-usage-escape", name = name)));
    [expected_value, values, advice].into_iter().flatten()
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;
    use crate::Cli;

    fn format_error(arguments: &str, lang: Lang) -> String {
        let error = Cli::try_parse_from(["longrun"].into_iter().chain(arguments.split(' '))).err().unwrap();
        format_usage_error(&error, lang)
    }

    #[test]
    fn a_usage_error_names_the_argument_and_what_is_expected() {
        for (arguments, expected) in [
            ("statsu", "There is no command `statsu`. Did you mean `status`?"),
            ("--json", "A command is missing."),
            ("run --detac", "Unexpected argument `--detac`. Did you mean `--detach`?"),
            ("recall -z", "Unexpected argument `-z`. To pass `-z` as a value, write `-- -z`."),
            ("approve", "A required argument is missing: <ID>."),
            ("run --model", "`--model <MODEL>` needs a value."),
            ("run --stall x", "`x` is not a valid value for `--stall <N>`. Give a whole number, such as 3."),
            ("run --every x", "`x` is not a valid value for `--every <TIME>`. Give a time such as 90s, 30m or 8h."),
            ("key set x", "`x` is not a valid value for `<AGENT>`. The valid values are: codex, claude."),
            ("run --detach --detach", "`--detach` can be given only once."),
            ("run --in-place --worktree", "`--in-place` cannot be used with `--worktree`."),
        ] {
            assert_eq!(format_error(arguments, Lang::En).lines().next(), Some(&*format!("longrun: {expected}")));
        }
    }

    #[test]
    fn the_whole_error_is_translated() {
        let expected = "longrun: Falta um argumento obrigatório: <ID>.\nUso: longrun approve <ID>\n\
                        Adicione --help para mais informações.";
        assert_eq!(format_error("approve", Lang::Pt), expected);
    }
}
