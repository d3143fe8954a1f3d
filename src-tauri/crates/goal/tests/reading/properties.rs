//! Seeded property tests. To fuzz: `PROPTEST_CASES=1000000 PROPTEST_RNG_SEED=$RANDOM cargo test -p longrun-goal properties`.

use longrun_goal::*;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

fn build_config() -> ProptestConfig {
    let default = ProptestConfig::default();
    let rng_seed = if default.rng_seed == RngSeed::Random { RngSeed::Fixed(2027) } else { default.rng_seed };
    ProptestConfig { rng_seed, failure_persistence: None, ..default }
}

/// Fragments of every phrase set, so that random text reaches the deeper parser branches.
const FRAGMENTS: &str = "\n|\n|\r\n| | | | |- |- [ ] |1. |# |## Criteria\n|## Constraints\n|## Gates\n|**Caps:** |**Limit**\n|Quick check: |status: |**|`|`|```\n|<!--|-->|\
    →|->| → |(|)|\"|'|“|<|>|<base>|{a,b}|{|}|*|/|\\|:|;|,|.|·|…|$|$(|=|≥|%|+|é|ç|\u{301}|\u{feff}|İ|0|1|12|1.200|0,5|99999999999999999999|-3|min|h|G|\
    tokens|cycles|pytest|`pytest -q`|`./a.sh`|`git diff -- tests/`|git diff|grep|echo|&&|tests/|passed|failed|exit|empty|and|or|of|no|between|N|\
    contains|unchanged|do not touch|except|only change|manual|idem|A=|export|TESTE_FINAL=|MEM=|ok 1|1..3|test result: |Tests run: |<testsuite>|</testsuite>| in 1s";

fn generate_text() -> impl Strategy<Value = String> {
    let fragment = prop_oneof![20 => select(FRAGMENTS.split('|').chain(["|", "|-|-|\n"]).collect::<Vec<_>>()).prop_map(str::to_owned), 1 => any::<char>().prop_map(String::from)];
    prop::collection::vec(fragment, 0..50).prop_map(|fragments| fragments.concat())
}

proptest! {
    #![proptest_config(build_config())]

    #[test]
    fn any_text_parses_scores_and_round_trips(text in generate_text(), output in generate_text(), exit in 0..3) {
        let goal = Goal::parse(&text);
        prop_assert!(score_goal(&goal).level <= 4);
        for criterion in goal.iter_criteria() {
            prop_assert_eq!(criterion.open.is_some(), criterion.checks.is_empty());
            for check in &criterion.checks {
                let evaluation = check.expect.evaluate(&Output { exit, stdout: output.clone(), ..Output::default() }, None);
                prop_assert!(evaluation.verdict != Verdict::Fail || !evaluation.reasons.is_empty());
                prop_assert!(evaluation.verdict != Verdict::Pass || evaluation.undecided.is_empty());
            }
        }
        prop_assert_eq!(GoalForm::parse(&text).apply_to_text(&text), text.clone());
        GoalForm::parse(&output).apply_to_text(&text);
        let _ = (Task::parse(&Task::rewrite(&text, TaskStatus::Done, &output)), is_state_done(&text), LoopEnv::parse(&text), longrun_toolchain::reports::parse_test_report(&text));
    }

    #[test]
    fn a_spawn_failure_fails_any_expectation_without_an_exit_clause(expected in generate_text(), stdout in generate_text(), exit in 126..=127) {
        // An explicit clause such as `exit > 1` may accept the status, so its keywords are replaced.
        let expected = expected.replace("exit", "x").replace("status", "x").replace('?', "x");
        let output = Output { exit, stdout, ..Output::default() };
        for check in Criterion::parse("C1", &format!("`./a.sh` → {expected}")).checks.iter().filter(|check| check.unchanged.is_none()) {
            prop_assert_eq!(check.expect.evaluate(&output, None).verdict, Verdict::Fail);
        }
    }

    #[test]
    fn a_spawn_failure_fails_even_if_the_output_matches(
        template in select(&["{n}", "{n} rows", "{n} passed", "{n} errors", "{n}/1000", "`error: code {n}`"][..]),
        number in 1..1000_u32,
        exit in 126..=127,
    ) {
        let expected = template.replace("{n}", &number.to_string());
        let criterion = Criterion::parse("C1", &format!("`./a.sh` → {expected}"));
        let get_verdict = |exit: i32| {
            let output = Output { exit, stdout: expected.replace('`', ""), ..Output::default() };
            criterion.checks[0].expect.evaluate(&output, None).verdict
        };
        prop_assert_eq!(get_verdict(0), Verdict::Pass);
        prop_assert_eq!(get_verdict(exit), Verdict::Fail);
    }

    #[test]
    fn no_checkbox_is_dropped(lines in prop::collection::vec(generate_text(), 1..6)) {
        let lines: Vec<_> = lines.iter().map(|line| format!("- [ ] x {}", line.replace(['\n', '\r'], " ").replace("<!--", ""))).collect();
        let goal = Goal::parse(&format!("## Criteria\n{}", lines.join("\n")));
        prop_assert_eq!(goal.criteria.iter().map(|criterion| criterion.line).collect::<Vec<_>>(), (2..lines.len() + 2).collect::<Vec<_>>());
    }

    #[test]
    fn parsing_ignores_line_endings_and_the_byte_order_mark(text in generate_text()) {
        let text = text.replace('\r', "");
        prop_assert_eq!(Goal::parse(&format!("\u{feff}{}", text.replace('\n', "\r\n"))), Goal::parse(&text));
    }

    #[test]
    fn a_quoted_value_round_trips_through_loop_env(value in generate_text()) {
        let value = format!("x{}x", value.replace('\r', ""));
        let env = LoopEnv::parse(&format!("A=1 TESTE_FINAL='{}' # note\n", value.replace('\'', "'\\''"))).unwrap();
        prop_assert_eq!(env.full, Some(value));
    }
}
