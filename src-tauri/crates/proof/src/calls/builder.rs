//! Follows check commands through launchers, package scripts, make targets and scripts.

use std::collections::BTreeMap;

use longrun_goal::Goal;
use longrun_shell::Command;
use longrun_syntax::Language;
use longrun_toolchain::tasks::{self, DEFAULT_GOAL, MakeRun, PackageScript, PackageTask};
use longrun_toolchain::{Invocation, ProjectReader, find_embedded_runner, is_check_name};

use super::scripts::{Script, is_asserting_recipe};
use super::{Call, CallGraph};
use crate::parts::FrozenPart;
use crate::paths;
use crate::seal::Seal;
use crate::tree::FileTree;
use crate::workspace::{RunWorkspace, expand_home};

/// These two limits end a script that calls itself with ever longer arguments.
const MAX_DEPTH: usize = 64;
const MAX_NODE_COUNT: usize = 20_000;

pub(super) struct CallGraphBuilder<'a> {
    workspace: &'a RunWorkspace,
    tree: &'a FileTree,
    goal: &'a Goal,
    seal: Option<&'a Seal>,
    graph: CallGraph,
    /// The result for each script and target that was visited. It is false while the visit is in progress.
    visited_nodes: BTreeMap<String, bool>,
    depth: usize,
}

/// Each `visit_*` method returns whether its argument leads to a test runner, a linter or a checker script.
impl<'a> CallGraphBuilder<'a> {
    pub fn new(workspace: &'a RunWorkspace, tree: &'a FileTree, goal: &'a Goal, seal: Option<&'a Seal>) -> Self {
        Self { workspace, tree, goal, seal, graph: CallGraph::default(), visited_nodes: BTreeMap::new(), depth: 0 }
    }

    pub fn build<'c>(mut self, commands: impl IntoIterator<Item = &'c str>) -> CallGraph {
        for command in commands {
            self.visit_code(command, "", None);
        }
        self.graph
    }

    fn visit_once(&mut self, key: String, visit: impl FnOnce(&mut Self) -> bool) -> bool {
        if let Some(is_check) = self.visited_nodes.get(&key) {
            return *is_check;
        } else if self.depth >= MAX_DEPTH || self.visited_nodes.len() >= MAX_NODE_COUNT {
            return false;
        }
        self.visited_nodes.insert(key.clone(), false);
        self.depth += 1;
        let is_check = visit(self);
        self.depth -= 1;
        self.visited_nodes.insert(key, is_check);
        is_check
    }

    fn visit_code(&mut self, code: &str, directory: &str, origin: Option<&str>) -> bool {
        let mut is_check = false;
        for command in longrun_shell::parse(code).commands.into_iter().filter(|command| !command.argv.is_empty()) {
            // A `cd` to a computed path nearly always leads to the project root.
            let start_directory = self.workspace.resolve_path(directory, &command.directory).unwrap_or_default();
            is_check |= self.visit_argv(&command, &start_directory, origin, &command.argv, &start_directory);
        }
        is_check
    }

    /// Records `argv`, which runs in `directory`, as a call by `command`, which runs in `start_directory`.
    fn visit_argv(
        &mut self,
        command: &Command,
        start_directory: &str,
        origin: Option<&str>,
        argv: &[String],
        directory: &str,
    ) -> bool {
        let launched = Command { argv: argv.to_vec(), ..Command::default() }.resolve_launchers();
        let invocation = launched.command.as_invocation();
        let resolve =
            |base: &str, path: &str| self.workspace.resolve_path(base, path).unwrap_or_else(|| base.to_owned());
        let launch_directory = resolve(directory, &launched.command.directory);
        let call = Call {
            command: command.clone(),
            start_directory: start_directory.to_owned(),
            directory: resolve(&launch_directory, invocation.find_working_directory().unwrap_or(".")),
            program: invocation.program.to_owned(),
            args: invocation.args.to_vec(),
            is_module: launched.is_module,
            tool: invocation.find_tool(),
            origin: origin.map(str::to_owned),
        };
        let is_check = call.tool.is_some() || self.visit_callees(&call, invocation, &launch_directory);
        self.graph.calls.push(call);
        is_check
    }

    fn visit_callees(&mut self, call: &Call, invocation: Invocation, directory: &str) -> bool {
        if let Some(argv) = invocation.find_script_argv() {
            return self.visit_script(call, &argv[0]);
        } else if let Some(run) = tasks::resolve_make_run(invocation, directory, self) {
            return self.visit_make_run(call, &run);
        }
        let mut is_check = false;
        for task in tasks::resolve_package_tasks(invocation, directory, self) {
            is_check |= self.visit_package_task(call, &task);
        }
        for code in tasks::list_delegated_commands(invocation) {
            is_check |= self.visit_code(&code, directory, call.origin.as_deref());
        }
        if invocation.path.contains('/') || invocation.path.ends_with(".py") {
            is_check |= self.visit_script(call, invocation.path);
        } else if call.is_module {
            is_check |= self.visit_script(call, &format!("{}.py", invocation.path.replace('.', "/")));
        }
        is_check
    }

    fn visit_package_task(&mut self, call: &Call, task: &PackageTask) -> bool {
        let mut is_check =
            task.script.as_ref().is_some_and(|script| self.visit_package_script(script, &task.directory));
        if let Some(argv) = &task.program_argv {
            let origin = call.origin.as_deref();
            is_check |= self.visit_argv(&call.command, &call.start_directory, origin, argv, &task.directory);
        }
        // An undefined script is frozen too: a new script named `jest` would replace the program in `yarn jest`.
        if let Some(PackageScript { manifest_path: Some(path), manifest_keys, .. }) = &task.script
            && is_check
        {
            self.add_part(path, FrozenPart::Json(manifest_keys.to_vec()));
        }
        is_check
    }

    fn visit_package_script(&mut self, script: &PackageScript, directory: &str) -> bool {
        let Some((path, code)) = script.manifest_path.as_ref().zip(script.code.as_ref()) else { return false };
        self.visit_once(format!("{path} {} {code}", script.name), |builder| {
            let mut is_check = is_check_name(&script.name);
            for code in script.hooks.iter().map(|(_, code)| code).chain([code]) {
                is_check |= builder.visit_code(code, directory, Some(path));
            }
            is_check
        })
    }

    fn visit_make_run(&mut self, call: &Call, run: &MakeRun) -> bool {
        let default_goal = run.makefile.get_default_goal().filter(|_| run.requested_targets.is_empty());
        let mut is_check = false;
        for target in run.requested_targets.iter().chain(&default_goal) {
            is_check |= self.visit_make_target(call, run, target);
        }
        if is_check && default_goal.is_some() {
            self.add_make_part(run, DEFAULT_GOAL);
        }
        is_check
    }

    fn visit_make_target(&mut self, call: &Call, run: &MakeRun, target: &str) -> bool {
        let makefile = &run.makefile;
        let Some((rule, path)) = makefile.find_rule(target).zip(makefile.paths().first()) else { return false };
        // The arguments can set variables, which change the recipe.
        let overrides: Vec<&String> = call.args.iter().filter(|arg| arg.contains('=')).collect();
        self.visit_once(format!("{path} {target} {overrides:?}"), |builder| {
            let mut is_check =
                is_check_name(target) && !target.contains(['.', '/']) || is_asserting_recipe(makefile, rule);
            for prerequisite in &rule.prerequisites {
                is_check |= builder.visit_make_target(call, run, prerequisite);
            }
            for code in makefile.list_commands(rule) {
                is_check |= builder.visit_code(&code, &run.directory, Some(path));
            }
            if is_check {
                builder.add_make_part(run, &rule.name);
            }
            is_check
        })
    }

    /// Freezes `name` in every file that could define it, including files that would be loaded if they existed.
    fn add_make_part(&mut self, run: &MakeRun, name: &str) {
        for path in run.shadowing_paths.iter().chain(run.makefile.paths()) {
            self.add_part(path, FrozenPart::Recipes(vec![name.to_owned()]));
        }
    }

    fn add_part(&mut self, path: &str, part: FrozenPart) {
        let entry = (path.to_owned(), part);
        if !self.graph.parts.contains(&entry) {
            self.graph.parts.push(entry);
        }
    }

    fn visit_script(&mut self, call: &Call, written_path: &str) -> bool {
        // `"$(dirname "$0")/x"` and `"$ROOT/x"` are relative to the calling script or to the project root.
        let bases = [call.directory.as_str(), call.origin.as_deref().map_or("", paths::parent), ""];
        let split_path =
            written_path.rsplit_once([')', '}']).or_else(|| written_path.strip_prefix('$')?.split_once('/'));
        let relative_paths = [written_path].into_iter().chain(split_path.map(|(_, rest)| rest.trim_start_matches('/')));
        let mut candidates =
            relative_paths.flat_map(|path| bases.map(|base| self.workspace.resolve_path(base, path))).flatten();
        let Some((text, path)) = candidates.find_map(|path| Some((self.tree.read_text(&path)?, path))) else {
            let external_path = self.workspace.project.join(&call.directory).join(expand_home(written_path));
            self.graph.external_scripts.extend(external_path.is_file().then_some(external_path));
            return false;
        };
        let is_installed =
            paths::is_vendored(&path) || self.tree.get_absolute_path(&paths::join(&path, "../../pyvenv.cfg")).exists();
        if is_installed || text.contains('\0') {
            return false;
        }
        self.visit_once(path.clone(), |builder| {
            let code = match Language::detect(&path, &text) {
                Some(Language::Shell) | None => Some(text.as_str()),
                Some(_) => find_embedded_runner(&text),
            };
            let runs_checks = code.is_some_and(|code| builder.visit_code(code, &call.directory, Some(&path)));
            let script = Script { call, path: &path, text: &text, runs_checks };
            let is_checker = script.is_checker(builder.workspace, builder.tree, builder.goal);
            builder.graph.checkers.extend(is_checker.then(|| path.clone()));
            is_checker
        })
    }
}

impl ProjectReader for CallGraphBuilder<'_> {
    /// A computed path, as in `make -C "$ROOT"`, is assumed to be `directory`.
    fn resolve_path(&self, directory: &str, path: &str) -> Option<String> {
        self.workspace.resolve_path(directory, path).or_else(|| path.contains('$').then(|| directory.to_owned()))
    }

    fn read_file(&self, path: &str) -> Option<String> {
        match self.seal.filter(|_| paths::extension(path) != "json").and_then(|seal| seal.files.get(path)) {
            Some(sealed_entry) => Some(self.workspace.open_blob_store().read_text(Some(sealed_entry))),
            None => self.tree.read_text(path),
        }
    }

    fn list_package_directories(&self, directory: &str) -> Vec<String> {
        let manifests = self.tree.list_matching(directory, &|path| paths::file_name(path) == "package.json");
        manifests.files.iter().map(|path| paths::parent(path).to_owned()).collect()
    }
}
