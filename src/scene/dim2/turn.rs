//! The room that a shape takes as it turns. The arithmetic is portable, since fills and sources place bodies by it.

use std::f64::consts::PI;

use glam::{DVec2, Vec2, dvec2};

use crate::Shape;

/// The cosine and the sine, which `rotate` takes.
pub(crate) fn rotation(angle: f32) -> DVec2 {
    let (sine, cosine) = libm::sincos(angle.into());
    dvec2(cosine, sine)
}

/// Half the width and height of the upright box that holds a shape at every angle from `low` to `high`.
pub(crate) fn swept_half_extent(shape: Shape, low: f32, high: f32) -> DVec2 {
    let [first, last] = [low, high].map(|angle| shape.turned_bounds(rotation(angle).as_vec2()).half());
    if low == high || matches!(shape, Shape::Circle { .. }) {
        return first;
    }
    if shape.has_hulls() {
        let (pieces, middle) = (shape.pieces(), shape.turned_bounds(Vec2::X).centre());
        return DVec2::splat(pieces.iter().map(|piece| piece.reach_from(middle)).fold(0.0, f64::max));
    }
    // Between the ends, a box reaches furthest along an axis when a diagonal lies on it, as each does every half turn.
    let half = shape.half_extent().as_dvec2();
    let passes = |angle: f64| angle + PI * ((f64::from(low) - angle) / PI).ceil() <= f64::from(high);
    let peak = |diagonal: f64| if passes(diagonal) || passes(-diagonal) { half.length() } else { 0.0 };
    first.max(last).max(dvec2(peak(libm::atan2(half.y, half.x)), peak(libm::atan2(half.x, half.y))))
}

#[cfg(test)]
mod tests {
    use std::f32::consts::FRAC_PI_4;

    use glam::vec2;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::Body;
    use crate::scene::outline::{around, meet};

    #[test]
    fn turned_box_meets_by_its_own_faces_and_corners() {
        let (diamond, bar) = (Body::rect(2.0, 2.0).angle(FRAC_PI_4), Body::rect(8.0, 0.2).angle(FRAC_PI_4));
        for (a, b, near, far) in [
            (diamond, Body::circle(0.1), vec2(1.5, 0.0), vec2(0.8, 0.8)),
            (diamond, Body::rect(1.0, 1.0), vec2(1.9, 0.0), vec2(1.25, 1.25)),
            (diamond, Body::rect(1.0, 1.0), vec2(1.2, 1.2), vec2(1.95, 0.0)),
            (bar, bar, vec2(5.0, 5.0), vec2(0.15, -0.15)),
            (bar, Body::circle(0.1), vec2(2.0, 2.0), vec2(2.0, -2.0)),
        ] {
            assert!(meet(&a, &b, near) && meet(&b, &a, -near), "{near}");
            assert!(!meet(&a, &b, far) && !meet(&b, &a, -far), "{far}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn swept_extent_is_the_greatest_at_any_angle(width in 0.1_f32..5.0, low in -9.0_f32..9.0, span in 0.0_f32..3.0) {
            let body = Body::rect(width, 1.0);
            let each = (0..=1000_u16).map(|step| around(&body.angle(low + span * f32::from(step) / 1000.0)).half());
            let greatest = each.fold(DVec2::ZERO, DVec2::max);
            prop_assert!(swept_half_extent(body.shape, low, low + span).abs_diff_eq(greatest, 1e-5));
        }
    }
}
