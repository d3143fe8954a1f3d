//! Properties over generated commands, from a fixed seed.
//!
//! To fuzz: `PROPTEST_CASES=1000000 PROPTEST_RNG_SEED=$RANDOM cargo test --release -p longrun-shell properties`.

use longrun_shell::parse;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::{build_rules, build_shell_action, build_tool_action, find_default_match, list_examples, read_fixture};

fn build_config() -> ProptestConfig {
    let default_config = ProptestConfig::default();
    let rng_seed = if default_config.rng_seed == RngSeed::Random { RngSeed::Fixed(5) } else { default_config.rng_seed };
    ProptestConfig { rng_seed, failure_persistence: None, ..default_config }
}

fn quote_text(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}

/// Ways to run a command that change nothing about what it does.
const EQUIVALENT_FORMS: [fn(&str) -> String; 9] = [
    |command| format!("true && {command}"),
    |command| format!("{command}\nls"),
    |command| format!("( {command}\n)"),
    |command| format!("{{ {command}\n}} 2>&1 | tail"),
    |command| format!("out=$( {command}\n)"),
    |command| format!("if test -f a; then {command}\nfi"),
    |command| format!("bash -lc {}", quote_text(command)),
    |command| format!("env A=1 timeout 9 sh -c {}", quote_text(command)),
    |command| format!("eval {}", quote_text(command)),
];

fn generate_example() -> impl Strategy<Value = (Option<&'static str>, String)> {
    select(list_examples().into_iter().filter(|(_, command)| parse(command).error.is_none()).collect::<Vec<_>>())
}

/// Generates words of real commands, interleaved with shell metacharacters.
fn generate_fragments() -> impl Strategy<Value = String> {
    let words: Vec<_> =
        list_examples().iter().flat_map(|(_, command)| command.split_inclusive(' ').map(str::to_owned)).collect();
    let fragment = prop_oneof![3 => select(words), 2 => r#"[-$(){}<>|&;'"`\\\n#=*~/.,!@ é日]{1,3}"#];
    prop::collection::vec(fragment, 0..24).prop_map(|fragments| fragments.concat())
}

proptest! {
    #![proptest_config(build_config())]

    #[test]
    fn equivalent_forms_match_the_same_rule((rule, command) in generate_example(), layers in prop::collection::vec(select(&EQUIVALENT_FORMS[..]), 1..5)) {
        let wrapped = layers.iter().fold(command, |command, wrap| wrap(&command));
        let actual = find_default_match(&wrapped).map(|gate_match| gate_match.rule);
        prop_assert_eq!(actual.as_deref(), rule, "{}", wrapped);
    }

    #[test]
    fn quoted_text_is_never_a_command(text in generate_fragments(), program in select(&["echo", "grep -r", "git commit -m"][..])) {
        prop_assert_eq!(find_default_match(&format!("{program} {}", quote_text(&text))), None);
    }

    #[test]
    fn quoting_round_trips(arguments in prop::collection::vec(generate_fragments(), 0..4)) {
        let line = arguments.iter().fold("program".to_owned(), |line, argument| format!("{line} {}", quote_text(argument)));
        let script = parse(&line);
        prop_assert_eq!(script.commands[0].args(), arguments);
    }

    #[test]
    fn push_on_the_first_line_is_gated_for_any_suffix(text in generate_fragments()) {
        let line = format!("git push\n{text}");
        prop_assert!(find_default_match(&line).is_some());
    }

    #[test]
    fn matching_is_total_and_deterministic(command in generate_fragments(), gate in generate_fragments(), permission in generate_fragments()) {
        let rules = build_rules(&[&gate], &[&permission]);
        for action in [build_shell_action(&command), build_tool_action(&gate, &command)] {
            prop_assert_eq!(rules.find_match(&action, read_fixture), rules.find_match(&action, read_fixture));
        }
    }
}
