//! Extracts the text of messages and tool calls. Every agent's parser uses it.

use std::borrow::Cow;

use crate::json::Value;

/// The decoded prefix of a command. Recall stores less, but redaction needs the whole of a secret.
pub const MAX_DECODED_COMMAND_BYTES: usize = 600;

/// The input fields that describe a call to a tool other than the shell.
const DESCRIPTIVE_INPUT_NAMES: [&str; 10] =
    ["description", "task_name", "skill", "pattern", "query", "url", "file_path", "filePath", "notebook_path", "path"];

/// Joins the text parts of `content`, a string or an array of parts, after applying `filter_part` to each.
pub fn join_text_parts<'a>(
    content: Value<'a>,
    filter_part: impl Fn(Cow<'a, str>) -> Option<Cow<'a, str>>,
) -> Cow<'a, str> {
    let parts = content.iter_elements().map(|part| part.get("text"));
    let texts = std::iter::once(content).chain(parts).filter(|part| part.is_string()).map(Value::decode_text);
    texts.filter_map(filter_part).reduce(|joined, next| format!("{joined}\n{next}").into()).unwrap_or_default()
}

/// Returns the name of the tag at the start of `text`.
pub fn parse_opening_tag(text: &str) -> Option<&str> {
    let rest = text.trim_start().strip_prefix('<')?;
    let name =
        &rest[..rest.find(|character: char| !character.is_ascii_alphanumeric() && !matches!(character, '-' | '_'))?];
    (!name.is_empty()).then_some(name)
}

/// Returns the text between `<tag>` and `</tag>`.
pub fn extract_tag_content<'a>(text: &'a str, tag: &str) -> Option<&'a str> {
    Some(text.split_once(&format!("<{tag}>"))?.1.split_once(&format!("</{tag}>"))?.0)
}

/// Removes the leading elements whose tag satisfies `is_context_tag`. Returns `None` if the last one is not closed.
pub fn strip_leading_elements<'a>(text: Cow<'a, str>, is_context_tag: impl Fn(&str) -> bool) -> Option<Cow<'a, str>> {
    let mut rest = &*text;
    while let Some(tag) = parse_opening_tag(rest).filter(|tag| is_context_tag(tag)) {
        rest = rest.split_once(&format!("</{tag}>"))?.1.trim_start();
    }
    match rest.len() {
        0 => None,
        length if length == text.len() => Some(text),
        _ => Some(rest.to_owned().into()),
    }
}

/// Removes the opening and closing tags named `tag`, with their attributes, and retains the text between them.
pub fn remove_tags<'a>(mut text: Cow<'a, str>, tag: &str) -> Cow<'a, str> {
    if !text.contains(tag) {
        return text;
    }
    for prefix in [format!("<{tag}"), format!("</{tag}")] {
        let mut parts = text.split(&prefix);
        let mut result = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            match part.split_once('>') {
                Some((attributes, rest)) if !attributes.contains(['\n', '<']) => result.push_str(rest),
                _ => result.extend([&prefix, part]),
            }
        }
        text = result.trim().to_owned().into();
    }
    text
}

/// Formats `command`, which is a string or an argument array.
pub fn format_shell_command(command: Value<'_>) -> Option<Cow<'_, str>> {
    if command.is_string() {
        return Some(command.decode_text_prefix(MAX_DECODED_COMMAND_BYTES));
    }
    let mut arguments: Vec<_> =
        command.iter_elements().map(|argument| argument.decode_text_prefix(MAX_DECODED_COMMAND_BYTES)).collect();
    match &arguments[..] {
        [] => None,
        [_, flag, _] if matches!(&**flag, "-c" | "-lc" | "-Command") => arguments.pop(),
        _ => Some(arguments.join(" ").into()),
    }
}

/// Summarises a tool call: the command for a shell, otherwise the tool's `name` and its descriptive inputs.
pub fn format_tool_call<'a>(name: &str, input: Value<'a>) -> Cow<'a, str> {
    format_shell_command(input.get("command")).or_else(|| format_shell_command(input.get("cmd"))).unwrap_or_else(|| {
        let join_strings = |values: &mut dyn Iterator<Item = Value<'a>>| {
            let texts = values
                .filter(|value| value.is_string())
                .map(|value| value.decode_text_prefix(MAX_DECODED_COMMAND_BYTES));
            texts.take(4).collect::<Vec<_>>().join(" ")
        };
        let description = join_strings(&mut DESCRIPTIVE_INPUT_NAMES.iter().map(|name| input.get(name)));
        let details = if description.is_empty() { join_strings(&mut input.iter_member_values()) } else { description };
        format!("{name} {details}").into()
    })
}
