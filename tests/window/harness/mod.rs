//! A private desktop ([`Desktop`]) and the app's window on it ([`Window`]).

mod desktop;
pub mod keys;
#[path = "../../agents/rig.rs"]
mod rig;
mod runs;
mod window;

pub use desktop::Desktop;
pub use rig::{Rig, write_subscription_logins};
pub use runs::NEXT_PART_AGENT;
pub use window::Window;

pub const APP_PATH: &str = env!("CARGO_BIN_EXE_longrun-app");
