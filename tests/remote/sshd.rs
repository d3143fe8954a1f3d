//! [`SshHost`]: a second scratch home behind a real sshd on loopback. Other suites include this file by its path.
//!
//! The test owns the listening socket and starts `sshd -i` for each connection, so it can count, cut and refuse them.
//! The server sees a password file of its own, and the client has its own configuration, so neither reads a real home.
#![allow(dead_code, reason = "each suite uses a part")]

use std::net::{Shutdown, TcpListener, TcpStream};
use std::ops::Deref;
use std::os::fd::OwnedFd;
use std::path::PathBuf;
use std::process::{Child, Command};
use std::sync::{Arc, Mutex};

use longrun_testkit::{CommandOutput, Scratch, Value, get_binary_path, get_repository_root};

/// The `PATH` of a session, unless the test supplies one.
const DEFAULT_PATH: &str = "/usr/bin:/bin";

pub struct SshHost {
    scratch: Scratch,
    port: u16,
    server: Arc<Mutex<Server>>,
}

struct Server {
    command: Command,
    is_accepting: bool,
    is_dropped: bool,
    accepted_count: usize,
    sessions: Vec<(TcpStream, Child)>,
}

impl Deref for SshHost {
    type Target = Scratch;

    fn deref(&self) -> &Scratch {
        &self.scratch
    }
}

impl SshHost {
    /// Returns a host on which Longrun is installed.
    pub fn new() -> Self {
        let host = Self::without_longrun();
        std::os::unix::fs::symlink(get_binary_path("longrun"), host.get_program_path()).unwrap();
        host
    }

    pub fn without_longrun() -> Self {
        let scratch = Scratch::new();
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let port = listener.local_addr().unwrap().port();
        let (root, home) = (scratch.root.display(), scratch.home.display());
        scratch.run_bash(&format!(
            "mkdir -p ~/.local/bin; cd '{root}'
             for key in host_key user_key; do ssh-keygen -q -t ed25519 -N '' -f $key; done
             echo \"[127.0.0.1]:{port} $(cat host_key.pub)\" > known_hosts
             echo 'dev:x:1000:1000::{home}:/bin/bash' > passwd"
        ));
        let client_config = format!(
            "Host box\nHostName 127.0.0.1\nPort {port}\nUser dev\nIdentityFile {root}/user_key\nIdentitiesOnly yes\n\
             IdentityAgent none\nUserKnownHostsFile {root}/known_hosts\nGlobalKnownHostsFile /dev/null\n\
             UpdateHostKeys no\nKexAlgorithms curve25519-sha256\n"
        );
        scratch.write_file(scratch.root.join("ssh_config"), client_config);
        let server = Server {
            command: Command::new("false"),
            is_accepting: true,
            is_dropped: false,
            accepted_count: 0,
            sessions: Vec::new(),
        };
        let host = Self { scratch, port, server: Arc::new(Mutex::new(server)) };
        host.wrap_server(|command| command);
        let server = Arc::clone(&host.server);
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let mut server = server.lock().unwrap();
                if server.is_dropped {
                    break;
                }
                server.accept_connection(stream);
            }
        });
        host
    }

    /// Starts sshd as `wrap_command` returns it, and gives each session the variables of that command.
    pub fn wrap_server(&self, wrap_command: impl FnOnce(Command) -> Command) {
        let sshd = get_repository_root().join(".tools/sshd/usr/sbin/sshd");
        assert!(sshd.exists(), "scripts/test unpacks {}", sshd.display());
        let mut command = self.build_command("bwrap");
        // As root, sshd would need a system account and a directory in /run.
        command.args(["--dev-bind", "/", "/", "--unshare-user", "--uid", "1000", "--gid", "1000", "--ro-bind"]);
        command.arg(self.root.join("passwd")).arg("/etc/passwd").arg(sshd).args(["-i", "-f"]);
        command.arg(self.root.join("sshd_config")).arg("-E").arg(self.root.join("sshd.log")).env("PATH", DEFAULT_PATH);
        let command = wrap_command(command);
        let variables: Vec<_> =
            command.get_envs().filter_map(|(name, value)| Some((name.to_str()?, value?.to_str()?))).collect();
        let assignments: String = variables.iter().map(|(name, value)| format!(" \"{name}={value}\"")).collect();
        let root = self.root.display();
        let config = format!(
            "HostKey {root}/host_key\nAuthorizedKeysFile {root}/user_key.pub\nStrictModes no\nUsePAM no\n\
             PermitUserRC no\nPasswordAuthentication no\nSetEnv{assignments}\n"
        );
        self.write_file(self.root.join("sshd_config"), config);
        // The system's profile replaces `PATH` in a login shell.
        let path = variables.iter().find(|(name, _)| *name == "PATH").unwrap().1;
        self.write_file(self.home.join(".bash_profile"), format!("export PATH='{path}'\n"));
        self.server.lock().unwrap().command = command;
    }

    pub fn get_destination(&self) -> String {
        format!("-F {} box", self.root.join("ssh_config").display())
    }

    pub fn get_program_path(&self) -> PathBuf {
        self.home.join(".local/bin/longrun")
    }

    /// Stores this host in the installation of `client`.
    pub fn add_to(&self, client: &Scratch, name: &str) {
        client.run_longrun(&["host", "add", name, &self.get_destination()]).assert_output_contains("Version");
    }

    /// Breaks every open connection without notifying either end, and returns how many there were.
    pub fn cut_connections(&self) -> usize {
        self.server.lock().unwrap().cut_connections()
    }

    pub fn set_reachable(&self, is_reachable: bool) {
        let mut server = self.server.lock().unwrap();
        server.is_accepting = is_reachable;
        server.cut_connections();
    }

    pub fn count_accepted_connections(&self) -> usize {
        self.server.lock().unwrap().accepted_count
    }

    /// Returns the output of `status --json` on the host itself.
    pub fn list_runs(&self) -> Vec<Value> {
        let output = CommandOutput::capture(self.build_longrun_command().args(["status", "--json"]));
        serde_json::from_str(&output.stdout).unwrap_or_default()
    }
}

impl Server {
    fn accept_connection(&mut self, stream: TcpStream) {
        if !self.is_accepting {
            return;
        }
        stream.set_nodelay(true).unwrap();
        let clone_socket = || OwnedFd::from(stream.try_clone().unwrap());
        let child = self.command.stdin(clone_socket()).stdout(clone_socket()).spawn().unwrap();
        // The command would keep the socket open.
        self.command.stdin(std::process::Stdio::null()).stdout(std::process::Stdio::null());
        self.accepted_count += 1;
        self.sessions.push((stream, child));
    }

    fn cut_connections(&mut self) -> usize {
        let mut open_count = 0;
        for (stream, mut child) in self.sessions.drain(..) {
            open_count += usize::from(child.try_wait().unwrap().is_none());
            let _ = stream.shutdown(Shutdown::Both);
            std::thread::spawn(move || child.wait());
        }
        open_count
    }
}

impl Drop for SshHost {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("--- sshd.log\n{}", std::fs::read_to_string(self.root.join("sshd.log")).unwrap_or_default());
        }
        self.set_reachable(false);
        self.server.lock().unwrap().is_dropped = true;
        let _ = TcpStream::connect(("127.0.0.1", self.port));
        // Runs outlive their connection, so a failed test would otherwise leave them running.
        let is_live = |run: &&Value| ["running", "paused", "waiting"].iter().any(|state| run["state"] == *state);
        for run_directory in self.list_runs().iter().filter(is_live).filter_map(|run| run["run"].as_str()) {
            self.run_longrun(&["stop", run_directory]);
        }
    }
}
