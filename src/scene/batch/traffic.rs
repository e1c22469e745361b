//! What leaves through the sinks and comes from the sources after a step. Their reads are queued right behind it.

use super::Batch;
use crate::scene::pouring::Pouring;
use crate::scene::sink;
use crate::scene::source::Source;
use crate::world::Crossing;
use crate::{Pending, Result};

/// The reads of a step whose sinks and sources have yet to act.
pub(super) struct Traffic {
    step: u64,
    crossings: Option<Pending<Vec<Crossing>>>,
    pouring: Pouring,
}

impl Traffic {
    fn is_under_way(&self) -> bool {
        self.crossings.as_ref().is_some_and(Pending::is_under_way) || self.pouring.is_under_way()
    }
}

fn sources_of(runs: &mut [super::Run]) -> Vec<&mut [Source]> {
    runs.iter_mut().map(|run| &mut run.sources[..]).collect()
}

impl Batch {
    pub(super) fn has_traffic(&self) -> bool {
        self.runs.iter().any(|run| !run.sources.is_empty() || !run.sinks.is_empty())
    }

    pub(in crate::scene) fn is_settled(&self) -> bool {
        self.traffic.is_none()
    }

    /// Queues one step and its reads.
    pub(super) fn begin_step(&mut self) -> Result<()> {
        self.step_world(1)?;
        let crossings = sink::request_crossings(&self.runs, &mut self.world)?;
        let pouring = Pouring::begin(sources_of(&mut self.runs), &mut self.world)?;
        if crossings.is_some() || !pouring.reads_nothing() {
            self.traffic = Some(Traffic { step: self.world.steps(), crossings, pouring });
        }
        Ok(())
    }

    /// Waits for the last step's reads, and lets the sinks and sources act.
    pub(in crate::scene) fn settle(&mut self) -> Result<()> {
        let Some(traffic) = self.traffic.take() else { return Ok(()) };
        let waited = self.world.wait();
        self.act_on(traffic, waited)
    }

    /// Lets them act if the reads have arrived, and returns whether none is left.
    pub(in crate::scene) fn try_settle(&mut self) -> Result<bool> {
        let polled = self.world.poll();
        match self.traffic.take_if(|traffic| polled.is_err() || !traffic.is_under_way()) {
            Some(traffic) => self.act_on(traffic, polled)?,
            None => polled?,
        }
        Ok(self.is_settled())
    }

    fn act_on(&mut self, Traffic { step, crossings, pouring }: Traffic, arrival: Result<()>) -> Result<()> {
        // Another call may already have returned the error that dropped the step.
        if arrival.is_err() || self.world.steps() < step {
            pouring.cancel(sources_of(&mut self.runs));
            return arrival;
        }
        let events = self.world.events_so_far()?;
        self.file_events(events);
        if let Some(mut pending) = crossings {
            let crossings = self.world.try_take(&mut pending)?.unwrap_or_default();
            let drained = sink::drained_bodies(&crossings, &mut self.runs, &self.world, &self.ids)?;
            self.remove_all(&drained)?;
        }
        for (world, poured) in (0..).zip(pouring.finish(sources_of(&mut self.runs), &mut self.world)?) {
            self.add_to(world, &poured)?;
        }
        Ok(())
    }
}
