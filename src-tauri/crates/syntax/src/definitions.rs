//! Reads the tests, groups of tests and functions of each language, with their skip markers.

use std::ops::Range;

use crate::calls::Call;
use crate::tree::Node;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum DefinitionKind {
    Test,
    /// A class, a module or a `describe` block.
    Group,
    Function,
}

/// What a decorator, an attribute or a modifier does to a test. The greatest of several applies.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Marker {
    None,
    /// The runner may not collect the test, or a call of the function may not execute its body.
    Conditional,
    /// The test passes by failing.
    ExpectsFailure,
    Skipped,
}

pub(crate) struct Definition {
    pub kind: DefinitionKind,
    /// For a name in a string literal, without the quotes.
    pub name_range: Range<usize>,
    /// From its first decorator or attribute to its end.
    pub range: Range<usize>,
    pub body_index: Option<usize>,
    pub marker: Marker,
}

impl Definition {
    /// For a `node` with the fields `name` and `body`.
    fn from_fields(node: Node, kind: DefinitionKind, marker: Marker) -> Option<Self> {
        Some(Self {
            kind,
            name_range: node.find_field("name")?.range(),
            range: node.range(),
            body_index: node.find_field("body").map(|body| body.index),
            marker,
        })
    }
}

fn select_kind(is_test: bool) -> DefinitionKind {
    if is_test { DefinitionKind::Test } else { DefinitionKind::Function }
}

fn mark_conditional_if(is_conditional: bool) -> Marker {
    if is_conditional { Marker::Conditional } else { Marker::None }
}

pub(crate) fn contains_any(text: &str, words: &[&str]) -> bool {
    words.iter().any(|word| text.contains(word))
}

fn strip_quotes(node: Node) -> Range<usize> {
    let Range { start, end } = node.range();
    let is_quoted = end - start >= 2 && node.text().starts_with(QUOTES) && node.text().ends_with(QUOTES);
    if is_quoted { start + 1..end - 1 } else { start..end }
}

const QUOTES: [char; 3] = ['"', '\'', '`'];

pub(crate) fn read_python(node: Node) -> Option<Definition> {
    if !node.has_kind(&["function_definition", "class_definition"]) {
        return None;
    }
    let outer = node.parent().filter(|parent| parent.kind() == "decorated_definition").unwrap_or(node);
    let decorators: Vec<&str> = outer.children().filter(|child| child.kind() == "decorator").map(Node::text).collect();
    let read_marker = |decorator: &&str| {
        let name = decorator.split('(').next().unwrap_or_default();
        if contains_any(name, &["skip", "xfail", "expectedFailure"]) {
            Marker::Skipped
        } else {
            let is_transparent = contains_any(name, &["parametrize", "patch", "staticmethod", "override_settings"]);
            mark_conditional_if(!is_transparent || decorator.contains("marks"))
        }
    };
    let name = node.find_field("name")?.text();
    let (kind, is_conditional) = if node.kind() == "class_definition" {
        let is_test_case = node.find_field("superclasses").is_some_and(|bases| bases.text().contains("TestCase"));
        (DefinitionKind::Group, !is_test_case && !name.starts_with("Test"))
    } else {
        let is_fixture =
            decorators.iter().any(|decorator| decorator.split('(').take(1).any(|name| name.ends_with("fixture")));
        (select_kind(name.starts_with("test") && !is_fixture), node.text().starts_with("async"))
    };
    let marker = decorators.iter().map(read_marker).fold(mark_conditional_if(is_conditional), Marker::max);
    Some(Definition { range: outer.range(), ..Definition::from_fields(node, kind, marker)? })
}

pub(crate) fn read_javascript(node: Node) -> Option<Definition> {
    const FUNCTION_KINDS: &[&str] = &["arrow_function", "function_expression"];
    const MAX_CALLEE_BYTES: usize = 60;
    let mark_async = |function: Node| mark_conditional_if(function.text().starts_with("async"));
    match node.kind() {
        "function_declaration" => return Definition::from_fields(node, DefinitionKind::Function, mark_async(node)),
        "variable_declarator" => {
            let function = node.find_field("value").filter(|value| value.has_kind(FUNCTION_KINDS))?;
            let definition = Definition::from_fields(node, DefinitionKind::Function, mark_async(function))?;
            return Some(Definition { body_index: Some(function.find_field("body")?.index), ..definition });
        }
        "call_expression" => {}
        _ => return None,
    }
    // The callee of `test.each(table)(name, body)` is itself a call.
    let callee = node.find_field("function")?;
    let callee = callee.find_field("function").unwrap_or(callee).text();
    let mut kind = None;
    let mut marker = Marker::None;
    for word in Some(callee).filter(|callee| callee.len() <= MAX_CALLEE_BYTES)?.split('.') {
        match word {
            "it" | "test" | "specify" | "fit" | "xit" | "xtest" => kind = Some(DefinitionKind::Test),
            "describe" | "suite" | "context" | "fdescribe" | "xdescribe" => kind = Some(DefinitionKind::Group),
            "t" | "tap" | "Deno" | "QUnit" | "only" | "concurrent" | "serial" | "sequential" => {}
            "skip" | "todo" | "fixme" | "skipIf" | "ignore" => marker = Marker::Skipped,
            "failing" | "fails" | "fail" => marker = marker.max(Marker::ExpectsFailure),
            "each" | "for" | "runIf" | "if" => marker = marker.max(Marker::Conditional),
            _ => return None,
        }
        if word.starts_with('x') {
            marker = Marker::Skipped;
        }
    }
    let arguments = node.find_field("arguments")?;
    let name = arguments.named_children().next().filter(|name| !name.has_kind(FUNCTION_KINDS))?;
    let body = arguments.find_child(FUNCTION_KINDS).and_then(|function| function.find_field("body"));
    if arguments.find_child(&["object"]).is_some_and(|options| contains_any(options.text(), &["skip", "todo"])) {
        marker = Marker::Skipped;
    }
    let outer = node.parent().filter(|parent| parent.kind() == "await_expression").unwrap_or(node);
    (body.is_some() || name.is_string() && (marker == Marker::Skipped || arguments.named_children().count() > 1))
        .then_some(Definition {
            kind: kind?,
            name_range: strip_quotes(name),
            range: outer.range(),
            body_index: body.map(|body| body.index),
            marker,
        })
}

/// The outer attributes of a Rust item or statement, which the grammar stores as its preceding siblings.
pub(crate) struct RustAttributes {
    /// The offset of the first attribute, or of the item if it has none.
    pub start: usize,
    /// Without whitespace and without `#[` and `]`.
    texts: Vec<String>,
}

impl RustAttributes {
    pub fn read(item: Node) -> Self {
        let siblings = std::iter::successors(item.previous_sibling(), |sibling| sibling.previous_sibling());
        let attributes: Vec<Node> = siblings.take_while(|sibling| sibling.kind() == "attribute_item").collect();
        let to_text = |attribute: &Node| Some(attribute.named_children().next()?.text().split_whitespace().collect());
        Self {
            start: attributes.last().unwrap_or(&item).range().start,
            texts: attributes.iter().filter_map(to_text).collect(),
        }
    }

    fn has_name(&self, names: &[&str]) -> bool {
        let mut paths = self.texts.iter().filter_map(|text| text.split(['(', '=']).next());
        paths.any(|path| path.rsplit("::").next().is_some_and(|name| names.contains(&name)))
    }

    pub fn is_test(&self) -> bool {
        self.has_name(&["test", "rstest", "test_case"])
    }

    /// The item is compiled only for tests.
    pub fn is_test_only(&self) -> bool {
        self.texts.iter().any(|text| text == "cfg(test)" || text.starts_with("cfg(all(test,"))
    }

    /// The item may be excluded from a build for tests.
    pub fn is_conditional(&self) -> bool {
        self.texts.iter().any(|text| text.starts_with("cfg") && text != "cfg(test)")
    }

    fn get_marker(&self) -> Marker {
        let has_conditional = |name| self.texts.iter().any(|text| text.starts_with("cfg_attr") && text.contains(name));
        if self.has_name(&["ignore"]) || has_conditional(",ignore") {
            Marker::Skipped
        } else if self.has_name(&["should_panic"]) || has_conditional(",should_panic") {
            Marker::ExpectsFailure
        } else {
            mark_conditional_if(self.is_conditional())
        }
    }
}

pub(crate) fn read_rust(node: Node) -> Option<Definition> {
    let attributes = node.has_kind(&["function_item", "mod_item"]).then(|| RustAttributes::read(node))?;
    let kind = if node.kind() == "mod_item" { DefinitionKind::Group } else { select_kind(attributes.is_test()) };
    let is_async_helper = kind == DefinitionKind::Function && node.find_child(&["function_modifiers"]).is_some();
    let marker = attributes.get_marker().max(mark_conditional_if(is_async_helper));
    Some(Definition { range: attributes.start..node.range().end, ..Definition::from_fields(node, kind, marker)? })
}

pub(crate) fn read_go(node: Node) -> Option<Definition> {
    let name = node.has_kind(&["function_declaration", "method_declaration"]).then(|| node.find_field("name"))??.text();
    // An example without an `Output:` comment is compiled but never run.
    let is_test = name.strip_prefix("Test").is_some_and(|rest| rest != "Main" && !rest.starts_with(char::is_lowercase))
        || name.starts_with("Example") && node.text().contains("utput:");
    Definition::from_fields(node, select_kind(is_test), mark_conditional_if(node.kind() == "method_declaration"))
}

pub(crate) fn read_java(node: Node) -> Option<Definition> {
    if !node.has_kind(&["method_declaration", "class_declaration"]) {
        return None;
    }
    let modifiers = node.find_child(&["modifiers"]).map_or("", Node::text);
    let marker = if contains_any(modifiers, &["Disabled", "@Ignore", "enabled = false"]) {
        Marker::Skipped
    } else if modifiers.contains("(expected") {
        Marker::ExpectsFailure
    } else {
        mark_conditional_if(contains_any(modifiers, &["@Enabled", "@Tag", "@Category", "@Parameterized", "abstract"]))
    };
    if node.kind() == "class_declaration" {
        return Definition::from_fields(node, DefinitionKind::Group, marker);
    }
    let annotations = node.find_child(&["modifiers"]).into_iter().flat_map(Node::named_children);
    let has_test_annotation =
        annotations.filter_map(|annotation| annotation.find_field("name")).any(|name| name.text().ends_with("Test"));
    let superclass = node.parent().and_then(Node::parent).and_then(|class| class.find_field("superclass"));
    let is_junit3_test = node.find_field("name")?.text().starts_with("test")
        && superclass.is_some_and(|superclass| superclass.text().ends_with("TestCase"));
    Definition::from_fields(node, select_kind(has_test_annotation || is_junit3_test), marker)
}

pub(crate) fn read_ruby(node: Node) -> Option<Definition> {
    if node.has_kind(&["class", "module"]) {
        return Definition::from_fields(node, DefinitionKind::Group, mark_conditional_if(node.kind() == "module"));
    }
    if node.has_kind(&["method"]) {
        let is_test = node.find_field("name")?.text().starts_with("test_");
        return Definition::from_fields(node, select_kind(is_test), Marker::None);
    }
    let call = Call::read(node).filter(|call| matches!(call.receiver, "" | "RSpec"))?;
    let kind = match call.get_name() {
        "it" | "xit" | "specify" | "test" | "example" | "scenario" => DefinitionKind::Test,
        "describe" | "xdescribe" | "context" | "xcontext" | "feature" => DefinitionKind::Group,
        _ => return None,
    };
    let block = node.find_field("block")?;
    let arguments = call.list_arguments();
    let metadata = arguments.get(1..).unwrap_or_default();
    let is_skipped = call.get_name().starts_with('x')
        || metadata.iter().any(|argument| contains_any(argument.text(), &["skip", "pending"]));
    Some(Definition {
        kind,
        name_range: arguments.first().map_or(node.range().start..node.range().start, |name| strip_quotes(name.node)),
        range: node.range(),
        body_index: block.find_field("body").map(|body| body.index),
        marker: if is_skipped { Marker::Skipped } else { mark_conditional_if(!metadata.is_empty()) },
    })
}

/// `main` is a test too, because a C test is often a whole program.
pub(crate) fn read_c(node: Node) -> Option<Definition> {
    let declarator = node.has_kind(&["function_definition"]).then(|| node.find_field("declarator"))??;
    let name = std::iter::successors(Some(declarator), |declarator| declarator.find_field("declarator")).last()?;
    let is_main = name.text() == "main";
    Some(Definition {
        kind: select_kind(is_main || name.text().starts_with("test")),
        name_range: name.range(),
        range: node.range(),
        body_index: node.find_field("body").map(|body| body.index),
        marker: mark_conditional_if(name.text().starts_with("test")),
    })
}

pub(crate) fn read_shell(node: Node) -> Option<Definition> {
    let body = node.has_kind(&["function_definition"]).then(|| node.find_field("body"))??;
    let definition = Definition::from_fields(node, DefinitionKind::Function, Marker::None)?;
    let header = node.file.text.get(node.range().start..body.range().start)?;
    let Some(title) = header.strip_prefix("@test ") else { return Some(definition) };
    let name_start = body.range().start - title.trim_start_matches([' ', '"', '\'']).len();
    let name_range = name_start..name_start + title.trim_matches([' ', '"', '\'']).len();
    Some(Definition { kind: DefinitionKind::Test, name_range, ..definition })
}
