//! One character's move: it is carried by its ground, pushed out of what has moved into it, and then walks or flies.

use super::obstacles::{END, Hit, Neighbour, Obstacle, Piece, START, Stage, cast};
use super::{Character, Movement};
use crate::cpu::math::dimension::swing;
use crate::cpu::math::periodic::wrapped;
use crate::cpu::narrow_phase::hull::Hull;
use crate::range::{LARGEST_MASS, bounded};
use crate::space::{Narrow, UNTURNED, Vector, Widen, belt_spin, rotate};
use crate::tuning::GLANCE;
use crate::{Body, BodyId, Edit, Kind, Settings};

/// The gap that a character keeps, in sizes, so that rounding never starts a cast inside anything.
const SKIN: f32 = 0.02;
/// How far past an edge, in sizes, it looks for the surface that the edge belongs to.
const LEDGE: f32 = 0.05;
/// The most surfaces that one move follows in turn.
const SLIDES: usize = 8;
/// Its weight drives what it stands on by at most this many sizes in a step, or it would shoot a light grain away.
const TREAD: f32 = 0.05;

/// A hit that it can stand on, and the normal of the surface there. At an edge, that is not the hit's own.
type Ground<'a> = (Hit<'a>, Vector);

struct Walker<'a> {
    obstacles: &'a [Obstacle<'a>],
    hull: Hull<'a>,
    /// Of its hull's centre.
    position: Vector,
    up: Vector,
    /// The cosine of the steepest slope.
    least_level: f32,
    step_height: f32,
    skin: f32,
    blocks: Vec<Hit<'a>>,
}

impl<'a> Walker<'a> {
    fn cast(&self, pose: usize, from: Vector, motion: Vector) -> Option<Hit<'a>> {
        cast((self.obstacles.iter(), pose), (self.hull, from), (motion, self.skin))
    }

    /// Goes as far as it can.
    fn advance(&mut self, motion: Vector) -> Option<Hit<'a>> {
        let hit = self.cast(END, self.position, motion);
        self.position += hit.map_or(1.0, |hit| hit.time) * motion;
        hit
    }

    fn is_level(&self, normal: Vector) -> bool {
        normal.dot(self.up) >= self.least_level
    }

    /// A round foot on the edge of a step has a steep normal, so the surface just past the edge decides.
    fn ground_at(&self, pose: usize, centre: Vector, hit: Hit<'a>) -> Option<Ground<'a>> {
        if self.is_level(hit.normal) {
            return Some((hit, hit.normal));
        }
        let depth = |corner| -rotate(self.hull.rotation, self.hull.corner(corner)).dot(self.up);
        let sole = (0..self.hull.count).map(depth).fold(0.0, f32::max) + self.hull.radius;
        if hit.normal.dot(self.up) <= 0.0 || (hit.point - centre).dot(self.up) + sole > self.step_height + self.skin {
            return None;
        }
        let (past, toe) = (LEDGE * self.hull.size, Hull::plain(Vector::ZERO, 0.1 * self.skin, UNTURNED));
        let above = hit.point + past * (4.0 * self.up - hit.normal.reject_from_normalized(self.up).normalize_or_zero());
        let surface = cast((self.obstacles.iter(), pose), (toe, above), (-8.0 * past * self.up, 0.0))?;
        self.is_level(surface.normal).then_some((hit, surface.normal))
    }

    /// The ground within this distance under a place, and where it would stand on that.
    fn ground_under(&self, pose: usize, from: Vector, distance: f32) -> Option<(Ground<'a>, Vector)> {
        let hit = self.cast(pose, from, -distance * self.up)?;
        let landing = from - hit.time * distance * self.up;
        // Between a steep face and a floor it may come to the face first.
        let other = || {
            let level =
                self.obstacles.iter().filter(|other| self.is_level(other.touch(pose, (self.hull, landing)).normal));
            cast((level, pose), (self.hull, landing), (-self.skin * self.up, self.skin)).map(|hit| (hit, hit.normal))
        };
        Some((self.ground_at(pose, landing, hit).or_else(other)?, landing))
    }

    /// Moves along what it meets, until two surfaces wedge it. `deflect` says how a hit turns the rest of the move.
    fn slide(&mut self, mut motion: Vector, deflect: impl Fn(&Self, Hit<'a>, Vector) -> Vector) {
        let wanted = motion;
        for _ in 0..SLIDES {
            let Some(hit) = self.advance(motion) else { return };
            motion = deflect(self, hit, (1.0 - hit.time) * motion);
            self.blocks.extend((!self.is_level(hit.normal)).then_some(hit));
            if motion.dot(wanted) <= 0.0 {
                return;
            }
        }
    }

    /// Leaves what has come within half its skin. It rises out of the ground, and so does not slip down a slope.
    fn step_out(&mut self, ground: Option<BodyId>) {
        for _ in 0..SLIDES {
            let pushes = self.obstacles.iter().filter_map(|obstacle| {
                let touch = obstacle.touch(END, (self.hull, self.position));
                let is_solid =
                    obstacle.described.get_kind() != Kind::Dynamic && obstacle.described.one_way == Vector::ZERO;
                let counts = is_solid || (ground == Some(obstacle.of.body) && self.is_level(touch.normal));
                (counts && obstacle.stops(&touch, self.hull.size)).then(|| (self.skin - touch.gap(), touch.normal))
            });
            let deepest = pushes.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|push| push.0 > 0.5 * self.skin);
            let Some((depth, normal)) = deepest else { return };
            let rises = self.is_level(normal) && normal.dot(self.up) > 0.5;
            self.position += depth * if rises { self.up / normal.dot(self.up) } else { normal };
        }
    }

    /// Up, along and down again, onto ground that is no more than a step above `foothold`.
    fn step_up(&self, across: Vector, foothold: Vector) -> Option<(Ground<'a>, Vector)> {
        let reached = |from, motion| from + self.cast(END, from, motion).map_or(1.0, |hit| hit.time) * motion;
        let raised = reached(self.position, (self.step_height + self.skin) * self.up);
        let over = reached(raised, across);
        let (ground, landing) = self.ground_under(END, over, raised.distance(self.position) + self.skin)?;
        let is_low = (ground.0.point - foothold).dot(self.up) <= self.step_height + self.skin;
        (is_low && over.distance(raised) > 0.1 * across.length().min(self.skin)).then_some((ground, landing))
    }

    /// Follows the ground at the same speed, whatever its slope.
    fn walk(&mut self, across: Vector, (mut foothold, mut normal): (Vector, Vector)) {
        let (mut heading, mut left) = (across.normalize_or_zero(), across.length());
        for _ in 0..SLIDES {
            let along = if self.is_level(normal) {
                (heading - self.up * (heading.dot(normal) / self.up.dot(normal))).normalize_or_zero()
            } else {
                heading
            };
            let Some(hit) = self.advance(left * along) else { return };
            left *= 1.0 - hit.time;
            if self.is_level(hit.normal) {
                (foothold, normal) = (hit.point, hit.normal);
                continue;
            }
            let foothold =
                self.ground_under(END, self.position, 2.0 * self.skin).map_or(foothold, |found| found.0.0.point);
            if let Some((_, landing)) = self.step_up(left * heading, foothold) {
                self.position = landing;
                return;
            }
            self.blocks.push(hit);
            let rest = self.along_wall(left * heading, hit.normal);
            if rest.dot(across) <= 0.0 {
                return;
            }
            (heading, left) = rest.normalize_and_length();
        }
    }

    /// What a wall leaves of a level move. In 2D that is nothing.
    fn along_wall(&self, across: Vector, normal: Vector) -> Vector {
        let Some(outward) = (normal - self.up * normal.dot(self.up)).try_normalize() else { return Vector::ZERO };
        let rest = across.reject_from_normalized(outward);
        if rest.length() > GLANCE * across.length() { rest } else { Vector::ZERO }
    }

    /// A steep face is a wall to a move across, which would otherwise climb it.
    fn fly_across(&mut self, across: Vector) {
        self.slide(across, |walker, hit, rest| {
            let is_steep = hit.normal.dot(walker.up) > 0.0 && !walker.is_level(hit.normal);
            if is_steep { walker.along_wall(rest, hit.normal) } else { rest.reject_from_normalized(hit.normal) }
        });
    }

    /// A fall ends on the ground, and goes on down anything steeper. Returns steep faces that wedge it, as level ground.
    fn fly_along_up(&mut self, rise: f32) -> Option<Ground<'a>> {
        let earlier = self.blocks.len();
        self.slide(rise * self.up, |walker, hit, rest| match walker.ground_at(END, walker.position, hit) {
            Some(_) => Vector::ZERO,
            None => walker.past_faces(&walker.blocks[earlier..], hit, rest),
        });
        self.wedge_among(&self.blocks[earlier..]).map(|hit| (hit, self.up))
    }
}

#[cfg(dim2)]
impl<'a> Walker<'a> {
    /// What a face leaves of a rise or a fall that has met others before it.
    fn past_faces(&self, _before: &[Hit], hit: Hit, rest: Vector) -> Vector {
        rest.reject_from_normalized(hit.normal)
    }

    /// One of two faces that lean apart.
    fn wedge_among(&self, faces: &[Hit<'a>]) -> Option<Hit<'a>> {
        let bearing = faces.iter().filter(|hit| hit.normal.dot(self.up) > 0.0);
        let level = |hit: &Hit| hit.normal.reject_from_normalized(self.up);
        bearing.clone().find(|hit| bearing.clone().any(|other| level(other).dot(level(hit)) < 0.0)).copied()
    }
}

#[cfg(dim3)]
impl<'a> Walker<'a> {
    /// What a face leaves of a rise or a fall that has met others before it.
    fn past_faces(&self, before: &[Hit<'a>], hit: Hit<'a>, rest: Vector) -> Vector {
        let faces = [before, &[hit]].concat();
        let is_held = rest.dot(self.up) < 0.0 && self.wedge_among(&faces).is_some();
        if is_held { Vector::ZERO } else { allowed_by(&faces, rest) }
    }

    /// One of the faces, if they leave no way down that is too steep to stand on. The crease of two may be such a way.
    fn wedge_among(&self, faces: &[Hit<'a>]) -> Option<Hit<'a>> {
        let sine = allowed_by(faces, -self.up).length();
        let is_gentle = 1.0 - sine * sine >= self.least_level * self.least_level;
        faces.iter().find(|hit| is_gentle && hit.normal.dot(self.up) > 0.0).copied()
    }
}

/// The most of a move that goes into none of the faces: along one, along the crease of two, or nothing.
#[cfg(dim3)]
fn allowed_by(faces: &[Hit], motion: Vector) -> Vector {
    let along_faces = faces.iter().map(|hit| motion.reject_from_normalized(hit.normal));
    let creases = (0..faces.len()).flat_map(|k| faces[..k].iter().map(move |hit| hit.normal.cross(faces[k].normal)));
    let along_creases = creases.filter_map(Vector::try_normalize).map(|crease| motion.project_onto_normalized(crease));
    let is_free = |way: &Vector| faces.iter().all(|hit| way.dot(hit.normal) >= -GLANCE * way.length());
    let longest = along_faces.chain(along_creases).filter(is_free).max_by(|a, b| a.length().total_cmp(&b.length()));
    longest.unwrap_or(Vector::ZERO)
}

fn meet(a: &Body, b: &Body) -> bool {
    a.mask & b.layer != 0 && b.mask & a.layer != 0 && (a.group == 0 || a.group != b.group)
}

/// A force on an obstacle where it was hit, if it yields to the character.
fn press(own: &Body, Hit { obstacle, point, .. }: &Hit, force: Vector) -> Option<(BodyId, Edit)> {
    let yields = obstacle.described.get_kind() == Kind::Dynamic && obstacle.described.static_for & own.layer == 0;
    let (force, offset) = (force.clamp_length_max(0.5 * LARGEST_MASS), *point - obstacle.centre - obstacle.travel);
    (yields && force != Vector::ZERO).then_some((obstacle.of.body, Edit::ForceAt(force, offset)))
}

impl<'a> Stage<'a> {
    fn obstacles_around(
        &self,
        character: &Character,
        neighbours: &[Neighbour],
        own: (Vector, Piece),
    ) -> Vec<Obstacle<'a>> {
        let (body, mut all) = (&self.slots.all[character.body.slot()].body, Vec::new());
        let reach = super::reach_of(character, body, self.params.dt) + body.shape.bounding_radius();
        for &neighbour in neighbours.iter().filter(|neighbour| neighbour.body != character.body) {
            self.obstacles_of(neighbour, own, reach, &mut all);
        }
        all.retain(|other| {
            meet(body, other.described) && !(character.drops_through && other.described.one_way != Vector::ZERO)
        });
        all
    }

    /// Returns its movement, and the edits that bring that about.
    pub fn walk(&self, character: &Character, neighbours: &[Neighbour]) -> (Movement, Vec<(BodyId, Edit)>) {
        let (body, dt) = (&self.slots.all[character.body.slot()].body, self.params.dt);
        let own = neighbours.iter().find(|neighbour| neighbour.body == character.body);
        let (origin, rotation) = own.map_or((body.position, UNTURNED), |own| (own.centre, own.rotation));
        let hull = self.shape_of(body, rotation).hull(0);
        let obstacles = &self.obstacles_around(character, neighbours, (origin, (hull, hull.arm)));
        let up = character.up.unwrap_or(-self.params.gravity).widened().normalize_or_zero().narrowed();
        let (least_level, skin) = ((character.max_slope.cos() - 1e-4).max(1e-3), SKIN * hull.size);
        let step_height = character.step_height.unwrap_or(hull.size);
        let mut walker =
            Walker { obstacles, hull, position: hull.arm, up, least_level, step_height, skin, blocks: Vec::new() };

        let rise = character.velocity.dot(up);
        let (across, start) = (character.velocity - rise * up, walker.ground_under(START, hull.arm, 2.0 * skin));
        let start = start.map(|((hit, _), _)| hit);
        let carry = start.map_or(Vector::ZERO, |Hit { obstacle, point, normal, .. }| {
            obstacle.carry(point + (hull.radius + skin) * normal)
                + swing(dt * belt_spin(obstacle.of.rotation, obstacle.described.surface_speed), normal)
        });
        let others = obstacles.iter().filter(|other| start.is_none_or(|hit| hit.obstacle.of.body != other.of.body));
        let blocked = cast((others, END), (hull, hull.arm), (carry, 0.5 * skin));
        walker.position +=
            blocked.map_or(carry, |hit| carry - (1.0 - hit.time) * carry.project_onto_normalized(hit.normal));
        walker.step_out(start.map(|hit| hit.obstacle.of.body));

        let mut ground = None;
        if let Some(hit) = start.filter(|_| rise <= 0.0) {
            let under = walker.ground_under(END, walker.position, 2.0 * skin).map_or(hit, |found| found.0.0);
            walker.walk(dt * across, (under.point, under.normal));
            ground = walker.ground_under(END, walker.position, character.snap.unwrap_or(hull.size) + 2.0 * skin);
        } else {
            walker.fly_across(dt * across);
        }
        if ground.is_none() {
            let wedge = walker.fly_along_up(dt * rise).map(|wedge| (wedge, walker.position));
            ground = walker.ground_under(END, walker.position, skin).or(wedge).filter(|_| rise <= 0.0);
        }
        let (ground, moved) = (ground.map(|found| found.0), ground.map_or(walker.position, |found| found.1) - hull.arm);

        let mut velocity = if ground.is_some() { across } else { character.velocity };
        let mut edits = vec![(character.body, Edit::Velocity((moved / dt).map(bounded)))];
        let mut blocked_by = Vec::<(BodyId, Vector)>::new();
        for hit in walker.blocks.iter().filter(|hit| ground.is_none_or(|(under, _)| under.point != hit.point)) {
            let is_wall = ground.is_some() || hit.normal.dot(up) > 0.0;
            let against =
                if is_wall { hit.normal.reject_from(up).try_normalize().unwrap_or(hit.normal) } else { hit.normal };
            velocity -= against * velocity.dot(against).min(0.0);
            if blocked_by.iter().all(|(known, _)| *known != hit.obstacle.of.body) {
                blocked_by.push((hit.obstacle.of.body, hit.normal));
                edits.extend(self.push(character, body, hit, -against));
            }
        }
        edits.extend(ground.and_then(|(hit, _)| {
            let most = hit.obstacle.described.get_mass() * TREAD * hull.size / (dt * dt);
            press(body, &hit, (body.get_mass() * self.params.gravity).clamp_length_max(most))
        }));
        let movement = Movement {
            position: wrapped(&self.params, origin + moved),
            velocity,
            ground: ground.map(|(hit, _)| hit.obstacle.of.body),
            ground_normal: ground.map_or(Vector::ZERO, |(_, normal)| normal),
            ground_velocity: carry / dt,
            blocked_by,
        };
        (movement, edits)
    }

    /// The force that would bring what it has run into up to its own speed.
    fn push(&self, character: &Character, body: &Body, hit: &Hit, direction: Vector) -> Option<(BodyId, Edit)> {
        let earth = Settings::default().units_per_metre(self.settings.units_per_metre).get_gravity().length();
        let lag = (character.velocity - hit.obstacle.velocity_at(hit.point)).dot(direction).max(0.0);
        let needed = hit.obstacle.described.get_mass() * lag / self.params.dt;
        press(body, hit, direction * needed.min(character.push_force.unwrap_or(body.get_mass() * earth)))
    }
}
