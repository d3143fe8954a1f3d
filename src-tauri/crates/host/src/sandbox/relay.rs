//! Relays TCP connections from the loopback interface of a sandbox to that of the host, through a Unix socket.
//!
//! Each connection to that socket starts with its port, as two bytes. Only the side outside the sandbox decides whether
//! that port is passed, because a sandboxed command can also reach the socket.

use std::collections::BTreeSet;
use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, Ipv6Addr, Shutdown, SocketAddr, TcpListener, TcpStream};
use std::os::fd::AsRawFd;
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::Path;
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use longrun_text::{AtPath, Result};
use nix::sys::socket;

use super::SandboxPolicy;

const SOCKET_NAME: &str = "relay";
const HEADER_TIMEOUT: Duration = Duration::from_secs(5);
/// A sandboxed process has no capability to listen on a lower port.
const MIN_PORT: u16 = 1024;

/// The side outside the sandbox. Dropping it stops accepting connections.
pub struct PortRelay {
    /// The ports on which the sandbox must listen.
    pub listened_ports: Vec<u16>,
    listener: Arc<UnixListener>,
    /// Returns the ports that were requested but not passed.
    thread: Option<JoinHandle<BTreeSet<u16>>>,
}

impl PortRelay {
    /// Returns `None` if there is no port to relay.
    pub fn start(
        policy: &SandboxPolicy,
        control_directory: &Path,
        records_blocked_ports: bool,
    ) -> Result<Option<Self>> {
        let passed_ports = policy.passed_ports.clone();
        let mut ports = if records_blocked_ports { list_host_ports() } else { BTreeSet::new() };
        ports.extend(&passed_ports);
        if policy.allows_network || ports.is_empty() {
            return Ok(None);
        }
        let socket_path = control_directory.join(SOCKET_NAME);
        let listener = Arc::new(UnixListener::bind(&socket_path).at(&socket_path)?);
        let thread = thread::spawn({
            let listener = Arc::clone(&listener);
            move || accept_connections(&listener, &passed_ports)
        });
        Ok(Some(Self { listened_ports: ports.into_iter().collect(), listener, thread: Some(thread) }))
    }

    pub fn into_blocked_ports(mut self) -> Vec<u16> {
        self.stop().into_iter().collect()
    }

    fn stop(&mut self) -> BTreeSet<u16> {
        // `accept` then returns the queued connections, and fails afterwards.
        let _ = socket::shutdown(self.listener.as_raw_fd(), socket::Shutdown::Read);
        self.thread.take().and_then(|thread| thread.join().ok()).unwrap_or_default()
    }
}

impl Drop for PortRelay {
    fn drop(&mut self) {
        self.stop();
    }
}

fn accept_connections(listener: &UnixListener, passed_ports: &[u16]) -> BTreeSet<u16> {
    let mut blocked_ports = BTreeSet::new();
    for inner in listener.incoming().map_while(io::Result::ok) {
        match read_port(&inner) {
            Ok(port) if passed_ports.contains(&port) => {
                thread::spawn(move || copy_streams(&TcpStream::connect(&list_loopback_addresses(port)[..])?, &inner));
            }
            port => blocked_ports.extend(port.ok()),
        }
    }
    blocked_ports
}

fn read_port(mut stream: &UnixStream) -> io::Result<u16> {
    let mut header = [0; 2];
    stream.set_read_timeout(Some(HEADER_TIMEOUT))?;
    stream.read_exact(&mut header)?;
    stream.set_read_timeout(None)?;
    Ok(u16::from_be_bytes(header))
}

/// Runs inside the sandbox: relays each connection to `port`, on background threads.
pub fn listen_in_sandbox(port: u16, control_directory: &Path) -> io::Result<()> {
    let [ipv4_address, ipv6_address] = list_loopback_addresses(port);
    // IPv6 may be disabled.
    for listener in [TcpListener::bind(ipv4_address)?].into_iter().chain(TcpListener::bind(ipv6_address)) {
        let socket_path = control_directory.join(SOCKET_NAME);
        thread::spawn(move || {
            for client in listener.incoming().flatten() {
                let Ok(mut outer) = UnixStream::connect(&socket_path) else { continue };
                if outer.write_all(&port.to_be_bytes()).is_ok() {
                    thread::spawn(move || copy_streams(&client, &outer));
                }
            }
        });
    }
    Ok(())
}

fn list_loopback_addresses(port: u16) -> [SocketAddr; 2] {
    [(Ipv4Addr::LOCALHOST, port).into(), (Ipv6Addr::LOCALHOST, port).into()]
}

/// Copies in both directions until both have ended, and propagates each half-close.
fn copy_streams(mut tcp_stream: &TcpStream, mut unix_stream: &UnixStream) -> io::Result<()> {
    tcp_stream.set_nodelay(true)?;
    thread::scope(|scope| {
        scope.spawn(move || {
            let _ = io::copy(&mut tcp_stream, &mut unix_stream);
            let _ = unix_stream.shutdown(Shutdown::Write);
        });
        let _ = io::copy(&mut unix_stream, &mut tcp_stream);
        tcp_stream.shutdown(Shutdown::Write)
    })
}

/// Lists the TCP ports on which a process in this network namespace listens.
pub fn list_host_ports() -> BTreeSet<u16> {
    const LISTEN_STATE: &str = "0A";
    let tables = ["/proc/net/tcp", "/proc/net/tcp6"].map(|path| std::fs::read_to_string(path).unwrap_or_default());
    let parse_port = |line: &str| match line.split_whitespace().collect::<Vec<_>>()[..] {
        [_, local_address, _, LISTEN_STATE, ..] => u16::from_str_radix(local_address.rsplit_once(':')?.1, 16).ok(),
        _ => None,
    };
    tables.iter().flat_map(|table| table.lines()).filter_map(parse_port).filter(|port| *port >= MIN_PORT).collect()
}
