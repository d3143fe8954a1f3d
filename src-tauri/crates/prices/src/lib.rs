//! The price table, the user's overrides, and the cost of a usage.
//!
//! A model without a price has unpriced tokens, and never a cost of zero. This crate does not use the network:
//! `scripts/update-prices` generates `data/prices.json`.

mod bundled;
mod cost;
mod error;
mod meter;
mod names;
mod price;
mod table;

pub use cost::Cost;
pub use error::PriceError;
pub use meter::CostMeter;
pub use names::is_same_model;
pub use price::{CallTerms, ModelPrice};
pub use table::{PriceListing, PriceRow, PriceTable};
