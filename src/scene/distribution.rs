//! Seeded random values. The generator is PCG32 and the arithmetic is portable, so a seed gives the same values on
//! every platform. Users' scenes depend on that: never change what is drawn, or in what order.

use oorandom::Rand32;

/// A normal distribution is cut off this many deviations from its mean, so that there is a largest body.
const NORMAL_CUT: f32 = 3.0;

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
