//! The test command that is proposed for a project's files.

use longrun_toolchain::ProjectReader;
use longrun_toolchain::detection::{DETECTORS, Detection, ProjectDirectory, list_declared_commands};

type Files<'a> = &'a [(&'a str, &'a str)];

struct MemoryReader<'a>(Files<'a>);

impl ProjectReader for MemoryReader<'_> {
    fn resolve_path(&self, directory: &str, path: &str) -> Option<String> {
        let components =
            directory.split('/').chain(path.split('/')).filter(|component| !matches!(*component, "" | "."));
        Some(components.collect::<Vec<_>>().join("/"))
    }

    fn read_file(&self, path: &str) -> Option<String> {
        self.0.iter().find(|(name, _)| *name == path).map(|(_, text)| (*text).to_owned())
    }
}

/// Returns the first test command, or the empty string.
fn propose_test_command(files: Files) -> String {
    let reader = MemoryReader(files);
    let paths: Vec<&str> = files.iter().map(|(path, _)| *path).collect();
    let directory = ProjectDirectory {
        reader: &reader,
        files: &paths,
        path_exists: &|path| {
            paths.iter().any(|file| format!("{file}/").starts_with(&format!("{}/", path.trim_start_matches("./"))))
        },
        is_test_path: &|path| path.contains("test") || path.contains("spec"),
        find_program: &|_| None,
    };
    let mut detections: Vec<Detection> = DETECTORS.iter().filter_map(|detect| detect(&directory)).collect();
    let mut declared_commands = list_declared_commands(&reader, &paths);
    declared_commands.retain(|command| command.directory.is_empty());
    directory.apply_declared_commands(&mut detections, &declared_commands);
    let command = detections.into_iter().find_map(|detection| detection.test).unwrap_or_default();
    command.replace("python3 ", "python ")
}

#[track_caller]
fn check_workflow(files: Files, scripts: &[&str], expected: &str) {
    let steps: String = scripts.iter().map(|script| format!("      - run: {script:?}\n")).collect();
    let workflow = format!("on: push\njobs:\n  test:\n    runs-on: ubuntu-latest\n    steps:\n{steps}");
    assert_eq!(propose_test_command(&[files, &[(".github/workflows/ci.yml", &workflow)]].concat()), expected);
}

const PYTHON: Files = &[("setup.py", ""), ("tests/test_a.py", "def test_a(): pass"), ("runtests.py", "")];
const DJANGO_TEST: (&str, &str) = ("tests/test_a.py", "from django.test import TestCase");

#[test]
fn workflow_command_replaces_the_guess_without_its_ci_options() {
    check_workflow(
        PYTHON,
        &["pip install -e .\ncoverage run -m pytest -n auto --cov a \\\n -m 'not slow'"],
        "python -m pytest -m 'not slow'",
    );
    check_workflow(PYTHON, &["A=secret TZ=UTC python runtests.py -v"], "TZ=UTC python runtests.py -v");
    check_workflow(
        &[("Cargo.toml", "")],
        &["cargo test --doc", "cargo test --all-features"],
        "cargo test --no-fail-fast --all-features",
    );
    check_workflow(
        &[("go.mod", "")],
        &["go test -tags sqlite -coverprofile=c.out ./..."],
        "go test -v -tags sqlite ./...",
    );
    check_workflow(&[("go.mod", ""), ("Makefile", "test:\n\tgo test ./...\n")], &["make test"], "make test");
    let manifest = r#"{"scripts": {"test": "npm run lint && jest", "test:e2e": "cypress run", "test-node": "jest"}}"#;
    check_workflow(&[("package.json", manifest)], &["npm run test:e2e", "npm run test-node"], "npm run test-node");
    check_workflow(&[("Gemfile", ""), ("spec/a_spec.rb", "")], &["bundle exec rake spec"], "bundle exec rake spec");
}

#[test]
fn workflow_command_that_runs_no_tests_or_has_side_effects_is_ignored() {
    check_workflow(
        PYTHON,
        &["pytest --collect-only", "pytest ${{ matrix.flags }}", "tox -e py", "cd docs && pytest a"],
        "python -m pytest",
    );
    check_workflow(&[("Cargo.toml", "")], &["cargo test --no-run", "cargo test -p one"], "cargo test --no-fail-fast");
    check_workflow(&[("pom.xml", "")], &["mvn package -DskipTests", "mvn deploy", "mvn install"], "mvn -B test");
    check_workflow(&[("go.mod", "")], &["make test", "./missing-test.sh"], "go test -v ./...");
    for workflow in ["jobs: [", "a: &a [*a]", &"- ".repeat(50_000)] {
        assert_eq!(propose_test_command(&[("go.mod", ""), (".gitlab-ci.yml", workflow)]), "go test -v ./...");
    }
}

#[test]
fn tox_command_is_used_with_its_variables() {
    let tox = "[tox]\n[testenv]\r\nsetenv =\n  DJANGO_SETTINGS_MODULE = a.b\ncommands =\n  lint: flake8\n  \
               {envpython} -m django test {posargs:tests}\n[testenv:docs]\ncommands = pytest\n";
    assert_eq!(
        propose_test_command(&[("tox.ini", tox), DJANGO_TEST]),
        "DJANGO_SETTINGS_MODULE=a.b python -m django test tests"
    );
}

#[test]
fn guess_is_a_command_that_finds_the_tests() {
    let cases: [(Files, &str); 13] = [
        (&[DJANGO_TEST], ""),
        (&[DJANGO_TEST, ("tests/settings.py", "")], "python -m django test --settings=tests.settings"),
        (&[("tests/unit/a_test.py", "TestCase")], "python -m unittest discover -s tests/unit -p '*test*.py'"),
        (&[("tests/__init__.py", ""), ("tests/test_a.py", "TestCase")], "python -m unittest"),
        (&[("package.json", r#"{"scripts": {"test": "echo 'none; yet' && exit 0"}}"#)], ""),
        (&[("package.json", r#"{"devDependencies": {"jasmine": "5"}}"#), ("spec/a.js", "")], "npx jasmine"),
        (&[("package.json", "{}"), ("bun.lock", ""), ("a.test.ts", "")], "bun test"),
        (&[("Makefile", "test:\n\t@echo none\n")], ""),
        (&[("Rakefile", "Rake::TestTask.new"), ("test/a_test.rb", "")], "rake test"),
        (&[("phpunit.xml.dist", "")], "phpunit"),
        (&[("test/a.bats", "")], "bats --recursive test"),
        (&[("CMakeLists.txt", "project(a)")], ""),
        (
            &[("CMakeLists.txt", "enable_testing()")],
            "cmake -S . -B build && cmake --build build && ctest --test-dir build --output-on-failure",
        ),
    ];
    for (files, expected) in cases {
        assert_eq!(propose_test_command(files), expected, "{files:?}");
    }
}
