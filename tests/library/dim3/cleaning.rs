//! A mesh's seams are closed, however a CAD program left them.

use shingle::glam::{Quat, Vec3, vec3};
use shingle::{Backend, Body, Result, Settings};

use super::meshes::{Triangle, mesh};
use crate::worlds::world_with;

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
