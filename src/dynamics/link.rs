//! Links as the user describes them.

use crate::space::{Vector, per_axis, vector_setters};
use crate::{BodyId, Error, Result, range};

/// What a link's second end is tied to. A handle and a vector both convert to it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Anchor {
    /// A body.
    Body(BodyId),
    /// A fixed point.
    Point(Vector),
}

impl From<BodyId> for Anchor {
    fn from(body: BodyId) -> Self {
        Self::Body(body)
    }
}

impl From<Vector> for Anchor {
    fn from(point: Vector) -> Self {
        Self::Point(point)
    }
}

/// How a link holds its length.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum LinkKind {
    /// It pulls and pushes.
    Rod,
    /// It only pulls.
    Rope,
    /// It gives.
    #[non_exhaustive]
    Spring {
        /// Swings per second of the two bodies alone.
        frequency: f32,
        /// 0 swings for ever, and 1 comes to rest soonest.
        damping_ratio: f32,
    },
}

impl LinkKind {
    /// A [`Spring`](Self::Spring).
    pub const fn spring(frequency: f32, damping_ratio: f32) -> Self {
        Self::Spring { frequency, damping_ratio }
    }
}

/// The description of a link from a body to another, or to a fixed point. By default its ends are at the centres, it
/// never breaks, and its two bodies do not collide with each other.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Link {
    pub(crate) kind: LinkKind,
    pub(crate) a: BodyId,
    pub(crate) b: Anchor,
    pub(crate) at_a: Vector,
    pub(crate) at_b: Vector,
    pub(crate) length: f32,
    pub(crate) break_force: Option<f32>,
    pub(crate) collides: bool,
}

impl Link {
    /// A link of this kind.
    pub fn new(kind: LinkKind, a: BodyId, b: impl Into<Anchor>, length: f32) -> Self {
        Self {
            kind,
            a,
            b: b.into(),
            at_a: Vector::ZERO,
            at_b: Vector::ZERO,
            length,
            break_force: None,
            collides: false,
        }
    }

    /// Keeps its ends this far apart.
    pub fn rod(a: BodyId, b: impl Into<Anchor>, length: f32) -> Self {
        Self::new(LinkKind::Rod, a, b, length)
    }

    /// Keeps its ends at most this far apart.
    pub fn rope(a: BodyId, b: impl Into<Anchor>, length: f32) -> Self {
        Self::new(LinkKind::Rope, a, b, length)
    }

    /// Draws its ends toward this length, with a frequency in hertz that does not depend on their masses.
    pub fn spring(a: BodyId, b: impl Into<Anchor>, length: f32, frequency: f32, damping_ratio: f32) -> Self {
        Self::new(LinkKind::spring(frequency, damping_ratio), a, b, length)
    }

    vector_setters! {
        /// Ties the first end to this point of its body's own frame.
        at_a(x, y, z) => |link, at_a| Self { at_a, ..link };

        /// Ties the second end to this point of its body's own frame. A fixed point has none.
        at_b(x, y, z) => |link, at_b| Self { at_b, ..link };
    }

    /// Breaks the link when it would pull or push harder than this.
    pub fn break_force(self, force: f32) -> Self {
        Self { break_force: Some(force), ..self }
    }

    /// Lets the two bodies collide with each other.
    pub fn collide(self) -> Self {
        Self { collides: true, ..self }
    }

    /// The kind.
    pub fn get_kind(&self) -> LinkKind {
        self.kind
    }

    /// The body at the first end.
    pub fn get_a(&self) -> BodyId {
        self.a
    }

    /// What is at the second end.
    pub fn get_b(&self) -> Anchor {
        self.b
    }

    /// Where the first end is in its body's frame.
    pub fn get_at_a(&self) -> Vector {
        self.at_a
    }

    /// Where the second end is in its body's frame.
    pub fn get_at_b(&self) -> Vector {
        self.at_b
    }

    /// The length.
    pub fn get_length(&self) -> f32 {
        self.length
    }

    /// The force that breaks it, if any does.
    pub fn get_break_force(&self) -> Option<f32> {
        self.break_force
    }

    /// Whether the two bodies collide with each other.
    pub fn is_colliding(&self) -> bool {
        self.collides
    }

    /// Checks every value. Adding the link to a world also checks that ends off centre suit their bodies and the settings.
    pub fn validate(&self) -> Result<()> {
        match self.b {
            Anchor::Body(b) if b == self.a => return Err(Error::invalid("b", "the same body as a", "another")),
            Anchor::Body(_) => {}
            Anchor::Point(_) if self.at_b != Vector::ZERO => {
                return Err(Error::invalid("at_b", self.at_b, "left out for a link to a fixed point"));
            }
            Anchor::Point(point) => range::vector(per_axis!("anchor's "), point)?,
        }
        range::vector(per_axis!("at_a's "), self.at_a)?;
        range::vector(per_axis!("at_b's "), self.at_b)?;
        if let LinkKind::Spring { frequency, damping_ratio } = self.kind {
            range::not_negative("length", self.length)?;
            range::between("frequency", frequency, range::SMALLEST, 1e6)?;
            range::between("damping_ratio", damping_ratio, 0.0, 1e3)?;
        } else {
            range::positive("length", self.length)?;
        }
        self.break_force.map_or(Ok(()), |force| range::strength("break_force", force))
    }
}

/// What the last step did to a link.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LinkState {
    /// Its mean pull over the step, which is negative for a push. It is 0 once the link is broken.
    pub force: f32,
    /// A broken link does nothing, and keeps its handle until it is removed.
    pub broken: bool,
}
