//! The real Codex and Claude Code against a scripted model, with a scratch home and no network but loopback.
//!
//! Other suites include this file by its path. `scripted_model.py` explains the steps of a script. Linux only.
#![allow(dead_code, reason = "each suite uses a part")]

use std::ffi::OsStr;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use longrun_testkit::{CommandOutput, Scratch, Value, get_binary_path, get_repository_root, json};

pub const AGENT_IDS: [&str; 2] = ["codex", "claude"];

/// An unsigned JWT that expires in 2100, for a ChatGPT Pro account.
const CHATGPT_TOKEN: &str = concat!(
    "eyJhbGciOiJub25lIn0.",
    "eyJleHAiOjQxMDI0NDQ4MDAsImh0dHBzOi8vYXBpLm9wZW5haS5jb20vYXV0aCI6eyJjaGF0Z3B0X3BsYW5fdHlwZSI6InBybyIs",
    "ImNoYXRncHRfYWNjb3VudF9pZCI6ImFjY3QiLCJjaGF0Z3B0X3VzZXJfaWQiOiJ1In19",
    ".unsigned"
);

pub struct Rig {
    /// It owns the network namespace, and exits when its standard input closes.
    model_process: Child,
    directory: PathBuf,
    home: PathBuf,
    /// The model is an HTTPS proxy that answers in place of the vendors' hosts, so no base URL is set.
    is_vendor: bool,
    pub url: String,
    /// Added to the environment of every wrapped command.
    pub variables: Vec<(&'static str, String)>,
}

impl Rig {
    /// Starts the model, and points both agents in the scratch home at it.
    pub fn new(scratch: &Scratch, script: Value) -> Self {
        Self::start_model(scratch, script, false)
    }

    /// Starts the model in place of the vendors' hosts. The agents have no credential until the test adds one.
    pub fn new_vendor(scratch: &Scratch, script: Value) -> Self {
        let rig = Self::start_model(scratch, script, true);
        scratch.write_file("../.codex/config.toml", "features.enable_request_compression = false\n");
        rig
    }

    fn start_model(scratch: &Scratch, script: Value, is_vendor: bool) -> Self {
        let directory = create_model_directory(&scratch.root);
        scratch.write_file(directory.join("script.json"), script.to_string());
        let mut model_process = scratch.build_command("unshare");
        model_process.arg("--net").args(if is_root() { &[][..] } else { &["--map-current-user", "--keep-caps"] });
        model_process.arg("/usr/bin/python3").arg(get_repository_root().join("tests/agents/scripted_model.py"));
        model_process.args(["script.json", "--ledger", "ledger.jsonl", "--dump", "requests"]).current_dir(&directory);
        model_process.args(is_vendor.then_some("--vendor"));
        let mut model_process = model_process.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let port =
            BufReader::new(model_process.stdout.take().unwrap()).lines().next().expect("the model did not start");
        let mut rig = Self {
            model_process,
            directory,
            home: scratch.home.clone(),
            is_vendor,
            url: String::new(),
            variables: Vec::new(),
        };
        AGENT_IDS.into_iter().for_each(|agent| rig.install_agent(agent));
        rig.set_base_url(&format!("http://127.0.0.1:{}", port.unwrap()));
        rig
    }

    /// Puts `agent` on `PATH`. The others stay off it, because `doctor` starts every agent that it finds.
    pub fn install_agent(&self, agent: &str) {
        let program = get_agents_directory().join(agent);
        assert!(program.exists(), "run `npm install` in tests/agents");
        std::fs::create_dir_all(self.directory.join("bin")).unwrap();
        std::os::unix::fs::symlink(program, self.directory.join("bin").join(agent)).unwrap();
    }

    /// Points both agents at another URL in the namespace.
    pub fn set_base_url(&mut self, url: &str) {
        url.clone_into(&mut self.url);
        let config = format!(
            "model_provider = \"scripted\"\n\n[model_providers.scripted]\nname = \"scripted\"\n\
             base_url = \"{url}/v1\"\nwire_api = \"responses\"\nenv_key = \"SCRIPTED_KEY\"\n"
        );
        std::fs::create_dir_all(self.home.join(".claude")).unwrap();
        std::fs::create_dir_all(self.home.join(".codex")).unwrap();
        std::fs::write(self.home.join(".codex/config.toml"), config).unwrap();
    }

    /// Returns a copy of `command` that runs inside the namespace, with the agents on its `PATH` and default streams.
    ///
    /// The spawned child is the program itself, so it has the program's process id.
    pub fn wrap_command(&self, command: &Command) -> Command {
        let mut wrapped = Command::new("nsenter");
        wrapped.args(["--target", &self.model_process.id().to_string(), "--net"]);
        wrapped.args(if is_root() { &[][..] } else { &["--user", "--preserve-credentials"] });
        wrapped.arg(command.get_program()).args(command.get_args()).stdin(Stdio::null());
        wrapped.current_dir(command.get_current_dir().unwrap_or(&self.home));
        let variables: Vec<_> = command.get_envs().filter_map(|(name, value)| Some((name, value?))).collect();
        let path = variables.iter().find(|(name, _)| *name == "PATH").map_or(OsStr::new(""), |(_, path)| path);
        let path =
            std::env::join_paths([self.directory.join("bin")].into_iter().chain(std::env::split_paths(path))).unwrap();
        wrapped.env_clear().env("SHELL", "/bin/bash");
        if self.is_vendor {
            wrapped.env("HTTPS_PROXY", &self.url);
            wrapped.envs(["SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS"].map(|name| (name, self.directory.join("ca.pem"))));
        } else {
            wrapped.envs([
                ("SCRIPTED_KEY", "dummy"),
                ("ANTHROPIC_BASE_URL", &self.url),
                ("ANTHROPIC_API_KEY", "dummy"),
                ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1"),
            ]);
        }
        wrapped.envs(self.variables.clone()).envs(variables).env("PATH", path);
        wrapped
    }

    /// Like [`Scratch::build_command`], inside the namespace.
    pub fn build_command(&self, scratch: &Scratch, program: impl AsRef<OsStr>) -> Command {
        self.wrap_command(&scratch.build_command(program))
    }

    pub fn build_longrun_command(&self, scratch: &Scratch) -> Command {
        self.build_command(scratch, get_binary_path("longrun"))
    }

    pub fn run_longrun(&self, scratch: &Scratch, args: &[&str]) -> CommandOutput {
        CommandOutput::capture(self.build_longrun_command(scratch).args(args))
    }

    /// Replaces the state of the subscription. `account` has fields of `Account` in `scripted_account.py`.
    pub fn set_account(&self, account: &Value) {
        let temp_path = self.directory.join("account.draft");
        std::fs::write(&temp_path, account.to_string()).unwrap();
        std::fs::rename(temp_path, self.directory.join("account.json")).unwrap();
    }

    /// Counts the model calls that were served past the subscription's limit.
    pub fn count_extra_usage_calls(&self) -> usize {
        self.read_ledger().iter().filter(|line| line["is_extra_usage"] == true).count()
    }

    /// Returns the bodies of the model requests, in order.
    pub fn read_requests(&self) -> Vec<String> {
        let read_body =
            |number| std::fs::read_to_string(self.directory.join(format!("requests/{number:03}.json"))).unwrap();
        (1..=self.read_ledger().len()).map(read_body).collect()
    }

    /// Returns the distinct keys and tokens in the headers of all requests, model requests or not.
    pub fn read_credentials(&self) -> Vec<String> {
        let lines = std::fs::read_to_string(self.directory.join("credentials.txt")).unwrap_or_default();
        lines.lines().map(str::to_owned).collect::<std::collections::BTreeSet<_>>().into_iter().collect()
    }

    /// Sums the usage that the model has reported, with the field names of `longrun status`.
    pub fn sum_sent_usage(&self) -> Value {
        let model_calls: Vec<_> = self.read_ledger().into_iter().filter(|line| line["usage"].is_object()).collect();
        let sum_field = |name: &str| model_calls.iter().map(|call| call["usage"][name].as_u64().unwrap()).sum::<u64>();
        json!({
            "model_calls": model_calls.len(),
            "input": sum_field("input"),
            "cache_read": sum_field("cached"),
            "cache_write": sum_field("cache_write"),
            "output": sum_field("output"),
        })
    }

    /// Asserts that `usage` has exactly the tokens that the model has sent.
    #[track_caller]
    pub fn assert_usage_matches(&self, usage: &Value) {
        let mut tokens = usage.clone();
        tokens.as_object_mut().unwrap().remove("compactions");
        assert_eq!(tokens, self.sum_sent_usage());
    }

    fn read_ledger(&self) -> Vec<Value> {
        let lines = std::fs::read_to_string(self.directory.join("ledger.jsonl")).unwrap_or_default();
        lines.lines().filter_map(|line| line.parse().ok()).collect()
    }
}

impl Drop for Rig {
    fn drop(&mut self) {
        drop(self.model_process.stdin.take());
        let _ = self.model_process.wait();
    }
}

/// Returns a step that answers with `value`, in the form in which `agent` gives output that has a schema.
pub fn create_structured_step(agent: &str, value: Value) -> Value {
    match agent {
        "codex" => json!({ "say": value.to_string() }),
        _ => json!({ "tool": "StructuredOutput", "input": value }),
    }
}

/// Signs the scratch home in to a Claude subscription and to ChatGPT.
pub fn write_subscription_logins(scratch: &Scratch) {
    let claude_login = json!({ "claudeAiOauth": {
        "accessToken": "sk-ant-oat01-FAKE-SUBSCRIPTION",
        "refreshToken": "refresh",
        "expiresAt": 4_102_444_800_000_u64,
        "scopes": ["user:inference", "user:profile"],
        "subscriptionType": "max",
    } });
    scratch.write_file("../.claude/.credentials.json", claude_login.to_string());
    let codex_login = json!({
        "auth_mode": "chatgpt",
        "tokens": { "id_token": CHATGPT_TOKEN, "access_token": CHATGPT_TOKEN, "refresh_token": "r", "account_id": "acct" },
        "last_refresh": scratch.run_bash("date --utc +%FT%TZ"),
    });
    scratch.write_file("../.codex/auth.json", codex_login.to_string());
}

fn get_agents_directory() -> PathBuf {
    get_repository_root().join("tests/agents/node_modules/.bin")
}

/// Creates a numbered directory, so that a test can run a second script.
fn create_model_directory(root: &Path) -> PathBuf {
    (1..)
        .map(|number| root.join(format!("model-{number}")))
        .find(|directory| std::fs::create_dir(directory).is_ok())
        .unwrap()
}

fn is_root() -> bool {
    std::os::unix::fs::MetadataExt::uid(&std::fs::metadata("/proc/self").unwrap()) == 0
}
