//! A hierarchical hash grid that finds the areas near another, whatever their sizes and proportions.

use std::array::from_fn;
use std::collections::{BTreeMap, HashMap};

use super::lattice::Area;
use crate::space::{DIMENSIONS, DVector};

/// Looking at this many items is as quick as hashing one cell.
const ITEMS_PER_LOOKUP: f64 = 4.0;
/// The narrowest cell, as a power of 2. It keeps a cell's number within 64 bits for any legal coordinate.
const FINEST_LEVEL: f64 = -30.0;

type Cell = [i64; DIMENSIONS];

pub(super) struct AreaIndex<T> {
    /// 0 along an open axis.
    period: DVector,
    /// By the powers of 2 that hold an area's sides.
    levels: BTreeMap<[i32; DIMENSIONS], Level<T>>,
}

/// Each item is in the cell of its area's centre, and no area is larger than `largest`.
struct Level<T> {
    largest: DVector,
    cell_size: DVector,
    /// Cells in a period, or 0 along an open axis.
    cells_around: Cell,
    cells: HashMap<Cell, Vec<T>>,
    all: Vec<T>,
}

impl<T: Copy> AreaIndex<T> {
    pub fn new(period: DVector) -> Self {
        Self { period, levels: BTreeMap::new() }
    }

    pub fn insert(&mut self, area: Area, item: T) {
        let powers = area.size().map(|side| side.log2().ceil().max(FINEST_LEVEL));
        let level = self.levels.entry(powers.to_array().map(|power| power as i32));
        let level = level.or_insert_with(|| Level::new(powers.map(f64::exp2), self.period));
        level.cells.entry(level.wrap(level.cell_of(area.centre()))).or_default().push(item);
        level.all.push(item);
    }

    /// Whether an item passes `test`. It is tried on all whose areas meet this one, and may be on others.
    pub fn any_near(&self, area: Area, mut test: impl FnMut(T) -> bool) -> bool {
        self.levels.values().any(|level| level.any_near(area, &mut test))
    }
}

fn whole(vector: DVector) -> Cell {
    vector.to_array().map(|number| number as i64)
}

impl<T: Copy> Level<T> {
    fn new(largest: DVector, period: DVector) -> Self {
        let wraps = period.cmpgt(DVector::ZERO);
        let around = DVector::select(wraps, (period / largest).floor().max(DVector::ONE), DVector::ZERO);
        let cell_size = DVector::select(wraps, period / around, largest);
        Self { largest, cell_size, cells_around: whole(around), cells: HashMap::new(), all: Vec::new() }
    }

    fn cell_of(&self, point: DVector) -> Cell {
        whole((point / self.cell_size).floor())
    }

    fn wrap(&self, cell: Cell) -> Cell {
        from_fn(|axis| cell[axis].checked_rem_euclid(self.cells_around[axis]).unwrap_or(cell[axis]))
    }

    fn any_near(&self, area: Area, test: &mut impl FnMut(T) -> bool) -> bool {
        // Half of `largest` would do but for rounding.
        let reach = 0.51 * self.largest;
        let lookups = ((area.size() + 2.0 * reach) / self.cell_size + 1.0).element_product();
        if ITEMS_PER_LOOKUP * lookups >= self.all.len() as f64 {
            return self.all.iter().copied().any(test);
        }
        let (low, high) = (self.cell_of(area.low - reach), self.cell_of(area.high + reach));
        let next = |cell: &Cell| {
            let carry = (0..DIMENSIONS).find(|&axis| cell[axis] < high[axis])?;
            Some(from_fn(|axis| if axis < carry { low[axis] } else { cell[axis] + i64::from(axis == carry) }))
        };
        let cells = std::iter::successors(Some(low), next);
        cells.filter_map(|cell| self.cells.get(&self.wrap(cell))).flatten().copied().any(test)
    }
}

#[cfg(all(test, dim2))]
mod tests {
    use glam::{DVec2, dvec2};
    use oorandom::Rand64;

    use super::*;

    fn around(centre: DVec2, size: DVec2) -> Area {
        Area { low: centre - 0.5 * size, high: centre + 0.5 * size }
    }

    fn tried(index: &AreaIndex<usize>, area: Area) -> Vec<usize> {
        let mut tried = Vec::new();
        index.any_near(area, |item| {
            tried.push(item);
            false
        });
        tried
    }

    #[test]
    fn every_area_that_meets_is_tried_across_periodic_edges_too() {
        let mut random = Rand64::new(1);
        let mut pair = || dvec2(random.rand_float(), random.rand_float());
        for period in [DVec2::ZERO, dvec2(37.0, 0.0), dvec2(3.0, 21.5)] {
            let mut areas: Vec<_> = (0..1500).map(|_| around(100.0 * pair() - 50.0, 4.0 * pair())).collect();
            areas.extend([around(DVec2::ZERO, DVec2::ZERO), around(DVec2::ONE, dvec2(2e9, 0.0))]);
            let mut index = AreaIndex::new(period);
            areas.iter().enumerate().for_each(|(item, &area)| index.insert(area, item));
            for &area in areas.iter().rev().take(200) {
                let tried = tried(&index, area);
                for (item, other) in areas.iter().enumerate() {
                    let offset = other.centre() - area.centre();
                    let nearest = offset - period * (offset / period).round();
                    let apart = DVec2::select(period.cmpgt(DVec2::ZERO), nearest, offset).abs();
                    assert!(apart.cmpgt(0.5 * (area.size() + other.size())).any() || tried.contains(&item));
                }
            }
        }
    }

    #[test]
    fn few_of_many_areas_are_tried_even_beside_a_huge_one() {
        for size in [DVec2::ONE, dvec2(1.0, 1e4)] {
            let in_row = |item: usize| around(dvec2(2.0 * item as f64, 0.0), size);
            let mut index = AreaIndex::new(DVec2::ZERO);
            index.insert(around(DVec2::ZERO, DVec2::splat(1e5)), usize::MAX);
            (0..5000).for_each(|item| index.insert(in_row(item), item));
            assert!((0..5000).all(|item| (2..=4).contains(&tried(&index, in_row(item)).len())));
        }
    }
}
