//! [`Mount`]: a directory that a command sees at another path. No other process sees a mount.

use std::path::{Path, PathBuf};
use std::process::Command;

use longrun_text::Result;

use super::SandboxPolicy;

/// Rootless Podman and Buildah start the setuid program `newuidmap`.
const SETUID_PROGRAMS: [&str; 6] = ["sudo", "doas", "su", "pkexec", "podman", "buildah"];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mount {
    /// A path as Longrun sees it, even if an earlier mount covers it.
    pub source: PathBuf,
    /// A path as the command sees it after the earlier mounts. It must exist.
    pub target: PathBuf,
    pub kind: MountKind,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum MountKind {
    /// Writes reach `source`. A working directory inside `source` is translated to `target`.
    Writable,
    ReadOnly,
    /// Writes go to `upper` in `state_directory`, which is created. Requires [`can_mount_overlay`](crate::can_mount_overlay).
    Overlay {
        state_directory: PathBuf,
    },
}

impl Mount {
    pub fn writable(source: impl Into<PathBuf>, target: impl Into<PathBuf>) -> Self {
        Self { source: source.into(), target: target.into(), kind: MountKind::Writable }
    }

    pub fn read_only(source: impl Into<PathBuf>, target: impl Into<PathBuf>) -> Self {
        Self { kind: MountKind::ReadOnly, ..Self::writable(source, target) }
    }

    pub fn overlay(source: impl Into<PathBuf>, target: impl Into<PathBuf>, state_directory: PathBuf) -> Self {
        Self { kind: MountKind::Overlay { state_directory }, ..Self::writable(source, target) }
    }
}

impl SandboxPolicy {
    /// Returns the path at which a command sees `real_path`.
    pub fn to_mounted_path(&self, real_path: &Path) -> PathBuf {
        let mut mounts = self.iter_writable_mounts();
        mounts.find_map(|mount| replace_prefix(real_path, &mount.source, &mount.target)).unwrap_or(real_path.into())
    }

    /// Returns the file that a command reaches through `mounted_path`, considering only writable mounts.
    pub fn to_real_path(&self, mounted_path: &Path) -> PathBuf {
        let mut mounts = self.iter_writable_mounts();
        mounts
            .find_map(|mount| replace_prefix(mounted_path, &mount.target, &mount.source))
            .unwrap_or(mounted_path.into())
    }

    /// Replaces each mounted path in `script` with its real path, for a command that must run without the mounts.
    pub fn to_real_script(&self, script: &str) -> String {
        let is_name_character = |character: char| character.is_alphanumeric() || "_-.".contains(character);
        self.iter_writable_mounts().fold(script.to_owned(), |script, mount| {
            let target = mount.target.to_string_lossy();
            let mut parts = script.split(&*target);
            let first_part = parts.next().unwrap_or_default().to_owned();
            parts.fold(first_part, |text, part| {
                let is_whole_path = !text.ends_with(is_name_character) && !part.starts_with(is_name_character);
                text + &(if is_whole_path { &mount.source } else { &mount.target }).to_string_lossy() + part
            })
        })
    }

    /// Whether `script` would fail under `mounts`: the user namespace that they need disables setuid programs.
    pub fn blocks_elevation(&self, script: &str) -> bool {
        #[cfg(unix)]
        let is_root = nix::unistd::geteuid().is_root();
        #[cfg(not(unix))]
        let is_root = false;
        !self.mounts.is_empty() && !is_root && names_setuid_program(script)
    }

    fn iter_writable_mounts(&self) -> impl Iterator<Item = &Mount> {
        self.mounts.iter().rev().filter(|mount| mount.kind == MountKind::Writable)
    }

    /// Makes `command` start with `mounts` in place, in the mounted path of its working directory. Adds no restriction.
    pub fn apply_mounts(&self, command: &mut Command) -> Result<()> {
        if self.mounts.is_empty() {
            return Ok(());
        }
        let directory = self.to_mounted_path(command.get_current_dir().unwrap_or(Path::new("/")));
        command.env("PWD", &directory);
        #[cfg(target_os = "linux")]
        return super::namespace::mount_before_exec(command, &self.mounts, &directory);
        #[cfg(not(target_os = "linux"))]
        Err(longrun_text::Error::internal("SandboxPolicy::mounts is not empty, but can_mount() is false"))
    }
}

fn names_setuid_program(script: &str) -> bool {
    let commands = script.split(['\n', ';', '&', '|', '(', '`']);
    let mut programs = commands.filter_map(|command| command.split_whitespace().find(|word| !word.contains('=')));
    programs.any(|program| SETUID_PROGRAMS.contains(&program.rsplit('/').next().unwrap_or(program)))
}

fn replace_prefix(path: &Path, old_prefix: &Path, new_prefix: &Path) -> Option<PathBuf> {
    // `Path::join` would append a separator for an empty remainder.
    Some(new_prefix.components().chain(path.strip_prefix(old_prefix).ok()?.components()).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_script_that_starts_a_setuid_program_is_translated_to_real_paths() {
        for (script, expected) in [("make && A=1 /usr/bin/sudo make install", true), ("grep sudo notes", false)] {
            assert_eq!(names_setuid_program(script), expected, "{script}");
        }
        let policy = SandboxPolicy { mounts: vec![Mount::writable("/copy", "/app")], ..SandboxPolicy::default() };
        assert_eq!(policy.to_real_script("cp /app/a /app2 /srv/app '/app'"), "cp /copy/a /app2 /srv/app '/copy'");
    }
}
