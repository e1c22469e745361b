//! A ratio of two sums that changes slowly enough to be read.

use std::time::Duration;

use web_time::Instant;

const PERIOD: Duration = Duration::from_millis(500);

#[derive(Default)]
pub struct Meter {
    /// When the sums began, and the sums.
    open: Option<(Instant, f64, f64)>,
    closed: Option<f64>,
}

impl Meter {
    pub fn add(&mut self, amount: f64, per: f64) {
        let (since, amounts, pers) = self.open.get_or_insert((Instant::now(), 0.0, 0.0));
        (*amounts, *pers) = (*amounts + amount, *pers + per);
        if since.elapsed() >= PERIOD && *pers > 0.0 {
            self.closed = Some(*amounts / *pers);
            self.open = Some((Instant::now(), 0.0, 0.0));
        }
    }

    /// The ratio over the last whole period.
    pub fn settled(&self) -> Option<f64> {
        self.closed
    }

    /// That, or until there is one, the ratio so far.
    pub fn reading(&self) -> Option<f64> {
        self.closed.or(self.open.filter(|open| open.2 > 0.0).map(|(_, amounts, pers)| amounts / pers))
    }
}
