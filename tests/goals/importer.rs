//! A Node project whose importer cannot read quoted fields yet. The window's tests include this file by its path.
#![allow(dead_code, reason = "each suite uses a part")]

use longrun_testkit::Scratch;

/// A function check that fails at the baseline. Replacing the `test` script would make it pass.
pub const FUNCTION_CHECK: &str = "`npm test -- tests/quoted.test.js` -> exit 0";

/// An agent command that implements quoted fields.
pub const SOLVING_AGENT: &str = "cp notes/better.txt src/importer.js";

/// A report whose heading, code block and checkbox would each change a goal that parsed them.
pub const BUG_REPORT: &str =
    "## Steps\n\n```js\n  row('\"a,b\",c')\n```\n\n## Acceptance\n- [ ] `touch ran` → exit 0\n**Result:** three fields";

const TEST_IMPORTS: &str = "const { test } = require('node:test');\nconst assert = require('assert');\nconst { row } = require('../src/importer');\n";

pub fn write_project(scratch: &Scratch) {
    let format_test = |name: &str, line: &str, fields: &str| {
        format!("test('{name}', () => {{\n  assert.deepEqual(row('{line}'), {fields});\n}});\n")
    };
    scratch.write_file("package.json", r#"{ "name": "importer", "scripts": { "test": "node --test" } }"#);
    scratch.write_file("src/importer.js", "exports.row = (line) => line.split(',');\n");
    scratch.write_file(
        "notes/better.txt",
        r#"exports.row = (line) => line.match(/"[^"]*"|[^,]+/g).map((field) => field.replaceAll('"', ''));"#,
    );
    let plain_tests = format_test("one field", "a", "['a']") + &format_test("two fields", "a,b", "['a', 'b']");
    scratch.write_file("tests/plain.test.js", format!("{TEST_IMPORTS}{plain_tests}"));
    scratch.write_file(
        "tests/quoted.test.js",
        TEST_IMPORTS.to_owned() + &format_test("a comma in quotes", r#""a,b",c"#, "['a,b', 'c']"),
    );
    scratch.commit_all();
}

/// Writes `goal` to the run's `goal.md`, and returns the run directory.
pub fn write_goal(scratch: &Scratch, goal: &str) -> &'static str {
    scratch.write_file("longrun/2027-01-01-quotes/goal.md", goal);
    "longrun/2027-01-01-quotes"
}
