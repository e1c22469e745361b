//! A headless app whose frames take one step each, and that keeps its messages.

use std::sync::LazyLock;

pub use bevy_app::prelude::*;
pub use bevy_ecs::prelude::*;
pub use bevy_shingle::prelude::*;
pub use bevy_shingle::shingle::Vector;
use bevy_shingle::shingle::glam::Vec3;
use bevy_shingle::shingle::wgpu;
pub use bevy_shingle::{Latency, Simulation};
use bevy_time::{TimePlugin, TimeUpdateStrategy};
pub use bevy_transform::prelude::*;

#[cfg(dim2)]
pub use crate::dim2::{about_z, block, pin, round, sheet, vector_of};
#[cfg(dim3)]
pub use crate::dim3::{about_z, block, pin, round, sheet, vector_of};

/// Bevy's default step.
pub const DT: f32 = 1.0 / 64.0;

/// The plugin on a device that the tests open, as a renderer would. Its clones share their compiled shaders.
pub fn on_gpu() -> ShinglePlugin {
    static PLUGIN: LazyLock<ShinglePlugin> = LazyLock::new(|| {
        let (device, queue) = open_device(wgpu::Limits::default());
        ShinglePlugin::default().device(device, queue)
    });
    PLUGIN.clone()
}

pub fn open_device(required_limits: wgpu::Limits) -> (wgpu::Device, wgpu::Queue) {
    let adapter = pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default())).unwrap();
    pollster::block_on(adapter.request_device(&wgpu::DeviceDescriptor { required_limits, ..Default::default() }))
        .unwrap()
}

pub fn xy(x: f32, y: f32) -> Vector {
    vector_of(Vec3::new(x, y, 0.0))
}

pub fn moving(x: f32, y: f32) -> Velocity {
    xy(x, y).into()
}

pub fn at(x: f32, y: f32) -> Transform {
    Transform::from_xyz(x, y, 0.0)
}

pub fn ball() -> impl Bundle {
    (RigidBody::dynamic(), round(0.5))
}

/// Its top is at y = 0.
pub fn ground() -> impl Bundle {
    (RigidBody::fixed(), block(100.0, 1.0), at(0.0, -0.5))
}

#[derive(Resource)]
struct Kept<M: Message>(Vec<M>);

fn keep<M: Message + Clone>(app: &mut App) {
    let read = |mut messages: MessageReader<M>, mut kept: ResMut<Kept<M>>| kept.0.extend(messages.read().cloned());
    app.insert_resource(Kept::<M>(Vec::new())).add_systems(Last, read);
}

pub struct Game {
    pub app: App,
}

impl Game {
    /// A game that has started, with no gravity and no interpolation.
    pub fn new(plugin: ShinglePlugin) -> Self {
        let mut app = App::new();
        app.add_plugins((TaskPoolPlugin::default(), TimePlugin, TransformPlugin, plugin))
            .insert_resource(TimeUpdateStrategy::FixedTimesteps(1))
            .insert_resource(Gravity(Vector::ZERO))
            .insert_resource(Interpolation::Off);
        keep::<PhysicsError>(&mut app);
        keep::<ContactStarted>(&mut app);
        keep::<ContactActive>(&mut app);
        keep::<ContactHit>(&mut app);
        keep::<ContactStopped>(&mut app);
        keep::<SensorEntered>(&mut app);
        keep::<SensorLeft>(&mut app);
        keep::<LinkBroke>(&mut app);
        keep::<JointBroke>(&mut app);
        keep::<Slept>(&mut app);
        keep::<Woke>(&mut app);
        app.update();
        Self { app }
    }

    pub fn run(&mut self, frames: u32) {
        (0..frames).for_each(|_| self.app.update());
    }

    /// The steps by which results are late.
    pub fn lag(&self) -> u32 {
        (self.simulation().latency() == Latency::OneStep).into()
    }

    /// Runs until the results of this many more steps are in.
    pub fn see(&mut self, steps: u32) {
        self.run(steps + self.lag());
    }

    pub fn simulation(&self) -> &Simulation {
        self.app.world().resource()
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.app.world_mut().spawn(bundle).id()
    }

    pub fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.app.world_mut().entity_mut(entity)
    }

    pub fn get<C: Component>(&self, entity: Entity) -> &C {
        self.app.world().get(entity).unwrap()
    }

    pub fn edit<C: Component<Mutability = bevy_ecs::component::Mutable>>(&mut self, entity: Entity) -> Mut<'_, C> {
        self.app.world_mut().get_mut(entity).unwrap()
    }

    pub fn position(&self, entity: Entity) -> Vector {
        **self.get::<Position>(entity)
    }

    pub fn velocity(&self, entity: Entity) -> Vector {
        **self.get::<Velocity>(entity)
    }

    /// About z.
    pub fn angle(&self, entity: Entity) -> f32 {
        #[cfg(dim2)]
        return **self.get::<Angle>(entity);
        #[cfg(dim3)]
        self.get::<Rotation>(entity).to_scaled_axis().z
    }

    /// About z.
    pub fn omega(&self, entity: Entity) -> f32 {
        about_z(**self.get::<AngularVelocity>(entity))
    }

    pub fn translation(&self, entity: Entity) -> Vector {
        vector_of(self.get::<Transform>(entity).translation)
    }

    pub fn occupants(&self, entity: Entity) -> &[Entity] {
        self.get::<Occupants>(entity)
    }

    /// The messages of this type since the last call.
    pub fn take<M: Message>(&mut self) -> Vec<M> {
        std::mem::take(&mut self.app.world_mut().resource_mut::<Kept<M>>().0)
    }
}
