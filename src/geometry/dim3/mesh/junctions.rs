//! Mends T-junctions, where one side of a seam has a vertex in the middle of the other side's edge.
//!
//! Such edges have no neighbour, so they would act as rims. A CAD program may close the seam with triangles that are only
//! lines, and it is open again once those are left out.

use std::collections::HashMap;

use glam::{DVec3, Vec3};

use super::{MOST_TRIANGLES, THINNEST, is_line};

/// The search ends after so many looks at a vertex, so that no mesh takes long. Only a heap of loose triangles needs more.
const MOST_LOOKS: usize = 1 << 24;

fn edges([a, b, c]: [u32; 3]) -> [[u32; 2]; 3] {
    [[a, b], [b, c], [c, a]].map(|[start, end]| [start.min(end), start.max(end)])
}

/// Those that only one triangle has.
fn open_edges(triangles: &[[u32; 3]]) -> Vec<[u32; 2]> {
    let key = |[start, end]: [u32; 2]| u64::from(start) << 32 | u64::from(end);
    let mut keys: Vec<u64> = triangles.iter().flat_map(|&triangle| edges(triangle).map(key)).collect();
    keys.sort_unstable();
    keys.chunk_by(u64::eq).filter(|same| same.len() == 1).map(|same| [(same[0] >> 32) as u32, same[0] as u32]).collect()
}

/// Of a k-d tree, which is a slice with its root in the middle.
struct Node {
    vertex: u32,
    at: Vec3,
    axis: usize,
}

fn plant(tree: &mut [Node]) {
    if tree.len() > 1 {
        let (low, high) =
            tree.iter().fold((Vec3::MAX, Vec3::MIN), |(low, high), node| (low.min(node.at), high.max(node.at)));
        let axis = (high - low).max_position();
        let order = |a: &Node, b: &Node| a.at[axis].total_cmp(&b.at[axis]).then(a.vertex.cmp(&b.vertex));
        let (below, root, above) = tree.select_nth_unstable_by(tree.len() / 2, order);
        root.axis = axis;
        plant(below);
        plant(above);
    }
}

struct Edge {
    start: DVec3,
    along: DVec3,
    /// No vertex that is farther than this lies on it.
    slack: f64,
}

impl Edge {
    /// Visits every node that is near the stretch between these shares of the edge, and some others.
    fn search(&self, tree: &[Node], [from, to]: [f64; 2], visit: &mut impl FnMut(&Node)) {
        let (below, [root, above @ ..]) = tree.split_at(tree.len() / 2) else { return };
        visit(root);
        let (gap, rate) = (f64::from(root.at[root.axis]) - self.start[root.axis], self.along[root.axis]);
        for (half, rate, most) in [(below, rate, self.slack + gap), (above, -rate, self.slack - gap)] {
            match [from, to].map(|share| share * rate <= most) {
                [true, true] => self.search(half, [from, to], visit),
                [true, false] => self.search(half, [from, most / rate], visit),
                [false, true] => self.search(half, [most / rate, to], visit),
                [false, false] => {}
            }
        }
    }
}

/// For each open edge on which others end, its vertices from one end to the other.
fn seams(vertices: &[Vec3], triangles: &[[u32; 3]]) -> HashMap<[u32; 2], Vec<u32>> {
    let open = open_edges(triangles);
    let mut ends = open.as_flattened().to_vec();
    ends.sort_unstable();
    ends.dedup();
    let mut tree: Vec<_> =
        ends.into_iter().map(|vertex| Node { vertex, at: vertices[vertex as usize], axis: 0 }).collect();
    plant(&mut tree);

    let (mut seams, mut looks, mut count) = (HashMap::new(), 0, triangles.len());
    for ends in open {
        let [start, end] = ends.map(|index| vertices[index as usize].as_dvec3());
        let (along, mut middles) = (end - start, Vec::new());
        let slack = THINNEST * along.length().max(start.abs().max(end.abs()).max_element());
        Edge { start, along, slack }.search(&tree, [0.0, 1.0], &mut |node| {
            looks += 1;
            let at = node.at.as_dvec3();
            if (at - start).dot(along) > 0.0 && (end - at).dot(along) > 0.0 && is_line([at, start, end]) {
                middles.push(((at - start).dot(along), node.vertex));
            }
        });
        count += middles.len();
        if looks > MOST_LOOKS || count > MOST_TRIANGLES {
            break;
        }
        if !middles.is_empty() {
            middles.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
            let middles = middles.into_iter().map(|(_, vertex)| vertex);
            seams.insert(ends, [ends[0]].into_iter().chain(middles).chain([ends[1]]).collect());
        }
    }
    seams
}

/// The triangles, cut so that both sides of each seam have the same vertices. `None` if they already do.
pub fn mended(vertices: &[Vec3], triangles: &[[u32; 3]]) -> Option<Vec<[u32; 3]>> {
    let seams = Some(seams(vertices, triangles)).filter(|seams| !seams.is_empty())?;
    let mut pieces = Vec::with_capacity(triangles.len() + seams.len());
    for &triangle in triangles {
        let first = pieces.len();
        pieces.push(triangle);
        for (edge, seam) in edges(triangle).iter().filter_map(|edge| seams.get_key_value(edge)) {
            // An earlier cut leaves the other edges whole, each in one piece.
            let Some(index) = (first..pieces.len()).find(|&index| edges(pieces[index]).contains(edge)) else {
                continue;
            };
            let hubs = pieces.swap_remove(index).into_iter().filter(|corner| !edge.contains(corner));
            pieces.extend(hubs.flat_map(|hub| seam.windows(2).map(move |pair| [hub, pair[0], pair[1]])));
        }
    }
    Some(pieces)
}
