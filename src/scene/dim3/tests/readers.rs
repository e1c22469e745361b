use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec3, vec3};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{numbered, read};
use crate::scene::linking::stand_in;
use crate::scene::{Scene, outline, read_columns, write_bodies, write_columns};
use crate::{Body, Joint, Kind, Link, Oscillation, Part, Shape};

fn through_a_table(bodies: &[Body]) -> Vec<Body> {
    let mut table = Vec::new();
    write_bodies(&mut table, &numbered(bodies)).unwrap();
    Scene::from_csv(str::from_utf8(&table).unwrap(), "bodies.csv").unwrap().bodies
}

#[test]
fn dimensions_follow_from_the_world_or_a_z_column() {
    for (text, name, ignored, expected) in [
        ("[world]\ndimensions = 3", "a.TOML", &[][..], 3),
        ("# dimensions = 3\n[world]", "a.toml", &[], 2),
        ("\u{feff}Depths of z\nX;Y; Z \n1;2;3", "a.csv", &[], 3),
        ("# x y z\n1 2 3", "a.txt", &[], 3),
        ("x,y,z\n1,2,3", "a.csv", &["Z"], 2),
        ("x,y,size\n1,2,3", "a.csv", &[], 2),
    ] {
        assert_eq!(Scene::dimensions_of(text, name, ignored).unwrap(), expected, "{text}");
    }
    assert!(Scene::dimensions_of("world.dimensions = 4", "a.toml", &[]).unwrap_err().to_string().contains("2 or 3"));
    assert!(Scene::from_toml("[[body]]\nradius = 1", "a.toml").unwrap_err().to_string().contains("dimensions = 3"));
}

#[test]
fn angle_in_a_table_points_to_the_quaternion() {
    let message = Scene::from_csv("z,radius,Angle\n0,1,1", "a.csv").unwrap_err().to_string();
    assert!(message.contains("in 3D, use the quaternion qx"), "{message}");
}

#[test]
fn angle_about_an_axis_turns_anticlockwise_in_every_entry() {
    let turn = format!("angle = {FRAC_PI_2}, axis = [0, 0, 2]");
    let scene = read(&format!(
        "body = [{{ radius = 1, {turn} }}, {{ parts = [{{ width = 4, height = 1, depth = 2, {turn} }}] }}]\n\
         wall = {{ from = [0, 0, 0], to = [0, 0, 0], radius = 1, {turn} }}\n\
         fill = {{ from = [0, 0, 0], to = [1, 4, 2], width = 4, height = 1, depth = 2, {turn} }}"
    ));
    let [ball, compound, wall, filled] = scene.unwrap().bodies[..] else { panic!("not four bodies") };
    assert!([ball, wall, filled].iter().all(|body| (body.orientation * Vec3::X).abs_diff_eq(Vec3::Y, 1e-6)));
    assert!(compound.shape.half_extent().abs_diff_eq(vec3(0.5, 2.0, 1.0), 1e-6));
}

#[test]
fn links_and_joints_take_three_numbers() {
    let scene = read(
        "body = [{ radius = 1, angle = 1.5707964, axis = [0, 1, 0] }, { radius = 1, z = 4 }]\n\
         link = { a = 0, b = 1, at_a = [1, 0, 0] }\n\
         joint = [{ kind = 'ball', a = 0, at = [1, 2, 3] }, { kind = 'hinge', a = 0, b = 1, axis = [0, 0, 1], limits = [-1, 2] }]",
    );
    let (scene, [a, b]) = (scene.unwrap(), [0, 1].map(stand_in));
    assert_eq!(scene.links, [Link::rod(a, b, 5.0).at_a(1.0, 0.0, 0.0)]);
    assert_eq!(scene.joints, [Joint::ball(a, None).at(1.0, 2.0, 3.0), Joint::hinge(a, b, Vec3::Z).limits(-1.0, 2.0)]);
}

#[test]
fn mesh_that_moves_needs_its_kind() {
    for motion in ["vx", "wy", "az"] {
        let body = format!(
            "[[body]]\nmesh = {{ vertices = {:?}, triangles = [[0, 1, 2]] }}\n{motion} = 1\n",
            Vec3::AXES.map(|axis| axis.to_array())
        );
        assert!(read(&body).unwrap_err().to_string().contains("kind = \"kinematic\""));
        assert!(["kinematic", "static"].iter().all(|kind| read(&format!("{body}kind = '{kind}'")).is_ok()));
    }
}

#[test]
fn faults_are_named_with_their_line() {
    let fill = "[[fill]]\nfrom = [0, 0, 0]\nto = [9, 9, 9]\n";
    for (text, expected) in [
        ("world.gravity = [0, -9.8]", "line 2: gravity is a list of 2; it must be three numbers"),
        ("[[body]]\nwidth = 1\nheight = 1", "line 2: depth is missing"),
        ("[[body]]\nradius = 1\nangle = 1", "line 2: axis is missing"),
        ("[[body]]\nradius = 1\naxis = [1, 0, 0]", "line 2: angle is missing"),
        ("[[body]]\nradius = 1\nangle = 1\naxis = [0, 0, 0]", "line 5: axis is [0, 0, 0]"),
        (
            "[[body]]\nradius = 1\nangle = 1\naxis = [1, 0, 0]\nqx = 1\nqw = 0",
            "line 4: angle is 1; it must be left out",
        ),
        ("[[body]]\nradius = 1\nqx = 1", "of length 1"),
        ("[[body]]\nradius = 1\nscale = 2", "line 4: scale is 2; it must be left out"),
        ("[[body]]\nmesh = 'a.stl'\nscale = 0", "line 4: scale is 0"),
        ("[[body]]\nx = 1\nmesh = 'absent.stl'", "line 4: absent.stl: cannot read"),
        ("[[body]]\nmesh = 'part.step'", "line 3: part.step: a mesh is a .stl or a .obj file"),
        ("[[body]]\nomega = 1", "line 3: unknown key \"omega\" (in 3D, use wx, wy and wz)"),
        ("[[body]]\nchain = []", "(in 3D, use mesh)"),
        ("[[body]]\npoints = []", "there are no convex hulls"),
        ("[[body]]\nmesh = 3", "line 3: mesh is something else"),
        ("[[body]]\nmesh = { vertices = [[0, 0, 0]], triangles = [[0, 1, 2]] }", "line 3: mesh is given vertex 1"),
        ("[[body]]\nradius = 1\n[[joint]]\nkind = 'hinge'\na = 0", "line 4: axis is missing"),
        ("[[body]]\nradius = 1\n[[joint]]\nkind = 'wheel'\na = 0", "hinge, slider, weld or ball"),
        (&format!("{fill}mesh = 'a.stl'"), "line 5: mesh is 'a.stl'; it must be in a [[body]] of its own"),
        (&format!("{fill}radius = 1\ncount = 65"), "line 6: count is 65; it must be at most 64"),
        (&format!("{fill}radius = 5"), "the region is 9 by 9 by 9; it must be at least 10 by 10 by 10"),
        (&format!("{fill}radius = 1e-9"), "bodies are needed, but the limit is"),
    ] {
        let message = read(text).unwrap_err().to_string();
        assert!(message.contains(expected), "{text:?} gave: {message}");
    }
}

prop_compose! {
    fn any_body()(
        vectors in prop::array::uniform8(prop::array::uniform3(-1e3_f32..1e3).prop_map(Vec3::from)),
        [a, b, c] in prop::array::uniform3(1e-2_f32..1.0),
        shape in 0..5_usize,
        kind in prop::sample::select(&[Kind::Dynamic, Kind::Kinematic, Kind::Static]),
    ) -> Body {
        let [position, velocity, acceleration, one_way, target_velocity, amplitude, omega, turn] = vectors;
        let orientation = Quat::from_scaled_axis(turn);
        let parts = [Part::new(Shape::cuboid(a, b, c)).at(a, b, c).orientation(orientation), Part::new(Shape::sphere(b))];
        let mesh = Shape::mesh(&[a * Vec3::X, b * Vec3::Y, c * Vec3::Z], &[[0, 1, 2]]).unwrap();
        let shape = [Shape::sphere(a), Shape::cuboid(a, b, c), Shape::capsule(a, b), Shape::compound(&parts).unwrap(), mesh][shape];
        let kind = if shape == mesh { Kind::Kinematic } else { kind };
        Body {
            position,
            velocity,
            acceleration,
            one_way,
            target_velocity,
            oscillation: (kind == Kind::Kinematic).then(|| Oscillation::new(amplitude, a)),
            ..Body::new(shape).kind(kind).mass(a).orientation(orientation).omega(omega).rolling_friction(b).twisting_friction(c)
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn tables_and_arrays_read_back_exactly(bodies in prop::collection::vec(any_body(), 0..5)) {
        prop_assert_eq!(&through_a_table(&bodies), &bodies);
        prop_assert_eq!(&read_columns(bodies.len(), &write_columns(&bodies)).unwrap(), &bodies);
    }

    #[test]
    fn fill_holds_any_count_inside_and_apart(size in prop::array::uniform3(1..6_u8), share in 0.0..=1.0_f32) {
        let size = Vec3::from(size.map(f32::from));
        let count = (share * size.element_product()).round() as usize;
        let bodies = read(&format!("fill = {{ from = [0, 0, 0], to = {size}, radius = 0.5, count = {count} }}")).unwrap().bodies;
        prop_assert_eq!(bodies.len(), count);
        for (index, body) in bodies.iter().enumerate() {
            prop_assert!(body.position.min(size - body.position).min_element() > 0.4999);
            prop_assert!(bodies[..index].iter().all(|other| body.position.distance(other.position) > 0.9999));
        }
    }

    #[test]
    fn filled_bodies_are_inside_and_apart_at_any_turn(shape in 0..3_usize, has_axis: bool, seed: u32) {
        let shape = ["width = [1, 2], height = 1, depth = 0.3", "radius = 0.3, length = 2", "parts = [{ radius = 0.5, z = 3 }, { radius = 0.5, z = 2 }]"][shape];
        let axis = if has_axis { ", axis = [0, 1, 0]" } else { "" };
        let entry = format!("fill = {{ from = [-3, -3, -3], to = [3, 3, 3], {shape}, angle = [-3, 3], seed = {seed}{axis} }}");
        let bodies = read(&entry).unwrap().bodies;
        prop_assert_eq!(bodies.len(), 8);
        prop_assert_eq!(bodies.iter().all(|body| (body.orientation * Vec3::Y).abs_diff_eq(Vec3::Y, 1e-5)), has_axis);
        for (index, body) in bodies.iter().enumerate() {
            prop_assert!(body.shape.bounds(body.orientation).iter().all(|&corner| (body.position + corner).abs().max_element() < 3.0001));
            prop_assert!(outline::meet(body, body, Vec3::splat(0.1)));
            prop_assert!(!bodies[..index].iter().any(|other| outline::meet(body, other, other.position - body.position)));
        }
    }
}
