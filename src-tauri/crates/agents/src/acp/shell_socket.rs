//! The Unix socket over which an agent's `bash` hands its script to Longrun.
//!
//! The client sends one JSON line, [`ScriptMessage`]. It receives frames: a [`FrameKind`], a length of four bytes and a
//! payload. Closing the connection cancels the script.
#![cfg_attr(not(unix), allow(dead_code, unused_imports, reason = "only Unix delegates the shell"))]

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crossbeam_channel::{Receiver, Sender};
use longrun_text::{AtPath, Result};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use crate::unsandboxed::quote_word;

/// The first argument of the `longrun` program as the client.
pub const CLIENT_SUBCOMMAND: &str = "agent-shell";
/// The exit code of a script that did not run, as in a shell.
pub const NOT_RUN_EXIT_CODE: u8 = 126;
const MAX_MESSAGE_BYTES: u64 = 16 << 20;

#[derive(Serialize, Deserialize)]
pub struct ScriptMessage {
    pub script: String,
    pub directory: PathBuf,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub enum FrameKind {
    Stdout,
    Stderr,
    /// The payload is the exit code.
    Exit,
    /// The client must run the script itself.
    RunLocally,
}

#[derive(Clone)]
pub struct ShellConnection {
    writer: Arc<Mutex<dyn Write + Send>>,
    is_closed: Arc<AtomicBool>,
}

impl ShellConnection {
    /// Blocks while the client's output is not read. A failure means that the client has exited.
    pub fn send_frame(&self, kind: FrameKind, payload: &[u8]) {
        let frame = [&[kind as u8][..], &(payload.len() as u32).to_be_bytes(), payload].concat();
        let _ = self.writer.lock().write_all(&frame);
    }

    pub fn refuse_script(&self, reason: &str) {
        self.send_frame(FrameKind::Stderr, format!("{reason}\n").as_bytes());
        self.send_frame(FrameKind::Exit, &[NOT_RUN_EXIT_CODE]);
    }

    pub fn is_closed(&self) -> bool {
        self.is_closed.load(Ordering::Relaxed)
    }
}

pub struct ShellRequest {
    pub message: ScriptMessage,
    pub connection: ShellConnection,
}

pub struct ShellListener {
    #[cfg(unix)]
    listener: std::os::unix::net::UnixListener,
    sender: Sender<ShellRequest>,
    receiver: Receiver<ShellRequest>,
}

impl ShellListener {
    /// Listens on `socket_path`, and creates `shell_path`: a script that starts `longrun_program` as the client.
    pub fn bind(socket_path: &Path, shell_path: &Path, longrun_program: &Path) -> Result<Self> {
        let [program, socket, bash] =
            [longrun_program, socket_path, &longrun_host::find_bash()?].map(|path| quote_word(&path.to_string_lossy()));
        longrun_host::fs::write(
            shell_path,
            format!("#!/bin/sh\nexec {program} {CLIENT_SUBCOMMAND} {socket} {bash} \"$@\"\n"),
        )?;
        longrun_host::inode::set_mode(shell_path, 0o700).at(shell_path)?;
        #[cfg(unix)]
        let listener = std::os::unix::net::UnixListener::bind(socket_path).at(socket_path)?;
        #[cfg(unix)]
        listener.set_nonblocking(true).at(socket_path)?;
        let (sender, receiver) = crossbeam_channel::unbounded();
        Ok(Self {
            #[cfg(unix)]
            listener,
            sender,
            receiver,
        })
    }

    /// Does not block.
    pub fn receive_request(&self) -> Option<ShellRequest> {
        #[cfg(unix)]
        while let Ok((stream, _)) = self.listener.accept() {
            let sender = self.sender.clone();
            std::thread::spawn(move || {
                // On macOS a connection inherits the listener's mode.
                stream.set_nonblocking(false)?;
                serve_connection(stream.try_clone()?, stream, &sender)
            });
        }
        self.receiver.try_recv().ok()
    }
}

/// Returns when the client has closed the connection.
fn serve_connection(
    reader: impl Read,
    writer: impl Write + Send + 'static,
    sender: &Sender<ShellRequest>,
) -> io::Result<()> {
    let mut reader = BufReader::new(reader.take(MAX_MESSAGE_BYTES));
    let mut line = String::new();
    reader.read_line(&mut line)?;
    let is_closed = Arc::new(AtomicBool::new(false));
    let connection = ShellConnection { writer: Arc::new(Mutex::new(writer)), is_closed: Arc::clone(&is_closed) };
    if sender.send(ShellRequest { message: serde_json::from_str(&line)?, connection }).is_ok() {
        let _ = io::copy(&mut reader, &mut io::sink());
    }
    is_closed.store(true, Ordering::Relaxed);
    Ok(())
}
