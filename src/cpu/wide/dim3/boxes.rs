//! The manifolds of a row in which a sphere meets a box of the tree. Such rows are few, so this goes lane by lane.

use fearless_simd::prelude::*;

use super::manifold::Placed;
use super::number::{Mask, Wide, Wides, lacks, lanes_of, load, load_words};
use crate::cpu::broad_phase::lists::Pack;
use crate::cpu::broad_phase::table::{Column, Columns, Names, Row};
use crate::cpu::math::real::Order;
use crate::cpu::narrow_phase::collider::Scene;
use crate::cpu::narrow_phase::manifold::Manifold;
use crate::cpu::narrow_phase::outline::Outline;
use crate::layout::PARTNER_HULLS;
use crate::space::Each;

/// The normals and the gaps of these lanes.
#[inline(never)]
fn separations(scene: &Scene, (pack, names): (&Pack, &Names), deltas: &Columns<3>, lanes: u64) -> (Columns<3>, Column) {
    let (mut normals, mut gaps) = (Columns::default(), Column::default());
    for lane in lanes_of(lanes) {
        let outline = Outline::of(&scene.partner(names.partner[lane]), &scene.mover(pack.index[lane]));
        let found = outline.separation(deltas.get(lane).0.into(), pack.size[lane]);
        normals.set(lane, Each(found.normal.to_array()));
        gaps[lane] = found.gap;
    }
    (normals, gaps)
}

/// A box's levers are left out, since it neither moves nor yields. Also returns the pairs with hulls, which it cannot measure.
#[inline(always)]
pub(super) fn call_with_boxes<S: Simd>(
    simd: S,
    scene: &Scene,
    (pack, names, row): (&Pack, &Names, &Row),
    Placed { delta, present, .. }: Placed<S>,
) -> (Manifold<Wide<S>>, Mask<S>) {
    let (own_radius, radius) = (load(simd, &pack.size), load(simd, &row.radius));
    let has_hulls = present & !lacks(load_words(simd, &names.partner), PARTNER_HULLS);
    let is_box = present & radius.equals(0.0) & !has_hulls;
    let (normals, gaps) = separations(scene, (pack, names), &delta.columns(), is_box.to_bitmask());
    let mut manifold = Manifold::of_circles(own_radius, radius, delta);
    manifold.normal = Each::pick(is_box, Wides::load(simd, &normals), manifold.normal);
    manifold.first.gap = is_box.select(load(simd, &gaps), manifold.first.gap);
    manifold.first.heights[0] = is_box.select(-own_radius, manifold.first.heights[0]);
    manifold.solid |= is_box;
    (manifold, has_hulls)
}
