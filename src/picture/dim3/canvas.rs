//! Samples with a depth, and the solid and the see-through surfaces that are painted on them.

use std::ops::Range;

use glam::{DVec2, DVec3, UVec2, Vec3, dvec2, dvec3};

use super::camera::Plane;
use super::span::{Span, faces};
use crate::geometry::Convex;
use crate::picture::{BACKGROUND, Picture};

/// Toward the light, which is above the viewer's left shoulder.
const LIGHT: DVec3 = dvec3(-0.36, 0.6, 0.714);
/// The brightness of a surface that faces away from it.
const AMBIENT: f64 = 0.3;
/// A box's edges are this many samples wide, and this bright, so that bricks in a wall can be told apart.
const EDGE: (f64, f64) = (1.2, 0.5);
/// Seen edge on, a see-through surface hides up to this many times as much, which draws its outline.
const MOST_THICKENING: f64 = 4.0;
/// Where a sample is within its square. Just off the centre, it is on no edge that two triangles share.
const SAMPLE: DVec2 = dvec2(0.500_137, 0.500_291);

/// How a surface is painted.
#[derive(Clone, Copy)]
pub struct Finish {
    pub colour: [u8; 3],
    /// Below 1 it is see-through, and must be painted after all that is solid.
    pub opacity: f32,
}

pub struct Canvas {
    size: UVec2,
    /// Each sample's colour and z, from the bottom left.
    samples: Vec<(Vec3, f32)>,
}

fn ink(colour: [u8; 3]) -> Vec3 {
    Vec3::from(colour.map(f32::from))
}

/// The samples from `low` to `high` along an axis that has `count`.
fn between(low: f64, high: f64, offset: f64, count: u32) -> Range<u32> {
    (low - offset).ceil() as u32..((high - offset).ceil() as u32).min(count)
}

impl Canvas {
    pub fn new(size: UVec2) -> Self {
        Self { size, samples: vec![(ink(BACKGROUND), f32::MIN); size.element_product() as usize] }
    }

    /// Paints the part of a piece that the planes keep.
    pub fn add_piece(&mut self, piece: &Convex, planes: &[Plane], finish: Finish) {
        let around = piece.bounds();
        let has_edges = piece.radius == 0.0 && finish.opacity == 1.0 && piece.core.min_element() > 2.0 * EDGE.0;
        for y in between(around.low.y, around.high.y, SAMPLE.y, self.size.y) {
            for x in between(around.low.x, around.high.x, SAMPLE.x, self.size.x) {
                let (at, index) = (dvec2(x.into(), y.into()) + SAMPLE, (y * self.size.x + x) as usize);
                if f64::from(self.samples[index].1) > around.high.z {
                    continue;
                }
                if let Some(span) = Span::of(piece, at).and_then(|span| span.within(planes.iter().copied(), at)) {
                    let is_near = |face: &Plane| face.offset - face.normal.dot(at.extend(span.front)) < EDGE.0;
                    let is_edge = has_edges && faces(piece).filter(is_near).count() > 1;
                    self.paint(index, span.front, span.normal, if is_edge { EDGE.1 } else { 1.0 }, finish);
                }
            }
        }
    }

    /// The same for a triangle, from whichever side shows.
    pub fn add_triangle(&mut self, corners @ [a, b, c]: [DVec3; 3], planes: &[Plane], finish: Finish) {
        let normal = (b - a).cross(c - a).normalize_or_zero();
        let normal = normal * normal.z.signum();
        if normal.z == 0.0 {
            return;
        }
        for y in between(a.y.min(b.y).min(c.y), a.y.max(b.y).max(c.y), SAMPLE.y, self.size.y) {
            let (height, mut left, mut right) = (f64::from(y) + SAMPLE.y, f64::MAX, f64::MIN);
            for (from, to) in
                corners.into_iter().zip([b, c, a]).filter(|(from, to)| (from.y < height) != (to.y < height))
            {
                let crossing = from.x + (to.x - from.x) * (height - from.y) / (to.y - from.y);
                (left, right) = (left.min(crossing), right.max(crossing));
            }
            for x in between(left, right, SAMPLE.x, self.size.x) {
                let at = dvec2(f64::from(x) + SAMPLE.x, height);
                let point = at.extend(a.z - normal.truncate().dot(at - a.truncate()) / normal.z);
                if planes.iter().all(|plane| plane.normal.dot(point) <= plane.offset) {
                    self.paint((y * self.size.x + x) as usize, point.z, normal, 1.0, finish);
                }
            }
        }
    }

    /// Puts all that has been painted behind all that will be.
    pub fn forget_depth(&mut self) {
        self.samples.iter_mut().for_each(|(_, nearest)| *nearest = f32::MIN);
    }

    /// Shade is a fade into the background, of which a film's palette has many.
    fn paint(&mut self, index: usize, z: f64, normal: DVec3, brightness: f64, Finish { colour, opacity }: Finish) {
        let (shown, nearest) = &mut self.samples[index];
        if (z as f32) < *nearest {
            return;
        }
        let light = brightness * (AMBIENT + (1.0 - AMBIENT) * normal.dot(LIGHT).max(0.0));
        let lit = ink(BACKGROUND).lerp(ink(colour), light as f32);
        if opacity == 1.0 {
            (*shown, *nearest) = (lit, z as f32);
        } else {
            let thickness = normal.z.abs().recip().min(MOST_THICKENING) as f32;
            *shown = lit.lerp(*shown, (1.0 - opacity).powf(thickness));
        }
    }

    /// Each pixel is the mean of a square of samples with this side. A picture's rows run down.
    pub fn finish(self, side: u32) -> Picture {
        let size = self.size / side;
        let pixel = |x: u32, y: u32| {
            let square = (0..side * side).map(|k| (y * side + k / side) * self.size.x + x * side + k % side);
            let sum: Vec3 = square.map(|index| self.samples[index as usize].0).sum();
            (sum / (side * side) as f32 + 0.5).to_array().map(|channel| channel as u8)
        };
        Picture { size, pixels: (0..size.y).rev().flat_map(|y| (0..size.x).map(move |x| pixel(x, y))).collect() }
    }
}
