//! [`PathRules`]: the access of a sandboxed command to each path, in the form that bubblewrap and Seatbelt share.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::SandboxPaths;

/// The project settings from which an agent starts hooks and servers outside its sandbox.
pub const AGENT_SETTINGS_NAMES: [&str; 3] = [".claude", ".codex", ".mcp.json"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Hidden,
    ReadOnly,
    /// Writes are discarded when the command exits. A sandbox that cannot discard them denies them.
    Ephemeral,
    Writable,
}

/// A rule applies to everything under its path. A path sorts after its ancestors, so the last match decides.
pub type PathRules = BTreeMap<PathBuf, Access>;

pub fn build_path_rules(paths: &SandboxPaths) -> PathRules {
    let policy = &paths.policy;
    let mut rules: PathRules = paths.hidden_roots.iter().map(|path| (path.clone(), Access::Hidden)).collect();
    rules.extend(paths.writable_paths.iter().map(|path| (path.clone(), Access::Writable)));
    for path in policy.resolve_existing_paths(&policy.protected_paths) {
        if find_access(&rules, &path) == Access::Writable {
            rules.entry(path).or_insert(Access::ReadOnly);
        }
    }
    let init_program = policy.resolve_existing_paths(policy.init_program.as_slice());
    for path in paths.readable_paths.iter().chain(&init_program) {
        if find_access(&rules, path) == Access::Hidden {
            rules.insert(path.clone(), Access::ReadOnly);
        }
    }
    // Git's configuration and hooks name programs that Longrun's git or the user's would run outside the sandbox.
    for path in paths.writable_paths.iter().flat_map(|path| [path.clone(), path.join(".git")]) {
        let real_path = policy.to_real_path(&path);
        if real_path.join("HEAD").is_file() && real_path.join("config").is_file() && !real_path.is_symlink() {
            let is_protected = rules.get(&path) == Some(&Access::ReadOnly);
            rules.insert(path, if is_protected { Access::ReadOnly } else { Access::Ephemeral });
        } else if path.ends_with(".git") && real_path.is_file() {
            rules.insert(path, Access::ReadOnly);
        }
    }
    for path in AGENT_SETTINGS_NAMES.map(|name| paths.working_directory.join(name)) {
        let targets = policy.resolve_existing_paths(&[policy.to_real_path(&path)]);
        let target = targets.into_iter().next().unwrap_or(path);
        if find_access(&rules, &target) == Access::Writable {
            rules.insert(target, Access::ReadOnly);
        }
    }
    rules
}

/// A path with no rule is read-only.
pub fn find_access(rules: &PathRules, path: &Path) -> Access {
    path.ancestors().find_map(|ancestor| rules.get(ancestor).copied()).unwrap_or(Access::ReadOnly)
}
