//! Forces and torques that wait for a step.

use std::ops::Add;

/// The sum of the forces, or of the torques, on one body.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Force<T> {
    None,
    Applied(T),
    /// Left from a frame that took no step. A new force replaces it.
    Held(T),
}

impl<T: Add<Output = T> + Copy + Default> Force<T> {
    pub fn add(&mut self, more: T) {
        *self = Self::Applied(if let Self::Applied(earlier) = *self { earlier + more } else { more });
    }

    /// After a frame that took no step.
    pub fn hold(&mut self) {
        if let Self::Applied(sum) = *self {
            *self = Self::Held(sum);
        }
    }

    pub fn sum(self) -> T {
        match self {
            Self::None => T::default(),
            Self::Applied(sum) | Self::Held(sum) => sum,
        }
    }

    /// As a snapshot has it: the sum, and whether it is held.
    pub fn store<S: From<T>>(self) -> Option<(S, bool)> {
        (!matches!(self, Self::None)).then(|| (self.sum().into(), matches!(self, Self::Held(_))))
    }

    pub fn open<S: Into<T>>(stored: Option<(S, bool)>) -> Self {
        match stored {
            None => Self::None,
            Some((sum, false)) => Self::Applied(sum.into()),
            Some((sum, true)) => Self::Held(sum.into()),
        }
    }
}
