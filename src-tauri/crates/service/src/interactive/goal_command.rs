//! Formats the `/goal` command that starts Codex or Claude Code on a run, in the goal's language.

use longrun_goal::Goal;
use longrun_model::time::MINUTE_MS;
use longrun_model::{AgentId, Caps};
use longrun_text::{Message, msg};

/// Claude Code collapses a paste of more than 800 UTF-16 code units or two line breaks to `[Pasted text]`, and Codex one of
/// more than 1,000 characters. A collapsed paste is sent as a prompt and sets no goal. The margin is for a copied line break.
const MAX_COMMAND_LENGTH: usize = 795;

/// Returns one line. It omits the outcome, then the gates, then the checks, then the method, until the command fits in
/// `MAX_COMMAND_LENGTH`. It never truncates a section: the command refers to `goal.md` for all of them.
pub(super) fn format_goal_command(goal: &Goal, caps: &Caps, run_directory: &str, agent: AgentId) -> String {
    let runnable_criteria = goal.criteria.iter().chain(&goal.full).filter(|criterion| criterion.is_runnable());
    let checks = format_list(runnable_criteria.map(|criterion| &criterion.text));
    let gates = format_list(goal.gates.iter());
    let render = |message: Message| message.render(goal.lang);
    let minutes = caps.total_ms.div_ceil(MINUTE_MS);
    // Each section has the omission level from which it is left out.
    let sections = [
        (render(msg!("interactive-goal-reach", folder = run_directory)), usize::MAX),
        (end_with_punctuation(&goal.outcome), 1),
        (render(msg!("interactive-goal-checks")), usize::MAX),
        (checks, 3),
        (render(get_proof_instruction(agent)), usize::MAX),
        (render(msg!("interactive-goal-method")), 4),
        (render(msg!("interactive-goal-stop", stall = caps.stall, minutes = minutes)), usize::MAX),
        (gates, 2),
        (render(msg!("interactive-goal-finish")), usize::MAX),
    ];
    let format_command = |omission_level: usize| {
        let included = sections.iter().filter(|(_, min_level)| omission_level < *min_level);
        let lines = included.flat_map(|(text, _)| text.split(char::is_control)).map(str::trim);
        format!("/goal {}", lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join(" "))
    };
    let fits = |command: &String| command.encode_utf16().count() <= MAX_COMMAND_LENGTH;
    (0..4).map(format_command).find(fits).unwrap_or_else(|| format_command(4))
}

/// The model that evaluates Claude Code's `/goal` has no tools, so the checks' output must be in the conversation.
fn get_proof_instruction(agent: AgentId) -> Message {
    if agent == AgentId::Claude { msg!("interactive-goal-proof-print") } else { msg!("interactive-goal-proof-run") }
}

fn end_with_punctuation(text: &str) -> String {
    let text = text.trim_end();
    if text.is_empty() || text.ends_with(['.', '!', '?']) { text.to_owned() } else { format!("{text}.") }
}

fn format_list<'a>(items: impl Iterator<Item = &'a String>) -> String {
    let list = items.map(String::as_str).collect::<Vec<_>>().join("; ");
    if list.is_empty() { list } else { format!("({list})") }
}

#[cfg(test)]
mod tests {
    use longrun_text::Lang;

    use super::*;

    const GOAL: &str = "# Goal — sum\n\n## Outcome\nAdding works.\n\n## Done criteria\n**Function**\n\
        - [ ] `pytest -q` → 0 failed\n- [ ] the page looks right\n\n## Human gates\n- publishing to PyPI\n";

    fn format_command(goal_text: &str, agent: AgentId) -> String {
        format_goal_command(&Goal::parse(goal_text), &Caps::default(), "longrun/sum", agent)
    }

    #[test]
    fn includes_the_outcome_the_runnable_criteria_and_the_gates() {
        let command = format_command(GOAL, AgentId::Codex);
        assert!(command.starts_with("/goal "));
        for expected in ["longrun/sum/goal.md", "Adding works.", "(`pytest -q` → 0 failed)", "(publishing to PyPI)"] {
            assert!(command.contains(expected), "no {expected:?} in {command}");
        }
        assert!(!command.contains("looks right"), "the agent cannot verify a prose criterion, so it would never stop");
        assert_eq!(format_command(&GOAL.replace("works.", "works"), AgentId::Codex), command);
    }

    #[test]
    fn asks_only_claude_to_print_the_proof() {
        assert!(format_command(GOAL, AgentId::Claude).contains("print"));
        assert!(!format_command(GOAL, AgentId::Codex).contains("print"));
    }

    #[test]
    fn omits_the_outcome_of_a_long_goal_before_its_checks() {
        let command = format_command(&GOAL.replace("Adding works.", &"Add. ".repeat(900)), AgentId::Claude);
        assert!(command.contains("pytest") && !command.contains("Add."));
        let many_checks = GOAL.replace("- [ ] the", &("- [ ] `make check` → exit 0\n".repeat(300) + "- [ ] the"));
        let command = format_command(&many_checks, AgentId::Claude);
        assert!(command.len() < MAX_COMMAND_LENGTH && command.contains("goal.md"));
    }

    #[test]
    fn the_command_is_one_line_that_no_agent_collapses() {
        let long_directory = format!("longrun/2027-01-02-{}", "x".repeat(150));
        for lang in Lang::ALL {
            for repeat_count in [1, 10, 1000] {
                let goal = Goal { lang, outcome: "Soma\t😀\r\n\n".repeat(repeat_count), ..Goal::parse(GOAL) };
                for directory in ["longrun/sum", &long_directory] {
                    let command = format_goal_command(&goal, &Caps::default(), directory, AgentId::Claude);
                    assert!(command.encode_utf16().count() < 800 && !command.contains(char::is_control), "{command}");
                }
            }
        }
    }

    #[test]
    fn the_requested_status_line_parses_as_done_in_every_language() {
        for lang in Lang::ALL {
            let instruction = msg!("interactive-goal-finish").render(lang);
            assert!(longrun_goal::is_state_done(instruction.split('`').nth(1).unwrap()), "{instruction}");
        }
    }
}
