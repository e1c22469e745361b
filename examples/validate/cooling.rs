//! Haff's law (1983): a gas of discs with restitution e cools as T = T₀ / (1 + t / τ)², where τ = 4 / (1 − e²) ω₀.
//!
//! Nothing is fitted. The collision rate is Enskog's, ω₀ = 4 (Z − 1) √(kT₀ / πm) / d, with the published Z.

use std::f64::consts::PI;

use shingle::{Backend, Edit, Result};

use crate::Finding;
use crate::gas::{self, PUBLISHED, StatePoint};
use crate::plot::{Plot, Point, Series};

const TOLERANCE: f64 = 0.05;
const SIDE: u32 = 64;
const RESTITUTIONS: [f32; 2] = [0.9, 0.95];
/// The law holds while the gas is uniform. A thin, nearly elastic one stays so until it has cooled about tenfold.
const STATE: StatePoint = PUBLISHED[0];
const COOLING_FACTOR: f64 = 10.0;
const SAMPLES: u32 = 12;

/// T / T₀ at a time given in units of τ.
fn haff(time: f64) -> f64 {
    (1.0 + time).powi(-2)
}

/// T / T₀ against t / τ, until the law has the gas cooled by `cooling_factor`.
fn measure(backend: Backend, side: u32, restitution: f32, cooling_factor: f64) -> Result<Vec<Point>> {
    let mut world = gas::equilibrated(backend, side, STATE.area_fraction)?;
    let edits: Vec<_> = world.ids().map(|disc| (disc, Edit::Restitution(restitution))).collect();
    world.edit_all(&edits)?;

    let first_temperature = gas::temperature(&mut world)?;
    let collision_rate = 4.0 * (STATE.compressibility - 1.0) * (first_temperature / PI).sqrt();
    let cooling_time = 4.0 / ((1.0 - f64::from(restitution).powi(2)) * collision_rate);
    let step = f64::from(world.settings().get_dt()) / cooling_time;
    let steps_per_sample = ((cooling_factor.sqrt() - 1.0) / step / f64::from(SAMPLES)).ceil() as u32;
    (1..=SAMPLES)
        .map(|sample| {
            world.step_by(steps_per_sample)?;
            let time = f64::from(sample * steps_per_sample) * step;
            Ok(Point { x: time, measured: gas::temperature(&mut world)? / first_temperature, expected: haff(time) })
        })
        .collect()
}

pub fn study(backend: Backend) -> Result<Finding> {
    println!("T / T0 of {} discs at area fraction {}", SIDE * SIDE, STATE.area_fraction);
    println!("restitution  t / tau  measured  published  deviation");
    let mut series = Vec::new();
    for restitution in RESTITUTIONS {
        let points = measure(backend, SIDE, restitution, COOLING_FACTOR)?;
        for point in &points {
            let Point { x, measured, expected } = point;
            println!(
                "{restitution:11.2}  {x:7.2}  {measured:8.4}  {expected:9.4}  {:+8.2}%",
                100.0 * point.deviation()
            );
        }
        series.push(Series { label: format!("{} discs, e = {restitution}", SIDE * SIDE), points });
    }
    let times = (0..=100).map(|percent| f64::from(percent) / 100.0 * (COOLING_FACTOR.sqrt() - 1.0));
    Ok(Finding {
        within_tolerance: Some(
            series.iter().flat_map(|run| &run.points).all(|point| point.deviation().abs() <= TOLERANCE),
        ),
        plot: Some(Plot {
            title: "Free cooling of a granular gas",
            x_label: "(1 − e²) ω₀ t / 4",
            y_label: "T / T₀",
            law: "Haff (1983), nothing fitted".to_owned(),
            curve: times.map(|time| (time, haff(time))).collect(),
            series,
            tolerance: Some(TOLERANCE),
        }),
    })
}

#[test]
fn inelastic_gas_cools_by_haffs_law() -> Result<()> {
    for backend in [Backend::Cpu, Backend::Gpu] {
        for point in measure(backend, 32, 0.9, 4.0)? {
            assert!(point.deviation().abs() <= TOLERANCE, "{backend:?}: {point:?}");
        }
    }
    Ok(())
}
