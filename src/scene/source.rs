//! Regions that pour bodies into the world.

use std::collections::HashMap;

use oorandom::Rand32;

use super::lattice::{Area, Lattice, ROUNDING};
use super::template::Template;
use crate::{Body, Result};

/// Keeps the count of cells within the generator's 32 bits.
const MOST_COLUMNS: u64 = if cfg!(dim3) { 1625 } else { u16::MAX as u64 };
/// Cells tried in a step for each body that is due, since earlier bodies may still be in some.
const TRIES_PER_BODY: u64 = 8;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Source {
    pub template: Template,
    pub lattice: Lattice,
    /// Bodies a second.
    pub rate: f32,
    /// Bodies still to pour, if the source ends.
    pub remaining: Option<u64>,
    /// Bodies that are due, with the fraction of the next one.
    pub backlog: f64,
    /// Bodies that fell due when the backlog was full.
    pub held_back: f64,
    pub random: (u64, u64),
}

/// What a step changes of a source before it pours.
pub(super) struct Progress(f64, f64, (u64, u64));

impl Source {
    pub fn new(template: Template, area: Area, rate: f32, count: Option<u64>, seed: u64) -> Result<Self> {
        let lattice = Lattice::roomy(area, template.largest())?.coarsened(MOST_COLUMNS);
        let random = Rand32::new(seed).state();
        Ok(Self { template, lattice, rate, remaining: count, backlog: 0.0, held_back: 0.0, random })
    }

    /// How many bodies the source is behind its rate for good, because its region was taken.
    pub fn held_back(&self) -> u64 {
        self.held_back as u64
    }

    pub fn progress(&self) -> Progress {
        Progress(self.backlog, self.held_back, self.random)
    }

    pub fn go_back_to(&mut self, progress: Progress) {
        Progress(self.backlog, self.held_back, self.random) = progress;
    }

    /// Lets a step pass, and returns how many bodies are due. The backlog holds one body a cell, so that a source that
    /// was blocked for long does not gush afterwards.
    pub fn fall_due(&mut self, dt: f32) -> u64 {
        let remaining = self.remaining.unwrap_or(u64::MAX) as f64;
        let owed = (self.backlog + f64::from(self.rate) * f64::from(dt)).min(remaining);
        self.backlog = owed.min(self.lattice.cells() as f64 + 1.0);
        // It cannot fall behind by more bodies than it has left.
        self.held_back += (owed.min(remaining - self.held_back) - self.backlog).max(0.0);
        ((self.backlog + ROUNDING) as u64).min(self.lattice.cells())
    }

    pub fn count_poured(&mut self, bodies: u64) {
        self.backlog -= bodies as f64;
        self.remaining = self.remaining.map(|remaining| remaining - bodies);
    }

    /// Bodies from which to pick the `due` that have room, each in a different cell. This is the start of a
    /// Fisher-Yates shuffle that stores only what it has moved.
    pub fn candidates(&mut self, due: u64) -> Vec<Body> {
        let count = (due * TRIES_PER_BODY).min(self.lattice.cells());
        let mut random = Rand32::from_state(self.random);
        let mut moved = HashMap::new();
        let draw = |index: u32| {
            let pick = random.rand_range(index..self.lattice.cells() as u32);
            let displaced = moved.get(&index).copied().unwrap_or(index);
            let cell = moved.insert(pick, displaced).unwrap_or(pick);
            self.template.draw(self.lattice.cell(cell.into()), &mut random)
        };
        let bodies = (0..count as u32).map(draw).collect();
        self.random = random.state();
        bodies
    }
}
