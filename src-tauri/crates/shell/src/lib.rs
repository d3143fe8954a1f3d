//! Parses shell commands and matches them against gate rules.
//!
//! [`parse`] returns the simple commands that a command line would run. [`GateRules`] decides whether an agent's
//! [`Action`] needs the user's approval. This crate starts no process and performs no I/O.

mod action;
mod rules;
mod script;
mod syntax;

pub use action::Action;
pub use rules::{Enforcement, GateMatch, GateRules, classify_enforcement, is_local_address, is_regenerable};
pub use script::{Command, Input, LaunchedCommand, Redirect, Script, expand_braces, parse, parse_assigned_value};
pub use syntax::{Join, ParseError, RedirectKind};
