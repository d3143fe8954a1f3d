//! Determines whether a user may push to a repository.

use serde::Deserialize;

use super::wire::UserJson;
use super::{RestForge, encode_component};
use crate::transport::ignore_not_found;
use crate::{ForgeError, ForgeResult, RepositoryId};

#[derive(Deserialize)]
struct PermissionJson {
    permission: String,
}

#[derive(Deserialize)]
struct TeamJson {
    id: u64,
    permission: String,
    units_map: Option<std::collections::HashMap<String, String>>,
}

#[derive(Deserialize)]
struct OrganizationRoleJson {
    is_owner: bool,
}

/// Returns `None` for a resource that the token may not read.
fn ignore_hidden<T>(result: ForgeResult<T>) -> ForgeResult<Option<T>> {
    match result {
        Err(ForgeError::Forbidden { .. }) => Ok(None),
        result => ignore_not_found(result),
    }
}

fn allows_push(permission: &str) -> bool {
    matches!(permission, "write" | "maintain" | "admin" | "owner")
}

impl RestForge {
    pub(super) fn query_write_access(&self, repository: &RepositoryId, login: &str) -> ForgeResult<bool> {
        if login.trim_matches('.').is_empty() {
            return Ok(false);
        }
        let path = format!("/repos/{repository}/collaborators/{}/permission", encode_component(login));
        match ignore_not_found(self.get_json::<PermissionJson>(&path)) {
            Ok(Some(json)) if allows_push(&json.permission) => Ok(true),
            Ok(Some(_)) | Err(ForgeError::Forbidden { .. }) if self.is_gitea() => {
                self.infer_write_access(repository, login)
            }
            result => result.map(|_| false),
        }
    }

    /// Gitea tells only an administrator another user's permission, and reports `read` for a member of a team that may
    /// push. Its assignees are the users with write access, and also the members of teams that only read pull requests.
    fn infer_write_access(&self, repository: &RepositoryId, login: &str) -> ForgeResult<bool> {
        let assignees: Vec<UserJson> = self.list_all(&format!("/repos/{repository}/assignees"))?;
        if !assignees.iter().any(|user| user.login.eq_ignore_ascii_case(login)) {
            return Ok(false);
        }
        let teams: Vec<TeamJson> = match self.list_all(&format!("/repos/{repository}/teams")) {
            // The owner is not an organisation.
            Err(ForgeError::Rejected { status: 405, .. }) => return Ok(true),
            result => result?,
        };
        let path = format!("/users/{}/orgs/{}/permissions", encode_component(login), repository.get_owner());
        if ignore_hidden(self.get_json::<OrganizationRoleJson>(&path))?.is_some_and(|role| role.is_owner) {
            return Ok(true);
        }
        let mut is_in_read_only_team = false;
        for team in teams {
            let path = format!("/teams/{}/members", team.id);
            // A team that is hidden from the token's user could have `login` as a member.
            let members = ignore_hidden(self.list_all::<UserJson>(&path))?;
            let is_member = members.map(|members| members.iter().any(|user| user.login.eq_ignore_ascii_case(login)));
            let code_permission = team.units_map.as_ref().and_then(|units| units.get("repo.code"));
            let can_push = allows_push(code_permission.unwrap_or(&team.permission));
            if can_push && is_member == Some(true) {
                return Ok(true);
            }
            is_in_read_only_team |= !can_push && is_member != Some(false);
        }
        Ok(!is_in_read_only_team)
    }
}
