// A side or an edge that lands flat on a mesh does so as on one surface, however many triangles it meets.
//
// Each triangle sees only its own patch, and an impact in the middle of that would spin the body. So the triangle under
// the middle of the side takes the impact there, and the others are put off until it has.

import package::job::params;
import package::math::angular::{rotate, unrotate};
import package::math::vector::Vector;
import package::movers::twist_of;
import package::narrow_phase::hull::triangle_of;
import package::narrow_phase::manifold::{first_point, manifold_of_arms, parting, seen_by};
import package::narrow_phase::pair::{ContactPair, relative_velocity};
import package::narrow_phase::points::{PerPoint, arm_at_each};
import package::solver::impact::Impact;
import package::tuning::{CORNER_SLOP, HUGE, LEAN, SIMULTANEOUS};

// `impact` is as the pair's own patch has it.
fn on_whole_mesh(pair: ContactPair, impact: Impact) -> Impact {
    let hull = pair.hulls.small;
    let mesh = pair.hulls.large;
    let side = pair.hulls.side;
    let triangle = triangle_of(mesh);
    let normal = side * impact.normal;
    let together = SIMULTANEOUS * params.h;

    // How far each of its half axes rises from the plane, when it lands.
    let spin = side * (pair.own.state.omega - pair.other.state.omega);
    let rises = hull.core * unrotate(hull.rotation, normal + impact.time * cross(normal, spin));
    let is_level = abs(rises) < Vector(0.25 * together * impact.speed);
    let is_on_face = length(cross(rotate(mesh.rotation, triangle.normal), normal)) <= 2.0 * LEAN;
    if !is_on_face || !any(is_level & (hull.core > Vector())) {
        return impact;
    }

    let arm = -rotate(hull.rotation, select(hull.core * sign(rises), Vector(), is_level)) - hull.radius * normal;
    let between = side * (pair.delta + impact.time * relative_velocity(pair));
    let middle = unrotate(mesh.rotation, between + arm);
    var least_inset = HUGE;
    @unroll for (var k = 0u; k < 3u; k++) {
        least_inset = min(least_inset, dot(cross(triangle.normal, triangle.edges[k]), middle - triangle.corners[k]));
    }
    // A patch narrower than this is not solid, so its neighbours have to reach over it.
    if least_inset < -CORNER_SLOP * pair.size {
        return Impact(impact.time + 3.0 * together, impact.speed, impact.normal, impact.point);
    }
    let near = arm_at_each(hull.arm + arm);
    let manifold = seen_by(manifold_of_arms(normal, PerPoint(), near, arm_at_each(mesh.arm + (arm + between))), side > 0.0);
    let speed = -parting(manifold, twist_of(pair.own.state), twist_of(pair.other.state)).x;
    return Impact(impact.time, max(speed, 0.0), impact.normal, first_point(manifold));
}
