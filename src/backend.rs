//! What a world asks of a backend: apply edits, take steps and answer reads, in order.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use bytemuck::Pod;

use crate::hook::Hook;
use crate::layout::{
    CELL_SUMS, CachedContact, Extent, FIND_ALL, GenericJoint, HAS_GENERIC_JOINTS, HAS_OPTIONAL_STATE, HAS_STEERING,
    Joint, Motion, OptionalState, Params, Patch, Probe, Proxy, Report, State, WALL_SUMS,
};
use crate::space::{DIMENSIONS, Vector};
use crate::{Error, Result};

/// The most pairs that a step may have. Only a crowd of bodies in one place comes near it.
pub(crate) const MAX_PAIRS: usize = 1 << 26;

/// Writes to the backend's lasting arrays.
#[derive(Default)]
pub(crate) struct Patches {
    pub list: Vec<Patch>,
    pub words: Vec<u32>,
}

impl Patches {
    /// Writes `value` at this byte offset of the array that `action` names.
    pub fn push<T: Pod>(&mut self, action: u32, offset: usize, value: T) {
        self.push_all(action, offset, &[value]);
    }

    pub fn push_all<T: Pod>(&mut self, action: u32, offset: usize, values: &[T]) {
        let words: &[u32] = bytemuck::cast_slice(values);
        let (destination, source) = ((offset / 4) as u32, self.words.len() as u32);
        self.list.push(Patch { action, destination, source, length: words.len() as u32 });
        self.words.extend_from_slice(words);
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.list[..]) + size_of_val(&self.words[..])
    }
}

/// What a job does once its patches are in.
pub(crate) enum Task {
    Nothing,
    Step { number: u64 },
    Read(Read),
}

pub(crate) enum Read {
    /// The motion of these slots.
    Some(Vec<u32>),
    /// The motion of every slot.
    Motions,
    /// Every slot's cached contacts, and its motion.
    History,
    OptionalStates(Which),
    Joints(Which),
    /// All of the above.
    Everything,
    Casts(Vec<Probe>),
    Regions(Vec<Probe>),
    /// The dynamic bodies whose last paths came near these boxes, of which each world has equally many.
    #[cfg_attr(not(feature = "scene"), expect(dead_code, reason = "only scenes have sinks"))]
    Crossings(Vec<Probe>),
    Survey(Survey),
}

/// The places of an array that are read.
#[derive(Clone, Copy)]
pub(crate) enum Which {
    All,
    One(usize),
}

impl Which {
    /// An array that a world has no use for is empty.
    pub fn among(self, length: usize) -> Range<usize> {
        match self {
            Self::All => 0..length,
            Self::One(place) => length.min(place)..length.min(place + 1),
        }
    }

    pub fn of<T: Clone>(self, array: &[T]) -> Vec<T> {
        array[self.among(array.len())].to_vec()
    }
}

/// A grid of a survey. Shaders read it as words.
#[repr(C)]
#[derive(Clone, Copy, Pod, bytemuck::Zeroable)]
pub(crate) struct Gauge {
    pub low: Vector,
    pub high: Vector,
    /// Along each axis.
    pub cells: Vector,
    /// The place of its first cell among those of the survey.
    pub first_cell: u32,
    pub cell_count: u32,
}

/// Sums over the last step's contacts: for each cell of some grids, or, if there are none, for each wall.
pub(crate) struct Survey {
    /// Equally many for each world, in order.
    pub gauges: Vec<Gauge>,
    /// In order. With grids, each `Properties::shape` that has parts, and the bits of its volume. Without, the walls' slots.
    pub keys: Vec<[u32; 2]>,
}

impl Survey {
    pub fn sum_count(&self) -> usize {
        let of_cells = |last: &Gauge| (last.first_cell + last.cell_count) as usize * CELL_SUMS as usize;
        self.gauges.last().map_or(self.keys.len() * WALL_SUMS as usize, of_cells)
    }
}

impl Read {
    /// Whether it is a query that measures hulls, whatever the world has.
    pub fn needs_hulls(&self) -> bool {
        let is_solid = |probe: &Probe| probe.core != Vector::ZERO || probe.radius > 0.0;
        match self {
            Self::Casts(probes) => probes.iter().any(is_solid),
            Self::Regions(probes) => probes.iter().any(|probe| probe.shape != 0 || probe.purpose != FIND_ALL),
            _ => false,
        }
    }
}

pub(crate) struct Job {
    pub params: Params,
    /// Length of the arrays that are indexed by slot.
    pub slot_count: usize,
    /// No body has more links than this.
    pub longest_chain: u32,
    pub patches: Patches,
    pub hook: Option<Arc<Hook>>,
    pub task: Task,
}

impl Job {
    /// Length of the array of properties.
    pub fn property_count(&self) -> usize {
        self.slot_count + self.params.dealing().records()
    }

    /// Length of the array of optional states.
    pub fn optional_count(&self) -> usize {
        if self.params.has(HAS_OPTIONAL_STATE) { self.slot_count } else { 0 }
    }

    pub fn steering_count(&self) -> usize {
        if self.params.has(HAS_STEERING) { self.slot_count } else { 0 }
    }

    pub fn generic_joint_count(&self) -> usize {
        if self.params.has(HAS_GENERIC_JOINTS) { self.params.joint_count as usize } else { 0 }
    }
}

/// Every slot's contact records.
#[derive(Clone, Debug, Default)]
pub(crate) struct History {
    pub extents: Vec<Extent>,
    pub records: Vec<CachedContact>,
}

impl History {
    pub fn of(&self, slot: usize) -> &[CachedContact] {
        let Extent { first, count } = self.extents[slot];
        if count == 0 { &[] } else { &self.records[first as usize..][..count as usize] }
    }
}

/// The answer to a read. What it did not ask for is empty.
#[derive(Default)]
pub(crate) struct Answer {
    pub motions: Vec<Motion>,
    pub history: History,
    pub optional_states: Vec<OptionalState>,
    pub joints: Vec<Joint>,
    pub generic_joints: Vec<GenericJoint>,
    pub reports: Vec<Report>,
    pub sums: Vec<f64>,
}

/// What came of a step or a read.
pub(crate) enum Outcome {
    Stepped(Vec<Report>),
    Answered(Answer),
    /// The job ran into a limit, or was queued behind one that did. Its patches were applied.
    StepDropped,
    ReadDropped,
}

/// How far around its usual margin a body is searched for, under Hertz's law. Nothing holds a body to its searched path there,
/// so a step in which one strays further is taken again with a wider skin. No result depends on it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Skin(pub f32);

impl Skin {
    /// Its width, over the furthest that a body has lately strayed.
    const SPARE: f32 = 1.4;
    /// What a step keeps of a skin that is too wide.
    const KEPT: f32 = 0.97;
    /// Partners that each body may get from it. With more, a step would all but hang.
    const MOST_PARTNERS: f32 = 2048.0;

    /// After steps in which no body strayed further than this.
    pub fn follow(&mut self, strayed: f32, steps: usize) {
        self.0 = (Self::SPARE * strayed).max(self.0 * Self::KEPT.powi(steps as i32));
    }

    /// After a step in which one strayed out of it.
    pub fn widen(&mut self, params: &Params, strayed: f32) -> Result<()> {
        let across = 2.0 * strayed * params.inv_cell;
        if across.powi(DIMENSIONS as i32).min(params.mover_count as f32) > Self::MOST_PARTNERS {
            let needed = format!(
                "shorter, since contacts threw a body {strayed:.1e} off its path within one step, unless bodies began \
                 inside each other; try dt = {:.0e}",
                params.dt / across
            );
            return Err(Error::invalid("dt", params.dt, needed));
        }
        self.follow(strayed, 0);
        Ok(())
    }
}

/// Whether to wait for submitted jobs.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Patience {
    Wait,
    Poll,
}

/// How much of a backend a world takes up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Usage {
    /// Size of the backend's buffers, scratch included.
    pub bytes: u64,
    /// The least that one substep of the latest finished step had to read and write, in bytes.
    pub substep_bytes: u64,
    /// Compute dispatches recorded for the latest step. `None` on the CPU.
    pub dispatches_per_step: Option<u32>,
    /// Command buffers submitted so far. 0 on the CPU.
    pub submits: u64,
    /// GPU buffers created so far. 0 on the CPU.
    pub buffers_created: u64,
}

/// Each mover's proxy is read and its state read and written, and each half contact is read. Only some of those are written.
pub(crate) fn substep_bytes(movers: usize, half_contacts: usize) -> u64 {
    // In 2D only one half of a pair has the second plane.
    const HALF_CONTACT_BYTES: usize = if cfg!(dim3) { 32 } else { 24 };
    (movers * (size_of::<Proxy>() + 2 * size_of::<State>()) + half_contacts * HALF_CONTACT_BYTES) as u64
}

/// The time that one stage took in a step, over all its passes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StageTime {
    /// The stage's name. Stages differ between backends and versions.
    pub stage: &'static str,
    /// How long it took.
    pub time: Duration,
}

/// Adds to a stage's time, keeping stages in the order in which they first ran.
pub(crate) fn add_time(times: &mut Vec<StageTime>, stage: &'static str, time: Duration) {
    match times.iter_mut().find(|known| known.stage == stage) {
        Some(known) => known.time += time,
        None => times.push(StageTime { stage, time }),
    }
}

pub(crate) trait Stepper {
    /// Queues jobs. Their outcomes are pushed in order, by this call or a later one.
    fn submit(&mut self, jobs: Vec<Job>, outcomes: &mut Vec<Outcome>) -> Result<()>;

    /// Pushes the outcomes that have arrived.
    fn collect(&mut self, patience: Patience, outcomes: &mut Vec<Outcome>) -> Result<()>;

    fn max_bodies(&self) -> usize;

    /// The most links and joints together, with these features.
    fn max_links(&self, features: u32) -> usize;

    /// Sets memory aside for this many slots, so that a lack of it refuses an edit and does not strand its patches.
    fn reserve_bodies(&mut self, slots: usize) -> Result<()>;

    fn reserve_links(&mut self, links: usize, features: u32) -> Result<()>;

    /// The greatest length of the array of shapes.
    fn max_shape_vectors(&self) -> usize;

    fn reserve_shapes(&mut self, vectors: usize) -> Result<()>;

    /// Puts a snapshot's contact history in place of an empty one.
    fn restore(&mut self, history: History) -> Result<()>;

    fn usage(&self) -> Usage;

    /// Times the stages of the next step.
    fn start_timing(&mut self) -> Result<()>;

    /// The times, once that step has finished.
    fn stop_timing(&mut self) -> Result<Vec<StageTime>>;
}
