//! [`StatCache`] holds the file metadata of the last snapshot, so that the next one reads only changed files.

use std::collections::HashMap;
use std::fmt::Write;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use longrun_text::Result;

const FILE_NAME_PREFIX: &str = "git.stamps";

#[derive(Default)]
pub(crate) struct StatCache {
    /// The tree that contains exactly `files`, or `None` before the first snapshot.
    pub tree: Option<String>,
    pub files: HashMap<Box<str>, CachedFile>,
}

#[derive(Clone, Copy)]
pub(crate) struct CachedFile {
    /// `FileStat::compute_digest`, or 0 if the ctime was too recent to detect a further write.
    pub digest: u64,
    /// Whether the file was in the run's first snapshot, in which case no later ignore rule excludes it.
    pub is_original: bool,
}

impl StatCache {
    /// Returns the file in `state_directory` for the checkout at `checkout_root`.
    pub fn get_path(state_directory: &Path, checkout_root: &Path) -> PathBuf {
        let mut hasher = DefaultHasher::new();
        checkout_root.hash(&mut hasher);
        state_directory.join(format!("{FILE_NAME_PREFIX}-{:016x}", hasher.finish()))
    }

    /// If `path` does not exist, as for a new or moved checkout, loads the run's oldest cache, which knows the files
    /// of the first snapshot. With no valid file the cache is empty, which costs one full read of the working tree.
    pub fn load(path: &Path) -> Self {
        let read_oldest_cache = || {
            let entries = path.parent()?.read_dir().ok()?.flatten();
            let caches = entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(FILE_NAME_PREFIX));
            let oldest = caches.min_by_key(|entry| entry.metadata().and_then(|metadata| metadata.modified()).ok())?;
            std::fs::read_to_string(oldest.path()).ok()
        };
        let text = std::fs::read_to_string(path).ok().or_else(read_oldest_cache);
        text.and_then(|text| Self::parse(&text)).unwrap_or_default()
    }

    fn parse(text: &str) -> Option<Self> {
        let mut records = text.split_terminator('\0');
        let tree = Some(records.next()?.to_owned());
        let parse_record = |record: &str| {
            let mut fields = record.splitn(3, ' ');
            let file = CachedFile { digest: fields.next()?.parse().ok()?, is_original: fields.next()? == "1" };
            Some((fields.next()?.into(), file))
        };
        Some(Self { tree, files: records.map(parse_record).collect::<Option<_>>()? })
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        let mut text = format!("{}\0", self.tree.as_deref().unwrap_or_default());
        for (path, CachedFile { digest, is_original }) in &self.files {
            let _ = write!(text, "{digest} {} {path}\0", u8::from(*is_original));
        }
        longrun_host::fs::write(path, text)
    }
}
