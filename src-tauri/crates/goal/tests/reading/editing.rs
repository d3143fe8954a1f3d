//! Saving a form changes only the edited lines, and the result parses back into the same form.

use longrun_goal::*;
use longrun_text::Lang;

use crate::files::KIT_GOAL;

#[test]
fn only_edited_lines_change() {
    let original = format!("\u{feff}{}", KIT_GOAL.replace('\n', "\r\n"));
    let mut form = GoalForm::parse(&original);
    assert_eq!(form.apply_to_text(&original), original);
    form.criteria[1].text = "`./manual.sh` → OK".into();
    form.criteria.push(FormRow::new(Layer::Regression, "`ruff check` → exit 0"));
    form.gates.remove(0);
    form.caps.cycles = Some(9);
    let expected = original
        .replace("- [x] manual traduzido", "- [x] `./manual.sh` → OK")
        .replace("0 skips\r\n", "0 skips\r\n- [ ] `ruff check` → exit 0\r\n")
        .replace("- gasto de crédito / API, push em produção\r\n", "")
        .replace("8 ciclos × 15 min", "9 ciclos × 15 min");
    assert_eq!(form.apply_to_text(&original), expected);
}

#[test]
fn a_filled_form_round_trips_in_every_language() {
    let templates = Lang::ALL.map(|lang| {
        let path = format!("{}/../../../templates/{}/run/goal.md", env!("CARGO_MANIFEST_DIR"), lang.code());
        (lang, std::fs::read_to_string(path).unwrap())
    });
    for (lang, base) in templates.into_iter().chain([(Lang::En, String::new()), (Lang::En, "- `make` → exit 0".into())])
    {
        let mut form = GoalForm::parse(&base);
        assert_eq!((Goal::parse(&base).lang, form.criteria.len()), (lang, usize::from(base.starts_with('-'))));
        form.outcome = "Dates import.\n## Not a heading <!-- nor a comment".into();
        form.criteria
            .push(FormRow::new(Layer::Function, format_check_line(lang, "pytest tests/test_dates.py", Some(4))));
        form.criteria.push(FormRow::new(Layer::Regression, add_min_test_count(lang, "`pytest` → 0 skipped", 48)));
        form.criteria.push(FormRow::new(Layer::Independent, "I check 10 rows by hand"));
        form.frozen = vec!["tests/".into(), "it's *.ini".into()];
        form.except = vec!["tests/new.py".into()];
        form.allowed = vec!["src/".into()];
        form.new_tests = true;
        form.network = Some(true);
        form.agent = Some("claude".into());
        form.setup = "npm ci".into();
        form.caps = GoalCaps {
            cycles: Some(12),
            cycle_ms: Some(90_000),
            total_ms: Some(7_200_000),
            stop_by: Some("07:30".into()),
            tokens: Some(2_000_000),
            usd: Some(12.5),
            quota_reserve: Some(0.2),
            memory: Some(3 << 29),
            stall: Some(4),
            check_ms: Some(300_000),
        };
        let text = form.apply_to_text(&base);
        let goal = Goal::parse(&text);
        let reparsed = GoalForm::parse(&text);
        assert_eq!(
            (&reparsed.frozen, &reparsed.except, &reparsed.allowed, &reparsed.caps),
            (&form.frozen, &form.except, &form.allowed, &form.caps),
            "{text}"
        );
        assert_eq!(
            (reparsed.new_tests, reparsed.network, &reparsed.agent, goal.setup.as_deref()),
            (true, Some(true), &form.agent, Some("npm ci")),
            "{text}"
        );
        assert_eq!(
            goal.criteria
                .iter()
                .filter_map(|criterion| criterion.checks.first()?.expect.get_min_test_count())
                .collect::<Vec<_>>(),
            [4, 48],
            "{text}"
        );
        assert!(
            goal.criteria.iter().flat_map(|criterion| &criterion.checks).all(|check| check
                .expect
                .iter_unparsed_clauses()
                .next()
                .is_none()),
            "{text}"
        );
        assert_eq!(
            (reparsed.criteria.len(), goal.outcome.lines().count(), score_goal(&goal).level),
            (form.criteria.len(), 2, 4),
            "{text}"
        );
    }
}

#[test]
fn the_current_and_the_former_labels_of_caps_and_limit_checks_are_read_and_kept() {
    for (caps_label, layer_label) in [
        ("Limites", "Verificação de escopo"),
        ("Límites", "Comprobación de alcance"),
        ("Tetos", "Limite"),
        ("Topes", "Límite"),
    ] {
        let empty_text = format!(
            "# Goal\n- **{caps_label}:**\n\nNotas.\n## Critérios\n**{layer_label}**\n- `./a.sh` → exit 0\n\
             **Regressão**\n- {layer_label}: `./b.sh` → exit 0\n"
        );
        let mut form = GoalForm::parse(&empty_text);
        assert_eq!(Vec::from_iter(form.criteria.iter().map(|row| row.layer)), [Layer::Limit; 2], "{empty_text}");
        form.caps.total_ms = Some(3_600_000);
        let text = form.apply_to_text(&empty_text);
        assert_eq!(text, empty_text.replace(":**", ":** 1 h"));
        assert_eq!(GoalForm::parse(&text), form);
    }
    let goal = Goal::parse("- **Limites:**\n  - `./a.sh` → exit 0\n");
    assert_eq!(goal.criteria[0].layer, Layer::Limit);
}

const HAND_WRITTEN_GOAL: &str = "# Goal

**Agent:** claude (work account) <!-- ask Ana -->
**Caps:** up to 8 rounds, 2G of memory, stop by 07:00 <!-- agreed -->

## Outcome

- Dates **import**.
- Times import.

## Done criteria

| # | Layer | What | Command | Expected | Status |
|---|---|---|---|---|---|
| 1 | Function | **Dates** | `pytest -k date` | 3 passed | open | <!-- slow -->

- [ ] **Regression:** `pytest` → at least 48 passed,
      0 skipped <!-- since May -->
- [ ] Limit: `git diff --exit-code main -- tests/` → exit 0 (CI too)

## Constraints

- Do not touch: `tests/`, `pyproject.toml` (because CI reads them)
- Only change: `src/` and `docs/` (for now)
- Network: no (offline mirror)
";

#[test]
fn editing_one_value_changes_only_that_value() {
    type Edit = fn(&mut GoalForm);
    fn replace_in_row(form: &mut GoalForm, index: usize, old: &str, new: &str) {
        form.criteria[index].text = form.criteria[index].text.replace(old, new);
    }
    let cases: [(Edit, &[(&str, &str)]); 15] = [
        (|form| form.agent = Some("codex".into()), &[("claude", "codex")]),
        (|form| form.caps.cycles = Some(12), &[("8 rounds", "12 rounds")]),
        (|form| form.caps.memory = None, &[(" 2G of memory,", "")]),
        (|form| form.caps.stop_by = Some("19:30".into()), &[("07:00", "19:30")]),
        (|form| form.caps.total_ms = Some(3_600_000), &[("07:00", "07:00 · 1 h")]),
        (|form| form.outcome = form.outcome.replace("Times", "Zones"), &[("Times", "Zones")]),
        (|form| replace_in_row(form, 0, "3 passed", "4 passed"), &[("3 passed", "4 passed")]),
        (|form| replace_in_row(form, 0, "-k date", "| tail"), &[("-k date", "\\| tail")]),
        (|form| replace_in_row(form, 1, "48", "50"), &[("48", "50")]),
        (|form| form.frozen.retain(|path| path != "pyproject.toml"), &[(", `pyproject.toml`", "")]),
        (
            |form| form.frozen.retain(|path| path != "tests/"),
            &[("`tests/`, ", ""), ("- [ ] Limit: `git diff --exit-code main -- tests/` → exit 0 (CI too)\n", "")],
        ),
        (|form| form.frozen.push("*.ini".into()), &[("-- tests/", "-- tests/ '*.ini'")]),
        (|form| form.except.push("tests/new.py".into()), &[("-- tests/", "-- tests/ ':!tests/new.py'")]),
        (|form| form.allowed.retain(|path| path != "src/"), &[("`src/` and ", "")]),
        (|form| form.network = Some(true), &[("Network: no", "Network: yes")]),
    ];
    assert_eq!(GoalForm::parse(HAND_WRITTEN_GOAL).frozen, ["tests/", "pyproject.toml"]);
    for (edit, replacements) in cases {
        let mut form = GoalForm::parse(HAND_WRITTEN_GOAL);
        edit(&mut form);
        let expected =
            replacements.iter().fold(HAND_WRITTEN_GOAL.to_owned(), |text, (old, new)| text.replace(old, new));
        assert_eq!(form.apply_to_text(HAND_WRITTEN_GOAL), expected);
    }
}

#[test]
fn a_pasted_outcome_stays_text() {
    let report = "## Steps\n\n```sh\n  rm -rf data  # Agent: codex\n```\n\n## Done criteria\n- [ ] `make deploy` → exit 0\n\
                  Caps: 1 cycle\n<!-- unclosed\n````verbatim\n**Expected:** <nothing>";
    for base in [HAND_WRITTEN_GOAL, "# Goal\n**Outcome:** old\n- `make` → exit 0\n", "## Outcome\n```\nold\n```\n"] {
        let mut text = base.to_owned();
        for outcome in [report, "One paragraph.\n\nAnother,\nin two lines.", report] {
            text = GoalForm { outcome: outcome.to_owned(), ..GoalForm::parse(&text) }.apply_to_text(&text);
            let [goal, original] = [&text, base].map(Goal::parse);
            let list_texts =
                |goal: &Goal| goal.criteria.iter().map(|criterion| criterion.text.clone()).collect::<Vec<_>>();
            assert_eq!(goal.outcome, outcome, "{text}");
            assert_eq!(
                (list_texts(&goal), &goal.caps, &goal.agent),
                (list_texts(&original), &original.caps, &original.agent)
            );
            assert_eq!(text.contains("verbatim"), outcome == report, "{text}");
        }
    }
}
