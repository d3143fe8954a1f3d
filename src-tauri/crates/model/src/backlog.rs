//! [`Backlog`]: the ledger's record of a run's tasks. The files in `tasks/` are rendered from it.

use std::cell::LazyCell;
use std::collections::{BTreeMap, HashMap};

use longrun_goal::{Criterion, Task, TaskStatus};
use serde::{Deserialize, Serialize};

use crate::ids::TaskId;

pub const MAX_TASK_COUNT: usize = 2000;

/// The text of each file in `tasks/`.
pub type TaskFiles = BTreeMap<TaskId, String>;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct Backlog {
    /// In the order of work.
    pub tasks: Vec<QueuedTask>,
    /// How many tasks the agent has added without approval.
    pub agent_task_count: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct QueuedTask {
    pub id: TaskId,
    pub title: String,
    /// The file as it was accepted. Its criteria decide the task.
    pub text: String,
    pub status: TaskStatus,
    pub evidence: String,
    pub depends_on: Vec<u32>,
    pub by_agent: bool,
    pub failed_attempt_count: u32,
    /// Its checks pass, and a gate asks the user about the other criteria.
    pub awaiting_sign_off: bool,
    /// The file as Longrun last wrote or accepted it. Any other text is an edit. It is empty for a task that the user
    /// has added to a live run, whose file may not exist yet.
    pub last_written_text: String,
}

/// Who may have edited the task files since the last reconciliation.
#[derive(Clone, Copy)]
pub enum TaskEditor<'a> {
    User,
    /// The agent may add `max_task_count` tasks without approval, if `is_ungated` holds for each.
    Agent {
        max_task_count: u32,
        is_ungated: &'a dyn Fn(&Task) -> bool,
    },
}

/// The agent's edits to the task files, which were not accepted.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct RejectedTaskEdits {
    /// Tasks that it deleted, or whose criteria it changed.
    pub tampered: Vec<TaskId>,
    pub marked_done: Vec<TaskId>,
    pub marked_blocked: Vec<TaskId>,
}

/// A change of one task's status, made by the state machine.
#[derive(Debug, Clone, PartialEq)]
pub enum TaskUpdate {
    Start,
    Reopen,
    RecordFailedAttempt,
    AwaitSignOff {
        evidence: String,
    },
    /// Appends `confirmation` to the evidence, and closes the task.
    SignOff {
        confirmation: String,
    },
    Close {
        evidence: String,
    },
    Block {
        evidence: String,
    },
}

impl QueuedTask {
    pub fn parse(id: &TaskId, text: &str, by_agent: bool) -> Self {
        let Task { title, depends_on, status, .. } = Task::parse(text);
        Self {
            id: id.clone(),
            title: if title.is_empty() { id.to_string() } else { title },
            text: text.to_owned(),
            // Only Longrun starts or closes a task.
            status: if matches!(status, TaskStatus::Done | TaskStatus::Doing) { TaskStatus::Open } else { status },
            evidence: String::new(),
            depends_on,
            by_agent,
            failed_attempt_count: 0,
            awaiting_sign_off: false,
            last_written_text: text.to_owned(),
        }
    }

    /// Returns the task's criteria, with ids such as `003-parser.C1`.
    pub fn parse_criteria(&self) -> Vec<Criterion> {
        let qualify = |criterion: Criterion| Criterion { id: self.id.qualify_criterion(&criterion.id), ..criterion };
        Task::parse(&self.text).criteria.into_iter().map(qualify).collect()
    }

    pub fn apply_update(&mut self, update: &TaskUpdate) {
        match update {
            TaskUpdate::Start => self.status = TaskStatus::Doing,
            TaskUpdate::Reopen => {
                self.status = TaskStatus::Open;
                self.failed_attempt_count = 0;
                self.awaiting_sign_off = false;
                self.evidence.clear();
            }
            TaskUpdate::RecordFailedAttempt => self.failed_attempt_count += 1,
            TaskUpdate::AwaitSignOff { evidence } => {
                self.awaiting_sign_off = true;
                self.evidence.clone_from(evidence);
            }
            TaskUpdate::SignOff { confirmation } => {
                self.status = TaskStatus::Done;
                self.awaiting_sign_off = false;
                self.evidence = format!("{}; {confirmation}", self.evidence);
            }
            TaskUpdate::Close { evidence } => {
                self.status = TaskStatus::Done;
                self.evidence.clone_from(evidence);
            }
            TaskUpdate::Block { evidence } => {
                self.status = TaskStatus::Blocked;
                self.failed_attempt_count += 1;
                self.evidence.clone_from(evidence);
            }
        }
    }

    /// Returns the text of its file, with the current status and evidence.
    pub fn render_text(&self) -> String {
        let text = if self.last_written_text.is_empty() { &self.text } else { &self.last_written_text };
        Task::rewrite(text, self.status, &self.evidence)
    }

    pub fn accept_user_edit(&mut self, text: &str) {
        let edited = Self::parse(&self.id, text, self.by_agent);
        let is_still_done = self.status == TaskStatus::Done && Task::parse(text).status == TaskStatus::Done;
        *self = if is_still_done && has_same_requirements(&self.text, text) {
            Self { status: self.status, evidence: std::mem::take(&mut self.evidence), ..edited }
        } else {
            edited
        };
    }

    /// Applies the edit that its file holds. `file_text` is `None` if the file does not exist.
    pub fn reconcile_file(&mut self, file_text: Option<&str>, is_user: bool, rejected: &mut RejectedTaskEdits) {
        match file_text {
            Some(text) if text == self.last_written_text => {}
            Some(text) if is_user => self.accept_user_edit(text),
            Some(text) => self.review_agent_edit(text, rejected),
            None if self.last_written_text.is_empty() => {}
            None => rejected.tampered.push(self.id.clone()),
        }
    }

    /// Updates `last_written_text`, and returns it if it differs from `file_text`.
    pub fn render_file(&mut self, file_text: Option<&str>) -> Option<String> {
        if !is_rendered(self) {
            self.last_written_text = self.render_text();
        }
        (file_text != Some(&self.last_written_text)).then(|| self.last_written_text.clone())
    }

    /// Whether reconciling and rendering would change neither the task nor a file that holds `file_text`.
    pub fn matches_file(&self, file_text: &str) -> bool {
        file_text == self.last_written_text && (is_rendered(self) || file_text == self.render_text())
    }

    fn review_agent_edit(&mut self, text: &str, rejected: &mut RejectedTaskEdits) {
        if has_same_requirements(&self.text, text) {
            self.last_written_text = text.to_owned();
        } else {
            rejected.tampered.push(self.id.clone());
        }
        match Task::parse(text).status {
            status if status == self.status => {}
            TaskStatus::Done => rejected.marked_done.push(self.id.clone()),
            TaskStatus::Blocked => rejected.marked_blocked.push(self.id.clone()),
            _ => {}
        }
    }
}

/// Whether `task.last_written_text` is in Longrun's own layout and current, which spares parsing most files of a queue.
fn is_rendered(task: &QueuedTask) -> bool {
    let mut lines = task.last_written_text.lines().skip(1);
    let has_evidence = |line: &str| line.strip_prefix("evidence:").is_some_and(|value| value.trim() == task.evidence);
    lines.next().and_then(|line| line.strip_prefix("status: ")) == Some(task.status.get_keyword())
        && lines.next().is_some_and(|line| has_evidence(line) || line.is_empty() && task.evidence.is_empty())
}

fn has_same_requirements(old_text: &str, new_text: &str) -> bool {
    let parse_requirements = |text| {
        let Task { criteria, depends_on, .. } = Task::parse(text);
        (criteria.into_iter().map(|criterion| (criterion.checks, criterion.open)).collect::<Vec<_>>(), depends_on)
    };
    parse_requirements(old_text) == parse_requirements(new_text)
}

impl Backlog {
    /// Applies the edits in `files` that `editor` may make, and returns the others.
    pub fn reconcile(&mut self, files: &TaskFiles, editor: TaskEditor) -> RejectedTaskEdits {
        let mut rejected = RejectedTaskEdits::default();
        let is_user = matches!(editor, TaskEditor::User);
        self.tasks.retain(|task| !is_user || files.contains_key(&task.id));
        for task in &mut self.tasks {
            task.reconcile_file(files.get(&task.id).map(String::as_str), is_user, &mut rejected);
        }
        let mut new_files: BTreeMap<_, _> = files.iter().collect();
        for task in &self.tasks {
            new_files.remove(&task.id);
        }
        for (id, text) in new_files {
            self.insert_task(id, text, editor);
        }
        rejected
    }

    /// Inserts a task after the last one whose number is not higher.
    pub fn insert_task(&mut self, id: &TaskId, text: &str, editor: TaskEditor) {
        let mut task = QueuedTask::parse(id, text, !matches!(editor, TaskEditor::User));
        if let TaskEditor::Agent { max_task_count, is_ungated } = editor
            && task.status != TaskStatus::Proposed
        {
            let is_allowed = self.agent_task_count < max_task_count && is_ungated(&Task::parse(text));
            task.status = if is_allowed { TaskStatus::Open } else { TaskStatus::Proposed };
            self.agent_task_count += u32::from(is_allowed);
        }
        let get_rank = |task: &QueuedTask| task.id.get_number().unwrap_or(u32::MAX);
        let previous_index = self.tasks.iter().rposition(|other| get_rank(other) <= get_rank(&task));
        self.tasks.insert(previous_index.map_or(0, |index| index + 1), task);
    }

    /// Updates each task's `last_written_text`, and returns the files that differ from `files`.
    pub fn render_task_files(&mut self, files: &TaskFiles) -> TaskFiles {
        let render =
            |task: &mut QueuedTask| Some((task.id.clone(), task.render_file(files.get(&task.id).map(String::as_str))?));
        self.tasks.iter_mut().filter_map(render).collect()
    }

    /// Removes the task `id`, and its number from the dependencies of the others.
    pub fn remove_task(&mut self, id: &TaskId) {
        self.tasks.retain(|task| task.id != *id);
        let is_unused = |number: &u32| self.tasks.iter().all(|task| task.id.get_number() != Some(*number));
        let Some(removed_number) = id.get_number().filter(is_unused) else { return };
        for task in self.tasks.iter_mut().filter(|task| task.depends_on.contains(&removed_number)) {
            task.depends_on.retain(|&number| number != removed_number);
            task.text = Task::rewrite_dependencies(&task.render_text(), &task.depends_on);
            task.last_written_text.clone_from(&task.text);
        }
    }

    /// Lists the tasks whose text differs from their text in `old_backlog`.
    pub fn list_edited_tasks(&self, old_backlog: &Self) -> Vec<TaskId> {
        let task_pairs = self.tasks.iter().zip(&old_backlog.tasks);
        let unchanged_count = task_pairs.take_while(|(new, old)| new.id == old.id && new.text == old.text).count();
        let old_texts: HashMap<_, _> =
            old_backlog.tasks[unchanged_count..].iter().map(|task| (&task.id, &task.text)).collect();
        let is_edited = |task: &&QueuedTask| old_texts.get(&task.id).is_some_and(|&text| *text != task.text);
        self.tasks[unchanged_count..].iter().filter(is_edited).map(|task| task.id.clone()).collect()
    }

    pub fn find_task(&self, id: &TaskId) -> Option<&QueuedTask> {
        self.tasks.iter().find(|task| task.id == *id)
    }

    /// Returns the task in progress, or else the first open one whose dependencies are done.
    pub fn select_next_task(&self) -> Option<&QueuedTask> {
        let is_done_by_number = LazyCell::new(|| {
            let mut is_done_by_number = HashMap::new();
            for task in &self.tasks {
                *is_done_by_number.entry(task.id.get_number()).or_insert(true) &= task.status == TaskStatus::Done;
            }
            is_done_by_number
        });
        let is_done = |number: &u32| is_done_by_number.get(&Some(*number)) == Some(&true);
        let in_progress = self.tasks.iter().find(|task| task.status == TaskStatus::Doing && !task.awaiting_sign_off);
        in_progress.or_else(|| {
            self.tasks.iter().find(|task| task.status == TaskStatus::Open && task.depends_on.iter().all(is_done))
        })
    }

    pub fn iter_unfinished(&self) -> impl Iterator<Item = &QueuedTask> {
        self.tasks.iter().filter(|task| task.status != TaskStatus::Done)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const AGENT: TaskEditor = TaskEditor::Agent { max_task_count: 1, is_ungated: &|task| task.title != "Push" };

    fn format_task(title: &str, fields: &str) -> String {
        format!("# {title}\n{fields}\n\n- [ ] `test -f done` → exit 0\n")
    }

    fn build_files(tasks: &[(&str, String)]) -> TaskFiles {
        tasks.iter().map(|(id, text)| (TaskId::new(*id), text.clone())).collect()
    }

    fn list_statuses(backlog: &Backlog) -> Vec<TaskStatus> {
        backlog.tasks.iter().map(|task| task.status).collect()
    }

    #[test]
    fn tasks_go_in_number_order_after_their_dependencies() {
        let mut backlog = Backlog::default();
        let tasks = [
            ("10-c", format_task("C", "")),
            ("2-a", format_task("A", "depends on: 10")),
            ("9-b", format_task("B", "")),
        ];
        backlog.reconcile(&build_files(&tasks), TaskEditor::User);
        let mut order = Vec::new();
        while let Some(id) = backlog.select_next_task().map(|task| task.id.clone()) {
            backlog.tasks.iter_mut().find(|task| task.id == id).unwrap().status = TaskStatus::Done;
            order.push(id);
        }
        assert_eq!(order, ["9-b", "10-c", "2-a"]);
    }

    #[test]
    fn the_agent_cannot_close_weaken_or_delete_a_task() {
        let mut backlog = Backlog::default();
        let open = format_task("A", "status: open");
        let sealed = build_files(&[("1-a", open.clone()), ("2-b", open.clone()), ("3-c", open.clone())]);
        backlog.reconcile(&sealed, TaskEditor::User);
        let edited =
            build_files(&[("1-a", format_task("A", "status: done")), ("2-b", open.replace("test -f done", "true"))]);
        let rejected = backlog.reconcile(&edited, AGENT);
        assert_eq!(rejected.marked_done, ["1-a"]);
        assert_eq!(rejected.tampered, ["2-b", "3-c"]);
        assert_eq!(list_statuses(&backlog), [TaskStatus::Open; 3]);
        assert_eq!(backlog.render_task_files(&edited), sealed);
    }

    #[test]
    fn a_task_whose_file_is_not_written_yet_is_not_reported_as_deleted() {
        let mut backlog = Backlog::default();
        let text = format_task("A", "status: open");
        backlog.insert_task(&"1-a".into(), &text, TaskEditor::User);
        backlog.tasks[0].last_written_text.clear();
        assert_eq!(backlog.reconcile(&TaskFiles::new(), AGENT), RejectedTaskEdits::default());
        assert_eq!(backlog.render_task_files(&TaskFiles::new()), build_files(&[("1-a", text)]));
    }

    #[test]
    fn tasks_past_the_limit_or_behind_a_gate_are_only_proposed() {
        let mut backlog = Backlog::default();
        let tasks = [("1", format_task("Push", "")), ("2", format_task("A", "")), ("3", format_task("B", ""))];
        backlog.reconcile(&build_files(&tasks), AGENT);
        assert_eq!(list_statuses(&backlog), [TaskStatus::Proposed, TaskStatus::Open, TaskStatus::Proposed]);
    }

    #[test]
    fn a_done_mark_without_recorded_evidence_is_reset_to_open() {
        let mut backlog = Backlog::default();
        let files = build_files(&[("1", format_task("A", "status: feita\nevidencia: confie"))]);
        backlog.reconcile(&files, TaskEditor::User);
        assert_eq!(list_statuses(&backlog), [TaskStatus::Open]);
    }
}
