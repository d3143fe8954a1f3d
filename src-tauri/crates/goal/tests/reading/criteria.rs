//! The commands that each form of criterion line is parsed into.

use longrun_goal::{Criterion, Layer, Missing, OpenReason};

fn summarize_criterion(line: &str) -> String {
    let criterion = Criterion::parse("C1", line);
    let checks = criterion.checks.iter().map(|check| match &check.unchanged {
        Some(paths) => format!("guard {}", paths.paths().join(" ")),
        None => check.command.clone(),
    });
    match criterion.open {
        None => checks.collect::<Vec<_>>().join(" ++ "),
        Some(OpenReason::NeedsAnswer(Missing::Placeholder(_))) => "placeholder".into(),
        Some(OpenReason::NeedsAnswer(Missing::Termination(_))) => "server".into(),
        Some(OpenReason::NeedsAnswer(Missing::Command(_))) => "fragment".into(),
        Some(OpenReason::Manual) => "manual".into(),
        Some(OpenReason::Prose) => "prose".into(),
    }
}

/// Each row is a line and its expected summary, separated by ` ⊢ `.
#[track_caller]
fn assert_parsed(rows: &str) {
    let rows = rows.lines().filter_map(|row| row.trim().split_once(" ⊢ "));
    let mismatches: Vec<_> = rows
        .filter(|(line, expected)| summarize_criterion(line) != *expected)
        .map(|(line, _)| format!("{line} ⊢ {}", summarize_criterion(line)))
        .collect();
    assert!(mismatches.is_empty(), "\n{}", mismatches.join("\n"));
}

#[test]
fn parses_commands_in_backticks() {
    assert_parsed(
        r#"
        - [x] `make check` → exit 0 ⊢ make check
        `./lint.sh` (nas duas pastas) → OK ⊢ ./lint.sh
        versão: `app -V` → `3.1` ⊢ app -V
        F2 `app sync` → 0 erros ⊢ app sync
        **CP1** — `mytool` => ok ⊢ mytool
        `a -q` e `b -q` → rc 0 ⊢ a -q ++ b -q
        `make lint` + `make test` -> exit 0 ⊢ make lint ++ make test
        `make` → exit 0; `./app 2` → `4` ⊢ make ++ ./app 2
        `cd web && npm test` → verde ⊢ cd web && npm test
        `. .venv/bin/activate && pytest` → 0 failed ⊢ . .venv/bin/activate && pytest
        `LANG=C ./app | sort` → `a` ⊢ LANG=C ./app | sort
        `ls mod-{1..6}.md` → 6 arquivos ⊢ ls mod-{1..6}.md
        `node ~/bin/audita.js` → PASS ⊢ node ~/bin/audita.js
        `node -e "[1].map(x => x)"` → exit 0 ⊢ node -e "[1].map(x => x)"
        `grep -c '<div>' a.html` → 2 ⊢ grep -c '<div>' a.html
        `sort < in.txt > out.txt` → exit 0 ⊢ sort < in.txt > out.txt
        `python3 -c 'print(2**3, 3**2)'` → `8 9` ⊢ python3 -c 'print(2**3, 3**2)'
        `./app` → `make it so` ⊢ ./app
        `cargo test` ⊢ cargo test
        `cargo test` passes ⊢ cargo test
        o comando `make` sai com código 0 ⊢ make
        Run `npm test` → exit 0 ⊢ npm test
        The importer works: `pytest -q` → 3 passed ⊢ pytest -q
        Importer handles blank rows (`pytest -q tests/test_blank.py` → 3 passed) ⊢ pytest -q tests/test_blank.py
        Tests pass: `pytest -q` ⊢ pytest -q
        After the change `./app 1` → 2 ⊢ ./app 1
        `pytest -q → 3 passed` ⊢ pytest -q
        `test -f done.txt` → exit 0 ⊢ test -f done.txt
        `[ -f a ]` → exit 0 ⊢ [ -f a ]
        `/usr/bin/true` → exit 0 ⊢ /usr/bin/true
        `check.py` → exit 0 ⊢ fragment
        `timeout 5 ./loja serve` → exit 124 ⊢ timeout 5 ./loja serve
    "#,
    );
}

#[test]
fn parses_commands_without_backticks() {
    assert_parsed(
        r#"
        1. função     cargo test --test agenda → 8 passed ⊢ cargo test --test agenda
        Regression: npx jest -> 0 failed ⊢ npx jest
        sha256sum -c frozen.sha256 (covers raw/) -> all OK ⊢ sha256sum -c frozen.sha256
        ls docs/*.md | wc -l -> at least 25 ⊢ ls docs/*.md | wc -l
        go test ./... → 0 FAIL, and git diff --stat main -- '*_test.go' is empty ⊢ go test ./... ++ guard *_test.go
        npm test sai com código 0 ⊢ npm test
        pytest -q ⊢ pytest -q
        make → exit 0 ⊢ make
        mytool --check → OK ⊢ mytool --check
        sh check.sh → exit 0 ⊢ sh check.sh
        cat out.txt → done ⊢ cat out.txt
        test -f a.txt → exit 0 ⊢ test -f a.txt
        make the importer better ⊢ prose
        make it fast → 2 s ⊢ prose
        find all bugs in src/ → none left ⊢ prose
        test coverage → 80% ⊢ prose
        npm packages updated ⊢ prose
        documentação → bem melhor que hoje ⊢ prose
    "#,
    );
}

#[test]
fn parses_locks_as_guard_checks() {
    assert_parsed(
        r"
        `git diff --stat main -- tests/ pytest.ini` → vazio (hash `588aab036a5067a8`) ⊢ guard tests/ pytest.ini
        `git diff --quiet HEAD tests/` → exit 0 ⊢ guard tests/
        `git diff --name-only -- tests | wc -l` → 0 ⊢ guard tests
        `cd web && git status --porcelain test/` → empty ⊢ guard web/test/
        `git diff -- tests/` → no changes ⊢ guard tests/
        `tests/` and `pytest.ini` unchanged ⊢ guard tests/ pytest.ini
        nenhum arquivo em `tests/` foi alterado ⊢ guard tests/
        não mexer em tests/ ⊢ guard tests/
        `pytest` → 0 failures, at least 48 tests, `tests/` unchanged ⊢ pytest ++ guard tests/
        `git diff --stat -- src/` → not empty ⊢ git diff --stat -- src/
        `git diff -- src/ | grep TODO` → empty ⊢ git diff -- src/ | grep TODO
        `make gen && git diff --exit-code -- gen/` → exit 0 ⊢ make gen && git diff --exit-code -- gen/
        `git status --porcelain` → empty ⊢ git status --porcelain
        the public API of `src/lib.rs` is unchanged ⊢ prose
    ",
    );
}

#[test]
fn classifies_non_runnable_lines() {
    assert_parsed(
        r"
        `git diff <base> -- tests/` → vazio ⊢ placeholder
        <comando> → <saída esperada> ⊢ placeholder
        `curl … https://example.org` → 200 ⊢ placeholder
        `./loja serve` guarda o carrinho ⊢ server
        `npm run dev` → the page loads ⊢ server
        `GET /health` → 200 ⊢ fragment
        `--json` → valid output ⊢ fragment
        tabela com `kg→lb` ⊢ prose
        `README.md` → explains the flag ⊢ prose
        nenhum pacote novo ⊢ prose
        manual traduzido ⊢ prose
        Export runs in the background and merges duplicate people ⊢ prose
        Marta runs `./deploy.sh` → OK ⊢ manual
        never run `git push` ⊢ prose
        `rm -rf build` is not used anywhere ⊢ prose
        the README explains `make deploy` ⊢ prose
        `app export` gera CSV com cabeçalho ⊢ prose
        Manual: `./deploy.sh` → OK ⊢ manual
        `./deploy.sh` → OK (by hand) ⊢ manual
        (humano) `./deploy.sh` → OK ⊢ manual
        For a person: run `./deploy.sh` → OK ⊢ manual
        A person runs `./deploy.sh` and looks at the page ⊢ manual
        a Marta roda `./deploy.sh` → OK ⊢ manual
        **Verificação independente (nível 4, humano):** `python3 v.py` → `OK`; abrir `/` ⊢ manual
        **Nível 4 (rodar depois, por uma pessoa):** `python3 v.py` → `OK` ⊢ manual
        open the page in the browser and click Save ⊢ manual
        human-readable sizes: `./du.sh` → `1.2 GB` ⊢ ./du.sh
    ",
    );
}

#[test]
fn parses_layer_labels() {
    let cases = [
        ("Função: x", Layer::Function),
        ("2. REGRESSAO  npm test", Layer::Regression),
        ("[limit] `a -b` → ok", Layer::Limit),
        ("**Límite** — x", Layer::Limit),
    ];
    for (line, layer) in cases {
        assert_eq!(
            Some(Criterion::parse("C1", line)).filter(|criterion| criterion.labelled).map(|criterion| criterion.layer),
            Some(layer),
            "{line}"
        );
    }
    assert!(!Criterion::parse("C1", "Limit of 5 MB: `./size.sh` → OK").labelled);
}

#[test]
fn a_command_followed_by_prose_keeps_its_command() {
    assert_parsed(
        r#"
        `npm run test:ui -- src/Basket.test.tsx` passes: a basket with no items cannot be ordered. ⊢ npm run test:ui -- src/Basket.test.tsx
        `pytest tests/test_login.py` — verifies that locked users cannot sign in ⊢ pytest tests/test_login.py
        `cargo clippy` is clean, with nothing silenced ⊢ cargo clippy
        `npx tsc --noEmit` reports no new errors in the touched files ⊢ npx tsc --noEmit
        `npm run build` succeeds even though the cache is not warm ⊢ npm run build
        `./migrate.sh` completes without touching old rows ⊢ ./migrate.sh
        `./smoke.sh` must still pass for users who never logged in ⊢ ./smoke.sh
        `go test ./...` no longer fails on Windows paths ⊢ go test ./...
        `./export.sh` creates `out/report.csv` ⊢ ./export.sh
        Run `./export.sh`; `out.csv` has three rows ⊢ ./export.sh
        `grep -rn secret src/` finds nothing in the new code ⊢ grep -rn secret src/
        `npm test` passes: `git push` is never called ⊢ npm test
        npm test passes: nobody can pay twice ⊢ npm test
        `pytest -q` passa: um carrinho vazio não pode ser pago ⊢ pytest -q
        `pytest -q` pasa, y no se puede pagar dos veces ⊢ pytest -q
        `npm run lint` is documented in the README ⊢ prose
        `npm test` is not used by the release script ⊢ prose
        `./deploy.sh` publishes to production ⊢ prose
        `git push` needs an approval ⊢ prose
    "#,
    );
}

#[test]
fn a_placeholder_is_found_inside_quotes_but_markup_is_not_one() {
    assert_parsed(
        r##"
        `grep -rn "<old name>" src` → empty ⊢ placeholder
        `grep -rn '<nome antigo>' src/index.html` → vazio ⊢ placeholder
        `pytest -k "test_<name>"` → 0 failed ⊢ placeholder
        `grep -rn "…" src` → empty ⊢ placeholder
        `npm ls react` → contains "<version>" ⊢ placeholder
        `./app -V` → contains "app v<version>" ⊢ placeholder
        `./app -V` → `<VERSION>` ⊢ placeholder
        `./app` → does not contain "<old text>" ⊢ placeholder
        `./app` → <expected output> ⊢ placeholder
        `grep -c "<version>" pom.xml` → 1 ⊢ grep -c "<version>" pom.xml
        `grep -rn "Vec<u8>" src` → empty ⊢ grep -rn "Vec<u8>" src
        `grep -rn "<Button>" src` → empty ⊢ grep -rn "<Button>" src
        `grep -rn "[<]item>" src` → empty ⊢ grep -rn "[<]item>" src
        `grep -rn "#include <vector>" src` → empty ⊢ grep -rn "#include <vector>" src
        `./render.sh` → contains "<item>1</item>" ⊢ ./render.sh
        `./render.sh` → does not contain "<script>" ⊢ ./render.sh
        `./app --help` → contains "app <file>" ⊢ ./app --help
    "##,
    );
}
