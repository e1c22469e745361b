//! Joints and steering follow their components.

use crate::game::*;

on_both_backends! {
    with bevy_shingle::shingle::Settings::default().rotation(true);

    fn a_motor_changes_in_place_and_a_joint_breaks(game) {
        let wheel = game.spawn((ball(), at(1.0, 2.0)));
        let hinge = game.spawn(pin(wheel, xy(1.0, 2.0)).motor(3.0, 100.0));
        game.see(20);
        let handle = |game: &Game| game.simulation().world().joints().next().map(|(id, _)| id);
        let before = handle(game);
        game.edit::<Joint>(hinge).motor_speed = -1.0;
        game.see(10);
        assert!(before.is_some() && handle(game) == before);
        let position = game.get::<JointState>(hinge).position();
        assert_near!(xy(game.omega(wheel), position), xy(-1.0, game.angle(wheel)), 0.001);

        let joint = *game.get::<Joint>(hinge);
        game.entity(hinge).insert(joint.motor(50.0, 100.0).break_torque(5.0));
        game.see(3);
        assert_eq!(game.take::<JointBroke>().iter().map(|broke| broke.joint).collect::<Vec<_>>(), [hinge]);
        assert!(game.get::<JointState>(hinge).is_broken() && handle(game).is_none());
    }

    fn a_link_pulls_at_its_end(game) {
        game.app.insert_resource(Gravity(xy(0.0, -10.0)));
        let body = game.spawn((RigidBody::dynamic().damping(5.0).angular_damping(5.0), round(0.5), at(0.0, -1.5)));
        game.spawn(Link::rod(body, Vector::ZERO, 1.0).at(xy(0.3, 0.4), Vector::ZERO));
        game.see(200);
        assert_near!(xy(game.angle(body), game.position(body).y), xy(0.75f32.atan(), -1.5), 0.02);
    }

    fn a_body_steers_toward_its_target(game) {
        let body = game.spawn((RigidBody::dynamic().max_acceleration(100.0), round(0.5)));
        for target in [xy(3.0, 0.0), xy(-1.0, 2.0)] {
            game.edit::<RigidBody>(body).target_velocity = target;
            game.see(10);
            assert_near!(game.velocity(body), target, 0.001);
        }
    }
}
