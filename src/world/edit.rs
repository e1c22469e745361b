//! Adding, removing and changing bodies between steps.

use std::collections::{HashMap, HashSet};

use glam::Vec2;

use super::World;
use super::slots::{Force, HOME, Home, KICK, POSITION, PROPERTIES, VELOCITY, VELOCITY_X, VELOCITY_Y, is_current};
use crate::cpu::integrate::bounded;
use crate::{Body, BodyId, Error, Kind, Oscillation, Result, Shape, memory, range};

/// About what a new body takes on its way to the backend: its handle, its patches and its place in the broadphase.
const BYTES_TO_SEND: usize = 400;

/// A change to one body. Those named after a method of [`Body`] mean what it does.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Edit {
    /// Puts the centre here, with nothing swept or interpolated on the way.
    Teleport(Vec2),
    /// Sets the velocity. It has no effect on a static body.
    Velocity(Vec2),
    /// Sets the velocity along x and leaves that along y, with no need to read it first.
    VelocityX(f32),
    /// Sets the velocity along y and leaves that along x.
    VelocityY(f32),
    /// Adds a force for the next step, or the next `advance`. It has an effect only on a dynamic body.
    Force(Vec2),
    /// Adds an impulse now. It has an effect only on a dynamic body.
    Impulse(Vec2),
    /// Changes the kind. A body that stops being kinematic stops oscillating.
    Kind(Kind),
    /// Changes the shape, and the mass with it if that follows from a density.
    Shape(Shape),
    /// Sets the mass, in place of any density.
    Mass(f32),
    /// Sets the density, in place of any mass.
    Density(f32),
    /// See [`Body::friction`].
    Friction(f32),
    /// See [`Body::restitution`].
    Restitution(f32),
    /// See [`Body::layer`].
    Layer(u32),
    /// See [`Body::mask`].
    Mask(u32),
    /// See [`Body::static_for`].
    StaticFor(u32),
    /// Starts or stops events about the body's contacts. Those under way are reported as started or stopped.
    Listen(bool),
    /// See [`Body::tag`].
    Tag(u64),
    /// See [`Body::acceleration`].
    Acceleration(Vec2),
    /// See [`Body::gravity_scale`].
    GravityScale(f32),
    /// See [`Body::damping`].
    Damping(f32),
    /// Sets or lifts the top speed.
    MaxSpeed(Option<f32>),
    /// Starts or stops an oscillation. The body goes on at the velocity that was last set.
    Oscillation(Option<Oscillation>),
    /// See [`Body::one_way`].
    OneWay(Vec2),
    /// See [`Body::surface_speed`].
    SurfaceSpeed(f32),
    /// See [`Body::group`].
    Group(u32),
    /// Keeps the body awake, or lets it sleep. Like every edit, this wakes it.
    StayAwake(bool),
}

impl Edit {
    /// Checks an edit that needs no body to be judged. `None` for the others.
    fn check_alone(self) -> Option<Result<()>> {
        match self {
            Self::Teleport(position) => Some(range::vector(["x", "y"], position)),
            Self::Velocity(velocity) => Some(range::vector(["vx", "vy"], velocity)),
            Self::VelocityX(vx) => Some(range::signed("vx", vx)),
            Self::VelocityY(vy) => Some(range::signed("vy", vy)),
            Self::Force(vector) => Some(range::load(["the force's x", "the force's y"], vector)),
            Self::Impulse(vector) => Some(range::load(["the impulse's x", "the impulse's y"], vector)),
            _ => None,
        }
    }

    /// The description after the edit.
    fn describe(self, body: &Body) -> Body {
        // The kind is pinned, so that only `Kind` changes it.
        let body = body.kind(body.get_kind());
        match self {
            Self::Teleport(_) | Self::Force(_) | Self::Impulse(_) => body,
            Self::Velocity(_) | Self::VelocityX(_) | Self::VelocityY(_) => body,
            Self::Kind(kind) => {
                Body { oscillation: body.oscillation.filter(|_| kind == Kind::Kinematic), ..body.kind(kind) }
            }
            Self::Shape(shape) => body.shape(shape),
            Self::Mass(mass) => Body { density: None, ..body.mass(mass) },
            Self::Density(density) => Body { mass: None, ..body.density(density) },
            Self::Friction(friction) => body.friction(friction),
            Self::Restitution(restitution) => body.restitution(restitution),
            Self::Layer(layer) => body.layer(layer),
            Self::Mask(mask) => body.mask(mask),
            Self::StaticFor(layers) => body.static_for(layers),
            Self::Listen(listens) => Body { listens, ..body },
            Self::Tag(tag) => body.tag(tag),
            Self::Acceleration(acceleration) => Body { acceleration, ..body },
            Self::GravityScale(scale) => body.gravity_scale(scale),
            Self::Damping(damping) => body.damping(damping),
            Self::MaxSpeed(max_speed) => Body { max_speed, ..body },
            Self::Oscillation(oscillation) => Body { oscillation, ..body },
            Self::OneWay(one_way) => Body { one_way, ..body },
            Self::SurfaceSpeed(speed) => body.surface_speed(speed),
            Self::Group(group) => body.group(group),
            Self::StayAwake(stays_awake) => Body { stays_awake, ..body },
        }
    }
}

impl World {
    /// Adds a body.
    pub fn add(&mut self, body: Body) -> Result<BodyId> {
        body.validate()?;
        self.make_room(1)?;
        Ok(self.insert(body))
    }

    /// Adds bodies, and returns their handles in the same order. If one is refused, none is added.
    pub fn add_all(&mut self, bodies: impl IntoIterator<Item = Body>) -> Result<Vec<BodyId>> {
        let bodies = bodies.into_iter();
        let mut checked = Vec::new();
        self.check_room(bodies.size_hint().0)?;
        memory::reserve("bodies", &mut checked, bodies.size_hint().0)?;
        for (index, body) in bodies.enumerate() {
            body.validate().map_err(|error| error.in_item(index))?;
            self.check_room(index + 1)?;
            memory::reserve("bodies", &mut checked, index + 1)?;
            checked.push(body);
        }
        self.make_room(checked.len())?;
        Ok(checked.into_iter().map(|body| self.insert(body)).collect())
    }

    /// Removes a body and its links. Its contacts stop in the next step.
    pub fn remove(&mut self, body: BodyId) -> Result<()> {
        self.slots.get(body)?;
        self.oscillators.phases.remove(&body.slot);
        self.links.remove_those_of(body.slot, &mut self.slots);
        self.slots.remove(body, self.steps);
        Ok(())
    }

    /// Removes bodies. If a handle is stale or comes twice, none is removed.
    pub fn remove_all(&mut self, bodies: &[BodyId]) -> Result<()> {
        let mut seen = HashSet::with_capacity(bodies.len());
        if let Some(index) = bodies.iter().position(|&body| !self.contains(body) || !seen.insert(body)) {
            return Err(Error::StaleHandle(bodies[index]).in_item(index));
        }
        bodies.iter().try_for_each(|&body| self.remove(body))
    }

    /// Changes a body.
    pub fn edit(&mut self, body: BodyId, edit: Edit) -> Result<()> {
        let before = &self.slots.get(body)?.body;
        edit.check_alone().unwrap_or_else(|| edit.describe(before).validate())?;
        self.apply(body.slot, edit);
        Ok(())
    }

    /// Changes bodies, in order. If one edit is refused, none is made.
    pub fn edit_all(&mut self, edits: &[(BodyId, Edit)]) -> Result<()> {
        let mut edited = HashMap::new();
        for (index, &(body, edit)) in edits.iter().enumerate() {
            let checked = self.slots.get(body).and_then(|slot| {
                edit.check_alone().unwrap_or_else(|| {
                    let described = edited.entry(body).or_insert(slot.body);
                    *described = edit.describe(described);
                    described.validate()
                })
            });
            checked.map_err(|error| error.in_item(index))?;
        }
        edits.iter().for_each(|&(body, edit)| self.apply(body.slot, edit));
        Ok(())
    }

    /// Short for [`Edit::Teleport`].
    pub fn teleport(&mut self, body: BodyId, position: Vec2) -> Result<()> {
        self.edit(body, Edit::Teleport(position))
    }

    /// Short for [`Edit::Velocity`].
    #[inline]
    pub fn set_velocity(&mut self, body: BodyId, velocity: Vec2) -> Result<()> {
        // Games steer every body in every step, so good input skips the general path, which words the errors.
        if velocity.abs().cmple(Vec2::splat(range::LARGEST)).all() && is_current(&self.slots.generations, body) {
            self.steer(body.slot, velocity);
            return Ok(());
        }
        self.edit(body, Edit::Velocity(velocity))
    }

    /// Short for [`Edit::Force`].
    pub fn apply_force(&mut self, body: BodyId, force: Vec2) -> Result<()> {
        self.edit(body, Edit::Force(force))
    }

    /// Short for [`Edit::Impulse`].
    pub fn apply_impulse(&mut self, body: BodyId, impulse: Vec2) -> Result<()> {
        self.edit(body, Edit::Impulse(impulse))
    }

    /// The number of slots in use with this many more bodies, if the backend allows it.
    fn check_room(&self, more: usize) -> Result<usize> {
        let needed = (self.slots.all.len() - self.slots.free.len()).saturating_add(more);
        let limit = self.engine.get().max_bodies();
        if needed > limit {
            return Err(Error::Limit { what: "bodies", needed: needed as u64, limit: limit as u64 });
        }
        Ok(needed)
    }

    pub(super) fn make_room(&mut self, more: usize) -> Result<()> {
        let (slots, unsent) = (self.check_room(more)?, self.slots.changed.len());
        if slots <= self.slots.all.len() {
            return Ok(());
        }
        let capacity = self.slots.all.capacity();
        memory::reserve("bodies", &mut self.slots.all, slots)
            .and_then(|()| memory::check_unsent("bodies", unsent, more, BYTES_TO_SEND))
            .and_then(|()| self.engine.get_mut().reserve_bodies(slots))
            .inspect_err(|_| self.slots.all.shrink_to(capacity))
    }

    fn insert(&mut self, body: Body) -> BodyId {
        let id = self.slots.insert(body, self.steps);
        if body.oscillation.is_some() {
            self.oscillators.set(id.slot, &body);
        }
        id
    }

    #[inline]
    fn steer(&mut self, slot: u32, velocity: Vec2) {
        if self.slots.all[slot as usize].body.get_kind() != Kind::Static {
            let found = self.slots.change(slot, VELOCITY);
            (found.body.velocity, found.kick) = (velocity, Vec2::ZERO);
        }
    }

    fn apply(&mut self, slot: u32, edit: Edit) {
        let kind = self.slots.all[slot as usize].body.get_kind();
        match edit {
            Edit::Teleport(position) => {
                let found =
                    self.slots.change(slot, if kind == Kind::Static { POSITION | PROPERTIES | HOME } else { POSITION });
                (found.body.position, found.parked) = (position, false);
            }
            Edit::Velocity(velocity) => self.steer(slot, velocity),
            Edit::VelocityX(vx) if kind != Kind::Static => {
                let found = self.slots.change(slot, VELOCITY_X);
                (found.body.velocity.x, found.kick.x) = (vx, 0.0);
            }
            Edit::VelocityY(vy) if kind != Kind::Static => {
                let found = self.slots.change(slot, VELOCITY_Y);
                (found.body.velocity.y, found.kick.y) = (vy, 0.0);
            }
            Edit::Impulse(impulse) if kind == Kind::Dynamic => {
                let found = self.slots.change(slot, KICK);
                found.kick = bounded(found.kick + impulse / found.body.get_mass());
            }
            Edit::Force(force) if kind == Kind::Dynamic => {
                let found = self.slots.change(slot, PROPERTIES);
                if found.force == Force::None {
                    self.forced.push(slot);
                }
                found.force =
                    Force::Applied(if let Force::Applied(earlier) = found.force { earlier + force } else { force });
            }
            Edit::VelocityX(_) | Edit::VelocityY(_) | Edit::Impulse(_) | Edit::Force(_) => {}
            _ => self.redescribe(slot, edit),
        }
    }

    fn redescribe(&mut self, slot: u32, edit: Edit) {
        let rehouses = matches!(
            edit,
            Edit::Kind(_) | Edit::Shape(_) | Edit::Layer(_) | Edit::Mask(_) | Edit::OneWay(_) | Edit::Group(_)
        );
        let found = self.slots.change(slot, if rehouses { PROPERTIES | HOME } else { PROPERTIES });
        let before = found.body;
        found.body = edit.describe(&before);
        if found.body.get_kind() != Kind::Static {
            found.parked = false;
        } else if before.get_kind() != Kind::Static {
            found.parked = found.changed & POSITION == 0 && found.home != Home::Tree;
            (found.body.velocity, found.kick) = (Vec2::ZERO, Vec2::ZERO);
            found.changed |= VELOCITY;
        }
        if matches!(edit, Edit::Oscillation(_)) || found.body.oscillation != before.oscillation {
            found.swing = Vec2::ZERO;
            found.changed |=
                if before.oscillation.is_some() && matches!(edit, Edit::Oscillation(_)) { VELOCITY } else { 0 };
            self.oscillators.set(slot, &found.body);
        }
        if matches!(edit, Edit::Kind(_)) {
            self.links.relax_those_of(slot, &self.slots);
        }
    }
}
