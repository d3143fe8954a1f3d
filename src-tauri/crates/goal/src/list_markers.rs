//! The bullets and checkboxes that people write, in goals and in task lists.

pub(crate) const BULLETS: [char; 6] = ['-', '*', '+', '•', '–', '◦'];
/// `[-]`, `[~]` and `[/]` mean in progress.
const UNCHECKED_BOXES: [&str; 8] = ["[ ]", "[]", "[  ]", "[-]", "[~]", "[/]", "☐", "⬜"];
const CHECKED_BOXES: [&str; 8] = ["[x]", "[X]", "[✓]", "[✔]", "[✅]", "☑", "☒", "✅"];

/// Returns whether the checkbox at the start of `text` is checked, and the text after it.
pub(crate) fn strip_checkbox(text: &str) -> Option<(bool, &str)> {
    let strip_any = |checkboxes: [&str; 8]| checkboxes.iter().find_map(|checkbox| text.strip_prefix(checkbox));
    strip_any(CHECKED_BOXES).map(|rest| (true, rest)).or_else(|| Some((false, strip_any(UNCHECKED_BOXES)?)))
}

pub(crate) fn contains_checkbox(markers: &str) -> bool {
    UNCHECKED_BOXES.iter().chain(&CHECKED_BOXES).any(|checkbox| markers.contains(checkbox))
}
