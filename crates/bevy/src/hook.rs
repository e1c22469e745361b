//! The resource that gives the game a say in each contact.

use bevy_ecs::prelude::*;
use shingle::ContactHook;

use crate::{PhysicsError, Simulation};

/// The contact hook. Insert, replace or remove it at any time, which wakes every body. One that is refused gives a
/// [`PhysicsError`], and the one before it stays. It tells colliders apart by their [`tag`](crate::Collider::tag).
#[derive(Resource, Clone, Debug)]
pub struct PhysicsHook(pub ContactHook);

pub(crate) fn upload_hook(
    mut simulation: ResMut<Simulation>,
    hook: Option<Res<PhysicsHook>>,
    mut was_there: Local<bool>,
) {
    let changed = hook.as_ref().map_or(*was_there, Res::is_changed);
    *was_there = hook.is_some();
    if changed && let Err(cause) = simulation.world.set_contact_hook(hook.map(|hook| hook.0.clone())) {
        simulation.errors.push(PhysicsError::of_world(cause));
    }
}
