//! What the 3D shaders are told of the camera, and the order in which they draw.

use shingle::glam::{Vec3, Vec4};
use shingle::interop::DrawBuffers;
use shingle::wgpu::PrimitiveTopology;

use super::{Draw, Layer};
use crate::camera::Camera;
use crate::controls::Controls;
use crate::session::Outlook;

pub const SHAPES: &str = concat!(include_str!("rays.wgsl"), include_str!("shapes.wgsl"));
pub const LENS: &str = "struct Lens { centre: vec3f, right: vec3f, up: vec3f, toward: vec3f, low: vec3f, high: vec3f, \
                        period: vec3f, cut: vec4f }\n";
/// What is see-through comes last.
pub const LAYERS: [Layer; 5] = [
    Layer::quads("link"),
    Layer::quads("solid"),
    Layer::quads("contact"),
    Layer { is_solid: false, ..Layer::quads("veil") },
    Layer { vertex: "mesh", fragment: "fill_mesh", topology: PrimitiveTopology::TriangleList, is_solid: false },
];

/// Its points are from the centre, which keeps their digits. Each vector is padded to four numbers.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Lens {
    centre: Vec4,
    right: Vec4,
    up: Vec4,
    toward: Vec4,
    /// The corners of the subject, to which walls are cut.
    low: Vec4,
    high: Vec4,
    /// 0 along an open axis.
    period: Vec4,
    /// The cutting plane's normal and offset.
    cut: Vec4,
}

impl Lens {
    pub fn new(camera: &Camera, period: Vec3) -> Self {
        let (centre, [right, up], plane) = (camera.centre(), camera.sight.axes(), camera.sight.plane());
        let cut = plane.with_w(plane.w - plane.truncate().dot(centre));
        let (toward, low, high) = (camera.sight.toward_viewer(), camera.subject.0 - centre, camera.subject.1 - centre);
        let [centre, right, up, toward, low, high, period] =
            [centre, right, up, toward, low, high, period].map(|vector| vector.extend(0.0));
        Self { centre, right, up, toward, low, high, period, cut }
    }
}

/// What each of the layers draws.
pub fn draws(world: &DrawBuffers, controls: &Controls, outlook: &Outlook) -> [Vec<Draw>; 5] {
    let slots = world.bodies.slot_count;
    let contacts = u32::from(controls.shows_contacts) * world.contact_capacity();
    let [links, solids, contacts, veils] = [world.link_count, slots, contacts, slots].map(Draw::quads);
    let mesh = |&(slot, triangles): &(u32, u32)| Draw { vertices: 3 * triangles, instances: slot..slot + 1 };
    [links, solids, contacts, veils, outlook.meshes.iter().map(mesh).collect()]
}
