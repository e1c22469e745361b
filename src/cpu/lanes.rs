//! The solve's hot loop, in vector instructions that are chosen at run time.
//!
//! Most entries of a substep are quiet: a soft contact between two movers, with no impact, seam, push or hit. Those
//! go through the same plain functions as the rest, but over columns, so the compiler makes one vector of many.
//! An entry that turns out not to be quiet is left as it was, for `gather.rs`. The bits are the same either way.

use glam::{Vec2, Vec4, Vec4Swizzles, vec2};

use super::CHUNK;
use super::contact::{impulse_of, respond};
use super::geometry::{Hull, nearest_image};
use super::guard::clearance;
use super::impact::impends;
use super::meeting::Meeting;
use super::order::Order;
use crate::layout::{ENTRY_FIXED, ENTRY_INDEX, ENTRY_PASSIVE, ENTRY_STATIC, ENTRY_WAIT, Entry, Params, Proxy, State};
use crate::tuning::HUGE;

/// Entries to a tile.
pub(crate) const TILE: usize = 32;

type Column<T = f32> = [T; TILE];

/// What stays the same through a step, for consecutive entries.
#[derive(Clone, Default)]
pub(crate) struct Tile {
    pub own: Column<u32>,
    other: Column<u32>,
    apart: [Column; 2],
    core: [Column; 2],
    radius: Column,
    size: Column,
    inv_mass: Column,
    friction: Column,
    restitution: Column,
}

/// One entry's part of a body's sums, or those sums.
#[derive(Clone, Copy)]
pub(crate) struct Part {
    /// The soft contact's impulse, and how it changed.
    pub impulse: Vec2,
    pub change: Vec2,
    pub clearance: f32,
}

impl Part {
    pub const NOTHING: Self = Self { impulse: Vec2::ZERO, change: Vec2::ZERO, clearance: HUGE };
}

/// The parts of a tile's entries.
#[derive(Default)]
pub(crate) struct Parts {
    impulse: [Column; 2],
    change: [Column; 2],
    clearance: Column,
}

impl Parts {
    #[inline(always)]
    pub fn set(&mut self, lane: usize, Part { impulse, change, clearance }: Part) {
        [self.impulse[0][lane], self.impulse[1][lane]] = impulse.into();
        [self.change[0][lane], self.change[1][lane]] = change.into();
        self.clearance[lane] = clearance;
    }

    /// Adds the first `count` to the sums of their bodies, in order. `sums` starts at a multiple of `CHUNK`.
    #[inline(always)]
    pub fn add_to(&self, tile: &Tile, count: usize, sums: &mut [Part; CHUNK]) {
        for lane in 0..count.min(TILE) {
            let sum = &mut sums[tile.own[lane] as usize % CHUNK];
            let part =
                Vec4::new(self.impulse[0][lane], self.impulse[1][lane], self.change[0][lane], self.change[1][lane]);
            let both = Vec4::from((sum.impulse, sum.change)) + part;
            *sum =
                Part { impulse: both.xy(), change: both.zw(), clearance: sum.clearance.at_most(self.clearance[lane]) };
        }
    }
}

/// Notes the pair of the entry at `place`.
#[inline(always)]
pub(crate) fn note(
    params: &Params,
    tiles: &mut [Tile],
    place: usize,
    (index, own): (u32, &Proxy),
    partner: u32,
    pair: &Meeting,
) {
    let (tile, lane) = (&mut tiles[place / TILE], place % TILE);
    let apart = nearest_image(params, own.origin - pair.other.origin);
    tile.own[lane] = index;
    tile.other[lane] = if partner & ENTRY_STATIC == 0 { partner & ENTRY_INDEX } else { index };
    [tile.apart[0][lane], tile.apart[1][lane]] = apart.into();
    [tile.core[0][lane], tile.core[1][lane]] = pair.hull.core.into();
    tile.radius[lane] = pair.hull.radius;
    tile.size[lane] = pair.size;
    tile.inv_mass[lane] = pair.inv_mass;
    tile.friction[lane] = pair.friction;
    tile.restitution[lane] = pair.restitution;
}

/// The differences between the two states of each entry, the sum of their inverse shares, and the
/// partner's intent.
#[derive(Default)]
struct Gathered {
    offset: [Column; 2],
    velocity: [Column; 2],
    inv_share: Column,
    intent: Column<u32>,
}

#[inline(always)]
fn solve_tile(params: &Params, tile: &Tile, states: &Gathered, entries: &mut Column<Entry>, parts: &mut Parts) -> u32 {
    let mut unsolved = [0u32; TILE];
    for (lane, entry) in entries.iter_mut().enumerate() {
        let vector = |columns: &[Column; 2]| vec2(columns[0][lane], columns[1][lane]);

        let pair = Meeting {
            delta: vector(&tile.apart) + vector(&states.offset),
            velocity: vector(&states.velocity),
            hull: Hull { core: vector(&tile.core), radius: tile.radius[lane] },
            size: tile.size[lane],
            inv_mass: tile.inv_mass[lane],
            friction: tile.friction[lane],
            restitution: tile.restitution[lane],
            other_state: State { intent: states.intent[lane], ..State::default() },
            ..Meeting::default()
        };
        let touch = pair.separation_at(pair.delta);
        let response = respond(params, states.inv_share[lane], &pair, &touch, entry);
        let may_wrap = pair.delta.abs() * params.inv_period;
        let quiet = (entry.partner & (ENTRY_FIXED | ENTRY_PASSIVE | ENTRY_WAIT) == 0)
            & touch.solid
            & !impends(params, entry, &pair, &touch)
            & (response.push == 0.0)
            & (-pair.velocity.dot(touch.normal) <= params.hit_speed)
            & ((pair.delta.x != 0.0) | (pair.delta.y != 0.0))
            & (may_wrap.x < 0.49)
            & (may_wrap.y < 0.49);
        let after =
            Entry { normal_impulse: response.normal_impulse, tangent_impulse: response.tangent_impulse, ..*entry };
        let impulse = impulse_of(&after, touch.normal);
        let change = impulse - impulse_of(entry, touch.normal);
        parts.set(lane, Part { impulse, change, clearance: clearance(params, &pair, touch.gap) });
        unsolved[lane] = u32::from(!quiet);
        *entry = Entry {
            partner: entry.partner,
            normal_impulse: if quiet { after.normal_impulse } else { entry.normal_impulse },
            tangent_impulse: if quiet { after.tangent_impulse } else { entry.tangent_impulse },
            total_impulse: entry.total_impulse + if quiet { after.normal_impulse } else { 0.0 },
        };
    }
    (0..TILE).fold(0, |bits, lane| bits | unsolved[lane] << lane)
}

/// Solves the quiet ones among a tile's entries, and returns a bit for each of the others.
#[inline(always)]
pub(crate) fn solve_quiet(
    params: &Params,
    states: &[State],
    tile: &Tile,
    entries: &mut [Entry],
    parts: &mut Parts,
) -> u32 {
    // Separate locals, so that the compiler can see that nothing overlaps.
    let (params, mut gathered, mut padded) = (*params, Gathered::default(), [Entry::default(); TILE]);
    let count = entries.len().min(TILE);
    for lane in 0..count {
        let (own, other) = (&states[tile.own[lane] as usize], &states[tile.other[lane] as usize]);
        [gathered.offset[0][lane], gathered.offset[1][lane]] = (own.offset - other.offset).into();
        [gathered.velocity[0][lane], gathered.velocity[1][lane]] = (own.velocity - other.velocity).into();
        gathered.intent[lane] = other.intent;
        gathered.inv_share[lane] = own.inv_share + other.inv_share;
    }
    padded[..count].copy_from_slice(entries);
    let left = solve_tile(&params, tile, &gathered, &mut padded, parts);
    entries.copy_from_slice(&padded[..count]);
    left
}
