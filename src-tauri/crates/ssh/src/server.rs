//! The host's end of a connection.

use std::collections::HashMap;
use std::io::{self, BufRead, Write};

use longrun_host::Cancel;
use parking_lot::Mutex;
use serde_json::Value;

use crate::frames::{ClientFrame, GREETING_PREFIX, ResponseFrame, encode_frame, read_line};

/// Calls `handle_request` on a new thread for each request, with its body and its idempotency key, until `input` ends.
///
/// A request with a key is then left to finish, because the client will ask for its response again. Any other is
/// cancelled.
pub fn serve_requests(
    mut input: impl BufRead,
    output: impl Write + Send,
    version: &str,
    handle_request: impl Fn(Value, Option<&str>, Cancel) -> Value + Sync,
) -> io::Result<()> {
    let output = Mutex::new(output);
    let write_line = |line: &[u8]| {
        let mut output = output.lock();
        output.write_all(line).and_then(|()| output.flush())
    };
    write_line(format!("{GREETING_PREFIX}{version}\n").as_bytes())?;
    let active_requests: Mutex<HashMap<u64, (Cancel, bool)>> = Mutex::default();
    let lock_requests = || active_requests.lock();
    std::thread::scope(|scope| {
        while let Some(frame) = read_line(&mut input).and_then(|line| serde_json::from_slice(&line).ok()) {
            match frame {
                ClientFrame::Cancel { id } => lock_requests().get(&id).iter().for_each(|(cancel, _)| cancel.cancel()),
                ClientFrame::Request { id, idempotency_key, body } => {
                    let cancel = Cancel::default();
                    lock_requests().insert(id, (cancel.clone(), idempotency_key.is_some()));
                    let handle_request = &handle_request;
                    let write_line = &write_line;
                    let lock_requests = &lock_requests;
                    scope.spawn(move || {
                        let body = handle_request(body, idempotency_key.as_deref(), cancel);
                        lock_requests().remove(&id);
                        if let Err(error) = write_line(&encode_frame(&ResponseFrame { id, body })) {
                            tracing::debug!(%error, id, "the client has disconnected before its response");
                        }
                    });
                }
            }
        }
        lock_requests().values().filter(|(_, has_key)| !has_key).for_each(|(cancel, _)| cancel.cancel());
    });
    Ok(())
}
