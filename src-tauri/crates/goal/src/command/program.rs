//! Classifies one simple command. The toolchain crate knows the development tools; this module adds the Unix utilities.

use longrun_shell::Command;
use longrun_toolchain::tasks::find_package_program;
use longrun_toolchain::{Invocation, is_build_name, is_check_name, is_interpreter};

use super::{OutputKind, Purpose};

pub(super) const SEARCH_PROGRAMS: &[&str] = &["grep", "egrep", "fgrep", "rg", "ag", "ack", "pgrep"];
pub(super) const TEXT_FILTERS: &[&str] =
    &["cat", "head", "tail", "tee", "sort", "uniq", "cut", "tr", "sed", "awk", "jq", "yq"];
pub(super) const FILE_INSPECTORS: &[&str] =
    &["ls", "find", "fd", "wc", "du", "stat", "test", "[", "[[", "tree", "file"];
pub(super) const CHECKSUM_PROGRAMS: &[&str] = &["sha256sum", "sha1sum", "sha512sum", "shasum", "md5sum", "b3sum"];
/// Programs whose exit status does not depend on the work.
pub(super) const TRIVIAL_PROGRAMS: &[&str] =
    &["echo", "printf", "true", ":", "exit", "cd", "sleep", "set", "export", "pwd", "date", "touch", "mkdir"];

const SERVER_PROGRAMS: &[&str] =
    &["http.server", "uvicorn", "gunicorn", "nodemon", "http-server", "serve", "streamlit", "watch"];
const SERVER_TASKS: &[&str] =
    &["serve", "server", "runserver", "dev", "start", "preview", "watch", "spring-boot:run", "bootRun"];

/// A command without its launchers and its interpreter: `pytest` for `uv run python -m pytest`, `x.py` for `python x.py`.
#[derive(Debug, Clone)]
pub(super) struct Program {
    argv: Vec<String>,
    /// Whether `argv[0]` is a script, a module or a path, and so may belong to the project.
    is_script: bool,
}

impl Program {
    pub fn resolve(command: &Command) -> Self {
        let mut launched = command.resolve_launchers();
        if let Some(argv) = find_package_program(launched.command.as_invocation()) {
            launched = Command { argv: argv.to_vec(), ..Command::default() }.resolve_launchers();
        }
        let invocation = launched.command.as_invocation();
        match invocation.find_script_argv().filter(|_| invocation.find_tool().is_none()) {
            Some(argv) => Self { argv: argv.to_vec(), is_script: true },
            None => {
                Self { is_script: launched.is_module || invocation.path.contains('/'), argv: launched.command.argv }
            }
        }
    }

    pub fn as_invocation(&self) -> Invocation<'_> {
        Invocation::new(&self.argv)
    }

    pub fn name(&self) -> &str {
        self.as_invocation().program
    }

    pub fn args(&self) -> &[String] {
        self.as_invocation().args
    }

    /// Whether a cluster of short options, such as `-rc`, contains `letter`.
    fn has_short_option(&self, letter: char) -> bool {
        self.args().iter().any(|arg| arg.starts_with('-') && !arg.starts_with("--") && arg.contains(letter))
    }

    fn get_subcommand(&self) -> &str {
        self.as_invocation().list_operands().next().unwrap_or_default()
    }

    pub fn classify_purpose(&self) -> Purpose {
        let invocation = self.as_invocation();
        let prints_version =
            self.args() == ["--version"] && (invocation.is_build_driver() || is_interpreter(self.name()));
        match self.name() {
            _ if invocation.runs_tests() && invocation.find_disabling_option().is_none() => Purpose::Tests,
            _ if invocation.runs_tests() || invocation.is_compiler_or_linter() => Purpose::Build,
            name if name.is_empty() || TRIVIAL_PROGRAMS.contains(&name) || prints_version => Purpose::Nothing,
            name if CHECKSUM_PROGRAMS.contains(&name) || self.is_git_comparison() => Purpose::Freeze,
            name if self.is_search() || TEXT_FILTERS.contains(&name) => Purpose::Search,
            name if FILE_INSPECTORS.contains(&name) || name == "git" => Purpose::Inventory,
            "cargo" if self.get_subcommand() == "check" => Purpose::Build,
            _ if invocation.is_build_driver() => match invocation.list_task_names().first() {
                Some(task) if is_check_name(task) && !is_build_name(task) => Purpose::Checker,
                Some(task) if !is_build_name(task) => Purpose::Program,
                _ => Purpose::Build,
            },
            _ if self.is_script && is_check_name(invocation.path) => Purpose::Checker,
            _ => Purpose::Program,
        }
    }

    pub fn is_git_comparison(&self) -> bool {
        self.name() == "git"
            && self.args().first().is_some_and(|arg| matches!(arg.as_str(), "diff" | "status" | "diff-index"))
    }

    pub fn is_search(&self) -> bool {
        SEARCH_PROGRAMS.contains(&self.name()) || self.name() == "git" && self.get_subcommand() == "grep"
    }

    /// Whether its output, if any, consists of lines of its input.
    pub fn is_pass_through(&self) -> bool {
        matches!(self.name(), "head" | "tail" | "tee" | "sort" | "uniq" | "true" | ":")
    }

    pub fn always_succeeds(&self) -> bool {
        TEXT_FILTERS.contains(&self.name()) && !matches!(self.name(), "jq" | "awk") || self.name() == "wc"
    }

    pub fn classify_output(&self) -> OutputKind {
        let invocation = self.as_invocation();
        let name = self.name();
        let has_c_option = |long_name| self.has_short_option('c') || invocation.has_option(&[long_name]);
        match self.classify_purpose() {
            _ if name == "wc" || self.is_search() && has_c_option("--count") => OutputKind::Count,
            _ if matches!(name, "test" | "[" | "[[" | "cmp" | "diff" | "true") => OutputKind::Status,
            _ if self.is_search() && self.has_short_option('q') => OutputKind::Status,
            _ if CHECKSUM_PROGRAMS.contains(&name) && has_c_option("--check") => OutputKind::Status,
            _ if self.is_search() || matches!(name, "ls" | "find" | "fd") || self.is_git_comparison() => {
                OutputKind::Lines
            }
            _ if name == "git" && matches!(self.get_subcommand(), "ls-files" | "log") => OutputKind::Lines,
            Purpose::Tests if invocation.prints_summary() => OutputKind::Summary,
            Purpose::Tests => OutputKind::Tests,
            Purpose::Build => OutputKind::Status,
            Purpose::Search => OutputKind::Text,
            _ => OutputKind::Anything,
        }
    }

    /// Whether it is a server or a file watcher, which runs until it is killed.
    pub fn is_non_terminating(&self) -> bool {
        const TERMINATING_OPTIONS: &[&str] =
            &["--help", "-h", "--version", "-d", "--detach", "--check", "--dry-run", "--once"];
        let invocation = self.as_invocation();
        let task = invocation.list_task_names().first().copied().unwrap_or_default();
        match self.name() {
            _ if invocation.has_option(TERMINATING_OPTIONS) => false,
            _ if self.args().iter().any(|arg| arg == "--watch" || arg == "--watchAll") => true,
            "tail" => self.has_short_option('f'),
            "docker" | "docker-compose" => {
                invocation.list_operands().any(|operand| operand == "up")
                    && !self.args().iter().any(|arg| arg.contains("exit"))
            }
            "flask" => self.get_subcommand() == "run",
            "vite" if self.args().is_empty() => true,
            name if SERVER_PROGRAMS.contains(&name) => true,
            _ if invocation.is_build_driver() => SERVER_TASKS.contains(&task),
            _ => {
                matches!(self.classify_purpose(), Purpose::Program | Purpose::Build)
                    && matches!(task, "serve" | "runserver" | "dev")
            }
        }
    }
}
