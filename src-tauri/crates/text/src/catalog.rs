//! Renders a [`Message`] from the Fluent files in `locales/`. Each file is parsed on first use.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource, FluentValue};

use crate::{Arg, Lang, Message, format_decimal, format_integer};

#[derive(rust_embed::Embed)]
#[folder = "../../../locales"]
struct Locales;

type Bundle = Arc<FluentBundle<FluentResource>>;

/// One name on each line. The window reads the same file.
const IDENTIFIER_ARGUMENTS: &str = include_str!("../../../../locales/identifier-arguments.txt");

pub(crate) fn render_message(message: &Message, attribute: Option<&str>, lang: Lang) -> Option<String> {
    let bundle = load_bundle(lang, message.key.split('-').next()?)?;
    let entry = bundle.get_message(&message.key)?;
    let pattern = match attribute {
        Some(name) => entry.get_attribute(name)?.value(),
        None => entry.value()?,
    };
    let mut args = FluentArgs::new();
    for (name, value) in &message.args {
        match value {
            Arg::Number(number) if IDENTIFIER_ARGUMENTS.lines().any(|line| line == name) => {
                args.set(name.as_str(), number.to_string())
            }
            Arg::Number(number) => args.set(name.as_str(), *number),
            Arg::Text(text) => args.set(name.as_str(), text.as_str()),
            Arg::Message(nested_message) => args.set(name.as_str(), nested_message.render(lang)),
        }
    }
    Some(bundle.format_pattern(pattern, Some(&args), &mut Vec::new()).into_owned())
}

fn load_bundle(lang: Lang, area: &str) -> Option<Bundle> {
    static BUNDLE_CACHE: Mutex<BTreeMap<String, Option<Bundle>>> = Mutex::new(BTreeMap::new());
    let file = format!("{}/{area}.ftl", lang.code());
    let mut cache = BUNDLE_CACHE.lock().unwrap_or_else(PoisonError::into_inner);
    cache.entry(file).or_insert_with_key(|file| parse_bundle(lang, file)).clone()
}

fn parse_bundle(lang: Lang, file: &str) -> Option<Bundle> {
    let source = String::from_utf8(Locales::get(file)?.data.into_owned()).ok()?;
    let mut bundle = FluentBundle::new_concurrent(vec![lang.code().parse().ok()?]);
    // Unicode isolation marks would corrupt the commands and paths that users copy.
    bundle.set_use_isolating(false);
    // `set_formatter` takes a function pointer, which cannot capture `lang`.
    bundle.set_formatter(Some(match lang {
        Lang::En => |value, _| format_number_value(value, Lang::En),
        Lang::Pt => |value, _| format_number_value(value, Lang::Pt),
        Lang::Es => |value, _| format_number_value(value, Lang::Es),
    }));
    bundle.add_resource_overriding(
        FluentResource::try_new(source).unwrap_or_else(|(partial_resource, _)| partial_resource),
    );
    Some(Arc::new(bundle))
}

/// Returns `None`, which selects Fluent's default format, unless `value` is a number.
fn format_number_value(value: &FluentValue, lang: Lang) -> Option<String> {
    let FluentValue::Number(number) = value else { return None };
    let is_count = number.value >= 0.0 && number.value.fract() == 0.0;
    Some(if is_count { format_integer(number.value as u64, lang) } else { format_decimal(number.value, lang) })
}
