//! Size-bounded capture and logging of a child's output: only its head and its tail are retained.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{ErrorKind, Read, Write};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use crossbeam_channel::Receiver;
use longrun_text::Result;
use parking_lot::Mutex;

/// The bytes retained in memory at each end of a stream.
const MAX_CAPTURED_END_BYTES: usize = 2 << 20;
const MAX_LOG_HEAD_BYTES: usize = 8 << 20;
const MAX_LOG_TAIL_BYTES: usize = 1 << 20;
/// A pipe can outlive its process tree, if it was passed to a server such as an ssh control master.
const DRAIN_TIMEOUT: Duration = Duration::from_secs(5);

/// Writes a stream's head immediately, and its tail at `close`.
struct HeadTailWriter<W> {
    head: W,
    remaining_head_bytes: usize,
    tail: VecDeque<u8>,
    max_tail_bytes: usize,
    omitted_bytes: u64,
}

impl<W: Write> HeadTailWriter<W> {
    fn new(head: W, remaining_head_bytes: usize, max_tail_bytes: usize) -> Self {
        Self { head, remaining_head_bytes, tail: VecDeque::new(), max_tail_bytes, omitted_bytes: 0 }
    }

    // Failed writes are ignored: a full disk must not stop the pipe from being drained.
    fn push(&mut self, bytes: &[u8]) {
        let (head, remainder) = bytes.split_at(bytes.len().min(self.remaining_head_bytes));
        self.remaining_head_bytes -= head.len();
        let _ = self.head.write_all(head);
        let excess_bytes = (self.tail.len() + remainder.len()).saturating_sub(self.max_tail_bytes);
        let dropped_bytes = excess_bytes.min(self.tail.len());
        self.tail.drain(..dropped_bytes);
        self.tail.extend(&remainder[excess_bytes - dropped_bytes..]);
        self.omitted_bytes += excess_bytes as u64;
    }

    fn close(&mut self) {
        if self.omitted_bytes > 0 {
            let _ = write!(self.head, "\n[{} bytes left out]\n", self.omitted_bytes);
        }
        let _ = self.head.write_all(std::mem::take(&mut self.tail).make_contiguous());
    }
}

/// A file that several streams append to. Its tail is written when the last clone is dropped.
#[derive(Clone, Default)]
pub struct OutputLog(Option<Arc<LogFile>>);

struct LogFile(Mutex<HeadTailWriter<File>>);

impl OutputLog {
    /// If `path` is `None`, the log discards its input.
    pub fn open(path: Option<&Path>) -> Result<Self> {
        let Some(path) = path else { return Ok(Self(None)) };
        path.parent().map(crate::fs::create_private_directory).transpose()?;
        let file = crate::fs::open_private_log(path)?;
        Ok(Self(Some(Arc::new(LogFile(Mutex::new(HeadTailWriter::new(file, MAX_LOG_HEAD_BYTES, MAX_LOG_TAIL_BYTES)))))))
    }

    pub fn write(&self, bytes: &[u8]) {
        if let Some(file) = &self.0 {
            file.0.lock().push(bytes);
        }
    }
}

impl Drop for LogFile {
    fn drop(&mut self) {
        self.0.lock().close();
    }
}

pub struct CapturedOutput {
    pub text: String,
    /// The middle of the stream is omitted from `text`.
    pub is_truncated: bool,
}

/// Drains a stream on a thread of its own.
pub struct OutputCapture {
    captured: Arc<Mutex<HeadTailWriter<Vec<u8>>>>,
    close_receiver: Receiver<()>,
}

impl OutputCapture {
    /// `observe` is called with every chunk that is read.
    pub fn start(mut stream: impl Read + Send + 'static, mut observe: impl FnMut(&[u8]) + Send + 'static) -> Self {
        let captured =
            Arc::new(Mutex::new(HeadTailWriter::new(Vec::new(), MAX_CAPTURED_END_BYTES, MAX_CAPTURED_END_BYTES)));
        let (close_sender, close_receiver) = crossbeam_channel::bounded(0);
        let shared = Arc::clone(&captured);
        std::thread::spawn(move || {
            let mut buffer = vec![0; 64 << 10];
            loop {
                match stream.read(&mut buffer) {
                    Ok(length @ 1..) => {
                        shared.lock().push(&buffer[..length]);
                        observe(&buffer[..length]);
                    }
                    Err(error) if error.kind() == ErrorKind::Interrupted => {}
                    _ => break,
                }
            }
            drop((observe, close_sender));
        });
        Self { captured, close_receiver }
    }

    /// Waits up to `DRAIN_TIMEOUT` for the stream to close.
    pub fn finish(self) -> CapturedOutput {
        let _ = self.close_receiver.recv_timeout(DRAIN_TIMEOUT);
        let mut captured = self.captured.lock();
        captured.close();
        let text = String::from_utf8(std::mem::take(&mut captured.head))
            .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned());
        CapturedOutput { text, is_truncated: captured.omitted_bytes > 0 }
    }
}

#[cfg(test)]
mod tests {
    use super::HeadTailWriter;

    fn assert_output(chunks: &[&str], expected: &str) {
        let mut writer = HeadTailWriter::new(Vec::new(), 3, 4);
        chunks.iter().for_each(|chunk| writer.push(chunk.as_bytes()));
        writer.close();
        assert_eq!(String::from_utf8(writer.head).unwrap(), expected);
    }

    #[test]
    fn retains_the_head_and_the_tail() {
        assert_output(&["ab", "cde", "fg"], "abcdefg");
        assert_output(&["ab", "cde", "fgh", "i"], "abc\n[2 bytes left out]\nfghi");
        assert_output(&["abcd", "efghijklm"], "abc\n[6 bytes left out]\njklm");
    }
}
