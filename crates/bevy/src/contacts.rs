//! The components that hold a body's contacts and a wall's load. Each is read back only while an entity has it.

use std::ops::Deref;

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use shingle::{AngVector, Vector};

use crate::Simulation;

/// What an entity touched in the latest step. Insert `Contacts::default()`, and the plugin updates it.
///
/// While any entity has one, every contact of the world is read back in each step.
#[derive(Component, Clone, Debug, Default, PartialEq)]
pub struct Contacts(Vec<Contact>);

impl Deref for Contacts {
    type Target = [Contact];

    fn deref(&self) -> &[Contact] {
        &self.0
    }
}

/// One of an entity's [`Contacts`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// What it touched, which may have been despawned since.
    pub other: Entity,
    /// Points from `other` toward the entity.
    pub normal: Vector,
    /// Overlap at the start of the step.
    pub depth: f32,
    /// The whole force on the entity, friction included, as a mean over the step.
    pub force: Vector,
    /// Where the force acts: between boxes that lie face to face at two points, or in 3D up to four, and otherwise at one.
    pub points: Vec<ContactPoint>,
}

/// A point of a [`Contact`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ContactPoint {
    /// Where it is in the world.
    pub position: Vector,
    /// Its share of the force on the entity.
    pub force: Vector,
}

/// What contacts did to a static or kinematic body in the latest step, as a pressure plate needs. Insert
/// `Load::default()`, and the plugin updates it. It stays zero on a dynamic body, and costs what [`Contacts`] do.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Load {
    /// The force on it, as a mean over the step.
    pub force: Vector,
    /// The torque about its centre.
    pub torque: AngVector,
}

impl Contact {
    /// The contact as `a` has it if `sign` is 1, and as `b` has it if that is −1.
    fn new(contact: &shingle::Contact, other: Entity, sign: f32) -> Self {
        let point =
            |point: &shingle::ContactPoint| ContactPoint { position: point.position, force: sign * point.force };
        Self {
            other,
            normal: sign * contact.normal,
            depth: contact.depth,
            force: sign * contact.force,
            points: contact.points().iter().map(point).collect(),
        }
    }
}

pub(crate) fn write_contacts(
    simulation: Res<Simulation>,
    mut readers: Query<(Entity, &mut Contacts), Allow<Disabled>>,
) {
    let Some(contacts) = simulation.arrived.as_ref().and_then(|results| results.contacts.as_ref()) else { return };
    let mut lists: EntityHashMap<Vec<Contact>> = readers.iter().map(|(entity, _)| (entity, Vec::new())).collect();
    for contact in contacts {
        let (a, b) = (simulation.entity(contact.a), simulation.entity(contact.b));
        for (entity, other, sign) in [(a, b, 1.0), (b, a, -1.0)] {
            if let Some(list) = lists.get_mut(&entity) {
                list.push(Contact::new(contact, other, sign));
            }
        }
    }
    for (entity, mut contacts) in &mut readers {
        contacts.set_if_neq(Contacts(lists.remove(&entity).unwrap_or_default()));
    }
}

pub(crate) fn write_loads(simulation: Res<Simulation>, mut walls: Query<(Entity, &mut Load), Allow<Disabled>>) {
    let Some(loads) = simulation.arrived.as_ref().and_then(|results| results.loads.as_ref()) else { return };
    let name = |&shingle::Load { body, force, torque, .. }| (simulation.entity(body), Load { force, torque });
    let loads: EntityHashMap<Load> = loads.iter().map(name).collect();
    for (entity, mut load) in &mut walls {
        load.set_if_neq(loads.get(&entity).copied().unwrap_or_default());
    }
}
