//! The angle of repose of discs, against LAMMPS (22 Jul 2025, `pair_style granular`, Hertz contacts, five seeds).
//!
//! Discs settle behind a gate on a floor of fixed discs. Then the gate opens, and they drain over the floor's end.

use shingle::glam::{DVec2, vec2};
use shingle::{Backend, Body, ContactLaw, Result, Settings, World};

use crate::Finding;
use crate::grains::{self, PITCH};

/// Each rolling friction, with LAMMPS's angle in degrees and the discs that it has left.
const REFERENCE: [(f32, f64, u32); 2] = [(0.0, 19.8, 379), (0.1, 25.0, 452)];
/// In degrees, for the mean over the seeds: with rigid contacts, and with LAMMPS's own.
const TOLERANCES: [f64; 2] = [3.0, 2.5];
const SEEDS: u64 = 5;

const SIDE: u32 = 32;
const WIDTH: f32 = SIDE as f32 * PITCH;
const SETTLING_STEPS: u32 = 360;
const DRAINING_STEPS: u32 = 3240;
const STEPS_PER_BATCH: u32 = 30;
/// Discs below this height are removed.
const SINK: f32 = -3.0;

/// The slope, in degrees, of the line fitted to the highest point in each of 16 strips from x = 4 to 36.
fn angle_of(discs: &[Body]) -> f64 {
    let top_near = |middle: f32| {
        let strip = discs.iter().filter(|disc| (disc.get_position().x - middle).abs() <= 1.0);
        let top = strip.map(|disc| disc.get_position().y + disc.get_shape().half_extent().y).fold(0.0, f32::max);
        vec2(middle, top).as_dvec2()
    };
    let tops: Vec<_> = (0..16).map(|strip| top_near(5.0 + 2.0 * strip as f32)).collect();
    let mean = tops.iter().sum::<DVec2>() / tops.len() as f64;
    let moments: DVec2 = tops.iter().map(|top| (top.x - mean.x) * (top - mean)).sum();
    -moments.to_angle().to_degrees()
}

/// The angle, and the discs that are left.
fn measure(backend: Backend, law: ContactLaw, rolling_friction: f32, seed: u64) -> Result<(f64, usize)> {
    let settings = Settings::default().gravity(vec2(0.0, -10.0)).rotation(true).contact(law);
    let mut world = World::builder().backend(backend).settings(settings).build()?;
    let material = |body: Body| grains::material(body).rolling_friction(rolling_friction);
    let floor: Vec<_> =
        (0..WIDTH as u32).map(|k| material(Body::circle(0.5).at(0.5 + k as f32, 0.0).fixed())).collect();
    world.add_all(floor.iter().copied())?;
    let walls = [-1.0, WIDTH + 1.0].map(|x| material(Body::rect(2.0, 4.0 * WIDTH).at(x, 0.0).fixed()));
    let gate = world.add_all(walls)?[1];

    let mut discs = world.add_all(grains::cloud(seed, vec2(0.0, 0.5 * PITCH), [SIDE; 2]).map(material))?;
    world.step_by(SETTLING_STEPS)?;
    world.remove(gate)?;
    for _ in 0..DRAINING_STEPS / STEPS_PER_BATCH {
        world.step_by(STEPS_PER_BATCH)?;
        let states = world.states()?;
        let is_fallen = |disc: &mut _| states.get(*disc).is_some_and(|state| state.position.y < SINK);
        world.remove_all(&discs.extract_if(.., is_fallen).collect::<Vec<_>>())?;
    }
    let left = world.bodies()?.into_iter().filter(|(id, _)| discs.contains(id)).map(|(_, disc)| disc);
    Ok((angle_of(&left.chain(floor).collect::<Vec<_>>()), discs.len()))
}

pub fn study(backend: Backend) -> Result<Finding> {
    study_under(backend, ContactLaw::Rigid, TOLERANCES[0])
}

pub fn hertz_study(backend: Backend) -> Result<Finding> {
    study_under(backend, ContactLaw::Hertz, TOLERANCES[1])
}

fn study_under(backend: Backend, law: ContactLaw, tolerance: f64) -> Result<Finding> {
    println!("Angle of repose of {} discs, over {SEEDS} seeds", SIDE * SIDE);
    println!("rolling friction  degrees  spread  LAMMPS  discs left  LAMMPS");
    let mut within_tolerance = true;
    for (rolling_friction, expected, expected_left) in REFERENCE {
        let heaps =
            (1..=SEEDS).map(|seed| measure(backend, law, rolling_friction, seed)).collect::<Result<Vec<_>>>()?;
        let angle = heaps.iter().map(|heap| heap.0).sum::<f64>() / SEEDS as f64;
        let spread = (heaps.iter().map(|heap| (heap.0 - angle).powi(2)).sum::<f64>() / (SEEDS - 1) as f64).sqrt();
        let left = heaps.iter().map(|heap| heap.1).sum::<usize>() as f64 / SEEDS as f64;
        println!("{rolling_friction:16.1}  {angle:7.1}  {spread:6.1}  {expected:6.1}  {left:10.0}  {expected_left:6}");
        within_tolerance &= (angle - expected).abs() <= tolerance;
    }
    Ok(Finding { within_tolerance: Some(within_tolerance), plot: None })
}

#[test]
fn angle_is_that_of_the_surface_whatever_lies_below() {
    let column = |x: u8| (0..=40 - x).map(move |y| Body::circle(0.2).at(0.5 + f32::from(x), 0.5 * f32::from(y)));
    let angle = angle_of(&(0..40).flat_map(column).collect::<Vec<_>>());
    assert!((angle - 0.5f64.atan().to_degrees()).abs() < 0.01, "{angle}");
}
