//! A short array with arithmetic on each element, for whatever has one more in 3D than in 2D.

use std::ops::{Add, Index, IndexMut, Mul, Neg, Sub};

#[repr(transparent)]
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct Each<T, const N: usize>(pub [T; N]);

/// Builds an `Each` from its indices. A closure is not always inlined, and would then lose the vector instructions.
macro_rules! each {
    ($index:ident in $count:expr => $value:expr) => {{
        let $index = 0usize;
        let (mut all, mut $index) = ($crate::space::Each([$value; $count]), 1usize);
        while $index < $count {
            all.0[$index] = $value;
            $index += 1;
        }
        all
    }};
}
pub(crate) use each;

impl<T: Copy, const N: usize> Each<T, N> {
    #[inline(always)]
    pub const fn splat(value: T) -> Self {
        Self([value; N])
    }
}

impl<T: Copy + Add<Output = T>, const N: usize> Each<T, N> {
    #[inline(always)]
    pub fn sum(self) -> T {
        let mut sum = self.0[0];
        for &next in &self.0[1..] {
            sum = sum + next;
        }
        sum
    }
}

impl<T: Copy + Default, const N: usize> Default for Each<T, N> {
    fn default() -> Self {
        Self::splat(T::default())
    }
}

impl<T, const N: usize> Index<usize> for Each<T, N> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: usize) -> &T {
        &self.0[index]
    }
}

impl<T, const N: usize> IndexMut<usize> for Each<T, N> {
    #[inline(always)]
    fn index_mut(&mut self, index: usize) -> &mut T {
        &mut self.0[index]
    }
}

macro_rules! elementwise {
    ($($operator:ident $method:ident)*) => {$(
        impl<T: Copy + $operator<Output = T>, const N: usize> $operator for Each<T, N> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                each!(k in N => self[k].$method(other[k]))
            }
        }
    )*};
}
elementwise!(Add add Sub sub Mul mul);

impl<T: Copy + Mul<Output = T>, const N: usize> Mul<T> for Each<T, N> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: T) -> Self {
        each!(k in N => self[k] * factor)
    }
}

impl<T: Copy + Neg<Output = T>, const N: usize> Neg for Each<T, N> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        each!(k in N => -self[k])
    }
}
