//! Each GPU stage against its CPU twin, from the same state.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use bytemuck::Pod;
use glam::{Vec2, vec2};

use super::buffers::Role;
use super::passes::Pass;
use super::pipelines::Parity;
use super::{GpuStepper, Queued};
use crate::backend::{History, Job, Task};
use crate::cpu::solve::Substep;
use crate::cpu::{self, Arrays};
use crate::interop::SharedDevice;
use crate::layout::{self, ENTRY_STATIC, Entry, PARTNER_INDEX, Proxy, State};
use crate::world::Engine;
use crate::{Backend, Body, Settings, Snapshot, World};

const TOLERANCE: f32 = 1e-4;
const SUBSTEPS: u32 = 8;

/// A device with wgpu's default limits.
static DEVICE: LazyLock<SharedDevice> = LazyLock::new(|| {
    let adapter = super::preferred_adapter().expect("these tests need an adapter");
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default())).unwrap();
    SharedDevice::new(device, queue)
});

/// Worlds in mid-fall and mid-pile: every shape and kind, three grid levels, tiles, sensors and fast bodies.
static STATES: LazyLock<Vec<Snapshot>> = LazyLock::new(|| {
    let state = |(seed, period, steps): (u64, Vec2, u32)| {
        let mut random = oorandom::Rand32::new(seed);
        let mut between = |low: f32, high: f32| low + (high - low) * random.rand_float();
        let settings = Settings::default().periodic(period).substeps(SUBSTEPS);
        let mut world = World::builder().backend(Backend::Cpu).settings(settings).build().unwrap();
        for k in 0..600 {
            let size = if k % 100 == 0 { 2.0 } else { between(0.1, 0.5) };
            let body = if k % 3 == 0 { Body::rect(2.0 * size, between(0.3, 1.0)) } else { Body::circle(size) };
            let speed = if k % 50 == 7 { 200.0 } else { 3.0 };
            let body = (body.at(between(0.0, 30.0), between(1.0, 20.0)).density(1.0))
                .velocity(between(-speed, speed), between(-speed, speed))
                .friction(between(0.0, 0.6));
            let body = match k % 23 {
                0 => body.kinematic(),
                1 => body.sensor(),
                2 => body.layer(2).mask(3).static_for(4),
                3 => body.layer(4).damping(0.5).max_speed(4.0),
                4..=9 => body.restitution(0.6),
                _ => body,
            };
            world.add(body).unwrap();
        }
        world.add_all((0..30).map(|k| Body::rect(1.0, 1.0).at(k as f32 + 0.5, -0.5).fixed())).unwrap();
        world.step_by(steps).unwrap();
        world.snapshot().unwrap()
    };
    [(1, Vec2::ZERO, 2), (2, Vec2::ZERO, 70), (3, vec2(30.0, 0.0), 200)].map(state).into()
});

fn next_step(snapshot: &Snapshot, backend: Backend) -> (Engine, Job) {
    let builder = World::builder().backend(backend).device(DEVICE.clone()).pair_capacity(20_000);
    let mut world = builder.restore(snapshot).unwrap();
    world.wait().unwrap();
    let job = world.jobs_for(Task::Step { substeps: SUBSTEPS, number: 0 }).pop().unwrap();
    (world.engine, job)
}

fn download<T: Pod>(gpu: &GpuStepper, role: Role) -> Vec<T> {
    let source = gpu.buffers.get(role);
    let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
    let staging = gpu.device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: source.size(),
        usage,
        mapped_at_creation: false,
    });
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    encoder.copy_buffer_to_buffer(source, 0, &staging, 0, None);
    let submission_index = Some(gpu.queue.submit([encoder.finish()]));
    let (done, mapped) = std::sync::mpsc::channel();
    staging.map_async(wgpu::MapMode::Read, .., move |result| done.send(result).unwrap());
    gpu.device.poll(wgpu::PollType::Wait { submission_index, timeout: None }).unwrap();
    mapped.recv().unwrap().unwrap();
    staging.get_mapped_range(..).unwrap().chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect()
}

/// A backend's arrays, with the entries as the GPU lays them out.
struct Staged {
    arrays: Arrays,
    entries: Vec<Entry>,
}

/// The GPU's buffers after the step's first dispatch of `last`, as the CPU's arrays.
fn gpu_after(snapshot: &Snapshot, last: Pass) -> Staged {
    let (Engine::Gpu(mut gpu), job) = next_step(snapshot, Backend::Gpu) else { unreachable!() };
    let (movers, slots, jobs) = (job.params.mover_count as usize, job.slot_count, [Queued { job, dropped: false }]);
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    gpu.buffers.report_capacity = 10_000;
    gpu.make_room(&mut encoder, &jobs).unwrap();
    gpu.upload(&jobs);
    let mut plan = gpu.plan(&jobs[0]);
    plan.truncate(1 + plan.iter().position(|dispatch| dispatch.kernel.pass == last).unwrap());
    gpu.record(&mut encoder, 0, &plan);
    gpu.queue.submit([encoder.finish()]);

    let wrote_next = matches!(last, Pass::Prepare | Pass::Solve);
    let current =
        if wrote_next == (plan[plan.len() - 1].parity == Parity::Even) { Role::NextStates } else { Role::States };
    let mut arrays = Arrays::default();
    arrays.proxies = download(&gpu, Role::Proxies)[..movers].to_vec();
    arrays.states = download(&gpu, current)[..movers].to_vec();
    arrays.motions = download(&gpu, Role::Motions)[..slots].to_vec();
    arrays.starts = download(&gpu, Role::Starts)[..=1 << jobs[0].job.params.table_bits].to_vec();
    arrays.history = History { extents: download(&gpu, Role::Extents), records: download(&gpu, Role::Records) };
    Staged { arrays, entries: download(&gpu, Role::Entries) }
}

fn cpu_after(snapshot: &Snapshot, last: Pass, vectors: Option<fearless_simd::Level>) -> Arrays {
    let (Engine::Cpu(stepper), job) = next_step(snapshot, Backend::Cpu) else { unreachable!() };
    let (mut arrays, params) = (stepper.arrays, &job.params);
    arrays.vectors = vectors;
    arrays.edit(&job);
    let reached = |pass: Pass| last as u32 >= pass as u32;
    if reached(Pass::Report) {
        arrays.step(params, SUBSTEPS).unwrap();
        return arrays;
    }
    cpu::bin::bin(params, &mut arrays);
    if reached(Pass::Rank) {
        cpu::pairs::find_pairs(params, &mut arrays).unwrap();
        cpu::lists::build_lists(&mut arrays);
        for chunk in &mut arrays.chunks {
            chunk.rows.iter_mut().zip(&chunk.names).for_each(|(row, names)| row.partner = names.partner);
        }
    }
    if reached(Pass::Prepare) {
        cpu::prepare::prepare(params, &mut arrays);
    }
    if reached(Pass::Solve) {
        cpu::solve::solve(params, Substep::Inner, &mut arrays);
    }
    arrays
}

fn in_lists(mut arrays: Arrays) -> Staged {
    let mut entries = Vec::new();
    for chunk in &arrays.chunks {
        for (pack, lane) in chunk.packs.iter().flat_map(|pack| (0..pack.movers as usize).map(move |lane| (pack, lane)))
        {
            let proxy = &mut arrays.proxies[pack.index[lane] as usize];
            (proxy.first, proxy.count) = (entries.len() as u32, pack.count[lane]);
            entries.extend(chunk.rows[pack.rows()].iter().take(proxy.count as usize).map(|row| row.entry(lane)));
        }
    }
    Staged { arrays, entries }
}

fn twins_after(last: Pass) -> impl Iterator<Item = (Staged, Staged)> {
    STATES.iter().map(move |snapshot| (gpu_after(snapshot, last), in_lists(cpu_after(snapshot, last, None))))
}

type Mover = (Proxy, State, Vec<Entry>);

/// The movers by slot, with their entries' partners as slots too.
fn by_slot(Staged { arrays, entries }: &Staged) -> BTreeMap<u32, Mover> {
    let in_slots = |entry: &Entry| match entry.partner & ENTRY_STATIC {
        0 => Entry {
            partner: entry.partner & !PARTNER_INDEX | arrays.proxies[(entry.partner & PARTNER_INDEX) as usize].slot,
            ..*entry
        },
        _ => *entry,
    };
    let list = |proxy: &Proxy| entries[proxy.first as usize..][..proxy.count as usize].iter().map(in_slots).collect();
    arrays
        .proxies
        .iter()
        .zip(&arrays.states)
        .map(|(proxy, state)| (proxy.slot, (*proxy, *state, list(proxy))))
        .collect()
}

fn movers_after(last: Pass) -> Vec<(Mover, Mover)> {
    let paired = |(gpu, cpu): (Staged, Staged)| {
        let (gpu, cpu) = (by_slot(&gpu), by_slot(&cpu));
        assert!(gpu.keys().eq(cpu.keys()));
        gpu.into_values().zip(cpu.into_values())
    };
    twins_after(last).flat_map(paired).collect()
}

#[track_caller]
fn assert_near(gpu: Vec2, cpu: Vec2) {
    assert!(gpu.distance(cpu) <= TOLERANCE * cpu.length().max(1.0), "{gpu} on the GPU, {cpu} on the CPU");
}

fn assert_same_solver_state(last: Pass) {
    let mut loaded = 0;
    for ((_, gpu, gpu_list), (_, cpu, cpu_list)) in movers_after(last) {
        assert_near(gpu.offset, cpu.offset);
        // Velocities are differences of positions over a substep, so they are compared as the moves that they make.
        assert_near(gpu.velocity / 60.0, cpu.velocity / 60.0);
        assert_near(Vec2::splat(gpu.inv_share), Vec2::splat(cpu.inv_share));
        assert_eq!(gpu.intent & !PARTNER_INDEX, cpu.intent & !PARTNER_INDEX);
        for (gpu, cpu) in gpu_list.iter().zip(&cpu_list) {
            assert_eq!(gpu.partner, cpu.partner);
            assert_near(vec2(gpu.normal_impulse, gpu.tangent_impulse), vec2(cpu.normal_impulse, cpu.tangent_impulse));
            loaded += usize::from(cpu.normal_impulse > 0.0);
        }
    }
    assert!(loaded > 500, "only {loaded} loaded entries");
}

#[test]
fn bin_and_scan_give_the_same_cells() {
    for (gpu, cpu) in twins_after(Pass::Scatter) {
        assert_eq!(gpu.arrays.starts, cpu.arrays.starts);
    }
    let mut levels = BTreeSet::new();
    for ((gpu, gpu_state, _), (cpu, cpu_state, _)) in movers_after(Pass::Scatter) {
        assert_eq!((gpu.flags, gpu.origin, gpu.half), (cpu.flags, cpu.origin, cpu.half));
        assert_near(gpu.travel, cpu.travel);
        assert_near(gpu_state.velocity, cpu_state.velocity);
        levels.insert(cpu.flags >> layout::LEVEL_SHIFT & (layout::LEVELS - 1));
    }
    assert!(levels.len() >= 3, "{levels:?}");
}

#[test]
fn pairs_and_lists_are_exactly_the_same() {
    let partners = |mover: &Mover| mover.2.iter().map(|entry| entry.partner).collect::<Vec<_>>();
    let movers = movers_after(Pass::Rank);
    movers.iter().for_each(|(gpu, cpu)| assert_eq!(partners(gpu), partners(cpu), "slot {}", cpu.0.slot));
    assert!(movers.iter().map(|(_, cpu)| cpu.2.len()).sum::<usize>() > 3000);
}

#[test]
fn prepare_gives_the_same_warm_start() {
    assert_same_solver_state(Pass::Prepare);
}

#[test]
fn solve_gives_the_same_substep() {
    assert_same_solver_state(Pass::Solve);
}

#[test]
fn report_and_commit_give_the_same_contacts_and_positions() {
    for (gpu, cpu) in twins_after(Pass::Commit).map(|(gpu, cpu)| (gpu.arrays, cpu.arrays)) {
        for (slot, (gpu_motion, cpu_motion)) in gpu.motions.iter().zip(&cpu.motions).enumerate() {
            assert!(gpu_motion.position.distance(cpu_motion.position) <= TOLERANCE, "{gpu_motion:?}, {cpu_motion:?}");
            let partners =
                |arrays: &Arrays| arrays.history.of(slot).iter().map(|record| record.partner).collect::<Vec<_>>();
            assert_eq!(partners(&gpu), partners(&cpu), "slot {slot}");
        }
    }
}

#[test]
fn vector_instructions_give_the_plain_stages_numbers() {
    for snapshot in STATES.iter() {
        let plain = cpu_after(snapshot, Pass::Commit, None);
        for level in [fearless_simd::Level::new(), fearless_simd::Level::baseline()] {
            let wide = cpu_after(snapshot, Pass::Commit, Some(level));
            assert!(wide.motions == plain.motions);
            assert!(wide.history.records == plain.history.records);
        }
    }
}

#[test]
fn shared_structs_have_the_same_layout_in_wgsl() {
    let status = super::sources::PACKAGE.declaration("status", "Status");
    let source = [layout::wgsl_structs(), layout::wgsl_constants(), super::frame::wgsl_structs()].concat() + status;
    let module = wgpu::naga::front::wgsl::parse_str(&source).unwrap();
    let layout_of = |name: &str| {
        module.types.iter().find_map(|(_, found)| match &found.inner {
            wgpu::naga::TypeInner::Struct { members, span } if found.name.as_deref() == Some(name) => {
                Some((*span as usize, members.iter().map(|member| member.offset as usize).collect::<Vec<_>>()))
            }
            _ => None,
        })
    };
    for (name, size, offsets) in layout::layouts().into_iter().chain(super::frame::layouts()) {
        assert_eq!(layout_of(name), Some((size, offsets)), "{name}");
    }
    let ((_, status), (header_size, header)) = (layout_of("Status").unwrap(), layout_of("StatusHeader").unwrap());
    assert_eq!((&status[..header.len()], status[header.len()]), (&header[..], header_size));
    assert_eq!(status.last(), Some(&super::frame::REPORTS_OFFSET));
}
