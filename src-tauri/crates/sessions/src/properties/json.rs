//! The parser agrees with `serde_json`, and does not panic on input that `serde_json` rejects.

use proptest::prelude::*;
use serde_json::Value as Json;

use super::{arbitrary_concatenation, build_config};
use crate::json::{Parser, Value};

/// Generates runs of backslashes and quotes at every offset from a block boundary.
fn arbitrary_text() -> impl Strategy<Value = String> {
    arbitrary_concatenation("\\|\\|\\\\\\|\"|u|\n|\u{1}|é|😀|灯|a|}|,|0123456789abcdefghijklmnopqrs", 40)
}

pub fn arbitrary_json() -> impl Strategy<Value = Json> {
    let leaf = prop_oneof![
        Just(Json::Null),
        any::<bool>().prop_map(Json::from),
        any::<u64>().prop_map(Json::from),
        any::<i8>().prop_map(Json::from),
        arbitrary_text().prop_map(Json::from),
    ];
    leaf.prop_recursive(3, 24, 5, |inner| {
        let members = prop::collection::vec(("[a-c]{1,2}", inner.clone()), 0..5);
        prop_oneof![prop::collection::vec(inner, 0..5).prop_map(Json::from), members.prop_map(Json::from_iter)]
    })
}

/// Escapes every non-ASCII character, as Python's `json.dumps` does.
pub fn escape_non_ascii(json: &str) -> String {
    let unit = |unit: u16| if unit < 128 { char::from(unit as u8).into() } else { format!("\\u{unit:04x}") };
    json.encode_utf16().map(unit).collect()
}

fn assert_value_eq(actual: Value, expected: &Json) {
    assert_eq!((actual.as_u64(), actual.is_true()), (expected.as_u64(), expected == true));
    let text = expected.as_str().unwrap_or_default();
    assert_eq!((&*actual.decode_text(), actual.count_text_bytes()), (text, text.len() as u64));
    assert_eq!(actual.iter_elements().count(), expected.as_array().map_or(0, Vec::len));
    actual
        .iter_elements()
        .zip(expected.as_array().into_iter().flatten())
        .for_each(|(item, expected)| assert_value_eq(item, expected));
    for name in ["a", "b", "c", "ab", "cc"] {
        match expected.get(name) {
            Some(member) => assert_value_eq(actual.get(name), member),
            None => assert!(actual.get(name).as_raw().is_empty()),
        }
    }
}

proptest! {
    #![proptest_config(build_config(256))]

    #[test]
    fn parsed_value_is_independent_of_formatting(expected in arbitrary_json()) {
        for serialized in [expected.to_string(), format!("{expected:#}"), escape_non_ascii(&expected.to_string())] {
            assert_value_eq(Parser::default().parse(serialized.as_bytes()).unwrap(), &expected);
        }
    }

    #[test]
    fn truncated_record_is_rejected(member in arbitrary_json(), split_index in any::<prop::sample::Index>()) {
        let serialized = serde_json::json!({"a": member}).to_string();
        prop_assert!(Parser::default().parse(&serialized.as_bytes()[..split_index.index(serialized.len())]).is_none());
    }

    #[test]
    fn string_with_invalid_escapes_is_decoded_and_measured(content in arbitrary_concatenation(r"\ud83d|\ude00|\u00e9|\u|\u0|\\|\n|é|u|0123456789abcdefghijk", 30)) {
        let serialized = format!("\"{content}\"");
        let mut parser = Parser::default();
        let actual = parser.parse(serialized.as_bytes()).unwrap();
        prop_assert_eq!(actual.count_text_bytes(), actual.decode_text().len() as u64);
        (0..serialized.len()).step_by(7).for_each(|bytes| drop(actual.decode_text_prefix(bytes)));
    }

    #[test]
    fn input_accepted_by_serde_json_is_accepted(line in arbitrary_concatenation(r#"{|}|[|]|"a"|"a":|"|\|:|,| |1|-1.5e3|null|true|tru"#, 12)) {
        let is_accepted = Parser::default().parse(line.as_bytes()).is_some();
        prop_assert!(is_accepted || serde_json::from_str::<Json>(&line).is_err());
    }
}
