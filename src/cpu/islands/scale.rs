//! Energies as integers, which add up alike in any order.

use crate::layout::Params;
use crate::tuning::{HUGE, SUM_SCALE};

/// How an island's energies are made into integers.
#[derive(Clone, Copy, Default)]
pub(crate) struct Scale {
    per_energy: f32,
    bound: f32,
}

impl Scale {
    /// `bulk` is the island's greatest mass times size squared.
    pub fn new(params: &Params, bulk: f32, bodies: u32) -> Self {
        Self {
            per_energy: (SUM_SCALE * params.h * params.h / bulk).min(HUGE),
            bound: (1u64 << 62) as f32 / bodies as f32,
        }
    }

    #[inline(always)]
    pub fn of(self, energy: f32) -> i64 {
        (energy * self.per_energy).clamp(-self.bound, self.bound) as i64
    }
}
