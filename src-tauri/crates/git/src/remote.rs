//! Fetches from and pushes to the remotes of the user's repository, with the user's own credentials.
//!
//! A push is never forced, so it cannot drop a commit. A fetch updates no ref.

use std::time::Duration;

use longrun_host::Cancel;
use longrun_host::process::{RunOptions, Termination, run_program};
use longrun_model::CommitId;
use longrun_text::{Error, ErrorKind, Message, Result, UserError, msg};

use crate::Repo;

const TRANSFER_TIMEOUT: Duration = Duration::from_mins(15);
const MAX_REPORTED_LINE_COUNT: usize = 4;
/// The variables that configure git's transports and credentials, which [`crate::Git`] otherwise removes.
const TRANSPORT_VARIABLE_PREFIXES: [&str; 7] =
    ["GIT_SSH", "GIT_ASKPASS", "GIT_SSL_", "GIT_PROXY_", "GIT_HTTP_", "GIT_CONFIG_", "GIT_ALLOW_PROTOCOL"];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Remote {
    pub name: String,
    /// The URL as it is configured, and then as `url.*.insteadOf` rewrites it.
    pub urls: [String; 2],
}

#[derive(Debug, thiserror::Error)]
#[error("{}", self.message())]
pub enum RemoteError {
    /// The server is down, or has refused git's credentials.
    Unreachable { remote: String, cause: String },
    /// A branch protection or a hook of the server's has declined the push.
    PushRejected { remote: String, branch: String, cause: String },
    /// The branch has gained a commit since it was fetched.
    BranchMoved { branch: String },
}

impl UserError for RemoteError {
    fn kind(&self) -> ErrorKind {
        ErrorKind::Blocked
    }

    fn message(&self) -> Message {
        match self {
            Self::Unreachable { remote, cause } => msg!("publish-remote-unreachable", remote = remote, cause = cause),
            Self::PushRejected { remote, branch, cause } => {
                msg!("publish-push-rejected", remote = remote, branch = branch, cause = cause)
            }
            Self::BranchMoved { branch } => msg!("publish-branch-moved", branch = branch),
        }
    }
}

impl Repo {
    pub fn list_remotes(&self) -> Result<Vec<Remote>> {
        let read_remote = |name: &str| {
            let configured_url = self.find_config_value(&format!("remote.{name}.url"))?.unwrap_or_default();
            let url = self.create_root_command().args(["ls-remote", "--get-url", "--", name]).read_text()?;
            Ok(Remote { name: name.to_owned(), urls: [configured_url, url] })
        };
        self.create_root_command().arg("remote").read_text()?.lines().map(read_remote).collect()
    }

    pub fn find_config_value(&self, key: &str) -> Result<Option<String>> {
        self.create_root_command().args(["config", "--get", key]).read_optional_text()
    }

    /// Returns the tip of `branch` on `remote`, with its objects stored locally, or `None` if there is no such branch.
    pub fn fetch_branch(&self, remote: &str, branch: &str, cancel: &Cancel) -> Result<Option<CommitId>> {
        let reference = format!("refs/heads/{branch}");
        let listing = self.run_transfer(remote, branch, &["ls-remote", "--", remote, &reference], cancel)?;
        let mut rows = listing.lines().filter_map(|line| line.split_once('\t'));
        let Some((commit, _)) = rows.find(|(_, name)| *name == reference) else { return Ok(None) };
        if !self.has_commit(commit) {
            let options = ["fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules"];
            let arguments = [&options[..], &["--no-prune", "--refmap=", "--", remote, &reference]].concat();
            self.run_transfer(remote, branch, &arguments, cancel)?;
            if !self.has_commit(commit) {
                return Err(RemoteError::BranchMoved { branch: branch.to_owned() }.into());
            }
        }
        Ok(Some(commit.to_owned().into()))
    }

    /// Creates `branch` on `remote` at `commit`, or fast-forwards it. No tag and no submodule is pushed.
    pub fn push_commit(&self, remote: &str, commit: &CommitId, branch: &str, cancel: &Cancel) -> Result<()> {
        // Git LFS uploads its objects in the `pre-push` hook, and no hook runs.
        if self.common_dir.join("lfs/objects").is_dir() {
            self.run_transfer(remote, branch, &["lfs", "push", remote, commit.as_str()], cancel)?;
        }
        let refspec = format!("{commit}:refs/heads/{branch}");
        let arguments = ["push", "--porcelain", "--no-follow-tags", "--recurse-submodules=no", "--", remote, &refspec];
        self.run_transfer(remote, branch, &arguments, cancel).map(drop)
    }

    /// Returns `None` for commits with no common history.
    pub fn find_merge_base(&self, first: &CommitId, second: &CommitId) -> Result<Option<CommitId>> {
        let git = self.create_root_command().args(["merge-base", first.as_str(), second.as_str()]);
        Ok(git.read_optional_text()?.map(CommitId::from))
    }

    /// Whether `ancestor` is `descendant` or is in its history. `false` if either is not stored locally.
    pub fn is_ancestor(&self, ancestor: &CommitId, descendant: &CommitId) -> bool {
        let arguments = ["merge-base", "--is-ancestor", ancestor.as_str(), descendant.as_str()];
        self.create_root_command().args(arguments).run().is_ok()
    }

    /// Whether each commit that `head` has and `base` lacks has the trailer `key`.
    pub fn has_trailer_in_all_commits(&self, base: &CommitId, head: &CommitId, key: &str) -> Result<bool> {
        let git = self.create_root_command().args(["rev-list", "--invert-grep", &format!("--grep=^{key}: ")]);
        Ok(git.arg(format!("{base}..{head}")).read_text()?.is_empty())
    }

    /// Runs git without a terminal, so that a missing credential is an error and not a prompt.
    fn run_transfer(&self, remote: &str, branch: &str, arguments: &[&str], cancel: &Cancel) -> Result<String> {
        let mut command = self.create_root_command().args(arguments).into_command();
        let is_transport_variable =
            |name: &str| TRANSPORT_VARIABLE_PREFIXES.iter().any(|start| name.starts_with(start));
        command.envs(std::env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_transport_variable)));
        let options = RunOptions { timeout: Some(TRANSFER_TIMEOUT), ..RunOptions::default() };
        let output = run_program(command, &options, cancel)?;
        match output.termination {
            Termination::Exited(0) => Ok(output.stdout),
            Termination::Cancelled => Err(Error::cancelled()),
            Termination::Exited(_) => Err(classify_failure(remote, branch, &output.stdout, &output.stderr).into()),
            _ => Err(RemoteError::Unreachable { remote: remote.to_owned(), cause: "timeout".to_owned() }.into()),
        }
    }
}

fn classify_failure(remote: &str, branch: &str, stdout: &str, stderr: &str) -> RemoteError {
    let lines = stderr.lines().filter(|line| !line.starts_with("hint:") && !line.starts_with("error: failed to push"));
    let lines = lines.map(|line| line.trim_start_matches("remote:").trim().trim_start_matches("error:").trim());
    let lines: Vec<_> = lines.filter(|line| !line.is_empty()).take(MAX_REPORTED_LINE_COUNT).collect();
    let words = lines.iter().flat_map(|line| line.split(' ')).map(remove_url_credentials);
    let cause = words.collect::<Vec<_>>().join(" ").replace(char::is_control, " ");
    let remote = remote.to_owned();
    let branch = branch.to_owned();
    match stdout.split_once("[remote rejected]") {
        Some((_, reason)) if cause.is_empty() => {
            RemoteError::PushRejected { remote, branch, cause: reason.lines().next().unwrap_or_default().trim().into() }
        }
        Some(_) => RemoteError::PushRejected { remote, branch, cause },
        None if stdout.contains("[rejected]") => RemoteError::BranchMoved { branch },
        None => RemoteError::Unreachable { remote, cause },
    }
}

/// Removes the user name and the password from `url`, since either can be a token. An SSH URL keeps its user name,
/// which selects the account. Text that is not a URL is returned unchanged.
pub fn remove_url_credentials(url: &str) -> String {
    let Some((scheme, rest)) = url.split_once("://") else { return url.to_owned() };
    let authority = rest.split('/').next().unwrap_or(rest);
    let is_port = |text: &str| text.ends_with(']') || text.bytes().all(|byte| byte.is_ascii_digit());
    // An `@` after the first `/` belongs to the path, unless that `/` is in an unescaped password.
    let has_invalid_port = authority.rsplit_once(':').is_some_and(|(_, port)| !is_port(port));
    let Some(index) = authority.rfind('@').or_else(|| rest.rfind('@').filter(|_| has_invalid_port)) else {
        return url.to_owned();
    };
    let location = &rest[index + 1..];
    match rest[..index].split(':').next().filter(|_| scheme.contains("ssh")) {
        Some(user_name) => format!("{scheme}://{user_name}@{location}"),
        None => format!("{scheme}://{location}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_url_loses_its_credentials_and_stays_usable() {
        let cases = [
            ("https://token@host/a.git", "https://host/a.git"),
            ("'https://user:p@ss@host:8443/a@b'", "'https://host:8443/a@b'"),
            ("https://user:pa/ss@host/a.git", "https://host/a.git"),
            ("ftp://user:pass@host/a.git", "ftp://host/a.git"),
            ("ssh://git:pass@host/a.git", "ssh://git@host/a.git"),
        ];
        for (url, expected) in cases {
            assert_eq!(remove_url_credentials(url), expected);
        }
        for url in ["ssh://git@host/a", "git@host:a", "https://host:80/@a", "http://[::1]/@a", "file:///a@b"] {
            assert_eq!(remove_url_credentials(url), url);
        }
    }

    #[test]
    fn a_failed_transfer_is_classified_and_reported_without_credentials() {
        let classify = |stdout, stderr| format!("{:?}", classify_failure("origin", "b", stdout, stderr));
        assert_eq!(
            classify("!\ta:b\t[remote rejected] (declined)", "remote: \nremote: error: protected\nhint: pull"),
            r#"PushRejected { remote: "origin", branch: "b", cause: "protected" }"#
        );
        assert_eq!(classify("!\ta:b\t[rejected] (fetch first)", ""), r#"BranchMoved { branch: "b" }"#);
        assert_eq!(
            classify("", "fatal: could not read Password for 'https://secret@host'"),
            r#"Unreachable { remote: "origin", cause: "fatal: could not read Password for 'https://host'" }"#
        );
    }
}
