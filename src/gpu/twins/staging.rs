//! Runs a step on either backend as far as some stage, and puts what it has made into one form.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use bytemuck::{Pod, cast, cast_slice, pod_read_unaligned};

use crate::backend::{History, Job, Task};
use crate::cpu::narrow_phase::half_contact::{HalfContact, Rows};
use crate::cpu::solver::large_islands::Sweep;
use crate::gpu::buffers::Role;
use crate::gpu::frame::{
    CONTACT_OVERLAPS, CONTACT_OWNED, IslandMember, REPORTS_OFFSET, STATE_VECTORS, StatusHeader, TWIST_VECTORS,
};
use crate::gpu::passes::Pass;
use crate::gpu::plan::{Dispatch, IslandPace};
use crate::gpu::sharing::SharedDevice;
use crate::gpu::{GpuStepper, Queued, preferred_adapter};
use crate::layout::{
    GenericJoint, HAS_HULLS, IN_SMALL_ISLAND, ISLANDS, Joint, JointEnd, Motion, NONE, OptionalState, PARTNER_HULLS,
    PARTNER_INDEX, PARTNER_STATIC, Proxy, Report, State,
};
use crate::space::Each;
use crate::world::Engine;
use crate::{Backend, Snapshot, World};

/// A device with wgpu's default limits.
static DEVICE: LazyLock<SharedDevice> = LazyLock::new(|| {
    let adapter = preferred_adapter().expect("these tests need an adapter");
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default())).unwrap();
    SharedDevice::new(device, queue)
});

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Stage {
    Bin,
    /// Waking, pairs, lists and islands.
    Lists,
    Prepare,
    /// The large islands' warm start and first pass.
    FirstPass,
    Solve,
    Commit,
}

/// A mover, with its partners named by their slots, since the backends' indices differ.
#[derive(Default)]
pub(super) struct Mover {
    pub proxy: Proxy,
    pub state: State,
    pub list: Vec<HalfContact>,
    pub ends: Vec<JointEnd>,
    /// The least slot in its island, and the passes of a small one.
    pub island: Option<(u32, u32)>,
}

pub(super) struct Staged {
    pub movers: BTreeMap<u32, Mover>,
    pub starts: Vec<u32>,
    pub motions: Vec<Motion>,
    pub history: History,
    pub optional_states: Vec<OptionalState>,
    pub joints: Vec<Joint>,
    pub generic_joints: Vec<GenericJoint>,
    pub reports: Vec<Report>,
}

/// Takes movers by index, whose islands have any names that tell them apart.
fn by_slot(mut movers: Vec<Mover>) -> BTreeMap<u32, Mover> {
    let slots: Vec<_> = movers.iter().map(|mover| mover.proxy.slot).collect();
    let rename = |partner: &mut u32| {
        if *partner & PARTNER_STATIC == 0 {
            *partner = *partner & !PARTNER_INDEX | slots[(*partner & PARTNER_INDEX) as usize];
        }
    };
    movers.sort_by_key(|mover| mover.proxy.slot);
    let mut least_slots = BTreeMap::new();
    for Mover { proxy, list, ends, island, .. } in &mut movers {
        list.iter_mut().for_each(|contact| rename(&mut contact.partner));
        ends.iter_mut().for_each(|end| rename(&mut end.partner));
        *island = island.map(|island| (*least_slots.entry(island).or_insert(proxy.slot), island.1));
    }
    movers.into_iter().map(|mover| (mover.proxy.slot, mover)).collect()
}

pub(super) fn restored(snapshot: &Snapshot, backend: Backend) -> World {
    World::builder().backend(backend).device(DEVICE.clone()).pair_capacity(20_000).restore(snapshot).unwrap()
}

fn next_step(snapshot: &Snapshot, backend: Backend) -> (Engine, Job) {
    let mut world = restored(snapshot, backend);
    world.wait().unwrap();
    let job = world.jobs_for(Task::Step { number: 0 }).pop().unwrap();
    (world.engine, job)
}

pub(super) fn on_cpu(snapshot: &Snapshot, stage: Stage) -> Staged {
    let (Engine::Cpu(stepper), job) = next_step(snapshot, Backend::Cpu) else { unreachable!() };
    let (mut pipeline, params) = (stepper.pipeline, &job.params);
    pipeline.edit(&job);
    pipeline.bin(params).unwrap();
    if stage >= Stage::Lists {
        pipeline.pair_up(params).unwrap();
    }
    if stage >= Stage::Prepare {
        pipeline.prepare(params);
    }
    if stage == Stage::FirstPass {
        pipeline.sweep(params, Sweep::all(params, 0).take(2).map(|sweep| (0, sweep)));
    } else if stage >= Stage::Solve {
        pipeline.solve(params);
    }
    let reports = if stage == Stage::Commit { pipeline.commit(params) } else { Vec::new() };

    let (arrays, islands) = (pipeline.arrays, pipeline.islands);
    let states = arrays.proxies.iter().zip(arrays.states);
    let mut movers: Vec<_> = states.map(|(&proxy, state)| Mover { proxy, state, ..Mover::default() }).collect();
    for (chunk, index) in pipeline.chunks.iter().flat_map(|chunk| chunk.movers().map(move |index| (chunk, index))) {
        let mover = &mut movers[index as usize];
        mover.list = match stage {
            Stage::Lists => chunk.names_of(index).collect(),
            _ => chunk.list_of(index).collect(),
        };
        mover.ends = chunk.ends.all[chunk.ends.range(index)].iter().map(|end| end.now).collect();
        mover.island = islands.large_of(index).map(|(number, _)| (number, 0));
    }
    for (number, island) in (0..).zip(&islands.small) {
        let members = &islands.members[island.members.clone()];
        members.iter().for_each(|&index| movers[index as usize].island = Some((number, island.passes)));
    }
    Staged {
        movers: by_slot(movers),
        starts: arrays.starts,
        motions: arrays.motions,
        history: arrays.history,
        optional_states: arrays.optional_states,
        joints: arrays.joints,
        generic_joints: arrays.generic_joints,
        reports,
    }
}

/// At most `count` elements of a buffer, from a byte offset.
fn download<T: Pod>(gpu: &GpuStepper, role: Role, offset: usize, count: usize) -> Vec<T> {
    let source = gpu.buffers.get(role);
    let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
    let descriptor = wgpu::BufferDescriptor { label: None, size: source.size(), usage, mapped_at_creation: false };
    let (staging, mut encoder) = (gpu.device.create_buffer(&descriptor), gpu.new_encoder());
    encoder.copy_buffer_to_buffer(source, 0, &staging, 0, None);
    let submission_index = Some(gpu.queue.submit([encoder.finish()]));
    let (done, mapped) = std::sync::mpsc::channel();
    staging.map_async(wgpu::MapMode::Read, .., move |result| done.send(result).unwrap());
    gpu.device.poll(wgpu::PollType::Wait { submission_index, timeout: None }).unwrap();
    mapped.recv().unwrap().unwrap();
    let bytes = staging.get_mapped_range(..).unwrap();
    bytes[offset.min(bytes.len())..].chunks_exact(size_of::<T>()).take(count).map(pod_read_unaligned).collect()
}

fn plan_to(mut plan: Vec<Dispatch>, stage: Stage) -> Vec<Dispatch> {
    let is_past = |dispatch: &Dispatch| match (stage, dispatch.kernel.pass) {
        (Stage::Bin, pass) => pass as u32 > Pass::Scatter as u32,
        (Stage::Lists, pass) => pass == Pass::Prepare,
        (Stage::Prepare, pass) => matches!(pass, Pass::SolveSmallIslands | Pass::Solve),
        (Stage::FirstPass, Pass::Solve) => dispatch.substep > 0 || dispatch.pass > 1,
        (Stage::Solve, pass) => pass == Pass::SweepStatics,
        _ => false,
    };
    plan.truncate(plan.iter().position(is_past).unwrap_or(plan.len()));
    plan
}

/// Every half contact, as `planes.wesl` lays them out.
fn half_contacts(gpu: &GpuStepper, job: &Job) -> Vec<HalfContact> {
    let (planes, count) = (gpu.buffers.planes_for(job), 2 * gpu.buffers.pairs_for(job));
    let vectors: Vec<[u32; 4]> = download(gpu, Role::HalfContacts, 0, planes.end);
    let contact = |k: usize| {
        let plane = |start: usize, end: usize| if end > start { cast(vectors[start + k]) } else { [0.0f32; 4] };
        let ([partner, flags, first, last], second_plane) = (vectors[k], plane(count, 2 * count));
        let first = cast(first);
        #[cfg(dim2)]
        let (impulse, total_normal, mean_impulse) = {
            let [total_normal, _, mean, rolling] = second_plane;
            let (others, friction, rolling) =
                (Each([plane(planes.moments, planes.other_points)[0]]), Each([cast(last)]), Each([rolling]));
            (Rows { first, others, friction, rolling }, total_normal, mean)
        };
        #[cfg(dim3)]
        let (impulse, total_normal, mean_impulse) = {
            let [rolling @ .., mean] = plane(planes.means, planes.moments);
            let ([others @ .., _], [friction @ .., _, _]) =
                (plane(planes.other_points, planes.last_passes), second_plane);
            (Rows { first, others: Each(others), friction: Each(friction), rolling: Each(rolling) }, cast(last), mean)
        };
        HalfContact {
            partner,
            parts: if partner & PARTNER_HULLS != 0 && job.params.has(HAS_HULLS) {
                vectors[planes.parts + k][0]
            } else {
                0
            },
            flags: flags & !(CONTACT_OVERLAPS | CONTACT_OWNED),
            impulse,
            mean_impulse,
            total_normal,
            ..HalfContact::default()
        }
    };
    (0..count).map(contact).collect()
}

/// The ends that a job has readied for a body, in the order of its chain.
fn ends_of(joints: &[Joint], job: &Job, first: u32) -> Vec<JointEnd> {
    let at = |end: u32| end.checked_sub(1).map(|end| (&joints[end as usize / 2], end as usize % 2));
    let chain = std::iter::successors(at(first), |(joint, side)| at(joint.next[*side]));
    chain.map(|(joint, side)| joint.ends[side]).filter(|end| end.job == job.params.job).collect()
}

pub(super) fn on_gpu(snapshot: &Snapshot, stage: Stage, pace: IslandPace) -> Staged {
    let (Engine::Gpu(mut gpu), job) = next_step(snapshot, Backend::Gpu) else { unreachable!() };
    let (jobs, mut encoder) = ([Queued { job, dropped: false, epoch: 0 }], gpu.new_encoder());
    (gpu.buffers.report_capacity, gpu.buffers.kept_row_capacity, gpu.island_pace) = (10_000, 10_000, pace);
    gpu.make_room(&mut encoder, &jobs).unwrap();
    gpu.upload(&jobs);
    let plan = plan_to(gpu.plan(&jobs[0]), stage);
    gpu.record(&mut encoder, (0, &jobs[0].job), &plan);
    gpu.send(encoder);

    let (gpu, job) = (&*gpu, &jobs[0].job);
    let (count, slots) = (job.params.mover_count as usize, job.slot_count);
    let header: StatusHeader = download(gpu, Role::Status, 0, 1)[0];
    assert_eq!(header.halted, 0, "{header:?}");
    let side = plan.iter().filter(|dispatch| matches!(dispatch.kernel.pass, Pass::Prepare | Pass::Solve)).count() % 2;
    let stored: Vec<[[u32; 4]; STATE_VECTORS as usize]> = download(gpu, Role::States, 0, 2 * count);
    let states =
        stored[side * count..].iter().map(|words| pod_read_unaligned(&cast_slice(words)[..size_of::<State>()]));
    let states = download(gpu, Role::Proxies, 0, count).into_iter().zip(states);
    let mut movers: Vec<_> = states.map(|(proxy, state)| Mover { proxy, state, ..Mover::default() }).collect();
    let (contacts, joints) = (half_contacts(gpu, job), download(gpu, Role::Joints, 0, job.params.joint_count as usize));
    let properties: Vec<crate::layout::Properties> = download(gpu, Role::Properties, 0, slots);
    for Mover { proxy, list, ends, .. } in &mut movers {
        *list = contacts[proxy.first as usize..][..proxy.count as usize].to_vec();
        *ends = ends_of(&joints, job, properties[proxy.slot as usize].first_joint_end);
    }
    if stage == Stage::Lists && job.params.has(ISLANDS) {
        let undos: Vec<[[u32; 4]; TWIST_VECTORS as usize]> = download(gpu, Role::States, size_of_val(&*stored), count);
        movers
            .iter_mut()
            .zip(undos)
            .for_each(|(mover, [[.., large], ..])| mover.island = (large != NONE).then_some((large, 0)));
        for IslandMember { seat, .. } in download(gpu, Role::Members, 0, header.seat_count as usize) {
            assert_ne!(movers[seat.index as usize].proxy.flags & IN_SMALL_ISLAND, 0);
            movers[seat.index as usize].island = Some((seat.first_seat, seat.passes));
        }
    }
    let mut extents = download(gpu, Role::Extents, 0, slots);
    let records = crate::layout::stored::whole(&mut extents, download(gpu, Role::CachedContacts, 0, usize::MAX));
    Staged {
        movers: by_slot(movers),
        starts: download(gpu, Role::Starts, 0, job.params.bucket_count() as usize + 1),
        motions: download(gpu, Role::Motions, 0, slots),
        history: History { extents, records },
        optional_states: download(gpu, Role::OptionalStates, 0, job.optional_count()),
        joints,
        generic_joints: download(gpu, Role::GenericJoints, 0, job.generic_joint_count()),
        reports: download(gpu, Role::Status, REPORTS_OFFSET, header.report_count as usize),
    }
}
