//! Renders alerts and errors as notification text.

use longrun_alerts::{Button, Notice};
use longrun_model::{Alert, AlertAction, AlertKind, Gate};
use longrun_text::{Error, Lang, Message, Result, msg};

use crate::Service;

pub fn build_notice(alert: &Alert, lang: Lang) -> Notice {
    let condition = &alert.condition;
    let build_button = |action: &AlertAction| Button {
        key: action.format_key(),
        label: action.describe().render(lang),
        is_consent: action.is_consent(),
    };
    // The reason why a run has stopped says what to do before resuming it.
    let format_line = if condition.kind == AlertKind::Stopped { format_with_remedy } else { Message::render };
    let lines: Vec<_> = condition.detail.iter().map(|line| format_line(line, lang)).collect();
    Notice {
        id: alert.id.0,
        kind: condition.kind.format_name(),
        run: condition.run.clone(),
        title: format!("{} · {}", condition.headline.render(lang), condition.title),
        body: if lines.is_empty() { condition.run.display().to_string() } else { lines.join("\n") },
        hint: get_command_hint(alert).map(|hint| hint.render(lang)).unwrap_or_default(),
        urgent: condition.kind == AlertKind::Gate,
        buttons: condition.actions.iter().map(build_button).collect(),
    }
}

/// Names the `longrun` command that is equivalent to the alert's first action.
pub fn get_command_hint(alert: &Alert) -> Option<Message> {
    let action = alert.condition.actions.first()?;
    Some(match alert.condition.gate {
        Some(gate_id) => msg!("alert-hint-gate", id = gate_id.to_string()),
        None => {
            msg!("alert-hint-act", label = action.describe(), action = action.format_key(), id = alert.id.to_string())
        }
    })
}

/// Joins an error's message and remedy into one string.
pub fn format_error(error: &Error, lang: Lang) -> String {
    format_with_remedy(&error.message, lang)
}

fn format_with_remedy(message: &Message, lang: Lang) -> String {
    [message.render(lang)].into_iter().chain(message.render_remedy(lang)).collect::<Vec<_>>().join(" ")
}

pub(super) fn load_gate(service: &Service, alert: &Alert) -> Result<Option<Gate>> {
    Ok(alert.condition.gate.map(|gate_id| service.ledger.find_gate(gate_id)).transpose()?.flatten())
}

/// Describes how an alert ended: with the answer to its gate, if it has one.
pub(super) fn describe_resolution(service: &Service, alert: &Alert) -> Result<Message> {
    let answer = load_gate(service, alert)?.and_then(|gate| gate.answer);
    Ok(answer.map_or_else(|| msg!("alert-over"), |answer| answer.choice.describe()))
}
