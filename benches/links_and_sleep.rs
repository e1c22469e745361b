//! What links cost beside contacts, and what sleep saves. The two sides of each ratio are timed by turns.
//!
//!     cargo bench --bench links_and_sleep -- [cpu|gpu]

use std::time::Instant;

use shingle::glam::vec2;
use shingle::scene::Scene;
use shingle::{Backend, Body, Kind, Link, Result, World};

const NET_SIDE: usize = 224;
/// A settled pile of this many has as many contacts as the net has links.
const PILE: usize = 47_000;
const BED: usize = 100_000;
const TURNS: usize = 7;

fn on_cpu(name: &str, discs: usize) -> Result<World> {
    let scene = Scene::builtin(name, Some(discs))?;
    let mut world = World::builder().backend(Backend::Cpu).settings(scene.settings().clone()).build()?;
    world.add_all(scene.bodies().iter().copied())?;
    Ok(world)
}

/// A square mesh of rods that hangs from its top row, and sways.
fn net() -> Result<World> {
    let mut world = World::builder().backend(Backend::Cpu).build()?;
    let place = |k: usize| vec2((k % NET_SIDE) as f32, -((k / NET_SIDE) as f32));
    let knot = |k| Body::circle(0.2).at(place(k).x, place(k).y).velocity(1.0, 0.0);
    let knots = world.add_all((0..NET_SIDE * NET_SIDE).map(knot))?;
    for (k, &knot) in knots.iter().enumerate() {
        world.add_link(match k.checked_sub(NET_SIDE) {
            Some(above) => Link::rod(knot, knots[above], 1.0),
            None => Link::rod(knot, place(k) + vec2(0.0, 1.0), 1.0),
        })?;
        if k % NET_SIDE > 0 {
            world.add_link(Link::rod(knot, knots[k - 1], 1.0))?;
        }
    }
    Ok(world)
}

/// The median milliseconds of a step of a copy of each world.
fn time(backend: Backend, worlds: [&mut World; 2]) -> Result<[f64; 2]> {
    let [first, second] = worlds.map(|world| World::builder().backend(backend).restore(&world.snapshot()?));
    let (mut copies, mut times) = ([first?, second?], [[0.0; TURNS]; 2]);
    let steps = if backend == Backend::Cpu { 10 } else { 1 };
    for turn in [0].into_iter().chain(0..TURNS) {
        for (world, times) in copies.iter_mut().zip(&mut times) {
            let start = Instant::now();
            world.step_by(steps).and_then(|()| world.wait())?;
            times[turn] = 1e3 * start.elapsed().as_secs_f64() / f64::from(steps);
        }
    }
    Ok(times.map(|mut times| *times.select_nth_unstable_by(TURNS / 2, f64::total_cmp).1))
}

fn main() -> Result<()> {
    let chosen = |name: &str| std::env::args().any(|argument| argument == name);
    let backends = [(Backend::Cpu, !chosen("gpu")), (Backend::Gpu, !chosen("cpu"))];
    let backends = || backends.iter().filter(|(_, wanted)| *wanted).map(|&(backend, _)| backend);
    shingle::adapters().iter().take(1).for_each(|adapter| println!("Gpu is {}", adapter.name()));

    let (mut net, mut pile) = (net()?, on_cpu("bed", PILE)?);
    net.step_by(120).and(pile.step_by(500))?;
    println!("{} links, {} contacts", net.links().count(), pile.contacts()?.len());
    // Links raise the default effort, so only the pile's own settings compare a link with a contact.
    let like_pile = pile.settings().clone().passes(pile.passes());
    for (effort, settings) in [("its defaults", net.settings().clone()), ("the pile's settings", like_pile)] {
        net.set_settings(settings)?;
        for backend in backends() {
            let [net, pile] = time(backend, [&mut net, &mut pile])?;
            println!("{backend:?}: net with {effort} {net:.1} ms, pile {pile:.1} ms, ratio {:.2}", net / pile);
        }
    }

    let mut asleep = on_cpu("bed", BED)?;
    asleep.step_by(600)?;
    let mut awake = World::builder().backend(Backend::Cpu).restore(&asleep.snapshot()?)?;
    asleep.set_settings(asleep.settings().clone().sleep(true))?;
    while asleep.sleepers()?.len() < BED && asleep.steps() < 6000 {
        asleep.step_by(30)?;
    }
    println!("{} asleep at step {}", asleep.sleepers()?.len(), asleep.steps());
    for backend in backends() {
        let [awake, asleep] = time(backend, [&mut awake, &mut asleep])?;
        println!("{backend:?}: awake {awake:.1} ms, asleep {asleep:.1} ms, ratio {:.1}", awake / asleep);
    }

    let is_floor = |body: &Body| body.get_kind() == Kind::Static && body.get_position().y < 0.0;
    asleep.bodies()?.iter().filter(|(_, body)| is_floor(body)).try_for_each(|&(floor, _)| asleep.remove(floor))?;
    asleep.step_by(90)?;
    let falling = asleep.states()?.iter().filter(|(_, state)| state.velocity.y < -1.0).count();
    println!("{falling} are falling 90 steps after the floor is removed");
    Ok(())
}
