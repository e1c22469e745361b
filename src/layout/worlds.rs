//! How the worlds of a batch share one set of arrays. A lone world is a batch of one.

use super::{Params, Properties, WorldParams};

/// Blocks of slots go to the worlds in turn. So a slot tells its world, and its *place* there, which is the slot that it
/// would have in that world alone. Whatever follows from the order of slots is then the same in both.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Dealing {
    pub worlds: u32,
    /// Slots in a block.
    pub block: u32,
}

impl Default for Dealing {
    fn default() -> Self {
        Self { worlds: 1, block: 1 }
    }
}

impl Dealing {
    #[inline(always)]
    pub fn world_of(self, slot: u32) -> u32 {
        if self.worlds > 1 { slot / self.block % self.worlds } else { 0 }
    }

    pub fn place_of(self, slot: u32) -> u32 {
        if self.worlds > 1 { slot / self.block / self.worlds * self.block + slot % self.block } else { slot }
    }

    pub fn slot_at(self, world: u32, place: u32) -> u32 {
        (place / self.block * self.worlds + world) * self.block + place % self.block
    }

    /// The slots that give every world this many places.
    pub fn slots_for(self, places: usize) -> usize {
        places.div_ceil(self.block as usize).saturating_mul(self.block as usize * self.worlds as usize)
    }

    /// How many `WorldParams` follow the last slot.
    pub fn records(self) -> usize {
        if self.worlds > 1 { self.worlds as usize } else { 0 }
    }
}

impl WorldParams {
    /// No pass has a binding to spare, so these follow the last slot's `Properties`, in the guise of dead bodies.
    pub(crate) fn stored(self) -> Properties {
        Properties {
            acceleration: self.gravity,
            max_speed: self.rest_speed,
            tag_low: self.first_node,
            tag_high: self.node_count,
            ..Properties::default()
        }
    }
}

impl Params {
    #[inline(always)]
    pub(crate) fn dealing(&self) -> Dealing {
        Dealing { worlds: self.world_count, block: self.block }
    }

    #[inline(always)]
    pub(crate) fn of_world(&self, properties: &[Properties], world: u32) -> WorldParams {
        let Self { gravity, rest_speed, node_count, .. } = *self;
        let (gravity, rest_speed, first_node, node_count) = if self.world_count > 1 {
            let stored = &properties[(self.slot_count + world) as usize];
            (stored.acceleration, stored.max_speed, stored.tag_low, stored.tag_high)
        } else {
            (gravity, rest_speed, 0, node_count)
        };
        WorldParams { gravity, rest_speed, first_node, node_count, unused: Default::default() }
    }

    /// Those of the world that a slot is in.
    #[inline(always)]
    pub(crate) fn around(&self, properties: &[Properties], slot: u32) -> WorldParams {
        self.of_world(properties, self.dealing().world_of(slot))
    }

    pub(crate) fn bucket_count(&self) -> u32 {
        self.world_count << self.table_bits
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_slot_is_one_place_of_one_world_and_places_keep_their_order() {
        for (worlds, block) in [(1, 1), (1, 7), (5, 1), (3, 104)] {
            let dealing = Dealing { worlds, block };
            let mut next_places = vec![0; worlds as usize];
            for slot in 0..dealing.slots_for(300) as u32 {
                let (world, place) = (dealing.world_of(slot), dealing.place_of(slot));
                assert_eq!((dealing.slot_at(world, place), place), (slot, next_places[world as usize]));
                next_places[world as usize] += 1;
            }
            assert!(next_places.iter().all(|places| (300..300 + block).contains(places)));
        }
    }
}
