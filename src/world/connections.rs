//! The host's copy of every link and joint.
//!
//! A body's ends form a chain in order of their numbers, so an edit rewrites two of them at most.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::offset_of;

use super::World;
use super::slots::{Centres, HOME, Home, PROPERTIES, Slots};
use crate::backend::Patches;
use crate::dynamics::Connection;
use crate::layout::{GenericJoint, HAS_GENERIC_JOINTS, Joint, NONE, PATCH_GENERIC_JOINTS, PATCH_JOINTS};
use crate::space::{JOINT_ROWS, Vector};
use crate::{Anchor, BodyId, Error, Kind, Result, memory};

/// About what a new link takes on its way to the backend: its ends, its change and its patch.
const BYTES_TO_SEND: usize = 900;

/// The words of a joint that an edit writes: all but its ends.
type Head = [u32; offset_of!(Joint, ends) / 4];
/// The same of a generic one, less those that steps write.
type GenericHead = [u32; offset_of!(GenericJoint, loads) / 4];

#[derive(Default)]
pub(super) struct Connections {
    pub all: Vec<Option<Connection>>,
    /// Odd while a link is there.
    pub generations: Vec<u32>,
    pub free: Vec<u32>,
    pub live: usize,
    /// The places of those that are generic joints to the backend.
    pub generic: BTreeSet<u32>,
    /// The most links that one body has had.
    pub longest_chain: u32,
    /// Each body's slot with each of its ends.
    ends: BTreeSet<(u32, u32)>,
    changed: BTreeMap<u32, Change>,
}

/// What to send of a link, besides its chains.
#[derive(Default)]
struct Change {
    /// The whole link, with what steps would have written there.
    solved: Option<Box<Solved>>,
    relaxed: bool,
    edited: bool,
    /// It was a link between centres until now.
    turned_generic: bool,
}

/// A link between centres has no second part.
pub(super) type Solved = (Joint, Option<GenericJoint>);

impl Change {
    fn whole(solved: Solved) -> Self {
        Self { solved: Some(Box::new(solved)), ..Self::default() }
    }
}

impl Connections {
    pub fn has_changes(&self) -> bool {
        !self.changed.is_empty()
    }

    pub fn get(&self, place: u32, generation: u32) -> Option<&Connection> {
        self.all.get(place as usize)?.as_ref().filter(|_| self.generations[place as usize] == generation)
    }

    /// Each with its place and generation, in order.
    pub fn iter(&self) -> impl Iterator<Item = (u32, u32, &Connection)> {
        let all = (0..).zip(&self.generations).zip(&self.all);
        all.filter_map(|((place, &generation), found)| Some((place, generation, found.as_ref()?)))
    }

    fn end_after(&self, body: u32, end: u32) -> u32 {
        self.ends.range((body, end + 1)..=(body, NONE)).next().map_or(0, |&(_, end)| end)
    }

    /// Mends a body's chain around an end of `link` that has come or gone.
    fn rechain(&mut self, link: &Connection, body: u32, end: u32, slots: &mut Slots) {
        if let Some(&(_, before)) = self.ends.range((body, 0)..(body, end)).next_back() {
            self.changed.entry((before - 1) / 2).or_default();
        }
        // A tile that something passes through covers no neighbour's face.
        let passes = !link.collides() && matches!(link.ends().1, Anchor::Body(_));
        let changes_edges = passes && slots.all[body as usize].home == Home::Tree;
        let found = slots.change(body, if changes_edges { PROPERTIES | HOME } else { PROPERTIES });
        let change = if self.ends.contains(&(body, end)) { 1 } else { -1 };
        found.first_end = self.end_after(body, 0);
        found.links = found.links.saturating_add_signed(change);
        found.passing_links = found.passing_links.saturating_add_signed(change * i32::from(passes));
        found.motors = found.motors.saturating_add_signed(change * i32::from(link.is_driven()));
        self.longest_chain = self.longest_chain.max(found.links);
    }

    /// `solved` has what steps have made of the link so far.
    pub fn put(&mut self, place: u32, link: Connection, solved: Solved, slots: &mut Slots) {
        self.all[place as usize] = Some(link);
        self.live += 1;
        self.generic.extend((solved.1.is_some() || is_generic(&link, &slots.centres)).then_some(place));
        self.changed.insert(place, Change::whole(solved));
        for (side, body) in link.bodies() {
            self.ends.insert((body.slot, 2 * place + side + 1));
            self.rechain(&link, body.slot, 2 * place + side + 1, slots);
        }
    }

    /// After a body has stopped being dynamic: no step solves a link between two such, so it is left with no force.
    pub fn relax_those_of(&mut self, body: u32, slots: &Slots) {
        for place in self.ends.range((body, 0)..=(body, NONE)).map(|&(_, end)| (end - 1) / 2) {
            let mut bodies = self.all[place as usize].iter().flat_map(Connection::bodies);
            if bodies.all(|(_, body)| slots.all[body.slot()].body.get_kind() != Kind::Dynamic) {
                self.changed.entry(place).or_default().relaxed = true;
            }
        }
    }

    /// After a body's centre has moved in its own frame, which the backend measures its ends from.
    pub fn recentre_those_of(&mut self, body: u32) {
        for place in self.ends.range((body, 0)..=(body, NONE)).map(|&(_, end)| (end - 1) / 2) {
            let change = self.changed.entry(place).or_default();
            change.edited = true;
            change.turned_generic |= self.generic.insert(place);
        }
    }

    /// Replaces a joint with one that has other limits, another motor or another spring, and wakes its bodies.
    pub fn edit(&mut self, place: u32, joint: Connection, slots: &mut Slots) {
        let Some(before) = self.all[place as usize].replace(joint).filter(|&before| before != joint) else { return };
        self.changed.entry(place).or_default().edited = true;
        for (_, body) in joint.bodies() {
            let found = slots.change(body.slot, PROPERTIES);
            found.motors = found.motors + u32::from(joint.is_driven()) - u32::from(before.is_driven());
        }
    }

    /// Returns its place and generation.
    pub fn insert(&mut self, link: Connection, slots: &mut Slots) -> (u32, u32) {
        let slot = self.free.pop().unwrap_or_else(|| {
            self.all.push(None);
            self.generations.push(0);
            self.all.len() as u32 - 1
        });
        self.generations[slot as usize] += 1;
        self.put(slot, link, Solved::default(), slots);
        (slot, self.generations[slot as usize])
    }

    pub fn remove(&mut self, place: u32, slots: &mut Slots) {
        let Some(link) = self.all[place as usize].take() else { return };
        self.live -= 1;
        self.generic.remove(&place);
        for (side, body) in link.bodies() {
            self.ends.remove(&(body.slot, 2 * place + side + 1));
            self.rechain(&link, body.slot, 2 * place + side + 1, slots);
        }
        self.changed.insert(place, Change::whole(Solved::default()));
        let generation = &mut self.generations[place as usize];
        *generation = generation.wrapping_add(1);
        // A place that has used every generation is retired.
        self.free.extend((*generation != 0).then_some(place));
    }

    pub fn remove_those_of(&mut self, body: u32, slots: &mut Slots) {
        while let Some(end) = slots.all[body as usize].first_end.checked_sub(1) {
            self.remove(end / 2, slots);
        }
    }

    fn joint(&self, place: u32, solved: Joint) -> Joint {
        let Some(link) = self.all[place as usize] else { return Joint::default() };
        let (mut bodies, mut next) = ([NONE; 2], [0; 2]);
        for (side, body) in link.bodies() {
            (bodies[side as usize], next[side as usize]) = (body.slot, self.end_after(body.slot, 2 * place + side + 1));
        }
        Joint {
            bodies,
            next,
            generation: self.generations[place as usize],
            ..link.record(solved, self.generic.contains(&place))
        }
    }

    /// Writes the patches of one changed link, if there is one.
    pub fn flush_one(&mut self, patches: &mut Patches, centres: &Centres) -> bool {
        let Some((place, Change { solved, relaxed, edited, turned_generic })) = self.changed.pop_first() else {
            return false;
        };
        let (is_whole, (solved, generic)) = (solved.is_some(), solved.map_or_else(Solved::default, |solved| *solved));
        // A link that is sent whole is new, or restored as it was.
        let relaxed = relaxed && !is_whole;
        let (joint, offset) = (self.joint(place, solved), place as usize * size_of::<Joint>());
        if is_whole {
            patches.push(PATCH_JOINTS, offset, head_of::<Head>(&joint));
        } else {
            patches.push(PATCH_JOINTS, offset + offset_of!(Joint, next), joint.next);
        }
        if turned_generic && !is_whole {
            patches.push(PATCH_JOINTS, offset + offset_of!(Joint, flags), joint.flags);
        }
        if relaxed {
            patches.push(PATCH_JOINTS, offset + offset_of!(Joint, tension), [0.0f32; 3]);
        }

        let Some(link) = self.all[place as usize].filter(|_| self.generic.contains(&place)) else { return true };
        let generic = link.generic_record(generic.unwrap_or_default(), centres_of(&link, centres));
        let offset = place as usize * size_of::<GenericJoint>();
        if is_whole || turned_generic {
            patches.push(PATCH_GENERIC_JOINTS, offset, generic);
            return true;
        } else if edited {
            patches.push(PATCH_GENERIC_JOINTS, offset, head_of::<GenericHead>(&generic));
        }
        if relaxed {
            patches.push(PATCH_GENERIC_JOINTS, offset + offset_of!(GenericJoint, loads), [0.0f32; 2 * JOINT_ROWS + 2]);
        }
        true
    }
}

fn centres_of(link: &Connection, centres: &Centres) -> [Vector; 2] {
    let mut both = [Vector::ZERO; 2];
    link.bodies().for_each(|(side, body)| both[side as usize] = centres.of(body.slot()));
    both
}

pub(super) fn is_generic(link: &Connection, centres: &Centres) -> bool {
    link.is_generic() || centres_of(link, centres) != [Vector::ZERO; 2]
}

fn head_of<Words: bytemuck::Pod>(record: &impl bytemuck::Pod) -> Words {
    bytemuck::pod_read_unaligned(&bytemuck::bytes_of(record)[..size_of::<Words>()])
}

impl World {
    /// Checks its values, and that it suits its bodies and the settings.
    pub(super) fn check_connection(&self, connection: &Connection) -> Result<()> {
        connection.bodies().try_for_each(|(_, body)| self.slots.get(body).map(drop))?;
        connection.validate()?;
        let is_dynamic = |body: BodyId| self.slots.all[body.slot()].body.get_kind() == Kind::Dynamic;
        if let Some((field, value)) = connection.need_of_rotation(is_dynamic).filter(|_| !self.settings.rotation) {
            return Err(Error::invalid(field, value, "one that turns no body, unless rotation is turned on"));
        }
        connection.check_arms(|body| &self.slots.all[body.slot()].body)
    }

    pub(super) fn make_room_for_links(&mut self, more: usize, has_generic: bool) -> Result<()> {
        super::settings::check_links(&self.settings, more)?;
        let needed = (self.links.all.len() - self.links.free.len()).saturating_add(more).max(self.links.all.len());
        let features = self.features() | (HAS_GENERIC_JOINTS * u32::from(has_generic));
        let limit = self.engine.get().max_links(features);
        if needed > limit {
            let what = if features & HAS_GENERIC_JOINTS != 0 { "links and joints" } else { "links" };
            return Err(Error::Limit { what, needed: needed as u64, limit: limit as u64 });
        }
        memory::check_unsent("links", self.links.changed.len(), more, BYTES_TO_SEND)?;
        memory::reserve("links", &mut self.links.all, needed)?;
        self.engine.get_mut().reserve_links(needed, features)
    }

    /// Adds them all or none, and returns their places and generations.
    pub(super) fn connect(&mut self, connections: impl Iterator<Item = Connection> + Clone) -> Result<Vec<(u32, u32)>> {
        let has_generic = connections.clone().any(|one| is_generic(&one, &self.slots.centres));
        self.make_room_for_links(connections.clone().count(), has_generic)?;
        for (index, connection) in connections.clone().enumerate() {
            self.check_connection(&connection).map_err(|error| error.in_item(index))?;
        }
        Ok(connections.map(|connection| self.links.insert(connection, &mut self.slots)).collect())
    }
}
