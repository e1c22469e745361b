//! The states of eight bodies, and of their partners in a row.

use std::mem::offset_of;

use super::number::{Fields, Mask, Wide, WideVector, Words, each_lane, only};
use crate::cpu::arrays::CHUNK;
use crate::cpu::broad_phase::lists::Pack;
use crate::cpu::broad_phase::table::{Column, Columns};
use crate::cpu::math::dimension::{Spin, Twist};
use crate::cpu::narrow_phase::collider::{STILL, Scene};
use crate::cpu::narrow_phase::half_contact::Rows;
use crate::layout::{CONTACT_POLE, CONTACT_POLE_SHIFT, CONTACT_WEIGHT, PARTNER_NAME, State, Turn};
use crate::space::{DIMENSIONS, Each, SPIN_AXES};

use fearless_simd::prelude::*;

#[derive(Clone, Copy)]
pub(super) struct States<S: Simd> {
    pub offset: WideVector<S>,
    pub twist: Twist<Wide<S>>,
    pub turn: Turn<Wide<S>>,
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
        let all = Fields::new(simd, states);
        let (linear, angular) = (all.numbers(offset_of!(State, velocity)), all.numbers(offset_of!(State, omega)));
        Self {
            offset: all.numbers(offset_of!(State, offset)),
            twist: Twist { linear, angular: Spin::of(angular) },
            #[cfg(dim2)]
            turn: all.number(offset_of!(State, turn)),
            #[cfg(dim3)]
            turn: all.numbers(offset_of!(State, turn)),
            status: all.number(offset_of!(State, status)).to_bits(),
            inv_share: all.number(offset_of!(State, inv_share)),
        }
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
        #[cfg(dim2)]
        let turn = turn.parts();
        let mut all = Fields::zero(inv_share.simd);
        all.set(offset_of!(State, offset), offset);
        all.set(offset_of!(State, velocity), twist.linear);
        all.set(offset_of!(State, turn), turn);
        all.set(offset_of!(State, omega), twist.angular.parts());
        all.set(offset_of!(State, status), Each([Wide::from_bits(status), inv_share]));
        all.scatter(states, each_lane!(lane => pack.index[lane] as usize % CHUNK));
    }
}

impl<S: Simd> Twist<Wide<S>> {
    #[inline(always)]
    pub(super) fn zero(simd: S) -> Self {
        Self::zero_like(Wide::splat(simd, 0.0))
    }

    #[inline(always)]
    pub(super) fn only(self, mask: Mask<S>) -> Self {
        Self { linear: self.linear.only(mask), angular: Spin::of(self.angular.parts().only(mask)) }
    }

    #[inline(always)]
    pub(super) fn lanes(self) -> TwistLanes {
        TwistLanes(self.linear.columns(), self.angular.parts().columns())
    }
}

/// Eight twists, for the plain code to take one by one.
pub(super) struct TwistLanes(Columns<DIMENSIONS>, Columns<SPIN_AXES>);

impl TwistLanes {
    #[inline(always)]
    pub fn get(&self, lane: usize) -> Twist {
        Twist { linear: self.0.get(lane).0.into(), angular: Spin::of(self.1.get(lane)) }
    }
}

impl<S: Simd> Rows<Wide<S>> {
    #[inline(always)]
    pub(super) fn only(self, mask: Mask<S>) -> Self {
        Self {
            first: only(self.first, mask),
            others: self.others.only(mask),
            friction: self.friction.only(mask),
            rolling: self.rolling.only(mask),
        }
    }

    #[inline(always)]
    pub(super) fn columns(self) -> Rows<Column> {
        let Self { first, others, friction, rolling } = self;
        Rows { first: first.into(), others: others.columns(), friction: friction.columns(), rolling: rolling.columns() }
    }

    #[inline(always)]
    pub(super) fn is_loaded(&self) -> Mask<S> {
        self.load().simd_gt(0.0)
    }
}

/// The poles that half contacts' flags have, or cached contacts' partners.
#[inline(always)]
pub(super) fn poles<S: Simd>(words: Words<S>) -> Wide<S> {
    ((words & CONTACT_POLE) >> CONTACT_POLE_SHIFT).cast_signed().to_float()
}

/// The weights that half contacts' flags have.
#[inline(always)]
pub(super) fn weights<S: Simd>(flags: Words<S>) -> Wide<S> {
    (flags & CONTACT_WEIGHT).cast_signed().to_float::<Wide<S>>() * (1.0 / CONTACT_WEIGHT as f32)
}
