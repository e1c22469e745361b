//! The section that every world has: settings, handles, bodies, contacts and events. In 2D it is all of format 1.
//!
//! A vector or a quaternion is stored as its numbers, in order.

use std::collections::{BTreeMap, HashSet};

use serde::{Deserialize, Serialize};

use super::sections::{BySlot, Section, require};
use super::shapes::{ShapeReader, ShapeWriter, StoredShape};
use crate::events::Pair;
use crate::layout::{CachedContact, Motion, PARTNER_INDEX};
use crate::settings::Substeps;
use crate::space::{Each, TANGENTS, UPRIGHT, Vector};
use crate::{
    Body, BodyId, Event, EventKind, JointId, Kind, LayerNames, LinkId, MAX_BODIES, Oscillation, Settings, Shape,
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Base {
    pub settings: StoredSettings,
    pub steps: u64,
    pub backlog: f64,
    pub listening_to_all: bool,
    /// One for each slot: odd where there is a body.
    pub generations: Vec<u32>,
    pub free: Vec<u32>,
    pub pending_free: Vec<u32>,
    /// One for each odd generation.
    pub bodies: Vec<StoredBody>,
    pub touching: Vec<[u64; 2]>,
    pub inside: Vec<[u64; 2]>,
    pub unread: Vec<StoredEvent>,
    pub attachments: BTreeMap<String, Vec<u8>>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct StoredSettings {
    gravity: Option<Vector>,
    dt: f32,
    substeps: u32,
    restitution_threshold: Option<f32>,
    units_per_metre: f32,
    periodic: Vector,
    hit_speed: Option<f32>,
    max_catch_up: u32,
    layers: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct StoredBody {
    shape: StoredShape,
    /// An index into `KINDS`.
    kind: u8,
    mass: Option<f32>,
    density: Option<f32>,
    friction: f32,
    restitution: f32,
    layer: u32,
    mask: u32,
    static_for: u32,
    sensor: bool,
    senses_all: bool,
    listens: bool,
    tag: u64,
    acceleration: Vector,
    gravity_scale: f32,
    damping: f32,
    max_speed: Option<f32>,
    /// Amplitude and frequency.
    oscillation: Option<(Vector, f32)>,
    /// The velocity that was last set, which an oscillation adds to.
    steady_velocity: Vector,
    pub phase: Option<f64>,
    pub born: u64,
    pub stays_in_grid: bool,
    /// A force for the next step, and whether it has waited through a frame.
    pub force: Option<(Vector, bool)>,
    /// Position, previous position, velocity and remainder.
    motion: [Vector; 4],
    contacts: Vec<StoredContact>,
}

/// Partner, then normal and tangent load, total impulse and depth, then normal.
type StoredContact = (u32, f32, [f32; TANGENTS], [f32; 2], u32);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct StoredEvent {
    step: u64,
    /// An index into `EVENT_KINDS`.
    kind: u8,
    pair: [u64; 2],
    normal: Vector,
    depth: f32,
    impulse: f32,
    point: Vector,
    speed: f32,
}

const KINDS: [Kind; 3] = [Kind::Dynamic, Kind::Kinematic, Kind::Static];
/// The last three came with format 2.
const EVENT_KINDS: [EventKind; 9] = {
    use EventKind::*;
    [Started, Active, Hit, Stopped, Entered, Left, Broke, Woke, Slept]
};

fn index_in<T: PartialEq>(table: &[T], value: T) -> u8 {
    table.iter().position(|known| *known == value).expect("the table lists every variant") as u8
}

pub(crate) fn store_pair(&(a, b): &Pair) -> [u64; 2] {
    [a.to_bits(), b.to_bits()]
}

pub(crate) fn open_pair(&[a, b]: &[u64; 2]) -> Pair {
    (BodyId::from_bits(a), BodyId::from_bits(b))
}

impl StoredSettings {
    pub fn new(settings: &Settings) -> Self {
        Self {
            gravity: settings.gravity,
            dt: settings.dt,
            substeps: if settings.is_hertz() { Substeps::USUAL } else { settings.get_substeps() },
            restitution_threshold: settings.restitution_threshold,
            units_per_metre: settings.units_per_metre,
            periodic: settings.periodic,
            hit_speed: settings.hit_speed,
            max_catch_up: settings.max_catch_up,
            layers: settings.layers.names.clone(),
        }
    }

    pub fn open(&self) -> Settings {
        Settings {
            gravity: self.gravity,
            dt: self.dt,
            substeps: Substeps(Some(self.substeps).filter(|&given| given != Substeps::USUAL)),
            restitution_threshold: self.restitution_threshold,
            units_per_metre: self.units_per_metre,
            periodic: self.periodic,
            hit_speed: self.hit_speed,
            max_catch_up: self.max_catch_up,
            layers: LayerNames { names: self.layers.clone() },
            ..Settings::default()
        }
    }
}

impl StoredBody {
    /// The description alone. The caller fills in the rest.
    pub fn new(body: &Body, shapes: &mut ShapeWriter) -> Self {
        Self {
            shape: shapes.store(body.shape),
            kind: index_in(&KINDS, body.get_kind()),
            mass: body.mass,
            density: body.density,
            friction: body.friction,
            restitution: body.restitution,
            layer: body.layer,
            mask: body.mask,
            static_for: body.static_for,
            sensor: body.sensor,
            senses_all: body.senses_all,
            listens: body.listens,
            tag: body.tag,
            acceleration: body.acceleration,
            gravity_scale: body.gravity_scale,
            damping: body.damping,
            max_speed: body.max_speed,
            oscillation: body.oscillation.map(|shake| (shake.amplitude, shake.frequency)),
            steady_velocity: body.velocity,
            phase: None,
            born: 0,
            stays_in_grid: false,
            force: None,
            motion: Default::default(),
            contacts: Vec::new(),
        }
    }

    pub fn set_state(&mut self, motion: &Motion, contacts: &[CachedContact]) {
        self.motion = [motion.position, motion.previous, motion.velocity, motion.remainder];
        let store =
            |c: &CachedContact| (c.partner, c.normal_load, c.tangent_load.0, [c.total_impulse, c.depth], c.normal);
        self.contacts = contacts.iter().map(store).collect();
    }

    pub fn body(&self, shapes: &ShapeReader) -> Body {
        let phase = self.phase.unwrap_or_default() as f32;
        Body {
            shape: shapes.open(self.shape),
            position: self.motion().position,
            velocity: self.steady_velocity,
            kind: KINDS.get(usize::from(self.kind)).copied(),
            mass: self.mass,
            density: self.density,
            friction: self.friction,
            restitution: self.restitution,
            layer: self.layer,
            mask: self.mask,
            static_for: self.static_for,
            sensor: self.sensor,
            senses_all: self.senses_all,
            listens: self.listens,
            tag: self.tag,
            acceleration: self.acceleration,
            gravity_scale: self.gravity_scale,
            damping: self.damping,
            max_speed: self.max_speed,
            oscillation: self
                .oscillation
                .map(|(amplitude, frequency)| Oscillation::new(amplitude, frequency).phase(phase)),
            ..Body::new(Shape::ball(1.0))
        }
    }

    pub fn motion(&self) -> Motion {
        let [position, previous, velocity, remainder] = self.motion;
        Motion { previous, velocity, remainder, ..Motion::at(position, UPRIGHT) }
    }

    pub fn contacts(&self) -> impl Iterator<Item = CachedContact> {
        self.contacts.iter().map(|&(partner, normal_load, tangent_load, [total_impulse, depth], normal)| {
            CachedContact {
                partner,
                normal_load,
                tangent_load: Each(tangent_load),
                total_impulse,
                depth,
                normal,
                ..CachedContact::default()
            }
        })
    }
}

impl StoredEvent {
    pub fn new(event: &Event) -> Self {
        let Event { step, kind, a, b, normal, depth, impulse, point, speed, .. } = *event;
        let (kind, pair) = (index_in(&EVENT_KINDS, kind), store_pair(&(a, b)));
        Self { step, kind, pair, normal, depth, impulse, point, speed }
    }

    pub fn open(&self) -> Event {
        let Self { step, kind, pair, normal, depth, impulse, point, speed } = *self;
        let bare = Event::bare(step, EVENT_KINDS[usize::from(kind)], open_pair(&pair));
        Event { normal, depth, impulse, point, speed, ..bare }
    }
}

/// No slot has this bit, so in a stored break it marks a joint's handle.
const JOINT_BREAK: u64 = 1 << 31;

/// The stored form of what an event says has broken, if anything.
pub(crate) fn store_break(link: Option<LinkId>, joint: Option<JointId>) -> Option<u64> {
    link.map(LinkId::to_bits).or(joint.map(|joint| joint.to_bits() | JOINT_BREAK))
}

/// Gives each break among the events its link or joint, from their stored forms in the same order.
pub(crate) fn name_breaks<'a>(
    events: impl Iterator<Item = (EventKind, &'a mut Option<LinkId>, &'a mut Option<JointId>)>,
    breaks: &[u64],
) {
    for ((_, link, joint), &bits) in events.filter(|(kind, ..)| *kind == EventKind::Broke).zip(breaks) {
        *link = (bits & JOINT_BREAK == 0).then(|| LinkId::from_bits(bits));
        *joint = link.is_none().then(|| JointId::from_bits(bits & !JOINT_BREAK));
    }
}

pub(super) fn live_slots(generations: &[u32]) -> impl Iterator<Item = u32> {
    (0..).zip(generations).filter(|(_, generation)| *generation % 2 == 1).map(|(slot, _)| slot)
}

/// Whether this many generations are odd, and each vacant slot has an even one and comes once.
pub(super) fn is_slot_table<'a>(generations: &[u32], live: usize, vacant: impl IntoIterator<Item = &'a u32>) -> bool {
    let mut seen = HashSet::new();
    let is_vacant =
        |&slot: &u32| generations.get(slot as usize).is_some_and(|found| found % 2 == 0) && seen.insert(slot);
    generations.len() <= MAX_BODIES && live_slots(generations).count() == live && vacant.into_iter().all(is_vacant)
}

impl Base {
    pub(super) fn validate_bodies(&self, shapes: &ShapeReader) -> Result<(), String> {
        self.bodies.iter().try_for_each(|stored| stored.body(shapes).validate()).map_err(|error| error.to_string())
    }

    /// In order of owner.
    pub fn contacts(&self) -> impl Iterator<Item = CachedContact> {
        self.bodies.iter().flat_map(StoredBody::contacts)
    }

    pub(super) fn has_slots<T>(&self, values: &BySlot<T>) -> bool {
        values.is_sorted_by(|a, b| a.0 < b.0)
            && values.iter().all(|(slot, _)| (*slot as usize) < self.generations.len())
    }
}

impl Section for Base {
    const TAG: [u8; 4] = *b"BASE";

    fn validate(&self, _: &Base) -> Result<(), String> {
        self.settings.open().validate().map_err(|error| error.to_string())?;
        require(self.backlog >= 0.0 && self.backlog.is_finite() && self.steps < 1 << 62, "clocks")?;

        let slots = self.generations.len();
        require(
            is_slot_table(&self.generations, self.bodies.len(), self.free.iter().chain(&self.pending_free)),
            "handles",
        )?;
        require(self.unread.iter().all(|event| usize::from(event.kind) < EVENT_KINDS.len()), "events")?;
        require([&self.touching, &self.inside].iter().all(|pairs| pairs.iter().map(open_pair).is_sorted()), "events")?;

        for stored in &self.bodies {
            let loads = stored
                .contacts
                .iter()
                .flat_map(|(_, load, across, rest, _)| across.iter().chain(rest).chain([load]).copied());
            let vectors = stored.motion.iter().chain(stored.force.iter().map(|force| &force.0));
            let mut numbers = vectors.flat_map(Vector::to_array).chain(loads);
            require(
                numbers.all(|number| number.is_finite()) && stored.phase.is_some() == stored.oscillation.is_some(),
                "bodies",
            )?;
            require(stored.contacts.iter().all(|contact| ((contact.0 & PARTNER_INDEX) as usize) < slots), "contacts")?;
        }
        Ok(())
    }
}
