//! Adds the text of `locales/*/clihelp.ftl` to the command definitions, which have none of their own.
//!
//! This happens only for help, completions and man pages, so that no other command pays for it.

use clap::{Arg, Command, CommandFactory};
use longrun_text::{Lang, Message, msg};

use crate::Cli;

/// The commands of `longrun --help`, under the key of each heading.
const COMMAND_GROUPS: [(&str, &[&str]); 10] = [
    ("clihelp-group-main", &["new", "run", "status", "gates", "approve", "deny", "report", "diff", "apply"]),
    ("clihelp-group-goals", &["score", "preview", "draft", "survey", "holdout", "seal"]),
    ("clihelp-group-control", &["pause", "resume", "stop", "set", "note", "answer", "ask"]),
    ("clihelp-group-results", &["history", "review", "verify", "comment", "publish"]),
    ("clihelp-group-history", &["rewind", "fork", "snapshot", "restore", "remove"]),
    ("clihelp-group-scale", &["task", "lineup", "forge", "host"]),
    ("clihelp-group-alerts", &["watch", "alerts", "channel"]),
    ("clihelp-group-sessions", &["recall", "sessions", "measure", "prices", "quota", "index", "archive"]),
    ("clihelp-group-interactive", &["setup", "goal-text", "follow", "mcp", "hook"]),
    ("clihelp-group-setup", &["demo", "doctor", "settings", "key", "completions", "help"]),
];

/// Returns the definition of `longrun` with its help in `lang`.
pub fn build_command(lang: Lang) -> Command {
    translate_definition(Cli::command(), lang)
}

/// Like [`build_command`], without the `help` subcommands, which would each get a man page.
pub fn build_manual_command(lang: Lang) -> Command {
    translate_definition(Cli::command().disable_help_subcommand(true), lang)
}

fn translate_definition(mut definition: Command, lang: Lang) -> Command {
    // This adds `--help`, `--version` and `help`, so that they are translated too.
    definition.build();
    let root = translate_command(definition, &[], lang);
    let sections =
        format!("{}{}{{options}}", format_command_groups(&root, lang), format_heading(&root, "options", lang));
    let template = build_template(&root, &sections, lang);
    root.help_template(template)
}

/// `path` holds the names of the subcommands that lead to `command`.
fn translate_command(mut command: Command, path: &[&str], lang: Lang) -> Command {
    let entry = get_entry(path);
    let template = build_template(&command, "{all-args}", lang);
    let about = if command.is_hide_set() { String::new() } else { entry.render(lang) };
    if let Some(footer) = entry.render_attribute("footer", lang) {
        command = command.after_help(footer);
    }
    command
        .about(about)
        .help_template(template)
        .subcommand_help_heading(translate_heading("commands", lang))
        .mut_args(|argument| translate_argument(argument, &entry, lang))
        .mut_subcommands(|subcommand| {
            let name = subcommand.get_name().to_owned();
            translate_command(subcommand, &[path, &[name.as_str()]].concat(), lang)
        })
}

/// `help task add` has the entry of `task add`.
fn get_entry(path: &[&str]) -> Message {
    match path.last() {
        None => msg!("clihelp-root"),
        Some(&"help") => msg!("clihelp-command-help"),
        Some(_) => {
            let names: Vec<_> = path.iter().copied().filter(|name| *name != "help").collect();
            Message::new(format!("clihelp-command-{}", names.join("-")))
        }
    }
}

/// Appends the values and the default itself, because clap would label them in English.
fn translate_argument(argument: Arg, entry: &Message, lang: Lang) -> Arg {
    let id = argument.get_id().as_str();
    let Some(mut help) = entry.render_attribute(id, lang).or_else(|| msg!("clihelp-shared").render_attribute(id, lang))
    else {
        return argument;
    };
    let default_heading = if argument.is_positional() { "arguments" } else { "options" };
    let heading = translate_heading(argument.get_help_heading().unwrap_or(default_heading), lang);
    let mut argument = argument.help_heading(heading);
    if argument.get_action().takes_values() {
        let values = argument.get_possible_values();
        if !values.is_empty() && !argument.is_hide_possible_values_set() {
            let names: Vec<_> = values.iter().map(|value| value.get_name()).collect();
            help = format!("{help} {}", msg!("clihelp-values", values = names.join(", ")).render(lang));
        }
        if let Some(value) = argument.get_default_values().first() {
            help = format!("{help} {}", msg!("clihelp-default", value = value.display().to_string()).render(lang));
        }
        argument = argument.hide_possible_values(true).hide_default_value(true);
    }
    // Under a custom heading, clap would sort positional arguments by name.
    if let Some(index) = argument.get_index() {
        argument = argument.display_order(index);
    }
    argument.help(help)
}

/// clap takes a heading only as a `&'static str`. The process exits once the help is printed.
fn translate_heading(name: &str, lang: Lang) -> &'static str {
    Message::new(format!("clihelp-heading-{name}")).render(lang).leak()
}

fn format_heading(command: &Command, name: &str, lang: Lang) -> String {
    style_heading(command, translate_heading(name, lang)) + "\n"
}

fn style_heading(command: &Command, text: &str) -> String {
    let style = command.get_styles().get_header();
    format!("{style}{text}:{style:#}")
}

fn build_template(command: &Command, sections: &str, lang: Lang) -> String {
    let usage_heading = style_heading(command, translate_heading("usage", lang));
    format!("{{about-with-newline}}\n{usage_heading} {{usage}}\n\n{sections}{{after-help}}")
}

fn format_command_groups(root: &Command, lang: Lang) -> String {
    let style = root.get_styles().get_literal();
    let width = COMMAND_GROUPS.iter().flat_map(|(_, names)| *names).map(|name| name.len()).max().unwrap_or(0);
    let format_row = |name: &&str| {
        let about = root.find_subcommand(name)?.get_about()?;
        Some(format!("  {style}{name:width$}{style:#}  {about}\n"))
    };
    let format_group = |(key, names): &(&str, &[&str])| {
        let rows: String = names.iter().filter_map(format_row).collect();
        format!("{}\n{rows}\n", style_heading(root, &Message::new(*key).render(lang)))
    };
    COMMAND_GROUPS.iter().map(format_group).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Lists `command` and its visible descendants, each with its full name.
    fn list_commands(command: &Command, name: String) -> Vec<(String, &Command)> {
        let subcommands = command.get_subcommands().filter(|subcommand| !subcommand.is_hide_set());
        let descendants = subcommands.flat_map(|subcommand| list_commands(subcommand, format!("{name} {subcommand}")));
        descendants.chain([(name.clone(), command)]).collect()
    }

    #[test]
    fn every_command_and_argument_has_help_in_every_language() {
        let english = build_command(Lang::En);
        for lang in Lang::ALL {
            let root = build_command(lang);
            let commands = list_commands(&root, "longrun".into());
            for ((name, command), (_, english)) in commands.into_iter().zip(list_commands(&english, String::new())) {
                let help = command.clone().render_help().to_string();
                assert!(!help.contains("clihelp-"), "{name} has a missing message in {lang:?}:\n{help}");
                assert!(lang == Lang::En || command.get_about() != english.get_about(), "{name} in {lang:?}");
                for argument in command.get_arguments().filter(|argument| !argument.is_hide_set()) {
                    assert!(argument.get_help().is_some(), "{name}: {} has no help in {lang:?}", argument.get_id());
                }
                for label in
                    ["Usage:", "Options:", "Arguments:", "Commands:", "[default", "[possible", "[alias", "Print "]
                {
                    assert!(lang == Lang::En || !help.contains(label), "{name} has {label:?} in {lang:?}:\n{help}");
                }
            }
        }
    }

    #[test]
    fn the_definitions_have_no_text_of_their_own() {
        for (name, command) in list_commands(&Cli::command(), "longrun".into()) {
            assert_eq!(command.get_about(), None, "{name}");
            assert!(command.get_arguments().all(|argument| argument.get_help().is_none()), "{name}");
        }
    }

    #[test]
    fn every_visible_command_is_in_one_group() {
        let root = build_command(Lang::En);
        let visible = root.get_subcommands().filter(|command| !command.is_hide_set());
        let mut expected: Vec<_> = visible.map(Command::get_name).collect();
        let mut grouped: Vec<_> = COMMAND_GROUPS.iter().flat_map(|(_, names)| names.iter().copied()).collect();
        expected.sort_unstable();
        grouped.sort_unstable();
        assert_eq!(grouped, expected);
    }
}
