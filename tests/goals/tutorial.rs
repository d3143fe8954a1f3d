//! Follows `docs/tutorial.md` at a terminal, with the real Codex on a scripted model.
//!
//! - An `sh` block is a script.
//! - In a `console` block, a line that starts with `$ ` is a command, and the lines after it are its whole output. `…`
//!   matches any text. Dates, commit ids and whitespace may differ.
//! - A table whose rows have `<kbd>` keys answers the prompts of the preceding command. The first cell is the text to
//!   wait for, and the code spans and keys of the second are typed.
#![cfg(target_os = "linux")]

use std::path::PathBuf;

use longrun_testkit::{CommandOutput, Scratch, get_binary_path, get_repository_root, json, wait_until};
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use crate::rig::Rig;

const WILDCARD: char = '…';

/// What the model does in its only cycle.
const FIX_SCRIPT: &str = r#"
cat >>tests/test_cart.py <<'EOF'

    def test_quantity(self):
        self.assertEqual(get_total([(2, 3)]), 6)
EOF
sed -i 's/sum(price for/sum(price * quantity for/' cart.py
"#;

#[derive(Default)]
struct Step {
    script: String,
    /// `None` for an `sh` block, whose output the page does not show.
    expected_output: Option<String>,
    /// Each prompt, with the keys to send.
    answers: Vec<(String, String)>,
}

fn parse_steps(page: &str) -> Vec<Step> {
    let mut steps: Vec<Step> = Vec::new();
    let mut events = Parser::new_ext(page, Options::ENABLE_TABLES);
    while let Some(event) = events.next() {
        match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) => {
                let text = join_text(events.by_ref().take_while(|event| *event != Event::End(TagEnd::CodeBlock)));
                match &*language {
                    "sh" => steps.push(Step { script: text, ..Step::default() }),
                    "console" => steps.extend(parse_console_block(&text)),
                    _ => panic!("the test cannot check a `{language}` block"),
                }
            }
            Event::Start(Tag::TableRow) => {
                let mut read_cell =
                    || events.by_ref().take_while(|event| *event != Event::End(TagEnd::TableCell)).collect::<Vec<_>>();
                let prompt = join_text(read_cell());
                if let Some(keys) = parse_keys(&read_cell()) {
                    let prompt = prompt.trim_end_matches(WILDCARD).trim_end().to_owned();
                    steps.last_mut().unwrap().answers.push((prompt, keys));
                }
            }
            _ => {}
        }
    }
    steps
}

fn join_text<'a>(events: impl IntoIterator<Item = Event<'a>>) -> String {
    let get_text = |event| if let Event::Text(text) = event { Some(text.into_string()) } else { None };
    events.into_iter().filter_map(get_text).collect()
}

fn parse_console_block(text: &str) -> Vec<Step> {
    let parse_command = |section: &str| {
        let (script, output) = section.split_once('\n').unwrap_or((section, ""));
        Step { script: script.to_owned(), expected_output: Some(output.to_owned()), answers: Vec::new() }
    };
    text.strip_prefix("$ ").expect("a console block starts with a command").split("\n$ ").map(parse_command).collect()
}

/// Returns `None` if `cell` has no `<kbd>` element.
fn parse_keys(cell: &[Event]) -> Option<String> {
    let key_start = Event::InlineHtml("<kbd>".into());
    let parse_input = |pair: &[Event]| match &pair[1] {
        Event::Code(text) => text.to_string(),
        Event::Text(name) if pair[0] == key_start => match &**name {
            "Enter" => "\r".to_owned(),
            "Ctrl-D" => "\u{4}".to_owned(),
            _ => panic!("unknown key {name}"),
        },
        _ => String::new(),
    };
    cell.contains(&key_start).then(|| cell.windows(2).map(parse_input).collect())
}

/// Removes terminal escape sequences, collapses whitespace, and masks dates and commit ids.
fn normalize_output(text: &str) -> String {
    let mut parts = text.split("\u{1b}[");
    let mut plain_text = parts.next().unwrap_or_default().to_owned();
    plain_text.extend(parts.filter_map(|part| Some(part.split_once(|c: char| c.is_ascii_alphabetic())?.1)));
    let words = plain_text.split_whitespace().map(|word| word.split_inclusive(|c: char| !c.is_alphanumeric()));
    words.map(|tokens| tokens.map(mask_token).collect::<String>()).collect::<Vec<_>>().join(" ")
}

/// `token` is alphanumeric, apart from its last character.
fn mask_token(token: &str) -> String {
    let name = token.trim_end_matches(|character: char| !character.is_alphanumeric());
    let is_commit_id = name.len() >= 7 && name.bytes().all(|byte| byte.is_ascii_hexdigit());
    let is_date_field = name.len() >= 2 && token.ends_with('-') && name.bytes().all(|byte| byte.is_ascii_digit());
    if is_commit_id || is_date_field { token.replacen(name, "#", 1) } else { token.to_owned() }
}

#[track_caller]
fn assert_output_matches(script: &str, output: &str, pattern: &str) {
    // The NUL characters anchor the first and the last part of the pattern.
    let delimit_text = |text| format!("\0{}\0", normalize_output(text));
    let (text, pattern) = (delimit_text(output), delimit_text(pattern));
    let mut remainder = text.as_str();
    for part in pattern.split(WILDCARD).map(str::trim) {
        let Some((_, suffix)) = remainder.split_once(part) else {
            panic!("`{script}` did not print {part:?} where the page shows it:\n{output}");
        };
        remainder = suffix;
    }
}

/// The reader's terminal. Each step gets a new shell, so only the working directory is kept.
struct Terminal {
    rig: Rig,
    scratch: Scratch,
    working_directory: PathBuf,
}

impl Terminal {
    fn run_step(&mut self, step: &Step) -> String {
        let directory_file = self.scratch.root.join("working-directory");
        let script = format!("PATH=$1:$PATH\n{}\nprintf %s \"$PWD\" >\"$2\"", step.script);
        let mut driver = self.scratch.build_terminal_command(&json!(step.answers));
        driver.args(["bash", "-ec", &script, "bash"]).arg(get_binary_path("longrun").parent().unwrap());
        driver.arg(&directory_file).current_dir(&self.working_directory);
        // It is evening in this time zone, so the page's `--stop-by` is never reached.
        let utc_hour = jiff::Timestamp::now().as_second() / 3600 % 24;
        driver.env("TZ", format!("EVE{}", utc_hour - 20)).env("GIT_PAGER", "cat");
        let output = CommandOutput::capture(&mut self.rig.wrap_command(&driver)).assert_exit_code(0);
        self.working_directory = self.scratch.read_file(directory_file).into();
        output.stdout
    }

    fn wait_for_runs_to_end(&self) {
        wait_until("the end of the detached run", || {
            let runs = self.scratch.run_longrun_json(&["status"]);
            runs.as_array().unwrap().iter().all(|run| run["state"] != "running").then_some(())
        });
    }
}

#[test]
fn the_tutorial_takes_a_bug_report_to_an_applied_commit() {
    let scratch = Scratch::new();
    let model_script = json!([{ "shell": FIX_SCRIPT }, { "say": "get_total now multiplies by the quantity." }]);
    let rig = Rig::new(&scratch, model_script);
    let mut terminal = Terminal { rig, working_directory: scratch.home.clone(), scratch };
    for step in parse_steps(&std::fs::read_to_string(get_repository_root().join("docs/tutorial.md")).unwrap()) {
        let output = terminal.run_step(&step);
        println!("$ {}\n{output}", step.script);
        if step.script.contains("--detach") {
            terminal.wait_for_runs_to_end();
        }
        if let Some(pattern) = &step.expected_output {
            assert_output_matches(&step.script, &output, pattern);
        }
    }
    let project = terminal.working_directory.to_str().unwrap();
    assert!(terminal.scratch.run_git(&["-C", project, "show", "HEAD:cart.py"]).contains("price * quantity"));
}
