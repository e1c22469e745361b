//! Platforms, conveyors, groups and the contact hook.

use crate::game::*;
use crate::refusals::assert_refused;

/// Throws a ball at the ground from above, and says whether it went through.
fn passes(game: &mut Game, ball: Entity) -> bool {
    game.entity(ball).insert((at(0.0, 1.0), moving(0.0, -16.0)));
    game.see(12);
    game.position(ball).y < 0.0
}

fn ignoring(tag: u32) -> PhysicsHook {
    let wgsl = format!(
        "fn contact_hook(contact: ptr<function, ShingleHookContact>) {{
            (*contact).enabled &= (*contact).tag_a.x != {tag}u && (*contact).tag_b.x != {tag}u;
        }}"
    );
    let hook = ContactHook::new().wgsl(wgsl);
    PhysicsHook(hook.closure(move |contact| contact.enabled &= ![contact.tag_a, contact.tag_b].contains(&tag.into())))
}

on_both_backends! {
    fn a_ball_jumps_through_a_platform_and_rides_it(game) {
        game.app.insert_resource(Gravity(xy(0.0, -40.0)));
        let belt = block(100.0, 1.0).one_way(Vector::Y).surface_speed(2.0).friction(1.0);
        let belt = game.spawn((RigidBody::fixed(), belt, at(0.0, -0.5)));
        let ball = game.spawn((RigidBody::dynamic().lock_rotation(), round(0.5), at(0.0, -2.0), moving(0.0, 16.0)));
        game.see(64);
        assert!((game.position(ball).y - 0.5).abs() < 0.03);
        assert_near!(game.velocity(ball), xy(2.0, 0.0), 0.05);
        game.edit::<Collider>(belt).surface_speed = -1.0;
        game.see(32);
        assert_near!(game.velocity(ball), xy(-1.0, 0.0), 0.05);
    }

    fn groups_and_sides_can_be_changed(game) {
        let (ground, ball) = (game.spawn(ground()), game.spawn((RigidBody::dynamic(), round(0.5).group(3))));
        assert!(!passes(game, ball));
        game.edit::<Collider>(ground).group = 3;
        assert!(passes(game, ball));
        game.edit::<Collider>(ball).group = u32::MAX;
        assert_refused(game, Some(ball), "group");
        game.edit::<Collider>(ball).group = 0;
        game.edit::<Collider>(ground).one_way = Vector::NEG_Y;
        assert!(passes(game, ball));
        game.edit::<Collider>(ground).one_way = Vector::ZERO;
        assert!(!passes(game, ball));
    }

    fn a_hook_is_set_replaced_refused_and_removed(game) {
        game.spawn(ground());
        let ball = game.spawn((RigidBody::dynamic(), round(0.5).tag(7)));
        game.app.insert_resource(ignoring(7));
        assert!(passes(game, ball));
        game.app.insert_resource(ignoring(8));
        assert!(!passes(game, ball));
        game.edit::<Collider>(ball).tag = 8;
        game.app.insert_resource(PhysicsHook(ignoring(9).0.wgsl("\n\nfn contact_hook(@) {}")));
        assert_refused(game, None, "line 3");
        assert!(passes(game, ball));
        game.app.world_mut().remove_resource::<PhysicsHook>();
        assert!(!passes(game, ball));
    }
}
