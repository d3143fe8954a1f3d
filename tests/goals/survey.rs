//! `longrun survey`: the commands and frozen paths that are proposed for each build system.

use longrun_testkit::{Scratch, Value};

fn run_survey(files: &[(&str, &str)]) -> Value {
    let scratch = Scratch::new();
    files.iter().for_each(|(path, text)| drop(scratch.write_file(path, text)));
    scratch.run_longrun_json(&["survey"])
}

/// `expected` is the first toolchain's name, test count and commands, then the frozen paths.
#[track_caller]
fn assert_detection(files: &[(&str, &str)], expected: &str) {
    let survey = run_survey(files);
    let first = &survey["toolchains"][0];
    let join_texts = |list: &Value, field: fn(&Value) -> &Value| {
        list.as_array().unwrap().iter().map(|item| field(item).as_str().unwrap()).collect::<Vec<_>>().join("; ")
    };
    let commands = join_texts(&first["proposals"], |item| &item["command"]);
    let frozen = join_texts(&survey["frozen"], |item| item);
    assert_eq!(format!("{} {} | {commands} | {frozen}", first["name"].as_str().unwrap(), first["tests"]), expected);
}

const JS: &str = "it('a', () => {});\n// it('not one', () => {});\ntest('b', () => {});\n";
const JAVA: &str = "class ATest { @Test void a() {} @Test void b() {} }";

#[test]
fn detects_cargo_and_go() {
    let rust = "#[test]\nfn a() {}\nfn helper() {}\n";
    assert_detection(
        &[("Cargo.toml", "[workspace]"), ("src/lib.rs", rust), ("tests/it.rs", rust)],
        "Cargo 2 | cargo test --workspace --no-fail-fast; cargo build --workspace; \
         cargo clippy --workspace --all-targets -- -D warnings | tests/",
    );
    assert_detection(
        &[("go.mod", ""), ("csv/row_test.go", "func TestRow(t *testing.T) {}\n"), ("csv/testdata/a.csv", "")],
        "Go 1 | go test -v ./...; go build ./...; go vet ./... | *_test.go; csv/testdata/",
    );
}

#[test]
fn detects_npm_pnpm_and_yarn() {
    let manifest =
        r#"{"scripts": {"test": "jest", "build": "tsc", "lint": "eslint ."}, "devDependencies": {"jest": "1"}}"#;
    assert_detection(
        &[("package.json", manifest), ("package-lock.json", "{}"), ("test/a.js", JS)],
        "npm 2 | npm test; npm run build; npm run lint; npm ci | test/",
    );
    assert_detection(
        &[("package.json", manifest), ("pnpm-lock.yaml", ""), ("src/a.spec.ts", JS), ("node_modules/x/test/a.js", JS)],
        "pnpm 2 | pnpm test; pnpm run build; pnpm run lint | *.spec.ts",
    );
    let watch_manifest =
        "\u{feff}{\"packageManager\": \"yarn@4\",\r\n\"scripts\": {\"test\": \"jest --watch\", \"test:ci\": \"jest\"}}";
    assert_detection(&[("package.json", watch_manifest)], "yarn 0 | yarn run test:ci | tests/");
}

#[test]
fn detects_python() {
    assert_detection(
        &[
            ("pyproject.toml", "[tool.ruff]"),
            ("uv.lock", ""),
            ("src/a.py", ""),
            ("tests/test_a.py", "def test_a(): 1\n"),
        ],
        "Python 1 | uv run python -m pytest; uv run python -m compileall -q src/; uv run python -m ruff check | tests/",
    );
    assert_detection(
        &[("shop/__init__.py", ""), ("tests/test_a.py", "class A(TestCase):\n  def test_a(self): 1\n")],
        "Python 1 | python3 -m unittest discover -s tests; python3 -m compileall -q shop/ | tests/",
    );
}

#[test]
fn detects_maven_gradle_and_dotnet() {
    assert_detection(
        &[("pom.xml", "<artifactId>spotless</artifactId>"), ("mvnw", ""), ("src/test/java/ATest.java", JAVA)],
        "Maven 2 | ./mvnw -B test; ./mvnw -B compile; ./mvnw -B spotless:check | src/test/",
    );
    assert_detection(
        &[("settings.gradle.kts", ""), ("gradlew", ""), ("app/src/test/ATest.java", JAVA)],
        "Gradle 2 | ./gradlew test; ./gradlew assemble | app/src/test/",
    );
    assert_detection(
        &[("Shop.sln", ""), ("Shop.Tests/Shop.Tests.csproj", ""), ("Shop.Tests/A.cs", "[Fact] public void A() {}")],
        "dotnet 1 | dotnet test; dotnet build; dotnet format --verify-no-changes | Shop.Tests/",
    );
}

#[test]
fn parses_a_makefile_without_running_make() {
    let scratch = Scratch::new();
    let makefile = "X := $(shell touch ran)\ntest := no\n.PHONY: test\nall check: x\n\techo test: no\n";
    scratch.write_file("Makefile", makefile);
    scratch
        .run_longrun(&["survey"])
        .assert_exit_code(0)
        .assert_output_contains("tests  make check")
        .assert_output_contains("build  make all");
    assert!(!scratch.project.join("ran").exists());
}

#[test]
fn detects_a_subdirectory_with_its_own_manifest() {
    let manifest = r#"{"scripts": {"test": "vitest"}}"#;
    assert_detection(
        &[
            ("go.mod", ""),
            ("web app/package.json", manifest),
            ("web app/a.test.js", JS),
            ("docs/package.json", manifest),
        ],
        "npm 2 | cd 'web app' && npm test | *.test.js",
    );
}

#[test]
fn a_declared_test_command_comes_before_the_guess() {
    let workflow =
        "jobs:\n  web:\n    defaults: {run: {working-directory: ./web}}\n    steps:\n      - run: npm run test:node\n";
    assert_detection(
        &[
            (".github/workflows/ci.yml", workflow),
            ("web/package.json", r#"{"scripts": {"test": "karma start", "test:node": "jest"}}"#),
            ("web/a.test.js", JS),
        ],
        "npm 2 | cd web && npm run test:node | *.test.js",
    );
}

#[test]
fn protections_add_no_test_command_that_has_no_test_to_run() {
    let scratch = Scratch::new();
    scratch.write_file("go.mod", "module a\n");
    scratch.write_file("longrun/a/goal.md", "# Goal\n\n## Done criteria\n\n- [ ] `go run .` → `5`\n");
    scratch.run_longrun(&["score", "longrun/a", "--add-locks"]).assert_exit_code(0);
    let goal = scratch.read_file("longrun/a/goal.md");
    assert!(goal.contains("go build ./...") && !goal.contains("go test"), "{goal}");
}

#[test]
fn proposes_nothing_for_an_unknown_project() {
    assert_eq!(run_survey(&[("package.json", "{broken")])["toolchains"], Value::Array(Vec::new()));
    let scratch = Scratch::new();
    scratch.run_longrun(&["survey", ".."]).assert_exit_code(64).assert_output_contains("git init");
}

#[test]
fn a_suite_that_does_not_load_has_no_test_count() {
    use longrun_service::operations::{CountTests, OpenProjectDraft};

    let scratch = Scratch::new();
    scratch.write_file("complete.txt", "1 failed, 6 passed in 0.05s\n");
    scratch.write_file("aborted.txt", "!!! Interrupted: 1 error during collection !!!\n1 error in 0.05s\n");
    scratch.commit_all();
    let client = longrun_service::Client::new(longrun_host::Dirs::from_home(&scratch.home));
    let draft = client.call(OpenProjectDraft { project: scratch.project.clone(), lang: None }).unwrap();
    let count_tests = |command: &str| client.call(CountTests { draft: draft.clone(), command: command.to_owned() });
    assert_eq!(count_tests("cat complete.txt; exit 1").unwrap(), 7);
    assert!(count_tests("cat aborted.txt; exit 2").unwrap_err().to_string().contains("ran only some of the tests"));
}
