//! The manifolds of a row's pairs. They are wrong for a partner with internal edges.

use std::mem::offset_of;

use fearless_simd::prelude::*;

use super::bodies::States;
use super::number::{Mask, Wide, Wide2, each_lane, fields, lacks, load, load_words};
use crate::cpu::broad_phase::lists::Pack;
use crate::cpu::broad_phase::table::{Column, Names, Row};
use crate::cpu::math::dimension::turned;
use crate::cpu::math::periodic::nearest_image;
use crate::cpu::math::real::{Order, Real, VectorOps};
use crate::cpu::narrow_phase::collider::{Scene, TurnedShape};
use crate::cpu::narrow_phase::manifold::{Levers, Manifold, ManifoldPoint, OUT_OF_REACH};
use crate::cpu::narrow_phase::outline::Outline;
use crate::cpu::narrow_phase::rounded_box::Separation;
use crate::cpu::narrow_phase::shape_pair::ShapePair;
use crate::layout::{CIRCLE, HAS_ROTATION, Motion, Properties};
use crate::tuning::{CORNER_SLOP, TINY};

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

#[inline(always)]
fn shapes<S: Simd>(simd: S, scene: &Scene, slots: Column<u32>, turn: Wide<S>) -> TurnedShape<Wide<S>> {
    let properties = each_lane!(lane => &scene.properties[slots[lane] as usize]);
    let [half_x, half_y, ..] = fields(simd, &properties, offset_of!(Properties, half));
    let [flags, ..] = fields(simd, &properties, offset_of!(Properties, flags));
    let mut rotation = Wide2 { x: Wide::splat(simd, 1.0), ..Wide2::zero(simd) };
    let is_circle = !lacks(flags.to_bits(), CIRCLE);
    if scene.params.has(HAS_ROTATION) && !is_circle.all_true() {
        let motions = each_lane!(lane => &scene.motions[slots[lane] as usize]);
        let [x, y, ..] = fields(simd, &motions, offset_of!(Motion, rotation));
        rotation = Wide::pick_vec2(is_circle, rotation, turned(Wide2 { x, y }, turn));
    }
    TurnedShape { half: Wide2 { x: half_x, y: half_y }, rotation, is_circle }
}

#[inline(always)]
fn pick_point<R: Real>(mask: R::Mask, a: ManifoldPoint<R>, b: ManifoldPoint<R>) -> ManifoldPoint<R> {
    #[inline(always)]
    fn levers<R: Real>(mask: R::Mask, a: Levers<R>, b: Levers<R>) -> Levers<R> {
        Levers { own: R::pick(mask, a.own, b.own), other: R::pick(mask, a.other, b.other) }
    }
    ManifoldPoint {
        gap: R::pick(mask, a.gap, b.gap),
        normal_levers: levers(mask, a.normal_levers, b.normal_levers),
        friction_levers: levers(mask, a.friction_levers, b.friction_levers),
    }
}

/// What `with_boxes` is given by value, so that the loops over circles keep theirs in registers.
struct Placed<S: Simd> {
    delta: Wide2<S>,
    turn: Wide<S>,
    other_turn: Wide<S>,
    present: Mask<S>,
    turns: Mask<S>,
}

#[inline(always)]
fn with_boxes<S: Simd>(
    simd: S,
    scene: &Scene,
    (pack, names, row): (&Pack, &Names, &Row),
    Placed { delta, turn, other_turn, present, turns }: Placed<S>,
) -> Manifold<Wide<S>> {
    let (slots, size, radius) = (load_words(simd, &pack.slot), load(simd, &row.size), load(simd, &row.radius));
    let others = present.select(load_words(simd, &names.slot), slots);
    let (own, other) = (shapes(simd, scene, pack.slot, turn), shapes(simd, scene, others.into(), other_turn));
    let pair = ShapePair::new(&own, &other, slots.simd_lt(others), delta);
    let is_rounded = Outline::is_rounded(&pair.large, &pair.small);
    let mut separation = Separation { normal: delta, gap: size, solid: present };
    if (present & is_rounded).any_true() {
        separation = Outline::rounded(&pair.large, &pair.small).separation(delta, size);
    }
    if (present & !is_rounded).any_true() {
        let Separation { normal, gap, solid } = Outline::octagon(&pair.large, &pair.small).separation(delta, size);
        separation = Separation {
            normal: Wide::pick_vec2(is_rounded, separation.normal, normal),
            gap: is_rounded.select(separation.gap, gap),
            solid: (is_rounded & separation.solid) | (!is_rounded & solid),
        };
    }
    let mut manifold = pair.manifold(separation, turns & present, size, size * CORNER_SLOP);
    let are_circles = present & radius.above(0.0);
    if are_circles.any_true() {
        let Manifold { normal, first, .. } = Manifold::of_circles(load(simd, &pack.size), radius, delta);
        manifold.normal = Wide::pick_vec2(are_circles, normal, manifold.normal);
        manifold.first = pick_point(are_circles, first, manifold.first);
        if let Some(second) = &mut manifold.second {
            *second = pick_point(are_circles, ManifoldPoint { gap: size.constant(OUT_OF_REACH), ..first }, *second);
        }
    }
    manifold
}

/// It is long, so there is one copy of it.
#[inline(never)]
fn call_with_boxes<S: Simd>(
    simd: S,
    scene: &Scene,
    row: (&Pack, &Names, &Row),
    placed: Placed<S>,
) -> Manifold<Wide<S>> {
    simd.vectorize(
        #[inline(always)]
        || with_boxes(simd, scene, row, placed),
    )
}

/// Also returns the pairs whose centres all but coincide, which are for the plain code.
#[inline(always)]
pub(super) fn measure<S: Simd>(simd: S, scene: &Scene, pairs: &Pairs<S>) -> (Manifold<Wide<S>>, Mask<S>) {
    let Pairs { pack, names, row, own, other, present, turns } = *pairs;
    let delta = nearest_image(scene.params, Wide2::load(simd, &row.apart) + (own.offset - other.offset));
    let (radius, coincide) = (load(simd, &row.radius), present & delta.abs().max_element().below(2.0 * TINY));
    // A lane with no pair gets a finite manifold, so that a weight of 0 leaves it out.
    let delta = Wide2 { x: present.select(delta.x, radius.constant(1.0)), ..delta };
    if (present & radius.equals(0.0)).any_true() {
        let placed = Placed { delta, turn: own.turn, other_turn: other.turn, present, turns };
        return (call_with_boxes(simd, scene, (pack, names, row), placed), coincide);
    }
    (Manifold::of_circles(load(simd, &pack.size), radius, delta), coincide)
}
