//! Eight numbers at once, and the moves between them and arrays of structs.

use std::ops::Range;

use bytemuck::Pod;
use fearless_simd::{f32x4, f32x8, i32x8, mask32x8, u32x8};

use crate::cpu::broad_phase::table::{Column, Columns, LANES};
use crate::cpu::math::bits::ones;
use crate::cpu::math::dimension::InvInertia;
use crate::cpu::math::real::{self, Order};
use crate::space::{DIMENSIONS, Each, each};
use fearless_simd::prelude::*;

pub(super) type Wide<S> = f32x8<S>;
pub(super) type Words<S> = u32x8<S>;
pub(super) type Ints<S> = i32x8<S>;
pub(super) type Mask<S> = mask32x8<S>;

pub(super) type Wides<S, const N: usize> = Each<Wide<S>, N>;
pub(super) type WideVector<S> = Wides<S, DIMENSIONS>;

/// The vector stages take only spheres, whose inverse inertia is one number.
#[cfg(dim3)]
#[derive(Clone, Copy)]
pub(crate) struct Isotropic<S: Simd>(Wide<S>);

#[cfg(dim3)]
impl<S: Simd> std::ops::Mul<WideVector<S>> for Isotropic<S> {
    type Output = WideVector<S>;

    #[inline(always)]
    fn mul(self, vector: WideVector<S>) -> WideVector<S> {
        vector * self.0
    }
}

#[inline(always)]
pub(super) fn inertia_of<S: Simd>(number: Wide<S>) -> InvInertia<Wide<S>> {
    #[cfg(dim3)]
    let number = Isotropic(number);
    number
}

impl<S: Simd, Limit: SimdInto<Self, S>> Order<Limit, Mask<S>> for Wide<S> {
    #[inline(always)]
    fn below(self, limit: Limit) -> Mask<S> {
        self.simd_lt(limit)
    }

    #[inline(always)]
    fn above(self, limit: Limit) -> Mask<S> {
        self.simd_gt(limit)
    }

    #[inline(always)]
    fn equals(self, other: Limit) -> Mask<S> {
        self.simd_eq(other)
    }

    #[inline(always)]
    fn at_most(self, limit: Limit) -> Self {
        self.min(limit)
    }

    #[inline(always)]
    fn at_least(self, limit: Limit) -> Self {
        self.max(limit)
    }
}

impl<S: Simd> real::Real for Wide<S> {
    type Mask = Mask<S>;
    type Vector = WideVector<S>;
    #[cfg(dim3)]
    type InvInertia = Isotropic<S>;

    #[inline(always)]
    fn constant(self, value: f32) -> Self {
        Self::splat(self.simd, value)
    }

    #[inline(always)]
    fn vector(axes: WideVector<S>) -> WideVector<S> {
        axes
    }

    #[inline(always)]
    fn pick(mask: Mask<S>, if_set: Self, otherwise: Self) -> Self {
        mask.select(if_set, otherwise)
    }

    #[inline(always)]
    fn any(mask: Mask<S>) -> bool {
        mask.any_true()
    }

    #[inline(always)]
    fn round(self) -> Self {
        SimdFloat::round(self)
    }

    #[inline(always)]
    fn abs(self) -> Self {
        SimdBase::abs(self)
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        SimdFloat::sqrt(self)
    }

    #[inline(always)]
    fn copysign(self, sign: Self) -> Self {
        SimdFloat::copysign(self, sign)
    }
}

impl<S: Simd> real::VectorOps for WideVector<S> {
    type Real = Wide<S>;

    #[inline(always)]
    fn axes(self) -> Self {
        self
    }
}

impl<S: Simd, const N: usize> Wides<S, N> {
    #[inline(always)]
    pub(super) fn zero(simd: S) -> Self {
        Self::splat(Wide::splat(simd, 0.0))
    }

    #[inline(always)]
    pub(super) fn load(simd: S, columns: &Columns<N>) -> Self {
        each!(k in N => load(simd, &columns[k]))
    }

    #[inline(always)]
    pub(super) fn columns(self) -> Columns<N> {
        each!(k in N => self[k].into())
    }

    /// Zero in the lanes that the mask leaves out.
    #[inline(always)]
    pub(super) fn only(self, mask: Mask<S>) -> Self {
        each!(k in N => only(self[k], mask))
    }
}

#[inline(always)]
pub(super) fn only<S: Simd>(number: Wide<S>, mask: Mask<S>) -> Wide<S> {
    mask.select(number, Wide::splat(number.simd, 0.0))
}

#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, column: &Column) -> Wide<S> {
    Wide::load_array_ref(simd, column)
}

#[inline(always)]
pub(super) fn load_words<S: Simd>(simd: S, column: &Column<u32>) -> Words<S> {
    Words::load_array_ref(simd, column)
}

/// The lanes that have none of these bits.
#[inline(always)]
pub(super) fn lacks<S: Simd>(words: Words<S>, bits: u32) -> Mask<S> {
    (words & bits).simd_eq(0)
}

/// The numbers of the lanes whose bit is set.
#[inline(always)]
pub(super) fn lanes_of(bits: u64) -> impl Iterator<Item = usize> {
    ones(bits).map(|lane| lane % LANES)
}

/// A reference for each lane. `array::from_fn` is not always inlined, and would then lose the vector instructions.
macro_rules! each_lane {
    ($lane:ident => $value:expr) => {
        each_lane!($lane => $value; 0 1 2 3 4 5 6 7)
    };
    ($lane:ident => $value:expr; $($number:literal)*) => {
        [$({ let $lane = $number; $value }),*]
    };
}
pub(super) use each_lane;

/// Runs a block for the first word of each group of four in a struct. The last group may overlap the one before it.
/// It is spelled out, so that the compiler drops the groups that nothing reads.
macro_rules! each_group {
    ($first:ident in $words:expr => $body:block) => {
        each_group!($first in $words => $body; 0 4 8 12 16 20 24 28)
    };
    ($first:ident in $words:expr => $body:block; $($start:literal)*) => {
        $(if $start < $words {
            let $first: usize = if $start + 4 > $words { $words - 4 } else { $start };
            $body
        })*
    };
}

/// The words of eight structs, each as a number.
pub(super) struct Fields<S: Simd>([Wide<S>; 32]);

impl<S: Simd> Fields<S> {
    #[inline(always)]
    pub fn zero(simd: S) -> Self {
        Self([Wide::splat(simd, 0.0); 32])
    }

    #[inline(always)]
    pub fn new<T: Pod>(simd: S, structs: &Column<&T>) -> Self {
        let mut all = Self::zero(simd);
        each_group!(first in size_of::<T>() / 4 => {
            let words: Column<f32x4<S>> = each_lane!(lane => {
                f32x4::from_slice(simd, &bytemuck::cast_slice(std::slice::from_ref(structs[lane]))[first..][..4])
            });
            let halves = each!(k in 4 => words[k].combine(words[k + 4]));
            all.set(4 * first, Each(transposed(halves.0)));
        });
        all
    }

    /// The field at this byte offset.
    #[inline(always)]
    pub fn number(&self, offset: usize) -> Wide<S> {
        self.0[offset / 4]
    }

    #[inline(always)]
    pub fn numbers<const N: usize>(&self, offset: usize) -> Wides<S, N> {
        each!(k in N => self.0[offset / 4 + k])
    }

    #[inline(always)]
    pub fn set<const N: usize>(&mut self, offset: usize, numbers: Wides<S, N>) {
        self.0[offset / 4..][..N].copy_from_slice(&numbers.0);
    }

    /// Writes each lane into its place. Of lanes with one place, the first stands.
    #[inline(always)]
    pub fn scatter<T: Pod>(&self, structs: &mut [T], places: Column<usize>) {
        each_group!(first in size_of::<T>() / 4 => {
            let [a, b, c, d] = transposed(self.numbers(4 * first).0);
            let (a, b, c, d) = (a.split(), b.split(), c.split(), d.split());
            let lanes = [a.0, b.0, c.0, d.0, a.1, b.1, c.1, d.1];
            for lane in (0..LANES).rev() {
                let words = bytemuck::cast_slice_mut(std::slice::from_mut(&mut structs[places[lane]]));
                lanes[lane].store_slice(&mut words[first..][..4]);
            }
        });
    }
}

/// Transposes the low halves, and the high ones.
#[inline(always)]
fn transposed<S: Simd>([a, b, c, d]: [Wide<S>; 4]) -> [Wide<S>; 4] {
    let ((ac_low, ac_high), (bd_low, bd_high)) = (zip_halves(a, c), zip_halves(b, d));
    let ((first, second), (third, fourth)) = (zip_halves(ac_low, bd_low), zip_halves(ac_high, bd_high));
    [first, second, third, fourth]
}

/// Interleaves within each half, which costs less than crossing between them.
#[inline(always)]
fn zip_halves<S: Simd>(a: Wide<S>, b: Wide<S>) -> (Wide<S>, Wide<S>) {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = a.simd.level().as_avx2() {
        let (low, high) = zip_halves_avx2(avx2, a.into(), b.into());
        return (Wide::load_array(a.simd, low), Wide::load_array(a.simd, high));
    }
    let ((a0, a1), (b0, b1)) = (a.split(), b.split());
    (a0.zip_low(b0).combine(a1.zip_low(b1)), a0.zip_high(b0).combine(a1.zip_high(b1)))
}

// The compiler does not see that the halves can be done at once.
#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn zip_halves_avx2(avx2: Avx2, a: Column, b: Column) -> (Column, Column) {
        use std::arch::x86_64::{_mm256_unpackhi_ps, _mm256_unpacklo_ps};
        let (a, b) = (Wide::load_array(avx2, a).into(), Wide::load_array(avx2, b).into());
        let (low, high) = (_mm256_unpacklo_ps(a, b), _mm256_unpackhi_ps(a, b));
        (Wide::simd_from(avx2, low).into(), Wide::simd_from(avx2, high).into())
    }
);

/// Asks for a later value of the same array to be brought into the cache. Rows are read in pieces, which the processor does not foresee.
#[inline(always)]
pub(super) fn prefetch_ahead<S: Simd, T>(simd: S, value: &T, places: usize) {
    prefetch_part_ahead(simd, value, places, 0..size_of::<T>());
}

/// The same for some of its bytes.
#[inline(always)]
pub(super) fn prefetch_part_ahead<S: Simd, T>(simd: S, value: &T, places: usize, bytes: Range<usize>) {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = simd.level().as_avx2() {
        for offset in (bytes.start & !63..bytes.end).step_by(64) {
            prefetch_line(avx2, std::ptr::from_ref(value).wrapping_add(places).cast::<i8>().wrapping_add(offset));
        }
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (simd, value, places, bytes);
}

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn prefetch_line(avx2: Avx2, address: *const i8) {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address);
    }
);
