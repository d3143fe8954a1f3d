//! `review`: the register of claims and issues, and the numbered reviews.

use std::path::PathBuf;
use std::process::ExitCode;

use longrun_service::Client;
use longrun_service::operations::{CloseIssue, GetReviewRegister, ListReviews};
use longrun_service::types::{DefaultRun, Review, ReviewRegister};
use longrun_text::{Message, Result};
use serde_json::json;

use crate::locale::{get_key_suffix, translate};
use crate::run_argument::select_run;
use crate::terminal::Terminal;

#[derive(clap::Args)]
pub struct Args {
    run: Option<PathBuf>,
    #[arg(long, value_name = "ISSUE")]
    close: Option<String>,
}

impl Args {
    pub fn execute(self, client: &Client, terminal: &Terminal) -> Result<ExitCode> {
        let run = select_run(client, terminal, self.run, DefaultRun::Started)?;
        if let Some(issue) = self.close {
            client.call(CloseIssue { run: run.clone(), issue })?;
        }
        let register = client.call(GetReviewRegister { run: run.clone() })?;
        let reviews = client.call(ListReviews { run })?;
        let json = json!({ "reviews": reviews, "claims": register.claims, "issues": register.issues });
        terminal.print_result(&json, |_| format_reviews(&register, &reviews))
    }
}

fn format_reviews(register: &ReviewRegister, reviews: &[Review]) -> String {
    if reviews.is_empty() {
        return translate!("cli-review-empty");
    }
    let review_lines = reviews.iter().map(|review| {
        let key = if review.answer.progress { "cli-review-progress" } else { "cli-review-no-progress" };
        translate!(key, number = review.number, cycle = review.round, next = &review.answer.next)
    });
    let claim_lines = register.claims.iter().map(|entry| {
        let history = entry.history.iter().map(|change| {
            let status = Message::new(format!("report-claim-{}", get_key_suffix(change.status)));
            translate!("cli-review-claim-status", status = status, number = change.review)
        });
        let history = history.collect::<Vec<_>>().join(", ");
        translate!("cli-review-claim", id = &entry.claim.id, history = history, text = &entry.claim.statement)
    });
    let issue_lines = register.issues.iter().map(|entry| {
        let key = match (entry.issue.open, entry.issue.blocking) {
            (true, true) => "cli-review-issue-blocking",
            (true, false) => "cli-review-issue-open",
            (false, _) => "cli-review-issue-closed",
        };
        translate!(key, id = &entry.issue.id, text = &entry.issue.text)
    });
    review_lines.chain(claim_lines).chain(issue_lines).collect::<Vec<_>>().join("\n")
}
