//! Grains fall on a paddle, in a window of your own. `screen` has the drawing.
//!
//!     cargo run --release --example window

mod screen;

use std::collections::HashSet;

use shingle::glam::Vec2;
use shingle::{Body, Settings, World, WorldBuilder};
use winit::keyboard::KeyCode;

fn fill(world: &mut World) -> shingle::Result<()> {
    world.add(Body::rect(102.0, 2.0).at(0.0, -37.0).fixed())?;
    world.add_all([-50.0, 50.0].map(|x| Body::rect(2.0, 76.0).at(x, 0.0).fixed()))?;
    world.add(Body::rect(30.0, 2.0).at(3.0, -18.0).kinematic().omega(0.5))?;
    let grain = |index: u16| {
        let (column, row) = (f32::from(index % 50), f32::from(index / 50));
        let body = if index.is_multiple_of(7) { Body::rect(0.8, 0.5) } else { Body::circle(0.4) };
        body.at(column + 0.3 * row.sin() - 25.0, row).friction(0.4)
    };
    world.add_all((0..3000).map(grain)).map(drop)
}

struct Grains(World);

impl screen::Play for Grains {
    const VIEW: (Vec2, f32) = (Vec2::ZERO, 80.0);

    fn new(builder: WorldBuilder) -> shingle::Result<Self> {
        let mut world = builder.settings(Settings::default().rotation(true)).build()?;
        fill(&mut world).map(|()| Self(world))
    }

    fn frame(&mut self, _: &HashSet<KeyCode>, elapsed: f32) -> shingle::Result<()> {
        self.0.advance(elapsed).map(drop)
    }

    fn world(&mut self) -> &mut World {
        &mut self.0
    }
}

fn main() -> screen::Result<()> {
    screen::show::<Grains>()
}
