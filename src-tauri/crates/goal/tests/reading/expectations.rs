//! Each row: a criterion, the command's exit status and output, and the verdict.

use longrun_goal::Verdict::{self, Fail, Partial, Pass};
use longrun_goal::{Criterion, Evaluation, Output};

/// Recorded output of a test runner.
fn read_sample(name: &str) -> String {
    std::fs::read_to_string(format!("{}/../toolchain/tests/samples/{name}.txt", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn evaluate_line(line: &str, exit: i32, output: &str) -> Evaluation {
    let (stdout, stderr) = output.split_once("2>").unwrap_or((output, ""));
    let criterion = Criterion::parse("C1", line);
    let check = criterion.checks.first().unwrap_or_else(|| panic!("{line}: {:?}", criterion.open));
    check.expect.evaluate(&Output { exit, stdout: stdout.into(), stderr: stderr.into(), ..Output::default() }, None)
}

#[track_caller]
fn assert_verdicts(rows: &[(&str, i32, &str, Verdict)]) {
    let mismatches =
        rows.iter().filter(|(line, exit, output, verdict)| evaluate_line(line, *exit, output).verdict != *verdict);
    let mismatches: Vec<_> =
        mismatches.map(|row| format!("{row:?} gave {:?}", evaluate_line(row.0, row.1, row.2))).collect();
    assert!(mismatches.is_empty(), "\n{}", mismatches.join("\n"));
}

/// Every wording must pass on `passing` and fail on each of `failing`.
#[track_caller]
fn assert_wordings(command: &str, wordings: &str, passing: (i32, &str), failing: &[(i32, &str)]) {
    let lines: Vec<_> = wordings.split('|').map(|wording| format!("`{command}` → {}", wording.trim())).collect();
    let rows = lines.iter().flat_map(|line| {
        failing
            .iter()
            .map(|failing| (&**line, failing.0, failing.1, Fail))
            .chain([(&**line, passing.0, passing.1, Pass)])
    });
    assert_verdicts(&rows.collect::<Vec<_>>());
}

#[test]
fn evaluates_exit_status() {
    let exit_zero = "exit 0 | EXIT 0 | rc 0 | rc=0 | exits 0 | exit code 0 | exits with status 0 | exit status: 0 | sai com código 0 | sai com codigo 0
        | código de saída 0 | sale con código 0 | código de salida 0 | success | passes | sem erro | sem erros | sin errores | no errors | verde | exit 0. | `exit 0`";
    assert_wordings("./job.sh", exit_zero, (0, "working\n"), &[(1, "working\n"), (127, "")]);
    assert_wordings(
        "./job.sh",
        "exit 2 | exit ≠ 0 | non-zero exit | fails | sai com código diferente de 0 | exit 1 or 2",
        (2, ""),
        &[(0, ""), (127, "")],
    );
}

#[test]
fn evaluates_empty_output() {
    let empty = "empty | vazio | saída vazia | vacío | sin salida | no output | nothing | no matches | nenhuma linha | prints nothing | 0 matches | 0 linhas";
    assert_wordings(
        "grep -r secret src/",
        empty,
        (1, ""),
        &[(0, "src/a: secret\n"), (2, "2>grep: src/: No such file or directory")],
    );
    assert_wordings("grep -c secret a.txt", "0 | zero | 0 ocorrências", (1, "0\n"), &[(0, "2\n"), (2, "")]);
    assert_wordings(
        "grep -r x src | wc -l",
        "0",
        (0, "0\n"),
        &[(0, "10\n"), (0, "0\n2>grep: src: No such file or directory")],
    );
    assert_verdicts(&[
        ("`git diff --quiet` → empty", 1, "", Fail),
        ("`git status --porcelain` → clean", 0, "2>warning: CRLF will be replaced", Pass),
        ("`git status --porcelain` → clean", 0, " M a\n", Fail),
        ("`cargo check -q` → no output", 0, "2>warning: unused", Fail),
        ("`grep -q x a` → exit 1", 1, "", Pass),
        ("`grep x a` → not empty", 1, "", Fail),
    ]);
}

#[test]
fn evaluates_test_counts() {
    let twelve_passed = "12 passed | **12 passed** | `12 passed` | ≥ 12 passed | >= 12 tests | at least 12 tests pass | N passed, N ≥ 12 | ≥ 12 testes
        | verde (≥ 12) | 12+ passing | pelo menos 12 testes passando | como mínimo 12 pruebas | Passed: 12, Failed: 0 | Total: 12 or more
        | 0 failed, ≥ 12 passed, 0 skipped | 12 passed (10 + 2 lentos), 0 falhas, 0 skips nesta máquina | all 12 pass | 12/12 | more than 11 passed
        | exit 0 and 12 passed | exit 0 with at least 12 tests | Tests run: 12, Failures: 0, Errors: 0 | 0 fallos y ≥ 12 pruebas | green (12 passed)
        | 12 passed, 0 failed, 0 errors | at least 12 passed and none skipped | 12 passed with no failures | `12 passed, 0 failed`";
    let failing = [(0, "11 passed in 0.1s"), (1, "2 failed, 12 passed in 0.1s"), (0, ""), (5, "no tests ran in 0.01s")];
    assert_wordings("pytest -q", twelve_passed, (0, "............ [100%]\n12 passed, 1 warning in 0.10s\n"), &failing);
    let none_failed = "0 failed | 0 failures | 0 falhas | nenhuma falha | sin fallos | todos passam | all pass | all tests pass | all green | PASS | OK | `0 failed`";
    assert_wordings(
        "pytest | tail -1",
        none_failed,
        (0, "3 passed in 0.1s"),
        &[(0, "1 failed, 2 passed in 0.1s"), (0, "")],
    );
    assert_verdicts(&[
        ("`pytest` → 0 skipped", 0, "3 passed, 1 skipped in 0.1s", Fail),
        ("`pytest` → 12 passed", 0, "13 passed in 0.1s", Fail),
        ("`pytest` → ≤ 1 failed", 1, &read_sample("pytest"), Pass),
        ("`pytest` → 3 passed, 1 failed", 1, &read_sample("pytest"), Pass),
        (
            "`cargo test x` → 0 failed",
            0,
            "test result: ok. 0 passed; 0 failed; 0 ignored; 0 measured; 4 filtered out",
            Fail,
        ),
        ("`go test ./...` → 0 fallos", 0, "ok  \texample.com/a\t0.002s\n", Pass),
        ("`go test ./...` → ok", 0, "ok  \texample.com/a\t(cached)\n", Pass),
        ("`go test ./...` → ≥ 3 tests", 0, "ok  \texample.com/a\t0.002s\n", Partial),
        (
            "go test ./... -v -> nenhum FAIL e >= 1 PASS",
            0,
            "=== RUN   TestA\n--- PASS: TestA (0.00s)\nPASS\nok  \ta\t0.1s\n",
            Pass,
        ),
        ("`mvn -q test` → Failures: 0", 0, "", Pass),
        ("`./run.sh` → ≥ 3 passed", 0, "4 passed\n", Pass),
        ("`./run.sh` → ≥ 3 passed", 0, "", Fail),
        ("`./run.sh` → 0 failed", 0, "passed: 4, failed: 1\n", Fail),
        ("`python3 -m unittest` → OK, Ran 2 tests", 0, "2>..\nRan 2 tests in 0.0s\n\nOK\n", Pass),
        ("`python3 -m unittest` → `Ran 2 tests`", 0, "2>..\nRan 2 tests in 0.0s\n\nOK\n", Pass),
    ]);
}

#[test]
fn evaluates_output_markers() {
    assert_wordings(
        "./scope.sh",
        "`SCOPE OK` | \"SCOPE OK\" | SCOPE OK | contains `SCOPE OK` | imprime “SCOPE OK” | output contains 'SCOPE OK' | prints SCOPE OK",
        (0, "\x1b[32mSCOPE OK\x1b[0m (3 files)\n"),
        &[(0, "SCOPE BAD\n"), (1, "SCOPE OK\n"), (0, "")],
    );
    assert_wordings(
        "./judge.sh",
        "aprovado | APROVADO",
        (0, "Resultado: Aprovado.\n"),
        &[(0, "reprovado\n"), (0, "não aprovado\n")],
    );
    assert_wordings("./judge.sh", "OK | ok | `OK`", (0, "OK\n"), &[(0, "NOT OK\n"), (0, "TOKEN\n"), (0, "")]);
    assert_wordings("./judge.sh", "PASS", (0, "PASS\n"), &[(0, "FAIL\n"), (0, "")]);
    assert_wordings("app -V", "`3.1`", (0, "app 3.1\n"), &[(0, "app 3.10\n"), (0, "app 13.1\n")]);
    assert_wordings(
        "cat out.txt",
        "hello | hello world | contains hello | Hello World",
        (0, "hello world\n"),
        &[(0, "bye\n"), (1, "")],
    );
    assert_wordings("./app 1 2", "[1, 2]", (0, "[1, 2]\n"), &[(0, "[2, 1]\n")]);
    assert_wordings("./app", "Hello, World!", (0, "Hello, World!\n"), &[(0, "Hello\n")]);
    assert_wordings("./app", "does not contain `TODO` | sem `TODO`", (0, "fine\n"), &[(0, "a TODO\n")]);
    assert_wordings("./app --bad", "`error: unknown option`", (2, "2>error: unknown option"), &[(0, "")]);
}

#[test]
fn evaluates_numbers() {
    assert_wordings(
        "./sum 2 3",
        "5 | = 5 | prints 5 | `5` | ≥ 5 | between 5 and 6",
        (0, "5\n"),
        &[(0, "4\n"), (0, ""), (1, "5\n"), (0, "-5\n")],
    );
    assert_wordings(
        "wc -l data.csv",
        "≥ 5000 | ≥ 5.000 | at least 5,000 rows | 5000 or more | continua ≥ 5000",
        (0, "5001 data.csv\n"),
        &[(0, "12 data.csv\n")],
    );
    let report = "loaded 200 cases\naccuracy: 0.93\np50=20ms p95=0.25s\n";
    assert_wordings(
        "./eval.py",
        "accuracy ≥ 0.9 | acerto ≥ 0,9 | accuracy of at least 90% | accuracy above 0.92",
        (0, report),
        &[(0, "loaded 200 cases\naccuracy: 0.5\n"), (0, "")],
    );
    assert_wordings(
        "./eval.py",
        "p95 < 300 ms | p95 ≤ 0.25 s | p95 under 300ms",
        (0, report),
        &[(0, "p50=20ms p95=1.2s\n"), (0, "{\"p95_ms\": 450}")],
    );
    assert_wordings(
        "pytest --cov",
        "coverage ≥ 85% | cobertura ≥ 85 %",
        (0, "a.py 10 5 50%\nTOTAL 100 10 90%\n3 passed in 1s"),
        &[(0, "a.py 1 0 100%\nTOTAL 100 20 80%\n3 passed in 1s")],
    );
    assert_wordings(
        "./lint.sh",
        "0 avisos | 0 warnings | no warnings",
        (0, "checked 12 files\n"),
        &[(0, "12 files, 3 warnings\n"), (0, "a.c:1: warning: x\n")],
    );
    assert_wordings("./grade.sh", "≥ 9/10", (1, "score 9/10\n"), &[(1, "score 8/10\n"), (0, "")]);
    assert_wordings("./grade.sh", "7/7 | 7 of 7", (0, "2027/01/02 7/7 ok\n"), &[(0, "6/7\n"), (0, "7/8\n")]);
    assert_wordings(
        "curl -sI localhost",
        "200 | HTTP 200 | status 200 | 200 or 204",
        (0, "HTTP/1.1 200 OK\r\nContent-Length: 12\r\n"),
        &[(0, "HTTP/1.1 404 No\r\nContent-Length: 200\r\n")],
    );
    assert_wordings(
        "./validate.py",
        "48210 rows, 0 rule violations",
        (0, "48,210 rows, 0 rule violations\n"),
        &[(0, "48210 rows, 2 rule violations\n"), (0, "rows: 9 violations: 0")],
    );
    assert_verdicts(&[
        ("`ls out` → 3 files", 0, "1.png\n2.png\n3.png\n", Pass),
        ("`ruff check` → ≤ 2 errors", 1, &read_sample("lint-ruff"), Pass),
        ("`npx eslint .` → 0 errors", 1, &read_sample("lint-eslint"), Fail),
        ("`./eval.py` → p95 < 300 ms", 0, "p50=20ms\n", Partial),
        ("`./links.sh` → 0 broken links", 0, "all good\n", Partial),
    ]);
}

#[test]
fn unparsed_clauses_never_pass() {
    assert_verdicts(&[
        ("`./app` → looks good", 0, "looks good", Partial),
        ("`./app` → the table is sorted by date", 0, "a b", Partial),
        ("`./app` → the table is sorted by date", 1, "a b", Fail),
        ("`./app` → exit 0 and the chart is legible", 0, "", Partial),
        ("`./app` → empty except for the header", 0, "header", Partial),
        ("`./app` → `out.csv` has a header", 0, "", Partial),
        ("`./app` → bonito", 0, "", Partial),
        ("`./app` → `ID=<n>`", 0, "ID=4", Partial),
        ("`make` sem erro; changelog em dia", 0, "", Partial),
        ("`./ui.sh` → entrar → pagar → recibo", 0, "", Partial),
        ("`./site.sh /en/` (e /fr/) → exit 0", 0, "", Partial),
        ("`./site.sh` → exit 0 ×2", 0, "", Partial),
        ("`pytest` → 3 passed, with every edge case covered", 0, "3 passed in 1s", Partial),
        ("`pytest` → 0 failed except the two known ones", 0, "3 passed in 1s", Partial),
        ("README updated and `make docs` → exit 0", 0, "", Partial),
    ]);
    assert_eq!(evaluate_line("`make` → exit 0; changelog em dia", 0, "").undecided, ["changelog em dia"]);
}

#[test]
fn compares_output_with_the_baseline() {
    let make_output = |text: &str| Output { stdout: text.into(), ..Output::default() };
    for wording in ["igual ao início", "same as at the start", "igual al inicio", "unchanged"] {
        let expect = &Criterion::parse("C1", &format!("`sha256sum a` → {wording}")).checks[0].expect;
        let verdict = |current| expect.evaluate(&make_output(current), Some(&make_output("abc  a\n"))).verdict;
        assert_eq!([verdict("abc  a\n"), verdict("def  a\n")], [Pass, Fail], "{wording}");
    }
}

#[test]
fn measures_target_distance_and_error_count() {
    let distance = |output| evaluate_line("`./bench` → p95 < 100 ms", 0, output).measures.distance;
    assert_eq!(
        [distance("p95: 300 ms"), distance("p95: 150 ms"), distance("p95: 50 ms"), distance("")],
        [Some(2.0), Some(0.5), Some(0.0), None]
    );
    assert_eq!(evaluate_line("`cargo test` → 0 failed", 101, &read_sample("build-rustc")).measures.errors, Some(2));
    assert_eq!(
        evaluate_line("`cargo test` → 0 failed", 101, &read_sample("cargo")).measures.tests.map(|tests| tests.passed),
        Some(3)
    );
}

#[test]
fn an_expectation_about_a_file_is_left_for_sign_off() {
    let wordings = [
        "`out.txt` contains \"done\"",
        "`VERSION` contains `1.2`",
        "out.json is valid and contains \"id\"",
        "`config.yml` contains `host`, `port` and `user`",
        "creates `a.txt` and `b.txt`",
        "`out.log` is empty",
        "\"OK\" in `status.txt`",
        "10 rows in `out.csv`",
        "the file has a header, 3 rows and no blank lines",
        "file size < 200 kB",
        "3 files",
        "no `debug.log`",
        "`dist/app.js`",
        "dist/index.html",
        "exit 0 and `out.txt` contains \"done\"",
        "the page shows \"Paid\" and \"Thanks\"",
        "`saida.csv` contém \"total\"",
        "`salida.csv` tiene 3 filas",
    ];
    for wording in wordings {
        let line = format!("`./generate.sh` → {wording}");
        assert_verdicts(&[(&line, 0, "", Partial), (&line, 0, "took 900 ms\n", Partial), (&line, 1, "", Fail)]);
    }
}

#[test]
fn a_path_in_an_expectation_about_the_output_is_still_decided() {
    assert_verdicts(&[
        ("`./name.sh` → prints `a.txt`", 0, "b.txt", Fail),
        ("`./name.sh` → \"a.txt\"", 0, "b.txt", Fail),
        ("`./name.sh` → `a.txt`", 0, "a.txt", Pass),
        ("`ls dist` → `app.js`", 0, "old.js", Fail),
        ("`cat out.txt` → `out.txt` contains \"done\"", 0, "done", Pass),
        ("`cat out.txt` → `out.txt` contains \"done\"", 0, "todo", Fail),
        ("`grep -rn TODO src/` → no matches in `src/`", 1, "", Pass),
        ("`grep -rn TODO src/` → no matches in `src/`", 0, "src/a: TODO", Fail),
        ("`pytest` → 3 passed in `tests/test_a.py`", 0, "2 passed in 1s", Fail),
        ("`./generate.sh` → creates `a.txt` and prints \"OK\"", 0, "", Fail),
    ]);
}

#[test]
fn prose_after_a_verdict_never_fails_correct_work() {
    let explanations = [
        "passes: an empty cart cannot be paid",
        "passes: `Cart` shows \"Empty\" and 3 buttons",
        "passes — 5 retries, then an error",
        "passes: 5 → 10",
        "passes: 3 items are shown",
        "passes with `TZ=UTC`",
    ];
    for explanation in explanations {
        let line = format!("`pytest` {explanation}");
        assert_verdicts(&[(&line, 0, "2 passed in 1s", Partial), (&line, 1, "1 failed, 1 passed in 1s", Fail)]);
    }
    assert_verdicts(&[
        ("`pytest` passes: 3 tests, 0 skipped", 0, "3 passed in 1s", Pass),
        ("`pytest` passes: 3 tests, 0 skipped", 0, "2 passed in 1s", Fail),
        ("`./app empty.csv` → fails with a message that names the line", 2, "", Partial),
        ("`./app empty.csv` → fails with a message that names the line", 127, "", Fail),
        ("`./check.sh` → rejects bad input", 1, "", Fail),
        ("`grep -rn secret src/` finds nothing in the new code", 1, "", Partial),
        ("`grep -rn secret src/` finds nothing in the new code", 2, "", Fail),
        ("`./app` → `<n> rows`", 0, "4 rows", Partial),
    ]);
}

#[test]
fn a_spawn_failure_passes_only_where_its_exact_status_is_expected() {
    assert_verdicts(&[
        ("`./OK.sh` → exit 0 or \"OK\"", 127, "2>bash: ./OK.sh: No such file or directory", Fail),
        ("`./OK.sh` → exit 0 or \"OK\"", 1, "OK", Pass),
        ("`./app` → exit > 1", 126, "", Fail),
        ("`./app` → exit ≠ 2", 127, "", Fail),
        ("`./app` → exit 127", 127, "", Pass),
    ]);
}
