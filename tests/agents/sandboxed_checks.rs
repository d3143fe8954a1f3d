//! The sandbox of checks, with the real bubblewrap and the real init program. Every server is the test's own.

use std::io::{Read, Write};
use std::net::TcpListener;
use std::os::unix::net::UnixListener;

use longrun_host::{Cancel, CommandSpec, Executor, Mount, SandboxError, SandboxPolicy};
use longrun_testkit::{Scratch, get_binary_path};

fn create_policy() -> SandboxPolicy {
    SandboxPolicy { init_program: Some(get_binary_path("longrun")), ..SandboxPolicy::default() }
}

fn create_spec(scratch: &Scratch, script: &str) -> CommandSpec {
    let env = vec![("HOME".to_owned(), scratch.home.display().to_string())];
    CommandSpec { env, ..CommandSpec::new(script, &scratch.project) }
}

/// Returns those of `commands` that succeed.
fn list_succeeding<'a>(scratch: &Scratch, policy: &SandboxPolicy, commands: &[&'a str]) -> Vec<&'a str> {
    let succeeds = |command: &&str| {
        let spec = create_spec(scratch, &format!("({command}) >/dev/null && echo yes"));
        Executor::new(policy.clone()).run(&spec, &Cancel::default()).unwrap().stdout == "yes\n"
    };
    commands.iter().copied().filter(succeeds).collect()
}

#[test]
fn a_check_writes_only_its_copy_and_leaves_no_configuration() {
    let scratch = Scratch::new();
    scratch.write_file("src/file", "original");
    scratch.commit_all();
    scratch.run_bash("mkdir -p ../data/runs ../cache; cp -a . ../data/copy; echo copy > ../data/copy/src/file");
    scratch.write_file("../data/runs/held-out", "hidden");
    scratch.write_file("../.netrc", "hidden");
    let copy = scratch.home.join("data/copy");
    let policy = SandboxPolicy {
        hidden_paths: vec![scratch.home.join("data"), scratch.home.join(".netrc")],
        writable_paths: vec![scratch.home.join("cache")],
        mounts: vec![Mount::writable(&copy, &scratch.project)],
        ..create_policy()
    };
    let allowed = [
        "grep copy src/file",
        "touch src/new && mv src/new moved",
        "touch ../cache/file \"$(mktemp)\"",
        "git diff --stat | grep src/file",
        "/usr/bin/python3 -c 'import multiprocessing, pty; multiprocessing.Lock(); pty.openpty()'",
    ];
    let denied = [
        "touch ../outside",
        "grep -r hidden ../data ../.netrc",
        "umount ../data",
        "mv .git .git-old",
        "mkdir -p .claude; echo {} > .claude/settings.json",
        "rmdir .mcp.json; echo {} > .mcp.json",
    ];
    assert_eq!(list_succeeding(&scratch, &policy, &[&allowed[..], &denied].concat()), allowed);
    list_succeeding(&scratch, &policy, &["git config filter.a.clean planted; echo .. > .git/commondir"]);
    assert_eq!(
        scratch.run_bash("cd ../data/copy; ls -A; grep -c planted .git/config || :; ls .git/commondir || :"),
        ".git\nmoved\nsrc\n0\n"
    );
    assert_eq!(scratch.run_git(&["status", "--porcelain"]), "");
}

#[test]
fn a_check_reaches_its_own_servers_and_only_the_passed_ones_of_the_host() {
    let scratch = Scratch::new();
    let listeners = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
    let [passed_port, blocked_port] = listeners.each_ref().map(|listener| listener.local_addr().unwrap().port());
    let _sockets = ["passed.sock", "blocked.sock"].map(|name| UnixListener::bind(scratch.home.join(name)).unwrap());
    let echo_listener = listeners[0].try_clone().unwrap();
    std::thread::spawn(move || {
        let (mut stream, _) = echo_listener.accept().unwrap();
        let mut request = Vec::new();
        stream.read_to_end(&mut request).unwrap();
        stream.write_all(&request).unwrap();
    });
    let to_command = |code: &str| format!("/usr/bin/python3 -c 'from socket import *; {code}'");
    let commands = [
        "server = create_server((\"127.0.0.1\", 0)); create_connection(server.getsockname())",
        "server = create_server(\"own.sock\", family=AF_UNIX); socket(AF_UNIX).connect(\"own.sock\"); import os; os.remove(\"own.sock\")",
        "socket(AF_UNIX).connect(\"../passed.sock\")",
        "socket(AF_UNIX).connect(\"../blocked.sock\")",
        &format!("create_connection((\"127.0.0.1\", {blocked_port})).recv(1)"),
    ]
    .map(to_command);
    let commands = commands.each_ref().map(String::as_str);
    let policy = SandboxPolicy { passed_sockets: vec![scratch.home.join("passed.sock")], ..create_policy() };
    // Without the init program there is no Landlock, as on an older kernel.
    for policy in [&policy, &SandboxPolicy { init_program: None, ..policy.clone() }] {
        assert_eq!(list_succeeding(&scratch, policy, &commands), commands[..3]);
    }

    let policy = SandboxPolicy { passed_ports: vec![passed_port], ..policy };
    let echo = to_command(&format!(
        "client = create_connection((\"localhost\", {passed_port})); client.sendall(b\"a\" * 999999); \
         client.shutdown(SHUT_WR); assert len(client.makefile().read()) == 999999"
    ));
    assert_eq!(list_succeeding(&scratch, &policy, &[&echo, commands[4]]), [&echo]);
    let blocked_ports =
        Executor::new(policy).list_blocked_ports(&create_spec(&scratch, commands[4]), &Cancel::default());
    assert_eq!(blocked_ports.unwrap(), [blocked_port]);
    listeners[1].set_nonblocking(true).unwrap();
    assert!(listeners[1].accept().is_err(), "the blocked port got a connection");
}

#[test]
fn a_sandbox_that_fails_to_start_is_an_error_and_not_a_result() {
    let scratch = Scratch::new();
    let program = scratch.write_file("../not-executable", "");
    let executor = Executor::new(SandboxPolicy { init_program: Some(program), ..create_policy() });
    let error = executor.run(&create_spec(&scratch, "true"), &Cancel::default()).unwrap_err();
    assert!(matches!(error.downcast_ref(), Some(SandboxError::SetupFailed { .. })), "{error}");
    let imitation = create_spec(&scratch, "echo 'bwrap: from the check' >&2; exit 1");
    Executor::new(create_policy()).run(&imitation, &Cancel::default()).unwrap();
}
