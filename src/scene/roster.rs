//! The ids by which files know a world's bodies. Slots are reused; ids never are.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Body, BodyId, Kind};

/// A living body, with as much of its description as sinks and traces need.
#[derive(Clone, Copy)]
pub(super) struct Member {
    pub handle: BodyId,
    pub id: u64,
    pub kind: Kind,
    pub layer: u32,
}

#[derive(Default)]
pub(super) struct Roster {
    by_slot: Vec<Option<Member>>,
    /// Bodies that are gone, but that the next step's events can still name.
    departed: BTreeMap<BodyId, u64>,
    next_id: u64,
}

/// The part of a roster that the world cannot tell.
#[derive(Serialize, Deserialize)]
pub(super) struct SavedRoster {
    /// Each handle's bits, and its id.
    living: Vec<(u64, u64)>,
    departed: Vec<(u64, u64)>,
    next_id: u64,
}

impl Roster {
    pub fn enrol(&mut self, handle: BodyId, body: &Body) {
        let id = self.fresh_id();
        if self.by_slot.len() <= handle.slot() {
            self.by_slot.resize(handle.slot() + 1, None);
        }
        self.by_slot[handle.slot()] = Some(Member { handle, id, kind: body.get_kind(), layer: body.layer });
    }

    pub fn redescribe(&mut self, handle: BodyId, body: &Body) {
        if let Some(member) = self.member_mut(handle) {
            (member.kind, member.layer) = (body.get_kind(), body.layer);
        }
    }

    pub fn dismiss(&mut self, handle: BodyId) {
        let id = self.id(handle);
        self.departed.insert(handle, id);
        self.by_slot[handle.slot()] = None;
    }

    pub fn forget_departed(&mut self) {
        self.departed.clear();
    }

    pub fn member(&self, handle: BodyId) -> Option<&Member> {
        self.by_slot.get(handle.slot())?.as_ref().filter(|member| member.handle == handle)
    }

    fn member_mut(&mut self, handle: BodyId) -> Option<&mut Member> {
        self.by_slot.get_mut(handle.slot())?.as_mut().filter(|member| member.handle == handle)
    }

    /// A plain world's snapshot can hold events of bodies that were removed before it was saved. They get new ids.
    pub fn id(&mut self, handle: BodyId) -> u64 {
        let known = self.member(handle).map(|member| member.id).or_else(|| self.departed.get(&handle).copied());
        known.unwrap_or_else(|| {
            let id = self.fresh_id();
            self.departed.insert(handle, id);
            id
        })
    }

    pub fn save(&self) -> SavedRoster {
        let living = self.by_slot.iter().flatten().map(|member| (member.handle.to_bits(), member.id)).collect();
        let departed = self.departed.iter().map(|(handle, &id)| (handle.to_bits(), id)).collect();
        SavedRoster { living, departed, next_id: self.next_id }
    }

    /// Takes over saved ids, if they are those of exactly these members.
    pub fn renumbered(mut self, saved: SavedRoster) -> Option<Self> {
        if saved.living.len() != self.by_slot.iter().flatten().count() {
            return None;
        }
        for (handle, id) in saved.living {
            self.member_mut(BodyId::from_bits(handle))?.id = id;
        }
        let departed = saved.departed.into_iter().map(|(handle, id)| (BodyId::from_bits(handle), id)).collect();
        Some(Self { departed, next_id: saved.next_id, ..self })
    }

    fn fresh_id(&mut self) -> u64 {
        self.next_id += 1;
        self.next_id - 1
    }
}
