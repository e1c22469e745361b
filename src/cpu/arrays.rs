//! The arrays that last between steps, and the sorted movers that every stage reads.

use std::sync::Arc;

use super::narrow_phase::collider::Scene;
use crate::backend::History;
use crate::hook::Hook;
use crate::layout::{
    ASLEEP, GenericJoint, Joint, Motion, Node, OptionalState, Params, Properties, Proxy, ShapeVector, State, Steering,
    WorldParams,
};
use crate::space::{IVector, TANGENTS, Vector};

/// Movers to a unit of threaded work. Results do not depend on it.
pub(crate) const CHUNK: usize = 256;

/// The cells of one level of the grid.
#[derive(Clone, Copy, Default)]
pub(crate) struct Level {
    pub number: u32,
    pub inv_width: Vector,
    /// Cells in a period, or 0 on an open axis.
    pub around: IVector,
    /// For each axis after x: how far round the table, in 2³²nds, each row starts after the last.
    pub row_turns: [u32; TANGENTS],
}

#[derive(Default)]
pub(crate) struct Arrays {
    // What lasts between steps.
    pub properties: Vec<Properties>,
    pub motions: Vec<Motion>,
    pub movers: Vec<u32>,
    pub nodes: Vec<Node>,
    pub history: History,
    pub optional_states: Vec<OptionalState>,
    pub joints: Vec<Joint>,
    pub generic_joints: Vec<GenericJoint>,
    pub steerings: Vec<Steering>,
    pub shapes: Vec<ShapeVector>,
    pub materials: Vec<ShapeVector>,
    pub hook: Option<Arc<Hook>>,
    /// How many cached contacts at the front are exactly the sleepers', if that is known.
    pub kept: Option<usize>,
    pub pair_count: usize,

    /// The grid's levels that have movers, with the greatest reach in each.
    pub levels: Vec<(Level, f32)>,
    /// The box around the movers' centres.
    pub bounds: (Vector, Vector),
    pub starts: Vec<u32>,
    /// Each sorted mover's slot, and the key of its row of cells.
    pub order: Vec<(u32, u32)>,
    pub proxies: Vec<Proxy>,
    pub states: Vec<State>,
    pub next_states: Vec<State>,
    pub census: Census,
    /// The slots that wake in this step.
    pub woken: Vec<u32>,
}

impl Arrays {
    #[inline(always)]
    pub fn scene<'a>(&'a self, params: &'a Params, substep: u32) -> Scene<'a> {
        let Self { properties, motions, proxies, states, shapes, materials, .. } = self;
        Scene { params, properties, motions, shapes, materials, proxies, states, places: &[], substep }
    }

    /// A world's tree of statics.
    #[inline]
    pub fn tree_of(&self, params: &Params, world: u32) -> &[Node] {
        let WorldParams { first_node, node_count, .. } = params.of_world(&self.properties, world);
        &self.nodes[first_node as usize..][..node_count as usize]
    }

    /// Notes each mover's index by its slot, in a world that has optional state.
    pub fn note_indices(&mut self) {
        (0..).zip(&self.order).for_each(|(index, &(slot, _))| self.optional_states[slot as usize].index = index);
    }

    /// After `note_indices`: the index of the body in a slot, if it is a mover.
    #[inline]
    pub fn index_of(&self, slot: u32) -> Option<u32> {
        let index = self.optional_states.get(slot as usize)?.index;
        self.proxies.get(index as usize).filter(|proxy| proxy.slot == slot).map(|_| index)
    }
}

/// The number of movers before each index that are not asleep. It is empty in a world that does not sleep.
#[derive(Default)]
pub(crate) struct Census(Vec<u32>);

impl Census {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn take(&mut self, proxies: &[Proxy]) {
        let mut awake = 0;
        self.0.clear();
        self.0.push(0);
        self.0.extend(proxies.iter().map(|proxy| {
            awake += u32::from(proxy.flags & ASLEEP == 0);
            awake
        }));
    }

    /// How many of the movers `begin..end` are awake.
    #[inline(always)]
    pub fn awake_in(&self, begin: usize, end: usize) -> usize {
        if self.0.is_empty() { end - begin } else { (self.0[end] - self.0[begin]) as usize }
    }

    #[inline(always)]
    pub fn is_asleep(&self, index: usize) -> bool {
        self.awake_in(index, index + 1) == 0
    }
}

/// Resizes an array whose length changes a little every step, without the doubling of `Vec`.
pub(crate) fn resize_with_slack<T: Clone + Default>(array: &mut Vec<T>, length: usize) {
    if length > array.capacity() {
        array.reserve_exact(length + length / 16 - array.len());
    }
    array.resize(length, T::default());
    // A boulder's list would otherwise leave its room in every chunk that it passes through.
    if array.capacity() > 4 * length + CHUNK {
        array.shrink_to(2 * length);
    }
}

pub(crate) fn bytes_of<T>(array: &Vec<T>) -> usize {
    array.capacity() * size_of::<T>()
}

/// Does two things, on two threads unless the world is too small to be worth waking one.
pub(crate) fn both(movers: usize, first: impl FnOnce() + Send, second: impl FnOnce() + Send) {
    if movers > CHUNK {
        rayon::join(first, second);
    } else {
        first();
        second();
    }
}
