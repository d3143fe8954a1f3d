//! The table of languages: one [`Grammar`] row for each, with the node kinds that the queries need.

use std::sync::LazyLock;

use crate::definitions::{self, Definition};
use crate::tree::Node;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Language {
    Python,
    JavaScript,
    TypeScript,
    Rust,
    Go,
    Java,
    Ruby,
    C,
    Shell,
}

pub(crate) struct Grammar {
    pub language: Language,
    extensions: &'static [&'static str],
    /// The programs that a shebang line can name, without a version suffix.
    interpreters: &'static [&'static str],
    load_parser: fn() -> tree_sitter::Language,
    /// An expected value cannot be replaced by a value of another type.
    pub is_statically_typed: bool,
    pub read_definition: fn(Node) -> Option<Definition>,
    pub call_kinds: &'static [&'static str],
    /// The nodes that have the fields `left` and `right` around an operator.
    pub binary_kinds: &'static [&'static str],
    /// The nodes whose children, apart from a condition, may not be executed.
    pub branch_kinds: &'static [&'static str],
    /// The loops over a collection.
    pub loop_kinds: &'static [&'static str],
    /// The anonymous functions.
    pub closure_kinds: &'static [&'static str],
    pub string_kinds: &'static [&'static str],
    pub integer_kinds: &'static [&'static str],
    /// The literals of lists and maps.
    pub collection_kinds: &'static [&'static str],
    /// A statement that fails a test. `%` stands for a message, and `@` for Go's `*testing.T`.
    pub failure_statement: &'static str,
    /// A statement without an effect.
    pub empty_statement: &'static str,
}

#[rustfmt::skip]
const JAVASCRIPT: Grammar = Grammar {
    language: Language::JavaScript,
    extensions: &["js", "mjs", "cjs", "jsx"],
    interpreters: &["node", "bun"],
    load_parser: || tree_sitter_javascript::LANGUAGE.into(),
    is_statically_typed: false,
    read_definition: definitions::read_javascript,
    call_kinds: &["call_expression"],
    binary_kinds: &["binary_expression"],
    branch_kinds: &[
        "if_statement", "switch_statement", "ternary_expression", "while_statement", "for_statement", "try_statement",
    ],
    loop_kinds: &["for_in_statement"],
    closure_kinds: &[
        "arrow_function", "function_expression", "generator_function", "generator_function_declaration", "class_body",
        "method_definition",
    ],
    string_kinds: &["string", "template_string"],
    integer_kinds: &["number"],
    collection_kinds: &["array", "object"],
    failure_statement: "if (Date) throw new Error('%');",
    empty_statement: ";",
};

#[rustfmt::skip]
static GRAMMARS: [Grammar; 10] = [
    Grammar {
        language: Language::Python,
        extensions: &["py"],
        interpreters: &["python", "pypy"],
        load_parser: || tree_sitter_python::LANGUAGE.into(),
        is_statically_typed: false,
        read_definition: definitions::read_python,
        call_kinds: &["call"],
        binary_kinds: &["comparison_operator", "binary_operator", "boolean_operator"],
        branch_kinds: &[
            "if_statement", "match_statement", "conditional_expression", "while_statement", "try_statement",
            "with_statement", "list_comprehension", "set_comprehension", "dictionary_comprehension",
        ],
        loop_kinds: &["for_statement"],
        closure_kinds: &["lambda", "generator_expression"],
        string_kinds: &["string"],
        integer_kinds: &["integer"],
        collection_kinds: &["list", "tuple", "set", "dictionary", "expression_list"],
        failure_statement: "raise AssertionError('%')",
        empty_statement: "pass",
    },
    JAVASCRIPT,
    Grammar {
        language: Language::TypeScript,
        extensions: &["ts", "mts", "cts"],
        interpreters: &["tsx", "ts-node", "deno"],
        load_parser: || tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(),
        ..JAVASCRIPT
    },
    Grammar {
        language: Language::TypeScript,
        extensions: &["tsx"],
        interpreters: &[],
        load_parser: || tree_sitter_typescript::LANGUAGE_TSX.into(),
        ..JAVASCRIPT
    },
    Grammar {
        language: Language::Rust,
        extensions: &["rs"],
        interpreters: &[],
        load_parser: || tree_sitter_rust::LANGUAGE.into(),
        is_statically_typed: true,
        read_definition: definitions::read_rust,
        call_kinds: &["call_expression", "macro_invocation"],
        binary_kinds: &["binary_expression"],
        branch_kinds: &["if_expression", "match_block", "while_expression", "macro_definition"],
        loop_kinds: &["for_expression"],
        closure_kinds: &["closure_expression", "async_block"],
        string_kinds: &["string_literal", "raw_string_literal", "char_literal"],
        integer_kinds: &["integer_literal"],
        collection_kinds: &["array_expression"],
        failure_statement: "if true { panic!(\"%\"); }",
        empty_statement: "",
    },
    Grammar {
        language: Language::Go,
        extensions: &["go"],
        interpreters: &[],
        load_parser: || tree_sitter_go::LANGUAGE.into(),
        is_statically_typed: true,
        read_definition: definitions::read_go,
        call_kinds: &["call_expression"],
        binary_kinds: &["binary_expression"],
        branch_kinds: &[
            "if_statement", "expression_switch_statement", "type_switch_statement", "select_statement", "go_statement",
            "defer_statement",
        ],
        loop_kinds: &["for_statement"],
        closure_kinds: &["func_literal"],
        string_kinds: &["interpreted_string_literal", "raw_string_literal", "rune_literal"],
        integer_kinds: &["int_literal"],
        collection_kinds: &["literal_value"],
        failure_statement: "@.Fatal(\"%\");",
        empty_statement: "",
    },
    Grammar {
        language: Language::Java,
        extensions: &["java"],
        interpreters: &[],
        load_parser: || tree_sitter_java::LANGUAGE.into(),
        is_statically_typed: true,
        read_definition: definitions::read_java,
        call_kinds: &["method_invocation"],
        binary_kinds: &["binary_expression"],
        branch_kinds: &[
            "if_statement", "switch_expression", "ternary_expression", "while_statement", "for_statement",
            "try_statement", "try_with_resources_statement",
        ],
        loop_kinds: &["enhanced_for_statement"],
        closure_kinds: &["lambda_expression"],
        string_kinds: &["string_literal", "character_literal"],
        integer_kinds: &["decimal_integer_literal"],
        collection_kinds: &["array_initializer"],
        failure_statement: "if (true) throw new AssertionError(\"%\");",
        empty_statement: ";",
    },
    Grammar {
        language: Language::Ruby,
        extensions: &["rb"],
        interpreters: &["ruby"],
        load_parser: || tree_sitter_ruby::LANGUAGE.into(),
        is_statically_typed: false,
        read_definition: definitions::read_ruby,
        call_kinds: &["call"],
        binary_kinds: &["binary"],
        branch_kinds: &[
            "if", "unless", "if_modifier", "unless_modifier", "case", "case_match", "conditional", "while", "until",
            "while_modifier", "until_modifier", "rescue_modifier", "for", "begin", "body_statement",
        ],
        loop_kinds: &[],
        closure_kinds: &["block", "do_block", "singleton_method"],
        string_kinds: &["string", "heredoc_body"],
        integer_kinds: &["integer"],
        collection_kinds: &["array", "hash", "string_array"],
        failure_statement: "raise '%';",
        empty_statement: "nil",
    },
    Grammar {
        language: Language::C,
        extensions: &["c"],
        interpreters: &[],
        load_parser: || tree_sitter_c::LANGUAGE.into(),
        is_statically_typed: true,
        read_definition: definitions::read_c,
        call_kinds: &["call_expression"],
        binary_kinds: &["binary_expression"],
        branch_kinds: &[
            "if_statement", "switch_statement", "conditional_expression", "while_statement", "for_statement",
            "preproc_if", "preproc_ifdef",
        ],
        loop_kinds: &[],
        closure_kinds: &[],
        string_kinds: &["string_literal", "char_literal"],
        integer_kinds: &["number_literal"],
        collection_kinds: &["initializer_list"],
        failure_statement: "{ extern void exit(int); exit(97); }",
        empty_statement: ";",
    },
    Grammar {
        language: Language::Shell,
        extensions: &["sh", "bash", "bats"],
        interpreters: &["sh", "bash", "dash", "ksh", "zsh", "bats"],
        load_parser: || tree_sitter_bash::LANGUAGE.into(),
        is_statically_typed: false,
        read_definition: definitions::read_shell,
        call_kinds: &["command"],
        binary_kinds: &["binary_expression"],
        branch_kinds: &[
            "if_statement", "case_statement", "while_statement", "c_style_for_statement", "negated_command", "pipeline",
            "subshell", "command_substitution",
        ],
        loop_kinds: &["for_statement"],
        closure_kinds: &[],
        string_kinds: &["string", "raw_string", "heredoc_body"],
        integer_kinds: &["number"],
        collection_kinds: &["array"],
        failure_statement: "echo %; return 97;",
        empty_statement: ":",
    },
];

/// In the order of [`GRAMMARS`]. They are static so that the names of node kinds and fields are too.
static PARSER_LANGUAGES: LazyLock<Vec<tree_sitter::Language>> =
    LazyLock::new(|| GRAMMARS.iter().map(|grammar| (grammar.load_parser)()).collect());

impl Language {
    /// Detects the language from the extension of `path`, or else from the shebang line of `text`.
    pub fn detect(path: &str, text: &str) -> Option<Self> {
        Grammar::detect(path, text).map(|grammar| grammar.language)
    }

    pub fn is_javascript_family(self) -> bool {
        matches!(self, Self::JavaScript | Self::TypeScript)
    }
}

impl Grammar {
    pub fn detect(path: &str, text: &str) -> Option<&'static Self> {
        let extension = path.rsplit_once('.').map_or("", |(_, extension)| extension);
        GRAMMARS.iter().find(|grammar| grammar.extensions.contains(&extension)).or_else(|| {
            let shebang = text.strip_prefix("#!")?.lines().next()?;
            shebang.split([' ', '/']).find_map(|word| {
                let program = word.trim_end_matches(|character: char| character.is_ascii_digit() || character == '.');
                GRAMMARS.iter().find(|grammar| grammar.interpreters.contains(&program))
            })
        })
    }

    pub fn for_language(language: Language) -> &'static Self {
        GRAMMARS.iter().find(|grammar| grammar.language == language).expect("every language has a row")
    }

    pub fn get_parser_language(&self) -> &'static tree_sitter::Language {
        let index = GRAMMARS.iter().position(|grammar| std::ptr::eq(grammar, self));
        &PARSER_LANGUAGES[index.expect("every grammar is a row of the table")]
    }
}
