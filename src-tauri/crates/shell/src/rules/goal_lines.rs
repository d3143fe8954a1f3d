//! A goal's own gates and permissions.
//!
//! Gates match broadly and permissions narrowly: a false gate match only asks the user, while a false permission match
//! runs the action.

use std::path::Path;

use longrun_toolchain::arguments::is_option;
use longrun_toolchain::{get_program_name, is_shell, wildcard};

use super::pattern::Arguments;
use super::rule::Rule;
use super::{GateMatch, git, network, topics};
use crate::{Command, parse};

/// Arguments that make an action more dangerous. A permission covers them only if it names them.
const ESCALATING_ARGUMENTS: &str = "--force* -f -uf -fu --delete -d --mirror --all --prune --prod* prod production *=prod* +* :* \
                      --receive-pack* --exec* --repo* -c -C --git-dir*";

/// The programs that a gate may name without backticks, each with its subcommands. Other words after one are prose, as
/// in "git does not hold".
const UNQUOTED_COMMANDS: [(&str, &str); 7] = [
    (
        "git",
        "add am apply branch checkout cherry-pick clean clone commit config fetch filter-branch filter-repo gc lfs merge \
         mv pull push rebase remote reset restore revert rm stash submodule switch tag worktree",
    ),
    ("docker", "build compose exec login prune pull push rm rmi run stop system volume"),
    (
        "npm pnpm yarn cargo pip",
        "add audit ci install link publish remove uninstall unpublish update upgrade version yank",
    ),
    ("kubectl helm", "apply create delete drain edit exec install patch rollback rollout scale uninstall upgrade"),
    ("terraform", "apply destroy import init plan state"),
    ("gh", "api gist issue pr release repo secret workflow"),
    ("aws gcloud", "app cloudformation compute deploy dynamodb ec2 ecs functions iam lambda rds s3 sql storage"),
];

#[derive(Debug, Clone, Default)]
pub(super) struct GoalLines {
    /// Each code span of a gate, with its line.
    gates: Vec<(CodeSpan, String)>,
    /// Each rule that a gate names in prose, with its line.
    gated_topics: Vec<(Rule, String)>,
    permitted_spans: Vec<CodeSpan>,
    /// Each permitted rule, with the qualifiers that a command must contain to be covered.
    permitted_topics: Vec<(Rule, Vec<String>)>,
}

/// Text in backticks: a command, a tool, a path or a host. It is tried as each.
#[derive(Debug, Clone)]
struct CodeSpan {
    text: String,
    command: Command,
}

impl GoalLines {
    pub fn new(gates: &[String], permissions: &[String]) -> Self {
        let mut lines = Self::default();
        for line in gates {
            let unquoted_commands = list_unquoted_commands(&strip_code_spans(line));
            let spans =
                list_code_spans(line).chain(unquoted_commands.iter().map(String::as_str)).flat_map(CodeSpan::parse);
            lines.gates.extend(spans.map(|span| (span, line.clone())));
            let rules = topics::list_gated_rules(&topics::split_words(&strip_code_spans(line))).into_iter();
            lines.gated_topics.extend(rules.map(|rule| (rule, line.clone())));
        }
        permissions.iter().for_each(|line| lines.add_permission(line));
        lines
    }

    fn add_permission(&mut self, line: &str) {
        let words = topics::split_words(&strip_code_spans(line));
        if topics::has_restriction(&words) {
            return;
        }
        self.permitted_spans.extend(list_code_spans(line).flat_map(CodeSpan::parse));
        if list_code_spans(line).any(|text| text.contains(' ')) {
            return;
        }
        let qualifiers = words.iter().filter(|word| topics::find_topic(word).is_none() && !topics::is_stop_word(word));
        let qualifiers: Vec<_> = qualifiers
            .map(|word| topics::to_command_words(word))
            .chain(list_code_spans(line))
            .map(str::to_owned)
            .collect();
        for rule in words.iter().filter_map(|word| topics::find_topic(word)).filter(|rule| *rule != Rule::Sandbox) {
            if !qualifiers.is_empty() || self.gated_topics.iter().all(|(gated, _)| *gated != rule) {
                self.permitted_topics.push((rule, qualifiers.clone()));
            }
        }
    }

    /// Returns the match for an `argv` that falls under `rule`, unless the goal permits the rule or has not enabled it.
    pub fn match_rule(&self, rule: Rule, argv: &[String]) -> Option<GateMatch> {
        let mentions = |expected: &str| {
            let has_matching_segment = |arg: &String| {
                arg.split(|character: char| !character.is_alphanumeric())
                    .any(|segment| wildcard::matches_any(expected, &segment.to_lowercase()))
            };
            argv.iter().any(|arg| wildcard::matches_any(expected, arg) || has_matching_segment(arg))
        };
        let covers = |qualifiers: &Vec<String>| {
            let is_named =
                |arg: &String| qualifiers.iter().any(|word| wildcard::matches_any(word, arg.trim_start_matches('-')));
            qualifiers.iter().all(|word| mentions(word))
                && argv.iter().all(|arg| !wildcard::matches_any(ESCALATING_ARGUMENTS, arg) || is_named(arg))
        };
        if self.permitted_topics.iter().any(|(permitted, qualifiers)| *permitted == rule && covers(qualifiers)) {
            None
        } else if rule.is_default() {
            Some(rule.into())
        } else {
            self.gated_topics.iter().find(|(gated, _)| *gated == rule).map(|(_, line)| GateMatch::from_goal_line(line))
        }
    }

    pub fn gates_rule(&self, rule: Rule) -> bool {
        self.gated_topics.iter().any(|(gated, _)| *gated == rule)
    }

    pub fn match_command(&self, command: &Command) -> Option<GateMatch> {
        let requests_address = |span: &CodeSpan| {
            network::is_http_client(command.program())
                && network::list_addresses(command.args()).any(|url| span.matches_address(url))
        };
        self.find_gate(|span| span.matches_command(command, false) || requests_address(span))
    }

    pub fn match_tool(&self, name: &str, url: Option<&str>) -> Option<GateMatch> {
        self.find_gate(|span| span.matches_tool(name) || url.is_some_and(|url| span.matches_address(url)))
    }

    pub fn match_changed_paths(&self, mut paths: impl Iterator<Item = String>, project: &str) -> Option<GateMatch> {
        self.gates.first()?;
        paths.find_map(|path| {
            let relative_path = path.strip_prefix(project)?.strip_prefix('/')?;
            self.find_gate(|span| span.matches_path(relative_path))
        })
    }

    fn find_gate(&self, is_named: impl Fn(&CodeSpan) -> bool) -> Option<GateMatch> {
        self.gates.iter().find(|(span, _)| is_named(span)).map(|(_, line)| GateMatch::from_goal_line(line))
    }

    pub fn permits_tool(&self, name: &str) -> bool {
        self.permitted_spans.iter().any(|span| span.matches_tool(name))
    }

    /// Whether a permission names `command` literally, and no gate names it more specifically.
    pub fn permits_command(&self, command: &Command) -> bool {
        let is_elevated = |command: &Command| command.has_wrapper("sudo");
        self.permitted_spans.iter().any(|span| {
            let permitted_command = &span.command;
            let operands: Vec<_> = Arguments::new(permitted_command.args()).operands().collect();
            let names_target = operands.len() > 1 || operands.iter().any(|operand| operand.contains('/'));
            let is_more_specific_gate = |(gate, _): &(CodeSpan, String)| {
                gate.command.argv.len() >= permitted_command.argv.len() && gate.matches_command(command, false)
            };
            span.matches_command(command, names_target && permitted_command.argv.last().is_some_and(|last| last != "*"))
                && (command.argv[0] == permitted_command.argv[0] || !command.argv[0].contains('/'))
                && is_elevated(command) == is_elevated(permitted_command)
                && command.args().iter().all(|arg| {
                    permitted_command.argv.contains(arg)
                        || !(wildcard::matches_any(ESCALATING_ARGUMENTS, arg)
                            || arg.contains("..")
                            || !crate::script::is_literal(arg))
                })
                && !self.gates.iter().any(is_more_specific_gate)
        })
    }
}

impl CodeSpan {
    fn parse(text: &str) -> Vec<Self> {
        // `<branch>` and `…` stand for anything.
        let is_placeholder = |word: &str| wildcard::matches_any("<*>|...|…", word);
        let words: Vec<_> = text.split(' ').map(|word| if is_placeholder(word) { "*" } else { word }).collect();
        let commands = parse(&words.join(" "))
            .commands
            .into_iter()
            .filter(|command| command.argv.first().is_some_and(|program| program != "cd"));
        commands.map(|command| Self { text: text.trim().to_owned(), command }).collect()
    }

    fn matches_command(&self, command: &Command, is_exact: bool) -> bool {
        let Some((program, expected)) = split_invocation(&self.command) else { return false };
        let Some((actual_program, args)) = split_invocation(command) else { return false };
        let expected = expected.strip_suffix(&["*".to_owned()]).unwrap_or(expected);
        // `..` and `!` in a goal are not operators of the pattern language.
        let expected = expected.iter().map(String::as_str).filter(|word| *word != ".." && !word.starts_with('!'));
        wildcard::matches(program, actual_program) && Arguments::new(args).matches_pattern(expected, is_exact)
    }

    fn matches_tool(&self, name: &str) -> bool {
        let is_server_tool =
            self.text.starts_with("mcp__") && name.strip_prefix(&self.text).is_some_and(|rest| rest.starts_with("__"));
        is_server_tool
            || wildcard::matches(&self.text, name)
            || name.rsplit_once("__").is_some_and(|(_, tool)| tool == self.text)
    }

    fn matches_address(&self, address: &str) -> bool {
        self.text.contains('.') && wildcard::matches(network::get_host(&self.text), network::get_host(address))
    }

    fn matches_path(&self, path: &str) -> bool {
        let expected = self.text.trim_start_matches("./");
        expected.contains(['/', '.'])
            && (Path::new(path).starts_with(expected)
                || Path::new(expected).starts_with(path)
                || wildcard::matches(expected, path)
                || wildcard::matches(expected, get_program_name(path)))
    }
}

/// Returns the program and its arguments, normalising `bash x.sh` to `x.sh` and `git -C web tag` to `git tag`.
fn split_invocation(command: &Command) -> Option<(&str, &[String])> {
    match (command.program(), command.args()) {
        ("", _) => None,
        ("git", args) => Some(("git", git::skip_global_options(args))),
        (shell, [file, args @ ..]) if is_shell(shell) && !is_option(file) => Some((get_program_name(file), args)),
        other => Some(other),
    }
}

fn list_code_spans(line: &str) -> impl Iterator<Item = &str> {
    line.split('`').skip(1).step_by(2)
}

fn strip_code_spans(line: &str) -> String {
    line.split('`').step_by(2).collect::<Vec<_>>().join(" ")
}

/// Commands written without backticks, as in "before any git tag".
pub(super) fn list_unquoted_commands(prose: &str) -> Vec<String> {
    let words: Vec<_> = prose.split([' ', ',', ';', '.', ':', '(', ')', '/']).collect();
    let is_command = |pair: &&[&str]| {
        UNQUOTED_COMMANDS.iter().any(|(programs, subcommands)| {
            wildcard::matches_any(programs, pair[0]) && wildcard::matches_any(subcommands, pair[1])
        })
    };
    words.windows(2).filter(is_command).map(|pair| pair.join(" ")).collect()
}
