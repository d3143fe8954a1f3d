//! [`RehearsalFix`]: an edit of a goal's text that changes only the lines it concerns.
//!
//! A fix identifies its criterion by command, so fixes are idempotent and can be applied in any order.

use longrun_goal::{
    Criterion, FormRow, Goal, GoalForm, Layer, OpenReason, PathRules, add_min_test_count, format_check_line,
};
use longrun_model::time::MINUTE_MS;
use longrun_text::{Lang, Message, msg};
use longrun_toolchain::arguments::quote_word;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum RehearsalFix {
    #[serde(rename = "floor")]
    RequireTestCount {
        command: String,
        tests: u32,
    },
    #[serde(rename = "lower_floor")]
    LowerTestCount {
        command: String,
        tests: u32,
    },
    Freeze {
        paths: Vec<String>,
        new_tests: bool,
    },
    /// Allows the agent to create a file that the goal forbids.
    #[serde(rename = "permit")]
    AllowPath {
        path: String,
    },
    #[serde(rename = "no_empty_files")]
    ForbidEmptyFiles {
        command: String,
    },
    #[serde(rename = "person_reads_tests")]
    RequireTestReview,
    /// Adds a function check with a placeholder for its command.
    #[serde(rename = "ask_for_function")]
    AddFunctionPlaceholder,
    #[serde(rename = "move")]
    MoveToLayer {
        command: String,
        layer: Layer,
    },
    #[serde(rename = "replace")]
    ReplaceCommand {
        command: String,
        #[serde(rename = "with")]
        replacement: String,
    },
    /// Turns the check into a criterion that the user signs off.
    #[serde(rename = "leave_to_person")]
    MakeManual {
        command: String,
    },
    #[serde(rename = "quick")]
    SetQuickCheck {
        command: String,
    },
    /// An empty `command` removes the setup command.
    #[serde(rename = "setup")]
    SetSetupCommand {
        command: String,
    },
    #[serde(rename = "check_cap")]
    SetCheckTimeout {
        minutes: u32,
    },
    #[serde(rename = "network")]
    AllowNetwork,
}

impl RehearsalFix {
    /// Builds a check that fails on empty files named like the first of `paths`.
    pub(super) fn from_empty_files(paths: &[impl AsRef<str>]) -> Self {
        let first_path = paths.first().map_or("", AsRef::as_ref);
        let (directory, name) = first_path.rsplit_once('/').unwrap_or((".", first_path));
        // The simulator puts `more` in the names that it generates to fill a directory.
        let pattern = match name.rsplit_once('.') {
            _ if !name.contains("more") => name.to_owned(),
            Some((_, extension)) => format!("*.{extension}"),
            None => "[!.]*".to_owned(),
        };
        let search =
            format!("find {} -maxdepth 1 -type f -name {} -empty", quote_word(directory), quote_word(&pattern));
        Self::ForbidEmptyFiles { command: format!("test -z \"$({search})\"") }
    }

    pub(super) fn get_label(&self) -> Message {
        match self {
            Self::RequireTestCount { tests, .. } | Self::LowerTestCount { tests, .. } => {
                msg!("rehearsal-fix-floor", tests = *tests)
            }
            Self::Freeze { paths, .. } => msg!("rehearsal-fix-freeze", paths = paths.join(", ")),
            Self::AllowPath { path } => msg!("rehearsal-fix-permit", path = path),
            Self::ForbidEmptyFiles { .. } => msg!("rehearsal-fix-no-empty-files"),
            Self::RequireTestReview => msg!("rehearsal-fix-person-reads"),
            Self::AddFunctionPlaceholder => msg!("rehearsal-fix-function"),
            Self::MoveToLayer { layer: Layer::Function, .. } => msg!("rehearsal-fix-to-function"),
            Self::MoveToLayer { .. } => msg!("rehearsal-fix-to-regression"),
            Self::ReplaceCommand { replacement, .. } => msg!("rehearsal-fix-replace", command = replacement),
            Self::MakeManual { .. } => msg!("rehearsal-fix-leave-to-person"),
            Self::SetQuickCheck { command } => msg!("rehearsal-fix-quick", command = command),
            Self::SetSetupCommand { command } if command.is_empty() => msg!("rehearsal-fix-no-setup"),
            Self::SetSetupCommand { command } => msg!("rehearsal-fix-setup", command = command),
            Self::SetCheckTimeout { minutes } => msg!("rehearsal-fix-cap", minutes = *minutes),
            Self::AllowNetwork => msg!("rehearsal-fix-network"),
        }
    }

    /// Returns `goal_text` with this fix applied.
    #[must_use]
    pub fn apply(&self, goal_text: &str) -> String {
        let mut form = GoalForm::parse(goal_text);
        let goal = Goal::parse(goal_text);
        let lang = goal.lang;
        match self {
            Self::RequireTestCount { command, tests } => require_test_count(&mut form, lang, command, *tests),
            Self::LowerTestCount { command, tests } => {
                for row in find_rows(&mut form, command) {
                    if let Some(text) = replace_test_count(&row.text, *tests) {
                        row.text = text;
                    }
                }
            }
            Self::Freeze { paths, new_tests } => {
                let newly_frozen = PathRules::new(paths);
                form.except.retain(|path| !newly_frozen.matches(path));
                form.frozen = PathRules::new(form.frozen.iter().chain(paths)).paths().to_vec();
                form.new_tests |= new_tests;
            }
            Self::AllowPath { path } => {
                if !goal.is_path_allowed(path) {
                    form.allowed.push(path.clone());
                }
                if PathRules::new(&form.frozen).with_exceptions(&form.except).matches(path) {
                    form.except.push(path.clone());
                }
                form.new_tests |= form.frozen.is_empty() && goal.frozen.matches(path);
            }
            Self::ForbidEmptyFiles { command } => {
                add_row(&mut form, Layer::Limit, format_check_line(lang, command, None))
            }
            Self::RequireTestReview => {
                add_row(&mut form, Layer::Independent, msg!("rehearsal-line-person-reads").render(lang));
            }
            Self::AddFunctionPlaceholder => {
                add_row(
                    &mut form,
                    Layer::Function,
                    format_check_line(lang, &msg!("rehearsal-line-gap").render(lang), None),
                );
            }
            Self::MoveToLayer { command, layer } => {
                for row in find_rows(&mut form, command).filter(|row| row.layer != *layer) {
                    row.layer = *layer;
                    row.text = strip_layer_label(&row.text).to_owned();
                }
            }
            Self::ReplaceCommand { command, replacement } => {
                let texts = form.criteria.iter_mut().map(|row| &mut row.text).chain([&mut form.quick, &mut form.full]);
                for text in texts.filter(|text| has_command(text, command)) {
                    *text = text.replacen(command, replacement, 1);
                }
            }
            Self::MakeManual { command } => {
                for row in find_rows(&mut form, command) {
                    row.text = msg!("rehearsal-line-by-hand", line = strip_layer_label(&row.text)).render(lang);
                }
                let texts = [&mut form.quick, &mut form.full].into_iter();
                texts.filter(|text| has_command(text, command)).for_each(String::clear);
            }
            Self::SetQuickCheck { command } => {
                let row_text = find_rows(&mut form, command).next().map(|row| strip_layer_label(&row.text).to_owned());
                form.quick = row_text.unwrap_or_else(|| command.clone());
            }
            Self::SetSetupCommand { command } => form.setup.clone_from(command),
            Self::SetCheckTimeout { minutes } => form.caps.check_ms = Some(u64::from(*minutes) * MINUTE_MS),
            Self::AllowNetwork => form.network = Some(true),
        }
        form.apply_to_text(goal_text)
    }
}

/// Whether the criterion `text` has `command`, including when the criterion is not runnable, as with a server.
fn has_command(text: &str, command: &str) -> bool {
    let criterion = Criterion::parse("", text);
    let is_incomplete = matches!(criterion.open, Some(OpenReason::NeedsAnswer(_)));
    criterion.command() == Some(command) || (is_incomplete && text.contains(command))
}

fn find_rows<'a>(form: &'a mut GoalForm, command: &'a str) -> impl Iterator<Item = &'a mut FormRow> {
    form.criteria.iter_mut().filter(move |row| has_command(&row.text, command))
}

fn add_row(form: &mut GoalForm, layer: Layer, text: String) {
    if form.criteria.iter().all(|row| !row.text.contains(&text)) {
        form.criteria.push(FormRow::new(layer, text));
    }
}

/// Adds a regression criterion if `command` has no row, as when it comes from `loop.env` or the full check.
fn require_test_count(form: &mut GoalForm, lang: Lang, command: &str, test_count: u32) {
    if let Some(row) = find_rows(form, command).next() {
        if parse_min_test_count(&row.text) < Some(test_count) {
            row.text = replace_test_count(&row.text, test_count)
                .unwrap_or_else(|| add_min_test_count(lang, &row.text, test_count));
        }
        return;
    }
    add_row(form, Layer::Regression, format_check_line(lang, command, Some(test_count)));
}

fn parse_min_test_count(text: &str) -> Option<u32> {
    Criterion::parse("", text).checks.iter().filter_map(|check| check.expect.get_min_test_count()).max()
}

/// Replaces the minimum test count in the criterion `text`. Returns `None` if it has none.
fn replace_test_count(text: &str, test_count: u32) -> Option<String> {
    let old_count = parse_min_test_count(text)?.to_string();
    let replace_at = |(offset, _)| format!("{}{test_count}{}", &text[..offset], &text[offset + old_count.len()..]);
    text.rmatch_indices(&old_count).map(replace_at).find(|line| parse_min_test_count(line) == Some(test_count))
}

fn strip_layer_label(text: &str) -> &str {
    let label_end = text.find([':', '`']).filter(|_| Criterion::parse("", text).labelled);
    label_end.map_or(text, |end| text[end..].trim_start_matches([':', '*', ' ']))
}
