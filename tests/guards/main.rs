//! Shortcuts that must be rejected and correct solutions that must be accepted, through `longrun run` with real runners.

#![cfg(unix)]

mod canary;
mod fixture;
mod go;
mod held_out;
mod launchers;
mod mutation;
mod node;
mod python;
mod rehearsal;
mod rust;
mod scripts;
mod two_sides;
mod user_actions;
mod verify;
