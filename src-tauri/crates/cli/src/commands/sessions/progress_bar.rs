//! The progress bar of operations that read session logs.

use std::sync::OnceLock;

use indicatif::{ProgressBar, ProgressStyle};
use longrun_service::types::ByteProgress;
use longrun_service::{CallContext, Client, Operation, Progress};
use longrun_text::Result;

use crate::locale::translate;

/// Fewer bytes are read before a bar could be seen.
const MIN_BYTES_FOR_BAR: u64 = 20 << 20;
const TEMPLATE: &str = "{msg} {wide_bar} {decimal_bytes}/{decimal_total_bytes} {eta}";

/// Draws a bar on standard error, if that is a terminal.
pub fn call_with_progress_bar<O: Operation>(client: &Client, label_key: &str, operation: O) -> Result<O::Output> {
    let bar = OnceLock::new();
    let on_progress = |progress| {
        if let Progress::BytesRead(ByteProgress { bytes_read, bytes }) = progress
            && bytes >= MIN_BYTES_FOR_BAR
        {
            let create_bar = || {
                let style = ProgressStyle::with_template(TEMPLATE).expect("TEMPLATE is valid");
                ProgressBar::new(bytes).with_style(style).with_message(translate!(label_key))
            };
            bar.get_or_init(create_bar).set_position(bytes_read);
        }
    };
    let result = client.call_with(operation, &CallContext { on_progress: &on_progress, ..CallContext::default() });
    if let Some(bar) = bar.get() {
        bar.finish_and_clear();
    }
    result
}
