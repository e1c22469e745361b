//! Many bodies from one entry: a filled region, or a wall of circles or spheres.

use oorandom::Rand32;

use super::check_room;
use super::lattice::{Area, Lattice, ROUNDING};
use super::template::Template;
use crate::space::{Narrow, Vector, Widen};
use crate::{Body, Result};

/// Appends `count` bodies spread over `area`, or as many as fit with some play. None overlaps another of them.
pub(super) fn region(
    bodies: &mut Vec<Body>,
    template: &Template,
    area: Area,
    count: Option<u64>,
    seed: u64,
) -> Result<()> {
    let lattice = match count {
        Some(count) => Lattice::holding(count, area, template.largest())?,
        None => Lattice::roomy(area, template.largest())?,
    };
    let count = count.unwrap_or(lattice.cells());
    check_room(bodies.len(), count)?;
    let mut random = Rand32::new(seed);
    bodies.extend((0..count).map(|index| template.draw(lattice.cell(index), &mut random)));
    Ok(())
}

/// Appends evenly spaced copies of `body`, at most `spacing` apart, with one on each end.
pub(super) fn line(bodies: &mut Vec<Body>, body: Body, ends: [Vector; 2], spacing: f32) -> Result<()> {
    let [from, to] = ends.map(|end| end.widened());
    let gaps = (from.distance(to) / f64::from(spacing) * (1.0 - ROUNDING)).ceil() as u64;
    check_room(bodies.len(), gaps.saturating_add(1))?;
    let place = |index| from.lerp(to, index as f64 / gaps.max(1) as f64).narrowed();
    bodies.extend((0..=gaps).map(|index| Body { position: place(index), ..body }));
    Ok(())
}
