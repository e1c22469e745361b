//! A contact's points and its whole force, and the loads on walls.

use shingle::glam::{Vec2, vec2};
use shingle::{Backend, Body, Contact, Result, Settings, World};

use crate::worlds::{both_shapes, floor, world_with};

fn world_under(backend: Backend, gravity: Vec2, settings: Settings) -> Result<World> {
    world_with(backend, settings.gravity(gravity))
}

fn turning() -> Settings {
    Settings::default().rotation(true)
}

/// Each point's x, and the force along y there, from left to right.
fn supports(contact: &Contact) -> Vec<Vec2> {
    let mut supports: Vec<_> = contact.points().iter().map(|point| vec2(point.position.x, point.force.y)).collect();
    supports.sort_by(|a, b| a.x.total_cmp(&b.x));
    supports
}

on_both_backends!(
    fn force_on_a_held_body_includes_friction_whichever_comes_first(backend: Backend) -> Result<()> {
        let (block, ground) = (Body::rect(2.0, 1.0).at(3.0, 0.5).mass(2.0).friction(1.0), floor().friction(1.0));
        for (bodies, on_a) in [([block, ground], vec2(-6.0, 20.0)), ([ground, block], vec2(6.0, -20.0))] {
            for settings in [Settings::default(), turning()] {
                let mut world = world_under(backend, vec2(3.0, -10.0), settings)?;
                world.add_all(bodies)?;
                world.step_by(60)?;
                let (contact, load) = (world.contacts()?[0], world.loads()?[0]);
                assert_near!(contact.force, on_a, 0.1);
                assert_near!(contact.points().iter().map(|point| point.force).sum::<Vec2>(), contact.force, 1e-4);
                assert_near!(load.force, vec2(6.0, -20.0), 0.1);
            }
        }
        Ok(())
    }

    fn sliding_body_feels_coulombs_friction_at_its_rim(backend: Backend) -> Result<()> {
        for (body, points) in both_shapes(1.0).into_iter().zip([1, 2]) {
            let mut world = world_under(backend, vec2(0.0, -10.0), Settings::default())?;
            let id = world.add_all([body.at(0.0, 0.5).velocity(5.0, 0.0).friction(0.25), floor().friction(0.25)])?[0];
            world.step_by(30)?;
            let (contact, middle) = (world.contacts()?[0], world.state(id)?.interpolated(0.5));
            assert_near!(contact.force, vec2(-2.5, 10.0), 0.05);
            assert_eq!(contact.points().len(), points);
            let centre = contact.points().iter().map(|point| point.position).sum::<Vec2>() / points as f32;
            assert_near!(centre, vec2(middle.x, 0.0), 0.005);
        }
        Ok(())
    }

    fn two_points_share_a_planks_weight_by_the_law_of_the_lever(backend: Backend) -> Result<()> {
        // The table reaches from −1 to 1, and the plank's centre is at 0.5, at any of its quarter turns.
        let quarter = std::f32::consts::FRAC_PI_2;
        let planks =
            [Body::rect(6.0, 0.4), Body::rect(0.4, 6.0).angle(quarter), Body::rect(6.0, 0.4).angle(2.0 * quarter)];
        for (plank, table_first) in planks.into_iter().flat_map(|plank| [(plank, true), (plank, false)]) {
            let mut world = world_under(backend, vec2(0.0, -10.0), turning())?;
            let (plank, table) = (plank.at(0.5, 0.2).mass(4.0), Body::rect(2.0, 1.0).at(0.0, -0.5).fixed());
            world.add_all(if table_first { [table, plank] } else { [plank, table] })?;
            world.step_by(90)?;
            let (found, sign) = (supports(&world.contacts()?[0]), if table_first { -1.0 } else { 1.0 });
            assert_eq!(found.len(), 2);
            assert_near!(found[0], vec2(-1.0, sign * 10.0), 0.1);
            assert_near!(found[1], vec2(1.0, sign * 30.0), 0.1);
            assert_near!(world.loads()?[0].torque, -20.0, 0.2);
        }
        Ok(())
    }

    fn leaning_box_touches_the_floor_and_the_wall_at_one_corner_each(backend: Backend) -> Result<()> {
        let (mut world, along) = (world_under(backend, vec2(0.0, -10.0), turning())?, Vec2::from_angle(1.2));
        let (foot, head) = (Vec2::ZERO, 4.0 * along);
        let centre = foot.midpoint(head) + 0.1 * along.perp();
        let ladder = Body::rect(4.0, 0.2).at(centre.x, centre.y).angle(1.2).friction(1.0);
        let wall = Body::rect(1.0, 20.0).at(head.x + 0.5, 10.5).friction(0.0).fixed();
        let ids = world.add_all([ladder, floor().friction(1.0), wall])?;
        world.step_by(120)?;
        let push = 10.0 * centre.x / head.y;
        let expected = [(ids[1], foot, vec2(push, 10.0)), (ids[2], head, vec2(-push, 0.0))];
        let (contacts, loads) = (world.contacts()?, world.loads()?);
        assert_eq!((contacts.len(), loads.len()), (2, 2));
        for ((contact, load), (id, position, force)) in contacts.iter().zip(loads).zip(expected) {
            let [point] = contact.points() else { panic!("{contact:?}") };
            assert_eq!((contact.b, load.body), (id, id));
            assert_near!(point.position, position, 0.01);
            assert_near!(point.force, force, 0.05);
            assert_near!(load.force, -force, 0.05);
            assert_near!(load.torque, (position - world.position(id)?).perp_dot(-force), 0.3);
        }
        Ok(())
    }

    fn load_on_a_floor_includes_the_torque_of_rolling_friction(backend: Backend) -> Result<()> {
        let disc = Body::circle(1.0).at(0.0, 1.0).friction(1.0).rolling_friction(0.5);
        for bodies in [[disc, floor().friction(1.0)], [floor().friction(1.0), disc]] {
            let mut world = world_under(backend, vec2(2.0, -10.0), turning())?;
            world.add_all(bodies)?;
            world.step_by(90)?;
            // The disc stands still, so the floor takes its weight as that acts at the disc's centre.
            assert_near!(world.loads()?[0].torque, vec2(0.0, 1.5).perp_dot(vec2(2.0, -10.0)), 0.05);
        }
        Ok(())
    }

    fn loads_over_a_landing_add_up_to_the_momentum_that_it_took(backend: Backend) -> Result<()> {
        for body in both_shapes(1.0) {
            let mut world = world_under(backend, Vec2::ZERO, turning())?;
            let thrown = body.at(0.0, 1.5).angle(0.3).velocity(3.0, -8.0).mass(2.0).friction(0.5).restitution(0.5);
            let (id, mut impulse) = (world.add_all([thrown, floor().kinematic().friction(0.5)])?[0], Vec2::ZERO);
            for _ in 0..30 {
                world.step()?;
                impulse += world.loads()?.iter().map(|load| load.force * world.settings().get_dt()).sum::<Vec2>();
            }
            assert!(impulse.y < -16.0 && impulse.x.abs() > 0.1, "{impulse}");
            assert_near!(impulse, 2.0 * (vec2(3.0, -8.0) - world.velocity(id)?), 0.02);
        }
        Ok(())
    }

    fn torques_over_a_bounce_add_up_to_the_angular_momentum_that_it_took(backend: Backend) -> Result<()> {
        let plank = Body::rect(2.0, 1.0).angle(0.01).restitution(0.5);
        for body in [plank, plank.angle(0.3), plank.angle(0.9), Body::circle(0.5).omega(30.0).rolling_friction(0.3)] {
            for (first, second) in [(0, 1), (1, 0)] {
                let bodies = [body.at(0.0, 3.0).velocity(0.0, -10.0).friction(0.0), floor()];
                let mut world = world_under(backend, Vec2::ZERO, turning())?;
                let (id, mut turned) = (world.add_all([bodies[first], bodies[second]])?[first], 0.0);
                for _ in 0..24 {
                    world.step()?;
                    turned += world.loads()?.iter().map(|load| load.torque / 60.0).sum::<f32>();
                }
                let lost = body.get_inertia() * (body.get_omega() - world.state(id)?.omega);
                assert!(lost.abs() > 0.3);
                assert_near!(turned, lost, 0.01 * lost.abs());
            }
        }
        Ok(())
    }

    fn forces_are_those_of_the_last_step_after_a_new_dt_a_removal_and_sleep(backend: Backend) -> Result<()> {
        let settings = turning().gravity(vec2(0.0, -10.0)).sleep(true);
        let mut world = world_with(backend, settings.clone())?;
        let block = Body::rect(1.0, 1.0);
        let ids = world.add_all([floor(), block.at(0.0, 0.5), block.at(5.0, 0.5), block.at(50.0, 9.0).fixed()])?;
        assert_eq!(world.loads()?, []);
        world.step_by(90)?;
        assert_eq!(world.sleepers()?, ids[1..3]);
        world.set_settings(settings.dt(0.001))?;
        world.remove(ids[1])?;
        let [load] = world.loads()?[..] else { panic!("only the floor is touched") };
        assert_near!(load.force, vec2(0.0, -10.0), 0.05);
        assert_near!(load.torque, -50.0, 0.3);
        Ok(())
    }

    fn point_across_a_periodic_edge_lies_in_the_period(backend: Backend) -> Result<()> {
        let mut world = world_under(backend, vec2(10.0, 0.0), turning().periodic(vec2(10.0, 0.0)))?;
        world.add_all([Body::circle(0.5).at(9.75, 0.0), Body::rect(1.0, 4.0).at(0.75, 1.0).fixed()])?;
        world.step_by(30)?;
        assert_near!(world.contacts()?[0].points()[0].position, vec2(0.25, 0.0), 0.005);
        assert_near!(world.loads()?[0].torque, 10.0, 0.05);
        Ok(())
    }
);
