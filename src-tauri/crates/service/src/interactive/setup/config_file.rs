//! Reads configuration files losslessly, because everything outside Longrun's entries is written back.

use std::fs::File;
use std::io::ErrorKind;
use std::path::Path;

use longrun_text::{AtPath, Result};

use super::error::SetupError;

/// Returns the text of `path` with its byte-order mark, or `None` if the file does not exist.
pub(super) fn read_exact_text(path: &Path) -> Result<Option<String>> {
    let bytes = path.exists().then(|| std::fs::read(path).at(path)).transpose()?;
    let text = bytes.map(String::from_utf8).transpose();
    Ok(text.map_err(|error| SetupError::NotUtf8 { path: path.to_owned(), source: error.utf8_error() })?)
}

pub(super) fn strip_byte_order_mark(text: &str) -> &str {
    text.trim_start_matches('\u{feff}')
}

pub(super) fn detect_line_ending(text: &str) -> &'static str {
    if text.contains("\r\n") { "\r\n" } else { "\n" }
}

/// Whether `path` must not or cannot be replaced: it or its directory is marked read-only or denies writing. A rename
/// would replace a read-only file, although its owner marked it to prevent changes.
pub(super) fn is_read_only(path: &Path) -> bool {
    let is_marked = |path: &Path| path.metadata().is_ok_and(|metadata| metadata.permissions().readonly());
    let is_denied = |result: std::io::Result<File>| {
        result.is_err_and(|error| matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem))
    };
    let directory = path.ancestors().skip(1).find(|directory| directory.exists()).unwrap_or(path);
    // On Windows the read-only attribute of a directory has no effect on its files.
    is_marked(path)
        || cfg!(unix) && is_marked(directory)
        || is_denied(File::options().append(true).open(path))
        || is_denied(tempfile::tempfile_in(directory))
}
