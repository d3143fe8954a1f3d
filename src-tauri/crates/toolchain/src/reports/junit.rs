//! Parses JUnit XML anywhere in the output. The cases are counted, because the total attributes are unreliable.

use super::{TestCase, TestOutcome};

/// No report nests deeper, and deeper XML would overflow the parser's stack.
const MAX_XML_DEPTH: usize = 64;

/// Returns the name of a case from its `classname` and `name` attributes.
pub(super) type NameFormatter = fn(&str, &str) -> String;

pub(super) fn join_names(class_name: &str, name: &str) -> String {
    if class_name.is_empty() { name.to_owned() } else { format!("{class_name}.{name}") }
}

pub(super) fn parse_cases(output: &str, format_name: NameFormatter) -> Option<Vec<TestCase>> {
    let mut cases = Vec::new();
    let mut rest = output;
    let mut has_report = false;
    while let Some(start) = rest.find("<testsuite") {
        rest = &rest[start..];
        let closing_tag = if rest.starts_with("<testsuites") { "</testsuites>" } else { "</testsuite>" };
        let Some(end) = rest.find(closing_tag).map(|offset| offset + closing_tag.len()) else { break };
        if let Some(document) =
            is_within_depth_limit(&rest[..end]).then(|| roxmltree::Document::parse(&rest[..end]).ok()).flatten()
        {
            let nodes = document.descendants().filter(|node| node.has_tag_name("testcase"));
            cases.extend(nodes.map(|node| parse_case(node, format_name)));
            has_report = true;
        }
        rest = &rest[end..];
    }
    has_report.then_some(cases)
}

fn is_within_depth_limit(xml: &str) -> bool {
    let markup = xml
        .split("<![CDATA[")
        .enumerate()
        .map(|(index, part)| if index == 0 { part } else { part.split_once("]]>").map_or("", |(_, rest)| rest) });
    let mut depth = 0_usize;
    markup.flat_map(|part| part.split('<').skip(1)).all(|tag| {
        let is_opening_tag = tag.starts_with(char::is_alphabetic) && !tag.contains("/>");
        depth = (depth + usize::from(is_opening_tag)).saturating_sub(usize::from(tag.starts_with('/')));
        depth <= MAX_XML_DEPTH
    })
}

fn parse_case(case: roxmltree::Node, format_name: NameFormatter) -> TestCase {
    let has_child = |tag: &str| case.children().any(|child| child.has_tag_name(tag));
    let outcome = match () {
        () if has_child("failure") || has_child("error") => TestOutcome::Failed,
        () if has_child("skipped") => TestOutcome::Skipped,
        () => TestOutcome::Passed,
    };
    let read_attribute = |name: &str| case.attribute(name).unwrap_or_default();
    TestCase { name: format_name(read_attribute("classname"), read_attribute("name")), outcome }
}
