//! Decides who sleeps through this step. An island wakes whole, and before pairs are sought, so that a blow meets
//! bodies that yield. Reads: extras, history, ties. Rewrites: proxies, states.

use glam::Vec2;
use rayon::prelude::*;

use super::links::ends_of;
use super::pairs::{self, Purpose};
use super::roles::stirs;
use super::{Arrays, CHUNK};
use crate::layout::{ASLEEP, DISTURBED, NONE, PARTNER_INDEX, Params, Proxy, RESTLESS, STATIC, WAKE_ALL};

/// The number of movers before each index that are not asleep. It is empty in a world that does not sleep.
#[derive(Default)]
pub(crate) struct Census(Vec<u32>);

impl Census {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    fn take(&mut self, proxies: &[Proxy]) {
        let mut awake = 0;
        self.0.clear();
        self.0.push(0);
        self.0.extend(proxies.iter().map(|proxy| {
            awake += u32::from(proxy.flags & ASLEEP == 0);
            awake
        }));
    }

    /// How many of the movers `begin..end`, modulo their number, are awake.
    #[inline(always)]
    pub fn awake_in(&self, begin: usize, end: usize) -> usize {
        let Some(&all) = self.0.last() else { return end - begin };
        let before_end = self.0.get(end).copied().unwrap_or_else(|| all + self.0[end + 1 - self.0.len()]);
        (before_end - self.0[begin]) as usize
    }

    #[inline(always)]
    pub fn is_asleep(&self, index: usize) -> bool {
        self.awake_in(index, index + 1) == 0
    }
}

/// Whether a sleeper, or something that it touches or hangs on, has been edited.
fn is_disturbed(params: &Params, arrays: &Arrays, slot: usize) -> bool {
    let Arrays { properties, history, joints, .. } = arrays;
    let restless = |slot: u32| slot != NONE && properties[slot as usize].flags & RESTLESS != 0;
    params.has(WAKE_ALL)
        || properties[slot].flags & (RESTLESS | ASLEEP | STATIC) != ASLEEP
        || history.of(slot).iter().any(|record| restless(record.partner & PARTNER_INDEX))
        || ends_of(joints, &properties[slot]).any(|(_, side, tie)| tie.broken == 0 && restless(tie.bodies[1 - side]))
}

fn slots_where(arrays: &Arrays, test: impl Fn(usize, u32) -> bool + Sync) -> Vec<u32> {
    let sleepers = arrays
        .optional_states
        .par_iter()
        .with_min_len(4 * CHUNK)
        .enumerate()
        .filter(|(_, optional)| optional.island != 0);
    sleepers.filter(|(slot, optional)| test(*slot, optional.island)).map(|(slot, _)| slot as u32).collect()
}

pub(crate) fn wake(params: &Params, arrays: &mut Arrays) {
    arrays.census.take(&arrays.proxies);
    let (movers, awake) = (arrays.proxies.len(), arrays.census.awake_in(0, arrays.proxies.len()));
    let mut roused = Vec::new();
    if params.has(DISTURBED) {
        roused = slots_where(arrays, |slot, _| is_disturbed(params, arrays, slot));
    }
    if awake < movers && (params.has(DISTURBED) || (awake > 0 && arrays.proxies.iter().any(|proxy| stirs(proxy.flags))))
    {
        pairs::search_all(params, arrays, Purpose::Rousing, usize::MAX);
        roused.extend(arrays.found.iter().flat_map(|found| &found.roused));
    }
    for &slot in &roused {
        let island = arrays.optional_states[slot as usize].island;
        arrays.optional_states[island as usize - 1].roused.0 = params.job;
    }
    let is_roused = |island: u32| arrays.optional_states[island as usize - 1].roused.0 == params.job;
    arrays.woken = if roused.is_empty() { Vec::new() } else { slots_where(arrays, |_, island| is_roused(island)) };

    let Arrays { proxies, states, optional_states, woken, census, .. } = arrays;
    (&mut *proxies, states)
        .into_par_iter()
        .with_min_len(4 * CHUNK)
        .filter(|(own, _)| own.flags & ASLEEP != 0)
        .for_each(|(own, state)| {
            if !woken.is_empty()
                && optional_states[optional_states[own.slot as usize].island as usize - 1].roused.0 == params.job
            {
                own.flags &= !ASLEEP;
            } else {
                (own.acceleration, state.velocity) = (Vec2::ZERO, Vec2::ZERO);
            }
        });
    if !woken.is_empty() {
        census.take(proxies);
        arrays.kept = None;
    }
}
