//! [`Usage`]: what a model call, a session or a run consumed, in the same terms for every agent.

use std::iter::Sum;
use std::ops::{Add, AddAssign};

use serde::{Deserialize, Serialize};

/// The three input counts never overlap, and `output` includes reasoning.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
pub struct Usage {
    pub model_calls: u64,
    /// Input that was neither read from the cache nor written to it.
    pub input: u64,
    pub cache_read: u64,
    pub cache_write: u64,
    pub output: u64,
    pub compactions: u64,
}

impl Usage {
    /// One call in Codex's terms, where the input count includes what the cache served and stored.
    pub fn from_codex_call(total_input: u64, cache_read: u64, cache_write: u64, output: u64) -> Self {
        let cache_read = cache_read.min(total_input);
        let cache_write = cache_write.min(total_input - cache_read);
        let input = total_input - cache_read - cache_write;
        Self { model_calls: 1, input, cache_read, cache_write, output, compactions: 0 }
    }

    /// Everything that the model read. For a single call, this is the size of its context.
    pub fn get_total_input(&self) -> u64 {
        self.input.saturating_add(self.cache_read).saturating_add(self.cache_write)
    }

    /// Everything that the model read and wrote.
    pub fn get_total_tokens(&self) -> u64 {
        self.get_total_input().saturating_add(self.output)
    }

    /// The share of all input that the cache served, or `None` with no input.
    pub fn get_cache_ratio(&self) -> Option<f64> {
        (self.get_total_input() > 0).then(|| self.cache_read as f64 / self.get_total_input() as f64)
    }

    /// Subtracts each count of `other`, stopping at zero.
    #[must_use]
    pub fn saturating_sub(self, other: Self) -> Self {
        self.combine(other, u64::saturating_sub)
    }

    /// The larger of each count.
    #[must_use]
    pub fn max(self, other: Self) -> Self {
        self.combine(other, u64::max)
    }

    /// The smaller of each count.
    #[must_use]
    pub fn min(self, other: Self) -> Self {
        self.combine(other, u64::min)
    }

    fn combine(self, other: Self, operation: impl Fn(u64, u64) -> u64) -> Self {
        Self {
            model_calls: operation(self.model_calls, other.model_calls),
            input: operation(self.input, other.input),
            cache_read: operation(self.cache_read, other.cache_read),
            cache_write: operation(self.cache_write, other.cache_write),
            output: operation(self.output, other.output),
            compactions: operation(self.compactions, other.compactions),
        }
    }
}

impl Add for Usage {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.combine(other, u64::saturating_add)
    }
}

impl AddAssign for Usage {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sum for Usage {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), Add::add)
    }
}
