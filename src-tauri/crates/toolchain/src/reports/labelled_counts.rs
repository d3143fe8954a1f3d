//! The labelled numbers in a summary line: `3 passed, 1 failed` or `Passed: 3, Failed: 1`.

use super::TestCounts;

#[rustfmt::skip]
pub(super) const PASSED_LABELS: &[&str] = &[
    "passed", "passing", "pass", "succeeded", "xpassed", "passaram", "passou", "aprovados", "pasaron", "pasadas",
    "aprobadas",
];
#[rustfmt::skip]
pub(super) const FAILED_LABELS: &[&str] = &[
    "failed", "failing", "fail", "failure", "failures", "error", "errors", "cancelled", "timed", "falhas", "falharam",
    "falhou", "fallos", "fallaron", "fallidas",
];
pub(super) const SKIPPED_LABELS: &[&str] = &[
    "skipped",
    "ignored",
    "pending",
    "todo",
    "xfailed",
    "skip",
    "skips",
    "incomplete",
    "pulados",
    "ignorados",
    "omitidas",
    "omitidos",
];

pub(super) const TOTAL_LABELS: &[&str] =
    &["tests", "test", "testes", "pruebas", "runs", "specs", "spec", "examples", "cases", "checks", "scenarios"];

pub(super) struct LabelledCounts(Vec<(String, u32)>);

/// Returns the lowercase words and numbers of `line`.
pub(super) fn split_tokens(line: &str) -> Vec<String> {
    let tokens = line.trim_end_matches('.').split([' ', ',', ';', '|', ':', '=', '(', ')', '\t']);
    tokens.filter(|token| !token.is_empty()).map(str::to_lowercase).collect()
}

impl LabelledCounts {
    pub fn parse_number_first(line: &str) -> Self {
        let mut tokens = split_tokens(line);
        tokens.retain(|token| !matches!(token.as_str(), "test" | "tests" | "testes" | "pruebas"));
        let parse_pair =
            |pair: &[String]| Some((pair[1].trim_end_matches(['.', '!']).to_owned(), pair[0].parse().ok()?));
        Self(tokens.windows(2).filter_map(parse_pair).collect())
    }

    pub fn parse_label_first(line: &str) -> Self {
        Self(split_tokens(line).windows(2).filter_map(|pair| Some((pair[0].clone(), pair[1].parse().ok()?))).collect())
    }

    pub fn list_labels(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(label, _)| label.as_str())
    }

    pub fn has_any(&self, labels: &[&str]) -> bool {
        self.list_labels().any(|label| labels.contains(&label))
    }

    pub fn sum(&self, labels: &[&str]) -> u32 {
        let matching = self.0.iter().filter(|(label, _)| labels.contains(&label.as_str()));
        matching.fold(0, |sum, (_, count)| sum.saturating_add(*count))
    }

    pub fn to_test_counts(&self) -> TestCounts {
        TestCounts::new(self.sum(PASSED_LABELS), self.sum(FAILED_LABELS), self.sum(SKIPPED_LABELS))
    }

    /// For a summary that does not count passing tests: they are the rest of `total`.
    pub fn to_test_counts_with_total(&self, total: u32) -> TestCounts {
        let TestCounts { failed, skipped, .. } = self.to_test_counts();
        TestCounts::new(total.saturating_sub(failed).saturating_sub(skipped), failed, skipped)
    }
}
