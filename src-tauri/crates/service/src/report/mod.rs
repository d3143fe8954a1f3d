//! The run report: a view of the ledger that separates what was proved, what remains and what the agent only claimed.
//!
//! [`build_report`] returns the data, which the window displays and [`render_text`] and [`render_html`] format. This
//! module runs no check and reads no project file other than `goal.md`.

mod advice;
mod builder;
mod charts;
mod criteria;
mod cycles;
mod proof;
mod rendering;
mod spending;

pub use advice::NextStep;
pub use builder::{Report, build_report, localize_report};
pub use charts::ReportChart;
pub use criteria::{CriterionStatus, ReportCriterion};
pub use cycles::{ReportCycle, list_cycles};
pub use rendering::{render_html, render_text};
