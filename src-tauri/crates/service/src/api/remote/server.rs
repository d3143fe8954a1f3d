//! Serves the API to another machine, over the standard streams of an SSH session.

use std::io::{BufRead, Write};
use std::path::Path;
use std::time::Duration;

use longrun_host::{Cancel, Lock, fs};
use longrun_text::{Error, Result};
use serde_json::{Value, json};

use super::link::get_server_version;
use crate::api::{Client, PROTOCOL_VERSION, Response};
use crate::remote::receiving::validate_key;

/// A client repeats a request within minutes.
const MAX_STORED_RESPONSE_AGE: Duration = Duration::from_secs(24 * 60 * 60);

/// Returns when `input` has ended and every request that can change anything has finished.
pub fn serve_client(client: &Client, input: impl BufRead, output: impl Write + Send) -> Result<()> {
    let directory = client.get_dirs()?.data.join("responses");
    fs::create_private_directory(&directory)?;
    remove_old_responses(&directory);
    let handle_request = |body, idempotency_key: Option<&str>, cancel| {
        let execute = || execute_request(client, body, cancel);
        let result = match idempotency_key {
            Some(key) => execute_once(&directory, key, execute),
            None => execute(),
        };
        result.unwrap_or_else(|error| json!(Response { version: PROTOCOL_VERSION, result: Err(error) }))
    };
    Ok(longrun_ssh::serve_requests(input, output, &get_server_version(), handle_request)?)
}

fn execute_request(client: &Client, body: Value, cancel: Cancel) -> Result<Value> {
    let request = serde_json::from_value(body).map_err(Error::internal)?;
    serde_json::to_value(client.dispatch(request, &cancel.into())).map_err(Error::internal)
}

/// Returns the stored response for `key`, or else executes the request and stores its response. The lock makes a
/// repetition on a new connection wait for the server of the old one.
fn execute_once(directory: &Path, key: &str, execute: impl FnOnce() -> Result<Value>) -> Result<Value> {
    let path = directory.join(validate_key(key)?);
    let _lock = Lock::acquire(&path.with_extension("lock"))?;
    if let Ok(bytes) = std::fs::read(&path) {
        return serde_json::from_slice(&bytes).map_err(Error::internal);
    }
    let response = execute()?;
    if let Err(error) = fs::write(&path, response.to_string()) {
        tracing::warn!(%error, key, "storing a response failed");
    }
    Ok(response)
}

fn remove_old_responses(directory: &Path) {
    for entry in directory.read_dir().into_iter().flatten().flatten() {
        let age = fs::get_modified_time(&entry.path()).and_then(|time| time.elapsed().ok());
        if age.is_some_and(|age| age > MAX_STORED_RESPONSE_AGE) {
            let _ = std::fs::remove_file(entry.path());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repeated_key_returns_the_first_response_without_executing() {
        let directory = tempfile::tempdir().unwrap();
        let call = |key, value: u32| execute_once(directory.path(), key, || Ok(json!(value)));
        assert_eq!([call("a", 1), call("a", 2), call("b", 3)], [Ok(json!(1)), Ok(json!(1)), Ok(json!(3))]);
        assert!(call("../a", 4).is_err());
    }
}
