//! The CPU backend: the reference for the shaders. Each stage has a twin of the same name in `shaders/`.
//!
//! Imports run one way: `math`, `narrow_phase`, `arrays`, `broad_phase`, `ccd` and `islands`, `solver`, `hertz`, `pipeline`, `wide`.

pub(crate) mod arrays;
pub(crate) mod broad_phase;
mod ccd;
mod edit;
pub(crate) mod hertz;
pub(crate) mod islands;
pub(crate) mod math;
pub(crate) mod narrow_phase;
pub(crate) mod pipeline;
mod query;
pub(crate) mod solver;
mod steering;
pub(crate) mod wide;

use crate::backend::{History, Job, Outcome, Patience, StageTime, Stepper, Task, Usage, substep_bytes};
use crate::layout::{HAS_GENERIC_JOINTS, SHAPE_PLACE};
use crate::{Error, MAX_BODIES, Result, memory};
use arrays::{Arrays, CHUNK};
use pipeline::Pipeline;

pub(crate) struct CpuStepper {
    pub pipeline: Pipeline,
    /// Without one, rayon's global pool does the work.
    pool: Option<rayon::ThreadPool>,
}

impl CpuStepper {
    pub fn new(threads: Option<usize>) -> Result<Self> {
        let pool = threads.map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build());
        let mut pipeline = Pipeline::default();
        // Unoptimised, the vector stages take a megabyte of stack, which is all that a browser or Windows gives.
        if !cfg!(unoptimised) {
            pipeline.kernels = wide::KERNELS;
        }
        Ok(Self { pipeline, pool: pool.transpose().map_err(|error| Error::Threads(error.to_string()))? })
    }
}

fn run(pipeline: &mut Pipeline, jobs: &[Job], outcomes: &mut Vec<Outcome>) -> Result<()> {
    let mut result = Ok(());
    for job in jobs {
        pipeline.edit(job);
        match &job.task {
            Task::Nothing => {}
            Task::Step { .. } if result.is_err() => outcomes.push(Outcome::StepDropped),
            Task::Step { .. } => outcomes.push(match pipeline.step(&job.params) {
                Ok(reports) => Outcome::Stepped(reports),
                Err(error) => {
                    result = Err(error);
                    Outcome::StepDropped
                }
            }),
            Task::Read(read) => outcomes.push(match pipeline.read(&job.params, read) {
                Ok(answer) => Outcome::Answered(answer),
                Err(error) => {
                    result = result.and(Err(error));
                    Outcome::ReadDropped
                }
            }),
        }
    }
    result
}

impl Stepper for CpuStepper {
    fn submit(&mut self, jobs: Vec<Job>, outcomes: &mut Vec<Outcome>) -> Result<()> {
        let pipeline = &mut self.pipeline;
        // Entering the pool once keeps its threads awake from stage to stage. A small world is not worth waking them,
        // but with a pool of its own it must not use the global one, which in a forked process has no threads.
        match &self.pool {
            Some(pool) => pool.install(|| run(pipeline, &jobs, outcomes)),
            None if jobs.iter().all(|job| job.params.mover_count as usize <= CHUNK) => run(pipeline, &jobs, outcomes),
            None => rayon::scope(|_| run(pipeline, &jobs, outcomes)),
        }
    }

    fn collect(&mut self, _: Patience, _: &mut Vec<Outcome>) -> Result<()> {
        Ok(())
    }

    fn max_bodies(&self) -> usize {
        MAX_BODIES
    }

    fn max_links(&self, _: u32) -> usize {
        MAX_BODIES
    }

    fn reserve_bodies(&mut self, slots: usize) -> Result<()> {
        let Arrays { properties, motions, history, .. } = &mut self.pipeline.arrays;
        memory::reserve("bodies", properties, slots)?;
        memory::reserve("bodies", motions, slots)?;
        memory::reserve("bodies", &mut history.extents, slots)
    }

    fn reserve_links(&mut self, links: usize, features: u32) -> Result<()> {
        let Arrays { joints, generic_joints, .. } = &mut self.pipeline.arrays;
        memory::reserve("links", joints, links)?;
        memory::reserve("joints", generic_joints, if features & HAS_GENERIC_JOINTS != 0 { links } else { 0 })
    }

    fn max_shape_vectors(&self) -> usize {
        SHAPE_PLACE as usize
    }

    fn reserve_shapes(&mut self, vectors: usize) -> Result<()> {
        memory::reserve("shapes", &mut self.pipeline.arrays.shapes, vectors)
    }

    fn restore(&mut self, history: History) -> Result<()> {
        self.pipeline.arrays.history = history;
        Ok(())
    }

    fn start_timing(&mut self) -> Result<()> {
        if cfg!(all(target_family = "wasm", target_os = "unknown")) {
            return Err(Error::invalid("the platform", "without a clock", "one that has a clock, to time stages"));
        }
        self.pipeline.times = Some(Vec::new());
        Ok(())
    }

    fn stop_timing(&mut self) -> Result<Vec<StageTime>> {
        Ok(self.pipeline.times.take().unwrap_or_default())
    }

    fn usage(&self) -> Usage {
        Usage {
            bytes: self.pipeline.bytes() as u64,
            substep_bytes: substep_bytes(
                self.pipeline.arrays.proxies.len(),
                self.pipeline.chunks.iter().map(|chunk| chunk.half_contacts).sum(),
            ),
            dispatches_per_step: None,
            submits: 0,
            buffers_created: 0,
        }
    }
}
