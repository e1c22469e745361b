//! One substep of a chunk's packs. Most entries are *quiet*: a soft contact with no impact, seam, push or hit. Most
//! bodies have only such entries and stay far from the guard's limits. The rest go to `gather` and `moved`.
//!
//! A row is one long chain of arithmetic. It is cut into short loops with no calls, which a processor can overlap.

use std::mem::offset_of;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::links::pull;
use super::number::{
    Wide, Wide2, Words, each_lane, fields, lacks, lanes_of, load, load_words, only, prefetch_ahead, structs,
};
use crate::cpu::CHUNK;
use crate::cpu::contact::{Load, respond};
use crate::cpu::gather::{Part, Subject, Sums, gather};
use crate::cpu::geometry::{Hull, Separation, nearest_image, separation_of_circles};
use crate::cpu::guard::clearance;
use crate::cpu::impact::impends;
use crate::cpu::integrate::bounded;
use crate::cpu::leash::is_near_origin;
use crate::cpu::lists::{Chunk, Column, LANES, List, Notes, Pack, Row, set_vector, surface_at, vector_at};
use crate::cpu::meeting::{Coupling, STILL, Scene};
use crate::cpu::real::{Order, Vector};
use crate::cpu::solve::{Substep, moved};
use crate::cpu::tie::Ends;
use crate::layout::{
    ENTRY_FIXED, ENTRY_PARTNER, ENTRY_PASSIVE, Entry, MAY_STOP, NO_NOMINEE, Params, Report, STRAYED, State,
};
use crate::tuning::HUGE;

/// Packs that go through each loop together.
const BATCH: usize = 4;

#[derive(Clone, Default)]
struct Parts {
    impulse: [Column; 2],
    change: [Column; 2],
    clearance: Column,
}

impl Parts {
    #[inline(always)]
    fn of<S: Simd>(part: Part<Wide<S>>) -> Self {
        Self { impulse: part.impulse.columns(), change: part.change.columns(), clearance: part.clearance.into() }
    }

    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> Part<Wide<S>> {
        let (impulse, change) = (Wide2::load(simd, &self.impulse), Wide2::load(simd, &self.change));
        Part { impulse, change, clearance: load(simd, &self.clearance) }
    }

    #[inline(always)]
    fn get(&self, lane: usize) -> Part {
        let (impulse, change) = (vector_at(&self.impulse, lane), vector_at(&self.change, lane));
        Part { impulse, change, clearance: self.clearance[lane] }
    }

    #[inline(always)]
    fn set(&mut self, lane: usize, part: Part) {
        set_vector(&mut self.impulse, lane, part.impulse);
        set_vector(&mut self.change, lane, part.change);
        self.clearance[lane] = part.clearance;
    }
}

/// What the loops hand on, for one row.
#[derive(Clone, Default)]
#[repr(align(32))]
pub(crate) struct Working {
    /// The offset between the centres, until it is measured.
    normal: [Column; 2],
    velocity: [Column; 2],
    /// −`HUGE` where the shapes are not solid, which makes the entry loud.
    gap: Column,
    /// The normal, tangent and total impulses before the substep.
    before: [Column; 3],
    parts: Parts,
    /// A bit for each entry that is not quiet.
    loud: u64,
}

/// The names of statics, and of no partner, lie past the last mover.
#[inline(always)]
fn partners_in<'a>(states: &'a [State], row: &Row) -> Column<&'a State> {
    each_lane!(lane => states.get((row.partner[lane] & ENTRY_PARTNER) as usize).unwrap_or(&STILL))
}

#[inline(always)]
pub(super) fn motions<S: Simd>(simd: S, states: &Column<&State>) -> (Wide2<S>, Wide2<S>) {
    let [offset_x, offset_y, x, y] = fields(simd, states, offset_of!(State, offset));
    (Wide2 { x: offset_x, y: offset_y }, Wide2 { x, y })
}

#[inline(always)]
pub(super) fn intents_and_inv_shares<S: Simd>(simd: S, states: &Column<&State>) -> (Words<S>, Wide<S>) {
    let [_, _, intent, inv_share] = fields(simd, states, offset_of!(State, velocity));
    (intent.to_bits(), inv_share)
}

#[inline(always)]
fn coupling<S: Simd>(simd: S, row: &Row, working: &Working, core: Wide2<S>) -> Coupling<Wide<S>> {
    Coupling {
        delta: Wide2::load(simd, &working.normal),
        velocity: Wide2::load(simd, &working.velocity),
        hull: Hull { core, radius: load(simd, &row.radius) },
        size: load(simd, &row.size),
        inv_mass: load(simd, &row.inv_mass),
        friction: load(simd, &row.friction),
        restitution: load(simd, &row.restitution),
        surface_speed: Wide::splat(simd, 0.0),
    }
}

#[inline(always)]
fn measure<S: Simd>(simd: S, params: &Params, pack: &Pack, (rows, notes): (&[Row], &[Notes]), working: &mut [Working]) {
    for ((row, notes), working) in rows.iter().zip(notes).zip(working) {
        let delta = nearest_image(params, Wide2::load(simd, &working.normal));
        let touch = if pack.round {
            separation_of_circles(load(simd, &row.radius), delta)
        } else {
            let touch = coupling(simd, row, working, Wide2::load(simd, &notes.core)).bare_separation_at(delta);
            Separation { solid: touch.solid & delta.abs().max_element().above(0.0), ..touch }
        };
        working.normal = touch.normal.columns();
        working.gap = touch.solid.select(touch.gap, Wide::splat(simd, -HUGE)).into();
    }
}

/// Solves every entry as if it were quiet, and returns whether any is not.
#[inline(always)]
fn solve_quiet<S: Simd>(
    simd: S,
    params: &Params,
    pack: &Pack,
    (rows, notes): (&mut [Row], &[Notes]),
    working: &mut [Working],
) -> bool {
    let (mut left, mut any_loud) = (load_words(simd, &pack.count).cast_signed(), 0);
    for ((row, notes), working) in rows.iter_mut().zip(notes).zip(working) {
        prefetch_ahead(simd, row, 6 * BATCH);
        let (mut pair, gap) = (coupling(simd, row, working, Wide2::zero(simd)), load(simd, &working.gap));
        if pack.belts {
            pair.surface_speed = load(simd, &notes.surface_speed);
        }
        let touch = Separation { normal: Wide2::load(simd, &working.normal), gap, solid: gap.above(-HUGE) };
        let before = Load { normal: load(simd, &row.normal_impulse), tangent: load(simd, &row.tangent_impulse) };
        let response = respond(params, load(simd, &row.inv_shares), &pair, &touch, before);
        let hits = (-pair.velocity.dot(touch.normal)).above(params.hit_speed);
        let quiet = lacks(load_words(simd, &row.partner), pack.loud)
            & touch.solid
            & response.excess.equals(0.0)
            & !(impends(params, before.normal, &pair, &touch) | hits);
        let (present, impulse) = (left.simd_gt(0), response.load.along(touch.normal));
        working.parts = Parts::of(Part {
            impulse: impulse.only(present),
            change: (impulse - before.along(touch.normal)).only(present),
            clearance: present.select(clearance(params, &pair, gap), Wide::splat(simd, HUGE)),
        });
        working.before = [row.normal_impulse, row.tangent_impulse, row.total_impulse];
        (row.normal_impulse, row.tangent_impulse) = (response.load.normal.into(), response.load.tangent.into());
        row.total_impulse = (load(simd, &row.total_impulse) + response.load.normal).into();
        working.loud = (present & !quiet).to_bitmask();
        any_loud |= working.loud;
        left -= 1;
    }
    any_loud != 0
}

/// What the bodies of a pack have gathered from entries that are not quiet.
struct Eventful<'a> {
    /// A bit for each lane whose sums are in use.
    lanes: u64,
    /// And for each with a link.
    tied: u64,
    sums: Column<Sums>,
    hits: &'a mut Vec<Report>,
    may_stop: bool,
}

#[inline(never)]
fn solve_loud(
    scene: &Scene,
    pack: &Pack,
    (rows, notes): (&mut [Row], &[Notes]),
    working: &mut [Working],
    eventful: &mut Eventful,
) {
    for ((row, notes), working) in rows.iter_mut().zip(notes).zip(working) {
        eventful.lanes |= working.loud;
        for lane in lanes_of(working.loud) {
            let [normal_impulse, tangent_impulse, total_impulse] = working.before.each_ref().map(|column| column[lane]);
            let mut entry = Entry { partner: row.partner[lane], normal_impulse, tangent_impulse, total_impulse };
            let index = pack.index[lane];
            let body = Subject { index, own: &scene.proxies[index as usize], state: &scene.states[index as usize] };
            let surface = surface_at(row, notes, lane);
            working
                .parts
                .set(lane, gather(scene, &body, (&mut entry, surface), &mut eventful.sums[lane], eventful.hits));
            row.set_entry(lane, entry);
        }
    }
}

#[inline(always)]
fn pull_links<S: Simd>(simd: S, scene: &Scene, pack: &Pack, ends: &mut Ends, eventful: &mut Eventful) -> Part<Wide<S>> {
    let (part, push, tied) = pull(simd, scene, pack, ends);
    let pushed = push.abs().max_element().above(0.0).to_bitmask();
    (eventful.tied, eventful.lanes) = (tied, eventful.lanes | pushed);
    for lane in lanes_of(pushed) {
        eventful.sums[lane].push += vector_at(&push.columns(), lane);
    }
    part
}

#[inline(always)]
fn move_pack<S: Simd>(
    simd: S,
    (scene, substep): (&Scene, Substep),
    (pack, rows, notes): (&Pack, &mut [Row], &[Notes]),
    total: Part<Wide<S>>,
    eventful: &mut Eventful,
    next_states: &mut [State],
) {
    let states = each_lane!(lane => &scene.states[pack.index[lane] as usize]);
    let ((offset, predicted), (intent, inv_share)) = (motions(simd, &states), intents_and_inv_shares(simd, &states));

    // What `moved` comes to for a body with nothing in its sums and nothing in its way.
    let (h, inv_mass) = (scene.params.h, load(simd, &pack.inv_mass));
    let mut velocity = predicted + total.change * inv_mass;
    let step = bounded(velocity.times(h));
    if substep == Substep::Inner {
        velocity = velocity + (Wide2::load(simd, &pack.acceleration).times(h) + total.impulse * inv_mass);
    }
    let (offset, velocity) = (offset + step, bounded(velocity));
    let heads = structs([offset.x, offset.y, velocity.x, velocity.y]);
    let tails = structs([velocity.x, velocity.y, Wide::from_bits(intent & STRAYED | NO_NOMINEE), inv_share]);
    // Backward, since spare lanes repeat the first.
    for lane in (0..LANES).rev() {
        let next: &mut [f32; 6] = bytemuck::cast_mut(&mut next_states[pack.index[lane] as usize % CHUNK]);
        tails[lane].store_slice(&mut next[2..]);
        heads[lane].store_slice(&mut next[..4]);
    }

    let swerves = (step - predicted.times(h)).abs().element_sum().above(total.clearance);
    let strays = !is_near_origin(load(simd, &pack.size), offset);
    let tied = std::mem::take(&mut eventful.tied);
    let hindered = (load_words(simd, &pack.count).simd_gt(0).to_bitmask() | tied) & (swerves | strays).to_bitmask();
    let plain = hindered | u64::from(pack.limited) | std::mem::take(&mut eventful.lanes);
    if plain != 0 {
        let totals = Parts::of(total);
        for lane in lanes_of(plain & ((1 << pack.movers) - 1)) {
            let (index, sums) = (pack.index[lane] as usize, std::mem::replace(&mut eventful.sums[lane], Sums::NOTHING));
            let sums = Sums { tied: tied >> lane & 1 != 0, ..sums };
            let (body, list) =
                ((&scene.proxies[index], &scene.states[index]), &mut List::of(pack, (rows, notes), lane));
            next_states[index % CHUNK] = moved(scene, substep, body, list, &totals.get(lane), &sums);
            eventful.may_stop |= next_states[index % CHUNK].intent & MAY_STOP != 0;
        }
    }
}

/// Notes the sum of each pair's inverse shares, which `prepare` could not know.
#[inline(always)]
fn share<S: Simd>(simd: S, states: &[State], pack: &Pack, rows: &mut [Row]) {
    let own = intents_and_inv_shares(simd, &each_lane!(lane => &states[pack.index[lane] as usize])).1;
    for row in rows {
        let other = intents_and_inv_shares(simd, &partners_in(states, row)).1;
        row.inv_shares = (own + only(other, lacks(load_words(simd, &row.partner), ENTRY_FIXED))).into();
    }
}

#[inline(always)]
fn solve_chunk<S: Simd>(
    simd: S,
    (scene, substep): (&Scene, Substep),
    any_may_stop: bool,
    Chunk { packs, rows, notes, ends, shared, .. }: &mut Chunk,
    (working, eventful): (&mut Vec<Working>, &mut Eventful),
    next_states: &mut [State],
) {
    // A copy, so that the compiler sees that no write changes it.
    let (params, states) = (&{ *scene.params }, scene.states);
    for packs in packs.chunks(BATCH) {
        let first = packs[0].rows().start;
        let within = |pack: &Pack| pack.rows().start - first..pack.rows().end - first;
        if working.len() < within(&packs[packs.len() - 1]).end {
            working.resize(within(&packs[packs.len() - 1]).end, Working::default());
        }
        let listed = || packs.iter().filter(|pack| pack.rows > 0);
        for pack in listed() {
            let (offset, velocity) = motions(simd, &each_lane!(lane => &states[pack.index[lane] as usize]));
            for (row, working) in rows[pack.rows()].iter().zip(&mut working[within(pack)]) {
                let (other_offset, other_velocity) = motions(simd, &partners_in(states, row));
                working.normal = (Wide2::load(simd, &row.apart) + (offset - other_offset)).columns();
                working.velocity = (velocity - other_velocity).columns();
            }
        }
        for pack in listed().filter(|_| !*shared) {
            share(simd, states, pack, &mut rows[pack.rows()]);
        }
        for pack in listed() {
            measure(simd, params, pack, (&rows[pack.rows()], &notes[pack.rows()]), &mut working[within(pack)]);
        }
        let mut loud = [false; BATCH];
        for (pack, loud) in packs.iter().zip(&mut loud) {
            *loud = solve_quiet(
                simd,
                params,
                pack,
                (&mut rows[pack.rows()], &notes[pack.rows()]),
                &mut working[within(pack)],
            );
        }
        for (pack, loud) in packs.iter().zip(loud) {
            let (rows, working) = (&mut rows[pack.rows()], &mut working[within(pack)]);
            if loud {
                solve_loud(scene, pack, (rows, &notes[pack.rows()]), working, eventful);
            }
            let (zero, none) = (Wide2::zero(simd), Wide::splat(simd, HUGE));
            let mut total = Part { impulse: zero, change: zero, clearance: none };
            for working in &*working {
                total = total.joined(working.parts.load(simd));
            }
            for row in rows.iter().filter(|_| any_may_stop) {
                let may_stop = !lacks(intents_and_inv_shares(simd, &partners_in(states, row)).0, MAY_STOP);
                let solid = lacks(load_words(simd, &row.partner), ENTRY_PASSIVE);
                total.clearance = (may_stop & solid).select(-none, total.clearance);
            }
            if !ends.all.is_empty() {
                total = total.joined(pull_links(simd, &Scene { params, ..*scene }, pack, ends, eventful));
            }
            move_pack(simd, (scene, substep), (pack, rows, &notes[pack.rows()]), total, eventful, next_states);
        }
    }
}

/// Returns whether any of the chunk's movers may stop in the next substep, as `any_may_stop` says of all for this one.
pub(crate) fn solve(
    level: Level,
    pass: (&Scene, Substep),
    any_may_stop: bool,
    (chunk, working): (&mut Chunk, &mut Vec<Working>),
    next_states: &mut [State],
    hits: &mut Vec<Report>,
) -> bool {
    let mut eventful = Eventful { lanes: 0, tied: 0, sums: [Sums::NOTHING; LANES], hits, may_stop: false };
    dispatch!(level, simd => solve_chunk(simd, pass, any_may_stop, chunk, (working, &mut eventful), next_states));
    chunk.shared = true;
    eventful.may_stop
}
