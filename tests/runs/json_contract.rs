//! The `--json` fields that the documentation promises. The snapshots hold the first release's values.
//!
//! A value may have more fields than are promised, so each test selects the promised ones. A snapshot changes only
//! together with `docs/cli.md`.

use std::env;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use insta::assert_snapshot;
use longrun_testkit::{Scratch, Value, json};

use crate::step_project::{ADD_STEP, RUN, StepProject};

fn get_usage_shape() -> Value {
    json!({ "model_calls": 0, "input": 0, "cache_read": 0, "cache_write": 0, "output": 0, "compactions": 0 })
}

/// Returns the parts of `value` that `shape` names. An array in `shape` holds the shape of every element.
fn select_fields(value: &Value, shape: &Value) -> Value {
    match shape {
        Value::Array(element_shape) => {
            let elements = value.as_array().unwrap_or_else(|| panic!("expected an array, got {value}"));
            elements.iter().map(|element| select_fields(element, &element_shape[0])).collect()
        }
        Value::Object(field_shapes) => {
            let select_field = |(name, field_shape): (&String, &Value)| {
                let field = value.get(name).unwrap_or_else(|| panic!("no field `{name}` in {value}"));
                (name.clone(), select_fields(field, field_shape))
            };
            field_shapes.iter().map(select_field).collect()
        }
        _ => value.clone(),
    }
}

fn render_fields(scratch: &Scratch, value: &Value, shape: &Value) -> String {
    let mut selected = select_fields(value, shape);
    selected.sort_all_objects();
    let text = format!("{selected:#}").replace(json!(scratch.home).to_string().trim_matches('"'), "~");
    // Only a path contains the home directory, and on Windows its separators are escaped backslashes.
    text.lines()
        .map(|line| if line.contains("\"~") { line.replace(r"\\", "/") } else { line.to_owned() })
        .collect::<Vec<_>>()
        .join("\n")
}

#[test]
fn new() {
    let scratch = Scratch::new();
    scratch.commit_all();
    let created = scratch.run_longrun_json(&["new", ".", "import"]);
    let mut path = created["path"].as_str().unwrap().to_owned();
    assert!(Path::new(&path).join("goal.md").is_file());
    let date_start = path.rfind(MAIN_SEPARATOR).unwrap() + 1;
    path.replace_range(date_start..date_start + "2027-01-01".len(), "DATE");
    let fields = render_fields(&scratch, &json!({ "path": path }), &json!({ "path": 0 }));
    assert_snapshot!(fields);
}

#[test]
fn score() {
    let fixture = StepProject::with_criteria(2, "- [ ] the steps are evenly spaced");
    let shape = json!({ "level": 0, "criteria": [{ "line": 0, "text": 0, "layer": 0, "command": 0 }] });
    let fields = render_fields(&fixture, &fixture.run_longrun_json(&["score", RUN]), &shape);
    assert_snapshot!(fields);
}

#[test]
fn run_and_status() {
    let fixture = StepProject::new(2);
    let values = json!([
        fixture.get_status(),
        fixture.run_agent(ADD_STEP, &["--json", "--max-cycles", "1"]).assert_exit_code(1).parse_json(),
        fixture.get_status(),
        fixture.run_agent("true", &["--json", "--max-cycles", "9", "--stall", "1"]).assert_exit_code(2).parse_json(),
        fixture.run_agent(ADD_STEP, &["--json"]).assert_exit_code(0).parse_json(),
        fixture.get_status(),
    ]);
    let shape = json!([{ "state": 0, "cycles": 0, "usage": get_usage_shape() }]);
    let fields = render_fields(&fixture, &values, &shape);
    assert_snapshot!(fields);
}

#[test]
fn gates_and_watch() {
    let fixture = StepProject::new(1);
    fixture.run_agent("echo 'Left or right?' >$LONGRUN_RUN/ask.md", &["--no-wait"]).assert_exit_code(4);
    let values = json!({
        "gates": fixture.run_longrun_json(&["gates"]),
        "watch": fixture.run_longrun_json(&["watch", "--once"]),
    });
    let shape = json!({ "gates": [{ "id": 0, "run": 0, "kind": 0, "text": 0 }], "watch": [{ "run": 0, "kind": 0 }] });
    let fields = render_fields(&fixture, &values, &shape);
    assert_snapshot!(fields);
}

#[test]
fn measure_and_recall() {
    let scratch = Scratch::new();
    let usage = json!({ "input_tokens": 1, "cache_read_input_tokens": 20, "cache_creation_input_tokens": 300, "output_tokens": 4 });
    let record = json!({
        "type": "assistant", "uuid": "u1", "sessionId": "s1", "cwd": scratch.project, "timestamp": "2026-03-01T10:00:00.000Z",
        "message": { "id": "m1", "model": "claude-test", "usage": usage, "content": [{ "type": "text", "text": "A heron" }] },
    });
    scratch.write_file("../.claude/projects/-project/s1.jsonl", format!("{record}\n"));
    let values = json!({
        "measure": scratch.run_longrun_json(&["measure"]),
        "recall": scratch.run_longrun_json(&["recall", "heron"]),
    });
    let shape = json!({
        "measure": { "sessions": [{}], "total": get_usage_shape() },
        "recall": [{ "time": 0, "agent": 0, "project": 0, "role": 0, "snippet": 0, "file": 0, "line": 0 }],
    });
    let fields = render_fields(&scratch, &values, &shape);
    assert_snapshot!(fields);
}

#[test]
fn error() {
    let fixture = StepProject::new(1);
    let failure = fixture.run_longrun(&["seal", RUN, "--release", "src/base", "--json"]).assert_exit_code(64);
    let fields = render_fields(&fixture, &failure.parse_json(), &json!({ "error": { "message": 0, "remedy": 0 } }));
    assert_snapshot!(fields);
}

/// The messages and the other checks depend on the machine, so only git's result is in the snapshot.
#[test]
fn doctor() {
    let scratch = Scratch::new();
    let mut command = scratch.build_longrun_command();
    // With only git and bash on `PATH`, no agent that is installed on the machine is started.
    let directories = if cfg!(windows) {
        let has_tool = |directory: &PathBuf| ["git.exe", "bash.exe"].iter().any(|name| directory.join(name).exists());
        env::split_paths(&env::var_os("PATH").unwrap()).filter(has_tool).collect()
    } else {
        scratch.run_bash("mkdir ~/bin; ln -s \"$(command -v git)\" \"$(command -v bash)\" ~/bin");
        vec![scratch.home.join("bin")]
    };
    command.env("PATH", env::join_paths(directories).unwrap()).args(["doctor", "--json"]);
    let output = longrun_testkit::CommandOutput::capture(&mut command).parse_json();
    let checks = select_fields(&output, &json!([{ "id": 0, "health": 0, "message": 0, "remedy": 0 }]));
    for check in checks.as_array().unwrap() {
        assert!(["good", "limited", "broken"].contains(&check["health"].as_str().unwrap()), "{check}");
        assert!(check["message"].is_string(), "{check}");
    }
    let git_check = checks.as_array().unwrap().iter().find(|check| check["id"] == "git").unwrap();
    let fields = render_fields(&scratch, git_check, &json!({ "id": 0, "health": 0, "remedy": 0 }));
    assert_snapshot!(fields);
}
