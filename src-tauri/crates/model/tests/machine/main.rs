//! Drives the state machine against a simulated project and ledger, with no process, file or clock.

mod actions;
mod ledger;
mod properties;
mod schedule;
mod simulation;
mod transitions;
mod world;
