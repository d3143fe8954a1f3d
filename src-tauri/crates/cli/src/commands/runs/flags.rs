//! The flags that set a run's options. Only their syntax is checked here: the service validates the values.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use longrun_service::types::{AgentId, AgentSpec, OnDone, Options, parse_bytes, parse_duration};
use longrun_text::{Error, Result, msg};

use crate::commands::create_agent_parser;

/// `None` stands for the value `none`.
#[derive(Clone, Copy, PartialEq)]
struct OptionalAgent(Option<AgentId>);

// Each `help_heading` is the last part of a `clihelp-heading-*` key.
#[derive(clap::Args)]
pub struct Flags {
    #[arg(long, value_parser = create_agent_parser(), help_heading = "agent")]
    agent: Option<AgentId>,
    #[arg(long, value_name = "CMD", conflicts_with = "agent", help_heading = "agent")]
    agent_command: Option<String>,
    #[arg(long, value_name = "CMD", conflicts_with_all = ["agent", "agent_command"], help_heading = "agent")]
    agent_acp: Option<String>,
    #[arg(long, help_heading = "agent")]
    model: Option<String>,
    #[arg(long, num_args = 0..=1, default_missing_value = "codex", value_parser = create_optional_agent_parser(), help_heading = "agent")]
    reviewer: Option<OptionalAgent>,
    #[arg(long, value_name = "CMD", conflicts_with = "reviewer", help_heading = "agent")]
    reviewer_command: Option<String>,
    #[arg(long, value_name = "CMD", conflicts_with_all = ["reviewer", "reviewer_command"], help_heading = "agent")]
    reviewer_acp: Option<String>,
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true", help_heading = "agent")]
    api_key: Option<bool>,
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true", help_heading = "agent")]
    extra_usage: Option<bool>,
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true", help_heading = "agent")]
    keep_conversation: Option<bool>,
    #[arg(long, value_name = "TIME", value_parser = parse_duration_ms, help_heading = "agent")]
    every: Option<u64>,

    #[arg(long, value_name = "TIME|reset", help_heading = "schedule")]
    start_at: Option<String>,
    #[arg(long, value_name = "AGENT", value_parser = create_optional_agent_parser(), help_heading = "schedule")]
    fallback_agent: Option<OptionalAgent>,

    #[arg(long, value_name = "N", help_heading = "caps")]
    max_cycles: Option<u32>,
    #[arg(long, value_name = "TIME", value_parser = parse_duration_ms, help_heading = "caps")]
    cycle_timeout: Option<u64>,
    #[arg(long, value_name = "TIME", value_parser = parse_duration_ms, help_heading = "caps")]
    check_timeout: Option<u64>,
    #[arg(long, value_name = "TIME", value_parser = parse_optional_duration_ms, help_heading = "caps")]
    mutation_time: Option<u64>,
    #[arg(long, value_name = "TIME", value_parser = parse_duration_ms, help_heading = "caps")]
    max_time: Option<u64>,
    #[arg(long, value_name = "HH:MM", help_heading = "caps")]
    stop_by: Option<String>,
    #[arg(long, value_name = "N", help_heading = "caps")]
    max_tokens: Option<u64>,
    #[arg(long, value_name = "USD", value_parser = parse_usd, help_heading = "caps")]
    max_usd: Option<f64>,
    #[arg(long, value_name = "PERCENT", value_parser = parse_percent, help_heading = "caps")]
    quota_reserve: Option<f64>,
    #[arg(long, value_name = "SIZE", value_parser = parse_byte_count, help_heading = "caps")]
    max_memory: Option<u64>,
    #[arg(long, value_name = "N", help_heading = "caps")]
    stall: Option<u32>,

    #[arg(long, value_name = "LEVEL", help_heading = "protections")]
    allow_level: Option<u8>,
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true", help_heading = "protections")]
    no_sandbox: Option<bool>,
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true", help_heading = "protections")]
    network: Option<bool>,

    #[arg(long, conflicts_with_all = ["on_done", "worktree"], help_heading = "workspace")]
    in_place: bool,
    #[arg(long, value_name = "ACTION", value_parser = create_on_done_parser(), help_heading = "workspace")]
    on_done: Option<OnDone>,
    #[arg(long, conflicts_with = "on_done", help_heading = "workspace")]
    worktree: bool,
    #[arg(long, value_name = "NAME", help_heading = "workspace")]
    host: Option<String>,
    #[arg(long, value_name = "PATH", help_heading = "workspace")]
    send_ignored: Option<Vec<String>>,
    #[arg(long, value_name = "N", help_heading = "workspace")]
    parallel: Option<u32>,
}

impl From<Flags> for Options {
    fn from(flags: Flags) -> Self {
        let select_agent = |id: Option<AgentId>, command: Option<String>, acp_command: Option<String>| {
            command
                .map(AgentSpec::from_command)
                .or(acp_command.map(AgentSpec::from_acp_command))
                .or(id.map(AgentSpec::from))
        };
        let on_done = flags.on_done.or(flags.worktree.then_some(OnDone::Branch));
        Self {
            agent: select_agent(flags.agent, flags.agent_command, flags.agent_acp),
            model: flags.model,
            reviewer: select_agent(
                flags.reviewer.and_then(|reviewer| reviewer.0),
                flags.reviewer_command,
                flags.reviewer_acp,
            ),
            remove_reviewer: (flags.reviewer == Some(OptionalAgent(None))).then_some(true),
            fallback_agent: flags.fallback_agent.and_then(|agent| agent.0),
            remove_fallback_agent: (flags.fallback_agent == Some(OptionalAgent(None))).then_some(true),
            start_at: flags.start_at,
            max_cycles: flags.max_cycles,
            cycle_ms: flags.cycle_timeout,
            total_ms: flags.max_time,
            stop_by: flags.stop_by,
            max_tokens: flags.max_tokens,
            max_usd: flags.max_usd,
            quota_reserve: flags.quota_reserve,
            max_memory: flags.max_memory,
            stall: flags.stall,
            check_ms: flags.check_timeout,
            mutation_ms: flags.mutation_time,
            allow_level: flags.allow_level,
            sandbox: flags.no_sandbox.map(|is_disabled| !is_disabled),
            network: flags.network,
            api_key: flags.api_key,
            extra_usage: flags.extra_usage,
            in_place: (flags.in_place || on_done.is_some()).then_some(flags.in_place),
            on_done,
            host: flags.host,
            sent_ignored_paths: flags.send_ignored,
            parallel: flags.parallel,
            keep_conversation: flags.keep_conversation,
            every_ms: flags.every,
            adopt: None,
        }
    }
}

fn create_optional_agent_parser() -> impl TypedValueParser<Value = OptionalAgent> {
    let names = AgentId::NAMED.map(AgentId::as_str).into_iter().chain(["none"]);
    PossibleValuesParser::new(names).map(|name| OptionalAgent(AgentId::from_name(&name)))
}

fn create_on_done_parser() -> impl TypedValueParser<Value = OnDone> {
    PossibleValuesParser::new(["apply", "branch", "pr", "review"]).map(|name| match name.as_str() {
        "apply" => OnDone::Apply,
        "branch" => OnDone::Branch,
        "pr" => OnDone::PullRequest,
        _ => OnDone::Review,
    })
}

pub fn parse_duration_ms(text: &str) -> Result<u64> {
    parse_duration(text).ok_or_else(|| Error::input(msg!("cli-expected-duration")))
}

fn parse_optional_duration_ms(text: &str) -> Result<u64> {
    if matches!(text, "off" | "0") {
        Ok(0)
    } else {
        parse_duration(text).ok_or_else(|| Error::input(msg!("cli-expected-optional-duration")))
    }
}

fn parse_byte_count(text: &str) -> Result<u64> {
    parse_bytes(text).ok_or_else(|| Error::input(msg!("cli-expected-size")))
}

fn parse_usd(text: &str) -> Result<f64> {
    text.trim_start_matches('$').parse().map_err(|_| Error::input(msg!("cli-expected-usd")))
}

/// Returns the percentage as a fraction.
fn parse_percent(text: &str) -> Result<f64> {
    let percent: u32 = text.trim_end_matches('%').parse().map_err(|_| Error::input(msg!("cli-expected-percent")))?;
    Ok(f64::from(percent) / 100.0)
}
