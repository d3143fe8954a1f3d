//! The wire format: a greeting line from the host, then one JSON frame on each line.

use std::io::{BufRead, Read};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

/// Precedes the host's platform. The lines before it are the output of the login shell's start-up files.
pub(crate) const PLATFORM_PREFIX: &str = "longrun-platform:";
/// Precedes the server's version.
pub(crate) const GREETING_PREFIX: &str = "longrun-server:";
/// Bounds the memory that one line from the peer can take.
const MAX_LINE_BYTES: u64 = 256 << 20;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ClientFrame {
    Request { id: u64, idempotency_key: Option<String>, body: Value },
    Cancel { id: u64 },
}

/// The only frame that a host sends. It cannot make a request.
#[derive(Serialize, Deserialize)]
pub(crate) struct ResponseFrame {
    pub id: u64,
    pub body: Value,
}

/// Binary data that serialises as Base64.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Bytes(pub Vec<u8>);

impl Serialize for Bytes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&STANDARD.encode(&self.0))
    }
}

impl<'de> Deserialize<'de> for Bytes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        STANDARD.decode(String::deserialize(deserializer)?).map(Self).map_err(serde::de::Error::custom)
    }
}

/// Returns `None` at the end of the stream, and for a line that is truncated or longer than `MAX_LINE_BYTES`.
pub(crate) fn read_line(reader: &mut impl BufRead) -> Option<Vec<u8>> {
    let mut line = Vec::new();
    reader.take(MAX_LINE_BYTES).read_until(b'\n', &mut line).ok()?;
    (line.pop()? == b'\n').then_some(line)
}

pub(crate) fn encode_frame(frame: &impl Serialize) -> Vec<u8> {
    let mut line = serde_json::to_vec(frame).expect("a frame holds only JSON values");
    line.push(b'\n');
    line
}
