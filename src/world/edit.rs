//! Changing bodies between steps.

use std::collections::HashMap;

use super::World;
use super::slots::{
    HOME, Home, OMEGA_CHANGE, POSITION, PROPERTIES, Slot, VELOCITY, VELOCITY_CHANGE, VELOCITY_X, is_current,
};
use crate::cpu::math::dimension::moment;
use crate::range::{self, bounded, bounded_spin};
#[cfg(dim3)]
use crate::space::Orientation;
use crate::space::{AngVector, Vector};
use crate::{BodyId, Edit, Kind, Result, Shape};

fn new_shape(edit: Edit) -> Option<Shape> {
    if let Edit::Shape(shape) = edit { Some(shape) } else { None }
}

impl World {
    /// Changes a body.
    pub fn edit(&mut self, body: BodyId, edit: Edit) -> Result<()> {
        let before = &self.slots.get(body)?.body;
        edit.check_alone().unwrap_or_else(|| edit.describe(before, &self.settings).validate_for(&self.settings))?;
        self.make_room_for_shapes(new_shape(edit))?;
        self.apply(body.slot, edit);
        Ok(())
    }

    /// Changes bodies, in order. If one edit is refused, none is made.
    pub fn edit_all(&mut self, edits: &[(BodyId, Edit)]) -> Result<()> {
        let mut edited = HashMap::new();
        for (index, &(body, edit)) in edits.iter().enumerate() {
            let checked = self.slots.get(body).and_then(|slot| {
                edit.check_alone().unwrap_or_else(|| {
                    let described = edited.entry(body).or_insert(slot.body);
                    *described = edit.describe(described, &self.settings);
                    described.validate_for(&self.settings)
                })
            });
            checked.map_err(|error| error.in_item(index))?;
        }
        self.make_room_for_shapes(edits.iter().filter_map(|&(_, edit)| new_shape(edit)))?;
        edits.iter().for_each(|&(body, edit)| self.apply(body.slot, edit));
        Ok(())
    }

    /// Short for [`Edit::Teleport`].
    pub fn teleport(&mut self, body: BodyId, position: Vector) -> Result<()> {
        self.edit(body, Edit::Teleport(position))
    }

    /// Short for [`Edit::Velocity`].
    #[inline]
    pub fn set_velocity(&mut self, body: BodyId, velocity: Vector) -> Result<()> {
        // Games steer every body in every step, so good input skips the general path, which words the errors.
        if velocity.abs().cmple(Vector::splat(range::LARGEST)).all() && is_current(&self.slots.generations, body) {
            self.write_velocity(body.slot, velocity);
            return Ok(());
        }
        self.edit(body, Edit::Velocity(velocity))
    }

    /// Short for [`Edit::TargetVelocity`].
    pub fn set_target_velocity(&mut self, body: BodyId, velocity: Vector) -> Result<()> {
        self.edit(body, Edit::TargetVelocity(velocity))
    }

    /// Short for [`Edit::Force`].
    pub fn apply_force(&mut self, body: BodyId, force: Vector) -> Result<()> {
        self.edit(body, Edit::Force(force))
    }

    /// Short for [`Edit::Impulse`].
    pub fn apply_impulse(&mut self, body: BodyId, impulse: Vector) -> Result<()> {
        self.edit(body, Edit::Impulse(impulse))
    }

    /// Short for [`Edit::Angle`].
    #[cfg(dim2)]
    pub fn set_angle(&mut self, body: BodyId, angle: f32) -> Result<()> {
        self.edit(body, Edit::Angle(angle))
    }

    /// Short for [`Edit::Orientation`].
    #[cfg(dim3)]
    pub fn set_orientation(&mut self, body: BodyId, orientation: Orientation) -> Result<()> {
        self.edit(body, Edit::Orientation(orientation))
    }

    /// Short for [`Edit::Omega`].
    pub fn set_omega(&mut self, body: BodyId, omega: AngVector) -> Result<()> {
        self.edit(body, Edit::Omega(omega))
    }

    /// Short for [`Edit::Torque`].
    pub fn apply_torque(&mut self, body: BodyId, torque: AngVector) -> Result<()> {
        self.edit(body, Edit::Torque(torque))
    }

    /// Short for [`Edit::AngularImpulse`].
    pub fn apply_angular_impulse(&mut self, body: BodyId, impulse: AngVector) -> Result<()> {
        self.edit(body, Edit::AngularImpulse(impulse))
    }

    /// Short for [`Edit::ForceAt`]. The offset is from the body's centre of mass, along the world's axes.
    pub fn apply_force_at(&mut self, body: BodyId, force: Vector, offset: Vector) -> Result<()> {
        self.edit(body, Edit::ForceAt(force, offset))
    }

    /// Short for [`Edit::ImpulseAt`]. The offset is from the body's centre of mass, along the world's axes.
    pub fn apply_impulse_at(&mut self, body: BodyId, impulse: Vector, offset: Vector) -> Result<()> {
        self.edit(body, Edit::ImpulseAt(impulse, offset))
    }

    #[inline]
    fn write_velocity(&mut self, slot: u32, velocity: Vector) {
        if self.slots.all[slot as usize].body.get_kind() != Kind::Static {
            let found = self.slots.change(slot, VELOCITY);
            (found.body.velocity, found.velocity_change) = (velocity, Vector::ZERO);
        }
    }

    fn apply(&mut self, slot: u32, edit: Edit) {
        let body = &self.slots.all[slot as usize].body;
        let (kind, can_turn) = (body.get_kind(), body.can_turn(&self.settings));
        if let Some((axis, speed)) = edit.velocity_along_axis() {
            if kind != Kind::Static {
                let found = self.slots.change(slot, VELOCITY_X << axis);
                (found.body.velocity[axis], found.velocity_change[axis]) = (speed, 0.0);
            }
            return;
        }
        match edit {
            Edit::Teleport(position) => {
                let found =
                    self.slots.change(slot, if kind == Kind::Static { POSITION | PROPERTIES | HOME } else { POSITION });
                (found.body.position, found.stays_in_grid) = (position, false);
            }
            Edit::Velocity(velocity) => self.write_velocity(slot, velocity),
            Edit::TargetVelocity(velocity) => self.slots.change(slot, PROPERTIES).body.target_velocity = velocity,
            Edit::Impulse(impulse) if kind == Kind::Dynamic => {
                let found = self.slots.change(slot, VELOCITY_CHANGE);
                found.velocity_change = (found.velocity_change + impulse / found.body.get_mass()).map(bounded);
            }
            Edit::AngularImpulse(impulse) if can_turn => {
                let found = self.slots.change(slot, OMEGA_CHANGE);
                found.spin.omega_change = bounded_spin(found.spin.omega_change + impulse / found.body.get_inertia());
            }
            Edit::Force(force) if kind == Kind::Dynamic => self.forced_slot(slot).force.add(force),
            Edit::Torque(torque) if can_turn => self.forced_slot(slot).torque.add(torque),
            Edit::ForceAt(force, offset) => {
                self.apply(slot, Edit::Force(force));
                self.apply(slot, Edit::Torque(moment(offset, force)));
            }
            Edit::ImpulseAt(impulse, offset) => {
                self.apply(slot, Edit::Impulse(impulse));
                self.apply(slot, Edit::AngularImpulse(moment(offset, impulse)));
            }
            Edit::Omega(_) if kind == Kind::Static => {}
            Edit::Impulse(_) | Edit::Force(_) => {}
            Edit::AngularImpulse(_) | Edit::Torque(_) => {}
            _ => self.redescribe(slot, edit),
        }
    }

    /// A slot that is about to get a force or a torque.
    fn forced_slot(&mut self, slot: u32) -> &mut Slot {
        let found = self.slots.change(slot, PROPERTIES);
        if !found.is_forced() {
            self.forced.push(slot);
        }
        found
    }

    fn redescribe(&mut self, slot: u32, edit: Edit) {
        let rehouses = matches!(
            edit,
            Edit::Kind(_) | Edit::Shape(_) | Edit::Layer(_) | Edit::Mask(_) | Edit::OneWay(_) | Edit::Group(_)
        );
        let (before, centre) = (self.slots.all[slot as usize].body, self.slots.centres.of(slot as usize));
        self.slots.redescribe(slot, edit, &self.settings);
        let found = self.slots.change(slot, if rehouses { PROPERTIES | HOME } else { PROPERTIES });
        if found.body.get_kind() != Kind::Static {
            found.stays_in_grid = false;
        } else if before.get_kind() != Kind::Static {
            found.stays_in_grid = found.changed & POSITION == 0 && found.home != Home::Tree;
            (found.body.velocity, found.velocity_change) = (Vector::ZERO, Vector::ZERO);
            found.changed |= VELOCITY;
        }
        if matches!(edit, Edit::Oscillation(_)) || found.body.oscillation != before.oscillation {
            found.oscillation_acceleration = Vector::ZERO;
            found.changed |=
                if before.oscillation.is_some() && matches!(edit, Edit::Oscillation(_)) { VELOCITY } else { 0 };
            self.oscillators.set(slot, &found.body);
        }
        if self.slots.centres.of(slot as usize) != centre {
            self.links.recentre_those_of(slot);
        }
        if matches!(edit, Edit::Kind(_)) {
            self.links.relax_those_of(slot, &self.slots);
        }
    }
}
