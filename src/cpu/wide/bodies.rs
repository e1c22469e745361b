//! The states of eight bodies, and of their partners in a row.

use std::mem::offset_of;

use fearless_simd::prelude::*;

use super::number::{Mask, Wide, Wide2, Words, each_lane, fields, only, structs};
use crate::cpu::arrays::CHUNK;
use crate::cpu::broad_phase::lists::Pack;
use crate::cpu::broad_phase::table::{Column, LANES};
use crate::cpu::math::dimension::Twist;
use crate::cpu::narrow_phase::collider::{STILL, Scene};
use crate::cpu::narrow_phase::half_contact::Rows;
use crate::layout::{CONTACT_WEIGHT, PARTNER_NAME, State};

#[derive(Clone, Copy)]
pub(super) struct States<S: Simd> {
    pub offset: Wide2<S>,
    pub twist: Twist<Wide<S>>,
    pub turn: Wide<S>,
    pub status: Words<S>,
    pub inv_share: Wide<S>,
}

#[inline(never)]
fn driven_states(scene: &Scene, partners: &Column<u32>) -> Column<State> {
    partners.map(|partner| scene.state_of(partner))
}

impl<S: Simd> States<S> {
    #[inline(always)]
    pub fn gather(simd: S, states: &Column<&State>) -> Self {
        let [offset_x, offset_y, x, y] = fields(simd, states, offset_of!(State, offset));
        let [turn, angular, status, inv_share] = fields(simd, states, offset_of!(State, turn));
        let twist = Twist { linear: Wide2 { x, y }, angular };
        Self { offset: Wide2 { x: offset_x, y: offset_y }, twist, turn, status: status.to_bits(), inv_share }
    }

    #[inline(always)]
    pub fn of_pack(simd: S, scene: &Scene, pack: &Pack) -> Self {
        Self::gather(simd, &each_lane!(lane => &scene.states[pack.index[lane] as usize]))
    }

    #[inline(always)]
    pub fn of_partners(simd: S, scene: &Scene, pack: &Pack, partners: &Column<u32>) -> Self {
        if pack.is_driven {
            return Self::gather(simd, &driven_states(scene, partners).each_ref());
        }
        // The names of statics, and of no partner, lie past the last mover.
        let states = each_lane!(lane => scene.states.get((partners[lane] & PARTNER_NAME) as usize).unwrap_or(&STILL));
        Self::gather(simd, &states)
    }

    /// Writes them among the states of their chunk.
    #[inline(always)]
    pub fn scatter(&self, pack: &Pack, states: &mut [State]) {
        let Self { offset, twist, turn, status, inv_share } = *self;
        let heads = structs([offset.x, offset.y, twist.linear.x, twist.linear.y]);
        let tails = structs([turn, twist.angular, Wide::from_bits(status), inv_share]);
        // Backward, since spare lanes repeat the first.
        for lane in (0..LANES).rev() {
            let words: &mut [f32; 8] = bytemuck::cast_mut(&mut states[pack.index[lane] as usize % CHUNK]);
            heads[lane].store_slice(&mut words[..4]);
            tails[lane].store_slice(&mut words[4..]);
        }
    }
}

impl<S: Simd> Twist<Wide<S>> {
    #[inline(always)]
    pub(super) fn zero(simd: S) -> Self {
        Self { linear: Wide2::zero(simd), angular: Wide::splat(simd, 0.0) }
    }

    #[inline(always)]
    pub(super) fn only(self, mask: Mask<S>) -> Self {
        Self { linear: self.linear.only(mask), angular: only(self.angular, mask) }
    }

    #[inline(always)]
    pub(super) fn lanes(self) -> TwistLanes {
        TwistLanes([self.linear.x.into(), self.linear.y.into(), self.angular.into()])
    }
}

/// Eight twists, for the plain code to take one by one.
pub(super) struct TwistLanes([Column; 3]);

impl TwistLanes {
    #[inline(always)]
    pub fn get(&self, lane: usize) -> Twist {
        Twist { linear: glam::vec2(self.0[0][lane], self.0[1][lane]), angular: self.0[2][lane] }
    }
}

impl<S: Simd> Rows<Wide<S>> {
    #[inline(always)]
    pub(super) fn only(self, mask: Mask<S>) -> Self {
        Self {
            first: only(self.first, mask),
            second: only(self.second, mask),
            friction: only(self.friction, mask),
            rolling: only(self.rolling, mask),
        }
    }

    #[inline(always)]
    pub(super) fn is_loaded(&self) -> Mask<S> {
        (self.first + self.second).simd_gt(0.0)
    }
}

/// The weights that half contacts' flags have.
#[inline(always)]
pub(super) fn weights<S: Simd>(flags: Words<S>) -> Wide<S> {
    (flags & CONTACT_WEIGHT).cast_signed().to_float::<Wide<S>>() * (1.0 / CONTACT_WEIGHT as f32)
}
