//! [`PriceTable`]: the bundled prices, and the user's overrides in `prices.json` of the data directory.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::bundled::{self, BUNDLED};
use crate::names::{NameIndex, list_lookup_keys, normalize_name};
use crate::{ModelPrice, PriceError};

const OVERRIDES_FILE_NAME: &str = "prices.json";

/// The default has no overrides.
#[derive(Debug, Clone, Default)]
pub struct PriceTable {
    overrides: NameIndex<ModelPrice>,
    overrides_path: PathBuf,
}

/// The current standard rates of a table, for display.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PriceListing {
    pub date: String,
    pub source: String,
    pub license: String,
    pub overrides_path: PathBuf,
    pub models: Vec<PriceRow>,
}

/// Rates are US dollars per million tokens.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PriceRow {
    pub model: String,
    pub input: f64,
    pub cache_read: f64,
    pub cache_write: f64,
    pub output: f64,
    pub is_override: bool,
}

impl PriceTable {
    /// Loads the overrides in `data_directory`. A missing or empty file means none, and an invalid one is an error.
    pub fn load(data_directory: &Path) -> Result<Self, PriceError> {
        let path = data_directory.join(OVERRIDES_FILE_NAME);
        let text = match std::fs::read_to_string(&path) {
            Ok(text) => text,
            // This includes a data directory that a sandbox hides.
            Err(_) if path.symlink_metadata().is_err() => String::new(),
            Err(source) => return Err(PriceError::Unreadable { path, source }),
        };
        let prices: BTreeMap<String, ModelPrice> = match text.trim_start_matches('\u{feff}') {
            json if json.trim().is_empty() => BTreeMap::new(),
            json => {
                serde_json::from_str(json).map_err(|source| PriceError::Malformed { path: path.clone(), source })?
            }
        };
        let mut overrides = NameIndex::default();
        for (model, price) in prices {
            validate_price(&model, &price, &path)?;
            overrides.insert_entry(&model, price.aliases.clone(), price);
        }
        Ok(Self { overrides, overrides_path: path })
    }

    /// Returns the day on which the bundled table was generated, as `YYYY-MM-DD`.
    pub fn get_date(&self) -> &'static str {
        &BUNDLED.date
    }

    pub fn get_overrides_path(&self) -> &Path {
        &self.overrides_path
    }

    pub fn find_price(&self, model: &str) -> Option<&ModelPrice> {
        self.find_entry(model).map(|((_, price), _)| price)
    }

    pub(crate) fn has_override(&self, model: &str) -> bool {
        self.find_entry(model).is_some_and(|(_, is_override)| is_override)
    }

    /// Returns the entry that prices `model`, and whether it is an override.
    fn find_entry(&self, model: &str) -> Option<((&str, &ModelPrice), bool)> {
        let keys = list_lookup_keys(model);
        let bundled = BUNDLED.models.find_entry(&keys).map(|(name, entry)| (name, entry.get_price()));
        // An override of a bundled model also applies to that model's aliases.
        let find_alias_override = || self.overrides.find_entry(&[normalize_name(bundled?.0)]);
        let overridden = self.overrides.find_entry(&keys).or_else(find_alias_override);
        overridden.map(|entry| (entry, true)).or(bundled.map(|entry| (entry, false)))
    }

    /// Lists the rates at `time` of the entry that prices `model`, or of every entry if `model` is `None`.
    pub fn list_prices(&self, model: Option<&str>, time: i64) -> PriceListing {
        let bundled_names = BUNDLED.models.iter_entries().map(|(name, _)| name);
        let all_names = self.overrides.iter_entries().map(|(name, _)| name).chain(bundled_names);
        let names: Vec<_> = model.map_or_else(|| all_names.collect(), |model| vec![model]);
        let to_row = |((name, price), is_override): ((&str, &ModelPrice), bool)| {
            let rates = price.select_period(time);
            let (cache_read, cache_write) = (rates.get_cache_read_rate(), rates.get_cache_write_rate());
            PriceRow {
                model: name.to_owned(),
                input: rates.input,
                cache_read,
                cache_write,
                output: rates.output,
                is_override,
            }
        };
        let mut models: Vec<_> = names.into_iter().filter_map(|name| self.find_entry(name)).map(to_row).collect();
        models.sort_by(|left, right| left.model.cmp(&right.model));
        models.dedup();
        PriceListing {
            date: BUNDLED.date.clone(),
            source: BUNDLED.source.clone(),
            license: bundled::LICENSE.to_owned(),
            overrides_path: self.overrides_path.clone(),
            models,
        }
    }
}

fn validate_price(model: &str, price: &ModelPrice, path: &Path) -> Result<(), PriceError> {
    for variant in price.list_variants() {
        if variant.has_negative_rate() {
            return Err(PriceError::NegativeRate { path: path.to_owned(), model: model.to_owned() });
        }
        if let Some((first, second)) = variant.find_unpaired_fields() {
            return Err(PriceError::UnpairedField { path: path.to_owned(), model: model.to_owned(), first, second });
        }
    }
    Ok(())
}

#[cfg(test)]
pub(crate) mod tests {
    use longrun_text::UserError;

    use super::*;

    pub(crate) fn load_overrides(text: &str) -> Result<PriceTable, PriceError> {
        let directory = tempfile::tempdir().unwrap();
        std::fs::write(directory.path().join(OVERRIDES_FILE_NAME), text).unwrap();
        PriceTable::load(directory.path())
    }

    fn find_entry_name<'a>(table: &'a PriceTable, model: &str) -> Option<&'a str> {
        table.find_entry(model).map(|((name, _), _)| name)
    }

    #[test]
    fn the_bundled_table_is_valid_and_has_no_free_model() {
        for (model, entry) in BUNDLED.models.iter_entries() {
            let price = entry.get_price();
            validate_price(model, price, Path::new("bundled")).unwrap();
            assert!(price.list_variants().iter().all(|rates| rates.input > 0.0 && rates.output > 0.0), "{model}");
        }
    }

    #[test]
    fn a_model_is_found_under_each_providers_name_and_never_by_prefix() {
        let table = PriceTable::default();
        for name in [
            "claude-opus-4-5-20251101",
            "Claude-Opus-4.5",
            "claude-opus-4-5[1m]",
            "openrouter/anthropic/claude-opus-4.5",
            "us.anthropic.claude-opus-4-5-20251101-v1:0",
            "claude-opus-4-5@20251101",
        ] {
            assert_eq!(find_entry_name(&table, name), Some("claude-opus-4-5"), "{name}");
        }
        assert_eq!(find_entry_name(&table, "gpt-4o-2024-05-13"), Some("gpt-4o-2024-05-13"));
        assert_eq!(find_entry_name(&table, "gpt-4o-2031-01-31"), Some("gpt-4o"));
        for name in ["", "claude-opus-4-99", "gpt-5.4-enormous", "scripted", "é-é-é-é-é-é", "/", "["] {
            assert_eq!(find_entry_name(&table, name), None, "{name}");
        }
    }

    #[test]
    fn an_override_replaces_a_bundled_model_with_its_aliases_or_adds_a_model() {
        let text = "\u{feff}{\"claude-sonnet-4-0\": {\"input\": 7, \"output\": 8},\r\n\
                    \"ollama/GPT-5.4\": {\"input\": 0, \"output\": 0}}";
        let table = load_overrides(text).unwrap();
        let find_input_rate = |model| table.find_price(model).map(|price| price.input);
        let models = ["claude-sonnet-4-20250514", "ollama/gpt-5.4", "gpt-5.4"];
        assert_eq!(models.map(find_input_rate), [Some(7.0), Some(0.0), Some(2.5)]);
        let rows = table.list_prices(None, 0).models;
        assert_eq!(rows.len(), BUNDLED.models.iter_entries().count() + 1);
        assert_eq!(rows.iter().filter(|row| row.is_override).count(), 2);
    }

    #[test]
    fn an_invalid_override_is_an_error_that_names_its_cause() {
        for (text, expected) in [
            ("{", "line 1"),
            (r#"{"m": {"input": 1}}"#, "missing field `output`"),
            (r#"{"m": {"input": 1, "output": 1, "cache_reed": 1}}"#, "unknown field `cache_reed`"),
            (r#"{"m": {"input": 1, "output": 1, "fast": {"input": -1, "output": 1}}}"#, "negative"),
            (r#"{"m": {"input": 1, "output": 1, "long_context_above": 9}}"#, "long_context_above"),
        ] {
            let message = load_overrides(text).unwrap_err().message().to_string();
            assert!(message.contains(expected) && message.contains(OVERRIDES_FILE_NAME), "{message}");
        }
        assert!(load_overrides(" \n").is_ok());
    }
}
