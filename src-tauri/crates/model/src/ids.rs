//! Identifier types, so that swapped arguments do not compile.

use std::fmt;
use std::num::ParseIntError;
use std::str::FromStr;

use longrun_goal::{CriterionId, define_string_type};
use longrun_text::Arg;
use serde::{Deserialize, Serialize};

macro_rules! define_row_id {
    ($($(#[$attribute:meta])* $name:ident,)+) => {$(
        $(#[$attribute])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, specta::Type)]
        #[serde(transparent)]
        pub struct $name(pub i64);

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }

        impl FromStr for $name {
            type Err = ParseIntError;

            fn from_str(text: &str) -> Result<Self, ParseIntError> {
                text.parse().map(Self)
            }
        }

        impl From<$name> for Arg {
            fn from(id: $name) -> Self {
                id.0.into()
            }
        }
    )+};
}

define_row_id! {
    RunId,
    GateId,
    AlertId,
    /// A note from the user that the runner has not consumed yet.
    NoteId,
}

define_string_type! {
    /// The name of a task's file without `.md`, such as `003-parser`.
    TaskId
}

define_string_type! {
    /// The full hexadecimal name of a git commit.
    CommitId
}

impl TaskId {
    /// Returns the leading number, by which other tasks name this one as a dependency.
    pub fn get_number(&self) -> Option<u32> {
        self.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
    }

    /// Prefixes the id that a criterion has in the task's file, which makes it unique in the run.
    pub fn qualify_criterion(&self, id: &CriterionId) -> CriterionId {
        format!("{self}.{id}").into()
    }

    pub fn owns_criterion(&self, id: &CriterionId) -> bool {
        id.rsplit_once('.').is_some_and(|(task, _)| self == task)
    }
}

impl CommitId {
    /// Returns the first 12 digits.
    pub fn abbreviate(&self) -> &str {
        self.get(..12).unwrap_or(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_task_owns_only_its_own_criteria() {
        let task = TaskId::new("1-a");
        assert!(task.owns_criterion(&task.qualify_criterion(&"C1".into())));
        for other in ["C1", "1-ab.C1", "1-a.b.C1"] {
            assert!(!task.owns_criterion(&other.into()), "{other}");
        }
    }
}
