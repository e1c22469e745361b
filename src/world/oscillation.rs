//! Drives oscillating bodies. The host sets their velocity and acceleration before each step, in `f64`, so they keep
//! their phase for ever and move alike on every device.

use std::collections::BTreeMap;
use std::f64::consts::TAU;

use super::slots::{PROPERTIES, Slots, VELOCITY};
use crate::space::{Narrow, Vector, Widen};
use crate::{Body, Settings};

/// The current phase of each oscillating slot.
#[derive(Clone, Default)]
pub(super) struct Oscillators {
    pub phases: BTreeMap<u32, f64>,
}

impl Oscillators {
    /// Starts, restarts or stops a slot's oscillation.
    pub fn set(&mut self, slot: u32, body: &Body) {
        match body.oscillation {
            Some(oscillation) => self.phases.insert(slot, oscillation.phase.into()),
            None => self.phases.remove(&slot),
        };
    }

    /// Sets each body up so that its substeps add up to exactly the swing of the coming step.
    pub fn drive(&mut self, settings: &Settings, substeps: u32, slots: &mut Slots) {
        let (dt, substeps) = (f64::from(settings.get_dt()), f64::from(substeps));
        for (&slot, phase) in &mut self.phases {
            let found = slots.change(slot, PROPERTIES | VELOCITY);
            let Some(oscillation) = found.body.oscillation else { continue };
            let (amplitude, rate) = (oscillation.amplitude.widened(), TAU * f64::from(oscillation.frequency));
            let next = *phase + rate * dt;
            let acceleration = amplitude * rate * (next.cos() - phase.cos()) / dt;
            let mean_velocity = amplitude * (next.sin() - phase.sin()) / dt;
            found.oscillation_acceleration = acceleration.narrowed();
            found.velocity_change =
                (mean_velocity - acceleration * dt * (substeps + 1.0) / (2.0 * substeps)).narrowed();
            *phase = next % TAU;
        }
    }

    /// How far a slot's oscillation takes it in the coming step, if it has one.
    pub fn coming_swing(&self, slot: u32, body: &Body, dt: f32) -> Option<Vector> {
        let (oscillation, &phase) = (body.oscillation?, self.phases.get(&slot)?);
        let next = phase + TAU * f64::from(oscillation.frequency) * f64::from(dt);
        Some(oscillation.amplitude * (next.sin() - phase.sin()) as f32)
    }

    /// Takes back a step that the backend dropped, so that each swing goes on from where its body is.
    pub fn rewind(&mut self, settings: &Settings, slots: &mut Slots) {
        for (&slot, phase) in &mut self.phases {
            let body = &mut slots.all[slot as usize].body;
            let frequency = body.oscillation.map_or(0.0, |oscillation| oscillation.frequency);
            *phase -= TAU * f64::from(frequency) * f64::from(settings.get_dt());
            body.velocity -= body.acceleration * settings.get_dt();
        }
    }

    /// After the step: the steady part of the velocity follows the standing acceleration.
    pub fn follow(&self, settings: &Settings, slots: &mut Slots) {
        for &slot in self.phases.keys() {
            let body = &mut slots.all[slot as usize].body;
            body.velocity =
                (body.velocity + body.acceleration * settings.get_dt()).clamp_length_max(crate::range::LARGEST / 2.0);
        }
    }
}
