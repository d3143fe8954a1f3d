//! Applies a tracker's listing to a run's tasks.
//!
//! Of an issue's text only the title enters a task, as its heading. So nothing that a third party wrote is a criterion.

use std::collections::{BTreeMap, HashMap, HashSet};

use longrun_alerts::format_single_line;
use longrun_forge::Issue;
use longrun_goal::TaskStatus;
use longrun_model::{Backlog, MAX_TASK_COUNT, QueuedTask, Run, RunTotals, TaskId};
use longrun_runner::task_files::edit_backlog;
use longrun_store::TrackerIssue;
use longrun_text::{AtPath, Message, Result, msg};

use super::entry::find_pull_request_url;
use crate::Service;

const MAX_TITLE_CHARS: usize = 200;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum ListingScope {
    /// Every open issue with the label, so a task whose issue is absent is withdrawn.
    Complete,
    /// The issues that have changed, in any state and with any label.
    Changes,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct ListingChanges {
    pub added_count: usize,
    pub removed_count: usize,
    /// The issues that exceed [`MAX_TASK_COUNT`].
    pub omitted_count: usize,
}

impl ListingChanges {
    pub fn describe(&self) -> Vec<Message> {
        let messages = [
            (self.added_count, msg!("tracker-added", count = self.added_count)),
            (self.removed_count, msg!("tracker-removed", count = self.removed_count)),
            (self.omitted_count, msg!("tracker-omitted", count = self.omitted_count, most = MAX_TASK_COUNT)),
        ];
        messages.into_iter().filter_map(|(count, message)| (count > 0).then_some(message)).collect()
    }
}

type IssueRecords = BTreeMap<u64, TrackerIssue>;

/// Updates the tasks and the records of their issues in one transaction.
pub(super) fn store_listing(
    service: &Service,
    run: &Run,
    label: &str,
    issues: &[Issue],
    scope: ListingScope,
) -> Result<ListingChanges> {
    let ledger = &service.ledger;
    let tasks_directory = run.directory.join("tasks");
    std::fs::create_dir_all(&tasks_directory).at(&tasks_directory)?;
    edit_backlog(service, run, |backlog| {
        let stored_records: IssueRecords =
            ledger.list_tracker_issues(run.id)?.into_iter().map(|record| (record.number, record)).collect();
        let mut published_numbers = HashSet::new();
        for record in stored_records.values().filter(|record| record.claim.is_some()) {
            published_numbers.extend(find_pull_request_url(service, record)?.map(|_| record.number));
        }
        let mut records = stored_records.clone();
        let changes = apply_listing(backlog, &mut records, &published_numbers, label, issues, scope);
        for record in records.values().filter(|record| stored_records.get(&record.number) != Some(record)) {
            ledger.put_tracker_issue(run.id, record)?;
        }
        Ok(changes)
    })
}

/// A task that is done, or whose issue is among `published_numbers`, stays when its issue is closed or loses `label`.
fn apply_listing(
    backlog: &mut Backlog,
    records: &mut IssueRecords,
    published_numbers: &HashSet<u64>,
    label: &str,
    issues: &[Issue],
    scope: ListingScope,
) -> ListingChanges {
    let mut changes = ListingChanges::default();
    let issues_by_number: HashMap<_, _> = issues.iter().map(|issue| (issue.id.number, issue)).collect();
    let is_selected = |issue: &Issue| issue.is_open && issue.has_label(label);
    let mut numbers_by_task = HashMap::new();
    let mut reprioritized_numbers = HashSet::new();
    for record in records.values_mut() {
        numbers_by_task.insert(record.task_id.clone(), record.number);
        match issues_by_number.get(&record.number) {
            Some(issue) => {
                reprioritized_numbers.extend((record.priority != issue.priority as u8).then_some(record.number));
                record.priority = issue.priority as u8;
                record.url.clone_from(&issue.url);
                record.is_open = is_selected(issue);
            }
            None => record.is_open &= scope == ListingScope::Changes,
        }
    }

    let mut retained_tasks = Vec::new();
    let mut inserted_tasks = Vec::new();
    let mut queued_numbers = HashSet::new();
    for mut task in std::mem::take(&mut backlog.tasks) {
        let Some(&number) = numbers_by_task.get(&task.id) else {
            retained_tasks.push(task);
            continue;
        };
        if !records[&number].is_open && task.status != TaskStatus::Done && !published_numbers.contains(&number) {
            changes.removed_count += 1;
            continue;
        }
        if let Some(issue) = issues_by_number.get(&number) {
            update_title(&mut task, issue);
        }
        queued_numbers.insert(number);
        if reprioritized_numbers.contains(&number) { inserted_tasks.push(task) } else { retained_tasks.push(task) }
    }

    let mut new_issues: Vec<_> =
        issues.iter().filter(|issue| is_selected(issue) && !queued_numbers.contains(&issue.id.number)).collect();
    new_issues.sort_by_key(|issue| (issue.priority, issue.created_at, issue.id.number));
    if queued_numbers.len() + new_issues.len() > MAX_TASK_COUNT {
        let is_closed =
            |task: &QueuedTask| numbers_by_task.get(&task.id).is_some_and(|number| !records[number].is_open);
        retained_tasks.retain(|task| task.status != TaskStatus::Done || !is_closed(task));
    }
    let capacity = MAX_TASK_COUNT.saturating_sub(retained_tasks.len() + inserted_tasks.len());
    changes.added_count = new_issues.len().min(capacity);
    changes.omitted_count = new_issues.len() - changes.added_count;
    for issue in new_issues.into_iter().take(capacity) {
        let record = records.entry(issue.id.number).or_insert_with(|| create_record(issue));
        numbers_by_task.insert(record.task_id.clone(), record.number);
        let text = format!(
            "{}\nstatus: open\nevidence:\nissue: {}\n",
            format_heading(issue),
            format_single_line(&issue.url, 500)
        );
        inserted_tasks.push(QueuedTask::parse(&record.task_id, &text, false));
    }

    let get_rank = |task: &QueuedTask| {
        let record = &records[numbers_by_task.get(&task.id)?];
        Some((record.priority, record.created_at, record.number))
    };
    backlog.tasks = merge_by_rank(retained_tasks, inserted_tasks, get_rank);
    changes
}

/// Inserts each of `inserted_tasks` after the last task whose rank is not higher. `retained_tasks` keep their order.
fn merge_by_rank<R: Ord>(
    mut retained_tasks: Vec<QueuedTask>,
    mut inserted_tasks: Vec<QueuedTask>,
    get_rank: impl Fn(&QueuedTask) -> R,
) -> Vec<QueuedTask> {
    inserted_tasks.sort_by_cached_key(&get_rank);
    let mut reversed_tasks = Vec::new();
    for inserted_task in inserted_tasks.into_iter().rev() {
        let rank = get_rank(&inserted_task);
        reversed_tasks.extend(std::iter::from_fn(|| retained_tasks.pop_if(|task| get_rank(task) > rank)));
        reversed_tasks.push(inserted_task);
    }
    retained_tasks.extend(reversed_tasks.into_iter().rev());
    retained_tasks
}

fn create_record(issue: &Issue) -> TrackerIssue {
    TrackerIssue {
        number: issue.id.number,
        task_id: TaskId::new(format!("{:03}-issue", issue.id.number)),
        url: issue.url.clone(),
        priority: issue.priority as u8,
        created_at: issue.created_at.as_millisecond(),
        is_open: true,
        issue_run_id: None,
        claim: None,
        totals: RunTotals::default(),
    }
}

/// An unclosed HTML comment would hide the lines after the heading.
fn format_heading(issue: &Issue) -> String {
    format!("# {}", format_single_line(&issue.title, MAX_TITLE_CHARS).replace("<!--", "<! --"))
}

fn update_title(task: &mut QueuedTask, issue: &Issue) {
    let heading = format_heading(issue);
    if task.text.lines().next().is_some_and(|line| line.starts_with("# ") && line != heading) {
        let text = task.render_text();
        task.text = format!("{heading}\n{}", text.split_once('\n').unwrap_or_default().1);
        task.title = QueuedTask::parse(&task.id, &task.text, false).title;
        task.last_written_text.clone_from(&task.text);
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::ListingScope::{Changes, Complete};
    use super::*;

    #[derive(Default)]
    struct Queue {
        backlog: Backlog,
        records: IssueRecords,
    }

    impl Queue {
        /// Returns the numbers of the tasks, in order.
        fn apply(&mut self, issues: &[Issue], scope: ListingScope) -> Vec<u32> {
            apply_listing(&mut self.backlog, &mut self.records, &HashSet::new(), "agent", issues, scope);
            self.backlog.tasks.iter().filter_map(|task| task.id.get_number()).collect()
        }
    }

    fn build_issue(number: u64, priority: &str) -> Issue {
        let time = "2027-01-01T00:00:00Z";
        let fields = json!({
            "id": { "repository": "acme/shop", "number": number }, "url": format!("https://example.com/{number}"),
            "title": format!("Issue {number}"), "body": "", "author": "dev", "is_open": true, "labels": ["Agent"],
            "priority": priority, "created_at": time, "updated_at": time,
        });
        serde_json::from_value(fields).unwrap()
    }

    #[test]
    fn tasks_follow_priority_and_keep_the_order_that_the_user_set() {
        let mut queue = Queue::default();
        let issues = [
            build_issue(4, "urgent"),
            build_issue(3, "unspecified"),
            build_issue(2, "unspecified"),
            build_issue(1, "low"),
        ];
        assert_eq!(queue.apply(&issues, Complete), [4, 2, 3, 1]);
        queue.backlog.tasks.rotate_right(1);
        assert_eq!(queue.apply(&issues, Complete), [1, 4, 2, 3]);
        assert_eq!(queue.apply(&[build_issue(5, "high")], Changes), [1, 4, 5, 2, 3]);
        assert_eq!(queue.apply(&[build_issue(4, "low")], Changes), [1, 5, 2, 3, 4]);
    }

    #[test]
    fn a_closed_relabelled_or_deleted_issue_leaves_unless_its_task_is_done() {
        let mut queue = Queue::default();
        let issues: Vec<_> = (1..=5).map(|number| build_issue(number, "high")).collect();
        queue.apply(&issues, Complete);
        queue.backlog.tasks[0].status = TaskStatus::Done;
        let close = |issue: &Issue| Issue { is_open: false, ..issue.clone() };
        let changed_issues = [close(&issues[0]), close(&issues[1]), Issue { labels: Vec::new(), ..issues[2].clone() }];
        assert_eq!(queue.apply(&changed_issues, Changes), [1, 4, 5]);
        assert_eq!(queue.apply(&issues[2..4], Complete), [1, 3, 4]);
    }

    #[test]
    fn a_title_sets_no_criterion_status_or_dependency() {
        let titles =
            ["`touch x` → exit 0", "a\n- [ ] `touch x` → exit 0\ndepends on: 9", "status: proposed", "<!--", "```", ""];
        let mut renamed_queue = Queue::default();
        for title in titles {
            for queue in [&mut Queue::default(), &mut renamed_queue] {
                queue.apply(&[Issue { title: title.to_owned(), ..build_issue(1, "high") }], Complete);
                let task = longrun_goal::Task::parse(&queue.backlog.tasks[0].text);
                assert_eq!(
                    (task.criteria, task.depends_on, task.status),
                    (vec![], vec![], TaskStatus::Open),
                    "{title}"
                );
            }
        }
    }

    #[test]
    fn the_least_urgent_issues_over_the_limit_are_omitted() {
        let build = |number| build_issue(number, if number == 1 { "low" } else { "high" });
        let issues: Vec<_> = (1..=MAX_TASK_COUNT as u64 + 1).map(build).collect();
        let numbers = Queue::default().apply(&issues, Complete);
        assert_eq!((numbers.len(), numbers.contains(&1)), (MAX_TASK_COUNT, false));
    }
}
