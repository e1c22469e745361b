//! The links, sleepers and contact hook of a running [`Simulation`].

use super::Simulation;
use crate::{BodyId, ContactHook, Link, LinkId, LinkState, Result};

impl Simulation {
    /// As [`World::add_links`](crate::World::add_links).
    pub fn add_links(&mut self, links: &[Link]) -> Result<Vec<LinkId>> {
        self.world.add_links(links)
    }

    /// As [`World::remove_links`](crate::World::remove_links).
    pub fn remove_links(&mut self, links: &[LinkId]) -> Result<()> {
        self.world.remove_links(links)
    }

    /// As [`World::link_states`](crate::World::link_states).
    pub fn link_states(&mut self) -> Result<Vec<(LinkId, LinkState)>> {
        self.world.link_states()
    }

    /// As [`World::sleepers`](crate::World::sleepers).
    pub fn sleepers(&mut self) -> Result<Vec<BodyId>> {
        self.world.sleepers()
    }

    /// As [`World::set_contact_hook`](crate::World::set_contact_hook).
    pub fn set_contact_hook(&mut self, hook: Option<ContactHook>) -> Result<()> {
        self.world.set_contact_hook(hook)
    }
}
