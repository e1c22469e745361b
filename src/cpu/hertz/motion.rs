//! Moves a body through a substep. One of a stiff material's substeps changes a velocity by about its last bit, so what
//! rounding leaves out of a sum is carried to the next.

#[cfg(dim3)]
use crate::cpu::math::dimension::swung;
use crate::cpu::math::dimension::{Spin, Twist, Vector, further, turn_vector};
use crate::cpu::math::motion::under_top_speed;
use crate::cpu::math::real::{Real, VectorOps};
use crate::cpu::narrow_phase::collider::{Collider, Scene};
#[cfg(dim3)]
use crate::cpu::narrow_phase::gyroscopic::Gyroscope;
use crate::layout::{LIMITED, State};
use crate::space::{DIMENSIONS, Each, direction_of};
use crate::tuning::TINY;

/// What a body alone keeps between substeps.
#[derive(Clone, Copy, Default)]
pub(crate) struct Carry<T: Copy = f32> {
    pub offset: Each<T, DIMENSIONS>,
    pub velocity: Each<T, DIMENSIONS>,
    /// The furthest that any of it has been from where it was searched for.
    pub strayed: T,
}

/// Kahan's sum.
#[inline(always)]
fn carried_sum<V: VectorOps>(sum: V, more: V, carry: &mut Each<V::Real, DIMENSIONS>) -> V {
    let whole = more.axes() + *carry;
    let next = sum.axes() + whole;
    *carry = whole - (next - sum.axes());
    V::Real::vector(next)
}

impl<R: Real> Carry<R> {
    #[inline(always)]
    pub fn accelerated(&mut self, h: f32, twist: Twist<R>, acceleration: Twist<R>) -> Twist<R> {
        let linear = carried_sum(twist.linear, acceleration.linear.times(h), &mut self.velocity);
        Twist { linear, angular: Spin::of(twist.angular.parts() + acceleration.angular.parts().times(h)) }.bounded()
    }

    /// The offset after a substep. `travel` is the searched path, and `swept` how far the step's turn has taken its corners.
    #[inline(always)]
    pub fn moved(&mut self, offset: Vector<R>, step: Vector<R>, (travel, swept): (Vector<R>, R)) -> Vector<R> {
        let offset = carried_sum(offset, step, &mut self.offset);
        let along = (offset.dot(travel) / travel.dot(travel).at_least(TINY * TINY)).at_least(0.0).at_most(1.0);
        self.strayed = self.strayed.at_least((offset - travel * along).length() + swept);
        offset
    }
}

/// Any body's state after a substep under these contact forces. `burden` is the mass of the bodies that press on it.
pub(super) fn advanced(scene: &Scene, own: &Collider, (load, burden): (Twist, f32), carry: &mut Carry) -> State {
    let (h, masses, Collider { proxy, state, .. }) = (scene.params.h, own.inv_masses(), own);
    let body = &scene.properties[proxy.slot as usize];
    let (mut twist, mut acceleration) = (state.twist(), proxy.accelerations(masses) + masses.response(load));
    let is_limited = proxy.flags & LIMITED != 0 && proxy.is_solved();
    if is_limited {
        let material = scene.material_of(proxy.slot);
        if material.is_held() {
            // The substep suits the grains. So that it suits the wall, that moves as if it had no less mass than they.
            let along = direction_of(material.hold);
            twist.linear = along * twist.linear.dot(along);
            acceleration.linear = along * (acceleration.linear.dot(along) / (burden * proxy.inv_mass).max(1.0));
        }
        acceleration.linear -= twist.linear * (material.damping / (1.0 + h * material.damping));
        acceleration.angular -= twist.angular * (material.angular_damping / (1.0 + h * material.angular_damping));
    }
    twist = carry.accelerated(h, twist, acceleration);
    if is_limited {
        twist.linear = under_top_speed(body, twist.linear);
    }
    let step = twist * h;
    #[cfg(dim3)]
    let step = if !own.is_circle() && proxy.inv_unit_inertia > 0.0 {
        let gyroscope = Gyroscope::new(scene.shapes, body, scene.motions[proxy.slot as usize].rotation);
        let [middle, end] = gyroscope.precessed(state.turn, twist.angular, h);
        twist.angular = swung(end, h * middle);
        Twist { angular: h * middle, ..step }
    } else {
        step
    };
    let turn = further(state.turn, step.angular);
    let swept = if own.is_circle() { 0.0 } else { turn_vector(turn).magnitude().min(2.0) * body.half.length() };
    State { offset: carry.moved(state.offset, step.linear, (proxy.travel, swept)), turn, ..state.with_twist(twist) }
}
