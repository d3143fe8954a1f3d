//! Copies of a project, in which a write never reaches the user's files.
//!
//! A [`Copier`] fills every copy, and a [`Redirection`] makes commands see the copy where they expect the project. A
//! [`Checkout`] is the copy that a run works in. This crate never writes to the project, and never creates a hard link
//! to anything but git's read-only object files.

mod checkout;
mod copier;
mod directories;
mod error;
mod ignored_entries;
mod leftovers;
mod native_binary;
mod path_mapping;
mod redirection;
mod repository;
mod siblings;

pub use checkout::{Checkout, CheckoutRequest, check_location};
pub use copier::{Copier, normalize_path, set_modified_time};
pub use directories::{TemporaryDirectory, remove_abandoned_directories, remove_directory};
pub use error::WorkspaceError;
pub use native_binary::{has_native_header, is_native_binary};
pub use path_mapping::{HOME_PREFIXES, PathMapping, may_contain_project_path, to_slash_path};
pub use redirection::{CopyLocation, MountSupport, Redirection};
