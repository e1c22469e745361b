//! The host's map of the backend's array of shapes. Each polygon, chain, mesh or compound is there once, while it is in use.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::World;
use crate::backend::Patches;
use crate::geometry::{Baked, Form};
use crate::layout::{PATCH_SHAPES, SHAPE_CAPSULE, SHAPE_CHAIN, SHAPE_MOVING_BOX, SHAPE_PARTS, ShapeVector};
use crate::{Error, GeometryId, Result, Shape};

/// One thread writes a patch, so a long chain takes many.
const VECTORS_PER_PATCH: usize = 16;

struct Entry {
    baked: Arc<Baked>,
    place: u32,
    users: u32,
}

#[derive(Default)]
pub(super) struct Shapes {
    entries: HashMap<GeometryId, Entry>,
    /// Places that can be used again, by their room.
    free: HashMap<u32, Vec<u32>>,
    /// The array's length.
    pub end: u32,
    unsent: HashSet<GeometryId>,
}

/// Room comes in powers of two, so that what one shape leaves fits another. A large one cannot spare so much.
fn room_for(baked: &Baked) -> u32 {
    let length = baked.vectors.len();
    length.next_power_of_two().min(length.next_multiple_of(1 << 16)) as u32
}

impl Shapes {
    /// Counts one more user of a shape.
    pub fn acquire(&mut self, shape: Shape) {
        let Shape::Shared(id) = shape else { return };
        if let Some(entry) = self.entries.get_mut(&id) {
            entry.users += 1;
        } else if let Some(baked) = id.baked() {
            let place = self.free.get_mut(&room_for(&baked)).and_then(Vec::pop).unwrap_or(self.end);
            self.end = self.end.max(place + room_for(&baked));
            self.entries.insert(id, Entry { baked, place, users: 1 });
            self.unsent.insert(id);
        }
    }

    pub fn release(&mut self, shape: Shape) {
        let Shape::Shared(id) = shape else { return };
        let Some(entry) = self.entries.get_mut(&id) else { return };
        entry.users -= 1;
        if entry.users == 0 {
            self.free.entry(room_for(&entry.baked)).or_default().push(entry.place);
            self.entries.remove(&id);
            self.unsent.remove(&id);
        }
        if self.entries.is_empty() {
            *self = Self::default();
        }
    }

    pub fn baked(&self, shape: Shape) -> Option<&Arc<Baked>> {
        if let Shape::Shared(id) = shape { self.entries.get(&id).map(|entry| &entry.baked) } else { None }
    }

    /// The `SHAPE_*` bits of each shape that has parts, in order, with the bits of its area or volume.
    pub fn volumes(&self) -> Vec<[u32; 2]> {
        let shapes = self.entries.keys().map(|&id| Shape::Shared(id));
        let mut all: Vec<_> = shapes.map(|shape| [self.word_of(shape), shape.measure().to_bits()]).collect();
        all.sort_unstable();
        all
    }

    /// The `SHAPE_*` bits of a shape that is in use.
    pub fn word_of(&self, shape: Shape) -> u32 {
        let word = |entry: &Entry| SHAPE_PARTS | (SHAPE_CHAIN * u32::from(entry.baked.is_chain())) | entry.place;
        match shape.form() {
            Form::Ball(_) => 0,
            Form::Box(_) => SHAPE_MOVING_BOX,
            Form::Capsule(..) => SHAPE_CAPSULE,
            Form::Shared(id) => self.entries.get(&id).map_or(0, word),
        }
    }

    pub fn has_changes(&self) -> bool {
        !self.unsent.is_empty()
    }

    /// Hands each patch of the new shapes to `send`.
    pub fn flush(&mut self, mut send: impl FnMut(&dyn Fn(&mut Patches))) {
        for Entry { baked, place, .. } in self.unsent.drain().map(|id| &self.entries[&id]) {
            for (place, vectors) in
                (*place as usize..).step_by(VECTORS_PER_PATCH).zip(baked.vectors.chunks(VECTORS_PER_PATCH))
            {
                send(&|patches| patches.push_all(PATCH_SHAPES, place * size_of::<ShapeVector>(), vectors));
            }
        }
    }
}

impl World {
    /// Sets memory aside for those of these shapes that the world does not have yet.
    pub(super) fn make_room_for_shapes(&mut self, shapes: impl IntoIterator<Item = Shape>) -> Result<()> {
        let known = &self.slots.shapes;
        let (mut needed, mut seen, mut reused) = (known.end as usize, HashSet::new(), HashMap::<u32, usize>::new());
        for shape in shapes {
            let Shape::Shared(id) = shape else { continue };
            let is_new = !known.entries.contains_key(&id) && seen.insert(id);
            let Some(room) = is_new.then(|| id.baked()).flatten().as_deref().map(room_for) else { continue };
            let taken = reused.entry(room).or_default();
            *taken += 1;
            needed += if *taken > known.free.get(&room).map_or(0, Vec::len) { room as usize } else { 0 };
        }
        if needed == known.end as usize {
            return Ok(());
        }
        let [bytes, limit] =
            [needed, self.engine.get().max_shape_vectors()].map(|n| (n * size_of::<ShapeVector>()) as u64);
        if bytes > limit {
            let what =
                if cfg!(dim3) { "bytes of meshes and compounds" } else { "bytes of polygons, chains and compounds" };
            return Err(Error::Limit { what, needed: bytes, limit });
        }
        self.engine.get_mut().reserve_shapes(needed)
    }
}
