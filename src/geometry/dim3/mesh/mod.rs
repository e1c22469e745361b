//! Cleans a mesh as CAD programs save it, and finds which triangles share each edge and vertex.

mod junctions;
mod weld;

use glam::{DVec3, Vec3};

use crate::layout::{NONE, OWNS_CORNER, OWNS_EDGE, PART_BITS};
use crate::{Error, Result, memory, range};

const MOST_TRIANGLES: usize = 1 << (u32::BITS - PART_BITS);
/// About what a triangle takes while its mesh is being baked.
const BYTES_PER_TRIANGLE: usize = 400;
/// A triangle whose height is under this share of its length is a line.
const THINNEST: f64 = 1e-6;
/// Far from the origin, rounding bends a line by more: up to `THINNEST` of its coordinates. This share of the shortest
/// edge bounds that, so that a triangle that is only small stays.
const MOST_BEND: f64 = 0.01;
/// A contact at a vertex looks at no more of its edges than this. Leaving some out can only add a contact.
const MOST_SPOKES: usize = 64;

pub(super) struct Mesh {
    pub vertices: Vec<Vec3>,
    /// In the order of the tree's leaves. Each starts at the corner opposite its longest edge.
    pub triangles: Vec<[u32; 3]>,
}

pub(super) struct Adjacency {
    /// For each triangle, its `OWNS_*` bits, and the far vertex across each edge or `NONE`.
    pub triangles: Vec<(u32, [u32; 3])>,
    /// For each vertex, those that edges join to it.
    pub spokes: Vec<Vec<u32>>,
}

fn check(vertices: &[Vec3], triangles: &[[u32; 3]]) -> Result<()> {
    if triangles.len() > MOST_TRIANGLES {
        return Err(Error::Limit {
            what: "triangles in a mesh",
            needed: triangles.len() as u64,
            limit: MOST_TRIANGLES as u64,
        });
    }
    memory::check("a mesh", triangles.len() + vertices.len(), BYTES_PER_TRIANGLE)?;
    for (number, triangle) in (1..).zip(triangles) {
        for &index in triangle {
            let Some(vertex) = vertices.get(index as usize) else {
                let needed = format!("made of its {} vertices", vertices.len());
                return Err(Error::invalid("mesh", format!("given vertex {index} in triangle {number}"), needed));
            };
            if !vertex.abs().cmple(Vec3::splat(range::LARGEST)).all() {
                return Err(Error::invalid(
                    "mesh",
                    format!("at {vertex} in triangle {number}"),
                    "finite, and within 1e9",
                ));
            }
        }
    }
    Ok(())
}

/// Orders triangles so that a tree which halves the list, as if that had `leaves` places, keeps neighbours together.
fn order_for_tree(triangles: &mut [([u32; 3], Vec3)], leaves: usize) {
    if leaves == 1 {
        return;
    }
    if triangles.len() > leaves / 2 {
        let (low, high) =
            triangles.iter().fold((Vec3::MAX, Vec3::MIN), |(low, high), &(_, at)| (low.min(at), high.max(at)));
        let axis = (high - low).max_position();
        // Ties go by the vertices, so that a snapshot's contacts name the same triangles with any sorting routine.
        triangles.select_nth_unstable_by(leaves / 2, |a, b| a.1[axis].total_cmp(&b.1[axis]).then(a.0.cmp(&b.0)));
    }
    triangles.chunks_mut(leaves / 2).for_each(|half| order_for_tree(half, leaves / 2));
}

/// Whether a triangle, which starts opposite its longest edge, has no area but for rounding.
fn is_line([a, b, c]: [DVec3; 3]) -> bool {
    let (length, shortest) = (b.distance(c), a.distance(b).min(a.distance(c)));
    let bend = (THINNEST * b.abs().max(c.abs()).max_element()).min(MOST_BEND * shortest);
    shortest < range::SMALLEST.into() || (b - a).cross(c - a).length() <= length * bend.max(THINNEST * length)
}

/// Each triangle that has an area, once, and starting opposite its longest edge.
fn with_area(vertices: &[Vec3], mut triangles: Vec<[u32; 3]>) -> Vec<[u32; 3]> {
    triangles.iter_mut().for_each(|triangle| triangle.sort_unstable());
    triangles.sort_unstable();
    triangles.dedup();
    let corners = |triangle: [u32; 3]| triangle.map(|index| vertices[index as usize].as_dvec3());
    triangles.retain_mut(|triangle| {
        let [a, b, c] = corners(*triangle);
        triangle.rotate_left(DVec3::new(b.distance(c), c.distance(a), a.distance(b)).max_position());
        !is_line(corners(*triangle))
    });
    triangles
}

impl Mesh {
    pub fn new(given: &[Vec3], triangles: &[[u32; 3]]) -> Result<Self> {
        check(given, triangles)?;
        let (vertices, welded) = weld::weld(given, triangles);
        let mut triangles = with_area(&vertices, welded);
        if let Some(pieces) = junctions::mended(&vertices, &triangles) {
            check(&vertices, &pieces)?;
            triangles = with_area(&vertices, pieces);
        }
        if triangles.is_empty() {
            return Err(Error::invalid("mesh", "without a triangle that has an area", "a surface"));
        }
        let with_centre = |triangle: [u32; 3]| {
            let [a, b, c] = triangle.map(|index| vertices[index as usize].as_dvec3());
            (triangle, ((a + b + c) / 3.0).as_vec3())
        };
        let mut kept: Vec<_> = triangles.into_iter().map(with_centre).collect();
        let leaves = kept.len().next_power_of_two();
        order_for_tree(&mut kept, leaves);
        Ok(Self { vertices, triangles: kept.into_iter().map(|(triangle, _)| triangle).collect() })
    }

    pub fn adjacency(&self) -> Adjacency {
        let (mut triangles, mut spokes) =
            (vec![(0, [NONE; 3]); self.triangles.len()], vec![Vec::new(); self.vertices.len()]);
        let (mut edges, mut is_owned) = (Vec::with_capacity(3 * triangles.len()), vec![false; self.vertices.len()]);
        for (number, triangle) in self.triangles.iter().enumerate() {
            for (k, &start) in triangle.iter().enumerate() {
                let end = triangle[(k + 1) % 3];
                edges.push(([start.min(end), start.max(end)], number as u32, k as u32));
                triangles[number].0 |=
                    (OWNS_CORNER * u32::from(!std::mem::replace(&mut is_owned[start as usize], true))) << k;
            }
        }
        edges.sort_unstable();
        for sharing in edges.chunk_by(|a, b| a.0 == b.0) {
            let ([start, end], first, k) = sharing[0];
            triangles[first as usize].0 |= OWNS_EDGE << k;
            spokes[start as usize].push(end);
            spokes[end as usize].push(start);
            // Of more than two on one edge, each takes the next for its neighbour.
            for (&(_, own, k), &(_, next, its_k)) in
                sharing.iter().zip(sharing.iter().cycle().skip(1)).filter(|(a, b)| a != b)
            {
                triangles[own as usize].1[k as usize] = self.triangles[next as usize][(its_k as usize + 2) % 3];
            }
        }
        for list in spokes.iter_mut().filter(|list| list.len() > MOST_SPOKES) {
            *list = list.iter().copied().step_by(list.len().div_ceil(MOST_SPOKES)).collect();
        }
        Adjacency { triangles, spokes }
    }
}
