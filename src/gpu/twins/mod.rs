//! Each GPU stage against its CPU twin, from the same state.

mod staging;
mod worlds;

use std::collections::BTreeSet;

use super::buffers::Role;
use super::plan::IslandPace;
use super::{GpuStepper, Queued};
use crate::backend::{Read, Task, Which};
use crate::cpu::math::dimension::{Spin, turn_vector};
use crate::cpu::narrow_phase::half_contact::Rows;
use crate::layout::{self, ASLEEP, IN_SMALL_ISLAND, PARTNER_INDEX, Report};
use crate::space::{Each, JOINT_ROWS, Vector};
use crate::world::Engine;
use crate::{Backend, Ray, Region, Shape, Snapshot, World};
use staging::{Mover, Stage, Staged, on_cpu, on_gpu, restored};
use worlds::{BUSY, EVENTFUL, hailstorms, scattered, turned, xyz};

const TOLERANCE: f32 = 1e-4;

fn twins(snapshot: &Snapshot, stage: Stage) -> (Staged, Staged) {
    (on_gpu(snapshot, stage, IslandPace::Careful), on_cpu(snapshot, stage))
}

fn twins_after(stage: Stage) -> impl Iterator<Item = (Staged, Staged)> {
    let eventful = EVENTFUL.iter().map(|(_, snapshot)| snapshot);
    BUSY.iter().chain(eventful).map(move |snapshot| twins(snapshot, stage))
}

fn movers_after(stage: Stage) -> Vec<(Mover, Mover)> {
    let paired = |(gpu, cpu): (Staged, Staged)| {
        assert!(gpu.movers.keys().eq(cpu.movers.keys()));
        gpu.movers.into_values().zip(cpu.movers.into_values())
    };
    twins_after(stage).flat_map(paired).collect()
}

fn is_near<const N: usize>(gpu: [f32; N], cpu: [f32; N]) -> bool {
    (Each(gpu) - Each(cpu)).magnitude() <= TOLERANCE * Each(cpu).magnitude().max(1.0)
}

#[track_caller]
fn assert_near<const N: usize>(gpu: impl Into<[f32; N]>, cpu: impl Into<[f32; N]>) {
    let (gpu, cpu) = (gpu.into(), cpu.into());
    assert!(is_near(gpu, cpu), "{gpu:?} on the GPU, {cpu:?} on the CPU");
}

fn normal_impulses(rows: &Rows) -> [f32; layout::POINTS as usize] {
    std::array::from_fn(|k| if k == 0 { rows.first } else { rows.others[k - 1] })
}

fn have_the_same_rows(gpu: &Mover, cpu: &Mover) -> bool {
    let are_near = |gpu: &Rows, cpu: &Rows| {
        is_near(normal_impulses(gpu), normal_impulses(cpu))
            && is_near(gpu.friction.0, cpu.friction.0)
            && is_near(gpu.rolling.0, cpu.rolling.0)
    };
    // A double eigenvalue has only half of its digits.
    (gpu.state.inv_share / cpu.state.inv_share - 1.0).abs() < 1e-3
        && gpu.list.iter().zip(&cpu.list).all(|(gpu, cpu)| are_near(&gpu.impulse, &cpu.impulse))
}

/// Compares what the solver has made of the movers that are picked, which have to include loaded contacts and joints.
fn assert_same_solver_state(stage: Stage, is_picked: impl Fn(&Mover) -> bool) {
    let (mut loaded, mut taut, mut compared, mut unlike) = (0, 0, 0, Vec::new());
    for (gpu, cpu) in movers_after(stage).into_iter().filter(|(_, cpu)| cpu.proxy.is_solved() && is_picked(cpu)) {
        assert_near(gpu.state.offset, cpu.state.offset);
        // Velocities are differences of positions over a substep, so they are compared as the moves that they make.
        assert_near(gpu.state.velocity / 60.0, cpu.state.velocity / 60.0);
        let rim = |mover: &Mover| {
            [turn_vector::<f32>(mover.state.turn), mover.state.omega / 60.0].map(|turn| turn * cpu.proxy.size)
        };
        rim(&gpu).into_iter().zip(rim(&cpu)).for_each(|(gpu, cpu)| assert_near(gpu.parts().0, cpu.parts().0));
        compared += 1;
        unlike.extend((!have_the_same_rows(&gpu, &cpu)).then_some(cpu.proxy.slot));
        assert_eq!(gpu.state.status & !PARTNER_INDEX, cpu.state.status & !PARTNER_INDEX);
        for (gpu, cpu) in gpu.list.iter().zip(&cpu.list) {
            assert_eq!((gpu.partner, gpu.is_passive(), gpu.waited()), (cpu.partner, cpu.is_passive(), cpu.waited()));
            loaded += usize::from(cpu.is_loaded());
        }
        assert_eq!(gpu.ends.len(), cpu.ends.len());
        for (gpu, cpu) in gpu.ends.iter().zip(&cpu.ends) {
            assert_eq!((gpu.partner, gpu.snapped), (cpu.partner, cpu.snapped));
            assert_near(gpu.apart, cpu.apart);
            assert_near([gpu.impulse, gpu.stiffness], [cpu.impulse, cpu.stiffness]);
            taut += usize::from(cpu.impulse != 0.0);
        }
    }
    // In 3D many sets of impulses give one motion, so over a whole step rounding can choose another for a few bodies.
    let allowed = if cfg!(dim3) && stage == Stage::Solve { compared / 200 } else { 0 };
    assert!(unlike.len() <= allowed, "the rows of these slots differ: {unlike:?}");
    assert!(loaded > 200 && taut > 10, "only {loaded} loaded half contacts and {taut} taut ends");
}

fn is_in_small_island(mover: &Mover) -> bool {
    mover.proxy.flags & IN_SMALL_ISLAND != 0
}

#[test]
fn bin_and_scan_give_the_same_cells() {
    twins_after(Stage::Bin).for_each(|(gpu, cpu)| assert_eq!(gpu.starts, cpu.starts));
    let mut levels = BTreeSet::new();
    for (gpu, cpu) in movers_after(Stage::Bin) {
        assert_eq!((gpu.proxy.flags, gpu.proxy.origin), (cpu.proxy.flags, cpu.proxy.origin));
        assert_near(gpu.proxy.half, cpu.proxy.half);
        assert_near(gpu.proxy.travel, cpu.proxy.travel);
        assert_near([gpu.proxy.margin], [cpu.proxy.margin]);
        assert_near(gpu.state.omega.parts().0, cpu.state.omega.parts().0);
        assert_near(gpu.state.velocity, cpu.state.velocity);
        levels.insert(cpu.proxy.flags >> layout::LEVEL_SHIFT & (layout::LEVELS - 1));
    }
    assert!(levels.len() >= 3, "{levels:?}");
}

#[test]
fn sleepers_pairs_lists_and_islands_are_exactly_the_same() {
    let partners = |mover: &Mover| mover.list.iter().map(|contact| contact.partner).collect::<Vec<_>>();
    let summary = |mover: &Mover| (mover.proxy.slot, mover.proxy.flags, mover.island, partners(mover));
    let movers = movers_after(Stage::Lists);
    movers.iter().for_each(|(gpu, cpu)| assert_eq!(summary(gpu), summary(cpu)));
    let count = |test: fn(&Mover) -> bool| movers.iter().filter(|(_, cpu)| test(cpu)).count();
    assert!(count(|mover| mover.proxy.flags & ASLEEP != 0) > 0 && count(is_in_small_island) > 200);
    assert!(count(|mover| mover.island.is_some() && !is_in_small_island(mover)) > 500);
}

#[test]
fn prepare_gives_the_same_warm_start_and_joint_ends() {
    assert_same_solver_state(Stage::Prepare, |_| true);
}

#[test]
fn large_islands_take_the_same_first_pass() {
    assert_same_solver_state(Stage::FirstPass, |mover| !is_in_small_island(mover));
}

#[test]
fn islands_of_either_size_take_the_same_substeps() {
    assert_same_solver_state(Stage::Solve, |_| true);
}

#[test]
fn small_islands_have_the_same_bits_at_every_pace() {
    let (snapshot, paces) = (scattered(), [IslandPace::Narrow, IslandPace::Wide, IslandPace::Careful]);
    let [narrow, wide, careful] = paces.map(|pace| on_gpu(&snapshot, Stage::Commit, pace));
    assert!(narrow.motions == wide.motions && narrow.motions == careful.motions);
    assert!(narrow.movers.values().filter(|mover| is_in_small_island(mover)).count() > 128);
}

fn stepper(world: &mut World) -> &mut GpuStepper {
    let Engine::Gpu(stepper) = &mut world.engine else { unreachable!() };
    stepper
}

#[test]
fn grains_take_the_same_sweeps_in_two_dispatches_as_in_one() {
    for snapshot in hailstorms() {
        let [(whole, few), (split, more)] = [u32::MAX, 0].map(|many_grains| {
            let mut world = restored(&snapshot, Backend::Gpu);
            stepper(&mut world).many_grains = many_grains;
            world.step_by(2).unwrap();
            let told = world.events().unwrap().iter().map(|event| (event.kind, event.a, event.b)).collect::<Vec<_>>();
            ((world.states().unwrap(), world.contacts().unwrap(), told), world.usage().dispatches_per_step.unwrap())
        });
        assert_eq!(more, few + 8);
        for ((_, whole), (_, split)) in whole.0.iter().zip(split.0.iter()) {
            assert_near(split.position, whole.position);
            assert_near(split.velocity / 60.0, whole.velocity / 60.0);
            assert_near((split.omega / 60.0).parts().0, (whole.omega / 60.0).parts().0);
        }
        assert!(whole.1.len() == split.1.len() && whole.2 == split.2 && whole.2.len() > 20);
        whole
            .1
            .iter()
            .zip(&split.1)
            .for_each(|(whole, split)| assert_near([split.impulse / 60.0], [whole.impulse / 60.0]));
    }
}

#[test]
fn reads_bring_back_only_what_was_asked() {
    let mut world = restored(&EVENTFUL[2].1, Backend::Gpu);
    world.step().unwrap();
    let contacts = world.contacts().unwrap().len();
    let mut bytes = |read, role| {
        let job = world.jobs_for(Task::Read(read)).pop().unwrap();
        let stretches = stepper(&mut world).stretches(&Queued { job, dropped: false, epoch: 0 });
        stretches.iter().filter(|stretch| stretch.0 == role).map(|stretch| stretch.2).sum::<usize>()
    };
    assert_eq!(bytes(Read::OptionalStates(Which::One(3)), Role::OptionalStates), size_of::<layout::OptionalState>());
    assert_eq!(bytes(Read::Joints(Which::One(0)), Role::Joints), size_of::<layout::Joint>());
    let cached = bytes(Read::History, Role::CachedContacts) / size_of::<layout::StoredContact>();
    assert!(contacts >= 8 && (contacts..=4 * contacts).contains(&cached), "{cached} for {contacts}");
}

#[test]
fn cache_and_commit_give_the_same_contacts_poses_and_reports() {
    let mut kinds = BTreeSet::new();
    for (gpu, cpu) in twins_after(Stage::Commit) {
        for (slot, (gpu_motion, cpu_motion)) in gpu.motions.iter().zip(&cpu.motions).enumerate() {
            assert!(gpu_motion.position.distance(cpu_motion.position) <= TOLERANCE, "{gpu_motion:?}, {cpu_motion:?}");
            assert!((gpu_motion.rotation - cpu_motion.rotation).length() <= 10.0 * TOLERANCE);
            let partners =
                |side: &Staged| side.history.of(slot).iter().map(|cached| cached.partner).collect::<Vec<_>>();
            assert_eq!(partners(&gpu), partners(&cpu), "slot {slot}");
        }
        let told =
            |side: &Staged| side.reports.iter().map(|&Report { kind, a, b, .. }| (kind, a, b)).collect::<BTreeSet<_>>();
        assert_eq!(told(&gpu), told(&cpu));
        kinds.extend(cpu.reports.iter().map(|report| report.kind));
    }
    assert!(kinds.len() >= 6, "{kinds:?}");
}

#[test]
fn sleep_and_links_commit_the_same() {
    for (kind, snapshot) in EVENTFUL.iter() {
        let (gpu, cpu) = twins(snapshot, Stage::Commit);
        assert!(gpu.reports.iter().any(|report| report.kind == *kind));
        for (gpu, cpu) in gpu.optional_states.iter().zip(&cpu.optional_states) {
            assert_eq!((gpu.island != 0, gpu.quiet), (cpu.island != 0, cpu.quiet));
        }
        for (gpu, cpu) in gpu.joints.iter().zip(&cpu.joints) {
            assert_eq!(gpu.broken, cpu.broken);
            assert_near([gpu.tension, gpu.force], [cpu.tension, cpu.force]);
        }
    }
}

#[test]
fn generic_joints_commit_the_same() {
    let joints =
        twins_after(Stage::Commit).flat_map(|(gpu, cpu)| gpu.generic_joints.into_iter().zip(cpu.generic_joints));
    let mut loaded = 0;
    for (gpu, cpu) in joints {
        // Forces are compared as the moves that they make in a step.
        assert_near([gpu.force / 3600.0, gpu.torque / 3600.0], [cpu.force / 3600.0, cpu.torque / 3600.0]);
        assert_near(
            [gpu.position, gpu.mean_loads[JOINT_ROWS - 1] / 60.0],
            [cpu.position, cpu.mean_loads[JOINT_ROWS - 1] / 60.0],
        );
        loaded += usize::from(cpu.force > 1.0);
    }
    assert!(loaded > 12, "only {loaded} of the joints bear a load");
}

#[test]
fn queries_find_the_same_bodies() {
    let places = || (0..100).map(|k| (xyz(0.3 * k as f32, 0.07 * k as f32, 0.1), k as f32));
    let rays: Vec<_> =
        places().map(|(place, angle)| Ray::new(place, xyz(angle.cos(), angle.sin(), 0.02), 10.0)).collect();
    let plank = |place: Vector| Region::shape(place, Shape::block(xyz(3.0, 0.5, 1.0)));
    #[cfg(dim2)]
    let regions: Vec<_> = places().map(|(place, angle)| plank(place).angle(turned(angle))).collect();
    #[cfg(dim3)]
    let regions: Vec<_> = places().map(|(place, angle)| plank(place).orientation(turned(angle))).collect();
    for snapshot in &BUSY[..3] {
        let [gpu, cpu] = [Backend::Gpu, Backend::Cpu].map(|backend| {
            let mut world = restored(snapshot, backend);
            let hits = world.cast_rays(&rays).unwrap().into_iter().map(|hit| hit.map(|hit| hit.body));
            (hits.collect::<Vec<_>>(), world.overlaps(&regions).unwrap())
        });
        assert_eq!(gpu, cpu);
        assert!(cpu.0.iter().flatten().count() > 50 && cpu.1.concat().len() > 50);
    }
}

#[test]
fn shared_structs_have_the_same_layout_in_wgsl() {
    let status = super::sources::PACKAGE.declaration("status", "Status");
    let source = [super::sources::layout_module(), super::frame::wgsl_structs(), super::frame::wgsl_constants()]
        .concat()
        + status;
    let module = wgpu::naga::front::wgsl::parse_str(&source).unwrap();
    let layout_of = |name: &str| {
        module.types.iter().find_map(|(_, found)| match &found.inner {
            wgpu::naga::TypeInner::Struct { members, span } if found.name.as_deref() == Some(name) => {
                Some((*span as usize, members.iter().map(|member| member.offset as usize).collect::<Vec<_>>()))
            }
            _ => None,
        })
    };
    let read_as_words = ["State", "Probe", "PoseEdit", "SpinEdit"];
    let all = [layout::layouts(), layout::motion::layouts(), super::frame::layouts()].concat();
    #[cfg(dim3)]
    let all = [all, layout::stored::layouts()].concat();
    for (name, size, offsets) in all.into_iter().filter(|(name, ..)| !read_as_words.contains(name)) {
        // Its binding is rounded up likewise.
        let size = if name == "Params" { size.next_multiple_of(size_of::<Vector>().next_power_of_two()) } else { size };
        assert_eq!(layout_of(name), Some((size, offsets)), "{name}");
    }
    let ((_, status), (header_size, header)) = (layout_of("Status").unwrap(), layout_of("StatusHeader").unwrap());
    assert_eq!((&status[..header.len()], status[header.len()]), (&header[..], header_size));
    assert_eq!(status.last(), Some(&super::frame::REPORTS_OFFSET));
}
