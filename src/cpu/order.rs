//! The lesser and greater of two numbers, each in one instruction. `f32::min` and `max` take three, to sort out NaNs,
//! which the solver never has.

pub(crate) trait Order {
    fn at_most(self, limit: f32) -> f32;
    fn at_least(self, limit: f32) -> f32;
}

impl Order for f32 {
    #[inline(always)]
    fn at_most(self, limit: f32) -> f32 {
        if self < limit { self } else { limit }
    }

    #[inline(always)]
    fn at_least(self, limit: f32) -> f32 {
        if self > limit { self } else { limit }
    }
}
