//! Very large, very small and very distant bodies.

use shingle::{Backend, Body, Oscillation, Result, Settings};

use crate::dimension::*;
use crate::worlds::{DT, both_shapes, builder, ground, space, world_with};

/// Where a few bodies end, in units of `length`, after a bounce, a slide and a stacking.
fn little_scene(backend: Backend, settings: Settings, length: f32, up: f32) -> Result<Vec<Vector>> {
    let mut world = world_with(backend, settings)?;
    let speed = length * DT / world.settings().get_dt();
    let put = |body: Body, x: f32, y: f32| body.at_xy(x * length, y * length * up).density(2500.0).friction(0.3);
    let [disc, block] = both_shapes(length);
    let ids = world.add_all([
        put(Body::block(60.0 * length, length).fixed(), 0.0, -0.5),
        put(disc, -5.0, 3.0).restitution(0.7),
        put(disc, -8.0, 0.53).restitution(1.0),
        put(block, 5.0, 0.5).velocity_xy(3.0 * speed, 0.0),
        put(block, 0.0, 0.6),
        put(disc, 0.1, 2.0),
    ])?;
    assert_eq!(world.warnings(), Vec::<String>::new());
    world.step_by(100)?;
    Ok(world.states_of(&ids)?.iter().map(|state| state.position / Vector::splat(length).with_y(length * up)).collect())
}

on_both_backends!(
    #[long]
    fn millimetre_grains_and_pixels_move_as_their_metric_twins(backend: Backend) -> Result<()> {
        let metric = little_scene(backend, Settings::default(), 1.0, 1.0)?;
        let pace = 1e-3f32.sqrt();
        let grains = little_scene(backend, Settings::default().dt(DT * pace).restitution_threshold(pace), 1e-3, 1.0)?;
        let screen = Settings::default().units_per_metre(100.0).gravity(xy(0.0, 980.0));
        let pixels = little_scene(backend, screen, 100.0, -1.0)?;
        for (k, &expected) in metric.iter().enumerate() {
            assert_near!(grains[k], expected, 2e-3);
            assert_near!(pixels[k], expected, 2e-3);
        }
        Ok(())
    }

    #[long]
    fn boulder_rests_on_grains(backend: Backend) -> Result<()> {
        let mut world = ground(backend)?;
        let grains = world.add_all((-30..=30).map(|k| Body::ball(0.1).at_xy(0.2 * k as f32, 0.1).friction(0.6)))?;
        let boulder = world.add(Body::ball(50.0).at_xy(0.0, 50.3).mass(100.0).friction(0.6))?;
        world.step_by(240)?;
        assert_near!(world.position(boulder)?, xy(0.0, 50.2), 0.03);
        assert_near!(world.velocity(boulder)?, Vector::ZERO, 0.01);
        for state in world.states_of(&grains)? {
            assert_near!(state.position.y, 0.1, 0.02);
        }
        Ok(())
    }

    #[long]
    fn dense_boulder_presses_no_grain_through_the_floor(backend: Backend) -> Result<()> {
        let mut world = ground(backend)?;
        let grains = world.add_all((-30..=30).map(|k| Body::ball(0.1).at_xy(0.2 * k as f32, 0.1).density(1.0)))?;
        let boulder = world.add(Body::ball(50.0).at_xy(0.0, 51.0).density(1.0))?;
        let on_top = world.add(Body::ball(0.1).at_xy(0.0, 101.1).density(1.0))?;
        world.step_by(180)?;
        let rest = world.position(boulder)?.y;
        assert_near!(rest, 50.1, 0.15);
        assert_near!(world.position(on_top)?.y, rest + 50.1, 0.02);
        for state in world.states_of(&grains)? {
            assert!(state.position.y > 0.0, "{state:?}");
        }
        Ok(())
    }

    #[long]
    fn grains_rest_anywhere_on_ground_2000_km_wide(backend: Backend) -> Result<()> {
        let mut world = builder(backend).build()?;
        world.add(Body::block(2e6, 10.0).at_xy(0.0, -5.0).fixed())?;
        let places = [0.0, -5e3, 9.9e5].map(|x| [0, 1].map(|k| both_shapes(0.2)[k].at_xy(x + 2.0 * k as f32, 1.0)));
        let ids = world.add_all(places.concat())?;
        world.step_by(90)?;
        for (state, start) in world.states_of(&ids)?.iter().zip(places.concat()) {
            assert_near!(state.position, xy(start.get_position().x, 0.1), 0.005);
            assert_near!(state.velocity, Vector::ZERO, 1e-3);
        }
        Ok(())
    }

    #[long]
    fn grain_finds_its_tile_among_100_000(backend: Backend) -> Result<()> {
        let mut world = builder(backend).build()?;
        let tile = |k: usize| Body::block(1.0, 1.0).at_xy((k % 1000) as f32, 4.0 * (k / 1000) as f32).fixed();
        let tiles = world.add_all((0..100_000).map(tile))?;
        let grain = world.add(Body::ball(0.1).at_xy(617.0, 201.0))?;
        world.step_by(40)?;
        let touching: Vec<_> = world.contacts()?.iter().map(|contact| (contact.a, contact.b)).collect();
        assert_eq!(touching, [(tiles[50_617], grain)]);
        Ok(())
    }

    fn creeping_far_from_the_origin_is_not_rounded_away(backend: Backend) -> Result<()> {
        let mut world = space(backend)?;
        let creeper = Body::ball(0.5).velocity_xy(0.05, -0.05);
        let ids = world.add_all([creeper.at_xy(1e5, 1e5), creeper.at_xy(-1e5, 1e5).kinematic()])?;
        world.step_by(120)?;
        assert_near!(world.position(ids[0])? - xy(1e5, 1e5), xy(0.1, -0.1), 0.008);
        assert_near!(world.position(ids[1])? - xy(-1e5, 1e5), xy(0.1, -0.1), 0.008);
        Ok(())
    }

    #[long]
    fn settings_that_do_not_suit_the_bodies_draw_warnings(backend: Backend) -> Result<()> {
        let mut world = ground(backend)?;
        let shaker = Body::block(1.0, 1.0).kinematic().oscillation(Oscillation::new(Vector::Y, 30.0));
        let grain = Body::ball(5e-4);
        let cases: [(_, &[_]); 4] = [
            (Body::ball(0.1).restitution(0.5), &[]),
            (grain, &["try dt"]),
            (grain.restitution(0.5), &["try dt", "try restitution_threshold"]),
            (shaker, &["30 Hz"]),
        ];
        for (body, expected) in cases {
            let id = world.add(body)?;
            let warnings = world.warnings();
            assert_eq!(warnings.len(), expected.len(), "{warnings:?}");
            assert!(warnings.iter().zip(expected).all(|(warning, words)| warning.contains(words)), "{warnings:?}");
            world.remove(id)?;
        }
        Ok(())
    }
);
