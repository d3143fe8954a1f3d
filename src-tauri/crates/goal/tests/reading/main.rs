//! Tests of the crate's public API.

mod criteria;
mod editing;
mod expectations;
mod files;
mod levels;
mod properties;
mod task_lists;
