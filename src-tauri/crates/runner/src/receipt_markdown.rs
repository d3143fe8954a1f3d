//! Renders a receipt as Markdown. Paths, criteria and output are escaped, whatever they contain.

use longrun_store::{Decider, Receipt, ReceiptLine};
use longrun_text::{Lang, Message, msg};

pub(crate) fn render_receipt(receipt: &Receipt, run_directory: &str, lang: Lang) -> String {
    let render = |message: Message| escape_markdown(&message.render(lang));
    let render_all = |messages: Vec<Message>| messages.into_iter().map(render).collect::<Vec<_>>();
    let format_list = |items: Vec<String>| items.iter().map(|item| format!("- {item}\n")).collect::<String>();
    let format_section = |title: Message, items: Vec<String>| {
        let items = if items.is_empty() { vec![render(msg!("receipt-nothing"))] } else { items };
        format!("\n## {}\n\n{}", render(title), format_list(items))
    };
    let format_criterion = |line: &ReceiptLine| {
        let decider = render(line.decided_by.describe());
        format!("\n### {}: {decider}\n\n{}\n{}", line.id, escape_markdown(&line.text), format_output(&line.output))
    };
    let unchecked_lines =
        receipt.lines.iter().filter(|line| !matches!(line.decided_by, Decider::Command | Decider::Guard));
    let format_unchecked = |line: &ReceiptLine| {
        format!("{}: {} ({})", line.id, escape_markdown(&line.undecided.join("; ")), render(line.decided_by.describe()))
    };
    let existing_entries = receipt.frozen.iter().filter(|entry| entry.exists);
    let mut frozen: Vec<_> = existing_entries
        .map(|entry| format!("{}: {}", escape_markdown(&entry.path), render(entry.reason.clone())))
        .collect();
    frozen.extend(render_all(list_seal_exceptions(receipt)));
    let canaries = receipt.proof.canaries.iter().map(|canary| render(canary.message.clone())).collect();
    [
        format!("# {}\n\n", render(msg!("receipt-title", title = &receipt.title))),
        format_list(render_all(list_identifiers(receipt, run_directory))),
        format!("\n## {}\n", render(msg!("receipt-criteria"))),
        receipt.lines.iter().map(format_criterion).collect(),
        format_section(msg!("evidence-heading"), render_all(receipt.proof.list_evidence_messages())),
        format_section(msg!("receipt-unchecked"), unchecked_lines.map(format_unchecked).collect()),
        format_section(msg!("receipt-canary"), canaries),
        receipt
            .proof
            .mutation
            .iter()
            .map(|report| format_section(msg!("mutation-heading"), render_all(report.findings.clone())))
            .collect(),
        format_section(msg!("receipt-reverted"), render_all(list_excluded_changes(receipt))),
        format_section(msg!("receipt-protections"), render_all(receipt.protections.clone())),
        format_section(msg!("receipt-frozen"), frozen),
    ]
    .concat()
}

fn list_identifiers(receipt: &Receipt, run_directory: &str) -> Vec<Message> {
    let time = jiff::Timestamp::from_millisecond(receipt.time).unwrap_or_default().strftime("%Y-%m-%d %H:%M UTC");
    let mut messages = vec![msg!("receipt-time", time = time.to_string())];
    messages.extend(receipt.commit.as_ref().map(|commit| msg!("receipt-commit", commit = commit)));
    messages.push(msg!("receipt-snapshot", commit = &receipt.snapshot.commit));
    messages.push(msg!("receipt-seal", seal = &receipt.seal));
    messages.push(msg!("receipt-repeat", folder = shlex::try_quote(run_directory).unwrap_or_default().into_owned()));
    messages
}

fn list_excluded_changes(receipt: &Receipt) -> Vec<Message> {
    let reverts = receipt.reverted.iter().map(|revert| {
        msg!(
            "receipt-revert",
            cycle = revert.cycle,
            paths = revert.paths.join(", "),
            kept = revert.backup_snapshot.abbreviate()
        )
    });
    let paths = &receipt.disallowed_paths;
    reverts.chain((!paths.is_empty()).then(|| msg!("receipt-outside", paths = paths.join(", ")))).collect()
}

/// Lists the frozen paths that did not exist, and those that the user released.
fn list_seal_exceptions(receipt: &Receipt) -> Vec<Message> {
    let absent_paths: Vec<&str> =
        receipt.frozen.iter().filter(|entry| !entry.exists).map(|entry| entry.path.as_str()).collect();
    let absent = (!absent_paths.is_empty()).then(|| msg!("receipt-absent", paths = absent_paths.join(", ")));
    let released =
        (!receipt.released.is_empty()).then(|| msg!("receipt-released", paths = receipt.released.join(", ")));
    absent.into_iter().chain(released).collect()
}

/// Formats a command's output as an indented code block, without control characters.
fn format_output(output: &str) -> String {
    if output.is_empty() {
        return String::new();
    }
    let indent = |line: &str| format!("    {}\n", line.replace(|c: char| c.is_control() && c != '\t', ""));
    format!("\n{}", output.split(['\n', '\r']).map(indent).collect::<String>())
}

/// Returns one line in which only code spans keep their meaning.
fn escape_markdown(text: &str) -> String {
    let text = text.replace(char::is_control, " ");
    let has_balanced_spans = text.matches('`').count().is_multiple_of(2) && !text.contains("``");
    let mut escaped = String::new();
    let mut is_in_span = false;
    for character in text.chars() {
        is_in_span ^= character == '`' && has_balanced_spans;
        if !is_in_span && ("\\<[*&".contains(character) || character == '`' && !has_balanced_spans) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::escape_markdown;

    #[test]
    fn markup_outside_code_is_escaped() {
        assert_eq!(escape_markdown("`a < b` <img> [x](y)\n# z"), r"`a < b` \<img> \[x](y) # z");
        assert_eq!(escape_markdown("` <img>"), r"\` \<img>");
    }
}
