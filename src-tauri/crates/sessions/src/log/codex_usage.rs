//! Extracts Codex's model calls: one per `token_usage_record` or, in logs without those, one per new `token_count`.

use longrun_model::Usage;
use serde::{Deserialize, Serialize};

use super::{Billing, Event, EventPosition, EventSink, Purpose, hash_key};
use crate::json::Value;

/// A turn with this many `token_count` events and no `token_usage_record` is assumed to have none.
const MAX_PENDING_CALL_COUNT: usize = 1000;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct UsageTracker {
    model: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_fast: bool,
    in_turn: bool,
    total: Option<TokenCounts>,
    /// The calls inferred from this turn's `token_count` events, which a `token_usage_record` supersedes. A session
    /// resumed by a newer Codex has turns of both kinds.
    #[serde(skip)]
    pending_calls: Vec<(EventPosition, u64, Usage)>,
}

/// Input including cached tokens, cache read, cache write, output, and Codex's reported total.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
struct TokenCounts([u64; 5]);

impl TokenCounts {
    fn parse(usage: Value) -> Option<Self> {
        usage.is_object().then(|| {
            Self([
                usage.get("input_tokens").as_count(),
                usage.get("cached_input_tokens").as_count(),
                usage.get("cache_write_input_tokens").as_count(),
                usage.get("output_tokens").as_count(),
                usage.get("total_tokens").as_count(),
            ])
        })
    }

    fn saturating_sub(self, earlier: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index].saturating_sub(earlier.0[index])))
    }

    fn to_usage(self) -> Usage {
        let [input, cache_read, cache_write, output, _] = self.0;
        Usage::from_codex_call(input, cache_read, cache_write, output)
    }

    /// After a compaction Codex reports only an estimate, in `total_tokens`.
    fn get_context_size(self) -> u64 {
        let [input, .., total] = self.0;
        if input > 0 { input } else { total }
    }
}

impl UsageTracker {
    pub fn set_model(&mut self, model: Value) {
        if model.is_string() {
            self.model = model.decode_text().into_owned();
        }
    }

    pub fn set_service_tier(&mut self, tier: Value) {
        self.is_fast = matches!(tier.as_string_bytes(), b"priority" | b"fast");
    }

    fn get_billing(&self) -> Billing {
        Billing { is_fast: self.is_fast, ..Billing::default() }
    }

    /// Records the totals of a replayed record, because the session's first own `token_count` repeats them.
    pub fn skip_replayed_record(&mut self, payload: Value) {
        self.total = TokenCounts::parse(payload.get("info").get("total_token_usage")).or(self.total);
    }

    pub(super) fn read_usage_record(&mut self, record: Value, sink: &mut EventSink) {
        let Some(counts) = TokenCounts::parse(record.get("usage")) else { return };
        sink.metadata.records_every_call = true;
        self.pending_calls.clear();
        let id = record.get("response_id").as_string_bytes();
        let model = record.get("model");
        let key = if id.is_empty() { sink.compute_line_key() } else { hash_key(id) };
        let model = if model.is_string() { model.decode_text() } else { self.model.as_str().into() };
        let record_key = sink.compute_line_key();
        let usage = counts.to_usage();
        sink.emit(Event::CallBoundary);
        sink.emit(Event::Call {
            key,
            record_key,
            request_key: 0,
            usage,
            model,
            purpose: Purpose::Conversation,
            billing: self.get_billing(),
        });
        sink.emit(Event::ContextSize(counts.get_context_size()));
    }

    pub(super) fn read_token_count(&mut self, info: Value, sink: &mut EventSink) {
        let last = TokenCounts::parse(info.get("last_token_usage"));
        if let Some(window) = info.get("model_context_window").as_u64() {
            sink.emit(Event::ContextWindow(window));
        }
        if let Some(context) = last.map(TokenCounts::get_context_size).filter(|context| *context > 0) {
            sink.emit(Event::ContextSize(context));
        }
        if sink.metadata.records_every_call {
            return;
        }
        let total = TokenCounts::parse(info.get("total_token_usage"));
        let previous_total = self.total;
        self.total = total.or(previous_total);
        if total.is_some() && total == previous_total {
            return;
        }
        let call =
            last.or_else(|| Some(total?.saturating_sub(previous_total.unwrap_or_default()))).map(TokenCounts::to_usage);
        if let Some(usage) = call.filter(|usage| usage.get_total_tokens() > 0) {
            self.pending_calls.push((sink.position, sink.compute_line_key(), usage));
        }
        if self.pending_calls.len() >= MAX_PENDING_CALL_COUNT {
            self.flush_pending_calls(sink);
        }
    }

    /// Flushes the previous turn, which has no end event if it was killed. A `token_count` before the first turn may be
    /// inherited, so it stays pending.
    pub(super) fn begin_turn(&mut self, sink: &mut EventSink) {
        if std::mem::replace(&mut self.in_turn, true) {
            self.flush_pending_calls(sink);
        }
    }

    pub(super) fn flush_pending_calls(&mut self, sink: &mut EventSink) {
        let billing = self.get_billing();
        for (position, key, usage) in self.pending_calls.drain(..) {
            let model = self.model.as_str().into();
            let call = Event::Call {
                key,
                record_key: key,
                request_key: 0,
                usage,
                model,
                purpose: Purpose::Conversation,
                billing,
            };
            (sink.listener)(sink.metadata, position, call);
        }
    }
}
