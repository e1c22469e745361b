//! Regions cut into equal cells. One body a cell keeps new bodies apart with no search.

use glam::{DVec2, U64Vec2, Vec2, u64vec2};

use crate::{Error, Result};

/// Sizes are rounded to `f32`, which must not cost a region that is an exact multiple of them its last cell.
pub(super) const ROUNDING: f64 = 1e-6;
/// A roomy cell over its largest body. The play keeps equal discs from landing in perfect, unnatural columns.
const ROOM: f64 = 1.1;

/// An axis-aligned region.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Area {
    pub low: DVec2,
    pub high: DVec2,
}

impl Area {
    pub fn between(corner: Vec2, opposite: Vec2) -> Self {
        Self { low: corner.min(opposite).as_dvec2(), high: corner.max(opposite).as_dvec2() }
    }

    pub fn size(self) -> DVec2 {
        self.high - self.low
    }

    pub fn centre(self) -> DVec2 {
        0.5 * (self.low + self.high)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Lattice {
    pub area: Area,
    /// Columns and rows, at least one of each.
    pub counts: U64Vec2,
}

impl Lattice {
    /// As many cells as hold a body of size `largest` with some play.
    pub fn roomy(area: Area, largest: DVec2) -> Result<Self> {
        Self::tightest(area, largest)?;
        Ok(Self { area, counts: (area.size() / (ROOM * largest)).as_u64vec2().max(U64Vec2::ONE) })
    }

    /// At least `count` cells, as large as they can be, so that the bodies spread over the whole region.
    pub fn holding(count: u64, area: Area, largest: DVec2) -> Result<Self> {
        let tightest = Self::tightest(area, largest)?;
        if count > tightest.cells() {
            return Err(Error::invalid("count", count, format!("at most {} to fit the region", tightest.cells())));
        }
        let (count, most) = (count.max(1), tightest.counts);
        let in_proportion = (count as f64 * most.x as f64 / most.y as f64).sqrt().round() as u64;
        let columns = in_proportion.clamp(count.div_ceil(most.y), most.x.min(count));
        Ok(Self { area, counts: u64vec2(columns, count.div_ceil(columns)) })
    }

    fn tightest(area: Area, largest: DVec2) -> Result<Self> {
        let counts = (area.size() / largest * (1.0 + ROUNDING)).as_u64vec2();
        if counts.min_element() == 0 {
            let spell = |size: DVec2| format!("{} by {}", size.x as f32, size.y as f32);
            let requirement = format!("at least {}, to hold its largest body", spell(largest));
            return Err(Error::invalid("the region", spell(area.size()), requirement));
        }
        Ok(Self { area, counts })
    }

    /// The same region with at most `most` columns and rows.
    pub fn coarsened(self, most: u64) -> Self {
        Self { counts: self.counts.min(U64Vec2::splat(most)), ..self }
    }

    pub fn cells(self) -> u64 {
        self.counts.x.saturating_mul(self.counts.y)
    }

    /// Cells count along each row, from the low corner.
    pub fn cell(self, index: u64) -> Area {
        let size = self.area.size() / self.counts.as_dvec2();
        let low = self.area.low + size * u64vec2(index % self.counts.x, index / self.counts.x).as_dvec2();
        Area { low, high: low + size }
    }
}
