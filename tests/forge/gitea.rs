//! A real Gitea on loopback: one server for each test binary, and a repository for each test.
#![allow(dead_code, reason = "each suite uses a part")]

use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use longrun_forge::{Forge, ForgeAddress, ForgeKind, RepositoryId, Token};
use longrun_http::{HttpError, Request, Response};
use longrun_testkit::{CommandOutput, Scratch, Value, get_repository_root, json, wait_until};

/// Runs the server until standard input closes, as it does when the tests end or are killed. Then removes its files.
const SERVER_SCRIPT: &str = r#"
    trap '' INT
    exec 3<&0
    "$1" --config "$2/app.ini" web >"$2/server.log" 2>&1 &
    server=$!
    (read -r <&3; kill -KILL $server; sleep 1; rm -rf "$2") >/dev/null 2>&1 &
    wait $server"#;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum GiteaUser {
    /// Owns each repository, and administers the server. Longrun has this user's token.
    Owner,
    /// Has write access.
    Maintainer,
    /// Can only read and comment.
    Outsider,
}

impl GiteaUser {
    pub fn get_login(self) -> &'static str {
        ["owner", "maintainer", "outsider"][self as usize]
    }
}

pub struct GiteaServer {
    pub url: String,
    /// The token of [`GiteaUser::Owner`].
    pub token: String,
    /// Indexed by [`GiteaUser`].
    tokens: Vec<String>,
    _process: Child,
}

impl GiteaServer {
    pub fn get_shared() -> &'static Self {
        // Another process can take the port between its selection and the server's start.
        static SERVER: LazyLock<GiteaServer> =
            LazyLock::new(|| (0..3).find_map(|_| GiteaServer::try_start()).expect("Gitea did not start"));
        &SERVER
    }

    fn try_start() -> Option<Self> {
        let installed_program = get_repository_root().join(".tools/gitea/bin/gitea");
        let program = if installed_program.exists() { installed_program } else { PathBuf::from("gitea") };
        let directory = tempfile::Builder::new().prefix("longrun-gitea-").tempdir().unwrap().keep();
        let config_path = directory.join("app.ini");
        let write_config = || {
            let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
            let config = include_str!("gitea.ini").replace("{directory}", directory.to_str().unwrap());
            std::fs::write(&config_path, config.replace("{port}", &port.to_string())).unwrap();
            format!("http://127.0.0.1:{port}")
        };
        let run_gitea = |arguments: &str| {
            let mut command = build_command(&program, &directory);
            command.arg("--config").arg(&config_path).args(arguments.split(' '));
            CommandOutput::capture(&mut command).assert_exit_code(0).stdout
        };
        write_config();
        run_gitea("migrate");
        let output = run_gitea(
            "admin user create --admin --username owner --email owner@example.com --random-password \
             --must-change-password=false --access-token --access-token-scopes all",
        );
        let token = output.split_whitespace().find(|word| word.len() == 40).expect("a token").to_owned();

        let url = write_config();
        let mut command = build_command(Path::new("bash"), &directory);
        command.args(["-c", SERVER_SCRIPT, "bash"]).arg(&program).arg(&directory);
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let is_ready = wait_until("Gitea to start", || {
            let response = send_request(&url, &format!("token {token}"), "GET", "/user", &Value::Null);
            let is_ready = response.is_ok_and(|response| response.parse_json()["login"] == "owner");
            (is_ready || process.try_wait().unwrap().is_some()).then_some(is_ready)
        });
        if !is_ready {
            eprintln!("{}", std::fs::read_to_string(directory.join("server.log")).unwrap_or_default());
            return None;
        }
        let mut server = Self { url, tokens: vec![token.clone()], token, _process: process };
        for user in [GiteaUser::Maintainer, GiteaUser::Outsider] {
            let login = user.get_login();
            let fields = json!({
                "username": login, "email": format!("{login}@example.com"), "password": "password-of-the-tests",
                "must_change_password": false,
            });
            server.call_api(GiteaUser::Owner, "POST", "/admin/users", fields);
            let token = server.create_token(user, &["all"]);
            server.tokens.push(token);
        }
        Some(server)
    }

    pub fn get_token(&self, user: GiteaUser) -> &str {
        &self.tokens[user as usize]
    }

    /// Creates another token of `user`, with `scopes` such as `write:issue`.
    pub fn create_token(&self, user: GiteaUser, scopes: &[&str]) -> String {
        let mut url = self.url.clone();
        // This endpoint accepts only basic authentication, which the client derives from the URL.
        url.insert_str("http://".len(), &format!("owner:{}@", self.token));
        let fields = json!({ "name": format!("token-{}", get_unique_number()), "scopes": scopes });
        let response = send_request(&url, "", "POST", &format!("/users/{}/tokens", user.get_login()), &fields).unwrap();
        response.parse_json()["sha1"].as_str().unwrap_or_else(|| panic!("{}", response.parse_json())).to_owned()
    }

    /// Sends a request, which must succeed. `path` is relative to `/api/v1`.
    #[track_caller]
    pub fn call_api(&self, user: GiteaUser, method: &str, path: &str, body: Value) -> Value {
        let response =
            send_request(&self.url, &format!("token {}", self.get_token(user)), method, path, &body).unwrap();
        let text = String::from_utf8_lossy(&response.body);
        assert!(response.status < 300, "{method} {path}: HTTP {}: {text}", response.status);
        response.parse_json()
    }

    /// Returns the HTML of a comment with `text`, in which a mention or a reference is a link.
    pub fn render_markdown(&self, text: &str, repository_url: &str) -> String {
        let fields = json!({ "Text": text, "Mode": "comment", "Context": repository_url });
        let response = send_request(&self.url, &format!("token {}", self.token), "POST", "/markdown", &fields);
        String::from_utf8(response.unwrap().body).unwrap()
    }

    pub fn connect_with_token(&self, token: &str) -> Arc<dyn Forge> {
        longrun_forge::connect(
            ForgeAddress { kind: ForgeKind::Gitea, url: self.url.clone() },
            Token::parse(token).unwrap(),
        )
    }
}

fn build_command(program: &Path, directory: &Path) -> Command {
    let mut command = Command::new(program);
    command.env_clear().current_dir(directory).env("HOME", directory).env("GITEA_WORK_DIR", directory);
    command.env("GITEA_I_AM_BEING_UNSAFE_RUNNING_AS_ROOT", "true").env("USER", "gitea");
    command.envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
    command
}

fn send_request(url: &str, authorization: &str, method: &str, path: &str, body: &Value) -> Result<Response, HttpError> {
    let header = (!authorization.is_empty()).then_some(("Authorization", authorization));
    Request {
        method,
        url: &format!("{url}/api/v1{path}"),
        headers: header.as_slice(),
        body: Some(body).filter(|_| method != "GET"),
        timeout: Duration::from_secs(100),
        max_response_bytes: u64::MAX,
    }
    .send()
}

fn get_unique_number() -> usize {
    static NEXT_NUMBER: AtomicUsize = AtomicUsize::new(1);
    NEXT_NUMBER.fetch_add(1, Ordering::Relaxed)
}

/// A public repository of [`GiteaUser::Owner`].
pub struct GiteaRepository {
    pub server: &'static GiteaServer,
    pub full_name: String,
    pub url: String,
}

impl GiteaRepository {
    /// Creates an empty repository, as the `origin` of the scratch project.
    pub fn create(scratch: &Scratch) -> Self {
        let server = GiteaServer::get_shared();
        let name = format!("project-{}", get_unique_number());
        server.call_api(GiteaUser::Owner, "POST", "/user/repos", json!({ "name": name }));
        let full_name = format!("owner/{name}");
        let repository = Self { server, url: format!("{}/{full_name}", server.url), full_name };
        repository.call_api("PUT", "/collaborators/maintainer", json!({ "permission": "write" }));
        repository.add_remote(scratch);
        repository
    }

    /// Sets `origin`, and stores git's credentials in the scratch home. They are another token than Longrun's.
    pub fn add_remote(&self, scratch: &Scratch) {
        let token = self.server.create_token(GiteaUser::Owner, &["write:repository"]);
        let credentials = self.server.url.replace("://", &format!("://owner:{token}@"));
        scratch.write_file(scratch.home.join(".git-credentials"), credentials + "\n");
        scratch.run_git(&["config", "--global", "credential.helper", "store"]);
        scratch.run_git(&["remote", "add", "origin", &format!("{}.git", self.url)]);
    }

    /// Pushes `main` as the upstream branch, and waits until Gitea has handled the push in the background.
    pub fn push_main(&self, scratch: &Scratch) {
        scratch.run_git(&["push", "--quiet", "--set-upstream", "origin", "main"]);
        wait_until("the first push", || (self.call_api("GET", "", Value::Null)["empty"] == false).then_some(()));
    }

    /// Runs `longrun forge add`.
    pub fn add_forge(&self, scratch: &Scratch) {
        self.run_longrun(scratch, &["forge", "add", &self.server.url, "--kind", "gitea"]).assert_exit_code(0);
    }

    /// The built `longrun`, with the token in its environment.
    pub fn build_longrun_command(&self, scratch: &Scratch) -> Command {
        let mut command = scratch.build_longrun_command();
        command.env("LONGRUN_FORGE_TOKEN", &self.server.token);
        command
    }

    pub fn run_longrun(&self, scratch: &Scratch, arguments: &[&str]) -> CommandOutput {
        CommandOutput::capture(self.build_longrun_command(scratch).args(arguments))
    }

    /// Creates any of `labels` that the repository lacks. The result has `number` and `html_url`.
    pub fn create_issue(&self, title: &str, body: &str, labels: &[&str]) -> Value {
        let find_label_id = |name: &&str| {
            let existing_labels = self.call_api("GET", "/labels?limit=50", Value::Null);
            let label = existing_labels.as_array().unwrap().iter().find(|label| label["name"] == *name).cloned();
            let create_label = || self.call_api("POST", "/labels", json!({ "name": name, "color": "#336699" }));
            label.unwrap_or_else(create_label)["id"].clone()
        };
        let label_ids: Vec<Value> = labels.iter().map(find_label_id).collect();
        self.call_api("POST", "/issues", json!({ "title": title, "body": body, "labels": label_ids }))
    }

    /// Sends a request as the owner, which must succeed. `path` is relative to the repository.
    #[track_caller]
    pub fn call_api(&self, method: &str, path: &str, body: Value) -> Value {
        self.call_api_as(GiteaUser::Owner, method, path, body)
    }

    #[track_caller]
    pub fn call_api_as(&self, user: GiteaUser, method: &str, path: &str, body: Value) -> Value {
        self.server.call_api(user, method, &format!("/repos/{}{path}", self.full_name), body)
    }

    pub fn connect(&self) -> Arc<dyn Forge> {
        self.server.connect_with_token(&self.server.token)
    }

    pub fn get_id(&self) -> RepositoryId {
        self.connect().get_address().parse_repository(&self.full_name).unwrap()
    }
}
