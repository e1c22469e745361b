//! Writing bodies as one frame of a dump.

use std::array::from_fn;
use std::io::{self, Write};

use crate::Body;
use crate::geometry::Bounds;
use crate::scene::outline;
use crate::space::{SPIN_AXES, Vector, Widen};

fn is_atom(body: &Body) -> bool {
    body.shape.is_ball() && !body.sensor
}

/// How many of these bodies are grains that [`write_dump`] leaves out, because they are neither circles nor spheres.
/// Clumps count. Sensors and walls, whether static, kinematic or held, do not.
pub fn left_out_of_dump(bodies: &[(u64, Body)]) -> usize {
    bodies.iter().filter(|(_, body)| !body.shape.is_ball() && !body.sensor && !body.is_wall()).count()
}

/// Writes one frame of a LAMMPS dump, with numbers that read back exactly. Call it again to add a frame.
///
/// Each circle or sphere that is no sensor is an atom, whose id is the body's plus 1 and whose type is its tag, or 1 for
/// a tag of 0. [`left_out_of_dump`] counts the other grains. The box is the period along a periodic axis, and holds every
/// atom along the others. In 2D, z is 0. The writes are small, so give this a buffered writer.
pub fn write_dump(out: &mut impl Write, step: u64, periodic: Vector, bodies: &[(u64, Body)]) -> io::Result<()> {
    let atoms = || bodies.iter().filter(|(_, body)| is_atom(body));
    writeln!(out, "ITEM: TIMESTEP\n{step}\nITEM: NUMBER OF ATOMS\n{}", atoms().count())?;
    write_box(out, periodic, atoms().map(|(_, body)| body))?;
    writeln!(out, "ITEM: ATOMS id type x y z vx vy vz radius mass omegax omegay omegaz")?;
    for (id, body) in atoms() {
        write!(out, "{} {}", u128::from(*id) + 1, body.tag.max(1))?;
        // The one spin of the plane is about z.
        let mut omega = [0.0; 3];
        omega[3 - SPIN_AXES..].copy_from_slice(&bytemuck::cast::<_, [f32; SPIN_AXES]>(body.omega));
        let sizes = [body.shape.size(), body.get_mass()];
        let mut numbers = in_space(body.position).into_iter().chain(in_space(body.velocity)).chain(sizes).chain(omega);
        numbers.try_for_each(|number| write!(out, " {number:?}"))?;
        writeln!(out)?;
    }
    out.flush()
}

fn in_space(vector: Vector) -> [f32; 3] {
    from_fn(|axis| vector.to_array().get(axis).copied().unwrap_or(0.0))
}

fn write_box<'a>(out: &mut impl Write, periodic: Vector, atoms: impl Iterator<Item = &'a Body>) -> io::Result<()> {
    let (mut bounds, mut largest) = (Bounds::EMPTY, 0.0_f64);
    for atom in atoms {
        let (centre, half) = (atom.position.widened(), outline::around(atom).half());
        (bounds, largest) = (bounds.joined(Bounds { low: centre - half, high: centre + half }), largest.max(half.x));
    }
    // Readers refuse a box with no volume.
    if largest == 0.0 {
        (bounds, largest) = (Bounds::centred(Vector::splat(0.5)), 0.5);
    }
    let periods = in_space(periodic);
    writeln!(out, "ITEM: BOX BOUNDS {}", periods.map(|period| if period > 0.0 { "pp" } else { "ff" }).join(" "))?;
    let ends = bounds.low.to_array().into_iter().zip(bounds.high.to_array()).chain([(-largest, largest)]);
    periods.into_iter().zip(ends).try_for_each(|(period, (low, high))| {
        if period > 0.0 { writeln!(out, "0.0 {period:?}") } else { writeln!(out, "{low:?} {high:?}") }
    })
}
