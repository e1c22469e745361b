//! The section of polygons, chains, meshes and compounds, and of which of their parts touch.

use std::collections::HashMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::base::Base;
use super::sections::{BySlot, Section, require};
use crate::geometry::{Baked, Form};
use crate::space::{Orientation, Vector};
use crate::{Geometry, GeometryId, Part, Shape};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Shapes {
    pub geometries: Geometries,
    /// The `parts` of the base's contacts, by their numbers in its order.
    pub parts: BySlot<u32>,
}

/// The last two came with this section.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum StoredShape {
    Ball(f32),
    Box(Vector),
    /// Radius and length.
    Capsule(f32, f32),
    /// An index into `Geometries`.
    Shared(u32),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum StoredGeometry {
    /// With its radius.
    #[cfg(dim2)]
    Polygon(Vec<Vector>, f32),
    /// With whether it is closed.
    #[cfg(dim2)]
    Chain(Vec<Vector>, bool),
    #[cfg(dim3)]
    Mesh(Vec<Vector>, Vec<[u32; 3]>),
    /// Each part's shape, position and orientation. Its polygons come before it.
    Compound(Vec<(StoredShape, Vector, Orientation)>),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Geometries(Vec<StoredGeometry>);

/// Stores each geometry once.
#[derive(Default)]
pub(crate) struct ShapeWriter {
    pub geometries: Geometries,
    indices: HashMap<GeometryId, u32>,
}

impl ShapeWriter {
    pub fn store(&mut self, shape: Shape) -> StoredShape {
        match shape.form() {
            Form::Ball(radius) => StoredShape::Ball(radius),
            Form::Box(size) => StoredShape::Box(size),
            Form::Capsule(radius, length) => StoredShape::Capsule(radius, length),
            Form::Shared(id) => StoredShape::Shared(self.indices.get(&id).copied().unwrap_or_else(|| self.add(id))),
        }
    }

    /// One that has been freed gets an index that names nothing.
    fn add(&mut self, id: GeometryId) -> u32 {
        let Some(baked) = id.baked() else { return u32::MAX };
        let stored = match &*baked.geometry {
            #[cfg(dim2)]
            Geometry::Polygon { points, radius } => StoredGeometry::Polygon(points.clone(), *radius),
            #[cfg(dim3)]
            Geometry::Mesh { vertices, triangles } => StoredGeometry::Mesh(vertices.clone(), triangles.clone()),
            #[cfg(dim2)]
            Geometry::Chain { points, closed } => StoredGeometry::Chain(points.clone(), *closed),
            Geometry::Compound { parts } => {
                let parts = parts.iter().map(|part| (self.store(part.shape), part.position, part.orientation));
                StoredGeometry::Compound(parts.collect())
            }
        };
        let index = self.geometries.0.len() as u32;
        self.geometries.0.push(stored);
        self.indices.insert(id, index);
        index
    }
}

/// Keeps the geometries that it has opened in the store, for as long as it lives.
#[derive(Default)]
pub(crate) struct ShapeReader(Vec<(GeometryId, Arc<Baked>)>);

impl Geometries {
    pub fn open(&self) -> Result<ShapeReader, String> {
        let mut reader = ShapeReader::default();
        for stored in &self.0 {
            let geometry = match stored {
                #[cfg(dim2)]
                StoredGeometry::Polygon(points, radius) => {
                    Geometry::Polygon { points: points.clone(), radius: *radius }
                }
                #[cfg(dim3)]
                StoredGeometry::Mesh(vertices, triangles) => {
                    Geometry::Mesh { vertices: vertices.clone(), triangles: triangles.clone() }
                }
                #[cfg(dim2)]
                StoredGeometry::Chain(points, closed) => Geometry::Chain { points: points.clone(), closed: *closed },
                StoredGeometry::Compound(parts) => {
                    let part =
                        |&(shape, position, orientation)| Part { shape: reader.open(shape), position, orientation };
                    Geometry::Compound { parts: parts.iter().map(part).collect() }
                }
            };
            reader.0.push(GeometryId::hold(geometry).map_err(|error| error.to_string())?);
        }
        Ok(reader)
    }
}

impl ShapeReader {
    /// An index that names nothing gives a shape that is not valid.
    pub fn open(&self, stored: StoredShape) -> Shape {
        match stored {
            StoredShape::Ball(radius) => Shape::ball(radius),
            StoredShape::Box(size) => Shape::block(size),
            StoredShape::Capsule(radius, length) => Shape::capsule(radius, length),
            StoredShape::Shared(index) => {
                self.0.get(index as usize).map_or(Shape::ball(0.0), |(id, _)| Shape::Shared(*id))
            }
        }
    }

    /// Keeps them after it has gone, as if they had been made anew.
    #[cfg(feature = "scene")]
    pub fn claim_all(self) {
        self.0.into_iter().for_each(|(id, baked)| _ = id.claim(baked));
    }
}

impl Section for Shapes {
    const TAG: [u8; 4] = *b"SHAP";

    fn validate(&self, base: &Base) -> Result<(), String> {
        let is_in_base = self.parts.last().is_none_or(|&(contact, _)| (contact as usize) < base.contacts().count());
        require(self.parts.is_sorted_by(|a, b| a.0 < b.0) && is_in_base, "contacts")
    }
}
