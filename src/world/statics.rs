//! Each world's tree of statics, kept on the host and copied to the backend.
//!
//! It is a stack of balanced trees in one array, each more than twice the size of the next. New statics form a tree
//! at the end, which swallows the small trees before it; removed ones leave an empty leaf. So an edit costs a
//! logarithm, amortised, and statics that did not change cost nothing.

use crate::layout::{NONE, Node};
use crate::space::Vector;
use crate::tuning::ROUNDING;

/// The backend has the worlds' trees in one array, at equal distances.
#[derive(Default)]
pub(super) struct Statics {
    trees: Vec<Tree>,
    /// Each slot's leaf. Meaningless for a slot that has none.
    leaves: Vec<u32>,
    /// No tree has more nodes.
    stride: usize,
    /// The worlds whose trees have been edited, with repeats.
    edited: Vec<u32>,
}

impl Statics {
    pub fn new(worlds: u32) -> Self {
        Self { trees: (0..worlds).map(|_| Tree::default()).collect(), ..Self::default() }
    }

    pub fn nodes(&self, world: u32) -> &[Node] {
        &self.trees[world as usize].nodes
    }

    pub fn first_node(&self, world: u32) -> usize {
        world as usize * self.stride
    }

    /// The length of the backend's array.
    pub fn node_count(&self) -> usize {
        if let [tree] = &self.trees[..] { tree.nodes.len() } else { self.trees.len() * self.stride }
    }

    fn edit(&mut self, world: u32) -> &mut Tree {
        self.edited.extend((self.edited.last() != Some(&world)).then_some(world));
        &mut self.trees[world as usize]
    }

    /// Takes effect at the next `rebuild`.
    pub fn insert(&mut self, world: u32, slot: u32, centre: Vector, half: Vector) {
        self.edit(world).added.push(Node { centre, half, skip: 0, slot });
    }

    /// Returns the leaf as it was.
    pub fn remove(&mut self, world: u32, slot: u32) -> Node {
        let leaf = self.leaves[slot as usize] as usize;
        self.edit(world).empty(leaf)
    }

    /// Builds what was inserted into the trees, and hands `send` each node of the backend's array that has changed. Returns the
    /// worlds whose trees have changed or moved.
    pub fn rebuild(&mut self, mut send: impl FnMut(usize, Node)) -> Vec<u32> {
        let mut worlds = std::mem::take(&mut self.edited);
        worlds.sort_unstable();
        worlds.dedup();
        let changes: Vec<_> =
            worlds.iter().map(|&world| self.trees[world as usize].rebuild(&mut self.leaves)).collect();
        let longest = worlds.iter().map(|&world| self.nodes(world).len()).max().unwrap_or(0);
        if self.trees.len() > 1 && longest > self.stride {
            self.stride = longest.max(self.stride + self.stride / 2);
            worlds = (0..self.trees.len() as u32).collect();
            for &world in &worlds {
                (self.first_node(world)..).zip(self.nodes(world)).for_each(|(place, &node)| send(place, node));
            }
            return worlds;
        }
        for (&world, changed) in worlds.iter().zip(changes) {
            changed.for_each(|place| send(self.first_node(world) + place, self.nodes(world)[place]));
        }
        worlds
    }
}

#[derive(Default)]
struct Tree {
    nodes: Vec<Node>,
    /// The first node of each tree.
    roots: Vec<usize>,
    live: usize,
    added: Vec<Node>,
    emptied: Vec<usize>,
}

impl Tree {
    fn empty(&mut self, leaf: usize) -> Node {
        let before = self.nodes[leaf];
        self.nodes[leaf].slot = NONE;
        self.emptied.push(leaf);
        self.live -= 1;
        before
    }

    /// Returns the nodes that have changed since the last call.
    fn rebuild(&mut self, places: &mut Vec<u32>) -> impl Iterator<Item = usize> + use<> {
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
            self.build(&mut leaves, places);
        }
        std::mem::take(&mut self.emptied).into_iter().filter(move |&leaf| leaf < kept).chain(kept..self.nodes.len())
    }

    fn build(&mut self, leaves: &mut [Node], places: &mut Vec<u32>) {
        let index = self.nodes.len();
        let skip = (index + 2 * leaves.len() - 1) as u32;
        if let [leaf] = leaves {
            let slot = leaf.slot as usize;
            places.resize(places.len().max(slot + 1), NONE);
            places[slot] = index as u32;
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
        self.build(left, places);
        self.build(right, places);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn moving_one_static_among_many_rewrites_a_few_nodes() {
        let mut statics = Statics::new(1);
        let rebuilt = |statics: &mut Statics| {
            let mut sent = 0;
            statics.rebuild(|_, _| sent += 1);
            sent
        };
        (0..10_000).for_each(|slot| statics.insert(0, slot, Vector::splat(slot as f32), Vector::ONE));
        assert_eq!([rebuilt(&mut statics), rebuilt(&mut statics)], [19_999, 0]);
        let mut rewritten = 0;
        for slot in 0..100 {
            statics.remove(0, slot);
            statics.insert(0, slot, Vector::ZERO, Vector::ONE);
            rewritten += rebuilt(&mut statics);
        }
        assert!(rewritten < 2_000, "{rewritten} nodes");
        assert_eq!(statics.nodes(0).iter().filter(|node| node.slot != NONE).count(), 10_000);
    }
}
