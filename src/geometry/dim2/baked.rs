//! What is worked out once for a polygon, a chain or a compound: its pieces, its mass, and the backends' form of it.

use std::sync::Arc;

use bytemuck::cast;
use glam::{DVec2, Vec2};

use super::mass::Moments;
use super::{Bounds, Convex, Geometry, Shape};
use crate::Result;
use crate::layout::{MOST_CORNERS, SEGMENT_SIZE, ShapeVector};

pub(crate) struct Baked {
    pub geometry: Arc<Geometry>,
    pub pieces: Vec<Convex>,
    /// Laid out as `layout::ShapeVector` says.
    pub vectors: Vec<ShapeVector>,
    pub area: f32,
    pub centroid: Vec2,
    pub unit_inertia: f32,
    /// Its thinnest piece's.
    pub size: f32,
    pub bounds: Bounds,
    /// From its origin to its farthest point.
    pub reach: f32,
    /// Keeps a compound's polygons in the store for as long as it is there.
    _polygons: Vec<Arc<Baked>>,
}

fn two_points(first: DVec2, second: DVec2) -> ShapeVector {
    cast([first.as_vec2(), second.as_vec2()])
}

/// A piece's centre, and the radius of the largest circle about that in it.
fn core_of(piece: &Convex) -> (DVec2, f32) {
    let centre = piece.corners()[0] + Moments::of(&[*piece], piece.corners()[0]).centroid();
    (centre, -piece.distance(centre) as f32)
}

fn hull_vectors(piece: &Convex) -> impl Iterator<Item = ShapeVector> + use<> {
    let ((centre, size), mut corners) = (core_of(piece), [DVec2::ZERO; MOST_CORNERS as usize]);
    corners.iter_mut().zip(piece.corners()).for_each(|(place, &corner)| *place = corner - centre);
    let core = corners.iter().map(|corner| corner.abs()).fold(DVec2::ZERO, DVec2::max);
    let head = [(piece.radius as f32).to_bits(), size.to_bits(), piece.corners().len() as u32, 0];
    let corners = (0..corners.len()).step_by(2).map(move |k| two_points(corners[k], corners[k + 1]));
    [two_points(centre, core), head].into_iter().chain(corners)
}

/// An open end is its own ghost vertex.
fn chain_vectors(segments: &[Convex], closed: bool) -> Vec<ShapeVector> {
    let (first, last) = (segments[0].corners(), segments[segments.len() - 1].corners());
    let (before, after) = if closed { (last[0], first[1]) } else { (first[0], last[1]) };
    let starts = segments.iter().map(|segment| segment.corners()[0]);
    let points: Vec<DVec2> = [before].into_iter().chain(starts).chain([last[1], after]).collect();
    points.windows(2).map(|pair| two_points(pair[0], pair[1])).collect()
}

/// The header's place, and the tree's nodes. Neighbours in a chain are near in space, so the tree just halves the list.
fn tree_vectors(pieces: &[Convex]) -> Vec<ShapeVector> {
    let leaves = pieces.len().next_power_of_two();
    let mut nodes = vec![Bounds::EMPTY; 2 * leaves];
    nodes[leaves..].iter_mut().zip(pieces).for_each(|(node, piece)| *node = piece.bounds());
    (1..leaves).rev().for_each(|node| nodes[node] = nodes[2 * node].joined(nodes[2 * node + 1]));
    let vector = |node: &Bounds| if node.low.is_finite() { two_points(node.centre(), node.half()) } else { [0; 4] };
    nodes.iter().map(vector).collect()
}

impl Baked {
    pub(super) fn new(geometry: Geometry) -> Result<Self> {
        let pieces = geometry.pieces()?;
        let bounds: Bounds = pieces.iter().map(Convex::bounds).collect();
        let (mut vectors, mut moments, mut centroid) = (tree_vectors(&pieces), Moments::default(), Vec2::ZERO);
        let size = if let Geometry::Chain { closed, .. } = geometry {
            vectors.extend(chain_vectors(&pieces, closed));
            let lengths = pieces.iter().map(|segment| segment.corners()[0].distance(segment.corners()[1]) as f32);
            0.5 * SEGMENT_SIZE * lengths.fold(f32::MAX, f32::min)
        } else {
            vectors.extend(pieces.iter().flat_map(hull_vectors));
            moments = Moments::of(&pieces, bounds.centre());
            centroid = (bounds.centre() + moments.centroid()).as_vec2();
            pieces.iter().map(|piece| core_of(piece).1).fold(f32::MAX, f32::min)
        };
        let count = pieces.len() as u32;
        vectors[0] = [count, count.next_power_of_two(), centroid.x.to_bits(), centroid.y.to_bits()];
        let parts = if let Geometry::Compound { parts } = &geometry { &parts[..] } else { &[] };
        Ok(Self {
            _polygons: parts.iter().map(|part| part.shape).filter_map(Shape::baked).collect(),
            geometry: Arc::new(geometry),
            reach: pieces.iter().map(|piece| piece.reach_from(DVec2::ZERO)).fold(0.0, f64::max) as f32,
            pieces,
            vectors,
            area: moments.area as f32,
            centroid,
            unit_inertia: moments.unit_inertia() as f32,
            size,
            bounds,
        })
    }

    pub fn turned_bounds(&self, rotation: Vec2) -> Bounds {
        self.pieces.iter().map(|piece| piece.placed(DVec2::ZERO, rotation).bounds()).collect()
    }

    pub fn is_chain(&self) -> bool {
        matches!(*self.geometry, Geometry::Chain { .. })
    }
}
