//! `longrun setup`, and the shell completions and man pages that the installers ship.

use longrun_testkit::Scratch;

#[test]
fn previews_applies_once_and_undoes() {
    let scratch = Scratch::new();
    let rules = scratch.write_file(scratch.home.join(".claude/CLAUDE.md"), "Be brief.\n");
    scratch.run_longrun(&["setup", "--dry-run"]).assert_exit_code(0).assert_output_contains("+## Long runs");
    assert_eq!(scratch.read_file(&rules), "Be brief.\n");

    scratch
        .run_longrun(&["setup"])
        .assert_exit_code(0)
        .assert_output_contains("+## Long runs")
        .assert_output_contains("/hooks")
        .assert_output_contains("--mcp");
    assert!(scratch.read_file(&rules).contains("canal.md"));
    assert_eq!(scratch.run_longrun_json(&["setup"])["changes"].as_array().unwrap().len(), 0);

    scratch.run_longrun(&["setup", "--undo"]).assert_exit_code(0).assert_output_contains("-## Long runs");
    assert_eq!(scratch.read_file(&rules), "Be brief.\n");
}

#[cfg(unix)]
#[test]
fn the_hook_survives_an_upgrade_behind_a_link() {
    let scratch = Scratch::new();
    scratch.run_bash(&format!(
        "mkdir -p ~/bin ~/packages/1.0; cp '{}' ~/packages/1.0; ln -s ../packages/1.0/longrun ~/bin
         PATH=~/bin:$PATH longrun setup
         mv ~/packages/1.0 ~/packages/1.1; ln -sf ../packages/1.1/longrun ~/bin",
        longrun_testkit::get_binary_path("longrun").display()
    ));
    let settings: longrun_testkit::Value =
        scratch.read_file(scratch.home.join(".claude/settings.json")).parse().unwrap();
    scratch.run_bash(settings["hooks"]["SessionStart"][0]["hooks"][0]["command"].as_str().unwrap());
}

#[test]
fn rejects_unparsable_settings() {
    let scratch = Scratch::new();
    scratch.write_file(scratch.home.join(".claude/settings.json"), "{\"model\": ");
    scratch
        .run_longrun(&["setup"])
        .assert_exit_code(64)
        .assert_output_contains("settings.json")
        .assert_output_contains("Nothing was changed");
    scratch.run_longrun(&["setup", "--agent", "codex"]).assert_exit_code(0);
}

#[test]
fn writes_completions_and_a_man_page_for_each_command() {
    let scratch = Scratch::new();
    scratch.write_file("completion", scratch.run_longrun(&["completions", "bash"]).assert_exit_code(0).stdout);
    let completed = scratch.run_bash(
        ". ./completion; COMP_WORDS=(longrun setu) COMP_CWORD=1; _longrun longrun setu longrun; echo $COMPREPLY",
    );
    assert_eq!(completed, "setup\n");
    scratch.run_longrun(&["manual", "man"]).assert_exit_code(0);
    assert!(scratch.read_file("man/longrun.1").contains("longrun\\-setup(1)"));
    assert!(scratch.read_file("man/longrun-setup.1").contains("undo"));
}
