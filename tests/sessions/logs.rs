//! [`LogBuilder`] writes small logs in each agent's format. The window tests include this file by path.
#![allow(dead_code, reason = "each suite uses a part")]

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use longrun_testkit::{Scratch, Value, json};

pub const AGENTS: [&str; 2] = ["codex", "claude"];

/// Uncached input, cache read, cache write and output.
pub type Tokens = [u64; 4];

#[derive(Clone)]
pub struct LogBuilder {
    pub agent: &'static str,
    pub id: String,
    pub path: PathBuf,
    pub project: PathBuf,
    pub day: &'static str,
    /// The second of the day. Each record advances it by one.
    pub second: u32,
    pub records: Vec<Value>,
}

impl LogBuilder {
    pub fn new(scratch: &Scratch, agent: &'static str, id: &str) -> Self {
        Self::in_project(scratch, agent, id, &scratch.project, "2026-03-01")
    }

    pub fn in_project(scratch: &Scratch, agent: &'static str, id: &str, project: &Path, day: &'static str) -> Self {
        let path = scratch.home.join(match agent {
            "codex" => format!(".codex/sessions/{}/rollout-{day}T10-00-00-{id}.jsonl", day.replace('-', "/")),
            _ => format!(".claude/projects/-project/{id}.jsonl"),
        });
        let id = id.to_owned();
        let path = path.components().collect();
        let project = project.to_owned();
        let mut log = Self { agent, id, path, project, day, second: 36_000, records: Vec::new() };
        if agent == "codex" {
            log.add_record("session_meta", json!({"id": log.id, "cwd": log.project}));
            log.add_event("task_started", json!({"model_context_window": 200_000}));
            log.add_record("turn_context", json!({"model": "gpt-test"}));
        }
        log
    }

    /// Creates the log of a sub-agent of this session.
    pub fn create_subagent_log(&self, scratch: &Scratch, name: &str) -> Self {
        if self.agent == "claude" {
            let path = self.path.with_extension("").join(format!("subagents/agent-{name}.jsonl"));
            return Self { path, records: Vec::new(), ..self.clone() };
        }
        let mut log = Self::in_project(scratch, self.agent, name, &self.project, self.day);
        log.records[0]["payload"]["parent_thread_id"] = json!(self.id);
        log
    }

    /// Creates the log of a Claude Code fork, which starts with a copy of this session's records.
    pub fn create_fork_log(&self, scratch: &Scratch, id: &str) -> Self {
        let mut fork = Self::in_project(scratch, self.agent, id, &self.project, self.day);
        fork.second = self.second;
        fork.records.clone_from(&self.records);
        fork.records.iter_mut().for_each(|record| record["sessionId"] = json!(id));
        fork
    }

    /// For Codex `fields` is the payload, and for Claude Code the rest of the record.
    pub fn add_record(&mut self, kind: &str, mut fields: Value) -> &mut Self {
        self.second += 1;
        let hour = self.second / 3600;
        let minute = self.second / 60 % 60;
        let second = self.second % 60;
        if self.agent == "codex" {
            fields = json!({"payload": fields});
        } else {
            fields["uuid"] = json!(self.generate_record_id());
            fields["sessionId"] = json!(self.id);
            fields["cwd"] = json!(self.project);
        }
        fields["type"] = json!(kind);
        fields["timestamp"] = json!(format!("{}T{hour:02}:{minute:02}:{second:02}.000Z", self.day));
        self.records.push(fields);
        self
    }

    pub fn add_event(&mut self, kind: &str, mut payload: Value) -> &mut Self {
        payload["type"] = json!(kind);
        self.add_record("event_msg", payload)
    }

    /// Sets a field of the latest record.
    pub fn set_field(&mut self, name: &str, value: impl Into<Value>) -> &mut Self {
        self.records.last_mut().unwrap()[name] = value.into();
        self
    }

    pub fn add_user_message(&mut self, text: &str) -> &mut Self {
        self.add_message("user", "user_message", text)
    }

    pub fn add_assistant_message(&mut self, text: &str) -> &mut Self {
        self.add_message("assistant", "agent_message", text)
    }

    fn add_message(&mut self, role: &str, display_event: &str, text: &str) -> &mut Self {
        let message = json!({"type": "message", "role": role, "content": [{"type": "text", "text": text}]});
        match self.agent {
            "codex" => self.add_record("response_item", message).add_event(display_event, json!({"message": text})),
            _ => self.add_record(role, json!({"message": message})),
        }
    }

    pub fn add_command(&mut self, command: &str, output: &str) -> &mut Self {
        let id = self.generate_record_id();
        if self.agent == "codex" {
            let arguments = json!({"cmd": command}).to_string();
            let call = json!({"type": "function_call", "name": "exec_command", "arguments": arguments, "call_id": id});
            let completed_item = json!({"type": "CommandExecution", "id": id, "command": ["bash", "-lc", command]});
            self.add_record("response_item", call).add_event("item_completed", json!({"item": completed_item}));
            return self.add_record("response_item", json!({"type": "function_call_output", "output": output}));
        }
        let call = json!({"type": "tool_use", "id": id, "name": "Bash", "input": {"command": command}});
        self.add_record("assistant", json!({"message": {"content": [call]}}));
        self.add_record("user", json!({"message": {"content": [{"type": "tool_result", "content": output}]}}))
    }

    pub fn add_model_call(&mut self, tokens: Tokens) -> &mut Self {
        self.add_model_call_with_id(&self.generate_record_id(), tokens)
    }

    pub fn add_model_call_with_id(&mut self, id: &str, tokens: Tokens) -> &mut Self {
        match self.agent {
            "codex" => {
                self.add_record("token_usage_record", json!({"response_id": id, "usage": build_codex_usage(tokens)}))
            }
            _ => self.add_record(
                "assistant",
                json!({"message": {"id": id, "model": "claude-test", "usage": build_claude_usage(tokens)}}),
            ),
        }
    }

    /// Adds a Codex `token_count` event.
    pub fn add_token_count(&mut self, measure_total: Tokens, last: Tokens) -> &mut Self {
        let info =
            json!({"total_token_usage": build_codex_usage(measure_total), "last_token_usage": build_codex_usage(last)});
        self.add_event("token_count", json!({"info": info}))
    }

    pub fn add_compaction(&mut self) -> &mut Self {
        match self.agent {
            "codex" => self.add_record("compacted", json!({})).add_event("context_compacted", json!({})),
            _ => self.add_record("system", json!({"subtype": "compact_boundary"})),
        }
    }

    pub fn to_json_lines(&self) -> String {
        self.records.iter().map(|record| format!("{record}\n")).collect()
    }

    /// Writes the file, overwriting it without a rename.
    pub fn write_file(&self) -> &Self {
        std::fs::create_dir_all(self.path.parent().unwrap()).unwrap();
        std::fs::write(&self.path, self.to_json_lines()).unwrap();
        self
    }

    pub fn append_bytes(&self, bytes: impl AsRef<[u8]>) -> &Self {
        std::fs::File::options().append(true).open(&self.path).unwrap().write_all(bytes.as_ref()).unwrap();
        self
    }

    /// Sets the modification time to `days` days ago.
    pub fn set_age_days(&self, days: u64) -> &Self {
        let modified_time = SystemTime::now() - Duration::from_secs(days * 86_400);
        std::fs::File::options().write(true).open(&self.path).unwrap().set_modified(modified_time).unwrap();
        self
    }

    pub fn get_path_text(&self) -> &str {
        self.path.to_str().unwrap()
    }

    fn generate_record_id(&self) -> String {
        format!("{}-{}", self.path.file_name().unwrap().display(), self.second)
    }
}

pub fn build_claude_usage([input, read, write, output]: Tokens) -> Value {
    json!({"input_tokens": input, "cache_read_input_tokens": read, "cache_creation_input_tokens": write, "output_tokens": output})
}

fn build_codex_usage([input, read, write, output]: Tokens) -> Value {
    let total_input = input + read + write;
    json!({"input_tokens": total_input, "cached_input_tokens": read, "cache_write_input_tokens": write, "output_tokens": output, "total_tokens": total_input + output})
}
