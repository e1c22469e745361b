//! Gives each mover a list of its pairs, in order of partner slot, so that sums do not depend on the grid or on
//! thread timing. Reads: pairs. Writes: each proxy's list, entries.

use rayon::prelude::*;

use super::{Arrays, CHUNK};
use crate::layout::{ENTRY_FIXED, ENTRY_INDEX, ENTRY_STATIC, Entry, Proxy};

#[inline]
pub(crate) fn partner_slot(proxies: &[Proxy], partner: u32) -> u32 {
    if partner & ENTRY_STATIC != 0 { partner & ENTRY_INDEX } else { proxies[(partner & ENTRY_INDEX) as usize].slot }
}

/// The entries of consecutive movers.
pub(crate) struct Lists<'a> {
    /// Index of the first mover.
    pub start: usize,
    pub proxies: &'a [Proxy],
    pub entries: &'a mut [Entry],
}

impl Lists<'_> {
    /// Each mover's index, proxy and list.
    #[inline]
    pub fn iter(&mut self) -> impl Iterator<Item = (usize, &Proxy, &mut [Entry])> {
        let mut rest = &mut *self.entries;
        (self.start..).zip(self.proxies).map(move |(index, proxy)| {
            let (list, after) = std::mem::take(&mut rest).split_at_mut(proxy.count as usize);
            rest = after;
            (index, proxy, list)
        })
    }
}

/// Cuts the entries into one piece for each `CHUNK` of movers.
pub(crate) fn in_chunks<'a>(proxies: &'a [Proxy], mut entries: &'a mut [Entry]) -> Vec<Lists<'a>> {
    (proxies.chunks(CHUNK).enumerate())
        .map(|(chunk, proxies)| {
            let last = &proxies[proxies.len() - 1];
            let length = (last.first + last.count - proxies[0].first) as usize;
            let (own, rest) = std::mem::take(&mut entries).split_at_mut(length);
            entries = rest;
            Lists { start: chunk * CHUNK, proxies, entries: own }
        })
        .collect()
}

pub(crate) fn build_lists(arrays: &mut Arrays) {
    let Arrays { pairs, proxies, entries, cursors, .. } = arrays;
    cursors.clear();
    cursors.resize(proxies.len(), 0);
    for pair in pairs.iter().flatten() {
        cursors[pair.owner as usize] += 1;
        if pair.partner & ENTRY_FIXED == 0 {
            cursors[pair.partner as usize] += 1;
        }
    }
    let mut total = 0;
    for (proxy, cursor) in proxies.iter_mut().zip(cursors.iter_mut()) {
        (proxy.first, proxy.count) = (total, *cursor);
        *cursor = total;
        total += proxy.count;
    }
    super::resize_with_slack(entries, total as usize);
    let mut add = |index: u32, partner: u32| {
        entries[cursors[index as usize] as usize].partner = partner;
        cursors[index as usize] += 1;
    };
    for pair in pairs.iter().flatten() {
        add(pair.owner, pair.partner);
        if pair.partner & ENTRY_FIXED == 0 {
            add(pair.partner, pair.owner);
        }
    }
    in_chunks(proxies, entries).into_par_iter().for_each(|mut lists| {
        let mut keyed = Vec::new();
        for (_, _, list) in lists.iter() {
            keyed.clear();
            keyed.extend(
                list.iter()
                    .map(|entry| u64::from(partner_slot(proxies, entry.partner)) << 32 | u64::from(entry.partner)),
            );
            keyed.sort_unstable();
            for (entry, &key) in list.iter_mut().zip(&keyed) {
                *entry = Entry { partner: key as u32, ..Entry::default() };
            }
        }
    });
}
