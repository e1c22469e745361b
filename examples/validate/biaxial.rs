//! A biaxial test. Smooth walls press weightless discs from all sides. Then the lid comes down at a set rate while a side wall
//! is held at the same pressure. The friction angle φ has sin φ = (σ₁ − σ₃) / (σ₁ + σ₃).

use shingle::glam::{Vec2, vec2};
use shingle::{Backend, Body, BodyId, Edit, Kind, Result, Settings, World};

use crate::Finding;
use crate::grains::{self, PITCH};
use crate::plot::{Plot, Point, Series};

const COLUMNS: u32 = 36;
const ROWS: u32 = 60;
const PRESSURES: [f32; 2] = [100.0, 400.0];
/// The rate of strain, times d √(ρ / P). Flow this slow is quasistatic.
const INERTIAL_NUMBER: f32 = 5e-4;
/// The strains that each point covers, and those from which the flow counts as steady.
const STRAIN_PER_POINT: f32 = 0.02;
const POINTS: u32 = 15;
const STEADY_FROM: f64 = 0.1;
/// In degrees: an internal friction of 0.25 to 0.3, as discs have in slow shear (da Cruz and others, PRE 72, 021309).
const PUBLISHED: [f64; 2] = [14.0, 17.0];

/// The sample lies between the origin and the faces of the side wall and the lid.
struct Cell {
    world: World,
    side: BodyId,
    lid: BodyId,
}

impl Cell {
    fn new(backend: Backend, seed: u64) -> Result<Self> {
        let mut world = grains::world(backend, Settings::default().gravity(Vec2::ZERO))?;
        let corner = PITCH * vec2(COLUMNS as f32, ROWS as f32);
        let wall =
            |size: Vec2, at: Vec2| Body::rect(size.x, size.y).at(at.x, at.y).friction(0.0).mass(50.0).max_speed(3.0);
        let (upright, level) = (vec2(2.0, 400.0), vec2(400.0, 2.0));
        world.add_all([wall(upright, -Vec2::X).fixed(), wall(level, -Vec2::Y).fixed()])?;
        let side = world.add(wall(upright, vec2(corner.x + 1.0, 0.0)).hold(-1.0, 0.0))?;
        let lid = world.add(wall(level, vec2(0.0, corner.y + 1.0)).hold(0.0, -1.0))?;
        world.add_all(grains::cloud(seed, Vec2::ZERO, [COLUMNS, ROWS]))?;
        Ok(Self { world, side, lid })
    }

    /// Holds each wall that can be held at a pressure, over the length that it has now, and returns the sample's size.
    fn press(&mut self, pressure: f32) -> Result<Vec2> {
        let states = self.world.states_of(&[self.side, self.lid])?;
        let size = vec2(states[0].position.x, states[1].position.y) - 1.0;
        self.world.edit(self.side, Edit::Hold(vec2(-pressure * size.y, 0.0)))?;
        self.world.edit(self.lid, Edit::Hold(vec2(0.0, -pressure * size.x)))?;
        Ok(size)
    }
}

/// The friction angle, in degrees, as the strain grows.
fn shear(backend: Backend, seed: u64, pressure: f32) -> Result<Vec<(f64, f64)>> {
    let mut cell = Cell::new(backend, seed)?;
    for _ in 0..60 {
        cell.press(pressure)?;
        cell.world.step_by(20)?;
    }
    let rate = INERTIAL_NUMBER * pressure.sqrt();
    cell.world.edit(cell.lid, Edit::Kind(Kind::Kinematic))?;
    let samples = (STRAIN_PER_POINT / rate / cell.world.settings().get_dt() / 4.0).round() as u32;
    let point = |k: u32| {
        let size = cell.press(pressure)?;
        cell.world.edit(cell.lid, Edit::VelocityY(-rate * size.y))?;
        let stresses = grains::time_average(&mut cell.world, [samples, 4], |world| {
            let stress = world.probe(Vec2::splat(-1.0), 2.0 * size)?.stress;
            Ok(vec![stress[1][1], stress[0][0]])
        })?;
        let sine = (stresses[0] - stresses[1]) / (stresses[0] + stresses[1]);
        Ok((f64::from(STRAIN_PER_POINT) * (f64::from(k) + 0.5), sine.asin().to_degrees()))
    };
    (0..POINTS).map(point).collect()
}

pub fn study(backend: Backend) -> Result<Finding> {
    let ([low, high], mut series, mut within_tolerance) = (PUBLISHED, Vec::new(), true);
    let middle = low.midpoint(high);
    println!("Biaxial test of {} discs with friction 0.5; published angles are {low}° to {high}°", COLUMNS * ROWS);
    for (seed, pressure) in (1..).zip(PRESSURES) {
        let angles = shear(backend, seed, pressure)?;
        let steady: Vec<_> =
            angles.iter().filter(|(strain, _)| *strain > STEADY_FROM).map(|(_, angle)| angle).collect();
        let mean = steady.iter().copied().sum::<f64>() / steady.len() as f64;
        println!("pressure {pressure}: {mean:.1}° in steady flow");
        within_tolerance &= (low..=high).contains(&mean);
        let points = angles.into_iter().map(|(x, measured)| Point { x, measured, expected: middle }).collect();
        series.push(Series { label: format!("pressure {pressure}: {mean:.1}°"), points });
    }
    Ok(Finding {
        within_tolerance: Some(within_tolerance),
        plot: Some(Plot {
            title: "Biaxial test",
            x_label: "vertical strain",
            y_label: "friction angle, degrees",
            law: format!("published steady flow, {low}° to {high}°"),
            curve: vec![(0.0, middle), (f64::from(STRAIN_PER_POINT * POINTS as f32), middle)],
            series,
            tolerance: Some(high / middle - 1.0),
        }),
    })
}
