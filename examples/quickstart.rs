//! Drops a ball on the ground, on the GPU if there is one.

use shingle::{Body, World};

fn main() -> shingle::Result<()> {
    let mut world = World::builder().build()?;
    world.add(Body::rect(100.0, 1.0).at(0.0, -0.5).fixed())?;
    let ball = world.add(Body::circle(0.5).at(0.0, 5.0).restitution(0.6))?;
    world.step_by(300)?;
    println!("after 5 seconds the ball is at {}", world.position(ball)?);
    Ok(())
}
