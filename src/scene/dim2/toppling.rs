//! The built-in scenes whose bodies turn.

use glam::{Vec2, vec2};

use super::gallery::Stage;
use super::standard::grain;
use crate::scene::builtin::scatter;
use crate::scene::{Scene, check_room, outline};
use crate::{Body, Result, Settings, Shape};

fn turning() -> Settings {
    Settings::default().rotation(true)
}

fn block(width: f32, height: f32) -> Body {
    Body::rect(width, height).friction(0.6)
}

/// Unit boxes of mass 1 in rows that each have one fewer, from the shortest base that holds them all.
pub(super) fn pyramid(boxes: usize) -> Result<Scene> {
    check_room(1, boxes as u64)?;
    let base = (8 * boxes).isqrt().div_ceil(2);
    let row = |row: usize| {
        let middle = 0.5 * (base - row - 1) as f32;
        (0..base - row).map(move |column| block(1.0, 1.0).at(column as f32 - middle, row as f32 + 0.5))
    };
    let floor = block(4.0 * base as f32 + 40.0, 10.0).at(0.0, -5.0).fixed();
    let bodies = (0..base).flat_map(row).take(boxes).chain([floor]).collect();
    Ok(Scene { settings: turning(), bodies, ..Scene::default() })
}

/// Shelves of dominoes, which fall to the right and to the left by turns. The first of each leans past its balance.
pub(super) fn dominoes(count: usize) -> Result<Scene> {
    const SIZE: Vec2 = vec2(0.3, 2.0);
    /// From domino to domino, and from shelf to shelf.
    const PITCH: Vec2 = vec2(1.3, 3.0);
    const LEAN: f32 = 0.3;
    const SHELF: f32 = 0.3;
    check_room(0, count as u64)?;
    let columns = (4 * count).isqrt().max(1);
    let shelves = count.div_ceil(columns).max(1);
    check_room(shelves, count as u64)?;

    let length = PITCH.x * (columns - 1) as f32;
    let domino = |index: usize| {
        let (shelf, column) = (index / columns, index % columns);
        let forward = if shelf % 2 == 0 { 1.0 } else { -1.0 };
        let body = block(SIZE.x, SIZE.y).friction(0.3).angle(if column == 0 { -forward * LEAN } else { 0.0 });
        let height = outline::around(&body).half().y as f32;
        body.at(forward * (PITCH.x * column as f32 - 0.5 * length), PITCH.y * shelf as f32 + height)
    };
    let shelf = |shelf| block(length + 3.0 * SIZE.y, SHELF).friction(1.0).at(0.0, PITCH.y * shelf as f32 - 0.5 * SHELF);
    let bodies = (0..count).map(domino).chain((0..shelves).map(|number| shelf(number).fixed())).collect();
    Ok(Scene { settings: turning(), bodies, ..Scene::default() })
}

/// A bank of discs and boxes gives way on a slope, and runs out into towers. As in the gallery, lengths are in sides.
pub(super) fn avalanche(stones: usize) -> Result<Scene> {
    /// The slope runs from this height on the left wall to this far along the floor.
    const SLOPE: Vec2 = vec2(2.0, 1.2);
    const BANK_WIDTH: f32 = 1.3;
    /// Clears the largest disc, and the largest box at any angle.
    const PITCH: f32 = 1.22;
    const STOREY: Vec2 = vec2(0.1, 0.06);
    let mut stage = Stage::new(stones, 3.8)?;
    stage.enclose(4.0);
    let (along, thickness) = (vec2(SLOPE.x, -SLOPE.y).normalize(), 0.03);
    let ramp = grain().fixed().angle(libm::atan2f(along.y, along.x));
    stage.block(ramp, 0.5 * (SLOPE - thickness * along.perp()), vec2(SLOPE.length(), thickness));
    for (x, storeys) in [(2.5, 6_u8), (2.9, 8), (3.3, 10)] {
        for storey in 0..storeys {
            let centre = vec2(x, STOREY.y * (f32::from(storey) + 0.5));
            stage.block(block(1.0, 1.0).density(0.5), centre, STOREY);
        }
    }

    let (side, columns) = (stage.side, (stage.side * BANK_WIDTH / PITCH) as usize);
    let stone = |index: usize| {
        let (row, x) = (index / columns, PITCH * ((index % columns) as f32 + 0.5));
        let position = vec2(x, (side - x / SLOPE.x) * SLOPE.y + PITCH * (row as f32 + 0.6));
        let (size, stone) = (scatter(index) as f32, Body { position, ..grain().density(1.0) });
        if index.is_multiple_of(5) {
            stone.shape(Shape::rect(0.7 + 0.3 * size, 0.6)).angle(scatter(index / 5) as f32 * std::f32::consts::PI)
        } else {
            stone.shape(Shape::circle(0.4 + 0.2 * size)).rolling_friction(0.02)
        }
    };
    Ok(Scene { settings: turning(), ..stage.around((0..stones).map(stone))? })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::{Simulation, StateRow};
    use crate::{Backend, World};

    fn motion_after(name: &str, bodies: usize, steps: u32, backend: Backend) -> Vec<StateRow> {
        let scene = Scene::builtin(name, Some(bodies)).unwrap();
        let mut simulation = Simulation::new(&scene, World::builder().backend(backend)).unwrap();
        simulation.step_by(steps).unwrap();
        simulation.motion().unwrap()
    }

    #[test]
    fn only_these_scenes_have_rotation() {
        let turns = |name: &&str| Scene::builtin(name, Some(1)).unwrap().settings.get_rotation();
        assert_eq!(
            Scene::builtin_names().filter(turns).collect::<Vec<_>>(),
            ["pyramid", "dominoes", "avalanche", "ragdolls", "car", "tumbler", "drum"]
        );
    }

    #[test]
    fn pyramid_has_a_hundred_boxes_in_its_base_and_one_on_top() {
        let Scene { settings, bodies, .. } = Scene::builtin("pyramid", None).unwrap();
        assert_eq!((settings, bodies.len()), (Settings::default().rotation(true), 5051));
        assert_eq!(bodies.iter().filter(|body| body.position.y == 0.5).count(), 100);
        assert_eq!((bodies[5049], bodies[5049].get_mass()), (Body::rect(1.0, 1.0).at(0.0, 99.5).friction(0.6), 1.0));
        assert!((0..60).all(|boxes| pyramid(boxes).unwrap().bodies.len() == boxes + 1));
    }

    #[test]
    fn every_domino_falls_forward_and_stays_on_its_shelf() {
        for backend in [Backend::Cpu, Backend::Gpu] {
            for row in motion_after("dominoes", 16, 300, backend) {
                let (shelf, forward) = if row.id < 8 { (0.0, 1.0) } else { (3.0, -1.0) };
                assert!(-forward * row.angle > 1.0 && (0.0..1.0).contains(&(row.position.y - shelf)), "{row:?}");
            }
        }
    }

    #[test]
    fn avalanche_rolls_off_its_slope() {
        for backend in [Backend::Cpu, Backend::Gpu] {
            let stones = &motion_after("avalanche", 100, 480, backend)[..100];
            assert!(stones.iter().filter(|row| row.position.x > 80.0).count() > 50, "{backend:?}");
            assert!(stones.iter().filter(|row| row.angle < -10.0).count() > 30, "{backend:?}");
            assert!(stones.iter().all(|row| row.position.y > (48.0 - 0.6 * row.position.x).max(0.0)), "{backend:?}");
        }
    }
}
