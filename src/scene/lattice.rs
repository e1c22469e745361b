//! Regions cut into equal cells. One body a cell keeps new bodies apart with no search.

use crate::space::{DIMENSIONS, DVector, Vector, Widen};
use crate::{Error, Result};

/// Sizes are rounded to `f32`, which must not cost a region that is an exact multiple of them its last cell.
pub(super) const ROUNDING: f64 = 1e-6;
/// A roomy cell over its largest body. The play keeps equal discs from landing in perfect, unnatural columns.
const ROOM: f64 = 1.1;
/// The axes in the order in which cells are counted. Up is last, so that a region fills from the bottom.
const AXES: &[usize] = if cfg!(dim3) { &[0, 2, 1] } else { &[0, 1] };

/// An axis-aligned region.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Area {
    pub low: DVector,
    pub high: DVector,
}

impl Area {
    pub fn between(corner: Vector, opposite: Vector) -> Self {
        Self { low: corner.min(opposite).widened(), high: corner.max(opposite).widened() }
    }

    pub fn size(self) -> DVector {
        self.high - self.low
    }

    pub fn centre(self) -> DVector {
        0.5 * (self.low + self.high)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Lattice {
    pub area: Area,
    /// Cells along each axis, at least one.
    pub counts: [u64; DIMENSIONS],
}

impl Lattice {
    /// As many cells as hold a body of size `largest` with some play.
    pub fn roomy(area: Area, largest: DVector) -> Result<Self> {
        Self::tightest(area, largest)?;
        Ok(Self { area, counts: whole((area.size() / (ROOM * largest)).max(DVector::ONE)) })
    }

    /// At least `count` cells, as large as they can be, so that the bodies spread over the whole region.
    pub fn holding(count: u64, area: Area, largest: DVector) -> Result<Self> {
        let tightest = Self::tightest(area, largest)?;
        if count > tightest.cells() {
            return Err(Error::invalid("count", count, format!("at most {} to fit the region", tightest.cells())));
        }
        let (mut left, most, mut counts) = (count.max(1), tightest.counts, [1; DIMENSIONS]);
        for (done, &axis) in AXES.iter().enumerate() {
            let later = AXES[done + 1..].iter().map(|&axis| most[axis]);
            let power = later.clone().fold(left as f64, |power, other| power * most[axis] as f64 / other as f64);
            let in_proportion = [power, power.sqrt(), libm::cbrt(power)][later.len()].round() as u64;
            counts[axis] = in_proportion.clamp(left.div_ceil(later.fold(1, u64::saturating_mul)), most[axis].min(left));
            left = left.div_ceil(counts[axis]);
        }
        Ok(Self { area, counts })
    }

    /// As many cells as hold a body of size `largest` at all.
    pub fn tightest(area: Area, largest: DVector) -> Result<Self> {
        let counts = whole(area.size() / largest * (1.0 + ROUNDING));
        if counts.contains(&0) {
            let spell = |size: DVector| size.to_array().map(|side| (side as f32).to_string()).join(" by ");
            let requirement = format!("at least {}, to hold its largest body", spell(largest));
            return Err(Error::invalid("the region", spell(area.size()), requirement));
        }
        Ok(Self { area, counts })
    }

    /// The same region with at most `most` cells along each axis.
    pub fn coarsened(self, most: u64) -> Self {
        Self { counts: self.counts.map(|count| count.min(most)), ..self }
    }

    pub fn cells(self) -> u64 {
        self.counts.into_iter().fold(1, u64::saturating_mul)
    }

    /// Cells count along each row, from the low corner.
    pub fn cell(self, mut index: u64) -> Area {
        let (size, mut place) =
            (self.area.size() / DVector::from(self.counts.map(|count| count as f64)), DVector::ZERO);
        for &axis in AXES {
            place[axis] = (index % self.counts[axis]) as f64;
            index /= self.counts[axis];
        }
        let low = self.area.low + size * place;
        Area { low, high: low + size }
    }
}

fn whole(vector: DVector) -> [u64; DIMENSIONS] {
    vector.to_array().map(|number| number as u64)
}
