//! The stages of a step, in order, with the scratch that they hand on.

use std::time::Instant;

use super::arrays::{Arrays, CHUNK, Census, bytes_of as of, resize_with_slack};
use super::broad_phase::{bin, lists, pairs};
use super::ccd::static_sweep::sweep_statics;
use super::hertz::{self, springs::Springs};
use super::islands::partition::Islands;
use super::islands::union_find::UnionFind;
use super::islands::{sleep, wake};
use super::narrow_phase::collider::Scene;
use super::solver::large_islands::{self, Sweep, Swept};
use super::solver::{cache, cohesion, commit, joint_ends, prepare, small_islands};
use super::{edit, query, steering};
use crate::backend::{Answer, Job, Read, Skin, StageTime, Which, add_time};
use crate::layout::{CachedContact, HAS_COHESION, HAS_LINKS, HAS_STEERING, HERTZ, Motion, Params, Report, SLEEPS};
use crate::{Result, memory};

/// About what a step takes for each mover, besides its pairs.
const BYTES_PER_MOVER: usize = 400;
/// What a read may take in all, as a multiple of its answer, while that is made into what was asked for.
const COPIES_OF_AN_ANSWER: usize = 3;

/// The hot loops, each over one chunk. The default ones are the plain reference, and `wide` has faster ones.
#[derive(Clone, Copy)]
pub(crate) struct Kernels {
    pub search: pairs::Search,
    pub sort: lists::Sort,
    pub prepare: prepare::Prepare,
    pub sweep: large_islands::SweepChunk,
    pub passes: small_islands::TakePasses,
    pub substep: hertz::substep::Substep,
    pub collect: cache::Collect,
    /// Whether a pair's second half may take its rows from the first, and likewise a joint's second end. The reference measures both, as a GPU does.
    pub mirrors: bool,
}

impl Default for Kernels {
    fn default() -> Self {
        Self {
            search: pairs::search_chunk,
            sort: lists::sort_each,
            prepare: prepare::prepare_chunk,
            sweep: large_islands::sweep_chunk,
            passes: small_islands::take_passes,
            substep: hertz::substep::substep_chunk,
            collect: cache::collect_chunk,
            mirrors: false,
        }
    }
}

#[derive(Default)]
pub(crate) struct Pipeline {
    pub kernels: Kernels,
    pub arrays: Arrays,
    pub times: Option<Vec<StageTime>>,
    pub found: Vec<pairs::Found>,
    pub islands: Islands,
    pub chunks: Vec<lists::Chunk>,

    // Scratch of one stage, kept for its memory.
    places: Vec<bin::Place>,
    swept: Vec<Swept>,
    batches: Vec<small_islands::Batch>,
    collected: Vec<cache::Collected>,
    moved: Vec<Motion>,
    sets: UnionFind,
    springs: Vec<Springs>,
    skin: Skin,
}

fn timed<T>(times: &mut Option<Vec<StageTime>>, stage: &'static str, work: impl FnOnce() -> T) -> T {
    let start = times.is_some().then(Instant::now);
    let result = work();
    if let (Some(times), Some(start)) = (times, start) {
        add_time(times, stage, start.elapsed());
    }
    result
}

impl Pipeline {
    pub fn edit(&mut self, job: &Job) {
        let arrays = &mut self.arrays;
        resize_with_slack(&mut arrays.properties, job.property_count());
        resize_with_slack(&mut arrays.motions, job.slot_count);
        resize_with_slack(&mut arrays.history.extents, job.slot_count);
        resize_with_slack(&mut arrays.movers, job.params.mover_count as usize);
        resize_with_slack(&mut arrays.nodes, job.params.node_count as usize);
        resize_with_slack(&mut arrays.optional_states, job.optional_count());
        resize_with_slack(&mut arrays.joints, job.params.joint_count as usize);
        resize_with_slack(&mut arrays.generic_joints, job.generic_joint_count());
        resize_with_slack(&mut arrays.steerings, job.steering_count());
        resize_with_slack(&mut arrays.shapes, job.params.shape_vectors as usize);
        resize_with_slack(&mut arrays.materials, job.params.material_vectors as usize);
        arrays.hook.clone_from(&job.hook);
        edit::edit(arrays, &job.patches);
    }

    pub fn bin(&mut self, params: &Params) -> Result<()> {
        let Self { arrays, places, times, .. } = self;
        memory::check_growth("a step's bodies", arrays.proxies.len(), arrays.movers.len(), BYTES_PER_MOVER)?;
        // A query has no step to steer through.
        if params.has(HAS_STEERING) && params.dt > 0.0 {
            timed(times, "steer", || steering::steer(params, arrays));
        }
        timed(times, "bin", || bin::bin(params, arrays, places));
        Ok(())
    }

    /// Wakes sleepers, and finds pairs, islands and lists.
    pub fn pair_up(&mut self, params: &Params) -> Result<()> {
        let Self { kernels, arrays, found, islands, chunks, times, .. } = self;
        arrays.census.clear();
        if params.has(SLEEPS) {
            timed(times, "sleep", || wake::wake(params, arrays, found, kernels.search));
        }
        timed(times, "pairs", || pairs::find_pairs(params, arrays, found, kernels.search))?;
        if params.has(HAS_LINKS) {
            timed(times, "links", || arrays.note_indices());
        }
        timed(times, "islands", || islands.find(params, arrays, found));
        timed(times, "lists", || lists::build_lists(params, arrays, found, chunks, kernels.sort));
        Ok(())
    }

    pub fn prepare(&mut self, params: &Params) {
        let Self { kernels, arrays, chunks, times, .. } = self;
        if params.has(HAS_LINKS) {
            timed(times, "links", || joint_ends::ready_ends(params, arrays, chunks, kernels.mirrors));
        }
        timed(times, "prepare", || prepare::prepare(params, arrays, chunks, kernels.prepare));
        if params.has(HAS_COHESION) {
            timed(times, "cohesion", || cohesion::attract(params, arrays, chunks));
        }
    }

    /// Sweeps of the large islands, each with its substep.
    pub fn sweep(&mut self, params: &Params, sweeps: impl Iterator<Item = (u32, Sweep)>) {
        let Self { kernels, arrays, chunks, islands, swept, times, .. } = self;
        timed(times, "solve", || {
            for sweep in sweeps {
                large_islands::sweep(params, sweep, arrays, (chunks, islands), swept, (kernels.sweep, kernels.mirrors));
            }
            large_islands::return_lists(chunks, swept);
        });
    }

    /// Every substep of every island.
    pub fn solve(&mut self, params: &Params) {
        let Self { kernels, arrays, chunks, islands, batches, times, .. } = self;
        timed(times, "small_islands", || {
            small_islands::solve(params, arrays, (chunks, islands), batches, (kernels.passes, kernels.mirrors))
        });
        if self.chunks.iter().any(|chunk| chunk.swept_packs > 0) {
            let of_substep = |substep| Sweep::all(params, substep).map(move |sweep| (substep, sweep));
            self.sweep(params, (0..params.substeps).flat_map(of_substep));
        }
        let Self { arrays, chunks, batches, times, .. } = self;
        timed(times, "small_islands", || small_islands::write_back(&mut arrays.states, chunks, batches));
    }

    /// Writes what lasts.
    pub fn commit(&mut self, params: &Params) -> Vec<Report> {
        let Self { kernels, arrays, chunks, swept, batches, collected, moved, sets, times, .. } = self;
        let mut reports = Vec::new();
        swept.iter_mut().for_each(|swept| reports.append(&mut swept.yielded.hits));
        batches.iter_mut().for_each(|batch| reports.append(&mut batch.hits));
        timed(times, "static_sweep", || sweep_statics(params, arrays, chunks));
        timed(times, "cache", || {
            cache::cache_contacts(params, arrays, (chunks, kernels.collect), collected, &mut reports)
        });
        timed(times, "commit", || commit::commit(params, arrays, moved));
        if params.has(HAS_LINKS) {
            timed(times, "links", || joint_ends::commit_joints(params, arrays, chunks, &mut reports));
        }
        if params.has(SLEEPS) {
            timed(times, "sleep", || sleep::commit_sleep(params, arrays, (chunks, sets), &mut reports));
        }
        reports
    }

    /// Takes the substeps of Hertz's law, and again with a wider skin for as long as a body strays out of it.
    fn solve_hertz(&mut self, params: &Params) -> Result<()> {
        loop {
            let params = &Params { skin: self.skin.0, ..*params };
            self.bin(params)?;
            self.pair_up(params)?;
            let Self { kernels, arrays, chunks, springs, times, skin, .. } = self;
            timed(times, "prepare", || hertz::prepare::prepare(params, arrays, chunks, springs));
            let strayed =
                timed(times, "solve", || hertz::substep::solve(params, arrays, (chunks, springs), kernels.substep));
            if strayed <= params.skin {
                skin.follow(strayed, 1);
                return Ok(());
            }
            skin.widen(params, strayed)?;
        }
    }

    fn step_hertz(&mut self, params: &Params) -> Result<Vec<Report>> {
        self.solve_hertz(params).inspect_err(|_| self.skin = Skin::default())?;
        let Self { arrays, chunks, springs, collected, moved, times, .. } = self;
        let mut reports: Vec<_> = springs.iter_mut().flat_map(|springs| springs.hits.drain(..)).collect();
        let collect = |at: (&Scene, &Census), chunk: &lists::Chunk, to: &mut cache::Collected| {
            for index in chunk.movers() {
                let lists = (chunk, &springs[index as usize / CHUNK]);
                to.add_owner(at, index, |to| hertz::cache::collect_list(at.0, lists, index, to));
            }
        };
        timed(times, "cache", || cache::cache_contacts(params, arrays, (chunks, collect), collected, &mut reports));
        timed(times, "commit", || commit::commit(params, arrays, moved));
        Ok(reports)
    }

    pub fn step(&mut self, params: &Params) -> Result<Vec<Report>> {
        if params.has(HERTZ) {
            return self.step_hertz(params);
        }
        self.bin(params)?;
        self.pair_up(params)?;
        self.prepare(params);
        self.solve(params);
        Ok(self.commit(params))
    }

    pub fn read(&mut self, params: &Params, read: &Read) -> Result<Answer> {
        if matches!(read, Read::Casts(_) | Read::Regions(_)) {
            self.bin(params)?;
        }
        let (arrays, mut answer) = (&self.arrays, Answer::default());
        let room = |count, size: usize| memory::check("a read", count, COPIES_OF_AN_ANSWER * size);
        if matches!(read, Read::Motions | Read::History | Read::Everything) {
            room(arrays.motions.len(), size_of::<Motion>())?;
            answer.motions = arrays.motions.clone();
        }
        if matches!(read, Read::History | Read::Everything) {
            room(arrays.history.records.len(), size_of::<CachedContact>())?;
            answer.history = arrays.history.clone();
        }
        let (optional, joints) = match *read {
            Read::OptionalStates(which) => (Some(which), None),
            Read::Joints(which) => (None, Some(which)),
            Read::Everything => (Some(Which::All), Some(Which::All)),
            _ => (None, None),
        };
        if let Some(which) = optional {
            answer.optional_states = which.of(&arrays.optional_states);
        }
        if let Some(which) = joints {
            (answer.joints, answer.generic_joints) = (which.of(&arrays.joints), which.of(&arrays.generic_joints));
        }
        match read {
            Read::Some(slots) => answer.motions = slots.iter().map(|&slot| arrays.motions[slot as usize]).collect(),
            Read::Casts(probes) => answer.reports = query::cast::cast_probes(params, arrays, probes),
            Read::Regions(regions) => answer.reports = query::region::look_up_regions(params, arrays, regions),
            Read::Crossings(boxes) => answer.reports = query::crossing::find_crossings(params, arrays, boxes),
            Read::Survey(survey) => {
                room(survey.sum_count(), size_of::<f64>())?;
                answer.sums = query::survey::survey(params, arrays, survey);
            }
            _ => {}
        }
        Ok(answer)
    }

    pub fn bytes(&self) -> usize {
        let arrays = &self.arrays;
        let lasting = of(&arrays.properties) + of(&arrays.motions) + of(&arrays.movers) + of(&arrays.nodes);
        let optional =
            of(&arrays.optional_states) + of(&arrays.joints) + of(&arrays.generic_joints) + of(&arrays.steerings);
        let optional = optional + of(&arrays.shapes) + of(&arrays.materials);
        let history = of(&arrays.history.extents) + of(&arrays.history.records);
        let movers = of(&arrays.starts) + of(&arrays.proxies) + of(&arrays.states) + of(&arrays.next_states);
        let sorting = of(&self.places) + of(&arrays.order) + of(&self.moved) + self.islands.bytes();
        let found = self.found.iter().map(|found| of(&found.ours) + of(&found.theirs));
        let lists = self
            .chunks
            .iter()
            .map(|chunk| of(&chunk.packs) + chunk.table.bytes() + of(&chunk.ends.all) + of(&chunk.ends.generic));
        let collected = self.collected.iter().map(|all| of(&all.contacts) + of(&all.owners) + of(&all.reports));
        let chunks = found.chain(lists).chain(collected).chain(self.batches.iter().map(small_islands::Batch::bytes));
        lasting
            + optional
            + history
            + movers
            + sorting
            + chunks
                .chain(self.swept.iter().map(Swept::bytes))
                .chain(self.springs.iter().map(Springs::bytes))
                .sum::<usize>()
    }
}
