//! What a command needs in a fresh checkout: downloaded packages, a compilation, or another way to start its program.

use crate::invocation::Invocation;

#[rustfmt::skip]
const PACKAGE_MANAGERS: &[&str] = &[
    "bun", "bundle", "cargo", "dotnet", "go", "npm", "pip", "pip3", "pnpm", "poetry", "uv", "yarn",
];
const DOWNLOAD_ARGUMENTS: &[&str] =
    &["audit", "ci", "download", "fetch", "install", "outdated", "pip-audit", "restore", "sync"];
/// These count only as the first argument, because they are also common names of tests and scripts.
const DOWNLOAD_SUBCOMMANDS: &[&str] = &["get", "update"];
const COMPILING_BUILD_TOOLS: &[&str] = &["cargo", "dotnet", "gradle", "gradlew", "make", "mvn", "mvnw"];
/// A program that may be absent from `PATH`, and an equivalent command.
const ALTERNATIVE_COMMANDS: &[(&str, &str)] = &[
    ("python", "python3"),
    ("python3", "python"),
    ("pytest", "python3 -m pytest"),
    ("jest", "npx jest"),
    ("vitest", "npx vitest"),
];

impl Invocation<'_> {
    /// Whether it contacts a package registry.
    pub fn uses_package_registry(self) -> bool {
        let has_argument = |candidates: &[&str]| self.args.iter().any(|arg| candidates.contains(&arg.as_str()));
        match self.program {
            _ if self.has_option(&["--offline", "--no-index"]) => false,
            "pip-audit" => true,
            program if PACKAGE_MANAGERS.contains(&program) => {
                has_argument(DOWNLOAD_ARGUMENTS)
                    || self.args.first().is_some_and(|arg| DOWNLOAD_SUBCOMMANDS.contains(&arg.as_str()))
            }
            _ => has_argument(&["pip"]) && has_argument(&["install"]),
        }
    }
}

/// Whether `program` compiles the project before it runs anything, which is slow without a build cache.
pub fn is_compiling_build_tool(program: &str) -> bool {
    COMPILING_BUILD_TOOLS.contains(&program)
}

/// Returns a command that can replace `program`, such as `python3 -m pytest` for `pytest`.
pub fn find_alternative_command(program: &str) -> Option<&'static str> {
    ALTERNATIVE_COMMANDS.iter().find(|(name, _)| *name == program).map(|(_, alternative)| *alternative)
}
