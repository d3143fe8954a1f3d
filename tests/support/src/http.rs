//! A loopback HTTP server for the mocks of external services.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;

use serde_json::Value;

#[derive(Debug, Clone)]
pub struct MockRequest {
    pub method: String,
    /// The path and the query, as they were sent.
    pub target: String,
    pub path: String,
    /// Percent-decoded.
    pub query: BTreeMap<String, String>,
    /// By lower-case name.
    pub headers: BTreeMap<String, String>,
    pub body: Value,
}

impl MockRequest {
    pub fn get_header(&self, name: &str) -> Option<&str> {
        self.headers.get(name).map(String::as_str)
    }
}

#[derive(Debug, Clone)]
pub struct MockResponse {
    pub status: u16,
    pub headers: Vec<(&'static str, String)>,
    pub body: String,
}

impl MockResponse {
    pub fn new(status: u16, body: impl ToString) -> Self {
        Self { status, headers: Vec::new(), body: body.to_string() }
    }

    pub fn with_header(mut self, name: &'static str, value: impl ToString) -> Self {
        self.headers.push((name, value.to_string()));
        self
    }
}

/// Calls `handle_request` on a new thread for each request, until the process exits. Returns the server's URL.
pub fn start_server(handle_request: impl Fn(MockRequest) -> MockResponse + Send + Sync + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let handle_request = Arc::new(handle_request);
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let handle_request = Arc::clone(&handle_request);
            std::thread::spawn(move || serve_connection(stream, &*handle_request));
        }
    });
    url
}

fn serve_connection(stream: TcpStream, handle_request: &dyn Fn(MockRequest) -> MockResponse) -> Option<()> {
    let mut reader = BufReader::new(stream);
    let MockResponse { status, headers, body } = handle_request(read_request(&mut reader)?);
    let headers: String = headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
    let length = body.len();
    let text = format!("HTTP/1.1 {status} -\r\nContent-Length: {length}\r\nConnection: close\r\n{headers}\r\n{body}");
    reader.get_mut().write_all(text.as_bytes()).ok()
}

fn read_request(reader: &mut BufReader<TcpStream>) -> Option<MockRequest> {
    let lines: Vec<String> =
        reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let mut words = lines.first()?.split(' ');
    let method = words.next()?.to_owned();
    let target = words.next()?.to_owned();
    let url = url::Url::parse(&format!("http://mock{target}")).ok()?;
    let fields = lines.iter().filter_map(|line| line.split_once(": "));
    let headers: BTreeMap<_, _> = fields.map(|(name, value)| (name.to_lowercase(), value.to_owned())).collect();
    let mut body = vec![0; headers.get("content-length").map_or(Some(0), |length| length.parse().ok())?];
    reader.read_exact(&mut body).ok()?;
    let path = url.path().to_owned();
    let query = url.query_pairs().into_owned().collect();
    Some(MockRequest { method, target, path, query, headers, body: serde_json::from_slice(&body).unwrap_or_default() })
}
