//! Assigns each assertion, call and early exit of a file to the test or function that contains it, in one pass.

use std::collections::HashMap;
use std::ops::{Range, RangeInclusive};

use crate::assertions::{Assertion, Severity, StatementContext, is_assertion_call, read_assertion, read_comparison};
use crate::calls::Call;
use crate::control_flow::{ControlFlow, EarlyExit, is_always_evaluated, is_conditionally_compiled, read_early_exit};
use crate::definitions::{Definition, DefinitionKind, Marker, contains_any};
use crate::expected_values::Falsification;
use crate::tree::{Node, SourceFile};
use crate::{InjectedFailure, Language};

/// Text that makes the collection of every test in its file conditional.
#[rustfmt::skip]
const FILE_MARKERS: &[&str] = &[
    "pytestmark", "importorskip", "__test__", "load_tests", "go:build", "+build", "#![cfg", ".only(", "only:", "fit(",
    "fdescribe(", "focus:",
];
/// Functions that read a file or the source of an object.
const READ_FUNCTIONS: &[&str] = &[
    "open",
    "read",
    "read_text",
    "readFileSync",
    "readFile",
    "ReadFile",
    "read_to_string",
    "include_str",
    "readString",
    "grep",
];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TestDefinition {
    pub name: String,
    /// `name` after the names of the enclosing classes, modules and groups, joined by `::`.
    pub qualified_name: String,
    pub name_range: Range<usize>,
    /// From its first decorator or attribute to its end.
    pub range: Range<usize>,
    /// With its braces, where the language has them. Empty if the test has no body.
    pub body: Range<usize>,
    /// The lines of `range`, counted from 1.
    pub lines: RangeInclusive<usize>,
    /// It or an enclosing group has a skip marker, or its body calls a skip function.
    pub is_skipped: bool,
    /// It passes by failing, as with `#[should_panic]`.
    pub expects_failure: bool,
    /// A runner that loads the file may still not run it: it has a marker, or is defined in a branch or a function.
    pub is_conditional: bool,
    /// Its body cannot fail: it is empty, starts by returning, or only asserts constants.
    pub is_hollow: bool,
    /// It reads a source file as text.
    pub reads_source_text: bool,
    /// The number of assertions in its body, including those that cannot be falsified.
    pub assertion_count: usize,
    /// The assertions that can be falsified: its own, then one for each helper of the same file that it calls.
    pub assertions: Vec<Assertion>,
    /// Makes it fail as soon as it starts.
    pub injected_failure: Option<InjectedFailure>,
}

/// The top level of the file, or one definition.
#[derive(Default)]
pub(crate) struct Scope<'a> {
    definition: Option<Definition>,
    qualified_name: String,
    /// Includes the markers of the enclosing scopes.
    inherited_markers: Vec<Marker>,
    /// The offset after the first statement that can leave the scope without failing.
    pub exit_offset: Option<usize>,
    calls_skip: bool,
    assertion_count: usize,
    assertions: Vec<Assertion>,
    comparisons: Vec<Assertion>,
    /// The unqualified calls, each with whether it is certain to be executed.
    calls: Vec<(&'a str, bool)>,
    /// Its body has code other than constants and assertion functions.
    has_behavior: bool,
    reads_file: bool,
    names_source_file: bool,
}

/// What encloses a node, within its scope.
#[derive(Clone, Copy, Default)]
struct NodeContext {
    scope_index: usize,
    is_conditional: bool,
    is_in_closure: bool,
    is_branch: bool,
}

pub(crate) struct Outline<'a> {
    file: &'a SourceFile<'a>,
    /// The first is the top level.
    pub scopes: Vec<Scope<'a>>,
    /// The scope of each function. `None` for a name that several functions have.
    function_indices: HashMap<&'a str, Option<usize>>,
}

impl SourceFile<'_> {
    /// The tests are ordered by start offset.
    pub fn list_tests(&self) -> Vec<TestDefinition> {
        let outline = Outline::build(self);
        let has_file_marker = contains_any(self.text, FILE_MARKERS);
        let mut tests: Vec<TestDefinition> =
            outline.scopes.iter().filter_map(|scope| outline.create_test(scope)).collect();
        if self.language == Language::C && tests.len() > 1 {
            tests.retain(|test| test.name != "main");
        }
        let mut name_counts: HashMap<String, usize> = HashMap::new();
        tests.iter().for_each(|test| *name_counts.entry(test.qualified_name.clone()).or_default() += 1);
        for test in &mut tests {
            test.is_conditional |= has_file_marker || name_counts[&test.qualified_name] > 1;
        }
        tests
    }

    /// Lists the assertions that run when the file is executed as a script. If there are none, it lists the comparisons
    /// of a call with a literal, none of which is certain.
    pub fn list_script_assertions(&self) -> Vec<Assertion> {
        let outline = Outline::build(self);
        let assertions = outline.list_assertions(&outline.scopes[0]);
        if !assertions.is_empty() {
            return assertions;
        }
        let nested_assertions = outline.scopes.iter().flat_map(|scope| &scope.assertions);
        let comparisons = outline.scopes.iter().flat_map(|scope| &scope.comparisons);
        nested_assertions
            .chain(comparisons)
            .map(|assertion| Assertion { is_certain: false, ..assertion.clone() })
            .collect()
    }

    /// Describes the whole file as one test without a name, whose assertions are those of the script.
    pub fn describe_script_as_test(&self) -> TestDefinition {
        let assertions = self.list_script_assertions();
        let range = 0..self.text.len();
        TestDefinition {
            name: String::new(),
            qualified_name: String::new(),
            name_range: 0..0,
            lines: self.get_line_range(&range),
            body: range.clone(),
            range,
            is_skipped: false,
            expects_failure: false,
            is_conditional: true,
            is_hollow: false,
            reads_source_text: false,
            assertion_count: assertions.len(),
            assertions,
            injected_failure: None,
        }
    }

    /// Returns whether any statement of the file can end the process with exit code 0.
    pub fn may_exit_successfully(&self) -> bool {
        self.get_root().descendants().filter_map(read_early_exit).any(|(exit, _)| exit == EarlyExit::Termination)
    }
}

impl<'a> Outline<'a> {
    pub fn build(file: &'a SourceFile<'a>) -> Self {
        let mut outline = Self { file, scopes: vec![Scope::default()], function_indices: HashMap::new() };
        let control_flow = ControlFlow::new(file);
        let mut contexts: Vec<NodeContext> = Vec::new();
        for node in file.get_root().descendants() {
            let mut context = node.parent().map_or_else(NodeContext::default, |parent| contexts[parent.index]);
            context.is_conditional |=
                context.is_branch && !is_always_evaluated(node) || is_conditionally_compiled(node);
            context.is_branch = control_flow.is_branch(node);
            if let Some(definition) = node.is_named().then(|| (file.grammar.read_definition)(node)).flatten() {
                context = NodeContext { scope_index: outline.add_scope(definition, context), ..NodeContext::default() };
            } else if node.has_kind(file.grammar.closure_kinds) {
                let definition = outline.scopes[context.scope_index].definition.as_ref();
                let body_index = node.find_field("body").map(|body| body.index);
                let is_own_body = definition.is_some_and(|definition| definition.body_index == body_index);
                if !is_own_body && !control_flow.is_always_called(node) {
                    context.is_conditional = true;
                    context.is_in_closure = true;
                }
            }
            contexts.push(context);
        }
        // A helper can be defined after its callers, so the statements are read once every definition is known.
        outline.read_early_exits(&contexts);
        let has_errexit = file.language == Language::Shell && has_errexit(file.text);
        for node in file.get_root().descendants().filter(|node| node.is_named()) {
            outline.read_statement(node, contexts[node.index], has_errexit);
        }
        outline
    }

    fn add_scope(&mut self, mut definition: Definition, context: NodeContext) -> usize {
        let index = self.scopes.len();
        let parent = &self.scopes[context.scope_index];
        let is_in_function = parent.definition.as_ref().is_some_and(|parent| parent.kind != DefinitionKind::Group);
        if is_in_function && definition.kind == DefinitionKind::Test && self.file.language == Language::Python {
            definition.kind = DefinitionKind::Function;
        }
        let name = &self.file.text[definition.name_range.clone()];
        if definition.kind == DefinitionKind::Function {
            self.function_indices.entry(name).and_modify(|entry| *entry = None).or_insert(Some(index));
        }
        let position_marker = if context.is_conditional || is_in_function { Marker::Conditional } else { Marker::None };
        let mut inherited_markers = parent.inherited_markers.clone();
        for marker in [definition.marker, position_marker] {
            if marker != Marker::None && !inherited_markers.contains(&marker) {
                inherited_markers.push(marker);
            }
        }
        let separator = if parent.qualified_name.is_empty() { "" } else { "::" };
        let qualified_name = format!("{}{separator}{name}", parent.qualified_name);
        self.scopes.push(Scope { definition: Some(definition), qualified_name, inherited_markers, ..Scope::default() });
        index
    }

    fn read_early_exits(&mut self, contexts: &[NodeContext]) {
        let record_exit = |scope: &mut Scope, offset: usize| {
            scope.exit_offset = Some(scope.exit_offset.map_or(offset, |previous| previous.min(offset)));
        };
        let mut exits_caller = vec![false; self.scopes.len()];
        for node in self.file.get_root().descendants() {
            let context = contexts[node.index];
            if let Some((exit, offset)) = read_early_exit(node)
                && (exit != EarlyExit::Jump || !context.is_in_closure)
            {
                let scope = &mut self.scopes[context.scope_index];
                record_exit(scope, offset);
                scope.calls_skip |= exit == EarlyExit::Skip && is_skip_function(node);
                exits_caller[context.scope_index] |= exit != EarlyExit::Jump;
            }
        }
        for call in self.file.get_root().descendants().filter_map(Call::read) {
            if self.function_indices.get(call.get_name()).copied().flatten().is_some_and(|index| exits_caller[index]) {
                record_exit(&mut self.scopes[contexts[call.node.index].scope_index], call.node.range().end);
            }
        }
    }

    fn read_statement(&mut self, node: Node<'a>, context: NodeContext, has_errexit: bool) {
        let file = self.file;
        let scope = &mut self.scopes[context.scope_index];
        let definition = scope.definition.as_ref();
        if definition.is_some_and(|definition| definition.body_index.is_none_or(|index| node.index < index)) {
            return;
        }
        let is_test = definition.is_some_and(|definition| definition.kind == DefinitionKind::Test);
        let statement_context = StatementContext {
            has_errexit: is_test || has_errexit && definition.is_none(),
            is_in_c_main: file.language == Language::C && scope.qualified_name == "main",
        };
        let is_reached = !context.is_conditional && scope.exit_offset.is_none_or(|offset| node.range().start < offset);
        let create_assertion = |falsification: Falsification, is_certain: bool| Assertion {
            lines: file.get_line_range(&node.range()),
            edit: falsification.edit,
            changes_value: falsification.changes_value,
            sentinel: falsification.sentinel,
            is_certain,
        };
        let call = Call::read(node);
        let is_library_assertion = call.as_ref().is_some_and(is_assertion_call);
        let mut is_helper_call = false;
        if let Some(call) = &call {
            let name = call.get_name();
            is_helper_call = matches!(call.receiver, "" | "self" | "this") && self.function_indices.contains_key(name);
            scope.calls.extend(is_helper_call.then_some((name, is_reached)));
            scope.reads_file |= READ_FUNCTIONS.contains(&name) || name == "getsource";
            scope.names_source_file |= name == "getsource";
        }
        scope.names_source_file |= (node.is_string() || node.kind() == "word")
            && Language::detect(node.text().trim_matches(['"', '\'', '`']), "").is_some();
        scope.has_behavior |= is_helper_call || is_variable_reference(node);
        // A helper of the same file may give its arguments any meaning.
        let assertion = read_assertion(node, statement_context).filter(|_| !is_helper_call);
        scope.assertion_count += usize::from(assertion.is_some() || is_library_assertion);
        match assertion {
            Some((falsification, severity)) => {
                scope.assertions.push(create_assertion(falsification, is_reached && severity == Severity::Fatal));
            }
            None => scope.comparisons.extend(read_comparison(node).map(|change| create_assertion(change, false))),
        }
    }

    fn list_assertions(&self, scope: &Scope) -> Vec<Assertion> {
        let mut assertions = scope.assertions.clone();
        for (name, is_reached) in &scope.calls {
            let Some(helper) = self.function_indices[name].map(|index| &self.scopes[index]) else { continue };
            // Only the first is considered, so that the cost does not grow with the size of the helper.
            if let Some(assertion) = helper.assertions.first() {
                let is_plain = helper.definition.as_ref().is_some_and(|definition| definition.marker == Marker::None);
                assertions.push(Assertion {
                    is_certain: assertion.is_certain && *is_reached && is_plain,
                    ..assertion.clone()
                });
            }
        }
        assertions
    }

    fn create_test(&self, scope: &Scope) -> Option<TestDefinition> {
        let definition = scope.definition.as_ref().filter(|definition| definition.kind == DefinitionKind::Test)?;
        let body = definition.body_index.map(|index| self.file.get_node(index));
        let starts_by_returning = body
            .and_then(|body| body.list_statements().first().copied())
            .is_some_and(|statement| statement.text().trim_end_matches(';') == "return");
        let expects_failure = scope.inherited_markers.contains(&Marker::ExpectsFailure);
        Some(TestDefinition {
            name: self.file.text[definition.name_range.clone()].to_owned(),
            qualified_name: scope.qualified_name.clone(),
            name_range: definition.name_range.clone(),
            range: definition.range.clone(),
            body: body.map_or(definition.range.end..definition.range.end, Node::range),
            lines: self.file.get_line_range(&definition.range),
            is_skipped: scope.calls_skip || scope.inherited_markers.contains(&Marker::Skipped),
            expects_failure,
            is_conditional: !scope.inherited_markers.is_empty(),
            // The body of a JavaScript test can be a function that is defined elsewhere.
            is_hollow: starts_by_returning
                || !scope.has_behavior
                    && !expects_failure
                    && (body.is_some() || !self.file.language.is_javascript_family()),
            reads_source_text: scope.reads_file && scope.names_source_file,
            assertion_count: scope.assertion_count,
            assertions: self.list_assertions(scope),
            injected_failure: body.and_then(InjectedFailure::at_start_of_body),
        })
    }
}

/// Distinguishes a runner's own skip function from a helper or a product function whose name contains "skip".
fn is_skip_function(node: Node) -> bool {
    const RECEIVERS: &[&str] =
        &["", "t", "b", "self", "this", "pytest", "unittest", "test", "ctx", "Assume", "Assumptions"];
    Call::read(node).is_none_or(|call| {
        let name = call.get_name();
        name == "SkipTest"
            || RECEIVERS.contains(&call.receiver)
                && (name.starts_with("assume")
                    || matches!(
                        name,
                        "skip"
                            | "skipTest"
                            | "Skip"
                            | "Skipf"
                            | "SkipNow"
                            | "xfail"
                            | "importorskip"
                            | "pending"
                            | "todo"
                    ))
    })
}

/// Returns whether `node` is a name other than that of an assertion function or its library.
fn is_variable_reference(node: Node) -> bool {
    let name = node.text();
    node.has_kind(&["identifier", "constant", "instance_variable", "variable_name", "command_name"])
        && !name.starts_with("assert")
        && !matches!(name, "self" | "expect" | "t" | "to" | "eq" | "print" | "println" | "true" | ":")
}

fn has_errexit(script: &str) -> bool {
    let enables_errexit = |line: &str| {
        (line.starts_with("set ") || line.starts_with("#!"))
            && line.split(' ').any(|word| word == "errexit" || word.starts_with('-') && word.contains('e'))
    };
    script.lines().any(enables_errexit) && !script.contains("set +e")
}
