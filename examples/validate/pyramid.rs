//! A pyramid of unit boxes that can turn stands for a minute at the default settings.

use shingle::glam::Vec2;
use shingle::{Backend, Body, BodyId, Result, Settings, World};

use crate::Finding;

const BASE: u32 = 100;
const SECONDS: u32 = 60;
/// The sag of its top in Box2D 3.2, in metres.
const BOX2D_SAG: f32 = 0.72;
/// A box that has moved this far sideways, in metres, has lost its place.
const SLIP: f32 = 0.25;

/// Adds a floor, and rows of touching boxes of mass 1 that each have one fewer than the row below.
pub fn build(world: &mut World, base: u32, rows: u32) -> Result<Vec<BodyId>> {
    world.add(Body::rect(4.0 * base as f32, 4.0).at(0.0, -2.0).fixed().friction(0.6))?;
    let block = |row: u32, k: u32| {
        Body::rect(1.0, 1.0).at(k as f32 - 0.5 * (base - row - 1) as f32, 0.5 + row as f32).friction(0.6)
    };
    world.add_all((0..rows).flat_map(|row| (0..base - row).map(move |k| block(row, k))))
}

/// The top's sag at the end, and the farthest that any box has gone sideways.
fn measure(backend: Backend, base: u32, seconds: u32) -> Result<(f32, f32)> {
    let mut world = World::builder().backend(backend).settings(Settings::default().rotation(true)).build()?;
    let boxes = build(&mut world, base, base)?;
    let starts = world.states_of(&boxes)?;
    println!("{} boxes, {} passes", boxes.len(), world.passes());
    println!("seconds  top's sag  top's drift  greatest drift  top speed");
    let (mut top, mut slip) = (Vec2::ZERO, 0.0);
    for sixth in 1..=6 {
        world.step_by(10 * seconds)?;
        let states = world.states_of(&boxes)?;
        let shifts: Vec<_> = states.iter().zip(&starts).map(|(now, start)| now.position - start.position).collect();
        (top, slip) = (shifts[shifts.len() - 1], shifts.iter().map(|shift| shift.x.abs()).fold(slip, f32::max));
        let speed = states.iter().map(|state| state.velocity.length()).fold(0.0, f32::max);
        println!("{:7}  {:9.4}  {:11.4}  {slip:14.4}  {speed:9.4}", sixth * seconds / 6, -top.y, top.x);
    }
    Ok((-top.y, slip))
}

pub fn study(backend: Backend) -> Result<Finding> {
    let (sag, slip) = measure(backend, BASE, SECONDS)?;
    println!("sag: measured {sag:.3} m, Box2D {BOX2D_SAG} m");
    Ok(Finding { within_tolerance: Some(sag <= BOX2D_SAG && slip < SLIP), plot: None })
}

/// Sag goes as the square of the height. 24 rows are the fewest that are well past a small island.
#[test]
fn pyramid_of_300_boxes_sags_less_than_its_share() -> Result<()> {
    for backend in [Backend::Cpu, Backend::Gpu] {
        let (sag, slip) = measure(backend, 24, 3)?;
        assert!(sag < BOX2D_SAG * 0.24 * 0.24 && slip < 0.01, "{backend:?}: it sags {sag} and slips {slip}");
    }
    Ok(())
}
