//! Derives a [`Priority`] from labels such as `P1`, `priority: high`, `Priority/Low` or `urgent`.

use crate::Priority;

impl Priority {
    /// The most urgent label decides.
    pub(crate) fn from_labels(labels: &[String]) -> Self {
        labels.iter().filter_map(|label| parse_label(label)).min().unwrap_or_default()
    }
}

fn parse_label(label: &str) -> Option<Priority> {
    let label = label.to_lowercase();
    let words = label.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty());
    let (prefixes, words): (Vec<&str>, Vec<&str>) =
        words.partition(|word| matches!(*word, "p" | "pri" | "prio" | "priority" | "prioridade" | "prioridad"));
    // `good first issue` and `high memory use` are no priorities, and neither is a bare number.
    let word = match words.as_slice() {
        [word, ..] if !prefixes.is_empty() || matches!(word.as_bytes(), [b'p', b'0'..=b'9']) => word,
        [word] if word.parse::<u8>().is_err() => word,
        _ => return None,
    };
    match word.trim_start_matches('p') {
        "0" | "urgent" | "critical" | "blocker" | "highest" | "urgente" => Some(Priority::Urgent),
        "1" | "high" | "important" | "alta" => Some(Priority::High),
        "2" | "medium" | "normal" | "média" | "media" => Some(Priority::Medium),
        "3" | "4" | "5" | "low" | "lowest" | "backlog" | "baixa" | "baja" => Some(Priority::Low),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_most_urgent_priority_label_decides() {
        for (labels, expected) in [
            ("bug,P0", Priority::Urgent),
            ("Priority/Critical", Priority::Urgent),
            ("priority: low,high priority", Priority::High),
            ("priority:1", Priority::High),
            ("P2-medium", Priority::Medium),
            ("P-low", Priority::Low),
            ("high memory use,3,python", Priority::Unspecified),
        ] {
            let labels: Vec<String> = labels.split(',').map(str::to_owned).collect();
            assert_eq!(Priority::from_labels(&labels), expected, "{labels:?}");
        }
    }
}
