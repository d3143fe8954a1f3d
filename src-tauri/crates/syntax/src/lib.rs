//! Parses source files with tree-sitter, and finds their tests, assertions and mutation sites.
//!
//! [`SourceFile`] accepts code that does not compile. Every query is linear in the size of the file, and all offsets
//! are byte offsets on character boundaries. This crate performs no I/O.
//!
//! To add a language, add a row to `language.rs` and a reader to `definitions.rs`.

mod assertions;
mod calls;
mod control_flow;
mod definitions;
mod edits;
mod expected_values;
mod failure_injection;
mod highlight;
mod inline_tests;
mod language;
mod mutation_sites;
mod outline;
mod tree;

pub use assertions::Assertion;
pub use edits::{TextEdit, apply_edits};
pub use failure_injection::{INJECTED_EXIT_CODE, InjectedFailure};
pub use highlight::{TokenKind, highlight_lines};
pub use inline_tests::{InlineItem, InlineItemKind, combine_source_and_tests, has_inline_tests, strip_inline_tests};
pub use language::Language;
pub use mutation_sites::{MutationKind, MutationSite};
pub use outline::TestDefinition;
pub use tree::SourceFile;
