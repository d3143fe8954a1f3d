//! [`Description`]: the text of a pull request, from the run's goal and receipt.
//!
//! Its readers may not know Longrun, so its messages use no product term and do not address the run's user.
//! Everything that an agent, a test or an issue wrote is escaped, and no output of a command is included.

use std::collections::BTreeSet;

use longrun_forge::markdown::{escape_text, format_code_block, format_inline_code, format_title, truncate_body};
use longrun_model::{CheckResult, CommandOutput, CommitId, GateSubject, Run, TestChange};
use longrun_runner::delivery::select_subject;
use longrun_runner::load_sealed_goal;
use longrun_sessions::redact_secrets;
use longrun_store::{Decider, Receipt, ReceiptLine, RunIssue};
use longrun_text::{Lang, Message, Result, msg};

use super::destination::ForgeRemote;
use super::error::PublishError;
use crate::Service;

// With the template, these stay below the 65,536 characters that GitHub accepts in a pull request's body.
const MAX_OUTCOME_CHARS: usize = 8_000;
const MAX_PROOF_CHARS: usize = 36_000;
const MAX_PATCH_CHARS: usize = 3_000;
const MAX_LISTED_TEST_COUNT: usize = 30;

pub(super) struct Description {
    pub title: String,
    pub outcome: String,
    pub proof: String,
    /// The line that closes the run's issue.
    pub closing_line: Option<String>,
    /// The description of the commit status.
    pub status: String,
}

struct ProofFacts<'a> {
    receipt: &'a Receipt,
    commit: &'a CommitId,
    /// The tests that failed in the baseline, in a check that passes now.
    fixed_tests: BTreeSet<String>,
    approved_changes: Vec<TestChange>,
    lang: Lang,
}

impl Description {
    pub fn load(service: &Service, run: &Run, base: &ForgeRemote, commit: &CommitId) -> Result<Self> {
        let ledger = &service.ledger;
        let goal = load_sealed_goal(service, run)?;
        let receipt = ledger.find_receipt(run.id)?.ok_or(PublishError::NotProved)?;
        let approved_gates = ledger.list_gates(run.id)?.into_iter().filter(|gate| gate.is_approved());
        let approved_changes = approved_gates.filter_map(|gate| match gate.subject {
            GateSubject::TestChange { change } => Some(change),
            _ => None,
        });
        let facts = ProofFacts {
            receipt: &receipt,
            commit,
            fixed_tests: list_fixed_tests(&ledger.get_baseline(run.id)?, &receipt.proof.results),
            approved_changes: approved_changes.collect(),
            lang: goal.lang,
        };
        let outcome: Vec<_> = redact_secrets(goal.outcome.trim()).lines().map(format_inline_text).collect();
        Ok(Self {
            title: format_title(&redact_secrets(&select_subject(&goal, &run.get_name()))),
            outcome: truncate_body(&outcome.join("\n"), MAX_OUTCOME_CHARS),
            proof: truncate_body(&facts.format_proof(), MAX_PROOF_CHARS),
            closing_line: ledger.find_run_issue(run.id)?.map(|issue| format_closing_line(&issue, base)),
            status: describe_status(&receipt).render(goal.lang),
        })
    }
}

impl ProofFacts<'_> {
    fn format_proof(&self) -> String {
        let Self { receipt, lang, .. } = *self;
        let render = |message: &Message| format_inline_text(&redact_secrets(&message.render(lang)));
        let format_section = |title: Message, mut items: Vec<String>| {
            items.extend(items.is_empty().then(|| render(&msg!("receipt-nothing"))));
            let list: String = items.iter().map(|item| format!("- {item}\n")).collect();
            format!("\n### {}\n\n{list}", render(&title))
        };
        let format_criterion = |line: &ReceiptLine| {
            let symbol = if is_decided_by_command(line) { '✓' } else { '○' };
            format!(
                "{symbol} {}: {} ({})",
                line.id,
                format_inline_text(&line.text),
                render(&line.decided_by.describe())
            )
        };
        let proof = &receipt.proof;

        let mut evidence: Vec<_> = proof.evidence.findings.iter().map(render).collect();
        evidence.extend(self.fixed_tests.iter().take(MAX_LISTED_TEST_COUNT).map(|name| format_inline_code(name)));
        let omitted_count = self.fixed_tests.len().saturating_sub(MAX_LISTED_TEST_COUNT);
        evidence.extend((omitted_count > 0).then(|| render(&msg!("publish-body-more-tests", count = omitted_count))));

        let mut expectations: Vec<_> = proof.evidence.authorship.iter().map(render).collect();
        let mut patches = String::new();
        for change in &self.approved_changes {
            expectations.push(render(&msg!("publish-body-approved-change", reason = change.reason.clone())));
            for file in &change.files {
                let patch: String = redact_secrets(&file.patch).chars().take(MAX_PATCH_CHARS).collect();
                patches.extend(["\n", &format_code_block(&patch), "\n"]);
            }
        }

        let undecided_lines = receipt.lines.iter().filter(|line| !is_decided_by_command(line));
        let format_undecided = |line: &ReceiptLine| {
            let parts = format_inline_text(&line.undecided.join("; "));
            format!("{}: {parts} ({})", line.id, render(&line.decided_by.describe()))
        };
        let mut unchecked: Vec<_> = undecided_lines.map(format_undecided).collect();
        let describe_waiver = |failure: &Message| render(&msg!("publish-body-waived", failure = failure.clone()));
        unchecked.extend(proof.waived.iter().map(describe_waiver));
        unchecked.extend(proof.mutation.iter().flat_map(|report| &report.survivors).map(|survivor| {
            let location = format_inline_code(&format!("{}:{}", survivor.path, survivor.line));
            format!("{location}: {}", render(&survivor.describe_change()))
        }));

        let mut heading = vec![msg!("publish-body-proved", commit = self.commit.abbreviate())];
        let is_in_place = proof.in_place_reason.is_some();
        heading.push(if is_in_place { msg!("publish-body-in-place") } else { msg!("publish-body-clean-copy") });
        let held_out_count = proof.held_out.passed;
        heading.extend((held_out_count > 0).then(|| msg!("publish-body-held-out", count = held_out_count)));
        [
            heading.iter().map(render).collect::<Vec<_>>().join(" ") + "\n",
            format_section(msg!("publish-body-criteria"), receipt.lines.iter().map(format_criterion).collect()),
            format_section(msg!("publish-body-evidence"), evidence),
            format_section(msg!("publish-body-expectations"), expectations) + &patches,
            format_section(msg!("receipt-unchecked"), unchecked),
        ]
        .concat()
    }
}

fn is_decided_by_command(line: &ReceiptLine) -> bool {
    matches!(line.decided_by, Decider::Command | Decider::Guard)
}

/// A check that passes with failing tests, as one that only forbids new failures does, names no fixed test.
fn list_fixed_tests(baseline: &[CheckResult], results: &[CheckResult]) -> BTreeSet<String> {
    let is_fixed = |old: &&CheckResult| {
        let has_no_failure =
            |new: &CheckResult| !new.is_failure() && new.measures.tests.is_some_and(|counts| counts.failed == 0);
        results.iter().any(|new| new.id == old.id && has_no_failure(new))
    };
    let outputs = baseline.iter().filter(is_fixed).flat_map(|result| &result.outputs);
    outputs.flat_map(CommandOutput::list_failing_tests).map(|name| redact_secrets(&name).into_owned()).collect()
}

fn describe_status(receipt: &Receipt) -> Message {
    let passed = receipt.lines.iter().filter(|line| is_decided_by_command(line)).count();
    let total = receipt.lines.len();
    if receipt.proof.waived.is_empty() {
        msg!("publish-status", passed = passed, total = total)
    } else {
        msg!("publish-status-with-waiver", passed = passed, total = total)
    }
}

/// A forge closes only an issue of its own by a reference. Linear needs its key, and people need the link.
fn format_closing_line(issue: &RunIssue, base: &ForgeRemote) -> String {
    match base.forge.get_address().parse_issue_url(&issue.url) {
        Ok(id) if id.repository == base.repository => format!("Closes #{}", id.number),
        Ok(id) => format!("Closes {id}"),
        Err(_) if issue.reference.contains('#') => format!("Closes {}", issue.url),
        Err(_) => format!("Closes {} (<{}>)", issue.reference, issue.url),
    }
}

/// Returns one line of Markdown in which only the code spans of `text` keep their meaning.
fn format_inline_text(text: &str) -> String {
    if !text.matches('`').count().is_multiple_of(2) || text.contains("``") {
        return escape_text(text);
    }
    let format_part = |(index, part): (usize, &str)| {
        if index % 2 == 1 {
            return format_inline_code(part);
        }
        let words = part.trim();
        let prefix = if index > 0 && part.starts_with(' ') { " " } else { "" };
        let suffix = if !words.is_empty() && part.ends_with(' ') { " " } else { "" };
        format!("{prefix}{}{suffix}", escape_text(words))
    };
    text.split('`').enumerate().map(format_part).collect()
}
