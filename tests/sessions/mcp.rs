//! Tests `longrun mcp` with a JSON-RPC client on its standard streams.

use std::io::{BufRead, BufReader, Lines, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Stdio};

use longrun_testkit::{Scratch, Value, json};

use crate::logs::LogBuilder;

struct Client {
    server: Child,
    responses: Lines<BufReader<ChildStdout>>,
}

impl Client {
    fn start(scratch: &Scratch, directory: &Path, flags: &[&str]) -> Self {
        let mut command = scratch.build_longrun_command();
        command.arg("mcp").args(flags).current_dir(directory).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut server = command.spawn().unwrap();
        let mut client = Self { responses: BufReader::new(server.stdout.take().unwrap()).lines(), server };
        let initialize_params = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}});
        assert_eq!(client.send_request("initialize", initialize_params)["serverInfo"]["name"], "longrun");
        client.send_message(&json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
        client
    }

    fn send_message(&mut self, message: &Value) {
        writeln!(self.server.stdin.as_ref().unwrap(), "{message}").unwrap();
    }

    fn send_request(&mut self, method: &str, params: Value) -> Value {
        self.send_message(&json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}));
        self.responses.next().unwrap().unwrap().parse::<Value>().unwrap()["result"].take()
    }

    /// Returns the tool's result, or its error message.
    fn call_tool(&mut self, tool: &str, arguments: Value) -> Result<Value, String> {
        let result = self.send_request("tools/call", json!({"name": tool, "arguments": arguments}));
        let text = result["content"][0]["text"].as_str().unwrap();
        if result["isError"] == true { Err(text.to_owned()) } else { Ok(text.parse().unwrap()) }
    }

    fn collect_field(&mut self, tool: &str, arguments: Value, field: &str) -> Vec<Value> {
        self.call_tool(tool, arguments).unwrap().as_array().unwrap().iter().map(|row| row[field].clone()).collect()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        drop(self.server.stdin.take());
        assert!(self.server.wait().unwrap().success() || std::thread::panicking());
    }
}

#[test]
fn search_is_limited_to_the_project_without_all_projects() {
    let scratch = Scratch::new();
    LogBuilder::new(&scratch, "codex", "own")
        .add_user_message("Which bird?")
        .add_assistant_message("heron here")
        .write_file();
    LogBuilder::in_project(&scratch, "claude", "other", &scratch.home.join("other"), "2026-03-02")
        .add_user_message("heron elsewhere")
        .write_file();
    let nested_file = scratch.write_file("src/lib.rs", "");
    let mut project_client = Client::start(&scratch, nested_file.parent().unwrap(), &[]);
    let mut global_client = Client::start(&scratch, &scratch.project, &["--all-projects"]);
    let tools = project_client.send_request("tools/list", json!({}))["tools"].take();
    assert!(tools.as_array().unwrap().iter().all(|tool| tool["annotations"]["readOnlyHint"] == true));

    let heron_query = json!({"query": "heron"});
    assert_eq!(
        project_client.collect_field("search", json!({"query": "heron", "project": "other"}), "snippet"),
        ["heron here"]
    );
    assert_eq!(
        global_client.collect_field("search", heron_query.clone(), "snippet"),
        ["heron elsewhere", "heron here"]
    );
    assert!(
        Client::start(&scratch, &scratch.home, &[]).collect_field("search", heron_query.clone(), "snippet").is_empty()
    );

    let message_ids = global_client.collect_field("search", heron_query, "place");
    assert_eq!(
        project_client.collect_field("read_around", json!({"place": message_ids[1]}), "text"),
        ["Which bird?", "heron here"]
    );
    assert!(project_client.call_tool("read_around", json!({"place": message_ids[0]})).is_err());
    assert!(
        project_client
            .call_tool("search", json!({"query": "heron", "since": "soon"}))
            .unwrap_err()
            .contains("not a date")
    );
}

#[test]
fn run_status_lists_only_the_runs_of_the_project() {
    let scratch = Scratch::new();
    let run = scratch.run_longrun(&["new", ".", "work"]).assert_exit_code(0).stdout;
    let service = longrun_service::Client::new(longrun_host::Dirs::from_home(&scratch.home));
    service.call(longrun_service::operations::RegisterRun { run: scratch.project.join(run.trim()).into() }).unwrap();
    assert_eq!(
        Client::start(&scratch, &scratch.project, &[]).collect_field("run_status", json!({}), "state"),
        ["ready"]
    );
    assert_eq!(Client::start(&scratch, &scratch.root, &[]).call_tool("run_status", json!({})), Ok(json!([])));
}
