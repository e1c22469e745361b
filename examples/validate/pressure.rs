//! The pressure of the hard-disc gas, from the virial of its collisions.
//!
//! Discs of diameter d that exchange normal impulses J over a time t have PA = NkT + d ΣJ / 2t.

use shingle::{Backend, Result};

use crate::Finding;
use crate::gas::{self, PUBLISHED};
use crate::plot::{Plot, Point, Series};

const TOLERANCE: f64 = 0.02;
const SIDE: u32 = 32;
const BATCHES: u32 = 25;
/// Steps between reads. Events keep the impulses of every one.
const STEPS_PER_BATCH: u32 = 60;

struct Measurement {
    compressibility: f64,
    /// Kinetic energy at the end over that at the start.
    energy_kept: f64,
}

fn measure(backend: Backend, side: u32, area_fraction: f32, batches: u32) -> Result<Measurement> {
    let mut world = gas::equilibrated(backend, side, area_fraction)?;
    world.listen_to_all(true);
    let batch_time = f64::from(STEPS_PER_BATCH) * f64::from(world.settings().get_dt());
    let first_temperature = gas::temperature(&mut world)?;
    let (mut temperature, mut excess) = (first_temperature, 0.0);
    for _ in 0..batches {
        world.step_by(STEPS_PER_BATCH)?;
        let impulse: f64 = world.events()?.iter().map(|event| f64::from(event.impulse)).sum();
        let before = std::mem::replace(&mut temperature, gas::temperature(&mut world)?);
        let ideal = world.len() as f64 * 0.5 * (before + temperature);
        excess += impulse / (2.0 * batch_time * ideal);
    }
    Ok(Measurement { compressibility: 1.0 + excess / f64::from(batches), energy_kept: temperature / first_temperature })
}

pub fn study(backend: Backend) -> Result<Finding> {
    println!("Z = PA / NkT of {} discs over {} steps", SIDE * SIDE, BATCHES * STEPS_PER_BATCH);
    println!("area fraction  measured  published  deviation  energy change");
    let mut points = Vec::new();
    for state in PUBLISHED {
        let Measurement { compressibility, energy_kept } = measure(backend, SIDE, state.area_fraction, BATCHES)?;
        let point = Point { x: state.area_fraction.into(), measured: compressibility, expected: state.compressibility };
        println!(
            "{:13.1}  {:8.4}  {:9.4}  {:+8.2}%  {:+12.2}%",
            point.x,
            point.measured,
            point.expected,
            100.0 * point.deviation(),
            100.0 * (energy_kept - 1.0)
        );
        points.push(point);
    }
    Ok(Finding {
        within_tolerance: Some(points.iter().all(|point| point.deviation().abs() <= TOLERANCE)),
        plot: Some(Plot {
            title: "Pressure of the hard-disc gas",
            x_label: "area fraction",
            y_label: "PA / NkT",
            law: "Kolafa and Rottner (2006)".to_owned(),
            curve: points.iter().map(|point| (point.x, point.expected)).collect(),
            series: vec![Series { label: format!("{} discs", SIDE * SIDE), points }],
            tolerance: Some(TOLERANCE),
        }),
    })
}

#[test]
fn thin_and_dense_gases_have_the_published_pressure() -> Result<()> {
    for backend in [Backend::Cpu, Backend::Gpu] {
        for state in [PUBLISHED[1], PUBLISHED[5]] {
            let measured = measure(backend, 20, state.area_fraction, 8)?.compressibility;
            let published = state.compressibility;
            assert!((measured / published - 1.0).abs() <= TOLERANCE, "{backend:?}: Z is {measured}, not {published}");
        }
    }
    Ok(())
}
