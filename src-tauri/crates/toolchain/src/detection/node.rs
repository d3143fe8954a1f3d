//! npm, pnpm, yarn and bun, detected from `package.json` and the lock file.

use super::{CommandTemplates, Detection, Probe, Query};
use crate::Ecosystem;

/// Each test runner's package, with the command that runs it once.
const RUNNER_COMMANDS: [(&str, &str); 6] = [
    ("vitest", "vitest run"),
    ("jest", "jest"),
    ("mocha", "mocha"),
    ("ava", "ava"),
    ("jasmine", "jasmine"),
    ("tape", "tape"),
];

pub(super) fn detect_node(probe: &dyn Probe) -> Option<Detection> {
    if !probe.answer(Query::HasValidPackageJson) {
        return None;
    }
    let uses_manager = |name, lock_file| probe.answer(Query::DeclaresPackageManager(name)) || probe.has_path(lock_file);
    let (manager, install_command, version_template) = if uses_manager("pnpm", "pnpm-lock.yaml") {
        ("pnpm", "pnpm install", "pnpm list %")
    } else if uses_manager("yarn", "yarn.lock") {
        ("yarn", "yarn install", "yarn why %")
    } else if uses_manager("bun", "bun.lock") || probe.has_path("bun.lockb") {
        ("bun", "bun install", "bun why %")
    } else {
        ("npm", if probe.has_path("package-lock.json") { "npm ci" } else { "npm install" }, "npm ls %")
    };

    let find_script_command = |names: &[&str]| {
        let name = names.iter().find(|name| probe.answer(Query::HasPackageScript(name)))?;
        Some(format!("{manager} run {name}"))
    };
    let test_script_contains = |text| probe.answer(Query::PackageScriptContains { name: "test", text });
    let has_terminating_test_script = probe.answer(Query::HasPackageScript("test")) && !test_script_contains("--watch");
    // react-scripts watches for changes unless `CI` is set.
    let environment =
        if has_terminating_test_script && test_script_contains("react-scripts") { "CI=true " } else { "" };

    // A script may chain other tools or name its own files, so a subset of the tests is run with the runner directly.
    let (launcher, builtin_runner) = match manager {
        "npm" => ("npx", "node --test"),
        "bun" => ("bunx", "bun test"),
        _ => (manager, "node --test"),
    };
    let runner = RUNNER_COMMANDS.iter().find(|(package, _)| probe.answer(Query::HasDevDependency(package)));
    let runner_command =
        runner.map_or_else(|| builtin_runner.to_owned(), |(_, command)| format!("{launcher} {command}"));
    // tape runs only the files that it is given.
    let can_discover_tests = || !runner_command.ends_with("tape") && probe.answer(Query::HasJavaScriptTest);
    let test_command = match has_terminating_test_script {
        // `bun test` is bun's own runner, and not the script.
        true if manager == "bun" => Some("bun run test".to_owned()),
        true => Some(format!("{manager} test")),
        false => find_script_command(&["test:ci", "test:unit"])
            .or_else(|| can_discover_tests().then(|| runner_command.clone())),
    };
    let needs_install = probe.answer(Query::HasPackageDependencies)
        && !probe.answer(Query::AnyPathExists(&["node_modules", ".pnp.cjs"]));
    Some(Detection {
        name: manager,
        test_extensions: Ecosystem::Node.get_source_extensions(),
        test: test_command.as_ref().map(|command| format!("{environment}{command}")),
        build: find_script_command(&["build", "typecheck", "type-check"]),
        lint: find_script_command(&["lint"]),
        setup: needs_install.then(|| install_command.to_owned()),
        templates: CommandTemplates {
            some_tests: Some(format!("{runner_command} %")),
            version: Some(version_template.to_owned()),
            coverage: test_command
                .filter(|_| manager != "bun")
                .map(|command| format!("{environment}npx c8 --check-coverage --lines % {command}")),
        },
    })
}
