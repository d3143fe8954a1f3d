//! `longrun hook`: reads one payload, prints at most one reply, and exits 0 unless the reply cannot be written.

use std::io::Read;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::ExitCode;

use longrun_service::Client;
use longrun_service::operations::AnswerHook;

use crate::terminal::write_output;

pub fn answer_hook(client: &Client) -> ExitCode {
    let mut bytes = Vec::new();
    // A truncated payload does not parse, and gets no reply.
    let _ = std::io::stdin().read_to_end(&mut bytes);
    let payload =
        String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned());
    // Not even a panic may disturb a session that Longrun does not drive.
    std::panic::set_hook(Box::new(|_| {}));
    if let Ok(Ok(Some(reply))) = catch_unwind(AssertUnwindSafe(|| client.call(AnswerHook { payload }))) {
        let _ = write_output(&format!("{reply}\n"));
    }
    ExitCode::SUCCESS
}
