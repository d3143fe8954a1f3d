//! Builds a [`Goal`] from the outline of its file.

use longrun_text::msg;

use crate::caps::list_part_ranges;
use crate::command::{CommandConfidence, estimate_confidence, find_placeholder};
use crate::criterion::TableRow;
use crate::inference::apply_inferred_values;
use crate::language::detect_language;
use crate::layout::{Line, LineKind};
use crate::outline::{Entry, Field, LineRole, Section, Setting};
use crate::phrase_set::{NEGATIONS, PhraseSet};
use crate::sandbox_grants::parse_sandbox_grants;
use crate::tokenizer::{TokenKind, contains_arrow, fold_text, tokenize, tokenize_flat};
use crate::{Criterion, Goal, GoalCaps, OpenReason, constraints};

#[derive(Default)]
pub(crate) struct Parser<'a> {
    goal: Goal,
    table_head: Option<&'a str>,
    /// The number of the last physical line that was added to the outcome.
    last_outcome_line: usize,
}

impl<'a> Parser<'a> {
    pub fn parse(outline: &[Entry<'a>]) -> Goal {
        let mut parser = Self { goal: Goal { lang: detect_language(outline), ..Goal::default() }, ..Self::default() };
        for (index, entry) in outline.iter().enumerate() {
            let text = &entry.line.text;
            match entry.role {
                LineRole::Title => parser.goal.title = parse_title(text),
                LineRole::Field(field) => parser.parse_field(field, entry),
                LineRole::In(Section::Outcome) if entry.line.kind != LineKind::Checkbox => {
                    parser.add_outcome(entry.line, text)
                }
                LineRole::In(Section::Constraints) => {
                    parser.add_constraint(text);
                    find_parent_line(outline, index)
                        .into_iter()
                        .for_each(|parent| parser.apply_rules(&format!("{parent} {text}")));
                }
                LineRole::In(Section::Caps) => parser.add_caps(text),
                LineRole::In(Section::Gates) => parser.add_gate(text),
                LineRole::In(Section::Permissions) => parser.goal.permissions.push(text.clone()),
                LineRole::In(Section::Background) | LineRole::Heading(_) | LineRole::Group => {}
                LineRole::In(_) => parser.add_criterion_candidate(outline, index),
            }
        }
        apply_inferred_values(&mut parser.goal);
        parser.goal
    }

    fn parse_field(&mut self, field: Field, entry: &Entry) {
        let value = entry.get_value();
        let parse_check = |id: &str| {
            let criterion = Criterion { id: id.into(), line: entry.line.number, ..Criterion::parse_text(value, None) };
            criterion.command().is_some().then_some(criterion)
        };
        match field {
            Field::Start | Field::Caps => {
                for (setting, range) in entry.list_settings() {
                    self.parse_setting(setting, entry.line.text[range].trim());
                }
            }
            Field::Outcome => self.add_outcome(entry.line, value),
            Field::Quick => self.goal.quick = parse_check("quick"),
            Field::Full => self.goal.full = parse_check("final"),
            Field::Setup => {
                let checks = parse_check("setup").map(|setup| setup.checks).unwrap_or_default();
                let commands: Vec<_> = checks.into_iter().map(|check| check.command).collect();
                self.goal.setup = (!commands.is_empty()).then(|| commands.join(" && "));
            }
        }
    }

    fn parse_setting(&mut self, setting: Setting, value: &str) {
        let first_part = value.split(['·', ';']).next().unwrap_or_default().trim();
        match setting {
            Setting::Caps => self.add_caps(value),
            Setting::Agent => self.parse_agent(first_part),
            Setting::Model => {
                let model = first_part.split_whitespace().next().filter(|_| find_placeholder(first_part).is_none());
                self.goal.model = model.map(|model| model.trim_matches('`').to_owned());
            }
            Setting::Start => {}
        }
    }

    /// Keeps an unknown name, so that the start is refused rather than billed to the default agent's account.
    fn parse_agent(&mut self, value: &str) {
        static NO_PREFERENCE: PhraseSet = PhraseSet::new(
            "any*, either, default, auto*, none, tbd, n / a, qualquer, padrao, nenhum, a definir, cualquier*, ninguno,
             por defecto",
        );
        let find_known_agents = |text: &str| -> Vec<_> {
            ["codex", "claude"].into_iter().filter(|agent| fold_text(text).contains(agent)).collect()
        };
        let name = value.split(['(', ',']).next().unwrap_or_default().trim();
        let known_agents = Some(find_known_agents(name)).filter(|agents| !agents.is_empty());
        let is_unset = !name.contains(char::is_alphabetic)
            || find_placeholder(name).is_some()
            || NO_PREFERENCE.match_prefix(&tokenize_flat(name)).is_some();
        match known_agents.unwrap_or_else(|| find_known_agents(value)).as_slice() {
            [agent] => self.goal.agent = Some((*agent).to_owned()),
            _ if is_unset => {}
            [] if name.split_whitespace().count() <= 2 => self.goal.agent = Some(name.trim_matches('`').to_owned()),
            _ => self.goal.warnings.push(msg!("goal-unread-agent", text = value)),
        }
    }

    fn add_outcome(&mut self, line: &Line, text: &str) {
        let is_placeholder = line.kind != LineKind::Verbatim && text.starts_with('<') && text.ends_with('>');
        if text.is_empty() || is_placeholder {
            return;
        }
        let is_adjacent = std::mem::replace(&mut self.last_outcome_line, line.last) + 1 == line.number;
        if !self.goal.outcome.is_empty() {
            self.goal.outcome.push_str(if is_adjacent { "\n" } else { "\n\n" });
        }
        self.goal.outcome.push_str(text);
    }

    fn add_caps(&mut self, text: &str) {
        for part in list_part_ranges(text).into_iter().map(|range| &text[range]) {
            let mut caps = GoalCaps::default();
            let rule = caps.parse_line(part).pop();
            let previous = self.goal.caps.select(&caps, true);
            if previous != caps.select(&previous, true) {
                self.goal.warnings.push(msg!("goal-repeated-cap", text = part));
            }
            self.goal.caps = caps.or(std::mem::take(&mut self.goal.caps));
            if let Some(rule) = rule {
                if tokenize(&rule).iter().any(|token| token.kind == TokenKind::Number) {
                    self.goal.warnings.push(msg!("goal-unread-cap", text = &rule));
                }
                self.add_constraint(&rule);
            }
        }
    }

    fn add_constraint(&mut self, text: &str) {
        self.apply_rules(text);
        if !(text.ends_with(':') || text.ends_with('>') && find_placeholder(text).is_some()) {
            self.goal.constraints.push(text.to_owned());
        }
    }

    fn apply_rules(&mut self, text: &str) {
        if parse_sandbox_grants(text).is_some() {
            return;
        }
        if let Some(paths) = constraints::parse_sealed_tests(text) {
            return self.goal.sealed_tests.extend(&paths);
        }
        let rules = constraints::parse_rules(text);
        self.goal.frozen.extend(&rules.frozen);
        self.goal.allowed.extend(&rules.allowed);
        self.goal.new_tests_allowed |= rules.new_tests_allowed;
        self.goal.network = constraints::parse_network_access(text).or(self.goal.network);
    }

    fn add_gate(&mut self, text: &str) {
        static GRANTED: PhraseSet = PhraseSet::new(
            "approved, authori*, allowed, granted, cleared, permitted, liberad*, autoriz*, aprovad*, permitid*, aprobad*",
        );
        static STALL: PhraseSet = PhraseSet::new("# cycles, # ciclos");
        let flat = tokenize_flat(text);
        let is_parenthetical =
            matches!(tokenize(text).as_slice(), [only_token] if only_token.kind == TokenKind::Parenthetical);
        let granted =
            GRANTED.find(&flat).filter(|word| !NEGATIONS.occurs_in(&flat[word.start.saturating_sub(3)..word.start]));
        let is_label = |index: usize| flat.get(index + 1).is_some_and(|next| next.is_word(":")) && index <= 1;
        if granted.is_some_and(|word| is_parenthetical || is_label(word.start)) {
            let inside = if is_parenthetical { &text[1..text.rfind(')').unwrap_or(text.len())] } else { text };
            return self.goal.permissions.push(inside.to_owned());
        }
        if STALL.occurs_in(&flat) {
            self.goal.caps.stall = self.goal.caps.stall.or(GoalCaps::from_line(text).stall);
        }
        self.goal.gates.push(text.to_owned());
    }

    /// Adds the entry at `index` to the goal if it is a criterion.
    fn add_criterion_candidate(&mut self, outline: &[Entry<'a>], index: usize) {
        let entry = &outline[index];
        let line = entry.line;
        let text = match line.kind {
            LineKind::Verbatim => return,
            LineKind::TableHead => return self.table_head = Some(&line.text),
            LineKind::TableRow => TableRow::parse(self.table_head, &line.text).to_criterion_line(),
            LineKind::Fenced(_) if !contains_arrow(&line.text) => match join_code_block(outline, index) {
                Some(script) => script,
                None => return,
            },
            _ if parse_sandbox_grants(&line.text).is_some() => return self.add_constraint(&line.text),
            _ if constraints::parse_network_access(&line.text).is_some() => return self.add_constraint(&line.text),
            _ => line.text.clone(),
        };
        let mut criterion = Criterion::parse_text(&text, self.goal.criteria.last());
        let has_command = criterion.command().is_some() || matches!(criterion.open, Some(OpenReason::NeedsAnswer(_)));
        let is_criterion = match entry.role {
            LineRole::In(Section::Criteria) => !is_introduction(outline, index, has_command),
            LineRole::In(Section::Task) => line.kind == LineKind::Checkbox || has_command,
            _ => {
                line.kind == LineKind::Checkbox
                    || criterion.checks.first().is_some_and(|check| check.expect.is_first_clause_parsed())
            }
        };
        if !is_criterion || text.is_empty() {
            return;
        }
        if entry.is_manual {
            criterion.checks = Vec::new();
            criterion.open = Some(OpenReason::Manual);
        }
        if let Some(layer) = entry.layer.filter(|_| !criterion.labelled) {
            criterion.layer = layer;
            criterion.labelled = true;
        }
        if !has_command {
            self.apply_rules(&text);
        }
        criterion
            .checks
            .iter()
            .flat_map(|check| check.expect.iter_unparsed_clauses())
            .for_each(|clause| self.apply_rules(clause));
        let id = format!("C{}", self.goal.criteria.len() + 1);
        self.goal.criteria.push(Criterion { id: id.into(), line: line.number, ..criterion });
    }
}

/// Returns the line that introduces the list containing the entry at `index`, such as "Do not touch:".
fn find_parent_line<'a>(outline: &[Entry<'a>], index: usize) -> Option<&'a str> {
    let line = outline[index].line;
    let is_sibling = |entry: &&Entry| entry.line.indent >= line.indent && entry.line.kind == line.kind;
    let above = outline[..index].iter().rev().take(200).find(|entry| !is_sibling(entry))?;
    above.line.text.ends_with(':').then_some(&above.line.text)
}

fn parse_title(heading: &str) -> String {
    static GOAL: PhraseSet = PhraseSet::new("goal, objetivo, meta");
    let flat = tokenize_flat(heading);
    let matched =
        GOAL.strip_prefix(&flat).and_then(<[_]>::first).filter(|separator| separator.kind == TokenKind::Punctuation);
    matched.map_or(heading, |separator| &heading[separator.span.end..]).trim().to_owned()
}

/// Joins the code block that starts at `index` into one command. Returns `None` unless every line is a command.
fn join_code_block(outline: &[Entry], index: usize) -> Option<String> {
    let kind = outline[index].line.kind;
    if index > 0 && outline[index - 1].line.kind == kind {
        return None;
    }
    let lines = outline[index..]
        .iter()
        .take_while(|entry| entry.line.kind == kind)
        .map(|entry| entry.line.text.trim_start_matches("$ "));
    let commands: Vec<_> = lines.filter(|line| !line.starts_with('#')).collect();
    let all_commands = commands.iter().all(|line| estimate_confidence(line) == CommandConfidence::Certain);
    (all_commands && !commands.is_empty()).then(|| format!("`{}`", commands.join(" && ")))
}

/// Whether the entry at `index` only introduces the following list.
fn is_introduction(outline: &[Entry], index: usize, has_command: bool) -> bool {
    static GUIDANCE: PhraseSet = PhraseSet::new("format :, formato :, note :, nota :, obs :");
    let line = outline[index].line;
    let is_listed = |entry: &Entry| {
        entry.role == LineRole::Group || !matches!(entry.line.kind, LineKind::Text | LineKind::Heading(_))
    };
    let next = outline.get(index + 1).filter(|next| matches!(next.role, LineRole::In(_) | LineRole::Group));
    let starts_section = index == 0 || !matches!(outline[index - 1].role, LineRole::In(_));
    let introduces_list = line.kind == LineKind::Text
        && (line.text.ends_with(':') || starts_section && !line.bold && next.is_some_and(is_listed));
    let is_parent = line.text.ends_with(':') && next.is_some_and(|next| next.line.indent > line.indent);
    line.kind == LineKind::Text && GUIDANCE.match_prefix(&tokenize(&line.text)).is_some()
        || !has_command && (introduces_list || is_parent)
}
