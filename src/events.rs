//! Events of contacts, sensors, links and sleep.
//!
//! Each step the backend reports the watched pairs that are in contact. Events are the difference between one step's
//! set and the next, so every start has exactly one stop, whatever was edited in between.

use std::collections::BTreeMap;

use crate::layout::{
    REPORT_BROKE, REPORT_CONTACT, REPORT_HIT, REPORT_JOINT_BROKE, REPORT_SENSOR, REPORT_SLEPT, REPORT_WOKE, Report,
    SENSED_NEAR, SENSED_OVERLAP,
};
use crate::space::Vector;
use crate::{BodyId, JointId, LinkId};

/// What happened to a pair in a step. Events of one pair and step come in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum EventKind {
    /// The pair's first step in contact.
    Started,
    /// A later step in contact.
    Active,
    /// The pair met faster than the world's `hit_speed`.
    Hit,
    /// The first step without contact. One of the bodies may have been removed.
    Stopped,
    /// `b` came into the sensor `a`.
    Entered,
    /// `b` went out of the sensor `a`, or one of them was removed.
    Left,
    /// A link or a joint between the two broke. For one to the world, `b` is `a`.
    Broke,
    /// The listening body `a` woke. `b` is `a`.
    Woke,
    /// The listening body `a` fell asleep. `b` is `a`.
    Slept,
}

/// Something that happened to two bodies in a step. Events come in order of step, then `a`, then `b`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// The step in which it happened. The first is 1.
    pub step: u64,
    /// What happened.
    pub kind: EventKind,
    /// The sensor, or else the lesser handle.
    pub a: BodyId,
    /// The other body.
    pub b: BodyId,
    /// Points from `b` toward `a`. Zero for a stop and for a sensor.
    pub normal: Vector,
    /// Overlap at the start of the step, for a start or an active contact.
    pub depth: f32,
    /// Normal impulse over the step, for a start or an active contact.
    pub impulse: f32,
    /// Where the bodies met, for a hit.
    pub point: Vector,
    /// How fast they approached, for a hit.
    pub speed: f32,
    /// The link, for its break.
    pub link: Option<LinkId>,
    /// The joint, for its break.
    pub joint: Option<JointId>,
}

impl Event {
    pub(crate) fn bare(step: u64, kind: EventKind, (a, b): Pair) -> Self {
        Self {
            step,
            kind,
            a,
            b,
            normal: Vector::ZERO,
            depth: 0.0,
            impulse: 0.0,
            point: Vector::ZERO,
            speed: 0.0,
            link: None,
            joint: None,
        }
    }

    /// The move that would take `a` out of `b`.
    pub fn separation(&self) -> Vector {
        self.normal * self.depth
    }

    /// The normal, turned to point toward `body`, which is one of the two.
    pub fn normal_toward(&self, body: BodyId) -> Vector {
        if body == self.b { Vector::ZERO - self.normal } else { self.normal }
    }

    /// The other body, if `body` is one of the two.
    pub fn other(&self, body: BodyId) -> Option<BodyId> {
        [(self.a, self.b), (self.b, self.a)].into_iter().find_map(|(one, other)| (one == body).then_some(other))
    }
}

pub(crate) type Pair = (BodyId, BodyId);

/// The watched pairs as of the latest step whose reports have arrived.
#[derive(Clone, Default)]
pub(crate) struct Tracker {
    pub step: u64,
    /// How many steps have run into a limit.
    pub dropped: u64,
    /// Both in order.
    pub touching: Vec<Pair>,
    pub inside: Vec<Pair>,
    pub unread: Vec<Event>,
}

impl Tracker {
    pub fn occupants(&self, sensor: BodyId) -> impl Iterator<Item = BodyId> {
        let first = self.inside.partition_point(|pair| pair.0 < sensor);
        self.inside[first..].iter().take_while(move |pair| pair.0 == sensor).map(|pair| pair.1)
    }

    /// Takes in the next step's reports, in any order.
    pub fn step(&mut self, reports: &[Report]) {
        self.step += 1;
        let (step, first) = (self.step, self.unread.len());
        let (mut touching, mut inside, mut hits) = (Vec::new(), Vec::new(), Vec::new());
        let mut sensed_pairs = BTreeMap::<Pair, u32>::new();
        for report in reports {
            let a = BodyId { slot: report.a, generation: report.a_generation };
            let b = BodyId { slot: report.b, generation: report.b_generation };
            let (pair, normal) = if a < b { ((a, b), report.normal) } else { ((b, a), Vector::ZERO - report.normal) };
            match report.kind {
                REPORT_HIT => {
                    let (point, speed) = (report.point, report.strength);
                    hits.push(Event { normal, point, speed, ..Event::bare(step, EventKind::Hit, pair) });
                }
                REPORT_CONTACT => {
                    let kind =
                        if self.touching.binary_search(&pair).is_ok() { EventKind::Active } else { EventKind::Started };
                    let (depth, impulse) = (report.depth, report.strength);
                    self.unread.push(Event { normal, depth, impulse, ..Event::bare(step, kind, pair) });
                    touching.push(pair);
                }
                REPORT_BROKE => {
                    let link = Some(LinkId { slot: report.joint, generation: report.joint_generation });
                    self.unread.push(Event { link, ..Event::bare(step, EventKind::Broke, pair) });
                }
                REPORT_JOINT_BROKE => {
                    let joint = Some(JointId { slot: report.joint, generation: report.joint_generation });
                    self.unread.push(Event { joint, ..Event::bare(step, EventKind::Broke, pair) });
                }
                REPORT_WOKE => self.unread.push(Event::bare(step, EventKind::Woke, pair)),
                REPORT_SLEPT => self.unread.push(Event::bare(step, EventKind::Slept, pair)),
                sensed => {
                    debug_assert!(sensed & REPORT_SENSOR != 0);
                    *sensed_pairs.entry((a, b)).or_default() |= sensed;
                }
            }
        }
        for (pair, sensed) in sensed_pairs {
            let was_inside = self.inside.binary_search(&pair).is_ok();
            let entered = !was_inside && sensed & SENSED_OVERLAP != 0;
            if entered {
                self.unread.push(Event::bare(step, EventKind::Entered, pair));
            }
            if sensed & SENSED_NEAR != 0 && (was_inside || entered) {
                inside.push(pair);
            } else if entered {
                self.unread.push(Event::bare(step, EventKind::Left, pair));
            }
        }
        for (before, mut now, kind) in
            [(&mut self.touching, touching, EventKind::Stopped), (&mut self.inside, inside, EventKind::Left)]
        {
            now.sort_unstable();
            now.dedup();
            let ended = before.iter().filter(|pair| now.binary_search(pair).is_err());
            self.unread.extend(ended.map(|&pair| Event::bare(step, kind, pair)));
            *before = now;
        }
        // A soft landing is reported before the passes, which may yet keep the pair apart.
        self.unread.extend(hits.into_iter().filter(|hit| self.touching.binary_search(&(hit.a, hit.b)).is_ok()));
        let of_step = merged(self.unread.split_off(first));
        self.unread.extend(of_step);
    }
}

/// In order, with one event for all the parts of two bodies. It has the fastest or the strongest one's normal and point,
/// the greatest depth, and the sum of the impulses.
fn merged(mut events: Vec<Event>) -> Vec<Event> {
    let key = |event: &Event| (event.a, event.b, event.kind, event.link, event.joint);
    // By every number, so that the order in which a GPU reported them does not count.
    let strength = |&Event { speed, impulse, depth, normal, point, .. }: &Event| {
        ([speed, impulse, depth].map(f32::to_bits), [normal, point].map(|vector| vector.to_array().map(f32::to_bits)))
    };
    events.sort_unstable_by(|a, b| key(a).cmp(&key(b)).then_with(|| strength(b).cmp(&strength(a))));
    events.dedup_by(|next, kept| {
        let is_same = key(next) == key(kept);
        if is_same {
            (kept.impulse, kept.depth) = (kept.impulse + next.impulse, kept.depth.max(next.depth));
        }
        is_same
    });
    events
}
