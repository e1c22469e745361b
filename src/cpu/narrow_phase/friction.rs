//! The rows that resist a contact's sliding and spin. All that slide have one mass and one limit, so friction is a cone
//! and favours no direction.

use super::manifold::{Levers, Manifold, ManifoldPoint};
use super::pair::Surface;
use crate::cpu::math::dimension::{
    AngVector, InvMass, Spin, Twist, Vector, friction_lever, spin_axes, spin_parts, tangents,
};
use crate::cpu::math::real::Real;
use crate::layout::{Rolling, Tangential};
use crate::space::{Each, SPIN_AXES, SPIN_FRICTIONS, TANGENTS, each};

#[derive(Clone, Copy)]
pub(crate) struct FrictionRows<R: Real = f32> {
    pub normal: Vector<R>,
    pub tangents: Each<Vector<R>, TANGENTS>,
    pub levers: Each<Levers<R>, TANGENTS>,
    pub coefficient: R,
    /// The greatest torques, over the normal force.
    pub arms: Rolling<R>,
    pub surface_speed: Tangential<R>,
}

/// The inverse masses of a body and of its partner, each with a factor.
pub(crate) type Shares<R> = [(InvMass<R>, R); 2];

impl<R: Real> FrictionRows<R> {
    #[inline(always)]
    pub fn at(normal: Vector<R>, point: &ManifoldPoint<R>, surface: &Surface<R>, arms: Rolling<R>) -> Self {
        Self::with_levers(normal, (point.heights, Some(point.normal_levers)), surface, arms)
    }

    #[inline(always)]
    fn with_levers(
        normal: Vector<R>,
        (heights, normal_levers): (Each<R, 2>, Option<Levers<R>>),
        surface: &Surface<R>,
        arms: Rolling<R>,
    ) -> Self {
        let tangents = tangents(normal, surface.pole);
        let (own, other) = match normal_levers {
            Some(Levers { own, other }) => (Some(own), Some(other)),
            None => (None, None),
        };
        let levers = each!(k in TANGENTS => Levers {
            own: friction_lever([normal, tangents[k]], heights[0], own),
            other: friction_lever([normal, tangents[k]], heights[1], other),
        });
        Self { normal, tangents, levers, coefficient: surface.friction, arms, surface_speed: surface.speed }
    }

    /// Friction acts at one point, so in 3D that of a patch resists twisting as well.
    #[inline(always)]
    pub fn of(manifold: &Manifold<R>, size: R, surface: &Surface<R>, mut arms: Rolling<R>) -> Self {
        let (middle, spread) = manifold.middle(size);
        if let (Some(twisting), Some(_)) = (arms.0.get_mut(1), &manifold.others) {
            *twisting = *twisting + surface.friction * spread;
        }
        Self::with_levers(manifold.normal, (middle.heights, manifold.levers_of(&middle)), surface, arms)
    }

    #[inline(always)]
    pub fn resists_spin(&self) -> bool {
        R::any(self.arms.sum().above(0.0))
    }

    #[inline(always)]
    pub fn sliding(&self, own: Twist<R>, other: Twist<R>) -> Tangential<R> {
        each!(k in TANGENTS => self.levers[k].speed(self.tangents[k], own, other) + self.surface_speed[k])
    }

    #[inline(always)]
    pub fn on_body(&self, friction: Tangential<R>) -> Twist<R> {
        each!(k in TANGENTS => Twist { linear: self.tangents[k], angular: self.levers[k].own } * friction[k]).sum()
    }

    /// That of the tangent which gives the most.
    #[inline(always)]
    pub fn compliance(&self, [own, other]: Shares<R>) -> R {
        let levers = self.levers;
        each!(k in TANGENTS => own.0.compliance(levers[k].own) * own.1 + other.0.compliance(levers[k].other) * other.1)
            .max_element()
    }

    /// The same for each way of resisting spin.
    #[inline(always)]
    pub fn spin_compliance(&self, [own, other]: Shares<R>) -> Rolling<R> {
        let mut most = Each::splat(own.1.constant(0.0));
        for (way, axis) in spin_axes(self.normal, self.tangents) {
            most[way] =
                (own.0.spin_compliance(axis) * own.1 + other.0.spin_compliance(axis) * other.1).at_least(most[way]);
        }
        most
    }

    #[inline(always)]
    pub fn parts_of(&self, spin: AngVector<R>) -> Each<Each<R, SPIN_AXES>, SPIN_FRICTIONS> {
        let parts = spin_parts(self.normal, spin);
        each!(k in SPIN_FRICTIONS => parts[k].parts())
    }

    /// The torque that those parts come to, each within what this load allows.
    #[inline(always)]
    pub fn limited(&self, parts: Each<Each<R, SPIN_AXES>, SPIN_FRICTIONS>, load: R) -> Each<R, SPIN_AXES> {
        each!(k in SPIN_FRICTIONS => parts[k].within(self.arms[k] * load)).sum()
    }
}

impl FrictionRows {
    /// As the partner has them.
    #[inline(always)]
    pub fn mirrored(&self) -> Self {
        Self {
            normal: -self.normal,
            tangents: -self.tangents,
            levers: Each(self.levers.0.map(Levers::mirrored)),
            ..*self
        }
    }
}
