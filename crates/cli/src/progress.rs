//! How far a run has come, and the time left: a bar on a terminal, and otherwise a plain line now and then.

use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};

use crate::console;

/// Between the lines of a log. A shorter run writes none.
const LOG_INTERVAL: Duration = Duration::from_secs(30);

pub struct Progress {
    bar: ProgressBar,
    log: Log,
}

impl Progress {
    pub fn new(steps: u64) -> Result<Self> {
        let style = ProgressStyle::with_template("{wide_bar} step {pos} of {len}, {eta} left")?;
        let bar = ProgressBar::new(steps).with_style(style).with_finish(ProgressFinish::AndClear);
        Ok(Self { bar, log: Log { steps, last_line: (Instant::now(), 0) } })
    }

    pub fn show(&mut self, taken: u64) {
        if !self.bar.is_hidden() {
            self.bar.set_position(taken);
        } else if let Some(line) = self.log.line(Instant::now(), taken) {
            console::note(line);
        }
    }
}

struct Log {
    steps: u64,
    /// Its time, and the steps that had been taken.
    last_line: (Instant, u64),
}

impl Log {
    /// The time left goes by the pace since the last line, since a world slows as it fills and speeds up as it drains.
    fn line(&mut self, now: Instant, taken: u64) -> Option<String> {
        let (since, before) = self.last_line;
        if now - since < LOG_INTERVAL || taken == before || taken == self.steps {
            return None;
        }
        self.last_line = (now, taken);
        let seconds = (now - since).as_secs_f64() * (self.steps - taken) as f64 / (taken - before) as f64;
        // An endless run's time would overflow a `Duration`.
        let left = HumanDuration(Duration::from_secs((seconds as u32).into()));
        Some(format!("step {taken} of {}, {left} left", self.steps))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn log_is_silent_at_first_and_then_follows_the_latest_pace() {
        let start = Instant::now();
        let mut log = Log { steps: 1000, last_line: (start, 0) };
        let mut at = |seconds, taken| log.line(start + Duration::from_secs(seconds), taken);
        assert_eq!(at(29, 90), None);
        assert_eq!(at(30, 200).unwrap(), "step 200 of 1000, 2 minutes left");
        assert_eq!(at(50, 210), None);
        assert_eq!(at(60, 220).unwrap(), "step 220 of 1000, 20 minutes left");
        assert_eq!(at(99, 1000), None);
    }
}
