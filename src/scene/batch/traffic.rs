//! What leaves through the sinks and comes from the sources after a step. Their reads are queued right behind it.

use super::Batch;
use crate::scene::pouring::Pouring;
use crate::scene::sink;
use crate::scene::source::Source;
use crate::world::Crossing;
use crate::{Pending, Result};

/// A step that may yet be dropped, or whose sinks and sources have yet to act.
pub(super) struct Traffic {
    step: u64,
    crossings: Option<Pending<Vec<Crossing>>>,
    pouring: Pouring,
}

impl Traffic {
    /// Whether it reads nothing, so that the next step can follow at once.
    fn is_quiet(&self) -> bool {
        self.crossings.is_none() && self.pouring.reads_nothing()
    }

    fn is_under_way(&self) -> bool {
        self.crossings.as_ref().is_some_and(Pending::is_under_way) || self.pouring.is_under_way()
    }
}

fn sources_of(runs: &mut [super::Run]) -> Vec<&mut [Source]> {
    runs.iter_mut().map(|run| &mut run.sources[..]).collect()
}

impl Batch {
    pub(in crate::scene) fn has_traffic(&self) -> bool {
        self.runs.iter().any(|run| !run.sources.is_empty() || !run.sinks.is_empty())
    }

    pub(in crate::scene) fn is_settled(&self) -> bool {
        self.traffic.back().is_none_or(Traffic::is_quiet)
    }

    /// Queues one step and its reads.
    pub(super) fn begin_step(&mut self) -> Result<()> {
        self.step_world(1)?;
        let crossings = sink::request_crossings(&self.runs, &mut self.world)?;
        let pouring = Pouring::begin(sources_of(&mut self.runs), &mut self.world)?;
        self.traffic.push_back(Traffic { step: self.world.steps(), crossings, pouring });
        self.follow_world();
        Ok(())
    }

    /// Waits for the last step's reads, and lets the sinks and sources act.
    pub(in crate::scene) fn settle(&mut self) -> Result<()> {
        if !self.is_settled() {
            self.world.wait()?;
        }
        self.act()
    }

    /// Lets them act if the reads have arrived, and returns whether none is left.
    pub(in crate::scene) fn try_settle(&mut self) -> Result<bool> {
        self.world.poll()?;
        self.act().map(|()| self.is_settled())
    }

    /// Takes the sources back through the steps that an error has dropped, and forgets the quiet ones that have run.
    fn follow_world(&mut self) {
        while let Some(dropped) = self.traffic.pop_back_if(|traffic| traffic.step > self.world.steps()) {
            dropped.pouring.cancel(sources_of(&mut self.runs));
        }
        let has_run = |traffic: &mut Traffic| traffic.is_quiet() && traffic.step <= self.world.steps_so_far();
        while self.traffic.pop_front_if(has_run).is_some() {}
    }

    fn act(&mut self) -> Result<()> {
        self.follow_world();
        let has_arrived = |traffic: &mut Traffic| !traffic.is_quiet() && !traffic.is_under_way();
        let Some(Traffic { crossings, mut pouring, .. }) = self.traffic.pop_back_if(has_arrived) else { return Ok(()) };
        match self.drain(crossings).and_then(|()| pouring.finish(sources_of(&mut self.runs), &mut self.world)) {
            Ok(poured) => (0..).zip(poured).try_for_each(|(world, poured)| self.add_to(world, &poured).map(drop)),
            Err(error) => {
                pouring.cancel(sources_of(&mut self.runs));
                Err(error)
            }
        }
    }

    fn drain(&mut self, crossings: Option<Pending<Vec<Crossing>>>) -> Result<()> {
        let events = self.world.events_so_far()?;
        self.file_events(events);
        let Some(mut pending) = crossings else { return Ok(()) };
        let crossings = self.world.try_take(&mut pending)?.unwrap_or_default();
        let drained = sink::drained_bodies(&crossings, &mut self.runs, &self.world, &self.ids)?;
        self.remove_all(&drained)
    }
}
