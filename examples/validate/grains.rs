//! The discs of the studies under Hertz's law: about 1 across, of density 1, and soft enough for 32 substeps.

use oorandom::Rand32;
use shingle::glam::{Vec2, vec2};
use shingle::{Backend, Body, ContactLaw, Result, Settings, World};

/// The side of the square that each disc starts in.
pub const PITCH: f32 = 1.25;

pub fn world(backend: Backend, settings: Settings) -> Result<World> {
    World::builder().backend(backend).settings(settings.contact(ContactLaw::Hertz).rotation(true)).build()
}

pub fn material(body: Body) -> Body {
    body.youngs_modulus(1e6).restitution(0.5).friction(0.5)
}

/// Radii from 0.4 to 0.6 hinder crystals. Each disc has up to 2 of velocity along each axis.
pub fn cloud(seed: u64, corner: Vec2, [columns, rows]: [u32; 2]) -> impl Iterator<Item = Body> {
    let mut random = Rand32::new(seed);
    let mut between = move |low: f32, high: f32| low + (high - low) * random.rand_float();
    (0..columns * rows).map(move |k| {
        let place = corner + PITCH * (vec2((k % columns) as f32, (k / columns) as f32) + 0.5);
        let disc = material(Body::circle(between(0.4, 0.6))).density(1.0).at(place.x, place.y);
        disc.velocity(between(-2.0, 2.0), between(-2.0, 2.0))
    })
}

/// The means of some numbers that are read `samples` times, `apart` steps apart.
pub fn time_average(
    world: &mut World,
    [samples, apart]: [u32; 2],
    mut read: impl FnMut(&mut World) -> Result<Vec<f64>>,
) -> Result<Vec<f64>> {
    let mut means = Vec::new();
    for _ in 0..samples {
        world.step_by(apart)?;
        let numbers = read(world)?;
        means.resize(numbers.len(), 0.0);
        means.iter_mut().zip(numbers).for_each(|(mean, number)| *mean += number / f64::from(samples));
    }
    Ok(means)
}
