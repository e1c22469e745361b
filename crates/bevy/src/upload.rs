//! Sends the game's changes of motion to the engine.

use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use bevy_transform::components::Transform;
use shingle::Edit;
use shingle::glam::{BVec2, Vec2};

use crate::binding::{Binding, Lead, differs};
use crate::hierarchy::{Ancestors, Frames};
use crate::{Force, Impulse, Position, Simulation, Velocity};

#[derive(QueryData)]
#[query_data(mutable)]
pub(crate) struct Motion {
    entity: Entity,
    transform: Ref<'static, Transform>,
    child_of: Option<&'static ChildOf>,
    velocity: Option<&'static mut Velocity>,
    position: &'static mut Position,
    binding: &'static mut Binding,
}

/// The place to teleport the body to, if the game has given it a new one.
#[inline]
fn new_place(
    binding: &mut Binding,
    transform: &Ref<Transform>,
    parent: Option<Entity>,
    locate: impl FnOnce() -> Vec2,
) -> Option<Vec2> {
    let follows_parent = binding.lead == Lead::Transform && parent.is_some();
    let touched = transform.is_changed() || parent != binding.parent;
    if !(follows_parent || (touched && binding.is_displaced(transform, parent))) {
        return None;
    }
    (binding.shown, binding.parent) = (transform.translation.truncate(), parent);
    let place = locate();
    (binding.lead == Lead::Physics || differs(std::mem::replace(&mut binding.previous, place), place).any())
        .then_some(place)
}

pub(crate) fn upload_motion(simulation: ResMut<Simulation>, mut bodies: Query<Motion>, ancestors: Ancestors) {
    let (simulation, mut frames) = (simulation.into_inner(), Frames::default());
    for MotionItem { entity, transform, child_of, velocity, mut position, mut binding } in &mut bodies {
        let (binding, parent) = (binding.bypass_change_detection(), child_of.map(ChildOf::parent));
        let Some(body) = binding.body else { continue };
        if let Some(place) = new_place(binding, &transform, parent, || frames.locate(&transform, parent, &ancestors)) {
            let result = simulation.world.teleport(body, place);
            if simulation.check(entity, result) {
                (position.0, binding.previous, binding.teleported) = (place, place, true);
            }
        }
        let Some(mut velocity) = velocity.filter(|_| binding.lead == Lead::Physics) else { continue };
        let axes = binding.written_axes(&velocity);
        let result = match (axes.x, axes.y) {
            (false, false) => continue,
            (true, true) => simulation.world.set_velocity(body, velocity.value),
            (true, false) => simulation.world.edit(body, Edit::VelocityX(velocity.x)),
            (false, true) => simulation.world.edit(body, Edit::VelocityY(velocity.y)),
        };
        (binding.velocity, velocity.bypass_change_detection().written) = (velocity.value, BVec2::FALSE);
        if simulation.check(entity, result) {
            binding.steered |= axes;
        }
    }
}

pub(crate) fn upload_forces(mut simulation: ResMut<Simulation>, forces: Query<(Entity, Ref<Binding>, Ref<Force>)>) {
    for (entity, binding, force) in &forces {
        if let Some(body) = binding.body.filter(|_| force.0 != Vec2::ZERO) {
            let result = simulation.world.apply_force(body, force.0);
            // A bad force stays bad, and is reported once for each body that it meets.
            if force.is_changed() || binding.is_changed() {
                simulation.check(entity, result);
            }
        }
    }
}

pub(crate) fn upload_impulses(
    mut simulation: ResMut<Simulation>,
    mut impulses: Query<(Entity, &Binding, &mut Impulse)>,
) {
    for (entity, binding, mut impulse) in &mut impulses {
        if let Some(body) = binding.body.filter(|_| impulse.0 != Vec2::ZERO) {
            let result = simulation.world.apply_impulse(body, std::mem::take(&mut impulse.0));
            simulation.check(entity, result);
        }
    }
}
