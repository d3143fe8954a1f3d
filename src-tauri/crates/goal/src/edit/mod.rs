//! Converts between a goal's text and a [`GoalForm`].
//!
//! [`GoalForm::apply_to_text`] compares the form with the original text and edits only the lines that differ.

mod document;
mod outcome;
mod path_list;
mod phrases;
mod settings;
mod writer;

use serde::{Deserialize, Serialize};

use crate::layout::{Line, LineKind, join_lines, parse_lines};
use crate::outline::{Entry, Field, LineRole, Section, build_outline};
use crate::parser::Parser;
use crate::tokenizer::tokenize;
use crate::{Criterion, Goal, GoalCaps, Layer, PathRules, constraints};
pub(crate) use document::Document;
pub use phrases::{add_min_test_count, format_check_line, format_sealed_tests_line};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct GoalForm {
    pub outcome: String,
    pub criteria: Vec<FormRow>,
    /// The paths of every line that only freezes paths. Those lines are among neither `criteria` nor `constraints`.
    pub frozen: Vec<String>,
    pub except: Vec<String>,
    pub allowed: Vec<String>,
    pub new_tests: bool,
    pub network: Option<bool>,
    /// The constraints that the fields above do not hold.
    pub constraints: Vec<FormRow>,
    pub gates: Vec<FormRow>,
    pub quick: String,
    pub full: String,
    pub setup: String,
    pub caps: GoalCaps,
    pub agent: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct FormRow {
    /// Its line in the text that the form came from. `None` for a new row.
    pub line: Option<usize>,
    pub layer: Layer,
    pub text: String,
}

impl FormRow {
    pub fn new(layer: Layer, text: impl Into<String>) -> Self {
        Self { line: None, layer, text: text.into() }
    }

    /// Returns `text` joined into one line, without Markdown markers.
    pub fn to_single_line(&self) -> String {
        join_lines(&self.text)
    }
}

/// The source lines of the form fields that are not rows.
#[derive(Default)]
struct Sources<'a> {
    freezes: Vec<FreezeSource<'a>>,
    allowed: Option<&'a Line>,
    new_tests: Option<&'a Line>,
    network: Option<&'a Line>,
}

/// A criterion or a constraint that only freezes paths.
struct FreezeSource<'a> {
    line: &'a Line,
    rules: PathRules,
    /// Parses an edited text of the line.
    parse: fn(&str) -> PathRules,
}

/// Returns the paths that `criterion` freezes, if it does nothing else.
fn find_frozen_paths(criterion: &Criterion) -> Option<PathRules> {
    let [check] = criterion.checks.as_slice() else { return None };
    check.unchanged.clone().filter(|_| check.expect.iter_unparsed_clauses().next().is_none())
}

fn parse_freeze_criterion(text: &str) -> PathRules {
    find_frozen_paths(&Criterion::parse("", text)).unwrap_or_default()
}

fn parse_freeze_constraint(text: &str) -> PathRules {
    constraints::parse_freeze_sentence(&tokenize(text)).unwrap_or_default()
}

impl GoalForm {
    pub fn parse(text: &str) -> Self {
        let lines = parse_lines(text);
        let outline = build_outline(&lines);
        Self::from_outline(&Parser::parse(&outline), &outline).0
    }

    /// Returns `original` edited to match this form.
    pub fn apply_to_text(&self, original: &str) -> String {
        let lines = parse_lines(original);
        let outline = build_outline(&lines);
        let goal = Parser::parse(&outline);
        let (before, sources) = Self::from_outline(&goal, &outline);
        writer::Writer::new(original, &outline, goal.lang).write(&before, self, &sources)
    }

    fn from_outline<'a>(goal: &Goal, outline: &[Entry<'a>]) -> (Self, Sources<'a>) {
        let get_field_value = |field| {
            outline.iter().rfind(|entry| entry.role == LineRole::Field(field)).map(|entry| entry.get_value().to_owned())
        };
        let get_section_lines =
            |section| outline.iter().filter(move |entry| entry.role == LineRole::In(section)).map(|entry| entry.line);
        let make_row = |line: &Line| FormRow { line: Some(line.number), layer: Layer::Limit, text: line.text.clone() };
        let mut sources = Sources::default();
        let mut form = Self {
            outcome: goal.outcome.clone(),
            gates: get_section_lines(Section::Gates).map(make_row).collect(),
            quick: get_field_value(Field::Quick).unwrap_or_default(),
            full: get_field_value(Field::Full).unwrap_or_default(),
            setup: get_field_value(Field::Setup).unwrap_or_default(),
            caps: goal.caps.clone(),
            agent: goal.agent.clone(),
            ..Self::default()
        };
        for criterion in &goal.criteria {
            let find_line = || {
                outline
                    .iter()
                    .map(|entry| entry.line)
                    .find(|line| line.number == criterion.line && line.kind != LineKind::TableRow)
            };
            match find_frozen_paths(criterion).and_then(|rules| Some((rules, find_line()?))) {
                Some((rules, line)) => {
                    sources.freezes.push(FreezeSource { line, rules, parse: parse_freeze_criterion })
                }
                None => form.criteria.push(FormRow {
                    line: Some(criterion.line),
                    layer: criterion.layer,
                    text: criterion.text.clone(),
                }),
            }
        }
        for line in get_section_lines(Section::Constraints) {
            let rules = constraints::parse_rules(&line.text);
            let lists_frozen_paths = !rules.frozen.is_empty()
                && rules.frozen.paths().iter().all(|path| line.text.contains(path))
                && parse_freeze_constraint(&line.text) == rules.frozen;
            if lists_frozen_paths && !rules.new_tests_allowed {
                sources.freezes.push(FreezeSource { line, rules: rules.frozen, parse: parse_freeze_constraint });
                continue;
            }
            let is_plain = rules.frozen.is_empty() && !line.text.contains(';');
            match (constraints::parse_network_access(&line.text), is_plain) {
                (Some(is_enabled), true) if sources.network.is_none() => {
                    sources.network = Some(line);
                    form.network = Some(is_enabled);
                }
                (_, true) if sources.new_tests.is_none() && rules.new_tests_allowed => {
                    sources.new_tests = Some(line);
                    form.new_tests = true;
                }
                (_, true)
                    if sources.allowed.is_none()
                        && rules.allowed != PathRules::default()
                        && rules.allowed.exceptions().is_empty() =>
                {
                    sources.allowed = Some(line);
                    form.allowed = rules.allowed.paths().to_vec();
                }
                _ => form.constraints.push(make_row(line)),
            }
        }
        let mut frozen = PathRules::default();
        sources.freezes.iter().for_each(|freeze| frozen.extend(&freeze.rules));
        form.frozen = frozen.paths().to_vec();
        form.except = frozen.exceptions().to_vec();
        (form, sources)
    }
}
