//! Parses the command lines of `make` and `just`, and loads the files that they would read.

use super::Makefile;
use crate::arguments::{has_option, list_operands, list_option_values};
use crate::reader::{list_ancestors, read_file_in};
use crate::{Invocation, ProjectReader};

/// In the order in which GNU make searches.
const MAKEFILE_NAMES: &[&str] = &["GNUmakefile", "makefile", "Makefile"];
const JUSTFILE_NAMES: &[&str] = &["justfile", "Justfile", ".justfile"];

const DIRECTORY_OPTIONS: &[&str] = &["-C", "--directory"];
const FILE_OPTIONS: &[&str] = &["-f", "--file", "--makefile", "--justfile"];
const OTHER_VALUE_OPTIONS: &[&str] = &["-I", "--include-dir", "-o", "-W", "--working-directory", "--shell"];
const DRY_RUN_OPTIONS: &[&str] = &["-n", "--just-print", "--dry-run", "--recon", "--list", "--show"];

pub(super) struct MakeCommand<'a> {
    /// The values of `-C`. Each is relative to the one before.
    pub directories: Vec<&'a str>,
    pub targets: Vec<&'a str>,
    files: Vec<&'a str>,
    overrides: Vec<(&'a str, &'a str)>,
}

/// One execution of `make` or `just`.
#[derive(Debug)]
pub struct MakeRun {
    /// The working directory of the recipes.
    pub directory: String,
    /// The rules of all loaded files. It has none if no file exists.
    pub makefile: Makefile,
    /// Paths that do not exist, and that would be loaded instead of the Makefile if they did.
    pub shadowing_paths: Vec<String>,
    /// The targets on the command line. If it is empty, the default goal is built.
    pub requested_targets: Vec<String>,
}

pub(super) fn is_make_program(program: &str) -> bool {
    matches!(program, "make" | "gmake" | "just")
}

pub fn is_makefile_name(file_name: &str) -> bool {
    MAKEFILE_NAMES.contains(&file_name)
        || JUSTFILE_NAMES.contains(&file_name)
        || [".mk", ".just"].iter().any(|extension| file_name.ends_with(extension))
}

impl<'a> MakeCommand<'a> {
    pub fn parse(invocation: Invocation<'a>) -> Option<Self> {
        let args = Some(invocation.args).filter(|_| is_make_program(invocation.program))?;
        // `names[0]` is the short option, whose value may be attached: `-Csrc`.
        let list_values = |names: &[&str]| {
            let attached = args.iter().filter_map(|arg| arg.strip_prefix(names[0]));
            let attached = attached.filter(|value| !value.is_empty() && !value.starts_with('='));
            list_option_values(args, |name| names.contains(&name)).chain(attached).collect()
        };
        let mut targets = Vec::new();
        let mut overrides = Vec::new();
        for operand in list_operands(args, &[DIRECTORY_OPTIONS, FILE_OPTIONS, OTHER_VALUE_OPTIONS].concat()) {
            match operand.split_once('=') {
                Some((name, value)) => overrides.push((name.trim_end_matches([':', '?', '+']), value)),
                // The optional value of `-j` or `-l`, which is often `$(nproc)`.
                None if operand.parse::<f64>().is_ok() || operand.starts_with(['$', '`']) => {}
                None => targets.push(operand),
            }
        }
        Some(Self { directories: list_values(DIRECTORY_OPTIONS), targets, files: list_values(FILE_OPTIONS), overrides })
    }
}

/// Loads what `invocation` reads when started in `directory`. `None` if it is not `make` or `just`, or is a dry run.
pub fn resolve_make_run(invocation: Invocation, directory: &str, reader: &dyn ProjectReader) -> Option<MakeRun> {
    let command = MakeCommand::parse(invocation).filter(|_| !has_option(invocation.args, DRY_RUN_OPTIONS))?;
    let mut directory =
        command.directories.iter().try_fold(directory.to_owned(), |base, path| reader.resolve_path(&base, path))?;
    let mut files = command.files;
    let mut shadowing_paths = Vec::new();
    if files.is_empty() {
        let is_just = invocation.program == "just";
        let names = if is_just { JUSTFILE_NAMES } else { MAKEFILE_NAMES };
        // `just` also searches the ancestors, and runs recipes in the directory of the justfile.
        let search_directories = list_ancestors(&directory).take(if is_just { usize::MAX } else { 1 });
        let candidates: Vec<(&str, &str)> =
            search_directories.flat_map(|base| names.iter().map(move |name| (base, *name))).collect();
        if let Some(index) = candidates.iter().position(|(base, name)| read_file_in(reader, base, name).is_some()) {
            shadowing_paths
                .extend(candidates[..index].iter().filter_map(|(base, name)| reader.resolve_path(base, name)));
            let (base, name) = candidates[index];
            files.push(name);
            directory = base.to_owned();
        }
    }
    Some(MakeRun {
        makefile: Makefile::load(&files, &command.overrides, &|name| read_file_in(reader, &directory, name)),
        directory,
        shadowing_paths,
        requested_targets: command.targets.into_iter().map(str::to_owned).collect(),
    })
}
