//! The manifolds of a row's pairs.

use fearless_simd::prelude::*;

use super::bodies::States;
use super::boxes::call_with_boxes;
use super::number::{Mask, Wide, WideVector, Wides, load};
use crate::cpu::broad_phase::lists::Pack;
use crate::cpu::broad_phase::table::{Names, Row};
use crate::cpu::math::periodic::nearest_image;
use crate::cpu::math::real::{Order, Real};
use crate::cpu::narrow_phase::collider::Scene;
use crate::cpu::narrow_phase::manifold::Manifold;
use crate::layout::Turn;
use crate::tuning::TINY;

/// A row's pairs, where they are now.
pub(super) struct Pairs<'a, S: Simd> {
    pub pack: &'a Pack,
    pub names: &'a Names,
    pub row: &'a Row,
    pub own: &'a States<S>,
    pub other: &'a States<S>,
    pub present: Mask<S>,
    /// Whether either body can turn.
    pub turns: Mask<S>,
}

/// What `call_with_boxes` is given by value, so that the loops over circles keep theirs in registers.
#[cfg_attr(dim3, expect(dead_code, reason = "only boxes that turn need all of it"))]
pub(super) struct Placed<S: Simd> {
    pub delta: WideVector<S>,
    pub turn: Turn<Wide<S>>,
    pub other_turn: Turn<Wide<S>>,
    pub present: Mask<S>,
    pub turns: Mask<S>,
}

/// Also returns the pairs that are for the plain code: those whose centres all but coincide, those at a tile's covered
/// face, and in 3D those with hulls.
#[inline(always)]
pub(super) fn measure<S: Simd>(simd: S, scene: &Scene, pairs: &Pairs<S>) -> (Manifold<Wide<S>>, Mask<S>) {
    let Pairs { pack, row, own, other, present, .. } = *pairs;
    let mut delta = nearest_image(scene.params, Wides::load(simd, &row.apart) + (own.offset - other.offset));
    let (radius, coincide) = (load(simd, &row.radius), present & delta.abs().max_element().below(2.0 * TINY));
    // A lane with no pair gets a finite manifold, so that a weight of 0 leaves it out.
    delta[0] = present.select(delta[0], radius.constant(1.0));
    let has_box = present & radius.equals(0.0);
    if has_box.any_true() {
        let placed = Placed { delta, turn: own.turn, other_turn: other.turn, present, turns: pairs.turns };
        let (manifold, unmeasured) = call_with_boxes(simd, scene, (pack, pairs.names, row), placed);
        return (manifold, coincide | unmeasured);
    }
    (Manifold::of_circles(load(simd, &pack.size), radius, delta), coincide)
}
