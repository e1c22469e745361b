//! The one table of a body's fields, which are a CSV file's columns, a TOML body's keys and the names of arrays.

use std::fmt;

use glam::Vec2;

use super::cell::{Cell, KINDS};
use crate::{Body, Error, Kind, LayerNames, Oscillation, Result, Shape, range};

/// Every field, in the order of the output's columns.
pub(super) static FIELDS: &[Field] = &[
    always("x", Place::Number(|draft| &mut draft.body.position.x)),
    always("y", Place::Number(|draft| &mut draft.body.position.y)),
    always("vx", Place::Number(|draft| &mut draft.body.velocity.x)),
    always("vy", Place::Number(|draft| &mut draft.body.velocity.y)),
    always("radius", Place::Optional(|draft| &mut draft.radius)),
    always("width", Place::Optional(|draft| &mut draft.width)),
    always("height", Place::Optional(|draft| &mut draft.height)),
    always("mass", Place::Optional(|draft| &mut draft.body.mass)),
    in_use("density", Place::Optional(|draft| &mut draft.body.density)),
    always("kind", Place::Kind(|draft| &mut draft.body.kind)),
    always("friction", Place::Number(|draft| &mut draft.body.friction)),
    always("restitution", Place::Number(|draft| &mut draft.body.restitution)),
    always("layer", Place::Layers(|draft| &mut draft.body.layer)),
    always("mask", Place::Layers(|draft| &mut draft.body.mask)),
    always("sensor", Place::Flag(|draft| &mut draft.body.sensor)),
    in_use("senses_all", Place::Flag(|draft| &mut draft.body.senses_all)),
    in_use("listen", Place::Flag(|draft| &mut draft.body.listens)),
    in_use("tag", Place::Whole(|draft| &mut draft.body.tag)),
    in_use("ax", Place::Number(|draft| &mut draft.body.acceleration.x)),
    in_use("ay", Place::Number(|draft| &mut draft.body.acceleration.y)),
    in_use("gravity_scale", Place::Number(|draft| &mut draft.body.gravity_scale)),
    in_use("damping", Place::Number(|draft| &mut draft.body.damping)),
    in_use("max_speed", Place::Limit(|draft| &mut draft.body.max_speed)),
    in_use("static_for", Place::Layers(|draft| &mut draft.body.static_for)),
    in_use("amplitude_x", Place::Number(|draft| &mut draft.amplitude.x)),
    in_use("amplitude_y", Place::Number(|draft| &mut draft.amplitude.y)),
    in_use("frequency", Place::Optional(|draft| &mut draft.frequency)),
    in_use("phase", Place::Number(|draft| &mut draft.phase)),
    in_use("one_way_x", Place::Number(|draft| &mut draft.body.one_way.x)),
    in_use("one_way_y", Place::Number(|draft| &mut draft.body.one_way.y)),
    in_use("surface_speed", Place::Number(|draft| &mut draft.body.surface_speed)),
    in_use("group", Place::Whole(|draft| &mut draft.group)),
    in_use("stay_awake", Place::Flag(|draft| &mut draft.body.stays_awake)),
    in_use("inertia", Place::Optional(|draft| &mut draft.body.inertia)),
    in_use("lock_rotation", Place::Flag(|draft| &mut draft.body.rotation_locked)),
    in_use("angular_damping", Place::Number(|draft| &mut draft.body.angular_damping)),
    in_use("rolling_friction", Place::Number(|draft| &mut draft.body.rolling_friction)),
    with_rotation("angle", Place::Number(|draft| &mut draft.body.angle)),
    with_rotation("omega", Place::Number(|draft| &mut draft.body.omega)),
];

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    FIELDS.iter().map(|field| field.name)
}

pub(super) fn named(name: &str) -> Option<&'static Field> {
    FIELDS.iter().find(|field| field.name == name)
}

pub(super) struct Field {
    pub name: &'static str,
    pub written: Written,
    pub place: Place,
}

/// When a table of bodies has a field's column.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Written {
    Always,
    /// When some body differs from the default.
    InUse,
    /// When rotation is on, or some body has an angle or an omega.
    WithRotation,
}

const fn always(name: &'static str, place: Place) -> Field {
    Field { name, written: Written::Always, place }
}

const fn in_use(name: &'static str, place: Place) -> Field {
    Field { name, written: Written::InUse, place }
}

const fn with_rotation(name: &'static str, place: Place) -> Field {
    Field { name, written: Written::WithRotation, place }
}

/// A field's type, and where a draft keeps it. Reading and writing go through the same accessor.
pub(super) enum Place {
    Number(fn(&mut Draft) -> &mut f32),
    Optional(fn(&mut Draft) -> &mut Option<f32>),
    /// Optional, and infinity means none.
    Limit(fn(&mut Draft) -> &mut Option<f32>),
    Layers(fn(&mut Draft) -> &mut u32),
    Whole(fn(&mut Draft) -> &mut u64),
    Flag(fn(&mut Draft) -> &mut bool),
    Kind(fn(&mut Draft) -> &mut Option<Kind>),
}

impl Field {
    pub fn takes_layers(&self) -> bool {
        matches!(self.place, Place::Layers(_))
    }

    pub fn set(&self, draft: &mut Draft, text: &str, layers: &LayerNames) -> Result<()> {
        let cell = Cell { field: self.name, text };
        match self.place {
            Place::Number(place) => *place(draft) = cell.number()?,
            Place::Optional(place) => *place(draft) = Some(cell.number()?),
            Place::Limit(place) => *place(draft) = cell.limit()?,
            Place::Layers(place) => *place(draft) = cell.layers(layers)?,
            Place::Whole(place) => *place(draft) = cell.whole(u64::MAX)?,
            Place::Flag(place) => *place(draft) = cell.flag()?,
            Place::Kind(place) => *place(draft) = Some(cell.kind()?),
        }
        Ok(())
    }

    pub fn get(&self, draft: &mut Draft) -> Value {
        match self.place {
            Place::Number(place) => Value::Number(*place(draft)),
            Place::Optional(place) | Place::Limit(place) => place(draft).map_or(Value::Empty, Value::Number),
            Place::Layers(place) => Value::Whole((*place(draft)).into()),
            Place::Whole(place) => Value::Whole(*place(draft)),
            Place::Flag(place) => Value::Word(if *place(draft) { "true" } else { "false" }),
            Place::Kind(place) => {
                let found = KINDS.iter().find(|(_, kind)| Some(*kind) == *place(draft));
                found.map_or(Value::Empty, |(name, _)| Value::Word(name))
            }
        }
    }
}

/// A field's value. It prints as text that reads back exactly.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Value {
    Empty,
    Number(f32),
    Whole(u64),
    Word(&'static str),
}

impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Empty => Ok(()),
            // `Debug` turns to an exponent where `Display` would print dozens of zeros.
            Self::Number(number) => write!(formatter, "{number:?}"),
            Self::Whole(whole) => write!(formatter, "{whole}"),
            Self::Word(word) => formatter.write_str(word),
        }
    }
}

/// A body as a file spells it, with its shape and oscillation still in separate fields.
#[derive(Clone, Copy)]
pub(super) struct Draft {
    pub body: Body,
    pub radius: Option<f32>,
    pub width: Option<f32>,
    pub height: Option<f32>,
    amplitude: Vec2,
    pub frequency: Option<f32>,
    phase: f32,
    group: u64,
}

impl Default for Draft {
    fn default() -> Self {
        let body = Body::circle(0.0);
        Self {
            body,
            radius: None,
            width: None,
            height: None,
            amplitude: Vec2::ZERO,
            frequency: None,
            phase: 0.0,
            group: 0,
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
        match body.shape {
            Shape::Circle { radius } => draft.radius = Some(radius),
            Shape::Rect { width, height } => (draft.width, draft.height) = (Some(width), Some(height)),
        }
        if let Some(Oscillation { amplitude, frequency, phase }) = body.oscillation {
            (draft.amplitude, draft.frequency, draft.phase) = (amplitude, Some(frequency), phase);
        }
        draft
    }

    pub fn finish(self) -> Result<Body> {
        let sensor = self.body.sensor || self.body.senses_all;
        let group = u32::try_from(self.group).map_err(|_| Error::invalid("group", self.group, "a smaller number"))?;
        let body = Body { shape: self.shape()?, oscillation: self.oscillation()?, sensor, group, ..self.body };
        // An array of numbers spells out the shape's own inertia. Read back, it follows the mass and the shape again.
        let inertia = body.inertia.filter(|&given| given != Body { inertia: None, ..body }.get_inertia());
        let body = Body { inertia, ..body };
        body.validate().map(|()| body)
    }

    /// An array of numbers has no empty cells, so a zero also marks the other shape's columns as unused.
    fn shape(&self) -> Result<Shape> {
        let is_given = |size: Option<f32>| size.is_some_and(|size| size != 0.0);
        let size = |field, size: Option<f32>| size.ok_or_else(|| Error::invalid(field, "missing", "given for a box"));
        let is_box = is_given(self.width) || is_given(self.height);
        match self.radius {
            Some(radius) if !is_box => Ok(Shape::circle(radius)),
            Some(radius) if radius != 0.0 => {
                Err(Error::invalid("radius", radius, "left out when width or height is given"))
            }
            None if self.width.or(self.height).is_none() => {
                Err(Error::invalid("radius", "missing", "given for a circle, or width and height for a box"))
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
