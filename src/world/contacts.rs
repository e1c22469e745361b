//! Reading the last step's contacts, and the loads that they put on walls.

use std::collections::BTreeMap;

use super::contact_pair::{ContactPair, LastStep};
use super::measure::MOST_CELLS;
use super::{Pending, World};
use crate::backend::Read;
use crate::layout::POINTS;
use crate::space::{AngVector, DAngVector, DVector, Narrow, Vector, Widen, torque_of};
use crate::{BodyId, Result};

/// A pair that was in contact in the last step. A chain or a compound has one for each of its parts that touched, and a mesh
/// for each of its triangles that bore a load.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// The lesser handle.
    pub a: BodyId,
    /// The greater handle.
    pub b: BodyId,
    /// Points from `b` toward `a`.
    pub normal: Vector,
    /// Overlap at the start of the step, or under Hertz's law in its last substep.
    pub depth: f32,
    /// Normal impulse, summed over the step, less that of cohesion.
    pub impulse: f32,
    /// The whole force on `a`, friction included, as a mean over the step. That on `b` is its opposite.
    pub force: Vector,
    points: [ContactPoint; POINTS as usize],
    point_count: u8,
}

impl Contact {
    /// Where the force acts: between flat sides that lie face to face at two points, or in 3D up to four, and otherwise at one.
    /// They are placed
    /// by the bodies' poses in the middle of the step, so read them before moving or reshaping a body.
    pub fn points(&self) -> &[ContactPoint] {
        &self.points[..self.point_count.into()]
    }

    fn of(pair: &ContactPair, period: Vector) -> Self {
        let (mut points, mut point_count) =
            ([ContactPoint { position: Vector::ZERO, force: Vector::ZERO }; POINTS as usize], 0);
        for (point, (offset, force)) in points.iter_mut().zip(pair.points()) {
            let position = pair.a.centre + offset;
            let wrapped = Vector::select(period.cmpgt(Vector::ZERO), position.rem_euclid(period), position);
            *point = ContactPoint { position: wrapped, force };
            point_count += 1;
        }
        let (depth, impulse) = (pair.cached.depth, pair.cached.total_impulse);
        Self { a: pair.a.id, b: pair.b.id, normal: pair.normal, depth, impulse, force: pair.force, points, point_count }
    }
}

/// A point of a [`Contact`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ContactPoint {
    /// Where it is.
    pub position: Vector,
    /// Its share of the contact's force on `a`.
    pub force: Vector,
}

/// What contacts did to a static, kinematic or held body in the last step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Load {
    /// The body.
    pub body: BodyId,
    /// The force on it, as a mean over the step.
    pub force: Vector,
    /// The torque about its origin, likewise, rolling friction included.
    pub torque: AngVector,
}

/// Every triangle at a shared edge or vertex overlaps what touches there, and only one of them acts. So a mesh's triangles
/// count if they bore a load, and if none did, the deepest.
fn listed<'a>(pairs: impl Iterator<Item = ContactPair<'a>>, period: Vector) -> Vec<Contact> {
    let is_on_mesh = |pair: &ContactPair| cfg!(dim3) && (pair.a.placed().is_chain() || pair.b.placed().is_chain());
    let mut all: Vec<_> = pairs.map(|pair| (Contact::of(&pair, period), is_on_mesh(&pair))).collect();
    all.sort_by_key(|(contact, _)| (contact.a, contact.b));
    let mut contacts = Vec::with_capacity(all.len());
    for of_pair in all.chunk_by(|(x, _), (y, _)| (x.a, x.b) == (y.a, y.b)) {
        let (before, each) = (contacts.len(), of_pair.iter().map(|(contact, _)| *contact));
        contacts.extend(each.clone().filter(|contact| !of_pair[0].1 || contact.impulse != 0.0));
        if contacts.len() == before {
            contacts.extend(each.max_by(|x, y| x.depth.total_cmp(&y.depth)));
        }
    }
    contacts
}

fn loads<'a>(pairs: impl Iterator<Item = ContactPair<'a>>) -> Vec<Load> {
    let mut sums = BTreeMap::<BodyId, (DVector, DAngVector)>::new();
    for pair in pairs {
        for (wall, centre, sign) in [(&pair.a, Vector::ZERO, 1.0), (&pair.b, pair.apart, -1.0)] {
            if !wall.is_wall() {
                continue;
            }
            let moments = pair.points().map(|(offset, force)| torque_of((offset - centre).widened(), force.widened()));
            let (force, torque) = sums.entry(wall.id).or_default();
            *force += sign * pair.force.widened();
            *torque += sign * (moments.sum::<DAngVector>() + pair.couple().widened());
        }
    }
    sums.into_iter()
        .map(|(body, (force, torque))| Load { body, force: force.narrowed(), torque: torque.narrowed() })
        .collect()
}

impl World {
    /// The last step's contacts among the bodies that are still there, in order of `a`, then `b`.
    pub fn contacts(&mut self) -> Result<Vec<Contact>> {
        // Once its steps are over, a GPU is known to have so many, and sends no more.
        self.wait()?;
        self.now(Self::request_contacts)
    }

    /// Queues [`contacts`](Self::contacts).
    pub fn request_contacts(&mut self) -> Result<Pending<Vec<Contact>>> {
        let step = LastStep::new(&self.slots, &self.settings, self.stepped_dt)?;
        self.request(Read::History, move |answer, _| listed(step.pairs(&answer), step.period))
    }

    /// The load on each static, kinematic or held body that was touched in the last step, in slot order. It is the sum of
    /// its [`contacts`](Self::contacts), without the pull of any link.
    pub fn loads(&mut self) -> Result<Vec<Load>> {
        self.now(Self::request_loads)
    }

    /// Queues [`loads`](Self::loads).
    pub fn request_loads(&mut self) -> Result<Pending<Vec<Load>>> {
        // Where only circles touch the walls, the backend knows each point, and sends just the sums.
        let walls =
            (self.slots.census.loose_boxes == 0).then(|| self.walls()).filter(|walls| walls.len() <= MOST_CELLS);
        if let Some(walls) = walls {
            return self.request_summed_loads(walls);
        }
        self.request_loads_of_contacts()
    }

    fn request_loads_of_contacts(&mut self) -> Result<Pending<Vec<Load>>> {
        let step = LastStep::new(&self.slots, &self.settings, self.stepped_dt)?;
        self.request(Read::History, move |answer, _| loads(step.pairs(&answer)))
    }

    /// The loads in every world of a batch, in no order. The two ways to sum them round differently, so each world gets the
    /// way that it would alone.
    #[cfg(feature = "scene")]
    pub(crate) fn loads_of_each(&mut self) -> Result<Vec<Load>> {
        let dealing = self.slots.dealing;
        if dealing.worlds == 1 {
            return self.loads();
        }
        let world_of = |body: BodyId| dealing.world_of(body.slot) as usize;
        let mut has_loose_boxes = vec![false; dealing.worlds as usize];
        self.ids().for_each(|id| has_loose_boxes[world_of(id)] |= self.slots.all[id.slot()].is_loose_box());
        let mut all =
            if has_loose_boxes.contains(&true) { self.now(Self::request_loads_of_contacts)? } else { Vec::new() };
        all.retain(|load| has_loose_boxes[world_of(load.body)]);
        let mut walls = self.walls();
        walls.retain(|&wall| !has_loose_boxes[world_of(wall)]);
        for walls in walls.chunks(MOST_CELLS) {
            all.extend(self.now(|world| world.request_summed_loads(walls.to_vec()))?);
        }
        Ok(all)
    }
}
