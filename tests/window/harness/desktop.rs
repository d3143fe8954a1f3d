//! An X server, a session bus and a window manager for one test.

use std::ffi::OsStr;
use std::io::{BufRead, BufReader};
use std::ops::Deref;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;

use longrun_testkit::{CommandOutput, Scratch, Value, get_binary_path};

/// Has no service directories, so D-Bus activates nothing: only the daemons that a test starts are present.
const BUS_CONFIG: &str = r#"<busconfig><type>session</type><listen>unix:tmpdir=/tmp</listen>
<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>"#;

/// A [`Scratch`] whose commands have the desktop's environment. Dropping it terminates every process that it spawned.
pub struct Desktop {
    scratch: Scratch,
    pub display: String,
    variables: Vec<(&'static str, String)>,
    children: Mutex<Vec<Child>>,
}

impl Desktop {
    pub fn new() -> Self {
        let mut desktop =
            Self { scratch: Scratch::new(), display: String::new(), variables: Vec::new(), children: Mutex::default() };
        let runtime_directory = desktop.root.join("run");
        longrun_host::fs::create_private_directory(&runtime_directory).unwrap();
        desktop.set_env("XDG_RUNTIME_DIR", runtime_directory.display());
        desktop.set_env("NO_AT_BRIDGE", 1);
        desktop.set_env("GSETTINGS_BACKEND", "memory");
        // Without a GPU, WebKit emulates compositing, which is several times slower.
        desktop.set_env("WEBKIT_DISABLE_COMPOSITING_MODE", 1);
        desktop.set_env("WEBKIT_DISABLE_DMABUF_RENDERER", 1);

        let xvfb_arguments = ["-displayfd", "1", "-screen", "0", "1680x1050x24", "-nolisten", "tcp", "-noreset"];
        desktop.display =
            format!(":{}", desktop.spawn_and_read_address(desktop.build_command("Xvfb").args(xvfb_arguments)));
        desktop.set_env("DISPLAY", desktop.display.clone());
        let config = desktop.write_file(desktop.root.join("bus.conf"), BUS_CONFIG);
        let bus_address = desktop.spawn_and_read_address(
            desktop.build_command("dbus-daemon").arg("--print-address").arg("--config-file").arg(config),
        );
        desktop.set_env("DBUS_SESSION_BUS_ADDRESS", bus_address);
        desktop.spawn(&mut desktop.build_command("openbox"));
        desktop
    }

    /// Sets an environment variable for all later commands, including the app.
    pub fn set_env(&mut self, name: &'static str, value: impl ToString) {
        self.variables.push((name, value.to_string()));
    }

    pub fn build_command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = self.scratch.build_command(program);
        command.envs(self.variables.iter().cloned());
        command
    }

    pub fn build_longrun_command(&self) -> Command {
        self.build_command(get_binary_path("longrun"))
    }

    /// Spawns `command` for the lifetime of the desktop and returns its pid. A failed test prints its output.
    pub fn spawn(&self, command: &mut Command) -> u32 {
        self.spawn_child(command.stdout(self.open_log()), |child| child.id())
    }

    pub fn kill_process(&self, pid: u32) {
        CommandOutput::capture(self.build_command("kill").args(["-KILL", &pid.to_string()])).assert_exit_code(0);
    }

    fn get_log_path(&self) -> PathBuf {
        self.root.join("desktop.log")
    }

    fn open_log(&self) -> std::fs::File {
        std::fs::File::options().create(true).append(true).open(self.get_log_path()).unwrap()
    }

    /// Spawns a server and returns its first output line, which is its address once it is ready.
    fn spawn_and_read_address(&self, command: &mut Command) -> String {
        let output = self.spawn_child(command.stdout(Stdio::piped()), |child| child.stdout.take().unwrap());
        BufReader::new(output).lines().next().unwrap_or_else(|| panic!("{command:?} did not start")).unwrap()
    }

    fn spawn_child<T>(&self, command: &mut Command, extract: impl FnOnce(&mut Child) -> T) -> T {
        let spawn_result = command.stderr(self.open_log()).process_group(0).spawn();
        let mut child = spawn_result.unwrap_or_else(|error| panic!("{command:?}: {error}"));
        let extracted = extract(&mut child);
        self.children.lock().unwrap().push(child);
        extracted
    }

    /// Runs outlive the app, so a failed test would otherwise leave them running.
    fn stop_live_runs(&self) {
        let status_output = self.build_longrun_command().args(["status", "--json"]).output();
        let runs: Vec<Value> =
            status_output.ok().and_then(|output| serde_json::from_slice(&output.stdout).ok()).unwrap_or_default();
        let is_live = |run: &&Value| ["running", "paused", "waiting"].iter().any(|state| run["state"] == *state);
        for run_directory in runs.iter().filter(is_live).filter_map(|run| run["run"].as_str()) {
            let _ = self.build_longrun_command().args(["stop", run_directory]).output();
        }
    }
}

impl Deref for Desktop {
    type Target = Scratch;

    fn deref(&self) -> &Scratch {
        &self.scratch
    }
}

impl Drop for Desktop {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("--- the desktop's log\n{}", std::fs::read_to_string(self.get_log_path()).unwrap_or_default());
        }
        self.stop_live_runs();
        for mut child in self.children.get_mut().unwrap().drain(..).rev() {
            let _ = Command::new("kill").args(["-TERM", "--", &format!("-{}", child.id())]).output();
            let _ = child.wait();
        }
    }
}
