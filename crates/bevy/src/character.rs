//! The character controller.

use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::prelude::*;
use shingle::{BodyId, Character, Edit, Vector};

use crate::binding::Binding;
use crate::{PhysicsError, RigidBody, Simulation};

/// Makes a kinematic body walk: see [`shingle::Character`]. All of them cost one round trip to the GPU in each step.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
#[require(RigidBody::kinematic(), Footing)]
#[non_exhaustive]
pub struct CharacterController {
    /// The velocity that it wants. Each step takes from it what the ground or a wall has stopped. Gravity is yours to add.
    pub velocity: Vector,
    /// The way up, by default against gravity. With zero there is no ground.
    pub up: Option<Vector>,
    /// The steepest ground that it walks on, in radians. It is 45° by default.
    pub max_slope: Option<f32>,
    /// The highest step that it walks up, by default its radius.
    pub step_height: Option<f32>,
    /// How far the ground may drop away in a step and still be followed, by default its radius.
    pub snap: Option<f32>,
    /// The greatest force with which it pushes, by default its weight on Earth.
    pub push_force: Option<f32>,
    /// Whether it falls through one-way colliders.
    pub drop_through: bool,
}

/// What a [`CharacterController`] met in its latest step. The plugin updates it, with no latency.
#[derive(Component, Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Footing {
    /// What it stands on.
    pub ground: Option<Entity>,
    /// The ground's normal, or zero.
    pub normal: Vector,
    /// The velocity with which the ground carried it.
    pub ground_velocity: Vector,
    /// The walls and ceilings that stopped it, each with its normal.
    pub blocked_by: Vec<(Entity, Vector)>,
}

impl CharacterController {
    fn describe(&self, body: BodyId) -> Character {
        let character = self.up.into_iter().fold(Character::new(body, self.velocity), Character::up);
        let character = self.max_slope.into_iter().fold(character, Character::max_slope);
        let character = self.step_height.into_iter().fold(character, Character::step_height);
        let character = self.snap.into_iter().fold(character, Character::snap);
        let character = self.push_force.into_iter().fold(character, Character::push_force);
        if self.drop_through { character.drop_through() } else { character }
    }
}

/// A character that is refused stands still while the others go on. `refused` has those, which are reported once.
pub(crate) fn move_characters(
    mut simulation: ResMut<Simulation>,
    mut walkers: Query<(Entity, &Binding, &mut CharacterController, &mut Footing)>,
    mut refused: Local<EntityHashSet>,
) {
    let mut bound: Vec<_> = walkers.iter_mut().filter_map(|walker| Some((walker.1.body?, walker))).collect();
    let known = std::mem::take(&mut *refused);
    while !bound.is_empty() {
        let characters: Vec<_> = bound.iter().map(|(body, (_, _, controller, _))| controller.describe(*body)).collect();
        match simulation.world.move_characters(&characters) {
            Ok(movements) => {
                for ((_, (_, _, mut controller, mut footing)), movement) in bound.drain(..).zip(movements) {
                    controller.velocity = movement.velocity;
                    footing.set_if_neq(Footing {
                        ground: movement.ground.map(|body| simulation.entity(body)),
                        normal: movement.ground_normal,
                        ground_velocity: movement.ground_velocity,
                        blocked_by: movement
                            .blocked_by
                            .iter()
                            .map(|&(body, normal)| (simulation.entity(body), normal))
                            .collect(),
                    });
                }
            }
            Err(shingle::Error::Item { index, cause, .. }) => {
                let (body, (entity, ..)) = bound.remove(index);
                refused.insert(entity);
                if !known.contains(&entity) {
                    // A static body has no velocity to stop.
                    _ = simulation.world.edit(body, Edit::Velocity(Vector::ZERO));
                    simulation.errors.push(PhysicsError::of_entity(entity, *cause));
                }
            }
            Err(cause) => return simulation.fail(cause),
        }
    }
}
