//! Chooses a backend and builds a world on it.

use super::{Engine, World};
use crate::cpu::CpuStepper;
use crate::gpu::sharing::SharedDevice;
use crate::gpu::{self, GpuStepper};
use crate::space::Vector;
use crate::{Error, Result, Settings, Snapshot};

const MAX_THREADS: usize = 1024;

/// What steps a world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Backend {
    /// The GPU where there is real hardware or a shared device, and otherwise the CPU. A GPU that does not open or
    /// cannot compile the passes is passed over, and [`World::fallback`] says why.
    #[default]
    Auto,
    /// The WGSL passes, on a software adapter if there is no other.
    Gpu,
    /// The Rust reference, on threads.
    Cpu,
}

/// Builds a [`World`].
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct WorldBuilder {
    settings: Settings,
    backend: Backend,
    threads: Option<usize>,
    device: Option<SharedDevice>,
    adapter: Option<usize>,
    pair_capacity: Option<usize>,
}

/// The given device, or else real hardware, once it has compiled every pass.
fn working_gpu(given: Option<SharedDevice>) -> Result<Option<SharedDevice>> {
    let hardware = || gpu::preferred_adapter().filter(|adapter| !gpu::is_software(&adapter.get_info()));
    let device = given.map(Ok).or_else(|| hardware().as_ref().map(gpu::open)).transpose()?;
    if let Some(device) = device.as_ref().filter(|_| gpu::CAN_BLOCK) {
        pollster::block_on(device.compile_passes())?;
    }
    Ok(device)
}

impl WorldBuilder {
    /// Sets the physics. An earlier [`gravity`](Self::gravity) stands unless these give one.
    pub fn settings(self, settings: Settings) -> Self {
        Self { settings: Settings { gravity: settings.gravity.or(self.settings.gravity), ..settings }, ..self }
    }

    /// Sets gravity, as [`Settings::gravity`] does.
    pub fn gravity(self, gravity: Vector) -> Self {
        Self { settings: self.settings.gravity(gravity), ..self }
    }

    /// Chooses the backend.
    pub fn backend(self, backend: Backend) -> Self {
        Self { backend, ..self }
    }

    /// Gives the CPU backend this many threads of its own, instead of rayon's global pool. Results do not change.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Runs the GPU backend on the caller's device.
    pub fn device(self, device: impl Into<SharedDevice>) -> Self {
        Self { device: Some(device.into()), ..self }
    }

    /// Opens the adapter at this place in [`adapters`](crate::adapters), even if it is software. A server's GPUs share one
    /// name, so only this tells them apart. [`Backend::Cpu`] and a given [`device`](Self::device) need none.
    pub fn adapter(self, index: usize) -> Self {
        Self { adapter: Some(index), ..self }
    }

    /// Sets how many pairs of nearby bodies the GPU has room for at first. The room grows when it has to, at the cost
    /// of a stall, and results do not change. The default is 2.5 for each body that is not static.
    pub fn pair_capacity(self, pairs: usize) -> Self {
        Self { pair_capacity: Some(pairs), ..self }
    }

    /// Builds an empty world. Opening a device blocks; in a browser, pass one to [`device`](Self::device).
    pub fn build(self) -> Result<World> {
        self.settings.validate()?;
        if let Some(threads) = self.threads.filter(|threads| !(1..=MAX_THREADS).contains(threads)) {
            return Err(Error::invalid("threads", threads, format!("between 1 and {MAX_THREADS}")));
        }
        let mut fallback = None;
        // An adapter that was asked for is never passed over.
        let chosen = self.adapter.filter(|_| self.backend != Backend::Cpu && self.device.is_none());
        let device = match (self.backend, self.device) {
            _ if let Some(index) = chosen => Some(gpu::open(&gpu::adapter_at(index)?)?),
            (Backend::Cpu, _) => None,
            (Backend::Gpu, Some(device)) => Some(device),
            (Backend::Gpu, None) if !gpu::CAN_BLOCK => {
                return Err(Error::invalid("the device", "missing", "given to the builder, in a browser"));
            }
            (Backend::Gpu, None) => Some(gpu::open(&gpu::preferred_adapter().ok_or(Error::NoAdapter)?)?),
            (Backend::Auto, given) => {
                given.iter().try_for_each(|shared| gpu::check_limits(&shared.device.limits()))?;
                working_gpu(given).unwrap_or_else(|error| {
                    fallback = Some(format!("the CPU steps this world, since {error}"));
                    None
                })
            }
        };
        let engine = match device {
            Some(device) => Engine::Gpu(Box::new(GpuStepper::new(device, self.pair_capacity)?)),
            None => Engine::Cpu(Box::new(CpuStepper::new(self.threads)?)),
        };
        Ok(World { fallback, ..World::new(engine, self.settings) })
    }

    /// Builds the world that a snapshot holds, with the snapshot's settings.
    pub fn restore(self, snapshot: &Snapshot) -> Result<World> {
        let mut world = Self { settings: snapshot.settings(), ..self }.build()?;
        world.restore(snapshot)?;
        Ok(world)
    }
}
