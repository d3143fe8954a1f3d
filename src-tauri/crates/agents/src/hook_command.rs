//! The command line of a hook, in the syntax of the shell through which an agent runs it.

use std::path::Path;

use longrun_host::Shell;
use longrun_model::AgentId;

/// PowerShell treats each of these as `'`.
const POWERSHELL_QUOTES: [char; 5] = ['\'', '‘', '’', '‚', '‛'];

/// Formats the command line that starts `program` from the hook settings of `agent`.
pub fn format_hook_command(agent: AgentId, program: &Path, args: &[&str]) -> String {
    // On Windows, Codex uses PowerShell and Claude Code uses Git Bash. Both shells accept forward slashes.
    let shell = if cfg!(windows) && agent == AgentId::Codex { Shell::PowerShell } else { Shell::Bash };
    let normalize_word = |word: &str| if cfg!(windows) { word.replace('\\', "/") } else { word.to_owned() };
    let words: Vec<_> = [&*program.to_string_lossy()].iter().chain(args).map(|word| normalize_word(word)).collect();
    join_words(shell, &words)
}

/// Splits a command line that [`format_hook_command`] has formatted for any shell.
pub fn split_hook_command(command: &str) -> Option<Vec<String>> {
    // With POSIX rules, a quote that is doubled for PowerShell is dropped from its word.
    shlex::split(command.strip_prefix("& ").unwrap_or(command))
}

fn join_words(shell: Shell, words: &[String]) -> String {
    let is_plain =
        |word: &str| word.chars().all(|character| character.is_ascii_alphanumeric() || ":/._-".contains(character));
    let quote_word = |word: &String| match shell {
        Shell::Bash => shlex::try_quote(word).unwrap_or_default().into_owned(),
        Shell::PowerShell if is_plain(word) => word.clone(),
        Shell::PowerShell => quote_for_powershell(word),
    };
    let command = words.iter().map(quote_word).collect::<Vec<_>>().join(" ");
    // Without the call operator, PowerShell reads a quoted program as a string expression.
    if shell == Shell::PowerShell && command.starts_with('\'') { format!("& {command}") } else { command }
}

/// Quotes `text` as a PowerShell string in which nothing is expanded.
pub(crate) fn quote_for_powershell(text: &str) -> String {
    let count_copies = |character| if POWERSHELL_QUOTES.contains(&character) { 2 } else { 1 };
    let escaped: String =
        text.chars().flat_map(|character| std::iter::repeat_n(character, count_copies(character))).collect();
    format!("'{escaped}'")
}

#[cfg(all(test, unix))]
pub(crate) mod tests {
    use std::process::Command;

    use longrun_testkit::{CommandOutput, Scratch, get_repository_root};

    use super::*;

    /// Returns `None` if PowerShell is missing, which `scripts/test` installs only where there is micromamba.
    pub(crate) fn create_powershell_command(scratch: &Scratch, script: &str) -> Option<Command> {
        let program = get_repository_root().join(".tools/powershell/bin/pwsh");
        if !program.exists() {
            eprintln!("skipped: {} does not exist", program.display());
            return None;
        }
        let mut command = scratch.build_command(program);
        command.env("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1").env("POWERSHELL_TELEMETRY_OPTOUT", "1");
        command.env("POWERSHELL_UPDATECHECK", "Off").args(["-NoProfile", "-Command", script]);
        Some(command)
    }

    #[test]
    fn each_shell_passes_the_arguments_the_input_and_the_exit_code_of_a_hook() {
        let scratch = Scratch::new();
        let source = scratch.write_file("hook", "#!/bin/sh\nprintf '<%s>' \"$@\"; cat; echo refused >&2; exit 2\n");
        let payload = scratch.write_file("payload", "{\"text\":\"ação\"}");
        for name in ["plain", "John O'Neil’s $HOME `n (x86) & ação; #1"] {
            let directory = scratch.root.join(name).display().to_string();
            let program = format!("{directory}/longrun");
            // Another process creates the executable, since `exec` fails while a fork of this one has it open.
            CommandOutput::capture(scratch.build_command("install").arg("-D").arg(&source).arg(&program))
                .assert_exit_code(0);
            let words = [program, "gate-hook".to_owned(), directory.clone()];
            let mut bash = scratch.build_command("bash");
            bash.args(["-c", &join_words(Shell::Bash, &words)]);
            let command_line = join_words(Shell::PowerShell, &words);
            // Codex appends these lines, because `-Command` reduces every failure to exit code 1.
            let script =
                format!("{command_line}\nif ($?) {{ exit 0 }}\nif ($LASTEXITCODE) {{ exit $LASTEXITCODE }}\nexit 1");
            for mut command in [bash].into_iter().chain(create_powershell_command(&scratch, &script)) {
                let output = CommandOutput::capture(command.stdin(std::fs::File::open(&payload).unwrap()));
                let output = output.assert_exit_code(2).assert_output_contains("refused");
                assert_eq!(output.stdout.trim_end(), format!("<gate-hook><{directory}>{{\"text\":\"ação\"}}"));
            }
            let split_words = split_hook_command(&command_line).unwrap();
            assert!(
                matches!(&split_words[..], [program, name, _] if program.ends_with("/longrun") && name == "gate-hook")
            );
        }
    }
}
