//! [`Git`] builds a git command that neither the environment nor the repository's configuration can redirect to another
//! repository or make run a hook.

use std::ffi::{OsStr, OsString};
use std::io::{self, Seek, Write};
use std::path::Path;
use std::process::{Child, Command, Output, Stdio};

use longrun_text::{Error, Result, msg};

use crate::GitError;

/// The variables that locate the user's configuration and git's subcommands. Every other `GIT_*` is removed.
const INHERITED_VARIABLES: [&str; 4] =
    ["GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM", "GIT_EXEC_PATH"];

const CONFIG_OVERRIDES: [&str; 8] = [
    "core.fsmonitor=false",
    "core.untrackedCache=false",
    "core.quotePath=false",
    "core.safecrlf=false",
    "core.longpaths=true",
    "core.filesRefLockTimeout=1000",
    "gc.auto=0",
    "maintenance.auto=false",
];

/// Lists the values of `safe.directory` among the settings that `GIT_CONFIG_COUNT` passes, as containers and CI do.
fn list_safe_directories(read_variable: impl Fn(&str) -> Option<String>) -> Vec<String> {
    let count = read_variable("GIT_CONFIG_COUNT").and_then(|count| count.parse().ok()).unwrap_or(0_usize);
    let read_setting = |index| {
        read_variable(&format!("GIT_CONFIG_KEY_{index}")).zip(read_variable(&format!("GIT_CONFIG_VALUE_{index}")))
    };
    let settings = (0..count).map_while(read_setting);
    settings.filter(|(key, _)| key.eq_ignore_ascii_case("safe.directory")).map(|(_, value)| value).collect()
}

/// Sets the hooks directory to a file, in which no hook can exist or be installed. On Windows `/dev/null` is a relative
/// path, at which git-lfs would create a directory in the working tree.
fn format_hooks_override() -> OsString {
    let program = cfg!(windows).then(std::env::current_exe).and_then(Result::ok);
    let mut setting = OsString::from("core.hooksPath=");
    setting.push(program.as_deref().unwrap_or(Path::new("/dev/null")));
    setting
}

/// One invocation of git.
pub struct Git {
    command: Command,
    input: Option<Vec<u8>>,
}

impl Git {
    /// Creates a command that runs in `directory` and discovers the repository from there.
    pub fn new(directory: &Path) -> Self {
        #[cfg_attr(not(unix), allow(unused_mut))]
        let mut git = Self::new_in_foreground(directory);
        // In its own process group, git finishes and releases its locks when the terminal's group gets SIGINT.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut git.command, 0);
        git
    }

    /// Like [`Self::new`], in this process's group, where a signing program can read a passphrase from the terminal.
    pub(crate) fn new_in_foreground(directory: &Path) -> Self {
        let mut command = longrun_host::process::create_command("git");
        command.current_dir(directory).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        for (name, _) in std::env::vars_os() {
            if name.to_str().is_some_and(|name| name.starts_with("GIT_") && !INHERITED_VARIABLES.contains(&name)) {
                command.env_remove(name);
            }
        }
        command.env("LC_ALL", "C").env("GIT_TERMINAL_PROMPT", "0").env("GIT_OPTIONAL_LOCKS", "0");
        command.env("GIT_NO_REPLACE_OBJECTS", "1").env("GIT_NO_LAZY_FETCH", "1").env("GIT_LITERAL_PATHSPECS", "1");
        command.arg("-c").arg(format_hooks_override());
        command.args(CONFIG_OVERRIDES.iter().flat_map(|setting| ["-c", setting]));
        for directory in list_safe_directories(|name| std::env::var(name).ok()) {
            command.arg("-c").arg(format!("safe.directory={directory}"));
        }
        Self { command, input: None }
    }

    #[must_use]
    pub fn args(mut self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        self.command.args(args);
        self
    }

    #[must_use]
    pub fn arg(self, arg: impl AsRef<OsStr>) -> Self {
        self.args([arg])
    }

    /// Adds an argument that contains a repository path, in the path's original encoding.
    #[must_use]
    pub fn path_arg(self, text: &str) -> Self {
        if cfg!(unix) { self.arg(crate::disk::to_os_string(&crate::paths::encode_path(text))) } else { self.arg(text) }
    }

    #[must_use]
    pub fn env(mut self, name: impl AsRef<OsStr>, value: impl AsRef<OsStr>) -> Self {
        self.command.env(name, value);
        self
    }

    #[must_use]
    pub fn input(mut self, bytes: impl Into<Vec<u8>>) -> Self {
        self.input = Some(bytes.into());
        self
    }

    /// Runs the command and returns its standard output. A non-zero exit status is an error.
    pub fn read_bytes(self) -> Result<Vec<u8>> {
        check_exit_status(self.spawn()?.wait_with_output()?)
    }

    /// Like [`Self::read_bytes`], decoded and without trailing newlines.
    pub fn read_text(self) -> Result<String> {
        Ok(decode_output(&self.read_bytes()?))
    }

    pub fn run(self) -> Result<()> {
        self.read_bytes().map(drop)
    }

    /// Like [`Self::read_text`], but returns `None` for exit status 1, which a query uses for "not found".
    pub fn read_optional_text(self) -> Result<Option<String>> {
        let output = self.spawn()?.wait_with_output()?;
        if output.status.code() == Some(1) { Ok(None) } else { Ok(Some(decode_output(&check_exit_status(output)?))) }
    }

    pub(crate) fn into_command(self) -> Command {
        self.command
    }

    pub(crate) fn stdin(mut self, source: impl Into<Stdio>) -> Self {
        self.command.stdin(source);
        self
    }

    pub(crate) fn spawn(mut self) -> Result<Child> {
        if let Some(bytes) = &self.input {
            // With a file as standard input, git reads all of it even if this process is killed.
            let mut file = tempfile::tempfile()?;
            file.write_all(bytes).and_then(|()| file.rewind())?;
            self.command.stdin(file);
        }
        self.command.spawn().map_err(|source| match (source.kind(), self.command.get_current_dir()) {
            (_, Some(directory)) if !directory.is_dir() => {
                Error::input(msg!("common-not-found", path = directory)).with_source(source)
            }
            (io::ErrorKind::NotFound, _) => GitError::NotInstalled(source).into(),
            _ => source.into(),
        })
    }
}

fn decode_output(output: &[u8]) -> String {
    crate::paths::decode_path(output).trim_end_matches(['\n', '\r']).to_owned()
}

pub(crate) fn check_exit_status(output: Output) -> Result<Vec<u8>> {
    if output.status.success() { Ok(output.stdout) } else { Err(GitError::from_output(&output).into()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_safe_directories_are_taken_from_the_environment() {
        let variables = [
            ("GIT_CONFIG_COUNT", "2"),
            ("GIT_CONFIG_KEY_0", "core.hooksPath"),
            ("GIT_CONFIG_VALUE_0", "hooks"),
            ("GIT_CONFIG_KEY_1", "Safe.Directory"),
            ("GIT_CONFIG_VALUE_1", "/project"),
            ("GIT_CONFIG_KEY_2", "safe.directory"),
            ("GIT_CONFIG_VALUE_2", "/uncounted"),
        ];
        let read_variable =
            |name: &str| variables.iter().find(|(key, _)| *key == name).map(|(_, value)| (*value).to_owned());
        assert_eq!(list_safe_directories(read_variable), ["/project"]);
    }
}
