//! Bulk experiments on spheres of diameter 1, which the tests and `benches/granular.rs` share.

use std::f32::consts::{PI, TAU};

use oorandom::Rand32;
use shingle::glam::{Vec3, vec3};
use shingle::{Body, ContactLaw, Result, Settings, World, WorldBuilder};

/// The backend and the contact law.
pub type Stepper = (WorldBuilder, ContactLaw);

fn grain(at: Vec3, friction: f32) -> Body {
    Body::sphere(0.5).at(at.x, at.y, at.z).density(1.0).youngs_modulus(1e6).restitution(0.5).friction(friction)
}

/// The centres of the cells of a square at y = 0.
fn lattice(across: u16, pitch: f32) -> impl Iterator<Item = Vec3> {
    let middle = move |k: u16| pitch * (f32::from(k) + 0.5);
    (0..across).flat_map(move |i| (0..across).map(move |k| vec3(middle(i), 0.0, middle(k))))
}

/// Periodic in x and z. Each sphere is moved within its cell of a cubic lattice, and has up to 2 of velocity along each axis.
fn cloud(
    (builder, law): Stepper,
    random: &mut Rand32,
    [across, layers]: [u16; 2],
    pitch: f32,
    friction: f32,
) -> Result<World> {
    let period = pitch * f32::from(across) * vec3(1.0, 0.0, 1.0);
    let mut world =
        builder.settings(Settings::default().gravity(-10.0 * Vec3::Y).periodic(period).contact(law)).build()?;
    let mut vector = |reach: f32| Vec3::from([(); 3].map(|()| reach * (2.0 * random.rand_float() - 1.0)));
    let cells =
        (0..layers).flat_map(|j| lattice(across, pitch).map(move |at| at.with_y(pitch * (f32::from(j) + 0.5) + 0.5)));
    world.add_all(cells.map(|cell| {
        let velocity = vector(2.0);
        grain(cell + vector(0.48 * (pitch - 1.0)), friction).velocity(velocity.x, velocity.y, velocity.z)
    }))?;
    Ok(world)
}

/// 2,048 spheres about to fall on a rough floor that hinders crystals.
pub fn pouring(stepper: Stepper, seed: u64, friction: f32) -> Result<World> {
    let mut random = Rand32::new(seed);
    let mut world = cloud(stepper, &mut random, [8, 32], 1.25, friction)?;
    world.add_all(lattice(12, 1.0 / 1.2).map(|at| grain(at.with_y(-random.rand_float()), friction).fixed()))?;
    Ok(world)
}

/// The solid share of the slab from y = 4 to 14 after 600 steps, with spheres cut at its faces.
pub fn poured_packing(stepper: Stepper, seed: u64, friction: f32) -> Result<f32> {
    let mut world = pouring(stepper, seed, friction)?;
    world.step_by(600)?;
    let below = |level: f32| {
        let cap = (level + 0.5).clamp(0.0, 1.0);
        PI * cap * cap * (0.5 - cap / 3.0)
    };
    let volumes = |y: f32| below(14.0 - y) - below(4.0 - y);
    Ok(world.states()?.iter().map(|(_, state)| volumes(state.position.y)).sum::<f32>() / 1000.0)
}

/// The spheres a second that leave a silo of 7,168 through a round opening of this diameter, between steps 180 and 480.
pub fn silo_rate(stepper: Stepper, seed: u64, opening: f32) -> Result<f32> {
    let mut world = cloud(stepper, &mut Rand32::new(seed), [16, 28], 1.125, 0.5)?;
    let (centre, rim) = (vec3(9.0, 0.0, 9.0), 0.5 * opening + 0.5);
    let ring =
        (0..64u8).map(|k| TAU * f32::from(k) / 64.0).map(|turn| centre + rim * vec3(turn.cos(), 0.0, turn.sin()));
    let plate = lattice(18, 1.0).filter(|at| at.distance(centre) > rim);
    world.add_all(ring.chain(plate).map(|at| grain(at, 0.5).fixed()))?;
    let mut left_after = |steps: u32| {
        for _ in 0..steps / 10 {
            world.step_by(10)?;
            let states = world.states()?;
            let sunk: Vec<_> = states.iter().filter(|(_, state)| state.position.y < -3.0).map(|(id, _)| id).collect();
            world.remove_all(&sunk)?;
        }
        world.states().map(|states| states.iter().filter(|(_, state)| state.position.y > 0.0).count() as f32)
    };
    Ok((left_after(180)? - left_after(300)?) / 5.0)
}
