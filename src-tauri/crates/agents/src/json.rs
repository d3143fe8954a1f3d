//! Accessors for the agents' JSON messages, which return a default for a missing or mistyped field.

use serde_json::Value;

pub(crate) fn get_str(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub(crate) fn get_count(value: &Value) -> u64 {
    value.as_u64().unwrap_or_default()
}

/// Returns the first of `names` that is not a count in `object`.
pub(crate) fn find_missing_count<'a>(object: &Value, names: &[&'a str]) -> Option<&'a str> {
    names.iter().copied().find(|name| !object[name].is_u64())
}

pub(crate) fn iter_array(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

pub(crate) fn iter_object_values(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_object().into_iter().flat_map(|object| object.values())
}
