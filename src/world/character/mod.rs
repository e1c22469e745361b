//! The character controller.
//!
//! One query brings back the motion of everything near each character. The rest is done here on the host, with the
//! steps' own geometry, and becomes the velocity of the character's kinematic body.

mod obstacles;
mod walk;

use std::collections::HashSet;
use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use super::query::{Query, body_in, point_probe};
use super::{Pending, World};
use crate::backend::Read;
use crate::layout::{FIND_MOTIONS, Probe, REPORT_POSE, Report, SENSOR};
#[cfg(dim3)]
use crate::space::Rotation;
use crate::space::{THIN_SHAPE, Vector, per_axis};
use crate::{Body, BodyId, Edit, Error, Kind, Result, range};
use obstacles::Neighbour;

use rayon::prelude::*;

/// What a character is to do in the next step.
///
/// Its body is kinematic and convex: a capsule, a circle or a sphere, a box or a polygon. It meets the bodies that its layers and group
/// let it. Lengths are by default its radius, or its smaller half extent.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Character {
    body: BodyId,
    velocity: Vector,
    up: Option<Vector>,
    max_slope: f32,
    step_height: Option<f32>,
    snap: Option<f32>,
    push_force: Option<f32>,
    drops_through: bool,
}

impl Character {
    /// The velocity is the one that it wants, apart from what its ground carries it. Gravity is yours to add.
    pub fn new(body: BodyId, velocity: Vector) -> Self {
        let (up, step_height, snap, push_force) = Default::default();
        Self { body, velocity, up, max_slope: FRAC_PI_4, step_height, snap, push_force, drops_through: false }
    }

    /// Sets the way up, which is by default against gravity. With zero there is no ground, as in a game seen from above.
    pub fn up(self, up: Vector) -> Self {
        Self { up: Some(up), ..self }
    }

    /// Sets the steepest ground that it walks and stands on, in radians. It is 45° by default.
    pub fn max_slope(self, max_slope: f32) -> Self {
        Self { max_slope, ..self }
    }

    /// Sets the highest step that it walks up.
    pub fn step_height(self, height: f32) -> Self {
        Self { step_height: Some(height), ..self }
    }

    /// Sets how far the ground may drop away in a step and still be followed.
    pub fn snap(self, distance: f32) -> Self {
        Self { snap: Some(distance), ..self }
    }

    /// Sets the greatest force with which it pushes a dynamic body. By default that is its own body's weight on Earth.
    pub fn push_force(self, force: f32) -> Self {
        Self { push_force: Some(force), ..self }
    }

    /// Lets it fall through one-way bodies in this step.
    pub fn drop_through(self) -> Self {
        Self { drops_through: true, ..self }
    }

    fn validate(&self) -> Result<()> {
        range::vector(per_axis!("v"), self.velocity)?;
        range::vector(per_axis!("up's "), self.up.unwrap_or_default())?;
        range::between("max_slope", self.max_slope, 0.0, FRAC_PI_2)?;
        range::not_negative("step_height", self.step_height.unwrap_or_default())?;
        range::not_negative("snap", self.snap.unwrap_or_default())?;
        range::between("push_force", self.push_force.unwrap_or_default(), 0.0, range::LARGEST_MASS)
    }
}

/// What a character does in the next step.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Movement {
    /// Where the step takes it.
    pub position: Vector,
    /// The velocity that it wanted, less what the ground, a wall or a ceiling has stopped. Start the next from this.
    pub velocity: Vector,
    /// What it then stands on.
    pub ground: Option<BodyId>,
    /// The ground's normal, or zero.
    pub ground_normal: Vector,
    /// The velocity with which its ground carried it. Add it to a jump, to keep a platform's speed.
    pub ground_velocity: Vector,
    /// The walls and ceilings that stopped it, each with its normal.
    pub blocked_by: Vec<(BodyId, Vector)>,
}

impl Movement {
    /// Whether it then stands on something.
    pub fn is_grounded(&self) -> bool {
        self.ground.is_some()
    }
}

/// Characters, with the motion of what is near each. See [`World::request_surroundings`].
#[derive(Clone, Debug)]
pub struct Surroundings {
    characters: Vec<Character>,
    neighbours: Vec<Vec<Neighbour>>,
    steps: u64,
}

/// How far around itself it may come in a step. Its body's last velocity has what its ground carried it.
fn reach_of(character: &Character, body: &Body, dt: f32) -> f32 {
    let (travel, size) = ((character.velocity.length() + 2.0 * body.velocity.length()) * dt, body.shape.size());
    travel + size + character.step_height.unwrap_or(size).max(character.snap.unwrap_or(size))
}

impl Query for Probe {
    fn probe(&self) -> Result<Probe> {
        Ok(*self)
    }
}

/// Each query's bodies, in order.
fn neighbours_among(reports: &[Report], count: usize) -> Vec<Vec<Neighbour>> {
    let (mut reports, mut all) = (reports.to_vec(), vec![Vec::new(); count]);
    reports.sort_unstable_by_key(|report| (report.b, report.a, report.kind != REPORT_POSE));
    for [pose, twist] in reports.as_chunks().0 {
        #[cfg(dim2)]
        let (rotation, omega) = (pose.normal, twist.normal.x);
        #[cfg(dim3)]
        let (rotation, omega) = (Rotation::from_vec4(pose.normal.extend(pose.depth)), twist.normal);
        let (centre, velocity) = (pose.point, twist.point);
        all[pose.b as usize].push(Neighbour { body: body_in(pose), centre, rotation, velocity, omega });
    }
    all
}

impl World {
    /// Moves characters and slides them along what they meet, with one round trip for all. Each body gets the velocity
    /// that takes it there in the next step, so call this before every step. If one is refused, none is moved.
    pub fn move_characters(&mut self, characters: &[Character]) -> Result<Vec<Movement>> {
        let surroundings = self.now(|world| world.request_surroundings(characters))?;
        self.move_characters_among(&surroundings)
    }

    /// Queues the read that [`move_characters`](Self::move_characters) waits for.
    pub fn request_surroundings(&mut self, characters: &[Character]) -> Result<Pending<Surroundings>> {
        let probes = self.probes_for(characters)?;
        let (characters, steps) = (characters.to_vec(), self.steps);
        self.request_queries(&probes, Read::Regions, move |reports, count| Surroundings {
            characters,
            neighbours: neighbours_among(reports, count),
            steps,
        })
    }

    /// The rest of [`move_characters`](Self::move_characters). The world must not have been stepped since the request.
    pub fn move_characters_among(&mut self, surroundings: &Surroundings) -> Result<Vec<Movement>> {
        let Surroundings { characters, neighbours, steps } = surroundings;
        if *steps != self.steps {
            return Err(Error::invalid("the surroundings", "from before the last step", "requested again"));
        }
        self.probes_for(characters)?;
        let (stage, all) = (self.stage(characters), characters.par_iter().zip(neighbours).with_min_len(64));
        let walked: Vec<_> = all.map(|(character, neighbours)| stage.walk(character, neighbours)).collect();
        let (movements, edits): (Vec<_>, Vec<Vec<(BodyId, Edit)>>) = walked.into_iter().unzip();
        self.edit_all(&edits.concat()).map(|()| movements)
    }

    fn probes_for(&self, characters: &[Character]) -> Result<Vec<Probe>> {
        let mut seen = HashSet::with_capacity(characters.len());
        let probe = |(index, character): (usize, &Character)| match seen.insert(character.body) {
            true => self.probe_for(character).map_err(|error| error.in_item(index)),
            false => Err(Error::invalid("the character", character.body, "given once").in_item(index)),
        };
        characters.iter().enumerate().map(probe).collect()
    }

    fn probe_for(&self, character: &Character) -> Result<Probe> {
        character.validate()?;
        let body = self.description(character.body)?;
        if body.get_kind() != Kind::Kinematic || body.sensor || body.layer == 0 {
            return Err(Error::invalid("the character", character.body, "a solid kinematic body, on some layer"));
        }
        if !body.shape.is_convex() {
            return Err(Error::invalid(
                "the character's shape",
                format!("{THIN_SHAPE} or a compound"),
                "convex, such as a capsule",
            ));
        }
        let reach = reach_of(character, body, self.settings.dt);
        let around = point_probe(Vector::ZERO, body.mask | body.layer, SENSOR);
        let (radius, follows) = (body.shape.bounding_radius(), character.body.slot);
        Ok(Probe { radius, reach, purpose: FIND_MOTIONS, follows, ..around })
    }
}
