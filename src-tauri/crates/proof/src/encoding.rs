//! A reversible conversion between bytes and text, so that an edit to a file in any encoding changes no other byte.
//!
//! Each byte that is not valid UTF-8 is represented by one private-use character, like Python's `surrogateescape`.

use std::ffi::OsString;

/// Byte `b` (at least 0x80) is represented by the code point `ESCAPE_BASE + b`.
const ESCAPE_BASE: u32 = 0x10_FF00;

/// Returns text for which [`encode_text`] returns exactly `bytes`.
pub fn decode_text(bytes: Vec<u8>) -> String {
    // 0xF4 starts the UTF-8 sequence of every escape character.
    let bytes = match String::from_utf8(bytes) {
        Ok(text) if !text.as_bytes().contains(&0xF4) => return text,
        Ok(text) => text.into_bytes(),
        Err(error) => error.into_bytes(),
    };
    let escape_byte = |byte: u8| char::from_u32(ESCAPE_BASE + u32::from(byte));
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            match unescape_byte(character) {
                Some(_) => text.extend(character.to_string().bytes().filter_map(escape_byte)),
                None => text.push(character),
            }
        }
        text.extend(chunk.invalid().iter().copied().filter_map(escape_byte));
    }
    text
}

pub fn encode_text(text: &str) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(text.len());
    for character in text.chars() {
        match unescape_byte(character) {
            Some(byte) => bytes.push(byte),
            None => bytes.extend(character.encode_utf8(&mut [0; 4]).as_bytes()),
        }
    }
    bytes
}

/// Returns a name for which [`encode_path`] returns `name`.
#[cfg(unix)]
pub fn decode_file_name(name: OsString) -> Option<String> {
    Some(decode_text(std::os::unix::ffi::OsStringExt::into_vec(name)))
}

#[cfg(unix)]
pub fn encode_path(path: &str) -> OsString {
    if path.is_ascii() { path.into() } else { std::os::unix::ffi::OsStringExt::from_vec(encode_text(path)) }
}

/// Returns `None` for a name with an unpaired surrogate, which git cannot store either.
#[cfg(not(unix))]
pub fn decode_file_name(name: OsString) -> Option<String> {
    name.into_string().ok()
}

#[cfg(not(unix))]
pub fn encode_path(path: &str) -> OsString {
    path.into()
}

fn unescape_byte(character: char) -> Option<u8> {
    u8::try_from(u32::from(character).checked_sub(ESCAPE_BASE)?).ok().filter(|byte| !byte.is_ascii())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn valid_utf8_is_decoded_unchanged() {
        assert_eq!(decode_text("ação 😀".into()), "ação 😀");
    }

    proptest! {
        #[test]
        fn any_bytes_survive_a_round_trip(prefix: Vec<u8>, text in "[aé\u{10FF7F}-\u{10FF82}]{0,4}", suffix: Vec<u8>) {
            for bytes in [[&prefix, text.as_bytes(), &suffix].concat(), text.into_bytes()] {
                prop_assert_eq!(encode_text(&decode_text(bytes.clone())), bytes);
            }
        }
    }
}
