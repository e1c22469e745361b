//! One sweep of a chunk's packs, for the bodies that have only soft contacts: `body_sweep.rs` with no impact, hit or joint.
//! A first loop measures a pack's rows and finds the other bodies, which the plain code then sweeps.
//!
//! With `TURNS` false every angular number is a constant 0, which the compiler folds away. `GRAINS` does the same for
//! what the commonest sweep has no use for: it is a substep's only pass, over circles with no rolling friction.

use std::mem::offset_of;

use fearless_simd::{Level, dispatch};

use super::bodies::{States, poles, weights};
use super::manifold::{Pairs, measure};
use super::number::{
    Fields, Mask, Wide, WideVector, Wides, Words, each_lane, inertia_of, lacks, lanes_of, load, load_words, only,
    prefetch_ahead, prefetch_part_ahead,
};
use crate::cpu::arrays::CHUNK;
use crate::cpu::broad_phase::lists::{Chunk, Pack};
use crate::cpu::broad_phase::table::{Column, Columns, KeptManifold, Table, Turning};
use crate::cpu::ccd::swept_bound::{bound, is_near_origin, stray};
use crate::cpu::islands::partition::Islands;
use crate::cpu::math::dimension::{InvMass, Spin, Twist, further, turn_vector};
use crate::cpu::math::real::{Order, Real};
use crate::cpu::narrow_phase::collider::Scene;
use crate::cpu::narrow_phase::friction::FrictionRows;
use crate::cpu::narrow_phase::half_contact::{HalfContact, Rows};
use crate::cpu::narrow_phase::manifold::{Levers, Manifold, ManifoldPoint};
use crate::cpu::narrow_phase::pair::Surface;
use crate::cpu::solver::chebyshev::Pass;
use crate::cpu::solver::contact::{Constraint, Terms, restarted, share_above_mean};
use crate::cpu::solver::impact::{approach, collides, least_approach};
use crate::cpu::solver::integrate::{Gathered, accelerated, free_move, integrated, swerves};
use crate::cpu::solver::large_islands::{Scratch, Sweep, Swept, Yield, is_fused, sweep_mover};
use crate::cpu::solver::restart::{Excess, followed};
use crate::cpu::solver::stiffness::Stiffness;
use crate::layout::{
    CONTACT_HELD, CONTACT_STRIKES, CONTACT_WAIT, HAS_BOXES, HAS_ROLLING_FRICTION, HAS_ROTATION, ISLANDS, LOADED,
    MAY_STOP, NO_NOMINEE, PARTNER_FIXED, Proxy, Rolling, STRAYED, State,
};
use crate::space::Each;
#[cfg(dim2)]
use crate::space::OTHER_POINTS;
use crate::tuning::HUGE;

use fearless_simd::prelude::*;

/// What the first loop hands on of a row.
#[derive(Clone, Copy)]
struct Measured<S: Simd> {
    normal: WideVector<S>,
    first: ManifoldPoint<Wide<S>>,
    #[cfg(dim2)]
    others: Option<Each<ManifoldPoint<Wide<S>>, OTHER_POINTS>>,
    solid: Mask<S>,
    impulse: Rows<Wide<S>>,
    /// Of the partners.
    twist: Twist<Wide<S>>,
    inv_share: Wide<S>,
    may_stop: Mask<S>,
}

impl<S: Simd> Measured<S> {
    #[inline(always)]
    fn blank(simd: S) -> Self {
        let (zero, twist, no) = (Wide::splat(simd, 0.0), Twist::zero(simd), Mask::splat(simd, false));
        let Manifold { normal, first, .. } = Manifold::of_circles(zero, zero, twist.linear);
        Self {
            normal,
            first,
            #[cfg(dim2)]
            others: None,
            solid: no,
            impulse: Rows::splat(zero),
            twist,
            inv_share: zero,
            may_stop: no,
        }
    }
}

/// What a pack's bodies gather from their rows.
struct Sums<S: Simd> {
    change: Twist<Wide<S>>,
    push: Twist<Wide<S>>,
    clearance: Wide<S>,
    warm_start: Twist<Wide<S>>,
    loaded: Mask<S>,
    excess: Excess<Wide<S>>,
    stiffness: Stiffness<Wide<S>>,
}

struct Sweeper<'a, S: Simd, const TURNS: bool, const GRAINS: bool> {
    simd: S,
    scene: &'a Scene<'a>,
    islands: &'a Islands,
    sweep: Sweep,
    pass: Pass,
}

/// A choice between the two would be compiled to a masked store, which some processors take dozens of cycles over.
#[inline(always)]
fn keep<S: Simd>(column: &mut Column, mask: Mask<S>, number: Wide<S>) {
    *column = (only(number, mask) + only(load(number.simd, column), !mask)).into();
}

#[inline(always)]
fn keep_each<S: Simd, const N: usize>(columns: &mut Columns<N>, mask: Mask<S>, numbers: Wides<S, N>) {
    for k in 0..N {
        keep(&mut columns[k], mask, numbers[k]);
    }
}

impl<S: Simd, const TURNS: bool, const GRAINS: bool> Sweeper<'_, S, TURNS, GRAINS> {
    /// Whether a pair may have several points. In 3D those are for the plain code.
    const HAS_OTHERS: bool = TURNS && !GRAINS && cfg!(dim2);
    const ROLLS: bool = TURNS && !GRAINS;

    #[inline(always)]
    fn number(&self) -> u32 {
        if GRAINS { 1 } else { self.sweep.number() }
    }

    #[inline(always)]
    fn relaxes(&self) -> bool {
        GRAINS || self.sweep.relaxes(self.scene.params)
    }

    #[inline(always)]
    fn finishes(&self) -> bool {
        GRAINS || self.sweep.finishes(self.scene.params)
    }

    #[inline(always)]
    fn splits(&self) -> bool {
        !GRAINS && self.sweep.splits(self.scene.params)
    }

    #[inline(always)]
    fn angular<const N: usize>(&self, numbers: Wides<S, N>) -> Wides<S, N> {
        if TURNS { numbers } else { Wides::zero(self.simd) }
    }

    #[inline(always)]
    fn twist(&self, twist: Twist<Wide<S>>) -> Twist<Wide<S>> {
        Twist { angular: Spin::of(self.angular(twist.angular.parts())), ..twist }
    }

    #[inline(always)]
    fn rows(&self, rows: Rows<Wide<S>>) -> Rows<Wide<S>> {
        let others = if Self::HAS_OTHERS { rows.others } else { Wides::zero(self.simd) };
        Rows { others, rolling: if Self::ROLLS { rows.rolling } else { Wides::zero(self.simd) }, ..rows }
    }

    #[inline(always)]
    fn manifold(&self, manifold: Manifold<Wide<S>>) -> Manifold<Wide<S>> {
        let (none, heights) = (Twist::zero(self.simd).angular, self.angular(manifold.first.heights));
        let first =
            ManifoldPoint { gap: manifold.first.gap, normal_levers: Levers { own: none, other: none }, heights };
        if Self::HAS_OTHERS { manifold } else { Manifold { first, others: None, is_central: true, ..manifold } }
    }

    #[inline(always)]
    fn impulses(&self, table: &Table, place: usize) -> Rows<Wide<S>> {
        let (simd, row, mut rows) = (self.simd, &table.rows[place], Rows::splat(Wide::splat(self.simd, 0.0)));
        (rows.first, rows.friction) = (load(simd, &row.first_impulse), Wides::load(simd, &row.friction_impulse));
        if Self::ROLLS {
            let row = &table.turning[place];
            (rows.others, rows.rolling) =
                (Wides::load(simd, &row.other_impulses), Wides::load(simd, &row.rolling_impulse));
        }
        self.rows(rows)
    }

    /// The inverse unit inertia of a row's partners, and its arms of rolling friction.
    #[inline(always)]
    fn turning(&self, table: &Table, place: usize) -> (Wide<S>, Rolling<Wide<S>>) {
        if !TURNS {
            return (Wide::splat(self.simd, 0.0), Wides::zero(self.simd));
        }
        let row = &table.turning[place];
        let arms = if Self::ROLLS { Wides::load(self.simd, &row.rolling_arms) } else { Wides::zero(self.simd) };
        (load(self.simd, &row.inv_unit_inertia), arms)
    }

    #[inline(always)]
    fn inv_unit_inertia(&self, pack: &Pack) -> Wide<S> {
        self.angular(Each([load(self.simd, &pack.inv_unit_inertia)]))[0]
    }

    #[inline(always)]
    fn masses(&self, pack: &Pack) -> InvMass<Wide<S>> {
        InvMass { linear: load(self.simd, &pack.inv_mass), unit_inertia: inertia_of(self.inv_unit_inertia(pack)) }
    }

    /// Nothing moves from a substep's warm start to its last pass.
    #[inline(always)]
    #[cfg_attr(dim3, expect(unused_variables, reason = "nothing is kept"))]
    fn measured_once(&self, kept: Option<&mut KeptManifold>, pairs: &Pairs<S>) -> (Manifold<Wide<S>>, Mask<S>) {
        #[cfg(dim2)]
        let kept = kept.filter(|_| Self::HAS_OTHERS);
        #[cfg(dim2)]
        if let (Some(kept), 1..) = (&kept, self.number()) {
            return kept.recall(self.simd);
        }
        let found = measure(self.simd, self.scene, pairs);
        #[cfg(dim2)]
        if let Some(kept) = kept {
            kept.keep(&found);
        }
        found
    }

    /// Returns the bodies that are for the plain code.
    #[inline(always)]
    fn measure(&self, (pack, table): (&Pack, &mut Table), own: &States<S>, all: &mut [Measured<S>]) -> Mask<S> {
        let Self { simd, scene, islands, .. } = *self;
        let (params, mut plain, mut cut) = (scene.params, Mask::from_bitmask(simd, pack.plain.into()), None);
        if self.number() == 1 && islands.is_cut {
            let cuts = each_lane!(lane => islands.large_of(pack.index[lane]).map_or(0.0, |(_, island)| island.cut));
            cut = Some(Wide::load_array(simd, cuts));
        }
        let rest_speed = if params.world_count > 1 {
            Wide::load_array(simd, each_lane!(lane => scene.rest_speed(pack.index[lane])))
        } else {
            Wide::splat(simd, params.rest_speed)
        };
        for ((number, place), measured) in (0u32..).zip(pack.rows()).zip(all) {
            let (names, row) = (&table.names[place], &table.rows[place]);
            prefetch_ahead(simd, names, 12);
            prefetch_ahead(simd, row, 8);
            if TURNS {
                let inertia = offset_of!(Turning, inv_unit_inertia);
                let read = if GRAINS { inertia..inertia + 1 } else { 0..size_of::<Turning>() };
                prefetch_part_ahead(simd, &table.turning[place], 8, read);
            }
            let (present, other) =
                (load_words(simd, &pack.count).simd_gt(number), States::of_partners(simd, scene, pack, &names.partner));
            let turns = (self.inv_unit_inertia(pack) + self.turning(table, place).0).above(0.0);
            let pairs = Pairs { pack, names, row, own, other: &other, present, turns };
            let (manifold, mut is_eventful) = self.measured_once(table.manifolds.get_mut(place), &pairs);
            let (manifold, twist) = (self.manifold(manifold), self.twist(other.twist));
            let mut impulse = self.impulses(table, place).only(manifold.solid);
            if let Some(cut) = cut {
                impulse = self.rows(restarted(impulse, load(simd, &row.mean_impulse), cut));
            }
            let yields = lacks(load_words(simd, &names.partner), PARTNER_FIXED);
            if self.number() > 1 {
                is_eventful |= !lacks(load_words(simd, &row.flags), CONTACT_HELD);
            } else {
                let (size, restitution) = (load(simd, &row.size), load(simd, &row.restitution));
                let speed = approach(params, &manifold, least_approach(params, size, rest_speed), own.twist, twist);
                let is_alone = lacks(own.status, LOADED) & (!yields | lacks(other.status, LOADED));
                let mut lands = speed.above(0.0) & collides(params, size, restitution, speed, is_alone);
                if params.hit_speed < HUGE {
                    lands |= manifold.parting(&manifold.first, own.twist, twist).below(-params.hit_speed);
                    for point in manifold.other_points() {
                        lands |= manifold.parting(point, own.twist, twist).below(-params.hit_speed);
                    }
                }
                is_eventful |= lands & !impulse.is_loaded();
            }
            plain |= present & is_eventful;
            // Field by field, so that what is constant is not written.
            (measured.normal, measured.solid, measured.twist.linear) = (manifold.normal, manifold.solid, twist.linear);
            (measured.first.gap, measured.impulse.first) = (manifold.first.gap, impulse.first);
            (measured.inv_share, measured.may_stop) = (only(other.inv_share, yields), !lacks(other.status, MAY_STOP));
            measured.impulse.friction = impulse.friction;
            if TURNS {
                (measured.first.heights, measured.twist.angular) = (manifold.first.heights, twist.angular);
            }
            if Self::ROLLS {
                measured.impulse.rolling = impulse.rolling;
            }
            #[cfg(dim2)]
            if Self::HAS_OTHERS {
                (measured.first.normal_levers, measured.others) = (manifold.first.normal_levers, manifold.others);
                measured.impulse.others = impulse.others;
            }
        }
        plain
    }

    /// Takes the sweep's steps over the rows of the bodies that are not `plain`.
    #[inline(always)]
    fn solve(
        &self,
        (pack, table): (&Pack, &mut Table),
        own: &States<S>,
        all: &[Measured<S>],
        plain: Mask<S>,
    ) -> Sums<S> {
        let Self { simd, scene: &Scene { params, .. }, sweep, ref pass, .. } = *self;
        let (still, zero, far) = (Twist::zero(simd), Wide::splat(simd, 0.0), Wide::splat(simd, HUGE));
        let (loaded, excess) = (Mask::splat(simd, false), Excess { impulse: still, slope: zero, stored: zero });
        let stiffness = Stiffness::of_joints(zero, self.masses(pack).unit_inertia);
        let mut sums =
            Sums { change: still, push: still, clearance: far, warm_start: still, loaded, excess, stiffness };
        for ((number, place), measured) in (0u32..).zip(pack.rows()).zip(all) {
            let (active, other) = (load_words(simd, &pack.count).simd_gt(number) & !plain, self.twist(measured.twist));
            let ((unit_inertia, rolling_arms), row) = (self.turning(table, place), &mut table.rows[place]);
            #[cfg(dim2)]
            let others = measured.others;
            #[cfg(dim3)]
            let others = None;
            let (Measured { normal, first, solid, .. }, flags) = (*measured, load_words(simd, &row.flags));
            let manifold = self.manifold(Manifold { normal, first, others, solid, is_central: false });
            let terms = Terms {
                own: InvMass { linear: own.inv_share, ..self.masses(pack) },
                other: InvMass { linear: measured.inv_share, unit_inertia: inertia_of(unit_inertia) },
                size: load(simd, &row.size),
                weight: weights(flags),
            };
            let (friction, speed) = (load(simd, &row.friction), Each::splat(zero));
            let surface = Surface { friction, restitution: zero, speed, pole: poles(flags), internal_edges: 0 };
            let friction = FrictionRows::of(&manifold, terms.size, &surface, rolling_arms);
            let (constraint, acts) = (Constraint::new(manifold, friction, terms), active & manifold.solid);
            let (mut impulse, mut mean) = (self.rows(measured.impulse), load(simd, &row.mean_impulse));
            if self.number() == 1 {
                let is_over = manifold.gap().above(0.0) | impulse.is_loaded();
                let (none, marks) = (Words::splat(simd, 0), Words::splat(simd, CONTACT_HELD | CONTACT_STRIKES));
                row.flags = (flags & !active.select(is_over.select(marks | CONTACT_WAIT, marks), none)).into();
            }
            if self.relaxes() {
                let (before, mut step) = (impulse, Rows::splat(zero));
                if let Some(steps) = table.steps.get(place).filter(|_| !GRAINS) {
                    (step.first, step.others) = (load(simd, &steps.first), Wides::load(simd, &steps.others));
                    (step.friction, step.rolling) =
                        (Wides::load(simd, &steps.friction), Wides::load(simd, &steps.rolling));
                }
                impulse = self.rows(constraint.relaxed((params, pass), own.twist, other, before, step).only(acts));
                step = impulse - before;
                sums.change = sums.change + constraint.on_body(step).only(acts);
                if let Some(steps) = table.steps.get_mut(place).filter(|_| !GRAINS) {
                    keep(&mut steps.first, acts, step.first);
                    keep_each(&mut steps.others, acts, step.others);
                    keep_each(&mut steps.friction, acts, step.friction);
                    keep_each(&mut steps.rolling, acts, step.rolling);
                }
            } else {
                impulse = impulse.only(acts);
            }
            keep(&mut row.first_impulse, active, impulse.first);
            keep_each(&mut row.friction_impulse, active, impulse.friction);
            if Self::HAS_OTHERS {
                keep_each(&mut table.turning[place].other_impulses, active, impulse.others);
            }
            if Self::ROLLS {
                keep_each(&mut table.turning[place].rolling_impulse, active, impulse.rolling);
            }
            if self.finishes() {
                let pressed = impulse.load();
                if params.has(ISLANDS) {
                    mean = followed(params, mean, pressed);
                    keep(&mut row.mean_impulse, active, mean);
                }
                // The impulses are 0 in the other lanes.
                row.total_normal = (load(simd, &row.total_normal) + pressed).into();
                row.total_friction = (Wides::load(simd, &row.total_friction) + impulse.friction).columns();
                if Self::ROLLS {
                    let total = &mut table.turning[place].total_moment;
                    *total = (Wides::load(simd, total) + constraint.moment(impulse)).columns();
                }
                sums.push = sums.push + constraint.push((params, pass), impulse).only(acts);
                let clearance = measured.may_stop.select(-far, constraint.clearance(params, own.twist, other));
                sums.clearance = sums.clearance.at_most(active.select(clearance, far));
            }
            if self.splits() {
                sums.stiffness.add_contact(&manifold, &friction, only(terms.weight, active));
            }
            if sweep.warm_starts() {
                let loaded = active & impulse.is_loaded();
                (sums.warm_start, sums.loaded) =
                    (sums.warm_start + constraint.on_body(impulse).only(loaded), sums.loaded | loaded);
                if !self.islands.large.is_empty() {
                    let yields = lacks(load_words(simd, &table.names[place].partner), PARTNER_FIXED);
                    let part = yields.select(Wide::splat(simd, 0.5), Wide::splat(simd, 1.0));
                    let cut = (impulse, share_above_mean(impulse, mean));
                    let Excess { impulse, slope, stored } =
                        constraint.excess((params, pass), cut, other.only(!yields), part);
                    let (slope, stored) = (only(slope, loaded), only(stored, loaded));
                    sums.excess = sums.excess + Excess { impulse: impulse.only(loaded), slope, stored };
                }
            }
        }
        (sums.change, sums.push) = (self.twist(sums.change), self.twist(sums.push));
        (sums.warm_start, sums.excess.impulse) = (self.twist(sums.warm_start), self.twist(sums.excess.impulse));
        sums
    }

    /// What `integrated` comes to for bodies with nothing in their way, and a bit for each of the others.
    #[inline(always)]
    fn moved(&self, pack: &Pack, own: &States<S>, twist: Twist<Wide<S>>, sums: &Sums<S>) -> (States<S>, u64) {
        let Self { simd, scene, .. } = *self;
        let (step, size) = (free_move(scene.params, twist, self.masses(pack), sums.push), load(simd, &pack.size));
        let (offset, listed) = (own.offset + step.linear, load_words(simd, &pack.count).simd_gt(0));
        let mut strays = listed & !is_near_origin(size, offset);
        if strays.any_true() {
            let proxies = each_lane!(lane => &scene.proxies[pack.index[lane] as usize]);
            let proxies = Fields::new(simd, &proxies);
            let (travel, margin) =
                (proxies.numbers(offset_of!(Proxy, travel)), proxies.number(offset_of!(Proxy, margin)));
            strays &= stray(travel, offset).above(bound(margin, size));
        }
        let (turn, status) = (further(own.turn, step.angular), own.status & (STRAYED | LOADED) | NO_NOMINEE);
        if Self::HAS_OTHERS {
            strays |= listed
                & (turn_vector(turn).magnitude() * load(simd, &pack.corner)).above(bound(size.constant(0.0), size));
        }
        let hindered = strays | (listed & swerves(scene.params, step.linear, own.twist.linear, sums.clearance));
        (
            States { offset, turn, status, twist: twist.bounded(), ..*own },
            hindered.to_bitmask() | u64::from(pack.limited),
        )
    }

    /// Returns a bit for each body that it has left to the plain code.
    #[inline(always)]
    fn sweep_pack(
        &self,
        (pack, table): (&Pack, &mut Table),
        (measured, list): (&mut [Measured<S>], &mut Vec<HalfContact>),
        next_states: &mut [State],
        yielded: &mut Yield,
    ) -> u64 {
        let Self { simd, scene, islands, sweep, .. } = *self;
        let (params, masses, movers) = (scene.params, self.masses(pack), (1 << pack.movers) - 1);
        if u64::from(pack.plain) & movers == movers {
            return movers;
        }
        prefetch_ahead(simd, pack, 2);
        let mut own = States::of_pack(simd, scene, pack);
        own.twist = self.twist(own.twist);
        let plain = self.measure((pack, table), &own, measured);
        let sums = self.solve((pack, table), &own, measured, plain);
        let (quiet, mut next) = (movers & !plain.to_bitmask(), own);
        if self.relaxes() {
            next.twist = own.twist + masses.response(sums.change);
        }
        if self.finishes() {
            let (twist, (moved, hindered)) = (next.twist, self.moved(pack, &own, next.twist, &sums));
            next = moved;
            if hindered & quiet != 0 {
                next.scatter(pack, next_states);
                let (twists, pushes, clearances): (_, _, Column) =
                    (twist.lanes(), sums.push.lanes(), sums.clearance.into());
                for lane in lanes_of(hindered & quiet) {
                    let gathered =
                        Gathered { push: pushes.get(lane), clearance: clearances[lane], ..Gathered::NOTHING };
                    list.clear();
                    list.extend(pack.rows_of(lane).map(|place| table.get(place, lane)));
                    let index = pack.index[lane];
                    next_states[index as usize % CHUNK] = integrated(scene, index, list, twists.get(lane), &gathered);
                }
                next = States::gather(simd, &each_lane!(lane => &next_states[pack.index[lane] as usize % CHUNK]));
            }
        }
        if self.splits() {
            next.inv_share = masses.linear * sums.stiffness.ways();
        }
        if sweep.warm_starts() {
            let angular = Spin::of(Wides::load(simd, &pack.angular_acceleration));
            let acceleration = Twist { linear: Wides::load(simd, &pack.acceleration), angular };
            next.twist = accelerated(params, next.twist, acceleration, masses.response(sums.warm_start));
            next.status = sums.loaded.select(next.status | LOADED, next.status & !LOADED) | NO_NOMINEE;
            if !islands.large.is_empty() {
                let (twists, impulses) = (next.twist.lanes(), sums.excess.impulse.lanes());
                let (slopes, stored): (Column, Column) = (sums.excess.slope.into(), sums.excess.stored.into());
                for lane in lanes_of(quiet) {
                    let excess = Excess { impulse: impulses.get(lane), slope: slopes[lane], stored: stored[lane] };
                    let index = pack.index[lane] as usize;
                    let masses = scene.inv_masses(&scene.proxies[index], &scene.states[index]);
                    yielded.add_excess(islands, pack.index[lane], (masses, twists.get(lane)), &excess);
                }
            }
        }
        next.scatter(pack, next_states);
        movers & !quiet
    }
}

fn sweep_packs<const TURNS: bool, const GRAINS: bool>(
    at @ (scene, islands, sweep): (&Scene, &Islands, Sweep),
    chunk: &mut Chunk,
    next_states: &mut [State],
    scratch: &mut Scratch,
    swept: &mut Swept,
) {
    dispatch!(Level::new(), simd => {
        // A copy, so that the compiler sees that no write changes it.
        let scene = &Scene { params: &{ *scene.params }, ..*scene };
        let pass = if GRAINS { Pass::new(1, 1) } else { Pass::new(sweep.number(), scene.params.passes) };
        let sweeper = Sweeper::<_, TURNS, GRAINS> { simd, scene, islands, sweep, pass };
        let longest = chunk.packs.iter().map(|pack| pack.rows as usize).max().unwrap_or(0);
        let measured = &mut vec![Measured::blank(simd); longest];
        for number in 0..chunk.swept_packs {
            let lists = (&chunk.packs[number], &mut chunk.table);
            for lane in lanes_of(sweeper.sweep_pack(lists, (measured, &mut scratch.contacts), next_states, &mut swept.yielded)) {
                let index = chunk.packs[number].index[lane];
                next_states[index as usize % CHUNK] = sweep_mover(at, (chunk, index), scratch, swept);
            }
        }
    });
}

pub(super) fn sweep_chunk(
    at: (&Scene, &Islands, Sweep),
    chunk: &mut Chunk,
    next_states: &mut [State],
    scratch: &mut Scratch,
    swept: &mut Swept,
) {
    let (params, turns) = (at.0.params, at.0.params.has(HAS_ROTATION));
    let has_moments = (cfg!(dim2) && params.has(HAS_BOXES)) || params.has(HAS_ROLLING_FRICTION) || chunk.has_rolled;
    let sweep = match (turns, is_fused(params) && at.2.number() == 1) {
        (true, true) if !has_moments => sweep_packs::<true, true>,
        (true, _) => sweep_packs::<true, false>,
        #[cfg(dim2)]
        (false, true) => sweep_packs::<false, true>,
        (false, _) => sweep_packs::<false, false>,
    };
    sweep(at, chunk, next_states, scratch, swept);
}
