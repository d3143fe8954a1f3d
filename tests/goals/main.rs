//! Creating, scoring and previewing goals with the real binary.

mod docs;
mod drafting;
mod importer;
mod interview;
#[cfg(target_os = "linux")]
#[path = "../agents/rig.rs"]
mod rig;
mod scoring;
mod starters;
mod survey;
mod tutorial;
