//! Scores, project surveys, rehearsals and start previews as text.

use longrun_service::types::{
    CriterionScore, Enforcement, FrozenList, Locks, ProjectInfo, Rehearsal, Score, StartPreview, WrittenTests,
};

use crate::commands::runs::status::format_caps;
use crate::format::{format_columns, format_local_time, format_section};
use crate::locale::{get_key_suffix, translate, translate_message};

fn format_level(level: u8) -> String {
    translate!("cli-score-level", level = level, name = translate!(format!("wizard-level-name-{level}"))) + "\n"
}

fn format_criteria(score: &Score) -> String {
    let build_rows = |criterion: &CriterionScore| {
        let level = translate!("cli-score-criterion-level", level = criterion.level);
        let layer = translate!(format!("live-layer-{}", get_key_suffix(criterion.layer)));
        let note =
            criterion.note.as_ref().map(|note| [String::new(), String::new(), String::new(), translate_message(note)]);
        [[format!("  {}", criterion.id), level, layer, criterion.text.clone()]].into_iter().chain(note)
    };
    let warnings = score.warnings.iter().map(|warning| translate!("cli-score-warning", text = warning.clone()) + "\n");
    format_columns(score.criteria.iter().flat_map(build_rows)) + &String::from_iter(warnings)
}

fn format_next_step(score: &Score) -> String {
    score.raise.clone().map(|raise| translate!("cli-score-next", text = raise)).unwrap_or_default()
}

fn join_paragraphs(paragraphs: impl IntoIterator<Item = String>) -> String {
    paragraphs.into_iter().filter(|paragraph| !paragraph.is_empty()).collect::<Vec<_>>().join("\n")
}

/// Like [`format_score`], without the five questions.
pub fn format_short_score(score: &Score) -> String {
    format_level(score.level) + &format_criteria(score) + &format_next_step(score)
}

pub fn format_score(score: &Score) -> String {
    let questions = format_columns(score.questions.iter().map(|answer| {
        let question = translate_message(&answer.question);
        match &answer.why_not {
            None => [format!("  {}", translate!("cli-score-yes")), question],
            Some(reason) => {
                [format!("  {}", translate!("cli-score-no")), format!("{question} {}", translate_message(reason))]
            }
        }
    }));
    join_paragraphs([format_level(score.level), format_criteria(score), questions, format_next_step(score)])
}

pub fn format_project_info(info: &ProjectInfo) -> String {
    let toolchains = info.toolchains.iter().map(|toolchain| {
        let rows = toolchain.proposals.iter().map(|proposal| {
            [translate!(format!("wizard-role-is-{}", get_key_suffix(proposal.role))), proposal.command.clone()]
        });
        let tests =
            (toolchain.tests > 0).then(|| format!(", {}", translate!("wizard-about-tests", tests = toolchain.tests)));
        format_section(&format!("{}{}", toolchain.name, tests.unwrap_or_default()), [format_columns(rows)])
    });
    let empty_text = info.toolchains.is_empty().then(|| translate!("wizard-found-nothing") + "\n");
    let frozen = format_section(&translate!("cli-survey-frozen"), info.frozen.clone());
    join_paragraphs(toolchains.chain(empty_text).chain([frozen]))
}

pub fn format_locks(locks: &Locks) -> String {
    let format_paths = |key, paths: &[String]| (!paths.is_empty()).then(|| translate!(key, paths = paths.join(", ")));
    let sealed = format_paths("cli-protections-sealed", &locks.sealed_tests);
    let frozen = format_paths("cli-protections-frozen", &locks.frozen);
    let new_tests = locks.new_tests.then(|| translate!("goal-write-new-tests"));
    let regression = locks.regression.iter().map(|row| translate!("cli-protections-regression", check = &row.text));
    format_section(&translate!("cli-protections"), regression.chain(sealed).chain(frozen).chain(new_tests))
}

pub fn format_rehearsal(rehearsal: &Rehearsal, with_findings: bool) -> String {
    let checks = rehearsal
        .checks
        .iter()
        .map(|check| format!("{:5} {}\n      {}", check.id, check.text, translate_message(&check.summary)));
    let shortcuts = rehearsal.shortcuts.iter().map(|shortcut| {
        let verdict =
            if shortcut.passes { translate!("cli-rehearsal-passes") } else { translate!("cli-rehearsal-stopped") };
        format!("{verdict:8} {}: {}", translate_message(&shortcut.name), translate_message(&shortcut.outcome))
    });
    let findings = rehearsal.findings.iter().filter(|_| with_findings).map(|finding| {
        let fix = translate!("cli-rehearsal-fix", text = finding.fix_label.clone());
        format!("{}\n  {fix}", translate_message(&finding.message))
    });
    join_paragraphs([
        format_section(&translate!("cli-rehearsal-checks"), checks),
        format_section(&translate!("cli-rehearsal-shortcuts"), shortcuts),
        format_section(&translate!("cli-rehearsal-findings"), findings),
    ])
}

pub fn format_written_tests(written: &WrittenTests) -> String {
    let tests = written.tests.iter().map(|test| {
        let mut title = test.path.to_string();
        if test.held_out {
            title = translate!("cli-draft-held-out", path = title);
        }
        if let Some(command) = &test.command {
            title = translate!("cli-draft-run-by", test = title, command = command);
        }
        format_section(&title, [test.text.clone()])
    });
    join_paragraphs(tests.chain([format_section(&translate!("cli-draft-discarded"), written.dropped.clone())])) + "\n"
}

pub fn format_start_preview(preview: &StartPreview, frozen_list: &FrozenList) -> String {
    let gates = preview.gates.iter().map(|gate| {
        let is_enforced = gate.enforcement == Enforcement::Enforced;
        [translate!(if is_enforced { "cli-preview-enforced" } else { "cli-preview-not-enforced" }), gate.text.clone()]
    });
    let frozen_entries = frozen_list.frozen.iter().filter(|entry| entry.exists);
    let frozen = frozen_entries.map(|entry| [entry.path.to_string(), translate_message(&entry.reason)]);
    let commands = [
        ("cli-preview-quick", &preview.quick),
        ("cli-preview-full", &preview.full),
        ("cli-preview-setup", &preview.setup),
    ];
    let commands = commands.into_iter().filter_map(|(key, command)| Some([translate!(key), command.clone()?]));
    let agent = match &preview.unknown_agent {
        Some(name) => translate!("cli-preview-unknown-agent", name = name),
        None => {
            preview.agent.command.as_deref().or(preview.launch.as_deref()).unwrap_or(preview.agent.id.as_str()).into()
        }
    };
    let network = match (preview.network, preview.network_need.clone()) {
        _ if !preview.enforces_gates => translate!("run-only-asked-gates"),
        (true, _) => translate!("cli-preview-network-on"),
        (false, None) => translate!("cli-preview-network-off"),
        (false, Some(need)) => translate!("cli-preview-network-needed", need = need),
    };
    let fallback_agent = preview.options.fallback_agent.map(|agent| agent.to_string());
    join_paragraphs([
        format_short_score(&preview.score) + "\n",
        format_section(&translate!("cli-preview-commands"), [format_columns(commands)]),
        format_section(&translate!("cli-preview-evidence"), [translate_message(&preview.evidence)]),
        format_caps(&preview.caps) + "\n",
        format_section(&translate!("cli-preview-frozen"), [format_columns(frozen)]),
        format_section(&translate!("cli-preview-allowed"), preview.allowed.clone()),
        format_section(&translate!("cli-preview-constraints"), preview.constraints.clone()),
        format_section(&translate!("cli-preview-gates"), [format_columns(gates)]),
        format_section(&translate!("cli-preview-permissions"), preview.permissions.clone()),
        format_section(&translate!("cli-preview-agent"), [agent]),
        format_section(&translate!("cli-preview-fallback-agent"), fallback_agent),
        format_section(&translate!("cli-preview-start"), preview.start_at.map(|time| format_local_time(Some(time)))),
        format_section(&translate!("cli-preview-network"), [network]),
        format_section(&translate!("cli-preview-warnings"), preview.on_battery.then(|| translate!("run-on-battery"))),
    ])
}
