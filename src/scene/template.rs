//! The description of the many bodies that a fill or a source makes.

use glam::{DVec2, vec2};
use oorandom::Rand32;

use super::distribution::Distribution;
use super::lattice::Area;
use crate::{Body, Shape};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Sizes {
    Circles { radius: Distribution },
    Rects { width: Distribution, height: Distribution },
}

impl Sizes {
    fn shape(&self, mut pick: impl FnMut(&Distribution) -> f32) -> Shape {
        match self {
            Self::Circles { radius } => Shape::circle(pick(radius)),
            Self::Rects { width, height } => Shape::rect(pick(width), pick(height)),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Template {
    /// Everything but the shape, the position and the velocity.
    pub body: Body,
    pub sizes: Sizes,
    pub velocity: [Distribution; 2],
}

impl Template {
    /// The width and height that hold any of the bodies.
    pub fn largest(&self) -> DVec2 {
        2.0 * self.sizes.shape(Distribution::greatest).half_extent().as_dvec2()
    }

    /// A body wholly inside `cell`, at a random place there.
    pub fn draw(&self, cell: Area, random: &mut Rand32) -> Body {
        let shape = self.sizes.shape(|size| size.draw(random));
        let velocity = vec2(self.velocity[0].draw(random), self.velocity[1].draw(random));
        let play = (cell.size() - 2.0 * shape.half_extent().as_dvec2()).max(DVec2::ZERO);
        let offset = vec2(random.rand_float(), random.rand_float()).as_dvec2() - 0.5;
        Body { shape, velocity, position: (cell.centre() + play * offset).as_vec2(), ..self.body }
    }
}
