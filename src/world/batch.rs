//! Several worlds in the arrays of one: their gravities, and emptying some of them.

#![cfg_attr(not(feature = "scene"), expect(dead_code, reason = "only scenes make batches"))]

use super::host_copy::HostCopy;
use super::slots::{PAST, PROPERTIES, Slots, Vacancies, is_live};
use super::statics::Statics;
use super::{World, rest_speed};
use crate::layout::worlds::Dealing;
use crate::layout::{Params, Properties, WorldParams};
use crate::space::{Vector, per_axis};
use crate::{BodyId, Result, range};

/// What the backend has, or is about to have, for each world. It is empty in a lone world.
#[derive(Default)]
pub(super) struct WorldRecords {
    gravities: Vec<Vector>,
    changed: Vec<u32>,
    /// The number of slots when they were last sent. They lie after those.
    sent_after: Option<u32>,
}

impl WorldRecords {
    pub fn has_changes(&self) -> bool {
        !self.changed.is_empty()
    }

    /// Hands `send` each record that has changed or moved, with its place among the properties.
    pub fn flush(
        &mut self,
        params: &Params,
        statics: &Statics,
        mut due: Vec<u32>,
        mut send: impl FnMut(usize, Properties),
    ) {
        due.append(&mut self.changed);
        if self.sent_after.replace(params.slot_count) != Some(params.slot_count) || self.gravities.is_empty() {
            due = (0..self.gravities.len() as u32).collect();
        }
        due.sort_unstable();
        due.dedup();
        for world in due {
            let gravity = self.gravities[world as usize];
            let record = WorldParams {
                gravity,
                rest_speed: rest_speed(params.h, gravity),
                first_node: statics.first_node(world) as u32,
                node_count: statics.nodes(world).len() as u32,
                unused: Default::default(),
            };
            send((params.slot_count + world) as usize, record.stored());
        }
    }
}

impl World {
    /// Makes an empty world into this many, of which most will have no more than this many bodies.
    pub(crate) fn divide(&mut self, worlds: u32, bodies_each: usize) {
        if worlds > 1 {
            self.slots = Slots::new(Dealing { worlds, block: bodies_each.max(1) as u32 });
            self.host_copy = HostCopy::new(worlds);
            self.host_copy.records.gravities = vec![self.settings.get_gravity(); worlds as usize];
            self.host_copy.records.changed.push(0);
        }
    }

    pub(crate) fn dealing(&self) -> Dealing {
        self.slots.dealing
    }

    pub(crate) fn gravity_of(&self, world: u32) -> Vector {
        self.host_copy.records.gravities.get(world as usize).copied().unwrap_or(self.settings.get_gravity())
    }

    /// A change wakes that world's bodies, and no others.
    pub(crate) fn set_gravity_of(&mut self, world: u32, gravity: Vector) -> Result<()> {
        let records = &mut self.host_copy.records;
        let Some(known) = records.gravities.get_mut(world as usize) else { return self.set_gravity(gravity) };
        range::vector(per_axis!("gravity's "), gravity)?;
        records.changed.push(world);
        if std::mem::replace(known, gravity) != gravity && self.sleep.used {
            for slot in self.slots.of_world(world) {
                self.slots.change(slot, PROPERTIES);
            }
        }
        Ok(())
    }

    /// Leaves these worlds as if they had never had a body. Every step has to have finished, and `worlds` are in order.
    pub(crate) fn empty(&mut self, worlds: &[u32]) -> Result<()> {
        for &world in worlds {
            for slot in self.slots.of_world(world) {
                let generation = self.slots.generations[slot as usize];
                if is_live(generation) {
                    self.remove(BodyId { slot, generation })?;
                }
                self.slots.change(slot, PAST);
            }
            self.slots.vacancies[world as usize] = Vacancies::default();
        }
        let dealing = self.slots.dealing;
        let stays = |slot: u32| worlds.binary_search(&dealing.world_of(slot)).is_err();
        self.slots.pending_free.retain(|&slot| stays(slot));
        self.tracker.touching.retain(|pair| stays(pair.0.slot));
        self.tracker.inside.retain(|pair| stays(pair.0.slot));
        // A body sums its links in the order of their places, so new ones have to take theirs in order.
        self.links.free.sort_unstable_by(|a, b| b.cmp(a));
        Ok(())
    }
}
