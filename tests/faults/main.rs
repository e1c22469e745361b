//! The machine fails: a driver resets or refuses, or memory runs out. Each test runs again in a process of its own.
#![cfg(target_os = "linux")]

mod driver;

use std::process::Command;

use driver::Fault;
use shingle::glam::vec2;
use shingle::interop::SharedDevice;
use shingle::scene::{Scene, Simulation};
use shingle::{Backend, Body, BodyId, Error, Link, Result, Snapshot, World, WorldBuilder, wgpu};

/// Set in the test's own process.
const ISOLATED: &str = "SHINGLE_ISOLATED";

/// Runs the calling test in a new process, after a shell command. There, it runs `test`.
fn isolated(setup: &str, test: fn() -> Result<()>) -> Result<()> {
    if std::env::var_os(ISOLATED).is_some() {
        return test();
    }
    let (folder, mut command) = (tempfile::tempdir().unwrap(), Command::new("sh"));
    command.args(["-ec", &format!(r#"{setup}; exec "$0" --exact "$1""#)]).arg(std::env::current_exe().unwrap());
    command.arg(std::thread::current().name().unwrap()).env(ISOLATED, "1").env("RAYON_NUM_THREADS", "2");
    driver::install(folder.path(), &mut command);
    let output = command.output().unwrap();
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success() && said.contains("1 passed"), "{}: {said}", output.status);
    Ok(())
}

/// On a device that takes memory in blocks of 4 MiB, so that no larger buffer finds room in one that it has.
fn on_gpu() -> WorldBuilder {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter =
        pollster::block_on(instance.request_adapter(&Default::default())).expect("these tests need an adapter");
    let memory_hints = wgpu::MemoryHints::Manual { suballocated_device_memory_block_size: 4 << 20..4 << 20 };
    let descriptor = wgpu::DeviceDescriptor { memory_hints, ..Default::default() };
    let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).unwrap();
    World::builder().backend(Backend::Gpu).device(SharedDevice::new(device, queue))
}

/// A world with a body that has moved one step of 1 along x, far from anything that a test adds.
fn with_a_traveller(builder: WorldBuilder) -> Result<(World, BodyId)> {
    let mut world = builder.gravity(vec2(0.0, 0.0)).build()?;
    let traveller = world.add(Body::circle(0.5).at(0.0, -100.0).velocity(60.0, 0.0))?;
    world.step()?;
    world.wait()?;
    Ok((world, traveller))
}

fn assert_goes_on(world: &mut World, traveller: BodyId) -> Result<()> {
    assert_eq!((world.steps(), world.position(traveller)?.x.round()), (1, 1.0));
    world.step()?;
    assert_eq!((world.steps(), world.position(traveller)?.x.round()), (2, 2.0));
    Ok(())
}

fn lattice(count: usize) -> impl Iterator<Item = Body> {
    (0..count).map(|k| Body::circle(0.5).at(2.0 * (k % 1000) as f32, 2.0 * (k / 1000) as f32))
}

#[track_caller]
fn assert_out_of_memory<T>(result: Result<T>, words: &str) {
    let error = result.err().expect("memory was to run out");
    assert!(matches!(error, Error::OutOfMemory { .. }) && error.to_string().contains(words), "{error}");
}

fn assert_reset_is_an_error_from_every_call(fault: &str) -> Result<()> {
    let (mut world, traveller) = with_a_traveller(on_gpu())?;
    world.add_all(lattice(20_000))?;
    let _reset = Fault::new(".", fault);
    // A read does not wait for steps that have happened to finish.
    let failure = (0..100).find_map(|_| world.step_by(2).and_then(|()| world.position(traveller)).err());
    assert!(matches!(failure, Some(Error::Device(_))), "{failure:?}");
    assert!(matches!(world.step(), Err(Error::Device(_))));
    assert!(matches!(world.snapshot(), Err(Error::Device(_))));
    Ok(())
}

#[test]
fn driver_reset_in_a_submit_is_an_error() -> Result<()> {
    isolated(":", || assert_reset_is_an_error_from_every_call("reset-at-vkQueueSubmit"))
}

#[test]
fn driver_reset_in_a_poll_is_an_error() -> Result<()> {
    isolated(":", || assert_reset_is_an_error_from_every_call("reset-at-vkGetSemaphoreCounterValue"))
}

#[test]
fn driver_reset_in_a_wait_is_an_error() -> Result<()> {
    isolated(":", || assert_reset_is_an_error_from_every_call("reset-at-vkWaitSemaphores"))
}

#[test]
fn auto_takes_the_cpu_and_says_so_when_the_gpu_cannot_compile_a_pass() -> Result<()> {
    isolated(":", || {
        let sound = World::builder().build()?;
        assert_eq!((sound.backend(), sound.warnings()), (Backend::Gpu, vec![]));
        let _refusal = Fault::new(".", "refuse-solve");
        let shared = on_gpu().backend(Backend::Auto);
        for builder in [World::builder(), shared.clone(), shared] {
            let (mut world, traveller) = with_a_traveller(builder)?;
            assert_eq!(world.backend(), Backend::Cpu);
            assert!(world.warnings()[0].contains("cannot compile the pass solve"), "{:?}", world.warnings());
            assert_goes_on(&mut world, traveller)?;
        }
        assert!(
            matches!(with_a_traveller(on_gpu()), Err(Error::Device(_))),
            "a GPU that was asked for is not replaced"
        );
        Ok(())
    })
}

#[test]
fn gpu_without_memory_refuses_bodies_links_and_a_crowds_step() -> Result<()> {
    isolated(":", || {
        let (mut world, traveller) = with_a_traveller(on_gpu())?;
        let _shortage = Fault::new(".", "no-memory");
        assert_out_of_memory(world.add_all(lattice(400_000)), "out of GPU memory");
        assert_out_of_memory(world.add_links(&vec![Link::rope(traveller, vec2(0.0, 0.0), 1.0); 200_000]), "links");
        assert_eq!((world.len(), world.links().count()), (1, 0));
        let crowd = world.add_all(std::iter::repeat_n(Body::circle(0.5), 1500))?;
        assert_out_of_memory(world.step_by(3).and_then(|()| world.wait()), "pairs of nearby bodies");
        world.snapshot()?;
        world.remove_all(&crowd)?;
        assert_goes_on(&mut world, traveller)
    })
}

#[test]
fn gpu_world_too_large_to_step_or_read_goes_on_once_there_is_memory() -> Result<()> {
    isolated(":", || {
        let (mut world, traveller) = with_a_traveller(on_gpu())?;
        let last = *world.add_all(lattice(300_000))?.last().unwrap();
        world.wait()?;
        let shortage = Fault::new(".", "no-memory");
        assert_out_of_memory(world.step().and_then(|()| world.wait()), "out of GPU memory");
        assert_eq!(world.position(last)?, vec2(1998.0, 598.0));
        drop(shortage);
        assert_goes_on(&mut world, traveller)?;
        let before = world.state(traveller)?;
        let shortage = Fault::new(".", "no-memory");
        assert_out_of_memory(world.snapshot(), "a read");
        drop(shortage);
        assert_eq!(world.states()?.get(traveller), Some(before));
        let mut copy = World::builder().backend(Backend::Cpu).restore(&world.snapshot()?)?;
        assert_eq!(copy.state(traveller)?, before);
        Ok(())
    })
}

#[test]
fn gpu_keeps_edits_that_it_has_no_memory_to_send() -> Result<()> {
    isolated(":", || {
        let (mut world, traveller) = with_a_traveller(on_gpu())?;
        let last = *world.add_all(lattice(200_000).map(Body::fixed))?.last().unwrap();
        let shortage = Fault::new(".", "no-memory");
        assert_out_of_memory(world.step(), "out of GPU memory");
        assert_out_of_memory(world.position(last), "out of GPU memory");
        assert_eq!(world.steps(), 1);
        drop(shortage);
        assert_eq!(world.position(last)?, vec2(1998.0, 398.0));
        assert_goes_on(&mut world, traveller)
    })
}

#[test]
fn cpu_without_memory_never_aborts_on_a_snapshot() -> Result<()> {
    isolated("ulimit -v 900000", || {
        let on_cpu = World::builder().backend(Backend::Cpu);
        let mut pile = Simulation::new(&Scene::builtin("pile", Some(150_000))?, on_cpu.clone())?;
        pile.step_by(1)?;
        let bytes = pile.snapshot()?.to_bytes();
        assert_eq!(bytes.capacity(), bytes.len());
        drop(pile);
        let restore = || Simulation::restore(&Snapshot::from_bytes(&bytes)?, on_cpu.clone())?.step_by(1);
        restore()?;
        // All memory is taken, and then given back bit by bit until there is enough.
        const BIT: usize = 8 << 20;
        let (mut ballast, mut refusals) = (Vec::<u8>::new(), 0);
        let most = (1..128).rfind(|bits| ballast.try_reserve_exact(bits * BIT).is_ok()).unwrap();
        loop {
            ballast.shrink_to((most - 1 - refusals) * BIT);
            std::hint::black_box(&ballast);
            let Err(error) = restore() else { break };
            assert!(matches!(error, Error::OutOfMemory { .. }), "{error}");
            refusals += 1;
        }
        assert!(refusals > 5, "{refusals}");
        Ok(())
    })
}

#[test]
fn cpu_without_memory_refuses_a_crowds_step() -> Result<()> {
    isolated("ulimit -v 1500000", || {
        let (mut world, traveller) = with_a_traveller(World::builder().backend(Backend::Cpu))?;
        let crowd = world.add_all(std::iter::repeat_n(Body::circle(0.5), 11_000))?;
        assert_out_of_memory(world.step(), "pairs of nearby bodies");
        world.remove_all(&crowd)?;
        assert_goes_on(&mut world, traveller)
    })
}

#[test]
fn cpu_without_memory_never_aborts_on_a_pile_of_any_size() -> Result<()> {
    isolated("ulimit -v 700000", || {
        let run = |bodies| {
            let mut simulation =
                Simulation::new(&Scene::builtin("pile", Some(bodies))?, World::builder().backend(Backend::Cpu))?;
            simulation.step_by(1)?;
            simulation.snapshot().map(|snapshot| snapshot.to_bytes())
        };
        run(100_000)?;
        for bodies in [200_000, 300_000, 400_000, 500_000, 700_000, 1_000_000] {
            assert!(matches!(run(bodies), Ok(_) | Err(Error::OutOfMemory { .. })), "{bodies}");
        }
        [2_000_000, 16_000_000].into_iter().for_each(|bodies| assert_out_of_memory(run(bodies), "out of memory"));

        let (mut world, traveller) = with_a_traveller(World::builder().backend(Backend::Cpu))?;
        assert_out_of_memory(world.add_all(lattice(3_000_000)), "bodies");
        assert_goes_on(&mut world, traveller)
    })
}
