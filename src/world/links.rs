//! The host's copy of every link, and the calls that add, remove and read them.
//!
//! A body's ends form a chain in order of their numbers, so an edit rewrites two of them at most.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::f32::consts::TAU;
use std::mem::offset_of;

use glam::Vec2;

use super::slots::{HOME, Home, PROPERTIES, Slots, is_live};
use super::{Pending, World};
use crate::backend::{Patches, Read};
use crate::layout::{JOINT_ALIVE, JOINT_COLLIDES, JOINT_ROPE, JOINT_SPRING, Joint, NONE, PATCH_JOINTS};
use crate::tuning::HUGE;
use crate::{Anchor, Error, Kind, Link, LinkId, LinkKind, LinkState, Result, memory};

/// About what a new link takes on its way to the backend: its ends, its change and its patch.
const BYTES_TO_SEND: usize = 600;

/// The words of a joint that an edit writes: all but its ends.
type Head = [u32; offset_of!(Joint, ends) / 4];

#[derive(Default)]
pub(super) struct Links {
    pub all: Vec<Option<Link>>,
    /// Odd while a link is there.
    pub generations: Vec<u32>,
    pub free: Vec<u32>,
    pub live: usize,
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
    solved: Option<Joint>,
    relaxed: bool,
}

impl Change {
    fn whole(solved: Joint) -> Self {
        Self { solved: Some(solved), relaxed: false }
    }
}

impl Links {
    pub fn has_changes(&self) -> bool {
        !self.changed.is_empty()
    }

    fn get(&self, id: LinkId) -> Result<&Link> {
        let current = self.generations.get(id.slot()) == Some(&id.generation);
        self.all.get(id.slot()).and_then(Option::as_ref).filter(|_| current).ok_or(Error::StaleLink(id))
    }

    fn end_after(&self, body: u32, end: u32) -> u32 {
        self.ends.range((body, end + 1)..=(body, NONE)).next().map_or(0, |&(_, end)| end)
    }

    /// Mends a body's chain around an end of `link` that has come or gone.
    fn rechain(&mut self, link: &Link, body: u32, end: u32, slots: &mut Slots) {
        if let Some(&(_, before)) = self.ends.range((body, 0)..(body, end)).next_back() {
            self.changed.entry((before - 1) / 2).or_default();
        }
        // A tile that something passes through covers no neighbour's face.
        let passes = !link.collides && matches!(link.b, Anchor::Body(_));
        let changes_edges = passes && slots.all[body as usize].home == Home::Tree;
        let found = slots.change(body, if changes_edges { PROPERTIES | HOME } else { PROPERTIES });
        let change = if self.ends.contains(&(body, end)) { 1 } else { -1 };
        found.first_end = self.end_after(body, 0);
        found.links = found.links.saturating_add_signed(change);
        found.passing_links = found.passing_links.saturating_add_signed(change * i32::from(passes));
        self.longest_chain = self.longest_chain.max(found.links);
    }

    /// `solved` has what steps have made of the link so far.
    pub fn put(&mut self, place: u32, link: Link, solved: Joint, slots: &mut Slots) {
        self.all[place as usize] = Some(link);
        self.live += 1;
        self.changed.insert(place, Change::whole(solved));
        for (side, body) in link.bodies() {
            self.ends.insert((body.slot, 2 * place + side + 1));
            self.rechain(&link, body.slot, 2 * place + side + 1, slots);
        }
    }

    /// After a body has stopped being dynamic: no step solves a link between two such, so it is left with no force.
    pub fn relax_those_of(&mut self, body: u32, slots: &Slots) {
        for place in self.ends.range((body, 0)..=(body, NONE)).map(|&(_, end)| (end - 1) / 2) {
            let mut bodies = self.all[place as usize].iter().flat_map(Link::bodies);
            if bodies.all(|(_, body)| slots.all[body.slot()].body.get_kind() != Kind::Dynamic) {
                self.changed.entry(place).or_default().relaxed = true;
            }
        }
    }

    fn insert(&mut self, link: Link, slots: &mut Slots) -> LinkId {
        let slot = self.free.pop().unwrap_or_else(|| {
            self.all.push(None);
            self.generations.push(0);
            self.all.len() as u32 - 1
        });
        self.generations[slot as usize] += 1;
        self.put(slot, link, Joint::default(), slots);
        LinkId { slot, generation: self.generations[slot as usize] }
    }

    fn remove(&mut self, place: u32, slots: &mut Slots) {
        let Some(link) = self.all[place as usize].take() else { return };
        self.live -= 1;
        for (side, body) in link.bodies() {
            self.ends.remove(&(body.slot, 2 * place + side + 1));
            self.rechain(&link, body.slot, 2 * place + side + 1, slots);
        }
        self.changed.insert(place, Change::whole(Joint::default()));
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
        let (kind, rate, damping_ratio) = match link.kind {
            LinkKind::Rod => (0, 0.0, 0.0),
            LinkKind::Rope => (JOINT_ROPE, 0.0, 0.0),
            LinkKind::Spring { frequency, damping_ratio } => (JOINT_SPRING, TAU * frequency, damping_ratio),
        };
        Joint {
            anchor: if let Anchor::Point(point) = link.b { point } else { Vec2::ZERO },
            bodies,
            next,
            flags: JOINT_ALIVE | kind | (JOINT_COLLIDES * u32::from(link.collides)),
            generation: self.generations[place as usize],
            length: link.length,
            stiffness: rate * rate,
            damping: 2.0 * damping_ratio * rate,
            strength: link.break_force.unwrap_or(HUGE),
            ..solved
        }
    }

    /// Writes the patch of one changed link, if there is one.
    pub fn flush_one(&mut self, patches: &mut Patches) -> bool {
        let Some((place, Change { solved, relaxed })) = self.changed.pop_first() else { return false };
        let (joint, offset) = (self.joint(place, solved.unwrap_or_default()), place as usize * size_of::<Joint>());
        match solved {
            Some(_) => {
                let head = &bytemuck::bytes_of(&joint)[..size_of::<Head>()];
                patches.push(PATCH_JOINTS, offset, bytemuck::pod_read_unaligned::<Head>(head));
            }
            None => patches.push(PATCH_JOINTS, offset + offset_of!(Joint, next), joint.next),
        }
        // A link that is sent whole is new, or restored as it was.
        if relaxed && solved.is_none() {
            patches.push(PATCH_JOINTS, offset + offset_of!(Joint, tension), [0.0f32; 3]);
        }
        true
    }
}

impl World {
    /// Adds a link, and wakes its bodies.
    pub fn add_link(&mut self, link: Link) -> Result<LinkId> {
        self.check_link(&link)?;
        self.make_room_for_links(1)?;
        Ok(self.links.insert(link, &mut self.slots))
    }

    /// Adds links, and returns their handles in the same order. If one is refused, none is added.
    pub fn add_links(&mut self, links: &[Link]) -> Result<Vec<LinkId>> {
        self.make_room_for_links(links.len())?;
        for (index, link) in links.iter().enumerate() {
            self.check_link(link).map_err(|error| error.in_item(index))?;
        }
        Ok(links.iter().map(|&link| self.links.insert(link, &mut self.slots)).collect())
    }

    /// Removes a link, broken or not, and wakes its bodies.
    pub fn remove_link(&mut self, link: LinkId) -> Result<()> {
        self.links.get(link)?;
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
        self.links.get(link)
    }

    /// Every link, broken ones too, in slot order.
    pub fn links(&self) -> impl Iterator<Item = (LinkId, &Link)> {
        let ids = (0..).zip(&self.links.generations).map(|(slot, &generation)| LinkId { slot, generation });
        ids.zip(&self.links.all).filter_map(|(id, link)| Some((id, link.as_ref()?)))
    }

    /// One link's state. Each call reads every link's, so for many use [`link_states`](Self::link_states).
    pub fn link_state(&mut self, link: LinkId) -> Result<LinkState> {
        self.links.get(link)?;
        self.now(|world| world.request(Read::Joints, move |answer, _| state_of(&answer.joints[link.slot()])))
    }

    /// The state of every link, in slot order.
    pub fn link_states(&mut self) -> Result<Vec<(LinkId, LinkState)>> {
        self.now(Self::request_link_states)
    }

    /// Queues [`link_states`](Self::link_states).
    pub fn request_link_states(&mut self) -> Result<Pending<Vec<(LinkId, LinkState)>>> {
        self.request(Read::Joints, |answer, _| {
            let live = (0..).zip(&answer.joints).filter(|(_, joint)| is_live(joint.generation));
            live.map(|(slot, joint)| (LinkId { slot, generation: joint.generation }, state_of(joint))).collect()
        })
    }

    fn check_link(&self, link: &Link) -> Result<()> {
        link.bodies().try_for_each(|(_, body)| self.slots.get(body).map(drop))?;
        link.validate()
    }

    pub(super) fn make_room_for_links(&mut self, more: usize) -> Result<()> {
        let needed = (self.links.all.len() - self.links.free.len()).saturating_add(more);
        let limit = self.engine.get().max_links();
        if needed > limit {
            return Err(Error::Limit { what: "links", needed: needed as u64, limit: limit as u64 });
        }
        memory::check_unsent("links", self.links.changed.len(), more, BYTES_TO_SEND)?;
        memory::reserve("links", &mut self.links.all, needed)?;
        self.engine.get_mut().reserve_links(needed)
    }
}

fn state_of(joint: &Joint) -> LinkState {
    LinkState { force: joint.force, broken: joint.broken != 0 }
}
