//! [`BlobStore`], content-addressed storage for sealed files and for the backups that a revert makes.

use std::fs;
use std::path::{Path, PathBuf};

use longrun_text::{AtPath, Result};

use crate::encoding::encode_text;
use crate::tree::{FileEntry, FileTree, read_source_file};

pub struct BlobStore {
    directory: PathBuf,
}

impl BlobStore {
    pub fn new(directory: PathBuf) -> Self {
        Self { directory }
    }

    pub fn get_blob_path(&self, hash: &str) -> PathBuf {
        self.directory.join(hash)
    }

    /// Stores the file at `path`. The returned hash is that of the stored bytes, even if the file changes meanwhile.
    pub fn store_file(&self, tree: &FileTree, path: &str) -> Result<Option<FileEntry>> {
        let entry = tree.read_entry(path);
        let Some(FileEntry::File { hash, mode }) = &entry else { return Ok(entry) };
        if self.get_blob_path(hash).exists() {
            return Ok(entry);
        }
        longrun_host::fs::create_private_directory(&self.directory)?;
        let source = tree.get_absolute_path(path);
        let temporary_path = self.directory.join(format!("{}.part", blake3::hash(path.as_bytes())));
        let _ = fs::remove_file(&temporary_path);
        if mode & 0o400 == 0 {
            longrun_host::inode::set_mode(&source, mode | 0o400).at(&source)?;
        }
        reflink_copy::reflink_or_copy(&source, &temporary_path).at(&source)?;
        let hash = hash_file(&temporary_path).at(&temporary_path)?;
        fs::rename(&temporary_path, self.get_blob_path(&hash)).at(&temporary_path)?;
        Ok(Some(FileEntry::File { hash, mode: *mode }))
    }

    /// Stores `text`, encoded with [`encode_text`], and returns its hash.
    pub fn store_text(&self, text: &str) -> Result<String> {
        let bytes = encode_text(text);
        let hash = blake3::hash(&bytes).to_string();
        longrun_host::fs::write(&self.get_blob_path(&hash), bytes)?;
        Ok(hash)
    }

    /// Returns the empty string unless `entry` is a regular file.
    pub fn read_text(&self, entry: Option<&FileEntry>) -> String {
        match entry {
            Some(FileEntry::File { hash, .. }) => read_source_file(&self.get_blob_path(hash)).unwrap_or_default(),
            _ => String::new(),
        }
    }
}

pub fn hash_file(path: &Path) -> std::io::Result<String> {
    Ok(blake3::Hasher::new().update_reader(fs::File::open(path)?)?.finalize().to_string())
}
