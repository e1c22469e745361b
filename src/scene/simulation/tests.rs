use super::*;
use crate::Backend;

#[test]
fn unread_events_and_running_sources_survive_a_snapshot() {
    let scene = Scene::load(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/every-key.toml")).unwrap();
    let on_cpu = || World::builder().backend(Backend::Cpu);
    let mut original = Simulation::new(&scene, on_cpu()).unwrap();
    original.listen_to_all(true);
    original.step_by(25).unwrap();
    let snapshot = Snapshot::from_bytes(&original.snapshot().unwrap().to_bytes()).unwrap();
    let restored = Simulation::restore(&snapshot, on_cpu()).unwrap();

    let [original, restored] = [original, restored].map(|mut simulation| {
        simulation.step_by(40).unwrap();
        (simulation.events().unwrap(), simulation.motion().unwrap())
    });
    assert_eq!(original.0[0].step, 1);
    assert_eq!(original.1.last().unwrap().id, 19);
    assert_eq!(restored, original);
}

fn row_of_discs() -> Vec<Body> {
    (0..30).map(|place| Body::circle(0.5).at(0.99 * place as f32, 0.0)).collect()
}

#[test]
fn removed_bodies_leave_nothing_behind() -> Result<()> {
    for backend in [Backend::Cpu, Backend::Gpu] {
        let mut simulation = Simulation::new(&Scene::default(), World::builder().backend(backend))?;
        for steps in [0, 1] {
            for _ in 0..200 {
                let handles = simulation.add_all(&row_of_discs())?;
                simulation.step_by(steps)?;
                simulation.remove_all(&handles)?;
                // Some steps may still be in flight.
                assert!(simulation.ids.removed.len() <= 20 * 30 * steps as usize);
            }
            simulation.step_by(steps)?;
            assert!(simulation.snapshot()?.attachment("simulation").is_some_and(|bytes| bytes.len() < 16));
        }
    }
    Ok(())
}

#[test]
fn events_that_are_read_late_still_name_removed_bodies_by_their_ids() -> Result<()> {
    for backend in [Backend::Cpu, Backend::Gpu] {
        let builder = || World::builder().backend(backend);
        let mut simulation = Simulation::new(&Scene::default(), builder())?;
        let sensor = Body::rect(9.0, 9.0).at(0.0, 100.0).sensor();
        simulation.add_all(&[sensor])?;
        // One body of each round has events, and the many that have none make the id map sift.
        for _ in 0..20 {
            let mut handles = simulation.add_all(&[Body::circle(0.5).at(0.0, 100.0)])?;
            handles.extend(simulation.add_all(&row_of_discs())?);
            simulation.step_by(1)?;
            simulation.remove_all(&handles)?;
        }
        let restored = Simulation::restore(&simulation.snapshot()?, builder())?;
        for mut simulation in [simulation, restored] {
            simulation.step_by(1)?;
            let mut visitors: Vec<u64> = simulation.events()?.iter().map(|row| row.b).collect();
            visitors.sort_unstable();
            assert_eq!(visitors, (0..20).flat_map(|round| [1 + 31 * round; 2]).collect::<Vec<_>>());
        }
    }
    Ok(())
}

#[test]
fn blocked_source_is_never_behind_by_more_than_its_count() -> Result<()> {
    let lid = "[[body]]\nradius = 50\nkind = 'static'\n";
    let source = "[[source]]\nfrom = [0, 0]\nto = [1.1, 1.1]\nradius = 0.5\nrate = 600\ncount = 200\n";
    let scene = Scene::from_toml(&format!("{lid}{}", source.repeat(7)), "blocked")?;
    for backend in [Backend::Cpu, Backend::Gpu] {
        let mut simulation = Simulation::new(&scene, World::builder().backend(backend))?;
        simulation.step_by(40)?;
        let warnings = simulation.warnings();
        assert!(warnings[0].starts_with("source 1 fell 198 bodies behind"), "{warnings:?}");
        assert_eq!(warnings[5..], ["2 more of the sources fell behind too"]);
    }
    Ok(())
}

#[test]
fn polled_snapshot_is_of_the_moment_of_the_first_poll() {
    for backend in [Backend::Cpu, Backend::Gpu] {
        let scene = Scene::builtin("pile", Some(50)).unwrap();
        let mut simulation = Simulation::new(&scene, World::builder().backend(backend)).unwrap();
        simulation.step_by(20).unwrap();
        let expected = simulation.snapshot().unwrap();
        let polled = loop {
            if let Some(snapshot) = simulation.poll_snapshot().unwrap() {
                break snapshot;
            }
            simulation.add_all(&[Body::circle(0.5).at(-50.0, 0.0)]).unwrap();
            simulation.wait().unwrap();
        };
        assert_eq!(polled.to_bytes(), expected.to_bytes());
    }
}
