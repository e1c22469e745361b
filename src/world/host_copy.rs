//! Turns the slots' pending changes into patches, at a cost that follows their number.

use std::mem::offset_of;

use super::batch::WorldRecords;
use super::connections::Connections;
#[cfg(dim2)]
use super::internal_edges::update_internal_edges;
use super::materials::MaterialArray;
use super::motion::patch_motion;
use super::sizes::Sizes;
use super::slots::{EDIT_CLEARED, HOME, Home, PAST, PROPERTIES, Slot, Slots, is_live};
use super::statics::Statics;
use crate::backend::Patches;
use crate::layout::{
    Extent, HAS_OPTIONAL_STATE, Node, OptionalState, PATCH_EXTENTS, PATCH_MOVERS, PATCH_NODES, PATCH_OPTIONAL_STATES,
    PATCH_PROPERTIES, PATCH_STEERINGS, Params, Properties, SLEEPS, SURFACED, Steering,
};
use crate::space::{DIMENSIONS, Vector, direction_of};
use crate::{Kind, Settings};

/// Patches are cut into batches of about this many bytes, so that each fits any device's binding.
const BATCH_BYTES: usize = 16 << 20;

/// The host's copy of the broadphase's lasting arrays.
#[derive(Default)]
pub(super) struct HostCopy {
    pub movers: Vec<u32>,
    /// How many of those are no circles.
    pub moving_boxes: usize,
    pub statics: Statics,
    pub records: WorldRecords,
    pub sizes: Sizes,
    /// Every flag that a body has ever had.
    pub flags_seen: u32,
    pub has_steered: bool,
    pub materials: MaterialArray,
    /// Places in `movers` that have changed.
    shuffled: Vec<u32>,
}

#[derive(Default)]
struct Batches(Vec<Patches>);

impl Batches {
    fn open(&mut self) -> &mut Patches {
        if self.0.last().is_none_or(|patches| patches.bytes() > BATCH_BYTES) {
            self.0.push(Patches::default());
        }
        let last = self.0.len() - 1;
        &mut self.0[last]
    }
}

impl HostCopy {
    pub fn new(worlds: u32) -> Self {
        Self { statics: Statics::new(worlds), ..Self::default() }
    }

    /// Moves a slot to where it now belongs, and notes the worlds and the boxes in which statics came or went.
    fn rehouse(
        &mut self,
        settings: &Settings,
        slots: &mut Slots,
        slot: u32,
        changed_tiles: &mut Vec<(u32, Vector, Vector)>,
    ) {
        let world = slots.dealing.world_of(slot);
        match slots.all[slot as usize].home {
            Home::Nowhere => {}
            Home::Tree => {
                let leaf = self.statics.remove(world, slot);
                changed_tiles.push((world, leaf.centre, leaf.half));
            }
            Home::Mover { index, size_bin, is_box } => {
                self.moving_boxes -= usize::from(is_box);
                self.sizes.remove(size_bin);
                self.movers.swap_remove(index as usize);
                if let Some(&moved) = self.movers.get(index as usize)
                    && let Home::Mover { index: its_index, .. } = &mut slots.all[moved as usize].home
                {
                    *its_index = index;
                    self.shuffled.push(index);
                }
            }
        }
        let found = &mut slots.all[slot as usize];
        found.internal_edges = 0;
        found.home = if !is_live(slots.generations[slot as usize]) {
            Home::Nowhere
        } else if found.body.get_kind() == Kind::Static && !found.stays_in_grid && !found.body.senses_all {
            // Only movers search for pairs, so a sensor that reports statics stays among them.
            let (centre, half) = found.bounds();
            self.statics.insert(world, slot, centre, half);
            changed_tiles.extend(found.is_tile().then_some((world, centre, half)));
            Home::Tree
        } else {
            let index = self.movers.len() as u32;
            self.shuffled.push(index);
            self.movers.push(slot);
            let is_box = !found.body.shape.is_ball();
            self.moving_boxes += usize::from(is_box);
            Home::Mover { index, size_bin: self.sizes.add(found.reach(settings)), is_box }
        };
    }

    /// The patches that bring the backend up to date. `params` are those from before the edits.
    pub fn flush(
        &mut self,
        params: &Params,
        settings: &Settings,
        slots: &mut Slots,
        links: &mut Connections,
    ) -> Vec<Patches> {
        let (mut batches, mut changed_tiles) = (Batches::default(), Vec::new());
        for place in 0..slots.changed.len() {
            let slot = slots.changed[place];
            let Slot { changed, home: before, .. } = slots.all[slot as usize];
            if changed & HOME != 0 {
                self.rehouse(settings, slots, slot, &mut changed_tiles);
            }
            // Only steps keep a mover's extent true, so it is emptied when the body stops being one.
            let is_mover = |home| matches!(home, Home::Mover { .. });
            if changed & PAST != 0 || (is_mover(before) && !is_mover(slots.all[slot as usize].home)) {
                batches.open().push(PATCH_EXTENTS, slot as usize * size_of::<Extent>(), Extent::default());
            }
            if changed & PAST != 0 && params.has(HAS_OPTIONAL_STATE) {
                let place = slot as usize * size_of::<OptionalState>() + offset_of!(OptionalState, island);
                batches.open().push(PATCH_OPTIONAL_STATES, place, [0u32; 2]);
            }
        }
        slots.shapes.flush(|write| write(batches.open()));
        if self.materials.is_behind(settings) {
            self.materials.patch_pairs(batches.open(), settings);
        }
        let replanted =
            self.statics.rebuild(|place, node| batches.open().push(PATCH_NODES, place * size_of::<Node>(), node));
        self.records.flush(params, &self.statics, replanted, |place, record| {
            batches.open().push(PATCH_PROPERTIES, place * size_of::<Properties>(), record);
        });
        #[cfg(dim2)]
        update_internal_edges(params, &self.statics, slots, changed_tiles);

        self.shuffled.sort_unstable();
        self.shuffled.dedup();
        for index in self.shuffled.drain(..).map(|index| index as usize).filter(|&index| index < self.movers.len()) {
            batches.open().push(PATCH_MOVERS, index * size_of::<u32>(), self.movers[index]);
        }
        for slot in slots.changed.drain(..).map(|slot| slot as usize) {
            let (found, patches) = (&mut slots.all[slot], batches.open());
            let changed = std::mem::take(&mut found.changed);
            let newly_edited =
                params.has(SLEEPS) && changed != EDIT_CLEARED && !std::mem::replace(&mut found.edited, true);
            if newly_edited {
                slots.edited.push(slot as u32);
            }
            if changed & PROPERTIES != 0 {
                let properties = found.properties(slots.generations[slot], settings, &slots.shapes);
                patches.push(PATCH_PROPERTIES, slot * size_of::<Properties>(), properties);
                self.flags_seen |= properties.flags;
                self.materials.patch_slot(patches, slot, &found.body, settings);
                let steering = found.steering(&properties);
                self.has_steered |= steering.max_acceleration > 0.0;
                if self.has_steered {
                    patches.push(PATCH_STEERINGS, slot * size_of::<Steering>(), steering);
                }
                if found.links > 0 {
                    let place = slot * size_of::<OptionalState>() + offset_of!(OptionalState, joint_count);
                    patches.push(PATCH_OPTIONAL_STATES, place, found.links);
                }
                if properties.flags & SURFACED != 0 {
                    let side = direction_of(found.body.one_way);
                    let (mut words, place) =
                        ([found.body.surface_speed; DIMENSIONS + 1], slot * size_of::<OptionalState>());
                    side.write_to_slice(&mut words);
                    patches.push(PATCH_OPTIONAL_STATES, place, words);
                }
            } else if newly_edited || changed & EDIT_CLEARED != 0 {
                let place = slot * size_of::<Properties>() + offset_of!(Properties, flags);
                patches.push(PATCH_PROPERTIES, place, found.flags(slots.generations[slot]));
            }
            patch_motion(patches, slot, found, changed, slots.centres.of(slot));
        }
        while links.flush_one(batches.open(), &slots.centres) {}
        batches.0
    }
}
