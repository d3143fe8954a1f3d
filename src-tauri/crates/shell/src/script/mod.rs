//! A command line as the flat list of simple commands that it would run.
//!
//! Variables, functions, loops and `cd` are evaluated as far as the text determines them. Values that depend on the
//! machine stay as written: `$HOME`, `~`, `*.log`, `$(mktemp -d)`. `$PWD` always means the line's start directory.

mod assignments;
mod braces;
mod branches;
mod expand;
mod launchers;
mod walk;
mod wrappers;

use longrun_toolchain::Invocation;

use crate::syntax::{Join, ParseError, RedirectKind};

pub use assignments::parse_assigned_value;
pub use braces::expand_braces;
pub use launchers::LaunchedCommand;
pub(crate) use walk::{is_declaration_builtin, join_path};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Script {
    /// In the order they would start: a substitution comes before the command that uses it.
    pub commands: Vec<Command>,
    pub error: Option<ParseError>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Command {
    /// Unquoted and without wrappers. Empty for a line that only assigns or redirects.
    pub argv: Vec<String>,
    /// `NAME=value` before the program, and those given to `env` or `export`.
    pub assignments: Vec<(String, String)>,
    /// The programs that run it, outermost first: `env`, `timeout`, `sudo`, `xargs`, `bash` (for `bash -c`), `eval`.
    pub wrappers: Vec<String>,
    /// The result of the preceding `cd` commands, with `/` separators. Empty for the line's start directory.
    pub directory: String,
    pub redirects: Vec<Redirect>,
    pub input: Input,
    pub join: Join,
    /// After `!`.
    pub negated: bool,
    /// Inside `$( )` or `<( )`, so its exit status is not the line's.
    pub substituted: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Redirect {
    pub kind: RedirectKind,
    /// The number before the operator.
    pub descriptor: Option<u32>,
    pub target: String,
}

/// What a command reads on standard input.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum Input {
    #[default]
    Inherited,
    /// A here-document, or a pipe from `echo`.
    Text(String),
    /// `< file`, or a pipe from `cat file`.
    File(String),
    /// A pipe from any other command, which is the one before this in the script.
    Pipe,
}

/// Parses a bash command line or script. It is infallible: see [`Script::error`].
pub fn parse(text: &str) -> Script {
    walk::walk_script(text, None)
}

/// Parses a script that is started with `arguments`, the first of which is its own path.
pub(crate) fn parse_with_arguments(text: &str, arguments: &[String]) -> Script {
    walk::walk_script(text, Some(arguments.to_vec()))
}

impl Command {
    /// The program's bare name: `git` for `/usr/bin/git` and for `git.exe`. Empty when there is none.
    pub fn program(&self) -> &str {
        self.as_invocation().program
    }

    pub fn as_invocation(&self) -> Invocation<'_> {
        Invocation::new(&self.argv)
    }

    pub fn args(&self) -> &[String] {
        self.argv.get(1..).unwrap_or_default()
    }

    pub(crate) fn has_wrapper(&self, program: &str) -> bool {
        self.wrappers.iter().any(|wrapper| wrapper == program)
    }

    /// The files that its redirections write to.
    pub fn list_written_files(&self) -> impl Iterator<Item = &str> {
        let is_write = |redirect: &&Redirect| matches!(redirect.kind, RedirectKind::Write | RedirectKind::Append);
        self.redirects.iter().filter(is_write).map(|redirect| redirect.target.as_str())
    }

    /// Returns its standard output as the input of the next command, as far as the text determines it.
    pub(crate) fn infer_output(&self) -> Input {
        let list_printed_args =
            || self.args().iter().skip_while(|arg| matches!(arg.as_str(), "-n" | "-e" | "-ne" | "--"));
        match (self.program(), self.args()) {
            ("echo", _) => Input::Text(list_printed_args().cloned().collect::<Vec<_>>().join(" ").replace("\\n", "\n")),
            ("printf", [format, values @ ..]) if format.starts_with("%s") => Input::Text(values.join("\n")),
            ("printf", [format]) => Input::Text(format.replace("\\n", "\n")),
            ("cat", []) | ("tee", _) if self.input != Input::Inherited => self.input.clone(),
            ("cat", [file]) => Input::File(file.clone()),
            _ => Input::Pipe,
        }
    }
}

/// Whether an argument is fully known, with no expansion left in it.
pub(crate) fn is_literal(argument: &str) -> bool {
    !argument.contains(['$', '`'])
}

/// Returns the first command of the pipeline that contains the last of `commands`.
pub(crate) fn find_pipeline_source(commands: &[Command]) -> Option<&Command> {
    commands.iter().rfind(|command| command.join != Join::Pipe)
}
