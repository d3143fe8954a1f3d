//! Derives the slug of a run directory or a task file from a title.

use crate::fold_text;

const MAX_WORD_COUNT: usize = 5;
const MAX_CHAR_COUNT: usize = 40;

/// Joins the first words of `title` with hyphens, in lowercase and without accents. Returns `fallback` if it has none.
pub fn derive_slug(title: &str, fallback: &str) -> String {
    let folded = fold_text(title);
    let words = folded.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty());
    let joined = words.take(MAX_WORD_COUNT).collect::<Vec<_>>().join("-");
    let slug: String = joined.chars().take(MAX_CHAR_COUNT).collect();
    if slug.is_empty() { fallback } else { slug.trim_end_matches('-') }.to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slug_has_the_first_words_of_the_title() {
        let long_word = "x".repeat(MAX_CHAR_COUNT - 1);
        for (title, expected) in [
            ("Importação de CSV: lê arquivos com BOM", "importacao-de-csv-le-arquivos"),
            ("Импорт CSV", "импорт-csv"),
            (&format!("{long_word} and more"), &long_word),
            ("../?!", "task"),
        ] {
            assert_eq!(derive_slug(title, "task"), expected);
        }
    }
}
