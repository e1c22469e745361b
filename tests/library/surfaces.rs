//! One-way bodies, conveyors, groups and contact hooks.

use shingle::{Backend, Body, BodyId, ContactHook, Error, Result, World};

use crate::dimension::*;
use crate::worlds::{both_shapes, builder, floor, ground, pile, space};

const PLATFORM: u64 = 7 << 32 | 9;

/// The platform is added first, so it is `a`. The WGSL has names that the passes have too.
fn one_way_hook() -> ContactHook {
    let hook = ContactHook::new().closure(|contact| {
        if contact.tag_a == PLATFORM {
            contact.enabled = contact.normal.y < -0.7 && (contact.ongoing || contact.depth < 0.05);
        }
    });
    hook.wgsl(
        "const HUGE = 0.05;
        struct Proxy { depth: f32 }
        fn has(contact: Proxy) -> bool { return contact.depth < HUGE; }
        fn contact_hook(contact: ptr<function, ShingleHookContact>) {
            if all(contact.tag_a == vec2u(9, 7)) {
                contact.enabled = contact.normal.y < -0.7 && (contact.ongoing || has(Proxy(contact.depth)));
            }
        }",
    )
}

/// Bodies of both shapes jump from below a platform whose top is at 3. They rise as in free flight, and land on it.
fn assert_jumps_through(world: &mut World) -> Result<()> {
    let jumper = |(k, shape): (usize, Body)| shape.at_xy(2.0 * k as f32 - 1.0, 0.5).velocity_xy(0.0, 10.0);
    let jumpers: Vec<BodyId> = world.add_all(both_shapes(1.0).into_iter().enumerate().map(jumper))?;
    world.step_by(60)?;
    world.states_of(&jumpers)?.iter().for_each(|state| assert_near!(state.velocity, xy(0.0, 0.2), 1e-3));
    world.step_by(90)?;
    world.states_of(&jumpers)?.iter().for_each(|state| assert_near!(state.position.y, 3.5, 0.01));
    Ok(())
}

on_both_backends!(
    fn body_jumps_through_a_one_way_platform_and_lands_on_it(backend: Backend) -> Result<()> {
        let mut world = builder(backend).build()?;
        world.add(Body::block(10.0, 0.5).at_xy(0.0, 2.75).fixed().one_way_xy(0.0, 1.0))?;
        assert_jumps_through(&mut world)
    }

    #[long]
    fn hook_makes_the_same_platform(backend: Backend) -> Result<()> {
        let mut world = builder(backend).build()?;
        world.add(Body::block(10.0, 0.5).at_xy(0.0, 2.75).fixed().tag(PLATFORM))?;
        world.set_contact_hook(Some(one_way_hook()))?;
        assert_jumps_through(&mut world)
    }

    #[long]
    fn one_way_tiles_catch_a_fast_slanting_fall_and_report_no_contact_from_below(backend: Backend) -> Result<()> {
        let mut world = builder(backend).build()?;
        // In 3D it is a mesh that hides its inner edges.
        #[cfg(dim2)]
        let tiles = (-60..60).map(|k| Body::block(0.5, 0.2).at_xy(0.5 * k as f32, -0.1));
        #[cfg(dim3)]
        let tiles = std::iter::once(Body::new(terrain(&Vec::from_iter((-60..60).map(|k| xy(0.5 * k as f32, 0.0))))?));
        world.add_all(tiles.map(|tile| tile.fixed().one_way_xy(0.0, 3.0)))?;
        let rising = world.add(Body::ball(0.3).at_xy(-20.0, -1.0).velocity_xy(0.0, 30.0).listen())?;
        let fall = |k: usize| {
            both_shapes(0.3)[k % 2].lock_rotation().at_xy(1.13 * k as f32 - 15.0, 2.1).velocity_xy(40.0, -50.0)
        };
        let falling = world.add_all((0..10).map(fall))?;
        world.step_by(20)?;
        world.states_of(&falling)?.iter().for_each(|state| assert_near!(state.position.y, 0.15, 0.01));
        assert!(world.position(rising)?.y > 5.0 && world.events()?.is_empty());
        Ok(())
    }

    fn conveyor_brings_a_body_to_its_speed_by_friction(backend: Backend) -> Result<()> {
        let mut world = builder(backend).build()?;
        world.add(floor().friction(0.5).surface_speed(2.0))?;
        let parcel = world.add(Body::block(1.0, 1.0).at_xy(0.0, 0.5).friction(0.5))?;
        world.step_by(12)?;
        assert_near!(world.velocity(parcel)?.x, 0.5 * 9.8 * 0.2, 0.02);
        world.step_by(48)?;
        assert_near!(world.velocity(parcel)?, xy(2.0, 0.0), 1e-3);
        Ok(())
    }

    fn members_of_a_group_ignore_each_other_and_meet_others(backend: Backend) -> Result<()> {
        let mut world = space(backend)?;
        let ball = world.add(Body::ball(0.5).velocity_xy(10.0, 0.0).group(1_048_575))?;
        world.add_all(
            [1_048_575, 1]
                .map(|group| Body::ball(0.5).at_xy(if group == 1 { 6.0 } else { 3.0 }, 0.0).fixed().group(group)),
        )?;
        world.step_by(60)?;
        assert_near!(world.position(ball)?.x, 5.0, 0.01);
        assert!(world.add(Body::ball(1.0).group(1_048_576)).unwrap_err().to_string().contains("group"));
        Ok(())
    }

    fn hook_sets_friction_restitution_and_surface_speed_until_it_is_removed(backend: Backend) -> Result<()> {
        let mut world = ground(backend)?;
        let parcel = world.add(Body::block(1.0, 1.0).lock_rotation().at_xy(0.0, 0.5).friction(0.0).tag(1))?;
        let ball = world.add(Body::ball(0.5).at_xy(9.0, 0.6).velocity_xy(0.0, -10.0).tag(2))?;
        let hook = ContactHook::new().closure(|contact| match contact.tag_b {
            #[cfg(dim2)]
            1 => (contact.friction, contact.surface_speed) = (2.0, -1.0),
            #[cfg(dim3)]
            1 => (contact.friction, contact.surface_velocity) = (2.0, Vector::NEG_X),
            _ => (contact.restitution, contact.friction) = (5.0, f32::NAN),
        });
        let running = if cfg!(dim3) { "surface_velocity = vec3f(-1.0, 0.0, 0.0)" } else { "surface_speed = -1.0" };
        world.set_contact_hook(Some(hook.wgsl(format!(
            "fn contact_hook(contact: ptr<function, ShingleHookContact>) {{
                if contact.tag_b.x == 1 {{ contact.friction = 2.0; contact.{running}; }}
                else {{ contact.restitution = 5.0; contact.friction = bitcast<f32>(0x7FC00000u + contact.tag_b.x); }}
            }}",
        ))))?;
        world.step_by(12)?;
        world.set_contact_hook(None)?;
        assert_near!(world.velocity(parcel)?, Vector::NEG_X, 1e-3);
        assert_near!(world.velocity(ball)?, xy(0.0, 8.24), 0.05);
        world.set_velocity(parcel, Vector::X)?;
        world.step_by(12)?;
        assert_near!(world.velocity(parcel)?, Vector::X, 1e-3);
        Ok(())
    }

    #[long]
    fn hook_that_does_not_compile_names_the_users_line_and_changes_nothing(backend: Backend) -> Result<()> {
        let mut world = builder(backend).build()?;
        world.add(Body::block(10.0, 0.5).at_xy(0.0, 2.75).fixed().tag(PLATFORM))?;
        world.set_contact_hook(Some(one_way_hook()))?;
        let head = "// Mine.\nfn contact_hook(contact: ptr<function, ShingleHookContact>) {\n";
        for (source, expected) in [
            (format!("{head}  contact.friction = ;\n}}"), Some(3)),
            (format!("{head}\n  contact.grip = 1.0;\n}}"), Some(4)),
            (format!("{head}  contact.enabled = 1.5;\n}}"), Some(3)),
            (format!("{head}  contact.friction = params.h;\n}}"), Some(3)),
            (format!("{head}  let unclosed = 1;"), Some(3)),
            (format!("{head}}}\nvar<private> count: u32;"), Some(4)),
            ("\nfn contact_hook() {}".to_owned(), Some(2)),
            (format!("{head}  discard;\n}}"), Some(2)),
            (format!("{head}  contact.friction = dpdx(contact.depth);\n}}"), Some(2)),
            (format!("{head}  if contact.ongoing {{ workgroupBarrier(); }}\n}}"), Some(2)),
            (String::new(), None),
        ] {
            let error = world.set_contact_hook(Some(ContactHook::new().closure(|_| {}).wgsl(&source))).unwrap_err();
            assert!(matches!(error, Error::Hook { line, .. } if line == expected), "{error} for {source}");
        }
        assert!(world.set_contact_hook(Some(ContactHook::new())).unwrap_err().to_string().contains("missing"));
        assert_jumps_through(&mut world)
    }

    #[long]
    fn hook_that_changes_nothing_leaves_a_pile_as_it_would_be(backend: Backend) -> Result<()> {
        let idle = "fn contact_hook(contact: ptr<function, ShingleHookContact>) {}";
        let run = |hook| {
            let mut world = builder(backend).pair_capacity(1).build()?;
            world.add_all(pile(8, 4))?;
            world.set_contact_hook(hook)?;
            world.step_by(20).and(world.states())
        };
        let (plain, hooked) = (run(None)?, run(Some(ContactHook::new().closure(|_| {}).wgsl(idle)))?);
        plain.iter().zip(hooked.iter()).for_each(|(a, b)| assert_near!(a.1.position, b.1.position, 1e-4));
        Ok(())
    }
);
