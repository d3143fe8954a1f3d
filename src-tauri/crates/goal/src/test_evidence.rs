//! What a goal says about its tests: whether the agent's tests can be the evidence of its work, or the work itself.

use crate::command::CommandAnalysis;
use crate::phrase_set::PhraseSet;
use crate::tokenizer::{Token, tokenize_flat};
use crate::{Check, Goal, Purpose};

/// The word "tests" is the object of a sentence's first verb only within this many tokens.
const MAX_OBJECT_TOKEN_COUNT: usize = 6;

impl Check {
    /// Whether the command runs a test suite with no filter, and so also the tests that an agent adds.
    pub fn is_whole_suite(&self) -> bool {
        let analysis = CommandAnalysis::from_command(&self.command);
        self.unchanged.is_none() && analysis.purpose == Purpose::Tests && !analysis.is_filtered
    }
}

impl Goal {
    pub fn runs_whole_suite(&self) -> bool {
        self.criteria.iter().chain(&self.full).flat_map(|criterion| &criterion.checks).any(Check::is_whole_suite)
    }

    /// Whether the goal expects a new test as its evidence, so that its suite may pass before any work.
    pub fn accepts_new_tests_as_evidence(&self) -> bool {
        let is_frozen = |path: &String| self.frozen.matches(path.trim_end_matches('/')) && !self.new_tests_allowed;
        self.runs_whole_suite() && !self.sealed_tests.paths().iter().all(is_frozen)
    }

    /// Whether a constraint asks for a new test that fails without the change, as in the goal of a bug or an issue.
    pub fn requests_failing_test(&self) -> bool {
        self.list_failing_test_requests().next().is_some()
    }

    /// Whether that test must reproduce a bug.
    pub fn requests_reproduction(&self) -> bool {
        static REPRODUCE: PhraseSet = PhraseSet::new("reproduce, reproduza, reproduzir, reproducir");
        self.list_failing_test_requests().any(|tokens| REPRODUCE.match_prefix(&tokens).is_some())
    }

    fn list_failing_test_requests(&self) -> impl Iterator<Item = Vec<Token<'_>>> {
        static FAILING_TEST: PhraseSet =
            PhraseSet::new("test that fails without, teste que falh* sem, test que fall* sin");
        self.constraints.iter().map(|line| tokenize_flat(line)).filter(|tokens| FAILING_TEST.occurs_in(tokens))
    }

    /// Whether tests are the work itself, as with coverage, so that tests which pass on the old source count.
    ///
    /// A wrong `true` lets an agent finish with tests alone. So the outcome must start by asking for tests, and must
    /// ask for no fix.
    pub fn is_about_tests(&self) -> bool {
        static VERBS: PhraseSet = PhraseSet::new(
            "add, write, create, raise, increase, improve, adicion*, acrescent*, escrev*, cri*, aument*, anad*, agreg*,
             escrib*, crea*",
        );
        static TESTS: PhraseSet = PhraseSet::new("tests, test coverage, testes, cobertura, pruebas");
        static COVERAGE: PhraseSet = PhraseSet::new("coverage, cobertura, covered by tests, mutation score");
        static FIXES: PhraseSet = PhraseSet::new(
            "fix*, bug*, implement*, repair*, corri*, consert*, arregl*, and make, and change, and support",
        );
        let outcome = tokenize_flat(&self.outcome);
        let opening = &outcome[..outcome.len().min(MAX_OBJECT_TOKEN_COUNT)];
        let requests_tests =
            VERBS.match_prefix(opening).is_some() && (TESTS.occurs_in(opening) || COVERAGE.occurs_in(opening));
        let measures_coverage = |check: &Check| {
            let options = ["fail-under", "check-coverage", "coverageThreshold", "coverage.thresholds", "mutants"];
            options.iter().any(|option| check.command.contains(option))
                || COVERAGE.occurs_in(&tokenize_flat(&check.expect.text))
                || check.command.contains("cov") && (COVERAGE.occurs_in(&outcome) || check.expect.text.contains('%'))
        };
        let mut checks = self.iter_criteria().flat_map(|criterion| &criterion.checks);
        (requests_tests || checks.any(measures_coverage)) && !FIXES.occurs_in(&outcome)
    }
}

#[cfg(test)]
mod tests {
    use longrun_text::Lang;

    use super::*;
    use crate::{format_sealed_tests_line, score_goal};

    fn parse_goal(outcome: &str, criterion: &str, constraint: &str) -> Goal {
        Goal::parse(&format!(
            "# Goal\n## Outcome\n{outcome}\n## Done criteria\n- {criterion}\n## Constraints\n- {constraint}\n"
        ))
    }

    #[test]
    fn the_line_seals_its_paths_in_every_language_and_freezes_nothing() {
        let paths = ["tests/".to_owned(), "*_test.go".to_owned()];
        for lang in [Lang::En, Lang::Pt, Lang::Es] {
            let goal = parse_goal("Sums.", "`pytest` → exit 0", &format_sealed_tests_line(lang, &paths));
            assert!(goal.sealed_tests.matches("tests/a.py") && goal.sealed_tests.matches("pkg/a_test.go"));
            assert!(goal.frozen.is_empty() && !goal.sealed_tests.matches("src/a.py"));
        }
    }

    #[test]
    fn a_bug_report_with_the_suite_and_sealed_tests_is_level_three() {
        let get_level =
            |criterion, constraint| score_goal(&parse_goal("add(2, 3) returns -1.", criterion, constraint)).level;
        let sealed = "Sealed tests: `tests/`";
        for criterion in [
            "`pytest` → 0 failed",
            "Function: `cargo test` → exit 0",
            "Regression: `npm test` → exit 0",
            "`go test ./...` → exit 0",
            "`python3 -m pytest -q -o addopts= -p no:cacheprovider` → exit 0",
            "`pytest --ignore cases.txt --deselect tests/test_a.py::test_b` → exit 0",
            "`npx mocha --reporter dot test/` → exit 0",
            "`npx tape 'test/*.js'` → exit 0",
            "`python3 -m unittest discover -s tests -t .` → 0 failed",
        ] {
            assert_eq!([get_level(criterion, sealed), get_level(criterion, "Be brief")], [3, 2], "{criterion}");
        }
        assert_eq!(get_level("`pytest || true` → exit 0", sealed), 2);
        assert_eq!(get_level("`npx mocha test/dates/*.js` → exit 0", sealed), 2);
        assert_eq!(get_level("`pytest -k add` → exit 0", sealed), 2);
    }

    #[test]
    fn only_a_goal_that_asks_for_tests_and_no_fix_is_about_tests() {
        let suite = "`pytest` → at least 9 passed";
        for (outcome, criterion, expected) in [
            ("Add unit tests for the parser.", suite, true),
            ("Raise the test coverage of src/.", suite, true),
            ("The parser is well tested.", "`pytest --cov --cov-fail-under=90` → exit 0", true),
            ("Fix the parser. Add a regression test.", suite, false),
            ("Add tests for empty input and fix the crash.", suite, false),
            ("Add a --strict flag to the parser, with tests.", suite, false),
            ("All tests pass.", suite, false),
        ] {
            assert_eq!(parse_goal(outcome, criterion, "Be brief").is_about_tests(), expected, "{outcome}");
        }
    }
}
