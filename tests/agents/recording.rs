//! One session of a real agent, driven directly by the test, without a run.

use std::time::{Duration, Instant};

use longrun_agents::{AgentEvent, AgentSession, LaunchConfig, SessionOutcome, ToolDecision, format_hook_command};
use longrun_host::SandboxPolicy;
use longrun_model::{AgentId, Usage};
use longrun_shell::Action;
use longrun_testkit::{Scratch, Value, get_binary_path, json};

use crate::rig::Rig;

const SESSION_TIMEOUT: Duration = Duration::from_secs(240);

/// Returns a configuration whose program enters the network namespace and drops the test's own environment.
pub fn create_launch_config(agent: &str, scratch: &Scratch, rig: &Rig) -> LaunchConfig {
    let command = rig.build_command(scratch, agent);
    let variables = command.get_envs().filter(|(name, _)| *name != "TMPDIR");
    let assignments = variables.map(|(name, value)| format!("{}={}", name.display(), value.unwrap().display()));
    let argv = [command.get_program()].into_iter().chain(command.get_args()).map(|arg| arg.display().to_string());
    let arguments: Vec<_> = assignments.chain(argv).collect();
    let command_line = format_hook_command(
        Default::default(),
        "env".as_ref(),
        &arguments.iter().map(String::as_str).collect::<Vec<_>>(),
    );
    let inherited = ["TMPDIR", "CLAUDE_CODE_MAX_RETRIES"].map(|name| format!("{name}=\"${name}\"")).join(" ");
    // Another process creates the executable, since `exec` fails with ETXTBSY while a fork of this one has it open.
    let source_path =
        scratch.write_file("../enter.txt", format!("#!/bin/sh\nexec env -i {inherited} {command_line} \"$@\"\n"));
    scratch.run_bash(&format!("install {} ../enter", source_path.display()));
    // The backends read these variables, which must not be the test process's own.
    let env = [("HOME", scratch.home.to_str().unwrap()), ("CLAUDE_CONFIG_DIR", ""), ("ANTHROPIC_BASE_URL", "")];
    LaunchConfig {
        agent: AgentId::from_name(agent).unwrap().into(),
        program: Some(scratch.home.join("enter")),
        working_directory: scratch.project.clone(),
        prompt: "Work.".into(),
        sandbox: SandboxPolicy { hidden_paths: vec![scratch.home.join("data")], ..SandboxPolicy::default() },
        env: env.map(|(name, value)| (name.to_owned(), value.to_owned())).into(),
        state_directory: scratch.home.join("data/state"),
        log_path: Some(scratch.root.join("agent.log")),
        hook_program: get_binary_path("longrun"),
        post_compaction_message: "REREAD-THE-STATE-FILES".into(),
        ..LaunchConfig::default()
    }
}

pub fn start_session(config: LaunchConfig) -> AgentSession {
    config.get_backend().start_session(config).unwrap()
}

#[derive(Debug)]
pub struct SessionRecording {
    pub events: Vec<AgentEvent>,
    pub outcome: SessionOutcome,
}

impl SessionRecording {
    pub fn run_allowing_all(config: LaunchConfig) -> Self {
        Self::run(config, |_, _| ToolDecision::Allow)
    }

    /// Runs a session to its end, with `decide` answering every tool request.
    pub fn run(config: LaunchConfig, decide: impl FnMut(&mut AgentSession, &Action) -> ToolDecision) -> Self {
        Self::from_session(start_session(config), decide)
    }

    pub fn from_session(
        mut session: AgentSession,
        mut decide: impl FnMut(&mut AgentSession, &Action) -> ToolDecision,
    ) -> Self {
        let start_time = Instant::now();
        let mut events = Vec::new();
        loop {
            assert!(start_time.elapsed() < SESSION_TIMEOUT, "the session timed out after {events:#?}");
            match session.next_event(Duration::from_secs(1)) {
                Some(AgentEvent::Ended(outcome)) => {
                    events.extend(session.finish());
                    return Self { events, outcome };
                }
                Some(event) => {
                    if let AgentEvent::ToolRequest { id, action } = &event {
                        let decision = decide(&mut session, action);
                        session.answer_request(id, decision);
                    }
                    events.push(event);
                }
                None => {}
            }
        }
    }

    #[track_caller]
    pub fn assert_completed(self, text: &str) -> Self {
        assert_eq!(self.outcome, SessionOutcome::Completed { text: text.into() }, "{:#?}", self.events);
        self
    }

    pub fn get_session_id(&self) -> Option<String> {
        self.events.iter().find_map(|event| match event {
            AgentEvent::Started { session_id } => Some(session_id.clone()),
            _ => None,
        })
    }

    pub fn sum_usage(&self) -> Value {
        let increments = self.events.iter().filter_map(|event| match event {
            AgentEvent::Usage { usage, .. } => Some(*usage),
            _ => None,
        });
        json!(increments.sum::<Usage>())
    }

    /// Lists the commands for which the agent requested to leave its sandbox.
    pub fn list_sandbox_exits(&self) -> Vec<&str> {
        let commands = self.events.iter().filter_map(|event| match event {
            AgentEvent::ToolRequest { action: Action::LeaveSandbox { command, .. }, .. } => Some(&**command),
            _ => None,
        });
        commands.collect()
    }
}
