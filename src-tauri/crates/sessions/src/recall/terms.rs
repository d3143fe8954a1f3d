//! Parses a query into terms, and scores and highlights text. Only quotes and a trailing `*` are syntax.

use memchr::memmem::Finder;
use serde::{Deserialize, Serialize};

use super::{fold, tokens};

const SNIPPET_BYTES: usize = 240;
const SNIPPET_CONTEXT_BYTES: usize = 70;

/// A substring, and whether a term matched it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
pub struct TextPart {
    pub text: String,
    pub matched: bool,
}

/// Words that must be adjacent, as in a phrase, a path or an identifier.
pub struct Term {
    pub words: Vec<String>,
    /// Whether the last word is a prefix.
    pub prefix: bool,
    finder: Finder<'static>,
}

impl Term {
    fn new(query: &str, prefix: bool) -> Option<Self> {
        let folded = fold::fold_text(query);
        let words: Vec<_> = fold::split_words(&folded).map(|word| String::from_utf8_lossy(word).into_owned()).collect();
        let finder = Finder::new(&folded[..folded.len() - usize::from(prefix)]).into_owned();
        (!words.is_empty()).then_some(Self { words, prefix, finder })
    }

    pub fn get_complete_words(&self) -> &[String] {
        &self.words[..self.words.len() - usize::from(self.prefix)]
    }

    /// Yields the byte range of each match in `folded`. Adjacent matches share the space between them.
    fn find_ranges<'a>(&'a self, folded: &'a [u8]) -> impl Iterator<Item = (usize, usize)> + 'a {
        let mut start_offset = 0;
        std::iter::from_fn(move || {
            let start = start_offset + self.finder.find(&folded[start_offset..])?;
            let last = start + self.finder.needle().len() - 1;
            start_offset = last + memchr::memchr(b' ', &folded[last..])?;
            Some((start + 1, start_offset))
        })
    }
}

pub struct QueryTerms {
    pub terms: Vec<Term>,
    /// All terms as one phrase, if there are several.
    whole_phrase: Option<Term>,
}

impl QueryTerms {
    /// With `typing`, the last word is a prefix if `query` ends in a letter or a digit.
    pub fn parse(query: &str, typing: bool) -> Self {
        let query = query.replace(['“', '”'], "\"").replace("\"*", "*\"");
        let mut pieces = Vec::new();
        for (index, segment) in query.split('"').enumerate() {
            if index % 2 == 1 { pieces.push(segment) } else { pieces.extend(segment.split_whitespace()) }
        }
        let prefix_index = (typing && query.ends_with(char::is_alphanumeric)).then(|| pieces.len() - 1);
        let create_term =
            |(index, piece): (usize, &&str)| Term::new(piece, piece.ends_with('*') || prefix_index == Some(index));
        let terms: Vec<_> = pieces.iter().enumerate().filter_map(create_term).collect();
        let whole_phrase = terms.last().filter(|_| terms.len() > 1).and_then(|last| Term::new(&query, last.prefix));
        Self { terms, whole_phrase }
    }

    /// Returns the relevance of `text`, or `None` if it lacks a term.
    pub fn compute_relevance(&self, text: &str) -> Option<f32> {
        let folded = fold::fold_text(text);
        let word_count = fold::count_words(&folded);
        let compute_weight = |term: &Term| {
            Some(term.find_ranges(&folded).count())
                .filter(|count| *count > 0)
                .map(|count| tokens::compute_term_weight(count, word_count))
        };
        let term_weight_sum = self.terms.iter().map(compute_weight).sum::<Option<f32>>()?;
        Some(term_weight_sum + self.whole_phrase.as_ref().and_then(compute_weight).unwrap_or(0.0))
    }

    /// Returns the sorted, non-overlapping byte ranges of `text` that match.
    fn find_matches(&self, text: &str) -> Vec<(usize, usize)> {
        if self.terms.is_empty() {
            return Vec::new();
        }
        let (folded, offsets) = fold::fold_text_with_offsets(text);
        let to_text_range = |(start, end): (usize, usize)| {
            (offsets[start], offsets[end].max(text.ceil_char_boundary(offsets[end - 1] + 1)))
        };
        let mut ranges: Vec<_> =
            self.terms.iter().flat_map(|term| term.find_ranges(&folded)).map(to_text_range).collect();
        ranges.sort_unstable();
        ranges.dedup_by(|next, previous| {
            let overlaps = next.0 <= previous.1;
            previous.1 = if overlaps { previous.1.max(next.1) } else { previous.1 };
            overlaps
        });
        ranges
    }

    pub fn highlight_matches(&self, text: &str) -> Vec<TextPart> {
        split_at_matches(text, 0..text.len(), &self.find_matches(text))
    }

    /// Returns about [`SNIPPET_BYTES`] of `text`, around the position with the most distinct matches.
    pub fn build_snippet(&self, text: &str) -> Vec<TextPart> {
        let text = longrun_text::collapse_whitespace(text);
        let matches = self.find_matches(&text);
        let count_distinct_matches = |index: &usize| {
            let matches_in_window = matches[*index..]
                .iter()
                .take_while(|(_, end)| *end < matches[*index].0 + SNIPPET_BYTES - SNIPPET_CONTEXT_BYTES);
            matches_in_window.map(|(start, end)| &text[*start..*end]).collect::<std::collections::HashSet<_>>().len()
        };
        let (first, first_end) =
            (0..matches.len()).rev().max_by_key(count_distinct_matches).map_or((0, 0), |index| matches[index]);
        let start_offset = text.floor_char_boundary(
            first.saturating_sub(SNIPPET_CONTEXT_BYTES).min(text.len().saturating_sub(SNIPPET_BYTES)),
        );
        let start_offset = text[start_offset..first]
            .find(' ')
            .filter(|_| start_offset > 0)
            .map_or(start_offset, |space| start_offset + space + 1);
        let end_offset = text
            .ceil_char_boundary((start_offset + SNIPPET_BYTES).max(first_end.min(start_offset + 4 * SNIPPET_BYTES)));
        let end_offset = text[..end_offset]
            .rfind(' ')
            .filter(|space| end_offset < text.len() && *space >= first_end)
            .unwrap_or(end_offset);
        let create_ellipsis =
            |is_truncated: bool| is_truncated.then(|| TextPart { text: "…".into(), matched: false });
        create_ellipsis(start_offset > 0)
            .into_iter()
            .chain(split_at_matches(&text, start_offset..end_offset, &matches))
            .chain(create_ellipsis(end_offset < text.len()))
            .collect()
    }
}

fn split_at_matches(text: &str, range: std::ops::Range<usize>, matches: &[(usize, usize)]) -> Vec<TextPart> {
    let boundaries = matches.iter().flat_map(|(start, end)| [*start, *end]).chain([range.end]);
    let mut parts = Vec::new();
    let mut start_offset = range.start;
    for (index, boundary) in boundaries.map(|boundary| boundary.clamp(range.start, range.end)).enumerate() {
        if boundary > start_offset {
            parts.push(TextPart { text: text[start_offset..boundary].to_owned(), matched: index % 2 == 1 });
            start_offset = boundary;
        }
    }
    parts
}
