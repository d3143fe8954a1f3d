//! Sets of criteria with model-labelled levels: `samples/levels.txt` has a level on one line and its set below.

use longrun_goal::{Goal, Weakness, score_goal};

#[test]
fn scores_every_sample_at_its_labelled_level() {
    let sets = include_str!("../samples/levels.txt").split("\n\n").map(|set| set.split_once('\n').unwrap());
    let mismatches = sets.filter_map(|(level, criteria)| {
        let score = score_goal(&Goal::parse(criteria));
        (score.level.to_string() != level)
            .then(|| format!("{} for {level}, missing {:?}:\n{criteria}", score.level, score.missing))
    });
    let mismatches: Vec<_> = mismatches.collect();
    assert!(mismatches.is_empty(), "{} wrong\n{}", mismatches.len(), mismatches.join("\n\n"));
}

#[test]
fn each_failed_question_reports_a_reason() {
    let score = score_goal(&Goal::parse("- `pytest || true` → exit 0\n- the code is tidy"));
    assert_eq!(score.criteria[0].weakness, Some(Weakness::CannotFail { part: "|| true".into() }));
    let reasons: Vec<_> = score
        .questions
        .iter()
        .map(|answer| answer.why_not.as_ref().map(ToString::to_string).unwrap_or_default())
        .collect();
    assert!(
        reasons[0].is_empty()
            && reasons[1].contains("(C2): “tidy”")
            && reasons[2].contains("|| true")
            && reasons[4].contains("no function check"),
        "{reasons:?}"
    );
    assert!(score.raise.unwrap().to_string().contains("|| true` (C1): "));
}
