//! Commands that run code stored in the project: package scripts, make targets and shell scripts.

use longrun_toolchain::arguments::{is_option, quote_argv};
use longrun_toolchain::tasks::{self, MakeRun, PackageTask};
use longrun_toolchain::{ProjectReader, get_program_name, is_generated_wrapper, is_shell, wildcard};

use super::evaluator::{Call, Evaluator};
use super::paths::PathClass;
use super::pattern::Arguments;
use super::rule::Rule;
use super::{GateMatch, network};
use crate::script::parse_with_arguments;
use crate::{Command, Input, Script, parse};

/// Programs that cannot deploy or publish.
const INERT_PROGRAMS: &str = "echo printf true : exit set cd ls cat mkdir cp touch test [ [[";
/// Words that mark a task such as `deploy:check` as local.
const LOCAL_TASK_WORDS: &str = "check lint build dry local validate verify spec plan config help";

impl Evaluator<'_> {
    pub(super) fn evaluate_task(&mut self, call: Call) -> Option<GateMatch> {
        let invocation = call.command.as_invocation();
        let directory = self.resolve_working_directory(call);
        if let Some(run) = tasks::resolve_make_run(invocation, &directory, self) {
            return self.evaluate_make_run(call, &run);
        }
        let package_tasks = tasks::resolve_package_tasks(invocation, &directory, self);
        let delegated_commands = tasks::list_delegated_commands(invocation);
        (package_tasks.iter().find_map(|task| self.evaluate_package_task(call, task)))
            .or_else(|| delegated_commands.iter().find_map(|code| self.evaluate_code(call, code, code)))
            .or_else(|| self.match_task_name(call, tasks::find_opaque_task_name(invocation)?, None))
    }

    fn evaluate_package_task(&mut self, call: Call, task: &PackageTask) -> Option<GateMatch> {
        let script_match = task.script.as_ref().and_then(|script| {
            let manifest_name = get_program_name(script.manifest_path.as_deref().unwrap_or_default());
            let main_step = script.code.iter().map(|code| (&script.name, code));
            let mut steps = main_step.chain(script.hooks.iter().map(|(name, code)| (name, code)));
            steps
                .find_map(|(name, code)| {
                    self.evaluate_nested(&format!("{manifest_name} ({name})"), &parse(code), &task.directory)
                })
                .or_else(|| self.match_task_name(call, &script.name, script.code.as_deref().map(parse).as_ref()))
        });
        script_match.or_else(|| {
            let script = parse(&quote_argv(task.program_argv.as_ref()?));
            self.evaluate_nested(&call.command.argv.join(" "), &script, &task.directory)
        })
    }

    fn evaluate_make_run(&mut self, call: Call, run: &MakeRun) -> Option<GateMatch> {
        let makefile = &run.makefile;
        let file_name = get_program_name(makefile.paths().first().map_or("", String::as_str));
        let parse_target = |target: &str| {
            makefile.find_rule(target)?;
            let commands =
                makefile.list_required_rules(target).into_iter().flat_map(|rule| makefile.list_commands(rule));
            // The subshells keep a `cd` in one recipe line from affecting the next.
            Some(parse(&commands.map(|command| format!("({command}\n)\n")).collect::<String>()))
        };
        if run.requested_targets.is_empty() {
            let script = parse_target(&makefile.get_default_goal()?)?;
            return self.evaluate_nested(&format!("{file_name} (default)"), &script, &run.directory);
        }
        run.requested_targets.iter().find_map(|target| {
            let script = parse_target(target);
            let label = format!("{file_name} ({target})");
            (script.as_ref().and_then(|script| self.evaluate_nested(&label, script, &run.directory)))
                .or_else(|| self.match_task_name(call, target, script.as_ref()))
        })
    }

    pub(super) fn evaluate_script_file(&mut self, call: Call) -> Option<GateMatch> {
        let program = call.command.program();
        let args = call.command.args();
        let is_shell_command = is_shell(program) || matches!(call.command.argv.first()?.as_str(), "source" | ".");
        if is_shell_command && args.iter().take_while(|arg| is_option(arg)).any(|arg| arg == "-n") {
            return None;
        }
        let argv = match is_shell_command {
            true => call.command.as_invocation().find_script_argv().unwrap_or_default(),
            false => &call.command.argv,
        };
        let reads_input = is_shell_command && (argv.is_empty() || args[0] == "-s" || args[0] == "-");
        let is_piped = reads_input && call.command.input == Input::Pipe;
        if argv.first().is_some_and(|code| is_download_substitution(code))
            || is_piped && call.pipeline_source.is_some_and(prints_uninspectable_code)
        {
            return self.match_rule(Rule::UninspectableCode, call);
        }
        if reads_input {
            return self.evaluate_code(call, program, &self.read_input(call)?);
        }
        let file = argv.first().filter(|file| is_shell_command || file.contains(['/', '.']))?;
        if is_generated_wrapper(get_program_name(file)) {
            return None;
        }
        let path = self.resolve_argument(call, file).filter(|path| !self.is_installed_script(path));
        let text = path.and_then(|path| self.read_file(&path));
        let script = text
            .filter(|text| is_shell_command || is_shell_script(file, text))
            .map(|text| parse_with_arguments(&text, argv));
        let directory = self.resolve_working_directory(call);
        (script.as_ref().and_then(|script| self.evaluate_nested(&argv.join(" "), script, &directory)))
            .or_else(|| self.match_task_name(call, get_program_name(file), script.as_ref()))
    }

    /// The scripts of installed tools, such as a version manager, legitimately change their own directories.
    fn is_installed_script(&self, path: &str) -> bool {
        self.rules.paths.classify_path(path) == PathClass::Outside
            && wildcard::matches_any("*/.* /usr/* /opt/* /bin/* /etc/* /nix/*", path)
    }

    /// Matches a task whose `name` starts with `deploy` or `publish`, unless `script` has only [`INERT_PROGRAMS`].
    fn match_task_name(&self, call: Call, name: &str, script: Option<&Script>) -> Option<GateMatch> {
        let mut words = name.split([':', '-', '_', '.']);
        let rule = match words.next()? {
            "deploy" => Rule::Deploy,
            "publish" => Rule::Publish,
            _ => return None,
        };
        let is_inert_command =
            |command: &Command| command.argv.is_empty() || wildcard::matches_any(INERT_PROGRAMS, command.program());
        let is_inert = script.is_some_and(|script| script.commands.iter().all(is_inert_command));
        let is_local = words.any(|word| wildcard::matches_any(LOCAL_TASK_WORDS, word))
            || wildcard::matches_any("*.test.*|*_test.*", name);
        (!is_inert && !is_local && !Arguments::new(call.command.args()).is_dry_run())
            .then(|| self.match_rule(rule, call))?
    }
}

fn is_shell_script(file: &str, text: &str) -> bool {
    match text.trim_start_matches('\u{feff}').lines().next().and_then(|line| line.strip_prefix("#!")) {
        Some(interpreter) => interpreter.split_whitespace().any(|word| is_shell(get_program_name(word))),
        None => file.ends_with(".sh") || !get_program_name(file).contains('.'),
    }
}

/// Whether `argument` is `<(curl …)` or `$(curl …)`.
fn is_download_substitution(argument: &str) -> bool {
    let code = argument.strip_prefix("<(").or(argument.strip_prefix("$("));
    code.and_then(|code| code.split(' ').next()).is_some_and(network::is_http_client)
}

/// Whether a pipeline that starts with `source` and ends in a shell runs downloaded or decoded code.
fn prints_uninspectable_code(source: &Command) -> bool {
    matches!(source.program(), "echo" | "printf" | "base64")
        || network::is_http_client(source.program())
            && !network::list_addresses(source.args()).all(network::is_local_address)
}
