//! The dispatches of a job, in order.

use super::buffers::states_with_bits;
use super::encode::probes_of;
use super::frame::{
    FEW_ISLAND_LANES, ISLAND_LANES, QUERY_LANES, SCAN_BLOCK, SEVERAL_SWEEPS, SUBSTEP_BASE, WIDE_WORKGROUPS, WORKGROUP,
};
use super::passes::{Kernel, Pass};
use super::{Adapter, GpuStepper, Queued};
use crate::backend::{Job, Read, Task};
use crate::cpu::solver::large_islands::{is_fused, last_sweep};
use crate::layout::{
    HAS_COHESION, HAS_GENERIC_JOINTS, HAS_HOOK, HAS_HULLS, HAS_LINKS, HAS_MATERIAL_PAIRS, HAS_OPTIONAL_STATE,
    HAS_STEERING, HAS_SURFACES, HERTZ, ISLANDS, Params, SLEEPS,
};

/// Movers from which a sweep of grains takes two dispatches. With fewer, the number of dispatches sets a step's time.
pub(super) const MANY_GRAINS: u32 = 1 << 15;
/// About as many as keep a large GPU busy.
const BUSY_THREADS: u32 = 1 << 16;
/// The most workgroups of `solve_grains` whose bodies one of `solve_rest` takes.
const MOST_PACKING: u32 = 8;

#[derive(Clone, Copy)]
pub(super) struct Dispatch {
    pub kernel: Kernel,
    pub workgroups: u32,
    /// For the solver: how many substeps are over, and the pass to take, which is 0 for a warm start.
    pub substep: u32,
    pub pass: u32,
}

/// How small islands are shared out among threads and dispatches. No result depends on it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum IslandPace {
    /// For a software adapter, which pays for every idle thread.
    Narrow,
    Wide,
    /// For a software adapter whose limit on a thread's loops a step has reached.
    Careful,
}

impl IslandPace {
    pub fn usual(adapter: &Adapter) -> Self {
        if adapter.is_software() { Self::Narrow } else { Self::Wide }
    }

    /// Substeps in a dispatch. More could hold a GPU for too long.
    pub fn substeps(self) -> u32 {
        if self == Self::Careful { 1 } else { 8 }
    }

    fn lanes(self) -> u32 {
        if self == Self::Narrow { FEW_ISLAND_LANES } else { ISLAND_LANES }
    }
}

/// The substep and pass of each sweep of the large islands.
pub(super) fn sweeps_of(params: &Params) -> impl Iterator<Item = (u32, u32)> {
    (0..params.substeps).flat_map(|substep| {
        (u32::from(substep > 0 && is_fused(params))..=last_sweep(params)).map(move |pass| (substep, pass))
    })
}

/// The half of the states that the solver leaves current.
pub(super) fn last_side(params: &Params) -> u32 {
    if params.has(HERTZ) { params.substeps % 2 } else { (sweeps_of(params).count() as u32 + 1) % 2 }
}

impl GpuStepper {
    /// `Frame::features`.
    pub(super) fn features_of(&self, params: &Params) -> u32 {
        let sweeps = if is_fused(params) { 0 } else { SEVERAL_SWEEPS };
        params.features | sweeps | if self.island_pace == IslandPace::Narrow { 0 } else { WIDE_WORKGROUPS }
    }

    fn over(&self, job: &Job, pass: Pass, threads: u32) -> Dispatch {
        let threads_in_group = if pass == Pass::SolveSmallIslands { self.island_pace.lanes() } else { WORKGROUP };
        let kernel = pass.kernel_for(self.features_of(&job.params)).expect("its last variant has every feature");
        let hubs = if pass.takes_hubs() { self.buffers.hub_capacity as u32 } else { 0 };
        Dispatch { kernel, workgroups: (hubs + threads.div_ceil(threads_in_group)).max(1), substep: 0, pass: 0 }
    }

    /// The dispatch of a pass that is for hubs alone, if there may be any.
    fn over_hubs(&self, job: &Job, pass: Pass) -> Option<Dispatch> {
        (self.buffers.hub_capacity > 0).then(|| self.over(job, pass, 0))
    }

    /// The dispatches of one pass of the large islands.
    fn pass_of(&self, job: &Job) -> Vec<Dispatch> {
        let (params, movers) = (&job.params, job.params.mover_count);
        // In a batch the mean size decides, so that like worlds run the same code together as alone.
        let is_large =
            movers / params.world_count >= self.many_grains && states_with_bits(params) <= self.buffers.largest;
        if !is_large || Pass::SolveGrains.kernel_for(self.features_of(params)).is_none() {
            return vec![self.over(job, Pass::Solve, movers)];
        }
        // A thread of the second may have to take this many bodies in turn, so there must be enough threads.
        let packing =
            if self.adapter.is_software() { MOST_PACKING } else { (movers / BUSY_THREADS).clamp(1, MOST_PACKING) };
        vec![self.over(job, Pass::SolveGrains, movers), self.over(job, Pass::SolveRest, movers.div_ceil(packing))]
    }

    fn plan_step(&self, job: &Job, plan: &mut Vec<Dispatch>) {
        let params = &job.params;
        let (movers, slots, pairs) = (params.mover_count, params.slot_count, self.buffers.pairs_for(job) as u32);
        let add = |plan: &mut Vec<Dispatch>, stages: &[(Pass, bool, u32)]| {
            plan.extend(stages.iter().filter(|stage| stage.1).map(|&(pass, _, threads)| self.over(job, pass, threads)));
        };
        let (sleeps, links, islands) = (params.has(SLEEPS), params.has(HAS_LINKS), params.has(ISLANDS));
        let before_solver = [
            (Pass::WakeOnEdit, sleeps || links, slots),
            (Pass::WakeOnApproach, sleeps, movers),
            (Pass::Wake, sleeps, movers),
            (Pass::FindPairs, true, movers),
            (Pass::SplitPairs, params.has(HAS_HULLS), pairs),
            (Pass::Allocate, true, movers),
            (Pass::Fill, true, pairs),
            (Pass::SortKeys, self.buffers.hub_capacity > 0, 0),
            (Pass::Rank, true, pairs),
            (Pass::ReadyJoints, links, movers),
            (Pass::SetUpJoints, params.has(HAS_GENERIC_JOINTS), params.joint_count),
            (Pass::MixMaterials, params.has(HAS_MATERIAL_PAIRS), movers),
            (Pass::DecideSurfaces, params.has(HAS_SURFACES | HAS_HOOK), movers),
            (Pass::Connect, islands, movers),
            (Pass::Tally, islands, movers),
            (Pass::Enrol, islands, movers),
            (Pass::TakeSeats, islands, movers),
        ];
        add(plan, &before_solver);
        if params.has(HERTZ) {
            plan.push(self.over(job, Pass::PrepareSprings, movers));
            let parts = [Some(self.over(job, Pass::Substep, movers)), self.over_hubs(job, Pass::HertzHubs)];
            for (substep, pass) in (0..params.substeps).map(|k| (k % SUBSTEP_BASE, k / SUBSTEP_BASE)) {
                plan.extend(parts.iter().flatten().map(|&part| Dispatch { substep, pass, ..part }));
            }
            return add(plan, &[Pass::CheckSkin, Pass::CacheSprings, Pass::Commit].map(|pass| (pass, true, movers)));
        }
        add(plan, &[(Pass::Prepare, true, movers), (Pass::Attract, params.has(HAS_COHESION), movers)]);
        let (small, large) = (self.over(job, Pass::SolveSmallIslands, movers), self.pass_of(job));
        let firsts = (0..params.substeps).step_by(self.island_pace.substeps() as usize).filter(|_| islands);
        plan.extend(firsts.map(|substep| Dispatch { substep, ..small }));
        let (warm_start, hubs) = ([self.over(job, Pass::Solve, movers)], self.over_hubs(job, Pass::SolveHubs));
        for (substep, pass) in sweeps_of(params) {
            let parts = if pass == 0 { &warm_start[..] } else { &large };
            plan.extend(parts.iter().chain(&hubs).map(|&part| Dispatch { substep, pass, ..part }));
        }
        let slots_or_joints = slots.max(params.joint_count);
        let after_solver = [
            (Pass::SweepStatics, true, movers),
            (Pass::Join, sleeps, movers),
            (Pass::Announce, sleeps || links, slots_or_joints),
            (Pass::CacheContacts, true, movers),
            (Pass::Commit, true, movers),
            (Pass::CommitSleep, sleeps || links, slots_or_joints),
            (Pass::CommitJoints, params.has(HAS_GENERIC_JOINTS), params.joint_count),
        ];
        add(plan, &after_solver);
    }

    pub(super) fn plan(&self, queued: &Queued) -> Vec<Dispatch> {
        let (job, params) = (&queued.job, &queued.job.params);
        let (movers, table, patches) = (params.mover_count, params.bucket_count(), job.patches.list.len() as u32);
        let over = |pass, threads| self.over(job, pass, threads);
        let edit_optional = ((params.has(HAS_OPTIONAL_STATE | HAS_STEERING)
            || params.shape_vectors + params.material_vectors > 0)
            && patches > 0)
            .then(|| over(Pass::EditOptional, patches));
        let needs_grid = match queued.task() {
            Task::Step { .. } => !self.is_idle(queued),
            Task::Read(Read::Casts(probes) | Read::Regions(probes)) => !probes.is_empty(),
            _ => false,
        };
        if !needs_grid {
            let reading = match queued.task() {
                Task::Read(Read::Survey(_)) => {
                    (0..2).map(|pass| Dispatch { pass, ..over(Pass::Survey, params.slot_count) }).collect()
                }
                Task::Read(Read::Crossings(_)) => vec![over(Pass::FindCrossings, movers)],
                _ => Vec::new(),
            };
            return [over(Pass::Edit, patches)].into_iter().chain(edit_optional).chain(reading).collect();
        }
        let scan = |pass| Dispatch { workgroups: u32::div_ceil(table, SCAN_BLOCK), ..over(pass, 1) };
        let mut plan = vec![over(Pass::Edit, patches.max(table))];
        plan.extend(edit_optional);
        plan.extend((params.has(HAS_STEERING) && queued.is_step()).then(|| over(Pass::Steer, params.slot_count)));
        plan.extend([
            over(Pass::Count, movers),
            scan(Pass::SumBlocks),
            scan(Pass::ScanBlocks),
            over(Pass::Scatter, movers),
        ]);
        let lanes = probes_of(job).len() as u32 * QUERY_LANES;
        match job.task {
            Task::Step { .. } => self.plan_step(job, &mut plan),
            Task::Read(Read::Casts(_)) => plan.push(over(Pass::CastProbes, lanes)),
            _ => plan.push(over(Pass::LookUpRegions, lanes)),
        }
        plan
    }
}
