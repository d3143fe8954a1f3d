//! The build systems whose commands depend on few files.

use super::{CommandTemplates, Detection, Probe, Query};
use crate::Ecosystem;
use crate::arguments::quote_word;

const JVM_EXTENSIONS: &[&str] = &["java", "kt"];

pub(super) fn detect_cargo(probe: &dyn Probe) -> Option<Detection> {
    probe.has_path("Cargo.toml").then(|| {
        let is_workspace = probe.answer(Query::AnyFileContains { paths: &["Cargo.toml"], text: "[workspace" });
        let scope = if is_workspace { " --workspace" } else { "" };
        Detection {
            name: "Cargo",
            test_extensions: Ecosystem::Rust.get_source_extensions(),
            // Without `--no-fail-fast`, the targets after the first failing one report no tests.
            test: Some(format!("cargo test{scope} --no-fail-fast")),
            build: Some(format!("cargo build{scope}")),
            lint: Some(format!("cargo clippy{scope} --all-targets -- -D warnings")),
            setup: None,
            templates: CommandTemplates {
                some_tests: Some(format!("cargo test{scope} %")),
                version: Some("cargo tree --depth 0 -p %".into()),
                coverage: Some(format!("cargo llvm-cov{scope} --fail-under-lines %")),
            },
        }
    })
}

pub(super) fn detect_go(probe: &dyn Probe) -> Option<Detection> {
    const GOLANGCI_FILES: &[&str] = &[".golangci.yml", ".golangci.yaml", ".golangci.toml"];
    probe.has_path("go.mod").then(|| Detection {
        name: "Go",
        test_extensions: Ecosystem::Go.get_source_extensions(),
        // Without `-v`, passing tests are not printed and cannot be counted.
        test: Some("go test -v ./...".into()),
        build: Some("go build ./...".into()),
        lint: Some(
            if probe.answer(Query::AnyPathExists(GOLANGCI_FILES)) { "golangci-lint run" } else { "go vet ./..." }
                .into(),
        ),
        setup: None,
        templates: CommandTemplates {
            some_tests: Some("go test -v -run % ./...".into()),
            version: Some("go list -m %".into()),
            coverage: None,
        },
    })
}

pub(super) fn detect_maven(probe: &dyn Probe) -> Option<Detection> {
    probe.has_path("pom.xml").then(|| {
        let maven = if probe.has_path("mvnw") { "./mvnw -B" } else { "mvn -B" };
        let is_declared = |plugin: &&str| probe.answer(Query::AnyFileContains { paths: &["pom.xml"], text: plugin });
        let lint_plugin = ["spotless", "checkstyle", "spotbugs"].into_iter().find(is_declared);
        Detection {
            name: "Maven",
            test_extensions: JVM_EXTENSIONS,
            test: Some(format!("{maven} test")),
            build: Some(format!("{maven} compile")),
            lint: lint_plugin.map(|plugin| format!("{maven} {plugin}:check")),
            setup: None,
            templates: CommandTemplates {
                some_tests: Some(format!("{maven} test -Dtest=%")),
                version: Some(format!("{maven} dependency:tree -Dincludes=%")),
                coverage: None,
            },
        }
    })
}

pub(super) fn detect_gradle(probe: &dyn Probe) -> Option<Detection> {
    const BUILD_SCRIPTS: &[&str] = &["build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"];
    const LINT_TASKS: [(&str, &str); 4] = [
        ("spotless", "spotlessCheck"),
        ("ktlint", "ktlintCheck"),
        ("detekt", "detekt"),
        ("checkstyle", "checkstyleMain"),
    ];
    probe.answer(Query::AnyPathExists(BUILD_SCRIPTS)).then(|| {
        let gradle = if probe.has_path("gradlew") { "./gradlew" } else { "gradle" };
        let is_declared = |plugin| probe.answer(Query::AnyFileContains { paths: BUILD_SCRIPTS, text: plugin });
        Detection {
            name: "Gradle",
            test_extensions: JVM_EXTENSIONS,
            test: Some(format!("{gradle} test")),
            build: Some(format!("{gradle} assemble")),
            lint: LINT_TASKS.iter().find(|(plugin, _)| is_declared(plugin)).map(|(_, task)| format!("{gradle} {task}")),
            setup: None,
            templates: CommandTemplates {
                some_tests: Some(format!("{gradle} test --tests %")),
                version: Some(format!("{gradle} dependencyInsight --configuration runtimeClasspath --dependency %")),
                coverage: None,
            },
        }
    })
}

pub(super) fn detect_dotnet(probe: &dyn Probe) -> Option<Detection> {
    // `dotnet` fails if the directory has several projects and none is named.
    let project = match probe.list_dotnet_projects().as_slice() {
        [] => return None,
        [_] => String::new(),
        [first, ..] => format!(" {}", quote_word(first)),
    };
    Some(Detection {
        name: "dotnet",
        test_extensions: &["cs"],
        test: Some(format!("dotnet test{project}")),
        build: Some(format!("dotnet build{project}")),
        lint: Some(format!("dotnet format{project} --verify-no-changes")),
        setup: None,
        templates: CommandTemplates {
            some_tests: Some(format!("dotnet test{project} --filter %")),
            version: Some(format!("dotnet list{project} package | grep %")),
            coverage: None,
        },
    })
}

pub(super) fn detect_ruby(probe: &dyn Probe) -> Option<Detection> {
    let has_tests = |suffix| probe.answer(Query::HasFileNamed { prefix: "", suffix });
    let has_minitest_files =
        || has_tests("_test.rb") || probe.answer(Query::HasFileNamed { prefix: "test_", suffix: ".rb" });
    let (test, some_tests) = if has_tests("_spec.rb") && probe.answer(Query::AnyPathExists(&[".rspec", "spec"])) {
        ("rspec", "rspec %")
    } else if probe.has_path("bin/rails") {
        ("rails test", "rails test %")
    } else if probe.answer(Query::AnyFileContains { paths: &["Rakefile"], text: "TestTask" }) && has_minitest_files() {
        ("rake test", "rake test TEST=%")
    } else {
        return None;
    };
    let launcher = if probe.has_path("Gemfile") { "bundle exec " } else { "" };
    Some(Detection {
        name: "Ruby",
        test_extensions: &["rb"],
        test: Some(format!("{launcher}{test}")),
        lint: probe.has_path(".rubocop.yml").then(|| format!("{launcher}rubocop")),
        templates: CommandTemplates {
            some_tests: Some(format!("{launcher}{some_tests}")),
            ..CommandTemplates::default()
        },
        ..Detection::default()
    })
}

pub(super) fn detect_php(probe: &dyn Probe) -> Option<Detection> {
    // Without a configuration file, PHPUnit prints its usage.
    probe.answer(Query::AnyPathExists(&["phpunit.xml", "phpunit.xml.dist", "phpunit.dist.xml"])).then(|| {
        let is_vendored = probe.answer(Query::AnyFileContains { paths: &["composer.json"], text: "phpunit" });
        let phpunit = if is_vendored { "vendor/bin/phpunit" } else { "phpunit" };
        Detection {
            name: "PHP",
            test_extensions: &["php"],
            test: Some(phpunit.to_owned()),
            setup: (is_vendored && !probe.has_path("vendor")).then(|| "composer install".to_owned()),
            templates: CommandTemplates {
                some_tests: Some(format!("{phpunit} --filter %")),
                ..CommandTemplates::default()
            },
            ..Detection::default()
        }
    })
}

pub(super) fn detect_cmake(probe: &dyn Probe) -> Option<Detection> {
    // CTest does not compile the tests.
    const BUILD_COMMAND: &str = "cmake -S . -B build && cmake --build build";
    let contains = |text| probe.answer(Query::AnyFileContains { paths: &["CMakeLists.txt"], text });
    probe.has_path("CMakeLists.txt").then(|| {
        let test = (contains("enable_testing") || contains("CTest"))
            .then(|| format!("{BUILD_COMMAND} && ctest --test-dir build --output-on-failure"));
        Detection {
            name: "CMake",
            test_extensions: &["c"],
            templates: CommandTemplates {
                some_tests: test.as_ref().map(|test| format!("{test} -R %")),
                ..CommandTemplates::default()
            },
            test,
            build: Some(BUILD_COMMAND.to_owned()),
            ..Detection::default()
        }
    })
}

pub(super) fn detect_bats(probe: &dyn Probe) -> Option<Detection> {
    probe.answer(Query::HasFileNamed { prefix: "", suffix: ".bats" }).then(|| {
        let directory = ["test", "tests"].into_iter().find(|name| probe.has_path(name)).unwrap_or(".");
        Detection {
            name: "bats",
            test_extensions: &["bats"],
            test: Some(format!("bats --recursive {directory}")),
            templates: CommandTemplates { some_tests: Some("bats %".to_owned()), ..CommandTemplates::default() },
            ..Detection::default()
        }
    })
}

pub(super) fn detect_make(probe: &dyn Probe) -> Option<Detection> {
    let find_command = |targets: &[&str]| {
        targets.iter().find(|target| probe.answer(Query::HasMakeTarget(target))).map(|target| format!("make {target}"))
    };
    let test = find_command(&["test", "tests", "check"]);
    let build = find_command(&["build", "all"]);
    (test.is_some() || build.is_some()).then(|| Detection {
        name: "Make",
        test,
        build,
        lint: find_command(&["lint"]),
        ..Detection::default()
    })
}
