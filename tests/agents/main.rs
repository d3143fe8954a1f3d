//! The real agents, against a scripted model.
#![cfg(target_os = "linux")]

mod accounts;
mod acp;
mod commands;
mod environment;
mod failures;
mod gateways;
mod project;
mod recording;
mod rig;
mod runs;
mod sandbox;
mod sandboxed_checks;
mod schedule;
mod sessions;
mod subscriptions;

/// Defines a test for each agent from a function that takes the agent id.
#[macro_export]
macro_rules! test_both_agents {
    ($($(#[$attribute:meta])* $test:ident),+ $(,)?) => {
        mod codex {
            $(#[test] $(#[$attribute])* fn $test() { super::$test("codex") })+
        }
        mod claude {
            $(#[test] $(#[$attribute])* fn $test() { super::$test("claude") })+
        }
    };
}
