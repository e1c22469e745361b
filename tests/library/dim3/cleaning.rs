//! A mesh's seams are closed, however a CAD program left them.

use shingle::glam::{Quat, Vec3, vec3};
use shingle::{Backend, Body, Result, Settings, Snapshot};

use super::meshes::{Triangle, mesh};
use crate::worlds::{builder, world_with};

/// At y = 0.
fn rectangle([left, right]: [f32; 2], [back, front]: [f32; 2]) -> [Triangle; 2] {
    [vec3(right, 0.0, back), vec3(left, 0.0, front)]
        .map(|third| [vec3(left, 0.0, back), vec3(right, 0.0, front), third])
}

/// Slides spheres fast along x, both ways, over a floor whose file has it turned and moved.
#[track_caller]
fn assert_smooth(floor: &[Triangle], turn: Quat, offset: Vec3) -> Result<()> {
    let mut world = world_with(Backend::Cpu, Settings::default())?;
    let floor = mesh(floor.iter().map(|triangle| triangle.map(|corner| turn * corner + offset)))?;
    let back = -(turn.inverse() * offset);
    world.add(floor.orientation(turn.inverse()).at(back.x, back.y, back.z).friction(0.0))?;
    let ball =
        |z, way: f32| Body::sphere(0.5).at(-7.8 * way, 0.5, z).velocity(30.0 * way, 0.0, 0.0).friction(0.0).group(1);
    let balls = world.add_all([-2.2, -0.7, 0.3, 1.0, 2.4].into_iter().flat_map(|z| [ball(z, 1.0), ball(z, -1.0)]))?;
    for step in 0..30 {
        world.step()?;
        for state in world.states_of(&balls)? {
            assert!(state.velocity.y < 0.05, "step {step} has {state:?}");
        }
    }
    Ok(())
}

#[test]
fn vertices_that_differ_in_their_last_digit_are_joined() -> Result<()> {
    for bits in (0..80).map(|k| 5.0_f32.to_bits() + k) {
        let [left, right] = [bits, bits + 1].map(f32::from_bits);
        let floor = [rectangle([-9.0, left], [-3.0, 3.0]), rectangle([right, 9.0], [-3.0, 3.0])];
        assert_smooth(floor.as_flattened(), Quat::IDENTITY, Vec3::ZERO)?;
    }
    Ok(())
}

/// Strips from x = 0 to `side`, between these places along z.
fn strips(side: f32, places: &[f32]) -> Vec<Triangle> {
    places.windows(2).flat_map(|pair| rectangle([0.0, side], [pair[0], pair[1]])).collect()
}

#[test]
fn t_junctions_have_no_bump_whether_bare_or_closed_by_empty_triangles() -> Result<()> {
    let (whole, chain) = (&[-3.0, 3.0][..], &[-3.0, -1.0, 1.0, 2.0, 3.0][..]);
    for (left, right, lines) in [
        (whole, &[-3.0, 1.0, 3.0][..], &[[-3.0, 1.0, 3.0]][..]),
        (whole, chain, &[[-3.0, -1.0, 3.0], [-1.0, 1.0, 2.0], [-1.0, 2.0, 3.0]]),
        (whole, chain, &[]),
        (&[-3.0, -2.0, 0.0, 1.5, 3.0], chain, &[]),
    ] {
        let lines = lines.iter().map(|line| line.map(|z| z * Vec3::Z)).collect();
        let floor = [strips(-9.0, left), strips(9.0, right), lines].concat();
        assert_smooth(&floor, Quat::IDENTITY, Vec3::ZERO)?;
        // Rounding gives the empty triangles some area here.
        assert_smooth(&floor, Quat::from_axis_angle(vec3(2.0, 3.0, 6.0) / 7.0, 0.7), vec3(170.0, -90.0, 40.0))?;
    }
    Ok(())
}

#[test]
fn triangle_with_a_junction_on_every_edge_is_cut_and_restores_alike() -> Result<()> {
    let corners = [vec3(-4.0, 0.0, -2.0), vec3(4.0, 0.0, -2.0), vec3(0.0, 0.0, 4.0)];
    let flaps = (0..3).flat_map(|k| {
        let [a, b] = [corners[k], corners[(k + 1) % 3]];
        [a, b].map(|end| [end, a.midpoint(b), a + b])
    });
    let floor = mesh(flaps.chain([corners]))?;
    assert_eq!(floor.get_shape().triangle_count(), 6 + 4);

    let mut world = world_with(Backend::Cpu, Settings::default())?;
    world.add_all([floor, Body::sphere(0.5).at(0.0, 0.5, 0.0).velocity(3.0, 0.0, 1.0)])?;
    world.step_by(10)?;
    let mut restored = builder(Backend::Cpu).restore(&Snapshot::from_bytes(&world.snapshot()?.to_bytes())?)?;
    world.step_by(40)?;
    restored.step_by(40)?;
    assert!(world.snapshot()?.to_bytes() == restored.snapshot()?.to_bytes());
    Ok(())
}
