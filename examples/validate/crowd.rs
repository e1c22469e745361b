//! Ten thousand discs steer toward one point, and are not crushed.

use shingle::glam::{Vec2, vec2};
use shingle::{Backend, Body, Result, Settings, World};

use crate::Finding;

const SIDE: i32 = 100;
const SPEED: f32 = 3.0;
const ACCELERATION: f32 = 10.0;
const DENSEST: f32 = 0.92;

pub fn study(backend: Backend) -> Result<Finding> {
    let mut world = World::builder().backend(backend).settings(Settings::default().gravity(Vec2::ZERO)).build()?;
    let place =
        |k: i32| 1.2 * vec2((k % SIDE - SIDE / 2) as f32 + 0.3 * (k / SIDE % 2) as f32, (k / SIDE - SIDE / 2) as f32);
    let disc = |k| Body::circle(0.5).at(place(k).x, place(k).y).max_acceleration(ACCELERATION);
    world.add_all((0..SIDE * SIDE).map(disc))?;
    let mut densest = 0.0f32;
    println!("step  area fraction of the innermost 1,000  of 5,000");
    for step in 1..=1200 {
        let states = world.states()?;
        for (body, state) in states.iter() {
            world.set_target_velocity(body, -SPEED * state.position.normalize_or_zero())?;
        }
        world.step()?;
        let mut radii: Vec<f32> = states.iter().map(|(_, state)| state.position.length()).collect();
        radii.sort_by(f32::total_cmp);
        let [inner, half] = [1000, 5000].map(|discs| 0.25 * discs as f32 / (radii[discs] * radii[discs]));
        densest = densest.max(inner).max(half);
        if step % 200 == 0 {
            println!("{step:4}  {inner:36.3}  {half:8.3}");
        }
    }
    println!("the greatest at any step is {densest:.3}");
    Ok(Finding { within_tolerance: Some(densest < DENSEST), plot: None })
}
