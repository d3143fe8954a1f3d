//! Classifies each line of a goal as a heading, a named field or section content.

use std::ops::Range;

use crate::Layer;
use crate::criterion::{parse_layer_name, verifier};
use crate::layout::{Line, LineKind};
use crate::phrase_set::PhraseSet;
use crate::tokenizer::{Token, TokenKind, contains_arrow, tokenize};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Section {
    Outcome,
    Criteria,
    Constraints,
    Gates,
    Permissions,
    Caps,
    /// A specification, notes or a plan, in which a command is only an example.
    Background,
    /// The body of a task that has no heading for its criteria.
    Task,
    Unknown,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Field {
    /// The start, the agent and the model, which often share a line.
    Start,
    Caps,
    Outcome,
    Quick,
    Full,
    Setup,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum LineRole {
    Title,
    Heading(Section),
    /// A subheading, which may set the layer of the following lines.
    Group,
    Field(Field),
    In(Section),
}

#[derive(Debug, Clone)]
pub(crate) struct Entry<'a> {
    pub line: &'a Line,
    pub role: LineRole,
    pub layer: Option<Layer>,
    /// Whether the line is under a heading such as "Manual checks".
    pub is_manual: bool,
}

impl Entry<'_> {
    /// Returns the text after the field's label.
    pub fn get_value(&self) -> &str {
        split_label(&self.line.text).map_or("", |(_, value)| value)
    }

    /// Lists the settings that share this line, as in `Start: … · Agent: … · Caps: …`, with the byte range of each
    /// value in the line's text.
    pub fn list_settings(&self) -> Vec<(Setting, Range<usize>)> {
        let text = &self.line.text;
        let label = split_label(text).map_or("", |(label, _)| label);
        let first_setting = match self.role {
            LineRole::In(Section::Caps) => return vec![(Setting::Caps, 0..text.len())],
            LineRole::Field(Field::Caps) => Setting::Caps,
            LineRole::Field(Field::Start) => find_setting(&tokenize(label)).unwrap_or(Setting::Start),
            _ => return Vec::new(),
        };
        let mut settings = vec![(first_setting, label.len() + 1..text.len())];
        for window in tokenize(text).windows(3).filter(|window| window[0].span.start > label.len()) {
            let is_label = crate::caps::is_part_separator(&window[0]) && window[2].is_word(":");
            if let Some(setting) = find_setting(&window[1..2]).filter(|_| is_label) {
                settings.last_mut().into_iter().for_each(|(_, range)| range.end = window[0].span.start);
                settings.push((setting, window[2].span.end..text.len()));
            }
        }
        settings
    }
}

/// A labelled value in the lines under a goal's title.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Setting {
    Start,
    Agent,
    Model,
    Caps,
}

fn find_setting(label: &[Token]) -> Option<Setting> {
    static SETTINGS: [(Setting, PhraseSet); 4] = [
        (Setting::Start, PhraseSet::new("start, started, inicio")),
        (Setting::Agent, PhraseSet::new("agent, agente")),
        (Setting::Model, PhraseSet::new("model, modelo")),
        (Setting::Caps, PhraseSet::new("caps, limites, tetos, topes")),
    ];
    SETTINGS.iter().find(|(_, phrases)| phrases.match_prefix(label).is_some()).map(|(setting, _)| *setting)
}

static SECTIONS: [(Section, PhraseSet); 7] = [
    (Section::Criteria, PhraseSet::new(
        "crit*, done, definition of done, acceptance, success, checks, checklist, verification, pronto, definicao de pronto,
         aceit*, verificac*, terminado, acepta*, definicion de hecho, definicion de terminado, hecho cuando, listo cuando",
    )),
    (Section::Gates, PhraseSet::new(
        "gate, gates, human gate*, stop and ask, ask first, approvals, portoes, portao, porto*, port* human*, port ?, parar e perguntar,
         puerta*, compuerta*, parar y preguntar, aprobaciones, aprovacoes",
    )),
    (Section::Permissions, PhraseSet::new("permission*, permissoes, permisos, autorizac*")),
    (Section::Constraints, PhraseSet::new("constraint*, restri*, rules, regras, reglas, scope, escopo, alcance")),
    (Section::Caps, PhraseSet::new("caps, budget, tetos, topes, techos, orcamento, presupuesto")),
    (Section::Outcome, PhraseSet::new("outcome, result, resultado, objective, objetivo, goal, meta")),
    (Section::Background, PhraseSet::new(
        "spec*, especif*, note*, nota*, context*, background, plan, plano, referenc*, example*, exemplo*, ejemplo*, out of scope,
         non goals, fora do escopo, fora de escopo, fuera de alcance, description, descri*, histor*, log",
    )),
];

static FIELDS: [(Field, PhraseSet); 6] = [
    (Field::Start, PhraseSet::new("start, started, agent, model, inicio, agente, modelo, in ? cio")),
    (Field::Caps, PhraseSet::new("caps, cap, budget, tetos, teto, topes, techos, orcamento, presupuesto")),
    (Field::Outcome, PhraseSet::new("outcome, resultado, objective, objetivo")),
    (Field::Quick, PhraseSet::new(
        "quick check, quick test, fast check, fast test, quick, teste rap*, teste r ?, teste rpido, teste ra, prueba rapida,
         test rapido, verificacao rapida, checagem rapida, comprobacion rapida, verificacion rapida",
    )),
    (Field::Full, PhraseSet::new(
        "full check, full test, final check, final test, complete test, teste completo, teste final, prueba completa, prueba final,
         test completo, test final, verificacao final, verificacao completa, checagem final, comprobacion final,
         comprobacion completa, verificacion final",
    )),
    (Field::Setup, PhraseSet::new("setup, set up, preparacao, preparo, preparacion")),
];

const MAX_LABEL_BYTES: usize = 160;

/// Splits `Name (remark): value` at its colon.
pub(crate) fn split_label(text: &str) -> Option<(&str, &str)> {
    let prefix = Some(&text[..text.floor_char_boundary(MAX_LABEL_BYTES)]).filter(|prefix| prefix.contains(':'))?;
    let leading_tokens = tokenize(prefix);
    let colon = leading_tokens
        .iter()
        .take_while(|token| !matches!(token.kind, TokenKind::Code | TokenKind::Arrow))
        .find(|token| token.is_word(":"))?;
    Some((&text[..colon.span.start], text[colon.span.end..].trim()))
}

fn parse_field(line: &Line, section: Section) -> Option<Field> {
    static LABEL_SUFFIXES: PhraseSet =
        PhraseSet::new("per, each, every, cycle, at, the, end, command, por, cada, ciclo, no, al, final, comando");
    let (label, value) = split_label(&line.text)?;
    let mut name = tokenize(label);
    name.retain(|token| token.kind != TokenKind::Parenthetical);
    let is_valid_suffix = |field: Field, rest: &[_]| {
        LABEL_SUFFIXES.trim_start(rest).is_empty() || line.bold && matches!(field, Field::Quick | Field::Full)
    };
    let matched_field = FIELDS
        .iter()
        .find(|(field, phrases)| phrases.strip_prefix(&name).is_some_and(|rest| is_valid_suffix(*field, rest)));
    // Before the first section, the plural "Limites" or "Limits" names the caps.
    let is_limits_label =
        section == Section::Unknown && parse_layer_name(label) == Some(Layer::Limit) && label.ends_with('s');
    let field = matched_field.map(|(field, _)| *field).or(is_limits_label.then_some(Field::Caps))?;
    // "- [ ] start: `app up` → ok" is a criterion with a label.
    let is_criterion = line.kind == LineKind::Checkbox || contains_arrow(value);
    (matches!(field, Field::Quick | Field::Full) || !is_criterion).then_some(field)
}

/// Whether `line` is the empty caps field `- **Limites:**`. Above a list, that label names the limit layer instead.
fn is_empty_caps_field(line: &Line, next: Option<&Line>, section: Section) -> bool {
    let is_list_entry = |next: &Line| {
        !matches!(next.kind, LineKind::Heading(_) | LineKind::Text) && parse_field(next, section).is_none()
    };
    line.kind == LineKind::Item && parse_field(line, section) == Some(Field::Caps) && !next.is_some_and(is_list_entry)
}

fn classify_heading(heading: &str) -> Section {
    let heading_tokens = tokenize(heading);
    let matches = SECTIONS.iter().filter_map(|(section, phrases)| Some((*section, phrases.find(&heading_tokens)?)));
    matches.min_by_key(|(_, range)| range.start).map_or(Section::Unknown, |(section, _)| section)
}

/// Whether `line` acts as a heading without heading syntax: `**Function**`, `Criteria:`.
fn is_caption(line: &Line) -> bool {
    let has_check =
        || tokenize(&line.text).iter().any(|token| matches!(token.kind, TokenKind::Code | TokenKind::Arrow));
    let is_label_only =
        || split_label(&line.text).map_or(line.bold || !line.text.contains(' '), |(_, value)| value.is_empty());
    matches!(line.kind, LineKind::Text | LineKind::Item) && is_label_only() && !has_check()
}

pub(crate) fn build_outline(lines: &[Line]) -> Vec<Entry<'_>> {
    let mut entries: Vec<Entry> = Vec::new();
    let mut current_section = Section::Unknown;
    let mut depth = 0;
    let mut layer = None;
    let mut is_manual = false;
    for (index, line) in lines.iter().enumerate() {
        let heading = if let LineKind::Heading(depth) = line.kind { Some(depth) } else { None };
        let is_heading_like =
            heading.is_some() || is_caption(line) && !is_empty_caps_field(line, lines.get(index + 1), current_section);
        let may_name_layer = heading.is_some() || is_heading_like && current_section != Section::Background;
        let named_layer = may_name_layer.then(|| parse_layer_name(&line.text)).flatten();
        let is_quoted = line.kind == LineKind::Verbatim
            || current_section == Section::Outcome && matches!(line.kind, LineKind::Fenced(_));
        let role = if is_quoted {
            LineRole::In(current_section)
        } else if heading == Some(1) && entries.is_empty() && !is_section_name(&line.text) {
            LineRole::Title
        } else if is_heading_like
            && (named_layer.is_some() || current_section == Section::Criteria && verifier::is_manual_tag(&line.text))
        {
            current_section = Section::Criteria;
            layer = named_layer.or(Some(Layer::Independent));
            is_manual = verifier::is_manual_tag(&line.text);
            LineRole::Group
        } else if let Some(field) =
            parse_field(line, current_section).filter(|_| current_section != Section::Background)
        {
            LineRole::Field(field)
        } else if heading.is_some_and(|level| {
            level > depth && depth > 0 && current_section != Section::Unknown && !is_section_name(&line.text)
        }) {
            is_manual = false;
            LineRole::Group
        } else if heading.is_some() || is_heading_like && line.kind == LineKind::Text && is_section_name(&line.text) {
            is_manual = verifier::is_manual_tag(&line.text) && classify_heading(&line.text) != Section::Gates;
            current_section = classify_heading(&line.text);
            depth = heading.unwrap_or(depth);
            layer = None;
            LineRole::Heading(current_section)
        } else {
            LineRole::In(current_section)
        };
        entries.push(Entry { line, role, layer, is_manual });
    }
    if !entries.iter().any(|entry| entry.role == LineRole::Heading(Section::Criteria)) {
        classify_unsectioned_lines(&mut entries);
    }
    entries
}

fn is_section_name(text: &str) -> bool {
    let heading_tokens = tokenize(text);
    let starts_with_section_name = SECTIONS.iter().any(|(section, phrases)| {
        !matches!(section, Section::Outcome | Section::Background) && phrases.match_prefix(&heading_tokens).is_some()
    });
    starts_with_section_name && heading_tokens.iter().filter(|token| token.kind == TokenKind::Word).count() <= 4
}

/// Assigns the lines outside any known section to the criteria. Used when there is no criteria heading.
fn classify_unsectioned_lines(entries: &mut [Entry]) {
    let has_layers = entries.iter().any(|entry| entry.layer.is_some());
    let is_unsectioned = |entry: &&mut Entry| {
        entry.role == LineRole::In(Section::Unknown) && !(has_layers && entry.line.kind == LineKind::Text)
    };
    entries.iter_mut().filter(is_unsectioned).for_each(|entry| entry.role = LineRole::In(Section::Criteria));
}
