//! Brace expansion: `a{b,c}` and `{1..3}`.

use crate::syntax::{Part, Word};

/// A group that would raise the number of words above this stays as written.
const MAX_WORD_COUNT: usize = 1000;
/// A longer word is not expanded.
const MAX_WORD_BYTES: usize = 1024;

/// Expands the braces in `pattern` as bash does. Every other character is literal, including quotes.
pub fn expand_braces(pattern: &str) -> Vec<String> {
    let words = expand_word(&vec![Part::Bare(pattern.to_owned())]);
    words.iter().map(|word| word.iter().map(get_bare_text).collect()).collect()
}

pub(super) fn expand_word(word: &Word) -> Vec<Word> {
    let has_brace = word.iter().any(|part| get_bare_text(part).contains('{'));
    if !has_brace || word.iter().map(|part| get_bare_text(part).len() + 1).sum::<usize>() > MAX_WORD_BYTES {
        return vec![word.clone()];
    }
    let mut expanded_words = Vec::new();
    let mut pending_words = vec![word.iter().flat_map(split_at_punctuation).collect::<Word>()];
    while let Some(word) = pending_words.pop() {
        let word_count = expanded_words.len() + pending_words.len();
        match expand_first_group(&word).filter(|words| word_count + words.len() <= MAX_WORD_COUNT) {
            Some(words) => pending_words.extend(words.into_iter().rev()),
            None => expanded_words.push(word),
        }
    }
    expanded_words
}

fn split_at_punctuation(part: &Part) -> Vec<Part> {
    let Part::Bare(text) = part else { return vec![part.clone()] };
    let is_text = |byte: &u8| !matches!(byte, b'{' | b',' | b'}');
    let chunks = text.as_bytes().chunk_by(|left, right| is_text(left) && is_text(right));
    chunks.map(|chunk| Part::Bare(String::from_utf8_lossy(chunk).into_owned())).collect()
}

fn expand_first_group(word: &Word) -> Option<Vec<Word>> {
    (0..word.len()).filter(|&index| get_bare_text(&word[index]) == "{").find_map(|open_index| {
        let (alternatives, close_index) = parse_group(word, open_index)?;
        let substitute = |alternative: &Word| [&word[..open_index], alternative, &word[close_index + 1..]].concat();
        Some(alternatives.iter().map(substitute).collect())
    })
}

/// Returns the alternatives of the group that starts at `open_index`, and the index of its `}`.
fn parse_group(word: &Word, open_index: usize) -> Option<(Vec<Word>, usize)> {
    let mut depth = 0;
    let mut start = open_index + 1;
    let mut alternatives = Vec::new();
    for (index, part) in word.iter().enumerate().skip(open_index + 1) {
        match (get_bare_text(part), depth) {
            ("}", 0) if alternatives.is_empty() => return Some((expand_range(&word[start..index])?, index)),
            ("}", 0) => return Some(([alternatives, vec![word[start..index].to_vec()]].concat(), index)),
            (",", 0) => alternatives.push(word[std::mem::replace(&mut start, index + 1)..index].to_vec()),
            ("{", _) => depth += 1,
            ("}", _) => depth -= 1,
            _ => {}
        }
    }
    None
}

fn expand_range(parts: &[Part]) -> Option<Vec<Word>> {
    let [Part::Bare(text)] = parts else { return None };
    let (first, last) = text.split_once("..")?;
    let width = if first.starts_with('0') { first.len() } else { 0 };
    let first: usize = first.parse().ok()?;
    let last: usize = last.parse().ok()?;
    (last.checked_sub(first)? < MAX_WORD_COUNT)
        .then(|| (first..=last).map(|number| vec![Part::Bare(format!("{number:0width$}"))]).collect())
}

/// Returns the empty string for a part that is quoted or is an expansion.
fn get_bare_text(part: &Part) -> &str {
    if let Part::Bare(text) = part { text } else { "" }
}
