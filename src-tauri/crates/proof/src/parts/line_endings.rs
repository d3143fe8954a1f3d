//! Preserves a file's line endings through an edit. `toml_edit` writes LF only, and a sealed part can use other endings.

use similar::{Algorithm, DiffTag, capture_diff_slices};

/// Returns `edited` with the line endings of `original`. A changed line gets the ending of the first original line.
pub fn copy_line_endings(original: &str, edited: &str) -> String {
    let original_lines: Vec<&str> = original.lines().collect();
    let original_endings: Vec<&str> = original.split_inclusive('\n').map(get_line_ending).collect();
    let default_ending = original_endings.first().copied().filter(|ending| !ending.is_empty()).unwrap_or("\n");
    let lines: Vec<&str> = edited.lines().collect();
    let mut endings = vec![default_ending; lines.len()];
    for operation in capture_diff_slices(Algorithm::Myers, &original_lines, &lines) {
        if let (DiffTag::Equal, original_range, range) = operation.as_tag_tuple() {
            endings[range].copy_from_slice(&original_endings[original_range]);
        }
    }
    let lacks_final_newline = original_endings.last() == Some(&"");
    let mut text = String::with_capacity(edited.len());
    for (index, (line, ending)) in lines.iter().zip(endings).enumerate() {
        text.push_str(line);
        if index + 1 < lines.len() || !lacks_final_newline {
            text.push_str(if ending.is_empty() { default_ending } else { ending });
        }
    }
    text
}

fn get_line_ending(line: &str) -> &'static str {
    ["\r\n", "\n"].into_iter().find(|ending| line.ends_with(ending)).unwrap_or_default()
}
