//! Force chains: a line from each grain's centre to each of its contacts, as wide as the normal force there.

use super::scale::Scale;
use crate::geometry::shortest;
use crate::scene::Simulation;
use crate::{Body, Result, Vector};

/// The widest line, as a share of a middling grain's diameter. In 3D there are many behind each other.
const WIDEST: f32 = if cfg!(dim3) { 0.3 } else { 0.5 };
/// It has this many pixels even where grains have fewer.
const LEAST_WIDEST: f32 = 2.0;
/// The share of the forces that lie within a scale that is fitted to them. The few others would make the rest thin.
const WITHIN_SCALE: f32 = 0.99;

/// From a grain's centre to one of its points of contact.
pub(super) struct Branch {
    pub ends: [Vector; 2],
    normal_force: f32,
}

/// The last step's branches that push, from the weakest to the strongest. `bodies` are the simulation's.
pub(super) fn branches(simulation: &mut Simulation, bodies: &[(u64, Body)]) -> Result<Vec<Branch>> {
    let (contacts, period) = (simulation.contacts()?, simulation.world().settings().get_periodic());
    let mut branches = Vec::new();
    for point in simulation.forces()? {
        // Of a pair's several contacts, the point's own is the one whose force it shares.
        let pair = (point.a, point.b);
        let from_pair = contacts[contacts.partition_point(|contact| (contact.a, contact.b) < pair)..].iter();
        let likeness = |force: Vector| force.normalize_or_zero().dot(point.force);
        let own = (from_pair.take_while(|contact| (contact.a, contact.b) == pair))
            .max_by(|one, other| likeness(one.force).total_cmp(&likeness(other.force)));
        let normal_force = own.map_or(0.0, |contact| contact.normal.dot(point.force));

        let places = [point.a, point.b].map(|id| bodies.binary_search_by_key(&id, |(id, _)| *id));
        for grain in places.into_iter().flatten().map(|place| &bodies[place].1) {
            if normal_force > 0.0 && !grain.is_wall() {
                let arm = shortest(point.position - grain.position, period);
                branches.push(Branch { ends: [grain.position, grain.position + arm], normal_force });
            }
        }
    }
    branches.sort_by(|one, other| one.normal_force.total_cmp(&other.normal_force));
    Ok(branches)
}

/// The top of a scale that suits these branches, if there are any.
pub(super) fn top_force(branches: &[Branch]) -> Option<f32> {
    let place = (WITHIN_SCALE * branches.len() as f32) as usize;
    branches.get(place).map(|branch| branch.normal_force).filter(|force| force.is_normal())
}

/// The branches of a picture, and how they look.
pub(super) struct Chains<'a> {
    pub branches: &'a [Branch],
    pub scale: Scale,
    pub grain_diameter: f32,
}

impl Chains<'_> {
    /// The widest line, in pixels.
    pub fn widest(&self, pixels_per_unit: f32) -> f32 {
        (WIDEST * self.grain_diameter * pixels_per_unit).max(LEAST_WIDEST)
    }

    /// Each branch above the scale's low end, with its share of the scale, and so of the ramp and of the widest line.
    pub fn lines(&self) -> impl Iterator<Item = ([Vector; 2], f32)> {
        let shares = self.branches.iter().map(|branch| (branch.ends, self.scale.share(branch.normal_force).min(1.0)));
        shares.filter(|(_, share)| *share > 0.0)
    }
}
