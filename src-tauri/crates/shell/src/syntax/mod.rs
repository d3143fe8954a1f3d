//! The grammar of bash, as far as it decides which programs run with which arguments.
//!
//! Parsing is infallible: bash runs the lines before a syntax error, so their commands must still be listed. This
//! module expands nothing.

mod commands;
mod cursor;
mod words;

use std::cell::OnceCell;
use std::rc::Rc;

use cursor::Cursor;

/// How a command follows the one before it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Join {
    /// The first command, or one after `;` or a line break.
    #[default]
    Then,
    And,
    Or,
    Pipe,
    /// After `&`: the command before it is still running.
    Background,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RedirectKind {
    /// `<`
    Read,
    /// `>`, `>|`, `&>`, `<>`
    Write,
    /// `>>`, `&>>`
    Append,
    /// `>&`, `<&`
    Duplicate,
    /// `<<`, `<<<`
    Text,
}

/// The reason why a parse result may lack commands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum ParseError {
    /// Bash would reject the text too, as with an unclosed quote.
    Syntax,
    /// The text nests or expands beyond the parser's limits.
    TooLarge,
}

pub(crate) type List = Vec<Item>;
pub(crate) type Word = Vec<Part>;

#[derive(Debug, Clone)]
pub(crate) struct Item {
    pub join: Join,
    pub negated: bool,
    pub node: Node,
    pub redirects: Vec<Redirection>,
}

#[derive(Debug, Clone)]
pub(crate) enum Node {
    Simple {
        assignments: Vec<(String, Vec<Word>)>,
        words: Vec<Word>,
    },
    Group(List),
    /// The condition and the body of `while` or `until`.
    Loop(List),
    /// Each condition with its branch. The condition of `else` is empty.
    If(Vec<(List, List)>),
    Case {
        subject: Word,
        branches: Vec<(Vec<Word>, List)>,
    },
    Subshell(List),
    For {
        name: String,
        values: Vec<Word>,
        body: List,
    },
    Function {
        name: String,
        body: Rc<List>,
    },
    Arithmetic(Word),
}

#[derive(Debug, Clone)]
pub(crate) struct Redirection {
    pub kind: RedirectKind,
    pub descriptor: Option<u32>,
    /// For a here-document, this is set when the parser reaches the end of the line.
    pub target: Rc<OnceCell<Word>>,
}

#[derive(Debug, Clone)]
pub(crate) enum Part {
    Bare(String),
    Quoted(String),
    /// `$name`, `${name}`, `${name:-fallback}`
    Variable {
        name: String,
        fallback: Option<Word>,
        source: String,
        is_quoted: bool,
    },
    /// `$( )`, backticks, `<( )`
    Substitution {
        body: List,
        source: String,
        is_quoted: bool,
    },
    /// Any other expansion. Only the substitutions inside it matter.
    Opaque {
        inner: Word,
        source: String,
    },
}

pub(crate) fn parse_script(text: &str) -> (List, Option<ParseError>) {
    let mut cursor = Cursor::new(text, 0);
    let list = cursor.parse_program();
    (list, cursor.error)
}

/// Parses one word that ends only at white space or `;`, and returns the rest of `text`. `None` on a syntax error.
pub(crate) fn parse_setting_value(text: &str) -> Option<(Word, &str)> {
    let is_delimiter = |character: char| character.is_whitespace() || character == ';';
    let mut cursor = Cursor::new(text, 0);
    let mut word = Word::new();
    while cursor.peek().is_some_and(|character| !is_delimiter(character)) {
        cursor.parse_part(&mut word, is_delimiter);
    }
    cursor.error.is_none().then_some((word, cursor.rest))
}

impl Part {
    /// Returns `"$name"`.
    fn new_quoted_variable(name: &str) -> Self {
        Self::Variable { name: name.to_owned(), fallback: None, source: format!("${name}"), is_quoted: true }
    }
}

pub(crate) fn is_name(text: &str) -> bool {
    text.starts_with(|character: char| !character.is_ascii_digit()) && text.chars().all(is_name_char)
}

fn is_name_char(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}
