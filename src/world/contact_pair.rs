//! Works a contact's points and forces out from the contact cache, which keeps only a normal and impulses.

use std::sync::Arc;

use super::slots::{Slots, is_live, live_ids};
use crate::backend::Answer;
use crate::cpu::math::dimension::{moment, tangents};
use crate::cpu::narrow_phase::half_contact::pole_in;
use crate::cpu::narrow_phase::hull::Hull;
use crate::cpu::narrow_phase::hull_pair::parts_in;
use crate::cpu::narrow_phase::placed::Placed;
use crate::cpu::solver::cache::unpack_normal;
use crate::geometry::Baked;
use crate::layout::{CachedContact, Motion, PARTNER_INDEX, POINTS};
use crate::space::{AngVector, Rotation, TANGENTS, Vector, each, inverse, relative_rotation};
use crate::{BodyId, Kind, Result, Settings, Shape, memory};

/// What a contact needs of a body's description.
struct Collider {
    shape: Shape,
    baked: Option<Arc<Baked>>,
    kind: Kind,
    is_wall: bool,
    can_turn: bool,
    layer: u32,
    static_for: u32,
}

/// The host's side of a read of contacts, as it was when the read was queued.
pub(super) struct LastStep {
    colliders: Vec<Collider>,
    generations: Arc<Vec<u32>>,
    dt: f32,
    pub period: Vector,
}

/// One body of a pair.
pub(super) struct Side<'a> {
    pub id: BodyId,
    /// In the middle of the step.
    pub centre: Vector,
    collider: &'a Collider,
    motion: &'a Motion,
}

/// A cached contact, as the body in the lower slot sees it.
pub(super) struct ContactPair<'a> {
    pub a: Side<'a>,
    pub b: Side<'a>,
    /// From the centre of `a` to that of the nearest image of `b`.
    pub apart: Vector,
    /// Toward `a`.
    pub normal: Vector,
    /// On `a`.
    pub force: Vector,
    pub cached: &'a CachedContact,
    /// The part of `a` and that of `b`, unless both bodies are circles or boxes.
    pub hulls: Option<[Hull<'a>; 2]>,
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
            is_wall: body.is_wall(),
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
            ([partner, owner], Vector::ZERO - toward_owner, -1.0)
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
        let (direct, arms) = (b.centre - a.centre, hulls.map_or(Vector::ZERO, |[ours, theirs]| theirs.arm - ours.arm));
        let nearest = direct - self.period * ((direct + arms) / self.period).round();
        let apart = Vector::select(self.period.cmpgt(Vector::ZERO), nearest, direct);

        let across = tangents(toward_owner, pole_in(cached.partner));
        let friction = each!(k in TANGENTS => across[k] * cached.friction_impulse[k]).sum();
        let force = (cached.total_impulse * normal + sign * friction) / self.dt + Vector::ZERO;
        Some(ContactPair { a, b, apart, normal, force, cached, hulls, sign, dt: self.dt })
    }
}

impl<'a> Side<'a> {
    pub fn is_dynamic(&self) -> bool {
        self.collider.kind == Kind::Dynamic
    }

    pub fn is_wall(&self) -> bool {
        self.collider.is_wall
    }

    pub fn is_pushed_by(&self, other: &Self) -> bool {
        let yields = self.collider.static_for & other.collider.layer == 0 || other.collider.kind == Kind::Static;
        self.is_dynamic() && yields
    }

    fn is_turned_by(&self, other: &Self) -> bool {
        self.collider.can_turn && self.is_pushed_by(other)
    }

    /// In the middle of the step.
    pub fn rotation(&self) -> Rotation {
        relative_rotation(inverse(self.motion.turn_back(0.5)), self.motion.rotation)
    }

    pub fn placed(&self) -> Placed<'a> {
        let alone = Placed::alone(self.collider.shape, self.collider.baked.as_deref());
        Placed { rotation: self.rotation(), is_balanced: self.is_dynamic(), ..alone }
    }
}

/// Each point's offset from the centre of `a`, and the force on `a` there.
pub(super) type Points = [Option<(Vector, Vector)>; POINTS as usize];

impl<'a> ContactPair<'a> {
    pub fn parts(&self) -> [Hull<'a>; 2] {
        self.hulls.unwrap_or_else(|| [&self.a, &self.b].map(|side| side.placed().hull(0)))
    }

    /// All the force at one point.
    pub fn only_at(&self, offset: Vector) -> Points {
        std::array::from_fn(|k| (k == 0).then_some((offset, self.force)))
    }

    pub fn points(&self) -> impl Iterator<Item = (Vector, Vector)> + use<> {
        let [a, b] = self.parts();
        let points = match (a.count, b.count) {
            // Of two circles, a wall's own rim keeps the arm of its torque exact.
            (own, 1) if own > 1 || !self.b.is_dynamic() => self.only_at(self.apart + b.arm + b.radius * self.normal),
            (1, _) => self.only_at(a.arm - a.radius * self.normal),
            _ => self.shared_points(),
        };
        points.into_iter().flatten()
    }

    pub fn can_turn(&self) -> bool {
        self.a.is_turned_by(&self.b) || self.b.is_turned_by(&self.a)
    }

    /// The moment on the owner of a unit of normal impulse, at this offset from the centre of `a`.
    pub fn lever(&self, offset: Vector) -> AngVector {
        let owner = if self.sign > 0.0 { Vector::ZERO } else { self.apart };
        self.sign * moment(offset - owner, self.normal)
    }

    /// The torque on `a` that the forces at the points leave out: that of rolling friction, or of a corner that was
    /// elsewhere when it struck.
    pub fn couple(&self) -> AngVector {
        let (torque, is_patch) = (self.cached.moment / self.dt, self.parts().iter().all(|part| part.count > 1));
        let of_points =
            || self.points().map(|(offset, force)| self.lever(offset) * force.dot(self.normal)).sum::<AngVector>();
        self.sign * if is_patch && self.can_turn() { torque - of_points() } else { torque }
    }
}
