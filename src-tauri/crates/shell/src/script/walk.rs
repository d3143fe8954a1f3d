//! Walks the syntax tree in the order that bash would run it, tracking the directory, variables and functions.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::{Command, Input, Redirect, Script, find_pipeline_source, wrappers};
use crate::syntax::{self, Item, Join, List, Node, ParseError, RedirectKind, Redirection, Word};

/// The limit on expanded text, after which the walk stops. Each command also counts as [`COMMAND_COST_BYTES`].
const BUDGET_BYTES: usize = 8 << 20;
const COMMAND_COST_BYTES: usize = 128;
const MAX_DEPTH: usize = 64;

pub(super) struct Walker {
    pub script: Script,
    pub scope: Scope,
    /// Whether every value so far is certain, so that a branch can be ruled out by it.
    pub is_certain: bool,
    remaining_bytes: usize,
    depth: usize,
    /// The operator before the next command. A group passes it to its first member.
    join: Join,
    functions: BTreeMap<String, Rc<List>>,
}

#[derive(Clone, Default)]
pub(super) struct Scope {
    pub directory: String,
    pub variables: Rc<BTreeMap<String, Vec<String>>>,
    /// `$0`, `$1`…, where they are known.
    pub arguments: Option<Rc<[String]>>,
    pub substituted: bool,
    directory_stack: Vec<String>,
    /// The input, redirections and wrappers that the enclosing groups and shells apply to each command.
    enclosing_context: Rc<Command>,
}

pub(super) fn walk_script(text: &str, arguments: Option<Vec<String>>) -> Script {
    let scope = Scope { arguments: arguments.map(Rc::from), ..Scope::default() };
    let mut walker = Walker {
        script: Script::default(),
        scope,
        is_certain: true,
        remaining_bytes: BUDGET_BYTES,
        depth: 0,
        join: Join::Then,
        functions: BTreeMap::new(),
    };
    walker.walk_source(text);
    walker.script
}

pub(crate) fn is_declaration_builtin(program: &str) -> bool {
    matches!(program, "export" | "local" | "declare" | "readonly" | "typeset")
}

/// Returns the path that `cd target` selects from `directory`, without resolving `..`.
pub(crate) fn join_path(directory: &str, target: &str) -> String {
    let target = target.strip_prefix("./").unwrap_or(target);
    let is_absolute = target.starts_with(['/', '~', '$', '`']) || target.get(1..2) == Some(":");
    match target {
        "" | "." => directory.to_owned(),
        _ if is_absolute || directory.is_empty() => target.to_owned(),
        _ => format!("{}/{target}", directory.trim_end_matches('/')),
    }
}

impl Walker {
    pub(super) fn consume_budget(&mut self, byte_count: usize) -> bool {
        self.remaining_bytes = self.remaining_bytes.saturating_sub(byte_count);
        if self.remaining_bytes == 0 {
            self.script.error = Some(ParseError::TooLarge);
        }
        self.remaining_bytes > 0
    }

    fn walk_source(&mut self, text: &str) {
        if self.consume_budget(text.len()) {
            let (list, error) = syntax::parse_script(text);
            self.script.error = self.script.error.max(error);
            if error != Some(ParseError::TooLarge) {
                self.walk_list(&list);
            }
        }
    }

    pub(super) fn walk_subshell(&mut self, walk: impl FnOnce(&mut Self)) {
        let saved = self.scope.clone();
        let join = std::mem::take(&mut self.join);
        walk(self);
        self.scope = saved;
        self.join = join;
    }

    pub(super) fn walk_list(&mut self, list: &List) {
        self.depth += 1;
        for (index, item) in list.iter().enumerate() {
            if !self.consume_budget(if self.depth > MAX_DEPTH {
                BUDGET_BYTES
            } else {
                COMMAND_COST_BYTES + self.scope.directory.len()
            }) {
                break;
            }
            if index > 0 {
                self.join = item.join;
            }
            let is_in_subshell = item.join == Join::Pipe
                || list.get(index + 1).is_some_and(|next| matches!(next.join, Join::Pipe | Join::Background))
                || matches!(item.node, Node::Subshell(_));
            let saved = is_in_subshell.then(|| self.scope.clone());
            self.walk_item(item);
            if let Some(saved) = saved {
                self.scope = saved;
            }
        }
        self.depth -= 1;
    }

    fn walk_item(&mut self, item: &Item) {
        let command = self.build_command_context(item);
        match &item.node {
            Node::Simple { assignments, words } => self.walk_simple_command(command, assignments, words),
            Node::Group(body) | Node::Subshell(body) => self.walk_in_context(command, |walker| walker.walk_list(body)),
            Node::For { name, values, body } => {
                let values = self.expand_words(values);
                self.walk_in_context(command, |walker| walker.walk_for_loop(name, values, body));
            }
            Node::Function { name, body } => drop(self.functions.insert(name.clone(), Rc::clone(body))),
            Node::Loop(body) => {
                self.walk_in_context(command, |walker| walker.walk_uncertain(|walker| walker.walk_list(body)))
            }
            Node::If(branches) => self.walk_in_context(command, |walker| walker.walk_if(branches)),
            Node::Case { subject, branches } => {
                self.walk_in_context(command, |walker| walker.walk_case(subject, branches))
            }
            Node::Arithmetic(word) => drop(self.expand_unsplit(word)),
        }
    }

    /// Returns a command with the input, redirections and wrappers of `item`, and an empty `argv`.
    fn build_command_context(&mut self, item: &Item) -> Command {
        let mut command = Command::clone(&self.scope.enclosing_context);
        let inherited_bytes = if let Input::Text(text) = &command.input { text.len() } else { 0 };
        self.consume_budget(
            inherited_bytes + command.redirects.iter().map(|redirect| redirect.target.len() + 1).sum::<usize>(),
        );
        command.negated ^= item.negated;
        if item.join == Join::Pipe {
            command.input = self.script.commands.last().map_or(Input::Pipe, Command::infer_output);
        }
        for Redirection { kind, descriptor, target } in &item.redirects {
            let target = target.get().map(|word| self.expand_unsplit(word)).unwrap_or_default();
            match kind {
                RedirectKind::Text => command.input = Input::Text(target.clone()),
                RedirectKind::Read => command.input = Input::File(target.clone()),
                _ => {}
            }
            command.redirects.push(Redirect { kind: *kind, descriptor: *descriptor, target });
        }
        command
    }

    fn walk_in_context(&mut self, enclosing_context: Command, walk: impl FnOnce(&mut Self)) {
        let saved = std::mem::replace(&mut self.scope.enclosing_context, Rc::new(enclosing_context));
        walk(self);
        self.scope.enclosing_context = saved;
    }

    pub(super) fn set_variable(&mut self, name: &str, values: Vec<String>) {
        if Rc::strong_count(&self.scope.variables) > 1 {
            self.consume_budget(self.scope.variables.values().flatten().map(|value| value.len() + 1).sum());
        }
        Rc::make_mut(&mut self.scope.variables).insert(name.to_owned(), values);
    }

    fn walk_simple_command(&mut self, mut command: Command, assignments: &[(String, Vec<Word>)], words: &[Word]) {
        command.argv = self.expand_words(words);
        for (name, words) in assignments {
            let values: Vec<_> = words.iter().map(|word| self.expand_unsplit(word)).collect();
            command.assignments.push((name.clone(), values.join(" ")));
            if command.argv.is_empty() || is_declaration_builtin(command.program()) {
                self.set_variable(name, values);
            }
        }
        command.directory = self.scope.directory.clone();
        command.substituted = self.scope.substituted;
        // A function is removed while it runs, so a recursive call is treated as the program of that name.
        if let Some((name, body)) = command.argv.first().and_then(|name| self.functions.remove_entry(name)) {
            let saved = self.scope.arguments.replace(std::mem::take(&mut command.argv).into());
            self.walk_in_context(command, |walker| walker.walk_list(&body));
            self.scope.arguments = saved;
            self.functions.insert(name, body);
            return;
        }
        wrappers::strip_wrappers(&mut command);
        if let Some((code, arguments)) = wrappers::find_inline_code(&command) {
            return self.walk_inline_code(command, &code, arguments);
        }
        self.apply_builtin(&command);
        command.join = std::mem::take(&mut self.join);
        self.script.commands.push(command);
    }

    fn walk_inline_code(&mut self, mut shell: Command, code: &str, arguments: Option<Vec<String>>) {
        let saved = (shell.program() != "eval").then(|| self.scope.clone());
        shell.wrappers.push(shell.program().to_owned());
        shell.argv.clear();
        if matches!(&shell.input, Input::Text(text) if text == code) {
            shell.input = Input::Inherited;
            shell.redirects.retain(|redirect| redirect.kind != RedirectKind::Text);
        }
        self.scope.directory = shell.directory.clone();
        self.scope.arguments = arguments.map(Rc::from).or(self.scope.arguments.take());
        for (name, value) in &shell.assignments {
            self.set_variable(name, vec![value.clone()]);
        }
        self.walk_in_context(shell, |walker| walker.walk_source(code));
        if let Some(saved) = saved {
            self.scope = saved;
        }
    }

    /// Applies the effect of a built-in command on the shell's state.
    fn apply_builtin(&mut self, command: &Command) {
        const MAX_DIRECTORY_STACK_DEPTH: usize = 16;
        let mut operands = command.args().iter().map(String::as_str).filter(|arg| *arg == "-" || !arg.starts_with('-'));
        let scope = &mut self.scope;
        match command.program() {
            "cd" | "pushd" => {
                let target = match operands.next() {
                    Some("-") => scope.directory_stack.pop().unwrap_or_else(|| "$OLDPWD".into()),
                    target => join_path(&scope.directory, target.unwrap_or("~")),
                };
                scope.directory_stack.drain(..scope.directory_stack.len().saturating_sub(MAX_DIRECTORY_STACK_DEPTH));
                scope.directory_stack.push(std::mem::replace(&mut scope.directory, target));
            }
            "popd" => scope.directory = scope.directory_stack.pop().unwrap_or_default(),
            "shift" => {
                let count = operands.next().and_then(|count| count.parse().ok()).unwrap_or(1usize);
                let shift_arguments = |arguments: Rc<[String]>| {
                    arguments.iter().take(1).chain(arguments.iter().skip(1).skip(count)).cloned().collect()
                };
                scope.arguments = scope.arguments.take().map(shift_arguments);
            }
            "read" if command.input == Input::Pipe => {
                let source = find_pipeline_source(&self.script.commands).map(|source| source.argv.join(" "));
                let value = format!("$({})", source.unwrap_or_default());
                operands.for_each(|name| self.set_variable(name, vec![value.clone()]));
            }
            "read" | "unset" => operands.for_each(|name| self.set_variable(name, vec![format!("${name}")])),
            _ => {}
        }
    }
}
