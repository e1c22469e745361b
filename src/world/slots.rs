//! The host's copy of every body, with its handle and the edits that the backend has yet to see.

use std::sync::Arc;

use super::census::Census;
use super::force::Force;
use super::shapes::Shapes;
use super::spin::Spin;
use crate::geometry::Form;
use crate::layout::worlds::Dealing;
use crate::layout::{
    ALIVE, CIRCLE, DYNAMIC, GROUP_SHIFT, LIMITED, LINKED, LISTENS, Properties, RESTLESS, SENSES_ALL, SENSOR,
    SHAPE_MOVING_BOX, STATIC, SURFACED, Steering,
};
use crate::range::{bounded, bounded_spin};
use crate::space::{AngVector, DIMENSIONS, NO_SPIN, Vector};
use crate::tuning::HUGE;
use crate::{Body, BodyId, Error, Kind, Result, Settings};

// Bits of `Slot::changed`.
pub(super) const PROPERTIES: u16 = 1;
pub(super) const POSITION: u16 = 1 << 1;
/// Each further axis has the next bit.
pub(super) const VELOCITY_X: u16 = 1 << 10;
pub(super) const VELOCITY: u16 = ((1 << DIMENSIONS) - 1) * VELOCITY_X;
pub(super) const VELOCITY_CHANGE: u16 = 1 << 3;
/// Its kind, shape, layers or life, which decide where the broadphase keeps it.
pub(super) const HOME: u16 = 1 << 4;
/// Its world starts again, so the backend forgets its contacts and its sleep.
pub(super) const PAST: u16 = 1 << 5;
/// It is no longer `Slot::edited`.
pub(super) const EDIT_CLEARED: u16 = 1 << 6;
pub(super) const ANGLE: u16 = 1 << 7;
pub(super) const OMEGA: u16 = 1 << 8;
pub(super) const OMEGA_CHANGE: u16 = 1 << 9;
/// All of its motion.
pub(super) const MOTION: u16 = POSITION | VELOCITY | ANGLE | OMEGA;

/// Where the backend's broadphase has a body.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Home {
    Nowhere,
    Mover { index: u32, size_bin: u16, is_box: bool },
    Tree,
}

#[derive(Clone, Copy)]
pub(super) struct Slot {
    /// Its position, angle and velocities are the last ones set; the backend has the current ones.
    pub body: Body,
    pub changed: u16,
    pub home: Home,
    /// It became static where only the backend knows, so it stays among the movers until it is teleported.
    pub stays_in_grid: bool,
    pub internal_edges: u16,
    /// The first of its ends of links, or 0.
    pub first_end: u32,
    /// How many links it has, and how many of those let their other body pass through it.
    pub links: u32,
    pub passing_links: u32,
    /// How many of them are joints whose motors run.
    pub motors: u32,
    /// It has been edited since the last step, in a world that sleeps.
    pub edited: bool,
    /// From impulses.
    pub velocity_change: Vector,
    /// For the coming step alone.
    pub oscillation_acceleration: Vector,
    pub force: Force<Vector>,
    pub torque: Force<AngVector>,
    pub spin: Spin,
    /// The point of its own frame whose position the backend has.
    pub sent_centre: Vector,
    /// The step count when it was added.
    pub born: u64,
}

impl Slot {
    pub fn new(body: Body, born: u64) -> Self {
        Self {
            body,
            changed: 0,
            home: Home::Nowhere,
            stays_in_grid: false,
            internal_edges: 0,
            first_end: 0,
            links: 0,
            passing_links: 0,
            motors: 0,
            edited: false,
            velocity_change: Vector::ZERO,
            oscillation_acceleration: Vector::ZERO,
            force: Force::None,
            torque: Force::None,
            spin: Spin::default(),
            sent_centre: Vector::ZERO,
            born,
        }
    }

    /// Whether it may cover the faces of its like, once it is in the tree.
    pub fn is_tile(&self) -> bool {
        cfg!(dim2) && matches!(self.body.shape.form(), Form::Box(_)) && !self.body.sensor && !self.is_turned()
    }

    /// Whether it is neither a wall nor a circle.
    pub fn is_loose_box(&self) -> bool {
        !self.body.shape.is_ball() && !self.body.is_wall()
    }

    pub fn is_forced(&self) -> bool {
        self.force != Force::None || self.torque != Force::None
    }

    pub fn clear_forces(&mut self) {
        (self.force, self.torque) = (Force::None, Force::None);
    }

    /// Whether a motor or its steering may move it more slowly than a body at rest does.
    fn is_driven(&self) -> bool {
        self.motors > 0 || (self.body.max_acceleration > 0.0 && self.body.target_velocity != Vector::ZERO)
    }

    /// The backend's form of its steering, beside these properties.
    pub fn steering(&self, properties: &Properties) -> Steering {
        let max_acceleration = if properties.flags & DYNAMIC != 0 { self.body.max_acceleration } else { 0.0 };
        Steering {
            target_velocity: self.body.target_velocity,
            standing: properties.acceleration,
            max_acceleration,
            unused: 0,
        }
    }

    /// The `flags` of its properties.
    pub fn flags(&self, generation: u32) -> u32 {
        if !is_live(generation) {
            return RESTLESS * u32::from(self.edited);
        }
        let (body, kind) = (&self.body, self.body.get_kind());
        let flags = [
            (ALIVE, true),
            (CIRCLE, body.shape.is_ball()),
            (DYNAMIC, kind == Kind::Dynamic),
            (STATIC, kind == Kind::Static),
            (SENSOR, body.sensor),
            (SENSES_ALL, body.senses_all),
            (LISTENS, body.listens),
            (LIMITED, body.damping > 0.0 || body.angular_damping > 0.0 || body.max_speed.is_some() || body.is_held()),
            (LINKED, self.first_end != 0),
            (SURFACED, body.has_surface()),
            (
                RESTLESS,
                self.edited
                    || body.surface_speed != 0.0
                    || (kind == Kind::Dynamic && (body.stays_awake || body.sensor || self.is_driven())),
            ),
        ];
        flags.iter().fold(body.group << GROUP_SHIFT, |flags, &(bit, set)| flags | (bit * u32::from(set)))
    }

    /// The backend's form of the body.
    pub fn properties(&self, generation: u32, settings: &Settings, shapes: &Shapes) -> Properties {
        if !is_live(generation) {
            return Properties { flags: self.flags(generation), ..Properties::default() };
        }
        let (body, kind) = (&self.body, self.body.get_kind());
        let dynamic = kind == Kind::Dynamic;
        let inv_mass = if dynamic { 1.0 / body.get_mass() } else { 0.0 };
        let acceleration = body.acceleration
            + self.oscillation_acceleration
            + ((self.force.sum() + body.hold) * inv_mass).map(bounded);
        let retained =
            |damping: f32| if dynamic && damping > 0.0 { (-damping * settings.substep()).exp() } else { 1.0 };
        let (inv_unit_inertia, angular_acceleration) = if body.can_turn(settings) {
            let inertia = body.get_inertia();
            (body.get_mass() / inertia, bounded_spin(self.torque.sum() / inertia))
        } else {
            (0.0, NO_SPIN)
        };
        Properties {
            half: body.shape.half_about(body.centre()),
            acceleration,
            flags: self.flags(generation),
            generation,
            tag_low: body.tag as u32,
            tag_high: (body.tag >> 32) as u32,
            layer: body.layer,
            mask: body.mask,
            static_for: body.static_for,
            shape: shapes.word_of(body.shape) & !(SHAPE_MOVING_BOX * u32::from(self.home == Home::Tree))
                | u32::from(self.internal_edges),
            #[cfg(dim3)]
            anisotropy: body.shape.anisotropy()[0],
            first_joint_end: self.first_end,
            inv_mass,
            friction_root: body.friction.sqrt(),
            restitution: body.restitution,
            gravity_scale: if body.is_held() { 0.0 } else { body.gravity_scale },
            retained: retained(body.damping),
            max_speed: body.max_speed.unwrap_or(HUGE),
            inv_unit_inertia,
            rolling_friction: body.rolling_friction,
            angular_acceleration,
            angular_retained: retained(body.angular_damping),
            size: body.shape.size(),
        }
    }
}

/// A slot's generation goes up when a body arrives and when it leaves, so it is odd while one is there.
pub(super) fn is_live(generation: u32) -> bool {
    generation % 2 == 1
}

/// The handles of the live slots.
pub(super) fn live_ids(generations: &[u32]) -> impl Iterator<Item = BodyId> {
    (0..).zip(generations).map(|(slot, &generation)| BodyId { slot, generation }).filter(|id| is_live(id.generation))
}

#[inline]
pub(super) fn is_current(generations: &[u32], id: BodyId) -> bool {
    is_live(id.generation) && generations.get(id.slot()) == Some(&id.generation)
}

/// Each body's centre in its own frame, as far as the last that is off its origin. Reads in flight share it.
#[derive(Clone, Debug, Default)]
pub(super) struct Centres(Arc<Vec<Vector>>);

impl Centres {
    #[inline]
    pub fn of(&self, slot: usize) -> Vector {
        self.0.get(slot).copied().unwrap_or_default()
    }

    pub fn set(&mut self, slot: usize, centre: Vector) {
        if self.of(slot) != centre {
            let all = Arc::make_mut(&mut self.0);
            all.resize(all.len().max(slot + 1), Vector::ZERO);
            all[slot] = centre;
        }
    }
}

/// The slots that one world has to give.
#[derive(Clone, Default)]
pub(super) struct Vacancies {
    pub free: Vec<u32>,
    /// How many of its places have ever had a body.
    pub used: u32,
}

#[derive(Default)]
pub(super) struct Slots {
    pub dealing: Dealing,
    pub all: Vec<Slot>,
    /// Shared with reads in flight, which name bodies as they were when asked.
    pub generations: Arc<Vec<u32>>,
    /// By world.
    pub vacancies: Vec<Vacancies>,
    /// Emptied since the last step. Cached contacts may still name them, so they are not reused until the next.
    pub pending_free: Vec<u32>,
    pub live: usize,
    pub census: Census,
    pub shapes: Shapes,
    pub centres: Centres,
    /// Goes up with each step that is queued, and never back.
    pub clock: u64,
    pub changed: Vec<u32>,
    pub edited: Vec<u32>,
}

impl Slots {
    pub fn new(dealing: Dealing) -> Self {
        Self { dealing, vacancies: vec![Vacancies::default(); dealing.worlds as usize], ..Self::default() }
    }

    /// The number of slots in use with this many more bodies in a world.
    pub fn needed_for(&self, world: u32, more: usize) -> usize {
        let Vacancies { free, used } = &self.vacancies[world as usize];
        self.dealing.slots_for((*used as usize - free.len()).saturating_add(more))
    }

    /// The slots that a world has used, in order.
    pub fn of_world(&self, world: u32) -> impl Iterator<Item = u32> + use<> {
        let dealing = self.dealing;
        (0..self.vacancies[world as usize].used).map(move |place| dealing.slot_at(world, place))
    }

    /// After a step, nothing names the slots that were emptied before it.
    pub fn release_pending(&mut self) {
        for slot in self.pending_free.drain(..) {
            self.vacancies[self.dealing.world_of(slot) as usize].free.push(slot);
        }
    }

    pub fn get(&self, id: BodyId) -> Result<&Slot> {
        if is_current(&self.generations, id) { Ok(&self.all[id.slot()]) } else { Err(Error::StaleHandle(id)) }
    }

    /// Marks parts of a slot as changed, and returns it for changing.
    #[inline]
    pub fn change(&mut self, slot: u32, parts: u16) -> &mut Slot {
        let found = &mut self.all[slot as usize];
        if found.changed == 0 {
            self.changed.push(slot);
        }
        found.changed |= parts;
        found
    }

    /// After a step: its edits have woken whoever they would.
    pub fn clear_edits(&mut self) {
        for slot in std::mem::take(&mut self.edited) {
            self.change(slot, EDIT_CLEARED).edited = false;
        }
    }

    pub fn insert(&mut self, world: u32, mut body: Body, step: u64) -> BodyId {
        if body.get_kind() == Kind::Static {
            (body.velocity, body.omega) = (Vector::ZERO, NO_SPIN);
        }
        let generations = Arc::make_mut(&mut self.generations);
        let Vacancies { free, used } = &mut self.vacancies[world as usize];
        let slot = free.pop().unwrap_or_else(|| {
            *used += 1;
            let length = self.dealing.slots_for(*used as usize).max(self.all.len());
            self.all.resize(length, Slot::new(body, step));
            generations.resize(length, 0);
            self.dealing.slot_at(world, *used - 1)
        });
        generations[slot as usize] += 1;
        let id = BodyId { slot, generation: generations[slot as usize] };
        let spin = Spin { checked: self.clock, ..Spin::default() };
        let found = self.change(slot, PROPERTIES | MOTION | HOME);
        *found = Slot { changed: found.changed, home: found.home, edited: found.edited, spin, ..Slot::new(body, step) };
        self.admit(slot as usize);
        self.live += 1;
        id
    }

    /// Counts the body that a slot has been given.
    pub fn admit(&mut self, slot: usize) {
        let found = &self.all[slot];
        self.census.add(found);
        self.shapes.acquire(found.body.shape);
        self.centres.set(slot, found.body.centre());
    }

    pub fn remove(&mut self, id: BodyId, step: u64) {
        let found = self.change(id.slot, PROPERTIES | HOME);
        found.clear_forces();
        let never_stepped = found.born == step;
        Arc::make_mut(&mut self.generations)[id.slot()] = id.generation.wrapping_add(1);
        self.census.remove(&self.all[id.slot()]);
        self.shapes.release(self.all[id.slot()].body.shape);
        self.live -= 1;
        // A slot that has used every generation is retired.
        if id.generation < u32::MAX {
            let free = &mut self.vacancies[self.dealing.world_of(id.slot) as usize].free;
            if never_stepped { free } else { &mut self.pending_free }.push(id.slot);
        }
    }
}
