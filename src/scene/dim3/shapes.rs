//! Meshes and compounds as files spell them.

use std::collections::hash_map::{Entry, HashMap};
use std::fmt::{self, Formatter};
use std::path::Path;
use std::sync::Arc;

use toml::de::DeValue;

use super::mesh_file;
use crate::scene::cell::Cell;
use crate::scene::lists::{parse, points, rows, write_points};
use crate::{Error, Geometry, Result, Shape, range};

pub const SIDES: [&str; 3] = ["width", "height", "depth"];
pub const ANY_SIDE: &str = "width, height or depth";
pub const ANY_SHAPE: &str = "given for a sphere, or width, height and depth for a box, or else mesh or parts";
/// The keys of every shape but the sphere.
pub const OTHER_SHAPES: [&str; 7] = ["width", "height", "depth", "length", "mesh", "scale", "parts"];
pub const PART_KEYS: [&str; 14] =
    ["radius", "width", "height", "depth", "length", "x", "y", "z", "qx", "qy", "qz", "qw", "angle", "axis"];
/// The key of the shape with no thickness, and its plural.
pub const THIN: [&str; 2] = ["mesh", "meshes"];

/// The value of the field `mesh`.
#[derive(Clone, PartialEq)]
pub enum Mesh {
    File(String),
    Spelled(Arc<Geometry>),
    /// Already scaled.
    Loaded(Shape),
}

impl Mesh {
    pub fn from_cell(cell: Cell<'_>) -> Result<Self> {
        if cell.text.starts_with('{') { Self::from_toml(&parse(cell)?) } else { Ok(Self::File(cell.text.to_owned())) }
    }

    pub fn from_toml(value: &DeValue<'_>) -> Result<Self> {
        if let Some(file) = value.as_str() {
            return Ok(Self::File(file.to_owned()));
        }
        let table = value.as_table().filter(|table| table.len() == 2);
        let Some((vertices, triangles)) = table.and_then(|table| table.get("vertices").zip(table.get("triangles")))
        else {
            let needed = "a file's name in quotes, or { vertices = [[x, y, z], …], triangles = [[0, 1, 2], …] }";
            return Err(Error::invalid("mesh", "something else", needed));
        };
        let refuse = |number: Option<usize>| {
            let what = number.map_or("given no list".to_owned(), |number| format!("wrong at triangle {number}"));
            Error::invalid("mesh", what, "given three vertices' numbers for each triangle, from 0")
        };
        let triangles = rows("mesh", triangles.get_ref(), |cell| cell.whole_u32(), &refuse)?;
        Ok(Self::Spelled(Arc::new(Geometry::Mesh { vertices: points("mesh", vertices.get_ref())?, triangles })))
    }

    fn shape(&self, scale: f32) -> Result<Shape> {
        match self {
            Self::File(file) => Shape::load_mesh(file, scale),
            Self::Spelled(geometry) => {
                range::positive("scale", scale).and_then(|()| scaled((**geometry).clone(), scale))
            }
            Self::Loaded(shape) => Ok(*shape),
        }
    }
}

fn scaled(mut geometry: Geometry, scale: f32) -> Result<Shape> {
    if let Geometry::Mesh { vertices, .. } = &mut geometry {
        vertices.iter_mut().for_each(|vertex| *vertex *= scale);
    }
    Shape::claim(geometry)
}

impl Shape {
    /// The [`mesh`](Self::mesh) in an STL file, ASCII or binary, or in an OBJ file. Its coordinates are multiplied by
    /// `scale`: 0.001 makes metres of millimetres.
    pub fn load_mesh(path: impl AsRef<Path>, scale: f32) -> Result<Self> {
        range::positive("scale", scale)?;
        scaled(mesh_file::read(path.as_ref())?, scale).map_err(|error| Error::file(path.as_ref(), None, error))
    }
}

/// Makes each distinct mesh once for each of its scales. Spelled ones are the same if they share their memory.
pub fn load_once<'a>(rows: impl Iterator<Item = &'a mut Lists>) -> Result<()> {
    let mut shapes = HashMap::new();
    for (row, lists) in rows.enumerate() {
        let (mesh, source) = match &lists.mesh {
            Some(mesh @ Mesh::File(name)) => (mesh, (Some(name.clone()), None)),
            Some(mesh @ Mesh::Spelled(geometry)) => (mesh, (None, Some(Arc::as_ptr(geometry)))),
            _ => continue,
        };
        let shape = match shapes.entry((source, lists.scale.to_bits())) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(new) => *new.insert(mesh.shape(lists.scale).map_err(|error| error.in_item(row))?),
        };
        lists.mesh = Some(Mesh::Loaded(shape));
    }
    Ok(())
}

#[derive(Clone)]
pub struct Lists {
    pub mesh: Option<Mesh>,
    pub scale: f32,
    pub parts: Option<Arc<Geometry>>,
}

impl Default for Lists {
    fn default() -> Self {
        Self { mesh: None, scale: 1.0, parts: None }
    }
}

impl Lists {
    /// With the radius that goes with it.
    pub fn of(geometry: Arc<Geometry>) -> (Self, Option<f32>) {
        match *geometry {
            Geometry::Mesh { .. } => (Self { mesh: Some(Mesh::Spelled(geometry)), ..Self::default() }, None),
            Geometry::Compound { .. } => (Self { parts: Some(geometry), ..Self::default() }, None),
        }
    }

    pub fn given(&self) -> [(&'static str, bool); 2] {
        [("mesh", self.mesh.is_some()), ("parts", self.parts.is_some())]
    }

    /// The shape of the list that is given, if one is.
    pub fn shape(&self, _radius: Option<f32>) -> Result<Option<Shape>> {
        if let Some(mesh) = &self.mesh {
            return mesh.shape(self.scale).map(Some);
        }
        if ![0.0, 1.0].contains(&self.scale) {
            return Err(Error::invalid("scale", self.scale, "left out, unless the body is a mesh"));
        }
        self.parts.as_deref().cloned().map(Shape::claim).transpose()
    }
}

/// Writes any geometry but a compound.
pub fn write_outline(formatter: &mut Formatter<'_>, geometry: &Geometry) -> fmt::Result {
    let Geometry::Mesh { vertices, triangles } = geometry else { return Ok(()) };
    formatter.write_str("{ vertices = ")?;
    write_points(formatter, vertices)?;
    write!(formatter, ", triangles = {triangles:?} }}")
}
