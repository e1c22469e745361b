//! A body as a file spells it, with its shape and oscillation still in separate fields.

use std::sync::Arc;

use glam::Vec2;

use crate::{Body, Error, Geometry, Kind, Oscillation, Result, Shape, range};

#[derive(Clone)]
pub(super) struct Draft {
    pub body: Body,
    pub radius: Option<f32>,
    pub width: Option<f32>,
    pub height: Option<f32>,
    pub length: Option<f32>,
    /// Only their lists count. A polygon's radius and whether a chain is closed are fields of their own.
    pub points: Option<Arc<Geometry>>,
    pub chain: Option<Arc<Geometry>>,
    pub parts: Option<Arc<Geometry>>,
    pub closed: bool,
    pub amplitude: Vec2,
    pub frequency: Option<f32>,
    pub phase: f32,
    pub group: u64,
}

impl Default for Draft {
    fn default() -> Self {
        let (radius, width, height, length, points, chain, parts, closed) = Default::default();
        let (body, (amplitude, frequency, phase, group)) = (Body::circle(0.0), Default::default());
        Self { body, radius, width, height, length, points, chain, parts, closed, amplitude, frequency, phase, group }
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
        match body.shape {
            Shape::Circle { radius } => draft.radius = Some(radius),
            Shape::Rect { width, height } => (draft.width, draft.height) = (Some(width), Some(height)),
            Shape::Capsule { radius, length } => (draft.radius, draft.length) = (Some(radius), Some(length)),
            Shape::Shared(_) => {}
        }
        if let Some(geometry) = body.shape.geometry() {
            match *geometry {
                Geometry::Polygon { radius, .. } => {
                    (draft.radius, draft.points) = ((radius > 0.0).then_some(radius), Some(geometry));
                }
                Geometry::Chain { closed, .. } => (draft.closed, draft.chain) = (closed, Some(geometry)),
                Geometry::Compound { .. } => draft.parts = Some(geometry),
            }
        }
        if let Some(Oscillation { amplitude, frequency, phase }) = body.oscillation {
            (draft.amplitude, draft.frequency, draft.phase) = (amplitude, Some(frequency), phase);
        }
        draft
    }

    pub fn finish(&self) -> Result<Body> {
        let sensor = self.body.sensor || self.body.senses_all;
        let group = u32::try_from(self.group).map_err(|_| Error::invalid("group", self.group, "a smaller number"))?;
        let body = Body { shape: self.shape()?, oscillation: self.oscillation()?, sensor, group, ..self.body };
        // An array of numbers spells out the shape's own inertia. Read back, it follows the mass and the shape again.
        let inertia = body.inertia.filter(|&given| given != Body { inertia: None, ..body }.get_inertia());
        let body = Body { inertia, ..body };
        body.validate().map(|()| body)
    }

    /// An array of numbers has no empty cells, so a zero also marks another shape's columns as unused.
    pub fn shape(&self) -> Result<Shape> {
        let is_given = |size: Option<f32>| size.is_some_and(|size| size != 0.0);
        let is_box = is_given(self.width) || is_given(self.height);
        let lists = [("points", &self.points), ("chain", &self.chain), ("parts", &self.parts)];
        let kinds = [("width or height", is_box), ("length", is_given(self.length))].into_iter();
        let mut kinds = kinds.chain(lists.map(|(name, list)| (name, list.is_some()))).filter(|kind| kind.1);
        let kind = kinds.next().map(|(name, _)| name);
        let beside =
            |field, value: String, other| Error::invalid(field, value, format!("left out when {other} is given"));
        if let (Some(first), Some((second, _))) = (kind, kinds.next()) {
            return Err(beside(second, "given".to_owned(), first));
        }
        if self.closed && self.chain.is_none() {
            return Err(Error::invalid("closed", true, "left out, unless the body is a chain"));
        }
        if let (Some(radius), Some(kind)) = (self.radius.filter(|&radius| radius != 0.0), kind)
            && !["length", "points"].contains(&kind)
        {
            return Err(beside("radius", radius.to_string(), kind));
        }
        if let Some(list) = lists.into_iter().find_map(|(_, list)| list.as_deref()) {
            return Shape::claim(match list.clone() {
                Geometry::Polygon { points, .. } => Geometry::Polygon { points, radius: self.radius.unwrap_or(0.0) },
                Geometry::Chain { points, .. } => Geometry::Chain { points, closed: self.closed },
                compound => compound,
            });
        }
        let size = |field, size: Option<f32>| size.ok_or_else(|| Error::invalid(field, "missing", "given for a box"));
        match (self.radius, self.length.filter(|&length| length != 0.0)) {
            (Some(radius), Some(length)) => Ok(Shape::capsule(radius, length)),
            (None, Some(_)) => Err(Error::invalid("radius", "missing", "given for a capsule")),
            (Some(radius), _) if !is_box => Ok(Shape::circle(radius)),
            (None, _) if self.width.or(self.height).is_none() => {
                let shapes = "given for a circle, or width and height for a box, or else points, chain or parts";
                Err(Error::invalid("radius", "missing", shapes))
            }
            _ => Ok(Shape::rect(size("width", self.width)?, size("height", self.height)?)),
        }
    }

    fn oscillation(&self) -> Result<Option<Oscillation>> {
        let Self { amplitude, phase, .. } = *self;
        if amplitude == Vec2::ZERO && self.body.get_kind() != Kind::Kinematic {
            return Ok(None);
        }
        match self.frequency {
            // Zeros are how an array of numbers says that there is none.
            None | Some(0.0) if amplitude == Vec2::ZERO => Ok(None),
            Some(frequency) => Ok(Some(Oscillation { amplitude, frequency, phase })),
            None => Err(Error::invalid("frequency", "missing", "given with an amplitude")),
        }
    }
}
