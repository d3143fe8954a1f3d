//! [`Cost`]: an amount in US dollars, with the tokens that it does not cover.

use std::iter::Sum;
use std::ops::{Add, AddAssign};

use longrun_model::Usage;
use serde::{Deserialize, Serialize};

use crate::{CallTerms, ModelPrice};

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct Cost {
    /// The cost of the tokens that have a price.
    pub usd: f64,
    /// The tokens of models that have no price. If it is not 0, `usd` is a lower bound.
    pub unpriced_tokens: u64,
}

impl Cost {
    /// Prices `usage`. `price` is `None` for an unknown model, whose tokens are all unpriced.
    pub fn compute(price: Option<&ModelPrice>, usage: &Usage, terms: CallTerms) -> Self {
        match price {
            Some(price) => Self { usd: price.compute_usd(usage, terms), unpriced_tokens: 0 },
            None => Self { usd: 0.0, unpriced_tokens: usage.get_total_tokens() },
        }
    }
}

impl Add for Cost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { usd: self.usd + other.usd, unpriced_tokens: self.unpriced_tokens.saturating_add(other.unpriced_tokens) }
    }
}

impl AddAssign for Cost {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sum for Cost {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), Add::add)
    }
}
