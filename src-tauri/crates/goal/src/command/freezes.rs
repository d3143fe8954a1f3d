//! Finds the paths in `git diff … -- tests/` and `git status --porcelain tests/`.

use longrun_shell::{Command, Join};

use super::{Program, join_directory};
use crate::PathRules;
use crate::paths::looks_like_path;

pub(super) fn find_frozen_paths(commands: &[Command], programs: &[Program]) -> PathRules {
    let mut frozen = PathRules::default();
    for (index, (command, program)) in commands.iter().zip(programs).enumerate() {
        // `git diff -- src | grep TODO` inspects the content of a change, and does not forbid changes.
        let is_piped = commands.get(index + 1).is_some_and(|next| next.join == Join::Pipe && next.program() != "wc");
        let inspects_content =
            program.args().iter().any(|arg| arg.starts_with("-G") || arg.starts_with("-S") || arg == "--check");
        if program.is_git_comparison()
            && !command.negated
            && !is_piped
            && !inspects_content
            && reports_modified_files(program)
        {
            frozen.extend(&parse_pathspecs(program, &command.directory));
        }
    }
    frozen
}

/// Whether the line has only comparisons of paths, counts of their output lines, and tests that their output is empty.
pub(super) fn is_freeze_only(commands: &[Command], programs: &[Program]) -> bool {
    commands.iter().zip(programs).all(|(command, program)| match program.name() {
        "git" => {
            program.is_git_comparison() && !parse_pathspecs(program, "").is_empty()
                || command.substituted && !program.is_git_comparison()
        }
        "test" | "[" | "[[" => program.args().first().is_some_and(|arg| arg == "-z"),
        "wc" => command.join == Join::Pipe,
        name => name == "cd",
    })
}

fn find_diff_filter(program: &Program) -> Option<&str> {
    program.args().iter().find_map(|arg| arg.strip_prefix("--diff-filter="))
}

fn reports_modified_files(program: &Program) -> bool {
    find_diff_filter(program).is_none_or(|kinds| kinds.contains('M') || kinds == "a")
}

pub(super) fn allows_new_files(program: &Program) -> bool {
    find_diff_filter(program).is_some_and(|kinds| !kinds.contains('A'))
}

fn parse_pathspecs(program: &Program, directory: &str) -> PathRules {
    let args = &program.args()[1..];
    let is_ref = |arg: &str| arg.contains("..") || arg.starts_with("origin/") || arg.contains(['$', '<', '~', '^']);
    let is_status = program.args()[0] == "status";
    let specs: Vec<&String> = match args.iter().position(|arg| arg == "--") {
        Some(separator_index) => args[separator_index + 1..].iter().collect(),
        None => {
            let is_path = |arg: &str| is_status || looks_like_path(arg) || matches!(arg, "tests" | "test" | "spec");
            args.iter().filter(|arg| !arg.starts_with('-') && !is_ref(arg) && is_path(arg)).collect()
        }
    };
    let strip_exclusion =
        |spec: &str| [":!", ":^", ":(exclude)"].iter().find_map(|magic| spec.strip_prefix(magic)).map(str::to_owned);
    let exceptions: Vec<_> =
        specs.iter().filter_map(|spec| strip_exclusion(spec)).map(|spec| join_directory(directory, &spec)).collect();
    let included = specs.iter().filter(|spec| strip_exclusion(spec).is_none());
    let mut paths: Vec<_> =
        included.map(|spec| join_directory(directory, spec.trim_start_matches(":(glob)"))).collect();
    if specs.iter().any(|spec| spec.contains('$')) {
        return PathRules::default();
    } else if paths.is_empty() && !exceptions.is_empty() {
        paths.push(join_directory(directory, "."));
    }
    // Without an exception, `.` requires a clean working tree; it does not freeze the whole project.
    paths.retain(|path| !exceptions.is_empty() || !matches!(path.as_str(), "." | ""));
    PathRules::new(paths).with_exceptions(exceptions)
}
