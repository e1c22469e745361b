//! The built-in scenes that are held together by links. As in the gallery, lengths are in sides.

use std::f32::consts::TAU;

use glam::{Vec2, vec2};

use super::gallery::Stage;
use super::standard::grain;
use crate::scene::builtin::scatter;
use crate::scene::linking::stand_in;
use crate::scene::{Scene, check_room};
use crate::{Body, Link, LinkKind, Oscillation, Result, Settings, Shape};

/// The height of an equilateral triangle over its side.
const ROW_HEIGHT: f32 = 0.866_025_4;

/// A deck on a truss of rods, between two piers, under all the sand.
pub(super) fn bridge(discs: usize) -> Result<Scene> {
    const BAYS: usize = 12;
    const PLANKS_IN_BAY: usize = 3;
    let (width, pier, depth) = (2.4, vec2(0.3, 0.6), 0.16);
    let mut stage = Stage::new(discs, width)?;
    stage.enclose(2.0);
    for x in [0.5 * pier.x, width - 0.5 * pier.x] {
        stage.block(grain().fixed(), vec2(x, 0.5 * pier.y), pier);
    }
    let mut scene = stage.finish(Settings::default(), pier.y + 0.1, |disc| disc.layer(2))?;

    let (side, planks) = (stage.side, BAYS * PLANKS_IN_BAY + 1);
    let pitch = (width - 2.0 * pier.x) / planks as f32;
    let place = |plank: f32, below: f32| side * vec2(pier.x + pitch * (plank + 0.5), pier.y - 0.5 * pitch - below);
    // Parts as heavy as a share of the sand keep the rods' load, in their own weights, the same at every size.
    let part = |position, radius: f32| Body {
        shape: Shape::circle(side * radius),
        position,
        ..grain().mass(0.03 * side * side)
    };
    let (deck, chord) = (scene.bodies.len(), scene.bodies.len() + planks);
    check_room(chord, BAYS as u64)?;
    scene.bodies.extend((0..planks).map(|plank| part(place(plank as f32, 0.0), 0.499 * pitch)));
    let joint = |bay| place(PLANKS_IN_BAY as f32 * (bay as f32 + 0.5), depth);
    scene.bodies.extend((0..BAYS).map(|bay| part(joint(bay), 0.25 * pitch)));

    let along = |first: usize, count: usize| (first + 1..first + count).map(|next| [next - 1, next]);
    let struts =
        (0..BAYS).flat_map(|bay| (0..=PLANKS_IN_BAY).map(move |k| [chord + bay, deck + PLANKS_IN_BAY * bay + k]));
    for ends in along(deck, planks).chain(along(chord, BAYS)).chain(struts) {
        scene.links.push(joining(&scene, LinkKind::Rod, ends));
    }
    for (face, bodies) in [(-0.5, [deck, chord]), (planks as f32 - 0.5, [chord - 1, chord + BAYS - 1])] {
        for (body, below) in bodies.into_iter().flat_map(|body| [(body, 0.0), (body, depth)]) {
            scene.links.push(tying(&scene, LinkKind::Rod, body, place(face, below)));
        }
    }
    Ok(scene)
}

/// Knots on a square mesh of ropes, hung by its top row, which a ball sweeps to and fro.
pub(super) fn net(knots: usize) -> Result<Scene> {
    const MESH: f32 = 1.5;
    /// A longer net is made lighter, since a rope stretches with the number of knots that it carries.
    const MOST_CARRIED: f32 = 100.0;
    check_room(2, knots as u64)?;
    let columns = knots.isqrt().max(4);
    let side = MESH * columns as f32;
    let knot = Body::circle(0.3).friction(0.0).damping(0.2).gravity_scale((MOST_CARRIED / columns as f32).min(1.0));
    let place = |index| MESH * vec2((index % columns) as f32 + 0.5, -1.0 - (index / columns) as f32);
    let mut scene = Scene::default();
    scene.bodies.extend((0..knots).map(|index| Body { position: place(index), ..knot }));
    for index in 0..knots {
        scene.links.push(match index.checked_sub(columns) {
            Some(above) => joining(&scene, LinkKind::Rope, [above, index]),
            None => tying(&scene, LinkKind::Rope, index, place(index).with_y(0.0)),
        });
        if index % columns > 0 {
            scene.links.push(joining(&scene, LinkKind::Rope, [index - 1, index]));
        }
    }
    let speed = 0.3 * (scene.settings.get_gravity().length() * knot.gravity_scale * side).sqrt();
    let stroke = 0.7 * side;
    let swing = Oscillation::new(vec2(stroke, 0.0), speed / (TAU * stroke)).phase(-0.25 * TAU);
    let ball = Body::circle(0.15 * side).at(0.5 * side - stroke, -0.85 * side).friction(0.0);
    let beam = Body::rect(side, 0.02 * side).at(0.5 * side, 0.01 * side).fixed();
    scene.bodies.extend([ball.kinematic().oscillation(swing), beam]);
    Ok(scene)
}

/// Round lumps of discs on springs, which fall over posts into a box.
pub(super) fn blobs(discs: usize) -> Result<Scene> {
    const PITCH: f32 = 1.25;
    const CELL: f32 = 11.0;
    let (width, floor) = (2.4, 0.5);
    let mut stage = Stage::new(discs, width)?;
    stage.enclose(3.0);
    for x in [0.5, 1.2, 1.9] {
        stage.post(grain(), vec2(x, 0.0), 0.15);
    }
    // From the centre outward, so that a last blob that is short of discs is still one piece.
    let lattice = (-4..=4_i8).flat_map(|row| (-6..=6_i8).map(move |column| (f32::from(column), f32::from(row))));
    let mut blob: Vec<Vec2> = lattice.map(|(column, row)| PITCH * vec2(column + 0.5 * row, ROW_HEIGHT * row)).collect();
    blob.retain(|offset| offset.length() < 3.7 * PITCH);
    blob.sort_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));

    let columns = (stage.side * width / CELL - 0.5) as usize;
    let mut scene = stage.around((0..discs).map(|index| {
        let number = index / blob.len();
        let (row, column) = (number / columns, number % columns);
        let centre = CELL * vec2(column as f32 + 0.5 + 0.5 * scatter(row) as f32, row as f32 + 0.5);
        let position = vec2(0.0, floor * stage.side) + centre + blob[index % blob.len()];
        Body { position, ..grain().friction(0.05).layer(1 << (8.0 * scatter(number)) as u32) }
    }))?;
    // A deeper pile needs stiffer springs to be squashed as much.
    let spring = LinkKind::spring(0.43 * stage.side.sqrt(), 0.3);
    for index in 0..discs {
        let (first, own) = (index - index % blob.len(), index % blob.len());
        // Springs to the second neighbours too keep a blob from folding over.
        for other in (0..own).filter(|&other| blob[other].distance(blob[own]) < 1.8 * PITCH) {
            scene.links.push(joining(&scene, spring, [first + other, index]).collide());
        }
    }
    Ok(scene)
}

/// A slab of discs on rods, with weak seams through it, thrown down on a post.
pub(super) fn shatter(discs: usize) -> Result<Scene> {
    const PITCH: f32 = 1.05;
    const SHARDS: usize = 24;
    /// The force that breaks a seam, for each unit of the slab's speed.
    const SEAM_STRENGTH: f32 = 15.0;
    let mut stage = Stage::new(discs, 3.0)?;
    stage.enclose(3.0);
    stage.post(grain(), vec2(1.4, 0.1), 0.2);
    let (side, speed, columns) = (stage.side, 0.5 * stage.natural_speed(), (1.6 * stage.side / PITCH) as usize);
    let corner = side * vec2(0.7, 0.7);
    let seed = |shard| corner + side * vec2(1.6 * (shard as f32 + 0.5) / SHARDS as f32, 0.6 * scatter(shard) as f32);
    let seeds: [Vec2; SHARDS] = std::array::from_fn(seed);
    let place = |index: usize| {
        let (row, column) = (index / columns, index % columns);
        corner + PITCH * vec2(column as f32 + 0.5 * (row % 2) as f32, ROW_HEIGHT * row as f32)
    };
    let shard_of = |index| {
        let distances = seeds.map(|seed| seed.distance_squared(place(index)));
        (0..SHARDS).min_by(|&a, &b| distances[a].total_cmp(&distances[b])).unwrap_or(0)
    };
    let shards: Vec<usize> = (0..discs).map(shard_of).collect();
    let disc =
        |index: usize| Body { position: place(index), ..grain().velocity(0.0, -speed).layer(1 << (shards[index] % 7)) };
    let mut scene = stage.around((0..discs).map(disc))?;
    for index in 0..discs {
        let earlier = [1, columns - 1, columns, columns + 1].into_iter().filter_map(|back| index.checked_sub(back));
        for other in earlier.filter(|&other| place(other).distance(place(index)) < 1.2 * PITCH) {
            let rod = joining(&scene, LinkKind::Rod, [other, index]);
            scene.links.push(if shards[other] == shards[index] { rod } else { rod.break_force(SEAM_STRENGTH * speed) });
        }
    }
    Ok(scene)
}

/// A link between two bodies, as long as they are apart.
fn joining(scene: &Scene, kind: LinkKind, [a, b]: [usize; 2]) -> Link {
    Link::new(kind, stand_in(a), stand_in(b), scene.bodies[a].position.distance(scene.bodies[b].position))
}

/// A link from a body to a fixed point, as long as they are apart.
fn tying(scene: &Scene, kind: LinkKind, body: usize, point: Vec2) -> Link {
    Link::new(kind, stand_in(body), point, scene.bodies[body].position.distance(point))
}

#[cfg(test)]
mod tests {
    use crate::scene::{Scene, Simulation};
    use crate::{Backend, World};

    fn run(name: &str, discs: usize, steps: u32, backend: Backend) -> Simulation {
        let scene = Scene::builtin(name, Some(discs)).unwrap();
        let mut simulation = Simulation::new(&scene, World::builder().backend(backend)).unwrap();
        simulation.step_by(steps).unwrap();
        simulation
    }

    #[test]
    fn bridge_carries_its_sand() {
        for backend in [Backend::Cpu, Backend::Gpu] {
            let motion = run("bridge", 300, 150, backend).motion().unwrap();
            assert!(motion[..300].iter().all(|grain| (18.0..32.0).contains(&grain.position.y)), "{backend:?}");
        }
    }

    #[test]
    fn slab_is_whole_until_it_lands() {
        for backend in [Backend::Cpu, Backend::Gpu] {
            let mut simulation = run("shatter", 400, 20, backend);
            let links = simulation.world().links().count();
            assert_eq!(simulation.link_segments().unwrap().len(), links);
            simulation.step_by(100).unwrap();
            assert!((links / 2..links).contains(&simulation.link_segments().unwrap().len()), "{backend:?}");
        }
    }
}
