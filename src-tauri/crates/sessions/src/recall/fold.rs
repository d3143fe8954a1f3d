//! Normalises text for indexing and searching by removing case, accents and punctuation.
//!
//! The result has exactly one space before and after each word. In scripts that are written without spaces each
//! character is a token, so a word in them is matched as a phrase.

use std::sync::LazyLock;

use unicode_normalization::char::{decompose_compatible, is_combining_mark};

use crate::block::Block;

/// The folded form of each ASCII character.
const ASCII_FOLD_TABLE: [u8; 128] = {
    let mut table = [b' '; 128];
    let mut byte = 0u8;
    while byte < 128 {
        if byte.is_ascii_alphanumeric() {
            table[byte as usize] = byte.to_ascii_lowercase();
        }
        byte += 1;
    }
    table
};

/// The folded forms of U+00C0 to U+00FF, computed once.
static LATIN_FOLD_TABLE: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let fold_character = |character| {
        let mut words = Vec::new();
        decompose_compatible(character, |part| push_decomposed(&mut words, part));
        words
    };
    ('À'..='ÿ').map(fold_character).collect()
});

pub fn fold_text(text: &str) -> Vec<u8> {
    let mut words = Vec::with_capacity(text.len() + 64);
    words.push(b' ');
    let mut offset = 0;
    loop {
        offset += push_ascii(&mut words, &text.as_bytes()[offset..]);
        let Some(character) = text[offset..].chars().next() else { break };
        push_non_ascii(&mut words, character, &text[..offset]);
        offset += character.len_utf8();
    }
    end_word(&mut words);
    words
}

/// Like [`fold_text`], and also returns the offset in `text` of each output byte.
pub fn fold_text_with_offsets(text: &str) -> (Vec<u8>, Vec<usize>) {
    let mut words = vec![b' '];
    let mut offsets = vec![0];
    for (offset, character) in text.char_indices() {
        if character.is_ascii() {
            push_decomposed(&mut words, character);
        } else {
            push_non_ascii(&mut words, character, &text[..offset]);
        }
        offsets.resize(words.len(), offset);
    }
    end_word(&mut words);
    offsets.resize(words.len(), text.len());
    (words, offsets)
}

#[inline]
pub fn split_words(folded: &[u8]) -> impl Iterator<Item = &[u8]> {
    // Spaces are located 64 bytes at a time, because a per-byte loop mispredicts at the end of every word.
    let mut block_offset = 0;
    let mut spaces = Block::load(folded).find_byte(b' ');
    let mut start = 0;
    std::iter::from_fn(move || {
        while start < folded.len() {
            if spaces == 0 && block_offset + 64 < folded.len() {
                block_offset += 64;
                spaces = Block::load(&folded[block_offset..]).find_byte(b' ');
                continue;
            }
            let word = &folded[start..folded.len().min(block_offset + spaces.trailing_zeros() as usize)];
            start = start + word.len() + 1;
            spaces = spaces & spaces.wrapping_sub(1);
            if !word.is_empty() {
                return Some(word);
            }
        }
        None
    })
}

pub fn count_words(folded: &[u8]) -> usize {
    memchr::memchr_iter(b' ', folded).count() - 1
}

/// Folds the ASCII prefix of `text` and returns its length. The loop does not branch on word boundaries.
fn push_ascii(words: &mut Vec<u8>, text: &[u8]) -> usize {
    const CHUNK_BYTES: usize = 64;
    let mut consumed_bytes = 0;
    for chunk in text.chunks(CHUNK_BYTES) {
        let mut folded = [0; CHUNK_BYTES];
        let mut len = 0;
        let mut after_space = words.last() == Some(&b' ');
        let chunk_start = consumed_bytes;
        for byte in chunk.iter().map_while(|byte| ASCII_FOLD_TABLE.get(usize::from(*byte))) {
            let is_space = *byte == b' ';
            folded[len % CHUNK_BYTES] = *byte;
            len += usize::from(!(is_space & after_space));
            after_space = is_space;
            consumed_bytes += 1;
        }
        words.extend_from_slice(&folded[..len]);
        if consumed_bytes - chunk_start < CHUNK_BYTES {
            break;
        }
    }
    consumed_bytes
}

fn push_non_ascii(words: &mut Vec<u8>, character: char, preceding_text: &str) {
    match character {
        '×' | '÷' => end_word(words),
        'À'..='ÿ' => words.extend_from_slice(&LATIN_FOLD_TABLE[character as usize - 'À' as usize]),
        // Standalone Hangul letters, as in ㅠㅠ, would decompose into jamo that attach to the preceding syllable.
        '\u{3131}'..='\u{318e}' => push_decomposed(words, character),
        '\u{3099}' | '\u{309a}' | '\u{ff9e}' | '\u{ff9f}' | '\u{1160}'..='\u{11ff}' | '\u{ffa0}'..='\u{ffdc}'
            if !preceding_text.ends_with(|last: char| last >= '\u{1100}' && last.is_alphanumeric()) =>
        {
            end_word(words);
        }
        _ if character.is_alphanumeric() || is_combining_mark(character) => {
            decompose_compatible(character, |part| push_decomposed(words, part));
        }
        _ => end_word(words),
    }
}

/// Folds a `character` that has no further decomposition.
fn push_decomposed(words: &mut Vec<u8>, character: char) {
    let push_utf8 = |words: &mut Vec<u8>, character: char| words.extend(character.encode_utf8(&mut [0; 4]).bytes());
    match character {
        // Accents, the vowel points of Hebrew and Arabic, and variation selectors.
        '\u{300}'..='\u{36f}' | '\u{5b0}'..='\u{5bd}' | '\u{64b}'..='\u{65f}' | '\u{fe00}'..='\u{fe0f}' => {}
        // A voicing mark or a Hangul vowel or final is appended to the preceding single-character word.
        '\u{3099}' | '\u{309a}' | '\u{1160}'..='\u{11ff}' => {
            if words.len() > 1 {
                words.pop_if(|last| *last == b' ');
            }
            push_utf8(words, character);
            end_word(words);
        }
        _ if !character.is_alphanumeric() && !is_combining_mark(character) => end_word(words),
        _ if is_single_character_word(character) => {
            end_word(words);
            push_utf8(words, character);
            end_word(words);
        }
        _ => character.to_lowercase().for_each(|lower| match lower {
            'ß' => words.extend(b"ss"),
            'æ' => words.extend(b"ae"),
            'œ' => words.extend(b"oe"),
            'ø' => words.push(b'o'),
            'ł' => words.push(b'l'),
            'đ' => words.push(b'd'),
            'ı' => words.push(b'i'),
            'ς' => push_utf8(words, 'σ'),
            _ => push_utf8(words, lower),
        }),
    }
}

/// Thai, Lao, Korean, Japanese and Chinese.
fn is_single_character_word(character: char) -> bool {
    matches!(character, '\u{e00}'..='\u{eff}' | '\u{1100}'..='\u{115f}' | '\u{3005}'..='\u{9fff}' | '\u{20000}'..='\u{3ffff}')
}

fn end_word(words: &mut Vec<u8>) {
    if words.last() != Some(&b' ') {
        words.push(b' ');
    }
}
