//! WebDriver's key codes.

pub const CONTROL_A: &str = "\u{e009}a\u{e000}";
pub const CONTROL_K: &str = "\u{e009}k\u{e000}";
pub const SELECT_ALL_AND_PASTE: &str = "\u{e009}av\u{e000}";
pub const BACKSPACE: &str = "\u{e003}";
pub const DOWN: &str = "\u{e015}";
pub const ENTER: &str = "\u{e007}";
pub const ESCAPE: &str = "\u{e00c}";
pub const RIGHT: &str = "\u{e014}";
pub const TAB: &str = "\u{e004}";
