//! Falling asleep, and every way to wake.

use shingle::{Backend, Body, BodyId, Edit, EventKind, Link, Region, Result, Settings, World};

use crate::dimension::*;
use crate::worlds::{G, builder, effort, floor, no_gravity, pile, world_with};

fn sleepy() -> Settings {
    Settings::default().sleep(true)
}

/// The floor, a stack of three boxes on it, and a box far from those, all asleep.
fn sleeping_stack(backend: Backend) -> Result<(World, Vec<BodyId>)> {
    let mut world = world_with(backend, sleepy())?;
    let boxes =
        [(0.0, 0.5), (0.0, 1.5), (0.0, 2.5), (50.0, 0.5)].map(|(x, y)| Body::block(1.0, 1.0).at_xy(x, y).listen());
    let ids = world.add_all([floor()].into_iter().chain(boxes))?;
    world.step_by(55)?;
    assert_eq!(world.sleepers()?, ids[1..]);
    Ok((world, ids))
}

fn told(world: &mut World, kind: EventKind) -> Result<Vec<BodyId>> {
    let mut bodies: Vec<_> = world.events()?.iter().filter(|event| event.kind == kind).map(|event| event.a).collect();
    bodies.sort_unstable();
    Ok(bodies)
}

on_both_backends!(
    fn sleepers_stay_put_with_their_contacts_sensors_and_queries(backend: Backend) -> Result<()> {
        let (mut world, ids) = sleeping_stack(backend)?;
        assert_eq!(told(&mut world, EventKind::Slept)?, ids[1..]);
        let (states, contacts) = (world.states_of(&ids)?, world.contacts()?);
        let sensor = world.add(Body::ball(0.2).at_xy(0.0, 2.5).sensor())?;
        world.step_by(10)?;
        assert_eq!((world.states_of(&ids)?, world.contacts()?, contacts.len()), (states, contacts.clone(), 4));
        assert_eq!((world.sleepers()?, world.occupants(sensor)?), (ids[1..].to_vec(), vec![ids[3]]));
        assert_eq!(world.overlaps(&[Region::point(xy(0.0, 1.5))])?, [[ids[2]]]);
        let kinds: Vec<_> = world.events()?.iter().map(|event| event.kind).collect();
        assert_eq!((kinds.iter().filter(|&&kind| kind == EventKind::Active).count(), kinds.len()), (40, 41));
        Ok(())
    }

    fn kinematic_body_that_turns_back_within_a_step_goes_on_in_a_sleeping_world(backend: Backend) -> Result<()> {
        let mut world = world_with(backend, sleepy().dt(1.0 / 64.0))?;
        // Its third step ends exactly where it began.
        let body = world.add(Body::ball(0.5).kinematic().velocity_xy(-41.0 / 1024.0, 0.0).acceleration_xy(1.0, 0.0))?;
        (0..8).try_for_each(|_| world.step().and_then(|()| world.wait()))?;
        assert_near!(world.velocity(body)?.x, 87.0 / 1024.0, 1e-6);
        Ok(())
    }

    fn each_disturbance_wakes_the_whole_stack_and_nothing_else(backend: Backend) -> Result<()> {
        type Disturbance = fn(&mut World, &[BodyId]) -> Result<()>;
        let disturbances: [Disturbance; 8] = [
            |world, ids| world.apply_impulse(ids[1], Vector::X),
            |world, ids| world.edit(ids[3], Edit::Friction(0.5)),
            |world, ids| world.teleport(ids[2], xy(-20.0, 9.0)),
            |world, ids| world.edit(ids[1], Edit::Kind(shingle::Kind::Static)),
            |world, ids| world.add_link(Link::rope(ids[2], Vector::ZERO, 9.0)).map(drop),
            |world, _| world.add(Body::ball(0.1).at_xy(-3.0, 2.5).velocity_xy(300.0, 0.0)).map(drop),
            |world, _| world.add(Body::ball(0.3).at_xy(-1.0, 1.5).kinematic().velocity_xy(3.0, 0.0)).map(drop),
            |world, _| world.add(Body::ball(0.3).at_xy(0.6, 1.5).fixed()).map(drop),
        ];
        for (number, disturb) in disturbances.into_iter().enumerate() {
            let (mut world, ids) = sleeping_stack(backend)?;
            disturb(&mut world, &ids)?;
            world.step_by(8)?;
            assert_eq!((number, told(&mut world, EventKind::Woke)?), (number, ids[1..4].to_vec()));
            assert_eq!(world.sleepers()?, [ids[4]]);
        }
        Ok(())
    }

    fn nothing_hangs_in_the_air_when_its_support_goes(backend: Backend) -> Result<()> {
        type Loss = fn(&mut World, &[BodyId]) -> Result<()>;
        let losses: [Loss; 5] = [
            |world, ids| world.remove(ids[0]),
            |world, ids| world.remove(ids[1]),
            |world, ids| world.teleport(ids[0], xy(0.0, -50.0)),
            |world, ids| world.edit(ids[0], Edit::Mask(0)),
            |world, ids| world.edit(ids[0], Edit::OneWay(Vector::NEG_Y)),
        ];
        for lose in losses {
            let (mut world, ids) = sleeping_stack(backend)?;
            lose(&mut world, &ids)?;
            world.step_by(15)?;
            assert_near!(world.velocity(ids[3])?.y, -0.25 * G, 0.2);
        }
        Ok(())
    }

    fn new_gravity_and_turning_sleep_off_wake_all_and_the_same_settings_do_not(backend: Backend) -> Result<()> {
        for (settings, left) in [(sleepy().gravity(Vector::Y), 0), (Settings::default(), 0), (sleepy(), 4)] {
            let (mut world, _) = sleeping_stack(backend)?;
            world.set_settings(settings)?;
            world.step_by(2)?;
            assert_eq!((world.sleepers()?.len(), told(&mut world, EventKind::Woke)?.len()), (left, 4 - left));
        }
        Ok(())
    }

    fn blow_on_a_sleeper_keeps_momentum(backend: Backend) -> Result<()> {
        let mut world = world_with(backend, no_gravity().sleep(true))?;
        let target = world.add(Body::ball(0.5).restitution(1.0))?;
        let ball = world.add(Body::ball(0.5).at_xy(-10.0, 0.0).velocity_xy(10.0, 0.0))?;
        world.step_by(45)?;
        assert!(world.is_asleep(target)?);
        world.step_by(15)?;
        assert_near!(world.velocity(target)? - world.velocity(ball)?, xy(10.0, 0.0), 1e-3);
        Ok(())
    }

    fn slow_fall_and_opting_out_keep_bodies_awake(backend: Backend) -> Result<()> {
        let (mut world, ids) = sleeping_stack(backend)?;
        world.edit(ids[3], Edit::StayAwake(true))?;
        let drifting = Body::ball(0.5).at_xy(9.0, 9.0);
        world.add_all([drifting.gravity_scale(1e-3), drifting.at_xy(12.0, 9.0).damping(400.0)])?;
        world.step_by(60)?;
        assert_eq!(world.sleepers()?, [ids[4]]);
        Ok(())
    }

    fn slow_spring_and_slow_conveyor_keep_their_bodies_moving(backend: Backend) -> Result<()> {
        let mut world = world_with(backend, sleepy())?;
        world.add_all([floor().surface_speed(0.02), Body::block(1.0, 1.0).at_xy(0.0, 0.5)])?;
        let bob = world.add(Body::ball(0.5).at_xy(1.5, 9.0).gravity_scale(0.0))?;
        world.add_link(Link::spring(bob, xy(0.0, 9.0), 1.0, 0.05, 0.0))?;
        world.step_by(50)?;
        assert_eq!(world.sleepers()?, []);
        Ok(())
    }

    fn hook_wakes_sleepers_unless_it_follows_a_restore(backend: Backend) -> Result<()> {
        let idle = "fn contact_hook(contact: ptr<function, ShingleHookContact>) {}";
        let (mut world, _) = sleeping_stack(backend)?;
        for (mut world, left) in [(builder(backend).restore(&world.snapshot()?)?, 4), (world, 0)] {
            world.set_contact_hook(Some(shingle::ContactHook::new().closure(|_| {}).wgsl(idle)))?;
            world.step()?;
            assert_eq!(world.sleepers()?.len(), left);
        }
        Ok(())
    }

    fn linked_bodies_sleep_and_wake_together(backend: Backend) -> Result<()> {
        let mut world = world_with(backend, sleepy())?;
        let hook = world.add(Body::ball(0.1).fixed())?;
        let balls = world.add_all([1.0, 3.0].map(|y| Body::ball(0.5).at_xy(0.0, -y)))?;
        let links = world.add_links(&[Link::rod(balls[0], hook, 1.0), Link::rope(balls[0], balls[1], 2.0)])?;
        world.step_by(120)?;
        assert_eq!(world.sleepers()?, balls);
        assert_near!(world.link_state(links[0])?.force, 2.0 * G, 0.05);
        world.teleport(hook, xy(0.0, 1.0))?;
        world.step_by(20)?;
        assert_near!(world.position(balls[1])?.y, -2.0, 0.02);
        Ok(())
    }

    fn pile_sleeps_and_all_of_it_falls_without_its_floor_whatever_the_first_capacity(backend: Backend) -> Result<()> {
        let count = effort(backend, [320, 320], [80, 32]);
        let run = |pairs| {
            let mut world = builder(backend).settings(sleepy().rotation(false)).pair_capacity(pairs).build()?;
            world.listen_to_all(true);
            let ids = world.add_all(pile(count / 8, 8))?;
            while world.sleepers()?.len() < count {
                assert!(world.steps() < 1200, "it never slept");
                world.step_by(30)?;
            }
            // Pairs that need room beside the sleepers' records.
            world.add_all((0..60).map(|k| Body::ball(0.5).at_xy(-50.0 + 0.01 * k as f32, 5.0)))?;
            world.step_by(2)?;
            world.remove_all(&ids[count..])?;
            world.step_by(30)?;
            assert!(world.states_of(&ids[..count])?.iter().all(|state| state.velocity.y < -4.0));
            Ok::<_, shingle::Error>(world.snapshot()?.to_bytes())
        };
        assert!(run(1)? == run(10_000)?);
        Ok(())
    }
);

#[test]
fn gpu_takes_one_dispatch_for_a_world_at_rest_until_anything_is_done_to_it() -> Result<()> {
    type Change = fn(&mut World, BodyId) -> Result<()>;
    let changes: [Change; 4] = [
        |world, body| world.set_velocity(body, xy(0.0, 3.0)),
        |world, _| world.set_gravity(xy(0.0, G)),
        |world, _| world.add(Body::ball(0.5).at_xy(0.0, 1.6).velocity_xy(0.0, -9.0)).map(drop),
        |world, _| {
            world.listen_to_all(true);
            Ok(())
        },
    ];
    for change in changes {
        let [(gpu, gpu_events), (cpu, cpu_events)] = [Backend::Gpu, Backend::Cpu].map(|backend| {
            let mut world = world_with(backend, sleepy()).unwrap();
            let body = world.add_all([floor(), Body::ball(0.5).at_xy(0.0, 0.5)]).unwrap()[1];
            for steps in [55, 5] {
                world.step_by(steps).and_then(|()| world.wait()).unwrap();
            }
            assert!(world.usage().dispatches_per_step.is_none_or(|dispatches| dispatches == 1));
            assert!(world.is_asleep(body).unwrap() && world.contacts().unwrap().len() == 1);
            change(&mut world, body).unwrap();
            for _ in 0..3 {
                world.step().and_then(|()| world.wait()).unwrap();
                assert!(world.usage().dispatches_per_step.is_none_or(|dispatches| dispatches > 1));
            }
            ((world.is_asleep(body).unwrap(), world.position(body).unwrap()), world.events().unwrap().len())
        });
        assert_eq!((gpu.0, gpu_events), (cpu.0, cpu_events));
        assert_near!(gpu.1, cpu.1, 1e-3);
    }
    Ok(())
}
