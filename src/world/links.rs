//! The calls that add, remove and read links.

use std::collections::HashSet;

use super::slots::is_live;
use super::{Pending, World};
use crate::backend::{Read, Which};
use crate::dynamics::Connection;
use crate::layout::{JOINT_PIVOTS, JOINT_SLIDES, Joint};
use crate::{Error, Link, LinkId, LinkState, Result};

impl World {
    /// Adds a link, and wakes its bodies.
    pub fn add_link(&mut self, link: Link) -> Result<LinkId> {
        Ok(self.add_links(&[link]).map_err(Error::of_only_item)?[0])
    }

    /// Adds links, and returns their handles in the same order. If one is refused, none is added.
    pub fn add_links(&mut self, links: &[Link]) -> Result<Vec<LinkId>> {
        let places = self.connect(links.iter().map(|&link| Connection::Link(link)))?;
        Ok(places.into_iter().map(|(slot, generation)| LinkId { slot, generation }).collect())
    }

    /// Removes a link, broken or not, and wakes its bodies.
    pub fn remove_link(&mut self, link: LinkId) -> Result<()> {
        self.link(link)?;
        self.links.remove(link.slot, &mut self.slots);
        Ok(())
    }

    /// Removes links. If a handle is stale or comes twice, none is removed.
    pub fn remove_links(&mut self, links: &[LinkId]) -> Result<()> {
        let mut seen = HashSet::with_capacity(links.len());
        if let Some(index) = links.iter().position(|&link| self.link(link).is_err() || !seen.insert(link)) {
            return Err(Error::StaleLink(links[index]).in_item(index));
        }
        links.iter().try_for_each(|&link| self.remove_link(link))
    }

    /// A link's description.
    pub fn link(&self, link: LinkId) -> Result<&Link> {
        self.links.get(link.slot, link.generation).and_then(Connection::as_link).ok_or(Error::StaleLink(link))
    }

    /// Every link, broken ones too, in slot order.
    pub fn links(&self) -> impl Iterator<Item = (LinkId, &Link)> {
        self.links.iter().filter_map(|(slot, generation, found)| Some((LinkId { slot, generation }, found.as_link()?)))
    }

    /// One link's state. Each call waits for the backend, so for many use [`link_states`](Self::link_states).
    pub fn link_state(&mut self, link: LinkId) -> Result<LinkState> {
        self.link(link)?;
        self.now(|world| world.request(Read::Joints(Which::One(link.slot())), |answer, _| state_of(&answer.joints[0])))
    }

    /// The state of every link, in slot order.
    pub fn link_states(&mut self) -> Result<Vec<(LinkId, LinkState)>> {
        self.now(Self::request_link_states)
    }

    /// Queues [`link_states`](Self::link_states).
    pub fn request_link_states(&mut self) -> Result<Pending<Vec<(LinkId, LinkState)>>> {
        self.request(Read::Joints(Which::All), |answer, _| {
            let live = (0..).zip(&answer.joints).filter(|(_, joint)| is_link(joint));
            live.map(|(slot, joint)| (LinkId { slot, generation: joint.generation }, state_of(joint))).collect()
        })
    }
}

fn is_link(joint: &Joint) -> bool {
    is_live(joint.generation) && joint.flags & (JOINT_PIVOTS | JOINT_SLIDES) == 0
}

fn state_of(joint: &Joint) -> LinkState {
    LinkState { force: joint.force, broken: joint.broken != 0 }
}
