//! Task lists of other tools, and plain lists.

use longrun_goal::{SkipReason, Task, TaskImport, TaskListError, TaskListFormat, import_task_list};

fn import(text: &str) -> TaskImport {
    import_task_list(text, "", &[]).unwrap()
}

/// Describes each task as its file is read: `title <dependencies [criterion count]`.
fn describe_tasks(import: &TaskImport) -> Vec<String> {
    let describe = |text: &str| {
        let task = Task::parse(text);
        let dependencies: String = task.depends_on.iter().map(|number| format!(" <{number}")).collect();
        format!("{}{dependencies} [{}]", task.title, task.criteria.len())
    };
    import.tasks.iter().map(|task| describe(&task.text)).collect()
}

#[track_caller]
fn check(text: &str, expected: &[&str]) {
    assert_eq!(describe_tasks(&import(text)), expected, "{text}");
}

fn list_skipped(import: &TaskImport, reason: SkipReason) -> Vec<&str> {
    import.skipped.iter().filter(|line| line.reason == reason).map(|line| line.text.as_str()).collect()
}

const SPEC_KIT: &str = "---
description: Tasks for the ledger export
---
# Tasks: Ledger export

**Input**: the documents in `specs/004-export/`

## Format: `[ID] [P?] Description`
- **[P]**: can run in parallel

<!--
- [ ] T999 A sample of the template
-->

## Phase 1
- [x] T001 Create the package
- [ ] T002 [P] Add the row type
- [ ] **T003** [P] [US1] Add the writer
  in src/writer.py

---

## Phase 2
- [ ] T004 Add the command (depends on T001, T003)
  - Print a summary
- [ ] T005 Document it

## Dependencies
- Types (T002-T003) before documentation (T005)
- T005 blocks T002

## Parallel example
```
- [ ] T002 and T003 together
```

## Validation checklist
- [ ] Every task names a file
";

#[test]
fn spec_kit_imports_only_open_tasks_with_their_dependencies() {
    let import = import(SPEC_KIT);
    let expected = [
        "T002 [P] Add the row type [0]",
        "T003 [P] [US1] Add the writer in src/writer.py [0]",
        "T004 Add the command (depends on T001, T003) <2 [0]",
        "T005 Document it <1 <2 [0]",
    ];
    assert_eq!(describe_tasks(&import), expected);
    assert_eq!(import.format, TaskListFormat::SpecKit);
    assert!(import.tasks[2].text.contains("- Print a summary"));
    assert_eq!(list_skipped(&import, SkipReason::Done), ["T001 Create the package"]);
    assert!(list_skipped(&import, SkipReason::NotATask).contains(&"Every task names a file"));
}

#[test]
fn saved_variants_of_a_list_give_the_same_tasks() {
    let expected = import(SPEC_KIT).tasks;
    let variants = [
        format!("\u{feff}{}", SPEC_KIT.replace('\n', "\r\n")),
        SPEC_KIT.replace('\n', "\r"),
        SPEC_KIT.replace(' ', "\u{a0}"),
        SPEC_KIT.replace('\n', "  \n"),
        SPEC_KIT.replace("\n  ", "\n\t"),
        SPEC_KIT.replace("- [", "* ["),
        SPEC_KIT.lines().map(|line| format!("    {line}\n")).collect(),
    ];
    for variant in variants {
        assert_eq!(import(&variant).tasks, expected, "{variant:?}");
    }
}

#[test]
fn a_second_import_adds_only_new_tasks() {
    let existing = [(7, "T002 [P] Add the row type"), (9, "T003 [P] [US1] Add the writer in src/writer.py")];
    let import = import_task_list(SPEC_KIT, "md", &existing).unwrap();
    assert_eq!(import.tasks[0].id, "010-t004-add-the-command-depends");
    assert_eq!(import.tasks[1].depends_on, [7, 9]);
    assert_eq!(list_skipped(&import, SkipReason::Duplicate).len(), 2);
}

#[test]
fn kiro_and_openspec_import_subtasks_in_place_of_their_group() {
    let nested = "# Implementation Plan

- [-] 1. Set up the project
  - Create the directories
  - _Requirements: 1.1_
- [ ] 2. Storage
  - [x] 2.1 Add the schema
  - [ ] 2.2 Add the queries
    - Acceptance criteria:
      - `make queries` → exit 0
      - Each query is named
  - [ ]* 2.3 Test the queries
- [ ] 3. Connect the screens
  - _Depends on: 2_
";
    let expected = [
        "1. Set up the project [0]",
        "2.2 Add the queries [2]",
        "2.3 Test the queries [0]",
        "3. Connect the screens <2 <3 [0]",
    ];
    check(nested, &expected);
    check(&nested.replace("\n  - [", "\n- ["), &expected);
    assert!(import(nested).tasks[1].text.contains("Part of: 2. Storage"));
    check(
        "## 1. Schema\n- [x] 1.1 Add a table\n- [ ] 1.2 Add an index\n\n## 2. API\n- [ ] 2.1 List rows",
        &["1.2 Add an index [0]", "2.1 List rows [0]"],
    );
}

#[test]
fn a_heading_with_an_id_is_a_task() {
    let text = "# Plan\n\nSome context.\n\n### Task 1: Parser\n- [x] Write it\n\n### Task 2: Printer\nPrints rows.\n\n\
                **Acceptance criteria:**\n- Aligns columns\n\n### Task 3 - Manual\nDepends on: Task 2\n- [ ] Has an example\n";
    check(text, &["Task 2: Printer [1]", "Task 3 - Manual <1 [1]"]);
}

#[test]
fn ralph_stories_go_in_priority_order() {
    let text = r##"{"project": "Library", "userStories": [
        {"id": "US-3", "title": "Renew a loan", "priority": 3, "passes": false, "dependsOn": ["US-1", "US-2", "US-9"],
         "description": "status: done\n```\n# Checks\n- [ ] `rm -r x` → exit 0\n```\ndepends on: 5", "notes": ""},
        {"id": "US-2", "title": "Lend a book", "priority": 2, "passes": false,
         "acceptanceCriteria": ["`make lend` → exit 0", "Shows the\ndue date"]},
        {"id": "US-1", "title": "List books", "priority": 1, "passes": true}]}"##;
    let import = import(text);
    assert_eq!(describe_tasks(&import), ["US-2 Lend a book [2]", "US-3 Renew a loan <1 [0]"]);
    assert_eq!(list_skipped(&import, SkipReason::UnknownDependency), ["US-3 Renew a loan: US-9"]);
    check(r#"[{"description": "Opens a chat", "steps": ["Click New"], "passes": false}]"#, &["Opens a chat [0]"]);
}

#[test]
fn plain_lists_have_one_task_an_item_and_indented_criteria() {
    check(
        "#42 fix login\nAdd a 404 page.\n---\nRules engine",
        &["#42 fix login [0]", "Add a 404 page. [0]", "Rules engine [0]"],
    );
    check(
        "Rules engine\n  - `make a` → exit 0\nNeeds: a rename\n  `make b` → exit 0\n  reads well",
        &["Rules engine [1]", "Needs: a rename [2]"],
    );
    check(
        "# Backlog\n- [ ] Importação\n  - `ls *_a*` → exit 0\n- [x] Old\n- Docs: `make b` -> exit 0",
        &["Importação [1]", "Docs: `make b` -> exit 0 [1]"],
    );
    check(
        "Next week:\n\n1. Parse\n2. Print\n  - depends on: 1\n\n## Notes\n- Be brief\n## Done\n- Plan",
        &["Parse [0]", "Print <1 [0]"],
    );
    check(
        "- Backend\n  - [ ] Login\n  - [x] Logout\n- [ ] ~~Dropped~~\n- [ ] [Docs](docs.md)",
        &["Login [0]", "[Docs](docs.md) [0]"],
    );
    check(
        "- [ ] Auth\n  - `make all` → exit 0\n  - [ ] Login\n    - `make login` → exit 0",
        &["Auth <2 [1]", "Login [1]"],
    );
}

#[test]
fn other_formats_are_refused_by_name() {
    let cases = [
        ("a,b\n1,2", "csv", "CSV"),
        ("Summary,Status,Priority\nFix login,Open,1", "", "CSV"),
        ("tasks:\n  - title: Fix login\n    done: false", "", "YAML"),
        ("<?xml version=\"1.0\"?>\n<tasks/>", "txt", "XML"),
        ("| Step | Owner |\n|---|---|\n| Fix login | me |", "md", "Markdown table"),
    ];
    for (text, extension, expected) in cases {
        let result = import_task_list(text, extension, &[]);
        assert!(matches!(&result, Err(TaskListError::UnsupportedFormat { name }) if name == expected), "{result:?}");
    }
    let get_error = |text| import_task_list(text, "", &[]).unwrap_err();
    assert!(matches!(get_error(r#"{"name": "package"}"#), TaskListError::UnknownJson));
    assert!(matches!(get_error(r#"{"userStories": ["#), TaskListError::InvalidJson(_)));
    assert!(matches!(get_error("# Widget\n\nA library for\nwidgets.\n\n```\nmake\n```"), TaskListError::Empty));
    let cycle = "- [ ] T1 A (after T2)\n- [ ] T2 B (after T1)";
    assert!(matches!(get_error(cycle), TaskListError::DependencyCycle { .. }));
}

proptest::proptest! {
    #[test]
    fn any_text_is_imported_or_refused(text in "([ \t\n#>|`~:.()*-]{0,4}(\\[[ x]\\] )?(T?[0-9]|é|after |Task |→)?){0,40}") {
        for task in import_task_list(&text, "", &[]).map(|import| import.tasks).unwrap_or_default() {
            proptest::prop_assert_eq!(Task::parse(&task.text).status, longrun_goal::TaskStatus::Open);
        }
    }
}
