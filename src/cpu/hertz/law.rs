//! Hertz's normal force, and the springs that resist sliding, rolling and twisting until they slip.

use crate::cpu::math::dimension::{AngVector, Spin, Twist, Vector, moment, spin_parts, swing};
use crate::cpu::math::real::{Real, VectorOps};
use crate::layout::{PairMaterial, Rolling};
use crate::material::damping_ratio;
use crate::space::{DIMENSIONS, Each, SPIN_AXES, SPIN_FRICTIONS};
use crate::tuning::{APART, CONTACT_TOLERANCE, HUGE, ROLL_DAMPING, SLIP_DAMPING, TINY};

/// What stays the same for a pair through a step. δ is its overlap.
/// Those that every substep reads come first, so that they share lines of the cache.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(crate) struct Terms<T: Copy = f32> {
    /// The normal force is this times δ^1.5, and the tangential stiffness the next times √δ.
    pub stiffness: T,
    pub shear_stiffness: T,
    /// This and `roll_damping` are times δ^¼.
    pub damping: T,
    pub cohesion: T,
    pub friction: T,
    /// The most by which rounding may have shifted a gap that is measured from positions.
    pub slack: T,
    pub roll_damping: T,
    /// The greatest torques of rolling and twisting friction, over the normal force.
    pub arms: Rolling<T>,
    /// The pair's effective radius.
    pub radius: T,
    /// The gap within which it has a memory, and feels its cohesion.
    pub reach: T,
}

/// What a pair's past has left, as one of its bodies sees it. It is in the same order.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(crate) struct Memory<T: Copy = f32> {
    /// `APART` for a pair that is out of reach.
    pub overlap: T,
    /// The stretch of its tangential spring. Out of reach, it is instead the normal at which the pair parted.
    pub slip: Each<T, DIMENSIONS>,
    /// This and `moment` are sums over the step so far.
    pub impulse: Each<T, DIMENSIONS>,
    /// The angle of its springs against rolling and twisting.
    pub roll: Each<T, SPIN_AXES>,
    /// As `CachedContact::moment`.
    pub moment: Each<T, SPIN_AXES>,
}

impl Memory {
    pub fn blank() -> Self {
        Self { overlap: APART, ..Self::default() }
    }
}

/// A pair's effective radius, from each one's radius or 0 for a flat one. Two flat ones have 0.
pub(crate) fn effective_radius([own, other]: [f32; 2]) -> f32 {
    if own.min(other) > 0.0 { own * other / (own + other) } else { own + other }
}

impl Terms {
    /// `radius` is the effective one, and `size` stands in for it between two flat sides.
    pub fn new(mixed: &PairMaterial, (radius, size): (f32, f32), inv_mass: f32, slack: f32) -> Self {
        let (arms, radius) = (mixed.rolling_friction * radius, if radius > 0.0 { radius } else { size });
        let stiffness = 4.0 / 3.0 * radius.sqrt() / mixed.compliance.max(1.0 / HUGE);
        let shear_stiffness = 8.0 * radius.sqrt() / mixed.shear_compliance.max(1.0 / HUGE);
        let mass_root = 1.0 / inv_mass.max(TINY).sqrt();
        let farthest = CONTACT_TOLERANCE * size;
        Self {
            stiffness,
            shear_stiffness,
            damping: (5.0 * stiffness).sqrt() * mass_root * damping_ratio(mixed.restitution),
            roll_damping: ROLL_DAMPING * shear_stiffness.sqrt() * mass_root,
            cohesion: mixed.cohesion,
            friction: mixed.friction,
            arms,
            radius,
            reach: if mixed.cohesion > 0.0 { farthest } else { farthest.min(2.0 * slack) },
            slack,
        }
    }
}

/// Where a pair touches in a substep, and how it moves there.
pub(crate) struct Spot<R: Real> {
    /// Toward the body.
    pub normal: Vector<R>,
    pub gap: R,
    pub is_near: R::Mask,
    /// From the body's centre.
    pub arm: Vector<R>,
    /// The body's, against its partner's.
    pub velocity: Vector<R>,
    pub spin: AngVector<R>,
}

impl<R: Real> Spot<R> {
    /// `arms` are from the body's centre and from its partner's.
    #[inline(always)]
    pub fn new(
        (normal, gap, is_near): (Vector<R>, R, R::Mask),
        arms: [Vector<R>; 2],
        [own, other]: [Twist<R>; 2],
    ) -> Self {
        let velocity = (own.linear - other.linear) + (swing(own.angular, arms[0]) - swing(other.angular, arms[1]));
        Self { normal, gap, is_near, arm: arms[0], velocity, spin: own.angular - other.angular }
    }

    /// The point divides the line between the centres as the radii do, which keeps angular momentum.
    #[inline(always)]
    pub fn of_circles(delta: Vector<R>, [own, other]: [R; 2], reach: R, twists: [Twist<R>; 2]) -> Self {
        let (distance, one) = (delta.length(), own.constant(1.0));
        let (gap, share) = (distance - (own + other), one / (own + other));
        let normal = delta * (one / distance.at_least(TINY));
        Self::new((normal, gap, gap.below(reach)), [delta * -(own * share), delta * (other * share)], twists)
    }
}

/// Shortened to a length, if it is longer. These are lengths and angles, whose squares stay in range.
#[inline(always)]
fn capped<R: Real, const N: usize>(vector: Each<R, N>, limit: R) -> Each<R, N> {
    vector * (limit / vector.dot(vector).sqrt().at_least(limit).at_least(TINY))
}

#[inline(always)]
fn across<V: VectorOps>(normal: V, vector: V) -> Each<V::Real, DIMENSIONS> {
    (vector - normal * vector.dot(normal)).axes()
}

/// The stretch that a spring keeps, and that which would give its force and its damper's together. Both slip at `limit`.
#[inline(always)]
fn slipped<R: Real, const N: usize>(stretch: Each<R, N>, (rate, lag): (Each<R, N>, R), limit: R) -> [Each<R, N>; 2] {
    let kept = capped(stretch, limit);
    [kept, capped(kept + rate * lag, limit)]
}

/// The normal force at a point, which pulls where a damped pair parts.
#[inline(always)]
pub(crate) fn normal_force<R: Real>(terms: &Terms<R>, overlap: R, parting: R) -> R {
    let root = overlap.at_least(0.0).sqrt();
    terms.stiffness * root * overlap - terms.damping * root.sqrt() * parting
}

impl<R: Real> Memory<R> {
    #[inline(always)]
    pub fn is_near(&self) -> R::Mask {
        self.overlap.above(0.5 * APART)
    }

    /// The pair's overlap after the last substep's move.
    ///
    /// A stiff grain's overlap is less than the rounding of its position. So it is summed from the pair's own moves, and
    /// positions only keep that sum from drifting. Overlap that rounding alone could have made is not a new contact's.
    #[inline(always)]
    pub fn next_overlap(&self, h: f32, terms: &Terms<R>, spot: &Spot<R>) -> R {
        let (measured, closed) = (-spot.gap, -spot.velocity.dot(spot.normal) * h);
        let summed = (self.overlap + closed).at_least(measured - terms.slack).at_most(measured + terms.slack);
        let fresh = R::pick(measured.below(terms.slack), measured.at_most(closed.at_least(0.0)), measured);
        R::pick(spot.is_near, R::pick(self.is_near(), summed, fresh), measured.constant(APART))
    }

    /// Takes a substep at this overlap and normal force, and returns the force and the torque on the body.
    #[inline(always)]
    pub fn bear(
        &mut self,
        (h, rolls): (f32, bool),
        terms: &Terms<R>,
        spot: &Spot<R>,
        [overlap, pressing]: [R; 2],
    ) -> Twist<R> {
        let (normal, was_near, zero) = (spot.normal, self.is_near(), overlap.constant(0.0));
        let (root, load) = (overlap.at_least(0.0).sqrt(), pressing.at_least(0.0));
        let stiffness = terms.shear_stiffness * root;
        let give = zero.constant(1.0) / stiffness.at_least(1.0 / HUGE);
        let (lag, yielding) = (root.sqrt() * give, (load * give).at_most(1.0 / TINY));

        let (sliding, before) = (across(normal, spot.velocity), Each::pick(was_near, self.slip, Each::splat(zero)));
        let stretch = across(normal, R::vector(before)) + sliding.times(h);
        let [slip, resisted] =
            slipped(stretch, (sliding, terms.damping * lag * SLIP_DAMPING), terms.friction * yielding);
        let friction = R::vector(resisted) * -stiffness;
        let force = normal * (pressing - R::pick(spot.is_near, terms.cohesion, zero)) + friction;
        let mut torque = moment(spot.arm, friction);

        if rolls {
            let before = Each::pick(was_near, self.roll, Each::splat(zero));
            let angles = spin_parts(normal, <AngVector<R> as Spin>::of(before + spot.spin.parts().times(h)));
            let (rates, square) = (spin_parts(normal, spot.spin), (terms.radius * terms.radius).at_least(TINY));
            let (mut roll, mut couple) = (Each::splat(zero), Each::splat(zero));
            for k in 0..SPIN_FRICTIONS {
                let limit = (terms.arms[k] * yielding / square).at_most(1.0 / TINY);
                let [kept, resisted] = slipped(angles[k].parts(), (rates[k].parts(), terms.roll_damping * lag), limit);
                (roll, couple) = (roll + kept, couple - resisted * (stiffness * square));
            }
            (self.roll, self.moment, torque) =
                (roll, self.moment + couple.times(h), torque + <AngVector<R> as Spin>::of(couple));
        }
        self.slip = Each::pick(spot.is_near, slip, Each::pick(was_near, normal.axes(), self.slip));
        (self.overlap, self.impulse) = (overlap, self.impulse + force.axes().times(h));
        Twist { linear: force, angular: torque }
    }

    /// The same for two circles.
    #[inline(always)]
    pub fn bear_circles(&mut self, (h, rolls): (f32, bool), terms: &Terms<R>, spot: &Spot<R>) -> Twist<R> {
        let overlap = self.next_overlap(h, terms, spot);
        let pressing = normal_force(terms, overlap, spot.velocity.dot(spot.normal));
        self.bear((h, rolls), terms, spot, [overlap, pressing])
    }
}
