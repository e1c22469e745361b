use super::read;
use crate::scene::Simulation;
use crate::{Backend, Result, Snapshot, World, WorldBuilder};

fn on_cpu() -> WorldBuilder {
    World::builder().backend(Backend::Cpu)
}

#[test]
fn sink_takes_a_fast_body_that_crosses_it_and_not_one_that_passes_a_corner() -> Result<()> {
    let scene = read(
        "world.gravity = [0, 0, 0]\nsink = { from = [0, 0, 0], to = [1, 1, 1] }\nbody = [\n\
         { radius = 0.1, x = -2, y = -2, z = -2, vx = 300, vy = 300, vz = 300, mask = 0 },\n\
         { radius = 0.1, x = 0.5, y = -2, z = -0.8, vy = 300, vz = 300, mask = 0 },\n\
         { radius = 0.1, x = -0.8, y = 0.5, z = -2, vx = 300, vz = 300, mask = 0 },\n\
         { radius = 0.1, x = -2, y = -0.8, z = 0.5, vx = 300, vy = 300, mask = 0 }]",
    )?;
    let mut simulation = Simulation::new(&scene, on_cpu())?;
    simulation.step_by(1)?;
    assert_eq!(simulation.motion()?.iter().map(|row| row.id).collect::<Vec<_>>(), [1, 2, 3]);
    Ok(())
}

#[test]
fn sources_pour_apart_and_go_on_from_a_snapshot_bit_for_bit() -> Result<()> {
    let shapes = [
        "radius = [0.2, 0.3]\nwx = [-1, 1]\nvz = [-1, 1]\ntwisting_friction = 0.1",
        "width = 0.5\nheight = 0.3\ndepth = [0.2, 0.6]\nangle = [0, 3]",
        "radius = 0.1\nlength = 0.5\nangle = [0, 3]\naxis = [0, 1, 0]",
        "parts = [{ radius = 0.2 }, { radius = 0.2, z = 0.3 }]\nangle = 1\naxis = [1, 0, 0]",
    ];
    let source =
        |(seed, shape)| format!("[[source]]\nfrom = [0, 0, 0]\nto = [3, 3, 3]\nrate = 300\nseed = {seed}\n{shape}\n");
    let scene = read(
        &(shapes.iter().enumerate().map(source).collect::<String>()
            + "[[sink]]\nfrom = [-9, -9, -9]\nto = [9, 0.2, 9]"),
    )?;
    let mut whole = Simulation::new(&scene, on_cpu())?;
    whole.step_by(2)?;
    assert!(whole.world().len() > 30 && whole.contacts()?.iter().all(|contact| contact.depth < 1e-4));
    let mut resumed = Simulation::restore(&Snapshot::from_bytes(&whole.snapshot()?.to_bytes())?, on_cpu())?;
    whole.step_by(20).and(resumed.step_by(20))?;
    assert!(whole.motion()? == resumed.motion()? && whole.snapshot()?.to_bytes() == resumed.snapshot()?.to_bytes());
    Ok(())
}
