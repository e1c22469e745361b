//! The points at which two shapes touch, given the normal between them.

use glam::{Vec2, vec2};

/// A box, placed in some frame.
#[derive(Clone, Copy)]
pub(crate) struct OrientedBox {
    pub centre: Vec2,
    pub half: Vec2,
    pub rotation: Vec2,
}

#[derive(Clone, Copy)]
pub(crate) struct ManifoldPoint {
    /// Midway between the two surfaces.
    pub position: Vec2,
    /// Negative where they overlap.
    pub separation: f32,
}

/// An edge's ends, with x along the tangent and y along the normal. The first has the lower x.
struct Edge([Vec2; 2]);

impl Edge {
    fn height_at(&self, x: f32) -> f32 {
        let [low, high] = self.0;
        let share = if high.x > low.x { ((x - low.x) / (high.x - low.x)).clamp(0.0, 1.0) } else { 0.5 };
        // From the nearer end, so that a long edge loses few digits.
        if share < 0.5 { low.y + share * (high.y - low.y) } else { high.y - (1.0 - share) * (high.y - low.y) }
    }
}

impl OrientedBox {
    /// The edge that faces most nearly along `direction`, in the frame of `normal`.
    fn edge_toward(&self, direction: Vec2, normal: Vec2) -> Edge {
        let axes = [self.rotation, self.rotation.perp()];
        let facing = Vec2::from(axes.map(|axis| axis.dot(direction)));
        let across = facing.abs().max_position();
        let middle = self.centre + axes[across] * self.half[across].copysign(facing[across]);
        let along = axes[1 - across] * self.half[1 - across];
        let [one, other] = [middle - along, middle + along].map(|end| vec2(end.dot(normal.perp()), end.dot(normal)));
        Edge(if one.x <= other.x { [one, other] } else { [other, one] })
    }
}

/// The two ends of the stretch in which the boxes' facing edges overlap, in order along `normal.perp()`. The normal
/// points from `b` toward `a`. Edges that miss each other give the point between them twice.
pub(crate) fn clip_boxes(a: &OrientedBox, b: &OrientedBox, normal: Vec2) -> [ManifoldPoint; 2] {
    let (upper, lower) = (a.edge_toward(-normal, normal), b.edge_toward(normal, normal));
    let (low, high) = (upper.0[0].x.max(lower.0[0].x), upper.0[1].x.min(lower.0[1].x));
    let ends = if low <= high { [low, high] } else { [low.midpoint(high); 2] };
    ends.map(|x| {
        let (above, below) = (upper.height_at(x), lower.height_at(x));
        ManifoldPoint { position: x * normal.perp() + above.midpoint(below) * normal, separation: above - below }
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::space::rotation_of;

    const FLOOR: OrientedBox = OrientedBox { centre: vec2(0.0, -0.5), half: vec2(2.0, 0.5), rotation: Vec2::X };

    fn unit_box(x: f32, y: f32, angle: f32) -> OrientedBox {
        OrientedBox { centre: vec2(x, y), half: Vec2::splat(0.5), rotation: rotation_of(angle) }
    }

    #[test]
    fn an_overhang_is_clipped_at_the_ledge_whichever_side_is_down() {
        for quarter_turns in 0..4 {
            let on_ledge = unit_box(1.75, 0.5, quarter_turns as f32 * std::f32::consts::FRAC_PI_2);
            let [first, second] = clip_boxes(&on_ledge, &FLOOR, Vec2::Y);
            assert!(first.position.abs_diff_eq(vec2(2.0, 0.0), 1e-6), "{}", first.position);
            assert!(second.position.abs_diff_eq(vec2(1.25, 0.0), 1e-6), "{}", second.position);
        }
    }

    #[test]
    fn a_tilted_box_has_one_end_apart() {
        let (sine, cosine) = 0.3_f32.sin_cos();
        let [raised, corner] = clip_boxes(&unit_box(0.0, 0.5 * (sine + cosine), 0.3), &FLOOR, Vec2::Y);
        assert!((raised.separation - sine).abs() < 1e-6 && corner.separation.abs() < 1e-6);
        assert!(corner.position.abs_diff_eq(vec2(0.5 * (sine - cosine), 0.0), 1e-6));
    }

    #[test]
    fn edges_that_miss_meet_between_their_corners() {
        let points = clip_boxes(&unit_box(2.6, 0.5, 0.0), &FLOOR, Vec2::Y);
        assert!(points.iter().all(|point| point.position.abs_diff_eq(vec2(2.05, 0.0), 1e-6)));
    }
}
