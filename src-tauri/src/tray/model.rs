//! The tray's content as plain data, which is compared with the previous value to skip redundant updates.

use longrun_service::types::{
    Alert, AlertAction, AlertId, AlertKind, Cause, QuotaView, RunId, RunState, RunStatus, WatchSnapshot, build_notice,
    format_single_line, get_unix_time_ms,
};
use longrun_text::{Lang, Message, msg};
use serde::{Deserialize, Serialize};

const MAX_ALERT_COUNT: usize = 10;
const MAX_RUN_COUNT: usize = 10;
const MAX_LINE_CHARS: usize = 72;
const MAX_BODY_CHARS: usize = 800;
const MAX_BODY_LINES: usize = 12;

#[derive(PartialEq)]
pub struct TrayModel {
    pub icon_state: IconState,
    pub summary: String,
    pub entries: Vec<MenuEntry>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum IconState {
    Idle,
    Working,
    NeedsAttention,
}

#[derive(PartialEq)]
pub enum MenuEntry {
    Text(String),
    Item(String, TrayAction),
    Submenu(String, Vec<MenuEntry>),
    Separator,
}

/// Serialised as a menu item's id. It contains the alert or run id, so a click on a stale menu cannot affect another.
#[derive(PartialEq, Serialize, Deserialize)]
pub enum TrayAction {
    PerformAlertAction(AlertId, AlertAction),
    OpenAlert(AlertId),
    ShowWindow(Option<String>),
    Pause(RunId),
    Resume(RunId),
    Stop(RunId),
    Quit,
}

impl TrayModel {
    pub fn new(snapshot: &WatchSnapshot, lang: Lang) -> Self {
        let mut alerts: Vec<_> = snapshot.alerts.iter().filter(|alert| alert.needs_user(get_unix_time_ms())).collect();
        alerts.sort_by_key(|alert| alert.condition.kind != AlertKind::Gate);
        let mut live_runs: Vec<_> = snapshot.runs.iter().filter(|run| run.state_record.state.is_live()).collect();
        live_runs.sort_by_key(|run| run.id);
        let (icon_state, summary) = match (alerts.len(), live_runs.len()) {
            (0, 0) => (IconState::Idle, msg!("tray-idle")),
            (0, runs) => (IconState::Working, msg!("tray-working", runs = runs)),
            (count, _) => (IconState::NeedsAttention, msg!("tray-needs-you", count = count)),
        };
        let build_item = |label: Message, action| MenuEntry::Item(label.render(lang), action);
        let groups = [
            vec![MenuEntry::Text(summary.render(lang))],
            alerts.iter().take(MAX_ALERT_COUNT).map(|alert| build_alert_menu(alert, lang)).collect(),
            live_runs.iter().take(MAX_RUN_COUNT).map(|run| build_run_menu(run, lang)).collect(),
            snapshot.quotas.iter().map(|quota| build_quota_entry(quota, lang)).collect(),
            vec![
                build_item(msg!("tray-open"), TrayAction::ShowWindow(None)),
                build_item(msg!("tray-alerts"), TrayAction::ShowWindow(Some("/alerts".into()))),
                build_item(msg!("tray-quit"), TrayAction::Quit),
            ],
        ];
        let separated_entries = groups
            .into_iter()
            .filter(|group| !group.is_empty())
            .flat_map(|group| [MenuEntry::Separator].into_iter().chain(group));
        Self { icon_state, summary: summary.render(lang), entries: separated_entries.skip(1).collect() }
    }
}

fn build_quota_entry(quota: &QuotaView, lang: Lang) -> MenuEntry {
    let line = format!("{}: {}", quota.name.render(lang), quota.description.render(lang));
    MenuEntry::Text(format_single_line(&line, 2 * MAX_LINE_CHARS))
}

fn build_alert_menu(alert: &Alert, lang: Lang) -> MenuEntry {
    let mut notice = build_notice(alert, lang);
    notice.hint.clear();
    let notice = notice.truncate(MAX_BODY_CHARS, MAX_BODY_LINES);
    let mut entries: Vec<_> = notice.body.lines().flat_map(wrap_line).map(MenuEntry::Text).collect();
    entries.push(MenuEntry::Separator);
    let button_actions = notice.buttons.iter().filter_map(|button| AlertAction::from_key(&button.key));
    let dismiss = (alert.condition.kind != AlertKind::Gate).then_some(AlertAction::Dismiss);
    entries.extend(button_actions.chain(dismiss).map(|action| {
        MenuEntry::Item(action.describe().render(lang), TrayAction::PerformAlertAction(alert.id, action))
    }));
    entries.push(MenuEntry::Item(msg!("alert-open").render(lang), TrayAction::OpenAlert(alert.id)));
    MenuEntry::Submenu(format_single_line(&notice.title, MAX_LINE_CHARS), entries)
}

/// Menus do not wrap text, and treat text after a tab as a shortcut.
fn wrap_line(line: &str) -> Vec<String> {
    let chars: Vec<_> = line.replace('\t', " ").chars().collect();
    chars.chunks(MAX_LINE_CHARS).map(String::from_iter).collect()
}

fn build_run_menu(run: &RunStatus, lang: Lang) -> MenuEntry {
    let build_item = |label: Message, action| MenuEntry::Item(label.render(lang), action);
    let title =
        RunStatus { title: format_single_line(&run.title, MAX_LINE_CHARS / 2), ..run.clone() }.format_labelled_title();
    let state = run.state_record.state;
    let label = match state {
        _ if run.host.as_ref().is_some_and(|host| host.error.is_some()) => {
            msg!("remote-tray-unreachable", title = title, state = state.describe())
        }
        RunState::Paused => msg!("tray-run-paused", title = title),
        RunState::Waiting if run.state_record.cause == Some(Cause::StartTime) => {
            msg!("schedule-tray-run", title = title)
        }
        RunState::Waiting => msg!("tray-run-waiting", title = title),
        _ if run.state_record.is_followed() => msg!("tray-run-followed", title = title),
        _ => msg!("tray-run-working", title = title, cycle = run.totals.cycles + 1),
    };
    let toggle = match state {
        RunState::Paused => build_item(msg!("alert-resume"), TrayAction::Resume(run.id)),
        _ if run.state_record.is_followed() => {
            build_item(msg!("live-follow"), TrayAction::ShowWindow(Some(format!("/follow?id={}", run.id))))
        }
        _ => build_item(msg!("tray-pause"), TrayAction::Pause(run.id)),
    };
    let open = build_item(msg!("alert-open"), TrayAction::ShowWindow(Some(format!("/run?id={}", run.id))));
    let reason = run.state_record.reason.as_ref().map(|reason| reason.render(lang)).unwrap_or_default();
    let mut entries: Vec<_> = reason.lines().flat_map(wrap_line).take(MAX_BODY_LINES).map(MenuEntry::Text).collect();
    entries.extend([open, toggle, build_item(msg!("tray-stop"), TrayAction::Stop(run.id))]);
    MenuEntry::Submenu(label.render(lang), entries)
}
