//! Millimetre glass in SI units, at the far side of a vessel a metre across, against a model in `f64`. A bead's overlap there is
//! a hundredth of the last bit of its position.

use shingle::glam::{DVec2, dvec2};
use shingle::{Backend, Body, Result, World};

use crate::dimension::*;
use crate::worlds::*;

const RADIUS: f64 = 5e-4;
const MASS: f64 = 1.3e-6;
const MODULUS: f64 = 6e10;
const POISSON_RATIO: f64 = 0.25;
const FRICTION: f64 = 0.4;
const RESTITUTION: f64 = 0.3;
const FLOOR: f32 = 0.75;

#[derive(Clone, Copy)]
struct Bead {
    position: DVec2,
    velocity: DVec2,
    omega: f64,
}

/// The same law and the same substeps, written plainly. Partner `beads.len()` is the rigid floor.
struct Model {
    beads: Vec<Bead>,
    slips: Vec<Vec<f64>>,
    inertia: f64,
}

impl Model {
    /// The normal toward bead `a`, and the overlap.
    fn overlap(&self, a: usize, b: usize) -> (DVec2, f64) {
        let Some(other) = self.beads.get(b) else {
            return (DVec2::Y, RADIUS + f64::from(FLOOR) - self.beads[a].position.y);
        };
        let apart = self.beads[a].position - other.position;
        (apart.normalize(), 2.0 * RADIUS - apart.length())
    }

    fn substep(&mut self, h: f64) {
        let (count, mut next) = (self.beads.len(), self.beads.clone());
        let ratio = -RESTITUTION.ln() / RESTITUTION.ln().hypot(std::f64::consts::PI);
        for (a, b) in (0..count).flat_map(|a| (0..=count).map(move |b| (a, b))).filter(|(a, b)| a != b) {
            let (normal, overlap) = self.overlap(a, b);
            if overlap <= 0.0 {
                self.slips[a][b] = 0.0;
                continue;
            }
            let (velocity, omega, bodies) =
                self.beads.get(b).map_or((DVec2::ZERO, 0.0, 1.0), |other| (other.velocity, other.omega, 2.0));
            let (root, relative) = ((RADIUS / bodies).sqrt(), self.beads[a].velocity - velocity);
            let stiffness = 4.0 / 3.0 * root * MODULUS / (bodies * (1.0 - POISSON_RATIO.powi(2)));
            let shear =
                8.0 * root * overlap.sqrt() * MODULUS / (bodies * 2.0 * (1.0 + POISSON_RATIO) * (2.0 - POISSON_RATIO));
            let damping = (5.0 * stiffness * MASS / bodies).sqrt() * ratio * overlap.powf(0.25);
            let pressing = stiffness * overlap.powf(1.5) - damping * relative.dot(normal);
            let (sliding, limit) =
                (relative.dot(normal.perp()) - RADIUS * (self.beads[a].omega + omega), FRICTION * pressing.max(0.0));
            self.slips[a][b] = (self.slips[a][b] + h * sliding).clamp(-limit / shear, limit / shear);
            let friction = -(shear * self.slips[a][b] + 0.5 * damping * sliding).clamp(-limit, limit);
            next[a].velocity += h / MASS * (pressing * normal + friction * normal.perp());
            next[a].omega -= h / self.inertia * RADIUS * friction;
        }
        for bead in &mut next {
            bead.velocity.y -= h * f64::from(G);
            bead.position += h * bead.velocity;
        }
        self.beads = next;
    }
}

/// Both, after some steps from these offsets and velocities. An offset is from where a bead would rest on the floor.
fn run(backend: Backend, starts: &[[f32; 4]], steps: u32) -> Result<(World, Model)> {
    let mut world = world_with(backend, hertz().dt(1e-4))?;
    let glass =
        Body::ball(RADIUS as f32).mass(MASS as f32).youngs_modulus(MODULUS as f32).poisson_ratio(POISSON_RATIO as f32);
    let glass = glass.friction(FRICTION as f32).restitution(RESTITUTION as f32);
    let bodies: Vec<_> = starts
        .iter()
        .map(|&[x, y, vx, vy]| glass.at_xy(0.9 + x, FLOOR + RADIUS as f32 + y).velocity_xy(vx, vy))
        .collect();
    world.add_all(bodies.iter().copied())?;
    world.add(Body::block(1.0, 1.0).at_xy(0.5, FLOOR - 0.5).fixed().friction(FRICTION as f32))?;
    let flat = |vector: Vector| dvec2(vector.x.into(), vector.y.into());
    let beads = bodies.iter().map(|body| Bead {
        position: flat(body.get_position()),
        velocity: flat(body.get_velocity()),
        omega: 0.0,
    });
    let slips = vec![vec![0.0; starts.len() + 1]; starts.len()];
    let mut model = Model { beads: beads.collect(), slips, inertia: glass.get_inertia().into() };
    (0..steps * world.substeps()).for_each(|_| model.substep(1e-4 / f64::from(world.substeps())));
    world.step_by(steps)?;
    Ok((world, model))
}

on_both_backends! {
    fn column_of_glass_beads_rests_at_the_overlaps_of_f64(backend: Backend) -> Result<()> {
        let starts = [0.0, 1.0, 2.0].map(|k| [0.0, 1e-3 * k + 3e-7 * (k + 1.0), 0.0, 0.0]);
        let (mut world, model) = run(backend, &starts, 20)?;
        let contacts = world.contacts()?;
        assert_eq!(contacts.len(), 3);
        for contact in contacts {
            let [a, b] = [contact.a, contact.b].map(|body| world.ids().position(|id| id == body).unwrap());
            let (expected, above) = (model.overlap(a, b).1 as f32, if b == 3 { 3.0 } else { 3.0 - b as f32 });
            assert!(expected < 2e-9);
            assert_near!(contact.depth, expected, 0.01 * expected);
            assert_near!(contact.force.length() / (above * MASS as f32 * G), 1.0, 0.01);
        }
        assert!(world.states()?.iter().all(|(_, state)| state.velocity.length() < 1e-6));
        Ok(())
    }

    fn glass_beads_fall_and_glance_as_in_f64(backend: Backend) -> Result<()> {
        // A fast fall, a slow glancing pair within another such fall, and a slanting bounce.
        let starts = [
            [0.0, 0.2, 0.0, -4.0],
            [0.01, 0.2, 0.05, -2.0],
            [0.01087, 0.20051, 0.0, -2.0],
            [0.02, 1e-5, 0.03, -0.05],
        ];
        let (mut world, model) = run(backend, &starts, 5)?;
        for (((_, state), bead), start) in world.states()?.iter().zip(&model.beads).zip(starts) {
            let velocity = xy(bead.velocity.x as f32, bead.velocity.y as f32);
            assert_near!(state.velocity, velocity, 0.01 * velocity.distance(xy(start[2], start[3])));
            assert_near!(state.omega, spin_z(bead.omega as f32), 0.02 * bead.omega.abs() as f32);
            assert_near!(state.position, xy(bead.position.x as f32, bead.position.y as f32), 3e-7);
        }
        assert!(model.beads[1..].iter().all(|bead| bead.omega.abs() > 1.0));
        Ok(())
    }
}
