//! The description of the many bodies that a fill or a source makes.

use glam::{DVec2, vec2};
use oorandom::Rand32;

use super::distribution::Distribution;
use super::lattice::Area;
use super::outline;
use crate::{Body, Shape};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Sizes {
    Circles {
        radius: Distribution,
    },
    Rects {
        width: Distribution,
        height: Distribution,
    },
    Capsules {
        radius: Distribution,
        length: Distribution,
    },
    /// All have the template's polygon or compound.
    Alike,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Template {
    /// Everything but the position and what is drawn below.
    pub body: Body,
    pub sizes: Sizes,
    pub velocity: [Distribution; 2],
    pub angle: Distribution,
    pub omega: Distribution,
}

impl Template {
    fn shape(&self, mut pick: impl FnMut(&Distribution) -> f32) -> Shape {
        match &self.sizes {
            Sizes::Circles { radius } => Shape::circle(pick(radius)),
            Sizes::Rects { width, height } => Shape::rect(pick(width), pick(height)),
            Sizes::Capsules { radius, length } => Shape::capsule(pick(radius), pick(length)),
            Sizes::Alike => self.body.shape,
        }
    }

    /// The width and height that hold any of the bodies, at any of their angles.
    pub fn largest(&self) -> DVec2 {
        let shape = self.shape(Distribution::greatest);
        let extents =
            self.angle.intervals().into_iter().map(|(low, high)| outline::swept_half_extent(shape, low, high));
        2.0 * extents.fold(DVec2::ZERO, DVec2::max)
    }

    /// Whether any of the bodies may have an angle or an omega.
    pub fn is_turned(&self) -> bool {
        self.angle.farthest_from_zero() != 0.0 || self.omega.farthest_from_zero() != 0.0
    }

    pub fn fastest_spinning(&self) -> Body {
        self.body.omega(self.omega.farthest_from_zero())
    }

    /// A body wholly inside `cell`, at a random place there.
    pub fn draw(&self, cell: Area, random: &mut Rand32) -> Body {
        let shape = self.shape(|size| size.draw(random));
        let velocity = vec2(self.velocity[0].draw(random), self.velocity[1].draw(random));
        let body =
            Body { shape, velocity, orientation: self.angle.draw(random), omega: self.omega.draw(random), ..self.body };
        let around = outline::around(&body);
        let play = (cell.size() - 2.0 * around.half()).max(DVec2::ZERO);
        let offset = vec2(random.rand_float(), random.rand_float()).as_dvec2() - 0.5;
        Body { position: (cell.centre() + play * offset - around.centre()).as_vec2(), ..body }
    }
}
