//! Builds the FTS5 document of a message: its words, its weight tier tokens and its filter tags.
//!
//! The cost of scoring every match of a common word would grow with the index. So each word with a high weight in a
//! message is indexed again with a tier marker, and a search can select those messages directly.

use std::io::Write;

use longrun_model::AgentId;
use rustc_hash::FxHashMap;

use super::fold;
use crate::Role;
use crate::log::hash_key;

/// The marker and the minimum weight of each tier. Folding removes these marker characters from text.
pub const WEIGHT_TIERS: [(&str, f32); 2] = [("¶", 0.8), ("±", 0.62)];

/// Every word of a short message has a high weight, so one tag replaces their tier tokens.
pub const SHORT_MESSAGE_TAG: &str = "§s";
const MAX_SHORT_MESSAGE_WORD_COUNT: usize = 16;

/// Returns the BM25 weight, from 0 to 1, of a term that occurs `frequency` times in `word_count` words.
///
/// `word_count` is rounded up to a power of two, so that recency decides between messages of similar length.
pub fn compute_term_weight(frequency: usize, word_count: usize) -> f32 {
    const AVERAGE_WORD_COUNT: f32 = 48.0;
    let length = word_count.max(8).next_power_of_two() as f32 / AVERAGE_WORD_COUNT;
    frequency as f32 / (frequency as f32 + 1.2 * (0.25 + 0.75 * length))
}

/// A token that a search filters by. Tags are stored, so the discriminants of `AgentId` and `Role` must not change.
#[derive(Clone, Copy)]
pub enum Tag {
    Log(i64),
    Directory(i64),
    Author(AgentId, Role),
}

impl std::fmt::Display for Tag {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match *self {
            Self::Log(id) => write!(formatter, "§l{id}"),
            Self::Directory(id) => write!(formatter, "§f{id}"),
            Self::Author(agent, role) => write!(formatter, "§v{}", agent as u8 * 3 + role as u8),
        }
    }
}

/// The result must never change for a given `text` and `role`: FTS5 deletes a document by its original tokens.
pub fn tokenize_message(text: &str, role: Role) -> Vec<u8> {
    let mut tokens = fold::fold_text(text);
    if role == Role::Tool {
        return tokens;
    }
    let word_count = fold::count_words(&tokens);
    let mut frequencies = FxHashMap::with_capacity_and_hasher(word_count, Default::default());
    let min_frequency =
        (2..).find(|frequency| compute_term_weight(*frequency, word_count) >= WEIGHT_TIERS[1].1).unwrap_or(usize::MAX);
    let mut frequent_words = Vec::new();
    for word in fold::split_words(&tokens) {
        let count = frequencies.entry(hash_key(word)).or_insert(0);
        *count += 1;
        if *count == min_frequency {
            frequent_words.push(word);
        }
    }
    let mut tier_tokens = Vec::new();
    for word in frequent_words {
        let is_top_tier = compute_term_weight(frequencies[&hash_key(word)], word_count) >= WEIGHT_TIERS[0].1;
        for part in [WEIGHT_TIERS[usize::from(!is_top_tier)].0.as_bytes(), word, b" "] {
            tier_tokens.extend_from_slice(part);
        }
    }
    if word_count <= MAX_SHORT_MESSAGE_WORD_COUNT {
        tier_tokens.extend([SHORT_MESSAGE_TAG.as_bytes(), b" "].concat());
    }
    tokens.append(&mut tier_tokens);
    tokens
}

pub fn append_tags(tokens: &mut Vec<u8>, [log, directory, author]: [Tag; 3]) {
    write!(tokens, "{log} {directory} {author}").expect("writing to a Vec cannot fail");
}
