//! Parses Makefiles and justfiles as far as is needed to list what a target runs.
//!
//! Nothing is evaluated: both branches of a conditional are read, and function calls stay unexpanded.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// The variable that selects the target of a `make` with no operand.
pub const DEFAULT_GOAL: &str = ".DEFAULT_GOAL";

const MAX_FILE_COUNT: usize = 64;
/// The limit for one line, which also ends the expansion of a variable that refers to itself.
const MAX_EXPANSION_COUNT: usize = 64;
const MAX_VALUE_BYTES: usize = 64 << 10;

const PREDEFINED_VARIABLES: [(&str, &str); 3] = [("MAKE", "make"), ("RM", "rm -f"), ("CURDIR", "$$PWD")];
const CONDITIONAL_DIRECTIVES: &[&str] = &["ifeq", "ifneq", "ifdef", "ifndef", "else", "endif"];
const INCLUDE_DIRECTIVES: &[&str] = &["include", "-include", "sinclude", "import", "import?"];

/// Returns the resolved path and the text of an included file.
type IncludeReader<'a> = &'a dyn Fn(&str) -> Option<(String, String)>;

#[derive(Debug, Default)]
pub struct Makefile {
    paths: Vec<String>,
    variables: BTreeMap<String, String>,
    /// Variables set on the command line, which take precedence over `variables`.
    overrides: BTreeMap<String, String>,
    rules: BTreeMap<String, Rule>,
    first_target: Option<String>,
}

/// All the definitions of one target, merged.
#[derive(Debug, Default)]
pub struct Rule {
    /// The target, or the pattern, as the Makefile names it.
    pub name: String,
    pub prerequisites: Vec<String>,
    /// Recipe lines, before variable expansion.
    recipe: Vec<String>,
    /// The byte range of each header and recipe line, in the file that contains the line.
    line_ranges: Vec<Range<usize>>,
}

impl Makefile {
    /// Parses one file, without following its `include` directives.
    pub fn parse(text: &str) -> Self {
        let mut makefile = Self::new(&[]);
        makefile.add_text(text, &|_| None);
        makefile
    }

    pub(crate) fn load(files: &[&str], overrides: &[(&str, &str)], read_include: IncludeReader) -> Self {
        let mut makefile = Self::new(overrides);
        files.iter().for_each(|file| makefile.add_file(file, read_include));
        makefile
    }

    fn new(overrides: &[(&str, &str)]) -> Self {
        let to_owned = |&(name, value): &(&str, &str)| (name.to_owned(), value.to_owned());
        Self {
            variables: PREDEFINED_VARIABLES.iter().map(to_owned).collect(),
            overrides: overrides.iter().map(to_owned).collect(),
            ..Self::default()
        }
    }

    /// The loaded files: the main one, then those that it includes.
    pub fn paths(&self) -> &[String] {
        &self.paths
    }

    /// Returns the value of `.DEFAULT_GOAL`, or else the first target.
    pub fn get_default_goal(&self) -> Option<String> {
        let explicit_goal = self.get_variable(DEFAULT_GOAL).map(|goal| self.expand_variables(goal));
        explicit_goal.filter(|goal| !goal.is_empty()).or_else(|| self.first_target.clone())
    }

    /// Returns the rule for `target`, or else a pattern rule with a literal prefix, such as `test-%`.
    pub fn find_rule(&self, target: &str) -> Option<&Rule> {
        self.rules.get(target).or_else(|| {
            self.rules.values().find(|rule| {
                rule.name.split_once('%').is_some_and(|(prefix, suffix)| {
                    !prefix.is_empty() && target.strip_prefix(prefix).is_some_and(|rest| rest.ends_with(suffix))
                })
            })
        })
    }

    /// Returns the rule for `target` and, once each, the rules of its transitive prerequisites.
    pub fn list_required_rules(&self, target: &str) -> Vec<&Rule> {
        let mut rules = Vec::new();
        let mut visited_names = BTreeSet::new();
        let mut pending_targets = vec![target];
        while let Some(target) = pending_targets.pop() {
            if let Some(rule) = self.find_rule(target).filter(|rule| visited_names.insert(&rule.name)) {
                pending_targets.extend(rule.prerequisites.iter().map(String::as_str));
                rules.push(rule);
            }
        }
        rules
    }

    /// Returns the shell code of each recipe line of `rule`. `make` starts a separate shell for each.
    pub fn list_commands(&self, rule: &Rule) -> Vec<String> {
        let to_shell_code = |line: &String| {
            let expanded = self.expand_variables(line);
            let command = expanded.trim_start_matches(['@', '-', '+', ' ', '\t']);
            command.replace("$(shell ", "$(").replace("$$", "$")
        };
        rule.recipe.iter().map(to_shell_code).collect()
    }

    /// Returns the byte ranges of the header and recipe lines of the rule `name`. Use it on a value from [`Self::parse`].
    pub fn get_line_ranges(&self, name: &str) -> &[Range<usize>] {
        self.rules.get(name).map_or(&[], |rule| &rule.line_ranges)
    }

    fn add_file(&mut self, name: &str, read_include: IncludeReader) {
        let is_new = |(path, _): &(String, String)| !self.paths.contains(path) && self.paths.len() < MAX_FILE_COUNT;
        if let Some((path, text)) = read_include(name).filter(is_new) {
            self.paths.push(path);
            self.add_text(&text, read_include);
        }
    }

    fn add_text(&mut self, text: &str, read_include: IncludeReader) {
        let mut current_targets: Vec<String> = Vec::new();
        let mut lines = list_logical_lines(text).into_iter();
        while let Some((line, ranges)) = lines.next() {
            let statement = line.split('#').next().unwrap_or_default().trim();
            let (keyword, arguments) = statement.split_once([' ', '\t']).unwrap_or((statement, ""));
            // A justfile indents recipes with spaces.
            let is_recipe = line.starts_with(['\t', ' ']) && !current_targets.is_empty();
            if statement.is_empty() || !line.starts_with('\t') && CONDITIONAL_DIRECTIVES.contains(&keyword) {
                continue;
            } else if is_recipe {
                self.extend_rules(&current_targets, &[], line.trim(), &ranges);
                continue;
            }
            current_targets.clear();
            if keyword == "define" {
                let body = lines.by_ref().map(|(line, _)| line).take_while(|line| line.trim() != "endef");
                let body: Vec<String> = body.map(|line| line.trim().trim_start_matches('@').to_owned()).collect();
                self.variables.insert(arguments.trim_end_matches(['=', ':', ' ']).to_owned(), body.join("\n"));
            } else if INCLUDE_DIRECTIVES.contains(&keyword) && !arguments.contains([':', '=']) {
                for name in self.expand_variables(arguments).split_whitespace() {
                    self.add_file(name.trim_matches(['\'', '"']), read_include);
                }
            } else if let Some((name, operator, value)) = split_assignment(statement) {
                self.assign_variable(name, operator, value);
            } else if let Some((head, tail)) = split_rule_header(statement) {
                current_targets = self.add_rule(head, tail, &ranges);
            }
        }
    }

    fn assign_variable(&mut self, name: &str, operator: &str, value: &str) {
        let unquoted = value.strip_prefix('"').and_then(|value| value.strip_suffix('"'));
        let value = unquoted.filter(|value| !value.contains('"')).unwrap_or(value);
        if let Some(alias) = name.strip_prefix("alias ") {
            return self.extend_rules(&[alias.to_owned()], &[value.to_owned()], "", &[]);
        }
        let name = name.rsplit(' ').next().unwrap_or(name);
        let mut value = match (operator, self.variables.get(name)) {
            ("?", Some(_)) => return,
            ("+", Some(previous)) => format!("{previous} {value}"),
            (":" | "::", _) => self.expand_variables(value),
            _ => value.to_owned(),
        };
        value.truncate(value.floor_char_boundary(MAX_VALUE_BYTES));
        self.variables.insert(name.to_owned(), value);
    }

    /// Adds the rule `head: tail`, and returns its targets.
    fn add_rule(&mut self, head: &str, tail: &str, ranges: &[Range<usize>]) -> Vec<String> {
        let (prerequisites, inline_recipe) = tail.split_once(';').unwrap_or((tail, ""));
        let split_names = |text: &str| -> Vec<String> {
            let expanded = self.expand_variables(text);
            expanded.split_whitespace().map(|name| name.trim_matches(['@', '(', ')']).to_owned()).collect()
        };
        let targets = split_names(head);
        // `test: NAME = value` sets a target-specific variable, and defines no rule.
        let sets_variable = prerequisites.contains('=');
        let prerequisites = if sets_variable { Vec::new() } else { split_names(prerequisites) };
        if self.first_target.is_none() && !sets_variable {
            let can_be_default = |name: &&String| (!name.starts_with('.') || name.contains('/')) && !name.contains('%');
            self.first_target = targets.iter().find(can_be_default).cloned();
        }
        self.extend_rules(&targets, &prerequisites, inline_recipe.trim(), ranges);
        targets
    }

    fn extend_rules(&mut self, targets: &[String], prerequisites: &[String], command: &str, ranges: &[Range<usize>]) {
        for target in targets {
            let rule =
                self.rules.entry(target.clone()).or_insert_with(|| Rule { name: target.clone(), ..Rule::default() });
            rule.prerequisites.extend_from_slice(prerequisites);
            rule.recipe.extend((!command.is_empty()).then(|| command.to_owned()));
            rule.line_ranges.extend_from_slice(ranges);
        }
    }

    fn get_variable(&self, name: &str) -> Option<&String> {
        self.overrides.get(name).or_else(|| self.variables.get(name))
    }

    /// Expands `$(NAME)`, `${NAME}` and `{{name}}`. A reference to an undefined variable stays as written.
    fn expand_variables(&self, text: &str) -> String {
        let mut expanded = String::new();
        let mut rest = text.to_owned();
        for _ in 0..MAX_EXPANSION_COUNT {
            let references = [("$(", ")"), ("${", "}"), ("{{", "}}")].into_iter().filter_map(|(opener, closer)| {
                let offset = rest.find(opener)?;
                Some((offset, rest[offset + 2..].split_once(closer)?))
            });
            let Some((offset, (name, suffix))) = references.min_by_key(|(offset, _)| *offset) else { break };
            let value = self.get_variable(name.trim());
            expanded.push_str(&rest[..if value.is_some() { offset } else { offset + 2 }]);
            rest = value.map_or_else(|| rest[offset + 2..].to_owned(), |value| format!("{value}{suffix}"));
        }
        expanded + &rest
    }
}

/// Joins lines that end with a backslash. Each result has the byte ranges of its physical lines.
fn list_logical_lines(text: &str) -> Vec<(String, Vec<Range<usize>>)> {
    let mut lines: Vec<(String, Vec<Range<usize>>)> = Vec::new();
    let mut offset = text.len() - text.trim_start_matches('\u{feff}').len();
    let mut is_continued = false;
    for physical_line in text[offset..].split_inclusive('\n') {
        if !is_continued {
            lines.push(Default::default());
        }
        let content = physical_line.trim_end_matches(['\n', '\r']);
        is_continued = content.ends_with('\\');
        if let Some((line, ranges)) = lines.last_mut() {
            line.extend([content.strip_suffix('\\').map_or(content, str::trim_end), " "]);
            ranges.push(offset..offset + physical_line.len());
        }
        offset += physical_line.len();
    }
    lines
}

/// Splits `NAME := value` into the name with its modifiers, the operator without its `=`, and the value.
fn split_assignment(statement: &str) -> Option<(&str, &str, &str)> {
    let (left, value) = statement.split_once('=')?;
    let name = left.trim_end_matches([':', '?', '+', '!']);
    let operator = &left[name.len()..];
    let name = name.trim_end();
    // `test filter="":` is a just recipe with a default parameter.
    let has_modifier = ["export ", "override ", "alias ", "set "].iter().any(|modifier| name.starts_with(modifier));
    (!name.contains(':') && (has_modifier || !name.contains(' '))).then(|| (name, operator, value.trim()))
}

/// Splits a rule header at its first colon outside a variable reference and outside quotes.
fn split_rule_header(statement: &str) -> Option<(&str, &str)> {
    let mut depth = 0;
    let mut is_quoted = false;
    let offset = statement.find(|character| {
        depth += i32::from(matches!(character, '(' | '{' | '[')) - i32::from(matches!(character, ')' | '}' | ']'));
        is_quoted ^= matches!(character, '"' | '\'');
        character == ':' && depth == 0 && !is_quoted
    })?;
    Some((&statement[..offset], statement[offset..].trim_start_matches(':')))
}
