//! What the 2D shaders are told of the camera, and the order in which they draw.

use shingle::glam::Vec2;
use shingle::interop::DrawBuffers;

use super::{Draw, Layer};
use crate::camera::Camera;
use crate::controls::Controls;
use crate::session::Outlook;

pub const SHAPES: &str = include_str!("shapes.wgsl");
pub const LENS: &str = "struct Lens { centre: vec2f, period: vec2f }\n";
pub const LAYERS: [Layer; 4] =
    [Layer::quads("link"), Layer::quads("solid"), Layer::quads("contact"), Layer::quads("sensor")];

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Lens {
    centre: Vec2,
    /// 0 along an open axis.
    period: Vec2,
}

impl Lens {
    pub fn new(camera: &Camera, period: Vec2) -> Self {
        Self { centre: camera.centre(), period }
    }
}

/// What each of the layers draws.
pub fn draws(world: &DrawBuffers, controls: &Controls, outlook: &Outlook) -> [Vec<Draw>; 4] {
    let slots = world.bodies.slot_count;
    let contacts = u32::from(controls.shows_contacts) * world.contact_capacity();
    let sensors = u32::from(controls.shows_sensors && outlook.has_sensors) * slots;
    [2 * world.link_count, slots, contacts, sensors].map(Draw::quads)
}
