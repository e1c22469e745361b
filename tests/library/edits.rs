//! Changes between steps.

use shingle::{Backend, Body, Edit, Kind, Oscillation, Result, Shape};

use crate::dimension::*;
use crate::worlds::{DT, G, builder, ground, no_gravity, space};

on_both_backends!(
    fn body_outside_the_period_turns_static_in_one_place_with_or_without_a_restore(backend: Backend) -> Result<()> {
        let builder = builder(backend).settings(no_gravity().periodic(xy(10.0, 0.0)));
        let added = || {
            let mut world = builder.clone().build()?;
            world.add(Body::ball(0.5).at_xy(13.0, 1.0)).map(|body| (world, body))
        };
        let ((mut saved, body), (untouched, _)) = (added()?, added()?);
        let restored = builder.clone().restore(&saved.snapshot()?)?;
        for mut world in [untouched, saved, restored] {
            world.edit(body, Edit::Kind(Kind::Static))?;
            world.step_by(2)?;
            assert_eq!(world.position(body)?, xy(13.0, 1.0));
        }
        Ok(())
    }

    fn force_lasts_one_step_whatever_the_substeps(backend: Backend) -> Result<()> {
        let mut world = space(backend)?;
        for substeps in [1, 4, 8] {
            world.set_settings(no_gravity().substeps(substeps))?;
            let body = world.add(Body::ball(0.5).mass(2.0))?;
            for _ in 0..60 {
                world.apply_force(body, xy(12.0, 0.0))?;
                world.step()?;
            }
            let pushed = world.velocity(body)?;
            assert_near!(pushed, xy(6.0, 0.0), 1e-3);
            world.step_by(5)?;
            assert_eq!(world.velocity(body)?, pushed);
            world.remove(body)?;
        }
        Ok(())
    }

    fn each_step_uses_the_velocity_set_before_it(backend: Backend) -> Result<()> {
        let mut world = space(backend)?;
        let body = world.add(Body::ball(0.5))?;
        for velocity in [xy(60.0, 0.0), xy(0.0, 120.0)] {
            world.set_velocity(body, velocity)?;
            world.step()?;
        }
        assert_near!(world.position(body)?, xy(1.0, 2.0), 1e-5);
        Ok(())
    }

    fn edits_compose_in_order(backend: Backend) -> Result<()> {
        use Edit::{Density, Force, Impulse, Mass, Teleport, Velocity};
        let mut world = space(backend)?;
        let (x, y) = (Vector::X, Vector::Y);
        let cases: [(&[Edit], Vector); 10] = [
            (&[Impulse(2.0 * (x + y)), Edit::VelocityX(-3.0)], y - 3.0 * x),
            (&[Edit::VelocityY(2.0), Impulse(2.0 * y)], x + 3.0 * y),
            (&[Impulse(y), Impulse(y)], x + y),
            (&[Impulse(y), Velocity(-x)], -x),
            (&[Velocity(-x), Impulse(4.0 * y)], 2.0 * y - x),
            (&[Impulse(2.0 * y), Mass(1.0), Impulse(y), Teleport(x)], x + 2.0 * y),
            (&[Force(60.0 * y), Force(60.0 * y)], x + y),
            (&[Density(1.0), Edit::Shape(box_of(Vector::ONE.with_x(4.0))), Impulse(4.0 * y)], x + y),
            (&[Edit::Kind(Kind::Kinematic), Impulse(y), Force(y)], x),
            (&[Edit::Kind(Kind::Static), Velocity(y), Edit::Kind(Kind::Dynamic)], Vector::ZERO),
        ];
        for (edits, expected) in cases {
            let body = world.add(Body::ball(0.5).mass(2.0).velocity_xy(1.0, 0.0))?;
            world.step()?;
            world.edit_all(&edits.iter().map(|&edit| (body, edit)).collect::<Vec<_>>())?;
            world.step_by(2)?;
            assert_near!(world.velocity(body)?, expected, 1e-5, "after {edits:?}");
            world.remove(body)?;
        }
        Ok(())
    }

    fn standing_settings_follow_their_formulas(backend: Backend) -> Result<()> {
        let mut world = builder(backend).build()?;
        let ghost = Body::ball(0.5).mask(0);
        let floating = ghost.gravity_scale(0.0).velocity_xy(4.0, 0.0);
        let cases = [
            (ghost, Edit::GravityScale(-0.5), xy(0.0, 0.5 * G)),
            (ghost, Edit::Acceleration(xy(2.0, 0.0)), xy(2.0, -G)),
            (ghost.kinematic(), Edit::Acceleration(xy(2.0, 1.0)), xy(2.0, 1.0)),
            (ghost.fixed(), Edit::Acceleration(xy(2.0, 1.0)), Vector::ZERO),
            (floating, Edit::Damping(2.0), xy(4.0 * (-2f32).exp(), 0.0)),
            (ghost, Edit::MaxSpeed(Some(3.0)), xy(0.0, -3.0)),
            (ghost.max_speed(3.0), Edit::MaxSpeed(None), xy(0.0, -G)),
        ];
        let ids = world.add_all(cases.map(|case| case.0))?;
        ids.iter().zip(cases).try_for_each(|(&id, case)| world.edit(id, case.1))?;
        world.step_by(30)?;
        world.set_settings(world.settings().clone().dt(DT / 2.0).substeps(3))?;
        world.step_by(60)?;
        for (state, (_, edit, expected)) in world.states_of(&ids)?.iter().zip(cases) {
            assert_near!(state.velocity, expected, 1e-3, "with {edit:?}");
        }
        world.set_gravity(xy(120.0, 0.0))?;
        world.step()?;
        assert_near!(world.velocity(ids[6])?, xy(1.0, -G), 1e-3);
        Ok(())
    }

    fn body_made_static_stays_where_it_was_and_bears_others(backend: Backend) -> Result<()> {
        let mut world = builder(backend).build()?;
        let block = world.add(Body::block(2.0, 1.0).at_xy(30.0, 20.0).velocity_xy(5.0, 0.0))?;
        world.step_by(20)?;
        let place = world.position(block)?;
        world.edit(block, Edit::Kind(Kind::Static))?;
        let rider = world.add(Body::ball(0.5).at_xy(place.x, place.y + 1.1))?;
        world.step_by(30)?;
        assert_eq!((world.position(block)?, world.velocity(block)?), (place, Vector::ZERO));
        assert_near!(world.position(rider)?, place + Vector::Y, 0.005);
        world.edit(block, Edit::Kind(Kind::Dynamic))?;
        world.step_by(30)?;
        assert_near!(world.velocity(rider)?, xy(0.0, -0.5 * G), 0.02);
        Ok(())
    }

    fn new_shape_and_material_take_effect(backend: Backend) -> Result<()> {
        let mut world = ground(backend)?;
        let body = world.add(Body::ball(0.5).at_xy(0.0, 0.5))?;
        world.step_by(5)?;
        world.edit(body, Edit::Shape(Shape::block(9.0, 3.0)))?;
        world.step_by(90)?;
        assert_near!(world.position(body)?.y, 1.5, 0.04);
        let shot = [Edit::Restitution(0.5), Edit::Teleport(xy(0.0, 2.0)), Edit::Velocity(xy(0.0, -100.0))];
        world.edit_all(&shot.map(|edit| (body, edit)))?;
        world.step()?;
        assert_near!(world.velocity(body)?.y, 50.0, 0.2);
        Ok(())
    }

    fn stopped_oscillation_leaves_the_steady_velocity(backend: Backend) -> Result<()> {
        let mut world = space(backend)?;
        let bed = world.add(Body::block(1.0, 1.0).kinematic().velocity_xy(1.0, 0.0))?;
        world.edit(bed, Edit::Oscillation(Some(Oscillation::new(Vector::Y, 1.0))))?;
        world.step_by(5)?;
        world.edit(bed, Edit::Oscillation(None))?;
        world.step_by(55)?;
        assert_near!(world.position(bed)?, xy(1.0, 0.5), 1e-4);
        Ok(())
    }

    fn crate_is_static_for_the_player_and_moved_by_the_rock(backend: Backend) -> Result<()> {
        let mut world = space(backend)?;
        let (players, rocks) = (world.layer("player")?, world.layer("rock")?);
        assert_eq!((players, rocks, world.layer("player")?), (2, 4, 2));
        let pusher = Body::ball(0.5).velocity_xy(4.0, 0.0);
        let cases = [
            (pusher.layer(players), [0.0, 0.0]),
            (pusher.layer(players).kinematic(), [4.0, 0.0]),
            (pusher.layer(rocks), [2.0, 2.0]),
            (pusher.layer(players).static_for(1), [2.0, 2.0]),
        ];
        for (pusher, expected) in cases {
            let ids = world.add_all([pusher, Body::block(1.0, 1.0).at_xy(1.3, 0.0).static_for(players)])?;
            world.step_by(20)?;
            for (state, expected) in world.states_of(&ids)?.iter().zip(expected) {
                assert_near!(state.velocity.x, expected, 0.02, "for {pusher:?}");
            }
            world.remove_all(&ids)?;
        }
        Ok(())
    }
);
