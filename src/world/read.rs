//! Reading bodies, contacts and events back, waiting or not.

use std::sync::{Arc, Mutex, PoisonError};

use super::World;
use super::slots::{Centres, is_current, live_ids};
use crate::backend::{Answer, Read, Task};
use crate::events::Tracker;
use crate::layout::Motion;
use crate::space::{AngVector, Orientation, Vector, rotate};
use crate::{Body, BodyId, Error, Event, Result, memory};

/// A read that has been queued. Redeem it with [`World::try_take`] or [`World::wait_for`], or drop it.
#[derive(Debug)]
#[must_use]
pub struct Pending<T>(Arc<Mutex<Option<T>>>);

impl<T> Pending<T> {
    /// Whether the world has yet to answer or refuse it.
    pub(crate) fn is_under_way(&self) -> bool {
        Arc::strong_count(&self.0) > 1
    }
}

/// Where a body is and how it moves.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct State {
    /// Where its own origin is, which is the centre of a circle, a sphere, a box or a capsule.
    pub position: Vector,
    /// That before the last step. After a teleport or a spawn it equals `position`.
    pub previous: Vector,
    /// The velocity of its centre of mass.
    pub velocity: Vector,
    /// The angle, in radians anticlockwise. It is not wrapped.
    #[cfg(dim2)]
    pub angle: f32,
    /// The angle before the last step. After it has been set, and after a spawn, it equals `angle`.
    #[cfg(dim2)]
    pub previous_angle: f32,
    /// The orientation.
    #[cfg(dim3)]
    pub orientation: Orientation,
    /// That before the last step. After it has been set, and after a spawn, it equals `orientation`.
    #[cfg(dim3)]
    pub previous_orientation: Orientation,
    /// The angular velocity.
    pub omega: AngVector,
}

impl State {
    /// `centre` is the point of the body's own frame that the motion is of.
    fn of(motion: &Motion, centre: Vector) -> Self {
        let Motion { mut position, mut previous, velocity, omega, .. } = *motion;
        if centre != Vector::ZERO {
            let arm = rotate(motion.rotation, centre);
            (position, previous) = (position - arm, previous - rotate(motion.turn_back(1.0), arm));
        }
        Self {
            position,
            previous,
            velocity,
            #[cfg(dim2)]
            angle: motion.angle,
            #[cfg(dim2)]
            previous_angle: motion.previous_angle,
            #[cfg(dim3)]
            orientation: motion.rotation,
            #[cfg(dim3)]
            previous_orientation: motion.last_turn().conjugate() * motion.rotation,
            omega,
        }
    }

    /// Its angle or its orientation.
    pub(crate) fn turned_to(&self) -> Orientation {
        #[cfg(dim2)]
        return self.angle;
        #[cfg(dim3)]
        self.orientation
    }

    /// The position between the last two steps, for drawing. [`World::alpha`] gives the weight.
    pub fn interpolated(&self, alpha: f32) -> Vector {
        self.previous + alpha * (self.position - self.previous)
    }

    /// The orientation between the last two steps, likewise.
    #[cfg(dim3)]
    pub fn interpolated_orientation(&self, alpha: f32) -> Orientation {
        self.previous_orientation.slerp(self.orientation, alpha)
    }

    /// The angle between the last two steps, likewise.
    #[cfg(dim2)]
    pub fn interpolated_angle(&self, alpha: f32) -> f32 {
        self.previous_angle + alpha * (self.angle - self.previous_angle)
    }
}

/// The state of every body at one moment.
#[derive(Clone, Debug)]
pub struct States {
    motions: Vec<Motion>,
    generations: Arc<Vec<u32>>,
    centres: Centres,
}

impl States {
    fn at(&self, slot: usize) -> State {
        State::of(&self.motions[slot], self.centres.of(slot))
    }

    /// A body's state, if it was in the world at that moment.
    pub fn get(&self, body: BodyId) -> Option<State> {
        is_current(&self.generations, body).then(|| self.at(body.slot()))
    }

    /// Every body's state, in slot order.
    pub fn iter(&self) -> impl Iterator<Item = (BodyId, State)> {
        live_ids(&self.generations).map(|id| (id, self.at(id.slot())))
    }
}

/// A body's description with its current motion. An oscillating body keeps the steady part of its velocity.
fn current(mut body: Body, motion: &State, phase: Option<f64>) -> Body {
    (body.position, body.orientation, body.omega) = (motion.position, motion.turned_to(), motion.omega);
    match (&mut body.oscillation, phase) {
        (Some(oscillation), Some(phase)) => oscillation.phase = phase as f32,
        _ => body.velocity = motion.velocity,
    }
    body
}

impl World {
    pub(super) fn request<T: Send + 'static>(
        &mut self,
        read: Read,
        decode: impl FnOnce(Answer, &Tracker) -> T + Send + Sync + 'static,
    ) -> Result<Pending<T>> {
        let pending = Pending(Arc::default());
        let result = Arc::clone(&pending.0);
        self.readers.push_back(Box::new(move |answer, tracker| {
            *result.lock().unwrap_or_else(PoisonError::into_inner) = Some(decode(answer, tracker));
        }));
        let jobs = self.jobs_for(Task::Read(read));
        self.submit(jobs).map(|()| pending)
    }

    /// A queued read's result, if it has arrived. This never waits, and gives the result once.
    pub fn try_take<T>(&mut self, pending: &mut Pending<T>) -> Result<Option<T>> {
        self.poll()?;
        let unanswered = pending.is_under_way();
        match pending.0.lock().unwrap_or_else(PoisonError::into_inner).take() {
            None if !unanswered => Err(Error::invalid("the read", "already taken or refused", "requested again")),
            result => Ok(result),
        }
    }

    /// Waits for a queued read's result.
    pub fn wait_for<T>(&mut self, mut pending: Pending<T>) -> Result<T> {
        self.wait()?;
        self.try_take(&mut pending)?.ok_or_else(|| Error::invalid("the read", "another world's", "this world's"))
    }

    /// Requests a read and waits for it.
    pub(super) fn now<T>(&mut self, request: impl FnOnce(&mut Self) -> Result<Pending<T>>) -> Result<T> {
        let pending = request(self)?;
        self.wait_for(pending)
    }

    /// A body's position. On the GPU each call is a round trip; for many bodies use [`states`](Self::states).
    pub fn position(&mut self, body: BodyId) -> Result<Vector> {
        Ok(self.state(body)?.position)
    }

    /// A body's velocity.
    pub fn velocity(&mut self, body: BodyId) -> Result<Vector> {
        Ok(self.state(body)?.velocity)
    }

    /// A body's orientation.
    #[cfg(dim3)]
    pub fn orientation(&mut self, body: BodyId) -> Result<Orientation> {
        Ok(self.state(body)?.orientation)
    }

    /// A body's angle.
    #[cfg(dim2)]
    pub fn angle(&mut self, body: BodyId) -> Result<f32> {
        Ok(self.state(body)?.angle)
    }

    /// A body's angular velocity.
    pub fn omega(&mut self, body: BodyId) -> Result<AngVector> {
        Ok(self.state(body)?.omega)
    }

    /// A body's state.
    pub fn state(&mut self, body: BodyId) -> Result<State> {
        Ok(self.states_of(&[body])?[0])
    }

    /// The states of these bodies, in the same order.
    pub fn states_of(&mut self, bodies: &[BodyId]) -> Result<Vec<State>> {
        self.now(|world| world.request_states_of(bodies))
    }

    /// Queues [`states_of`](Self::states_of).
    pub fn request_states_of(&mut self, bodies: &[BodyId]) -> Result<Pending<Vec<State>>> {
        let slots = bodies.iter().map(|&body| self.slots.get(body).map(|_| body.slot)).collect::<Result<_>>()?;
        let centres: Vec<_> = bodies.iter().map(|body| self.slots.centres.of(body.slot())).collect();
        self.request(Read::Some(slots), |answer, _| {
            answer.motions.iter().zip(centres).map(|(motion, centre)| State::of(motion, centre)).collect()
        })
    }

    /// The state of every body.
    pub fn states(&mut self) -> Result<States> {
        self.now(Self::request_states)
    }

    /// Queues [`states`](Self::states).
    pub fn request_states(&mut self) -> Result<Pending<States>> {
        let (generations, centres) = (Arc::clone(&self.slots.generations), self.slots.centres.clone());
        self.request(Read::Motions, |answer, _| States { motions: answer.motions, generations, centres })
    }

    /// A body's description as it is now. Adding it to another world makes a copy.
    pub fn body(&mut self, body: BodyId) -> Result<Body> {
        self.now(|world| world.request_body(body))
    }

    /// Queues [`body`](Self::body).
    pub fn request_body(&mut self, body: BodyId) -> Result<Pending<Body>> {
        self.request_bodies_of(&[body], |bodies| bodies[0])
    }

    pub(crate) fn request_bodies_of<T: Send + 'static>(
        &mut self,
        bodies: &[BodyId],
        finish: fn(Vec<Body>) -> T,
    ) -> Result<Pending<T>> {
        let known = |&body: &BodyId| {
            let phase = self.oscillators.phases.get(&body.slot).copied();
            Ok((self.slots.get(body)?.body, self.slots.centres.of(body.slot()), phase))
        };
        let known = bodies.iter().map(known).collect::<Result<Vec<_>>>()?;
        self.request(Read::Some(bodies.iter().map(|body| body.slot).collect()), move |answer, _| {
            let all = known.into_iter().zip(&answer.motions);
            finish(
                all.map(|((described, centre, phase), motion)| current(described, &State::of(motion, centre), phase))
                    .collect(),
            )
        })
    }

    /// Every body's description as it is now, in slot order.
    pub fn bodies(&mut self) -> Result<Vec<(BodyId, Body)>> {
        self.now(Self::request_bodies)
    }

    /// Queues [`bodies`](Self::bodies).
    pub fn request_bodies(&mut self) -> Result<Pending<Vec<(BodyId, Body)>>> {
        let mut bodies = Vec::new();
        memory::reserve("a read", &mut bodies, self.len())?;
        bodies.extend(self.ids().map(|id| (id, self.slots.all[id.slot()].body)));
        let (phases, centres) = (self.oscillators.phases.clone(), self.slots.centres.clone());
        self.request(Read::Motions, move |answer, _| {
            for (id, body) in &mut bodies {
                let state = State::of(&answer.motions[id.slot()], centres.of(id.slot()));
                *body = current(*body, &state, phases.get(&id.slot).copied());
            }
            bodies
        })
    }

    /// Takes the events of every step since they were last taken. They are kept until then.
    pub fn events(&mut self) -> Result<Vec<Event>> {
        self.wait()?;
        self.events_so_far()
    }

    /// Takes the events of the steps that have finished, without waiting for the rest.
    pub fn events_so_far(&mut self) -> Result<Vec<Event>> {
        self.poll()?;
        Ok(std::mem::take(&mut self.tracker.unread))
    }

    /// The events that have arrived and have not been taken.
    #[cfg(feature = "scene")]
    pub(crate) fn unread_events(&self) -> &[Event] {
        &self.tracker.unread
    }

    /// The bodies inside a sensor after the last step, in order.
    pub fn occupants(&mut self, sensor: BodyId) -> Result<Vec<BodyId>> {
        self.wait()?;
        self.occupants_so_far(sensor)
    }

    /// The bodies inside a sensor after the latest step that is known to have finished. This never waits.
    pub fn occupants_so_far(&self, sensor: BodyId) -> Result<Vec<BodyId>> {
        self.slots.get(sensor)?;
        Ok(self.tracker.occupants(sensor).filter(|&body| self.contains(body)).collect())
    }
}
