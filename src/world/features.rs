//! Sleep and the contact hook, and the bits that tell a backend which of its optional stages a job needs.

use std::sync::Arc;

use super::slots::live_ids;
use super::{Backend, Pending, World};
use crate::backend::{Read, Which};
use crate::layout::{
    DISTURBED, HAS_BOXES, HAS_COHESION, HAS_GENERIC_JOINTS, HAS_HOOK, HAS_HULLS, HAS_LINKS, HAS_LISTENERS,
    HAS_MATERIAL_PAIRS, HAS_OPTIONAL_STATE, HAS_ROLLING_FRICTION, HAS_ROTATION, HAS_SENSORS, HAS_STEERING,
    HAS_SURFACES, HERTZ, ISLANDS, LISTENS, SENSOR, SLEEPS, SURFACED, WAKE_ALL,
};
use crate::material::ContactValues;
use crate::{BodyId, ContactHook, Result};

/// What the host has to remember of sleep.
#[derive(Clone, Copy, Default)]
pub(super) struct Sleep {
    /// It has been on at some time, so the backend may have sleepers.
    pub used: bool,
    /// The next step wakes every body.
    pub wake_all: bool,
    /// The world has been restored and has taken no step, so a hook is the one that the snapshot could not hold.
    pub just_restored: bool,
}

impl World {
    /// Sets or removes the contact hook, from the next step on, and wakes every body. If the hook is refused, the one
    /// before it stays. A snapshot does not hold a hook, so setting one before a restored world's first step wakes
    /// nobody.
    pub fn set_contact_hook(&mut self, hook: Option<ContactHook>) -> Result<()> {
        let ready = if self.backend() == Backend::Gpu { ContactHook::for_gpu } else { ContactHook::for_cpu };
        self.hook = hook.map(ready).transpose()?.map(Arc::new);
        if !self.sleep.just_restored {
            self.wake_all();
        }
        Ok(())
    }

    /// Whether a body was asleep after the last step. For many bodies use [`sleepers`](Self::sleepers).
    pub fn is_asleep(&mut self, body: BodyId) -> Result<bool> {
        self.slots.get(body)?;
        let read = Read::OptionalStates(Which::One(body.slot()));
        self.now(|world| world.request(read, |answer, _| answer.optional_states.iter().any(|own| own.island != 0)))
    }

    /// The bodies that were asleep after the last step, in slot order.
    pub fn sleepers(&mut self) -> Result<Vec<BodyId>> {
        self.now(Self::request_sleepers)
    }

    /// Queues [`sleepers`](Self::sleepers).
    pub fn request_sleepers(&mut self) -> Result<Pending<Vec<BodyId>>> {
        let generations = Arc::clone(&self.slots.generations);
        self.request(Read::OptionalStates(Which::All), move |answer, _| {
            let sleeps =
                |id: &BodyId| answer.optional_states.get(id.slot()).is_some_and(|optional| optional.island != 0);
            live_ids(&generations).filter(sleeps).collect()
        })
    }

    pub(super) fn wake_all(&mut self) {
        self.sleep.wake_all = self.sleep.used && !self.settings.is_hertz();
    }

    /// `Params::features`.
    pub(super) fn features(&self) -> u32 {
        let (seen, Sleep { used, wake_all, .. }) = (self.host_copy.flags_seen, self.sleep);
        let (links, surfaces) = (!self.links.all.is_empty(), seen & SURFACED != 0);
        let (census, hertz, pairs) = (&self.slots.census, self.settings.is_hertz(), &self.settings.pairs);
        let some_pair = |has: fn(&ContactValues) -> bool| pairs.iter().any(|pair| has(&pair.values));
        // Hertz's law looks pairs up by itself, unless their surfaces are decided anyway.
        let decides_pairs = !pairs.is_empty() && (!hertz || census.surfaced > 0 || self.hook.is_some());
        let features = [
            (HAS_LINKS, links),
            (HAS_GENERIC_JOINTS, !self.links.generic.is_empty()),
            (HAS_STEERING, self.host_copy.has_steered),
            (HAS_HULLS, census.with_hulls > 0 || (cfg!(dim3) && self.host_copy.moving_boxes > 0)),
            (HAS_SURFACES, surfaces || decides_pairs),
            (HAS_MATERIAL_PAIRS, decides_pairs),
            (HAS_COHESION, census.cohesive > 0 || some_pair(|values| values.cohesion > Some(0.0))),
            (HERTZ, hertz),
            (HAS_HOOK, self.hook.is_some()),
            (HAS_SENSORS, seen & SENSOR != 0),
            (HAS_LISTENERS, seen & LISTENS != 0 || self.listening_to_all),
            (HAS_OPTIONAL_STATE, links || surfaces || used),
            (SLEEPS, self.settings.sleep || wake_all),
            (DISTURBED, !self.slots.edited.is_empty() || wake_all),
            (WAKE_ALL, wake_all),
            (HAS_BOXES, self.host_copy.moving_boxes > 0),
            (
                HAS_ROLLING_FRICTION,
                census.rolling > 0 || some_pair(|values| values.rolling_friction.iter().any(Option::is_some)),
            ),
            (ISLANDS, self.settings.islands && !hertz),
            (HAS_ROTATION, census.turned > 0 || (self.settings.rotation && census.free > 0)),
        ];
        features.iter().fold(0, |features, &(bit, set)| features | (bit * u32::from(set)))
    }
}
