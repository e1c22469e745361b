//! From a body in the world to the pixels that it covers.

use glam::{DVec2, UVec2, Vec2, dvec2};

use crate::geometry::Convex;
use crate::scene::outline;
use crate::{Body, Shape};

/// A disc of a smaller radius, in pixels, is drawn as the square of its area, whose coverage is exact.
const SMALLEST_DISC: f64 = 1.0;
/// So a box whose half sides are both shorter than this, in pixels, is drawn upright.
const SMALLEST_TURNED_BOX: f64 = 1.0;
/// In pixels, since a chain has no thickness of its own.
const CHAIN_WIDTH: f64 = 2.0;

/// Works in pixels from the bottom left, and in `f64`, which keeps the edge of a 2,000 km floor sharp.
pub(super) struct Camera {
    /// The world's point at the picture's corner.
    origin: DVec2,
    pixels_per_unit: f64,
    period: DVec2,
    /// The corners of what is drawn on: the picture, cut to one period.
    window: [DVec2; 2],
}

impl Camera {
    /// Shows the whole region, in the middle of the picture.
    pub fn new((low, high): (Vec2, Vec2), size: UVec2, period: Vec2) -> Self {
        let (low, high, size, period) = (low.as_dvec2(), high.as_dvec2(), size.as_dvec2(), period.as_dvec2());
        let pixels_per_unit = (size / (high - low)).min_element();
        let origin = 0.5 * (low + high - size / pixels_per_unit);
        let wraps = period.cmpgt(DVec2::ZERO);
        let window = [(DVec2::ZERO, DVec2::ZERO), (period, size)].map(|(boundary, edge)| {
            DVec2::select(wraps, ((boundary - origin) * pixels_per_unit).round().clamp(DVec2::ZERO, size), edge)
        });
        Self { origin, pixels_per_unit, period, window }
    }

    /// Visits each pixel under the body or one of its periodic images, with the share of it that is covered.
    pub fn cover(&self, body: &Body, visit: impl FnMut(UVec2, f32)) {
        self.cover_inside(body, 0.0, visit);
    }

    /// The same, without a rim of this width in the world.
    pub fn cover_inside(&self, body: &Body, rim: f32, mut visit: impl FnMut(UVec2, f32)) {
        let reach = outline::around(body).half_about(DVec2::ZERO);
        let images = |axis: usize| {
            let (place, period) = (f64::from(body.position[axis]), self.period[axis]);
            let wraps = period > 0.0;
            let place = if wraps { place.rem_euclid(period) } else { place };
            let above = (wraps && place < reach[axis]).then_some(place + period);
            let below = (wraps && place + reach[axis] > period).then_some(place - period);
            [Some(place), above, below].into_iter().flatten()
        };
        let half = (body.shape.half_extent() - rim).as_dvec2() * self.pixels_per_unit;
        for image in images(0).flat_map(|x| images(1).map(move |y| dvec2(x, y))) {
            let centre = (image - self.origin) * self.pixels_per_unit;
            match body.shape {
                Shape::Circle { .. } if half.x >= SMALLEST_DISC => self.disc(centre, half.x, &mut visit),
                Shape::Circle { .. } => self.rect(centre, half * std::f64::consts::FRAC_PI_4.sqrt(), &mut visit),
                Shape::Rect { .. } if body.orientation == 0.0 || half.max_element() < SMALLEST_TURNED_BOX => {
                    self.rect(centre, half, &mut visit)
                }
                Shape::Rect { .. } => self.turned_rect(centre, half, outline::rotation(body.orientation), &mut visit),
                Shape::Capsule { .. } | Shape::Shared(_) => {
                    self.hulls(centre, body, self.pixels_in(rim).into(), &mut visit)
                }
            }
        }
    }

    /// The pixels in this length.
    pub fn pixels_in(&self, length: f32) -> f32 {
        (f64::from(length) * self.pixels_per_unit) as f32
    }

    /// Visits each pixel under a line one pixel wide or one of its periodic images, with the share that is covered.
    pub fn trace(&self, ends: [Vec2; 2], mut visit: impl FnMut(UVec2, f32)) {
        let [start, end] = ends.map(|end| end.as_dvec2());
        let images = |axis: usize| {
            let (period, low) = (self.period[axis], start[axis].min(end[axis]));
            let shift = if period > 0.0 { low.rem_euclid(period) - low } else { 0.0 };
            let crosses = period > 0.0 && start[axis].max(end[axis]) + shift > period;
            [Some(shift), crosses.then_some(shift - period)].into_iter().flatten()
        };
        for shift in images(0).flat_map(|x| images(1).map(move |y| dvec2(x, y))) {
            self.line([start, end].map(|end| (end + shift - self.origin) * self.pixels_per_unit), &mut visit);
        }
    }

    /// Walks along the longer axis, within the window, and shares each step between the two nearest pixels.
    fn line(&self, [start, end]: [DVec2; 2], visit: &mut impl FnMut(UVec2, f32)) {
        let (span, [near, far]) = (end - start, self.window);
        let (along, across) = if span.x.abs() >= span.y.abs() { (0, 1) } else { (1, 0) };
        if !span.is_finite() || span[along] == 0.0 {
            return;
        }
        let (low, high) = (start.min(end).max(near)[along], start.max(end).min(far)[along]);
        for step in low.floor() as u32..high.ceil() as u32 {
            let (from, to) = (low.max(f64::from(step)), high.min(f64::from(step) + 1.0));
            let middle = start[across] + (0.5 * (from + to) - start[along]) * span[across] / span[along] - 0.5;
            for row in [middle.floor(), middle.floor() + 1.0] {
                if (near[across]..far[across]).contains(&row) {
                    let mut pixel = UVec2::splat(step);
                    pixel[across] = row as u32;
                    visit(pixel, ((to - from) * (1.0 - (middle - row).abs())) as f32);
                }
            }
        }
    }

    fn disc(&self, centre: DVec2, radius: f64, visit: &mut impl FnMut(UVec2, f32)) {
        // An edge that fades over one pixel adds π/12 to the area, which the smaller radius takes back.
        let reach = (radius * radius - 1.0 / 12.0).sqrt() + 0.5;
        for pixel in self.pixels(centre - reach, centre + reach) {
            let share = reach - centre.distance(pixel.as_dvec2() + 0.5);
            if share > 0.0 {
                visit(pixel, share.min(1.0) as f32);
            }
        }
    }

    fn rect(&self, centre: DVec2, half: DVec2, visit: &mut impl FnMut(UVec2, f32)) {
        let (low, high) = (centre - half, centre + half);
        for pixel in self.pixels(low, high) {
            let corner = pixel.as_dvec2();
            visit(pixel, (high.min(corner + 1.0) - low.max(corner)).element_product() as f32);
        }
    }

    /// Takes each pixel as a square that is turned with the box, so that two boxes face to face share it exactly.
    fn turned_rect(&self, centre: DVec2, half: DVec2, rotation: DVec2, visit: &mut impl FnMut(UVec2, f32)) {
        let axes = [rotation, rotation.perp()];
        let reach = axes[0].abs() * (half.x + 0.5) + axes[1].abs() * (half.y + 0.5);
        for pixel in self.pixels(centre - reach, centre + reach) {
            let local = DVec2::from(axes.map(|axis| axis.dot(pixel.as_dvec2() + 0.5 - centre)));
            let shared = half.min(local + 0.5) - (-half).max(local - 0.5);
            if shared.min_element() > 0.0 {
                visit(pixel, shared.element_product() as f32);
            }
        }
    }

    /// Visits each pixel once, however many pieces lie on it.
    fn hulls(&self, origin: DVec2, body: &Body, rim: f64, visit: &mut impl FnMut(UVec2, f32)) {
        let (is_chain, mut shares) = (body.shape.is_chain(), Vec::new());
        let to_pixels = self.pixels_per_unit * outline::rotation(body.orientation);
        for piece in body.shape.pieces() {
            let radius = if is_chain { 0.5 * CHAIN_WIDTH } else { piece.radius * self.pixels_per_unit };
            let mut piece = Convex::new(piece.corners().iter().map(|&corner| origin + to_pixels.rotate(corner)), 0.0);
            piece.radius = radius;
            let around = piece.bounds();
            if around.half().max_element() < SMALLEST_TURNED_BOX && !is_chain {
                let side = piece.area().sqrt();
                self.rect(around.centre(), DVec2::splat(0.5 * side), &mut |pixel, share| shares.push((pixel, share)));
                continue;
            }
            let share = |pixel: UVec2| (pixel, (0.5 - rim - piece.distance(pixel.as_dvec2() + 0.5)).min(1.0) as f32);
            shares
                .extend(self.pixels(around.low - 0.5, around.high + 0.5).map(share).filter(|(_, share)| *share > 0.0));
        }
        shares.sort_unstable_by_key(|(pixel, _)| (pixel.y, pixel.x));
        for on_pixel in shares.chunk_by(|a, b| a.0 == b.0) {
            // Parts that abut share a pixel, and segments overlap at their joins.
            let join = |all: f32, &(_, share): &(_, f32)| if is_chain { all.max(share) } else { all + share };
            visit(on_pixel[0].0, on_pixel.iter().fold(0.0, join).min(1.0));
        }
    }

    fn pixels(&self, low: DVec2, high: DVec2) -> impl Iterator<Item = UVec2> {
        let [first, end] = [low.floor(), high.ceil()].map(|at| at.clamp(self.window[0], self.window[1]).as_uvec2());
        (first.y..end.y).flat_map(move |y| (first.x..end.x).map(move |x| UVec2::new(x, y)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn covered(body: Body, period: f32) -> f32 {
        let mut area = 0.0;
        let camera = Camera::new((Vec2::ZERO, Vec2::splat(40.0)), UVec2::splat(40), Vec2::splat(period));
        camera.cover(&body, |_, share| area += share);
        area
    }

    #[test]
    fn body_of_any_size_covers_its_area_even_across_a_periodic_corner() {
        let discs = [0.01, 0.4, 0.99, 1.5, 12.0].map(Body::circle);
        let boxes = [(0.1, 7.3, 0.0), (0.1, 7.3, 0.4), (9.0, 3.0, -2.0), (4.0, 4.0, 0.8), (0.3, 0.2, 1.0)];
        let boxes = boxes.map(|(width, height, angle)| Body::rect(width, height).angle(angle));
        let wedge = |side: f32| Shape::polygon(&[Vec2::ZERO, side * Vec2::X, side * Vec2::Y]).unwrap();
        let bars = [-1.0, 1.0].map(|x| crate::Part::new(Shape::rect(2.0, 9.0)).at(x, 0.0));
        let hulls = [Shape::capsule(2.0, 9.0), wedge(12.0), wedge(0.4), Shape::compound(&bars).unwrap()];
        for body in discs.into_iter().chain(boxes).chain(hulls.map(|shape| Body::new(shape).angle(0.7))) {
            for area in [covered(body.at(20.3, 19.9), 0.0), covered(body.at(0.2, 39.7), 40.0)] {
                assert!((area / body.shape.area() - 1.0).abs() < 0.03, "{:?} covers {area}", body.shape);
            }
        }
    }

    #[test]
    fn box_turns_anticlockwise() {
        let camera = Camera::new((Vec2::ZERO, Vec2::splat(40.0)), UVec2::splat(40), Vec2::ZERO);
        let mut filled = Vec::new();
        let bar = Body::rect(2e6, 3.0).at(20.0, 20.0).angle(0.5_f32.atan());
        camera.cover(&bar, |pixel, share| filled.extend((share > 0.99).then_some(pixel)));
        assert!(filled.contains(&UVec2::new(36, 28)) && filled.contains(&UVec2::new(2, 11)));
        assert!(!filled.contains(&UVec2::new(36, 20)) && !filled.contains(&UVec2::new(36, 12)));
    }

    #[test]
    fn line_covers_its_length_in_view_even_across_a_periodic_corner() {
        for (ends, period, expected) in [
            ([[3.2, 5.0], [13.7, 9.0]], 0.0, 10.5),
            ([[2.0, 35.0], [-3.0, 45.0]], 40.0, 10.0),
            ([[-1e9, 7.3], [1e9, 7.3]], 0.0, 40.0),
            ([[50.0, 5.0], [60.0, 5.0]], 0.0, 0.0),
            ([[5.0, 5.0], [5.0, 5.0]], 0.0, 0.0),
            ([[f32::NAN, 5.0], [5.0, 5.0]], 40.0, 0.0),
        ] {
            let mut area = 0.0;
            let camera = Camera::new((Vec2::ZERO, Vec2::splat(40.0)), UVec2::splat(40), Vec2::splat(period));
            camera.trace(ends.map(Vec2::from), |_, share| area += share);
            assert!((area - expected).abs() < 0.01, "{ends:?} covers {area}");
        }
    }

    #[test]
    fn only_what_is_in_view_is_covered() {
        assert_eq!(covered(Body::rect(2e9, 2.0).at(0.0, 0.5), 0.0), 60.0);
        assert_eq!(covered(Body::circle(1.0).at(-1e9, 5.0), 0.0), 0.0);
    }
}
