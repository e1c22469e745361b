//! Disjoint sets, each named by its least node.

#[derive(Default)]
pub(crate) struct UnionFind(Vec<u32>);

impl UnionFind {
    /// Makes each of this many nodes a set of its own.
    pub fn reset(&mut self, nodes: usize) {
        self.0.clear();
        self.0.extend(0..nodes as u32);
    }

    #[inline]
    pub fn root(&mut self, mut node: u32) -> u32 {
        let parents = &mut self.0;
        while parents[node as usize] != node {
            parents[node as usize] = parents[parents[node as usize] as usize];
            node = parents[node as usize];
        }
        node
    }

    #[inline]
    pub fn unite(&mut self, a: u32, b: u32) {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b) as usize] = a.min(b);
    }
}
