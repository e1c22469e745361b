//! Janssen's law: the walls of a silo bear its grains, so the stress saturates with depth z, as ρ g λ (1 − exp(−z / λ)).
//!
//! λ is W / (2 K μ). The law takes the walls' friction to act in full, so they creep upward. Nothing is fitted: K is the ratio of
//! the normal stresses in the bulk, and μ that of the forces along and across the walls.

use shingle::glam::vec2;
use shingle::{Backend, Body, Edit, Grid, Result, Settings};

use crate::Finding;
use crate::grains::{self, PITCH};
use crate::plot::{Plot, Point, Series};

const COLUMNS: u32 = 16;
const ROWS: u32 = 192;
const WIDTH: f32 = COLUMNS as f32 * PITCH;
const GRAVITY: f32 = 10.0;
const WALL_FRICTION: f32 = 0.3;
const WALL_SPEED: f32 = 0.25;
/// The slices are this deep, and leave out the lowest grains, which the floor holds still.
const SLICE: f32 = 10.0;
const SLICES: u32 = 13;
const TOLERANCE: f64 = 0.1;

pub fn study(backend: Backend) -> Result<Finding> {
    let mut world = grains::world(backend, Settings::default().gravity(vec2(0.0, -GRAVITY)))?;
    world.add(Body::rect(WIDTH, 2.0).at(0.5 * WIDTH, -1.0).fixed())?;
    // A pair's friction is the geometric mean of its two.
    let wall = |x: f32| Body::rect(2.0, 1000.0).at(x, 0.0).kinematic().friction(WALL_FRICTION.powi(2) / 0.5);
    let walls = world.add_all([wall(-1.0), wall(WIDTH + 1.0)])?;
    world.add_all(grains::cloud(1, vec2(0.0, 0.0), [COLUMNS, ROWS]).map(|disc| disc.max_speed(15.0)))?;
    world.step_by(900)?;
    walls.iter().try_for_each(|&wall| world.edit(wall, Edit::VelocityY(WALL_SPEED)))?;
    world.step_by(900)?;

    let whole = world.totals()?;
    let height = (2.0 * whole.potential_energy / (whole.mass * f64::from(GRAVITY))) as f32;
    let grid = Grid::new(vec2(0.0, height - SLICE * SLICES as f32), vec2(WIDTH, height)).cells([1, SLICES]);
    let means = grains::time_average(&mut world, [300, 6], |world| {
        let (slices, loads) = (world.measure(&[grid])?.remove(0).cells, world.loads()?);
        let on_walls = loads.iter().filter(|load| walls.contains(&load.body));
        let force =
            on_walls.map(|load| vec2(load.force.x.abs(), -load.force.y).as_dvec2()).sum::<shingle::glam::DVec2>();
        let across = slices.iter().map(|slice| slice.stress[0][0]).sum();
        Ok([force.x, force.y, across].into_iter().chain(slices.iter().rev().map(|slice| slice.stress[1][1])).collect())
    })?;

    let (friction, stresses) = (means[1] / means[0], &means[3..]);
    let ratio = means[2] / stresses.iter().sum::<f64>();
    let length = f64::from(WIDTH) / (2.0 * ratio * friction);
    let weight = whole.mass * f64::from(GRAVITY / (WIDTH * height));
    let law = |depth: f64| weight * length * (1.0 - (-depth / length).exp());
    println!("Janssen's law for {} discs, {height:.0} deep and {WIDTH} wide", whole.count);
    println!("K = {ratio:.3} and μ = {friction:.3}, so λ = {length:.1}");
    println!("depth  stress  Janssen  with no walls");
    let depths = (0..SLICES).map(|k| f64::from(SLICE) * (f64::from(k) + 0.5));
    let points: Vec<_> = depths.zip(stresses).map(|(x, &measured)| Point { x, measured, expected: law(x) }).collect();
    points
        .iter()
        .for_each(|at| println!("{:5.0}  {:6.1}  {:7.1}  {:13.1}", at.x, at.measured, at.expected, weight * at.x));
    Ok(Finding {
        within_tolerance: Some(points.iter().all(|point| point.deviation().abs() <= TOLERANCE)),
        plot: Some(Plot {
            title: "Stress in a silo",
            x_label: "depth, in diameters",
            y_label: "vertical stress",
            law: format!("Janssen, λ = {length:.0}"),
            curve: (0..=SLICES * SLICE as u32).map(|depth| (depth.into(), law(depth.into()))).collect(),
            series: vec![Series { label: "Shingle".to_owned(), points }],
            tolerance: Some(TOLERANCE),
        }),
    })
}
