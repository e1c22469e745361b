//! The description of the many bodies that a fill or a source makes.

use bytemuck::cast;
use oorandom::Rand32;

use super::dimension::turn;
use super::distribution::Distribution;
use super::lattice::Area;
use super::outline;
use super::spin::is_turned;
use crate::space::{DIMENSIONS, DVector, Narrow, Orientation, SPIN_AXES};
use crate::{Body, Shape};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Sizes {
    Balls {
        radius: Distribution,
    },
    Boxes {
        sides: [Distribution; DIMENSIONS],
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
    pub velocity: [Distribution; DIMENSIONS],
    pub angle: Distribution,
    /// What `angle` is about. With none, each body has its own. A fixed turn is in the body's orientation instead.
    #[cfg(dim3)]
    pub axis: Option<glam::Vec3>,
    pub omega: [Distribution; SPIN_AXES],
}

impl Template {
    fn shape(&self, mut pick: impl FnMut(&Distribution) -> f32) -> Shape {
        match &self.sizes {
            Sizes::Balls { radius } => Shape::ball(pick(radius)),
            Sizes::Boxes { sides } => Shape::block(sides.each_ref().map(pick).into()),
            Sizes::Capsules { radius, length } => Shape::capsule(pick(radius), pick(length)),
            Sizes::Alike => self.body.shape,
        }
    }

    /// The extents that hold any of the bodies, at any of their angles.
    #[cfg(dim2)]
    pub fn largest(&self) -> DVector {
        let shape = self.shape(Distribution::greatest);
        let extents = self.angle.intervals().into_iter().map(|(low, high)| turn::swept_half_extent(shape, low, high));
        2.0 * extents.fold(DVector::ZERO, DVector::max)
    }

    #[cfg(dim3)]
    pub fn largest(&self) -> DVector {
        let shape = self.shape(Distribution::greatest);
        if self.angle == Distribution::Fixed(0.0) {
            return 2.0 * outline::around(&self.body.shape(shape)).half();
        }
        let middle = outline::around(&Body::new(shape)).centre();
        DVector::splat(2.0 * shape.pieces().iter().map(|piece| piece.reach_from(middle)).fold(0.0, f64::max))
    }

    #[cfg(dim2)]
    fn orientation(&self, random: &mut Rand32) -> Orientation {
        self.angle.draw(random)
    }

    #[cfg(dim3)]
    fn orientation(&self, random: &mut Rand32) -> Orientation {
        if self.angle == Distribution::Fixed(0.0) {
            return self.body.orientation;
        }
        turn::about(self.axis.unwrap_or_else(|| turn::random_axis(random)), self.angle.draw(random))
    }

    /// The bodies with the least and the greatest sizes. One of them needs the shortest substep.
    pub fn extremes(&self) -> [Body; 2] {
        [Distribution::least, Distribution::greatest].map(|pick| self.body.shape(self.shape(pick)))
    }

    /// Whether any of the bodies may have an angle or an omega.
    pub fn is_turned(&self) -> bool {
        self.angle.farthest_from_zero() != 0.0 || is_turned(&self.fastest_spinning())
    }

    pub fn fastest_spinning(&self) -> Body {
        self.body.omega(cast(self.omega.each_ref().map(Distribution::farthest_from_zero)))
    }

    /// A body wholly inside `cell`, at a random place there.
    pub fn draw(&self, cell: Area, random: &mut Rand32) -> Body {
        let shape = self.shape(|size| size.draw(random));
        let velocity = self.velocity.each_ref().map(|speed| speed.draw(random)).into();
        let orientation = self.orientation(random);
        let omega = cast(self.omega.each_ref().map(|spin| spin.draw(random)));
        let body = Body { shape, velocity, orientation, omega, ..self.body };
        let around = outline::around(&body);
        let play = (cell.size() - 2.0 * around.half()).max(DVector::ZERO);
        let offset = DVector::from([(); DIMENSIONS].map(|()| f64::from(random.rand_float()))) - 0.5;
        Body { position: (cell.centre() + play * offset - around.centre()).narrowed(), ..body }
    }
}
