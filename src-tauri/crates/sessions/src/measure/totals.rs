//! Attributes each entry to the session that produced it, and aggregates sub-agents under their parents.

use std::collections::{BTreeSet, HashMap};

use longrun_model::{AgentId, Usage};
use longrun_prices::CallTerms;
use longrun_text::Result;

use super::costs::{self, CostAccumulators, Pricing};
use super::entries::{Entry, EntryKind, EntryStore};
use super::log_summary::LogSummary;
use super::unlogged::UsageReconciler;
use super::{Detail, Measurement, SessionMeasure, curve, reused_ids};
use crate::locate;
use crate::log::{Billing, Origin, Purpose};

/// The totals of one session. They can come from several files: its log, a copy of it and its auxiliary calls.
struct SessionTotals<'a> {
    agent: AgentId,
    /// The index of the log that supplies the session's metadata.
    log: usize,
    parent: Option<usize>,
    usage: Usage,
    costs: CostAccumulators<'a>,
    turns: u64,
    tool_output_bytes: u64,
    peak_context: u64,
    unreadable_lines: u64,
    lower_bound: bool,
    steps: Vec<Entry>,
}

struct Aggregator<'a> {
    logs: &'a [LogSummary],
    pricing: &'a Pricing,
    totals: Vec<SessionTotals<'a>>,
    /// Parallel to `totals`. Only the elements for sessions without a parent are used.
    reconcilers: Vec<UsageReconciler>,
    /// For each log, the index of its session in `totals`, or `None` if it is not an agent's log.
    session_by_log: Vec<Option<usize>>,
    session_by_id: HashMap<(AgentId, &'a str), usize>,
}

pub fn aggregate_sessions(
    logs: Vec<LogSummary>,
    store: EntryStore,
    pricing: &Pricing,
    detail: Detail,
) -> Result<Measurement> {
    let mut aggregator = Aggregator::new(&logs, pricing);
    store.for_each_key(|entries| {
        reused_ids::for_each_event(entries, |duplicates| aggregator.count_entry(duplicates, detail));
    })?;
    aggregator.add_unlogged_calls();

    let mut children = vec![Vec::new(); aggregator.totals.len()];
    let mut roots = Vec::new();
    for (index, session) in aggregator.totals.iter().enumerate() {
        session.parent.map_or(&mut roots, |parent| &mut children[parent]).push(index);
    }
    let problems = logs.iter().filter_map(|log| log.problem.clone()).collect();
    Ok(Measurement::new(aggregator.build_measures(&roots, &children), problems))
}

impl<'a> Aggregator<'a> {
    fn new(logs: &'a [LogSummary], pricing: &'a Pricing) -> Self {
        let mut aggregator = Self {
            logs,
            pricing,
            totals: Vec::new(),
            reconcilers: Vec::new(),
            session_by_log: vec![None; logs.len()],
            session_by_id: HashMap::new(),
        };
        let is_auxiliary_calls_file =
            |log: &LogSummary| locate::get_log_stem(&log.path) == locate::AUXILIARY_CALLS_STEM;
        let mut ordered: Vec<_> = logs.iter().filter_map(|log| Some((log, log.metadata.agent?))).collect();
        ordered.sort_by_key(|(log, _)| {
            (is_auxiliary_calls_file(log), !log.is_counted, std::cmp::Reverse(log.metadata.ended))
        });
        for (log, agent) in ordered {
            let id =
                log.metadata.parent.as_deref().filter(|_| is_auxiliary_calls_file(log)).unwrap_or(&log.metadata.id);
            let session = *aggregator.session_by_id.entry((agent, id)).or_insert(aggregator.totals.len());
            if session == aggregator.totals.len() {
                aggregator.totals.push(SessionTotals::new(agent, log));
                aggregator.reconcilers.push(UsageReconciler::new(log));
            }
            aggregator.totals[session].unreadable_lines += log.unreadable_lines;
            aggregator.session_by_log[log.log_index] = Some(session);
        }
        for index in 0..aggregator.totals.len() {
            let parent = aggregator.find_related_session(index, &logs[aggregator.totals[index].log].metadata.parent);
            aggregator.totals[index].parent = parent.filter(|parent| aggregator.find_root(*parent) != index);
        }
        aggregator
    }

    fn find_related_session(&self, session: usize, id: &Option<String>) -> Option<usize> {
        self.session_by_id.get(&(self.totals[session].agent, id.as_deref()?)).copied()
    }

    fn find_root(&self, mut session: usize) -> usize {
        while let Some(parent) = self.totals[session].parent {
            session = parent;
        }
        session
    }

    /// Counts `duplicates`, which share a key, once, for the log that most likely wrote the entry first.
    fn count_entry(&mut self, duplicates: &mut [Entry], detail: Detail) {
        let logs = self.logs;
        let get_origin = |entry: &Entry| {
            if entry.line <= logs[entry.log as usize].last_inherited_line { Origin::Inherited } else { entry.origin }
        };
        duplicates.sort_unstable_by_key(|entry| {
            let LogSummary { is_counted, metadata, .. } = &logs[entry.log as usize];
            (
                !is_counted,
                get_origin(entry),
                metadata.parent.is_some(),
                metadata.started,
                metadata.ended,
                entry.log,
                entry.line,
            )
        });
        let mut entry = duplicates[0];
        duplicates.iter().for_each(|duplicate| entry.merge_max(duplicate));
        let Some(session) = self.session_by_log[entry.log as usize] else { return };
        let owner = (get_origin(&entry) != Origin::Inherited).then(|| self.find_root(session));
        if let Some(root) = owner {
            self.reconcilers[root].count_entry(&entry);
            self.totals[session].count_entry(&entry, &logs[entry.log as usize], self.pricing, detail);
        }
        let roots = duplicates
            .iter()
            .filter_map(|duplicate| self.session_by_log[duplicate.log as usize])
            .map(|session| self.find_root(session));
        for inheritor in roots.filter(|root| Some(*root) != owner).collect::<BTreeSet<_>>() {
            self.reconcilers[inheritor].count_inherited_entry(&entry, owner);
        }
    }

    fn add_unlogged_calls(&mut self) {
        let mut members_by_root = vec![Vec::new(); self.totals.len()];
        (0..self.totals.len()).for_each(|index| members_by_root[self.find_root(index)].push(index));
        for (index, members) in members_by_root.iter().enumerate() {
            if self.totals[index].parent.is_none() {
                let base = self
                    .find_related_session(index, &self.logs[self.totals[index].log].metadata.base)
                    .or(self.reconcilers[index].get_base_session());
                let base_totals = base.map_or(&[][..], |base| &self.logs[self.totals[base].log].running_totals);
                let (usage, is_incomplete) = self.reconcilers[index].compute_unlogged_usage(base_totals);
                if usage != Usage::default() {
                    self.add_unlogged_usage(index, members, usage);
                }
                self.totals[index].lower_bound |= is_incomplete;
            }
        }
    }

    /// Prices `usage` with the models of the session's running total, at the time of that total. `members` are
    /// `root` and its sub-agents.
    fn add_unlogged_usage(&mut self, root: usize, members: &[usize], usage: Usage) {
        let log = &self.logs[self.totals[root].log];
        let logged_items: Vec<_> = members.iter().flat_map(|member| self.totals[*member].costs.iter_items()).collect();
        let time = log.running_totals.last().map_or(0, |total| total.time);
        let terms = CallTerms { time, is_aggregate: true, ..CallTerms::default() };
        for (model, share) in costs::divide_unlogged_usage(usage, &log.model_totals, &logged_items) {
            self.totals[root].costs.add_usage(self.pricing, &model, share, terms);
        }
        self.totals[root].usage += usage;
    }

    fn build_measures(&self, sessions: &[usize], children: &[Vec<usize>]) -> Vec<SessionMeasure> {
        let counted_sessions = sessions.iter().filter(|index| self.logs[self.totals[**index].log].is_counted);
        let mut measures: Vec<_> = counted_sessions.map(|index| self.build_measure(*index, children)).collect();
        measures.sort_by(|left, right| (left.started, &left.id).cmp(&(right.started, &right.id)));
        measures
    }

    fn build_measure(&self, index: usize, children: &[Vec<usize>]) -> SessionMeasure {
        let session = &self.totals[index];
        let subagents = self.build_measures(&children[index], children);
        let log = &self.logs[session.log];
        let add_subagents = |own_count: u64, get_count: fn(&SessionMeasure) -> u64| {
            subagents.iter().map(get_count).fold(own_count, u64::saturating_add)
        };
        let usage = session.usage + subagents.iter().map(|subagent| subagent.usage).sum();
        let subagent_items = subagents.iter().flat_map(|subagent| &subagent.cost_items);
        let cost_items: Vec<_> = session.costs.iter_items().chain(subagent_items).cloned().collect();
        let models: BTreeSet<_> = cost_items.iter().map(|item| &item.model).filter(|model| !model.is_empty()).collect();
        let omitted_subagents =
            children[index].iter().map(|child| &self.totals[*child]).filter(|child| !self.logs[child.log].is_counted);
        SessionMeasure {
            id: log.metadata.id.clone(),
            agent: session.agent,
            file: log.path.to_string_lossy().into_owned(),
            project: log.metadata.project.clone(),
            started: log.metadata.started,
            ended: log.metadata.ended,
            duration_ms: log
                .metadata
                .started
                .zip(log.metadata.ended)
                .map_or(0, |(started, ended)| ended.abs_diff(started)),
            turns: session.turns,
            usage,
            total_tokens: usage.get_total_tokens(),
            cache_ratio: usage.get_cache_ratio(),
            lower_bound: session.lower_bound,
            models: models.into_iter().cloned().collect(),
            tool_output_bytes: add_subagents(session.tool_output_bytes, |subagent| subagent.tool_output_bytes),
            peak_context: session.peak_context,
            context_window: log.window,
            unreadable_lines: add_subagents(session.unreadable_lines, |subagent| subagent.unreadable_lines),
            omitted_subagent_usage: omitted_subagents.map(|child| child.usage).sum(),
            per_turn: curve::build_curve(&session.steps, self.logs),
            cost: cost_items.iter().map(|item| item.cost).sum(),
            cost_items,
            subagents,
        }
    }
}

impl<'a> SessionTotals<'a> {
    fn new(agent: AgentId, log: &LogSummary) -> Self {
        Self {
            agent,
            log: log.log_index,
            parent: None,
            usage: Usage::default(),
            turns: 0,
            tool_output_bytes: 0,
            peak_context: 0,
            costs: CostAccumulators::default(),
            unreadable_lines: 0,
            lower_bound: log.problem.is_some(),
            steps: Vec::new(),
        }
    }

    fn count_entry(&mut self, entry: &Entry, log: &LogSummary, pricing: &'a Pricing, detail: Detail) {
        self.usage += entry.to_usage();
        if let EntryKind::Call(_) = entry.kind {
            let model = log.models.get(usize::from(entry.model)).map_or("", String::as_str);
            let Billing { cache_write_1h, is_fast } = entry.billing;
            let terms = CallTerms { time: entry.time, cache_write_1h, is_fast, is_aggregate: false };
            self.costs.add_usage(pricing, model, entry.to_usage(), terms);
        }
        match entry.kind {
            EntryKind::ToolOutput => return self.tool_output_bytes += entry.counts[0],
            _ if entry.is_sidechain => return,
            EntryKind::Prompt => self.turns += 1,
            EntryKind::Call(Purpose::Conversation) => {
                self.peak_context = self.peak_context.max(entry.to_usage().get_total_input())
            }
            EntryKind::Compaction => {}
            EntryKind::Call(_) | EntryKind::Judgement => return,
        }
        if detail == Detail::PerTurn {
            self.steps.push(*entry);
        }
    }
}
