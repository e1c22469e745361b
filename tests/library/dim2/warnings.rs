//! What is past the solver draws a warning, and its advice is a cure.

use std::f32::consts::TAU;

use shingle::glam::{Vec2, vec2};
use shingle::scene::{Scene, Simulation};
use shingle::{Anchor, Backend, Body, BodyId, Link, Result, Settings, World};

use crate::worlds::{builder, floor, no_gravity, world_with};

/// Takes the advice of the world's one warning, which has these words.
fn follow_advice(world: &mut World, words: &str) -> Result<()> {
    let [warning] = &world.warnings()[..] else { panic!("{:?}", world.warnings()) };
    assert!(warning.contains(words), "{warning}");
    let value =
        |key| warning.split_once(key).and_then(|(_, rest): (_, &str)| rest.split(',').next()?.parse::<f32>().ok());
    let settings = world.settings().clone();
    world.set_settings(match value("substeps = ") {
        Some(substeps) => settings.substeps(substeps as u32),
        None => settings.dt(value("dt = ").expect(warning)),
    })?;
    assert_eq!(world.warnings(), [""; 0]);
    Ok(())
}

fn heavy_on_light(mass: f32) -> [Body; 3] {
    [Body::rect(1.0, 1.0).at(0.0, 1.5).mass(mass), Body::rect(1.0, 1.0).at(0.0, 0.5), floor()]
}

/// Hangs 5 m of rope with beads of mass 1, and returns the last, which has this mass.
fn hang(world: &mut World, beads: u16, mass: f32) -> Result<BodyId> {
    let (pitch, mut above) = (5.0 / f32::from(beads), Anchor::from(Vec2::ZERO));
    for bead in 1..=beads {
        let body = Body::circle(0.1).at(0.0, -pitch * f32::from(bead)).mask(0);
        let id = world.add(if bead == beads { body.mass(mass) } else { body })?;
        world.add_link(Link::rope(id, above, pitch))?;
        above = id.into();
    }
    Ok(world.ids().last().expect("there are beads"))
}

/// A piston of this mass on rows of twenty grains.
fn piston(rows: u16, mass: f32) -> Vec<Body> {
    let grain = |k: u16| {
        Body::circle(0.5).at(f32::from(k % 20) + 0.5 * f32::from(1 + k / 20 % 2), 0.5 + 0.867 * f32::from(k / 20))
    };
    let piston = Body::rect(20.4, 1.0).at(10.25, 0.64 + 0.867 * f32::from(rows)).mass(mass);
    let walls = [-0.5, 21.0].map(|x| Body::rect(1.0, 200.0).at(x, 0.0).fixed());
    [piston, floor()].into_iter().chain(walls).chain((0..20 * rows).map(grain)).collect()
}

fn warnings_of(settings: Settings, bodies: impl IntoIterator<Item = Body>) -> Result<Vec<String>> {
    let mut world = world_with(Backend::Cpu, settings)?;
    world.add_all(bodies).map(|_| world.warnings())
}

on_both_backends!(
    fn box_that_is_too_heavy_is_named_and_held_after_the_advice(backend: Backend) -> Result<()> {
        for (mass, islands) in [(1e4, true), (1e5, true), (1e3, false)] {
            let mut world = world_with(backend, Settings::default().islands(islands))?;
            let ids = world.add_all(heavy_on_light(mass))?;
            follow_advice(&mut world, &format!("{} has {mass} times the mass of {}", ids[0], ids[1]))?;
            world.step_by(20)?;
            assert_near!(world.position(ids[0])?.y, 1.5, if islands { 0.02 } else { 0.2 }, "with a mass of {mass}");
        }
        Ok(())
    }

    fn paddle_that_turns_too_fast_is_named_and_throws_right_after_the_advice(backend: Backend) -> Result<()> {
        let mut world = world_with(backend, no_gravity().rotation(true))?;
        let paddle = world.add(Body::rect(6.0, 0.1).kinematic().omega(150.0).friction(0.0))?;
        let ball = world.add(Body::circle(0.1).at(0.0, 2.0).restitution(1.0).friction(0.0))?;
        follow_advice(&mut world, &format!("{paddle} turns 2.5 radians"))?;
        world.step_by(10)?;
        assert_near!(world.state(ball)?.velocity.length(), 600.0, 10.0);
        Ok(())
    }

    fn rope_that_is_overloaded_is_named_and_holds_after_the_advice(backend: Backend) -> Result<()> {
        for (beads, mass, words, stretch) in
            [(10, 1e4, "body 9v1, which has 10000 times", 0.05), (300, 1.0, "so long a chain", 1.0)]
        {
            let mut world = builder(backend).build()?;
            let end = hang(&mut world, beads, mass)?;
            follow_advice(&mut world, words)?;
            world.step_by(20)?;
            assert_near!(world.position(end)?.y, -5.0, stretch);
        }
        Ok(())
    }

    fn spring_swings_as_the_warning_says_and_as_asked_after_the_advice(backend: Backend) -> Result<()> {
        let mut world = world_with(backend, no_gravity().dt(1e-3).substeps(1))?;
        let ids = world.add_all([Body::circle(0.1).at(1.0, 0.0), Body::circle(0.1).at(0.0, 0.0).mass(3.0)])?;
        world.add_links(&[Link::spring(ids[0], ids[1], 1.0, 200.0, 0.0), Link::rope(ids[0], Vec2::ZERO, 50.0)])?;
        // The first substep's pull on a known stretch gives the stiffness.
        let measured = |world: &mut World| {
            let (settings, mut copy) = (world.settings().clone(), builder(backend).restore(&world.snapshot()?)?);
            let h = settings.get_dt() / settings.get_substeps() as f32;
            copy.set_settings(settings.dt(h).substeps(1))?;
            copy.teleport(ids[0], vec2(1.1, 0.0)).and(copy.step())?;
            Result::<f32>::Ok(((copy.velocity(ids[1])? - copy.velocity(ids[0])?).x / (0.1 * h)).sqrt() / TAU)
        };
        let words = format!(
            "from {} to {} is too stiff for the substep: it acts as one of {:.1} Hz",
            ids[0],
            ids[1],
            measured(&mut world)?
        );
        follow_advice(&mut world, &words)?;
        assert_near!(measured(&mut world)?, 200.0, 0.1);
        Ok(())
    }
);

#[test]
fn piston_that_is_too_heavy_is_named_and_stays_on_top_after_the_advice() -> Result<()> {
    for (rows, mass, sinking) in [(10, 1e5, 0.1), (20, 1e4, 4.0)] {
        let mut world = builder(Backend::Cpu).build()?;
        let (bodies, words) = (piston(rows, mass), format!("body 0v1 has {mass} times the mass of body 4v1"));
        let id = world.add_all(bodies.clone())?[0];
        follow_advice(&mut world, &words)?;
        world.step_by(40)?;
        assert_near!(world.position(id)?, bodies[0].get_position(), sinking);
    }
    Ok(())
}

#[test]
fn masses_that_the_solver_holds_or_that_never_meet_draw_no_warning() -> Result<()> {
    let [heavy, light, _] = heavy_on_light(1e6);
    let gas = || (0..1000_u16).map(|k| Body::circle(0.5).at(f32::from(k), 0.0).mass([1.0, 1000.0][usize::from(k % 2)]));
    for (settings, bodies) in [
        (Settings::default(), heavy_on_light(1000.0).to_vec()),
        (Settings::default().substeps(2), heavy_on_light(1000.0).to_vec()),
        (Settings::default(), piston(10, 1000.0)),
        (no_gravity(), gas().collect()),
        (no_gravity().islands(false), gas().collect()),
        (Settings::default(), vec![heavy.kinematic(), light]),
        (Settings::default(), vec![heavy.mask(2), light]),
        (Settings::default(), vec![heavy.group(3), light.group(3)]),
        (Settings::default(), vec![heavy.layer(2), light.static_for(2)]),
    ] {
        assert_eq!(warnings_of(settings, bodies)?, [""; 0]);
    }
    let mut world = builder(Backend::Cpu).build()?;
    let end = hang(&mut world, 50, 1000.0)?;
    world.add_link(Link::spring(end, Vec2::ZERO, 5.0, 20.0, 0.0))?;
    assert_eq!(world.warnings(), [""; 0]);
    Ok(())
}

#[test]
fn advice_ends_the_warning_at_any_substeps_and_any_ratio() -> Result<()> {
    for substeps in [1, 8, 256] {
        for (bodies, words) in [(&[Body::circle(1e-6)][..], "too long"), (&heavy_on_light(1e9), "may sink")] {
            let mut world = world_with(Backend::Cpu, Settings::default().substeps(substeps.max(bodies.len() as u32)))?;
            world.add_all(bodies.iter().copied())?;
            follow_advice(&mut world, words)?;
        }
    }
    Ok(())
}

#[test]
fn built_in_scenes_draw_no_warning() -> Result<()> {
    for name in Scene::builtin_names() {
        assert_eq!(Simulation::new(&Scene::builtin(name, None)?, builder(Backend::Cpu))?.warnings(), [""; 0], "{name}");
    }
    Ok(())
}
