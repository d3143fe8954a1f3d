//! Patterns in which `*` stands for any text, and nothing else is special.

pub fn matches(pattern: &str, text: &str) -> bool {
    let Some((prefix, rest)) = pattern.split_once('*') else { return pattern == text };
    let (middle, suffix) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inner_text = text.strip_prefix(prefix).and_then(|text| text.strip_suffix(suffix));
    inner_text
        .and_then(|text| middle.split('*').try_fold(text, |text, segment| Some(text.split_once(segment)?.1)))
        .is_some()
}

/// Whether `text` matches one of `patterns`, which are separated by `|` or white space.
pub fn matches_any(patterns: &str, text: &str) -> bool {
    // Most calls return false, which one substring search of `patterns` usually proves.
    (patterns.contains('*') || patterns.contains(text))
        && patterns.split(['|', ' ', '\n']).any(|pattern| !pattern.is_empty() && matches(pattern, text))
}
