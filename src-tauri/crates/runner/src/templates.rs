//! Renders the embedded files of `templates/`, and creates a run directory from them.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use jiff::civil::Date;
use longrun_model::STATE_FILES;
use longrun_text::{AtPath, Lang, Message, Result};
use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{AutoEscape, Environment};
use serde::Serialize;

use crate::error::TemplateError;

const MAX_SLUG_CHARS: usize = 60;

#[derive(rust_embed::Embed)]
#[folder = "../../../templates"]
struct TemplateFiles;

static ENVIRONMENT: LazyLock<Environment> = LazyLock::new(|| {
    let mut syntax = SyntaxConfig::builder();
    syntax.trim_blocks(true).lstrip_blocks(true).keep_trailing_newline(true);
    let mut environment = Environment::new();
    environment.set_syntax(syntax.build().expect("the delimiters are the default ones"));
    environment
        .set_auto_escape_callback(|name| if name.ends_with(".html") { AutoEscape::Html } else { AutoEscape::None });
    environment
        .set_loader(|name| Ok(TemplateFiles::get(name).map(|file| String::from_utf8_lossy(&file.data).into_owned())));
    environment.add_filter("translate", |key: &str, lang: &str| {
        Message::new(key).render(Lang::from_tag(lang).unwrap_or_default())
    });
    environment
});

/// Renders `templates/<lang>/<name>`. A line that holds only a `{% block %}` produces no output.
pub fn render_template(lang: Lang, name: &str, values: impl Serialize) -> Result<String> {
    render_template_file(&format!("{}/{name}", lang.code()), values)
}

/// Renders `templates/<path>`. In an `.html` file, every value is escaped.
pub fn render_template_file(path: &str, values: impl Serialize) -> Result<String> {
    let result = ENVIRONMENT.get_template(path).and_then(|template| template.render(Serde(values)));
    Ok(result.map_err(|source| TemplateError::Render { name: path.to_owned(), source })?)
}

/// Renders one of [`STATE_FILES`] for a new run.
pub fn render_state_file(lang: Lang, name: &str, slug: &str, today: Date) -> Result<String> {
    render_template(lang, &format!("run/{name}"), serde_json::json!({ "slug": slug, "today": today }))
}

/// Creates `<project>/longrun/<today>-<slug>/` with its state files. It never writes into an existing directory.
pub fn create_run_directory(project: &Path, slug: &str, lang: Lang, today: Date) -> Result<PathBuf> {
    let slug = slug.split_whitespace().collect::<Vec<_>>().join("-");
    if !is_valid_slug(&slug) {
        return Err(TemplateError::InvalidSlug { slug, max_chars: MAX_SLUG_CHARS }.into());
    }
    if !project.is_dir() {
        return Err(TemplateError::NotADirectory { path: project.to_owned() }.into());
    }
    let parent = dunce::canonicalize(project).at(project)?.join("longrun");
    if parent.exists() && !parent.is_dir() {
        return Err(TemplateError::NotADirectory { path: parent }.into());
    }
    std::fs::create_dir_all(&parent).at(&parent)?;
    let directory = parent.join(format!("{today}-{slug}"));
    match std::fs::create_dir(&directory) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            return Err(TemplateError::RunExists { path: directory }.into());
        }
        result => result.at(&directory)?,
    }
    let write_file = |name: &&str| {
        let path = directory.join(name);
        std::fs::write(&path, render_state_file(lang, name, &slug, today)?).at(path)
    };
    STATE_FILES.iter().try_for_each(write_file).inspect_err(|_| drop(std::fs::remove_dir_all(&directory)))?;
    Ok(directory)
}

fn is_valid_slug(slug: &str) -> bool {
    slug.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '_' | '.'))
        && slug.starts_with(char::is_alphanumeric)
        && !slug.ends_with('.')
        && slug.chars().count() <= MAX_SLUG_CHARS
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use longrun_testkit::Scratch;

    use super::*;

    const TODAY: Date = jiff::civil::date(2027, 1, 2);

    #[test]
    fn every_language_has_every_template() {
        let list_names = |lang: Lang| -> BTreeSet<_> {
            let prefix = format!("{}/", lang.code());
            TemplateFiles::iter().filter_map(|path| Some(path.strip_prefix(&prefix)?.to_owned())).collect()
        };
        assert_eq!(list_names(Lang::Pt), list_names(Lang::En));
        assert_eq!(list_names(Lang::Es), list_names(Lang::En));
    }

    #[test]
    fn a_run_directory_has_seven_files_and_is_never_overwritten() {
        let scratch = Scratch::new();
        let directory = create_run_directory(&scratch.project, "importação csv", Lang::Pt, TODAY).unwrap();
        assert!(directory.ends_with("longrun/2027-01-02-importação-csv"));
        assert_eq!(directory.read_dir().unwrap().count(), 7);
        let goal = scratch.read_file(directory.join("goal.md"));
        assert!(goal.starts_with("# Goal — importação-csv\n\n- **Início:** 2027-01-02"));
        let error = create_run_directory(&scratch.project, "importação-csv", Lang::En, TODAY).unwrap_err();
        assert!(matches!(error.downcast_ref(), Some(TemplateError::RunExists { .. })), "{error}");
    }

    #[test]
    fn a_slug_cannot_escape_its_directory() {
        let scratch = Scratch::new();
        for slug in ["", "..", "a/../../b", "a\\b", "-x", "$(x)", &"x".repeat(61)] {
            let error = create_run_directory(&scratch.project, slug, Lang::En, TODAY).unwrap_err();
            assert!(matches!(error.downcast_ref(), Some(TemplateError::InvalidSlug { .. })), "{slug}: {error}");
        }
    }
}
