//! Builds the context and cache curve of a session, one point per call, with the cause of each cache loss.

use longrun_model::Usage;
use longrun_text::{Lang, Message, Result, msg};
use serde::{Deserialize, Serialize};

use super::SessionMeasure;
use super::entries::{Entry, EntryKind};
use super::log_summary::LogSummary;
use crate::{ChartSeries, ChartUnit, LineChart};

/// Both providers retain a cached prompt for at least this long after its last use.
const MIN_CACHE_TTL_MS: u64 = 5 * 60_000;
/// Caches store whole blocks and never the end of a prompt, so a smaller shortfall is normal.
const MIN_CACHE_LOSS_TOKENS: u64 = 4096;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct CurvePoint {
    /// `call` and `turn` are 1-based.
    pub call: u32,
    pub turn: u32,
    pub time: i64,
    pub line: u32,
    /// The total input tokens of the call.
    pub context: u64,
    pub input: u64,
    pub cache_read: u64,
    pub cache_write: u64,
    pub output: u64,
    pub cache_ratio: Option<f64>,
    pub after_compaction: bool,
    pub cache_loss: Option<CacheLoss>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct CacheLoss {
    /// The tokens of the previous context that were not read from the cache.
    pub tokens: u64,
    pub cause: CacheLossCause,
    /// The time since the previous call.
    pub pause_ms: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "snake_case")]
pub enum CacheLossCause {
    Compaction,
    ModelChanged,
    Expired,
    /// The log shows no cause: the prompt prefix changed, or the provider had a cache miss.
    Unknown,
}

impl CacheLoss {
    pub fn describe_cause(&self) -> Message {
        match self.cause {
            CacheLossCause::Compaction => msg!("sessions-loss-compaction"),
            CacheLossCause::ModelChanged => msg!("sessions-loss-model"),
            CacheLossCause::Expired => msg!("sessions-loss-expired", minutes = self.pause_ms / 60_000),
            CacheLossCause::Unknown => msg!("sessions-loss-unknown"),
        }
    }
}

/// `steps` are the calls, prompts and compactions of one conversation, in any order.
pub fn build_curve(steps: &[Entry], logs: &[LogSummary]) -> Vec<CurvePoint> {
    let mut steps: Vec<_> = steps.iter().collect();
    steps.sort_unstable_by_key(|step| step.line);
    let get_model = |call: &Entry| logs[call.log as usize].models.get(usize::from(call.model));
    let uses_cache = steps.iter().any(|step| step.to_usage().cache_read + step.to_usage().cache_write > 0);
    let mut points = Vec::new();
    let mut turn = 0;
    let mut after_compaction = false;
    let mut previous = None::<&Entry>;
    for step in steps {
        match step.kind {
            EntryKind::Prompt => turn += 1,
            EntryKind::Compaction => after_compaction = true,
            _ => {
                let usage @ Usage { input, cache_read, cache_write, output, .. } = step.to_usage();
                let detect_loss = |previous_call: &Entry| {
                    detect_cache_loss(
                        previous_call,
                        step,
                        after_compaction,
                        get_model(previous_call) != get_model(step),
                    )
                };
                points.push(CurvePoint {
                    call: points.len() as u32 + 1,
                    turn: turn.max(1),
                    time: step.time,
                    line: step.line,
                    context: usage.get_total_input(),
                    input,
                    cache_read,
                    cache_write,
                    output,
                    cache_ratio: usage.get_cache_ratio(),
                    after_compaction,
                    cache_loss: previous.filter(|_| uses_cache).and_then(detect_loss),
                });
                previous = Some(step);
                after_compaction = false;
            }
        }
    }
    points
}

fn detect_cache_loss(
    previous_call: &Entry,
    call: &Entry,
    is_after_compaction: bool,
    model_changed: bool,
) -> Option<CacheLoss> {
    let reusable_tokens = previous_call.to_usage().get_total_input().min(call.to_usage().get_total_input());
    let tokens = reusable_tokens.saturating_sub(call.to_usage().cache_read);
    let pause_ms = u64::try_from(call.time - previous_call.time).unwrap_or(0);
    let cause = match () {
        () if is_after_compaction => CacheLossCause::Compaction,
        () if model_changed => CacheLossCause::ModelChanged,
        () if pause_ms >= MIN_CACHE_TTL_MS => CacheLossCause::Expired,
        () => CacheLossCause::Unknown,
    };
    (tokens >= MIN_CACHE_LOSS_TOKENS.max(reusable_tokens / 5)).then_some(CacheLoss { tokens, cause, pause_ms })
}

/// SVG charts, in which compactions are vertical lines and cache losses are circled.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct SessionCharts {
    pub context: String,
    pub cache: String,
}

impl SessionMeasure {
    /// Renders [`Self::per_turn`].
    pub fn render_charts(&self, lang: Lang) -> Result<SessionCharts> {
        let points = &self.per_turn;
        let get_cache_ratio = |point: &CurvePoint| point.cache_ratio.unwrap_or(0.0);
        let build_series = |label: String, get_y: fn(&CurvePoint) -> f64| ChartSeries {
            label,
            points: points.iter().map(|point| (point.call.into(), get_y(point))).collect(),
        };
        let context = LineChart {
            title: msg!("sessions-chart-context").render(lang),
            lang,
            x_label: msg!("sessions-chart-call").render(lang),
            unit: ChartUnit::Count,
            series: vec![
                build_series(msg!("sessions-context").render(lang), |point| point.context as f64),
                build_series(msg!("sessions-cache-read").render(lang), |point| point.cache_read as f64),
            ],
            marks: points
                .iter()
                .filter(|point| point.after_compaction)
                .map(|point| f64::from(point.call) - 0.5)
                .collect(),
            highlighted_points: Vec::new(),
        };
        let losses = points.iter().filter(|point| point.cache_loss.is_some());
        let cache = LineChart {
            title: msg!("sessions-chart-cache").render(lang),
            lang,
            x_label: context.x_label.clone(),
            unit: ChartUnit::Ratio,
            series: vec![build_series(String::new(), get_cache_ratio)],
            marks: context.marks.clone(),
            highlighted_points: losses.map(|point| (point.call.into(), get_cache_ratio(point))).collect(),
        };
        Ok(SessionCharts { context: context.render_svg()?, cache: cache.render_svg()? })
    }
}
