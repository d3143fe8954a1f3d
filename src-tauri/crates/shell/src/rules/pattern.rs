//! Matches a command's arguments without knowing every option of every program.
//!
//! A pattern is a list of words. Each has alternatives separated by `|`, in which `*` is any text.
//!
//! | word | means |
//! |---|---|
//! | `push` | the next operand |
//! | `..` | any number of operands |
//! | `-f\|--force` | this option, anywhere |
//! | `!-n\|local` | no such option or operand, anywhere |

use longrun_toolchain::arguments::is_option;
use longrun_toolchain::wildcard;

/// Options that no common program gives a value, so the operand after one is a real operand.
const SWITCHES: &str = "-q --quiet --silent -v --verbose -y --yes --debug --offline --locked --frozen --no-* --force \
                        --recursive --if-present --global -g -D --save-dev -U --upgrade --";

/// A command's arguments, partitioned into options and operands.
pub(super) struct Arguments<'a> {
    options: Vec<&'a str>,
    /// Each operand, and whether it follows an option and so may be that option's value.
    operands: Vec<(&'a str, bool)>,
}

impl<'a> Arguments<'a> {
    pub fn new(args: &'a [String]) -> Self {
        let mut arguments = Self { options: Vec::new(), operands: Vec::new() };
        let mut follows_option = false;
        for arg in args {
            let is_an_option = is_option(arg);
            if is_an_option {
                arguments.options.push(arg);
            } else {
                // `cargo +nightly publish`
                arguments
                    .operands
                    .push((arg, follows_option || arg.starts_with("+nightly") || arg.starts_with("+stable")));
            }
            follows_option = is_an_option && !arg.contains('=') && !wildcard::matches_any(SWITCHES, arg);
        }
        arguments
    }

    pub fn operands(&self) -> impl DoubleEndedIterator<Item = &'a str> {
        self.operands.iter().map(|(operand, _)| *operand)
    }

    /// Whether one of `names` is given: alone, with a value, or in a cluster such as `-rf`.
    pub fn has_option(&self, names: &str) -> bool {
        self.options.iter().any(|option| {
            let name = option.split_once('=').map_or(*option, |(name, _)| name);
            let is_cluster = option.len() <= 6 && option[1..].chars().all(|character| character.is_ascii_alphabetic());
            let is_in_cluster = |short: &str| {
                is_cluster && short.len() == 2 && short.starts_with('-') && option[1..].contains(&short[1..])
            };
            wildcard::matches_any(names, name)
                || wildcard::matches_any(names, option)
                || names.split('|').any(is_in_cluster)
        })
    }

    /// Whether the command only describes what it would do.
    pub fn is_dry_run(&self) -> bool {
        const DRY_RUN_OPTIONS: &str =
            "--help -help --dry-run --dryrun --dry-run=client --dry-run=server --dry-run=true -WhatIf";
        self.options.iter().any(|option| wildcard::matches_any(DRY_RUN_OPTIONS, option))
            || matches!((&self.options[..], &self.operands[..]), (["--version" | "-V"], []) | ([.., "-h"], []))
            || matches!((&self.options[..], &self.operands[..]), (["-h"], [(_, false)]) | ([], [("help", _), ..]))
    }

    /// Whether the arguments match `pattern`. If `is_exact`, operands beyond the pattern's do not match.
    pub fn matches_pattern<'p>(&self, pattern: impl IntoIterator<Item = &'p str>, is_exact: bool) -> bool {
        let mut expected = Vec::new();
        for word in pattern {
            match word.strip_prefix('!') {
                Some(excluded)
                    if self.has_option(excluded)
                        || self.operands().any(|operand| wildcard::matches_any(excluded, operand)) =>
                {
                    return false;
                }
                Some(_) => {}
                None if is_option(word) && !self.has_option(word) => return false,
                None if is_option(word) => {}
                None => expected.push(word),
            }
        }
        matches_operands(&expected, &self.operands, is_exact)
    }
}

/// Matches `operands` against `expected`. It tracks every reachable prefix length, so it is linear in `operands`.
fn matches_operands(expected: &[&str], operands: &[(&str, bool)], is_exact: bool) -> bool {
    let mut reachable = vec![false; expected.len() + 1];
    reachable[0] = true;
    let skip_gaps = |reachable: &mut [bool]| {
        (0..expected.len()).for_each(|index| reachable[index + 1] |= reachable[index] && expected[index] == "..")
    };
    skip_gaps(&mut reachable);
    for &(operand, may_be_value) in operands {
        for index in (0..=expected.len()).rev() {
            let can_skip = may_be_value || expected.get(index).map_or(!is_exact, |word| *word == "..");
            let is_next = |word: &str| word.split('|').any(|alternative| wildcard::matches(alternative, operand));
            reachable[index] =
                (reachable[index] && can_skip) || (index > 0 && reachable[index - 1] && is_next(expected[index - 1]));
        }
        skip_gaps(&mut reachable);
    }
    reachable[expected.len()]
}
