//! A body as a file spells it, with its shape and oscillation still in separate fields.

use super::dimension::shapes::{ANY_SHAPE, ANY_SIDE, Lists, SIDES};
use crate::geometry::Form;
use crate::space::{DIMENSIONS, NO_SPIN, Orientation, Vector};
use crate::{Body, Error, Kind, Oscillation, Result, Shape, range};

#[derive(Clone)]
pub(super) struct Draft {
    pub body: Body,
    pub radius: Option<f32>,
    /// A box's width, height and depth.
    pub sides: [Option<f32>; DIMENSIONS],
    pub length: Option<f32>,
    pub lists: Lists,
    pub amplitude: Vector,
    pub frequency: Option<f32>,
    pub phase: f32,
    pub group: u64,
    #[cfg(dim3)]
    pub angle: Option<f32>,
    #[cfg(dim3)]
    pub axis: Option<Vector>,
}

impl Default for Draft {
    fn default() -> Self {
        Self {
            body: Body::new(Shape::ball(0.0)),
            radius: None,
            sides: [None; DIMENSIONS],
            length: None,
            lists: Lists::default(),
            amplitude: Vector::ZERO,
            frequency: None,
            phase: 0.0,
            group: 0,
            #[cfg(dim3)]
            angle: None,
            #[cfg(dim3)]
            axis: None,
        }
    }
}

impl Draft {
    /// Spells out the kind and the mass, so that whoever reads the output need not derive them.
    pub fn spelling_out(body: &Body) -> Self {
        let mut draft = Self { body: body.kind(body.get_kind()), group: body.group.into(), ..Self::default() };
        // A huge static body's density can give more mass than a file may state. It keeps its density.
        if body.get_mass() <= range::LARGEST_MASS {
            (draft.body.mass, draft.body.density) = (Some(body.get_mass()), None);
        }
        match body.shape.form() {
            Form::Ball(radius) => draft.radius = Some(radius),
            Form::Box(size) => draft.sides = size.to_array().map(Some),
            Form::Capsule(radius, length) => (draft.radius, draft.length) = (Some(radius), Some(length)),
            Form::Shared(_) => (draft.lists, draft.radius) = body.shape.geometry().map(Lists::of).unwrap_or_default(),
        }
        if let Some(Oscillation { amplitude, frequency, phase }) = body.oscillation {
            (draft.amplitude, draft.frequency, draft.phase) = (amplitude, Some(frequency), phase);
        }
        draft
    }

    pub fn finish(&self) -> Result<Body> {
        let sensor = self.body.sensor || self.body.senses_all;
        let group = self.group()?;
        let (shape, oscillation, orientation) = (self.shape()?, self.oscillation()?, self.orientation()?);
        let body = Body { shape, oscillation, orientation, sensor, group, ..self.body };
        // An array of numbers spells out the shape's own inertia. Read back, it follows the mass and the shape again.
        let inertia = body.inertia.filter(|&given| given != Body { inertia: None, ..body }.get_inertia());
        let body = Body { inertia, ..body };
        body.validate()?;
        let moves = body.velocity != Vector::ZERO || body.acceleration != Vector::ZERO || body.omega != NO_SPIN;
        if cfg!(dim3) && moves && body.kind.is_none() && shape.is_chain() {
            let needed = "given for a mesh that moves or spins, which is otherwise static: kind = \"kinematic\"";
            return Err(Error::invalid("kind", "missing", needed));
        }
        Ok(body)
    }

    /// An array of numbers has no empty cells, so a zero also marks another shape's columns as unused.
    pub fn shape(&self) -> Result<Shape> {
        let is_given = |size: Option<f32>| size.is_some_and(|size| size != 0.0);
        let is_box = self.sides.into_iter().any(is_given);
        let kinds = [(ANY_SIDE, is_box), ("length", is_given(self.length))].into_iter();
        let mut kinds = kinds.chain(self.lists.given()).filter(|kind| kind.1);
        let kind = kinds.next().map(|(name, _)| name);
        let beside =
            |field, value: String, other| Error::invalid(field, value, format!("left out when {other} is given"));
        if let (Some(first), Some((second, _))) = (kind, kinds.next()) {
            return Err(beside(second, "given".to_owned(), first));
        }
        if let (Some(radius), Some(kind)) = (self.radius.filter(|&radius| radius != 0.0), kind)
            && !["length", "points"].contains(&kind)
        {
            return Err(beside("radius", radius.to_string(), kind));
        }
        if let Some(shape) = self.lists.shape(self.radius)? {
            return Ok(shape);
        }
        match (self.radius, self.length.filter(|&length| length != 0.0)) {
            (Some(radius), Some(length)) => Ok(Shape::capsule(radius, length)),
            (None, Some(_)) => Err(Error::invalid("radius", "missing", "given for a capsule")),
            (Some(radius), _) if !is_box => Ok(Shape::ball(radius)),
            (None, _) if self.sides == [None; DIMENSIONS] => Err(Error::invalid("radius", "missing", ANY_SHAPE)),
            _ => match self.sides.iter().position(Option::is_none) {
                Some(axis) => Err(Error::invalid(SIDES[axis], "missing", "given for a box")),
                None => Ok(Shape::block(self.sides.map(Option::unwrap_or_default).into())),
            },
        }
    }

    pub fn orientation(&self) -> Result<Orientation> {
        #[cfg(dim2)]
        return Ok(self.body.orientation);
        #[cfg(dim3)]
        super::dimension::turn::orientation(self.angle, self.axis, self.body.orientation)
    }

    pub fn group(&self) -> Result<u32> {
        u32::try_from(self.group).map_err(|_| Error::invalid("group", self.group, "a smaller number"))
    }

    pub fn oscillation(&self) -> Result<Option<Oscillation>> {
        let Self { amplitude, phase, .. } = *self;
        if amplitude == Vector::ZERO && self.body.get_kind() != Kind::Kinematic {
            return Ok(None);
        }
        match self.frequency {
            // Zeros are how an array of numbers says that there is none.
            None | Some(0.0) if amplitude == Vector::ZERO => Ok(None),
            Some(frequency) => Ok(Some(Oscillation { amplitude, frequency, phase })),
            None => Err(Error::invalid("frequency", "missing", "given with an amplitude")),
        }
    }
}
