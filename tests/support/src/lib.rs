//! A scratch home with a git project in it, and commands that see nothing else of the machine.

pub mod http;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

pub use serde_json::{Value, json};

/// Variables that locate toolchains. Everything else is left out of a test's environment.
const TOOLCHAIN_VARIABLES: [&str; 7] =
    ["PATH", "RUSTUP_HOME", "PYENV_ROOT", "SystemRoot", "PATHEXT", "ComSpec", "WINEPREFIX"];

const WAIT_TIMEOUT: Duration = Duration::from_secs(120);

pub struct Scratch {
    _temp_directory: tempfile::TempDir,
    pub root: PathBuf,
    pub home: PathBuf,
    /// A git repository on branch `main`, with no commit yet.
    pub project: PathBuf,
}

#[derive(Debug)]
pub struct CommandOutput {
    pub exit_code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Default for Scratch {
    fn default() -> Self {
        Self::new()
    }
}

impl Scratch {
    pub fn new() -> Self {
        let temp_directory = tempfile::Builder::new().prefix("longrun-test-").tempdir().unwrap();
        let root = dunce::canonicalize(temp_directory.path()).unwrap();
        let scratch = Self {
            home: root.join("home"),
            project: root.join("home").join("project"),
            root,
            _temp_directory: temp_directory,
        };
        std::fs::create_dir_all(&scratch.project).unwrap();
        std::fs::create_dir_all(scratch.root.join("tmp")).unwrap();
        std::fs::write(scratch.home.join(".gitconfig"), "[user]\nname = dev\nemail = dev@example.com\n").unwrap();
        scratch.run_git(&["init", "--quiet", "--initial-branch", "main"]);
        scratch
    }

    /// A command in the project, with the scratch home and an emptied environment.
    pub fn build_command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env_clear().current_dir(&self.project).stdin(Stdio::null());
        if let Some(real_home) = std::env::home_dir() {
            command.env("RUSTUP_HOME", real_home.join(".rustup"));
        }
        command.envs(TOOLCHAIN_VARIABLES.iter().filter_map(|name| Some((name, std::env::var_os(name)?))));
        command.env("HOME", &self.home).env("TMPDIR", self.root.join("tmp")).env("LANG", "C.UTF-8");
        command.env("GIT_CONFIG_NOSYSTEM", "1");
        if cfg!(windows) {
            // Windows resolves its known directories through an API that ignores `HOME`.
            command.env("USERPROFILE", &self.home).env("LONGRUN_DATA", self.home.join(".local/share/longrun"));
            command.env("TMP", self.root.join("tmp"));
        }
        command
    }

    /// The built `longrun`, ready to be given arguments.
    pub fn build_longrun_command(&self) -> Command {
        self.build_command(get_binary_path("longrun"))
    }

    /// A command that runs its arguments in a pseudo-terminal. Each of `answers` is a text to wait for and the keys to send.
    pub fn build_terminal_command(&self, answers: &Value) -> Command {
        let mut driver = self.build_command("python3");
        driver.arg(get_repository_root().join("tests/support/terminal_driver.py")).arg(answers.to_string());
        driver
    }

    pub fn run_longrun(&self, args: &[&str]) -> CommandOutput {
        CommandOutput::capture(self.build_longrun_command().args(args))
    }

    /// Runs `longrun … --json`, which must succeed.
    pub fn run_longrun_json(&self, args: &[&str]) -> Value {
        CommandOutput::capture(self.build_longrun_command().args(args).arg("--json")).assert_exit_code(0).parse_json()
    }

    /// Runs git, which must succeed, and returns its output without the final line break.
    pub fn run_git(&self, args: &[&str]) -> String {
        CommandOutput::capture(self.build_command("git").args(args)).assert_exit_code(0).stdout.trim_end().to_owned()
    }

    /// Runs a bash script in the project, which must succeed.
    pub fn run_bash(&self, script: &str) -> String {
        CommandOutput::capture(self.build_command("bash").args(["-ec", script])).assert_exit_code(0).stdout
    }

    pub fn commit_all(&self) {
        self.run_git(&["add", "--all"]);
        self.run_git(&["commit", "--quiet", "--allow-empty", "--message", "Work"]);
    }

    /// Writes a file, relative to the project unless the path is absolute.
    pub fn write_file(&self, path: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.project.join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, contents).unwrap();
        path
    }

    pub fn read_file(&self, path: impl AsRef<Path>) -> String {
        let path = self.project.join(path);
        std::fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
    }
}

impl CommandOutput {
    pub fn capture(command: &mut Command) -> Self {
        let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
        let decode = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self {
            exit_code: output.status.code().unwrap_or(-1),
            stdout: decode(&output.stdout),
            stderr: decode(&output.stderr),
        }
    }

    #[track_caller]
    pub fn assert_exit_code(self, expected_code: i32) -> Self {
        assert_eq!(self.exit_code, expected_code, "\n--- stdout\n{}\n--- stderr\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn assert_output_contains(self, text: &str) -> Self {
        let is_present = self.stdout.contains(text) || self.stderr.contains(text);
        assert!(is_present, "no {text:?} in\n--- stdout\n{}\n--- stderr\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn parse_json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}:\n{}", self.stdout))
    }
}

/// A child process that is killed on drop, so that a failing test does not leak it.
pub struct BackgroundProcess(pub Child);

impl BackgroundProcess {
    pub fn spawn(command: &mut Command) -> Self {
        Self(command.spawn().unwrap_or_else(|error| panic!("{command:?}: {error}")))
    }

    pub fn spawn_without_output(command: &mut Command) -> Self {
        Self::spawn(command.stdout(Stdio::null()).stderr(Stdio::null()))
    }

    /// Returns -1 if a signal ended the process.
    #[track_caller]
    pub fn wait_for_exit_code(&mut self) -> i32 {
        wait_until("the process to exit", || self.0.try_wait().unwrap()).code().unwrap_or(-1)
    }

    #[track_caller]
    pub fn assert_exit_code(mut self, expected_code: i32) {
        assert_eq!(self.wait_for_exit_code(), expected_code);
    }
}

impl Drop for BackgroundProcess {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Returns the path of the workspace binary `name`, from the same build as the running test.
pub fn get_binary_path(name: &str) -> PathBuf {
    let test_executable = std::env::current_exe().unwrap();
    test_executable.ancestors().nth(2).unwrap().join(name).with_extension(std::env::consts::EXE_EXTENSION)
}

/// The root of the checkout.
pub fn get_repository_root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap()
}

/// Calls `poll` until it returns a value. `WAIT_TIMEOUT` only ends a hang, and is no performance assertion.
#[track_caller]
pub fn wait_until<T>(description: &str, mut poll: impl FnMut() -> Option<T>) -> T {
    let started_at = Instant::now();
    loop {
        if let Some(value) = poll() {
            return value;
        }
        assert!(started_at.elapsed() < WAIT_TIMEOUT, "timed out waiting for {description}");
        std::thread::sleep(Duration::from_millis(50));
    }
}
