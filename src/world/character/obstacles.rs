//! The hulls near a character, and casts of its own against them. Places are measured from where it starts.

use std::collections::HashSet;

use super::Character;
use crate::cpu::math::dimension::{swing, swung, turned};
use crate::cpu::math::motion::free_travel;
use crate::cpu::math::periodic::nearest_image;
use crate::cpu::narrow_phase::hull::Hull;
use crate::cpu::narrow_phase::hull_contact::Touch;
use crate::cpu::narrow_phase::hull_distance::separation_of_hulls;
use crate::cpu::narrow_phase::hull_pair::sweep_hulls;
use crate::cpu::narrow_phase::placed::Placed;
use crate::layout::{Node, Params};
use crate::space::{AngVector, NO_SPIN, Rotation, Vector, rotate};
use crate::tuning::{GLANCE, ONE_WAY_COSINE, ONE_WAY_DEPTH};
use crate::world::World;
use crate::world::oscillation::Oscillators;
use crate::world::slots::Slots;
use crate::{Body, BodyId, Kind, Settings};

/// A body near a character, as the backend has it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Neighbour {
    pub body: BodyId,
    pub centre: Vector,
    pub rotation: Rotation,
    pub velocity: Vector,
    pub omega: AngVector,
}

/// What all the characters of a batch read of the world.
pub(super) struct Stage<'a> {
    pub params: Params,
    pub settings: &'a Settings,
    pub slots: &'a Slots,
    oscillators: &'a Oscillators,
    /// Each takes the others to stay where they are.
    characters: HashSet<BodyId>,
}

impl World {
    pub(super) fn stage(&self, characters: &[Character]) -> Stage<'_> {
        let characters = characters.iter().map(|character| character.body).collect();
        let Self { settings, slots, oscillators, .. } = self;
        Stage { params: self.params(), settings, slots, oscillators, characters }
    }
}

/// A hull, and where its centre is.
pub(super) type Piece<'a> = (Hull<'a>, Vector);

/// One part of a neighbour.
pub(super) struct Obstacle<'a> {
    pub of: Neighbour,
    pub described: &'a Body,
    /// Its body's centre, and that body's move and turn in the coming step.
    pub centre: Vector,
    pub travel: Vector,
    pub turn: AngVector,
    /// At the start of the step and at its end.
    pub poses: [Piece<'a>; 2],
    edges: u32,
}

pub(super) const START: usize = 0;
pub(super) const END: usize = 1;

impl<'a> Stage<'a> {
    pub fn shape_of(&self, body: &Body, rotation: Rotation) -> Placed<'a> {
        let alone = Placed::alone(body.shape, self.slots.shapes.baked(body.shape).map(|baked| &**baked));
        Placed { rotation, is_balanced: body.get_kind() == Kind::Dynamic, ..alone }
    }

    /// A dynamic body is taken to keep its velocity, since what bears it cancels its weight.
    fn motion_of(&self, neighbour: &Neighbour, body: &Body) -> (Vector, AngVector) {
        let dt = self.params.dt;
        let travel = match body.get_kind() {
            _ if self.characters.contains(&neighbour.body) => return (Vector::ZERO, NO_SPIN),
            Kind::Kinematic => match self.oscillators.coming_swing(neighbour.body.slot, body, dt) {
                Some(swing) => swing + free_travel(&self.params, body.velocity, body.acceleration),
                None => free_travel(&self.params, neighbour.velocity, body.acceleration),
            },
            _ => dt * neighbour.velocity,
        };
        (travel, dt * neighbour.omega)
    }

    /// The parts of a neighbour that are within `reach` of a character whose origin is at `origin`.
    pub fn obstacles_of(&self, of: Neighbour, (origin, own): (Vector, Piece), reach: f32, all: &mut Vec<Obstacle<'a>>) {
        let Ok(slot) = self.slots.get(of.body) else { return };
        let (described, params, (travel, turn)) = (&slot.body, &self.params, self.motion_of(&of, &slot.body));
        let start = Placed { centre: of.centre - origin, ..self.shape_of(described, of.rotation) };
        let end = Placed { centre: start.centre + travel, rotation: turned(of.rotation, turn), ..start };
        let is_near = |node: &Node| nearest_image(params, node.centre).abs().cmple(node.half + reach).all();
        for part in end.parts(is_near).map(|node| node.slot) {
            let image = nearest_image(params, end.centre + end.hull(part).arm) - (end.centre + end.hull(part).arm);
            let mut poses = [start, end].map(|body| (body.hull(part), body.centre + image + body.hull(part).arm));
            let gaps = poses.map(|(hull, centre)| separation_of_hulls(&own.0, &hull, own.1 - centre, 0.0));
            if described.get_kind() == Kind::Dynamic
                && gaps[END].gap < gaps[START].gap
                && gaps[START].normal.dot(params.gravity) >= 0.0
            {
                // The character's own body will stop it, unless it comes from below.
                poses[END] = poses[START];
            }
            if self.characters.contains(&of.body) {
                // Each of two that overlap makes half the room, or they would part and meet again for ever.
                poses[END].1 += 0.5 * gaps[END].gap.min(0.0) * gaps[END].normal;
            }
            all.push(Obstacle {
                of,
                described,
                centre: start.centre + image,
                travel,
                turn,
                poses,
                edges: slot.internal_edges.into(),
            });
        }
    }
}

impl Obstacle<'_> {
    /// How far the step takes a point that is fixed to it.
    pub fn carry(&self, point: Vector) -> Vector {
        self.travel + swung(point - self.centre, self.turn) - (point - self.centre)
    }

    pub fn velocity_at(&self, point: Vector) -> Vector {
        self.of.velocity + swing(self.of.omega, point - self.centre)
    }

    pub fn touch(&self, pose: usize, (own, centre): Piece) -> Touch {
        let (hull, its_centre) = &self.poses[pose];
        Touch::new(&own, hull, centre - *its_centre, own.size, self.edges)
    }

    /// Whether it stops a hull of this size that touches it so.
    pub fn stops(&self, touch: &Touch, size: f32) -> bool {
        let side = rotate(self.of.rotation, self.described.one_way.normalize_or_zero());
        let lands = side.dot(touch.normal) > ONE_WAY_COSINE && touch.gap() > -ONE_WAY_DEPTH * size;
        touch.solid && (side == Vector::ZERO || lands)
    }
}

/// Where a cast came within its skin of an obstacle.
#[derive(Clone, Copy)]
pub(super) struct Hit<'a> {
    pub obstacle: &'a Obstacle<'a>,
    /// The share of the move that it made.
    pub time: f32,
    pub normal: Vector,
    pub point: Vector,
}

/// The first obstacle, in one of its poses, that a move comes within `skin` of.
pub(super) fn cast<'a>(
    (obstacles, pose): (impl Iterator<Item = &'a Obstacle<'a>>, usize),
    (own, centre): Piece,
    (motion, skin): (Vector, f32),
) -> Option<Hit<'a>> {
    let hits = obstacles.filter_map(|obstacle| {
        let (hull, its_centre) = &obstacle.poses[pose];
        let time = sweep_hulls(&own, hull, (centre - *its_centre, motion), -skin, own.size);
        let touch = (time <= 1.0).then(|| obstacle.touch(pose, (own, centre + time * motion)))?;
        let point = centre + time * motion + touch.one_arm(own.size) - touch.gap().max(0.0) * touch.normal;
        let is_hit = obstacle.stops(&touch, own.size) && motion.dot(touch.normal) < -GLANCE * motion.length();
        is_hit.then_some(Hit { obstacle, time, normal: touch.normal, point })
    });
    hits.min_by(|a, b| a.time.total_cmp(&b.time))
}
