//! The one table of a body's fields, which are a CSV file's columns, a TOML body's keys and the names of arrays.

use std::fmt;
use std::sync::Arc;

use toml::de::DeValue;

use super::cell::{Cell, KINDS};
use super::dimension::shapes;
use super::draft::Draft;
use super::lists;
use crate::material::MaterialName;
use crate::{Error, Geometry, Kind, LayerNames, Result};

/// Every field, in the order of the output's columns.
pub(super) static FIELDS: &[Field] = &[
    always("x", Place::Number(|draft| &mut draft.body.position.x)),
    always("y", Place::Number(|draft| &mut draft.body.position.y)),
    #[cfg(dim3)]
    always("z", Place::Number(|draft| &mut draft.body.position.z)),
    always("vx", Place::Number(|draft| &mut draft.body.velocity.x)),
    always("vy", Place::Number(|draft| &mut draft.body.velocity.y)),
    #[cfg(dim3)]
    always("vz", Place::Number(|draft| &mut draft.body.velocity.z)),
    always("radius", Place::Optional(|draft| &mut draft.radius)),
    always("width", Place::Optional(|draft| &mut draft.sides[0])),
    always("height", Place::Optional(|draft| &mut draft.sides[1])),
    #[cfg(dim3)]
    always("depth", Place::Optional(|draft| &mut draft.sides[2])),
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
    #[cfg(dim3)]
    in_use("az", Place::Number(|draft| &mut draft.body.acceleration.z)),
    in_use("gravity_scale", Place::Number(|draft| &mut draft.body.gravity_scale)),
    in_use("damping", Place::Number(|draft| &mut draft.body.damping)),
    in_use("max_speed", Place::Limit(|draft| &mut draft.body.max_speed)),
    in_use("static_for", Place::Layers(|draft| &mut draft.body.static_for)),
    in_use("amplitude_x", Place::Number(|draft| &mut draft.amplitude.x)),
    in_use("amplitude_y", Place::Number(|draft| &mut draft.amplitude.y)),
    #[cfg(dim3)]
    in_use("amplitude_z", Place::Number(|draft| &mut draft.amplitude.z)),
    in_use("frequency", Place::Optional(|draft| &mut draft.frequency)),
    in_use("phase", Place::Number(|draft| &mut draft.phase)),
    in_use("one_way_x", Place::Number(|draft| &mut draft.body.one_way.x)),
    in_use("one_way_y", Place::Number(|draft| &mut draft.body.one_way.y)),
    #[cfg(dim3)]
    in_use("one_way_z", Place::Number(|draft| &mut draft.body.one_way.z)),
    in_use("surface_speed", Place::Number(|draft| &mut draft.body.surface_speed)),
    in_use("group", Place::Whole(|draft| &mut draft.group)),
    in_use("stay_awake", Place::Flag(|draft| &mut draft.body.stays_awake)),
    in_use("inertia", Place::Optional(|draft| &mut draft.body.inertia)),
    in_use("lock_rotation", Place::Flag(|draft| &mut draft.body.rotation_locked)),
    in_use("angular_damping", Place::Number(|draft| &mut draft.body.angular_damping)),
    in_use("rolling_friction", Place::Number(|draft| &mut draft.body.rolling_friction[0])),
    #[cfg(dim3)]
    in_use("twisting_friction", Place::Number(|draft| &mut draft.body.rolling_friction[1])),
    in_use("target_vx", Place::Number(|draft| &mut draft.body.target_velocity.x)),
    in_use("target_vy", Place::Number(|draft| &mut draft.body.target_velocity.y)),
    #[cfg(dim3)]
    in_use("target_vz", Place::Number(|draft| &mut draft.body.target_velocity.z)),
    in_use("max_acceleration", Place::Number(|draft| &mut draft.body.max_acceleration)),
    in_use("material", Place::Material),
    in_use("youngs_modulus", Place::Optional(|draft| &mut draft.body.youngs_modulus)),
    in_use("poisson_ratio", Place::Number(|draft| &mut draft.body.poisson_ratio)),
    in_use("cohesion", Place::Number(|draft| &mut draft.body.cohesion)),
    in_use("hold_x", Place::Number(|draft| &mut draft.body.hold.x)),
    in_use("hold_y", Place::Number(|draft| &mut draft.body.hold.y)),
    #[cfg(dim3)]
    in_use("hold_z", Place::Number(|draft| &mut draft.body.hold.z)),
    in_use("length", Place::Optional(|draft| &mut draft.length)),
    #[cfg(dim2)]
    in_use("points", Place::List(|draft| &mut draft.lists.points, shapes::polygon)),
    #[cfg(dim2)]
    in_use("chain", Place::List(|draft| &mut draft.lists.chain, shapes::chain)),
    #[cfg(dim2)]
    in_use("closed", Place::Flag(|draft| &mut draft.lists.closed)),
    #[cfg(dim3)]
    in_use("mesh", Place::Mesh(|draft| &mut draft.lists.mesh)),
    #[cfg(dim3)]
    in_use("scale", Place::Number(|draft| &mut draft.lists.scale)),
    in_use("parts", Place::List(|draft| &mut draft.lists.parts, lists::compound)),
    #[cfg(dim2)]
    with_rotation("angle", Place::Number(|draft| &mut draft.body.orientation)),
    #[cfg(dim2)]
    with_rotation("omega", Place::Number(|draft| &mut draft.body.omega)),
    #[cfg(dim3)]
    with_rotation("qx", Place::Number(|draft| &mut draft.body.orientation.x)),
    #[cfg(dim3)]
    with_rotation("qy", Place::Number(|draft| &mut draft.body.orientation.y)),
    #[cfg(dim3)]
    with_rotation("qz", Place::Number(|draft| &mut draft.body.orientation.z)),
    #[cfg(dim3)]
    with_rotation("qw", Place::Number(|draft| &mut draft.body.orientation.w)),
    #[cfg(dim3)]
    with_rotation("wx", Place::Number(|draft| &mut draft.body.omega.x)),
    #[cfg(dim3)]
    with_rotation("wy", Place::Number(|draft| &mut draft.body.omega.y)),
    #[cfg(dim3)]
    with_rotation("wz", Place::Number(|draft| &mut draft.body.omega.z)),
];

/// The names by which either dimension knows a 3D file.
pub(super) const ONLY_IN_3D: [&str; 17] = [
    "z",
    "vz",
    "az",
    "target_vz",
    "amplitude_z",
    "one_way_z",
    "hold_z",
    "depth",
    "mesh",
    "twisting_friction",
    "qx",
    "qy",
    "qz",
    "qw",
    "wx",
    "wy",
    "wz",
];

/// Keys that are no columns.
static TOML_ONLY: &[Field] = &[
    #[cfg(dim3)]
    in_use("angle", Place::Optional(|draft| &mut draft.angle)),
    #[cfg(dim3)]
    in_use("axis", Place::Axis),
];

/// The keys of a body in TOML.
pub(super) fn keys() -> impl Iterator<Item = &'static Field> {
    FIELDS.iter().chain(TOML_ONLY)
}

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
    /// The name alone. A scene gives the body that material's values afterwards.
    Material,
    /// With its reader.
    List(fn(&mut Draft) -> &mut Option<Arc<Geometry>>, fn(&DeValue<'_>) -> Result<Geometry>),
    #[cfg(dim3)]
    Mesh(fn(&mut Draft) -> &mut Option<shapes::Mesh>),
    #[cfg(dim3)]
    Axis,
}

impl Field {
    pub fn takes_layers(&self) -> bool {
        matches!(self.place, Place::Layers(_))
    }

    pub fn is_text(&self) -> bool {
        #[cfg(dim3)]
        if matches!(self.place, Place::Mesh(_) | Place::Axis) {
            return true;
        }
        matches!(self.place, Place::List(..) | Place::Material)
    }

    pub fn set_from_toml(&self, draft: &mut Draft, value: &DeValue<'_>, layers: &LayerNames) -> Result<()> {
        match (&self.place, lists::as_cell(value)) {
            (Place::List(place, read), _) => read(value).map(|list| *place(draft) = Some(list.into())),
            #[cfg(dim3)]
            (Place::Mesh(place), _) => shapes::Mesh::from_toml(value).map(|mesh| *place(draft) = Some(mesh)),
            #[cfg(dim3)]
            (Place::Axis, _) => super::dimension::turn::read_axis(value).map(|axis| draft.axis = Some(axis)),
            (_, Some(text)) => self.set(draft, &text, layers),
            (_, None) => Err(Error::invalid(self.name, "a list or a table", "a single number or word")),
        }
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
            Place::Material => draft.body.material = Some(MaterialName::new(text)?),
            Place::List(..) => self.set_from_toml(draft, &lists::parse(cell)?, layers)?,
            #[cfg(dim3)]
            Place::Mesh(place) => *place(draft) = Some(shapes::Mesh::from_cell(cell)?),
            #[cfg(dim3)]
            Place::Axis => self.set_from_toml(draft, &lists::parse(cell)?, layers)?,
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
            Place::Material => draft.body.get_material().map_or(Value::Empty, |name| Value::Name(name.into())),
            Place::List(place, _) => place(draft).clone().map_or(Value::Empty, Value::List),
            #[cfg(dim3)]
            Place::Mesh(place) => match place(draft) {
                Some(shapes::Mesh::File(name)) => Value::Name(name.clone()),
                Some(shapes::Mesh::Spelled(geometry)) => Value::List(geometry.clone()),
                Some(shapes::Mesh::Loaded(shape)) => shape.geometry().map_or(Value::Empty, Value::List),
                None => Value::Empty,
            },
            #[cfg(dim3)]
            Place::Axis => Value::Empty,
        }
    }
}

/// A field's value. It prints as text that reads back exactly.
#[derive(Clone, PartialEq)]
pub(super) enum Value {
    Empty,
    Number(f32),
    Whole(u64),
    Word(&'static str),
    List(Arc<Geometry>),
    /// A material's or a file's.
    Name(String),
}

impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Empty => Ok(()),
            // `Debug` turns to an exponent where `Display` would print dozens of zeros.
            Self::Number(number) => write!(formatter, "{number:?}"),
            Self::Whole(whole) => write!(formatter, "{whole}"),
            Self::Word(word) => formatter.write_str(word),
            Self::List(geometry) => lists::write(formatter, geometry),
            Self::Name(name) => formatter.write_str(name),
        }
    }
}
