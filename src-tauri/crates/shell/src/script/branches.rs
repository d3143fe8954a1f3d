//! Loops and branches. A branch is skipped only if the text proves that it does not run, so `./task.sh test` is not
//! gated by a `deploy` branch in the same script.

use longrun_toolchain::wildcard;

use super::walk::Walker;
use super::{Command, is_literal};
use crate::syntax::{List, Word};

impl Walker {
    pub(super) fn walk_for_loop(&mut self, name: &str, values: Vec<String>, body: &List) {
        const MAX_ITERATION_COUNT: usize = 16;
        if values.is_empty() {
            return self.walk_list(body);
        }
        // Values that can name a path outside the working directory are exempt from `MAX_ITERATION_COUNT`.
        let (escaping_values, local_values): (Vec<_>, Vec<_>) =
            values.into_iter().partition(|value| value.starts_with(['/', '~', '$']) || value.contains(".."));
        for value in local_values.into_iter().take(MAX_ITERATION_COUNT).chain(escaping_values) {
            self.set_variable(name, vec![value]);
            self.walk_list(body);
        }
    }

    /// Walks code that runs an unknown number of times, after which variable values are uncertain.
    pub(super) fn walk_uncertain(&mut self, walk: impl FnOnce(&mut Self)) {
        self.is_certain = false;
        walk(self);
    }

    pub(super) fn walk_if(&mut self, branches: &[(List, List)]) {
        let mut may_have_branched = false;
        for (condition, body) in branches {
            let first_index = self.script.commands.len();
            self.walk_list(condition);
            let condition_value = match &self.script.commands[first_index..] {
                [] if condition.is_empty() => Some(true),
                [test] if self.is_certain => evaluate_comparison(test),
                _ => None,
            };
            if self.walk_branch(condition_value, &mut may_have_branched, body) {
                break;
            }
        }
    }

    pub(super) fn walk_case(&mut self, subject: &Word, branches: &[(Vec<Word>, List)]) {
        let subject = self.expand_unsplit(subject);
        let mut may_have_branched = false;
        for (patterns, body) in branches {
            let patterns: Vec<_> = patterns.iter().map(|pattern| self.expand_unsplit(pattern)).collect();
            let is_plain_pattern = |pattern: &String| is_literal(pattern) && !pattern.contains(['[', '?', '(']);
            let is_known = self.is_certain && is_literal(&subject) && patterns.iter().all(is_plain_pattern);
            let condition_value = is_known.then(|| patterns.iter().any(|pattern| wildcard::matches(pattern, &subject)));
            if self.walk_branch(condition_value, &mut may_have_branched, body) {
                break;
            }
        }
    }

    /// Walks `body` unless `condition_value` is false, and returns whether the later branches are unreachable.
    /// `may_have_branched` records that this or an earlier condition is unknown.
    fn walk_branch(&mut self, condition_value: Option<bool>, may_have_branched: &mut bool, body: &List) -> bool {
        *may_have_branched |= condition_value.is_none();
        if condition_value != Some(false) {
            let previous_state = (self.scope.variables.clone(), self.scope.arguments.clone());
            self.walk_list(body);
            self.is_certain &=
                !*may_have_branched || previous_state == (self.scope.variables.clone(), self.scope.arguments.clone());
        }
        condition_value == Some(true)
    }
}

/// Returns the result of a string comparison such as `[ a = b ]`, if both operands are known.
fn evaluate_comparison(test: &Command) -> Option<bool> {
    let words: Vec<_> = test.argv.iter().map(String::as_str).collect();
    let (["[" | "[[", left, operator, right, _] | ["test", left, operator, right]) = words[..] else { return None };
    let is_known = is_literal(left) && is_literal(right) && !right.contains(['*', '[', '?']);
    (is_known && matches!(operator, "=" | "==" | "!="))
        .then_some(((left == right) != (operator == "!=")) != test.negated)
}
