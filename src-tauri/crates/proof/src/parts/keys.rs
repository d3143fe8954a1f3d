//! Compares the keys of JSON and TOML manifests by value, and restores them without reformatting the other keys.

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstObject, CstObjectProp, CstRootNode};
use serde_json::{Value, json};
use toml_edit::{DocumentMut, Item, TableLike};

pub fn find_changes(keys: &[String], sealed: Option<Value>, current: Option<Value>) -> Vec<String> {
    // The agent must be able to repair a manifest that did not parse at the seal.
    let Some(sealed) = sealed else { return Vec::new() };
    let current = current.unwrap_or_default();
    let is_changed = |key: &&String| sealed.pointer(&format!("/{key}")) != current.pointer(&format!("/{key}"));
    keys.iter().filter(is_changed).cloned().collect()
}

pub fn parse_json(text: &str) -> Option<Value> {
    if text.trim().is_empty() { Some(json!({})) } else { serde_json::from_str(text).ok() }
}

pub fn parse_toml(text: &str) -> Option<Value> {
    Some(convert_toml_to_json(text.parse::<DocumentMut>().ok()?.as_item()))
}

/// Discards the formatting, so that two spellings of a value compare equal.
fn convert_toml_to_json(item: &Item) -> Value {
    if let Some(table) = item.as_table_like() {
        return table.iter().map(|(key, item)| (key, convert_toml_to_json(item))).collect();
    }
    match item.clone().into_value() {
        Ok(toml_edit::Value::Array(values)) => {
            values.into_iter().map(|value| convert_toml_to_json(&Item::Value(value))).collect()
        }
        Ok(toml_edit::Value::String(text)) => json!(text.value()),
        Ok(scalar) => json!(scalar.to_string().split('#').next().map(str::trim)),
        Err(_) => Value::Null,
    }
}

/// Splits a JSON pointer without its leading `/` into unescaped names.
fn split_key(key: &str) -> Vec<String> {
    key.split('/').map(|name| name.replace("~1", "/").replace("~0", "~")).collect()
}

pub fn restore_json_keys(keys: &[String], sealed: &str, current: &str) -> Option<String> {
    let sealed_value = parse_json(sealed)?;
    // `CstRootNode` accepts comments and trailing commas, which npm rejects.
    parse_json(current)?;
    let document = CstRootNode::parse(current, &ParseOptions::default()).ok()?;
    for key in keys {
        let mut names = split_key(key);
        let name = names.pop()?;
        let mut object = document.object_value_or_create()?;
        for parent_name in &names {
            object = match find_properties(&object, parent_name).pop() {
                Some(property) => property.object_value_or_set(),
                None => object.object_value_or_set(parent_name),
            };
        }
        set_json_property(&object, &name, sealed_value.pointer(&format!("/{key}")));
    }
    // A new file that had only frozen keys is removed.
    Some(document.to_string()).filter(|text| !sealed.is_empty() || parse_json(text) != Some(json!({})))
}

/// JSON allows duplicate names. npm and `serde_json` use the last.
fn find_properties(object: &CstObject, name: &str) -> Vec<CstObjectProp> {
    object.properties().into_iter().filter(|property| property.decoded_name().as_deref() == Some(name)).collect()
}

/// Sets or removes `object[name]`, and edits only the nested properties that differ from `value`.
fn set_json_property(object: &CstObject, name: &str, value: Option<&Value>) {
    let mut properties = find_properties(object, name);
    let Some(value) = value else { return properties.into_iter().for_each(CstObjectProp::remove) };
    let Some(property) = properties.pop() else { return drop(object.append(name, convert_json_to_cst(value))) };
    if let Some((nested, members)) = property.object_value().zip(value.as_object()) {
        let current_names = nested.properties().into_iter().filter_map(|property| property.decoded_name());
        for name in members.keys().cloned().chain(current_names) {
            set_json_property(&nested, &name, members.get(&name));
        }
    } else if property.value().and_then(|node| node.to_serde_value()).as_ref() != Some(value) {
        property.set_value(convert_json_to_cst(value));
    }
}

fn convert_json_to_cst(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(*flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(elements) => CstInputValue::Array(elements.iter().map(convert_json_to_cst).collect()),
        Value::Object(members) => CstInputValue::Object(
            members.iter().map(|(name, value)| (name.clone(), convert_json_to_cst(value))).collect(),
        ),
    }
}

pub fn restore_toml_keys(keys: &[String], sealed: &str, current: &str) -> Option<String> {
    let sealed_document = sealed.parse::<DocumentMut>().ok()?;
    let mut document = current.parse::<DocumentMut>().ok()?;
    for key in keys {
        let names = split_key(key);
        let sealed_item = names.iter().try_fold(sealed_document.as_item(), |item, name| item.get(name));
        set_toml_path(document.as_table_mut(), &names, sealed_item)?;
    }
    Some(document.to_string())
}

/// Sets or removes the item at `names`, and removes the parent tables that this leaves empty.
fn set_toml_path(table: &mut dyn TableLike, names: &[String], item: Option<&Item>) -> Option<()> {
    let (name, nested_names) = names.split_first()?;
    if nested_names.is_empty() {
        set_toml_item(table, name, item);
        return Some(());
    }
    if !table.contains_key(name) {
        let mut parent = toml_edit::Table::new();
        parent.set_implicit(true);
        table.insert(name, Item::Table(parent));
    }
    let nested = table.get_mut(name)?.as_table_like_mut()?;
    set_toml_path(nested, nested_names, item)?;
    if nested.is_empty() {
        table.remove(name);
    }
    Some(())
}

/// Sets or removes `table[name]`, and edits only the nested items that differ from `item`.
fn set_toml_item(table: &mut dyn TableLike, name: &str, item: Option<&Item>) {
    let Some(item) = item else { return drop(table.remove(name)) };
    if !table.contains_key(name) {
        return drop(table.insert(name, item.clone()));
    }
    let Some(current) =
        table.get_mut(name).filter(|current| convert_toml_to_json(current) != convert_toml_to_json(item))
    else {
        return;
    };
    if let Some((nested, members)) = current.as_table_like_mut().zip(item.as_table_like()) {
        let names: Vec<String> = members.iter().chain(nested.iter()).map(|(name, _)| name.to_owned()).collect();
        names.iter().for_each(|name| set_toml_item(nested, name, members.get(name)));
    } else if current.is_value() && item.is_value() {
        // `insert` would discard the comment above the key.
        *current = item.clone();
    } else {
        table.insert(name, item.clone());
    }
}
