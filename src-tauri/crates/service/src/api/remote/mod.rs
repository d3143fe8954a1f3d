//! Carries operations to a host: the connections, the routing of the dispatch, and the host's server.

mod delivery;
mod dispatcher;
mod foreground;
mod link;
mod routing;
mod server;
mod setup;
mod start;
mod target;
mod upload;
mod watcher;

pub use link::HostLinks;
pub use routing::route_operation;
pub use server::serve_client;
pub use setup::{add_host, check_host, install_on_host};
pub use watcher::{HostWatcher, update_all_hosts};
