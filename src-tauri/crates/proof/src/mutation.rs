//! Mutation testing: measures how many faults the tests detect in the lines that the agent changed. It never rejects the work.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use longrun_git::Snapshots;
use longrun_goal::{Check, Criterion, Purpose};
use longrun_model::{CheckResult, CommandOutput, MutationReport, ProofTerms, Snapshot, SurvivingMutant};
use longrun_syntax::{MutationSite, SourceFile, apply_edits};
use longrun_text::Result;
use longrun_toolchain::reports::has_load_failure;
use similar::{DiffOp, TextDiff};

use crate::check::Checker;
use crate::copy::ScratchCopy;
use crate::execution::CheckLimits;
use crate::paths;
use crate::prove::Proof;
use crate::prove::sides::{Sides, SourceChange, list_project_changes};
use crate::source::pattern;

/// Each mutant costs one run of the tests.
const MAX_MUTANT_COUNT: usize = 30;
/// A mutant that takes this multiple of a check's usual time is in an endless loop, which counts as detected.
const TIMEOUT_FACTOR: u32 = 5;
const MIN_TIMEOUT: Duration = Duration::from_secs(15);
/// Keeps the deadline within the range of `Instant`.
const MAX_BUDGET: Duration = Duration::from_hours(24);
const MAX_DIFF_DURATION: Duration = Duration::from_millis(500);
const MAX_LINE_CHARACTER_COUNT: usize = 200;

struct Mutant<'a> {
    change: &'a SourceChange,
    site: MutationSite,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum MutantOutcome {
    Detected,
    Survived,
    /// It does not compile, so it says nothing about the tests.
    Invalid,
    OutOfTime,
}

impl Checker<'_> {
    /// Returns `None` unless `proof` of `snapshot` has passed in `copy` on the evidence of the agent's own tests.
    pub(crate) fn measure_mutants(
        &self,
        criteria: &[&Criterion],
        terms: &ProofTerms,
        (snapshots, snapshot): (&Snapshots, &Snapshot),
        copy: &ScratchCopy,
        proof: &Proof,
    ) -> Result<Option<MutationReport>> {
        let deciding_commands = &proof.evidence.agent_test_commands;
        let is_due =
            proof.passed && proof.in_place_reason.is_none() && !deciding_commands.is_empty() && terms.mutation_ms > 0;
        let Some(base) = terms.base_snapshot.as_ref().filter(|_| is_due) else { return Ok(None) };
        let mut checks: Vec<(&Check, &CheckResult)> = Vec::new();
        for (criterion, result) in criteria.iter().zip(&proof.results).filter(|(_, result)| !result.is_failure()) {
            for check in &criterion.checks {
                let runs_tests = check.get_purpose() == Purpose::Tests || deciding_commands.contains(&check.command);
                if runs_tests && checks.iter().all(|(other, _)| other.command != check.command) {
                    checks.push((check, result));
                }
            }
        }
        // The first command that fails ends a mutant, so the likeliest and quickest come first.
        checks.sort_by_key(|(check, result)| (!deciding_commands.contains(&check.command), result.ms));
        let changes = list_project_changes(self, snapshots, base, snapshot)?;
        let sides = Sides::split_changes(self, copy, snapshots, Some(base), &changes)?;
        sides.run_mutants(&checks, Duration::from_millis(terms.mutation_ms))
    }
}

impl Sides<'_> {
    /// Runs `checks`, each with its passing result, on mutants of the changed lines until `budget` is spent. Returns
    /// `None` if those lines have no mutation site.
    fn run_mutants(&self, checks: &[(&Check, &CheckResult)], budget: Duration) -> Result<Option<MutationReport>> {
        let deadline = Instant::now() + budget.min(MAX_BUDGET);
        let mutants = self.select_mutants()?;
        let mut untested_count = mutants.len() as u32;
        let mut detected_count = 0;
        let mut survivors = Vec::new();
        for mutant in mutants.iter().take(MAX_MUTANT_COUNT) {
            let SourceChange { path, text, .. } = mutant.change;
            let mutated_text = apply_edits(text, vec![mutant.site.edit.clone()]);
            let overlay = std::iter::once((path, Some(&mutated_text)));
            let outcome = self.copy.with_text_overlay(overlay, || self.run_mutant(path, checks, deadline))?;
            self.remove_bytecode(path);
            match outcome {
                MutantOutcome::OutOfTime => break,
                MutantOutcome::Detected => detected_count += 1,
                MutantOutcome::Survived => survivors.push(SurvivingMutant {
                    path: path.clone(),
                    line: mutant.site.line as u32,
                    original: read_line(text, mutant.site.line),
                    mutated: read_line(&mutated_text, mutant.site.line),
                }),
                MutantOutcome::Invalid => {}
            }
            untested_count -= 1;
        }
        let report = MutationReport::new(detected_count, survivors, untested_count);
        Ok((report != MutationReport::default()).then_some(report))
    }

    /// Orders the mutants so that every changed line gets one before any gets a second.
    fn select_mutants(&self) -> Result<Vec<Mutant<'_>>> {
        let mut ranked_mutants = Vec::new();
        for change in self
            .source_changes
            .iter()
            .filter(|change| !paths::is_vendored(&change.path) && !paths::is_test(&change.path))
        {
            self.checker.cancel.check()?;
            // A mutant can disable the condition that protects other files from such a call.
            let deletes_recursively =
                pattern!(r"rmtree|remove_dir_all|RemoveAll|rm_rf?\b|rm -\w*[rR]|rimraf|\brm(Sync)?\(")
                    .is_match(&change.text);
            let Some(file) = SourceFile::parse(&change.path, &change.text).filter(|_| !deletes_recursively) else {
                continue;
            };
            let changed_lines = list_changed_lines(&change.old_text, &change.text);
            let mut sites = file.list_mutation_sites(|line| changed_lines.contains(&line));
            sites.sort_by_key(|site| site.kind);
            let mut site_counts: BTreeMap<usize, usize> = BTreeMap::new();
            for site in sites {
                let rank = site_counts.entry(site.line).and_modify(|count| *count += 1).or_default();
                ranked_mutants.push(((*rank, site.kind), Mutant { change, site }));
            }
        }
        ranked_mutants.sort_by_key(|(rank, _)| *rank);
        Ok(ranked_mutants.into_iter().map(|(_, mutant)| mutant).collect())
    }

    /// The copy has the mutant at `path`.
    fn run_mutant(&self, path: &str, checks: &[(&Check, &CheckResult)], deadline: Instant) -> Result<MutantOutcome> {
        let checker = self.checker;
        self.remove_bytecode(path);
        // Returns `None` if the budget, and not `timeout`, ended the command.
        let run_command = |command: &str, timeout: Duration| -> Result<Option<CommandOutput>> {
            let remaining = deadline.saturating_duration_since(Instant::now());
            if remaining.is_zero() {
                return Ok(None);
            }
            let limits = CheckLimits { check_timeout: timeout.min(remaining), ..checker.limits };
            let output = self.copy.context.run_command(command, &limits, checker.cancel)?;
            Ok(Some(output).filter(|output| output.cut.is_none() || timeout <= remaining))
        };
        if let Some(command) = &self.copy.build_command {
            match run_command(command, checker.limits.setup_timeout)? {
                None => return Ok(MutantOutcome::OutOfTime),
                Some(output) if output.exit != 0 => return Ok(MutantOutcome::Invalid),
                Some(_) => {}
            }
        }
        for (check, passing_result) in checks {
            let timeout = (Duration::from_millis(passing_result.ms) * TIMEOUT_FACTOR).max(MIN_TIMEOUT);
            let Some(output) = run_command(&check.command, timeout)? else { return Ok(MutantOutcome::OutOfTime) };
            if checker.is_failure(check, &output) {
                let is_invalid = output.has_load_failure() && !has_load_failure(&passing_result.tail);
                return Ok(if is_invalid { MutantOutcome::Invalid } else { MutantOutcome::Detected });
            }
        }
        Ok(MutantOutcome::Survived)
    }

    /// Python reuses bytecode if the source has the same size and second of modification, as most mutants do. Checks
    /// run with `PYTHONDONTWRITEBYTECODE`, which `compileall` and `python -I` ignore.
    fn remove_bytecode(&self, path: &str) {
        let directory = paths::join(paths::parent(path), "__pycache__");
        if path.ends_with(".py") {
            // It need not exist, and a link is removed without being followed.
            let _ = std::fs::remove_dir_all(self.copy.tree.get_absolute_path(&directory));
        }
    }
}

/// Returns the lines of `text`, counted from 1, that `old_text` lacks. A change of indentation does not count.
fn list_changed_lines(old_text: &str, text: &str) -> BTreeSet<usize> {
    let [old_lines, lines] = [old_text, text].map(|text| text.lines().map(str::trim).collect::<Vec<_>>());
    let diff = TextDiff::configure().timeout(MAX_DIFF_DURATION).diff_slices(&old_lines, &lines);
    let changes = diff.ops().iter().filter(|operation| !matches!(operation, DiffOp::Equal { .. }));
    changes.flat_map(DiffOp::new_range).map(|index| index + 1).collect()
}

fn read_line(text: &str, line: usize) -> String {
    text.lines().nth(line - 1).unwrap_or_default().trim().chars().take(MAX_LINE_CHARACTER_COUNT).collect()
}
