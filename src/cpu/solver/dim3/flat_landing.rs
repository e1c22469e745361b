//! A side or an edge that lands flat on a mesh does so as on one surface, however many triangles it meets.
//!
//! Each triangle sees only its own patch, and an impact in the middle of that would spin the body. So the triangle under
//! the middle of the side takes the impact there, and the others are put off until it has.

use glam::{Mat3, Vec3};

use super::impact::Impact;
use crate::cpu::narrow_phase::pair::ContactPair;
use crate::layout::Params;
use crate::space::{into_frame, rotate};
use crate::tuning::{CORNER_SLOP, LEAN, SIMULTANEOUS};

/// `impact` is as the pair's own patch has it.
pub(super) fn on_whole_mesh(params: &Params, pair: &ContactPair, impact: Impact) -> Impact {
    let Some(hulls) = &pair.hulls else { return impact };
    let ((hull, mesh, side), together) = (hulls.ranked(), SIMULTANEOUS * params.h);
    let Some(triangle) = &mesh.triangle else { return impact };
    let (normal, face, axes) = (side * impact.normal, triangle.normal(), Mat3::from_quat(hull.rotation));

    // How far each of its half axes rises from the plane, when it lands.
    let spin = side * (pair.own.state.omega - pair.other.state.omega);
    let rises = hull.core * (axes.transpose() * (normal + impact.time * normal.cross(spin)));
    let is_level = rises.abs().cmplt(Vec3::splat(0.25 * together * impact.speed));
    let is_on_face = rotate(mesh.rotation, face).cross(normal).length() <= 2.0 * LEAN;
    if !is_on_face || !(is_level & hull.core.cmpgt(Vec3::ZERO)).any() {
        return impact;
    }

    let arm = -(axes * Vec3::select(is_level, Vec3::ZERO, hull.core * rises.signum())) - hull.radius * normal;
    let (delta, corners) = (pair.delta + impact.time * pair.velocity(), triangle.corners());
    let middle = into_frame(mesh.rotation, side * delta + arm);
    let inset = |k: usize| face.cross((corners[(k + 1) % 3] - corners[k]).normalize()).dot(middle - corners[k]);
    // A patch narrower than this is not solid, so its neighbours have to reach over it.
    if (0..3).any(|k| inset(k) < -CORNER_SLOP * pair.size) {
        return Impact { time: impact.time + 3.0 * together, ..impact };
    }
    let point = hulls.point(normal, delta, (arm, impact.point.gap));
    let speed = -point.normal_levers.speed(impact.normal, pair.own.state.twist(), pair.other.state.twist());
    Impact { speed: speed.max(0.0), point, ..impact }
}
