//! Caches the test definitions of large files, which several stages of a proof read.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use longrun_syntax::{SourceFile, TestDefinition};

/// A smaller file is parsed in a few milliseconds, and would only evict a large one.
const MIN_TEXT_BYTES: usize = 16 << 10;
const MAX_ENTRY_COUNT: usize = 16;

pub type Definitions = Arc<[TestDefinition]>;

/// Keyed by the hash of the path and the text, with the newest entry first.
static CACHE: Mutex<VecDeque<(blake3::Hash, Definitions)>> = Mutex::new(VecDeque::new());

/// Returns no definitions for an unknown language. `file` is `text` as parsed, if the caller has it.
pub fn get_or_list_definitions(path: &str, text: &str, file: Option<&SourceFile>) -> Definitions {
    let list_definitions = || -> Definitions {
        match file {
            Some(file) => file.list_tests().into(),
            None => SourceFile::parse(path, text).map(|file| file.list_tests()).unwrap_or_default().into(),
        }
    };
    if text.len() < MIN_TEXT_BYTES {
        return list_definitions();
    }
    let key = blake3::Hasher::new().update(path.as_bytes()).update(&[0]).update(text.as_bytes()).finalize();
    let lock_cache = || CACHE.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, definitions)) = lock_cache().iter().find(|(entry_key, _)| *entry_key == key) {
        return definitions.clone();
    }
    let definitions = list_definitions();
    let mut cache = lock_cache();
    cache.truncate(MAX_ENTRY_COUNT - 1);
    cache.push_front((key, definitions.clone()));
    definitions
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_or_another_path_is_never_answered_from_the_cache() {
        let text = format!("def test_one():\n    assert f()\n#{}\n", " ".repeat(MIN_TEXT_BYTES));
        let first = get_or_list_definitions("test_a.py", &text, None);
        assert!(Arc::ptr_eq(&first, &get_or_list_definitions("test_a.py", &text, None)));
        assert_eq!(get_or_list_definitions("test_a.py", &text.replace("one", "two"), None)[0].name, "test_two");
        assert!(get_or_list_definitions("test_a.txt", &text, None).is_empty());
    }
}
