//! [`BUNDLED`]: the table in `data/prices.json`. A model's rates are parsed on first use.
//!
//! Parsing all rates adds about 5% to measuring a few logs. So the file is split by its layout, which
//! `scripts/update-prices` fixes: a header line, then one model per line, with `aliases` as its last field.

use std::sync::{LazyLock, OnceLock};

use serde::Deserialize;

use crate::ModelPrice;
use crate::names::NameIndex;

pub(crate) const LICENSE: &str = include_str!("../data/LICENSE");
const TEXT: &str = include_str!("../data/prices.json");
const INVALID_TABLE: &str = "a test parses the bundled price table";

pub(crate) static BUNDLED: LazyLock<BundledTable> = LazyLock::new(|| BundledTable::parse(TEXT).expect(INVALID_TABLE));

#[derive(Deserialize)]
pub(crate) struct BundledTable {
    pub date: String,
    pub source: String,
    #[serde(skip)]
    pub models: NameIndex<BundledPrice>,
}

pub(crate) struct BundledPrice {
    json: &'static str,
    price: OnceLock<Box<ModelPrice>>,
}

impl BundledPrice {
    pub fn get_price(&self) -> &ModelPrice {
        self.price.get_or_init(|| serde_json::from_str(self.json).expect(INVALID_TABLE))
    }
}

impl BundledTable {
    fn parse(text: &'static str) -> Option<Self> {
        let mut lines = text.lines();
        let header: Self = serde_json::from_str(&format!("{}}}}}", lines.next()?)).ok()?;
        let mut models = NameIndex::default();
        for line in lines.filter_map(|line| line.strip_prefix('"')) {
            let (name, rest) = line.split_once('"')?;
            let json = rest.strip_prefix(':')?.trim_end_matches(',');
            let alias_list = json.strip_suffix("]}").and_then(|json| json.rsplit_once('['));
            let aliases =
                alias_list.into_iter().flat_map(|(_, list)| list.split(',')).map(|alias| alias.trim_matches('"'));
            models.insert_entry(name, aliases, BundledPrice { json, price: OnceLock::new() });
        }
        Some(Self { models, ..header })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::names::normalize_name;

    #[test]
    fn every_name_and_alias_has_the_price_that_a_json_parser_reads() {
        #[derive(Deserialize)]
        struct ParsedTable {
            models: BTreeMap<String, ModelPrice>,
        }
        let expected: ParsedTable = serde_json::from_str(TEXT).unwrap();
        assert!(BUNDLED.date.parse::<jiff::civil::Date>().is_ok() && expected.models.len() > 100);
        assert_eq!(BUNDLED.models.iter_entries().count(), expected.models.len());
        for (name, price) in &expected.models {
            for key in price.aliases.iter().chain([name]) {
                let (actual_name, entry) = BUNDLED.models.find_entry(&[normalize_name(key)]).unwrap();
                assert_eq!((actual_name, entry.get_price()), (name.as_str(), price), "{key}");
            }
        }
    }
}
