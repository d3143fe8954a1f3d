//! Finds a repository's pull request template.

use serde::Deserialize;

use super::RestForge;
use crate::transport::{ApiRequest, ignore_not_found};
use crate::{ForgeResult, RepositoryId};

/// In order of precedence. The empty name is the root.
const GITHUB_DIRECTORIES: &[&str] = &[".github", "", "docs"];
const GITEA_DIRECTORIES: &[&str] = &["", ".forgejo", ".gitea", ".github", "docs"];
const TEMPLATE_NAMES: [&str; 3] = ["pull_request_template.md", "pull_request_template.txt", "pull_request_template"];

#[derive(Deserialize)]
struct EntryJson {
    name: String,
    #[serde(rename = "type")]
    kind: String,
}

impl RestForge {
    pub(super) fn fetch_template(&self, repository: &RepositoryId) -> ForgeResult<Option<String>> {
        let contents_path = format!("/repos/{repository}/contents");
        let root_entries: Vec<EntryJson> = ignore_not_found(self.get_json(&contents_path))?.unwrap_or_default();
        for directory in if self.is_gitea() { GITEA_DIRECTORIES } else { GITHUB_DIRECTORIES } {
            let file_path = if directory.is_empty() {
                find_template_name(&root_entries).map(str::to_owned)
            } else if root_entries.iter().any(|entry| entry.kind == "dir" && entry.name == *directory) {
                let entries: Vec<EntryJson> = self.get_json(&format!("{contents_path}/{directory}"))?;
                find_template_name(&entries).map(|name| format!("{directory}/{name}"))
            } else {
                None
            };
            let Some(file_path) = file_path else { continue };
            let path = format!("/repos/{repository}/{}/{file_path}", if self.is_gitea() { "raw" } else { "contents" });
            let request =
                ApiRequest { media_type: "application/vnd.github.raw", ..ApiRequest::new("GET", &path, None) };
            return Ok(Some(strip_front_matter(&String::from_utf8_lossy(&self.transport.send(request)?.body))));
        }
        Ok(None)
    }
}

fn find_template_name(entries: &[EntryJson]) -> Option<&str> {
    let is_template =
        |entry: &&EntryJson| entry.kind == "file" && TEMPLATE_NAMES.contains(&&*entry.name.to_lowercase());
    entries.iter().find(is_template).map(|entry| entry.name.as_str())
}

/// Also normalises the line endings, and removes a byte-order mark.
fn strip_front_matter(text: &str) -> String {
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    let parts = text.strip_prefix("---\n").and_then(|rest| rest.split_once("\n---\n"));
    // Text between two horizontal rules does not start with a YAML key.
    let starts_with_key =
        |front_matter: &str| front_matter.split_whitespace().next().is_some_and(|word| word.ends_with(':'));
    parts.filter(|(front_matter, _)| starts_with_key(front_matter)).map_or(text.as_str(), |(_, body)| body).to_owned()
}
