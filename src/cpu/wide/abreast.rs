//! Sets eight values of the plain code side by side, as one of the vector code.

use fearless_simd::prelude::*;

use super::number::{Mask, Wide, WideVector, each_lane, inertia_of};
use crate::cpu::broad_phase::table::Column;
use crate::cpu::math::dimension::InvMass;
use crate::cpu::narrow_phase::friction::FrictionRows;
use crate::cpu::narrow_phase::half_contact::Rows;
use crate::cpu::narrow_phase::manifold::{Levers, Manifold, ManifoldPoint};
use crate::cpu::solver::contact::{Constraint, RowMasses, Terms};
use crate::cpu::solver::joint_laws::{Law, Laws, Strain, Strength};
use crate::cpu::solver::joint_rows::Factors;
use crate::space::{DIMENSIONS, Each, Vector, each};

pub(super) trait Abreast<S: Simd> {
    type Wide: Copy;

    fn abreast(simd: S, all: Column<&Self>) -> Self::Wide;
}

/// The same part of each of eight values.
macro_rules! abreast {
    ($simd:expr, $all:ident $($part:tt)*) => {
        $crate::cpu::wide::abreast::Abreast::abreast($simd, each_lane!(lane => &$all[lane] $($part)*))
    };
}
pub(super) use abreast;

impl<S: Simd> Abreast<S> for f32 {
    type Wide = Wide<S>;

    #[inline(always)]
    fn abreast(simd: S, all: Column<&Self>) -> Wide<S> {
        Wide::load_array(simd, each_lane!(lane => *all[lane]))
    }
}

impl<S: Simd> Abreast<S> for bool {
    type Wide = Mask<S>;

    #[inline(always)]
    fn abreast(simd: S, all: Column<&Self>) -> Mask<S> {
        Mask::from_bitmask(simd, Each(each_lane!(lane => u64::from(*all[lane]) << lane)).sum())
    }
}

impl<S: Simd> Abreast<S> for Vector {
    type Wide = WideVector<S>;

    #[inline(always)]
    fn abreast(simd: S, all: Column<&Self>) -> WideVector<S> {
        each!(k in DIMENSIONS => abreast!(simd, all[k]))
    }
}

impl<S: Simd, T: Abreast<S>, const N: usize> Abreast<S> for Each<T, N> {
    type Wide = Each<T::Wide, N>;

    #[inline(always)]
    fn abreast(simd: S, all: Column<&Self>) -> Self::Wide {
        each!(k in N => abreast!(simd, all[k]))
    }
}

macro_rules! field_by_field {
    ($($name:ident { $($field:ident),* })*) => {$(
        impl<S: Simd> Abreast<S> for $name {
            type Wide = $name<Wide<S>>;

            #[inline(always)]
            fn abreast(simd: S, all: Column<&Self>) -> Self::Wide {
                $name { $($field: abreast!(simd, all.$field)),* }
            }
        }
    )*};
}

field_by_field! {
    Levers { own, other }
    ManifoldPoint { gap, normal_levers, heights }
    FrictionRows { normal, tangents, levers, coefficient, arms, surface_speed }
    RowMasses { first, others, friction, rolling }
    Rows { first, others, friction, rolling }
    Factors { jacobian, spins, inv_mass, coupling, mass }
    Law { spring, damping, motor_speed, motor_max, room }
    Strain { beyond, slop }
    Strength { most, pivots }
    Laws { rows, strain, strength, drift }
}

/// It has other points if all eight do. It leaves out the bodies' shares, which the rows' masses already have.
impl<S: Simd> Abreast<S> for Constraint {
    type Wide = Constraint<Wide<S>>;

    #[inline(always)]
    fn abreast(simd: S, all: Column<&Self>) -> Self::Wide {
        let others = match each_lane!(lane => all[lane].manifold.others.as_ref()) {
            [Some(a), Some(b), Some(c), Some(d), Some(e), Some(f), Some(g), Some(h)] => {
                Some(Abreast::abreast(simd, [a, b, c, d, e, f, g, h]))
            }
            _ => None,
        };
        let (normal, first) = (abreast!(simd, all.manifold.normal), abreast!(simd, all.manifold.first));
        let (solid, zero) = (abreast!(simd, all.manifold.solid), Wide::splat(simd, 0.0));
        let none = InvMass { linear: zero, unit_inertia: inertia_of(zero) };
        Constraint {
            manifold: Manifold { normal, first, others, solid, is_central: false },
            terms: Terms { own: none, other: none, size: abreast!(simd, all.terms.size), weight: zero },
            friction: abreast!(simd, all.friction),
            mass: abreast!(simd, all.mass),
        }
    }
}
