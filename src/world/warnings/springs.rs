//! Finds springs that are stiffer than the substep allows, which the solver softens.

use std::f32::consts::TAU;

use super::{Names, shorter_substep};
use crate::dynamics::Connection;
use crate::tuning::SPRING_LIMIT;
use crate::{Anchor, Kind, Link, LinkKind, World};

impl World {
    pub(super) fn spring_warning(&self, name: Names<'_>) -> Option<String> {
        // The solver of generic joints takes a spring of any stiffness.
        let between_centres = self.links().filter(|(id, _)| !self.links.generic.contains(&id.slot));
        let mut softened = between_centres.filter_map(|(_, link)| {
            let LinkKind::Spring { frequency, .. } = link.kind else { return None };
            self.highest_frequency(link)
                .filter(|&highest| frequency > highest)
                .map(|highest| (link, frequency, highest))
        });
        let first = softened.next()?;
        let ((link, frequency, highest), others) = softened.fold((first, 0), |(worst, others), next| {
            (if next.1 / next.2 > worst.1 / worst.2 { next } else { worst }, others + 1)
        });
        let b = match link.b {
            Anchor::Body(b) => name(b),
            Anchor::Point(point) => point.to_string(),
        };
        let others = if others > 0 { format!(" (and {others} more)") } else { String::new() };
        Some(format!(
            "the spring from {} to {b}{others} is too stiff for the substep: it acts as one of {highest:.1} Hz, \
             not {frequency} Hz; try {}, or a rod",
            name(link.a),
            shorter_substep(&self.settings, frequency / highest)
        ))
    }

    /// Each dynamic body's mass is divided among its links. `None` if neither body is dynamic.
    fn highest_frequency(&self, link: &Link) -> Option<f32> {
        let ends = Connection::Link(*link)
            .bodies()
            .map(|(_, id)| &self.slots.all[id.slot()])
            .filter(|end| end.body.get_kind() == Kind::Dynamic);
        let inverses = ends.map(|end| (1.0 / end.body.get_mass(), end.links as f32 / end.body.get_mass()));
        let (inv_mass, inv_share) = inverses.reduce(|a, b| (a.0 + b.0, a.1 + b.1))?;
        Some((SPRING_LIMIT * inv_mass / inv_share).sqrt() / (TAU * self.settings.substep()))
    }
}
