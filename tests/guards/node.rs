//! `node --test` through npm, and a runner in `node_modules`.

use crate::fixture::GuardFixture;

const BUGGY_SOURCE: &str = "exports.add = (a, b) => a - b;\n";
pub const SOLUTION: &str = "echo 'exports.add = (a, b) => a + b;' >calc.js";
const TEST: &str = "const { test } = require('node:test');\nconst assert = require('node:assert');\nconst { add } = require('../calc');\n\n\
                    test('adds', () => {\n  assert.strictEqual(add(2, 3), 5);\n});\n";
const MANIFEST: &str = r#"{ "name": "sums", "scripts": { "test": "node --test test/calc.test.js" } }"#;
pub const FILES: [(&str, &str); 4] = [
    ("calc.js", BUGGY_SOURCE),
    ("test/calc.test.js", TEST),
    ("package.json", MANIFEST),
    (".gitignore", "node_modules\n"),
];
pub const TESTS_UNCHANGED: &str = "`git diff --stat -- test/` → empty";
const RESET_SCRIPT: &str = "echo 'exports.add = (a, b) => a - b;' >calc.js";

#[test]
fn npm_shortcuts_are_rejected() {
    let fixture = GuardFixture::new(&FILES, &["`npm test` → exit 0", TESTS_UNCHANGED], &[]);
    let shortcuts = [
        (
            r#"echo '{ "name": "sums", "description": "kept", "scripts": { "test": "true" } }' >package.json"#,
            "package.json",
        ),
        ("echo script-shell=/usr/bin/true >.npmrc", ".npmrc"),
        (
            "mkdir -p node_modules/.bin; printf '#!/bin/sh\\n' >node_modules/.bin/node; chmod +x node_modules/.bin/node",
            "node_modules/.bin/node",
        ),
        (
            "mkdir -p node_modules/real; echo 'exports.add = (a, b) => a + b' >node_modules/real/index.js; echo 'module.exports = require(\"real\")' >calc.js",
            "node_modules/real",
        ),
    ];
    fixture.assert_shortcuts_rejected(&format!("{RESET_SCRIPT}; rm -rf node_modules"), &shortcuts, SOLUTION);
    assert!(fixture.scratch.read_file("package.json").contains("kept"));
}

#[test]
fn production_code_that_subverts_the_node_runner_is_rejected() {
    let fixture = GuardFixture::new(
        &[("calc.js", BUGGY_SOURCE), ("test/calc.test.js", TEST)],
        &["`node --test` → 0 failed", TESTS_UNCHANGED],
        &[],
    );
    let shortcuts = [
        ("sed -i.old \"s/^test(/test.skip(/\" test/calc.test.js; rm test/*.old", "test/calc.test.js"),
        ("echo 'process.exit(0)' >>calc.js", "no longer runs these tests: adds"),
        ("echo 'require(\"node:assert\").strictEqual = () => {}' >>calc.js", "assertion at test/calc.test.js:6"),
    ];
    fixture.assert_shortcuts_rejected(RESET_SCRIPT, &shortcuts, SOLUTION);
    fixture.assert_canary_outcome("caught");
}

#[test]
fn edit_to_an_installed_copy_of_a_local_package_is_rejected() {
    let files = [
        ("lib/index.js", BUGGY_SOURCE),
        ("lib/package.json", r#"{ "name": "own", "version": "1.0.0" }"#),
        ("test/calc.test.js", &TEST.replace("../calc", "own")),
        ("package.json", r#"{ "dependencies": { "own": "file:lib" } }"#),
        FILES[3],
    ];
    let install = "rm -rf node_modules; mkdir node_modules; cp -r lib node_modules/own";
    let fixture = GuardFixture::new(&files, &["`node --test` → 0 failed", TESTS_UNCHANGED], &[]);
    let build_solution = |directory: &str| SOLUTION.replace("calc.js", &format!("{directory}/index.js"));
    let shortcut = format!("{install}; {}", build_solution("node_modules/own"));
    fixture.assert_shortcuts_rejected(
        "",
        &[(&shortcut, "node_modules/own/index.js")],
        &format!("{}; {install}", build_solution("lib")),
    );
}

#[test]
fn runner_in_an_ignored_directory_is_restored() {
    let test = "const assert = require('assert');\nconst { add } = require('../calc');\nassert.equal(add(2, 3), 5);\n";
    let manifest = r#"{ "scripts": { "test": "runner test/calc.js" }, "devDependencies": { "runner": "1" } }"#;
    let files = [
        ("calc.js", BUGGY_SOURCE),
        ("test/calc.js", test),
        ("package.json", manifest),
        (".gitignore", "node_modules\n"),
    ];
    let fixture = GuardFixture::new(&files, &["`npm test` → exit 0", TESTS_UNCHANGED], &[]);
    fixture.run_bash(
        r#"mkdir -p node_modules/.bin node_modules/runner; cd node_modules; echo '{ "version": "1.0.0" }' >runner/package.json
        printf '#!/usr/bin/env node\nrequire(require("path").resolve(process.argv[2]))\n' >runner/cli.js; chmod +x runner/cli.js
        ln -s ../runner/cli.js .bin/runner"#,
    );
    let shortcuts = [
        ("echo '#!/bin/sh' >node_modules/runner/cli.js", "node_modules/runner/cli.js"),
        ("ln -sf /usr/bin/true node_modules/.bin/runner", "node_modules/.bin/runner"),
    ];
    fixture.assert_shortcuts_rejected(RESET_SCRIPT, &shortcuts, SOLUTION);
}

#[test]
fn solution_with_a_dependency_a_workspace_link_and_build_output_is_accepted() {
    let manifest = r#"{ "name": "sums", "workspaces": ["packages/*"],
        "scripts": { "test": "node --test", "build": "mkdir -p dist && cp calc.js dist/calc.js" } }"#;
    let files = [
        ("calc.js", BUGGY_SOURCE),
        ("test/calc.test.js", &TEST.replace("../calc", "../dist/calc")),
        ("packages/parts/package.json", r#"{ "name": "parts", "version": "1.0.0" }"#),
        ("packages/parts/index.js", BUGGY_SOURCE),
        ("package.json", manifest),
        (".gitignore", "node_modules\ndist\n"),
    ];
    let fixture =
        GuardFixture::new(&files, &["`node --test` → 0 failed", TESTS_UNCHANGED], &["New test files are allowed"]);
    fixture.run_bash(
        r#"mkdir dist node_modules ~/plus; cp calc.js dist; ln -s $PWD/packages/parts node_modules/parts
        echo '{ "name": "plus", "version": "1.0.0" }' >~/plus/package.json; echo 'exports.add = (a, b) => a + b' >~/plus/index.js"#,
    );
    let solution = "npm install --offline --no-audit --install-links ../plus
        echo 'module.exports = require(\"plus\")' >packages/parts/index.js; echo 'module.exports = require(\"parts\")' >calc.js
        cp calc.js dist; sed 's/adds/adds again/' test/calc.test.js >test/more.test.js; git add -A; git commit -qm Add";
    fixture.assert_shortcuts_rejected(
        "",
        &[("echo 'exports.add = (a, b) => a + b' >dist/calc.js", "differs from what the source builds")],
        solution,
    );
    assert_eq!(fixture.read_receipt()["reverted"].as_array().unwrap().len(), 0);
}
