//! All that the window needs to know of the plane.

use shingle::glam::Vec2;
use shingle::{Body, Region, State};

use crate::session::Tool;

pub const TOOLS: [(Tool, &str); 4] =
    [(Tool::Drag, "Drag"), (Tool::Stir, "Stir"), (Tool::Pour, "Pour"), (Tool::Erase, "Erase")];
pub const FIRST_TOOL: Tool = Tool::Drag;

/// The way in which the camera looks. At a plane there is only one.
#[derive(Clone, Copy, Default)]
pub struct Sight {}

impl Sight {
    /// The world's directions that point right and up in the window.
    pub fn axes(&self) -> [Vec2; 2] {
        Vec2::AXES
    }

    /// The width and height that a box of this size is given in the window.
    pub fn outline_of(size: Vec2) -> Vec2 {
        size
    }

    /// All that is seen within a radius of a point.
    pub fn region(&self, centre: Vec2, radius: f32) -> Region {
        Region::circle(centre, radius)
    }

    /// The point that is seen at `place`, and is as near to the viewer as `other`.
    pub fn level_with(&self, place: Vec2, _other: Vec2) -> Vec2 {
        place
    }
}

pub fn ball(radius: f32) -> Body {
    Body::circle(radius)
}

pub fn block(centre: Vec2, size: Vec2) -> Region {
    Region::rect(centre, size)
}

pub fn bounds_of(body: &Body) -> [Vec2; 2] {
    body.get_shape().bounds(body.get_angle())
}

pub fn launched(body: Body, position: Vec2, velocity: Vec2) -> Body {
    body.at(position.x, position.y).velocity(velocity.x, velocity.y)
}

pub fn posed(body: Body, state: &State) -> Body {
    launched(body, state.position, Vec2::ZERO).angle(state.angle)
}
