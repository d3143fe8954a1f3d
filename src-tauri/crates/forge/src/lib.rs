//! Issue trackers and pull requests: GitHub, Gitea or Forgejo, and Linear, behind the trait [`Forge`].
//!
//! [`connect`] sends nothing. A client sends its token only to the origin of its own API, and never logs it. This crate
//! has no notion of a run, stores nothing and runs no program.

mod address;
pub mod claims;
mod error;
mod interface;
mod linear;
pub mod markdown;
mod priority;
mod rate_limit;
mod rest;
mod token;
mod transport;
mod types;

use std::sync::Arc;

pub use address::{ForgeAddress, ForgeKind};
pub use claims::{Claim, ClaimOutcome, acquire_claim, complete_claim, is_claim_comment, release_claim, renew_claim};
pub use error::{ForgeError, ForgeResult};
pub use interface::{CodeHost, Forge};
pub use token::Token;
pub use types::*;

/// Keep the client: it holds the cached responses and the state of the rate limit.
pub fn connect(address: ForgeAddress, token: Token) -> Arc<dyn Forge> {
    let transport = transport::Transport::new(address, token);
    match transport.address.kind {
        ForgeKind::Github | ForgeKind::Gitea => Arc::new(rest::RestForge::new(transport)),
        ForgeKind::Linear => Arc::new(linear::Linear::new(transport)),
    }
}
