//! A gas of smooth, equal discs in a periodic box. Each has diameter 1 and mass 1.

use std::f32::consts::{FRAC_PI_4, TAU};

use oorandom::Rand32;
use shingle::glam::{Vec2, vec2};
use shingle::{Backend, Body, Result, Settings, World};

const RMS_SPEED: f32 = 5.0;
/// Steps in which the lattice melts and speeds become Maxwellian: nine collisions a disc in the thinnest gas.
const MELTING_STEPS: u32 = 300;

/// A point on the equation of state.
#[derive(Clone, Copy)]
pub struct StatePoint {
    pub area_fraction: f32,
    /// Z = PA / NkT.
    pub compressibility: f64,
}

/// From the equation of state of Kolafa and Rottner (2006).
pub const PUBLISHED: [StatePoint; 6] = [
    StatePoint { area_fraction: 0.1, compressibility: 1.2361 },
    StatePoint { area_fraction: 0.2, compressibility: 1.5704 },
    StatePoint { area_fraction: 0.3, compressibility: 2.0633 },
    StatePoint { area_fraction: 0.4, compressibility: 2.8293 },
    StatePoint { area_fraction: 0.5, compressibility: 4.1064 },
    StatePoint { area_fraction: 0.6, compressibility: 6.4554 },
];

/// An elastic gas of `side` × `side` discs in equilibrium, at the default step and substeps.
pub fn equilibrated(backend: Backend, side: u32, area_fraction: f32) -> Result<World> {
    let spacing = (FRAC_PI_4 / area_fraction).sqrt();
    let settings =
        Settings::default().gravity(Vec2::ZERO).restitution_threshold(0.0).periodic(Vec2::splat(side as f32 * spacing));
    let mut world = World::builder().backend(backend).settings(settings).build()?;

    let mut random = Rand32::new(0);
    let velocities: Vec<Vec2> =
        (0..side * side).map(|_| RMS_SPEED * Vec2::from_angle(TAU * random.rand_float())).collect();
    // A drift of the whole gas would count as heat that never collides.
    let drift = velocities.iter().sum::<Vec2>() / velocities.len() as f32;
    world.add_all((0..).zip(velocities).map(|(index, velocity)| {
        let position = spacing * (vec2((index % side) as f32, (index / side) as f32) + 0.5);
        let velocity = velocity - drift;
        Body::circle(0.5).at(position.x, position.y).velocity(velocity.x, velocity.y).friction(0.0).restitution(1.0)
    }))?;
    world.step_by(MELTING_STEPS)?;
    Ok(world)
}

/// kT, which in two dimensions is the mean kinetic energy of a disc.
pub fn temperature(world: &mut World) -> Result<f64> {
    let energy: f64 = world.states()?.iter().map(|(_, state)| 0.5 * state.velocity.as_dvec2().length_squared()).sum();
    Ok(energy / world.len() as f64)
}
