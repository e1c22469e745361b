//! Naming and changing the bodies and joints of a [`Batch`].

use super::Batch;
use crate::space::Vector;
use crate::{Body, BodyId, Edit, JointEdit, JointId, Result};

impl Batch {
    /// The handle of the body that has this id in a world's scene, if it is still there.
    pub fn handle(&self, world: usize, id: u64) -> Option<BodyId> {
        self.ids.of_scene_body(self.number(world).ok()?, id)
    }

    /// The world and the id of a handle's body, if it is still there.
    pub fn id_of(&self, body: BodyId) -> Option<(usize, u64)> {
        self.ids.entry(body).map(|entry| (self.ids.world_of(body), entry.id))
    }

    /// The handles of the joints of a world's scene, in its order.
    pub fn joints(&self, world: usize) -> Result<&[JointId]> {
        Ok(&self.runs[self.number(world)? as usize].joints)
    }

    /// A world's gravity.
    pub fn gravity(&self, world: usize) -> Result<Vector> {
        Ok(self.world.gravity_of(self.number(world)?))
    }

    /// Changes one world's gravity, from the next step on. That wakes its bodies.
    pub fn set_gravity(&mut self, world: usize, gravity: Vector) -> Result<()> {
        self.world.set_gravity_of(self.number(world)?, gravity)
    }

    /// As [`World::add_all`](crate::World::add_all), in one world. Each body takes the next id there.
    pub fn add_all(&mut self, world: usize, bodies: &[Body]) -> Result<Vec<BodyId>> {
        self.add_to(self.number(world)?, bodies)
    }

    pub(super) fn add_to(&mut self, world: u32, bodies: &[Body]) -> Result<Vec<BodyId>> {
        let handles = self.world.add_to(world, bodies.iter().copied())?;
        handles.iter().zip(bodies).for_each(|(&handle, body)| self.ids.insert(handle, body));
        Ok(handles)
    }

    /// As [`World::remove_all`](crate::World::remove_all).
    pub fn remove_all(&mut self, bodies: &[BodyId]) -> Result<()> {
        self.world.remove_all(bodies)?;
        bodies.iter().for_each(|&handle| self.ids.remove(handle));
        Ok(())
    }

    /// As [`World::edit_all`](crate::World::edit_all).
    pub fn edit_all(&mut self, edits: &[(BodyId, Edit)]) -> Result<()> {
        self.world.edit_all(edits)?;
        for &(handle, _) in edits {
            self.ids.update(handle, self.world.description(handle)?);
        }
        Ok(())
    }

    /// As [`World::edit_joints`](crate::World::edit_joints).
    pub fn edit_joints(&mut self, edits: &[(JointId, JointEdit)]) -> Result<()> {
        self.world.edit_joints(edits)
    }
}
