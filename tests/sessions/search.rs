//! Matching and ranking of search results.

use longrun_testkit::{Scratch, json};

use crate::logs::{AGENTS, LogBuilder};
use crate::search_snippets;

#[test]
fn messages_match_once_and_injected_context_and_tool_output_never_match() {
    for agent in AGENTS {
        let scratch = Scratch::new();
        let mut log = LogBuilder::new(&scratch, agent, "s");
        let build_context_item = |text: &str| json!({"type": "message", "role": "user", "content": [{"text": text}]});
        if agent == "codex" {
            log.add_record("response_item", build_context_item("<environment_context>heron</environment_context>"));
            log.add_record("response_item", build_context_item("A hook adds: heron"));
        } else {
            log.add_user_message("A skill says heron")
                .set_field("isMeta", true)
                .add_user_message("Summary: heron")
                .set_field("isCompactSummary", true);
            log.add_user_message("<system-reminder>heron</system-reminder>")
                .add_user_message("<local-command-stdout>heron");
        }
        log.add_user_message("Heron asked").add_assistant_message("Heron answered");
        log.add_command(&format!("grep heron {} egret", "x ".repeat(200)), "heron egret").write_file();

        let hits = scratch.run_longrun_json(&["recall", "heron"]);
        let roles: Vec<_> = hits.as_array().unwrap().iter().map(|hit| &hit["role"]).collect();
        assert_eq!(roles, ["assistant", "user", "tool"]);
        let hit = &hits[1];
        assert_eq!(
            [&hit["agent"], &hit["project"], &hit["file"]],
            [agent, scratch.project.to_str().unwrap(), log.get_path_text()]
        );
        let record = &log.records[hit["line"].as_u64().unwrap() as usize - 1];
        assert!(record.to_string().contains("Heron asked") && record["timestamp"] == hit["time"]);
        assert!(search_snippets(&scratch, &["egret"]).is_empty());
    }
}

#[test]
fn queries_are_normalised_and_never_parsed_as_fts_syntax() {
    let messages = [
        "A configuração do ÍNDICE",
        "the cache key is stale",
        "a key for the cache",
        "Edit src/main.rs and call parse_line()",
        "main is in src, as rs files",
        "我们完成灯塔迁移之后再测试",
        "塔上的灯",
        "データベースを移行する",
        "TODO: fix NEAR(this) OR that",
        "git commit --no-verify",
    ];
    let scratch = Scratch::new();
    messages
        .iter()
        .fold(&mut LogBuilder::new(&scratch, "claude", "s"), |log, text| log.add_user_message(text))
        .write_file();
    let cases: [(&[&str], &[usize]); 20] = [
        (&["CONFIGURACAO", "indice"], &[0]),
        (&["configurac\u{327}a\u{303}o"], &[0]),
        (&["config"], &[]),
        (&["config*"], &[0]),
        (&["key", "cache"], &[1, 2]),
        (&["cache key"], &[1]),
        (&["\"cache k\"*"], &[1]),
        (&["stale cache"], &[1]),
        (&["src/main.rs"], &[3]),
        (&["parse_line()"], &[3]),
        (&["灯塔"], &[5]),
        (&["灯"], &[5, 6]),
        (&["移行"], &[7]),
        (&["データ"], &[7]),
        (&["TODO: fix"], &[8]),
        (&["NEAR(this)", "OR"], &[8]),
        (&["cache", "OR", "commit"], &[]),
        (&["^git", "-n", "5", "\"commit"], &[9]),
        (&["*", "\"", "(", "§v0"], &[]),
        (&["{tokens}:", "'; DROP TABLE logs"], &[]),
    ];
    for (query, expected) in cases {
        let mut hits: Vec<_> =
            search_snippets(&scratch, query).iter().map(|hit| messages.iter().position(|text| text == hit)).collect();
        hits.sort_unstable();
        assert_eq!(hits.into_iter().flatten().collect::<Vec<_>>(), expected, "{query:?}");
    }
    scratch.run_longrun(&["recall", "--", "--no-verify"]).assert_exit_code(0).assert_output_contains(messages[9]);
}

#[test]
fn filters_and_their_kit_aliases_restrict_results() {
    let scratch = Scratch::new();
    let shop = scratch.home.join("shop");
    LogBuilder::in_project(&scratch, "codex", "a", &shop, "2026-01-10")
        .add_user_message("heron 1")
        .add_assistant_message("heron 2")
        .write_file();
    LogBuilder::in_project(&scratch, "claude", "b", &shop.join("api"), "2026-02-10")
        .add_user_message("heron 3")
        .add_command("heron 4", "")
        .write_file();
    LogBuilder::in_project(&scratch, "claude", "c", &scratch.home.join("shop-old"), "2026-03-10")
        .add_user_message("heron 5")
        .write_file();
    let cases: [(&[&str], &str); 13] = [
        (&[], "53214"),
        (&["--project", "shop"], "3214"),
        (&["--projeto", shop.to_str().unwrap()], "3214"),
        (&["--project", "nowhere"], ""),
        (&["--agent", "codex"], "21"),
        (&["--fonte", "claude", "--papel", "user"], "53"),
        (&["--role", "assistant"], "2"),
        (&["--papel", "ferramenta"], "4"),
        (&["--since", "2026-02-10"], "534"),
        (&["--desde", "2026-03", "--limit", "9"], "5"),
        (&["--until", "2026-02-10"], "3214"),
        (&["--since", "1d"], ""),
        (&["-n", "2"], "53"),
    ];
    for (flags, expected) in cases {
        assert_eq!(
            search_snippets(&scratch, &[&["heron"], flags].concat()).concat().replace("heron ", ""),
            expected,
            "{flags:?}"
        );
    }
    for (flag, value) in [("--agent", "clippy"), ("--role", "boss"), ("--since", "2026-13-40")] {
        scratch.run_longrun(&["recall", "heron", flag, value]).assert_exit_code(64).assert_output_contains(value);
    }
}

#[test]
fn old_relevant_message_outranks_newer_mentions() {
    let scratch = Scratch::new();
    let relevant_text = "The cache is slow because the cache key misses the cache";
    LogBuilder::in_project(&scratch, "claude", "old", &scratch.project, "2025-01-01")
        .add_assistant_message(relevant_text)
        .write_file();
    let mut newer = LogBuilder::new(&scratch, "claude", "new");
    (0..300)
        .fold(&mut newer, |log, index| {
            log.add_assistant_message(&format!("Mention {index} of cache {}", "and more ".repeat(15)))
        })
        .write_file();
    let hits = search_snippets(&scratch, &["cache", "-n", "3"]);
    assert_eq!([&hits[0], &hits[1][..11], &hits[2][..11]], [relevant_text, "Mention 299", "Mention 298"]);
    assert_eq!(search_snippets(&scratch, &["cache", "-n", "1000"]).len(), 301);
}

#[test]
fn long_message_is_one_result_with_a_sanitised_snippet() {
    let scratch = Scratch::new();
    let filler = "filler ".repeat(20_000);
    LogBuilder::new(&scratch, "claude", "s")
        .add_user_message(&format!("{filler}the \u{1b}[2J heron lands {filler}"))
        .write_file();
    assert_eq!(search_snippets(&scratch, &["filler"]).len(), 1);
    let output =
        scratch.run_longrun(&["recall", "heron"]).assert_exit_code(0).assert_output_contains("heron lands").stdout;
    assert!(output.len() < 600 && !output.contains('\u{1b}'), "{output}");
}

#[test]
fn conversation_is_listed_and_shown_with_its_resume_command() {
    let scratch = Scratch::new();
    let mut log = LogBuilder::in_project(&scratch, "codex", "abc-123", "/work/it's here".as_ref(), "2026-03-01");
    (0..90).fold(&mut log, |log, index| log.add_user_message(&format!("Step {index}"))).write_file();
    scratch
        .run_longrun(&["sessions"])
        .assert_exit_code(0)
        .assert_output_contains("abc-123")
        .assert_output_contains("Step 0");
    let output = scratch.run_longrun_json(&["sessions", "show", "abc"]);
    let texts = output["messages"].as_array().unwrap().iter().map(|message| message["parts"][0]["text"].clone());
    assert!(texts.eq((0..90).map(|index| json!(format!("Step {index}")))));
    let resume = shlex::split(output["session"]["resume"].as_str().unwrap()).unwrap();
    assert_eq!(resume, ["cd", "/work/it's here", "&&", "codex", "resume", "abc-123"]);
    scratch.run_longrun(&["sessions", "show", "xyz"]).assert_exit_code(64).assert_output_contains("xyz");
}
