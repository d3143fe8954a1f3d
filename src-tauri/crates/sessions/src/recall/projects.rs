//! Resolves a project filter, which is a path or the name of a directory, to paths.

use std::path::{Path, PathBuf};

use rusqlite::Connection;

use super::database::IndexResult;

/// Lists the id and path of every working directory in the index.
pub fn list_directories(connection: &Connection) -> IndexResult<Vec<(i64, String)>> {
    let mut statement = connection.prepare("SELECT id, path FROM folders")?;
    Ok(statement.query_map([], |row| row.try_into())?.collect::<Result<_, _>>()?)
}

/// Returns the absolute and canonical forms of a path, or the `known_paths` whose last component equals a name.
pub fn resolve_project<'a>(project: &str, known_paths: impl Iterator<Item = &'a str>) -> Vec<PathBuf> {
    if project.contains(['/', '\\']) || matches!(project, "." | "..") {
        let path = Path::new(project);
        let absolute_path = std::path::absolute(path)
            .ok()
            .filter(|absolute_path| !absolute_path.iter().any(|component| component == ".."));
        return absolute_path
            .into_iter()
            .chain(dunce::canonicalize(path).ok())
            .map(|path| path.components().collect())
            .collect();
    }
    let name = project.to_lowercase();
    let has_name = |path: &&str| {
        path.trim_end_matches(['/', '\\'])
            .rsplit(['/', '\\'])
            .next()
            .is_some_and(|last_component| last_component.to_lowercase() == name)
    };
    known_paths.filter(has_name).map(PathBuf::from).collect()
}
