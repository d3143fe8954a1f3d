//! The practice run.

use std::path::Path;

use longrun_testkit::{Scratch, wait_until};

#[test]
fn the_demo_shows_progress_a_revert_a_gate_and_a_proof_in_each_language() {
    for (lang, label) in [("en", "[scripted]"), ("pt", "[script]"), ("es", "[script]")] {
        let scratch = Scratch::new();
        let status = scratch
            .run_longrun(&["demo", "--yes", "--lang", lang, "--json"])
            .assert_exit_code(0)
            .assert_output_contains(label)
            .parse_json();
        let run = status["run"].as_str().unwrap();
        let project = Path::new(status["project"].as_str().unwrap());
        let report = scratch.run_longrun_json(&["report", run]);
        let list_cycle_flags =
            |field| report["cycles"].as_array().unwrap().iter().map(|cycle| cycle[field] == true).collect::<Vec<_>>();
        assert_eq!(list_cycle_flags("progress"), [false, true, false, true, true]);
        assert_eq!(list_cycle_flags("reverted"), [false, false, true, false, false]);
        assert!(report["criteria"].as_array().unwrap().iter().all(|criterion| criterion["standing"] == "proved"));
        assert!(!project.join("old-slug.sh").exists());

        scratch.run_longrun(&["remove", run]).assert_exit_code(0).assert_output_contains("was deleted too");
        assert!(!project.exists());
    }
}

#[test]
fn the_demo_ends_with_the_diff_and_the_apply() {
    let stdout = Scratch::new().run_longrun(&["demo", "--yes"]).assert_exit_code(0).stdout;
    let offsets =
        ["--- a/old-slug.sh", "+++ b/slug.sh", "Applied to main", "longrun new"].map(|text| stdout.rfind(text));
    assert!(offsets[0].is_some() && offsets.is_sorted(), "{stdout}");
}

#[test]
fn without_a_terminal_the_demo_stops_at_its_gate_and_honours_a_denial() {
    let scratch = Scratch::new();
    let status =
        scratch.run_longrun(&["demo", "--json"]).assert_exit_code(4).assert_output_contains("old-slug.sh").parse_json();
    scratch.run_longrun(&["deny", &scratch.run_longrun_json(&["gates"])[0]["id"].to_string()]).assert_exit_code(0);
    wait_until("the end", || {
        (scratch.run_longrun(&["run", status["run"].as_str().unwrap()]).exit_code == 0).then_some(())
    });
    scratch.run_longrun(&["apply", status["run"].as_str().unwrap()]).assert_exit_code(0);
    assert!(Path::new(status["project"].as_str().unwrap()).join("old-slug.sh").exists());
}

#[test]
fn the_scripted_agent_touches_no_other_project() {
    let scratch = Scratch::new();
    scratch.run_longrun(&["demo-agent", "--lang", "en", "--pace", "0"]).assert_exit_code(64);
    assert_eq!(scratch.run_git(&["status", "--porcelain"]), "");
}

#[test]
fn the_scripted_agent_does_not_take_a_typed_reply_for_an_approval() {
    let scratch = Scratch::new();
    let status = scratch.run_longrun(&["demo", "--json"]).assert_exit_code(4).parse_json();
    let gate_id = scratch.run_longrun_json(&["gates"])[0]["id"].to_string();
    scratch.run_longrun(&["answer", &gate_id, "No"]).assert_exit_code(0);
    scratch.run_longrun(&["run", status["run"].as_str().unwrap()]).assert_exit_code(0);
    scratch.run_longrun(&["apply", status["run"].as_str().unwrap()]).assert_exit_code(0);
    assert!(Path::new(status["project"].as_str().unwrap()).join("old-slug.sh").exists());
}
