//! [`MutationReport`]: how well the agent's tests pin the lines that it changed.

use longrun_text::{Message, msg};
use serde::{Deserialize, Serialize};

use crate::time::MINUTE_MS;

/// The default of `Options::mutation_ms`.
pub const DEFAULT_MUTATION_MS: u64 = 5 * MINUTE_MS;

/// A mutant that does not compile is in none of the counts.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct MutationReport {
    pub detected_count: u32,
    /// Ordered by path and line.
    pub survivors: Vec<SurvivingMutant>,
    /// The mutants beyond the limits on time and number.
    pub untested_count: u32,
    /// The summary, then one message for each survivor.
    pub findings: Vec<Message>,
}

/// A change to one line with which every test still passes.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
pub struct SurvivingMutant {
    pub path: String,
    /// Counts from 1, in the proved file.
    pub line: u32,
    /// The line without its indentation.
    pub original: String,
    /// Empty if the mutant removes the line.
    pub mutated: String,
}

impl MutationReport {
    pub fn new(detected_count: u32, mut survivors: Vec<SurvivingMutant>, untested_count: u32) -> Self {
        survivors.sort_by(|left, right| (&left.path, left.line).cmp(&(&right.path, right.line)));
        let report = Self { detected_count, survivors, untested_count, findings: Vec::new() };
        Self { findings: report.list_findings(), ..report }
    }

    fn list_findings(&self) -> Vec<Message> {
        let tested_count = self.detected_count + self.survivors.len() as u32;
        let summary =
            (tested_count > 0).then(|| msg!("mutation-summary", detected = self.detected_count, tested = tested_count));
        let untested = (self.untested_count > 0).then(|| msg!("mutation-untested", count = self.untested_count));
        summary.into_iter().chain(untested).chain(self.survivors.iter().map(SurvivingMutant::describe)).collect()
    }
}

impl SurvivingMutant {
    pub fn describe(&self) -> Message {
        msg!("mutation-survivor", path = &self.path, line = self.line, change = self.describe_change())
    }

    /// Describes the mutant where its line is already shown.
    pub fn describe_change(&self) -> Message {
        match self.mutated.as_str() {
            "" | ";" | "pass" | "nil" | ":" => msg!("mutation-removed", original = &self.original),
            mutated => msg!("mutation-replaced", original = &self.original, mutated = mutated),
        }
    }
}
