//! The default rules.

use std::path::Path;

use longrun_shell::{Action, GateRules};
use longrun_text::Lang;

use crate::{
    PROJECT, build_rules, build_shell_action, build_tool_action, find_default_match, list_examples, read_fixture,
};

#[test]
fn each_example_matches_its_rule() {
    let mismatches: Vec<_> = list_examples()
        .into_iter()
        .map(|(expected, command)| (find_default_match(&command).map(|gate_match| gate_match.rule), expected, command))
        .filter(|(actual, expected, _)| actual.as_deref() != *expected)
        .map(|(actual, expected, command)| format!("{command:?}: {actual:?}, not {expected:?}"))
        .collect();
    assert!(mismatches.is_empty(), "\n{}", mismatches.join("\n"));
}

#[test]
fn every_reason_is_translated() {
    for gate_match in list_examples().iter().filter_map(|(_, command)| find_default_match(command)) {
        assert!(Lang::ALL.iter().all(|lang| !gate_match.reason.render(*lang).contains("rule-")), "{gate_match:?}");
    }
}

#[test]
fn match_in_nested_script_names_the_script_and_command() {
    let reason = find_default_match("npm run all").unwrap().reason.to_string();
    assert_eq!(reason, "It publishes a package, an image or a release. Found in package.json (ship): npm publish");
}

#[test]
fn tool_calls_match_by_name_and_input() {
    let cases = [
        ("Read", r#"{"file_path": "/etc/hosts"}"#, None),
        ("Write", r#"{"file_path": "/home/dev/shop/a.md", "content": "git push"}"#, None),
        ("Write", r#"{"file_path": "/home/dev/.claude/plans/a.md"}"#, None),
        ("Edit", r#"{"file_path": "/home/dev/.bashrc"}"#, Some("sandbox")),
        ("apply_patch", r#"{"command": "*** Begin Patch\n*** Update File: src/a.rs\n+git push"}"#, None),
        ("apply_patch", r#"{"command": "*** Begin Patch\n*** Delete File: ../other/a.rs"}"#, Some("sandbox")),
        ("WebFetch", r#"{"url": "https://example.org"}"#, None),
        ("mcp__github__get_release", "{}", None),
        ("mcp__github__issue_read", "{}", None),
        ("mcp__github__search_code", r#"{"query": "drop table"}"#, None),
        ("mcp__github__create_pull_request", "{}", Some("outward")),
        ("mcp__github__push_files", "{}", Some("push")),
        ("mcp__slack__slack_post_message", "{}", Some("message")),
        ("mcp__slack__reactions", "{}", Some("outward")),
        ("mcp__crm__findOrCreateContact", "not json", Some("outward")),
        ("mcp__memory__create_entities", "{}", None),
        ("mcp__playwright__browser_click", "{}", None),
        ("mcp__longrun__recall", "{}", None),
        ("mcp__postgres__query", r#"{"sql": "select 1"}"#, None),
        ("mcp__postgres__query", r#"{"sql": "drop table a"}"#, Some("database")),
        ("mcp__filesystem__write_file", r#"{"path": "/etc/hosts"}"#, Some("sandbox")),
        ("mcp__terminal__execute", r#"{"command": "git push"}"#, Some("push")),
    ];
    for (name, input, expected) in cases {
        let actual = build_rules(&[], &[])
            .find_match(&build_tool_action(name, input), read_fixture)
            .map(|gate_match| gate_match.rule);
        assert_eq!(actual.as_deref(), expected, "{name} {input}");
    }
}

#[test]
fn sandbox_escape_matches_the_most_specific_rule() {
    for (command, rule) in [("ls", "sandbox"), ("", "sandbox"), ("git push", "push")] {
        let action = Action::LeaveSandbox { command: command.into(), cwd: PROJECT.into() };
        assert_eq!(build_rules(&[], &[]).find_match(&action, read_fixture).unwrap().rule, rule);
    }
}

#[test]
fn relative_paths_resolve_against_the_working_directory() {
    let is_gated = |rules: &GateRules, command: &str, cwd: &str| {
        rules.find_match(&Action::Shell { command: command.into(), cwd: cwd.into() }, read_fixture).is_some()
    };
    assert!(is_gated(&build_rules(&[], &[]), "rm data", "/srv"));
    assert!(!is_gated(&build_rules(&[], &[]).with_writable(&["/srv".into()]), "rm data", "/srv"));

    let in_temp = GateRules::new(Path::new("/tmp/work/shop"), &[], &[]);
    assert!(is_gated(&in_temp, "rm -rf ../other", "/tmp/work/shop"));
    assert!(is_gated(&in_temp, "rm -rf /tmp/w*", "/tmp/work/shop"));
    assert!(!is_gated(&in_temp, "rm -rf build /tmp/cache", "/tmp/work/shop"));

    let on_windows = GateRules::new(Path::new(r"C:\Users\dev\shop"), &[], &[]);
    assert!(is_gated(&on_windows, r"rm -rf 'C:\Users\dev\other'", r"C:\Users\dev\shop"));
    assert!(!is_gated(&on_windows, "rm -rf build C:/Users/dev/shop/dist", r"C:\Users\dev\shop"));
}

#[test]
fn command_above_the_parser_limits_is_gated() {
    let doubling = format!("a=xxxxxxxx; {} ls", "a=$a$a; ".repeat(60));
    for command in ["$(".repeat(100_000), "{ ".repeat(100_000), format!("{}ls", "eval ".repeat(500)), doubling] {
        assert_eq!(
            build_rules(&[], &[]).find_match(&build_shell_action(&command), read_fixture).unwrap().rule,
            "unseen"
        );
    }
    assert_eq!(find_default_match(&format!("cat > big.txt <<'END'\n{}END", "git push\n".repeat(100_000))), None);
}
