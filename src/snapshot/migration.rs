//! Opens formats 1 and 2, which have no sections. Format 1 is the base alone, and format 2 goes on with the rest of its
//! parts in a row.

use serde::Deserialize;

use super::Snapshot;
use super::base::Base;
use super::links::{Links, StoredLink};
use super::options::{BodyOptions, Options};
use super::rotation::Rotation;
use super::sections::{BySlot, by_slot};
use super::sleep::{Sleep, SlotSleep};
use super::solver::{ContactLoads, Solver};
use crate::Settings;
use crate::layout::CachedContact;

#[derive(Default, Deserialize)]
struct RestOfFormat2 {
    sleep: bool,
    wake_all: bool,
    slots: BySlot<(BodyOptions, SlotSleep)>,
    links: Links,
}

pub(super) fn open_format_1(content: &[u8]) -> postcard::Result<Snapshot> {
    postcard::from_bytes(content).map(|base| migrated(base, RestOfFormat2::default()))
}

pub(super) fn open_format_2(content: &[u8]) -> postcard::Result<Snapshot> {
    postcard::from_bytes(content).map(|(base, rest)| migrated(base, rest))
}

fn migrated(base: Base, RestOfFormat2 { sleep, wake_all, slots, mut links }: RestOfFormat2) -> Snapshot {
    links.all.iter_mut().for_each(StoredLink::migrate_from_format_2);
    let options = Options(by_slot(slots.iter().map(|(slot, (options, _))| (*slot, options.clone()))));
    let slots = by_slot(slots.into_iter().map(|(slot, (_, sleep))| (slot, sleep)));
    let Settings { passes, islands, dt, .. } = base.settings.open();
    let solver = Solver { passes, islands, stepped_dt: dt, contacts: base.contacts().map(steady_loads).collect() };
    Snapshot {
        base,
        options,
        sleep: Sleep { enabled: sleep, wake_all, slots },
        links,
        rotation: Rotation::default(),
        solver,
        joints: Default::default(),
        steerings: Default::default(),
        shapes: Default::default(),
        materials: Default::default(),
    }
}

/// These formats have only a contact's last substep. It is taken to have been so for long, or the solver would cut the
/// whole load as an overshoot, and a pile would drop.
fn steady_loads(contact: CachedContact) -> ContactLoads {
    let friction_impulse = contact.total_impulse * (contact.tangent_load[0] / contact.normal_load);
    let friction_impulse = [if friction_impulse.is_finite() { friction_impulse } else { 0.0 }];
    ContactLoads { mean_load: contact.normal_load, friction_impulse, ..ContactLoads::default() }
}
