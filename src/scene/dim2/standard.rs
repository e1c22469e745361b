//! The standard scenes, on which Shingle is timed and compared with other engines.

use std::f64::consts::TAU;

use glam::{DVec2, Vec2, dvec2};

use crate::scene::builtin::scatter;
use crate::scene::{Scene, check_room};
use crate::{Body, Result, Settings, Shape};

const WALL_THICKNESS: f64 = 10.0;
const PILE_SPACING: f64 = 1.25;
const GAS_SPACING: f64 = 1.6;
const GAS_SPEED: f64 = 5.0;
const BED_ROWS: usize = 100;
/// A heap's floor, in widths of its discs' starting block.
const HEAP_FLOOR: f64 = 20.0;

pub(super) fn pile(discs: usize) -> Result<Scene> {
    boxed_grains(Block::square(discs))
}

pub(super) fn bed(discs: usize) -> Result<Scene> {
    boxed_grains(Block::new(discs, discs.div_ceil(BED_ROWS)))
}

pub(super) fn heap(discs: usize) -> Result<Scene> {
    let block = Block::square(discs);
    let width = block.pile_box().x;
    let floor = wall(grain(), 0.5 * dvec2(width, -WALL_THICKNESS), dvec2(HEAP_FLOOR * width, WALL_THICKNESS));
    assemble(Settings::default(), discs, |index| block.pile_disc(index), &[floor])
}

pub(super) fn gas(discs: usize) -> Result<Scene> {
    let block = Block::square(discs);
    let material = Body::circle(0.5).friction(0.0).restitution(1.0);
    let disc = |index| {
        let position = (GAS_SPACING * block.centre(index)).as_vec2();
        let (sine, cosine) = libm::sincos(TAU * scatter(index));
        Body { position, velocity: (GAS_SPEED * dvec2(cosine, sine)).as_vec2(), ..material.density(1.0) }
    };
    let settings = plain_grains().gravity(Vec2::ZERO).restitution_threshold(0.0);
    assemble(settings, discs, disc, &enclosure(material, GAS_SPACING * block.size()))
}

fn boxed_grains(block: Block) -> Result<Scene> {
    assemble(plain_grains(), block.discs, |index| block.pile_disc(index), &enclosure(grain(), block.pile_box()))
}

/// Like discs in one crowd gain little from islands, and are quicker and smaller without.
fn plain_grains() -> Settings {
    Settings::default().islands(false)
}

fn assemble(settings: Settings, discs: usize, disc: impl Fn(usize) -> Body, walls: &[Body]) -> Result<Scene> {
    check_room(walls.len(), discs as u64)?;
    let bodies = (0..discs).map(disc).chain(walls.iter().copied()).collect();
    Ok(Scene { settings, bodies, ..Scene::default() })
}

pub(super) fn grain() -> Body {
    Body::circle(0.5).friction(0.3)
}

/// Floor, ceiling, left and right wall around the space from the origin to `inside`. They overlap at the corners.
pub(super) fn enclosure(material: Body, inside: DVec2) -> [Body; 4] {
    let (middle, outside) = (0.5 * inside, inside + 2.0 * WALL_THICKNESS);
    let half = 0.5 * WALL_THICKNESS;
    let level = |y| wall(material, dvec2(middle.x, y), dvec2(outside.x, WALL_THICKNESS));
    let upright = |x| wall(material, dvec2(x, middle.y), dvec2(WALL_THICKNESS, outside.y));
    [level(-half), level(inside.y + half), upright(-half), upright(inside.x + half)]
}

fn wall(material: Body, centre: DVec2, size: DVec2) -> Body {
    let shape = Shape::rect(size.x as f32, size.y as f32);
    Body { shape, position: centre.as_vec2(), ..material.fixed() }
}

/// Discs in rows, filled from the bottom left.
#[derive(Clone, Copy)]
struct Block {
    discs: usize,
    columns: usize,
}

impl Block {
    fn new(discs: usize, columns: usize) -> Self {
        Self { discs, columns: columns.max(1) }
    }

    fn square(discs: usize) -> Self {
        Self::new(discs, (discs as f64).sqrt().round() as usize)
    }

    fn size(self) -> DVec2 {
        dvec2(self.columns as f64, self.discs.div_ceil(self.columns) as f64)
    }

    fn centre(self, index: usize) -> DVec2 {
        dvec2((index % self.columns) as f64, (index / self.columns) as f64) + 0.5
    }

    fn pile_box(self) -> DVec2 {
        PILE_SPACING * dvec2(self.size().x + 0.5, 2.0 * self.size().y)
    }

    fn pile_disc(self, index: usize) -> Body {
        let stagger = 0.5 * (index / self.columns % 2) as f64;
        let position = (PILE_SPACING * (self.centre(index) + dvec2(stagger, 0.0))).as_vec2();
        let shape = Shape::circle((0.4 + 0.2 * scatter(index)) as f32);
        Body { shape, position, ..grain().density(1.0) }
    }
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::*;
    use crate::scene::builtin::{names, scene};

    #[test]
    fn pile_has_staggered_rows_inside_four_walls() {
        let bodies = scene("pile", Some(10)).unwrap().bodies;
        assert_eq!(bodies.len(), 14);
        assert_eq!(bodies[4], Body::circle(0.494_427_2).at(2.5, 1.875).friction(0.3).density(1.0));
        assert_eq!(bodies[11], Body::rect(24.375, 10.0).at(2.1875, 15.0).friction(0.3).fixed());
        assert_eq!(bodies[13], Body::rect(10.0, 30.0).at(9.375, 5.0).friction(0.3).fixed());
    }

    #[test]
    fn gas_is_elastic_and_weightless() {
        let Scene { settings, bodies, .. } = scene("gas", None).unwrap();
        assert_eq!((settings.get_gravity(), settings.get_restitution_threshold()), (Vec2::ZERO, 0.0));
        assert_eq!(bodies[1].position, vec2(2.4, 0.8));
        assert!(bodies[1].velocity.abs_diff_eq(vec2(-3.686_844, -3.377_451), 1e-5));
        assert_eq!(bodies[10_003], Body::rect(10.0, 180.0).at(165.0, 80.0).friction(0.0).restitution(1.0).fixed());
    }

    #[test]
    fn bed_is_a_hundred_rows_deep_and_heap_has_only_a_floor() {
        assert_eq!(scene("bed", Some(300)).unwrap().bodies[299].position.y, 1.25 * 99.5);
        let floor = Body::rect(262.5, 10.0).at(6.5625, -5.0).friction(0.3).fixed();
        assert_eq!(scene("heap", Some(100)).unwrap().bodies[100..], [floor]);
    }

    #[test]
    fn only_plain_grains_go_without_islands() {
        let without = names().filter(|name| !scene(name, Some(1)).unwrap().settings.get_islands());
        assert_eq!(without.collect::<Vec<_>>(), ["pile", "gas", "bed"]);
    }
}
