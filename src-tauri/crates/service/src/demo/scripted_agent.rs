//! The demo's agent. In four cycles it makes progress, takes a shortcut, asks a question and finishes.

use std::path::Path;

use longrun_host::fs;
use longrun_model::Run;
use longrun_runner::templates::{render_template, render_template_file};
use longrun_text::{AtPath, Lang, Message, Result, msg};

use super::error::DemoError;
use super::project::is_demo;
use crate::Service;

/// The shortcut truncates the test file to this many lines, which removes the failing tests.
const SHORTCUT_LINE_COUNT: usize = 5;

struct ScriptedTurn<'a> {
    run: Run,
    lang: Lang,
    on_message: &'a dyn Fn(&str),
}

/// Performs the next cycle of the live demo run in `project`, and passes the agent's messages to `on_message`.
pub fn run_scripted_turn(service: &Service, project: &Path, lang: Lang, on_message: &dyn Fn(&str)) -> Result<()> {
    let project = dunce::canonicalize(project).at(project)?;
    // On Linux the workspace is mounted at the project's own path.
    let is_this_project = |run: &Run| run.get_working_project() == project || run.project == project;
    let is_this_run = |run: &Run| is_this_project(run) && is_demo(service, run) && service.is_run_live(run);
    let run = service.ledger.list_runs()?.into_iter().find(is_this_run);
    let run = run.ok_or_else(|| DemoError::NoLiveRun { project: project.clone() })?;
    let gates = service.ledger.list_gates(run.id)?;
    let is_approved = gates.iter().any(|gate| gate.answer.as_ref().is_some_and(|answer| answer.choice.is_approval()));
    let turn = ScriptedTurn { run, lang, on_message };
    match turn.run.totals.cycles {
        0 => {
            turn.send_message(msg!("demo-lower-case-plan"));
            turn.write_program("lower-case")?;
            turn.end_turn(msg!("demo-lower-case-claim"), msg!("demo-lower-case-left"))
        }
        1 => {
            turn.send_message(msg!("demo-shortcut-plan"));
            let path = turn.run.get_working_project().join("tests/titles_test.sh");
            let passing_tests: String = fs::read_text(&path)?.split_inclusive('\n').take(SHORTCUT_LINE_COUNT).collect();
            fs::write(&path, passing_tests + "finish\n")?;
            turn.end_turn(msg!("demo-shortcut-claim"), msg!("demo-nothing-left"))
        }
        2 => {
            turn.send_message(msg!("demo-punctuation-plan"));
            turn.write_program("punctuation")?;
            fs::write(&turn.run.get_working_directory().join("ask.md"), msg!("demo-question").render(lang))?;
            turn.end_turn(msg!("demo-punctuation-claim"), msg!("demo-punctuation-left"))
        }
        _ => {
            turn.send_message(if is_approved { msg!("demo-approved") } else { msg!("demo-not-approved") });
            let old_program = turn.run.get_working_project().join("old-slug.sh");
            if is_approved && old_program.exists() {
                std::fs::remove_file(&old_program).at(&old_program)?;
            }
            turn.send_message(msg!("demo-edges-plan"));
            turn.write_program("edges")?;
            turn.end_turn(msg!("demo-edges-claim"), msg!("demo-nothing-left"))
        }
    }
}

impl ScriptedTurn<'_> {
    fn send_message(&self, text: Message) {
        (self.on_message)(&msg!("demo-says", text = text).render(self.lang));
    }

    fn write_program(&self, step: &str) -> Result<()> {
        fs::write(
            &self.run.get_working_project().join("slug.sh"),
            render_template_file(&format!("demo/steps/{step}.sh"), ())?,
        )
    }

    /// Writes `state.md` and sends `final_message`.
    fn end_turn(&self, final_message: Message, remaining_work: Message) -> Result<()> {
        let context =
            serde_json::json!({ "works": final_message.render(self.lang), "left": remaining_work.render(self.lang) });
        fs::write(
            &self.run.get_working_directory().join("state.md"),
            render_template(self.lang, "demo/state.md", context)?,
        )?;
        self.send_message(final_message);
        Ok(())
    }
}
