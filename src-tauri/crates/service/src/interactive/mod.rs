//! Runs that the user drives in an agent's own terminal: the hook, its installation and the `/goal` handover.

pub mod follow;
mod followed_session;
pub mod follower;
mod goal_command;
pub mod hook;
pub mod setup;
