//! The plugin: its options, its start, and the order of its systems.

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time, Virtual};
use shingle::interop::SharedDevice;
use shingle::{Backend, Settings, wgpu};

use crate::{AngularImpulse, Force, Gravity, Impulse, Interpolation, Latency, PhysicsError, Simulation, Torque};
use crate::{
    advice, binding, character, contacts, describe, error, events, hook, pose, simulation, tether, upload, write_back,
};

/// The plugin's systems, in the order in which they run.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PhysicsSystems {
    /// In `PreStartup`: builds the [`Simulation`]. Insert a [`PhysicsDevice`] before this.
    Start,
    /// In `FixedFirst`: puts interpolated `Transform`s back at the true poses.
    Restore,
    /// In `FixedUpdate`: sends what the game changed to the engine. Steer bodies before this.
    Upload,
    /// In `FixedUpdate`: takes one step.
    Step,
    /// In `FixedUpdate`: updates components, sends messages and triggers observers. Read results after this.
    WriteBack,
    /// In `RunFixedMainLoop`, after the frame's steps and before `Update`: blends `Transform`s.
    Interpolate,
}

/// Steps a Shingle world in `FixedUpdate`, by `Time<Fixed>`'s step. It needs Bevy's `TimePlugin`, and no renderer.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct ShinglePlugin {
    settings: Settings,
    backend: Backend,
    adapter: Option<usize>,
    device: Option<SharedDevice>,
    latency: Option<Latency>,
}

/// A device to step on, for one that is opened after plugins are added. The plugin takes this resource at
/// [`PhysicsSystems::Start`]. As with [`ShinglePlugin::device`], it must not be the device of Bevy's renderer.
#[derive(Resource, Debug)]
pub struct PhysicsDevice(SharedDevice);

impl PhysicsDevice {
    /// The device has to meet [`required_limits`](shingle::interop::required_limits), as wgpu's defaults do.
    pub fn new(device: wgpu::Device, queue: wgpu::Queue) -> Self {
        Self(SharedDevice::new(device, queue))
    }
}

/// Why there is no [`Simulation`].
#[derive(Resource)]
pub(crate) struct FailedStart(pub PhysicsError);

impl ShinglePlugin {
    /// Sets the physics. `Time<Fixed>` replaces the settings' `dt`, and a [`Gravity`] that the game inserts their
    /// gravity.
    pub fn settings(self, settings: Settings) -> Self {
        Self { settings, ..self }
    }

    /// Chooses the backend. The default takes a device that it is given, then a hardware GPU, then the CPU.
    pub fn backend(self, backend: Backend) -> Self {
        Self { backend, ..self }
    }

    /// Opens the adapter at this place in [`shingle::adapters`], unless the plugin is given a device.
    pub fn adapter(self, index: usize) -> Self {
        Self { adapter: Some(index), ..self }
    }

    /// Steps on this device instead of opening another. For one that does not exist yet, see [`PhysicsDevice`].
    ///
    /// No other thread may configure a surface on it while the plugin's systems run: wgpu fails
    /// [`Surface::configure`](wgpu::Surface::configure) if work is submitted meanwhile. Bevy's renderer does so from
    /// its own thread whenever a window is resized, so do not hand over its device.
    pub fn device(self, device: wgpu::Device, queue: wgpu::Queue) -> Self {
        Self { device: Some(SharedDevice::new(device, queue)), ..self }
    }

    /// Sets when results arrive, on either backend.
    pub fn latency(self, latency: Latency) -> Self {
        Self { latency: Some(latency), ..self }
    }

    fn simulation(&self, device: Option<SharedDevice>) -> shingle::Result<Simulation> {
        let builder = shingle::World::builder().settings(self.settings.clone()).backend(self.backend);
        let builder = self.adapter.into_iter().fold(builder, shingle::WorldBuilder::adapter);
        let world = match device {
            Some(device) => builder.device(device).build()?,
            None => builder.build()?,
        };
        world.fallback().inspect(|why| log::warn!("{why}"));
        let usual = if world.backend() == Backend::Gpu { Latency::OneStep } else { Latency::Zero };
        Ok(Simulation::new(world, self.latency.unwrap_or(usual)))
    }

    /// Runs as a startup system, so that a [`PhysicsDevice`] can come after the plugin.
    fn start(&self, world: &mut World) {
        // For an app without `TaskPoolPlugin`.
        bevy_tasks::ComputeTaskPool::get_or_init(Default::default);
        if !world.contains_resource::<Time<Virtual>>() {
            log::warn!("there is no TimePlugin, so Shingle steps only when you run FixedUpdate yourself");
        }
        let device = world.remove_resource::<PhysicsDevice>().map(|device| device.0).or_else(|| self.device.clone());
        match self.simulation(device) {
            Ok(simulation) => world.insert_resource(simulation),
            Err(cause) => {
                let error = PhysicsError::of_world(cause);
                log::error!("Shingle could not start, and nothing will move: {error}");
                world.write_message(error.clone());
                world.insert_resource(FailedStart(error));
            }
        }
    }
}

impl Plugin for ShinglePlugin {
    fn build(&self, app: &mut App) {
        use PhysicsSystems::{Interpolate, Restore, Start, Step, Upload, WriteBack};

        if !app.world().contains_resource::<Gravity>() {
            app.insert_resource(Gravity(self.settings.get_gravity()));
        }
        events::register(app);
        let uploads = (
            simulation::upload_gravity,
            hook::upload_hook,
            pose::hold_branches,
            describe::upload_descriptions,
            upload::upload_motion,
            upload::upload_forces::<Force>,
            upload::upload_forces::<Torque>,
            upload::upload_impulses::<Impulse>,
            upload::upload_impulses::<AngularImpulse>,
            tether::upload::<crate::Link>,
            tether::upload::<crate::Joint>,
            advice::log_warnings,
        );
        let write_backs = (
            simulation::request_results,
            write_back::write_motion,
            pose::show_nested,
            write_back::write_occupants,
            contacts::write_contacts,
            contacts::write_loads,
            tether::write_back::<crate::Link>,
            tether::write_back::<crate::Joint>,
            events::send_events,
            error::report,
        );
        let has_characters = any_with_component::<crate::CharacterController>;
        let walks = (simulation::prepare_step, character::move_characters).chain().run_if(has_characters);
        let plugin = self.clone();
        app.add_message::<PhysicsError>()
            .init_resource::<Time<Fixed>>()
            .init_resource::<Interpolation>()
            .init_resource::<pose::Blended>()
            .add_observer(binding::on_disabled)
            .add_observer(binding::on_enabled)
            .add_systems(PreStartup, (move |world: &mut World| plugin.start(world)).in_set(Start))
            .add_systems(FixedFirst, pose::restore.in_set(Restore))
            .configure_sets(FixedUpdate, (Upload, Step, WriteBack).chain().run_if(resource_exists::<Simulation>))
            .add_systems(FixedUpdate, uploads.chain().in_set(Upload))
            .add_systems(FixedUpdate, (walks, simulation::step).chain().in_set(Step))
            .add_systems(FixedUpdate, write_backs.chain().in_set(WriteBack))
            .configure_sets(RunFixedMainLoop, Interpolate.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop))
            .add_systems(RunFixedMainLoop, pose::interpolate.in_set(Interpolate));
    }
}
