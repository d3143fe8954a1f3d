//! Converts between git's byte paths and UTF-8 strings, and between repository and project paths.
//!
//! A path that is not UTF-8 must still be stored and restored, so [`decode_path`] maps each invalid byte to a
//! private-use character and [`encode_path`] maps it back.

use std::borrow::Cow;

const INVALID_BYTE_BASE: u32 = 0x10_FF00;

pub(crate) fn decode_path(bytes: &[u8]) -> Cow<'_, str> {
    // A name that already contains one of the private-use characters, which all start with 0xF4, is escaped too.
    if let Some(text) = str::from_utf8(bytes).ok().filter(|_| !bytes.contains(&0xF4)) {
        return text.into();
    }
    let escape_byte = |byte: u8| char::from_u32(INVALID_BYTE_BASE + u32::from(byte));
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            if u32::from(character) < INVALID_BYTE_BASE {
                text.push(character);
            } else {
                text.extend(character.encode_utf8(&mut [0; 4]).bytes().filter_map(escape_byte));
            }
        }
        text.extend(chunk.invalid().iter().copied().filter_map(escape_byte));
    }
    text.into()
}

pub(crate) fn encode_path(text: &str) -> Cow<'_, [u8]> {
    if text.is_ascii() {
        return text.as_bytes().into();
    }
    let mut bytes = Vec::with_capacity(text.len());
    for character in text.chars() {
        match u32::from(character).checked_sub(INVALID_BYTE_BASE) {
            Some(invalid_byte) => bytes.push(invalid_byte as u8),
            None => bytes.extend(character.encode_utf8(&mut [0; 4]).bytes()),
        }
    }
    bytes.into()
}

/// Applies the C-style quoting that git accepts where it reads one path per line.
pub(crate) fn quote_path(path: &str) -> String {
    let escape = |&byte: &u8| match byte {
        b' '..=b'~' if !matches!(byte, b'"' | b'\\') => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    format!("\"{}\"", encode_path(path).iter().map(escape).collect::<String>())
}

/// Whether git refuses to track `path`, because a file system could resolve one of its components to `.git`, or
/// because it is a symlink named `.gitmodules`. A tree that contains such a path is invalid.
pub(crate) fn is_refused_by_git(path: &str, is_symlink: bool) -> bool {
    let is_ignored_by_hfs = |character: &char| matches!(character, '\u{200c}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{206a}'..='\u{206f}' | '\u{feff}');
    let is_refused = |component: &str| {
        let name: String = component.chars().filter(|character| !is_ignored_by_hfs(character)).collect();
        // NTFS ignores a stream name, and trailing spaces and periods.
        let name = name.split(':').next().unwrap_or_default().trim_end_matches([' ', '.']).to_ascii_lowercase();
        let is_gitmodules = name == ".gitmodules" || name.starts_with("gitmod~") || name.starts_with("gi7eba~");
        name == ".git" || name == "git~1" || (is_symlink && is_gitmodules)
    };
    // Every snapshot tests every path, and nearly all of them lack the `.g` or `~` that each refused name has.
    let has_candidate =
        path.as_bytes().contains(&b'~') || path.contains(".g") || path.contains(".G") || !path.is_ascii();
    has_candidate && path.split(['/', '\\']).any(is_refused)
}

/// Returns the ancestor directories of `path`, outermost first.
pub(crate) fn list_ancestors(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(index, _)| &path[..index])
}

/// Converts `path`, relative to the repository root, to a path relative to the project at `prefix`.
pub(crate) fn to_project_path(prefix: &str, path: &str) -> String {
    let mut common_prefix = prefix;
    let mut parent_segments = String::new();
    loop {
        if let Some(rest) = path.strip_prefix(common_prefix) {
            return parent_segments + rest;
        }
        common_prefix =
            &common_prefix[..common_prefix[..common_prefix.len() - 1].rfind('/').map_or(0, |index| index + 1)];
        parent_segments.push_str("../");
    }
}

/// The inverse of [`to_project_path`]. The result never escapes the repository root.
pub(crate) fn to_repository_path(prefix: &str, path: &str) -> String {
    let mut components = Vec::new();
    for component in prefix.split('/').chain(path.split('/')) {
        match component {
            "" | "." => {}
            ".." => drop(components.pop()),
            name => components.push(name),
        }
    }
    components.join("/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_convert_between_repository_and_project() {
        for (prefix, repository_path, project_path) in [
            ("", "a/b", "a/b"),
            ("app/", "app/b", "b"),
            ("app/", "apple/b", "../apple/b"),
            ("x/ação/", "x/lib/b", "../lib/b"),
            ("x/ação/", "b", "../../b"),
        ] {
            assert_eq!(to_project_path(prefix, repository_path), project_path);
            assert_eq!(to_repository_path(prefix, project_path), repository_path);
        }
    }

    #[test]
    fn non_utf8_path_round_trips() {
        let name = b"caf\xe9/a\xc3\xa7\xff\xf4\x8f\xbd\x81";
        assert_eq!(*encode_path(&decode_path(name)), *name);
    }
}
