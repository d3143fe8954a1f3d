//! Decides which of a run's files stay out of commits, and redacts the files of the run directory that are committed.

use std::collections::HashSet;

use longrun_git::{Change, ChangeKind, FileContent, Snapshots};
use longrun_model::machine::DurableState;
use longrun_model::{ProjectPath, Snapshot};
use longrun_sessions::{redact_secrets, redact_tokens};
use longrun_text::Result;
use serde_json::Value;

const CREDENTIAL_FILE_NAMES: [&str; 9] =
    [".netrc", "_netrc", ".pypirc", ".pgpass", ".git-credentials", "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"];
const KEY_STORE_EXTENSIONS: [&str; 6] = ["p12", "pfx", "jks", "keystore", "ppk", "kdbx"];
/// The last component of the name of a `.env` file that documents variables, without their values.
const TEMPLATE_SUFFIXES: [&str; 6] = ["example", "sample", "template", "dist", "defaults", "schema"];
const DEPENDENCY_DIRECTORY_NAMES: [&str; 7] =
    ["node_modules", ".venv", "venv", "vendor", "target", "bower_components", "Pods"];
const FIXTURE_DIRECTORY_NAMES: [&str; 3] = ["testdata", "fixtures", "__fixtures__"];
/// Their commands must stay runnable in a clone, so only tokens are redacted, and no `password=…`.
const GOAL_FILE_NAMES: [&str; 2] = ["goal.md", "loop.env"];
/// A shorter file can equal one of the user's by coincidence.
const MIN_COPIED_FILE_BYTES: usize = 16;

/// Why a file is in no commit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Withholding {
    /// A new `.env` file, key or compiled program, or a copy of a file of the user's that is in no commit. The checkout
    /// receives it.
    Secret,
    /// A file that was ignored at the start, or a symlink that is valid only on this machine.
    Local,
}

/// Classifies those of `changes`, which lead to `snapshot`, that must not be committed.
pub(crate) fn list_withheld_paths(
    snapshots: &Snapshots,
    durable: &DurableState,
    snapshot: &Snapshot,
    changes: &[Change],
) -> Result<Vec<(ProjectPath, Withholding)>> {
    let added = changes.iter().filter(|change| change.kind == ChangeKind::Added);
    let added_paths: Vec<ProjectPath> = added.map(|change| change.path.clone()).collect();
    if added_paths.is_empty() {
        return Ok(Vec::new());
    }
    let user_blobs: HashSet<String> = snapshots.list_blobs(&durable.initial_snapshot, &durable.user_modified_paths)?;
    let copies = changes.iter().filter(|change| user_blobs.contains(&change.blob));
    let copied_paths: HashSet<&ProjectPath> = copies.map(|change| &change.path).collect();
    let classify_addition = |(path, content): (&ProjectPath, Option<FileContent>)| {
        let content = content?;
        let withholding = if durable.ignored_paths.iter().any(|ignored_path| path.is_within(ignored_path)) {
            Withholding::Local
        } else if copied_paths.contains(path) && content.bytes.len() >= MIN_COPIED_FILE_BYTES {
            Withholding::Secret
        } else {
            classify_new_file(path, &content.bytes, content.is_symlink())?
        };
        Some((path.clone(), withholding))
    };
    let contents = snapshots.read_contents(snapshot, &added_paths)?;
    Ok(added_paths.iter().zip(contents).filter_map(classify_addition).collect())
}

/// A source file is never withheld for its contents: the commit would not build without it.
pub(crate) fn classify_new_file(path: &str, bytes: &[u8], is_symlink: bool) -> Option<Withholding> {
    let name = get_file_name(path);
    let text = String::from_utf8_lossy(bytes);
    if is_symlink {
        let parent_count = text.split('/').take_while(|component| *component == "..").count();
        let is_external =
            text.starts_with('/') || text.get(1..2) == Some(":") || parent_count > path.matches('/').count();
        return (is_external || DEPENDENCY_DIRECTORY_NAMES.contains(&name)).then_some(Withholding::Local);
    }
    let has_token = || !longrun_proof::is_code(path) && redact_tokens(&text) != text;
    let is_fixture = path.split('/').any(|component| FIXTURE_DIRECTORY_NAMES.contains(&component));
    let is_build_output = longrun_workspace::has_native_header(bytes) && !is_fixture;
    (has_secret_name(name) || is_build_output || has_token()).then_some(Withholding::Secret)
}

fn has_secret_name(name: &str) -> bool {
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    let is_env_file = name == ".envrc" || name.starts_with(".env.") || (extension == "env" && name != "loop.env");
    let is_template = name.split('.').any(|component| TEMPLATE_SUFFIXES.contains(&component));
    (is_env_file && !is_template) || CREDENTIAL_FILE_NAMES.contains(&name) || KEY_STORE_EXTENSIONS.contains(&extension)
}

fn get_file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// Returns what a commit holds for a file of the run directory, or `None` if it must not hold that file.
pub(crate) fn redact_run_file(path: &ProjectPath, mut content: FileContent) -> Option<FileContent> {
    let name = get_file_name(path);
    if has_secret_name(name) {
        return None;
    }
    // The receipt was redacted value by value. A match across a quote would make it invalid JSON.
    if let Ok(text) = str::from_utf8(&content.bytes)
        && name != "receipt.json"
    {
        let has_criteria = GOAL_FILE_NAMES.contains(&name) || path.rsplit('/').nth(1) == Some("tasks");
        content.bytes = if has_criteria { redact_tokens(text) } else { redact_secrets(text) }.into_owned().into_bytes();
    }
    Some(content)
}

/// Redacts each string in `value`. A `command` must still match its criterion, so it loses only tokens.
pub(crate) fn redact_json(value: &mut Value) {
    match value {
        Value::String(text) => *text = redact_secrets(text).into_owned(),
        Value::Array(items) => items.iter_mut().for_each(redact_json),
        Value::Object(fields) => {
            for (name, field) in fields {
                match field {
                    Value::String(command) if name == "command" => *command = redact_tokens(command).into_owned(),
                    field => redact_json(field),
                }
            }
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::Withholding::{Local, Secret};
    use super::*;

    #[test]
    fn new_files_are_classified_by_name_and_contents() {
        let private_key = concat!("-----BEGIN OPENSSH PRIVATE", " KEY-----\nabc\n");
        let token = concat!("//registry/:_authToken=npm", "_0123456789abcdefghijklmnop");
        for (path, contents, expected) in [
            (".env", "A=1", Some(Secret)),
            ("app/.env.production", "A=1", Some(Secret)),
            ("deploy/prod.env", "A=1", Some(Secret)),
            (".env.example", "A=", None),
            ("example.env", "A=", None),
            ("keys/id_ed25519", "x", Some(Secret)),
            ("keys/id_ed25519.pub", "ssh-ed25519 AAAA", None),
            ("deploy_key", private_key, Some(Secret)),
            ("certificate.pem", "-----BEGIN CERTIFICATE-----", None),
            (".npmrc", token, Some(Secret)),
            (".npmrc", "save-exact=true", None),
            ("test/test_default", "\x7fELF", Some(Secret)),
            ("test/fixtures/sample", "\x7fELF", None),
            ("compose.yaml", "POSTGRES_PASSWORD: postgres", None),
            ("src/env.py", "password = read_password()", None),
        ] {
            assert_eq!(classify_new_file(path, contents.as_bytes(), false), expected, "{path}");
        }
    }

    #[test]
    fn only_symlinks_that_work_in_a_clone_are_committed() {
        for (path, target, expected) in [
            ("web/node_modules", "../node_modules", Some(Local)),
            ("data", "/srv/data", Some(Local)),
            ("docs/shared", "../../shared", Some(Local)),
            ("docs/README.md", "../README.md", None),
        ] {
            assert_eq!(classify_new_file(path, target.as_bytes(), true), expected, "{path}");
        }
    }
}
