//! The calls that add, change, remove and read joints.

use std::collections::{HashMap, HashSet};

use super::slots::Home;
use super::{Pending, World};
use crate::backend::{Answer, Read, Which};
use crate::dynamics::{Connection, Placement};
use crate::layout::{JOINT_PIVOTS, JOINT_SLIDES};
use crate::space::{Orientation, Vector};
use crate::{BodyId, Error, Joint, JointEdit, JointId, JointState, Result};

/// Bodies' positions and orientations.
type Poses = HashMap<BodyId, (Vector, Orientation)>;

impl World {
    /// Adds a joint, and wakes its bodies. Unless it is [`local`](Joint::local), this reads where they are, which waits
    /// if one of them has been stepped.
    pub fn add_joint(&mut self, joint: Joint) -> Result<JointId> {
        Ok(self.add_joints(&[joint]).map_err(Error::of_only_item)?[0])
    }

    /// Adds joints, with one read at most, and returns their handles in the same order. If one is refused, none is added.
    pub fn add_joints(&mut self, joints: &[Joint]) -> Result<Vec<JointId>> {
        let mut unplaced = HashSet::new();
        for (index, joint) in joints.iter().enumerate() {
            let mut bodies = Connection::Joint(*joint).bodies().map(|(_, body)| body);
            let is_found = bodies.try_for_each(|body| {
                unplaced.extend(matches!(joint.placement, Placement::Present(_)).then_some(body));
                self.slots.get(body).map(drop)
            });
            is_found.and_then(|()| joint.validate()).map_err(|error| error.in_item(index))?;
        }
        let (poses, period) = (self.poses_of(unplaced)?, self.settings.get_periodic());
        let placed: Vec<_> =
            joints.iter().map(|joint| Connection::Joint(joint.placed(period, |body| poses[&body]))).collect();
        let places = self.connect(placed.iter().copied())?;
        Ok(places.into_iter().map(|(slot, generation)| JointId { slot, generation }).collect())
    }

    /// Changes a joint's motor, limits or spring from the next step on. If that is a change, it wakes the joint's bodies.
    pub fn edit_joint(&mut self, joint: JointId, edit: JointEdit) -> Result<()> {
        self.edit_joints(&[(joint, edit)]).map_err(Error::of_only_item)
    }

    /// Changes joints, in order. If one edit is refused, none is made.
    pub fn edit_joints(&mut self, edits: &[(JointId, JointEdit)]) -> Result<()> {
        // No edit's validity depends on another's.
        for (index, &(joint, edit)) in edits.iter().enumerate() {
            self.joint(joint).and_then(|&joint| edit.set_in(joint).validate()).map_err(|error| error.in_item(index))?;
        }
        for &(joint, edit) in edits {
            self.links.edit(joint.slot, Connection::Joint(edit.set_in(*self.joint(joint)?)), &mut self.slots);
        }
        Ok(())
    }

    /// Removes a joint, broken or not, and wakes its bodies.
    pub fn remove_joint(&mut self, joint: JointId) -> Result<()> {
        self.joint(joint)?;
        self.links.remove(joint.slot, &mut self.slots);
        Ok(())
    }

    /// Removes joints. If a handle is stale or comes twice, none is removed.
    pub fn remove_joints(&mut self, joints: &[JointId]) -> Result<()> {
        let mut seen = HashSet::with_capacity(joints.len());
        if let Some(index) = joints.iter().position(|&joint| self.joint(joint).is_err() || !seen.insert(joint)) {
            return Err(Error::StaleJoint(joints[index]).in_item(index));
        }
        joints.iter().try_for_each(|&joint| self.remove_joint(joint))
    }

    /// A joint's description, placed in its bodies' own frames.
    pub fn joint(&self, joint: JointId) -> Result<&Joint> {
        self.links.get(joint.slot, joint.generation).and_then(Connection::as_joint).ok_or(Error::StaleJoint(joint))
    }

    /// Every joint, broken ones too, in slot order.
    pub fn joints(&self) -> impl Iterator<Item = (JointId, &Joint)> {
        self.links
            .iter()
            .filter_map(|(slot, generation, found)| Some((JointId { slot, generation }, found.as_joint()?)))
    }

    /// One joint's state. Each call waits for the backend, so for many use [`joint_states`](Self::joint_states).
    pub fn joint_state(&mut self, joint: JointId) -> Result<JointState> {
        self.joint(joint)?;
        self.now(|world| world.request(Read::Joints(Which::One(joint.slot())), |answer, _| state_of(&answer, 0)))
    }

    /// The state of every joint, in slot order.
    pub fn joint_states(&mut self) -> Result<Vec<(JointId, JointState)>> {
        self.now(Self::request_joint_states)
    }

    /// Queues [`joint_states`](Self::joint_states).
    pub fn request_joint_states(&mut self) -> Result<Pending<Vec<(JointId, JointState)>>> {
        self.request(Read::Joints(Which::All), |answer, _| {
            let joints =
                (0..).zip(&answer.joints).filter(|(_, found)| found.flags & (JOINT_PIVOTS | JOINT_SLIDES) != 0);
            let handles = joints.map(|(slot, found)| JointId { slot, generation: found.generation });
            handles.map(|joint| (joint, state_of(&answer, joint.slot()))).collect()
        })
    }

    /// Only the backend knows where a body is that it has stepped, unless that is in the tree.
    fn poses_of(&mut self, bodies: HashSet<BodyId>) -> Result<Poses> {
        let is_known = |body: &BodyId| {
            let found = &self.slots.all[body.slot()];
            found.born == self.steps || (found.home == Home::Tree && !found.spin.drifted)
        };
        let (known, stepped): (Vec<_>, Vec<_>) = bodies.into_iter().partition(is_known);
        let states = if stepped.is_empty() { Vec::new() } else { self.states_of(&stepped)? };
        let described = known.into_iter().map(|id| (id, &self.slots.all[id.slot()].body));
        let read = stepped.into_iter().zip(states).map(|(id, state)| (id, (state.position, state.turned_to())));
        Ok(described.map(|(id, body)| (id, (body.position, body.orientation))).chain(read).collect())
    }
}

fn state_of(answer: &Answer, place: usize) -> JointState {
    let (found, broken) = (&answer.generic_joints[place], answer.joints[place].broken != 0);
    JointState { position: found.position, force: found.force, torque: found.torque, broken }
}
