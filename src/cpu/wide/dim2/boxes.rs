//! The manifolds of a row that has boxes.

use std::mem::offset_of;

use super::manifold::Placed;
use super::number::{Fields, Mask, Wide, Wides, each_lane, lacks, lanes_of, load, load_words};
use crate::cpu::broad_phase::lists::Pack;
use crate::cpu::broad_phase::table::{Column, KeptManifold, Names, Row};
use crate::cpu::math::dimension::turned;
use crate::cpu::math::real::{Order, Real};
use crate::cpu::narrow_phase::collider::Scene;
use crate::cpu::narrow_phase::internal_edges::covered_toward;
use crate::cpu::narrow_phase::manifold::{Levers, Manifold, ManifoldPoint, OUT_OF_REACH};
use crate::cpu::narrow_phase::outline::{Outline, TurnedShape};
use crate::cpu::narrow_phase::placed::internal_edges_in;
use crate::cpu::narrow_phase::rounded_box::Separation;
use crate::cpu::narrow_phase::shape_pair::ShapePair;
use crate::layout::{CIRCLE, HAS_ROTATION, Motion, PARTNER_STATIC, Properties};
use crate::space::{Each, each};
use crate::tuning::CORNER_SLOP;

use fearless_simd::prelude::*;

#[inline(always)]
fn shapes<S: Simd>(simd: S, scene: &Scene, slots: Column<u32>, turn: Wide<S>) -> TurnedShape<Wide<S>> {
    let properties = each_lane!(lane => &scene.properties[slots[lane] as usize]);
    let properties = Fields::new(simd, &properties);
    let mut rotation = Each([Wide::splat(simd, 1.0), Wide::splat(simd, 0.0)]);
    let is_circle = !lacks(properties.number(offset_of!(Properties, flags)).to_bits(), CIRCLE);
    if scene.params.has(HAS_ROTATION) && !is_circle.all_true() {
        let motions = Fields::new(simd, &each_lane!(lane => &scene.motions[slots[lane] as usize]));
        rotation = Wide::pick_vector(is_circle, rotation, turned(motions.numbers(offset_of!(Motion, rotation)), turn));
    }
    TurnedShape { half: properties.numbers(offset_of!(Properties, half)), rotation, is_circle }
}

#[inline(always)]
fn pick_point<R: Real>(mask: R::Mask, a: ManifoldPoint<R>, b: ManifoldPoint<R>) -> ManifoldPoint<R> {
    let (of_a, of_b) = (a.normal_levers, b.normal_levers);
    ManifoldPoint {
        gap: R::pick(mask, a.gap, b.gap),
        normal_levers: Levers { own: R::pick(mask, of_a.own, of_b.own), other: R::pick(mask, of_a.other, of_b.other) },
        heights: Each::pick(mask, a.heights, b.heights),
    }
}

#[inline(always)]
fn with_boxes<S: Simd>(
    simd: S,
    scene: &Scene,
    (pack, names, row): (&Pack, &Names, &Row),
    Placed { delta, turn, other_turn, present, turns }: Placed<S>,
) -> (Manifold<Wide<S>>, Mask<S>) {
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
            normal: Wide::pick_vector(is_rounded, separation.normal, normal),
            gap: is_rounded.select(separation.gap, gap),
            solid: (is_rounded & separation.solid) | (!is_rounded & solid),
        };
    }
    let mut manifold = pair.manifold(separation, turns & present, size, size * CORNER_SLOP);
    let are_circles = present & radius.above(0.0);
    if are_circles.any_true() {
        let Manifold { normal, first, .. } = Manifold::of_circles(load(simd, &pack.size), radius, delta);
        manifold.normal = Wide::pick_vector(are_circles, normal, manifold.normal);
        manifold.first = pick_point(are_circles, first, manifold.first);
        if let Some(Each([second])) = &mut manifold.others {
            *second = pick_point(are_circles, ManifoldPoint { gap: size.constant(OUT_OF_REACH), ..first }, *second);
        }
    }
    let (statics, mut covered) = (present & !lacks(load_words(simd, &names.partner), PARTNER_STATIC), 0);
    for lane in lanes_of(statics.to_bitmask()) {
        let tile = &scene.properties[names.slot[lane] as usize];
        let (edges, is_box) = (internal_edges_in(tile.shape), own.is_circle.to_bitmask() >> lane & 1 == 0);
        let faces = covered_toward(delta.columns().get(lane).0.into(), tile.half, edges);
        covered |= u64::from(edges != 0 && (is_box || faces != [false; 2])) << lane;
    }
    (manifold, Mask::from_bitmask(simd, covered))
}

/// Also returns the pairs that it has measured wrongly, for the internal edges of a tile. It is long, so there is one copy of it.
#[inline(never)]
pub(super) fn call_with_boxes<S: Simd>(
    simd: S,
    scene: &Scene,
    row: (&Pack, &Names, &Row),
    placed: Placed<S>,
) -> (Manifold<Wide<S>>, Mask<S>) {
    simd.vectorize(
        #[inline(always)]
        || with_boxes(simd, scene, row, placed),
    )
}

impl KeptManifold {
    #[inline(always)]
    pub(super) fn keep<S: Simd>(&mut self, (manifold, is_for_plain_code): &(Manifold<Wide<S>>, Mask<S>)) {
        let second = if let Some(Each([second])) = manifold.others { second } else { manifold.first };
        for (kept, point) in self.points.iter_mut().zip([manifold.first, second]) {
            let ManifoldPoint { gap, normal_levers: Levers { own, other }, heights } = point;
            *kept = Each([gap, own, other, heights[0], heights[1]]).columns();
        }
        (self.normal, self.has_second) = (manifold.normal.columns(), manifold.others.is_some());
        (self.solid, self.is_for_plain_code) =
            (manifold.solid.to_bitmask() as u8, is_for_plain_code.to_bitmask() as u8);
    }

    #[inline(always)]
    pub(super) fn recall<S: Simd>(&self, simd: S) -> (Manifold<Wide<S>>, Mask<S>) {
        let Each([first, second]) = each!(k in 2 => {
            let Each([gap, own, other, own_height, other_height]) = Wides::load(simd, &self.points[k]);
            ManifoldPoint::<Wide<S>> { gap, normal_levers: Levers { own, other }, heights: Each([own_height, other_height]) }
        });
        let (normal, solid) = (Wides::load(simd, &self.normal), Mask::from_bitmask(simd, self.solid.into()));
        let others = if self.has_second { Some(Each([second])) } else { None };
        (
            Manifold { normal, first, others, solid, is_central: false },
            Mask::from_bitmask(simd, self.is_for_plain_code.into()),
        )
    }
}
