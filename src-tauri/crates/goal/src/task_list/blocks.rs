//! Splits Markdown into a tree of [`Block`]s.
//!
//! pulldown-cmark finds the headings, code, comments, quotations and tables. List items nest by their indentation
//! alone, because people indent less than CommonMark requires, and their text is the source text, because `*` and `_`
//! in a command must reach the shell unchanged.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag};

use crate::layout::{clean_text, split_physical_lines};
use crate::list_markers::{BULLETS, strip_checkbox};
use crate::tokenizer::strip_bold;

/// Deeper items become siblings, which bounds every recursion over the tree.
const MAX_DEPTH: usize = 32;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum BlockKind {
    Heading(usize),
    Item,
    Checkbox {
        is_checked: bool,
    },
    Text,
    Table,
    /// Code or a quotation.
    Verbatim,
}

#[derive(Debug)]
pub(super) struct Block {
    pub kind: BlockKind,
    /// Without the list marker, the checkbox and bold markers.
    pub text: String,
    /// The number of an item in an ordered list.
    pub ordinal: Option<u32>,
    /// No empty line precedes it.
    pub is_adjacent: bool,
    pub children: Vec<Block>,
    indent: usize,
}

impl Block {
    pub fn is_checkbox(&self) -> bool {
        matches!(self.kind, BlockKind::Checkbox { .. })
    }

    pub fn is_list_item(&self) -> bool {
        self.is_checkbox() || self.kind == BlockKind::Item
    }

    /// Whether `predicate` holds for this block or one of its descendants.
    pub fn contains(&self, predicate: &impl Fn(&Self) -> bool) -> bool {
        predicate(self) || self.children.iter().any(|child| child.contains(predicate))
    }
}

/// Removes what editors and web pages add to text: a byte-order mark, colours, special spaces and carriage returns.
pub(super) fn normalize_text(text: &str) -> String {
    let lines = split_physical_lines(text.trim_start_matches('\u{feff}'));
    lines.map(|line| format!("{}\n", clean_text(line).trim_end())).collect()
}

pub(super) fn is_fence(line: &str) -> bool {
    ["```", "~~~"].iter().any(|fence| line.trim_start().starts_with(fence))
}

pub(super) fn parse_blocks(text: &str) -> Vec<Block> {
    let get_prefix_length = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let common_indent = text.lines().filter(|line| !line.is_empty()).map(get_prefix_length).min().unwrap_or(0);
    let text: String = text.lines().flat_map(|line| [line.get(common_indent..).unwrap_or_default(), "\n"]).collect();
    let mut regions = find_regions(&text).into_iter().peekable();
    let mut blocks = Vec::new();
    let mut is_adjacent = false;
    let mut line_end = 0;
    for line in text.split_inclusive('\n') {
        let line_start = line_end;
        line_end += line.len();
        while regions.next_if(|(range, _)| range.end <= line_start).is_some() {}
        let prefix = &line[..get_prefix_length(line)];
        let indent = prefix.len() + 3 * prefix.matches('\t').count();
        let content = line.trim();
        // A region that starts later in the line, as in `- > 100 rows`, is part of an item's text.
        let block = match regions.peek().filter(|(range, _)| range.start <= line_start + prefix.len()) {
            Some((range, Some(kind))) if range.start >= line_start => {
                let source = text[range.clone()].trim();
                let source = if matches!(kind, BlockKind::Heading(_)) { format_heading(source) } else { source.into() };
                Some(Block { kind: *kind, text: source, ordinal: None, is_adjacent, children: Vec::new(), indent })
            }
            Some(_) => None,
            None => parse_line(content, indent, is_adjacent),
        };
        is_adjacent = block.is_some();
        block.into_iter().for_each(|block| insert_block(&mut blocks, block, 0));
    }
    blocks
}

/// Returns the byte ranges that are not list items or plain lines, in order. Those without a kind are invisible.
fn find_regions(text: &str) -> Vec<(Range<usize>, Option<BlockKind>)> {
    let mut options = Options::ENABLE_TABLES;
    options.set(Options::ENABLE_YAML_STYLE_METADATA_BLOCKS, text.starts_with("---\n"));
    let classify = |(event, range): (Event, Range<usize>)| {
        let source = text[range.clone()].trim();
        let kind = match event {
            // Above `---` is a task and a separator more often than a heading.
            Event::Start(Tag::Heading { level, .. }) if !source.contains('\n') || source.ends_with('=') => {
                Some(BlockKind::Heading(level as usize))
            }
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_)) | Tag::BlockQuote(_)) => Some(BlockKind::Verbatim),
            Event::Start(Tag::Table(_)) => Some(BlockKind::Table),
            Event::Start(Tag::HtmlBlock) if source.starts_with("<!--") => None,
            Event::Start(Tag::MetadataBlock(_)) if range.start == 0 => None,
            _ => return None,
        };
        Some((range, kind))
    };
    Parser::new_ext(text, options).into_offset_iter().filter_map(classify).collect()
}

fn format_heading(source: &str) -> String {
    strip_bold(source.lines().next().unwrap_or_default().trim_start_matches('#').trim())
}

/// Returns `None` for a line without letters or digits, such as a rule, and for a line that is only an HTML tag.
fn parse_line(line: &str, indent: usize, is_adjacent: bool) -> Option<Block> {
    let (marker, after_marker) = line.split_once([' ', '\t']).unwrap_or((line, ""));
    let ordinal = marker.strip_suffix(['.', ')']).and_then(|number| number.parse().ok());
    let is_item = ordinal.is_some() || marker.strip_prefix(BULLETS) == Some("");
    let rest = if is_item { after_marker.trim_start() } else { line.strip_prefix("-[").map_or(line, |_| &line[1..]) };
    let (kind, text) = match split_checkbox(rest) {
        Some((is_checked, text)) => (BlockKind::Checkbox { is_checked }, text),
        None if is_item => (BlockKind::Item, rest),
        None => (BlockKind::Text, rest),
    };
    let text = text.strip_suffix("-->").and_then(|text| text.rsplit_once("<!--")).map_or(text, |(text, _)| text);
    let text = strip_bold(text.trim());
    let is_tag = kind == BlockKind::Text && text.starts_with('<') && text.ends_with('>');
    let has_content = text.contains(char::is_alphanumeric) && !is_tag;
    has_content.then(|| Block { kind, text, ordinal, is_adjacent, children: Vec::new(), indent })
}

/// Kiro marks an optional task as `[ ]*`.
fn split_checkbox(text: &str) -> Option<(bool, &str)> {
    let (is_checked, rest) = strip_checkbox(text)?;
    let is_link = rest.starts_with('(');
    (!is_link).then(|| (is_checked, rest.strip_prefix("* ").or(rest.strip_prefix("\\* ")).unwrap_or(rest)))
}

fn insert_block(siblings: &mut Vec<Block>, block: Block, depth: usize) {
    let can_enclose = |parent: &Block| parent.is_list_item() || parent.kind == BlockKind::Text;
    match siblings.last_mut() {
        Some(parent) if parent.indent < block.indent && can_enclose(parent) && depth < MAX_DEPTH => {
            insert_block(&mut parent.children, block, depth + 1);
        }
        _ => siblings.push(block),
    }
}
