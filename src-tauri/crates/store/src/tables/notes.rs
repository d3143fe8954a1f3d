//! The table `notes`.

use longrun_model::{NoteId, RunId};
use longrun_text::Result;

use crate::connection::Ledger;

/// A note from the user to the agent, which the runner has not consumed yet.
#[derive(Debug, Clone, PartialEq)]
pub struct Note {
    pub id: NoteId,
    pub text: String,
}

impl Ledger {
    pub fn add_note(&self, run_id: RunId, text: &str) -> Result<()> {
        self.with_transaction(|| self.execute("INSERT INTO notes (run_id, text) VALUES (?, ?)", (run_id.0, text)))
    }

    /// Lists the run's notes, oldest first.
    pub fn list_notes(&self, run_id: RunId) -> Result<Vec<Note>> {
        let sql = "SELECT id, text FROM notes WHERE run_id = ? ORDER BY id";
        self.query_all(sql, [run_id.0], |row| Ok(Note { id: NoteId(row.get(0)?), text: row.get(1)? }))
    }

    pub fn remove_note(&self, note_id: NoteId) -> Result<()> {
        self.execute("DELETE FROM notes WHERE id = ?", [note_id.0])
    }
}
