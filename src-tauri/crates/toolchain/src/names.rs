//! Classifies scripts, targets and tasks by name, in English, Portuguese and Spanish.

/// Prefixes of the words in a checker's name. The program under test can have such a name too.
#[rustfmt::skip]
const CHECK_WORD_PREFIXES: &[&str] = &[
    "accept", "assert", "audit", "bench", "compar", "e2e", "eval", "grade", "guard", "judge", "limit", "lint",
    "measure", "regress", "sanity", "scope", "score", "smoke", "test", "valid", "verif",
    "aceit", "alcance", "avali", "chec", "comprob", "comprueb", "confer", "escopo", "probar", "prova", "prueb", "revis",
];
/// Prefixes of words that start with one of [`CHECK_WORD_PREFIXES`] and have an unrelated meaning.
const UNRELATED_WORD_PREFIXES: &[&str] = &["checkout", "checksum", "limiter", "revision", "scoreboard"];
#[rustfmt::skip]
const UNAMBIGUOUS_CHECK_NAMES: &[&str] = &[
    "acceptance", "check", "checks", "ci", "e2e", "gate", "qa", "runtests", "selftest", "smoke", "spec", "specs",
    "tests", "typecheck", "unittest", "verify",
    "checa", "checar", "comprobar", "escopo", "verifica", "verificar",
];

#[rustfmt::skip]
const BUILD_WORD_PREFIXES: &[&str] = &[
    "build", "checkstyle", "detekt", "format", "ktlint", "lint", "spotbugs", "spotless",
];
#[rustfmt::skip]
const BUILD_WORDS: &[&str] = &[
    "all", "assemble", "audit", "clippy", "compile", "doc", "docs", "fmt", "package", "tsc", "typecheck", "vet",
];

fn split_words(name: &str) -> Vec<String> {
    name.split(|character: char| !character.is_alphanumeric()).map(str::to_lowercase).collect()
}

fn has_any_prefix(word: &str, prefixes: &[&str]) -> bool {
    prefixes.iter().any(|prefix| word.starts_with(prefix))
}

/// Whether a word of `name` suggests that the script, directory or task evaluates the work.
pub fn is_check_name(name: &str) -> bool {
    split_words(name).iter().any(|word| {
        is_unambiguous_check_name(word)
            || has_any_prefix(word, CHECK_WORD_PREFIXES) && !has_any_prefix(word, UNRELATED_WORD_PREFIXES)
    })
}

/// Whether the whole of `name` is one that checkers have and programs under test do not.
pub fn is_unambiguous_check_name(name: &str) -> bool {
    UNAMBIGUOUS_CHECK_NAMES.contains(&name)
}

/// Whether `name` is that of a task that builds, lints or checks types.
pub fn is_build_name(name: &str) -> bool {
    let words = split_words(name);
    words.iter().any(|word| BUILD_WORDS.contains(&word.as_str()) || has_any_prefix(word, BUILD_WORD_PREFIXES))
        || words.windows(2).any(|pair| pair == ["type", "check"])
}

/// Whether `name` is that of a task that runs tests: `test:unit`, `e2e`, `integrationTest`.
pub(crate) fn is_test_task_name(name: &str) -> bool {
    name.split([':', '-', '_']).any(|word| matches!(word, "test" | "tests" | "nextest" | "e2e" | "spec" | "t"))
        || name.ends_with("Test")
        || name.strip_prefix("test").is_some_and(|rest| rest.starts_with(char::is_uppercase))
}
