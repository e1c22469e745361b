//! Regions that pour bodies into the world.

use std::collections::HashMap;

use oorandom::Rand32;
use serde::{Deserialize, Serialize};

use super::check_room;
use super::lattice::{Area, Lattice, ROUNDING};
use super::roster::Roster;
use super::template::Template;
use crate::{Body, Region, Result, Shape, World};

/// Keeps the count of cells within the generator's 32 bits.
const MOST_COLUMNS: u64 = u16::MAX as u64;
/// Cells tried in a step for each body that is due, since earlier bodies may still be in some.
const TRIES_PER_BODY: u64 = 8;
/// Within the world's limit on one call's queries.
const QUERIES_PER_BATCH: usize = 1 << 16;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Source {
    pub template: Template,
    lattice: Lattice,
    /// Bodies a second.
    rate: f32,
    /// Bodies still to pour, if the source ends.
    remaining: Option<u64>,
    /// Bodies that are due, with the fraction of the next one.
    backlog: f64,
    /// Bodies that fell due when the backlog was full.
    held_back: f64,
    random: (u64, u64),
}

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

    /// Adds the bodies that one step has made due, each in a cell of its own and clear of every solid body.
    pub fn pour(&mut self, world: &mut World, roster: &mut Roster) -> Result<()> {
        let due = self.fall_due(world.settings().get_dt());
        if due == 0 {
            return Ok(());
        }
        check_room(world.len(), due)?;
        let candidates = self.candidates((due * TRIES_PER_BODY).min(self.lattice.cells()));
        let mut obstacles = Vec::new();
        for batch in candidates.chunks(QUERIES_PER_BATCH) {
            obstacles.extend(world.overlaps(&batch.iter().map(outline).collect::<Vec<_>>())?);
        }
        let clear = candidates.into_iter().zip(obstacles).filter(|(_, found)| found.is_empty());
        let bodies: Vec<Body> = clear.map(|(body, _)| body).take(due as usize).collect();

        for (handle, body) in world.add_all(bodies.iter().copied())?.into_iter().zip(&bodies) {
            roster.enrol(handle, body);
        }
        self.backlog -= bodies.len() as f64;
        self.remaining = self.remaining.map(|remaining| remaining - bodies.len() as u64);
        Ok(())
    }

    /// The backlog holds one body a cell, so that a source that was blocked for long does not gush afterwards.
    fn fall_due(&mut self, dt: f32) -> u64 {
        let remaining = self.remaining.unwrap_or(u64::MAX) as f64;
        let owed = (self.backlog + f64::from(self.rate) * f64::from(dt)).min(remaining);
        self.backlog = owed.min(self.lattice.cells() as f64 + 1.0);
        self.held_back += owed - self.backlog;
        ((self.backlog + ROUNDING) as u64).min(self.lattice.cells())
    }

    /// Bodies in `count` different cells: the start of a Fisher-Yates shuffle that stores only what it has moved.
    fn candidates(&mut self, count: u64) -> Vec<Body> {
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

fn outline(body: &Body) -> Region {
    let region = match body.shape {
        Shape::Circle { radius } => Region::circle(body.position, radius),
        Shape::Rect { width, height } => Region::rect(body.position, glam::vec2(width, height)),
    };
    region.mask(body.mask)
}
