//! Sets of project paths with exceptions, used for frozen paths and allowed paths.

use std::sync::OnceLock;

use globset::{GlobBuilder, GlobMatcher};
use serde::{Deserialize, Serialize};

/// Project-relative files, directories and globs. As in git pathspecs, `*` also matches `/`.
#[derive(Debug, Clone, Default, Serialize, Deserialize, specta::Type)]
pub struct PathRules {
    paths: Vec<String>,
    except: Vec<String>,
    #[serde(skip)]
    compiled: OnceLock<[Vec<Pattern>; 2]>,
}

impl PartialEq for PathRules {
    fn eq(&self, other: &Self) -> bool {
        (&self.paths, &self.except) == (&other.paths, &other.except)
    }
}

impl PathRules {
    pub fn new<S: AsRef<str>>(paths: impl IntoIterator<Item = S>) -> Self {
        Self { paths: merge_normalized(&[], paths), ..Self::default() }
    }

    #[must_use]
    pub fn with_exceptions<S: AsRef<str>>(self, except: impl IntoIterator<Item = S>) -> Self {
        Self { except: merge_normalized(&self.except, except), paths: self.paths, ..Self::default() }
    }

    pub fn paths(&self) -> &[String] {
        &self.paths
    }

    pub fn exceptions(&self) -> &[String] {
        &self.except
    }

    pub fn is_empty(&self) -> bool {
        self.paths.is_empty()
    }

    pub fn extend(&mut self, other: &Self) {
        if other.paths.is_empty() && other.except.is_empty() {
            return;
        }
        *self =
            Self::new(self.paths.iter().chain(&other.paths)).with_exceptions(self.except.iter().chain(&other.except));
    }

    /// Returns these rules plus each bare file name resolved against `run_directory`.
    #[must_use]
    pub fn with_run_directory(&self, run_directory: &str) -> Self {
        let file_names = self.paths.iter().filter(|path| !path.contains(['/', '*']) && *path != ".");
        let mut rules = self.clone();
        rules.extend(&Self::new(file_names.map(|name| format!("{}/{name}", run_directory.trim_end_matches('/')))));
        rules
    }

    pub fn matches(&self, path: &str) -> bool {
        let [paths, except] = self.get_patterns();
        // An explicitly listed path takes precedence over an exception for its ancestor directory.
        let takes_precedence =
            |rule: &Pattern, exception: &Pattern| rule.text != exception.text && exception.matches_path(&rule.text);
        paths.iter().filter(|rule| rule.matches_path(path)).any(|rule| {
            except
                .iter()
                .filter(|exception| exception.matches_path(path))
                .all(|exception| exception.glob.is_none() && rule.glob.is_none() && takes_precedence(rule, exception))
        })
    }

    /// Whether an exception excludes `path`, in which case no freeze may be inferred for it either.
    pub fn is_excepted(&self, path: &str) -> bool {
        self.get_patterns()[1].iter().any(|exception| exception.matches_path(path)) && !self.matches(path)
    }

    /// Whether `path` is listed literally, as opposed to matched by a directory or a glob.
    pub fn lists_path(&self, path: &str) -> bool {
        self.paths.iter().any(|listed| listed == path)
    }

    fn get_patterns(&self) -> &[Vec<Pattern>; 2] {
        self.compiled.get_or_init(|| [&self.paths, &self.except].map(|list| list.iter().map(Pattern::new).collect()))
    }
}

#[derive(Debug, Clone)]
struct Pattern {
    text: String,
    glob: Option<GlobMatcher>,
}

impl Pattern {
    fn new(input: impl AsRef<str>) -> Self {
        let text = input.as_ref().trim_end_matches('/').to_owned();
        let glob = text.contains(['*', '?', '[']).then(|| GlobBuilder::new(&text).build().ok()).flatten();
        Self { glob: glob.map(|glob| glob.compile_matcher()), text }
    }

    fn matches_path(&self, path: &str) -> bool {
        let is_descendant = path.strip_prefix(&self.text).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'));
        let matches_glob = |glob: &GlobMatcher| {
            // A glob without `/`, such as `test_*.py`, matches the file name at any depth.
            let name = path.rsplit('/').next().filter(|_| !self.text.contains('/'));
            let ancestors = path.match_indices('/').map(|(index, _)| &path[..index]);
            ancestors.chain([path]).chain(name).any(|candidate| glob.is_match(candidate))
        };
        self.text == "." || is_descendant || self.glob.as_ref().is_some_and(matches_glob)
    }
}

fn merge_normalized<S: AsRef<str>>(existing: &[String], input: impl IntoIterator<Item = S>) -> Vec<String> {
    let mut merged = existing.to_vec();
    for path in input {
        let path = path.as_ref().trim().replace('\\', "/");
        let path = if path == "./" { "." } else { path.trim_start_matches("./") };
        merged.extend(expand_braces(path).into_iter().filter(|path| !path.is_empty()));
    }
    let mut seen = std::collections::HashSet::new();
    merged.retain(|path| seen.insert(path.clone()));
    merged
}

/// Expands `{a,b}` and `{1..6}`. Unlike bash, it accepts spaces around the alternatives, which are common in prose.
fn expand_braces(pattern: &str) -> Vec<String> {
    let Some((start, end)) = pattern.find('{').zip(pattern.rfind('}')).filter(|(start, end)| start < end) else {
        return vec![pattern.to_owned()];
    };
    let groups = pattern[start..end].split(',').map(str::trim).collect::<Vec<_>>().join(",").replace("{ ", "{");
    longrun_shell::expand_braces(&[&pattern[..start], &groups, &pattern[end..]].concat())
}

const COMMON_DIRECTORIES: [&str; 14] = [
    "src", "lib", "app", "test", "tests", "spec", "docs", "scripts", "tools", "bin", "pkg", "internal", "cmd",
    "packages",
];

/// Whether `word` has the syntax of a file or directory path. `and/or`, `7/7` and `e.g` do not.
pub(crate) fn looks_like_path(word: &str) -> bool {
    let name = word.rsplit('/').next().unwrap_or(word);
    let has_extension = name.rsplit_once('.').is_some_and(|(stem, extension)| {
        let is_alphabetic = extension.starts_with(|character: char| character.is_ascii_lowercase() || character == '{');
        is_alphabetic && (extension.len() > 1 || stem.len() > 1 || word.contains('/'))
    });
    let has_known_root = word.split_once('/').is_some_and(|(first_component, _)| {
        matches!(first_component, "." | ".." | "~") || COMMON_DIRECTORIES.contains(&first_component)
    });
    let has_directory_syntax =
        word.ends_with('/') || word.ends_with("/*") || word.ends_with("/**") || word.starts_with("**/");
    let is_known_file = matches!(word, "Makefile" | "Dockerfile" | "Gemfile" | "LICENSE" | "justfile");
    let has_valid_characters = word.len() > 1 && !word.contains(['(', '"', '\'']) && !word.contains("://");
    has_valid_characters && (has_extension || has_known_root || has_directory_syntax || is_known_file)
}
