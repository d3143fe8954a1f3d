//! Finds what the sandbox withheld from the checks that failed at the baseline, so that the user can grant it before
//! any token is spent. It never runs a command outside the sandbox.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use longrun_goal::SandboxGrant;
use longrun_host::{Cancel, CommandSpec, Dirs, Executor, SandboxPolicy, fs, is_secret_variable, list_credential_paths};
use longrun_model::{CheckResult, CommandOutput};
use longrun_proof::RunWorkspace;
use longrun_text::Result;

use crate::error::StartError;

const NETWORK_OUTPUT_MARKERS: [&str; 12] = [
    "Could not resolve host",
    "Temporary failure in name resolution",
    "Name or service not known",
    "Network is unreachable",
    "ENOTFOUND",
    "EAI_AGAIN",
    "no such host",
    "UnknownHostException",
    "Updating crates.io index",
    "Downloading crates",
    "go: downloading",
    "Downloading from central",
];
/// In lowercase.
const CONNECTION_MARKERS: [&str; 3] = ["connect", "econnrefused", "no response"];
/// In lowercase. The last is the error of Seatbelt.
const WRITE_MARKERS: [&str; 3] = ["read-only file system", "erofs", "operation not permitted"];
/// A command that fails within this time is repeated even if its output names no connection, as with `curl -sf`.
const MAX_SILENT_FAILURE_MS: u64 = 2000;
const REPEAT_TIMEOUT_MARGIN: Duration = Duration::from_secs(10);
/// In the run's data directory. It holds the lines that were last reported.
const REPORT_FILE_NAME: &str = "sandbox-needs";

/// Returns the first line of `text` that shows network use.
pub fn find_network_error_line(text: &str) -> Option<&str> {
    text.lines().find(|line| NETWORK_OUTPUT_MARKERS.iter().any(|marker| line.contains(marker)))
}

/// Fails with the lines that the goal needs. It reports the same lines only once, since a check may fail on its own.
pub(crate) fn report_sandbox_needs(
    dirs: &Dirs,
    workspace: &RunWorkspace,
    results: &[CheckResult],
    cancel: &Cancel,
) -> Result<()> {
    let policy = &workspace.sandbox;
    let failures = results.iter().filter(|result| policy.is_enabled && result.is_failure());
    let mut criterion_labels = BTreeSet::new();
    let mut grants = BTreeSet::new();
    let mut needs_network = false;
    for (label, output) in failures.flat_map(|result| result.outputs.iter().map(|output| (result.get_label(), output)))
    {
        let text = format!("{}\n{}", output.command, output.join_streams());
        let mut needed_grants = list_path_grants(dirs, workspace, &text)?;
        needed_grants.extend(list_variable_grants(policy, &text));
        needed_grants.extend(list_blocked_ports(workspace, output, cancel)?.into_iter().map(SandboxGrant::Port));
        let lacks_network = !policy.allows_network && find_network_error_line(&text).is_some();
        if lacks_network || !needed_grants.is_empty() {
            criterion_labels.insert(label);
        }
        needs_network |= lacks_network;
        grants.extend(needed_grants);
    }
    let grants: Vec<_> = grants.iter().map(ToString::to_string).collect();
    let access_line = (!grants.is_empty()).then(|| format!("- Sandbox access: {}", grants.join(", ")));
    let lines: Vec<_> = access_line.into_iter().chain(needs_network.then(|| "- Network: yes".to_owned())).collect();
    let lines = lines.join("\n");
    let report_path = workspace.data_directory.join(REPORT_FILE_NAME);
    if lines.is_empty() || fs::read_optional(&report_path)?.as_ref() == Some(&lines) {
        return Ok(());
    }
    fs::write(&report_path, &lines)?;
    Err(StartError::SandboxGrantsNeeded { criterion_labels: Vec::from_iter(criterion_labels).join(", "), lines }.into())
}

/// Repeats the command of `output`, because most programs do not print the port that refused them.
fn list_blocked_ports(workspace: &RunWorkspace, output: &CommandOutput, cancel: &Cancel) -> Result<Vec<u16>> {
    let names_connection = contains_marker(&output.join_streams(), &CONNECTION_MARKERS);
    if output.cut.is_some() || !(names_connection || output.ms <= MAX_SILENT_FAILURE_MS) {
        return Ok(Vec::new());
    }
    let spec = CommandSpec {
        timeout: Some(Duration::from_millis(output.ms) + REPEAT_TIMEOUT_MARGIN),
        env: vec![("PYTHONDONTWRITEBYTECODE".into(), "1".into())],
        ..CommandSpec::new(&output.command, &workspace.project)
    };
    let policy = SandboxPolicy { is_read_only: !names_connection, ..workspace.sandbox.clone() };
    let ports = Executor::new(policy).list_blocked_ports(&spec, cancel)?;
    cancel.check().map(|()| ports)
}

/// Returns the sockets and credentials that `text` names, and the paths that it failed to write.
fn list_path_grants(dirs: &Dirs, workspace: &RunWorkspace, text: &str) -> Result<Vec<SandboxGrant>> {
    let policy = &workspace.sandbox;
    let sandbox_paths = policy.resolve_paths(&workspace.project, |_| None)?;
    let credential_paths = list_credential_paths(dirs);
    let find_grant = |path: PathBuf, is_write: bool| {
        let is_passed = policy.passed_sockets.iter().any(|passed| path.starts_with(passed));
        let is_credential = credential_paths.iter().any(|credential| path.starts_with(credential));
        let granted_path = if path.starts_with(&dirs.data) || path.starts_with(&sandbox_paths.working_directory) {
            return None;
        } else if !is_passed && (is_socket(&path) || (is_credential && path.exists())) {
            return Some(SandboxGrant::Path { path: abbreviate_home(dirs, &path), is_writable: false });
        } else {
            path.ancestors().find(|ancestor| ancestor.exists()).filter(|ancestor| ancestor.parent().is_some())?
        };
        let is_denied_write = is_write && !sandbox_paths.is_writable(&path);
        is_denied_write.then(|| SandboxGrant::Path { path: abbreviate_home(dirs, granted_path), is_writable: true })
    };
    let mut grants = Vec::new();
    for line in text.lines() {
        let mut words = list_path_words(line).rev();
        // An error message names the program first, and the file that it could not write last.
        let written_word = contains_marker(line, &WRITE_MARKERS).then(|| words.next()).flatten();
        let words = written_word.map(|word| (word, true)).into_iter().chain(words.map(|word| (word, false)));
        grants.extend(words.filter_map(|(word, is_write)| {
            find_grant(dirs.expand_home(Path::new(word)).components().collect(), is_write)
        }));
    }
    Ok(grants)
}

fn list_path_words(line: &str) -> impl DoubleEndedIterator<Item = &str> {
    let words = line.split(|character: char| !character.is_alphanumeric() && !"/~._-+@".contains(character));
    words.filter(|word| word.starts_with('/') || word.starts_with("~/")).map(|word| word.trim_end_matches('.'))
}

/// Returns the secret variables that are set, and that `text` names.
fn list_variable_grants(policy: &SandboxPolicy, text: &str) -> Vec<SandboxGrant> {
    let words: BTreeSet<_> = text.split(|character: char| !character.is_alphanumeric() && character != '_').collect();
    let names = std::env::vars_os().filter_map(|(name, _)| name.into_string().ok());
    let is_withheld = |name: &String| is_secret_variable(name) && !policy.passed_variables.contains(name);
    names.filter(|name| is_withheld(name) && words.contains(name.as_str())).map(SandboxGrant::Variable).collect()
}

fn contains_marker(text: &str, markers: &[&str]) -> bool {
    let text = text.to_lowercase();
    markers.iter().any(|marker| text.contains(marker))
}

fn is_socket(path: &Path) -> bool {
    #[cfg(unix)]
    return path.metadata().is_ok_and(|metadata| std::os::unix::fs::FileTypeExt::is_socket(&metadata.file_type()));
    #[cfg(not(unix))]
    path.extension().is_some_and(|extension| extension == "sock")
}

fn abbreviate_home(dirs: &Dirs, path: &Path) -> String {
    path.strip_prefix(&dirs.home)
        .map_or_else(|_| path.display().to_string(), |suffix| format!("~/{}", suffix.display()))
}
