//! The sandbox of a run: the policies of its agent and its checks, what those need, and the labels that result.

mod labels;
mod needs;
mod policy;

pub(crate) use labels::list_protection_labels;
pub use needs::find_network_error_line;
pub(crate) use needs::report_sandbox_needs;
pub(crate) use policy::WORKSPACES_DIRECTORY_NAME;
pub use policy::validate_grants;
pub use policy::{PolicyBuilder, list_private_directories};
