//! Boxes, capsules, compounds and meshes, queries of them, and characters.

use std::f32::consts::FRAC_PI_2;

use bevy_ecs::system::RunSystemOnce;
use bevy_shingle::shingle::glam::{Quat, Vec3, vec3};
use bevy_shingle::shingle::{Nearest, Part, Shape, ShapeCast};

use super::{assert_turned, placed};
use crate::game::*;
use crate::refusals::assert_refused;

on_both_backends! {
    fn each_shape_rests_on_a_mesh_with_its_origin_at_its_entity(game) {
        game.app.insert_resource(Gravity(xy(0.0, -9.8)));
        game.spawn((RigidBody::fixed(), sheet()));
        let parts = [0.0, 1.0].map(|z| Part::new(Shape::cuboid(1.0, 1.0, 1.0)).at(0.0, 0.5, z));
        let compound = Collider::new(Shape::compound(&parts).unwrap());
        let cases = [
            (Collider::cuboid(1.0, 2.0, 0.6), vec3(-4.0, 0.3, 2.0), Quat::from_rotation_x(FRAC_PI_2)),
            (Collider::capsule(0.25, 1.0), vec3(0.0, 0.25, -3.0), Quat::from_rotation_y(1.0)),
            (compound, vec3(4.0, 0.0, 1.0), Quat::from_rotation_y(2.0)),
        ];
        let bodies = cases.map(|(shape, rest, turn)| game.spawn((RigidBody::dynamic(), shape, placed(rest + 0.1 * Vec3::Y, turn))));
        game.see(40);
        for (body, (_, rest, turn)) in bodies.into_iter().zip(cases) {
            assert_near!(game.translation(body), rest, 0.01);
            assert_turned(game.rotation(body), turn, 0.01);
        }
    }

    fn a_dynamic_mesh_is_refused(game) {
        let mesh = game.spawn((RigidBody::dynamic(), sheet()));
        assert_refused(game, Some(mesh), "static or kinematic for a mesh");
    }

    fn a_platform_is_solid_on_its_z_side_alone(game) {
        game.spawn((RigidBody::fixed(), Collider::cuboid(20.0, 20.0, 1.0).one_way(Vec3::Z)));
        let thrown = [(-3.0, 1.0), (3.0, -1.0)].map(|(x, side)| {
            game.spawn((ball(), Transform::from_xyz(x, 0.0, 2.0 * side), Velocity::new(0.0, 0.0, -16.0 * side)))
        });
        game.see(16);
        assert_near!(game.position(thrown[0]), vec3(-3.0, 0.0, 1.0), 0.02);
        assert_near!(game.position(thrown[1]), vec3(3.0, 0.0, 2.0), 0.02);
    }

    fn every_query_sees_a_box_as_its_transform_turns_it(game) {
        let along_z = placed(5.0 * Vec3::Z, Quat::from_rotation_y(FRAC_PI_2));
        let beam = game.spawn((RigidBody::fixed(), Collider::cuboid(4.0, 1.0, 1.0), along_z));
        game.run(1);
        let ask = move |mut space: SpatialQuery| {
            let ray = Ray::new(Vec3::ZERO, Vec3::Z, 10.0);
            let hits = [
                (space.cast_ray(ray).unwrap(), 3.0),
                (space.cast_shapes(&[ShapeCast::new(Shape::sphere(0.5), ray)]).unwrap()[0], 2.5),
                (space.nearest_points(&[Nearest::new(Vec3::Z, 10.0)]).unwrap()[0], 2.0),
            ];
            for (hit, distance) in hits.map(|(hit, distance)| (hit.unwrap(), distance)) {
                assert!(hit.entity == beam && (hit.distance - distance).abs() < 0.01, "{hit:?}");
                assert_near!(hit.point, 3.0 * Vec3::Z, 0.01);
            }
            space.overlaps(&[Region::sphere(7.0 * Vec3::Z, 0.1), Region::sphere(vec3(1.5, 0.0, 5.0), 0.1)]).unwrap()
        };
        assert_eq!(game.app.world_mut().run_system_once(ask).unwrap(), [vec![beam], vec![]]);
    }

    fn an_upright_character_slides_along_a_wall(game) {
        game.app.insert_resource(Gravity(xy(0.0, -9.8)));
        let floor = game.spawn((RigidBody::fixed(), sheet()));
        let wall = game.spawn((RigidBody::fixed(), Collider::cuboid(18.0, 4.0, 1.0), Transform::from_xyz(0.0, 2.0, 1.5)));
        let upright = placed(0.8 * Vec3::Y, Quat::from_rotation_z(FRAC_PI_2));
        let walker = game.spawn((CharacterController::default(), Collider::capsule(0.3, 1.0), upright));
        for _ in 0..32 + game.lag() {
            game.edit::<CharacterController>(walker).velocity = vec3(2.0, -1.0, 4.0);
            game.run(1);
            assert_eq!(game.get::<Footing>(walker).ground, Some(floor));
        }
        assert_eq!(game.get::<Footing>(walker).blocked_by[0].0, wall);
        assert_near!(game.position(walker), vec3(1.0, 0.8, 0.7), 0.02);
    }
}
