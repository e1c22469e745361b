//! Writes a step's results into components, around whatever the game has written since that step.

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use bevy_transform::components::Transform;
use shingle::glam::{BVec2, Vec2};

use crate::binding::{Binding, Lead, differs};
use crate::{Latency, Occupants, Position, Simulation, Velocity};

#[derive(QueryData)]
#[query_data(mutable)]
pub(crate) struct Motion {
    transform: &'static mut Transform,
    is_child: Has<ChildOf>,
    velocity: Option<&'static mut Velocity>,
    position: &'static mut Position,
    binding: &'static mut Binding,
}

pub(crate) fn write_motion(simulation: Res<Simulation>, mut bodies: Query<Motion>) {
    let states = simulation.arrived.as_ref().map(|results| &results.states);
    let late = simulation.latency() != Latency::Zero;
    bodies.par_iter_mut().for_each(|MotionItem { mut transform, is_child, velocity, mut position, mut binding }| {
        let binding = binding.bypass_change_detection();
        let Some(body) = binding.body.filter(|_| binding.lead == Lead::Physics) else { return };
        let teleported = std::mem::take(&mut binding.teleported) && late;
        let steered = std::mem::replace(&mut binding.steered, BVec2::FALSE) & BVec2::splat(late);
        let Some(state) = states.and_then(|states| states.get(body)) else {
            // With no news the body stands still, and does not play its last step again.
            binding.previous = position.0;
            return;
        };
        if !teleported {
            binding.previous = state.previous;
            position.set_if_neq(Position(state.position));
            if !is_child && !binding.is_displaced(&transform, None) {
                binding.show(&mut transform, state.position);
            }
        }
        if let Some(mut velocity) = velocity {
            let kept = steered | binding.written_axes(&velocity);
            let value = Vec2::select(kept, velocity.value, state.velocity);
            binding.velocity = Vec2::select(kept, binding.velocity, state.velocity);
            if differs(value, velocity.value).any() {
                velocity.value = value;
            }
        }
    });
}

pub(crate) fn write_occupants(mut simulation: ResMut<Simulation>, mut sensors: Query<&mut Occupants, Allow<Disabled>>) {
    for (sensor, inside) in simulation.arrived.iter_mut().flat_map(|results| results.occupants.drain(..)) {
        if let Ok(mut occupants) = sensors.get_mut(sensor) {
            occupants.set_if_neq(Occupants(inside));
        }
    }
}
