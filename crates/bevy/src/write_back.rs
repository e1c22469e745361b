//! Writes a step's results into components, around whatever the game has written since that step.

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use bevy_transform::components::Transform;
use shingle::{State, Vector};

use crate::binding::{Binding, Lead};
use crate::space::{Axes, Facing, SameBits, differs, orientations_in};
use crate::{AngularVelocity, Latency, Occupants, Position, Simulation, Velocity};

#[derive(QueryData)]
#[query_data(mutable)]
pub(crate) struct Motion {
    transform: &'static mut Transform,
    is_child: Has<ChildOf>,
    velocity: Option<&'static mut Velocity>,
    spin: Option<&'static mut AngularVelocity>,
    position: &'static mut Position,
    facing: &'static mut Facing,
    binding: &'static mut Binding,
}

impl MotionItem<'_, '_> {
    #[inline]
    fn write_linear(&mut self, state: Option<State>, latency: Latency) {
        let (binding, late) = (self.binding.bypass_change_detection(), latency != Latency::Zero);
        let teleported = std::mem::take(&mut binding.teleported) && late;
        let steered = std::mem::replace(&mut binding.steered, Axes::FALSE) & Axes::splat(late);
        let Some(state) = state else {
            // With no news the body stands still, and does not play its last step again.
            binding.previous = self.position.0;
            return;
        };
        if !teleported {
            binding.previous = state.previous;
            self.position.set_if_neq(Position(state.position));
            if !self.is_child && !binding.is_displaced(&self.transform, None) {
                binding.show(&mut self.transform, state.position);
            }
        }
        if let Some(velocity) = &mut self.velocity {
            let kept = steered | binding.written_axes(velocity);
            let value = Vector::select(kept, velocity.value, state.velocity);
            binding.velocity = Vector::select(kept, binding.velocity, state.velocity);
            if differs(value, velocity.value).any() {
                velocity.value = value;
            }
        }
    }

    #[inline]
    fn write_angular(&mut self, state: Option<State>, latency: Latency) {
        let (binding, late) = (self.binding.bypass_change_detection(), latency != Latency::Zero);
        let Some(turning) = &mut binding.turning else { return };
        let turned = std::mem::take(&mut turning.turned) && late;
        let spun = std::mem::take(&mut turning.spun) && late;
        let Some(state) = state else {
            turning.previous = self.facing.0;
            return;
        };
        if !turned {
            let (previous, orientation) = orientations_in(&state);
            turning.previous = previous;
            self.facing.set_if_neq(Facing(orientation));
            if !self.is_child && binding.parent.is_none() && !turning.is_rotated(&self.transform) {
                turning.show(&mut self.transform, orientation);
            }
        }
        if let Some(spin) = self.spin.as_mut().filter(|spin| !spun && !turning.is_written(spin)) {
            turning.omega = state.omega;
            if !spin.value.same_bits(state.omega) {
                spin.value = state.omega;
            }
        }
    }
}

pub(crate) fn write_motion(simulation: Res<Simulation>, mut bodies: Query<Motion>) {
    let (states, latency) = (simulation.arrived.as_ref().map(|results| &results.states), simulation.latency());
    bodies.par_iter_mut().for_each(|mut motion| {
        let Some(body) = motion.binding.body.filter(|_| motion.binding.lead == Lead::Physics) else { return };
        let state = states.and_then(|states| states.get(body));
        motion.write_linear(state, latency);
        motion.write_angular(state, latency);
    });
}

pub(crate) fn write_occupants(mut simulation: ResMut<Simulation>, mut sensors: Query<&mut Occupants, Allow<Disabled>>) {
    for (sensor, inside) in simulation.arrived.iter_mut().flat_map(|results| results.occupants.drain(..)) {
        if let Ok(mut occupants) = sensors.get_mut(sensor) {
            occupants.set_if_neq(Occupants(inside));
        }
    }
}
