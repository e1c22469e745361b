//! Advice about the worlds of a [`Batch`].

use super::{Batch, Run};
use crate::scene::sweep::Seeding;
use crate::{Backend, World};

/// Blocked sources that get a warning each, and worlds likewise. The rest share one.
const MOST_WARNINGS: usize = 5;

impl Run {
    fn warnings(&self) -> Vec<String> {
        let mut blocked = (1..).zip(&self.sources).filter(|(_, source)| source.held_back() > 0);
        let mut warnings = Vec::from_iter(blocked.by_ref().take(MOST_WARNINGS).map(|(number, source)| {
            format!(
                "source {number} fell {} bodies behind its rate, for want of room; \
                 enlarge its region, lower its rate or give its bodies more speed",
                source.held_back()
            )
        }));
        let others = blocked.count();
        warnings.extend((others > 0).then(|| format!("{others} more of the sources fell behind too")));
        warnings.extend(self.schedule.warning());
        warnings
    }
}

impl Batch {
    /// Those of [`World::warnings`], with bodies named by their ids, and some for sources that could not keep their rates.
    /// Among several worlds, the first kind are for the start of the one with the strongest gravity.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings =
            if let [run] = &self.runs[..] { [self.of_bodies(), run.warnings()].concat() } else { self.of_several() };
        if self.scenes.iter().any(|scene| matches!(scene.seeding, Seeding::InVain)) {
            warnings.push(
                "the seeds change nothing, since only a scene file's [[fill]] and [[source]] have any".to_owned(),
            );
        }
        warnings
    }

    fn of_bodies(&self) -> Vec<String> {
        self.world.warnings_with_names(&|body| format!("body {}", self.ids.entry(body).map_or(0, |entry| entry.id)))
    }

    fn of_several(&self) -> Vec<String> {
        let named = |(world, warnings): (usize, Vec<String>)| {
            warnings.into_iter().map(move |warning| format!("in world {world}, {warning}"))
        };
        let pull = |&world: &usize| self.scenes[world].settings.get_gravity().length().to_bits();
        let strongest = (0..self.scenes.len()).rev().max_by_key(pull).unwrap_or(0);
        let alone = Self::of_checked(&self.scenes[strongest..=strongest], World::builder().backend(Backend::Cpu));
        let mut warnings = Vec::from_iter(self.world.fallback().map(str::to_owned));
        warnings
            .extend(named((strongest, alone.map_or_else(|error| vec![error.to_string()], |alone| alone.of_bodies()))));

        let mut troubled = self.runs.iter().map(Run::warnings).enumerate().filter(|(_, found)| !found.is_empty());
        warnings.extend(troubled.by_ref().take(MOST_WARNINGS).flat_map(named));
        let others = troubled.count();
        warnings.extend((others > 0).then(|| format!("{others} more of the worlds have such warnings too")));
        warnings
    }
}
