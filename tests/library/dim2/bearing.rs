//! Contacts and links hold their loads: sudden, heavy or bouncy ones, with rotation off and on.

use std::f32::consts::{FRAC_PI_4, TAU};

use shingle::glam::{Vec2, vec2};
use shingle::{Anchor, Backend, Body, Link, Result, Settings, World};

use crate::worlds::{Draw, G, floor, no_gravity, world_with};

fn off_and_on(settings: Settings) -> [Settings; 2] {
    [settings.clone(), settings.rotation(true)]
}

fn kinetic_energy(world: &mut World) -> Result<f32> {
    let energy = |body: &Body| {
        body.get_mass() * body.get_velocity().length_squared() + body.get_inertia() * body.get_omega().powi(2)
    };
    Ok(world.bodies()?.iter().map(|(_, body)| 0.5 * energy(body)).sum())
}

/// Drops 320 discs of about this diameter into a bin with smooth walls. Returns their mean overlap over that diameter,
/// and the floor's load over their weight.
fn settle_bed(world: &mut World, diameter: f32, restitution: f32, steps: u32) -> Result<(f32, f32)> {
    let mut draw = Draw::new(1);
    let wall = |x: f32| Body::rect(4.0 * diameter, 200.0 * diameter).at(x * diameter, 0.0).fixed().friction(0.0);
    let base = world.add_all([Body::rect(30.0 * diameter, 4.0 * diameter).at(0.0, -2.0 * diameter).fixed()])?[0];
    world.add_all([wall(-12.5), wall(12.5)])?;
    world.add_all((0..320).map(|k| {
        let place =
            diameter * vec2(1.3 * (k % 16) as f32 + 0.3 * (k / 16 % 2) as f32 - 9.9, 0.7 + 1.3 * (k / 16) as f32);
        let disc = Body::circle(diameter * draw.between(0.4, 0.6)).at(place.x, place.y);
        // Rougher discs that cannot turn would stand in loose columns, unless bounces shake them down.
        disc.friction(0.1).rolling_friction(0.05).restitution(restitution)
    }))?;
    world.step_by(steps)?;
    let depths: Vec<_> = world.contacts()?.iter().map(|contact| contact.depth).filter(|&depth| depth > 0.0).collect();
    let load = world.loads()?.iter().find(|load| load.body == base).map_or(0.0, |load| -load.force.y);
    Ok((depths.iter().sum::<f32>() / depths.len() as f32 / diameter, load / (320.0 * G)))
}

on_both_backends!(
    fn landings_are_dead(backend: Backend) -> Result<()> {
        for settings in off_and_on(Settings::default()) {
            let mut world = world_with(backend, settings)?;
            world.add(floor().friction(0.6))?;
            let block = |x: f32, y: f32| Body::rect(1.0, 1.0).at(x, y).friction(0.6);
            let stack = world.add_all((0..5).map(|k| block(0.0, 2.5 + k as f32)))?[4];
            world.add_all((0..3).map(|k| block(5.0, 0.5 + k as f32).mass(10.0)))?;
            let player = world.add(Body::rect(0.6, 1.8).at(5.0, 5.9).mass(70.0).friction(0.6))?;
            let heavy = world.add_all([block(10.0, 0.5), block(10.0, 3.5).mass(100.0)])?[1];
            // All three fall 2 m, which takes 39 steps.
            world.step_by(39)?;
            let rests = [vec2(0.0, 4.5), vec2(5.0, 3.9), vec2(10.0, 1.5)];
            for step in 40..80 {
                world.step()?;
                for (state, rest) in world.states_of(&[stack, player, heavy])?.iter().zip(rests) {
                    assert_near!(state.position, rest, 0.02, "in step {step}");
                    assert!(state.velocity.y < 0.05, "{state:?} in step {step}");
                }
            }
        }
        Ok(())
    }

    fn landings_off_centre_topple_nothing(backend: Backend) -> Result<()> {
        // Crates beneath, and the mass and offset of the one that falls.
        let cases = [(1, 30.0, 0.45), (1, 100.0, 0.4), (1, 1000.0, 0.3), (3, 1.0, 0.45), (3, 30.0, 0.4)];
        let mut world = world_with(backend, Settings::default().rotation(true))?;
        let (block, mut tops) = (Body::rect(1.0, 1.0).friction(0.6), Vec::new());
        world.add(floor().friction(0.6))?;
        for (number, (crates, mass, offset)) in cases.into_iter().enumerate() {
            let rest = vec2(4.0 * number as f32 + offset, crates as f32 + 0.5);
            world.add_all((0..crates).map(|k| block.at(rest.x - offset, k as f32 + 0.5)))?;
            tops.push((world.add(block.at(rest.x, rest.y + 1.0).mass(mass))?, rest));
        }
        world.step_by(90)?;
        for (top, rest) in tops {
            assert_near!(world.position(top)?, rest, 0.02);
        }
        Ok(())
    }

    fn box_bears_one_a_thousand_times_as_heavy(backend: Backend) -> Result<()> {
        for settings in off_and_on(Settings::default()) {
            let mut world = world_with(backend, settings)?;
            let block = Body::rect(1.0, 1.0).friction(0.6);
            let ids = world.add_all([block.at(0.0, 0.5), block.at(0.0, 1.5).mass(1000.0), floor()])?;
            for _ in 0..30 {
                world.step_by(3)?;
                assert_near!(world.position(ids[0])?, vec2(0.0, 0.5), 0.01);
                assert_near!(world.position(ids[1])?, vec2(0.0, 1.5), 0.01);
            }
            assert_near!(world.loads()?[0].force.y / (1001.0 * G), -1.0, 0.01);
        }
        Ok(())
    }

    #[longest]
    fn bouncy_bed_settles_like_a_dull_one(backend: Backend) -> Result<()> {
        for settings in off_and_on(Settings::default()) {
            let [dull, bouncy] =
                [0.0, 0.8].map(|e| settle_bed(&mut world_with(backend, settings.clone())?, 1.0, e, 600));
            let (dull, (overlap, load)) = (dull?.0, bouncy?);
            assert!(overlap < 1.25 * dull, "an overlap of {overlap}, and of {dull} in the dull bed");
            assert_near!(load, 1.0, 0.03);
        }
        Ok(())
    }

    #[longest]
    fn bouncy_grains_of_a_millimetre_overlap_as_dull_ones_do(backend: Backend) -> Result<()> {
        // As the warnings advise for such grains.
        let settings = Settings::default().dt(5.1e-4).restitution_threshold(0.031).rotation(true);
        let [dull, bouncy] = [0.0, 0.9].map(|e| settle_bed(&mut world_with(backend, settings.clone())?, 1e-3, e, 700));
        let (dull, overlap) = (dull?.0, bouncy?.0);
        assert!(overlap < 1.5 * dull && overlap < 0.01, "an overlap of {overlap}, and of {dull} in the dull bed");
        Ok(())
    }

    fn rope_holds_an_end_a_thousand_times_as_heavy_as_a_bead(backend: Backend) -> Result<()> {
        for settings in off_and_on(Settings::default()) {
            let (mut world, mut above) = (world_with(backend, settings)?, Anchor::Point(Vec2::ZERO));
            let bead = |k: u8| Body::circle(0.1).at(0.0, -0.25 * f32::from(k)).mass(if k == 20 { 1000.0 } else { 1.0 });
            let beads = world.add_all((1..=20).map(bead))?;
            for &bead in &beads {
                world.add_link(Link::rope(bead, std::mem::replace(&mut above, bead.into()), 0.25))?;
            }
            for _ in 0..30 {
                world.step_by(4)?;
                assert_near!(world.position(beads[19])?, vec2(0.0, -5.0), 0.05);
            }
            assert_near!(world.link_states()?[0].1.force / (1019.0 * G), 1.0, 0.02);
        }
        Ok(())
    }

    fn ball_splits_two_evenly(backend: Backend) -> Result<()> {
        for settings in off_and_on(no_gravity()) {
            let mut world = world_with(backend, settings)?;
            let ball = Body::circle(0.5).restitution(1.0).friction(0.0);
            let ids = world.add_all([ball.at(-2.0, 0.0).velocity(10.0, 0.0), ball.at(0.0, 0.5), ball.at(0.0, -0.5)])?;
            world.step_by(12)?;
            let expected = [vec2(-2.0, 0.0), vec2(6.0, 12f32.sqrt()), vec2(6.0, -12f32.sqrt())];
            for (state, velocity) in world.states_of(&ids)?.iter().zip(expected) {
                assert_near!(state.velocity, velocity, 0.05);
            }
        }
        Ok(())
    }

    fn stiff_net_of_springs_gains_no_energy(backend: Backend) -> Result<()> {
        let (mut world, mut draw) = (world_with(backend, no_gravity())?, Draw::new(3));
        let place = |k: usize| vec2((k % 6) as f32, (k / 6) as f32);
        let knots = world.add_all((0..36).map(|k| {
            let (velocity, mass) = (draw.vector(35.0), if k % 5 == 0 { 100.0 } else { 1.0 });
            Body::circle(0.2).at(place(k).x, place(k).y).velocity(velocity.x, velocity.y).mass(mass)
        }))?;
        for (a, b) in (0..36).flat_map(|a| (0..a).map(move |b| (a, b))) {
            let length = place(a).distance(place(b));
            if length < 1.5 {
                world.add_link(Link::spring(knots[a], knots[b], length, 60.0, 0.0))?;
            }
        }
        // The springs start with none, so the kinetic energy is all that there is.
        let first = kinetic_energy(&mut world)?;
        for _ in 0..40 {
            world.step_by(5)?;
            let share = kinetic_energy(&mut world)? / first;
            assert!(share <= 1.01, "the kinetic energy is {share} times its first value");
        }
        Ok(())
    }

    fn dense_gas_of_light_and_heavy_discs_keeps_its_energy(backend: Backend) -> Result<()> {
        let (spacing, mut draw) = ((FRAC_PI_4 / 0.5).sqrt(), Draw::new(1));
        let settings = no_gravity().restitution_threshold(0.0).periodic(Vec2::splat(20.0 * spacing));
        let mut world = world_with(backend, settings)?;
        world.add_all((0..400).map(|k| {
            let velocity = 5.0 * Vec2::from_angle(draw.between(0.0, TAU));
            let disc = Body::circle(0.5).at(spacing * (k % 20) as f32, spacing * (k / 20) as f32);
            disc.velocity(velocity.x, velocity.y).mass([1.0, 1000.0][draw.below(2)]).restitution(1.0).friction(0.0)
        }))?;
        let first = kinetic_energy(&mut world)?;
        world.step_by(300)?;
        assert_near!(kinetic_energy(&mut world)? / first, 0.995, 0.015);
        Ok(())
    }
);
