use super::*;
use crate::Backend;
use crate::scene::outline;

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
                assert!(simulation.batch.ids.removed.len() <= 20 * 30 * steps as usize);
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

const POURED_PLANKS: &str = "world.rotation = true\n[[source]]\nfrom = [0, 0]\nto = [12, 6]\nrate = 300\nwidth = [1, 2]\n\
    height = 0.3\nangle = [-3, 3]\nomega = { mean = 1, deviation = 0.5 }\ninertia = 0.25\nangular_damping = 0.5\n\
    rolling_friction = 0.125\n";

#[test]
fn source_keeps_its_rotation_through_a_snapshot() -> Result<()> {
    let locked = "[[source]]\nfrom = [20, 0]\nto = [22, 2]\nrate = 9\nradius = 0.5\nlock_rotation = true";
    let scene = Scene::from_toml(&format!("{POURED_PLANKS}{locked}"), "planks")?;
    for backend in [Backend::Cpu, Backend::Gpu] {
        let builder = || World::builder().backend(backend);
        let mut original = Simulation::new(&scene, builder())?;
        original.step_by(5)?;
        let mut restored = Simulation::restore(&Snapshot::from_bytes(&original.snapshot()?.to_bytes())?, builder())?;
        original.step_by(30).and(restored.step_by(30))?;
        // A snapshot spells out a kind that was implied.
        let spelled_out = |(id, body): (u64, Body)| (id, body.kind(body.get_kind()));
        let [bodies, expected] =
            [restored.bodies()?, original.bodies()?].map(|all| all.into_iter().map(spelled_out).collect::<Vec<_>>());
        assert_eq!(bodies, expected);
        assert!(bodies.iter().any(|(_, body)| body.is_rotation_locked()));
    }
    Ok(())
}

#[test]
fn source_pours_without_spin_once_rotation_is_turned_off() -> Result<()> {
    let mut simulation = Simulation::new(&Scene::from_toml(POURED_PLANKS, "planks")?, World::builder())?;
    simulation.set_settings(Settings::default())?;
    simulation.step_by(2)?;
    let motion = simulation.motion()?;
    assert!(!motion.is_empty() && motion.iter().all(|row| row.omega == 0.0 && row.angle != 0.0));
    Ok(())
}

#[test]
fn stored_form_of_a_sources_rotation_is_frozen() -> Result<()> {
    let scene = Scene::from_toml(POURED_PLANKS, "planks")?;
    let snapshot = Simulation::new(&scene, World::builder().backend(Backend::Cpu))?.snapshot()?;
    let floats = |values: &[f32]| values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<_>>();
    let [angle, omega, inertia, rest] = [&[-3.0, 3.0][..], &[1.0, 0.5], &[0.25], &[0.5, 0.125]].map(floats);
    let third_part = [vec![1, 1], angle, vec![2], omega, vec![1], inertia, vec![0], rest].concat();
    assert!(snapshot.attachment("simulation").is_some_and(|bytes| bytes[0] == 3 && bytes.ends_with(&third_part)));
    Ok(())
}

#[test]
fn source_pours_turned_boxes_clear_of_all_that_is_there() -> Result<()> {
    // Kinematic bodies at rest stay as they were poured, so the region fills up.
    let slope = "[[body]]\nx = 6\ny = 3\nwidth = 30\nheight = 0.5\nangle = 0.5\nkind = 'static'\n";
    let source = "[[source]]\nfrom = [0, 0]\nto = [12, 6]\nrate = 900\nwidth = 2\nheight = 0.2\nangle = [-3, 3]\n";
    let scene = Scene::from_toml(&format!("{slope}{source}kind = 'kinematic'"), "planks")?;
    for backend in [Backend::Cpu, Backend::Gpu] {
        let mut simulation = Simulation::new(&scene, World::builder().backend(backend))?;
        simulation.step_by(30)?;
        let bodies = simulation.bodies()?;
        assert!(bodies.len() > 20, "{backend:?} poured {}", bodies.len());
        for (index, (id, body)) in bodies.iter().enumerate() {
            let meets = |(_, other): &(u64, Body)| outline::meet(body, other, body.position - other.position);
            assert!(!bodies[..index].iter().any(meets), "body {id} on {backend:?}");
        }
    }
    Ok(())
}

#[test]
fn omega_without_rotation_is_refused_at_its_line_until_the_setting_is_on() -> Result<()> {
    let many = "from = [0, 0]\nto = [4, 4]\nradius = 1\nomega";
    for (scene, expected) in [
        (Scene::from_csv("radius,omega,kind\n1,5,kinematic\n1,0,\n1,2,\n1,3,", "a.csv"), "a.csv, line 4: omega is 2"),
        (Scene::from_toml("[[body]]\nradius = 1\nomega = 2", "a.toml"), "a.toml, line 3: omega is 2"),
        (Scene::from_toml(&format!("[[fill]]\n{many} = [-2, 0]"), "a.toml"), "line 5: omega is -2"),
        (Scene::from_toml(&format!("[[source]]\n{many} = [0, 2]\nrate = 60"), "a.toml"), "line 5: omega is 2"),
        (Scene::from_toml(&format!("[[wall]]\n{many} = 2\nkind = 'dynamic'"), "a.toml"), "line 5: omega is 2"),
    ] {
        let (mut scene, builder) = (scene?, World::builder().backend(Backend::Cpu));
        let message = Simulation::new(&scene, builder.clone()).err().map(|error| error.to_string()).unwrap_or_default();
        assert!(message.contains(expected) && message.contains("rotation = true"), "{message}");
        scene.set_settings(scene.settings().clone().rotation(true))?;
        Simulation::new(&scene, builder)?.step_by(2)?;
    }
    Ok(())
}

#[test]
fn forces_and_loads_name_ids_when_slots_are_in_another_order() -> Result<()> {
    let scene = Scene::from_toml("world = { gravity = [0, -10], rotation = true }", "empty")?;
    for backend in [Backend::Cpu, Backend::Gpu] {
        let mut simulation = Simulation::new(&scene, World::builder().backend(backend))?;
        let floor = Body::rect(20.0, 1.0).at(0.0, -0.5).fixed();
        let first = simulation.add_all(&[Body::circle(0.5).at(50.0, 0.0), floor])?;
        simulation.remove_all(&first[..1])?;
        simulation.step_by(2).and(simulation.wait())?;
        let block = simulation.add_all(&[Body::rect(2.0, 1.0).at(3.0, 0.5).mass(2.0)])?[0];
        assert!(block < first[1]);
        simulation.step_by(60)?;

        let (forces, loads, contacts) = (simulation.forces()?, simulation.loads()?, simulation.contacts()?);
        assert_eq!((forces.len(), loads.len(), loads[0].id), (2, 1, 1));
        for row in &forces {
            assert!((row.a, row.b) == (1, 2) && (row.force.y + 10.0).abs() < 0.2, "{row:?}");
            assert!(((row.position.x - 3.0).abs() - 1.0).abs() < 0.02, "{row:?}");
        }
        assert!(contacts[0].force.abs_diff_eq(loads[0].force, 1e-3) && (loads[0].force.y + 20.0).abs() < 0.2);
        assert!((loads[0].torque + 60.0).abs() < 0.6, "{loads:?}");
    }
    Ok(())
}

#[test]
fn sources_of_capsules_and_compounds_go_on_from_a_snapshot() -> Result<()> {
    let source = |shape| format!("[[source]]\nfrom = [0, 0]\nto = [9, 9]\nrate = 60\nangle = [0, 6]\n{shape}\n");
    let shapes =
        ["radius = 0.1\nlength = [0.2, 0.6]", "parts = [{ radius = 0.2 }, { points = [[0, 0], [1, 0], [0, 1]] }]"];
    let builder = || World::builder().backend(crate::Backend::Cpu);
    let mut simulation = Simulation::new(&Scene::from_toml(&shapes.map(source).concat(), "shapes")?, builder())?;
    let mut twin = Simulation::restore(&Snapshot::from_bytes(&simulation.snapshot()?.to_bytes())?, builder())?;
    simulation.step_by(10).and(twin.step_by(10))?;
    assert!(twin.snapshot()?.to_bytes() == simulation.snapshot()?.to_bytes() && twin.world().len() == 20);
    Ok(())
}
