//! The ids by which files know a world's bodies. Slots are reused; ids never are.

use std::collections::{BTreeMap, HashSet};

use serde::{Deserialize, Serialize};

use crate::layout::worlds::Dealing;
use crate::{Body, BodyId, Event, Kind};

/// A living body, with as much of its description as sinks and traces need.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub handle: BodyId,
    pub id: u64,
    pub kind: Kind,
    pub layer: u32,
    /// The step count when it was added.
    born: u64,
}

/// Bodies that are gone, but that events or the last step's contacts may still name.
#[derive(Clone, Default)]
pub(super) struct Removed(BTreeMap<BodyId, Removal>);

#[derive(Clone, Copy)]
struct Removal {
    id: u64,
    /// The step count when it left. The next step's events are the last that can name it.
    step: u64,
}

impl Removed {
    /// Keeps only those that a world could still name, which has run this many steps and holds these events.
    pub fn retain_named(&mut self, steps_run: u64, unread: impl IntoIterator<Item = Event>) {
        let pairs = unread.into_iter().flat_map(|event| [event.a, event.b]);
        let named: HashSet<BodyId> = pairs.filter(|handle| self.0.contains_key(handle)).collect();
        self.0.retain(|handle, removal| removal.step >= steps_run || named.contains(handle));
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }
}

pub(super) struct IdMap {
    dealing: Dealing,
    by_slot: Vec<Option<Entry>>,
    pub removed: Removed,
    /// By world.
    next_ids: Vec<u64>,
    /// The world's step count.
    pub step: u64,
}

/// The part of an id map that the world cannot tell. It is frozen, as the types in `stored` are.
#[derive(Serialize, Deserialize)]
pub(super) struct StoredIds {
    /// Each handle's bits, and its id.
    living: Vec<(u64, u64)>,
    removed: Vec<(u64, u64)>,
    next_id: u64,
}

impl StoredIds {
    pub fn set_removed(&mut self, removed: &Removed) {
        self.removed = removed.0.iter().map(|(handle, removal)| (handle.to_bits(), removal.id)).collect();
    }
}

impl IdMap {
    pub fn new(dealing: Dealing) -> Self {
        let next_ids = vec![0; dealing.worlds as usize];
        Self { dealing, by_slot: Vec::new(), removed: Removed::default(), next_ids, step: 0 }
    }

    pub fn world_of(&self, handle: BodyId) -> usize {
        self.dealing.world_of(handle.slot) as usize
    }

    /// Forgets a world's bodies, and starts its ids again.
    pub fn restart(&mut self, world: u32) {
        let slots = (0..).map(|place| self.dealing.slot_at(world, place) as usize);
        let length = self.by_slot.len();
        slots.take_while(|&slot| slot < length).for_each(|slot| self.by_slot[slot] = None);
        self.next_ids[world as usize] = 0;
    }

    pub fn insert(&mut self, handle: BodyId, body: &Body) {
        let id = self.fresh_id(handle);
        if self.by_slot.len() <= handle.slot() {
            self.by_slot.resize(handle.slot() + 1, None);
        }
        self.by_slot[handle.slot()] =
            Some(Entry { handle, id, kind: body.get_kind(), layer: body.layer, born: self.step });
    }

    pub fn update(&mut self, handle: BodyId, body: &Body) {
        if let Some(entry) = self.entry_mut(handle) {
            (entry.kind, entry.layer) = (body.get_kind(), body.layer);
        }
    }

    pub fn remove(&mut self, handle: BodyId) {
        let Some(Entry { id, born, .. }) = self.by_slot[handle.slot()].take() else { return };
        // Nothing can name a body that no step has seen.
        if born != self.step {
            self.removed.0.insert(handle, Removal { id, step: self.step });
        }
    }

    pub fn entry(&self, handle: BodyId) -> Option<&Entry> {
        self.by_slot.get(handle.slot())?.as_ref().filter(|entry| entry.handle == handle)
    }

    /// The handle of a body that a world's scene itself has, if it is still there. Those took its first places, in order.
    pub fn of_scene_body(&self, world: u32, id: u64) -> Option<BodyId> {
        let places_each = self.by_slot.len().div_ceil(self.next_ids.len()) as u64 + u64::from(self.dealing.block);
        // The slot of a later place might overflow.
        let place = (id < places_each).then_some(id as u32)?;
        let entry = self.by_slot.get(self.dealing.slot_at(world, place) as usize)?.as_ref()?;
        (entry.id == id).then_some(entry.handle)
    }

    fn entry_mut(&mut self, handle: BodyId) -> Option<&mut Entry> {
        self.by_slot.get_mut(handle.slot())?.as_mut().filter(|entry| entry.handle == handle)
    }

    /// A plain world's snapshot can hold events of bodies that were removed before it was saved. They get new ids.
    pub fn id(&mut self, handle: BodyId) -> u64 {
        let known = self.entry(handle).map(|entry| entry.id).or_else(|| Some(self.removed.0.get(&handle)?.id));
        known.unwrap_or_else(|| {
            let id = self.fresh_id(handle);
            self.removed.0.insert(handle, Removal { id, step: self.step });
            id
        })
    }

    /// The removed are [set later](StoredIds::set_removed), once the snapshot shows which still matter.
    pub fn save(&self) -> StoredIds {
        let living = self.by_slot.iter().flatten().map(|entry| (entry.handle.to_bits(), entry.id)).collect();
        StoredIds { living, removed: Vec::new(), next_id: self.next_ids[0] }
    }

    /// Takes over saved ids, if they are those of exactly these entries.
    pub fn renumbered(mut self, saved: StoredIds) -> Option<Self> {
        if saved.living.len() != self.by_slot.iter().flatten().count() {
            return None;
        }
        for (handle, id) in saved.living {
            self.entry_mut(BodyId::from_bits(handle))?.id = id;
        }
        let removal = |(handle, id)| (BodyId::from_bits(handle), Removal { id, step: self.step });
        let removed = Removed(saved.removed.into_iter().map(removal).collect());
        Some(Self { removed, next_ids: vec![saved.next_id], ..self })
    }

    fn fresh_id(&mut self, handle: BodyId) -> u64 {
        let next = &mut self.next_ids[self.dealing.world_of(handle.slot) as usize];
        *next += 1;
        *next - 1
    }
}
