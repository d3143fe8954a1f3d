//! Tests of the real window, each on a private desktop with a temporary home directory.
//!
//! They require `ui/dist` and the `longrun` binary, and save screenshots in `target/shots/`.

#![cfg(target_os = "linux")]

mod agents;
mod bindings;
mod forges;
#[path = "../forge/gitea.rs"]
mod gitea;
mod harness;
mod history;
mod interactive;
mod keyring;
mod navigation;
mod proof;
#[path = "../forge/published_project.rs"]
mod published_project;
mod pull_requests;
mod queue;
#[path = "../forge/queue_project.rs"]
mod queue_project;
mod review;
mod runs;
mod schedule;
mod sessions;
mod shell;
mod tracker_queue;
mod tray;
mod wizard;
