//! All that the window needs to know of space. Its camera has no perspective, as in Shingle's pictures.

use std::f32::consts::FRAC_PI_2;

use shingle::glam::{EulerRot, Quat, Vec2, Vec3, Vec4, vec2};
use shingle::{Body, Region, Shape, State};

use crate::session::Tool;

pub const TOOLS: [(Tool, &str); 5] =
    [(Tool::Drag, "Drag"), (Tool::Stir, "Stir"), (Tool::Pour, "Pour"), (Tool::Erase, "Erase"), (Tool::Orbit, "Orbit")];
pub const FIRST_TOOL: Tool = Tool::Orbit;

/// To the right of the front, and above the level, in radians.
const FIRST_BEARING: Vec2 = vec2(0.46, 0.38);
const RADIANS_PER_POINT: f32 = 0.007;

/// The way in which the camera looks.
#[derive(Clone, Copy)]
pub struct Sight {
    bearing: Vec2,
    /// An axis and a place along it. All on the camera's side of that plane is hidden.
    pub cut: Option<(usize, f32)>,
    /// How far tools reach, before and behind the point that the camera looks at.
    pub reach: f32,
}

impl Default for Sight {
    fn default() -> Self {
        Self { bearing: FIRST_BEARING, cut: None, reach: 1.0 }
    }
}

impl Sight {
    /// Turns the world as if it were dragged by this many points.
    pub fn orbit(&mut self, by: egui::Vec2) {
        let bearing = self.bearing + RADIANS_PER_POINT * vec2(-by.x, by.y);
        self.bearing = bearing.with_y(bearing.y.clamp(-FRAC_PI_2, FRAC_PI_2));
    }

    /// The world's directions that point right and up in the window.
    pub fn axes(&self) -> [Vec3; 2] {
        [Vec3::X, Vec3::Y].map(|axis| Quat::from_euler(EulerRot::YXZ, self.bearing.x, -self.bearing.y, 0.0) * axis)
    }

    pub fn toward_viewer(&self) -> Vec3 {
        let [right, up] = self.axes();
        right.cross(up)
    }

    /// The width and height that a box of this size is given in the window. They do not change as the camera orbits.
    pub fn outline_of(size: Vec3) -> Vec2 {
        Self::default().axes().map(|axis| axis.abs().dot(size)).into()
    }

    /// The cut's normal and offset: a point is hidden if `normal · point > offset`. With no cut, both are zero.
    pub fn plane(&self) -> Vec4 {
        self.cut
            .map_or(Vec4::ZERO, |(axis, place)| self.toward_viewer()[axis].signum() * Vec3::AXES[axis].extend(place))
    }

    /// All that is seen within a radius of a point: a capsule along the line of sight, from the cut on.
    pub fn region(&self, centre: Vec3, radius: f32) -> Region {
        let (toward, plane) = (self.toward_viewer(), self.plane());
        // With no cut this is 0 / 0, which `min` passes over.
        let to_cut = (plane.w - plane.truncate().dot(centre)) / plane.truncate().dot(toward);
        let front = self.reach.min(to_cut - radius).max(-self.reach);
        let capsule = Shape::capsule(radius, front + self.reach);
        Region::shape(centre + 0.5 * (front - self.reach) * toward, capsule)
            .orientation(Quat::from_rotation_arc(Vec3::X, toward))
    }

    /// The point that is seen at `place`, and is as near to the viewer as `other`.
    pub fn level_with(&self, place: Vec3, other: Vec3) -> Vec3 {
        place + (other - place).project_onto_normalized(self.toward_viewer())
    }
}

pub fn ball(radius: f32) -> Body {
    Body::sphere(radius)
}

pub fn block(centre: Vec3, size: Vec3) -> Region {
    Region::cuboid(centre, size)
}

pub fn bounds_of(body: &Body) -> [Vec3; 2] {
    body.get_shape().bounds(body.get_orientation())
}

pub fn launched(body: Body, position: Vec3, velocity: Vec3) -> Body {
    body.at(position.x, position.y, position.z).velocity(velocity.x, velocity.y, velocity.z)
}

pub fn posed(body: Body, state: &State) -> Body {
    launched(body, state.position, Vec3::ZERO).orientation(state.orientation)
}
