//! Sorts the awake dynamic bodies into small and large islands, by their pairs and joints. A body with neither is in no
//! island. Reads: sides, joints. Rewrites: proxies' flags.

use std::ops::Range;

use super::scale::Scale;
use super::union_find::UnionFind;
use crate::cpu::arrays::Arrays;
use crate::cpu::broad_phase::pairs::Found;
use crate::layout::{IN_SMALL_ISLAND, ISLANDS, NONE, PARTNER_FIXED, PARTNER_INDEX, PARTNER_STATIC, Params};
use crate::tuning::{HUGE, LONGEST_CYCLE, MOST_PASSES, PASSES_PER_BODY, SMALL_ISLAND, VISITS_PER_CYCLE};

pub(crate) struct SmallIsland {
    /// Its stretch of `Islands::members`.
    pub members: Range<usize>,
    /// In its first cycle, and in the longest that it may take.
    pub passes: u32,
    pub most_passes: u32,
    pub scale: Scale,
}

pub(crate) struct LargeIsland {
    pub scale: Scale,
    /// The share of the warm start's excess that this substep cuts.
    pub cut: f32,
}

/// What is known of an island's bodies together.
#[derive(Clone, Copy)]
struct Tally {
    bodies: u32,
    least_inv_mass: f32,
    greatest_inv_mass: f32,
    bulk: f32,
    most_partners: u32,
}

/// Stands for the number of partners of a body that a mover outside every island reads, and so must keep in time with.
const WATCHED_FROM_OUTSIDE: u32 = 1 << 30;

#[derive(Default)]
pub(crate) struct Islands {
    pub small: Vec<SmallIsland>,
    pub large: Vec<LargeIsland>,
    /// Whether any of those has a cut in this substep.
    pub is_cut: bool,
    /// The small islands' movers, and each mover's place among those of its own.
    pub members: Vec<u32>,
    pub places: Vec<u32>,
    /// Each mover's large island, or `NONE`.
    numbers: Vec<u32>,
    sets: UnionFind,
    partners: Vec<u32>,
    tallies: Vec<Tally>,
}

impl Islands {
    #[inline(always)]
    pub fn large_of(&self, index: u32) -> Option<(u32, &LargeIsland)> {
        let number = *self.numbers.get(index as usize)?;
        Some((number, self.large.get(number as usize)?))
    }

    pub fn bytes(&self) -> usize {
        4 * (self.members.capacity() + 4 * self.places.capacity()) + size_of::<Tally>() * self.tallies.capacity()
    }

    fn unite(&mut self, arrays: &Arrays, found: &[Found]) {
        let Self { sets, partners, .. } = self;
        sets.reset(arrays.proxies.len());
        partners.clear();
        partners.resize(arrays.proxies.len(), 0);
        let is_solved = |index: u32| arrays.proxies[index as usize].is_solved();
        for Found { ours, theirs, .. } in found {
            // Two that yield are both solved, and their first side joins them.
            ours.iter()
                .filter(|side| side.partner & PARTNER_FIXED == 0)
                .for_each(|side| sets.unite(side.index, side.partner & PARTNER_INDEX));
            for side in ours.iter().chain(theirs) {
                partners[side.index as usize] += 1;
                let other = side.partner & PARTNER_INDEX;
                if side.partner & (PARTNER_FIXED | PARTNER_STATIC) == PARTNER_FIXED && is_solved(other) {
                    let mark = if is_solved(side.index) { 0 } else { WATCHED_FROM_OUTSIDE };
                    partners[other as usize] |= mark;
                    sets.unite(other, if mark == 0 { side.index } else { other });
                }
            }
        }
        for joint in arrays.joints.iter().filter(|joint| joint.flags != 0 && joint.broken == 0) {
            let ends = joint.bodies.map(|slot| arrays.index_of(slot).filter(|&index| is_solved(index)));
            ends.into_iter().flatten().for_each(|index| partners[index as usize] += 1);
            if let [Some(a), Some(b)] = ends {
                sets.unite(a, b);
            }
        }
    }

    /// Leaves each mover's island in `numbers`, counting all islands alike.
    fn tally(&mut self, arrays: &Arrays) {
        for (index, own) in (0..).zip(&arrays.proxies) {
            let root = self.sets.root(index);
            if root == index {
                self.tallies.push(Tally {
                    bodies: 0,
                    least_inv_mass: HUGE,
                    greatest_inv_mass: 0.0,
                    bulk: 0.0,
                    most_partners: 0,
                });
            }
            let number = if root == index { self.tallies.len() as u32 - 1 } else { self.numbers[root as usize] };
            self.numbers.push(number);
            if own.is_solved() {
                let tally = &mut self.tallies[number as usize];
                *tally = Tally {
                    bodies: tally.bodies + 1,
                    least_inv_mass: tally.least_inv_mass.min(own.inv_mass),
                    greatest_inv_mass: tally.greatest_inv_mass.max(own.inv_mass),
                    bulk: tally.bulk.max(own.size * own.size / own.inv_mass),
                    most_partners: tally.most_partners.max(self.partners[index as usize]),
                };
            }
        }
    }

    pub fn find(&mut self, params: &Params, arrays: &mut Arrays, found: &[Found]) {
        self.small.clear();
        self.large.clear();
        self.is_cut = false;
        self.numbers.clear();
        self.tallies.clear();
        if !params.has(ISLANDS) {
            return;
        }
        self.unite(arrays, found);
        self.tally(arrays);

        // For each island, its number among the small ones and among the large ones.
        let mut end = 0;
        let sorted = self.tallies.iter().map(|tally| {
            let scale = Scale::new(params, tally.bulk, tally.bodies);
            if tally.most_partners == 0 {
                (NONE, NONE)
            } else if tally.bodies.max(tally.most_partners) <= SMALL_ISLAND {
                let spread = (tally.greatest_inv_mass / tally.least_inv_mass).sqrt();
                let passes = ((PASSES_PER_BODY * tally.bodies as f32 * spread + 0.5) as u32).min(MOST_PASSES);
                let longest = ((2.0 * spread + 0.5) as u32).min(LONGEST_CYCLE);
                let most_passes = (passes * longest).min(VISITS_PER_CYCLE / tally.most_partners);
                self.small.push(SmallIsland { members: end..end, passes, most_passes, scale });
                end += tally.bodies as usize;
                (self.small.len() as u32 - 1, NONE)
            } else {
                self.large.push(LargeIsland { scale, cut: 0.0 });
                (NONE, self.large.len() as u32 - 1)
            }
        });
        let sorted: Vec<_> = sorted.collect();
        self.members.resize(end, 0);
        self.places.resize(arrays.proxies.len(), 0);
        for (index, number) in self.numbers.iter_mut().enumerate() {
            let small;
            (small, *number) = sorted[*number as usize];
            if let Some(SmallIsland { members, .. }) = self.small.get_mut(small as usize) {
                (self.members[members.end], self.places[index]) = (index as u32, members.len() as u32);
                members.end += 1;
                arrays.proxies[index].flags |= IN_SMALL_ISLAND;
            }
        }
    }
}
