//! The one API of Longrun, and the features behind it: run control, history, the wizard, the watcher and reports.
//!
//! A front end calls [`operations`] through a [`Client`], and sees nothing else but their [`types`]. It meets a live
//! runner only in the ledger, which this crate does not export. Nothing here prints.

mod api;
mod control;
mod costs;
mod delivery;
mod demo;
pub mod diagnostics;
mod dispatcher;
mod doctor;
mod file_time;
mod follow_through;
mod follower_process;
mod foreground;
mod forges;
mod goal_tools;
mod history;
mod interactive;
mod launcher;
mod lineup;
mod locate;
#[cfg(test)]
mod log_capture;
mod one_shot;
mod proving;
mod publishing;
mod queue;
mod quotas;
mod rehearsal;
mod remote;
mod report;
mod review;
mod run_names;
mod scheduled_runs;
mod service;
mod sessions;
mod settings;
mod tracker_queue;
mod views;
mod watch;
mod wizard;

pub use crate::api::{
    Access, ApiError, CallContext, Client, Operation, PROTOCOL_VERSION, Progress, Request, Response, operations, types,
};
pub use crate::launcher::{LaunchOutput, Launcher};
use crate::service::Service;
