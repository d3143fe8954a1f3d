//! The forges that the user has added, their tokens, and runs that start from an issue.
//!
//! A client exists only for a stored forge, so a URL in a goal, an issue or a git remote never causes a request to any
//! other host.

mod connection;
mod error;
mod issues;
mod registration;
mod tokens;

pub use connection::{connect_to_project, connect_to_remote, connect_to_url};
pub use error::ForgeSetupError;
pub use issues::create_run_from_issue;
pub use issues::{IssueChoice, IssueChoices, apply_issue_url, create_run_from_issue_url, list_issue_choices};
pub use registration::{ForgeView, NewForge, add_forge, list_forges, remove_forge, test_forge};
