//! The four points at which two hulls touch: the outermost ones of the patch in which their facing sides overlap.
//!
//! The patch is measured afresh in every substep, and the impulses go by the points' numbers. So each point is the
//! farthest in a direction that is fixed to a body, and moves smoothly from one corner of the patch to the next.

use glam::{Mat3, Vec3, Vec4};

use super::face::Face;
use super::hull::Hull;
use super::hull_distance::separation_of_hulls;
use super::mesh_edges::{Cover, cover_of, is_behind_edge};
use crate::space::{into_frame, rotate};
use crate::tuning::{CORNER_SLOP, HUGE, ROUNDING, SINK, TINY, TOUCH_SLOP};

/// The points so far. A point is its x and y, the z of `a` there, and the gap.
struct Patch {
    points: [Vec4; 4],
    scores: Vec4,
    deepest: Vec4,
    scores_of_deepest: Vec4,
}

impl Patch {
    /// Corners whose scores are within `blur` of each other share a point.
    fn add(&mut self, corner: Vec4, scores: Vec4, blur: f32) {
        let shares =
            (0.5 + (scores - self.scores).min(Vec4::splat(blur)).max(Vec4::splat(-blur)) / (2.0 * blur)).saturate();
        self.points = std::array::from_fn(|k| self.points[k] * (1.0 - shares[k]) + corner * shares[k]);
        self.scores = self.scores * (1.0 - shares) + scores * shares;
        if corner.w < self.deepest.w {
            (self.deepest, self.scores_of_deepest) = (corner, scores);
        }
    }

    /// A patch with many corners may have its deepest between two points. The nearer one then moves toward it.
    fn reach_deepest(&mut self, size: f32) {
        let missed = self.points.iter().fold(HUGE, |least, point| least.min(point.w)) - self.deepest.w;
        let point = &mut self.points[(self.scores_of_deepest - self.scores).max_position()];
        *point += (self.deepest - *point) * (missed / (0.5 * CORNER_SLOP * size).max(TINY)).clamp(0.0, 1.0);
    }
}

pub(crate) struct Touch {
    /// From `b` toward `a`.
    pub normal: Vec3,
    /// From the centre of `a`.
    pub arms: [Vec3; 4],
    pub gaps: [f32; 4],
    /// How far the two sides overlap, negative if they miss each other.
    width: f32,
    /// False where no force may act: at a covered edge of a mesh, or between two edges that graze.
    pub solid: bool,
}

/// The patch of two faces and its width, given whether each is a segment's.
fn clip(faces: [&Face; 2], are_segments: [bool; 2], scoring: usize, (size, slack): (f32, f32)) -> (Patch, f32) {
    let (none, mut width) = (Vec4::new(0.0, 0.0, 0.0, HUGE), HUGE);
    let mut patch =
        Patch { points: [none; 4], scores: Vec4::splat(-HUGE), deepest: none, scores_of_deepest: Vec4::ZERO };
    // A segment's strip is only for want of a true face, since its width would keep a capsule from rolling.
    let is_flat = [0, 1].map(|side| faces[side].is_level && !are_segments[side]);
    let bounds_by_b = is_flat[1] || (faces[1].is_level && !is_flat[0]);
    let is_bound = [is_flat[0] || (faces[0].is_level && !bounds_by_b), bounds_by_b];
    let ([x, y, z], blur) =
        (faces[scoring].directions, (CORNER_SLOP * size / faces[scoring].length.max(TINY)).max(ROUNDING));
    for side in (0..2).filter(|side| is_bound[1 - side]) {
        let (own, bound, mut farthest) = (faces[side], faces[1 - side], Vec4::splat(-HUGE));
        for (start, end) in (0..4).map(|corner| (own.corner(corner), own.corner(corner + 1))) {
            let (from, to) = (bound.insets(start) + slack, bound.insets(end) + slack);
            farthest = farthest.max(from);
            let crossings = from.abs() / (from.abs() + to.abs()).max(Vec4::splat(TINY));
            let enters = Vec4::select(from.cmplt(Vec4::ZERO), crossings, Vec4::ZERO).max_element();
            let leaves = Vec4::select(to.cmplt(Vec4::ZERO), crossings, Vec4::ONE).min_element();
            if enters > leaves || from.max(to).min_element() < 0.0 {
                continue;
            }
            for point in [enters, leaves].map(|share| start * (1.0 - share) + end * share) {
                let mut heights = [bound.height_at(point); 2];
                heights[side] = point.z;
                let scores = x * point.x + y * point.y + z * heights[scoring];
                patch.add(Vec4::new(point.x, point.y, heights[0], heights[0] - heights[1]), scores, blur);
            }
        }
        width = width.min(farthest.min_element());
    }
    (patch, width)
}

impl Touch {
    /// The points along a given normal.
    pub fn along(a: &Hull, b: &Hull, between: Vec3, normal: Vec3) -> Self {
        let (first, second) = normal.any_orthonormal_pair();
        let (from_frame, size) = (Mat3::from_cols(first, second, normal), a.size);
        let slack = TOUCH_SLOP * size + ROUNDING * (between.abs() + b.core).max_element();
        let face = |hull: &Hull, centre: Vec3, side| {
            let pose = (from_frame.transpose() * centre, from_frame.transpose() * Mat3::from_quat(hull.rotation));
            Face::new(hull, pose, side, 0.1 * CORNER_SLOP * size)
        };
        let (near, far) = (face(a, Vec3::ZERO, -1.0), face(b, -between, 1.0));
        let (lowest, highest) = (near.corners[2].min_position(), far.corners[2].max_position());
        let (low, high) = (near.corner(lowest), far.corner(highest));
        let scoring = usize::from(b.count < a.count.min(3) || (b.count == 8 && far.area < near.area));
        // A point, and sides that miss each other, touch at the foremost corner of the smaller.
        let (mut points, mut width) = ([[low, high][scoring].with_z(low.z).extend(low.z - high.z); 4], -HUGE);
        if a.count > 1 && b.count > 1 {
            let (mut patch, overlap) = clip([&near, &far], [a.count == 2, b.count == 2], scoring, (size, slack));
            if patch.deepest.w < HUGE {
                patch.reach_deepest(size);
                (points, width) = (patch.points, overlap);
            }
        }
        // On the side of `a`, and half way into any overlap.
        let arms = points.map(|point| from_frame * point.truncate().with_z(point.z - 0.5 * point.w.min(0.0)));
        Self { normal, arms, gaps: points.map(|point| point.w), width, solid: true }
    }

    /// `between` is from the centre of `b` to that of `a`. Only `b` may be a mesh's triangle.
    pub fn new(a: &Hull, b: &Hull, between: Vec3, size: f32, _tiles_edges: u32) -> Self {
        let plain = separation_of_hulls(a, b, between, size);
        let (centre, mut normal, mut solid, mut is_turned) =
            (into_frame(b.rotation, between), plain.normal, true, false);
        if let Some(triangle) = &b.triangle {
            let (cover, face) = (cover_of(a, b, centre, into_frame(b.rotation, normal), size), triangle.normal());
            let face = if face.dot(centre - triangle.corners()[0]) < 0.0 { -face } else { face };
            // Sharing an edge must never let a sphere through, whatever rounding makes of a sliver.
            solid = cover == Cover::Open || (cover == Cover::Shared && plain.gap < -0.5 * SINK * size);
            if a.count > 1 && cover == Cover::Covered {
                (normal, solid, is_turned) = (rotate(b.rotation, face), true, true);
            }
        }
        if a.count == 1 {
            let arm = -normal * (a.radius + 0.5 * plain.gap.min(0.0));
            return Self { normal, arms: [arm; 4], gaps: [plain.gap; 4], width: 0.0, solid };
        }
        let (mut touch, is_sharp) = (Self::along(&Hull { size, ..*a }, b, between, normal), a.radius + b.radius == 0.0);
        if is_turned {
            // A long body can have its centre behind a triangle that it passes in front of.
            solid &= touch.width >= 0.0 && touch.gap() > plain.gap.min(0.0) - 0.5 * SINK * size;
        } else if !is_sharp {
            touch.gaps = touch.gaps.map(|gap| gap - (touch.gap() - plain.gap));
        }
        touch.solid =
            solid && (!is_sharp || touch.width >= CORNER_SLOP * size) && !is_behind_edge(a, b, centre, &touch, size);
        if !touch.solid {
            touch.gaps = [plain.gap; 4];
        }
        touch
    }

    pub fn gap(&self) -> f32 {
        Vec4::from(self.gaps).min_element()
    }

    /// Their order does not depend on the slots.
    pub fn points(&self, _is_earlier: bool) -> [(Vec3, f32); 4] {
        std::array::from_fn(|k| (self.arms[k], self.gaps[k]))
    }

    /// The middle of the deepest points.
    pub fn one_arm(&self, size: f32) -> Vec3 {
        let weights = self.gaps.map(|gap| f32::from(gap <= self.gap() + TOUCH_SLOP * size));
        self.arms.iter().zip(weights).map(|(&arm, weight)| arm * weight).sum::<Vec3>() / weights.iter().sum::<f32>()
    }
}
