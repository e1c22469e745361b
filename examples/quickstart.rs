//! Throws a ball along the ground, where it bounces and then rolls. It runs on the GPU if there is one.

use shingle::{Body, Settings, World};

fn main() -> shingle::Result<()> {
    let mut world = World::builder().settings(Settings::default().rotation(true)).build()?;
    world.add(Body::rect(100.0, 1.0).at(0.0, -0.5).fixed())?;
    let ball = world.add(Body::circle(0.5).at(0.0, 5.0).velocity(3.0, 0.0).restitution(0.6))?;
    world.step_by(300)?;
    println!("after 5 seconds the ball is at {}, and has turned {} radians", world.position(ball)?, world.angle(ball)?);
    Ok(())
}
