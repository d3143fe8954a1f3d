//! [`AgentSession`]: one running agent, from its prompt to its outcome. Dropping it terminates its process tree.

use std::time::{Duration, Instant};

use longrun_host::process::ProcessTree;

use crate::{AgentEvent, SessionOutcome, ToolDecision};

/// The part of a session that each backend implements. The methods match those of [`AgentSession`].
pub trait SessionDriver: Send {
    fn next_event(&mut self, timeout: Duration) -> Option<AgentEvent>;
    fn answer_request(&mut self, _id: &str, _decision: ToolDecision) {}
    fn request_compaction(&mut self) {}
    /// Whether the events show that a model has answered. If not, no failure is reclassified as an outage.
    fn reports_model_calls(&self) -> bool {
        true
    }
    /// The queued messages that have not reached the model.
    fn pending_messages(&mut self) -> &mut Vec<String>;
    fn process_tree(&mut self) -> &mut ProcessTree;
    /// Lists `process_tree`, and the trees of the commands that Longrun runs for the agent.
    fn list_process_trees(&mut self) -> Vec<&mut ProcessTree> {
        vec![self.process_tree()]
    }
    fn last_output_time(&self) -> Instant;
    fn finish(&mut self) -> Vec<AgentEvent>;
}

/// What a session's events say about the provider, for a failure that its backend could not classify.
#[derive(Default)]
struct ProviderActivity {
    has_answered: bool,
    /// A request has failed, and none has been answered since.
    is_retrying: bool,
}

impl ProviderActivity {
    fn record_event(&mut self, event: &AgentEvent) {
        // `Text` is no evidence of an answer, because agents also report errors as text.
        let is_answer = match event {
            AgentEvent::Usage { usage, .. } => usage.model_calls > 0,
            AgentEvent::ToolRequest { .. } | AgentEvent::CommandStarted { .. } => true,
            _ => false,
        };
        self.has_answered |= is_answer;
        self.is_retrying = *event == AgentEvent::Retry || (self.is_retrying && !is_answer);
    }

    /// The model has had no chance to start or to continue its work, so a failure must not count toward a stall.
    fn indicates_outage(&self) -> bool {
        !self.has_answered || self.is_retrying
    }
}

pub struct AgentSession {
    driver: Box<dyn SessionDriver>,
    provider_activity: ProviderActivity,
    outage_detail: Option<String>,
    is_suspended: bool,
    resume_time: Instant,
}

impl AgentSession {
    pub fn new(driver: impl SessionDriver + 'static) -> Self {
        Self {
            driver: Box::new(driver),
            provider_activity: ProviderActivity::default(),
            outage_detail: None,
            is_suspended: false,
            resume_time: Instant::now(),
        }
    }

    /// Returns the next event, or `None` after `timeout`. The protocol advances only during this call.
    ///
    /// For every backend, a `Failed` outcome becomes `Outage` if no model call was answered, or if it ends a retry.
    pub fn next_event(&mut self, timeout: Duration) -> Option<AgentEvent> {
        let event = self.driver.next_event(timeout)?;
        if let AgentEvent::Ended(outcome) = &event
            && !matches!(outcome, SessionOutcome::Completed { .. })
        {
            tracing::warn!(child = self.driver.process_tree().id(), ?outcome, "agent session failed");
        }
        self.provider_activity.record_event(&event);
        match event {
            AgentEvent::Ended(SessionOutcome::Failed { detail, .. })
                if self.driver.reports_model_calls() && self.provider_activity.indicates_outage() =>
            {
                self.outage_detail = Some(detail).filter(|detail| !detail.trim().is_empty());
                Some(AgentEvent::Ended(SessionOutcome::Outage))
            }
            event => Some(event),
        }
    }

    /// Returns the agent's own error text, if an unclassified failure has become `SessionOutcome::Outage`.
    pub fn get_outage_detail(&self) -> Option<&str> {
        self.outage_detail.as_deref()
    }

    /// Unblocks an [`AgentEvent::ToolRequest`]. A late or repeated answer has no effect.
    pub fn answer_request(&mut self, id: &str, decision: ToolDecision) {
        self.driver.answer_request(id, decision);
    }

    /// Adds `text` to the result of the model's next tool call. It never causes a model call of its own.
    pub fn queue_message(&mut self, text: &str) {
        self.driver.pending_messages().push(text.to_owned());
    }

    /// Returns the queued messages that have not reached the model: all of them, without `supports_steering`.
    pub fn get_undelivered_messages(&mut self) -> &[String] {
        self.driver.pending_messages()
    }

    /// Compacts the context after the next tool call, and then continues the turn.
    ///
    /// If it is called before the first [`Self::next_event`] of a resumed session, it compacts before the prompt.
    pub fn request_compaction(&mut self) {
        self.driver.request_compaction();
    }

    pub fn suspend(&mut self) {
        self.is_suspended = true;
        self.driver.list_process_trees().into_iter().for_each(ProcessTree::suspend);
    }

    pub fn resume(&mut self) {
        if std::mem::take(&mut self.is_suspended) {
            self.driver.list_process_trees().into_iter().for_each(ProcessTree::resume);
            self.resume_time = Instant::now();
        }
    }

    /// Returns whether the agent's whole process tree uses more than `max_bytes`.
    pub fn exceeds_memory(&mut self, max_bytes: u64) -> bool {
        self.driver.list_process_trees().into_iter().any(|tree| tree.exceeds_memory(max_bytes))
    }

    /// Kills every process immediately, without waiting for a final usage report.
    pub fn kill(&mut self) {
        self.driver.list_process_trees().into_iter().for_each(ProcessTree::kill);
    }

    /// Returns the time since the model or a tool last produced output. A retry is not output.
    pub fn get_idle_time(&self) -> Duration {
        self.driver.last_output_time().max(self.resume_time).elapsed()
    }

    /// Interrupts the turn if it is still active, then terminates the process tree. Returns the remaining events.
    pub fn finish(&mut self) -> Vec<AgentEvent> {
        self.resume();
        let mut events = self.driver.finish();
        events.retain(|event| !matches!(event, AgentEvent::ToolRequest { .. }));
        events
    }
}

#[cfg(test)]
mod tests {
    use longrun_model::Usage;

    use super::*;

    #[test]
    fn a_failure_is_an_outage_unless_the_latest_request_was_answered() {
        let create_usage_event = |model_calls| AgentEvent::Usage {
            usage: Usage { model_calls, ..Usage::default() },
            usd: None,
            context_tokens: None,
            context_window: None,
        };
        for (events, expected) in [
            (vec![], true),
            (vec![AgentEvent::Text("Error: 400".into()), create_usage_event(0)], true),
            (vec![create_usage_event(1)], false),
            (vec![AgentEvent::CommandStarted { id: "1".into(), command: "ls".into() }], false),
            (vec![create_usage_event(1), AgentEvent::Retry, create_usage_event(0)], true),
            (vec![AgentEvent::Retry, create_usage_event(1)], false),
        ] {
            let mut activity = ProviderActivity::default();
            for event in &events {
                activity.record_event(event);
            }
            assert_eq!(activity.indicates_outage(), expected, "{events:?}");
        }
    }
}
