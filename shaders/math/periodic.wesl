// Offsets and positions on periodic axes.

import package::job::params;
import package::math::vector::Vector;

// The offset to the nearest periodic image.
fn nearest_image(delta: Vector) -> Vector {
    return delta - params.period * round(delta * params.inv_period);
}

// A position taken into [0, period) on each periodic axis.
fn wrapped(position: Vector) -> Vector {
    let inside = position - params.period * floor(position * params.inv_period);
    // Rounding can land on either side of the edge, which is the same place as 0.
    return select(inside, Vector(0.0), (params.period > Vector(0.0)) & ((inside >= params.period) | (inside < Vector(0.0))));
}
