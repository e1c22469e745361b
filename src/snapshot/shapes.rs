//! The section of polygons, chains and compounds, and of which of their parts touch.

use std::collections::HashMap;
use std::sync::Arc;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::base::Base;
use super::sections::{BySlot, Section, require};
use crate::geometry::Baked;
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
    Circle(f32),
    Rect(f32, f32),
    /// Radius and length.
    Capsule(f32, f32),
    /// An index into `Geometries`.
    Shared(u32),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum StoredGeometry {
    /// With its radius.
    Polygon(Vec<[f32; 2]>, f32),
    /// With whether it is closed.
    Chain(Vec<[f32; 2]>, bool),
    /// Each part's shape, position and angle. Its polygons come before it.
    Compound(Vec<(StoredShape, [f32; 2], f32)>),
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
        match shape {
            Shape::Circle { radius } => StoredShape::Circle(radius),
            Shape::Rect { width, height } => StoredShape::Rect(width, height),
            Shape::Capsule { radius, length } => StoredShape::Capsule(radius, length),
            Shape::Shared(id) => StoredShape::Shared(self.indices.get(&id).copied().unwrap_or_else(|| self.add(id))),
        }
    }

    /// One that has been freed gets an index that names nothing.
    fn add(&mut self, id: GeometryId) -> u32 {
        let Some(baked) = id.baked() else { return u32::MAX };
        let arrays = |points: &[Vec2]| points.iter().map(Vec2::to_array).collect();
        let stored = match &*baked.geometry {
            Geometry::Polygon { points, radius } => StoredGeometry::Polygon(arrays(points), *radius),
            Geometry::Chain { points, closed } => StoredGeometry::Chain(arrays(points), *closed),
            Geometry::Compound { parts } => {
                let parts = parts.iter().map(|part| (self.store(part.shape), part.position.into(), part.angle));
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
            let vectors = |points: &[[f32; 2]]| points.iter().copied().map(Vec2::from).collect();
            let geometry = match stored {
                StoredGeometry::Polygon(points, radius) => {
                    Geometry::Polygon { points: vectors(points), radius: *radius }
                }
                StoredGeometry::Chain(points, closed) => Geometry::Chain { points: vectors(points), closed: *closed },
                StoredGeometry::Compound(parts) => {
                    let part = |&(shape, [x, y], angle): &(_, [f32; 2], _)| {
                        Part::new(reader.open(shape)).at(x, y).angle(angle)
                    };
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
            StoredShape::Circle(radius) => Shape::circle(radius),
            StoredShape::Rect(width, height) => Shape::rect(width, height),
            StoredShape::Capsule(radius, length) => Shape::capsule(radius, length),
            StoredShape::Shared(index) => {
                self.0.get(index as usize).map_or(Shape::circle(0.0), |(id, _)| Shape::Shared(*id))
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
