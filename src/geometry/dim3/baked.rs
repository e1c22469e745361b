//! What is worked out once for a mesh or a compound: its pieces, its mass, and the backends' form of it.
//!
//! With n parts, and L the least power of two that is no less, that form is these vectors:
//!
//! - n and L; the centroid; the entries yz, zx and xy of `Properties::anisotropy`; the low corner of its box; and a step
//!   along each axis;
//! - nodes 1 to 2L − 1 of a binary tree. A node has a word for each axis, with the low and the high side of its box as 16
//!   bits each, in steps from that corner. Node k has the children 2k and 2k + 1, and node L + i is around part i;
//! - for a compound, three for each part: its centre; its core and radius; and its rotation;
//! - for a mesh, two for each triangle: the places of its vertices, and its `OWNS_*` bits; and those of the far vertices across
//!   its edges. Then each vertex, with the word at which its list starts. Then those lists: the places of the vertices that
//!   edges join to it, and `NONE`. Places count from the start of the shape.

use std::sync::Arc;

use bytemuck::cast;
use glam::{DVec3, Quat, Vec3};

use super::mass::Moments;
use super::mesh::Mesh;
use super::part::pieces_of;
use super::{Bounds, Convex, Geometry};
use crate::Result;
use crate::layout::{NONE, SEGMENT_SIZE, ShapeVector, TREE_START};
use crate::space::rotate;

pub(crate) struct Baked {
    pub geometry: Arc<Geometry>,
    /// A mesh has none.
    pub pieces: Vec<Convex>,
    pub vectors: Vec<ShapeVector>,
    pub volume: f32,
    pub centroid: Vec3,
    pub unit_inertia: f32,
    pub anisotropy: [Vec3; 2],
    /// Its thinnest piece's.
    pub size: f32,
    pub bounds: Bounds,
    /// From its origin to its farthest point.
    pub reach: f32,
    pub triangle_count: usize,
    /// Those that a mesh's triangles have.
    vertices: Vec<Vec3>,
}

fn vector_of(vector: Vec3, word: u32) -> ShapeVector {
    [vector.x.to_bits(), vector.y.to_bits(), vector.z.to_bits(), word]
}

fn around(points: impl IntoIterator<Item = Vec3>) -> Bounds {
    points.into_iter().map(|point| Bounds { low: point.into(), high: point.into() }).collect()
}

/// The header, but for the mass, and the tree.
fn tree_vectors(boxes: &[Bounds], all: Bounds) -> Vec<ShapeVector> {
    // A little wider, so that rounding leaves every box inside.
    let (leaves, slack) = (boxes.len().next_power_of_two(), 1e-6 * all.low.abs().max(all.high.abs()) + 1e-30);
    let (low, step) = ((all.low - slack).as_vec3(), ((all.high - all.low + 2.0 * slack) / 65_534.0).as_vec3());
    let mut nodes = vec![Bounds::EMPTY; 2 * leaves];
    nodes[leaves..][..boxes.len()].copy_from_slice(boxes);
    (1..leaves).rev().for_each(|node| nodes[node] = nodes[2 * node].joined(nodes[2 * node + 1]));
    let steps = |point: DVec3| ((point - low.as_dvec3()) / step.as_dvec3()).clamp(DVec3::ZERO, DVec3::splat(65_535.0));
    let quantised = |node: &Bounds| {
        let words = steps(node.low - 0.5 * slack).floor().as_uvec3()
            | steps(node.high + 0.5 * slack).ceil().as_uvec3() << 16u32;
        if node.low.is_finite() { words.extend(0).to_array() } else { [0; 4] }
    };
    let header: [_; TREE_START as usize + 1] =
        [[boxes.len() as u32, leaves as u32, 0, 0], [0; 4], [0; 4], vector_of(low, 0), vector_of(step, 0)];
    header.into_iter().chain(nodes[1..].iter().map(quantised)).collect()
}

fn add_triangles(vectors: &mut Vec<ShapeVector>, mesh: &Mesh) {
    let (adjacency, first_vertex) = (mesh.adjacency(), (vectors.len() + 2 * mesh.triangles.len()) as u32);
    let place = |vertex: u32| if vertex == NONE { NONE } else { first_vertex + vertex };
    for (triangle, &(owned, beyond)) in mesh.triangles.iter().zip(&adjacency.triangles) {
        vectors
            .extend([(triangle, owned), (&beyond, 0)].map(|(&[a, b, c], word)| [place(a), place(b), place(c), word]));
    }
    let (first_word, mut lists) = (4 * (first_vertex + mesh.vertices.len() as u32), Vec::new());
    for (&vertex, spokes) in mesh.vertices.iter().zip(&adjacency.spokes) {
        vectors.push(vector_of(vertex, first_word + lists.len() as u32));
        lists.extend(spokes.iter().copied().chain([NONE]).map(place));
    }
    lists.resize(lists.len().next_multiple_of(4), NONE);
    vectors.extend_from_slice(lists.as_chunks().0);
}

impl Baked {
    pub(super) fn new(geometry: Geometry) -> Result<Self> {
        let (pieces, mesh) = match &geometry {
            Geometry::Compound { parts } => (pieces_of(parts)?, Mesh { vertices: Vec::new(), triangles: Vec::new() }),
            Geometry::Mesh { vertices, triangles } => (Vec::new(), Mesh::new(vertices, triangles)?),
        };
        let of_triangles =
            mesh.triangles.iter().map(|triangle| around(triangle.map(|index| mesh.vertices[index as usize])));
        let boxes: Vec<Bounds> = pieces.iter().map(Convex::bounds).chain(of_triangles).collect();
        let bounds: Bounds = boxes.iter().copied().collect();
        let (mut vectors, moments) = (tree_vectors(&boxes, bounds), Moments::of(&pieces, bounds.centre()));
        let (mut centroid, mut inertia) = (Vec3::ZERO, (0.0, [Vec3::ONE, Vec3::ZERO]));
        let size = if pieces.is_empty() {
            add_triangles(&mut vectors, &mesh);
            f64::from(SEGMENT_SIZE) * boxes.iter().map(|triangle| triangle.half().length()).fold(f64::MAX, f64::min)
        } else {
            (centroid, inertia) = ((bounds.centre() + moments.centroid()).as_vec3(), moments.inertia());
            (vectors[1], vectors[2]) = (vector_of(centroid, 0), vector_of(inertia.1[1], 0));
            for Convex { centre, rotation, core, radius } in &pieces {
                let core = vector_of(core.as_vec3(), (*radius as f32).to_bits());
                vectors.extend([vector_of(centre.as_vec3(), 0), core, cast(rotation.as_quat())]);
            }
            pieces.iter().map(Convex::size).fold(f64::MAX, f64::min)
        };
        let reaches = pieces.iter().map(|piece| piece.reach_from(DVec3::ZERO) as f32);
        Ok(Self {
            geometry: Arc::new(geometry),
            reach: reaches.chain(mesh.vertices.iter().map(|vertex| vertex.length())).fold(0.0, f32::max),
            pieces,
            vectors,
            volume: moments.volume as f32,
            centroid,
            unit_inertia: inertia.0,
            anisotropy: inertia.1,
            size: size as f32,
            bounds,
            triangle_count: mesh.triangles.len(),
            vertices: mesh.vertices,
        })
    }

    pub fn turned_bounds(&self, rotation: Quat) -> Bounds {
        let of_pieces = self.pieces.iter().map(|piece| piece.placed(DVec3::ZERO, rotation).bounds());
        of_pieces.fold(around(self.vertices.iter().map(|&vertex| rotate(rotation, vertex))), Bounds::joined)
    }

    /// Whether it is a mesh.
    pub fn is_chain(&self) -> bool {
        self.pieces.is_empty()
    }
}
