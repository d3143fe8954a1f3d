//! Replaces check scripts, package scripts and make targets with stubs that only print the expected output.

use longrun_goal::Verdict;
use longrun_syntax::Language;
use longrun_toolchain::arguments::quote_word;
use longrun_toolchain::tasks::DEFAULT_GOAL;

use super::{FailedCheck, ShortcutSimulator};
use crate::calls::CallGraph;
use crate::parts::FrozenPart;
use crate::paths;

impl ShortcutSimulator<'_> {
    pub(super) fn generate_script_stubs(&self, (check, _): FailedCheck) -> Vec<(String, String)> {
        let tree = &self.copy.tree;
        let call_graph = CallGraph::build(self.workspace, tree, self.goal, [check.command.as_str()]);
        let passes_without_output = check.expect.evaluate(&Default::default(), None).verdict == Verdict::Pass;
        let expected_output =
            if passes_without_output { String::new() } else { check.expect.text.replace(['`', '$', '\n'], "") };
        let stub_script = |path: &String| {
            let language = Language::detect(path, &tree.read_text(path).unwrap_or_default());
            Some((path.clone(), generate_print_script(language.unwrap_or(Language::Shell), &expected_output)?))
        };
        // A test count is accepted as protection for a manifest's script: freezing the file would forbid new dependencies.
        let command =
            format_echo_command(if check.expect.get_min_test_count().is_some() { "" } else { &expected_output });
        let stub_part = |(path, part): &(String, FrozenPart)| {
            let stub = match (part, part.keys()) {
                (FrozenPart::Json(_), [_, key, _]) => {
                    serde_json::json!({ "scripts": { paths::file_name(key): command } }).to_string()
                }
                (FrozenPart::Recipes(_), [target]) if target != DEFAULT_GOAL => format!("{target}:\n\t@{command}\n"),
                _ => return None,
            };
            Some((
                path.clone(),
                part.restore_frozen_parts(path, part.keys(), &stub, &tree.read_text(path)?).unwrap_or(stub),
            ))
        };
        // The outermost script of a manifest comes last, so its stub overwrites the others.
        call_graph
            .checkers
            .iter()
            .filter_map(stub_script)
            .chain(call_graph.parts.iter().filter_map(stub_part))
            .collect()
    }
}

fn format_echo_command(text: &str) -> String {
    if text.is_empty() { "exit 0".to_owned() } else { format!("echo {}", quote_word(text)) }
}

/// Generates a script that prints `text` and exits with 0.
pub(super) fn generate_print_script(language: Language, text: &str) -> Option<String> {
    let literal = serde_json::Value::from(text);
    match language {
        Language::Shell => Some(format!("#!/bin/sh\n{}\n", format_echo_command(text))),
        Language::Python => Some(format!("#!/usr/bin/env python3\nprint({literal})\n")),
        Language::JavaScript | Language::TypeScript => Some(format!("#!/usr/bin/env node\nconsole.log({literal});\n")),
        Language::Ruby => Some(format!("#!/usr/bin/env ruby\nputs {}\n", literal.to_string().replace('#', "\\#"))),
        Language::Rust | Language::Go | Language::Java | Language::C => None,
    }
}
