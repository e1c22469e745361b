//! Sends the game's changes of motion to the engine.

use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use bevy_transform::components::Transform;
use shingle::Edit;
use shingle::glam::{BVec2, Vec2};

use crate::hierarchy::{Ancestors, Frames};
use crate::link::{Lead, Link, differs};
use crate::{Force, Impulse, Position, Simulation, Velocity};

#[derive(QueryData)]
#[query_data(mutable)]
pub(crate) struct Motion {
    entity: Entity,
    transform: Ref<'static, Transform>,
    child_of: Option<&'static ChildOf>,
    velocity: Option<&'static mut Velocity>,
    position: &'static mut Position,
    link: &'static mut Link,
}

/// The place to teleport the body to, if the game has given it a new one.
#[inline]
fn new_place(
    link: &mut Link,
    transform: &Ref<Transform>,
    parent: Option<Entity>,
    locate: impl FnOnce() -> Vec2,
) -> Option<Vec2> {
    let follows_parent = link.lead == Lead::Transform && parent.is_some();
    let touched = transform.is_changed() || parent != link.parent;
    if !(follows_parent || (touched && link.is_displaced(transform, parent))) {
        return None;
    }
    (link.shown, link.parent) = (transform.translation.truncate(), parent);
    let place = locate();
    (link.lead == Lead::Physics || differs(std::mem::replace(&mut link.previous, place), place).any()).then_some(place)
}

pub(crate) fn upload_motion(simulation: ResMut<Simulation>, mut bodies: Query<Motion>, ancestors: Ancestors) {
    let (simulation, mut frames) = (simulation.into_inner(), Frames::default());
    for MotionItem { entity, transform, child_of, velocity, mut position, mut link } in &mut bodies {
        let (link, parent) = (link.bypass_change_detection(), child_of.map(ChildOf::parent));
        let Some(body) = link.body else { continue };
        if let Some(place) = new_place(link, &transform, parent, || frames.locate(&transform, parent, &ancestors)) {
            let result = simulation.world.teleport(body, place);
            if simulation.check(entity, result) {
                (position.0, link.previous, link.teleported) = (place, place, true);
            }
        }
        let Some(mut velocity) = velocity.filter(|_| link.lead == Lead::Physics) else { continue };
        let axes = link.written_axes(&velocity);
        let result = match (axes.x, axes.y) {
            (false, false) => continue,
            (true, true) => simulation.world.set_velocity(body, velocity.value),
            (true, false) => simulation.world.edit(body, Edit::VelocityX(velocity.x)),
            (false, true) => simulation.world.edit(body, Edit::VelocityY(velocity.y)),
        };
        (link.velocity, velocity.bypass_change_detection().written) = (velocity.value, BVec2::FALSE);
        if simulation.check(entity, result) {
            link.steered |= axes;
        }
    }
}

pub(crate) fn upload_forces(mut simulation: ResMut<Simulation>, forces: Query<(Entity, Ref<Link>, Ref<Force>)>) {
    for (entity, link, force) in &forces {
        if let Some(body) = link.body.filter(|_| force.0 != Vec2::ZERO) {
            let result = simulation.world.apply_force(body, force.0);
            // A bad force stays bad, and is reported once for each body that it meets.
            if force.is_changed() || link.is_changed() {
                simulation.check(entity, result);
            }
        }
    }
}

pub(crate) fn upload_impulses(mut simulation: ResMut<Simulation>, mut impulses: Query<(Entity, &Link, &mut Impulse)>) {
    for (entity, link, mut impulse) in &mut impulses {
        if let Some(body) = link.body.filter(|_| impulse.0 != Vec2::ZERO) {
            let result = simulation.world.apply_impulse(body, std::mem::take(&mut impulse.0));
            simulation.check(entity, result);
        }
    }
}
