//! The language of the command line.

use longrun_testkit::CommandOutput;

use crate::step_project::{ADD_STEP, RUN, StepProject};

#[test]
fn text_follows_the_setting_or_else_the_locale_and_json_stays_in_english() {
    let project = StepProject::new(2);
    let run = |arguments: &[&str]| {
        CommandOutput::capture(project.build_longrun_command().env("LANG", "pt_BR.UTF-8").args(arguments))
    };
    run(&["--help"]).assert_exit_code(0).assert_output_contains("Do objetivo ao commit:\n  new");
    run(&["help", "task", "add"]).assert_exit_code(0).assert_output_contains("Opções:");
    run(&["approve"]).assert_exit_code(64).assert_output_contains("Falta um argumento obrigatório");
    assert!(!project.home.join(".local/share/longrun/ledger.sqlite").exists(), "the help created a ledger");

    project.run_agent(ADD_STEP, &["--max-cycles", "1"]).assert_exit_code(1).assert_output_contains("Cycle 1");
    run(&["status", RUN]).assert_output_contains("1 ciclo ·");
    for arguments in [&["status", RUN][..], &["gates"], &["history", RUN], &["apply", RUN], &["status", "absent"]] {
        let arguments = [arguments, &["--json"]].concat();
        assert_eq!(run(&arguments).parse_json(), project.run_longrun(&arguments).parse_json(), "{arguments:?}");
    }

    run(&["settings", "--lang", "es"]).assert_exit_code(0);
    run(&["run", "--help"]).assert_output_contains("Límites:");
    run(&["status", "absent"]).assert_exit_code(64).assert_output_contains("No hay ninguna ejecución llamada absent");
}
