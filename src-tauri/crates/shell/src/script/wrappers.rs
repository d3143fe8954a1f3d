//! Programs that run their remaining arguments as a command, in any ecosystem.

use longrun_toolchain::is_shell;

use super::{Command, join_path};
use crate::syntax::is_name;

/// The program, its options that take a value, and how many operands come before the command.
const WRAPPERS: &[(&str, &str, usize)] = &[
    ("builtin", "", 0),
    ("busybox", "", 0),
    ("caffeinate", "-t -w", 0),
    ("chronic", "", 0),
    ("command", "", 0),
    ("cross-env", "", 0),
    ("doas", "-u -C", 0),
    ("env", "-u --unset -C --chdir", 0),
    ("exec", "-a", 0),
    ("flock", "-w --timeout -E", 1),
    ("gtimeout", "-s --signal -k --kill-after", 1),
    ("ionice", "-c -n", 0),
    ("ltrace", "-o -e", 0),
    ("nice", "-n --adjustment", 0),
    ("nohup", "", 0),
    ("pkexec", "--user", 0),
    ("setsid", "", 0),
    ("stdbuf", "-i -o -e", 0),
    ("strace", "-o -e -s -p", 0),
    ("sudo", "-u --user -g --group -p -C -D -h -R -T", 0),
    ("taskset", "", 1),
    ("time", "-f --format -o --output", 0),
    ("timeout", "-s --signal -k --kill-after", 1),
    ("unbuffer", "", 0),
    ("xargs", "-I -n -P -L -d -a -s -E --max-args --max-procs --delimiter --arg-file", 0),
    ("xvfb-run", "-s -n -f -e --server-args", 0),
];

/// Removes the wrappers from the front of a command. One that wraps nothing, as in a bare `env`, is the command.
pub(super) fn strip_wrappers(command: &mut Command) {
    const MAX_WRAPPER_COUNT: usize = 64;
    for _ in 0..MAX_WRAPPER_COUNT {
        let program = command.program();
        let Some(&(name, value_options, mut operand_count)) = WRAPPERS.iter().find(|(name, ..)| *name == program)
        else {
            return;
        };
        let mut index = 1;
        let mut assignments = Vec::new();
        let mut directory = command.directory.clone();
        while let Some(arg) = command.argv.get(index) {
            match (name, arg.as_str(), arg.split_once('=')) {
                ("command", "-v" | "-V", _) | ("env", "-S" | "--split-string", _) | ("flock", "-c", _) => return,
                ("env", "-C" | "--chdir", _) => {
                    directory = join_path(&directory, command.argv.get(index + 1).map_or("", String::as_str))
                }
                ("env", _, Some(("--chdir", target))) => directory = join_path(&directory, target),
                (_, _, Some((variable, value))) if is_name(variable) => {
                    assignments.push((variable.into(), value.into()))
                }
                _ if arg.starts_with('-') => {}
                _ if operand_count > 0 => operand_count -= 1,
                _ => break,
            }
            index += if value_options.split(' ').any(|option| option == arg) { 2 } else { 1 };
        }
        if index >= command.argv.len() {
            return;
        }
        command.argv.drain(..index);
        command.assignments.extend(assignments);
        command.wrappers.push(name.to_owned());
        command.directory = directory;
    }
}

/// Returns the shell code that `command` receives as text, with its positional parameters from `$0` on.
pub(super) fn find_inline_code(command: &Command) -> Option<(String, Option<Vec<String>>)> {
    let args = command.args();
    let find_args_after =
        |is_flag: fn(&str) -> bool| args.iter().position(|arg| is_flag(arg)).map(|index| &args[index + 1..]);
    match command.program() {
        "eval" => Some((args.join(" "), None)),
        "trap" if args.len() > 1 && !args[0].starts_with('-') => Some((args[0].clone(), None)),
        "env" => Some((find_args_after(|arg| matches!(arg, "-S" | "--split-string"))?.join(" "), None)),
        "flock" => Some((find_args_after(|arg| arg == "-c")?.first()?.clone(), None)),
        program if is_shell(program) => {
            let mut operands = args;
            let mut has_code_option = false;
            while let Some((option, rest)) = operands.split_first().filter(|(arg, _)| arg.starts_with(['-', '+'])) {
                let is_short = !option.starts_with("--");
                has_code_option |= is_short && option.contains('c');
                operands =
                    if is_short && option.ends_with(['o', 'O']) { rest.get(1..).unwrap_or_default() } else { rest };
            }
            match (has_code_option, operands.split_first(), &command.input) {
                (true, Some((code, arguments)), _) => Some((code.clone(), Some(arguments.to_vec()))),
                (false, None, super::Input::Text(code)) => Some((code.clone(), Some(Vec::new()))),
                _ => None,
            }
        }
        _ => None,
    }
}
