//! Jacobi passes, accelerated by Chebyshev polynomials of the fourth kind.

use crate::cpu::math::real::Real;
use crate::space::{Each, each};
use crate::tuning::{LEAK, PLAIN_PASSES};

/// One of a substep's passes.
#[derive(Clone, Copy)]
pub(crate) struct Pass {
    pub momentum: f32,
    pub stride: f32,
    /// All the passes move a slow mode as far as this many plain ones would.
    pub gain: f32,
    /// Share of its impulse that a row sheds in a plain pass.
    pub leak: f32,
}

/// Accelerated passes from the `first` to the `last`, and then some plain ones.
#[derive(Clone, Copy)]
pub(crate) struct Cycle {
    pub first: u32,
    pub last: u32,
    /// The length of a substep's first cycle, which sets the gain of all.
    pub usual: u32,
}

impl Cycle {
    #[inline]
    pub fn passes(self) -> impl Iterator<Item = Pass> {
        let accelerated = (self.first..self.last + 1).map(move |number| Pass::new(number, self.usual));
        accelerated.chain([Pass::new(1, self.usual).plain(); PLAIN_PASSES as usize])
    }
}

impl Pass {
    /// Passes count from 1.
    #[inline]
    pub fn new(number: u32, passes: u32) -> Self {
        let (k, gain) = (number as f32, (passes * (passes + 1)) as f32 / 1.5);
        let momentum = ((2.0 * k - 3.0) / (2.0 * k + 1.0)).max(0.0);
        Self { momentum, stride: (8.0 * k - 4.0) / (2.0 * k + 1.0), gain, leak: LEAK / gain }
    }

    /// A pass with no acceleration, which damps the fast modes.
    #[inline]
    pub fn plain(self) -> Self {
        Self { momentum: 0.0, stride: 1.0, ..self }
    }

    /// An impulse after the pass, before it is bounded. `step` is what the last pass added to it, and `error` what a
    /// plain pass would take from it.
    #[inline(always)]
    pub fn advance<R: Real>(&self, impulse: R, step: R, error: R) -> R {
        impulse + step * self.momentum - error * self.stride
    }

    #[inline(always)]
    pub fn advance_each<R: Real, const N: usize>(
        &self,
        impulse: Each<R, N>,
        step: Each<R, N>,
        error: Each<R, N>,
    ) -> Each<R, N> {
        each!(k in N => self.advance(impulse[k], step[k], error[k]))
    }
}
