//! How far an island of over 256 bodies falls short of rigid, at each number of passes. Bodies can turn.

use std::f32::consts::PI;

use oorandom::Rand32;
use shingle::glam::vec2;
use shingle::{Anchor, Backend, Body, BodyId, Link, Result, Settings, World};

use crate::{Finding, pyramid};

const PASSES: [u32; 4] = [1, 2, 3, 4];
const G: f32 = 9.8;
/// A box is held while it has sunk less than this many of its widths.
const SINKING: f32 = 0.1;

type Measure = fn(World) -> Result<Vec<f32>>;

/// Each experiment, with the names of its figures and their values for rigid bodies.
const EXPERIMENTS: [(Measure, &[&str]); 6] = [
    (stack_lands, &["five boxes land: rebound, m/s (0)", "  and rise, m (0)"]),
    (player_lands, &["7 crates' mass lands on 3: rebound, m/s (0)", "  and rise, m (0)"]),
    (mass_ratio, &["ratio of masses held (any)"]),
    (|world| rope(world, 100.0), &["100 beads' mass on 5 m of rope: longest, m (5)", "  and at rest, m (5)"]),
    (|world| rope(world, 1000.0), &["1,000 beads' mass: longest, m (5)", "  and at rest, m (5)"]),
    (bouncy_bed, &["bed at restitution 0.5: packing (0.8)", "  mean overlap, m (0)", "  floor's load over weight (1)"]),
];

fn block(y: f32) -> Body {
    Body::rect(1.0, 1.0).at(0.0, y).friction(0.6)
}

/// A row of 301 boxes at rest, whose top is at y = 1. What touches it is in a large island.
fn pavement(world: &mut World) -> Result<Vec<BodyId>> {
    let boxes = pyramid::build(world, 301, 1)?;
    world.step_by(60)?;
    Ok(boxes)
}

/// A falling body's greatest upward speed, and its greatest rise.
fn rebound(world: &mut World, body: BodyId) -> Result<Vec<f32>> {
    let (mut speed, mut lowest, mut rise) = (0.0f32, f32::MAX, 0.0f32);
    for _ in 0..120 {
        world.step()?;
        let state = world.state(body)?;
        (speed, lowest) = (speed.max(state.velocity.y), lowest.min(state.position.y));
        rise = rise.max(state.position.y - lowest);
    }
    Ok(vec![speed, rise])
}

/// Both this and the next fall 2 m.
fn stack_lands(mut world: World) -> Result<Vec<f32>> {
    pavement(&mut world)?;
    let top = world.add_all((0..5).map(|k| block(3.5 + k as f32)))?[4];
    rebound(&mut world, top)
}

fn player_lands(mut world: World) -> Result<Vec<f32>> {
    pavement(&mut world)?;
    world.add_all([block(1.5), block(2.5)])?;
    let player = world.add(Body::rect(0.6, 1.8).at(0.0, 5.9).mass(7.0).friction(0.6))?;
    rebound(&mut world, player)
}

/// Each mass is set down at rest on a box of mass 1.
fn mass_ratio(mut world: World) -> Result<Vec<f32>> {
    pavement(&mut world)?;
    let mut held = 1.0;
    for mass in [10.0, 20.0, 50.0, 100.0, 200.0, 500.0, 1000.0, 2000.0, 5000.0, 10000.0] {
        let heavy = world.add(block(1.5).mass(mass))?;
        for _ in 0..40 {
            world.step_by(3)?;
            if world.position(heavy)?.distance(vec2(0.0, 1.5)) > SINKING {
                return Ok(vec![held]);
            }
        }
        held = mass;
        world.remove(heavy)?;
        world.step_by(30)?;
    }
    Ok(vec![held])
}

/// Twenty beads hang at rest, and the last has this mass. A slack rope joins the first to the pavement.
fn rope(mut world: World, mass: f32) -> Result<Vec<f32>> {
    let (boxes, top) = (pavement(&mut world)?, 100.0);
    let bead = |k: u8| Body::circle(0.1).at(0.0, top - 0.25 * f32::from(k)).mass(if k == 20 { mass } else { 1.0 });
    let (beads, mut above) = (world.add_all((1..=20).map(bead))?, Anchor::Point(vec2(0.0, top)));
    for &bead in &beads {
        world.add_link(Link::rope(bead, std::mem::replace(&mut above, bead.into()), 0.25))?;
    }
    world.add_link(Link::rope(beads[0], boxes[150], 2.0 * top))?;
    let (mut longest, mut length) = (0.0f32, 0.0);
    for _ in 0..300 {
        world.step_by(2)?;
        length = top - world.position(beads[19])?.y;
        longest = longest.max(length);
    }
    Ok(vec![longest, length])
}

/// 1,000 discs fall from up to 100 m into a bin 20 wide with smooth walls, and settle for 20 s.
fn bouncy_bed(mut world: World) -> Result<Vec<f32>> {
    let floor = world.add(Body::rect(40.0, 4.0).at(0.0, -2.0).fixed().friction(0.5))?;
    world.add_all([-12.0, 12.0].map(|x| Body::rect(4.0, 400.0).at(x, 0.0).fixed().friction(0.0)))?;
    let (mut random, mut area) = (Rand32::new(1), 0.0);
    let discs = world.add_all((0..1000).map(|k| {
        let radius = 0.4 + 0.2 * random.rand_float();
        area += PI * radius * radius;
        let place = vec2(1.3 * (k % 15) as f32 + 0.4 * (k / 15 % 2) as f32 - 9.3, 0.7 + 1.5 * (k / 15) as f32);
        Body::circle(radius).at(place.x, place.y).density(1.0).friction(0.5).restitution(0.5)
    }))?;
    world.step_by(1200)?;
    let height = 2.0 * world.states_of(&discs)?.iter().map(|state| state.position.y).sum::<f32>() / 1000.0;
    let depths: Vec<_> = world.contacts()?.iter().map(|contact| contact.depth).filter(|&depth| depth > 0.0).collect();
    let load = world.loads()?.iter().find(|load| load.body == floor).map_or(0.0, |load| -load.force.y);
    Ok(vec![area / (20.0 * height), depths.iter().sum::<f32>() / depths.len() as f32, load / (G * area)])
}

pub fn study(backend: Backend) -> Result<Finding> {
    println!("{:48}{}", "passes (value for rigid bodies)", PASSES.map(|passes| format!("{passes:10}")).concat());
    for (measure, names) in EXPERIMENTS {
        let mut lines: Vec<_> = names.iter().map(|name| format!("{name:48}")).collect();
        for passes in PASSES {
            let settings = Settings::default().rotation(true).passes(passes);
            let figures = measure(World::builder().backend(backend).settings(settings).build()?)?;
            lines.iter_mut().zip(figures).for_each(|(line, figure)| *line += &format!("{figure:10.3}"));
        }
        println!("{}", lines.join("\n"));
    }
    Ok(Finding { within_tolerance: None, plot: None })
}
