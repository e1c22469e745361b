//! Fits fixed steps to the clock, and drops the time that cannot be made up.

use web_time::Instant;

use crate::meter::Meter;

/// Seconds of stepping that a frame may always hold: enough to catch up, and too little to make input lag.
const BUDGET: f64 = 1.0 / 30.0;
const MOST_STEPS: f64 = 256.0;
/// Seconds for which steps stay owed while earlier ones are unfinished.
const LONGEST_DEBT: f64 = 0.1;

/// The most steps that a turn should take, given the seconds that one takes and those that the frame leaves anyway.
pub fn affordable(step_time: Option<f64>, spare: f64) -> u32 {
    step_time.map_or(1.0, |time| (BUDGET.max(spare) / time).min(MOST_STEPS)).max(1.0) as u32
}

#[derive(Default)]
pub struct Pace {
    last_turn: Option<Instant>,
    /// Steps that are due, with the fraction of the next.
    due: f64,
    rate: Meter,
}

impl Pace {
    /// Returns the number of steps to take now, which is at most `most`.
    pub fn play(&mut self, dt: f32, most: u32) -> u32 {
        let now = Instant::now();
        let elapsed = self.last_turn.replace(now).map_or(0.0, |last| (now - last).as_secs_f64());
        self.spend(elapsed, dt.into(), most)
    }

    fn spend(&mut self, elapsed: f64, dt: f64, most: u32) -> u32 {
        self.due += elapsed / dt;
        let steps = (self.due as u32).min(most);
        let kept = if steps == 0 { 1.0 + LONGEST_DEBT / dt } else { 1.0 };
        self.due = (self.due - f64::from(steps)).min(kept);
        self.rate.add(f64::from(steps) * dt, elapsed);
        steps
    }

    /// Stops the clock on the last step's positions, until the next `play`.
    pub fn stop(&mut self) {
        *self = Self { due: 1.0, ..Self::default() };
    }

    pub fn alpha(&self) -> f32 {
        self.due.min(1.0) as f32
    }

    pub fn rate(&self) -> Option<f64> {
        self.rate.settled()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steps_follow_the_clock_at_any_frame_rate() {
        for frames in [24, 60, 144] {
            let mut pace = Pace::default();
            let steps: u32 = (0..frames).map(|_| pace.spend(1.001 / f64::from(frames), 1.0 / 60.0, 8)).sum();
            assert_eq!(steps, 60);
        }
    }

    #[test]
    fn slow_steps_come_one_at_a_time_and_leave_no_debt() {
        let mut pace = Pace::default();
        assert_eq!(pace.spend(5.0, 1.0 / 60.0, affordable(Some(0.5), 0.0)), 1);
        assert_eq!(pace.alpha(), 1.0);
        assert_eq!(pace.spend(0.0, 1.0 / 60.0, 100), 1);
    }
}
