//! Whole files: goals, `loop.env`, tasks and `state.md`.

use longrun_goal::Layer::{Function, Independent, Limit, Regression};
use longrun_goal::*;
use longrun_text::Lang;

pub const KIT_GOAL: &str = include_str!("../samples/kit-goal.md");
const MINUTE_MS: u64 = 60_000;

fn summarize_criteria(goal: &Goal) -> Vec<(usize, Layer, Option<&str>)> {
    goal.criteria.iter().map(|criterion| (criterion.line, criterion.layer, criterion.command())).collect()
}

#[test]
fn parses_a_kit_goal() {
    let goal = Goal::parse(KIT_GOAL);
    assert_eq!((&*goal.title, goal.lang, goal.agent.as_deref()), ("receitas (v2)", Lang::Pt, Some("codex")));
    assert_eq!(goal.outcome, "O livro de receitas converte medidas\ne exporta em CSV.");
    assert_eq!(
        summarize_criteria(&goal),
        [
            (17, Function, Some("pytest -q tests/test_medidas.py")),
            (19, Function, None),
            (22, Regression, Some("pytest -q")),
            (25, Limit, Some("git diff --exit-code -- tests/ pytest.ini")),
            (26, Limit, None),
            (30, Independent, Some("python3 conferir.py")),
        ]
    );
    assert_eq!(
        (goal.quick.as_ref().and_then(Criterion::command), &goal.full),
        (Some("pytest -q -m \"not lento\""), &None)
    );
    let caps = GoalCaps {
        cycles: Some(8),
        cycle_ms: Some(15 * MINUTE_MS),
        total_ms: Some(120 * MINUTE_MS),
        memory: Some(2 << 30),
        stall: Some(2),
        ..GoalCaps::default()
    };
    assert_eq!((&goal.caps, &*goal.constraints[0]), (&caps, "só pela assinatura"));
    let match_frozen = |paths: &str| paths.split(' ').map(|path| goal.frozen.matches(path)).collect::<Vec<_>>();
    assert_eq!(match_frozen("tests/a/b.py pytest.ini tools/x.py docs/a.md dados/b.json goal.md"), [true; 6]);
    assert_eq!(match_frozen("tools/csv.py docs/a.png dados/c.json tests2/a livro/a.py"), [false; 5]);
    assert!(goal.is_path_allowed("livro/a.py") && !goal.is_path_allowed("setup.py"));
    assert_eq!(
        (goal.gates.len(), &goal.permissions[..]),
        (1, &["deploy de teste: liberado em 03/02, \"pode subir\"".to_owned()][..])
    );
    assert_eq!(score_goal(&goal).level, 4);
}

#[test]
fn tolerates_encoding_and_markup_variants() {
    let replace_accents = |replacements: [&str; 4]| {
        KIT_GOAL
            .replace('ç', replacements[0])
            .replace('ã', replacements[1])
            .replace('é', replacements[2])
            .replace('õ', replacements[3])
    };
    let variants = [
        format!("\u{feff}{}", KIT_GOAL.replace('\n', "\r\n")),
        KIT_GOAL.replace('\n', "\r"),
        KIT_GOAL.replace('→', "->").replace('≥', ">="),
        KIT_GOAL.replace('→', "=>").replace("- [", "* [").replace(" → ", "\u{a0}→\u{a0}"),
        KIT_GOAL
            .replace("**Função**", "### FUNÇÃO")
            .replace("**Limite**", "__limite__")
            .replace("**Regressão**", "Regressão:"),
        replace_accents(["c", "a", "e", "o"]),
        replace_accents(["c\u{327}", "a\u{303}", "e\u{301}", "o\u{303}"]),
        replace_accents(["?", "?", "?", "?"]),
        replace_accents(["Ã§", "Ã£", "Ã©", "Ãµ"]),
    ];
    let original = Goal::parse(KIT_GOAL);
    for variant in variants {
        let goal = Goal::parse(&variant);
        assert_eq!(
            (summarize_criteria(&goal), &goal.permissions),
            (summarize_criteria(&original), &original.permissions),
            "{variant}"
        );
    }
}

#[test]
fn parses_tables_code_blocks_and_unknown_headings() {
    let table = "## Criteria\n| # | Criterion | How to check | Expected | Status |\n|---|---|---|---|---|\n\
        | 1 | Imports | `./app a \\| wc -l` | 3 | open |\n| 2 | Looks right | open the page | | |\n\n\
        | Layer | Check |\n|-|-|\n| Regression | npm test → 0 failed |\n\n## Also\nSome words.\n- [ ] `make lint` → exit 0\n\n## Notes\n- `make deploy` → exit 0\n";
    let goal = Goal::parse(table);
    assert_eq!(
        summarize_criteria(&goal),
        [
            (4, Function, Some("./app a | wc -l")),
            (5, Function, None),
            (9, Regression, Some("npm test")),
            (13, Regression, Some("make lint"))
        ]
    );
    assert_eq!(goal.criteria[0].checks[0].expect.text, "3");
    let fenced = Goal::parse(
        "# x\n## Done when\n```\n1. function  cargo test sums → 8 passed\n```\n```sh\ncd web\nnpm test\n```\n<!-- - `a -b` → ok -->\n",
    );
    assert_eq!(
        summarize_criteria(&fenced),
        [(4, Function, Some("cargo test sums")), (7, Regression, Some("cd web && npm test"))]
    );
    let manual = Goal::parse("## Criteria\n- `make` → exit 0\n### Manual checks\n- `./deploy.sh` → OK\n");
    assert_eq!(manual.criteria[1].open, Some(OpenReason::Manual));
}

#[test]
fn parses_caps_lines() {
    let parse_caps = |line: &str| Goal::parse(&format!("- **Caps:** {line}")).caps;
    let default_caps = GoalCaps::default;
    let rows = [
        (
            "tempo ~3 h · tokens ___ · memória < 2 G",
            GoalCaps { total_ms: Some(180 * MINUTE_MS), memory: Some(2 << 30), ..default_caps() },
        ),
        ("4 ciclos; 10 min por ciclo", GoalCaps { cycles: Some(4), cycle_ms: Some(10 * MINUTE_MS), ..default_caps() }),
        (
            "25 min e 2 GB por rodada · até 3 rodadas",
            GoalCaps { cycles: Some(3), cycle_ms: Some(25 * MINUTE_MS), memory: Some(2 << 30), ..default_caps() },
        ),
        (
            "1h30m, 500k tokens, $5, stop by 7 am",
            GoalCaps {
                total_ms: Some(90 * MINUTE_MS),
                tokens: Some(500_000),
                usd: Some(5.0),
                stop_by: Some("07:00".into()),
                ..default_caps()
            },
        ),
        (
            "tokens 1,5 M · ≤ 30% da cota · até 2 h",
            GoalCaps {
                tokens: Some(1_500_000),
                quota_reserve: Some(0.7),
                total_ms: Some(120 * MINUTE_MS),
                ..default_caps()
            },
        ),
        (
            "max cycles: 12 · 3 cycles without progress · 200,000 tokens",
            GoalCaps { cycles: Some(12), stall: Some(3), tokens: Some(200_000), ..default_caps() },
        ),
        ("≤ 50 créditos · R$ 20", default_caps()),
    ];
    for (line, expected) in rows {
        assert_eq!(parse_caps(line), expected, "{line}");
    }
    assert_eq!(
        ["90s", "1h30m", "1.5 h", "45", "soon", "0", "5x"].map(parse_duration),
        [Some(90_000), Some(90 * MINUTE_MS), Some(90 * MINUTE_MS), Some(45_000), None, None, None]
    );
    assert_eq!(
        ["2G", "512M", "1.5GiB", "64 kb", "big", "-1G"].map(parse_bytes),
        [Some(2 << 30), Some(512 << 20), Some(3 << 29), Some(64 << 10), None, None]
    );
}

#[test]
fn parses_constraints() {
    let parse_constraint = |line: &str| Goal::parse(&format!("## Constraints\n- {line}"));
    for line in [
        "Do not touch: tools/, except tools/recall.py",
        "No tocar `tools/` (excepto `tools/recall.py`)",
        "`tools/**` is frozen, except `tools/recall.py`",
    ] {
        let frozen = parse_constraint(line).frozen;
        assert!(
            frozen.matches("tools/a.py") && !frozen.matches("tools/recall.py") && frozen.is_excepted("tools/recall.py"),
            "{line}"
        );
    }
    let existing = parse_constraint("do not edit the existing tests");
    assert!(existing.frozen.matches("pkg/a_test.go") && existing.new_tests_allowed);
    assert!(
        parse_constraint("Do not touch `tests/` (new test files are allowed)").new_tests_allowed
            && !parse_constraint("no new tests are allowed").new_tests_allowed
    );
    assert!(parse_constraint("do not change the public API of `src/lib.rs`").frozen.is_empty());
    assert!(!parse_constraint("do not touch `tests/`, the fix belongs in `src/`").frozen.matches("src/a.py"));
    assert!(!parse_constraint("do not touch anything outside `src/`").is_path_allowed("README.md"));
    assert!(parse_constraint("only change `src/` and the documentation").is_path_allowed("docs/a.md"));
    assert_eq!(
        [
            parse_constraint("Network: yes").network,
            parse_constraint("Rede: não").network,
            parse_constraint("network errors are retried").network
        ],
        [Some(true), Some(false), None]
    );
    let listed = Goal::parse("## Constraints\n- Do not touch:\n  - `tests/`\n  - `Makefile`\n- keep `src/` small");
    assert_eq!(listed.frozen.paths(), ["tests/", "Makefile"]);
}

#[test]
fn loop_env_overrides_the_goal_without_being_executed() {
    let text = "\u{feff}# kit\r\nexport TESTE_RAPIDO=\"pytest -q -m 'not real'\"\r\nTESTE_FINAL=\"$TESTE_RAPIDO && test $(wc -l < \"a b\") = $N\"\r\n\
        PROTEGIDOS='tests/ loop.env'\nPERMITIDOS=\".\"\nMAX_CICLOS=6  MIN_CICLO=20  MEM=8G  # caps\nAGENTE=codex\n\
        CODEX_ARGS=\"-c sandbox_workspace_write.network_access=true\"\nCODEX_BIN=$HOME/bin/codex";
    let goal = Goal::parse(KIT_GOAL).with_loop_env(LoopEnv::parse(text).unwrap());
    assert_eq!(
        goal.full.as_ref().and_then(Criterion::command),
        Some("pytest -q -m 'not real' && test $(wc -l < \"a b\") = $N")
    );
    assert_eq!((goal.caps.cycles, goal.caps.cycle_ms, goal.caps.stall), (Some(6), Some(20 * MINUTE_MS), Some(2)));
    assert_eq!((goal.network, goal.codex_bin.as_deref()), (Some(true), Some("~/bin/codex")));
    assert!(
        goal.has_kit_final_check
            && goal.has_kit_protected_paths
            && goal.is_path_allowed("setup.py")
            && goal.frozen.matches("tools/x.py")
    );
    assert!(goal.frozen.with_run_directory("longrun/a").matches("longrun/a/loop.env"));
    let get_error_key = |text| LoopEnv::parse(text).unwrap_err().message.key;
    assert_eq!(
        ["A=1\nrm -rf x", "TESTE_FINAL=pytest -q", "A=\"open", "MAX_CICLOS=many"].map(get_error_key),
        ["goal-env-line", "goal-env-line", "goal-env-quote", "goal-env-value"]
    );
}

#[test]
fn parses_and_rewrites_tasks() {
    let text = "# Parse dates\r\n\r\n- **status:** aberta\r\ndepends: 001-read.md, 2\r\n\r\nDates come in two formats.\r\n- ISO first\r\n\r\n- [ ] `pytest -k dates` → 2 passed\r\n";
    let task = Task::parse(text);
    assert_eq!(
        (task.status, &*task.title, &task.depends_on[..], task.criteria.len()),
        (TaskStatus::Open, "Parse dates", &[1, 2][..], 1)
    );
    let done = Task::rewrite(text, TaskStatus::Done, "abc123\n2 passed");
    assert_eq!(done, text.replace("aberta\r\n", "feita\r\nevidencia: abc123 2 passed\r\n"));
    assert_eq!((Task::parse(&done).status, &*Task::parse(&done).evidence), (TaskStatus::Done, "abc123 2 passed"));
    assert_eq!(Task::rewrite("# T\n`make` → exit 0", TaskStatus::Doing, ""), "# T\nstatus: doing\n`make` → exit 0");
    let unspaced = Task::rewrite("status:open\nevidence:logs/a.txt\n", TaskStatus::Done, "2 passed");
    assert_eq!(unspaced, "status: done\nevidence: 2 passed\n");
    assert_eq!(Task::rewrite("st\0atus: op\x1b[0men\n", TaskStatus::Done, ""), "status: done\n");
    assert_eq!(Task::parse("status: open\nevidence:\n`make check`\n").criteria.len(), 1);
    let labelled = Task::parse("# T\n- [ ] Status: `./health` → exit 0\n- [ ] After: `npm test` → 15 passed\n");
    assert_eq!((labelled.status, labelled.depends_on.len(), labelled.criteria.len()), (TaskStatus::Open, 0, 2));
    assert_eq!(Task::parse("status: whatever").status, TaskStatus::Proposed);
}

#[test]
fn classifies_state_files() {
    let done = [
        "# Estado\n## Funciona\nconcluído\n## Falta\n-",
        "**Concluída** em 03/02: tudo passou",
        "# State\nStatus: done",
        "## Works\n- Done.",
    ];
    let active = [
        "## Funciona\nainda não está concluído",
        "## Works\n- parser done",
        "## Left\n- done",
        "Done so far: parsing",
        "Status: not done",
        "Done:\n- parser",
        "",
    ];
    assert_eq!(done.map(is_state_done), [true; 4]);
    assert_eq!(active.map(is_state_done), [false; 7]);
    let blank = "# Estado\n\n## Funciona\n-\n<!-- x -->\n## Como retomar\n```\ncd <projeto>\n```\nAo retomar/após compactação: ler tudo.";
    assert!(!is_state_written(blank) && is_state_written(&blank.replace("\n-\n", "\n- o parser\n")));
}

#[test]
fn settings_share_a_line_in_any_order() {
    for line in
        ["Start: today · Agent: claude · Caps: 8 cycles · 3 h", "Caps: 8 cycles, 3 h | Agent: claude (not codex)"]
    {
        let goal = Goal::parse(line);
        assert_eq!(
            (goal.agent.as_deref(), goal.caps.cycles, goal.caps.total_ms),
            (Some("claude"), Some(8), Some(10_800_000))
        );
        assert_eq!(goal.warnings, []);
    }
}

#[test]
fn a_setting_that_has_no_effect_is_reported() {
    let list_warnings = |goal: Goal| goal.warnings.iter().map(|warning| warning.key.to_string()).collect::<Vec<_>>();
    for (line, expected) in [
        ("Caps: 0 cycles", "goal-unread-cap"),
        ("Caps: stop by 25:00", "goal-unread-cap"),
        ("Caps: 50 credits", "goal-unread-cap"),
        ("Caps: 3 h · 10 min", "goal-repeated-cap"),
        ("Agent: codex or claude", "goal-unread-agent"),
    ] {
        assert_eq!(list_warnings(Goal::parse(line)), [expected], "{line}");
    }
    assert_eq!(Goal::parse("Agent: claud").agent.as_deref(), Some("claud"));
    assert_eq!(Goal::parse("Agent: any").agent, None);

    let env = LoopEnv::parse("DIR=tests\nMAX_CYCLES=5\nTESTE_FINAL=\"sh\u{a0}$DIR/all.sh\"\n").unwrap();
    assert_eq!((env.full.as_deref(), &env.unknown_keys[..]), (Some("sh tests/all.sh"), &["MAX_CYCLES".to_owned()][..]));
    assert_eq!(list_warnings(Goal::default().with_loop_env(env)), ["goal-env-unknown-key"]);
    assert!(LoopEnv::parse("PROTEGIDOS=“tests/”").unwrap_err().to_string().contains("curly"));
}
