//! Limits and bad input give an error that says what is wrong, and leave the world usable.

use shingle::{Backend, Body, Edit, Kind, Oscillation, Result, Settings, Shape};

use crate::dimension::*;
use crate::worlds::{DT, G, builder, ground, space};

#[track_caller]
fn assert_names<T>(result: Result<T>, words: &str) {
    let message = result.err().unwrap_or_else(|| panic!("no error about {words}")).to_string();
    assert!(message.contains(words), "{message:?} does not name {words}");
}

on_both_backends!(
    fn empty_world_steps_and_then_takes_a_body(backend: Backend) -> Result<()> {
        let mut world = space(backend)?;
        world.step_by(3)?;
        assert_eq!((world.states()?.iter().count(), world.contacts()?, world.events()?), (0, vec![], vec![]));
        let body = world.add(Body::ball(0.5).velocity_xy(6.0, 0.0))?;
        world.step()?;
        assert_near!(world.position(body)?, xy(0.1, 0.0), 1e-6);
        Ok(())
    }

    fn bad_values_are_named_and_change_nothing(backend: Backend) -> Result<()> {
        let mut world = ground(backend)?;
        let disc = Body::ball(0.5).at_xy(0.0, 0.5);
        let (id, gone) = (world.add(disc)?, world.add(disc)?);
        world.remove(gone)?;
        world.step()?;
        let before = world.snapshot()?.to_bytes();
        for (body, field) in [
            (disc.at_xy(f32::NAN, 0.0), "x is NaN"),
            (disc.velocity_xy(0.0, f32::INFINITY), "vy"),
            (Body::ball(0.0), "radius"),
            (Body::block(1.0, -1.0), "height"),
            (disc.mass(-1.0), "mass"),
            (disc.mass(0.0).kind(Kind::Dynamic), "mass"),
            (disc.mass(1.0).density(1.0), "density"),
            (disc.friction(-0.1), "friction"),
            (disc.restitution(1.1), "restitution"),
            (disc.damping(f32::NAN), "damping"),
            (disc.oscillation(Oscillation::new(Vector::X, 1.0)), "kinematic"),
        ] {
            assert_names(world.add(body), field);
            assert_names(world.add_all([disc, body]), "item 1");
        }
        for (edit, field) in [
            (Edit::Teleport(Vector::NAN), "x is NaN"),
            (Edit::Force(Vector::INFINITY), "force"),
            (Edit::Impulse(Vector::NAN), "impulse"),
            (Edit::Shape(Shape::ball(-1.0)), "radius"),
            (Edit::Mass(0.0), "mass"),
            (Edit::MaxSpeed(Some(-1.0)), "max_speed"),
        ] {
            assert_names(world.edit(id, edit), field);
            assert_names(world.edit_all(&[(id, Edit::Tag(9)), (id, edit)]), "item 1");
        }
        assert_names(world.remove_all(&[id, gone]), "item 1");
        assert_names(world.remove_all(&[id, id]), "item 1");
        assert_names(world.set_gravity(Vector::NAN), "gravity");
        assert_names(world.set_settings(Settings::default().dt(0.0)), "dt");
        assert_names(world.set_settings(Settings::default().substeps(0)), "substeps");
        assert_names(world.advance(-1.0), "elapsed");
        assert_names(world.advance(f64::NAN), "elapsed");
        assert_names(world.add_all(std::iter::repeat_n(disc, 1 << 30)), "bodies are needed, but the limit is");
        assert!(world.snapshot()?.to_bytes() == before);
        Ok(())
    }

    #[long]
    fn extreme_values_stay_finite_and_can_be_saved(backend: Backend) -> Result<()> {
        let mut world = ground(backend)?;
        world.add_all([
            Body::ball(1e-6).at_xy(0.0, 1.0).velocity_xy(0.0, -1e8).mass(1e-9),
            Body::ball(1e5).at_xy(0.0, 1e5).mass(1e9),
            Body::ball(1.0).at_xy(9.9e8, 0.0).velocity_xy(9e8, 0.0).acceleration_xy(9e8, 0.0),
        ])?;
        world.step_by(20)?;
        assert!(world.states()?.iter().all(|(_, state)| state.position.is_finite() && state.velocity.is_finite()));
        shingle::Snapshot::from_bytes(&world.snapshot()?.to_bytes())?;
        Ok(())
    }

    #[long]
    fn hopeless_crowd_names_the_limit_and_can_be_removed(backend: Backend) -> Result<()> {
        let mut world = space(backend)?;
        let swing = Oscillation::new(Vector::Y, 15.0);
        let shaker = world.add(Body::ball(0.5).at_xy(50.0, 0.0).kinematic().oscillation(swing))?;
        let count = if backend == Backend::Gpu { 6_000 } else { 12_000 };
        let crowd = world.add_all(std::iter::repeat_n(Body::ball(0.5), count))?;
        assert_names(world.step_by(2).and_then(|()| world.wait()), "pairs of nearby bodies are needed, but the limit");
        assert_eq!((world.steps(), world.position(shaker)?), (0, xy(50.0, 0.0)));
        world.remove_all(&crowd)?;
        world.step()?;
        assert_near!(world.position(shaker)?, xy(50.0, 1.0), 1e-4, "a quarter of a swing on");
        Ok(())
    }
);

#[test]
fn gpu_refuses_more_bodies_than_its_binding_holds() -> Result<()> {
    let mut world = builder(Backend::Gpu).build()?;
    let limit = world.adapter().unwrap().max_bodies();
    assert_names(world.add_all(std::iter::repeat_n(Body::ball(0.5), limit + 1)), &format!("the limit is {limit}"));
    let body = world.add(Body::ball(0.5))?;
    world.step()?;
    assert_near!(world.velocity(body)?.y, -G * DT, 1e-5);
    Ok(())
}

#[cfg(dim2)]
#[test]
fn gpu_moves_the_last_body_like_the_first_beyond_the_workgroup_limit() -> Result<()> {
    let limits = shingle::wgpu::Limits { max_compute_workgroups_per_dimension: 16, ..Default::default() };
    let mut world = shingle::World::builder()
        .device(crate::worlds::device_with(limits))
        .settings(crate::worlds::no_gravity())
        .build()?;
    let pair = |k: usize| {
        let (x, y) = (4.0 * (k % 60) as f32, 2.0 * (k / 60) as f32);
        [Body::ball(0.5).at_xy(x, y).velocity_xy(6.0, 0.0), Body::ball(0.5).at_xy(x + 1.0625, y)]
    };
    world.add_all((0..4_500).flat_map(pair))?;
    world.step_by(3)?;
    for (id, state) in world.states()?.iter() {
        assert_near!(state.velocity, xy(3.0, 0.0), 0.02, "for {id}");
    }
    Ok(())
}

#[cfg(dim2)]
#[test]
fn gpu_takes_a_snapshot_larger_than_its_largest_buffer() -> Result<()> {
    let mut world = builder(Backend::Gpu).settings(Settings::default().substeps(1)).build()?;
    let beads = world.add_all((0..999_999).map(|k| Body::ball(0.2).at_xy((k / 3) as f32, -(k % 3) as f32)))?;
    let rods = beads.chunks(3).flat_map(|chain| chain.windows(2).map(|pair| shingle::Link::rod(pair[0], pair[1], 1.0)));
    world.add_links(&rods.collect::<Vec<_>>())?;
    world.set_velocity(beads[999_998], -Vector::Y)?;
    world.step()?;
    let mut copy = builder(Backend::Cpu).restore(&world.snapshot()?)?;
    let links = world.link_states()?;
    assert!(links.len() == 666_666 && links[666_665].1.force > 0.0 && links == copy.link_states()?);
    assert!(world.states()?.iter().eq(copy.states()?.iter()));
    Ok(())
}

#[cfg(dim2)]
#[test]
fn gpu_steps_that_are_dropped_bring_no_body_of_a_source_nearer() -> Result<()> {
    use shingle::scene::{Scene, Simulation};

    let scene = Scene::from_toml("[[source]]\nfrom = [10, 0]\nto = [13, 1]\nrate = 6\nradius = 0.2\n", "drip")?;
    let mut simulation = Simulation::new(&scene, builder(Backend::Gpu))?;
    let crowd = simulation.add_all(&vec![Body::ball(0.5); 2200])?;
    assert_names(simulation.step_by(5).and_then(|()| simulation.wait()), "pairs of nearby bodies");
    simulation.remove_all(&crowd)?;
    for (steps, poured) in [(9, 0), (1, 1)] {
        simulation.step_by(steps)?;
        assert_eq!(simulation.world().len(), poured);
    }
    Ok(())
}

#[cfg(dim2)]
#[test]
fn destroyed_gpu_gives_errors() -> Result<()> {
    let device = crate::worlds::device_with(shingle::wgpu::Limits::default());
    let mut world = shingle::World::builder().device(device.clone()).build()?;
    let body = world.add(Body::ball(0.5))?;
    world.step()?;
    device.device().destroy();
    assert!(matches!(world.step().and_then(|()| world.position(body)), Err(shingle::Error::Device(_))));
    assert!(matches!(world.step(), Err(shingle::Error::Device(_))));
    assert!(matches!(world.snapshot(), Err(shingle::Error::Device(_))));
    Ok(())
}
