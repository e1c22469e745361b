//! The devices, worlds and scenery that tests start from.

use std::sync::LazyLock;

use shingle::interop::SharedDevice;
use shingle::{Backend, Body, ContactLaw, Result, Settings, Shape, World, WorldBuilder, wgpu};

use crate::dimension::*;

pub const DT: f32 = 1.0 / 60.0;
pub const G: f32 = 9.8;

/// A device of the test's own. Without an adapter the test fails.
pub fn device_with(required_limits: wgpu::Limits) -> SharedDevice {
    static INSTANCE: LazyLock<wgpu::Instance> =
        LazyLock::new(|| wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env()));
    let adapter = pollster::block_on(INSTANCE.request_adapter(&Default::default()))
        .expect("GPU tests need an adapter; software Vulkan will do");
    let descriptor = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
    let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).expect("the device opens");
    SharedDevice::new(device, queue)
}

pub fn builder(backend: Backend) -> WorldBuilder {
    static DEVICE: LazyLock<SharedDevice> = LazyLock::new(|| device_with(wgpu::Limits::default()));
    let builder = World::builder().backend(backend);
    if backend == Backend::Gpu { builder.device(DEVICE.clone()) } else { builder }
}

pub fn world_with(backend: Backend, settings: Settings) -> Result<World> {
    builder(backend).settings(settings).build()
}

/// How long or how large a test is: on the CPU and on the GPU, in 2D and then in 3D. A step in 3D costs several times as much,
/// and a software adapter takes a hundred times as long over one.
pub fn effort<T: Copy>(backend: Backend, plane: [T; 2], space: [T; 2]) -> T {
    (if cfg!(dim3) { space } else { plane })[usize::from(backend == Backend::Gpu)]
}

pub fn no_gravity() -> Settings {
    Settings::default().gravity(Vector::ZERO)
}

pub fn hertz() -> Settings {
    Settings::default().contact(ContactLaw::Hertz).rotation(true)
}

/// A ball 1 across and of mass 1, which takes 7 of Hertz's substeps.
pub fn soft_ball() -> Body {
    Body::ball(0.5).youngs_modulus(1e5).friction(0.5).restitution(0.35)
}

/// An empty world with no gravity.
pub fn space(backend: Backend) -> Result<World> {
    world_with(backend, no_gravity())
}

/// A floor whose top is at y = 0.
pub fn floor() -> Body {
    Body::block(2000.0, 1.0).at_xy(0.0, -0.5).fixed()
}

/// A world with the default settings and a floor, which is its first body.
pub fn ground(backend: Backend) -> Result<World> {
    let mut world = builder(backend).build()?;
    world.add(floor())?;
    Ok(world)
}

/// A circle or a sphere, and a box, both this far across.
pub fn both_shapes(size: f32) -> [Body; 2] {
    [Body::ball(0.5 * size), Body::block(size, size)]
}

/// Rows of balls and boxes about to fall into a bin, whose walls and floor come last. In 3D it is 1.4 deep.
pub fn pile(columns: usize, rows: usize) -> Vec<Body> {
    let (mut draw, width) = (Draw::new(7), 1.2 * columns as f32);
    let mut bodies: Vec<_> = (0..columns * rows)
        .map(|k| {
            let shape = both_shapes(draw.between(0.7, 1.0))[usize::from(k % 5 == 0)];
            let place = xy(1.2 * (k % columns) as f32 + draw.between(0.52, 0.68), 1.05 * (k / columns) as f32 + 0.55);
            shape.placed(place + draw.depth(0.2))
        })
        .collect();
    bodies.extend([-0.5, width + 0.5].map(|x| Body::block(1.0, 400.0).at_xy(x, 0.0).fixed()));
    #[cfg(dim3)]
    bodies.extend([-1.2, 1.2].map(|z| Body::cuboid(width, 400.0, 1.0).at(0.5 * width, 0.0, z).fixed()));
    bodies.push(floor());
    bodies
}

/// Seeded random values.
pub struct Draw(oorandom::Rand32);

impl Draw {
    pub fn new(seed: u64) -> Self {
        Self(oorandom::Rand32::new(seed))
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.0.rand_float()
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.0.rand_range(0..count as u32) as usize
    }

    /// An offset out of the xy plane, where there is such a thing.
    pub fn depth(&mut self, reach: f32) -> Vector {
        Vector::AXES[2..].iter().map(|&axis| axis * self.between(-reach, reach)).sum()
    }

    pub fn vector(&mut self, reach: f32) -> Vector {
        Vector::from(std::array::from_fn(|_| self.between(-reach, reach)))
    }
}

/// A flat chain or mesh at y = 0, from x = −4 to 4, with a vertex at every quarter.
pub fn finely_cut_floor() -> Result<Shape> {
    let along = (-16..=16_i8).map(|k| 0.25 * f32::from(k));
    #[cfg(dim2)]
    return Shape::chain(&along.map(|x| xy(x, 0.0)).collect::<Vec<_>>());
    #[cfg(dim3)]
    {
        let vertices: Vec<_> = along.flat_map(|x| [-1.0, 1.0].map(|z| Vector::new(x, 0.0, z))).collect();
        Shape::mesh(&vertices, &(0..64).map(|k| [k, k + 1 + k % 2, k + 2 - k % 2]).collect::<Vec<_>>())
    }
}
