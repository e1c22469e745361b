//! The hot stages for eight bodies at once, in vector instructions that are chosen at run time.
//!
//! These files hold no physics. They feed the functions that the plain stages call, and hand whatever is unusual to the
//! plain code, lane by lane. Everything under a `dispatch!` must be inlined into it, or it loses those instructions.

mod abreast;
mod bodies;
#[cfg_attr(dim2, path = "dim2/boxes.rs")]
#[cfg_attr(dim3, path = "dim3/boxes.rs")]
mod boxes;

mod cache;
mod hertz;
mod manifold;
mod number;
mod pairs;
mod prepare;
mod small_islands;
mod sweep;
#[cfg(test)]
mod tests;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::broad_phase::lists::sort_each;
use super::broad_phase::table::Names;
use super::pipeline::Kernels;
use number::load_words;

pub(crate) const KERNELS: Kernels = Kernels {
    search: pairs::search,
    sort,
    prepare: prepare::prepare_chunk,
    sweep: sweep::sweep_chunk,
    passes: small_islands::take_passes,
    substep: hertz::substep_chunk,
    collect: cache::collect_chunk,
    mirrors: true,
};

/// An insertion sort is quadratic, so longer lists are sorted one by one.
const MOST_INSERTIONS: usize = 120;

fn sort(rows: &mut [Names]) {
    if rows.len() > MOST_INSERTIONS {
        return sort_each(rows);
    }
    dispatch!(Level::new(), simd => {
        for last in 1..rows.len() {
            let (mut slot, mut partner) = (load_words(simd, &rows[last].slot), load_words(simd, &rows[last].partner));
            for row in &mut rows[..last] {
                let (placed_slot, placed_partner) = (load_words(simd, &row.slot), load_words(simd, &row.partner));
                let (lesser, greater) = (slot.min(placed_slot), slot.max(placed_slot));
                let stays = lesser.simd_eq(placed_slot);
                *row = Names { slot: lesser.into(), partner: stays.select(placed_partner, partner).into() };
                (slot, partner) = (greater, stays.select(partner, placed_partner));
            }
            rows[last] = Names { slot: slot.into(), partner: partner.into() };
        }
    });
}
