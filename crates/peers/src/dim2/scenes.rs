//! The scenes of the plane.

use std::f32::consts::TAU;

use anyhow::Result;
use shingle::glam::{Vec2, vec2};
use shingle::{Body, Kind, Settings, Shape};

use super::Setup;

pub fn setup(name: &str, count: usize) -> Result<Setup> {
    match name {
        "column" => column(count),
        "pyramid" => Ok(Setup { stands: true, ..Setup::builtin(name, count)? }),
        "pyramids" => pyramids(count),
        "tumbler" => tumbler(count),
        _ => Setup::builtin(name, count),
    }
}

/// Pyramids with ten boxes in the base, side by side on one floor.
fn pyramids(count: usize) -> Result<Setup> {
    const BOXES: usize = 55;
    const PITCH: f32 = 12.0;
    let (mut setup, copies) = (setup("pyramid", BOXES)?, count.div_ceil(BOXES));
    let (one, width) = (setup.bodies[..BOXES].to_vec(), PITCH * copies as f32);
    let floor = setup.bodies[BOXES].shape(Shape::rect(width + 40.0, 10.0));
    let shifted = |copy: usize| {
        let shift = PITCH * (copy as f32 + 0.5) - 0.5 * width;
        one.iter().map(move |body| body.at(body.get_position().x + shift, body.get_position().y))
    };
    setup.bodies = (0..copies).flat_map(shifted).chain([floor]).collect();
    Ok(setup)
}

/// Discs, boxes, capsules and pentagons by turns, in a square chain that turns.
fn tumbler(count: usize) -> Result<Setup> {
    const PITCH: f32 = 0.3;
    let pentagon = [0u8, 1, 2, 3, 4].map(|k| 0.14 * Vec2::from_angle(TAU * f32::from(k) / 5.0));
    let shapes =
        [Shape::circle(0.125), Shape::rect(0.25, 0.25), Shape::capsule(0.08, 0.12), Shape::polygon(&pentagon)?];
    let columns = count.isqrt() | 1;
    let half = 0.6 * PITCH * (columns + 4) as f32;
    let body = |k: usize| {
        let at = PITCH * (vec2((k % columns) as f32, (k / columns) as f32) - 0.5 * columns as f32);
        Body::new(shapes[k % shapes.len()]).at(at.x, at.y).density(1.0).friction(0.3)
    };
    // Clockwise, since Box2D's chains are solid only on their right.
    let square = Shape::closed_chain(&[vec2(-half, -half), vec2(-half, half), vec2(half, half), vec2(half, -half)])?;
    let vessel = Body::new(square).friction(0.3).kinematic().omega(0.4);
    Ok(Setup::new(Settings::default().rotation(true), (0..count).map(body).chain([vessel]).collect()))
}

/// The pile's discs, 1,000 rows deep. The walls are smooth, so that the floor carries all the weight.
fn column(count: usize) -> Result<Setup> {
    const COLUMN_ROWS: usize = 1000;
    const SPACING: f32 = 1.25;
    let mut setup = Setup::builtin("pile", count)?;
    setup.bodies.retain(|body| body.get_kind() == Kind::Dynamic);
    let columns = count.div_ceil(COLUMN_ROWS);
    for (k, disc) in setup.bodies.iter_mut().enumerate() {
        let (column, row) = ((k % columns) as f32, (k / columns) as f32);
        *disc = disc.at(SPACING * (column + 0.5 + 0.5 * (row % 2.0)), SPACING * (row + 0.5));
    }
    let (width, height) = (SPACING * (columns as f32 + 0.5), 2.0 * SPACING * COLUMN_ROWS as f32);
    setup.bodies.push(Body::rect(width + 20.0, 10.0).at(width / 2.0, -5.0).fixed().friction(0.3));
    setup
        .bodies
        .extend([-5.0, width + 5.0].map(|x| Body::rect(10.0, height).at(x, height / 2.0).fixed().friction(0.0)));
    Ok(setup)
}
