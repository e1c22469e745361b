// The manifold of a sphere with a sphere or a static box. Every other pair meets as hulls.

import package::math::angular::AngVector;
import package::math::vector::Vector;
import package::narrow_phase::collider::is_circle;
import package::narrow_phase::manifold::{Levers, Manifold, ManifoldPoint, one_point};
import package::narrow_phase::outline::{Outline, separation_from};
import package::narrow_phase::pair::ContactPair;
import package::narrow_phase::rounded_box::Separation;

fn plain_separation_at(pair: ContactPair, outline: Outline, delta: Vector) -> Separation {
    return separation_from(outline, delta, pair.size);
}

fn plain_manifold(pair: ContactPair, outline: Outline, delta: Vector) -> Manifold {
    let touch = plain_separation_at(pair, outline, delta);
    let far_arm = delta - pair.own.half.x * touch.normal;
    let lever = select(cross(touch.normal, far_arm), AngVector(), is_circle(pair.other));
    let heights = -vec2f(pair.own.half.x, select(dot(far_arm, touch.normal), pair.other.half.x, is_circle(pair.other)));
    return one_point(touch.normal, touch.gap, ManifoldPoint(Levers(AngVector(), lever), heights), touch.solid);
}
