//! Finds placeholders that the user has not filled in, and distinguishes them from markup and generic types.

use super::recognise::list_unquoted_chars;
use crate::phrase_set::PhraseSet;
use crate::tokenizer::tokenize_flat;

/// Words that occur in angle brackets in real text: HTML elements, C++ headers and the markers that tools print.
static LITERAL_NAMES: PhraseSet = PhraseSet::new(
    "a, abbr, article, aside, audio, b, blockquote, body, br, button, canvas, caption, center, code, dd, del, details, dialog, div,
     dl, dt, em, embed, fieldset, figure, font, footer, form, h1, h2, h3, h4, h5, h6, head, header, hr, html, i, iframe, img,
     input, ins, kbd, label, legend, li, link, main, mark, meta, nav, noscript, object, ol, option, p, picture, pre, script,
     section, select, slot, small, span, strong, style, sub, summary, sup, svg, table, tbody, td, template, textarea, tfoot, th,
     thead, title, tr, u, ul, video, anonymous, empty, eof, lambda, locals, module, nil, none, null, redacted, stderr, stdin,
     stdout, undefined, unk, unknown",
);
/// Words in a command that show that it reads or prints markup.
static MARKUP_WORDS: PhraseSet =
    PhraseSet::new("html*, xhtml, xml*, svg, jsx, tsx, vue, svelte, rss, atom, csproj, plist, include, help, usage");

/// Returns the first placeholder that the user has not filled in: `<base>`, `…` or `___`.
pub(crate) fn find_placeholder(command: &str) -> Option<&str> {
    let read_angle_placeholder = |offset: usize| {
        let (name, _) = command[offset + 1..].split_once('>')?;
        let is_name = name.starts_with(char::is_alphabetic) && !name.ends_with([' ', '2']) || name == "...";
        (is_name && !name.contains(['|', '&', ';', '<']) && !command[..offset].ends_with('<'))
            .then(|| &command[offset..offset + name.len() + 2])
    };
    let find_in_url = || {
        command.find("://").and_then(|scheme_offset| {
            let url = command[scheme_offset..].split([' ', '"', '\'']).next()?;
            read_angle_placeholder(scheme_offset + url.find('<')?)
        })
    };
    let placeholder = list_unquoted_chars(command).find_map(|(offset, character)| match character {
        '<' => read_angle_placeholder(offset),
        '…' => Some("…"),
        '_' if command[offset..].starts_with("___") => Some("___"),
        ' ' if command[offset + 1..].split(' ').next() == Some("...") => Some("..."),
        _ => None,
    });
    placeholder.or_else(find_in_url).or_else(|| find_quoted_placeholder(command, command))
}

/// Returns the first placeholder in `text`, which is quoted in `command` or is its expected output.
pub(crate) fn find_quoted_placeholder<'a>(text: &'a str, command: &str) -> Option<&'a str> {
    let parse_angle_placeholder = |(offset, _): (usize, &str)| {
        let (name, _) = text[offset + 1..].split_once('>')?;
        let is_name = name.starts_with(char::is_alphabetic)
            && name.ends_with(char::is_alphanumeric)
            && name.chars().all(|character| character.is_alphanumeric() || " _-".contains(character));
        // `Vec<T>` is a type, and `\<word\>` and `(?<name>…)` are regular expressions. `v<version>` is a placeholder.
        let before = &text[..offset];
        let previous_word = before.rsplit(|character: char| !character.is_alphanumeric()).next().unwrap_or_default();
        let is_syntax = before.ends_with(['\\', '?', '<', ':']) || !matches!(previous_word, "" | "v");
        (is_name && !is_syntax && !is_markup(name, text, command)).then(|| &text[offset..offset + name.len() + 2])
    };
    let is_whole_literal = |placeholder: &&str| {
        text == *placeholder || ['"', '\''].iter().any(|quote| text.contains(&format!("{quote}{placeholder}{quote}")))
    };
    text.match_indices('<')
        .find_map(parse_angle_placeholder)
        .or_else(|| ["…", "___"].into_iter().find(is_whole_literal))
}

fn is_markup(name: &str, text: &str, command: &str) -> bool {
    let (tag, attributes) = name.split_once(' ').unwrap_or((name, ""));
    let is_component = tag.starts_with(char::is_uppercase) && tag.contains(char::is_lowercase);
    let has_markup_context = || [text, command].iter().any(|text| MARKUP_WORDS.occurs_in(&tokenize_flat(text)));
    text.contains(&format!("</{tag}"))
        || attributes.is_empty()
            && (is_component || LITERAL_NAMES.contains_word(&tag.to_lowercase()) || has_markup_context())
}
