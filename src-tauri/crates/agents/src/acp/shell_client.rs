//! The `bash` of an ACP agent. It hands the script of `-c` to Longrun, and reproduces the output and the exit code.

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::Command;

use super::shell_socket::{CLIENT_SUBCOMMAND, FrameKind, NOT_RUN_EXIT_CODE, ScriptMessage};

/// Returns only if this process was not started as an agent's shell. Call it before the arguments are parsed.
pub fn run_shell_client_if_requested() {
    let argv: Vec<_> = std::env::args_os().skip(1).collect();
    if let [subcommand, socket_path, bash, args @ ..] = &argv[..]
        && subcommand == CLIENT_SUBCOMMAND
    {
        let exit_code = find_script(args).map_or(Ok(None), |script| delegate_script(socket_path, script));
        let exit_code = exit_code.and_then(|code| code.ok_or_else(|| Command::new(bash).args(args).exec()));
        std::process::exit(i32::from(exit_code.unwrap_or_else(|error| {
            eprintln!("{CLIENT_SUBCOMMAND}: {error}");
            NOT_RUN_EXIT_CODE
        })));
    }
}

/// Returns the first operand in the arguments of bash, if an option before it contains `c`.
fn find_script(args: &[OsString]) -> Option<String> {
    let args: Vec<_> = args.iter().map(|argument| argument.to_string_lossy()).collect();
    let index = args
        .iter()
        .take_while(|argument| argument.starts_with('-'))
        .position(|option| !option.starts_with("--") && option.contains('c'))?;
    args[index + 1..].iter().find(|argument| *argument != "--").map(|script| script.to_string())
}

/// Returns the exit code, or `None` if the script must run here.
fn delegate_script(socket_path: &OsString, script: String) -> io::Result<Option<u8>> {
    let mut stream = UnixStream::connect(socket_path)?;
    let message = serde_json::to_string(&ScriptMessage { script, directory: std::env::current_dir()? })?;
    stream.write_all(format!("{message}\n").as_bytes())?;
    loop {
        let mut header = [0; 5];
        stream.read_exact(&mut header)?;
        let [kind, length @ ..] = header;
        let mut payload = vec![0; u32::from_be_bytes(length) as usize];
        stream.read_exact(&mut payload)?;
        if kind == FrameKind::Stdout as u8 {
            io::stdout().write_all(&payload).and_then(|()| io::stdout().flush())?;
        } else if kind == FrameKind::Stderr as u8 {
            io::stderr().write_all(&payload)?;
        } else {
            return Ok(payload.first().copied());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_script_of_the_c_option_is_delegated() {
        for (args, expected) in [
            (&["--norc", "--noprofile", "-c", "make"][..], Some("make")),
            (&["-lc", "--", "-x"], Some("-x")),
            (&["--norc", "shim.sh", "-c", "file"], None),
            (&["--version"], None),
        ] {
            let args: Vec<_> = args.iter().map(OsString::from).collect();
            assert_eq!(find_script(&args).as_deref(), expected, "{args:?}");
        }
    }
}
