//! [`TableRow`] converts between a row of a criteria table and the equivalent criterion line.

use super::parse_layer_name;
use crate::command::{CommandConfidence, estimate_confidence, find_bare_command_length};
use crate::layout::{split_cells, split_raw_cells};
use crate::phrase_set::PhraseSet;
use crate::tokenizer::{TokenKind, contains_arrow, tokenize};

static METADATA_COLUMNS: PhraseSet =
    PhraseSet::new("status, state, estado, note*, nota*, obs*, owner, done, feito, hecho, why, prior*");

pub(crate) struct TableRow {
    /// The text of the layer cell and a colon, or the empty string.
    label: String,
    cells: Vec<ContentCell>,
}

struct ContentCell {
    column: usize,
    /// What separates it from the previous cell in the criterion line.
    delimiter: &'static str,
    text: String,
}

impl TableRow {
    pub fn parse(header: Option<&str>, row: &str) -> Self {
        let header = header.map(split_cells).unwrap_or_default();
        let is_metadata = |column: usize| {
            header.get(column).is_some_and(|name| METADATA_COLUMNS.match_prefix(&tokenize(name)).is_some())
        };
        let is_number = |cell: &str| {
            cell.len() <= 5 && cell.ends_with(|character: char| character.is_ascii_digit() || character == '.')
        };
        let (layers, cells): (Vec<_>, Vec<_>) = (0..)
            .zip(split_cells(row))
            .filter(|(column, cell)| !(cell.is_empty() || is_metadata(*column) || *column == 0 && is_number(cell)))
            .partition(|(_, cell)| parse_layer_name(cell).is_some());
        let command_index = [CommandConfidence::Certain, CommandConfidence::Possible]
            .iter()
            .find_map(|&confidence| cells.iter().position(|(_, cell)| has_command(cell, confidence)));
        let build_cell = |(index, (column, text)): (usize, &(usize, String))| {
            let follows_arrow = || contains_arrow(&cells[index - 1].1);
            let delimiter = match command_index {
                _ if index == 0 => "",
                Some(command_index) if index == command_index + 1 && !follows_arrow() => " → ",
                Some(command_index) if index > command_index => "; ",
                _ => ": ",
            };
            ContentCell { column: *column, delimiter, text: text.clone() }
        };
        Self {
            label: layers.first().map(|(_, layer)| format!("{layer}: ")).unwrap_or_default(),
            cells: cells.iter().enumerate().map(build_cell).collect(),
        }
    }

    pub fn to_criterion_line(&self) -> String {
        let parts = self.cells.iter().flat_map(|cell| [cell.delimiter, &cell.text]);
        [self.label.as_str()].into_iter().chain(parts).collect()
    }

    /// Returns `source`, the row as it is in the file, with only the cells replaced that differ from `criterion_line`.
    pub fn apply_edit(&self, source: &str, criterion_line: &str) -> String {
        let mut raw_cells: Vec<String> = split_raw_cells(source).into_iter().map(str::to_owned).collect();
        let mut rest = criterion_line.strip_prefix(&self.label).unwrap_or(criterion_line);
        for (index, cell) in self.cells.iter().enumerate() {
            let text;
            (text, rest) = match self.cells.get(index + 1) {
                Some(next) => split_cell_text(rest, &cell.text, next.delimiter),
                None => (rest, ""),
            };
            // Element 0 is the text before the row's first `|`.
            if let Some(raw_cell) = raw_cells.get_mut(cell.column + 1).filter(|_| text != cell.text) {
                *raw_cell = format!(" {} ", text.replace('|', "\\|"));
            }
        }
        raw_cells.join("|")
    }
}

fn has_command(cell: &str, min_confidence: CommandConfidence) -> bool {
    let starts_with_code = tokenize(cell)
        .first()
        .is_some_and(|token| token.kind == TokenKind::Code && estimate_confidence(token.text) >= min_confidence);
    starts_with_code || find_bare_command_length(cell).is_some()
}

/// Splits `line` after `old_text` if it still starts with it, and otherwise at the first `delimiter` outside a literal.
fn split_cell_text<'a>(line: &'a str, old_text: &str, delimiter: &str) -> (&'a str, &'a str) {
    let tokens = tokenize(line);
    let is_in_literal = |offset: &usize| tokens.iter().any(|token| token.is_literal() && token.span.contains(offset));
    let offsets = || line.match_indices(delimiter).map(|(offset, _)| offset);
    offsets()
        .find(|&offset| &line[..offset] == old_text)
        .or_else(|| offsets().find(|offset| !is_in_literal(offset)))
        .map_or((line, ""), |offset| (&line[..offset], &line[offset + delimiter.len()..]))
}
