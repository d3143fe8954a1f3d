//! The documented `--json` values. Their text is in English, whatever the language of the user.
//!
//! These types repeat the service's on purpose: renaming a field there must not change what scripts read.

use std::path::Path;

use longrun_service::types::{
    AgentId, Alert, AlertAction, AlertKind, Cause, Cost, CostGroup, CriterionScore, Diagnosis, Gate, Health, Layer,
    OpenReason, PriceListing, PriceRow, PricedMeasurement, QuestionResult, RecallHit, Rehearsal, Role, RunLookup,
    RunState, RunStatus, Score, SessionMeasure, TextPart, Usage, Weakness, build_notice,
};
use longrun_text::{Error, Lang, Message};
use serde::Serialize;

#[derive(Serialize)]
pub struct ErrorJson<'a> {
    error: ErrorDetailJson<'a>,
}

#[derive(Serialize)]
struct ErrorDetailJson<'a> {
    key: &'a str,
    message: String,
    remedy: Option<String>,
}

impl<'a> From<&'a Error> for ErrorJson<'a> {
    fn from(Error { message, .. }: &'a Error) -> Self {
        let remedy = message.render_remedy(Lang::En);
        Self { error: ErrorDetailJson { key: &message.key, message: message.to_string(), remedy } }
    }
}

#[derive(Serialize)]
pub struct NewRunJson<'a> {
    pub path: &'a Path,
}

#[derive(Default, Serialize)]
pub struct UsageJson {
    model_calls: u64,
    input: u64,
    cache_read: u64,
    cache_write: u64,
    output: u64,
    compactions: u64,
}

impl From<Usage> for UsageJson {
    fn from(Usage { model_calls, input, cache_read, cache_write, output, compactions }: Usage) -> Self {
        Self { model_calls, input, cache_read, cache_write, output, compactions }
    }
}

#[derive(Default, Serialize)]
pub struct StatusJson<'a> {
    /// `None` for a run directory that has never been used.
    id: Option<i64>,
    run: Option<&'a Path>,
    project: Option<&'a Path>,
    title: &'a str,
    updated: Option<i64>,
    state: &'static str,
    cause: Option<Cause>,
    why: Option<&'a Message>,
    until: Option<i64>,
    since: Option<i64>,
    cycles: u32,
    usage: UsageJson,
    usd: f64,
    subscription_usd: f64,
    unpriced_tokens: u64,
    working_ms: u64,
    checking_ms: u64,
    waiting_ms: u64,
    passing: u32,
    runnable: u32,
    /// This field and the next two are present only for a run on a host.
    #[serde(skip_serializing_if = "Option::is_none")]
    host: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reachable: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    last_seen: Option<i64>,
}

impl<'a> From<&'a RunStatus> for StatusJson<'a> {
    fn from(status: &'a RunStatus) -> Self {
        Self {
            id: Some(status.id.0),
            run: Some(&status.run),
            project: Some(&status.project),
            title: &status.title,
            updated: Some(status.updated_at),
            state: status.state_record.state.as_str(),
            cause: status.state_record.cause,
            why: status.state_record.reason.as_ref(),
            until: status.state_record.until,
            since: Some(status.state_record.since),
            cycles: status.totals.cycles,
            usage: status.totals.usage.into(),
            usd: status.totals.usd,
            subscription_usd: status.totals.subscription_usd,
            unpriced_tokens: status.totals.unpriced_tokens,
            working_ms: status.totals.working_ms,
            checking_ms: status.totals.checking_ms,
            waiting_ms: status.totals.waiting_ms,
            passing: status.totals.passing_count,
            runnable: status.totals.runnable_count,
            host: status.host.as_ref().map(|host| host.name.as_str()),
            reachable: status.host.as_ref().map(|host| host.error.is_none()),
            last_seen: status.host.as_ref().and_then(|host| host.seen_at),
        }
    }
}

impl<'a> From<&'a RunLookup> for StatusJson<'a> {
    fn from(lookup: &'a RunLookup) -> Self {
        match lookup {
            RunLookup::Registered(status) => Self::from(&**status),
            RunLookup::Unregistered(run) => Self {
                run: Some(&run.directory),
                project: Some(&run.project),
                title: &run.title,
                state: RunState::Ready.as_str(),
                ..Self::default()
            },
        }
    }
}

#[derive(Serialize)]
pub struct GateJson<'a> {
    id: i64,
    run: &'a Path,
    kind: &'static str,
    text: String,
    opened: i64,
    #[serde(skip_serializing_if = "Option::is_none")]
    host: Option<&'a str>,
}

impl<'a> From<&'a Gate> for GateJson<'a> {
    fn from(gate: &'a Gate) -> Self {
        Self {
            id: gate.id.0,
            run: &gate.run_directory,
            kind: gate.subject.get_kind(),
            text: gate.subject.format_text(Lang::En),
            opened: gate.opened_at,
            host: gate.host.as_deref(),
        }
    }
}

#[derive(Serialize)]
pub struct AlertJson<'a> {
    id: i64,
    run: &'a Path,
    kind: AlertKind,
    title: String,
    text: String,
    gate: Option<i64>,
    actions: &'a [AlertAction],
    since: i64,
    raised: i64,
    ended: Option<i64>,
    dismissed: bool,
}

impl<'a> From<&'a Alert> for AlertJson<'a> {
    fn from(alert: &'a Alert) -> Self {
        let notice = build_notice(alert, Lang::En);
        Self {
            id: alert.id.0,
            run: &alert.condition.run,
            kind: alert.condition.kind,
            title: notice.title,
            text: notice.body,
            gate: alert.condition.gate.map(|gate| gate.0),
            actions: &alert.condition.actions,
            since: alert.condition.since,
            raised: alert.raised_at,
            ended: alert.ended_at,
            dismissed: alert.dismissed,
        }
    }
}

#[derive(Serialize)]
pub struct ScoreJson<'a> {
    level: u8,
    criteria: Vec<CriterionJson<'a>>,
    questions: &'a [QuestionResult],
    raise: Option<&'a Message>,
    missing: &'a [Layer],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    warnings: &'a [Message],
    #[serde(skip_serializing_if = "Option::is_none")]
    rehearsal: Option<&'a Rehearsal>,
}

impl<'a> ScoreJson<'a> {
    pub fn new(score: &'a Score, rehearsal: Option<&'a Rehearsal>) -> Self {
        Self {
            level: score.level,
            criteria: score.criteria.iter().map(CriterionJson::from).collect(),
            questions: &score.questions,
            raise: score.raise.as_ref(),
            missing: &score.missing,
            warnings: &score.warnings,
            rehearsal,
        }
    }
}

#[derive(Serialize)]
struct CriterionJson<'a> {
    id: &'a str,
    line: usize,
    text: &'a str,
    layer: Layer,
    command: Option<&'a str>,
    level: u8,
    open: Option<&'a OpenReason>,
    weakness: Option<&'a Weakness>,
    note: Option<&'a Message>,
}

impl<'a> From<&'a CriterionScore> for CriterionJson<'a> {
    fn from(criterion: &'a CriterionScore) -> Self {
        Self {
            id: &criterion.id,
            line: criterion.line,
            text: &criterion.text,
            layer: criterion.layer,
            command: criterion.command.as_deref(),
            level: criterion.level,
            open: criterion.open.as_ref(),
            weakness: criterion.weakness.as_ref(),
            note: criterion.note.as_ref(),
        }
    }
}

#[derive(Serialize)]
struct PricedUsageJson {
    #[serde(flatten)]
    usage: UsageJson,
    /// `None` if there are tokens and none of them has a price.
    usd: Option<f64>,
    unpriced_tokens: u64,
}

impl PricedUsageJson {
    fn new(usage: Usage, Cost { usd, unpriced_tokens }: Cost) -> Self {
        let has_price = unpriced_tokens == 0 || unpriced_tokens < usage.get_total_tokens();
        Self { usage: usage.into(), usd: has_price.then_some(usd), unpriced_tokens }
    }
}

#[derive(Serialize)]
struct CostGroupJson<'a> {
    key: Option<&'a str>,
    #[serde(flatten)]
    usage: PricedUsageJson,
}

impl<'a> From<&'a CostGroup> for CostGroupJson<'a> {
    fn from(group: &'a CostGroup) -> Self {
        let key = Some(group.key.as_str()).filter(|key| !key.is_empty());
        Self { key, usage: PricedUsageJson::new(group.usage, group.cost) }
    }
}

#[derive(Serialize)]
pub struct PriceListingJson<'a> {
    date: &'a str,
    source: &'a str,
    license: &'a str,
    overrides: &'a Path,
    models: &'a [PriceRow],
}

impl<'a> From<&'a PriceListing> for PriceListingJson<'a> {
    fn from(PriceListing { date, source, license, overrides_path, models }: &'a PriceListing) -> Self {
        Self { date, source, license, overrides: overrides_path, models }
    }
}

#[derive(Serialize)]
pub struct MeasurementJson<'a> {
    sessions: &'a [SessionMeasure],
    total: PricedUsageJson,
    by_day: Vec<CostGroupJson<'a>>,
    by_project: Vec<CostGroupJson<'a>>,
    by_model: Vec<CostGroupJson<'a>>,
    by_run: Vec<CostGroupJson<'a>>,
    unpriced_models: &'a [String],
    prices_date: &'a str,
    cache_ratio: Option<f64>,
    lower_bound: bool,
    unreadable_lines: u64,
    problems: &'a [Message],
}

impl<'a> From<&'a PricedMeasurement> for MeasurementJson<'a> {
    fn from(PricedMeasurement { measurement, costs }: &'a PricedMeasurement) -> Self {
        let convert_groups = |groups: &'a [CostGroup]| groups.iter().map(CostGroupJson::from).collect();
        Self {
            sessions: &measurement.sessions,
            total: PricedUsageJson::new(measurement.total, measurement.cost),
            by_day: convert_groups(&costs.by_day),
            by_project: convert_groups(&costs.by_project),
            by_model: convert_groups(&costs.by_model),
            by_run: convert_groups(&costs.by_run),
            unpriced_models: &costs.unpriced_models,
            prices_date: &costs.prices_date,
            cache_ratio: measurement.cache_ratio,
            lower_bound: measurement.lower_bound,
            unreadable_lines: measurement.unreadable_lines,
            problems: &measurement.problems,
        }
    }
}

#[derive(Serialize)]
pub struct RecallHitJson<'a> {
    pub time: &'a str,
    pub agent: AgentId,
    pub project: &'a str,
    pub role: Role,
    pub snippet: &'a str,
    parts: &'a [TextPart],
    pub file: &'a str,
    pub line: u64,
    session: &'a str,
    log: i64,
    message: &'a str,
}

impl<'a> From<&'a RecallHit> for RecallHitJson<'a> {
    fn from(hit: &'a RecallHit) -> Self {
        Self {
            time: &hit.time,
            agent: hit.agent,
            project: &hit.project,
            role: hit.role,
            snippet: &hit.snippet,
            parts: &hit.parts,
            file: &hit.file,
            line: hit.line,
            session: &hit.session,
            log: hit.log,
            message: &hit.message,
        }
    }
}

#[derive(Serialize)]
pub struct DiagnosisJson<'a> {
    id: &'a str,
    health: Health,
    message: String,
    remedy: Option<String>,
}

impl<'a> From<&'a Diagnosis> for DiagnosisJson<'a> {
    fn from(diagnosis: &'a Diagnosis) -> Self {
        Self {
            id: &diagnosis.id,
            health: diagnosis.health,
            message: diagnosis.message.to_string(),
            remedy: diagnosis.message.render_remedy(Lang::En).filter(|_| diagnosis.health != Health::Good),
        }
    }
}
