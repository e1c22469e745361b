//! The parts of a compound.

use super::{Convex, Shape};
use crate::layout::PART_BITS;
use crate::space::{ORIENTATION_FIELD, Orientation, UPRIGHT, Vector, Widen, per_axis, rotation_of, vector_setters};
use crate::{Error, Result, range};

/// A pair of parts is named by one word.
const MOST_PARTS: usize = 1 << PART_BITS;

/// A convex shape, placed in a compound.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Part {
    pub(crate) shape: Shape,
    pub(crate) position: Vector,
    pub(crate) orientation: Orientation,
}

impl Part {
    /// A part at the compound's origin.
    pub fn new(shape: Shape) -> Self {
        Self { shape, position: Vector::ZERO, orientation: UPRIGHT }
    }

    vector_setters! {
        /// Places the part's own origin.
        at(x, y, z) => |part, position| Self { position, ..part };
    }

    /// Turns it anticlockwise about that.
    #[cfg(dim2)]
    pub fn angle(self, angle: f32) -> Self {
        Self { orientation: angle, ..self }
    }

    /// Turns it about that.
    #[cfg(dim3)]
    pub fn orientation(self, orientation: Orientation) -> Self {
        Self { orientation, ..self }
    }

    /// The shape.
    pub fn get_shape(&self) -> Shape {
        self.shape
    }

    /// Where its origin is.
    pub fn get_position(&self) -> Vector {
        self.position
    }

    /// The angle.
    #[cfg(dim2)]
    pub fn get_angle(&self) -> f32 {
        self.orientation
    }

    /// The orientation.
    #[cfg(dim3)]
    pub fn get_orientation(&self) -> Orientation {
        self.orientation
    }

    fn piece(&self) -> Result<Convex> {
        range::vector(per_axis!(""), self.position)?;
        range::orientation(ORIENTATION_FIELD, self.orientation)?;
        self.shape.validate()?;
        if !self.shape.is_convex() {
            let (given, needed) = if cfg!(dim3) {
                ("a mesh or a compound", "a sphere, box or capsule")
            } else {
                ("a chain or a compound", "a circle, box, capsule or polygon")
            };
            return Err(Error::invalid("the shape", given, needed));
        }
        Ok(self.shape.pieces()[0].placed(self.position.widened(), rotation_of(self.orientation)))
    }
}

/// A compound's convex pieces, if it is sound.
pub(super) fn pieces_of(parts: &[Part]) -> Result<Vec<Convex>> {
    if !(1..=MOST_PARTS).contains(&parts.len()) {
        return Err(Error::invalid("parts", format!("a list of {}", parts.len()), format!("1 to {MOST_PARTS} shapes")));
    }
    parts.iter().enumerate().map(|(index, part)| part.piece().map_err(|error| error.in_item(index))).collect()
}
