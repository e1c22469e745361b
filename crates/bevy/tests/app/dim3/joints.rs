//! Each kind of joint, out of the xy plane.

use bevy_shingle::shingle::glam::{Quat, Vec3, vec3};

use super::{OBLIQUE, assert_turned, placed};
use crate::game::*;
use crate::refusals::assert_refused;

on_both_backends! {
    fn a_hinge_turns_about_its_axis_up_to_its_limit(game) {
        let door = game.spawn((ball(), Torque(Vec3::X)));
        let hinge = game.spawn(Joint::hinge(door, Vec3::ZERO, OBLIQUE).motor(4.0, 10.0).limits(0.0, 1.0));
        game.see(40);
        assert_turned(game.rotation(door), Quat::from_axis_angle(OBLIQUE, 1.0), 0.01);
        assert!((game.get::<JointState>(hinge).position() - 1.0).abs() < 0.02);
    }

    fn a_ball_joint_holds_its_pivot_and_takes_no_motor(game) {
        game.app.insert_resource(Gravity(90.0 * OBLIQUE));
        let bob = game.spawn((RigidBody::dynamic().damping(18.0).angular_damping(18.0), round(0.5), at(0.0, -1.0)));
        let joint = game.spawn(Joint::ball(bob, Vec3::ZERO).at(Vec3::Y, Vec3::ZERO));
        game.see(100);
        assert_near!(game.position(bob), OBLIQUE, 0.02);
        assert_near!(game.rotation(bob) * Vec3::Y, -OBLIQUE, 0.02);
        game.edit::<Joint>(joint).motor_max = 1.0;
        assert_refused(game, Some(joint), "ball joint");
    }

    fn a_slider_keeps_the_motion_along_its_axis(game) {
        let bead = game.spawn((ball(), Velocity::new(0.0, 0.0, 7.0), AngularVelocity::new(Vec3::ONE)));
        game.spawn(Joint::slider(bead, Vec3::ZERO, OBLIQUE));
        game.see(20);
        assert_near!(game.velocity(bead), 6.0 * OBLIQUE, 0.01);
        assert_turned(game.rotation(bead), Quat::IDENTITY, 0.01);
    }

    fn a_weld_holds_at_its_orientation(game) {
        game.app.insert_resource(Gravity(xy(0.0, -10.0)));
        let (frame, turn) = (Quat::from_rotation_y(1.0), Quat::from_axis_angle(OBLIQUE, 2.0));
        let post = game.spawn((RigidBody::fixed(), round(0.1), placed(Vec3::ZERO, frame)));
        let sign = game.spawn((ball(), placed(frame * Vec3::Z, frame * turn)));
        game.spawn(Joint::weld(sign, post).at(Vec3::ZERO, Vec3::Z).orientation(turn));
        game.see(30);
        assert_near!(game.position(sign), frame * Vec3::Z, 0.01);
        assert_turned(game.rotation(sign), frame * turn, 0.01);
    }

    fn a_link_pulls_at_an_end_off_the_plane(game) {
        game.app.insert_resource(Gravity(xy(0.0, -90.0)));
        let body = game.spawn((RigidBody::dynamic().damping(15.0).angular_damping(15.0), round(0.5), at(0.0, -1.5)));
        game.spawn(Link::rod(body, Vec3::ZERO, 1.0).at(vec3(0.0, 0.4, 0.3), Vec3::ZERO));
        game.see(70);
        assert_near!(game.rotation(body) * vec3(0.0, 0.8, 0.6), Vec3::Y, 0.02);
    }
}
