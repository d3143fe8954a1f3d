//! Distinguishes a script that evaluates the work from one that is the work.
//!
//! Freezing the program under test would reject every honest run, so an ambiguous script is not frozen. The user sees
//! the frozen paths before the start, and a script that the goal freezes by name is always frozen.

use longrun_goal::{Goal, fold_text};
use longrun_shell::{Command, Input};
use longrun_toolchain::tasks::{Makefile, Rule};
use longrun_toolchain::{is_check_name, is_interpreter, is_unambiguous_check_name};

use super::Call;
use crate::paths;
use crate::source::contains_word;
use crate::source::pattern;
use crate::tree::FileTree;
use crate::workspace::RunWorkspace;

const TOOL_DIRECTORIES: &[&str] = &["tools", "scripts", "script", "hack", "dev"];
const SOURCE_DIRECTORIES: &[&str] = &["src", "lib", "app", "pkg", "cmd", "internal"];
const ENTRY_POINT_STEMS: &[&str] = &["main", "app", "cli", "index", "__main__"];

/// Whether `path` is a file of expected results that a check compares its output with.
pub fn is_reference(path: &str) -> bool {
    pattern!(r"(?i)expected|golden|esperad|gabarito|\.(sha256|sha1|md5|snap)$|sha256sums").is_match(path)
}

/// Whether the goal's title or outcome mentions `path` as a file to change.
pub fn is_subject(goal: &Goal, path: &str) -> bool {
    let success_words = pattern!(
        r"\b(pass\w*|pas[ae]n?|green|verde|succe\w+|exits? 0|ok|satisf\w+|according|checked|verified|measured|judged|conforme|segun|not|never|without|nao|sem|no|sin|nunca|unchanged|frozen)\b"
    );
    let edit_verbs = pattern!(
        r"\b(fix|repair|rewrite|implement|finish|update|change|corri[gj]\w+|consert\w+|arregl\w+|implement\w+) +(the |o |el )?(script )?[`./]*$"
    );
    let name = fold_text(paths::file_name(path));
    let text = fold_text(&format!("{}\n{}", goal.title, goal.outcome));
    text.split(['\n', ';']).flat_map(|line| line.split(". ")).filter(|sentence| contains_word(sentence, &name)).any(
        |sentence| {
            let before = sentence.split(&fold_text(path)).next().unwrap_or_default();
            let is_edit_requested =
                edit_verbs.find(before).is_some_and(|verb| !success_words.is_match(&before[..verb.start()]));
            is_edit_requested || !success_words.is_match(&sentence.replace(&name, ""))
        },
    )
}

/// A script that a check calls.
pub struct Script<'a> {
    pub call: &'a Call,
    pub path: &'a str,
    pub text: &'a str,
    /// It calls a runner, a linter or a checker.
    pub runs_checks: bool,
}

impl Script<'_> {
    pub fn is_checker(&self, workspace: &RunWorkspace, tree: &FileTree, goal: &Goal) -> bool {
        let Self { path, text, runs_checks, .. } = *self;
        if paths::find_build_directory(path).is_some_and(|directory| paths::file_name(directory) != "bin") {
            return false;
        }
        if paths::is_test(path) || longrun_model::is_within(path, &workspace.get_relative_run_directory()) {
            return true;
        }
        let stem = paths::file_stem(path);
        let top_directory = path.split('/').next().unwrap_or_default();
        let has_assertion = pattern!(r"(?m)^assert\b|^(\[|test |diff |cmp |grep -q).*(\|\||$)").is_match(text);
        let prints_verdict = pattern!(r"\b(PASS|FAIL|OK\b|FALH|FALL[AO])").is_match(text);
        if is_subject(goal, path) {
            return is_check_name(stem) && runs_checks
                || is_unambiguous_check_name(stem) && (has_assertion || prints_verdict);
        }
        if runs_checks {
            return true;
        }
        let other_sources = tree.list_matching("", &|other| paths::is_code(other) && other != path).files;
        if SOURCE_DIRECTORIES.contains(&top_directory)
            || ENTRY_POINT_STEMS.contains(&stem)
            || self.is_imported(tree, &other_sources)
        {
            return false;
        }
        let uses_project = || {
            other_sources
                .iter()
                .flat_map(|other| [paths::file_stem(other), paths::file_name(paths::parent(other))])
                .any(|name| contains_word(text, name))
        };
        match () {
            () if is_check_name(paths::parent(path)) => true,
            () if is_unambiguous_check_name(stem) => !self.has_example_input(workspace) || uses_project(),
            () if is_check_name(stem) && TOOL_DIRECTORIES.contains(&top_directory) => true,
            () if self.has_example_input(workspace) => false,
            () if is_check_name(stem) => !is_topic(goal, stem) || has_assertion || prints_verdict && uses_project(),
            () => (has_assertion || prints_verdict && text.contains("FAIL") && text.contains("exit")) && uses_project(),
        }
    }

    /// Whether the script receives sample input, as a program under test does. A checker receives no input, or the
    /// project's code or output.
    fn has_example_input(&self, workspace: &RunWorkspace) -> bool {
        let is_work_product = |word: &str| {
            let path = workspace.resolve_path(&self.call.directory, word).unwrap_or_default();
            let is_future_output =
                pattern!(r"^[\w./-]+(/[\w.-]*|\.[a-z]+)$").is_match(word) && !workspace.project.join(&path).exists();
            is_future_output
                || paths::is_code(word)
                || paths::find_build_directory(&path).is_some()
                || workspace.project.join(&path).is_dir()
        };
        let inputs: Vec<&str> = self
            .call
            .operands()
            .filter(|word| paths::file_stem(word) != paths::file_stem(self.path) && *word != "run")
            .collect();
        matches!(self.call.command.input, Input::Text(_) | Input::File(_))
            || !inputs.is_empty() && !inputs.into_iter().any(is_work_product)
    }

    /// A script that a test imports is the program under test.
    fn is_imported(&self, tree: &FileTree, other_sources: &[String]) -> bool {
        let is_import = |line: &str| {
            pattern!(r"\b(import|require)\b").is_match(line) && contains_word(line, paths::file_stem(self.path))
        };
        let mut tests =
            other_sources.iter().filter(|path| paths::has_test_name(path)).filter_map(|test| tree.read_text(test));
        paths::extension(self.path) != "sh" && tests.any(|text| text.lines().any(is_import))
    }
}

/// Whether the goal's text has the words of `stem`, as "the validator" has those of `validate.py`.
fn is_topic(goal: &Goal, stem: &str) -> bool {
    let text = fold_text(&format!("{} {}", goal.title, goal.outcome));
    let truncate_word = |word: &str| word.chars().take(5).collect::<String>();
    stem.split(['_', '-']).all(|word| text.contains(&truncate_word(word)))
}

/// Whether the recipe of `rule` evaluates the work without a known tool: it ends a line with a comparison, runs inline
/// code with an assertion, or runs a test program.
pub fn is_asserting_recipe(makefile: &Makefile, rule: &Rule) -> bool {
    let depends_on_tests = || {
        makefile.list_required_rules(&rule.name).into_iter().any(|rule| {
            rule.prerequisites.iter().any(|path| paths::is_test(path))
                || makefile.list_commands(rule).iter().flat_map(|code| code.split_whitespace()).any(paths::is_test)
        })
    };
    makefile.list_commands(rule).iter().any(|code| {
        let commands = longrun_shell::parse(code).commands;
        let is_comparison = commands.last().is_some_and(|command| match command.program() {
            "diff" | "cmp" | "test" | "[" | "[[" => true,
            program => program == "grep" && command.args().iter().any(|arg| arg.starts_with("-q")),
        });
        is_comparison
            || commands.iter().map(Command::as_invocation).any(|invocation| {
                let is_built_program = invocation.path.contains('/') && !invocation.program.contains('.');
                is_built_program && (is_check_name(invocation.path) || depends_on_tests())
                    || is_interpreter(invocation.program) && invocation.args.iter().any(|arg| arg.contains("assert "))
            })
    })
}
