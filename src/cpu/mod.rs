//! The CPU backend: the reference for the shaders. Each stage has a twin of the same name in `shaders/`.

pub(crate) mod bin;
pub(crate) mod commit;
mod confine;
mod contact;
mod edit;
mod gather;
pub(crate) mod geometry;
mod grid;
mod guard;
mod impact;
pub(crate) mod integrate;
mod islands;
mod leash;
mod links;
pub(crate) mod lists;
mod meeting;
pub(crate) mod pairs;
pub(crate) mod prepare;
mod query;
mod real;
pub(crate) mod region;
pub(crate) mod report;
mod roles;
pub(crate) mod solve;
mod surface;
mod tie;
pub(crate) mod tree;
mod wake;
mod wide;

use std::sync::Arc;
use std::time::Instant;

use crate::backend::{
    Answer, History, Job, Outcome, Patience, Read, StageTime, Stepper, Task, Usage, add_time, substep_bytes,
};
use crate::hook::Hook;
use crate::layout::{
    CachedContact, HAS_LINKS, Joint, Motion, Node, OptionalState, Params, Properties, Proxy, Report, SLEEPS, State,
};
use crate::{Error, MAX_BODIES, Result, memory};
use solve::Substep;

/// Movers to a unit of threaded work. Results do not depend on it.
const CHUNK: usize = 256;
/// About what a step takes for each mover, besides its pairs.
const BYTES_PER_MOVER: usize = 320;
/// What a read may take in all, as a multiple of its answer, while that is made into what was asked for.
const COPIES_OF_AN_ANSWER: usize = 3;

#[derive(Default)]
pub(crate) struct Arrays {
    /// The vector instructions to use. Without any, every stage is the plain reference.
    pub vectors: Option<fearless_simd::Level>,

    times: Option<Vec<StageTime>>,

    // What lasts between steps.
    pub properties: Vec<Properties>,
    pub motions: Vec<Motion>,
    pub movers: Vec<u32>,
    pub nodes: Vec<Node>,
    pub history: History,
    pub optional_states: Vec<OptionalState>,
    pub joints: Vec<Joint>,
    hook: Option<Arc<Hook>>,
    /// How many records at the front are exactly the sleepers', if that is known.
    kept: Option<usize>,

    // Scratch that stages hand on.
    pub levels: bin::Levels,
    /// The box around the movers' centres.
    pub bounds: (glam::Vec2, glam::Vec2),
    pub starts: Vec<u32>,
    pub proxies: Vec<Proxy>,
    pub states: Vec<State>,
    pub found: Vec<pairs::Found>,
    pair_count: usize,
    pub chunks: Vec<lists::Chunk>,
    pub reports: Vec<Vec<Report>>,
    /// Whether any state has `MAY_STOP`. While none has, the vector solve need not read intents.
    pub any_may_stop: bool,

    census: wake::Census,
    /// The slots that wake in this step.
    woken: Vec<u32>,
    /// Reports that belong to no chunk.
    announced: Vec<Report>,

    // Scratch of one stage, kept for its memory.
    places: Vec<bin::Place>,
    order: Vec<(u32, u32)>,
    next_states: Vec<State>,
    drafts: Vec<report::Draft>,
    moved: Vec<Motion>,
    parents: Vec<u32>,
}

/// Resizes an array whose length changes a little every step, without the doubling of `Vec`.
fn resize_with_slack<T: Clone + Default>(array: &mut Vec<T>, length: usize) {
    if length > array.capacity() {
        array.reserve_exact(length + length / 16 - array.len());
    }
    array.resize(length, T::default());
    // A boulder's list would otherwise leave its room in every chunk that it passes through.
    if array.capacity() > 4 * length + CHUNK {
        array.shrink_to(2 * length);
    }
}

/// Does two things, on two threads unless the world is too small to be worth waking one.
fn both(movers: usize, first: impl FnOnce() + Send, second: impl FnOnce() + Send) {
    if movers > CHUNK {
        rayon::join(first, second);
    } else {
        first();
        second();
    }
}

impl Arrays {
    pub fn edit(&mut self, job: &Job) {
        resize_with_slack(&mut self.properties, job.slot_count);
        resize_with_slack(&mut self.motions, job.slot_count);
        resize_with_slack(&mut self.history.extents, job.slot_count);
        resize_with_slack(&mut self.movers, job.params.mover_count as usize);
        resize_with_slack(&mut self.nodes, job.params.node_count as usize);
        resize_with_slack(&mut self.optional_states, job.optional_count());
        resize_with_slack(&mut self.joints, job.params.joint_count as usize);
        self.hook.clone_from(&job.hook);
        edit::edit(self, &job.patches);
    }

    fn timed<T>(&mut self, stage: &'static str, work: impl FnOnce(&mut Self) -> T) -> T {
        let start = self.times.is_some().then(Instant::now);
        let result = work(self);
        if let (Some(times), Some(start)) = (&mut self.times, start) {
            add_time(times, stage, start.elapsed());
        }
        result
    }

    fn bin(&mut self, params: &Params) -> Result<()> {
        memory::check_growth("a step's bodies", self.proxies.len(), self.movers.len(), BYTES_PER_MOVER)?;
        bin::bin(params, self);
        Ok(())
    }

    pub fn step(&mut self, params: &Params, substeps: u32) -> Result<Vec<Report>> {
        self.timed("bin", |arrays| arrays.bin(params))?;
        self.census.clear();
        if params.has(SLEEPS) {
            self.timed("sleep", |arrays| wake::wake(params, arrays));
        }
        self.timed("pairs", |arrays| pairs::find_pairs(params, arrays))?;
        self.timed("lists", lists::build_lists);
        if params.has(HAS_LINKS) {
            self.timed("links", |arrays| tie::tie(params, arrays));
        }
        self.timed("prepare", |arrays| prepare::prepare(params, arrays));
        for substep in (1..substeps).map(|_| Substep::Inner).chain([Substep::Last]) {
            self.timed("solve", |arrays| solve::solve(params, substep, arrays));
        }
        self.timed("confine", |arrays| confine::confine(params, arrays));
        self.timed("report", |arrays| report::report(params, arrays));
        self.timed("commit", |arrays| commit::commit(params, arrays));
        if params.has(HAS_LINKS) {
            self.timed("links", |arrays| tie::keep(params, arrays));
        }
        if params.has(SLEEPS) {
            self.timed("sleep", |arrays| islands::settle(params, arrays));
        }
        Ok(self.reports.iter_mut().chain([&mut self.announced]).flat_map(|reports| reports.drain(..)).collect())
    }

    fn read(&mut self, params: &Params, read: &Read) -> Result<Answer> {
        let mut answer = Answer::default();
        match read {
            Read::Rays(_) | Read::Regions(_) => self.bin(params)?,
            Read::History | Read::Everything => {
                memory::check("a read", self.history.records.len(), COPIES_OF_AN_ANSWER * size_of::<CachedContact>())?
            }
            Read::Motions => memory::check("a read", self.motions.len(), COPIES_OF_AN_ANSWER * size_of::<Motion>())?,
            _ => {}
        }
        match read {
            Read::Some(slots) => answer.motions = slots.iter().map(|&slot| self.motions[slot as usize]).collect(),
            Read::Motions => answer.motions = self.motions.clone(),
            Read::History => (answer.motions, answer.history) = (self.motions.clone(), self.history.clone()),
            Read::OptionalStates => answer.optional_states = self.optional_states.clone(),
            Read::Joints => answer.joints = self.joints.clone(),
            Read::Everything => {
                (answer.motions, answer.history) = (self.motions.clone(), self.history.clone());
                (answer.optional_states, answer.joints) = (self.optional_states.clone(), self.joints.clone());
            }
            Read::Rays(rays) => answer.reports = query::cast_rays(params, self, rays),
            Read::Regions(regions) => answer.reports = query::look_up_regions(params, self, regions),
        }
        Ok(answer)
    }

    fn bytes(&self) -> usize {
        fn of<T>(array: &Vec<T>) -> usize {
            array.capacity() * size_of::<T>()
        }
        let lasting = of(&self.properties)
            + of(&self.motions)
            + of(&self.movers)
            + of(&self.nodes)
            + of(&self.optional_states)
            + of(&self.joints);
        let history = of(&self.history.extents) + of(&self.history.records);
        let movers = of(&self.starts) + of(&self.proxies) + of(&self.states) + of(&self.next_states);
        let sorting = of(&self.places) + of(&self.order) + of(&self.moved);
        let found = self.found.iter().map(|found| of(&found.ours) + of(&found.theirs));
        let lists = self.chunks.iter().map(|chunk| {
            of(&chunk.packs) + of(&chunk.names) + of(&chunk.rows) + of(&chunk.notes) + of(&chunk.ends.all)
        });
        let chunks = found.chain(lists).chain(self.reports.iter().map(of));
        let drafts = self.drafts.iter().map(|draft| of(&draft.records) + of(&draft.owners));
        lasting + history + movers + sorting + chunks.chain(drafts).sum::<usize>()
    }
}

pub(crate) struct CpuStepper {
    pub arrays: Arrays,
    /// Without one, rayon's global pool does the work.
    pool: Option<rayon::ThreadPool>,
}

impl CpuStepper {
    pub fn new(threads: Option<usize>) -> Result<Self> {
        let pool = threads.map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build());
        Ok(Self {
            arrays: Arrays { vectors: Some(fearless_simd::Level::new()), ..Arrays::default() },
            pool: pool.transpose().map_err(|error| Error::Threads(error.to_string()))?,
        })
    }
}

fn run(arrays: &mut Arrays, jobs: &[Job], outcomes: &mut Vec<Outcome>) -> Result<()> {
    let mut result = Ok(());
    for job in jobs {
        arrays.edit(job);
        match &job.task {
            Task::Nothing => {}
            Task::Step { .. } if result.is_err() => outcomes.push(Outcome::StepDropped),
            Task::Step { substeps, .. } => outcomes.push(match arrays.step(&job.params, *substeps) {
                Ok(reports) => Outcome::Stepped(reports),
                Err(error) => {
                    result = Err(error);
                    Outcome::StepDropped
                }
            }),
            Task::Read(read) => outcomes.push(match arrays.read(&job.params, read) {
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
        let arrays = &mut self.arrays;
        // Entering the pool once keeps its threads awake from stage to stage. A small world is not worth waking them.
        match &self.pool {
            _ if jobs.iter().all(|job| job.params.mover_count as usize <= CHUNK) => run(arrays, &jobs, outcomes),
            Some(pool) => pool.install(|| run(arrays, &jobs, outcomes)),
            None => rayon::scope(|_| run(arrays, &jobs, outcomes)),
        }
    }

    fn collect(&mut self, _: Patience, _: &mut Vec<Outcome>) -> Result<()> {
        Ok(())
    }

    fn max_bodies(&self) -> usize {
        MAX_BODIES
    }

    fn max_links(&self) -> usize {
        MAX_BODIES
    }

    fn reserve_bodies(&mut self, slots: usize) -> Result<()> {
        let Arrays { properties, motions, history, .. } = &mut self.arrays;
        memory::reserve("bodies", properties, slots)?;
        memory::reserve("bodies", motions, slots)?;
        memory::reserve("bodies", &mut history.extents, slots)
    }

    fn reserve_links(&mut self, links: usize) -> Result<()> {
        memory::reserve("links", &mut self.arrays.joints, links)
    }

    fn restore(&mut self, history: History) -> Result<()> {
        self.arrays.history = history;
        Ok(())
    }

    fn start_timing(&mut self) -> Result<()> {
        if cfg!(all(target_family = "wasm", target_os = "unknown")) {
            return Err(Error::invalid("the platform", "without a clock", "one that has a clock, to time stages"));
        }
        self.arrays.times = Some(Vec::new());
        Ok(())
    }

    fn stop_timing(&mut self) -> Result<Vec<StageTime>> {
        Ok(self.arrays.times.take().unwrap_or_default())
    }

    fn usage(&self) -> Usage {
        Usage {
            bytes: self.arrays.bytes() as u64,
            substep_bytes: substep_bytes(
                self.arrays.proxies.len(),
                self.arrays.chunks.iter().map(|chunk| chunk.entries).sum(),
            ),
            dispatches_per_step: None,
            submits: 0,
            buffers_created: 0,
        }
    }
}
