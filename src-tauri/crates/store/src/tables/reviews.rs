//! The tables `reviews`, `review_claims` and `review_issues`.

use longrun_model::{Claim, ClaimEntry, Issue, IssueEntry, Review, ReviewRegister, RunId};
use longrun_text::Result;
use rusqlite::Row;

use crate::columns::{Json, Text, read_json, read_text};
use crate::connection::Ledger;

fn read_claim(row: &Row) -> rusqlite::Result<ClaimEntry> {
    let claim = Claim { id: row.get(0)?, statement: row.get(1)?, status: read_text(row, 2)?, evidence: row.get(3)? };
    Ok(ClaimEntry { claim, history: read_json(row, 4)? })
}

fn read_issue(row: &Row) -> rusqlite::Result<IssueEntry> {
    let issue = Issue { id: row.get(0)?, text: row.get(1)?, blocking: row.get(2)?, open: row.get(3)? };
    Ok(IssueEntry { issue, raised_in: row.get(4)?, closed_by_user: row.get(5)? })
}

impl Ledger {
    /// Lists the run's accepted reviews, oldest first.
    pub fn list_reviews(&self, run_id: RunId) -> Result<Vec<Review>> {
        let sql =
            "SELECT number, cycle_number, created_at, snapshot, answer FROM reviews WHERE run_id = ? ORDER BY number";
        self.query_all(sql, [run_id.0], |row| {
            Ok(Review {
                number: row.get(0)?,
                round: row.get(1)?,
                time: row.get(2)?,
                snapshot: read_text(row, 3)?,
                answer: read_json(row, 4)?,
            })
        })
    }

    /// Stores `review`, together with the `register` that results from it.
    pub fn add_review(&self, run_id: RunId, review: &Review, register: &ReviewRegister) -> Result<()> {
        let Review { number, round, time, snapshot, answer } = review;
        self.with_transaction(|| {
            let sql = "INSERT OR REPLACE INTO reviews VALUES (?, ?, ?, ?, ?, ?)";
            self.execute(sql, (run_id.0, number, round, time, snapshot.as_str(), Json(answer)))?;
            self.set_review_register(run_id, register)
        })
    }

    pub fn get_review_register(&self, run_id: RunId) -> Result<ReviewRegister> {
        let select_count = "SELECT number FROM reviews WHERE run_id = ? ORDER BY number DESC LIMIT 1";
        let select_claims =
            "SELECT id, statement, status, evidence, history FROM review_claims WHERE run_id = ? ORDER BY position";
        let select_issues = "SELECT id, text, is_blocking, is_open, first_review_number, is_closed_by_user
                             FROM review_issues WHERE run_id = ? ORDER BY position";
        Ok(ReviewRegister {
            review_count: self.query_optional(select_count, [run_id.0], |row| row.get(0))?.unwrap_or(0),
            claims: self.query_all(select_claims, [run_id.0], read_claim)?,
            issues: self.query_all(select_issues, [run_id.0], read_issue)?,
        })
    }

    /// Stores the claims and issues of `register`, which never loses an entry.
    pub fn set_review_register(&self, run_id: RunId, register: &ReviewRegister) -> Result<()> {
        self.with_transaction(|| {
            for (position, ClaimEntry { claim, history }) in register.claims.iter().enumerate() {
                let Claim { id, statement, status, evidence } = claim;
                let sql = "INSERT OR REPLACE INTO review_claims VALUES (?, ?, ?, ?, ?, ?, ?)";
                self.execute(sql, (run_id.0, id, position, statement, Text(status), evidence, Json(history)))?;
            }
            for (position, IssueEntry { issue, raised_in, closed_by_user }) in register.issues.iter().enumerate() {
                let Issue { id, text, blocking, open } = issue;
                let sql = "INSERT OR REPLACE INTO review_issues VALUES (?, ?, ?, ?, ?, ?, ?, ?)";
                self.execute(sql, (run_id.0, id, position, text, blocking, open, raised_in, closed_by_user))?;
            }
            Ok(())
        })
    }
}
