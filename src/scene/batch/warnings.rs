//! Advice about the worlds of a [`Batch`].

use std::collections::BTreeSet;

use super::{Batch, Run};
use crate::scene::Scene;
use crate::{Backend, Body, Kind, Result, World};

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

fn in_world(world: usize, warnings: impl IntoIterator<Item = String>) -> impl Iterator<Item = String> {
    warnings.into_iter().map(move |warning| format!("in world {world}, {warning}"))
}

/// The first worlds with the least and the greatest gravity, and likewise of each value of their first grains.
fn extremes(scenes: &[Scene]) -> BTreeSet<usize> {
    let values = |scene: &Scene| {
        let mut bodies = scene.bodies.iter().chain(scene.sources.iter().map(|source| &source.template.body));
        let of = |body: &Body| [body.restitution, body.cohesion, body.youngs_modulus.unwrap_or(0.0), body.friction];
        let [a, b, c, d] = bodies.find(|body| body.get_kind() == Kind::Dynamic).map(of).unwrap_or_default();
        // None is negative, so they order as their bits do.
        [a, b, c, d, scene.settings.get_gravity().length()].map(f32::to_bits)
    };
    let (all, worlds) = (Vec::from_iter(scenes.iter().map(values)), 0..scenes.len());
    let ends = |k: usize| {
        [worlds.clone().min_by_key(|&world| all[world][k]), worlds.clone().rev().max_by_key(|&world| all[world][k])]
    };
    (0..all[0].len()).flat_map(ends).flatten().collect()
}

impl Batch {
    /// Those of [`World::warnings`], with bodies named by their ids, and some for sources that could not keep their rates.
    /// Among several worlds, the first kind are for the starts of those with the least and the greatest of
    /// each value that a sweep sets.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings =
            if let [run] = &self.runs[..] { [self.of_bodies(), run.warnings()].concat() } else { self.of_several() };
        warnings.extend(self.scenes.iter().take(1).flat_map(|scene| scene.advice.iter().cloned()));
        warnings
    }

    fn of_bodies(&self) -> Vec<String> {
        self.world.warnings_with_names(&|body| format!("body {}", self.ids.entry(body).map_or(0, |entry| entry.id)))
    }

    fn at_start(&self) -> Result<Vec<String>> {
        let (mut warnings, mut seen, mut may_need_passes) = (Vec::new(), BTreeSet::new(), false);
        for world in extremes(&self.scenes) {
            let alone = Self::of_checked(&self.scenes[world..=world], World::builder().backend(Backend::Cpu))?;
            warnings
                .extend(in_world(world, alone.of_bodies().into_iter().filter(|warning| seen.insert(warning.clone()))));
            may_need_passes |= Self::most_substeps_and_passes(&self.scenes[world])?.1 > 1;
        }
        let (settings, has_traffic) =
            (self.world.settings(), |run: &Run| !run.sources.is_empty() || !run.sinks.is_empty());
        if may_need_passes && settings.passes.is_none() && !settings.is_hertz() && self.runs.iter().any(has_traffic) {
            warnings.push(
                "the worlds share their passes, which follow the bodies that come and go in any of them; \
                 give passes, for each to have the bits of its solo run"
                    .to_owned(),
            );
        }
        Ok(warnings)
    }

    fn of_several(&self) -> Vec<String> {
        let mut warnings = Vec::from_iter(self.world.fallback().map(str::to_owned));
        let at_start =
            || self.at_start().unwrap_or_else(|error| vec![format!("the worlds could not be examined: {error}")]);
        warnings.extend_from_slice(self.warnings_at_start.get_or_init(at_start));

        let mut troubled = self.runs.iter().map(Run::warnings).enumerate().filter(|(_, found)| !found.is_empty());
        warnings.extend(troubled.by_ref().take(MOST_WARNINGS).flat_map(|(world, found)| in_world(world, found)));
        let others = troubled.count();
        warnings.extend((others > 0).then(|| format!("{others} more of the worlds have such warnings too")));
        warnings
    }
}
