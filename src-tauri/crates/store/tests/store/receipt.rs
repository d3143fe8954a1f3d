use std::collections::BTreeMap;
use std::path::Path;

use longrun_store::{Receipt, StoreError};
use longrun_text::Result;

use crate::read_fixture;

fn parse_receipt(contents: &str) -> Result<Receipt> {
    Receipt::from_file_contents(contents.as_bytes(), Path::new("receipt.json"))
}

fn read_format1_receipt() -> Receipt {
    let files: BTreeMap<String, String> = serde_json::from_str(&read_fixture("files.json")).unwrap();
    parse_receipt(&files["finished/longrun/finished/receipt.json"]).unwrap()
}

/// The file is built from types of other crates. If this snapshot changes, the format has changed: give it a new
/// number, and a reader for the previous one.
#[test]
fn format_2_is_pinned() {
    let contents = read_format1_receipt().to_file_contents().unwrap();
    insta::assert_snapshot!(contents);
    assert_eq!(parse_receipt(&contents).unwrap(), read_format1_receipt());
}

#[test]
fn a_newer_or_malformed_receipt_is_refused() {
    let error = parse_receipt(r#"{"format": 3}"#).unwrap_err();
    assert!(matches!(error.downcast_ref(), Some(StoreError::NewerFormat { format: 3, .. })));
    for contents in ["", "[]", "7", "{}", r#"{"format": "2"}"#, r#"{"proof": 1, "lines": {}, "baseline": [null]}"#] {
        let error = parse_receipt(contents).unwrap_err();
        assert!(matches!(error.downcast_ref(), Some(StoreError::InvalidReceipt { .. })), "{contents}");
    }
}
