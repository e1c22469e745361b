//! A running census of the movers' sizes, from which the grid's cell is chosen. No result depends on the choice.

/// A bin is the exponent and two leading bits of a float: about a quarter of an octave.
const BIN_SHIFT: u32 = 21;
/// The cell of the commonest bodies' level, in half extents.
const CELL_PER_HALF_EXTENT: f32 = 2.2;
/// The most levels that lie below that one.
const FINER_LEVELS: u32 = 5;

pub(super) struct Sizes {
    counts: Vec<u32>,
    total: u32,
}

impl Default for Sizes {
    fn default() -> Self {
        Self { counts: vec![0; 1 << (31 - BIN_SHIFT)], total: 0 }
    }
}

fn top_of(bin: usize) -> f32 {
    f32::from_bits((bin as u32 + 1) << BIN_SHIFT)
}

impl Sizes {
    /// Returns the bin, for `remove`.
    pub fn add(&mut self, half_extent: f32) -> u16 {
        let bin = half_extent.to_bits() >> BIN_SHIFT;
        self.counts[bin as usize] += 1;
        self.total += 1;
        bin as u16
    }

    pub fn remove(&mut self, bin: u16) {
        self.counts[bin as usize] -= 1;
        self.total -= 1;
    }

    /// The finest level's cell: the median body's, divided by 4 until the smallest bodies have a level too.
    pub fn cell(&self) -> f32 {
        let Some(smallest) = self.counts.iter().position(|&count| count > 0) else { return 1.0 };
        let mut seen = 0;
        let median = self.counts.iter().position(|&count| {
            seen += count;
            2 * seen >= self.total
        });
        let mut cell = CELL_PER_HALF_EXTENT * top_of(median.unwrap_or(smallest));
        for _ in 0..FINER_LEVELS {
            if cell / 4.0 >= 1.5 * top_of(smallest) {
                cell /= 4.0;
            }
        }
        cell
    }
}
