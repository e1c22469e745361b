//! Adds and edits the bodies of entities whose description has changed.

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use bevy_transform::components::Transform;
use shingle::{Body, BodyId, Edit, Kind, Orientation, Vector};

use crate::binding::{Binding, Lead};
use crate::hierarchy::{Ancestors, Frames};
use crate::space::{Axes, Facing, NO_SPIN, TURN_TO, TURNED, UPRIGHT, by_axis, position_of};
use crate::turning::Turning;
use crate::{
    AngularVelocity, Collider, ContactEvents, Layers, Occupants, Oriented, PhysicsError, Position, RigidBody, Sensor,
    Simulation,
};

#[derive(QueryData)]
#[query_data(mutable)]
pub(crate) struct Parts {
    entity: Entity,
    collider: &'static Collider,
    body: Option<&'static RigidBody>,
    layers: Option<&'static Layers>,
    sensor: Has<Sensor>,
    listens: Has<ContactEvents>,
    oriented: Has<Oriented>,
    has_occupants: Has<Occupants>,
    has_spin: Has<AngularVelocity>,
    transform: &'static Transform,
    child_of: Option<&'static ChildOf>,
    position: &'static mut Position,
    facing: &'static mut Facing,
    binding: &'static mut Binding,
}

type Redescribed =
    Or<(Changed<Collider>, Changed<RigidBody>, Changed<Layers>, Added<Sensor>, Added<ContactEvents>, Added<Oriented>)>;

impl PartsItem<'_, '_> {
    fn parent(&self) -> Option<Entity> {
        self.child_of.map(ChildOf::parent)
    }

    fn lead(&self) -> Lead {
        if self.body.is_some_and(|body| body.kind != Kind::Static) { Lead::Physics } else { Lead::Transform }
    }

    /// The body that the components ask for, at rest at the origin.
    fn description(&self) -> Body {
        let layers = self.layers.copied().unwrap_or_default();
        let body = self.collider.describe().layer(layers.layer).mask(layers.mask);
        let body = if self.listens { body.listen() } else { body };
        match self.body {
            Some(rigid) if self.sensor => rigid.describe(body).sensor(),
            Some(rigid) => rigid.describe(body),
            // Kinematic, because teleporting one is cheap.
            None => body.kinematic().senses_all(),
        }
    }

    /// Brings the entity's body up to date, or leaves it as it was. `located` is where its `Transform` is, and
    /// `oriented` is that one's orientation if the collider turns with it.
    fn upload(
        &mut self,
        simulation: &mut Simulation,
        located: Vector,
        oriented: Option<Orientation>,
    ) -> shingle::Result<()> {
        let (new, position) = (self.description(), self.start(located));
        let orientation = oriented.map(|oriented| self.start_orientation(oriented));
        new.validate()?;
        if let Some(id) = self.binding.body {
            let old = *simulation.world.description(id)?;
            // No edit makes or unmakes a sensor, so that takes a new body.
            if (old.is_sensor(), old.is_sensing_all()) == (new.is_sensor(), new.is_sensing_all()) {
                if self.lead() != self.binding.lead {
                    simulation
                        .world
                        .edit_all(&[&[(id, Edit::Teleport(position))], &turn(id, orientation)[..]].concat())?;
                    self.rebind(id, position, orientation);
                } else if orientation.is_some() != self.binding.turning.is_some() {
                    simulation.world.edit_all(&turn(id, orientation))?;
                    self.reorient(orientation);
                }
                return edits(&old, &new).try_for_each(|edit| simulation.world.edit(id, edit));
            }
        }
        let placed = TURNED(by_axis!(new.at(position)), orientation.unwrap_or(UPRIGHT));
        let replaced = self.binding.body;
        self.rebind(simulation.add(self.entity, placed)?, position, orientation);
        replaced.map_or(Ok(()), |id| simulation.world.remove(id))
    }

    /// Where the entity is, by whichever side spoke last.
    fn start(&self, located: Vector) -> Vector {
        if self.binding.leads_position(self.transform, self.parent()) { self.position.0 } else { located }
    }

    fn start_orientation(&self, oriented: Orientation) -> Orientation {
        self.binding.led_turning(self.transform, self.parent()).map_or(oriented, |_| self.facing.0)
    }

    /// Notes that the body is at rest at `position`. Its velocity follows with the other changes of motion.
    fn rebind(&mut self, body: BodyId, position: Vector, orientation: Option<Orientation>) {
        self.position.0 = position;
        *self.binding = Binding {
            body: Some(body),
            lead: self.lead(),
            parent: self.parent(),
            shown: position_of(self.transform.translation),
            velocity: Vector::ZERO,
            previous: position,
            teleported: true,
            steered: Axes::TRUE,
            turning: None,
        };
        self.reorient(orientation);
    }

    fn reorient(&mut self, orientation: Option<Orientation>) {
        self.facing.set_if_neq(Facing(orientation.unwrap_or(UPRIGHT)));
        self.binding.turning = orientation.map(|orientation| Turning::new(self.transform, orientation));
    }
}

/// Puts a body in an orientation, or upright, with no spin.
fn turn(body: BodyId, orientation: Option<Orientation>) -> [(BodyId, Edit); 2] {
    [TURN_TO(orientation.unwrap_or(UPRIGHT)), Edit::Omega(NO_SPIN)].map(|edit| (body, edit))
}

/// The edits from one valid description to another, with a valid one after each. Equal ones need none, so a sleeper
/// whose components were only touched sleeps on.
fn edits(old: &Body, new: &Body) -> impl Iterator<Item = Edit> {
    // These cost a new place in the broadphase, so they are made only if they change something.
    let costly = |body: &Body| {
        // A chain or a mesh is never dynamic, not even between two edits.
        let (shape, kind) = (Edit::Shape(body.get_shape()), Edit::Kind(body.get_kind()));
        let [first, second] = if new.get_kind() == Kind::Dynamic { [shape, kind] } else { [kind, shape] };
        [
            first,
            second,
            Edit::Layer(body.get_layer()),
            Edit::Mask(body.get_mask()),
            Edit::OneWay(body.get_one_way()),
            Edit::Group(body.get_group()),
        ]
    };
    let cheap = |body: &Body| {
        [
            body.get_density().map_or(Edit::Mass(body.get_mass()), Edit::Density),
            Edit::Friction(body.get_friction()),
            Edit::Restitution(body.get_restitution()),
            Edit::StaticFor(body.get_static_for()),
            Edit::Listen(body.is_listening()),
            Edit::Acceleration(body.get_acceleration()),
            Edit::GravityScale(body.get_gravity_scale()),
            Edit::Damping(body.get_damping()),
            Edit::MaxSpeed(body.get_max_speed()),
            Edit::SurfaceSpeed(body.get_surface_speed()),
            Edit::Tag(body.get_tag()),
            Edit::StayAwake(body.is_staying_awake()),
            Edit::Inertia(body.get_given_inertia()),
            Edit::LockRotation(body.is_rotation_locked()),
            Edit::AngularDamping(body.get_angular_damping()),
            Edit::RollingFriction(body.get_rolling_friction()),
            #[cfg(dim3)]
            Edit::TwistingFriction(body.get_twisting_friction()),
            Edit::MaxAcceleration(body.get_max_acceleration()),
        ]
    };
    let differ = costly(old) != costly(new) || cheap(old) != cheap(new);
    let changed = costly(old).into_iter().zip(costly(new)).filter_map(|(old, new)| (old != new).then_some(new));
    // A uniform mass of 1 suits every shape and kind, which the old and the new mass and inertia need not.
    let neutral = [Edit::Inertia(None), Edit::Mass(1.0)];
    // Apart from the rest, since a crowd changes it in every step.
    let target = Some(new.get_target_velocity()).filter(|&target| target != old.get_target_velocity());
    let edits = differ.then(|| neutral.into_iter().chain(changed).chain(cheap(new))).into_iter().flatten();
    edits.chain(target.map(Edit::TargetVelocity))
}

/// `refused` has the entities that failed last time, and why. They are tried again, since the cure may lie in an
/// ancestor, but each fault is reported once.
pub(crate) fn upload_descriptions(
    mut simulation: ResMut<Simulation>,
    changed: Query<Entity, (With<Binding>, Redescribed)>,
    mut parts: Query<Parts>,
    ancestors: Ancestors,
    mut refused: Local<EntityHashMap<String>>,
    mut commands: Commands,
) {
    let (known, mut frames) = (std::mem::take(&mut *refused), Frames::default());
    let rotation = simulation.world.settings().get_rotation();
    let mut retried: Vec<Entity> = known.keys().copied().collect();
    retried.sort_unstable();
    for entity in changed.iter().filter(|entity| !known.contains_key(entity)).chain(retried) {
        let Ok(mut parts) = parts.get_mut(entity) else { continue };
        if parts.body.is_none() && !parts.has_occupants {
            commands.entity(entity).try_insert(Occupants::default());
        }
        if rotation && parts.body.is_some() && !parts.has_spin {
            commands.entity(entity).try_insert_if_new(AngularVelocity::default());
        }
        let oriented = (rotation || parts.oriented).then(|| frames.orient(parts.transform, parts.parent(), &ancestors));
        let located = frames.locate(parts.transform, parts.parent(), &ancestors);
        if let Err(cause) = parts.upload(&mut simulation, located, oriented) {
            let text = cause.to_string();
            if known.get(&entity) != Some(&text) {
                simulation.errors.push(PhysicsError::of_entity(entity, cause));
            }
            refused.insert(entity, text);
        }
    }
}
