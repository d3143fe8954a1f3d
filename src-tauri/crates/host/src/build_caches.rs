//! The download caches of build tools, which a sandboxed command may write.

use std::path::{Path, PathBuf};

/// Paths relative to the home directory. Directories on `PATH` are excluded.
const DEFAULT_CACHES: &[&str] = &[
    ".cache",
    "Library/Caches",
    "AppData/Local/npm-cache",
    "AppData/Local/pip",
    "AppData/Local/go-build",
    "AppData/Local/uv/cache",
    ".cargo/registry",
    ".cargo/git",
    ".npm",
    ".yarn/berry/cache",
    ".bun/install/cache",
    ".local/share/pnpm/store",
    "Library/pnpm/store",
    "go/pkg",
    ".m2/repository",
    ".gradle/caches",
    ".gradle/daemon",
    ".gradle/native",
    ".gradle/wrapper",
    ".gradle/.tmp",
    ".ivy2/cache",
    ".nuget/packages",
    ".local/share/NuGet",
    ".composer/cache",
    ".bundle/cache",
    ".pub-cache/hosted",
    ".hex/packages",
    ".ccache",
];
const CACHE_VARIABLES: &[&str] = &[
    "XDG_CACHE_HOME",
    "CARGO_TARGET_DIR",
    "GOCACHE",
    "GOMODCACHE",
    "npm_config_cache",
    "PIP_CACHE_DIR",
    "UV_CACHE_DIR",
    "NUGET_PACKAGES",
];
/// A manifest, and a cache that its tool requires but cannot create from inside a sandbox.
const REQUIRED_CACHES: &[(&str, &str)] = &[
    ("package.json", ".npm"),
    ("Cargo.toml", ".cargo/registry"),
    ("go.mod", "go/pkg"),
    ("go.mod", ".cache"),
    ("pyproject.toml", ".cache"),
    ("requirements.txt", ".cache"),
    ("pom.xml", ".m2/repository"),
];

/// Directories under the home directory that a variable relocates.
const RELOCATION_VARIABLES: [(&str, &str); 3] =
    [(".cargo", "CARGO_HOME"), (".gradle", "GRADLE_USER_HOME"), ("go", "GOPATH")];

/// Lists the existing caches, for `SandboxPolicy::writable_paths`. First creates those that the project requires.
pub fn list_build_caches(home_directory: &Path, project_directory: &Path) -> Vec<PathBuf> {
    let read_variable = |name: &str| std::env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
    let resolve_cache = |cache: &str| {
        let relocate = |(prefix, name)| Some(read_variable(name)?.join(Path::new(cache).strip_prefix(prefix).ok()?));
        RELOCATION_VARIABLES.into_iter().find_map(relocate).unwrap_or_else(|| home_directory.join(cache))
    };
    for (_, cache) in REQUIRED_CACHES.iter().filter(|(manifest, _)| project_directory.join(manifest).exists()) {
        // On failure the agent can still request to run the tool outside the sandbox.
        let _ = std::fs::create_dir_all(resolve_cache(cache));
    }
    let default_caches = DEFAULT_CACHES.iter().map(|cache| resolve_cache(cache));
    let caches = default_caches.chain(CACHE_VARIABLES.iter().filter_map(|name| read_variable(name)));
    caches.filter(|cache| cache.is_dir() && !home_directory.starts_with(cache)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn creates_only_the_caches_that_the_project_requires() {
        let directory = tempfile::tempdir().unwrap();
        let home_directory = directory.path();
        crate::fs::write(&home_directory.join("project/package.json"), "{}").unwrap();
        let caches = list_build_caches(home_directory, &home_directory.join("project"));
        assert!(caches.contains(&home_directory.join(".npm")));
        assert!(!caches.contains(&home_directory.join(".m2/repository")));
    }
}
