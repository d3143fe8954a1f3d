//! The dependency rules between crates, and between the top-level modules of a crate.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use longrun_testkit::get_repository_root;

/// The modules that each module uses.
type ModuleGraph = BTreeMap<String, BTreeSet<String>>;

#[test]
fn the_front_ends_depend_only_on_service_and_text() {
    for manifest_path in ["src-tauri/Cargo.toml", "src-tauri/crates/cli/Cargo.toml"] {
        let manifest: toml_edit::DocumentMut =
            fs::read_to_string(get_repository_root().join(manifest_path)).unwrap().parse().unwrap();
        let target_tables = manifest.get("target").and_then(|targets| targets.as_table()).into_iter().flatten();
        let tables = target_tables.map(|(_, table)| table).chain([manifest.as_item()]);
        let dependencies = tables.filter_map(|table| table.get("dependencies")?.as_table()).flatten();
        let names: BTreeSet<_> =
            dependencies.map(|(name, _)| name).filter(|name| name.starts_with("longrun")).collect();
        assert_eq!(names, ["longrun-service", "longrun-text"].into(), "{manifest_path}");
    }
}

#[test]
fn the_engine_crates_have_no_module_cycle() {
    for crate_name in ["model", "store", "runner", "service"] {
        let graph = read_module_graph(&get_repository_root().join("src-tauri/crates").join(crate_name).join("src"));
        assert!(graph.values().any(|dependencies| !dependencies.is_empty()), "no import was read in {crate_name}");
        assert_eq!(find_cyclic_modules(graph), ModuleGraph::new(), "in {crate_name}");
    }
}

#[test]
fn a_cycle_through_a_reexport_or_a_parent_path_is_detected() {
    let directory = tempfile::tempdir().unwrap();
    fs::create_dir(directory.path().join("b")).unwrap();
    for (path, source) in [
        ("lib.rs", "mod a;\nmod b;\nmod c;\nmod d;\npub use crate::c::{Other, Third};"),
        ("a.rs", "use crate::{Root, b::{self, d}};\n// crate::d"),
        ("b/mod.rs", "mod inner;"),
        ("b/inner.rs", "use super::a;\nfn f(_: crate::Third) {}"),
        ("c.rs", "use super::a::First;"),
        ("d.rs", "use crate::a;"),
    ] {
        fs::write(directory.path().join(path), source).unwrap();
    }
    let cycle = find_cyclic_modules(read_module_graph(directory.path()));
    assert_eq!(format!("{cycle:?}"), r#"{"a": {"b"}, "b": {"c"}, "c": {"a"}}"#);
}

/// Removes every module that uses none of the remaining ones, or that none of them uses.
fn find_cyclic_modules(mut graph: ModuleGraph) -> ModuleGraph {
    loop {
        let previous = graph.clone();
        graph.values_mut().for_each(|dependencies| dependencies.retain(|module| previous.contains_key(module)));
        graph.retain(|module, dependencies| {
            !dependencies.is_empty() && previous.values().any(|others| others.contains(module))
        });
        if graph == previous {
            return graph;
        }
    }
}

fn read_module_graph(source_directory: &Path) -> ModuleGraph {
    let root_source = read_source(&source_directory.join("lib.rs"));
    let mut graph = ModuleGraph::new();
    for entry in walkdir::WalkDir::new(source_directory).into_iter().map(Result::unwrap) {
        let path = entry.path().strip_prefix(source_directory).unwrap();
        let is_test = path.iter().any(|component| component == "tests" || component == "tests.rs");
        if path.extension().is_none_or(|extension| extension != "rs") || path == Path::new("lib.rs") || is_test {
            continue;
        }
        let module = path.iter().next().unwrap().to_str().unwrap().trim_end_matches(".rs");
        let depth = path.iter().count() - usize::from(path.ends_with("mod.rs"));
        let source = read_source(entry.path()).replace(&"super::".repeat(depth), "crate::");
        let names = source.split("crate::").skip(1).flat_map(parse_first_segments);
        let dependencies = names.map(|name| resolve_reexport(&root_source, name)).filter(|name| name != module);
        graph.entry(module.to_owned()).or_default().extend(dependencies);
    }
    graph
}

/// Reads a source file without its comment lines and its unit tests.
fn read_source(path: &Path) -> String {
    let source = fs::read_to_string(path).unwrap();
    let lines = source.lines().take_while(|line| *line != "mod tests {");
    lines.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n")
}

/// Returns the first segment of each path in the use tree at the start of `text`: `a` and `c` for `{a::{b}, c}`.
fn parse_first_segments(text: &str) -> Vec<&str> {
    let Some(group) = text.strip_prefix('{') else { return split_identifiers(text).take(1).collect() };
    let mut segments: Vec<_> = split_identifiers(group).take(1).collect();
    let mut depth = 0;
    for (offset, character) in group.char_indices() {
        let remainder = &group[offset + character.len_utf8()..];
        match character {
            '{' => depth += 1,
            '}' if depth == 0 => break,
            '}' => depth -= 1,
            ',' if depth == 0 && !remainder.trim_start().starts_with('}') => {
                segments.extend(split_identifiers(remainder).next());
            }
            _ => {}
        }
    }
    segments
}

fn split_identifiers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_alphanumeric() && character != '_').filter(|word| !word.is_empty())
}

/// Returns the module from which `lib.rs` imports `name`, or else `name` itself.
fn resolve_reexport(root_source: &str, name: &str) -> String {
    let imports = root_source.split(';').filter_map(|statement| Some(statement.split_once("use ")?.1));
    let mut paths = imports.map(|path| split_identifiers(path).filter(|word| *word != "crate").collect::<Vec<_>>());
    paths.find(|words| words.contains(&name)).map_or(name, |words| words[0]).to_owned()
}
