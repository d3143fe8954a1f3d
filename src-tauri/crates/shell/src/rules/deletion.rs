//! Commands that remove or change files, and where those files are.

use std::path::Path;

use longrun_toolchain::arguments::find_option_value;
use longrun_toolchain::wildcard;

use super::GateMatch;
use super::evaluator::{Call, Evaluator};
use super::paths::{PathClass, list_find_roots};
use super::pattern::Arguments;
use super::rule::Rule;
use crate::script::join_path;

const REMOVAL_PROGRAMS: &str = "rm rmdir unlink shred srm trash trash-put rimraf del rd Remove-Item";
const FIND_FILTERS: &str = "-name -iname -path -ipath -regex -iregex -empty -wholename -newer -mtime -mmin -size";

impl Evaluator<'_> {
    pub(super) fn find_deletion_rule(&self, call: Call, arguments: &Arguments) -> Option<Rule> {
        let program = call.command.program();
        let mut paths: Vec<_> =
            list_removed_operands(call, arguments).iter().map(|operand| self.resolve_argument(call, operand)).collect();
        let is_removal = wildcard::matches_any(REMOVAL_PROGRAMS, program);
        if is_removal && call.command.has_wrapper("xargs") {
            paths.push(
                call.pipeline_source
                    .and_then(|source| self.rules.paths.resolve_listed_path(call.start_directory, source)),
            );
        }
        // A script's variables often come from sources that cannot be read, and usually name its own temporary files.
        let is_recursive = wildcard::matches_any("rimraf rd Remove-Item find rsync", program)
            || (program == "rm" && arguments.has_option("-r|-R|--recursive"));
        let gates_unknown_path = is_recursive && self.is_top_level();
        // A move within the project loses nothing, and neither does `rmdir`.
        let is_harmless = |rule: &Rule, path: &str| match rule {
            Rule::Discard => program == "mv" && path.ends_with('*'),
            Rule::DeleteUntracked => matches!(program, "mv" | "rmdir"),
            _ => false,
        };
        let rule = paths.iter().find_map(|path| match path {
            Some(path) => self.find_removal_rule(path).filter(|rule| !is_harmless(rule, path)),
            None => gates_unknown_path.then_some(Rule::DeleteOutside),
        });
        rule.or_else(|| {
            self.removes_selected_unversioned_path(call, arguments, is_removal).then_some(Rule::DeleteUntracked)
        })
    }

    pub(super) fn find_removal_rule(&self, path: &str) -> Option<Rule> {
        let paths = &self.rules.paths;
        match paths.classify_path(path) {
            PathClass::Outside => (!wildcard::matches_any("/dev/null|/dev/std*", path)).then_some(Rule::DeleteOutside),
            PathClass::Disposable => None,
            PathClass::Project => {
                let relative_path = path[paths.project.len()..].trim_start_matches('/');
                let is_git_history = Path::new(relative_path).starts_with(".git")
                    && !relative_path.ends_with(".lock")
                    && !Path::new(relative_path).starts_with(".git/hooks");
                (is_git_history || matches!(relative_path, "" | "*" | ".*" | "**"))
                    .then_some(Rule::Discard)
                    .or_else(|| self.covers_unversioned_path(path).then_some(Rule::DeleteUntracked))
            }
        }
    }

    /// Returns the paths that `call` would write, move or remove.
    pub(super) fn list_changed_paths(&self, call: Call) -> impl Iterator<Item = String> {
        let arguments = Arguments::new(call.command.args());
        let mut operands = list_removed_operands(call, &arguments);
        match call.command.program() {
            "cp" | "mv" | "ln" | "install" => operands.extend(arguments.operands().next_back().map(str::to_owned)),
            "tee" | "touch" | "chmod" => operands.extend(arguments.operands().map(str::to_owned)),
            "sed" | "perl" if arguments.has_option("-i|-i*|--in-place") => {
                operands.extend(arguments.operands().map(str::to_owned))
            }
            "git" if arguments.matches_pattern(["rm|mv"], false) => {
                operands.extend(arguments.operands().skip(1).map(str::to_owned))
            }
            _ => {}
        }
        operands.extend(call.command.list_written_files().map(str::to_owned));
        operands.into_iter().filter_map(move |operand| self.resolve_argument(call, &operand))
    }

    /// Evaluates the commands of `find -exec`, with `{}` replaced by a path under each starting point.
    pub(super) fn evaluate_find_actions(&mut self, call: Call) -> Option<GateMatch> {
        let args = call.command.args();
        let actions = args.split(|arg| wildcard::matches_any("-exec -execdir -ok -okdir", arg)).skip(1);
        actions.flat_map(|action| list_find_matches(args).into_iter().map(move |file| (action, file))).find_map(
            |(action, file)| {
                let words = action.iter().take_while(|word| !matches!(word.as_str(), ";" | "+"));
                self.evaluate_argv(call, &words.map(|word| word.replace("{}", &file)).collect::<Vec<_>>())
            },
        )
    }
}

/// Returns the operands that `call` removes.
fn list_removed_operands(call: Call, arguments: &Arguments) -> Vec<String> {
    let args = call.command.args();
    let mut operands: Vec<_> = arguments.operands().map(str::to_owned).collect();
    match call.command.program() {
        "find" if arguments.has_option("-delete") => return list_find_matches(args),
        "dd" => return args.iter().filter_map(|arg| arg.strip_prefix("of=")).map(str::to_owned).collect(),
        "rsync" if arguments.has_option("--delete*") => {
            return Vec::from_iter(operands.pop().map(|directory| join_path(&directory, "extra")));
        }
        "mv" if arguments.has_option("-t|--target-directory") => {
            operands.retain(|operand| Some(operand.as_str()) != find_option_value(args, &["-t"]))
        }
        "mv" => drop(operands.pop()),
        "truncate" => {}
        program if wildcard::matches_any(REMOVAL_PROGRAMS, program) => {}
        _ => operands.clear(),
    }
    operands.retain(|operand| !operand.is_empty() && operand != "{}");
    operands
}

/// Returns paths that represent the files that `find` selects.
fn list_find_matches(args: &[String]) -> Vec<String> {
    let name = if args.iter().any(|arg| wildcard::matches_any(FIND_FILTERS, arg)) { "match" } else { "*" };
    match list_find_roots(args) {
        [] => vec![name.to_owned()],
        roots => roots.iter().map(|root| join_path(root, name)).collect(),
    }
}
