//! The world: it owns the handles, checks input, and queues work for a backend.

mod batch;
mod bodies;
mod builder;
mod census;
mod character;
mod connections;
mod contact_pair;
mod contacts;
mod edit;
mod features;
mod force;
mod host_copy;

mod joints;
mod links;
mod materials;
pub(crate) mod measure;
mod motion;
mod oscillation;
mod query;
mod read;
mod restore;
mod save;
pub(crate) mod settings;
mod shapes;
mod sizes;
mod slots;
mod spin;
mod statics;
mod time;
mod warnings;

#[cfg_attr(dim2, path = "dim2/contact_points.rs")]
#[cfg_attr(dim3, path = "dim3/contact_points.rs")]
mod contact_points;
#[cfg(dim2)]
#[path = "dim2/internal_edges.rs"]
mod internal_edges;

use std::collections::VecDeque;
use std::sync::Arc;

pub use builder::{Backend, WorldBuilder};
pub use character::{Character, Movement, Surroundings};
pub use contacts::{Contact, ContactPoint, Load};
pub use measure::{Field, Grid, Measurement};
#[cfg(feature = "scene")]
pub(crate) use query::{Crossing, Gate};
pub use query::{Nearest, Ray, RayHit, Region, ShapeCast};
pub use read::{Pending, State, States};

use crate::backend::{Answer, Job, Outcome, Patches, Patience, Stepper, Task, Usage};
use crate::cpu::CpuStepper;
use crate::events::Tracker;
use crate::gpu::GpuStepper;
use crate::hook::Hook;
use crate::layout::worlds::Dealing;
use crate::layout::{HAS_HULLS, LISTENS, Params};
use crate::space::Vector;
use crate::tuning::HUGE;
use crate::{Adapter, Body, BodyId, Result, Settings};
use connections::Connections;
use features::Sleep;
use host_copy::HostCopy;
use oscillation::Oscillators;
use slots::Slots;

/// A body that moves faster than this, in metres per second, never sleeps.
const SLEEP_SPEED_IN_METRES: f32 = 0.05;

/// As `Params` has it, for a substep of `h`.
fn rest_speed(h: f32, gravity: Vector) -> f32 {
    2.0 * h * gravity.length()
}

pub(crate) enum Engine {
    Cpu(Box<CpuStepper>),
    Gpu(Box<GpuStepper>),
}

impl Engine {
    fn get(&self) -> &dyn Stepper {
        match self {
            Self::Cpu(stepper) => &**stepper,
            Self::Gpu(stepper) => &**stepper,
        }
    }

    fn get_mut(&mut self) -> &mut dyn Stepper {
        match self {
            Self::Cpu(stepper) => &mut **stepper,
            Self::Gpu(stepper) => &mut **stepper,
        }
    }
}

/// Hands a read's answer, with the events as they then stood, to whoever asked.
type Reader = Box<dyn FnOnce(Answer, &Tracker) + Send + Sync>;

/// Bodies, and the backend that steps them.
///
/// On the GPU, steps and edits are queued and return at once. A read sees everything queued before it. Each has a
/// form that waits, and a `request_*` or `*_so_far` form that never does.
pub struct World {
    pub(crate) engine: Engine,
    fallback: Option<String>,
    settings: Settings,
    slots: Slots,
    host_copy: HostCopy,
    /// Joints too.
    links: Connections,
    sleep: Sleep,
    hook: Option<Arc<Hook>>,
    oscillators: Oscillators,
    /// Slots that have a force or a torque.
    forced: Vec<u32>,
    listening_to_all: bool,
    /// Steps queued, whether or not they have run.
    steps: u64,
    /// The length of the last of them.
    stepped_dt: f32,
    /// Seconds given to `advance` that no step has used.
    backlog: f64,
    jobs: u32,
    tracker: Tracker,
    readers: VecDeque<Reader>,
}

impl std::fmt::Debug for World {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = formatter.debug_struct("World");
        fields
            .field("backend", &self.backend())
            .field("bodies", &self.len())
            .field("steps", &self.steps)
            .finish_non_exhaustive()
    }
}

impl World {
    /// Starts building a world.
    pub fn builder() -> WorldBuilder {
        WorldBuilder::default()
    }

    fn new(engine: Engine, settings: Settings) -> Self {
        Self {
            engine,
            fallback: None,
            sleep: Sleep { used: settings.sleep, ..Sleep::default() },
            hook: None,
            links: Connections::default(),
            stepped_dt: settings.dt,
            settings,
            slots: Slots::new(Dealing::default()),
            host_copy: HostCopy::new(1),
            oscillators: Oscillators::default(),
            forced: Vec::new(),
            listening_to_all: false,
            steps: 0,
            backlog: 0.0,
            jobs: 0,
            tracker: Tracker::default(),
            readers: VecDeque::new(),
        }
    }

    /// The backend in use: [`Backend::Gpu`] or [`Backend::Cpu`].
    pub fn backend(&self) -> Backend {
        if self.adapter().is_some() { Backend::Gpu } else { Backend::Cpu }
    }

    /// The adapter in use, on the GPU backend.
    pub fn adapter(&self) -> Option<&Adapter> {
        match &self.engine {
            Engine::Cpu(_) => None,
            Engine::Gpu(stepper) => Some(stepper.adapter()),
        }
    }

    /// Why [`Backend::Auto`] passed over a GPU for the CPU, if it did. This is also one of the [`warnings`](Self::warnings).
    pub fn fallback(&self) -> Option<&str> {
        self.fallback.as_deref()
    }

    /// How much memory and how many dispatches the backend uses.
    pub fn usage(&self) -> Usage {
        self.engine.get().usage()
    }

    /// The number of bodies, statics and sensors included.
    pub fn len(&self) -> usize {
        self.slots.live
    }

    pub(crate) fn slot_count(&self) -> usize {
        self.slots.all.len()
    }

    #[cfg(all(test, dim2))]
    pub(crate) fn jobs_queued(&self) -> u32 {
        self.jobs
    }

    pub(crate) fn link_slot_count(&self) -> u32 {
        self.links.all.len() as u32
    }

    /// Whether there are no bodies.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether the handle's body is still in the world.
    pub fn contains(&self, body: BodyId) -> bool {
        self.slots.get(body).is_ok()
    }

    /// Every body's handle, in slot order.
    pub fn ids(&self) -> impl Iterator<Item = BodyId> {
        slots::live_ids(&self.slots.generations)
    }

    /// The number that the user gave a body.
    pub fn tag(&self, body: BodyId) -> Result<u64> {
        Ok(self.slots.get(body)?.body.tag)
    }

    /// A body's description, with no read from the backend: its position, angle and velocities are the last ones that
    /// were set. [`body`](Self::body) has the current ones.
    pub fn description(&self, body: BodyId) -> Result<&Body> {
        Ok(&self.slots.get(body)?.body)
    }

    /// The bit of the layer with this name. A new name takes the next free bit.
    pub fn layer(&mut self, name: &str) -> Result<u32> {
        self.settings.layers.define(name)
    }

    /// Makes every body listen for contact events, or leaves it to each body again.
    pub fn listen_to_all(&mut self, listening: bool) {
        self.listening_to_all = listening;
    }

    /// Waits until everything queued has run.
    pub fn wait(&mut self) -> Result<()> {
        self.flush()?;
        self.collect(Patience::Wait)
    }

    /// Takes in whatever the backend has finished. It waits only if that brings an error, for the jobs that are dropped.
    pub fn poll(&mut self) -> Result<()> {
        self.collect(Patience::Poll)
    }

    /// Sends pending edits to the backend. Steps and reads do this themselves.
    pub(crate) fn flush(&mut self) -> Result<()> {
        if !self.has_edits() {
            return Ok(());
        }
        let jobs = self.jobs_for(Task::Nothing);
        self.submit(jobs)
    }

    fn has_edits(&self) -> bool {
        let has_tables = self.slots.shapes.has_changes() || self.host_copy.materials.is_behind(&self.settings);
        !self.slots.changed.is_empty() || self.links.has_changes() || self.host_copy.records.has_changes() || has_tables
    }

    fn params(&self) -> Params {
        let settings = &self.settings;
        let (gravity, period, dt) = (settings.get_gravity(), settings.get_periodic(), settings.get_dt());
        let substeps = self.substeps();
        let (h, cell) = (dt / substeps as f32, self.host_copy.sizes.cell());
        let (mover_count, Dealing { worlds, block }) = (self.host_copy.movers.len() as u32, self.slots.dealing);
        let most_movers = mover_count.min(self.slots.all.len() as u32 / worlds);
        // Thousands of tiny worlds would spend their time on empty buckets.
        let fewest_bits = if worlds > 1 { 3 } else { 8 };
        Params {
            gravity,
            period,
            inv_period: period.map(|length| if length > 0.0 { 1.0 / length } else { 0.0 }),
            dt,
            h,
            inv_h: 1.0 / h,
            bounce_speed: settings.get_restitution_threshold(),
            rest_speed: rest_speed(h, gravity),
            hit_speed: settings.get_hit_speed().unwrap_or(HUGE),
            cell,
            inv_cell: 1.0 / cell,
            table_bits: (most_movers + most_movers / 4).next_power_of_two().ilog2().max(fewest_bits),
            mover_count,
            node_count: self.host_copy.statics.node_count() as u32,
            listen_all: if self.listening_to_all { LISTENS } else { 0 },
            job: 0,
            features: self.features(),
            slot_count: self.slots.all.len() as u32,
            joint_count: self.links.all.len() as u32,
            sleep_speed: SLEEP_SPEED_IN_METRES * settings.get_units_per_metre(),
            passes: if settings.is_hertz() { 1 } else { self.passes() },
            substeps,
            shape_vectors: self.slots.shapes.end,
            material_vectors: self.host_copy.materials.vectors(self.slots.all.len()),
            pair_vectors: self.host_copy.materials.pair_vectors(),
            skin: 0.0,
            world_count: worlds,
            block,
        }
    }

    /// The jobs that apply the pending edits and then do `task`.
    pub(crate) fn jobs_for(&mut self, task: Task) -> Vec<Job> {
        let mut batches = Vec::new();
        if self.has_edits() {
            batches = self.host_copy.flush(&self.params(), &self.settings, &mut self.slots, &mut self.links);
        }
        let (mut params, slot_count) = (self.params(), self.slots.all.len());
        if let Task::Read(read) = &task {
            // A query bins bodies where they are, with no path ahead of them.
            (params.dt, params.h) = (0.0, 0.0);
            params.features |= HAS_HULLS * u32::from(read.needs_hulls());
        }
        let last = (batches.pop().unwrap_or_default(), task);
        let tasks = batches.into_iter().map(|patches| (patches, Task::Nothing)).chain([last]);
        tasks.map(|(patches, task)| self.job(params, slot_count, patches, task)).collect()
    }

    fn job(&mut self, params: Params, slot_count: usize, patches: Patches, task: Task) -> Job {
        // Shaders take 0 to mean no job.
        self.jobs = self.jobs.wrapping_add(1).max(1);
        let longest_chain = self.links.longest_chain;
        Job {
            params: Params { job: self.jobs, ..params },
            slot_count,
            longest_chain,
            patches,
            hook: self.hook.clone(),
            task,
        }
    }

    fn submit(&mut self, jobs: Vec<Job>) -> Result<()> {
        let mut outcomes = Vec::new();
        let result = self.engine.get_mut().submit(jobs, &mut outcomes);
        self.absorb(outcomes);
        result
    }

    fn collect(&mut self, patience: Patience) -> Result<()> {
        let mut outcomes = Vec::new();
        let result = self.engine.get_mut().collect(patience, &mut outcomes);
        self.absorb(outcomes);
        result
    }

    fn absorb(&mut self, outcomes: Vec<Outcome>) {
        for outcome in outcomes {
            match outcome {
                Outcome::Stepped(reports) => self.tracker.step(&reports),
                Outcome::StepDropped => {
                    self.steps -= 1;
                    // The step would have woken the bodies that were edited.
                    self.wake_all();
                    self.tracker.dropped += 1;
                    self.oscillators.rewind(&self.settings, &mut self.slots);
                }
                Outcome::ReadDropped => drop(self.readers.pop_front()),
                Outcome::Answered(answer) => {
                    if let Some(reader) = self.readers.pop_front() {
                        reader(answer, &self.tracker);
                    }
                }
            }
        }
    }
}
