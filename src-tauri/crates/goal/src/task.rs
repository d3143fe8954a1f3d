//! A queued task, `tasks/NNN-slug.md`: a status, the evidence for it, and criteria as in `goal.md`.

use longrun_text::collapse_whitespace;
use serde::{Deserialize, Serialize};

use crate::edit::Document;
use crate::layout::{Line, LineKind, parse_lines};
use crate::phrase_set::PhraseSet;
use crate::tokenizer::{TokenKind, fold_text, tokenize_flat};
use crate::{Criterion, Goal};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "snake_case")]
pub enum TaskStatus {
    #[default]
    Open,
    Doing,
    Done,
    Blocked,
    Proposed,
}

/// Each status with Longrun's keyword, the kit's keyword and the accepted spellings.
static STATUSES: [(TaskStatus, &str, &str, PhraseSet); 5] = [
    (TaskStatus::Open, "open", "aberta", PhraseSet::new("open, todo, pending, abert*, abiert*, pendente, pendiente")),
    (TaskStatus::Doing, "doing", "andamento", PhraseSet::new("doing, in progress, andamento, em andamento, en curso")),
    (TaskStatus::Done, "done", "feita", PhraseSet::new("done, feit*, concluid*, hech*")),
    (TaskStatus::Blocked, "blocked", "bloqueada", PhraseSet::new("blocked, bloquead*")),
    (TaskStatus::Proposed, "proposed", "proposta", PhraseSet::new("proposed, propost*, propuest*")),
];

impl TaskStatus {
    pub fn get_keyword(self) -> &'static str {
        STATUSES[self as usize].1
    }
}

static STATUS: PhraseSet = PhraseSet::new("status, estado");
static EVIDENCE: PhraseSet = PhraseSet::new("evidence, evidencia");
pub(crate) static DEPENDS: PhraseSet =
    PhraseSet::new("depends, depends on, dependencies, after, needs, blocked by, depende, depende de, dependencias");

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct Task {
    /// `Open` if absent. `Proposed` if unrecognised, so that the user reviews the task before it runs.
    pub status: TaskStatus,
    pub evidence: String,
    pub title: String,
    /// The numbers of the prerequisite tasks.
    pub depends_on: Vec<u32>,
    pub criteria: Vec<Criterion>,
}

impl Task {
    pub fn parse(text: &str) -> Self {
        let lines = parse_lines(text);
        let get_value = |key| find_field(&lines, key).map_or("", |(_, _, value)| value);
        let status = tokenize_flat(get_value(&STATUS));
        let parsed_status =
            STATUSES.iter().find(|(.., phrases)| phrases.match_prefix(&status).is_some()).map(|(status, ..)| *status);
        let numbers = get_value(&DEPENDS).split([',', ' ', ';']).filter_map(|name| {
            tokenize_flat(name).iter().find(|token| token.kind == TokenKind::Number)?.text.parse().ok()
        });
        let is_field = |line: &Line| [&STATUS, &EVIDENCE, &DEPENDS].iter().any(|key| split_field(line, key).is_some());
        let body: Vec<_> = lines.iter().filter(|line| !is_field(line)).cloned().collect();
        let title = body.iter().find(|line| matches!(line.kind, LineKind::Heading(1))).or(body.first());
        // A title such as "Rules engine" must not be read as the heading of a section.
        let has_title_line = body.first().is_some_and(|line| line.kind == LineKind::Heading(1));
        Self {
            status: parsed_status.unwrap_or(if status.is_empty() { TaskStatus::Open } else { TaskStatus::Proposed }),
            evidence: get_value(&EVIDENCE).to_owned(),
            title: title.map(|line| line.text.clone()).unwrap_or_default(),
            depends_on: numbers.collect(),
            criteria: Goal::from_task_lines(&body[usize::from(has_title_line)..]).criteria,
        }
    }

    /// Returns `text` with `numbers` as the value of its `depends on` line.
    pub fn rewrite_dependencies(text: &str, numbers: &[u32]) -> String {
        let lines = parse_lines(text);
        let mut document = Document::new(text);
        if let Some((line, name, _)) = find_field(&lines, &DEPENDS) {
            document.set_field(line, name, &numbers.iter().map(u32::to_string).collect::<Vec<_>>().join(", "));
        }
        document.to_string()
    }

    /// Returns `text` with `status` and `evidence` replaced, using the kit's keywords if `text` does.
    pub fn rewrite(text: &str, status: TaskStatus, evidence: &str) -> String {
        let lines = parse_lines(text);
        let old_status = find_field(&lines, &STATUS).map(|(_, _, value)| fold_text(value)).unwrap_or_default();
        let uses_kit_keywords = STATUSES.iter().any(|(_, _, kit_keyword, _)| old_status.contains(kit_keyword));
        let (_, keyword, kit_keyword, _) = &STATUSES[status as usize];
        let evidence = collapse_whitespace(evidence);
        let evidence_key = if uses_kit_keywords { "evidencia" } else { "evidence" };
        let title = lines.first().filter(|line| matches!(line.kind, LineKind::Heading(_))).map_or(0, |line| line.last);
        let insertion_line = find_field(&lines, &STATUS).map_or(title, |(line, ..)| line.last);
        let mut document = Document::new(text);
        for (phrases, key, value) in [
            (&STATUS, "status", if uses_kit_keywords { *kit_keyword } else { *keyword }),
            (&EVIDENCE, evidence_key, &evidence),
        ] {
            match find_field(&lines, phrases) {
                Some((line, name, _)) => document.set_field(line, name, value),
                None if key == "status" || !value.is_empty() => {
                    document.add_after(insertion_line, &format!("{key}: {value}"))
                }
                None => {}
            }
        }
        document.to_string()
    }
}

fn split_field<'a>(line: &'a Line, key: &PhraseSet) -> Option<(&'a str, &'a str)> {
    let is_text = matches!(line.kind, LineKind::Heading(1) | LineKind::Fenced(_) | LineKind::Checkbox);
    let (name, value) = line.text.split_once(':').filter(|_| !is_text)?;
    key.matches_exactly(&tokenize_flat(name)).then_some((name, value.trim()))
}

fn find_field<'a>(lines: &'a [Line], key: &PhraseSet) -> Option<(&'a Line, &'a str, &'a str)> {
    lines.iter().find_map(|line| split_field(line, key).map(|(name, value)| (line, name, value)))
}
