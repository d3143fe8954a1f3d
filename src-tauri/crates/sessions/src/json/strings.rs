//! Finds the end of a JSON string, measures it and decodes it.
//!
//! Source code in a string has an escape every few bytes, so a search that stops at each is slow. Long strings are
//! scanned 64 bytes at a time instead, using masks with one bit per byte.

use std::borrow::Cow;

use sonic_simd::{Mask, Simd, u8x32};

use crate::block::Block;

/// Returns the offset after the closing quote of the string whose content begins at `start`.
#[inline(always)]
pub fn find_end(line: &[u8], start: usize) -> Option<usize> {
    // Most strings are short names with no escape.
    if let Some(bytes) = line.get(start..).and_then(<[u8]>::first_chunk::<32>) {
        // SAFETY: the array has the 32 bytes that are loaded.
        let bytes = unsafe { u8x32::loadu(bytes.as_ptr()) };
        let special_bytes = (bytes.eq(&u8x32::splat(b'"')) | bytes.eq(&u8x32::splat(b'\\'))).bitmask();
        let special_offset = start + special_bytes.trailing_zeros() as usize;
        if special_bytes != 0 && line[special_offset] == b'"' {
            return Some(special_offset + 1);
        }
    }
    find_end_by_blocks(line, start)
}

fn find_end_by_blocks(line: &[u8], mut offset: usize) -> Option<usize> {
    let mut scanner = EscapeScanner::default();
    while offset < line.len() {
        let block = Block::load(&line[offset..]);
        let closing = block.find_byte(b'"') & !scanner.find_escaped_bytes(&block);
        if closing != 0 {
            return Some(offset + closing.trailing_zeros() as usize + 1);
        }
        offset += 64;
    }
    None
}

pub fn decoded_len(content: &[u8]) -> usize {
    let mut scanner = EscapeScanner::default();
    let mut saved_bytes = 0;
    let mut decoded_end = 0;
    for offset in (0..content.len()).step_by(64) {
        let block = Block::load(&content[offset..]);
        let escaped = scanner.find_escaped_bytes(&block);
        let mut unicode_escapes = escaped & block.find_byte(b'u');
        saved_bytes += (escaped ^ unicode_escapes).count_ones() as usize;
        while unicode_escapes != 0 {
            let backslash = offset + unicode_escapes.trailing_zeros() as usize - 1;
            // The low half of a surrogate pair was decoded with the high half.
            if backslash >= decoded_end {
                let (character, escape_len) = unescape(&content[backslash..]);
                saved_bytes += escape_len - character.len_utf8();
                decoded_end = backslash + escape_len;
            }
            unicode_escapes &= unicode_escapes - 1;
        }
    }
    content.len().saturating_sub(saved_bytes)
}

pub fn decode(content: &[u8]) -> Cow<'_, str> {
    let source = simdutf8::basic::from_utf8(content).map_or_else(|_| String::from_utf8_lossy(content), Cow::Borrowed);
    if memchr::memchr(b'\\', content).is_none() {
        return source;
    }
    let mut text = String::with_capacity(source.len());
    let mut rest = &*source;
    while let Some(backslash) = memchr::memchr(b'\\', rest.as_bytes()) {
        let (character, escape_len) = unescape(&rest.as_bytes()[backslash..]);
        text.push_str(&rest[..backslash]);
        text.push(character);
        rest = &rest[backslash + escape_len..];
    }
    text.push_str(rest);
    Cow::Owned(text)
}

/// Decodes the escape at the start of `bytes`, and returns its character and length. An invalid escape yields a literal
/// backslash.
fn unescape(bytes: &[u8]) -> (char, usize) {
    match bytes.get(1) {
        Some(b'n') => ('\n', 2),
        Some(b't') => ('\t', 2),
        Some(b'r') => ('\r', 2),
        Some(b'b') => ('\u{8}', 2),
        Some(b'f') => ('\u{c}', 2),
        Some(&byte @ (b'"' | b'\\' | b'/')) => (byte.into(), 2),
        _ => match parse_code_unit(bytes) {
            Some(first) => match char::decode_utf16([first, parse_code_unit(&bytes[6..]).unwrap_or(0)]).next() {
                Some(Ok(character)) => (character, 6 * character.len_utf16()),
                _ => (char::REPLACEMENT_CHARACTER, 6),
            },
            None => ('\\', 1),
        },
    }
}

fn parse_code_unit(bytes: &[u8]) -> Option<u16> {
    let digits = bytes.strip_prefix(b"\\u")?.get(..4)?;
    digits.iter().try_fold(0, |unit, digit| Some(unit << 4 | char::from(*digit).to_digit(16)? as u16))
}

/// `carry` is 1 if the previous block ended in a backslash that escapes the first byte of the next.
#[derive(Default)]
struct EscapeScanner {
    carry: u64,
}

impl EscapeScanner {
    /// Returns the mask of the bytes in `block` that a backslash escapes.
    ///
    /// In a run of backslashes every second byte is escaped, counting from the run's start. Adding a run's first bit
    /// to the run clears it, which distinguishes the runs that start at an odd offset (Langdale and Lemire,
    /// "Parsing Gigabytes of JSON per Second").
    #[inline(always)]
    fn find_escaped_bytes(&mut self, block: &Block) -> u64 {
        const EVEN: u64 = 0x5555_5555_5555_5555;
        let backslashes = block.find_byte(b'\\') & !self.carry;
        let after_backslash = backslashes << 1 | self.carry;
        let odd_starts = backslashes & !EVEN & !after_backslash;
        let (even_runs, overflowed) = odd_starts.overflowing_add(backslashes);
        self.carry = overflowed.into();
        (EVEN ^ (even_runs << 1)) & after_backslash
    }
}
