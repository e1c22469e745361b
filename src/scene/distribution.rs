//! Seeded random values. The generator is PCG32 and the arithmetic is portable, so a seed gives the same values on
//! every platform. Users' scenes depend on that: never change what is drawn, or in what order.

use oorandom::Rand32;

use crate::space::DIMENSIONS;

/// A normal distribution is cut off this many deviations from its mean, so that there is a largest body.
const NORMAL_CUT: f32 = 3.0;
/// The radii that stand for those between two sieves.
const RADII_PER_SIEVE: u8 = 16;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Distribution {
    Fixed(f32),
    Uniform {
        low: f32,
        high: f32,
    },
    Normal {
        mean: f32,
        deviation: f32,
    },
    /// At least one value, each with a positive weight.
    Choice(Vec<(f32, f32)>),
}

impl Distribution {
    /// From each radius's share of the mass.
    pub fn of_radii_by_mass(shares: Vec<(f32, f32)>) -> Self {
        let number =
            |&(radius, share): &(f32, f32)| (0..DIMENSIONS).fold(f64::from(share), |n, _| n / f64::from(radius));
        let most = shares.iter().map(number).fold(0.0, f64::max);
        Self::Choice(
            shares.iter().map(|pair| (pair.0, ((number(pair) / most) as f32).max(f32::MIN_POSITIVE))).collect(),
        )
    }

    /// From the mass that is finer than each radius, or else what those masses must be. Between two sieves the curve is
    /// straight on the usual logarithmic axis.
    pub fn of_grading_curve(mut sieves: Vec<(f32, f32)>) -> Result<Self, &'static str> {
        sieves.sort_by(|a, b| a.0.total_cmp(&b.0));
        if sieves.array_windows().any(|[fine, coarse]| fine.0 == coarse.0 || fine.1 > coarse.1) {
            return Err("the mass that is finer than each of the values, which differ, so it cannot fall as they grow");
        }
        if sieves[0].1 != 0.0 || ![1.0, 100.0].contains(&sieves[sieves.len() - 1].1) {
            return Err("0 for the least value and 100 or 1 for the greatest, so that every grain has a size");
        }
        let between = |&[fine, coarse]: &[(f32, f32); 2]| {
            let along = |k: u8| (f32::from(k) + 0.5) / f32::from(RADII_PER_SIEVE);
            (0..RADII_PER_SIEVE).map(move |k| (fine.0 * libm::powf(coarse.0 / fine.0, along(k)), coarse.1 - fine.1))
        };
        Ok(Self::of_radii_by_mass(sieves.array_windows().flat_map(between).filter(|(_, share)| *share > 0.0).collect()))
    }

    pub fn least(&self) -> f32 {
        self.bounds().0
    }

    pub fn greatest(&self) -> f32 {
        self.bounds().1
    }

    pub fn farthest_from_zero(&self) -> f32 {
        let (low, high) = self.bounds();
        if -low > high { low } else { high }
    }

    /// The low and high ends of the intervals in which the values lie.
    #[cfg(dim2)]
    pub fn intervals(&self) -> Vec<(f32, f32)> {
        match self {
            Self::Choice(choices) => choices.iter().map(|&(value, _)| (value, value)).collect(),
            _ => vec![self.bounds()],
        }
    }

    fn bounds(&self) -> (f32, f32) {
        match *self {
            Self::Fixed(value) => (value, value),
            Self::Uniform { low, high } => (low, high),
            Self::Normal { mean, deviation } => (mean - NORMAL_CUT * deviation, mean + NORMAL_CUT * deviation),
            Self::Choice(ref choices) => {
                choices.iter().fold((f32::MAX, f32::MIN), |(low, high), &(value, _)| (low.min(value), high.max(value)))
            }
        }
    }

    pub fn draw(&self, random: &mut Rand32) -> f32 {
        match *self {
            Self::Fixed(value) => value,
            Self::Uniform { low, high } => (low + (high - low) * random.rand_float()).min(high),
            Self::Normal { mean, deviation } => loop {
                // Rejection under the bell curve accepts two tries in five.
                let z = NORMAL_CUT * (2.0 * random.rand_float() - 1.0);
                if random.rand_float() < libm::expf(-0.5 * z * z) {
                    break mean + z * deviation;
                }
            },
            Self::Choice(ref choices) => {
                let mut left = random.rand_float() * choices.iter().map(|(_, weight)| weight).sum::<f32>();
                let chosen = choices.iter().find(|(_, weight)| {
                    left -= weight;
                    left < 0.0
                });
                chosen.map_or_else(|| self.greatest(), |&(value, _)| value)
            }
        }
    }
}
