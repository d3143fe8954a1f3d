//! Gates: decisions that belong to the user. No answer means no action, and only an explicit approval approves.

use std::path::PathBuf;

use longrun_goal::CriterionId;
use longrun_text::{Lang, Message, msg};
use serde::{Deserialize, Serialize};

use crate::caps::Caps;
use crate::ids::{GateId, RunId, TaskId};
use crate::options::Options;
use crate::path::{ProjectPath, format_path_list};
use crate::proof_terms::{ChangedTestFile, FailedProof, TestChange};
use crate::status::{Cap, RunTotals};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct Gate {
    pub id: GateId,
    pub run: RunId,
    pub run_directory: PathBuf,
    pub run_title: String,
    /// The name of the host that executes the run. `None` for this machine.
    pub host: Option<String>,
    pub opened_at: i64,
    pub subject: GateSubject,
    pub answer: Option<Answer>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum GateSubject {
    /// A command or tool call, held before it runs.
    Command { command: String, directory: PathBuf, rule: String, reason: Message },
    /// The contents of `ask.md`.
    Question { text: String },
    /// Criteria that no command can decide, of the goal or of one task.
    SignOff { task: Option<TaskId>, lines: Vec<SignOffLine> },
    /// Sealed tests fail and the agent's edited ones pass. Approving seals the edits, and denying reverts them.
    TestChange { change: TestChange },
    /// A failure of the proof that the agent cannot change. Approving waives it, on the record.
    Waiver { proof: FailedProof },
    /// A cap was reached. Approving applies `raise`.
    Cap { cap: Cap, reached: Message, offer: Message, raise: Box<Options> },
    /// Approving publishes a done run as a pull request in `repository`, with the user's unpushed `local_paths`.
    Publish { repository: String, local_paths: Vec<ProjectPath> },
    /// A task that the agent proposes.
    Task { task: TaskId, title: String, text: String },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct SignOffLine {
    pub id: CriterionId,
    pub text: String,
    /// The last lines of its command's output, where it has a command.
    pub output: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "snake_case")]
pub enum Choice {
    Approve,
    /// Approve, and permit the same command for the rest of the run.
    Always,
    Deny,
    /// A typed answer, in [`Answer::note`]. It carries no approval.
    Reply,
    /// The run no longer needs an answer. Only Longrun chooses this.
    Withdrawn,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct Answer {
    pub choice: Choice,
    pub note: Option<String>,
    pub time: i64,
}

/// The user's permission to run one exact command in one directory.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Permit {
    pub command: String,
    pub directory: PathBuf,
    /// Valid for the rest of the run, and not only for one use.
    pub is_reusable: bool,
}

impl Choice {
    pub fn is_approval(self) -> bool {
        matches!(self, Self::Approve | Self::Always)
    }

    pub fn describe(self) -> Message {
        match self {
            Self::Approve => msg!("gate-approved"),
            Self::Always => msg!("gate-approved-always"),
            Self::Deny => msg!("gate-denied"),
            Self::Reply => msg!("gate-replied"),
            Self::Withdrawn => msg!("gate-withdrawn"),
        }
    }
}

impl Gate {
    pub fn is_approved(&self) -> bool {
        self.answer.as_ref().is_some_and(|answer| answer.choice.is_approval())
    }

    /// Returns the permit that the answer grants, if it approves a command.
    pub fn get_permit(&self) -> Option<Permit> {
        let GateSubject::Command { command, directory, .. } = &self.subject else { return None };
        let choice = self.answer.as_ref()?.choice;
        let is_reusable = choice == Choice::Always;
        choice.is_approval().then(|| Permit { command: command.clone(), directory: directory.clone(), is_reusable })
    }

    /// Formats the subject and the answer, for `decisions.md`. Returns `None` for an open gate.
    pub fn format_decision(&self, lang: Lang) -> Option<String> {
        let answer = self.answer.as_ref()?;
        let subject_text = match &self.subject {
            GateSubject::Command { command, .. } => command.clone(),
            GateSubject::Task { task, title, .. } => format!("{task}: {title}"),
            GateSubject::SignOff { lines, .. } => {
                lines.iter().map(|line| line.text.as_str()).collect::<Vec<_>>().join("; ")
            }
            GateSubject::TestChange { change } => {
                format_path_list(&change.files.iter().map(|file| &file.path).collect::<Vec<_>>())
            }
            GateSubject::Waiver { proof } => format_messages(&proof.failures, lang, " "),
            subject => subject.format_text(lang),
        };
        let headline = self.subject.get_headline();
        let decision = msg!("gate-decision", what = headline, asked = subject_text, choice = answer.choice.describe());
        let note = answer.note.as_ref().map(|note| format!(" {}", msg!("gate-note", note = note).render(lang)));
        Some(decision.render(lang) + &note.unwrap_or_default())
    }

    /// Formats the decision for the agent, with the instruction to run an approved command.
    pub fn format_agent_message(&self, lang: Lang) -> Option<String> {
        let decision = self.format_decision(lang)?;
        Some(match self.get_permit() {
            Some(_) => format!("{decision} {}", msg!("gate-run-it-now").render(lang)),
            None => decision,
        })
    }
}

impl GateSubject {
    /// Returns the gate that offers to raise `cap`, which `totals` have reached.
    pub fn from_cap(cap: Cap, caps: &Caps, totals: &RunTotals) -> Self {
        let raise = caps.compute_raise(cap, totals);
        Self::Cap { cap, reached: caps.describe(cap), offer: caps.describe_raise(&raise), raise: Box::new(raise) }
    }

    /// Returns the `kind` of `longrun gates --json`.
    pub fn get_kind(&self) -> &'static str {
        match self {
            Self::Command { .. } => "command",
            Self::Question { .. } => "question",
            Self::SignOff { .. } => "sign_off",
            Self::TestChange { .. } => "test_change",
            Self::Waiver { .. } => "waiver",
            Self::Publish { .. } => "publish",
            Self::Cap { .. } => "cap",
            Self::Task { .. } => "task",
        }
    }

    /// Whether no cycle starts and no proof runs until the user has answered.
    pub fn is_blocking(&self) -> bool {
        matches!(self, Self::Question { .. } | Self::TestChange { .. } | Self::Waiver { .. })
    }

    pub fn get_headline(&self) -> Message {
        match self {
            Self::Command { .. } => msg!("gate-command"),
            Self::Question { .. } => msg!("gate-question"),
            Self::SignOff { task: None, .. } => msg!("gate-sign-off"),
            Self::SignOff { task: Some(task), .. } => msg!("gate-sign-off-task", task = task),
            Self::TestChange { .. } => msg!("gate-test-change"),
            Self::Waiver { .. } => msg!("gate-waiver"),
            Self::Publish { .. } => msg!("publish-gate"),
            Self::Cap { .. } => msg!("gate-cap"),
            Self::Task { .. } => msg!("gate-task"),
        }
    }

    /// Formats everything that the user needs in order to decide, as plain text.
    pub fn format_text(&self, lang: Lang) -> String {
        match self {
            Self::Command { command, directory, reason, .. } => {
                let location = msg!("gate-in-folder", folder = directory).render(lang);
                format!("{command}\n{location}\n{}", reason.render(lang))
            }
            Self::Question { text } | Self::Task { text, .. } => text.clone(),
            Self::SignOff { lines, .. } => {
                let format_line =
                    |line: &SignOffLine| format!("{} {}{}", line.id, line.text, indent_output(&line.output));
                lines.iter().map(format_line).collect::<Vec<_>>().join("\n")
            }
            Self::TestChange { change } => {
                let choice = msg!("gate-test-change-choice").render(lang);
                let format_patch = |file: &ChangedTestFile| match file.truncated {
                    true => format!("{}\n… {}\n", file.patch, file.path),
                    false => file.patch.clone(),
                };
                let diff: String = change.files.iter().map(format_patch).collect();
                format!("{}\n{choice}\n\n{}", change.reason.render(lang), diff.trim_end())
            }
            Self::Waiver { proof } => {
                let output = indent_output(&proof.output);
                let choice = msg!("gate-waiver-choice").render(lang);
                format!("{}{output}\n{choice}", format_messages(&proof.failures, lang, "\n"))
            }
            Self::Publish { repository, local_paths } if local_paths.is_empty() => {
                msg!("publish-gate-text", repository = repository).render(lang)
            }
            Self::Publish { repository, local_paths } => {
                let question = msg!("publish-gate-local-files", repository = repository).render(lang);
                format!("{question}\n{}", local_paths.join("\n"))
            }
            Self::Cap { reached, offer, .. } => format!("{} {}", reached.render(lang), offer.render(lang)),
        }
    }
}

/// Starts each line of `output` with a line break and an indent.
fn indent_output(output: &str) -> String {
    output.lines().map(|line| format!("\n    {line}")).collect()
}

fn format_messages(messages: &[Message], lang: Lang, separator: &str) -> String {
    messages.iter().map(|message| message.render(lang)).collect::<Vec<_>>().join(separator)
}

/// Selects the open gates of a run that no longer need an answer.
#[derive(Debug, Clone, PartialEq)]
pub enum GateFilter {
    All,
    Caps,
    GoalSignOff,
    Publishing,
    /// Test changes and waivers, which are about one state of the files.
    ProofDecisions,
    /// The proposal and the sign-off of one task.
    Task(TaskId),
    /// Every task proposal other than these.
    ProposalsExcept(Vec<TaskId>),
}

impl GateFilter {
    pub fn matches(&self, subject: &GateSubject) -> bool {
        match (self, subject) {
            (Self::All, _) | (Self::Caps, GateSubject::Cap { .. }) => true,
            (Self::ProofDecisions, GateSubject::TestChange { .. } | GateSubject::Waiver { .. }) => true,
            (Self::Publishing, GateSubject::Publish { .. }) => true,
            (Self::GoalSignOff, GateSubject::SignOff { task, .. }) => task.is_none(),
            (Self::Task(id), GateSubject::Task { task, .. } | GateSubject::SignOff { task: Some(task), .. }) => {
                id == task
            }
            (Self::ProposalsExcept(ids), GateSubject::Task { task, .. }) => !ids.contains(task),
            _ => false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_explicit_approval_permits_a_command() {
        let get_permit = |choice| {
            let reason = Message::verbatim("");
            let gate = Gate {
                id: GateId(1),
                run: RunId(1),
                run_directory: PathBuf::new(),
                run_title: String::new(),
                host: None,
                opened_at: 0,
                subject: GateSubject::Command {
                    command: "git push".into(),
                    directory: "/p".into(),
                    rule: "".into(),
                    reason,
                },
                answer: Some(Answer { choice, note: Some("yes, approved".into()), time: 0 }),
            };
            gate.get_permit().map(|permit| permit.is_reusable)
        };
        let choices = [Choice::Approve, Choice::Always, Choice::Deny, Choice::Reply, Choice::Withdrawn];
        assert_eq!(choices.map(get_permit), [Some(false), Some(true), None, None, None]);
    }
}
