//! Sinks and sources read little, and give the same whether or not a program waits for them.

use oorandom::Rand32;

use super::*;
use crate::scene::sink;
use crate::world::Crossing;

/// Fast, spinning bodies that never touch, some with origins far off their centres, among more sinks than there are gates.
fn hail(seed: u64) -> Result<Scene> {
    let mut random = Rand32::new(seed);
    let mut within = |size: f32| size * (2.0 * random.rand_float() - 1.0);
    let period = if seed.is_multiple_of(2) { 0 } else { 30 };
    let mut text = format!("world.rotation = true\nworld.periodic = [{period}, 0~0]\n");
    let (spin, far) = if cfg!(dim3) { ("wz", ", z = 0.5") } else { ("omega", "") };
    for number in 0..300 {
        let shape = if number % 2 == 0 {
            "radius = 0.1".to_owned()
        } else {
            format!("parts = [{{ radius = 0.1, x = 2{far} }}]")
        };
        let [x, y, vx, vy, omega] = [15.0, 15.0, 150.0, 150.0, 40.0].map(&mut within);
        text += &format!("[[body]]\n{shape}\nx = {x}\ny = {y}\nvx = {vx}\nvy = {vy}\n{spin} = {omega}\n");
        text += &format!("layer = {}\nmask = 0\n", number % 3);
    }
    for number in 0..1 + 13 * (seed % 4) {
        let (x, y) = (within(15.0), within(15.0));
        text += &format!("[[sink]]\nfrom = [{x}, {y}~-1]\nto = [{}, {}~1]\n", x + 0.01 + within(3.0).abs(), y + 3.0);
        text += ["", "mask = 1\n", "mask = 2\n"][number as usize % 3];
    }
    read(&text)
}

#[test]
fn sinks_take_what_they_would_if_they_read_every_body() -> Result<()> {
    for (backend, seeds) in [(Backend::Cpu, 0..24), (Backend::Gpu, 2..4)] {
        for seed in seeds {
            let start = || Simulation::new(&hail(seed)?, World::builder().backend(backend));
            let (mut simulation, mut expected) = (start()?, start()?.batch);
            for _ in 0..5 {
                expected.world.step()?;
                let all: Vec<_> = (expected.states()?.iter())
                    .map(|(body, state)| Crossing { body, from: state.previous, to: state.position })
                    .collect();
                let taken = sink::drained_bodies(&all, &mut expected.runs, &expected.world, &expected.ids)?;
                expected.remove_all(&taken)?;
                simulation.step_by(1)?;
                assert!(simulation.world().ids().eq(expected.world.ids()), "seed {seed} on {backend:?}");
            }
            assert!(simulation.drained() == expected.drained()[0] && simulation.world().len() < 300);
        }
    }
    Ok(())
}

#[test]
fn sinks_read_only_the_bodies_that_come_near_those_of_their_own_world() -> Result<()> {
    let bodies =
        "[[fill]]\nfrom = [0, 0~0]\nto = [100, 100~1]\nradius = 0.2\ncount = 2000\n[[body]]\nradius = 0.2\nx = -9\n";
    let sink = "[[sink]]\nfrom = [-10, -1~-1]\nto = [-8, 1~1]\n";
    for backend in [Backend::Cpu, Backend::Gpu] {
        let scenes = vec![read(bodies)?, read(&format!("{bodies}{sink}"))?];
        let mut batch = crate::scene::Batch::new(scenes, World::builder().backend(backend))?;
        batch.world.step()?;
        let pending = sink::request_crossings(&batch.runs, &mut batch.world)?.expect("there is a sink");
        let read: Vec<_> = batch.world.wait_for(pending)?.iter().map(|crossing| batch.id_of(crossing.body)).collect();
        assert_eq!(read, [Some((1, 2000))]);
    }
    Ok(())
}

const SHOWER: &str = "[[source]]\nfrom = [0, 0~0]\nto = [3, 1~1]\nrate = 200\nradius = 0.2\nvy = -9\n\
    [[sink]]\nfrom = [-9, -2~-9]\nto = [9, 0.1~9]\n";

#[test]
fn steps_that_never_wait_give_the_same_bits() -> Result<()> {
    for backend in [Backend::Cpu, Backend::Gpu] {
        let start = || Simulation::new(&read(SHOWER)?, World::builder().backend(backend));
        let (mut waiting, mut trying) = (start()?, start()?);
        waiting.step_by(30)?;
        let mut left = 30;
        while left > 0 {
            left -= trying.try_step_by(left)?;
            std::thread::yield_now();
        }
        let polled = std::iter::repeat_with(|| trying.poll_snapshot().transpose()).flatten().next().unwrap()?;
        assert!(trying.has_caught_up() && waiting.drained()[0].count > 20);
        assert!(polled.to_bytes() == waiting.snapshot()?.to_bytes());
    }
    Ok(())
}

#[test]
fn whatever_waits_lets_the_last_steps_sinks_and_sources_act() -> Result<()> {
    let mut expected = start(SHOWER)?;
    expected.step_by(1)?;
    let waits: [fn(&mut Simulation) -> Result<()>; 7] = [
        Simulation::wait,
        |simulation| simulation.step_by(0),
        |simulation| simulation.snapshot().map(drop),
        |simulation| simulation.add_all(&[]).map(drop),
        |simulation| simulation.remove_all(&[]),
        |simulation| simulation.edit_all(&[]),
        |simulation| simulation.set_settings(simulation.world().settings().clone()),
    ];
    for wait in waits {
        let mut simulation = start(SHOWER)?;
        assert_eq!(simulation.batch.queue_steps(5)?, 1);
        assert!(simulation.world().is_empty() && !simulation.has_caught_up());
        wait(&mut simulation)?;
        assert!(simulation.has_caught_up() && !simulation.world().is_empty());
        assert_eq!(simulation.bodies()?, expected.bodies()?);
    }
    Ok(())
}

#[test]
fn steps_in_which_no_body_is_due_are_queued_together() -> Result<()> {
    let mut simulation = start("[[source]]\nfrom = [0, 0~0]\nto = [3, 1~1]\nrate = 3\nradius = 0.2\n")?;
    assert_eq!(simulation.batch.queue_steps(100)?, 20);
    Ok(())
}

#[test]
fn snapshot_arrives_while_a_program_steps_on() -> Result<()> {
    let mut simulation = Simulation::new(&read(SHOWER)?, World::builder().backend(Backend::Gpu))?;
    let snapshot = loop {
        simulation.try_step_by(1)?;
        assert!(simulation.world().steps() < 5);
        if let Some(snapshot) = simulation.poll_snapshot()? {
            break snapshot;
        }
    };
    let mut expected = Simulation::new(&read(SHOWER)?, World::builder().backend(Backend::Gpu))?;
    expected.step_by(1)?;
    assert!(snapshot.to_bytes() == expected.snapshot()?.to_bytes());
    Ok(())
}
