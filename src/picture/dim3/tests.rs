use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use glam::{Quat, Vec3, vec3};

use crate::picture::{BACKGROUND, Colouring, Painter, Picture};
use crate::{Body, Settings, Shape};

const SIDE: u32 = 100;

/// Ten pixels to a unit, from the front.
fn painter() -> Painter {
    let painter = Painter::new(&[], &Settings::default()).colouring(Colouring::Layer).size(SIDE, SIDE).unwrap();
    painter.region(Vec3::splat(-5.0), Vec3::splat(5.0)).unwrap().seen_from(Vec3::Z).unwrap()
}

fn paint(painter: &Painter, bodies: &[Body]) -> Picture {
    painter.paint(&(0..).zip(bodies.iter().copied()).collect::<Vec<_>>(), &[])
}

fn at(picture: &Picture, x: u32, y: u32) -> [u8; 3] {
    picture.pixels()[(y * SIDE + x) as usize]
}

fn pane() -> Body {
    let corners = [vec3(-3.0, -3.0, 0.0), vec3(3.0, -3.0, 0.0), vec3(3.0, 3.0, 0.0), vec3(-3.0, 3.0, 0.0)];
    Body::new(Shape::mesh(&corners, &[[0, 1, 2], [0, 3, 2]]).unwrap())
}

#[test]
fn each_shape_covers_its_silhouette() {
    let turned = |body: Body, angle| body.orientation(Quat::from_rotation_y(angle));
    for (body, area) in [
        (Body::sphere(4.0), 16.0 * PI),
        (turned(Body::cuboid(5.0, 6.0, 5.0), FRAC_PI_4), 30.0 * 2_f32.sqrt()),
        (Body::capsule(3.0, 3.0), 9.0 * PI + 18.0),
        (turned(Body::capsule(4.0, 3.0), FRAC_PI_2), 16.0 * PI),
        (pane(), 36.0),
    ] {
        let covered = paint(&painter(), &[body]).pixels().iter().filter(|&&pixel| pixel != BACKGROUND).count();
        // A pixel that is partly covered counts as whole.
        assert!((0.99..1.04).contains(&(covered as f32 / 100.0 / area)), "{body:?} covers {covered}");
    }
}

#[test]
fn nearer_sphere_hides_the_farther_and_is_lit_from_the_upper_left() {
    let (near, far) = (Body::sphere(3.0).at(0.0, 0.0, 2.0), Body::sphere(2.0).at(0.0, 0.0, -3.0).layer(2));
    let alone = paint(&painter(), &[near]);
    assert!(paint(&painter(), &[near, far]) == alone && paint(&painter(), &[far, near]) == alone);
    assert!(at(&alone, 38, 35)[2] > at(&alone, 62, 65)[2] + 60);
    let from_behind = painter().seen_from(Vec3::NEG_Z).unwrap();
    assert_eq!(at(&paint(&from_behind, &[near, far]), 50, 50), at(&paint(&from_behind, &[far]), 50, 50));
}

#[test]
fn mesh_and_near_wall_are_seen_through_evenly() {
    let (ball, wall) = (Body::sphere(1.0).at(0.0, 0.0, -2.0), Body::cuboid(1e6, 1e6, 1.0).fixed());
    let plain = at(&paint(&painter(), &[ball]), 50, 50);
    for screen in [pane(), wall] {
        let picture = paint(&painter(), &[ball, screen.at(0.0, 0.0, 3.0)]);
        let seen = at(&picture, 50, 50);
        assert!(seen != plain && (0..3).all(|channel| seen[channel].abs_diff(plain[channel]) < 20));
        assert!((22..35).all(|k| at(&picture, k, SIDE - 1 - k) == at(&picture, 25, 25)));
        assert_eq!(at(&paint(&painter(), &[ball, screen.at(0.0, 0.0, -4.0)]), 50, 50), plain);
    }
}

#[test]
fn cut_hides_what_is_on_the_cameras_side() {
    let kept = Body::sphere(2.0).at(0.0, 0.0, -0.5);
    let all = [kept, Body::sphere(3.0).at(1.0, 0.0, 0.5), pane().at(0.0, 0.0, 1.0)];
    for normal in [Vec3::Z, Vec3::NEG_Z] {
        assert!(paint(&painter().cut(Vec3::ZERO, normal).unwrap(), &all) == paint(&painter(), &[kept]));
    }
    assert!(painter().cut(Vec3::ZERO, Vec3::ZERO).is_err() && painter().seen_from(Vec3::NAN).is_err());
}
