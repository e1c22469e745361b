//! Joins the vertices that are at one place. A seam's two sides often differ in their last digits.

use std::collections::HashMap;
use std::iter::successors;

use glam::{IVec3, Vec3};

use crate::layout::NONE;
use crate::range;

/// Vertices are one if no coordinate differs by more than this share of the mesh's greatest.
const WELD: f64 = 1.0 / (1 << 22) as f64;
/// A cell's width over that distance. Most vertices are then near no other cell, and no cell can hold many.
const CELL: f64 = 16.0;

/// The distinct vertices in the order of their first use, and the triangles in terms of those.
pub fn weld(given: &[Vec3], triangles: &[[u32; 3]]) -> (Vec<Vec3>, Vec<[u32; 3]>) {
    let greatest =
        triangles.iter().flatten().map(|&index| given[index as usize].abs().max_element()).fold(0.0, f32::max);
    let reach = (WELD * f64::from(greatest)).max(range::SMALLEST.into());
    let cell_of = |at: glam::DVec3| (at / (CELL * reach)).round().as_ivec3();
    // Each cell names its newest vertex, and each vertex the one before it in its cell.
    let (mut vertices, mut newest, mut before) = (Vec::<Vec3>::new(), HashMap::<IVec3, u32>::new(), Vec::new());
    let mut find = |vertex: Vec3| {
        let at = vertex.as_dvec3();
        let (low, high) = (cell_of(at - reach), cell_of(at + reach));
        let cells = (low.x..=high.x)
            .flat_map(|x| (low.y..=high.y).flat_map(move |y| (low.z..=high.z).map(move |z| IVec3::new(x, y, z))));
        let nearby = cells.flat_map(|cell| successors(newest.get(&cell).copied(), |&index| before[index as usize]));
        // The oldest, so that equal vertices get one answer whatever comes between them.
        let same =
            nearby.filter(|&index| (vertices[index as usize].as_dvec3() - at).abs().max_element() <= reach).min();
        same.unwrap_or_else(|| {
            before.push(newest.insert(cell_of(at), vertices.len() as u32));
            vertices.push(vertex);
            vertices.len() as u32 - 1
        })
    };
    let mut found = vec![NONE; given.len()];
    let mut place = |index: u32| {
        if found[index as usize] == NONE {
            found[index as usize] = find(given[index as usize]);
        }
        found[index as usize]
    };
    let welded = triangles.iter().map(|triangle| triangle.map(&mut place)).collect();
    (vertices, welded)
}
