//! Finds programs on `PATH`.

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use longrun_text::{Error, Result, msg};

/// Finds a program on the search path. On Windows that includes `.cmd` shims, and the tools that Git Bash adds.
pub fn which(name: impl AsRef<OsStr>) -> Option<PathBuf> {
    find_in_path(&name, env::var_os("PATH"))
        .or_else(|| find_in_path(&name, Some(find_git_for_windows()?.join("usr/bin").into())))
}

/// Finds a program in the directories of `path`, which has the syntax of `PATH`.
pub fn find_in_path(name: impl AsRef<OsStr>, path: Option<OsString>) -> Option<PathBuf> {
    which::which_in(name, path, env::current_dir().unwrap_or_default()).ok()
}

/// Finds the installation directory of Git for Windows.
fn find_git_for_windows() -> Option<PathBuf> {
    let git = cfg!(windows).then(|| find_in_path("git", env::var_os("PATH")))??;
    let find_root = |path: &Path| {
        path.ancestors().skip(2).find(|ancestor| ancestor.join("bin/bash.exe").is_file()).map(Path::to_owned)
    };
    // A shim, such as Scoop's, is outside the installation.
    find_root(&git).or_else(|| {
        let output = crate::process::create_command(&git).arg("--exec-path").output().ok()?;
        find_root(Path::new(String::from_utf8(output.stdout).ok()?.trim()))
    })
}

/// Finds the shell that runs checks and command agents.
pub fn find_bash() -> Result<PathBuf> {
    let bash_path = if cfg!(windows) {
        // The `bash` on Windows' search path is often the launcher of WSL, which sees another file system.
        find_git_for_windows().map(|git| git.join("bin/bash.exe"))
    } else {
        which("bash")
    };
    bash_path.ok_or_else(|| Error::input(msg!("host-no-bash")))
}

/// Returns the search path `preferred`, followed by the directories that only `fallback` has.
pub fn merge_search_paths(preferred: &str, fallback: &str) -> String {
    let mut directories: Vec<_> = env::split_paths(preferred).collect();
    let missing: Vec<_> = env::split_paths(fallback).filter(|directory| !directories.contains(directory)).collect();
    directories.extend(missing.into_iter().filter(|directory| !directory.as_os_str().is_empty()));
    env::join_paths(directories).map_or_else(|_| preferred.to_owned(), |path| path.to_string_lossy().into_owned())
}

/// Returns the target of an npm `.cmd` shim. Bypassing `cmd.exe` avoids its limits on quotes, newlines and length.
pub(crate) fn resolve_shim(shim: &Path) -> Option<PathBuf> {
    shim.extension().filter(|extension| extension.eq_ignore_ascii_case("cmd"))?;
    let target = shim.parent()?.join(parse_shim_target(&std::fs::read_to_string(shim).ok()?)?);
    target.is_file().then_some(target)
}

fn parse_shim_target(script: &str) -> Option<&str> {
    let invocation = script.lines().rfind(|line| line.trim_end().ends_with("%*"))?;
    let target = invocation.rsplit('"').nth(1)?;
    target.strip_prefix("%dp0%\\").or_else(|| target.strip_prefix("%~dp0\\"))
}

#[cfg(test)]
mod tests {
    use super::parse_shim_target;

    #[test]
    fn reads_the_target_of_npm_shims() {
        let script =
            "@ECHO off\r\nendLocal & \"%_prog%\"  \"%dp0%\\node_modules\\@openai\\codex\\bin\\codex.js\" %*\r\n";
        assert_eq!(parse_shim_target(script), Some(r"node_modules\@openai\codex\bin\codex.js"));
        assert_eq!(parse_shim_target("\"%~dp0\\..\\pkg\\claude.exe\"   %*\r\n"), Some(r"..\pkg\claude.exe"));
        assert_eq!(parse_shim_target("@echo off\r\npython tool.py %*\r\n"), None);
    }
}
