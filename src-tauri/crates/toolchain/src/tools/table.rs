//! One row for each test runner and linter. The first row that matches an invocation applies.

use super::Ecosystem::{self, Go, Node, Other, Python, Rust};
use super::Tool;
use crate::reports::summaries;

const fn define_linter(name: &'static str, ecosystem: Ecosystem, config_files: &'static [&'static str]) -> Tool {
    Tool {
        name,
        ecosystem,
        is_test_runner: false,
        always_prints_summary: false,
        manifest_keys: &[],
        ini_sections: &[],
        hook_files: &[],
        config_files,
        dependency_packages: &[],
        aliases: &[],
        other_subcommands: &[],
        summary_reader: None,
    }
}

const fn define_runner(name: &'static str, ecosystem: Ecosystem, config_files: &'static [&'static str]) -> Tool {
    Tool { is_test_runner: true, ..define_linter(name, ecosystem, config_files) }
}

const CARGO_TEST_KEYS: &[&str] =
    &["test", "lib/test", "lib/doctest", "lib/harness", "package/autotests", "profile/test"];
const MAVEN_TEST_GOALS: &[&str] = &["verify", "package", "install", "deploy"];
const GRADLE_TEST_TASKS: &[&str] = &["check", "build"];

#[rustfmt::skip]
pub(super) static TOOLS: &[Tool] = &[
    Tool {
        aliases: &["py.test"],
        manifest_keys: &["tool/pytest", "project/entry-points/pytest11", "tool/poetry/plugins/pytest11", "tool/coverage"],
        ini_sections: &["tool:pytest", "pytest"],
        hook_files: &["conftest.py", "pytest.ini", ".pytest.ini"],
        dependency_packages: &["_pytest", "pluggy"],
        always_prints_summary: true,
        summary_reader: Some(summaries::read_pytest),
        ..define_runner("pytest", Python, &["pytest.toml", ".pytest.toml", ".coveragerc"])
    },
    Tool {
        always_prints_summary: true,
        summary_reader: Some(summaries::read_unittest),
        ..define_runner("unittest", Python, &[])
    },
    Tool { dependency_packages: &["django"], ..define_runner("manage.py test", Python, &["manage.py"]) },
    define_runner("django test", Python, &[]),
    define_runner("django-admin test", Python, &[]),
    Tool { manifest_keys: &["tool/tox"], ..define_runner("tox", Python, &["tox.ini", "tox.toml"]) },
    define_runner("nox", Python, &["noxfile.py"]),
    define_runner("nose2", Python, &["nose2.cfg", "unittest.cfg"]),
    define_runner("behave", Python, &["behave.ini", ".behaverc"]),
    Tool { manifest_keys: &["tool/hatch/envs/hatch-test"], ..define_runner("hatch test", Python, &[]) },
    Tool { manifest_keys: &["tool/ruff"], ..define_linter("ruff", Python, &["ruff.toml", ".ruff.toml"]) },
    Tool { manifest_keys: &["tool/black"], ..define_linter("black", Python, &[]) },
    Tool { manifest_keys: &["tool/isort"], ini_sections: &["isort"], ..define_linter("isort", Python, &[".isort.cfg"]) },
    Tool { manifest_keys: &["tool/pylint"], ..define_linter("pylint", Python, &[".pylintrc", "pylintrc"]) },
    Tool { manifest_keys: &["tool/pyright"], ..define_linter("pyright", Python, &["pyrightconfig.json"]) },
    Tool { manifest_keys: &["tool/mypy"], ini_sections: &["mypy"], ..define_linter("mypy", Python, &["mypy.ini", ".mypy.ini"]) },
    Tool { ini_sections: &["flake8"], ..define_linter("flake8", Python, &[".flake8"]) },
    Tool { manifest_keys: &["tool/bandit"], ..define_linter("bandit", Python, &[".bandit"]) },
    define_linter("pyflakes", Python, &[]),

    Tool {
        always_prints_summary: true,
        summary_reader: Some(summaries::read_node_test),
        ..define_runner("node --test", Node, &["node.config.json"])
    },
    define_runner("tsx --test", Node, &[]),
    Tool { summary_reader: Some(summaries::read_bun), ..define_runner("bun test", Node, &["bunfig.toml"]) },
    define_runner("deno test", Node, &[]),
    Tool {
        manifest_keys: &["jest", "babel"],
        dependency_packages: &[
            "jest-cli", "jest-circus", "jest-runner", "expect", "@jest/core", "@jest/expect", "@jest/expect-utils",
            "@jest/reporters",
        ],
        always_prints_summary: true,
        summary_reader: Some(summaries::read_jest),
        ..define_runner("jest", Node, &["jest.config.*", "babel.config.*", ".babelrc", "__mocks__"])
    },
    Tool {
        dependency_packages: &["@vitest/runner", "@vitest/expect", "chai"],
        always_prints_summary: true,
        summary_reader: Some(summaries::read_jest),
        ..define_runner("vitest", Node, &["vitest.config.*", "vitest.workspace.*"])
    },
    Tool {
        manifest_keys: &["mocha"],
        dependency_packages: &["chai"],
        always_prints_summary: true,
        summary_reader: Some(summaries::read_mocha),
        ..define_runner("mocha", Node, &[".mocharc.*", ".mocharc.yml", ".mocharc.yaml", ".mocharc.jsonc"])
    },
    Tool { manifest_keys: &["jest"], ..define_runner("react-scripts test", Node, &["src/setupTests.js", "src/setupTests.ts"]) },
    Tool { manifest_keys: &["ava"], ..define_runner("ava", Node, &["ava.config.*"]) },
    Tool { manifest_keys: &["tap"], ..define_runner("tap", Node, &[".taprc"]) },
    define_runner("tape", Node, &[]),
    define_runner("uvu", Node, &[]),
    Tool {
        summary_reader: Some(summaries::read_jasmine),
        ..define_runner("jasmine", Node, &["spec/support/jasmine.json", "spec/support/jasmine.mjs"])
    },
    define_runner("karma", Node, &["karma.conf.*"]),
    define_runner("playwright test", Node, &["playwright.config.*"]),
    define_runner("cypress run", Node, &["cypress.config.*"]),
    Tool {
        manifest_keys: &["eslintConfig", "eslintIgnore"],
        ..define_linter("eslint", Node, &["eslint.config.*", ".eslintrc", ".eslintrc.*", ".eslintignore"])
    },
    Tool { manifest_keys: &["prettier"], ..define_linter("prettier", Node, &[".prettierrc", ".prettierignore"]) },
    Tool { manifest_keys: &["stylelint"], ..define_linter("stylelint", Node, &["stylelint.config.*", ".stylelintrc", ".stylelintrc.*"]) },
    define_linter("biome", Node, &["biome.json", "biome.jsonc"]),
    define_linter("oxlint", Node, &[".oxlintrc.json"]),
    define_linter("markdownlint", Node, &[".markdownlint.json", ".markdownlint.yaml", ".markdownlintignore"]),
    define_linter("svelte-check", Node, &[]),
    define_linter("tsc --noEmit", Node, &["tsconfig.json"]),

    Tool {
        other_subcommands: &["t", "llvm-cov", "tarpaulin"],
        manifest_keys: CARGO_TEST_KEYS,
        always_prints_summary: true,
        summary_reader: Some(summaries::read_libtest),
        ..define_runner("cargo test", Rust, &[])
    },
    Tool {
        manifest_keys: CARGO_TEST_KEYS,
        always_prints_summary: true,
        summary_reader: Some(summaries::read_nextest),
        ..define_runner("cargo nextest", Rust, &[".config/nextest.toml"])
    },
    Tool { manifest_keys: &["lints", "workspace/lints"], ..define_linter("cargo clippy", Rust, &["clippy.toml", ".clippy.toml"]) },
    define_linter("cargo fmt", Rust, &["rustfmt.toml", ".rustfmt.toml"]),
    define_linter("rustfmt", Rust, &["rustfmt.toml", ".rustfmt.toml"]),

    // `go test` prints no total: `reports::cases` counts its cases.
    Tool { always_prints_summary: true, ..define_runner("go test", Go, &[]) },
    define_runner("gotestsum", Go, &[]),
    define_linter("go vet", Go, &[]),
    define_linter("gofmt", Go, &[]),
    define_linter("staticcheck", Go, &["staticcheck.conf"]),
    define_linter("golangci-lint", Go, &[".golangci.yml", ".golangci.yaml", ".golangci.toml"]),

    Tool {
        other_subcommands: MAVEN_TEST_GOALS,
        summary_reader: Some(summaries::read_surefire),
        ..define_runner("mvn", Other, &[".mvn/maven.config"])
    },
    Tool { other_subcommands: MAVEN_TEST_GOALS, ..define_runner("mvnw", Other, &[".mvn/maven.config", "mvnw"]) },
    Tool {
        other_subcommands: GRADLE_TEST_TASKS,
        summary_reader: Some(summaries::read_gradle),
        ..define_runner("gradle", Other, &[])
    },
    Tool { other_subcommands: GRADLE_TEST_TASKS, ..define_runner("gradlew", Other, &["gradlew"]) },
    // With any other goal, Maven and Gradle run no tests, and their wrappers still determine the exit status.
    define_linter("mvn", Other, &[".mvn/maven.config"]),
    define_linter("mvnw", Other, &[".mvn/maven.config", "mvnw"]),
    define_linter("gradle", Other, &[]),
    define_linter("gradlew", Other, &["gradlew"]),
    Tool { summary_reader: Some(summaries::read_dotnet), ..define_runner("dotnet test", Other, &[".runsettings"]) },
    define_linter("dotnet format", Other, &[]),
    Tool { summary_reader: Some(summaries::read_rspec), ..define_runner("rspec", Other, &[".rspec"]) },
    Tool { summary_reader: Some(summaries::read_minitest), ..define_runner("minitest", Other, &[]) },
    Tool { other_subcommands: &["spec"], ..define_runner("rake test", Other, &["Rakefile", ".rspec"]) },
    define_runner("rails test", Other, &[]),
    define_runner("cucumber", Other, &["cucumber.yml"]),
    define_linter("rubocop", Other, &[".rubocop.yml"]),
    Tool { summary_reader: Some(summaries::read_phpunit), ..define_runner("phpunit", Other, &["phpunit.xml", "phpunit.xml.dist"]) },
    define_runner("pest", Other, &["phpunit.xml"]),
    define_runner("artisan test", Other, &["phpunit.xml"]),
    define_runner("bats", Other, &[]),
    define_runner("prove", Other, &[".proverc"]),
    // `reports::ctest` reads its output.
    define_runner("ctest", Other, &[]),
    define_runner("meson test", Other, &[]),
    define_runner("bazel test", Other, &[]),
    define_runner("cabal test", Other, &[]),
    define_runner("stack test", Other, &[]),
    define_runner("dart test", Other, &["dart_test.yaml"]),
    define_runner("flutter test", Other, &["dart_test.yaml"]),
    define_runner("swift test", Other, &[]),
    define_linter("shellcheck", Other, &[".shellcheckrc"]),
    define_linter("yamllint", Other, &[".yamllint", ".yamllint.yml", ".yamllint.yaml"]),
    define_linter("pre-commit", Other, &[".pre-commit-config.yaml"]),
    define_linter("pip-audit", Other, &[]),
];
