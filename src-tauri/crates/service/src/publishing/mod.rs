//! Publishes a done run as a pull request. It never merges one, and never forces a push.
//!
//! `follow_through` polls the pull request afterwards.

mod attempt;
mod description;
mod destination;
mod error;
mod locks;
mod requests;
mod template;
mod view;

pub use attempt::PROOF_STATUS_NAME;
pub use destination::check_destination;
pub use locks::{FOLLOWER_SUBCOMMAND, FollowerLock, restart_pull_request_follower, try_lock_publication};
pub use requests::{ServicePublisher, publish_run, record_approval, retry_publishing, stop_following};
pub use view::{PublicationView, build_publication_view, find_publish_repository};
