//! Vectors, spins and orientations of either dimension as runs of numbers.

use shingle::glam::{Quat, Vec2, Vec3};

pub const AXES: [&str; 3] = ["x", "y", "z"];

pub trait Components: Copy {
    const COUNT: usize;

    /// From the first `COUNT` numbers.
    fn from_components(numbers: &[f32]) -> Self;

    fn components(&self) -> &[f32];
}

impl Components for f32 {
    const COUNT: usize = 1;

    fn from_components(numbers: &[f32]) -> Self {
        numbers[0]
    }

    fn components(&self) -> &[f32] {
        std::slice::from_ref(self)
    }
}

macro_rules! components {
    ($($type:ty: $count:literal),*) => {$(
        impl Components for $type {
            const COUNT: usize = $count;

            fn from_components(numbers: &[f32]) -> Self {
                Self::from_slice(numbers)
            }

            fn components(&self) -> &[f32] {
                AsRef::<[f32; $count]>::as_ref(self)
            }
        }
    )*};
}
components!(Vec2: 2, Vec3: 3, Quat: 4);
