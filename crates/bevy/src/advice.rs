//! Logs the world's warnings as a level is built.

use std::collections::HashSet;

use bevy_ecs::prelude::*;

use crate::{Link, Simulation};

#[derive(Default)]
pub(crate) struct Advised {
    /// The fewest bodies and links that there have been since the last look.
    size: usize,
    logged: HashSet<String>,
}

impl Advised {
    /// A look costs as much as the world is large, so there is one only when that has doubled.
    fn is_due(&mut self, size: usize) -> bool {
        let due = size > 0 && size >= 2 * self.size;
        self.size = if due { size } else { size.min(self.size) };
        due
    }
}

pub(crate) fn log_warnings(simulation: Res<Simulation>, links: Query<(), With<Link>>, mut advised: Local<Advised>) {
    if !advised.is_due(simulation.world.len() + links.iter().len()) {
        return;
    }
    let warnings = simulation.warnings();
    // The start has said why a GPU was passed over.
    let is_new =
        |warning: &&String| !advised.logged.contains(*warning) && simulation.world.fallback() != Some(warning.as_str());
    warnings.iter().filter(is_new).for_each(|warning| log::warn!("{warning}"));
    advised.logged = warnings.into_iter().collect();
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_look_is_due_when_the_world_has_doubled_also_after_a_level_is_cleared() {
        let mut advised = Advised::default();
        let looks = [0, 10, 10, 19, 20, 39, 3, 5, 30].into_iter().filter(|&size| advised.is_due(size));
        assert_eq!(looks.collect::<Vec<_>>(), [10, 20, 30]);
    }
}
