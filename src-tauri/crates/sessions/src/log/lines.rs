//! Streams the lines of a plain or compressed file, in memory bounded by the longest line.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::opencode_database::{self, SessionReader};

/// Small enough that a chunk is still in the CPU cache when it is parsed.
const CHUNK_BYTES: usize = 128 << 10;
/// Only one thread at a time may buffer a longer line, so peak memory is independent of the thread count.
const LONG_LINE_BYTES: usize = 2 << 20;
/// A longer line is skipped and counted as unreadable.
const MAX_LINE_BYTES: usize = 512 << 20;

static LONG_LINE_LOCK: Mutex<()> = Mutex::new(());

pub fn is_compressed(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "zst" || extension == "gz")
}

/// Opens the contents of `path` at `offset`, decompressing a `.zst` or `.gz` file.
///
/// The virtual path of an OpenCode session is accepted only with an `offset` of 0, because its rows change in place.
pub fn open_decompressed(path: &Path, offset: u64) -> io::Result<Box<dyn Read>> {
    if let Some((database, session)) = opencode_database::split_session_path(path).filter(|_| offset == 0) {
        return Ok(Box::new(SessionReader::open(database, session)?));
    }
    let mut file = File::open(path)?;
    let mut content: Box<dyn Read> = match path.extension().and_then(|extension| extension.to_str()) {
        Some("zst") => Box::new(zstd::Decoder::new(file)?),
        Some("gz") => Box::new(flate2::read::MultiGzDecoder::new(file)),
        _ if offset == 0 => return Ok(Box::new(file)),
        _ => return file.seek(SeekFrom::Start(offset)).map(|_| Box::new(file) as _),
    };
    io::copy(&mut content.by_ref().take(offset), &mut io::sink())?;
    Ok(content)
}

pub struct Line<'a> {
    /// The line without its terminator.
    pub bytes: &'a [u8],
    /// The length in the file, including the terminator.
    pub len: u64,
    /// Whether a newline follows. It can be `false` only for the last line.
    pub is_terminated: bool,
}

pub struct LineReader {
    source: Box<dyn Read>,
    buffer: Vec<u8>,
    start: usize,
    filled: usize,
    long_line_guard: Option<MutexGuard<'static, ()>>,
}

impl LineReader {
    pub fn new(source: Box<dyn Read>) -> Self {
        Self { source, buffer: vec![0; CHUNK_BYTES / 4], start: 0, filled: 0, long_line_guard: None }
    }

    pub fn read_line(&mut self) -> io::Result<Option<Line<'_>>> {
        let mut searched_bytes = 0;
        let mut dropped_bytes = 0;
        let (len, is_terminated) = loop {
            if let Some(newline_offset) = memchr::memchr(b'\n', &self.buffer[self.start + searched_bytes..self.filled])
            {
                break (searched_bytes + newline_offset, true);
            }
            searched_bytes = self.filled - self.start;
            if searched_bytes > MAX_LINE_BYTES {
                dropped_bytes += searched_bytes as u64;
                searched_bytes = 0;
                self.start = self.filled;
            }
            if self.fill_buffer()? == 0 {
                break (searched_bytes, false);
            }
        };
        let start = self.start;
        self.start += len + usize::from(is_terminated);
        let bytes = if dropped_bytes > 0 { b"?" } else { &self.buffer[start..start + len] };
        let len = dropped_bytes + (self.start - start) as u64;
        Ok((len > 0).then_some(Line { bytes, len, is_terminated }))
    }

    /// Moves the incomplete line to the start of `buffer`, and reads more bytes after it.
    fn fill_buffer(&mut self) -> io::Result<usize> {
        let requested_bytes = if self.filled == 0 { CHUNK_BYTES / 4 } else { CHUNK_BYTES };
        if self.start > 0 {
            self.buffer.copy_within(self.start..self.filled, 0);
            self.filled -= self.start;
            self.start = 0;
        }
        let end = self.filled + requested_bytes;
        if end > LONG_LINE_BYTES {
            self.long_line_guard.get_or_insert_with(|| LONG_LINE_LOCK.lock().unwrap_or_else(PoisonError::into_inner));
        } else if self.long_line_guard.is_some() {
            self.buffer.truncate(end);
            self.buffer.shrink_to_fit();
            self.long_line_guard = None;
        }
        if self.buffer.len() < end {
            self.buffer.resize(end, 0);
        }
        let read_bytes = self.source.read(&mut self.buffer[self.filled..end])?;
        self.filled += read_bytes;
        Ok(read_bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn buffer_size_is_bounded_by_the_current_line() {
        let long_line = io::repeat(b'x').take(3 << 20);
        let mut lines =
            LineReader::new(Box::new(long_line.chain(io::Cursor::new(format!("\n{:999}", "").repeat(20_000)))));
        assert_eq!(lines.read_line().unwrap().unwrap().bytes.len(), 3 << 20);
        assert_eq!(std::iter::from_fn(|| lines.read_line().unwrap().map(drop)).count(), 20_000);
        assert!(lines.buffer.capacity() < 4 * CHUNK_BYTES && lines.long_line_guard.is_none());
    }
}
