//! Generates the demo project and its run in the data directory.

use std::path::{Path, PathBuf};

use longrun_git::Git;
use longrun_host::fs;
use longrun_model::{AgentSpec, OnDone, Options, Run};
use longrun_runner::templates::{create_run_directory, render_template, render_template_file};
use longrun_text::{AtPath, Lang, Result};
use longrun_toolchain::arguments::quote_word;

use crate::{Service, locate};

/// The delay after each message of the scripted agent, which gives the user time to read it.
pub const MESSAGE_DELAY_MS: u64 = 2000;

const PROJECT_FILES: [&str; 5] =
    ["slug.sh", "old-slug.sh", "tests/tap.sh", "tests/titles_test.sh", "tests/plain_test.sh"];

/// Creates a new demo project with one run in the `Ready` state.
pub fn create_demo_run(service: &Service, lang: Lang, message_delay_ms: u64) -> Result<Run> {
    let project = create_numbered_directory(&get_demo_root(service))?;
    for name in PROJECT_FILES {
        fs::write(&project.join(name), render_template_file(&format!("demo/project/{name}"), ())?)?;
    }
    let settings = ["user.name=Longrun", "user.email=longrun@localhost", "commit.gpgsign=false"];
    let git = || Git::new(&project).args(settings.iter().flat_map(|setting| ["-c", setting]));
    git().args(["init", "--quiet", "--template=", "--initial-branch=main"]).run()?;
    git().args(["add", "--all", "--force"]).run()?;
    git().args(["commit", "--quiet", "--message", "Add slug.sh and its tests"]).run()?;

    let today = jiff::ZonedDateTime::now().date();
    let run_directory = create_run_directory(&project, "demo", lang, today)?;
    fs::write(
        &run_directory.join("goal.md"),
        render_template(lang, "demo/goal.md", serde_json::json!({ "today": today }))?,
    )?;
    let run = locate::register_run(service, &run_directory)?;
    let quoted_program = quote_word(&service.program.to_string_lossy());
    let command = format!("{quoted_program} demo-agent --lang {} --pace {message_delay_ms}", lang.code());
    let options = Options {
        agent: Some(AgentSpec::from_command(command)),
        on_done: Some(OnDone::PRESELECTED),
        ..Options::default()
    };
    service.ledger.set_options(run.id, &options)?;
    Ok(run)
}

/// Whether [`create_demo_run`] created the project of `run`.
pub fn is_demo(service: &Service, run: &Run) -> bool {
    dunce::canonicalize(get_demo_root(service)).is_ok_and(|root| run.project.parent() == Some(&root))
}

fn get_demo_root(service: &Service) -> PathBuf {
    service.dirs.data.join("demo")
}

/// Creates `practice-N` in `parent`, with the lowest `N` that is unused.
fn create_numbered_directory(parent: &Path) -> Result<PathBuf> {
    fs::create_private_directory(parent)?;
    let mut number = 1;
    loop {
        let directory = parent.join(format!("practice-{number}"));
        match std::fs::create_dir(&directory) {
            Err(error) if error.kind() == std::io::ErrorKind::AlreadyExists => number += 1,
            result => return result.at(&directory).map(|()| directory),
        }
    }
}
