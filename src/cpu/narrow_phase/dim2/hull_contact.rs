//! The two points at which two hulls touch: the ends of the stretch over which their facing edges overlap.

use std::hint::select_unpredictable;

use glam::{Vec2, vec2};

use super::hull::Hull;
use super::hull_distance::separation_of_hulls;
use super::internal_edges::{across_internal_edges, is_exposed};
use super::joins::{across_joins, is_behind_corner, is_end_on, straight_on};
use super::rounded_box::{RoundedBox, Separation};
use crate::cpu::math::dimension::unrotate;
use crate::cpu::math::real::Order;
use crate::space::{Vector, upright_half};
use crate::tuning::{CORNER_SLOP, HUGE, ROUNDING, STEEPEST, TINY, TOUCH_SLOP};

/// An edge, in the frame whose x axis is the normal.
struct FacingEdge {
    /// Its end that stands out the most, on the hull's surface.
    tip: Vector,
    /// Its range of y, and how x changes with the distance from the tip.
    low: f32,
    high: f32,
    slope: f32,
}

impl FacingEdge {
    /// The edge of a hull that faces most toward +x, or −x for a `side` of −1.
    fn new(hull: &Hull, centre: Vector, normal: Vector, side: f32) -> Self {
        let axes = unrotate(normal, hull.rotation);
        let mut spare = Default::default();
        let corners = hull.corners(&mut spare);
        let (mut out, mut foremost) = (0, -HUGE);
        for (k, &corner) in corners.iter().enumerate() {
            let reach = side * axes.rotate(corner).x;
            (out, foremost) = (select_unpredictable(reach > foremost, k, out), reach.at_least(foremost));
        }
        let (at, last) = (|corner: usize| axes.rotate(corners[corner]), corners.len() - 1);
        let before = at(select_unpredictable(out == 0, last, out.wrapping_sub(1))) - at(out);
        let after = at(select_unpredictable(out == last, 0, out + 1)) - at(out);
        let edge = select_unpredictable((before.x * after.y).abs() < (after.x * before.y).abs(), before, after);
        let (tip, slope) = (centre + at(out) + vec2(side * hull.radius, 0.0), edge.x.abs() / edge.y.abs().max(TINY));
        Self { tip, low: tip.y + edge.y.min(0.0), high: tip.y + edge.y.max(0.0), slope: -side * slope.min(STEEPEST) }
    }

    fn height_at(&self, y: f32) -> f32 {
        self.tip.x + self.slope * (y.max(self.low).min(self.high) - self.tip.y).abs()
    }
}

pub(crate) struct Touch {
    /// From `b` toward `a`.
    pub normal: Vector,
    /// From the centre of `a`, in order along the normal turned anticlockwise.
    pub arms: [Vector; 2],
    pub gaps: [f32; 2],
    /// The distance between the points, negative if the edges miss each other.
    pub width: f32,
    /// Half the length of the shorter edge.
    reach: f32,
    /// How far the foremost corner of `b` lies inside the edge of `a`.
    inset: f32,
    /// False where no force may act: at a covered face or join, or between two corners that graze.
    pub solid: bool,
}

impl Touch {
    /// The points along a given normal.
    pub fn along(a: &Hull, b: &Hull, between: Vector, normal: Vector) -> Self {
        let near = FacingEdge::new(a, Vec2::ZERO, normal, -1.0);
        let far = FacingEdge::new(b, -unrotate(normal, between), normal, 1.0);
        let (below, above) = straight_on(b, normal);
        let (low, high) = (near.low.max(far.low - below), near.high.min(far.high + above));
        let ends = match (a.count, b.count) {
            (1, _) => [near.tip.y; 2],
            (_, 1) => [far.tip.y; 2],
            _ if low > high => [0.5 * (low + high); 2],
            _ => [low, high],
        };
        let gaps = ends.map(|y| near.height_at(y) - far.height_at(y));
        // On the edge of `a`, and half way into any overlap.
        let arms = [0, 1].map(|k| normal.rotate(vec2(near.height_at(ends[k]) - 0.5 * gaps[k].min(0.0), ends[k])));
        let reach = 0.5 * (near.high - near.low).min(far.high - far.low);
        Self {
            normal,
            arms,
            gaps,
            width: high - low,
            reach,
            inset: (far.tip.y - near.low).min(near.high - far.tip.y),
            solid: true,
        }
    }

    /// `between` is from the centre of `b` to that of `a`. Only `b` may be a chain's segment, or a tile with internal edges.
    pub fn new(a: &Hull, b: &Hull, between: Vector, size: f32, edges: u32) -> Self {
        let plain = separation_of_hulls(a, b, between, size);
        let mut smooth = Separation { normal: across_joins(b, between, plain.normal), ..plain };
        if !is_exposed(plain.normal, edges) {
            let outline = RoundedBox { core: upright_half(a.core.abs(), a.rotation) + b.core, radius: a.radius };
            smooth = across_internal_edges(plain, outline, between, b.core, edges);
        }
        let mut touch = Self::along(a, b, between, smooth.normal);
        let slack = TOUCH_SLOP * size + ROUNDING * (between.abs() + b.arm.abs()).max_element();
        touch.solid = smooth.solid;
        if smooth.normal != plain.normal {
            // A long body can have its centre behind a chain that it passes in front of.
            let is_wrong_side = b.joins.is_some() && touch.gap() < plain.gap.min(0.0) - a.size;
            touch.solid &= touch.width >= -slack && !is_wrong_side;
        } else if a.radius + b.radius > 0.0 {
            let error = touch.gap() - plain.gap;
            touch.gaps = touch.gaps.map(|gap| gap - error);
        } else {
            let is_smoothed = b.joins.is_some() || edges != 0;
            let least_width = if is_smoothed { 0.0 } else { touch.reach.min(CORNER_SLOP * size) };
            touch.solid &= touch.width >= least_width - slack;
            // A box that has sunk into one chain only grazes the end of the next.
            touch.solid &= b.joins.is_none() || touch.inset >= CORNER_SLOP * size || !is_end_on(b, touch.normal);
            touch.solid &= touch.width >= a.size || !is_behind_corner(b, between, &touch.ends(), slack);
        }
        if !touch.solid {
            touch.gaps = [plain.gap; 2];
        }
        touch
    }

    fn ends(&self) -> (Vector, [Vector; 2], [f32; 2]) {
        (self.normal, self.arms, self.gaps)
    }

    pub fn gap(&self) -> f32 {
        self.gaps[0].min(self.gaps[1])
    }

    /// In the order that the body in the earlier slot sees, given whether that is `a`.
    pub fn points(&self, is_earlier: bool) -> [(Vector, f32); 2] {
        [!is_earlier, is_earlier].map(usize::from).map(|end| (self.arms[end], self.gaps[end]))
    }

    /// The deeper point, or the middle if the two are level.
    pub fn one_arm(&self, size: f32) -> Vector {
        let [low, high] = self.arms;
        match self.gaps[0] - self.gaps[1] {
            rise if rise.abs() <= TOUCH_SLOP * size => 0.5 * (low + high),
            rise if rise < 0.0 => low,
            _ => high,
        }
    }
}
