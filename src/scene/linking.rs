//! The links, joints, sleepers and contact hook of a running [`Simulation`].

use super::Simulation;
use crate::dynamics::Connection;
use crate::geometry::shortest;
use crate::space::{Vector, rotate, rotation_of};
use crate::{
    Anchor, BodyId, ContactHook, Error, Joint, JointEdit, JointId, JointState, Link, LinkId, LinkState, Result,
};

/// What a scene's link has in place of the handle of the body with this id, until there is a world.
pub(super) fn stand_in(id: usize) -> BodyId {
    BodyId { slot: id as u32, generation: 0 }
}

/// A scene's link with the real handles, which are in the order of ids.
pub(super) fn with_handles(link: Link, handles: &[BodyId]) -> Link {
    let b = if let Anchor::Body(b) = link.b { Anchor::Body(handles[b.slot()]) } else { link.b };
    Link { a: handles[link.a.slot()], b, ..link }
}

pub(super) fn joint_with_handles(joint: Joint, handles: &[BodyId]) -> Joint {
    Joint { a: handles[joint.a.slot()], b: joint.b.map(|b| handles[b.slot()]), ..joint }
}

impl Simulation {
    /// As [`World::add_links`](crate::World::add_links).
    pub fn add_links(&mut self, links: &[Link]) -> Result<Vec<LinkId>> {
        self.batch.world.add_links(links)
    }

    /// As [`World::remove_links`](crate::World::remove_links).
    pub fn remove_links(&mut self, links: &[LinkId]) -> Result<()> {
        self.batch.world.remove_links(links)
    }

    /// As [`World::link_states`](crate::World::link_states).
    pub fn link_states(&mut self) -> Result<Vec<(LinkId, LinkState)>> {
        self.batch.world.link_states()
    }

    /// As [`World::add_joints`](crate::World::add_joints).
    pub fn add_joints(&mut self, joints: &[Joint]) -> Result<Vec<JointId>> {
        self.batch.world.add_joints(joints)
    }

    /// As [`World::edit_joints`](crate::World::edit_joints).
    pub fn edit_joints(&mut self, edits: &[(JointId, JointEdit)]) -> Result<()> {
        self.batch.world.edit_joints(edits)
    }

    /// As [`World::remove_joints`](crate::World::remove_joints).
    pub fn remove_joints(&mut self, joints: &[JointId]) -> Result<()> {
        self.batch.world.remove_joints(joints)
    }

    /// As [`World::joint_states`](crate::World::joint_states).
    pub fn joint_states(&mut self) -> Result<Vec<(JointId, JointState)>> {
        self.batch.world.joint_states()
    }

    /// For drawing: the two ends of every unbroken link, and then the centres of every unbroken joint's bodies. Where
    /// one crosses a periodic edge, its second end lies beyond that edge.
    pub fn link_segments(&mut self) -> Result<Vec<[Vector; 2]>> {
        if self.batch.world.links().next().is_none() && self.batch.world.joints().next().is_none() {
            return Ok(Vec::new());
        }
        let (links, joints, states) =
            (self.batch.world.link_states()?, self.batch.world.joint_states()?, self.batch.world.states()?);
        let place = |body, arm| {
            let state = states.get(body).ok_or(Error::StaleHandle(body))?;
            #[cfg(dim2)]
            let rotation = rotation_of(state.angle);
            #[cfg(dim3)]
            let rotation = rotation_of(state.orientation);
            Ok::<_, Error>(state.position + rotate(rotation, arm))
        };
        let segment = |(a, b), [at_a, at_b]: [Vector; 2]| {
            let start = place(a, at_a)?;
            let end = match b {
                Anchor::Body(body) => place(body, at_b)?,
                Anchor::Point(point) => point,
            };
            Ok([start, start + shortest(end - start, self.batch.world.settings().get_periodic())])
        };
        let links = links.into_iter().filter(|(_, state)| !state.broken).map(|(id, _)| {
            self.batch.world.link(id).and_then(|link| segment((link.a, link.b), [link.at_a, link.at_b]))
        });
        let joints = joints.into_iter().filter(|(_, state)| !state.broken).map(|(id, _)| {
            self.batch.world.joint(id).and_then(|&joint| segment(Connection::Joint(joint).ends(), [Vector::ZERO; 2]))
        });
        links.chain(joints).collect()
    }

    /// As [`World::sleepers`](crate::World::sleepers).
    pub fn sleepers(&mut self) -> Result<Vec<BodyId>> {
        self.batch.world.sleepers()
    }

    /// As [`World::set_contact_hook`](crate::World::set_contact_hook).
    pub fn set_contact_hook(&mut self, hook: Option<ContactHook>) -> Result<()> {
        self.batch.world.set_contact_hook(hook)
    }
}

#[cfg(all(test, dim2))]
mod tests {
    use glam::vec2;

    use crate::scene::{Scene, Simulation};
    use crate::{Backend, World};

    #[test]
    fn segment_takes_the_short_way_over_a_periodic_edge() {
        let text = "world.periodic = [10, 0]\nbody = [{ x = 1, radius = 0.5 }, { x = 9, radius = 0.5 }]\n\
                    link = [{ a = 0, b = 1 }, { a = 1, anchor = [9, 20] }]";
        let scene = Scene::from_toml(text, "ring").unwrap();
        for backend in [Backend::Cpu, Backend::Gpu] {
            let segments = Simulation::new(&scene, World::builder().backend(backend)).unwrap().link_segments().unwrap();
            assert_eq!(segments, [[vec2(1.0, 0.0), vec2(-1.0, 0.0)], [vec2(9.0, 0.0), vec2(9.0, 20.0)]]);
        }
    }
}
