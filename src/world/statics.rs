//! The tree of statics, kept on the host and copied to the backend.
//!
//! It is a stack of balanced trees in one array, each more than twice the size of the next. New statics form a tree
//! at the end, which swallows the small trees before it; removed ones leave an empty leaf. So an edit costs a
//! logarithm, amortised, and statics that did not change cost nothing.

use crate::layout::{NONE, Node};
use crate::space::Vector;
use crate::tuning::ROUNDING;

#[derive(Default)]
pub(super) struct Statics {
    nodes: Vec<Node>,
    /// The first node of each tree.
    roots: Vec<usize>,
    /// Each slot's leaf. Meaningless for a slot that has none.
    leaves: Vec<u32>,
    live: usize,
    added: Vec<Node>,
    emptied: Vec<usize>,
}

impl Statics {
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// Takes effect at the next `rebuild`.
    pub fn insert(&mut self, slot: u32, centre: Vector, half: Vector) {
        self.added.push(Node { centre, half, skip: 0, slot });
    }

    /// Returns the leaf as it was.
    pub fn remove(&mut self, slot: u32) -> Node {
        let leaf = self.leaves[slot as usize] as usize;
        let before = self.nodes[leaf];
        self.nodes[leaf].slot = NONE;
        self.emptied.push(leaf);
        self.live -= 1;
        before
    }

    /// Builds what was inserted into the tree, and returns the nodes that have changed since the last call.
    pub fn rebuild(&mut self) -> impl Iterator<Item = usize> + use<> {
        let mut leaves = std::mem::take(&mut self.added);
        self.live += leaves.len();
        let mostly_empty = self.nodes.len() > 4 * self.live;
        while let Some(&root) = self.roots.last()
            && (mostly_empty || self.nodes.len() - root < 4 * leaves.len())
        {
            leaves.extend(self.nodes.drain(root..).filter(|node| node.slot != NONE));
            self.roots.pop();
        }
        let kept = self.nodes.len();
        if !leaves.is_empty() {
            self.roots.push(kept);
            self.build(&mut leaves);
        }
        std::mem::take(&mut self.emptied).into_iter().filter(move |&leaf| leaf < kept).chain(kept..self.nodes.len())
    }

    fn build(&mut self, leaves: &mut [Node]) {
        let index = self.nodes.len();
        let skip = (index + 2 * leaves.len() - 1) as u32;
        if let [leaf] = leaves {
            let slot = leaf.slot as usize;
            self.leaves.resize(self.leaves.len().max(slot + 1), NONE);
            self.leaves[slot] = index as u32;
            return self.nodes.push(Node { skip, ..*leaf });
        }
        let around = |half: fn(&Node) -> Vector| {
            leaves.iter().fold((Vector::MAX, Vector::MIN), |(low, high), leaf| {
                (low.min(leaf.centre - half(leaf)), high.max(leaf.centre + half(leaf)))
            })
        };
        let (low, high) = around(|leaf| leaf.half);
        let slack = 2.0 * ROUNDING * low.abs().max(high.abs());
        self.nodes.push(Node { centre: 0.5 * (low + high), half: 0.5 * (high - low) + slack, skip, slot: NONE });

        let (low, high) = around(|_| Vector::ZERO);
        let (axis, middle) = ((high - low).max_position(), leaves.len() / 2);
        leaves.select_nth_unstable_by(middle, |a, b| a.centre[axis].total_cmp(&b.centre[axis]));
        let (left, right) = leaves.split_at_mut(middle);
        self.build(left);
        self.build(right);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn moving_one_static_among_many_rewrites_a_few_nodes() {
        let mut statics = Statics::default();
        (0..10_000).for_each(|slot| statics.insert(slot, Vector::splat(slot as f32), Vector::ONE));
        assert_eq!(statics.rebuild().count(), 19_999);
        assert_eq!(statics.rebuild().count(), 0);
        let mut rewritten = 0;
        for slot in 0..100 {
            statics.remove(slot);
            statics.insert(slot, Vector::ZERO, Vector::ONE);
            rewritten += statics.rebuild().count();
        }
        assert!(rewritten < 2_000, "{rewritten} nodes");
        assert_eq!(statics.nodes().iter().filter(|node| node.slot != NONE).count(), 10_000);
    }
}
