//! Parses one line of JSON into a [`Value`]. Nothing is copied or decoded until it is accessed.
//!
//! Logs consist mostly of tool output that is never used, and contain lone surrogates and fields whose type varies
//! between versions. A general parser spends time on the former and rejects the latter. This parser validates the whole
//! structure, so a field is always identified by name and depth. A field that is missing or has another type reads as
//! absent.

mod strings;

use std::borrow::Cow;

/// Deeper nesting is rejected, which bounds the stack.
const MAX_DEPTH: u32 = 400;

/// A value, followed in the node list by its descendants. Spans are byte ranges of the line.
#[derive(Clone, Copy)]
struct Node {
    key: Span,
    text: Span,
    /// The number of nodes in this subtree, including this node.
    subtree_size: u32,
}

#[derive(Clone, Copy, Default)]
struct Span {
    start: u32,
    len: u32,
}

impl Span {
    fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, len: (end - start) as u32 }
    }

    fn slice(self, line: &[u8]) -> &[u8] {
        &line[self.start as usize..][..self.len as usize]
    }
}

/// Reuses its node buffer between lines.
#[derive(Default)]
pub struct Parser {
    nodes: Vec<Node>,
}

impl Parser {
    /// Returns `None` unless `line` is exactly one JSON value.
    pub fn parse<'a>(&'a mut self, line: &'a [u8]) -> Option<Value<'a>> {
        u32::try_from(line.len()).ok()?;
        self.nodes.clear();
        let end = self.parse_value(line, 0, Span::default(), 0)?;
        next_token(line, end).is_none().then_some(Value { line, nodes: &self.nodes })
    }

    /// Parses the JSON value at the start of `bytes`, and ignores the bytes after it.
    pub fn parse_prefix<'a>(&'a mut self, bytes: &'a [u8]) -> Option<Value<'a>> {
        u32::try_from(bytes.len()).ok()?;
        self.nodes.clear();
        self.parse_value(bytes, 0, Span::default(), 0)?;
        Some(Value { line: bytes, nodes: &self.nodes })
    }

    #[inline(always)]
    fn parse_value(&mut self, line: &[u8], offset: usize, key: Span, depth: u32) -> Option<usize> {
        let (start, first) = next_token(line, offset)?;
        let end = match first {
            b'"' => strings::find_end(line, start + 1)?,
            b'{' | b'[' => return self.parse_container(line, start, key, depth + 1),
            _ => find_scalar_end(line, start)?,
        };
        self.nodes.push(Node { key, text: Span::new(start, end), subtree_size: 1 });
        Some(end)
    }

    fn parse_container(&mut self, line: &[u8], start: usize, key: Span, depth: u32) -> Option<usize> {
        if depth > MAX_DEPTH {
            return None;
        }
        let node_index = self.nodes.len();
        let closing_byte = if line[start] == b'{' { b'}' } else { b']' };
        self.nodes.push(Node { key, text: Span::default(), subtree_size: 0 });
        let (mut offset, mut next) = next_token(line, start + 1)?;
        while next != closing_byte {
            let (key, value_offset) =
                if closing_byte == b'}' { parse_member_name(line, offset)? } else { (Span::default(), offset) };
            (offset, next) = next_token(line, self.parse_value(line, value_offset, key, depth)?)?;
            match next {
                b',' => offset += 1,
                _ if next == closing_byte => {}
                _ => return None,
            }
        }
        self.nodes[node_index] =
            Node { key, text: Span::new(start, offset + 1), subtree_size: (self.nodes.len() - node_index) as u32 };
        Some(offset + 1)
    }
}

/// Returns the offset and value of the first non-whitespace byte at or after `offset`.
#[inline(always)]
fn next_token(line: &[u8], mut offset: usize) -> Option<(usize, u8)> {
    loop {
        let byte = *line.get(offset)?;
        if byte > b' ' || !byte.is_ascii_whitespace() {
            return Some((offset, byte));
        }
        offset += 1;
    }
}

/// Parses `"name":`, and returns the span of the name and the offset after the colon.
#[inline(always)]
fn parse_member_name(line: &[u8], offset: usize) -> Option<(Span, usize)> {
    let (quote, b'"') = next_token(line, offset)? else { return None };
    let end = strings::find_end(line, quote + 1)?;
    let (colon, b':') = next_token(line, end)? else { return None };
    Some((Span::new(quote + 1, end - 1), colon + 1))
}

#[inline(always)]
fn find_scalar_end(line: &[u8], start: usize) -> Option<usize> {
    match &line[start..] {
        [b't', b'r', b'u', b'e', ..] | [b'n', b'u', b'l', b'l', ..] => Some(start + 4),
        [b'f', b'a', b'l', b's', b'e', ..] => Some(start + 5),
        rest @ [b'0'..=b'9' | b'-', ..] => {
            let is_number_byte = |byte: &&u8| matches!(byte, b'0'..=b'9' | b'-' | b'+' | b'.' | b'e' | b'E');
            Some(start + rest.iter().take_while(is_number_byte).count())
        }
        _ => None,
    }
}

/// A value within a parsed line. The default is the absent value, whose members are all absent.
#[derive(Clone, Copy, Default)]
pub struct Value<'a> {
    line: &'a [u8],
    nodes: &'a [Node],
}

impl<'a> Value<'a> {
    #[inline(always)]
    pub fn get(self, name: &str) -> Self {
        let has_name = |key: Span| key.len as usize == name.len() && key.slice(self.line) == name.as_bytes();
        let mut offset = 1;
        while let Some(node) = self.nodes.get(offset) {
            let end = offset + node.subtree_size as usize;
            if has_name(node.key) {
                return Self { line: self.line, nodes: &self.nodes[offset..end] };
            }
            offset = end;
        }
        Self::default()
    }

    /// The elements of an array. Any other value has none.
    pub fn iter_elements(self) -> impl Iterator<Item = Self> {
        self.iter_children(b"[")
    }

    /// The values of an object. Any other value has none.
    pub fn iter_member_values(self) -> impl Iterator<Item = Self> {
        self.iter_children(b"{")
    }

    /// The name of this value in its object. Empty for any other value.
    pub fn decode_member_name(self) -> Cow<'a, str> {
        strings::decode(self.nodes.first().map_or(&[], |node| node.key.slice(self.line)))
    }

    fn iter_children(self, opening_byte: &[u8; 1]) -> impl Iterator<Item = Self> + use<'a> {
        let mut rest = if self.as_raw().starts_with(opening_byte) { &self.nodes[1..] } else { &[] };
        std::iter::from_fn(move || {
            let subtree_size = rest.first()?.subtree_size as usize;
            Some(Self { line: self.line, nodes: rest.split_off(..subtree_size)? })
        })
    }

    /// The source bytes of this value.
    #[inline]
    pub fn as_raw(self) -> &'a [u8] {
        self.nodes.first().map_or(&[], |node| node.text.slice(self.line))
    }

    pub fn is_object(self) -> bool {
        self.as_raw().starts_with(b"{")
    }

    pub fn is_string(self) -> bool {
        self.as_raw().starts_with(b"\"")
    }

    pub fn is_true(self) -> bool {
        self.as_raw() == b"true"
    }

    /// The bytes of a string without unescaping, for comparing names and ids. Empty for any other type.
    #[inline]
    pub fn as_string_bytes(self) -> &'a [u8] {
        if let [b'"', content @ .., _] = self.as_raw() { content } else { &[] }
    }

    /// The decoded string, with U+FFFD for invalid Unicode. Empty for any other type.
    pub fn decode_text(self) -> Cow<'a, str> {
        strings::decode(self.as_string_bytes())
    }

    /// Decodes at most the first `max_bytes` source bytes of a string.
    pub fn decode_text_prefix(self, max_bytes: usize) -> Cow<'a, str> {
        strings::decode(&self.as_string_bytes()[..max_bytes.min(self.as_string_bytes().len())])
    }

    /// The byte length of [`Self::decode_text`], computed without allocating.
    pub fn count_text_bytes(self) -> u64 {
        strings::decoded_len(self.as_string_bytes()) as u64
    }

    pub fn as_u64(self) -> Option<u64> {
        let append_digit =
            |sum: u64, byte: &u8| sum.checked_mul(10)?.checked_add(char::from(*byte).to_digit(10)?.into());
        match self.as_raw() {
            raw @ [b'0'..=b'9', ..] => raw
                .iter()
                .try_fold(0, append_digit)
                .or_else(|| str::from_utf8(raw).ok()?.parse::<f64>().ok().map(|number| number as u64)),
            _ => None,
        }
    }

    /// Like [`Self::as_u64`], with 0 for an absent value.
    pub fn as_count(self) -> u64 {
        self.as_u64().unwrap_or(0)
    }

    /// Parses an RFC 3339 timestamp into Unix milliseconds.
    pub fn parse_timestamp_ms(self) -> Option<i64> {
        static PARSER: jiff::fmt::temporal::DateTimeParser = jiff::fmt::temporal::DateTimeParser::new();
        self.is_string().then(|| PARSER.parse_timestamp(self.as_string_bytes()).ok())?.map(|time| time.as_millisecond())
    }
}
