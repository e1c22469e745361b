//! Sends the game's changes of motion to the engine.

use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use bevy_transform::components::Transform;
use shingle::{BodyId, Edit, Orientation, Vector};

use crate::binding::{Binding, Lead};
use crate::hierarchy::{Ancestors, Frames};
use crate::space::{Axes, Facing, NO_SPIN, SameBits, TURN_TO, VELOCITY_ALONG, differs, position_of};
use crate::turning::Turning;
use crate::{AngularImpulse, AngularVelocity, Force, Impulse, Position, Simulation, Torque, Velocity};

#[derive(QueryData)]
#[query_data(mutable)]
pub(crate) struct Motion {
    entity: Entity,
    transform: Ref<'static, Transform>,
    child_of: Option<&'static ChildOf>,
    velocity: Option<&'static mut Velocity>,
    spin: Option<&'static mut AngularVelocity>,
    position: &'static mut Position,
    facing: &'static mut Facing,
    binding: &'static mut Binding,
}

/// The place to teleport the body to, if the game has given it a new one.
#[inline]
fn new_place(
    binding: &mut Binding,
    transform: &Ref<Transform>,
    parent: Option<Entity>,
    locate: impl FnOnce() -> Vector,
) -> Option<Vector> {
    let follows_parent = binding.lead == Lead::Transform && parent.is_some();
    let touched = transform.is_changed() || parent != binding.parent;
    if !(follows_parent || (touched && binding.is_displaced(transform, parent))) {
        return None;
    }
    (binding.shown, binding.parent) = (position_of(transform.translation), parent);
    let place = locate();
    (binding.lead == Lead::Physics || differs(std::mem::replace(&mut binding.previous, place), place).any())
        .then_some(place)
}

/// The body's orientation, if the game has given it a new one. Call it before `new_place` takes in a new parent.
#[inline]
fn new_orientation(
    binding: &mut Binding,
    transform: &Transform,
    parent: Option<Entity>,
    orient: impl FnOnce() -> Orientation,
) -> Option<Orientation> {
    let turning = binding.turning.as_mut()?;
    let follows_parent = binding.lead == Lead::Transform && parent.is_some();
    if !(follows_parent || parent != binding.parent || turning.is_rotated(transform)) {
        return None;
    }
    turning.accept(transform);
    let orientation = orient();
    (binding.lead == Lead::Physics || !std::mem::replace(&mut turning.previous, orientation).same_bits(orientation))
        .then_some(orientation)
}

/// Sends the spin, if the game has written it. Removing the component stops the body.
fn upload_spin(
    world: &mut shingle::World,
    body: BodyId,
    turning: &mut Turning,
    mut spin: Option<Mut<AngularVelocity>>,
) -> shingle::Result<()> {
    let mut none = AngularVelocity { value: NO_SPIN, written: false };
    let spin = spin.as_mut().map_or(&mut none, |spin| spin.bypass_change_detection());
    if turning.is_written(spin) {
        (turning.omega, spin.written) = (spin.value, false);
        world.set_omega(body, spin.value)?;
        turning.spun = true;
    }
    Ok(())
}

/// Sends these axes of a velocity, and returns those that were taken.
#[inline]
fn upload_velocity(
    simulation: &mut Simulation,
    (entity, body): (Entity, BodyId),
    velocity: Vector,
    axes: Axes,
) -> Axes {
    if axes.all() {
        let result = simulation.world.set_velocity(body, velocity);
        return Axes::splat(simulation.check(entity, result));
    }
    Axes::from_array(std::array::from_fn(|axis| {
        axes.test(axis) && {
            let result = simulation.world.edit(body, VELOCITY_ALONG[axis](velocity[axis]));
            simulation.check(entity, result)
        }
    }))
}

pub(crate) fn upload_motion(simulation: ResMut<Simulation>, mut bodies: Query<Motion>, ancestors: Ancestors) {
    let (simulation, mut frames) = (simulation.into_inner(), Frames::default());
    for MotionItem { entity, transform, child_of, velocity, spin, mut position, mut facing, mut binding } in &mut bodies
    {
        let (binding, parent) = (binding.bypass_change_detection(), child_of.map(ChildOf::parent));
        let Some(body) = binding.body else { continue };
        let new_orientation =
            new_orientation(binding, &transform, parent, || frames.orient(&transform, parent, &ancestors));
        if let Some(turning) = &mut binding.turning {
            if let Some(new) = new_orientation {
                let result = simulation.world.edit(body, TURN_TO(new));
                if simulation.check(entity, result) {
                    (facing.0, turning.previous, turning.turned) = (new, new, true);
                }
            }
            if binding.lead == Lead::Physics {
                let result = upload_spin(&mut simulation.world, body, turning, spin);
                simulation.check(entity, result);
            }
        }
        if let Some(place) = new_place(binding, &transform, parent, || frames.locate(&transform, parent, &ancestors)) {
            let result = simulation.world.teleport(body, place);
            if simulation.check(entity, result) {
                (position.0, binding.previous, binding.teleported) = (place, place, true);
            }
        }
        let Some(mut velocity) = velocity.filter(|_| binding.lead == Lead::Physics) else { continue };
        let axes = binding.written_axes(&velocity);
        if !axes.any() {
            continue;
        }
        (binding.velocity, velocity.bypass_change_detection().written) = (velocity.value, Axes::FALSE);
        binding.steered |= upload_velocity(simulation, (entity, body), velocity.value, axes);
    }
}

/// A component that pushes or twists a body. Its default does nothing.
pub(crate) trait Push: Component<Mutability = Mutable> + Copy + Default + PartialEq {
    fn edit(self) -> Edit;
}

impl Push for Force {
    fn edit(self) -> Edit {
        Edit::Force(self.0)
    }
}

impl Push for Torque {
    fn edit(self) -> Edit {
        Edit::Torque(self.0)
    }
}

impl Push for Impulse {
    fn edit(self) -> Edit {
        Edit::Impulse(self.0)
    }
}

impl Push for AngularImpulse {
    fn edit(self) -> Edit {
        Edit::AngularImpulse(self.0)
    }
}

pub(crate) fn upload_forces<F: Push>(
    mut simulation: ResMut<Simulation>,
    forces: Query<(Entity, Ref<Binding>, Ref<F>)>,
) {
    for (entity, binding, force) in &forces {
        if let Some(body) = binding.body.filter(|_| *force != F::default()) {
            let result = simulation.world.edit(body, force.edit());
            // A bad force stays bad, and is reported once for each body that it meets.
            if force.is_changed() || binding.is_changed() {
                simulation.check(entity, result);
            }
        }
    }
}

pub(crate) fn upload_impulses<I: Push>(
    mut simulation: ResMut<Simulation>,
    mut impulses: Query<(Entity, &Binding, &mut I)>,
) {
    for (entity, binding, mut impulse) in &mut impulses {
        if let Some(body) = binding.body.filter(|_| *impulse != I::default()) {
            let result = simulation.world.edit(body, std::mem::take(&mut *impulse).edit());
            simulation.check(entity, result);
        }
    }
}
