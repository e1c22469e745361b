//! Works a contact's points and forces out from the contact cache, which keeps only a normal and impulses.

use std::sync::Arc;

use glam::Vec2;

use super::slots::{Slots, is_live, live_ids};
use crate::backend::Answer;
use crate::cpu::narrow_phase::hull::{Hull, Placed};
use crate::cpu::narrow_phase::hull_contact::Touch;
use crate::cpu::narrow_phase::hull_pair::parts_in;
use crate::cpu::solver::cache::unpack_normal;
use crate::geometry::manifold::{ManifoldPoint, OrientedBox, clip_boxes};
use crate::geometry::{Baked, rotation_of};
use crate::layout::{CachedContact, Motion, PARTNER_INDEX};
use crate::tuning::CONTACT_TOLERANCE;
use crate::{BodyId, Kind, Result, Settings, Shape, memory};

/// A point that is clearly apart is reported only with more than this share of the force. The poses are those of the
/// step's middle, so a box that turns on one corner seems to put a little on the other.
const LEAST_SHARE: f32 = 0.05;

/// What a contact needs of a body's description.
struct Collider {
    shape: Shape,
    baked: Option<Arc<Baked>>,
    kind: Kind,
    can_turn: bool,
    layer: u32,
    static_for: u32,
}

/// The host's side of a read of contacts, as it was when the read was queued.
pub(super) struct LastStep {
    colliders: Vec<Collider>,
    generations: Arc<Vec<u32>>,
    dt: f32,
    pub period: Vec2,
}

/// One body of a pair.
pub(super) struct Side<'a> {
    pub id: BodyId,
    /// In the middle of the step.
    pub centre: Vec2,
    collider: &'a Collider,
    motion: &'a Motion,
}

/// A cached contact, as the body in the lower slot sees it.
pub(super) struct ContactPair<'a> {
    pub a: Side<'a>,
    pub b: Side<'a>,
    /// From the centre of `a` to that of the nearest image of `b`.
    pub apart: Vec2,
    /// Toward `a`.
    pub normal: Vec2,
    /// On `a`.
    pub force: Vec2,
    pub cached: &'a CachedContact,
    /// The part of `a` and that of `b`, unless both bodies are circles or boxes.
    hulls: Option<[Hull<'a>; 2]>,
    /// 1 if `a` owns the contact, and otherwise −1.
    sign: f32,
    dt: f32,
}

impl LastStep {
    pub fn new(slots: &Slots, settings: &Settings, dt: f32) -> Result<Self> {
        let mut colliders = Vec::new();
        memory::reserve("a read", &mut colliders, slots.all.len())?;
        colliders.extend(slots.all.iter().map(|slot| &slot.body).map(|body| Collider {
            shape: body.shape,
            baked: slots.shapes.baked(body.shape).cloned(),
            kind: body.get_kind(),
            can_turn: body.can_turn(settings),
            layer: body.layer,
            static_for: body.static_for,
        }));
        Ok(Self { colliders, generations: Arc::clone(&slots.generations), dt, period: settings.periodic })
    }

    /// The contacts between bodies that are still there.
    pub fn pairs<'a>(&'a self, answer: &'a Answer) -> impl Iterator<Item = ContactPair<'a>> {
        live_ids(&self.generations).flat_map(move |owner| {
            answer.history.of(owner.slot()).iter().filter_map(move |cached| self.pair(&answer.motions, owner, cached))
        })
    }

    fn pair<'a>(&'a self, motions: &'a [Motion], owner: BodyId, cached: &'a CachedContact) -> Option<ContactPair<'a>> {
        let slot = cached.partner & PARTNER_INDEX;
        let partner = BodyId { slot, generation: self.generations[slot as usize] };
        if !is_live(partner.generation) {
            return None;
        }
        let toward_owner = unpack_normal(cached.normal);
        let (ids, normal, sign) = if owner < partner {
            ([owner, partner], toward_owner, 1.0)
        } else {
            ([partner, owner], Vec2::ZERO - toward_owner, -1.0)
        };
        let [a, b] = ids.map(|id| {
            let motion = &motions[id.slot()];
            Side { id, centre: motion.position.midpoint(motion.previous), collider: &self.colliders[id.slot()], motion }
        });
        let hulls = (a.collider.shape.has_hulls() || b.collider.shape.has_hulls()).then(|| {
            let [ours, theirs] = [&a, &b].map(Side::placed);
            let parts = parts_in(cached.parts, (a.id.slot, ours.shape), (b.id.slot, theirs.shape));
            // A body may have been given another shape since the step.
            [(ours, parts[0]), (theirs, parts[1])].map(|(body, part)| body.hull(part.min(body.part_count() - 1)))
        });
        let (direct, arms) = (b.centre - a.centre, hulls.map_or(Vec2::ZERO, |[ours, theirs]| theirs.arm - ours.arm));
        let nearest = direct - self.period * ((direct + arms) / self.period).round();
        let apart = Vec2::select(self.period.cmpgt(Vec2::ZERO), nearest, direct);
        // Seen from the other body, both the tangent and the impulse along it change sign.
        let force = (cached.total_impulse * normal + cached.friction_impulse * normal.perp()) / self.dt + Vec2::ZERO;
        Some(ContactPair { a, b, apart, normal, force, cached, hulls, sign, dt: self.dt })
    }
}

impl<'a> Side<'a> {
    pub fn is_dynamic(&self) -> bool {
        self.collider.kind == Kind::Dynamic
    }

    fn is_turned_by(&self, other: &Self) -> bool {
        let yields = self.collider.static_for & other.collider.layer == 0 || other.collider.kind == Kind::Static;
        self.is_dynamic() && self.collider.can_turn && yields
    }

    /// In the middle of the step.
    fn rotation(&self) -> Vec2 {
        rotation_of(0.5 * (self.motion.previous_angle - self.motion.angle)).rotate(self.motion.rotation)
    }

    /// Its box, with its centre put here.
    fn box_at(&self, centre: Vec2) -> OrientedBox {
        OrientedBox { centre, half: self.collider.shape.half_extent(), rotation: self.rotation() }
    }

    fn placed(&self) -> Placed<'a> {
        let alone = Placed::alone(self.collider.shape, self.collider.baked.as_deref());
        Placed { rotation: self.rotation(), is_balanced: self.is_dynamic(), ..alone }
    }
}

impl ContactPair<'_> {
    /// Each point's offset from the centre of `a`, and the force on `a` there.
    pub fn points(&self) -> impl Iterator<Item = (Vec2, Vec2)> + use<> {
        let one = |offset| [Some((offset, self.force)), None];
        let [a, b] = self.hulls.unwrap_or_else(|| [&self.a, &self.b].map(|side| side.placed().hull(0)));
        let points = match (a.count, b.count) {
            // Of two circles, a wall's own rim keeps the arm of its torque exact.
            (own, 1) if own > 1 || !self.b.is_dynamic() => one(self.apart + b.arm + b.radius * self.normal),
            (1, _) => one(a.arm - a.radius * self.normal),
            _ => self.shared_between(self.clipped(), a.size.min(b.size)),
        };
        points.into_iter().flatten()
    }

    fn clipped(&self) -> [ManifoldPoint; 2] {
        let Some([a, b]) = &self.hulls else {
            return clip_boxes(&self.a.box_at(Vec2::ZERO), &self.b.box_at(self.apart), self.normal);
        };
        let Touch { arms, gaps, .. } = Touch::along(a, b, a.arm - b.arm - self.apart, self.normal);
        [0, 1].map(|end| ManifoldPoint { position: a.arm + arms[end], separation: gaps[end] })
    }

    fn has_two_points(&self) -> bool {
        let is_circle = |side: &Side| matches!(side.collider.shape, Shape::Circle { .. });
        self.hulls.map_or(!is_circle(&self.a) && !is_circle(&self.b), |[a, b]| a.count > 1 && b.count > 1)
    }

    fn shared_between(&self, points: [ManifoldPoint; 2], size: f32) -> [Option<(Vec2, Vec2)>; 2] {
        if points[0].position == points[1].position {
            return [Some((points[0].position, self.force)), None];
        }
        let nearest = points[0].separation.min(points[1].separation).max(0.0);
        let clearly_apart = nearest + CONTACT_TOLERANCE * size;
        let near = points.map(|point| point.separation <= clearly_apart);
        // Where nothing turns, the solver has one load for the whole face.
        let shares = self
            .shares_of(points.map(|point| point.position))
            .filter(|_| self.can_turn())
            .unwrap_or(near.map(f32::from));
        let kept = [0, 1].map(|point| near[point] || shares[point] > LEAST_SHARE);
        let weights = [0, 1].map(|point| f32::from(kept[point]) * shares[point]);
        let share = |point: usize| weights[point] / (weights[0] + weights[1]);
        [0, 1].map(|point| kept[point].then(|| (points[point].position, share(point) * self.force + Vec2::ZERO)))
    }

    fn can_turn(&self) -> bool {
        self.a.is_turned_by(&self.b) || self.b.is_turned_by(&self.a)
    }

    /// The moment on the owner of a unit of normal impulse, at this offset from the centre of `a`.
    fn lever(&self, offset: Vec2) -> f32 {
        let owner = if self.sign > 0.0 { Vec2::ZERO } else { self.apart };
        self.sign * (offset - owner).perp_dot(self.normal)
    }

    /// How two points share the normal impulse, so as to have its moment.
    fn shares_of(&self, offsets: [Vec2; 2]) -> Option<[f32; 2]> {
        let [first, second] = offsets.map(|offset| self.lever(offset));
        let share = (self.cached.moment / self.cached.total_impulse - second) / (first - second);
        share.is_finite().then(|| share.clamp(0.0, 1.0)).map(|share| [share, 1.0 - share])
    }

    /// The torque on `a` that the forces at the points leave out: that of rolling friction, or of a corner that was
    /// elsewhere when it struck.
    pub fn couple(&self) -> f32 {
        let torque = self.cached.moment / self.dt;
        let of_points =
            || self.points().map(|(offset, force)| self.lever(offset) * force.dot(self.normal)).sum::<f32>();
        self.sign * if self.has_two_points() && self.can_turn() { torque - of_points() } else { torque }
    }
}
