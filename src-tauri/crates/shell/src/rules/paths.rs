//! Resolves and classifies paths lexically. Resolved paths are absolute, with `/` separators.

use std::path::Path;

use longrun_toolchain::arguments::is_option;
use longrun_toolchain::wildcard;

use crate::script::{find_pipeline_source, join_path};
use crate::{Command, parse};

const TEMP_ROOTS: [&str; 6] = ["/tmp", "/var/tmp", "/private/tmp", "/var/folders", "/private/var/folders", "/dev/shm"];

#[derive(Debug, Clone)]
pub(super) struct PathClassifier {
    pub project: String,
    pub home: Option<String>,
    pub writable: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum PathClass {
    Project,
    /// In a temporary directory, or in one that was declared writable.
    Disposable,
    Outside,
}

pub(super) fn to_normal_text(path: &Path) -> String {
    normalize_path(&path.to_string_lossy())
}

fn normalize_path(path: &str) -> String {
    let has_drive = has_drive(path);
    let mut components = Vec::new();
    for component in path.split(|character| character == '/' || (has_drive && character == '\\')) {
        match component {
            "" | "." => {}
            ".." => drop(components.pop()),
            _ => components.push(component),
        }
    }
    format!("{}{}", if has_drive { "" } else { "/" }, components.join("/"))
}

fn has_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [letter, b':', b'/' | b'\\', ..] if letter.is_ascii_alphabetic())
}

impl PathClassifier {
    pub fn new(project: &Path) -> Self {
        Self { project: to_normal_text(project), home: None, writable: Vec::new() }
    }

    /// Returns the start directory of an action. An empty or relative `cwd` is relative to the project.
    pub fn resolve_start_directory(&self, cwd: &Path) -> String {
        self.resolve_path(&self.project, &cwd.to_string_lossy()).unwrap_or_else(|| self.project.clone())
    }

    /// Returns `path` resolved against `start_directory`, or `None` if it starts with an unknown expansion.
    pub fn resolve_path(&self, start_directory: &str, path: &str) -> Option<String> {
        let (first_component, rest) = split_first_component(path);
        let base = match first_component {
            "~" | "$HOME" | "$USERPROFILE" => self.home.clone().unwrap_or_else(|| "/~".into()),
            "$PWD" => start_directory.to_owned(),
            "$TMPDIR" | "$TMP" | "$TEMP" | "$RUNNER_TEMP" => "/tmp".into(),
            _ if first_component.starts_with("$(") || first_component.starts_with('`') => {
                self.resolve_substitution(start_directory, first_component)?
            }
            _ if first_component.starts_with('$') => return None,
            _ if first_component.starts_with('~') => format!("/{first_component}"),
            _ if path.starts_with('/') || has_drive(path) => return Some(normalize_path(path)),
            _ => return Some(normalize_path(&format!("{start_directory}/{path}"))),
        };
        Some(normalize_path(&format!("{base}{rest}")))
    }

    /// Returns a path that represents the output of `substitution`.
    fn resolve_substitution(&self, start_directory: &str, substitution: &str) -> Option<String> {
        let code = substitution.strip_prefix("$(").and_then(|code| code.strip_suffix(')'));
        let script = parse(code.unwrap_or_else(|| substitution.trim_matches('`')));
        self.resolve_listed_path(
            start_directory,
            find_pipeline_source(&script.commands).filter(|source| !source.substituted)?,
        )
    }

    /// Returns a path that represents the files that `source` lists. One outside the project takes precedence.
    pub fn resolve_listed_path(&self, start_directory: &str, source: &Command) -> Option<String> {
        let operands = source.args().iter().map(String::as_str).filter(|arg| !is_option(arg));
        let roots: Vec<_> = match source.program() {
            "mktemp" => return Some("/tmp/mktemp".into()),
            "git" if source.args().iter().any(|arg| arg == "--show-toplevel") => return Some(self.project.clone()),
            "git" => Vec::new(),
            "find" => list_find_roots(source.args()).iter().map(String::as_str).collect(),
            "ls" | "echo" => operands.collect(),
            "grep" | "rg" | "fd" => operands.skip(1).collect(),
            _ => return None,
        };
        let roots = if roots.is_empty() { vec!["."] } else { roots };
        let resolve_root = |root: &str| {
            let path = join_path(&join_path(&source.directory, root), "listed");
            // A substitution inside a substitution is left unknown, which also bounds this recursion.
            (!path.contains("$(") && !path.contains('`')).then(|| self.resolve_path(start_directory, &path))?
        };
        let paths: Vec<_> = roots.into_iter().map(resolve_root).collect::<Option<_>>()?;
        paths.into_iter().max_by_key(|path| self.classify_path(path) == PathClass::Outside)
    }

    pub fn is_in_project(&self, path: &str) -> bool {
        Path::new(path).starts_with(&self.project)
    }

    pub fn classify_path(&self, path: &str) -> PathClass {
        if self.is_in_project(path) {
            PathClass::Project
        } else if !Path::new(&self.project).starts_with(path)
            && (self.writable.iter().any(|directory| Path::new(path).starts_with(directory)) || self.is_temporary(path))
        {
            PathClass::Disposable
        } else {
            PathClass::Outside
        }
    }

    /// A temporary directory that contains the project or the home directory is not disposable.
    fn is_temporary(&self, path: &str) -> bool {
        TEMP_ROOTS.iter().filter(|root| Path::new(path).starts_with(root)).any(|root| {
            let top_name = path[root.len()..].split('/').nth(1).unwrap_or_default();
            let contains_path = |protected_path: &String| {
                Path::new(protected_path).starts_with(root)
                    && protected_path[root.len()..]
                        .split('/')
                        .nth(1)
                        .is_some_and(|component| wildcard::matches(top_name, component))
            };
            let is_specific =
                top_name.chars().any(|character| character.is_alphanumeric()) && !top_name.starts_with('$');
            is_specific && !contains_path(&self.project) && !self.home.iter().any(contains_path)
        })
    }
}

/// Returns the starting points of `find`.
pub(super) fn list_find_roots(args: &[String]) -> &[String] {
    let args = &args[args.iter().take_while(|arg| matches!(arg.as_str(), "-H" | "-L" | "-P")).count()..];
    &args[..args.iter().take_while(|arg| !is_option(arg) && !matches!(arg.as_str(), "(" | "!")).count()]
}

/// Splits off the first component of `path`, which may be a substitution that contains slashes.
fn split_first_component(path: &str) -> (&str, &str) {
    let end = match path.as_bytes() {
        [b'$', b'(', ..] => path.rfind(')').map(|index| index + 1),
        [b'`', ..] => path.rfind('`').map(|index| index + 1),
        _ => path.find('/'),
    };
    path.split_at(end.unwrap_or(path.len()))
}
