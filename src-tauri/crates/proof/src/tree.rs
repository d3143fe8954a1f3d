//! [`FileTree`] reads and writes a directory's files. It never runs git, and never traverses a symlink to a directory.

use std::collections::HashMap;
use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};
use std::sync::{Arc, PoisonError, RwLock};
use std::time::SystemTime;

use longrun_host::inode::{self, FileStamp};
use longrun_text::{AtPath, Result};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::blob_store::{BlobStore, hash_file};
use crate::encoding::{decode_file_name, decode_text, encode_path};
use crate::paths;

const MAX_SOURCE_FILE_BYTES: u64 = 8 << 20;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
#[serde(rename = "SealedEntry", tag = "kind", rename_all = "snake_case")]
pub enum FileEntry {
    File {
        hash: String,
        mode: u32,
    },
    Link {
        target: String,
    },
    /// A pipe, socket or device.
    Special,
}

impl FileEntry {
    /// Compares only the owner's read and execute bits of a mode, because git sets the others from the umask.
    pub fn is_equivalent(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::File { hash, mode }, Self::File { hash: other_hash, mode: other_mode }) => {
                hash == other_hash && (mode ^ other_mode) & 0o500 == 0
            }
            _ => self == other,
        }
    }
}

#[derive(Clone, Default)]
pub struct Listing {
    pub files: Vec<String>,
    /// `node_modules` and virtual environments. Their contents are not listed.
    pub dependency_directories: Vec<String>,
    /// Their contents are not listed.
    pub cargo_target_directories: Vec<String>,
    pub directories: Vec<String>,
}

#[derive(Clone)]
pub struct FileTree {
    pub root: PathBuf,
    entry_cache: StampCache<FileEntry>,
    /// Each directory's children, with the cache key of the filter that selected them.
    listing_cache: StampCache<(String, Arc<Listing>)>,
}

type PathFilter<'a> = &'a (dyn Fn(&str) -> bool + Sync);

impl FileTree {
    pub fn new(root: &Path) -> Self {
        Self {
            root: root.to_owned(),
            entry_cache: StampCache(Arc::default()),
            listing_cache: StampCache(Arc::default()),
        }
    }

    pub fn get_absolute_path(&self, path: &str) -> PathBuf {
        self.root.join(encode_path(path))
    }

    /// See [`read_source_file`].
    pub fn read_text(&self, path: &str) -> Option<String> {
        read_source_file(&self.get_absolute_path(path))
    }

    /// Returns `None` if `path` is a directory or does not exist.
    pub fn read_entry(&self, path: &str) -> Option<FileEntry> {
        let absolute_path = self.get_absolute_path(path);
        let metadata = fs::symlink_metadata(&absolute_path).ok().filter(|metadata| !metadata.is_dir())?;
        Some(self.entry_cache.get(path, &metadata).unwrap_or_else(|| {
            let entry = match fs::read_link(&absolute_path) {
                Ok(target) => FileEntry::Link { target: target.to_string_lossy().into_owned() },
                Err(_) if metadata.is_file() => FileEntry::File {
                    hash: hash_file(&absolute_path).unwrap_or_default(),
                    mode: inode::get_mode(&metadata),
                },
                Err(_) => FileEntry::Special,
            };
            self.entry_cache.insert(path, &metadata, entry)
        }))
    }

    pub fn list_all(&self) -> Listing {
        self.list_matching("", &|_| true)
    }

    /// Lists `directory` recursively, with only the files that `filter` accepts.
    pub fn list_matching(&self, directory: &str, filter: PathFilter) -> Listing {
        Self::new(&self.root).list_cached(directory, "", filter)
    }

    /// Like [`Self::list_matching`], but skips reading a directory that is unchanged since a call with the same `cache_key`.
    pub fn list_cached(&self, directory: &str, cache_key: &str, filter: PathFilter) -> Listing {
        let Ok(metadata) = fs::metadata(self.get_absolute_path(directory)) else { return Listing::default() };
        let cached = self.listing_cache.get(directory, &metadata).filter(|(key, _)| key == cache_key);
        let (_, children) = cached.unwrap_or_else(|| {
            let children = Arc::new(self.list_children(directory, filter));
            self.listing_cache.insert(directory, &metadata, (cache_key.to_owned(), children))
        });
        let nested_listings: Vec<Listing> =
            children.directories.par_iter().map(|child| self.list_cached(child, cache_key, filter)).collect();
        nested_listings.into_iter().fold(Listing::clone(&children), |mut listing, nested| {
            listing.files.extend(nested.files);
            listing.dependency_directories.extend(nested.dependency_directories);
            listing.cargo_target_directories.extend(nested.cargo_target_directories);
            listing.directories.extend(nested.directories);
            listing
        })
    }

    fn list_children(&self, directory: &str, filter: PathFilter) -> Listing {
        let mut listing = Listing::default();
        for child in fs::read_dir(self.get_absolute_path(directory)).into_iter().flatten().flatten() {
            let Some(name) = decode_file_name(child.file_name()).filter(|name| name != ".git") else { continue };
            let path = if directory.is_empty() { name.clone() } else { format!("{directory}/{name}") };
            let has_file = |file: &str| child.path().join(file).exists();
            let is_virtual_environment =
                || !paths::is_test_directory_name(&name) && has_file("pyvenv.cfg") && has_file("lib");
            if !child.file_type().is_ok_and(|file_type| file_type.is_dir()) {
                listing.files.extend(filter(&path).then_some(path));
            } else if name == "node_modules" || is_virtual_environment() {
                listing.dependency_directories.push(path);
            } else if name == "target" && (has_file("CACHEDIR.TAG") || has_file("../Cargo.toml")) {
                listing.cargo_target_directories.push(path);
            } else if !paths::is_cache_directory_name(&name) {
                listing.directories.push(path);
            }
        }
        listing
    }

    /// Writes `entry` at `path`, or removes `path` if `entry` is `None`.
    ///
    /// Deletes any file or directory that conflicts with `path`, so the caller must back those up first.
    pub fn write_entry(&self, path: &str, entry: Option<&FileEntry>, blob_store: &BlobStore) -> Result<()> {
        let destination = self.get_absolute_path(path);
        let ancestors: Vec<&str> =
            paths::ancestors(paths::parent(path)).filter(|ancestor| !Path::new(ancestor).has_root()).collect();
        for directory in ancestors.into_iter().rev().map(|ancestor| self.get_absolute_path(ancestor)) {
            match fs::symlink_metadata(&directory) {
                Ok(metadata) if metadata.is_dir() && inode::get_mode(&metadata) & 0o700 == 0o700 => {}
                Ok(metadata) if metadata.is_dir() => {
                    inode::set_mode(&directory, inode::get_mode(&metadata) | 0o700).at(&directory)?;
                }
                _ if entry.is_none() => return Ok(()),
                Ok(_) => fs::remove_file(&directory).and_then(|()| fs::create_dir(&directory)).at(&directory)?,
                Err(_) => fs::create_dir(&directory).at(&directory)?,
            }
        }
        match fs::symlink_metadata(&destination) {
            Ok(metadata) if metadata.is_dir() && entry.is_some() => {
                fs::remove_dir_all(&destination).at(&destination)?
            }
            Ok(metadata) if !metadata.is_dir() => fs::remove_file(&destination).at(&destination)?,
            _ => {}
        }
        match entry {
            Some(FileEntry::File { hash, mode }) => {
                // `fs::copy` can preserve the modification time, and build tools must see the file as new.
                let blob_path = blob_store.get_blob_path(hash);
                let mut blob = fs::File::open(&blob_path).at(&blob_path)?;
                let mut file = fs::File::create_new(&destination).at(&destination)?;
                std::io::copy(&mut blob, &mut file).at(&destination)?;
                inode::set_mode(&destination, *mode).at(&destination)
            }
            Some(FileEntry::Link { target }) => inode::symlink(target, &destination).at(&destination),
            Some(FileEntry::Special) | None => {
                // Python would import an empty directory as a namespace package. `remove_dir` fails unless it is empty.
                let _ = fs::remove_dir(self.get_absolute_path(paths::parent(path)));
                Ok(())
            }
        }
    }
}

/// Reads a regular file of at most `MAX_SOURCE_FILE_BYTES`, with [`decode_text`].
pub fn read_source_file(path: &Path) -> Option<String> {
    fs::metadata(path).ok().filter(|metadata| metadata.is_file() && metadata.len() <= MAX_SOURCE_FILE_BYTES)?;
    Some(decode_text(fs::read(path).ok()?))
}

/// A value for each path, valid while the path's [`FileStamp`] is unchanged.
#[derive(Clone)]
struct StampCache<T>(Arc<RwLock<HashMap<String, (FileStamp, T)>>>);

impl<T: Clone> StampCache<T> {
    fn get(&self, path: &str, metadata: &Metadata) -> Option<T> {
        let values = self.0.read().unwrap_or_else(PoisonError::into_inner);
        values.get(path).filter(|(stamp, _)| *stamp == inode::get_stamp(metadata)).map(|(_, value)| value.clone())
    }

    fn insert(&self, path: &str, metadata: &Metadata, value: T) -> T {
        let stamp = inode::get_stamp(metadata);
        if stamp.is_stable(SystemTime::now()) {
            self.0.write().unwrap_or_else(PoisonError::into_inner).insert(path.to_owned(), (stamp, value.clone()));
        }
        value
    }
}
