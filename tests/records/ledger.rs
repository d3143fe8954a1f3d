//! A damaged ledger, and a standard output that cannot be written.

use longrun_testkit::json;

use crate::{CounterProject, INCREMENT};

const LEDGER: &str = "~/.local/share/longrun/ledger.sqlite";

#[test]
fn a_damaged_ledger_is_named_diagnosed_and_recovered() {
    let counter = CounterProject::new();
    let scratch = &counter.scratch;
    counter.run_agent(INCREMENT, &["--max-cycles", "1"]).assert_exit_code(1);
    let recover = || scratch.run_longrun(&["doctor", "--recover-ledger"]);
    recover().assert_exit_code(64).assert_output_contains("is not damaged");

    for damage in [
        format!("truncate -s 40000 {LEDGER}"),
        format!("truncate -s 0 {LEDGER}"),
        format!("echo garbage | dd of={LEDGER} conv=notrunc status=none"),
        format!("dd if=/dev/zero of={LEDGER} bs=4096 seek=1 count=4 conv=notrunc status=none"),
    ] {
        scratch.run_bash(&damage);
        let status = scratch.run_longrun(&["status", &counter.run]).assert_exit_code(4);
        status.assert_output_contains("ledger.sqlite").assert_output_contains("doctor --recover-ledger");
        scratch.run_longrun(&["doctor"]).assert_exit_code(1).assert_output_contains("FAIL   ");
        recover().assert_exit_code(0).assert_output_contains("Restored the backup");
        assert_eq!(counter.run_subcommand("status", &[])["cycles"], 1, "{damage}");
    }
    assert_eq!(scratch.run_bash("ls ~/.local/share/longrun/ledger.damaged-*.sqlite | wc -l").trim(), "4");
    counter.run_agent(INCREMENT, &["--max-cycles", "5"]).assert_exit_code(0);

    scratch.run_bash(&format!("truncate -s 5000 {LEDGER} ~/.local/share/longrun/ledger.backup.sqlite"));
    recover().assert_exit_code(0).assert_output_contains("the new run database is empty");
    assert_eq!(scratch.run_longrun_json(&["gates"]), json!([]));
}

#[test]
fn a_failed_write_to_standard_output_is_a_failure() {
    let counter = CounterProject::new();
    for arguments in [&["report", &counter.run, "--json"][..], &["status", &counter.run], &["--help"], &["--version"]] {
        let mut command = counter.scratch.build_longrun_command();
        let output = command.args(arguments).stdout(std::fs::File::create("/dev/full").unwrap()).output().unwrap();
        assert_eq!(output.status.code(), Some(70), "{arguments:?}");
        assert!(String::from_utf8_lossy(&output.stderr).contains("Standard output cannot be written"), "{arguments:?}");
    }
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let status = counter.scratch.build_longrun_command().args(["status", &counter.run]).stdout(writer).status();
    assert!(status.unwrap().success());
}
