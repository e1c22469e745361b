//! The part of the world that is worth looking at.

use std::array::from_fn;

use crate::geometry::Convex;
use crate::scene::outline;
use crate::space::{DIMENSIONS, NO_SPIN, Narrow, UNTURNED, UPRIGHT, Vector, Widen, into_frame, rotate, rotation_of};
use crate::{Body, Kind, Settings};

/// Space around the subject, as a share of its longer side. It is what shows of a thick wall.
const MARGIN: f32 = 0.025;
/// Statics belong to the subject within this many spans of the movers, or within this many widths of an average mover.
const REACH_IN_SPANS: f32 = 4.0;
const REACH_IN_BODIES: f32 = 300.0;
/// The share of the movers, on each side, that may have strayed from the rest.
const STRAY_SHARE: f32 = 0.02;

/// The low and high corner of the rectangle, or in 3D the box, that shows the moving bodies and the static ones around them.
///
/// It leaves out the far ends of long walls, a ceiling, and a few bodies that have strayed far from the rest. Along a
/// periodic axis it is one period.
pub fn frame(bodies: &[Body], settings: &Settings) -> (Vector, Vector) {
    let subject = match Bounds::of_movers(bodies) {
        Some(movers) => with_surroundings(movers, bodies, settings.get_gravity()),
        None => {
            bodies.iter().map(Bounds::of).reduce(Bounds::union).unwrap_or(Bounds::around(Vector::ZERO, Vector::ONE))
        }
    };
    // Far from the origin, a small body's edges round to its centre.
    let least = 4.0 * f32::EPSILON * subject.low.abs().max(subject.high.abs()).max_element();
    let Bounds { low, high } = subject.grown((MARGIN * subject.size().max_element()).max(least));
    let period = settings.get_periodic();
    let wraps = period.cmpgt(Vector::ZERO);
    (Vector::select(wraps, Vector::ZERO, low), Vector::select(wraps, period, high))
}

fn with_surroundings(movers: Bounds, bodies: &[Body], gravity: Vector) -> Bounds {
    let widths = moving(bodies).map(|body| 2.0 * f64::from(body.shape.half_extent().max_element()));
    let mean_width = (widths.sum::<f64>() / moving(bodies).count() as f64) as f32;
    let span = movers.size().max_element();
    let reach = movers.grown((REACH_IN_SPANS * span).max(REACH_IN_BODIES * mean_width));

    let statics = bodies.iter().filter(|body| body.get_kind() == Kind::Static);
    let shown = statics.filter_map(|body| {
        let fixed = Bounds::of(body);
        // A chain or a mesh is a level or a vessel, whose shape is worth seeing.
        let most = if body.shape.is_chain() { Vector::splat(REACH_IN_SPANS * span) } else { movers.size() };
        if fixed.size().cmple(most).all() {
            return Some(fixed);
        }
        // Of a wall, only the face toward the movers, and not if they fall away from it.
        let Bounds { low, high } = movers.nearest_part_of(body);
        let gap = (low - movers.high).max(Vector::ZERO) + (high - movers.low).min(Vector::ZERO);
        (gap.dot(gravity) >= 0.0).then_some(Bounds { low, high })
    });
    shown.filter(|part| part.meets(reach)).fold(movers, Bounds::union)
}

/// Half the extents of what a body sweeps as it turns about its origin.
fn swept_half(body: &Body) -> Vector {
    let reach = Vector::splat(body.shape.bounding_radius());
    #[cfg(dim3)]
    if body.omega.cmpne(Vector::ZERO).bitmask().is_power_of_two() {
        // Along the axis that it turns about, it stays as it is.
        let still = outline::around(body).half_about(glam::DVec3::ZERO).narrowed();
        return Vector::select(body.omega.cmpne(Vector::ZERO), still, reach);
    }
    reach
}

fn moving(bodies: &[Body]) -> impl Iterator<Item = &Body> {
    bodies.iter().filter(|body| body.get_kind() != Kind::Static)
}

#[derive(Clone, Copy)]
struct Bounds {
    low: Vector,
    high: Vector,
}

impl Bounds {
    fn around(centre: Vector, half_extent: Vector) -> Self {
        Self { low: centre - half_extent, high: centre + half_extent }
    }

    /// Around the body, through the whole of its swing if it oscillates, and of its turn if it is driven round.
    fn of(body: &Body) -> Self {
        let (amplitude, phase) = body.oscillation.map_or((Vector::ZERO, 0.0), |swing| (swing.amplitude, swing.phase));
        let is_driven_round = body.get_kind() == Kind::Kinematic && body.omega != NO_SPIN;
        let around = outline::around(body);
        let (middle, half) = match is_driven_round {
            true => (Vector::ZERO, swept_half(body)),
            false => (around.centre().narrowed(), around.half().narrowed()),
        };
        Self::around(body.position + middle - amplitude * phase.sin(), half + amplitude.abs())
    }

    /// Around the points of a wall that are nearest to these bounds' corners.
    fn nearest_part_of(self, wall: &Body) -> Self {
        let rotation = rotation_of(if wall.shape.is_ball() { UPRIGHT } else { wall.orientation });
        let mut boxes: Vec<_> = wall.shape.pieces().iter().map(Convex::bounds).collect();
        if boxes.is_empty() {
            boxes.push(wall.shape.turned_bounds(UNTURNED));
        }
        let nearest = |corner: usize| {
            let corner = Vector::from(from_fn(|axis| [self.low, self.high][corner >> axis & 1][axis]));
            let local = into_frame(rotation, corner - wall.position).widened();
            let on_each = boxes.iter().map(|around| local.clamp(around.low, around.high));
            let on_wall = on_each.min_by(|a, b| a.distance(local).total_cmp(&b.distance(local))).unwrap_or_default();
            Self::around(wall.position + rotate(rotation, on_wall.narrowed()), Vector::ZERO)
        };
        (1..1 << DIMENSIONS).map(nearest).fold(nearest(0), Self::union)
    }

    /// Around the bodies that are not static, but for those further from the crowd than the crowd is large.
    fn of_movers(bodies: &[Body]) -> Option<Self> {
        let last = moving(bodies).count().checked_sub(1)?;
        let strays = (STRAY_SHARE * last as f32) as usize;
        let ranges: [_; DIMENSIONS] = from_fn(|axis| {
            let mut places: Vec<f32> = moving(bodies).map(|body| body.position[axis]).collect();
            [strays, last - strays].map(|rank| *places.select_nth_unstable_by(rank, f32::total_cmp).1)
        });
        let crowd = Self { low: ranges.map(|[low, _]| low).into(), high: ranges.map(|[_, high]| high).into() };
        let near = crowd.grown(crowd.size().max_element());
        moving(bodies).map(Self::of).filter(|bounds| bounds.meets(near)).reduce(Self::union)
    }

    fn size(self) -> Vector {
        self.high - self.low
    }

    fn grown(self, by: f32) -> Self {
        Self { low: self.low - by, high: self.high + by }
    }

    fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    fn meets(self, other: Self) -> bool {
        self.low.cmple(other.high).all() && other.low.cmple(self.high).all()
    }
}

#[cfg(all(test, dim2))]
mod tests {
    use std::f32::consts::TAU;

    use glam::{Vec2, vec2};

    use super::*;
    use crate::scene::Scene;

    #[test]
    fn ball_is_shown_with_the_floor_under_it_and_not_the_whole_floor() {
        let bodies = [Body::circle(0.5).at(0.0, 5.0), Body::rect(2e6, 1.0).at(0.0, -0.5).fixed()];
        let (low, high) = frame(&bodies, &Settings::default());
        assert!(low.y < 0.0 && high.y > 5.5 && (high - low).max_element() < 7.0, "{low} {high}");
    }

    #[test]
    fn ball_is_shown_with_the_slope_under_it() {
        let bodies = [Body::circle(0.5).at(0.0, 8.0), Body::rect(2e3, 1.0).angle(-0.5).fixed()];
        let (low, high) = frame(&bodies, &Settings::default());
        // The slope's nearest point is at (-3.13, 2.28).
        assert!(low.x < -3.13 && low.y < 2.28 && (high - low).max_element() < 8.0, "{low} {high}");
    }

    #[test]
    fn turned_box_fits_and_so_does_the_whole_turn_of_a_paddle() {
        let plank = Body::rect(8.0, 6.0);
        for (body, half) in [(plank.angle(0.25 * TAU), vec2(3.0, 4.0)), (plank.kinematic().omega(1.0), vec2(5.0, 5.0))]
        {
            let (low, high) = frame(&[body], &Settings::default());
            assert!(high.cmpgt(half).all() && high.abs_diff_eq(half, 0.3) && low == -high, "{low} {high}");
        }
    }

    #[test]
    fn pile_is_shown_without_its_empty_half_or_a_stray() {
        let mut bodies = Scene::builtin("pile", Some(10_000)).unwrap().bodies().to_vec();
        bodies.push(Body::circle(0.5).at(0.0, -9e4));
        let (low, high) = frame(&bodies, &Settings::default());
        assert!(low.abs_diff_eq(Vec2::splat(-3.0), 1.0) && high.abs_diff_eq(Vec2::splat(128.0), 1.0), "{low} {high}");
    }

    #[test]
    fn periodic_axis_is_one_period_and_an_empty_world_has_a_size() {
        let (low, high) = frame(&[], &Settings::default().periodic(vec2(30.0, 0.0)));
        assert_eq!((low.x, high.x), (0.0, 30.0));
        assert!(low.y < high.y);
    }
}
