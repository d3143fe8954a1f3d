//! Rebuilds ignored build output in the copy, so that a check reads what the source produces and not a stale file.

use std::collections::BTreeSet;

use longrun_goal::Goal;
use longrun_host::Cancel;
use longrun_model::is_within;
use longrun_text::{Message, Result, msg};
use longrun_toolchain::arguments::quote_word;
use longrun_toolchain::tasks::Makefile;

use super::ScratchCopy;
use crate::calls::{self, CallGraph};
use crate::execution::CheckLimits;
use crate::paths;
use crate::source::{contains_word, pattern};
use crate::workspace::RunWorkspace;

/// The names of scripts and targets that only build.
const BUILD_VERBS: [&str; 6] = ["build", "compile", "bundle", "generate", "gen", "render"];

/// An ignored file that a build produced. It is copied only if it cannot be rebuilt.
pub struct BuildArtifact {
    pub path: String,
    /// The output directory that contains `path`, or `path` itself.
    pub output_root: String,
    /// It existed at the seal, or the goal names it.
    pub is_needed: bool,
}

/// Distinguishes build output from other ignored files.
pub struct BuildRules {
    /// The concatenated build scripts and build configuration.
    text: String,
    source_paths: BTreeSet<String>,
    /// The names that `go build` gives to the project's programs.
    go_program_names: BTreeSet<String>,
}

impl BuildRules {
    /// Returns the [`BuildArtifact::output_root`] of `path`, or `None` if it is not build output.
    pub fn find_output_root<'a>(&self, path: &'a str) -> Option<&'a str> {
        let has_sources = |directory: &str| {
            self.source_paths.range(format!("{directory}/")..).next().is_some_and(|source| is_within(source, directory))
        };
        let is_named_output = |ancestor: &&str| {
            !ancestor.is_empty() && !has_sources(ancestor) && contains_word(&self.text, paths::file_name(ancestor))
        };
        let is_compiler_output = || {
            path.strip_suffix(".js").is_some_and(|stem| self.source_paths.contains(&format!("{stem}.ts")))
                || self.go_program_names.contains(paths::file_name(path))
        };
        paths::find_build_directory(path)
            .or_else(|| paths::ancestors(path).filter(is_named_output).last())
            .or_else(|| is_compiler_output().then_some(path))
            .filter(|_| !paths::file_name(path).starts_with(".env"))
    }
}

impl ScratchCopy {
    pub(super) fn read_build_rules(&self, goal: &Goal) -> BuildRules {
        let is_build_script = |path: &&String| {
            let name =
                pattern!(r"^(build|gen|compile|bundle|render|make|tsconfig|rollup|webpack|esbuild|Makefile|justfile)");
            name.is_match(paths::file_name(path)) && !paths::is_test(path) && !paths::is_vendored(path)
        };
        let list_files_named =
            |name: &'static str| self.files.iter().filter(move |path| paths::file_name(path) == name);
        let package_scripts = list_files_named("package.json").filter_map(|path| {
            Some(calls::read_package_manifest(&self.tree, paths::parent(path))?["scripts"].to_string())
        });
        let build_scripts = self.files.iter().filter(is_build_script).filter_map(|path| self.tree.read_text(path));
        let go_program_names = list_files_named("main.go").filter_map(|path| {
            let go_mod = self.tree.read_text(&paths::join(paths::parent(path), "go.mod"));
            let module = go_mod.and_then(|text| Some(pattern!(r"(?m)^module +(\S+)").captures(&text)?[1].to_owned()));
            Some(paths::file_name(module.as_deref().unwrap_or(paths::parent(path))).to_owned())
                .filter(|name| !name.is_empty())
        });
        BuildRules {
            text: build_scripts.chain(package_scripts).chain(goal.setup.clone()).collect::<Vec<_>>().join("\n"),
            source_paths: self.files.iter().cloned().collect(),
            go_program_names: go_program_names.collect(),
        }
    }

    pub(super) fn rebuild_artifacts(
        &mut self,
        workspace: &RunWorkspace,
        goal: &Goal,
        artifacts: Vec<BuildArtifact>,
        limits: &CheckLimits,
        cancel: &Cancel,
    ) -> Result<()> {
        if let Some(command) = goal.setup.clone().or_else(|| self.infer_setup_command(workspace, goal, &artifacts)) {
            let output = self.context.run_command(&command, &limits.to_setup_limits(), cancel)?;
            if output.exit == 0 {
                self.build_command = Some(command);
            } else if goal.setup.is_some() {
                let cause = output.cut.clone().unwrap_or_else(|| Message::verbatim(output.format_tail()));
                self.setup_error = Some(msg!("proof-setup-failed", command = command, cause = cause));
            }
        }
        let (rebuilt, missing): (Vec<_>, Vec<_>) =
            artifacts.into_iter().partition(|artifact| self.tree.get_absolute_path(&artifact.path).exists());
        self.copied_files.rebuilt = rebuilt.iter().map(|artifact| artifact.path.clone()).collect();
        let rebuilt_roots: BTreeSet<String> = rebuilt.into_iter().map(|artifact| artifact.output_root).collect();
        // Code in a rebuilt directory that the build did not produce has no source.
        let should_copy = |artifact: &BuildArtifact| {
            artifact.is_needed && !(rebuilt_roots.contains(&artifact.output_root) && paths::is_code(&artifact.path))
        };
        let (copied, omitted): (Vec<_>, Vec<_>) = missing.into_iter().partition(should_copy);
        self.copied_files.omitted.extend(omitted.into_iter().map(|artifact| artifact.path));
        self.copy_files(workspace, &copied.into_iter().map(|artifact| artifact.path).collect::<Vec<_>>())
    }

    fn build_call_graph(&self, workspace: &RunWorkspace, goal: &Goal) -> CallGraph {
        CallGraph::build(workspace, &self.tree, goal, calls::list_check_commands(goal))
    }

    /// Concatenates the tests, check scripts, commands and entry points, which can name the files that the checks read.
    pub(super) fn read_check_sources(&self, workspace: &RunWorkspace, goal: &Goal) -> String {
        let call_graph = self.build_call_graph(workspace, goal);
        let tests = self.files.iter().filter(|path| paths::is_test(path) && paths::is_code(path));
        let entry_points = calls::read_package_manifest(&self.tree, "")
            .map(|manifest| format!("{} {}", manifest["main"], manifest["exports"]));
        let texts = tests.chain(&call_graph.checkers).filter_map(|path| self.tree.read_text(path));
        texts.chain(list_command_lines(&call_graph)).chain(entry_points).collect::<Vec<_>>().join("\n")
    }

    /// For a goal without a setup command, returns the project's commands that build the `artifacts` that the checks read.
    fn infer_setup_command(
        &self,
        workspace: &RunWorkspace,
        goal: &Goal,
        artifacts: &[BuildArtifact],
    ) -> Option<String> {
        artifacts.first()?;
        let check_text = self.read_check_sources(workspace, goal);
        let check_commands = list_command_lines(&self.build_call_graph(workspace, goal));
        let is_read_by_checks = |artifact: &BuildArtifact| match paths::file_name(&artifact.output_root) {
            _ if artifact.output_root == artifact.path => contains_word(&check_text, paths::file_stem(&artifact.path)),
            name => ["/", "'", "\""].iter().any(|suffix| check_text.contains(&format!("{name}{suffix}"))),
        };
        let find_command = |artifact: &BuildArtifact| {
            let (directory, command) = paths::ancestors(paths::parent(&artifact.output_root))
                .find_map(|directory| Some((directory, self.find_build_command(directory, artifact)?)))?;
            match directory {
                _ if check_commands.contains(&command) => None,
                "" => Some(command),
                _ => Some(format!("(cd {} && {command})", quote_word(directory))),
            }
        };
        let mut visited_roots = BTreeSet::new();
        let commands: BTreeSet<String> = artifacts
            .iter()
            .filter(|artifact| visited_roots.insert(&artifact.output_root) && is_read_by_checks(artifact))
            .filter_map(find_command)
            .collect();
        (!commands.is_empty()).then(|| Vec::from_iter(commands).join(" && "))
    }

    /// Returns a command that builds `artifact` when it runs in `directory`.
    fn find_build_command(&self, directory: &str, artifact: &BuildArtifact) -> Option<String> {
        let output_name = paths::file_name(&artifact.output_root);
        let path = paths::strip_directory(&artifact.path, directory);
        let read_file = |name: &str| self.tree.read_text(&paths::join(directory, name));
        if output_name == "target" && read_file("Cargo.toml").is_some() {
            return Some(if path.contains("/release/") { "cargo build --release" } else { "cargo build" }.into());
        }
        let package_scripts = calls::read_package_manifest(&self.tree, directory).unwrap_or_default()["scripts"].take();
        if let Some(script) = BUILD_VERBS.into_iter().find(|name| package_scripts[name].is_string()) {
            return Some(format!("npm run {script}"));
        }
        let makefile = read_file("Makefile").unwrap_or_default();
        if contains_word(&makefile, output_name) || paths::find_build_directory(path).is_some() {
            let rules = Makefile::parse(&makefile);
            let mut targets = [path, output_name].into_iter().chain(BUILD_VERBS).chain(["all"]);
            if let Some(target) = targets.find(|target| rules.find_rule(target).is_some()) {
                return Some(format!("make {}", quote_word(target)));
            }
        }
        // Only a script named for a build is run, because another script that mentions the output might publish it.
        let get_script_command = |file: &String| {
            let script = file.strip_prefix(directory)?.trim_start_matches('/');
            let verb = paths::file_stem(script).split(['_', '-']).next()?;
            let interpreter = match paths::extension(script) {
                "sh" => "bash",
                "py" => "python3",
                "js" | "mjs" | "cjs" => "node",
                _ => return None,
            };
            let is_build_script = matches!(paths::parent(script), "" | "scripts" | "tools" | "bin")
                && BUILD_VERBS.contains(&verb)
                && read_file(script).is_some_and(|text| contains_word(&text, output_name));
            is_build_script.then(|| format!("{interpreter} {}", quote_word(script)))
        };
        let get_go_command = || {
            let is_go_program = read_file("go.mod").is_some()
                && paths::extension(path).is_empty()
                && (matches!(output_name, "bin" | "build") || output_name == path);
            let packages = [format!("./cmd/{}", paths::file_name(path)), ".".to_owned()];
            let package =
                packages.iter().find(|package| is_go_program && read_file(&format!("{package}/main.go")).is_some())?;
            Some(format!("go build -o {} {}", quote_word(path), quote_word(package)))
        };
        self.files.iter().find_map(get_script_command).or_else(get_go_command)
    }
}

fn list_command_lines(call_graph: &CallGraph) -> Vec<String> {
    call_graph.calls.iter().map(|call| call.command.argv.join(" ")).collect()
}
