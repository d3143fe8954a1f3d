//! Converts file contents to the blobs that `git add` would store.
//!
//! A checkpoint is part of the user's history, so line-ending conversion and clean filters (LFS, encryption) apply to
//! it. The settings are pinned at the start of the run, so a filter that is added later never runs.

use std::collections::BTreeMap;
use std::path::PathBuf;

use longrun_host::fs;
use longrun_text::Result;

use crate::changes::Delta;
use crate::disk::{ABSENT, EXECUTABLE, FILE, SYMLINK};
use crate::import::LONGRUN_IDENTITY;
use crate::{Git, Repo, Snapshots, paths};

const PINNED_KEY_PATTERN: &str = r"^(filter\..*|core\.(autocrlf|eol|filemode|symlinks)|user\.(name|email))$";

/// Where converted blobs are written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ObjectDestination {
    /// The run's store. The repository does not grow.
    Store,
    /// The repository, for a commit there.
    Repository,
}

pub(crate) struct Conversion<'a> {
    snapshots: &'a Snapshots,
    repo: &'a Repo,
    settings: BTreeMap<String, String>,
}

impl Snapshots {
    pub(crate) fn pin_conversion_settings(&self) -> Result<()> {
        if self.get_pinned_settings_path().exists() {
            Ok(())
        } else {
            fs::write(&self.get_pinned_settings_path(), read_current_settings(&self.repo)?)
        }
    }

    pub(crate) fn load_conversion(&self) -> Result<Conversion<'_>> {
        let current_settings = read_current_settings(&self.repo)?;
        let to_default = |(key, _): (&str, &str)| {
            let value = match key {
                "core.autocrlf" => "false",
                "core.eol" => "native",
                "core.filemode" | "core.symlinks" => "true",
                _ => "",
            };
            (key.to_owned(), value.to_owned())
        };
        let mut settings: BTreeMap<_, _> = parse_settings(&current_settings).map(to_default).collect();
        settings.extend(
            parse_settings(&fs::read_text(&self.get_pinned_settings_path())?)
                .map(|(key, value)| (key.into(), value.into())),
        );
        Ok(Conversion { snapshots: self, repo: &self.repo, settings })
    }

    fn get_pinned_settings_path(&self) -> PathBuf {
        self.state_directory.join("git.settings")
    }
}

fn read_current_settings(repo: &Repo) -> Result<String> {
    Ok(repo
        .create_root_command()
        .args(["config", "-z", "--get-regexp", PINNED_KEY_PATTERN])
        .read_optional_text()?
        .unwrap_or_default())
}

fn parse_settings(output: &str) -> impl Iterator<Item = (&str, &str)> {
    output.split_terminator('\0').map(|entry| entry.split_once('\n').unwrap_or((entry, "true")))
}

impl Conversion<'_> {
    /// Returns the user's git identity, or Longrun's if the name or the email address is unset.
    pub fn get_author(&self) -> String {
        let get_identity_field = |variable: &str, key: &str| {
            let value =
                std::env::var(variable).ok().or_else(|| self.settings.get(key).cloned())?.replace(['<', '>', '\n'], "");
            Some(value.trim().to_owned()).filter(|value| !value.is_empty())
        };
        get_identity_field("GIT_AUTHOR_NAME", "user.name")
            .zip(get_identity_field("GIT_AUTHOR_EMAIL", "user.email"))
            .map_or(LONGRUN_IDENTITY.into(), |(name, email)| format!("{name} <{email}>"))
    }

    /// Applies the pinned settings to `git`.
    pub fn configure_command(&self, git: Git) -> Git {
        let git = git.env("GIT_CONFIG_COUNT", self.settings.len().to_string());
        self.settings.iter().enumerate().fold(git, |git, (index, (key, value))| {
            git.env(format!("GIT_CONFIG_KEY_{index}"), key).env(format!("GIT_CONFIG_VALUE_{index}"), value)
        })
    }

    /// Replaces the new mode and blob of each delta, from a commit to a snapshot, with those that git would store.
    pub fn convert_deltas(&self, deltas: &mut [Delta], destination: ObjectDestination) -> Result<()> {
        deltas.iter_mut().for_each(|delta| delta.mode = self.convert_mode(delta));
        for symlink in
            deltas.iter().filter(|delta| delta.mode == SYMLINK && destination == ObjectDestination::Repository)
        {
            self.create_hash_command(destination)
                .args(["-w", "--stdin"])
                .input(self.snapshots.read_blob(&symlink.blob)?)
                .run()?;
        }
        let (mut on_disk, mut stale): (Vec<_>, Vec<_>) = deltas
            .iter_mut()
            .filter(|delta| matches!(delta.mode, FILE | EXECUTABLE))
            .partition(|delta| self.repo.resolve_path(&delta.path).is_file());

        // One process converts all files on disk. A result is valid only if the file still matches the snapshot's blob.
        let converted = self.hash_files(&on_disk, "-w", destination)?;
        let differing = on_disk.drain(..).zip(converted).filter(|(delta, converted)| delta.blob != *converted);
        let (differing, converted): (Vec<_>, Vec<_>) = differing.unzip();
        let raw_blobs = self.hash_files(&differing, "--no-filters", destination)?;
        for ((delta, converted), raw_blob) in differing.into_iter().zip(converted).zip(raw_blobs) {
            if delta.blob == raw_blob { delta.blob = converted } else { stale.push(delta) }
        }
        for delta in stale {
            let bytes = self.snapshots.read_blob(&delta.blob)?;
            let git = self.create_hash_command(destination).args(["-w", "--stdin", "--path"]);
            delta.blob = git.arg(self.repo.resolve_path(&delta.path)).input(bytes).read_text()?;
        }
        Ok(())
    }

    fn create_hash_command(&self, destination: ObjectDestination) -> Git {
        let git = match destination {
            ObjectDestination::Store => self.snapshots.create_plumbing_command(),
            ObjectDestination::Repository => self.repo.create_root_command(),
        };
        self.configure_command(git).arg("hash-object")
    }

    fn hash_files(&self, files: &[&mut Delta], option: &str, destination: ObjectDestination) -> Result<Vec<String>> {
        if files.is_empty() {
            return Ok(Vec::new());
        }
        let names: String = files.iter().map(|delta| paths::quote_path(&delta.path) + "\n").collect();
        let git = self.create_hash_command(destination).args([option, "--stdin-paths"]);
        Ok(git.input(names).read_text()?.lines().map(str::to_owned).collect())
    }

    /// If the file system lacks executable bits or symlinks, a file retains its committed mode.
    fn convert_mode(&self, delta: &Delta) -> u32 {
        let is_disabled =
            |key| self.settings.get(key).is_some_and(|value| matches!(&**value, "false" | "no" | "off" | "0"));
        match (delta.old_mode, delta.mode) {
            (SYMLINK, FILE | EXECUTABLE) if is_disabled("core.symlinks") => SYMLINK,
            (FILE | EXECUTABLE, FILE | EXECUTABLE) if is_disabled("core.filemode") => delta.old_mode,
            (ABSENT, EXECUTABLE) if is_disabled("core.filemode") => FILE,
            _ => delta.mode,
        }
    }
}
