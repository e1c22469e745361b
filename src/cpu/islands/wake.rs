//! Decides who sleeps through this step. An island wakes whole, and before pairs are sought, so that a blow meets
//! bodies that yield. Reads: optional states, history, joints. Rewrites: proxies, states.

use rayon::prelude::*;

use crate::cpu::arrays::{Arrays, CHUNK};
use crate::cpu::broad_phase::filter::{ends_of, stirs};
use crate::cpu::broad_phase::pairs::{self, Found, Purpose, Search};
use crate::layout::{ASLEEP, DISTURBED, NONE, PARTNER_INDEX, Params, RESTLESS, STATIC, WAKE_ALL};
use crate::space::{NO_SPIN, Vector};

/// Whether a sleeper, or something that it touches or hangs on, has been edited.
fn is_disturbed(params: &Params, arrays: &Arrays, slot: usize) -> bool {
    let Arrays { properties, history, joints, .. } = arrays;
    let restless = |slot: u32| slot != NONE && properties[slot as usize].flags & RESTLESS != 0;
    params.has(WAKE_ALL)
        || properties[slot].flags & (RESTLESS | ASLEEP | STATIC) != ASLEEP
        || history.of(slot).iter().any(|record| restless(record.partner & PARTNER_INDEX))
        || ends_of(joints, &properties[slot])
            .any(|(_, side, joint)| joint.broken == 0 && restless(joint.bodies[1 - side]))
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

pub(crate) fn wake(params: &Params, arrays: &mut Arrays, found: &mut Vec<Found>, search: Search) {
    arrays.census.take(&arrays.proxies);
    let (movers, awake) = (arrays.proxies.len(), arrays.census.awake_in(0, arrays.proxies.len()));
    let mut disturbed = Vec::new();
    if params.has(DISTURBED) {
        disturbed = slots_where(arrays, |slot, _| is_disturbed(params, arrays, slot));
    }
    if awake < movers && (params.has(DISTURBED) || (awake > 0 && arrays.proxies.iter().any(|proxy| stirs(proxy.flags))))
    {
        pairs::search_all(params, arrays, found, (search, Purpose::Waking), usize::MAX);
        disturbed.extend(found.iter().flat_map(|found| &found.disturbed));
    }
    for &slot in &disturbed {
        let island = arrays.optional_states[slot as usize].island;
        arrays.optional_states[island as usize - 1].woken_in.0 = params.job;
    }
    let is_woken = |island: u32| arrays.optional_states[island as usize - 1].woken_in.0 == params.job;
    arrays.woken = if disturbed.is_empty() { Vec::new() } else { slots_where(arrays, |_, island| is_woken(island)) };

    let Arrays { proxies, states, optional_states, woken, census, .. } = arrays;
    (&mut *proxies, states)
        .into_par_iter()
        .with_min_len(4 * CHUNK)
        .filter(|(own, _)| own.flags & ASLEEP != 0)
        .for_each(|(own, state)| {
            if !woken.is_empty()
                && optional_states[optional_states[own.slot as usize].island as usize - 1].woken_in.0 == params.job
            {
                own.flags &= !ASLEEP;
            } else {
                (own.acceleration, state.velocity) = (Vector::ZERO, Vector::ZERO);
                (own.angular_acceleration, state.omega) = (NO_SPIN, NO_SPIN);
            }
        });
    if !woken.is_empty() {
        census.take(proxies);
        arrays.kept = None;
    }
}
