//! What one body does in each of a substep's sweeps. It reads its partners' states and writes only its own rows, so the
//! bodies of a sweep may go in any order. Large and small islands put these together in their own ways.
//! `wide/sweep.rs` takes the same steps for eight bodies that have no impact, so change the two together.

use super::chebyshev::Pass;
use super::contact::{Constraint, Terms, restarted, share_above_mean};
use super::impact::{
    Impact, Nomination, Sharing, approach, bounces, collide, collides, forecast, is_fast, least_approach, time_taken,
};
use super::integrate::{Chase, Gathered, accelerated, integrated};
use super::joint::JointRows;
use super::joint_rows::JointBlock;
use super::mass_split::joints_with_rows;
use super::restart::{Excess, followed};
use super::stiffness::Stiffness;
use crate::cpu::broad_phase::filter::{is_watched, owns};
use crate::cpu::broad_phase::joint_list::{End, GenericEnd};
use crate::cpu::math::dimension::{InvMass, Spin, Twist};
use crate::cpu::narrow_phase::collider::{Collider, Scene};
use crate::cpu::narrow_phase::half_contact::HalfContact;
use crate::cpu::narrow_phase::manifold::ManifoldPoint;
use crate::layout::{
    CONTACT_HELD, CONTACT_HIT, CONTACT_NOMINATED, CONTACT_STRIKES, IN_SMALL_ISLAND, ISLANDS, JOINT_GENERIC, LOADED,
    MAY_STOP, PARTNER_FIXED, PARTNER_HULLS, PARTNER_INDEX, PARTNER_NAME, PARTNER_STATIC, Proxy, REPORT_HIT, Report,
    State,
};
use crate::space::AngVector;
use crate::tuning::{ELASTIC, HUGE, MAX_WAIT};

/// Rows as they were measured for a substep, and where to find their partner's motion.
#[derive(Clone, Copy)]
pub(crate) struct Measured<T> {
    pub rows: T,
    /// Its place among the states, or else past their end, with the motion that it keeps to.
    place: u32,
    driven: Twist,
}

impl<T> Measured<T> {
    #[inline(always)]
    fn new(scene: &Scene, rows: T, partner: u32, (proxy, state): (Option<&Proxy>, &State)) -> Self {
        let is_solved = partner & PARTNER_STATIC == 0 && proxy.is_some_and(Proxy::is_solved);
        let place = if is_solved { scene.place_of(partner & PARTNER_INDEX) as u32 } else { u32::MAX };
        Self { rows, place, driven: state.twist() }
    }

    /// The place of a partner that is solved, or else its motion.
    #[inline(always)]
    pub fn partner(&self) -> Result<usize, Twist> {
        if self.place == u32::MAX { Err(self.driven) } else { Ok(self.place as usize) }
    }

    #[inline(always)]
    fn twist(&self, scene: &Scene) -> Twist {
        scene.states.get(self.place as usize).map_or(self.driven, State::twist)
    }

    #[inline(always)]
    fn status(&self, scene: &Scene) -> u32 {
        scene.states.get(self.place as usize).map_or(0, |state| state.status)
    }

    /// For a restart: the partner's motion if it does not yield, and this half's share of the pair's sums.
    #[inline(always)]
    fn driven_and_part(&self, scene: &Scene, partner: u32) -> (Twist, f32) {
        if partner & PARTNER_FIXED != 0 { (self.twist(scene), 1.0) } else { (Twist::ZERO, 0.5) }
    }
}

/// A passive pair has no rows.
pub(crate) type MeasuredContact = Option<Measured<Constraint>>;
/// Nor has a joint that has snapped.
pub(crate) type MeasuredJoint = Option<Measured<JointRows>>;
pub(crate) type MeasuredBlock = Option<Measured<JointBlock>>;

#[inline(always)]
fn measure_contact(scene: &Scene, own: &Collider, contact: &mut HalfContact) -> MeasuredContact {
    if contact.is_passive() {
        return None;
    }
    let pair = contact.pair(scene, own);
    let manifold = pair.manifold();
    contact.let_go_unless(manifold.solid);
    let share = |body: &Collider| InvMass { linear: body.state.inv_share, ..body.inv_masses() };
    let terms = Terms { own: share(own), other: share(&pair.other), size: pair.size, weight: contact.weight() };
    let partner = (Some(&pair.other.proxy), &pair.other.state);
    Some(Measured::new(
        scene,
        Constraint::new(manifold, pair.friction_rows(&manifold), terms),
        contact.partner,
        partner,
    ))
}

/// Adds a contact's rows to a list. `other_half` is the place there of the pair's other half, whose rows it may mirror.
#[inline(always)]
pub(crate) fn push_contact(
    scene: &Scene,
    own: &Collider,
    (contact, other_half): (&mut HalfContact, Option<usize>),
    all: &mut Vec<MeasuredContact>,
) {
    let Some(half) = other_half.filter(|_| !contact.is_passive()).and_then(|place| all[place].as_ref()) else {
        return all.push(measure_contact(scene, own, contact));
    };
    let (rows, place) = (half.rows.mirrored(), scene.place_of(contact.partner & PARTNER_INDEX) as u32);
    contact.let_go_unless(rows.manifold.solid);
    all.push(Some(Measured { rows, place, driven: Twist::ZERO }));
}

/// Gives a contact's rows the masses that its bodies' present shares come to.
#[inline]
pub(crate) fn reweigh_contact(scene: &Scene, own: &State, partner: u32, measured: &mut Measured<Constraint>) {
    let other = if partner & PARTNER_FIXED == 0 { scene.states[measured.place as usize].inv_share } else { 0.0 };
    measured.rows.reweigh(own.inv_share, other);
}

#[inline(always)]
fn measure_end<T>(scene: &Scene, end: &End, rows: impl FnOnce(&State) -> T) -> Option<Measured<T>> {
    let (name, other) = (end.now.partner, scene.state_of(end.now.partner));
    let partner = (scene.proxies.get((name & PARTNER_INDEX) as usize), &other);
    (end.now.snapped == 0).then(|| Measured::new(scene, rows(&other), name, partner))
}

#[inline]
pub(crate) fn measure_joint(scene: &Scene, own: &State, end: &End) -> MeasuredJoint {
    let rows = |other: &State| JointRows::new(scene.params, end, own, other);
    if end.flags & JOINT_GENERIC == 0 { measure_end(scene, end, rows) } else { None }
}

/// `other_end` has the same rows, if it has been measured.
pub(crate) fn measure_block(
    scene: &Scene,
    own: &State,
    (end, generic): (&End, &GenericEnd),
    other_end: Option<&Measured<JointBlock>>,
) -> MeasuredBlock {
    let block =
        |other: &State| other_end.map_or_else(|| generic.block(scene.params, &end.now, own, other), |end| end.rows);
    if end.flags & JOINT_GENERIC != 0 { measure_end(scene, end, block) } else { None }
}

/// A body with its rows.
pub(crate) struct BodySweep<'a> {
    pub scene: &'a Scene<'a>,
    pub index: u32,
    pub proxy: &'a Proxy,
    pub masses: InvMass,
    pub state: &'a State,
    pub contacts: &'a mut [HalfContact],
    pub constraints: &'a [MeasuredContact],
    pub ends: &'a mut [End],
    pub joints: &'a [MeasuredJoint],
    /// These two are empty in a world with no generic joint.
    pub generic_ends: &'a mut [GenericEnd],
    pub blocks: &'a [MeasuredBlock],
}

fn with_rows<'a, A, B>(all: &'a mut [A], rows: &'a [Option<B>]) -> impl Iterator<Item = (&'a mut A, &'a B)> {
    all.iter_mut().zip(rows).filter_map(|(one, rows)| Some((one, rows.as_ref()?)))
}

/// Whether the passes act on it in this substep.
#[inline(always)]
pub(crate) fn is_soft(contact: &HalfContact, rows: &Constraint) -> bool {
    rows.manifold.solid && contact.flags & CONTACT_HELD == 0
}

fn is_bedded(scene: &Scene, own: &State, contact: &HalfContact, measured: &Measured<Constraint>) -> bool {
    (own.status | if contact.partner & PARTNER_FIXED == 0 { measured.status(scene) } else { 0 }) & LOADED != 0
}

/// The pair's coming impact, if it is to be one. A contact that bears a load never is. A slow, dull one is only where
/// it is alone in a large island, whose few passes would give it a bounce.
#[inline(always)]
fn impending(
    scene: &Scene,
    (index, own): (u32, &State),
    contact: &HalfContact,
    measured: &Measured<Constraint>,
) -> Option<Impact> {
    let (params, Constraint { manifold, terms, .. }) = (scene.params, &measured.rows);
    let speed = if contact.is_loaded() {
        0.0
    } else {
        let least = least_approach(params, terms.size, scene.rest_speed(index));
        approach(params, manifold, least, own.twist(), measured.twist(scene))
    };
    let is_alone =
        || scene.proxies[index as usize].flags & IN_SMALL_ISLAND == 0 && !is_bedded(scene, own, contact, measured);
    (speed > 0.0 && collides(params, terms.size, contact.surface.restitution, speed, is_alone()))
        .then(|| forecast(scene, &contact.pair(scene, &scene.mover(index)), manifold))
}

/// Tells of the first hit of a watched pair in a step.
#[inline]
fn note_hit(scene: &Scene, index: u32, contact: &mut HalfContact, impact: &Impact, hits: &mut Vec<Report>) {
    let (own, other) = (&scene.proxies[index as usize], contact.start.partner_slot);
    if impact.speed > scene.params.hit_speed
        && contact.flags & CONTACT_HIT == 0
        && owns(own.slot, other, contact.partner)
        && is_watched(scene.params, contact.start.body_flags)
    {
        contact.flags |= CONTACT_HIT;
        let state = &scene.states[scene.place_of(index)];
        let point = own.origin + state.offset + impact.time * state.velocity + impact.point.arm(impact.normal);
        let about = scene.report_of(REPORT_HIT, own.slot, other);
        // Adding 0 drops the sign of a zero, which tells whether this half was mirrored.
        hits.push(Report { normal: impact.normal + 0.0, point, strength: impact.speed, ..about });
    }
}

impl BodySweep<'_> {
    #[inline(always)]
    fn with_blocks(&mut self) -> impl Iterator<Item = (&mut End, &mut GenericEnd, &Measured<JointBlock>)> {
        let all = self.ends.iter_mut().zip(&mut *self.generic_ends).zip(self.blocks);
        all.filter_map(|((end, generic), measured)| Some((end, generic, measured.as_ref()?)))
    }

    /// Adds a substep's acceleration and the last one's impulses to a state.
    #[inline]
    pub fn warm_start(&mut self, state: State) -> State {
        let (scene, own, params) = (self.scene, self.proxy, self.scene.params);
        let (mut impulse, mut loaded) = (Twist::ZERO, 0);
        for (contact, measured) in with_rows(self.contacts, self.constraints).filter(|(contact, _)| contact.is_loaded())
        {
            (impulse, loaded) = (impulse + measured.rows.on_body(contact.impulse), LOADED);
        }
        for (end, measured) in with_rows(self.ends, self.joints) {
            impulse = impulse + measured.rows.begin(params, end, state.velocity - measured.twist(scene).linear);
        }
        for (_, generic, measured) in self.with_blocks() {
            let twists = [state.twist(), measured.twist(scene)];
            impulse = impulse + generic.begin(params, &measured.rows, twists, own.flags & IN_SMALL_ISLAND != 0);
        }
        let acceleration = own.accelerations(self.masses);
        let twist = accelerated(params, state.twist(), acceleration, self.masses.response(impulse));
        State { status: state.status & !LOADED | loaded, ..state.with_twist(twist) }
    }

    /// A state with the body's mass split among its rows as they lie now. Several passes would soon diverge with a
    /// split that the rows have turned away from.
    #[inline]
    pub fn split(&mut self, state: State) -> State {
        let mut stiffness = Stiffness::of_joints(joints_with_rows(self.ends), self.masses.unit_inertia);
        if self.proxy.inv_unit_inertia > 0.0 && !self.blocks.is_empty() {
            // A generic joint's rows are solved together, and count in the turns as well.
            stiffness.add_turns(self.ends.iter().filter(|end| end.flags & JOINT_GENERIC != 0).count() as f32);
        }
        for (_, measured) in with_rows(self.contacts, self.constraints) {
            let Constraint { manifold, terms, friction, .. } = &measured.rows;
            stiffness.add_contact(manifold, friction, terms.weight);
        }
        State { inv_share: self.proxy.inv_mass * stiffness.ways(), ..state }
    }

    /// Gathers the terms of a restart.
    #[inline]
    pub fn excess(&mut self, pass: &Pass) -> Excess {
        let (scene, params, mut excess) = (self.scene, self.scene.params, Excess::NONE);
        for (contact, measured) in with_rows(self.contacts, self.constraints).filter(|(contact, _)| contact.is_loaded())
        {
            let share = share_above_mean(contact.impulse, contact.mean_impulse);
            let (driven, part) = measured.driven_and_part(scene, contact.partner);
            excess = excess + measured.rows.excess((params, pass), (contact.impulse, share), driven, part);
        }
        for (end, measured) in with_rows(self.ends, self.joints) {
            let (driven, part) = measured.driven_and_part(scene, end.now.partner);
            excess = excess + measured.rows.excess((params, pass), end, driven.linear, part);
        }
        for (end, generic, measured) in self.with_blocks() {
            let (driven, part) = measured.driven_and_part(scene, end.now.partner);
            excess = excess + generic.excess((params, pass), &measured.rows, driven, part);
        }
        excess
    }

    /// Takes the island's cut from the rows, as it has been taken from the velocities.
    #[inline]
    pub fn restart(&mut self, cut: f32) {
        if cut == 0.0 {
            return;
        }
        for (contact, _) in with_rows(self.contacts, self.constraints) {
            contact.impulse = restarted(contact.impulse, contact.mean_impulse, cut);
        }
        with_rows(self.ends, self.joints).for_each(|(end, _)| JointRows::restart(end, cut));
        self.with_blocks().for_each(|(_, generic, measured)| generic.restart(&measured.rows, cut));
    }

    #[inline]
    pub fn nominate(&mut self) -> Nomination {
        let mut nomination = Nomination::NOBODY;
        for (contact, measured) in with_rows(self.contacts, self.constraints) {
            if let Some(impact) = impending(self.scene, (self.index, self.state), contact, measured) {
                nomination.consider(self.scene.params, contact, &impact);
            }
        }
        nomination
    }

    /// A nominee may have several parts, and the next sweep has to know which one was meant.
    pub fn mark_nominated(&mut self, Nomination { status, parts, .. }: Nomination) {
        for contact in self.contacts.iter_mut().filter(|contact| contact.partner & PARTNER_HULLS != 0) {
            let is_meant = contact.partner & PARTNER_NAME == status & PARTNER_NAME && contact.parts == parts;
            contact.flags = contact.flags & !CONTACT_NOMINATED | if is_meant { CONTACT_NOMINATED } else { 0 };
        }
    }

    /// Marks the pairs that collide in this substep, and those that wait. A waiting pair bears nothing, so a bed of them
    /// would be crushed: beside a load, a pair that cannot collide at once is soft.
    /// `is_agreed` is given the contact and the time. Returns the earliest of the impacts that are left.
    #[inline]
    pub fn choose_impacts(&mut self, mut is_agreed: impl FnMut(&HalfContact, f32) -> bool) -> Nomination {
        let (scene, params, mut nomination) = (self.scene, self.scene.params, Nomination::NOBODY);
        for (contact, measured) in with_rows(self.contacts, self.constraints) {
            contact.flags &= !(CONTACT_HELD | CONTACT_STRIKES);
            let Some(impact) = impending(scene, (self.index, self.state), contact, measured) else {
                if measured.rows.manifold.gap() > 0.0 || contact.is_loaded() {
                    contact.set_waited(0);
                }
                continue;
            };
            if impact.time >= params.h {
                contact.flags |= CONTACT_HELD;
            } else if contact.waited() >= MAX_WAIT {
                continue;
            } else if is_agreed(contact, impact.due(params, contact)) {
                contact.flags |= CONTACT_HELD | CONTACT_STRIKES;
                // Dull impacts count as waits, or a stack would hand its fall back and forth and never bear a load.
                // So do overdue ones, or a light body would rattle for ever under a heavy one.
                let is_dull = !bounces(params, contact.surface.restitution, impact.speed)
                    || (impact.time < 0.0 && contact.surface.restitution < ELASTIC);
                contact.set_waited(if is_dull { contact.waited() + 1 } else { 0 });
                continue;
            } else if contact.surface.restitution >= ELASTIC
                || is_fast(params, contact.start.size, impact.speed)
                || !is_bedded(scene, self.state, contact, measured)
            {
                contact.flags |= CONTACT_HELD;
                let keeps_waiting = contact.surface.restitution >= ELASTIC
                    && bounces(params, contact.surface.restitution, impact.speed)
                    && !is_bedded(scene, self.state, contact, measured);
                contact.set_waited((contact.waited() + 1).min(MAX_WAIT - u32::from(keeps_waiting)));
            }
            nomination.consider(params, contact, &impact);
        }
        nomination
    }

    /// Tells of the soft contacts that are about to land at speed.
    pub fn note_soft_hits(&mut self, hits: &mut Vec<Report>) {
        let (scene, own) = (self.scene, self.state.twist());
        for (contact, measured) in with_rows(self.contacts, self.constraints) {
            let manifold = &measured.rows.manifold;
            for point in manifold.points() {
                let speed = -manifold.parting(&point, own, measured.twist(scene));
                if manifold.solid
                    && contact.flags & CONTACT_HELD == 0
                    && !contact.is_loaded()
                    && point.gap < speed * scene.params.h
                {
                    let is_level =
                        |other: &ManifoldPoint| (other.gap - manifold.first.gap).abs() < speed * scene.params.h;
                    let is_flat = manifold.other_points().iter().all(is_level);
                    let point = if is_flat { manifold.middle(contact.start.size).0 } else { point };
                    note_hit(
                        scene,
                        self.index,
                        contact,
                        &Impact { time: 0.0, speed, normal: manifold.normal, point },
                        hits,
                    );
                }
            }
        }
    }

    /// One pass. Returns the change of the body's velocity.
    #[inline]
    pub fn relax(&mut self, pass: &Pass) -> Twist {
        let (scene, own, mut change) = (self.scene, self.state.twist(), Twist::ZERO);
        for (contact, measured) in with_rows(self.contacts, self.constraints) {
            if is_soft(contact, &measured.rows) {
                let before = contact.impulse;
                contact.impulse =
                    measured.rows.relaxed((scene.params, pass), own, measured.twist(scene), before, contact.step);
                contact.step = contact.impulse - before;
                change = change + measured.rows.on_body(contact.step);
            }
        }
        for (end, measured) in with_rows(self.ends, self.joints) {
            change = change + measured.rows.relax((scene.params, pass), end, own.linear - measured.twist(scene).linear);
        }
        for (_, generic, measured) in self.with_blocks() {
            change = change + generic.relax((scene.params, pass), &measured.rows, own, measured.twist(scene));
        }
        self.masses.response(change)
    }

    /// Ends the substep, given the velocity that the passes have left: takes the impacts, and moves.
    /// `sharing` is given the partner.
    #[inline]
    pub fn finish(
        &mut self,
        pass: &Pass,
        twist: Twist,
        sharing: impl Fn(u32) -> (Sharing, Sharing),
        hits: &mut Vec<Report>,
    ) -> State {
        let (scene, params) = (self.scene, self.scene.params);
        let has_passive = self.constraints.iter().any(Option::is_none);
        let mut gathered = Gathered { has_passive, has_joints: !self.ends.is_empty(), ..Gathered::NOTHING };
        for (contact, measured) in with_rows(self.contacts, self.constraints) {
            let constraint = &measured.rows;
            let load = contact.impulse.load();
            if params.has(ISLANDS) {
                contact.mean_impulse = followed(params, contact.mean_impulse, load);
            }
            contact.total_normal += load;
            contact.total_friction = contact.total_friction + contact.impulse.friction;
            contact.total_moment += AngVector::of(constraint.moment(contact.impulse));
            if contact.flags & CONTACT_STRIKES != 0 {
                let sharing = sharing(contact.partner);
                strike(scene, self.index, (contact, constraint), sharing, &mut gathered, hits);
            } else if is_soft(contact, constraint) {
                gathered.push = gathered.push + constraint.push((params, pass), contact.impulse);
            }
            let may_stop = measured.status(scene) & MAY_STOP != 0;
            let clearance =
                if may_stop { -HUGE } else { constraint.clearance(params, self.state.twist(), measured.twist(scene)) };
            gathered.clearance = gathered.clearance.min(clearance);
        }
        for (end, measured) in with_rows(self.ends, self.joints) {
            gathered.push = gathered.push + measured.rows.finish((params, pass), end);
        }
        for (end, generic, measured) in self.with_blocks() {
            gathered.push = gathered.push + generic.finish((params, pass), &measured.rows, &mut end.now);
        }
        integrated(scene, self.index, self.contacts, twist, &gathered)
    }
}

/// Takes the collision of a pair that has agreed on it, if the passes have left it approaching.
#[inline(never)]
pub(crate) fn strike(
    scene: &Scene,
    index: u32,
    (contact, constraint): (&mut HalfContact, &Constraint),
    sharing: (Sharing, Sharing),
    gathered: &mut Gathered,
    hits: &mut Vec<Report>,
) {
    let (params, own) = (scene.params, scene.mover(index));
    let pair = contact.pair(scene, &own);
    let impact = forecast(scene, &pair, &constraint.manifold);
    if impact.time < 2.0 * params.h {
        let taken = Impact { time: time_taken(params, &pair, &impact), ..impact };
        let blow = collide(params, &pair, &taken, sharing);
        gathered.add_blow(params.h, &taken, &blow);
        (contact.total_normal, contact.total_friction) =
            (contact.total_normal + blow.normal, contact.total_friction + blow.friction);
        contact.total_moment += blow.rolling + constraint.manifold.if_several(blow.normal) * impact.row().angular;
        if is_fast(params, pair.size, impact.speed) {
            gathered.chase = Some(Chase { partner: contact.partner, row: impact.row(), size: pair.size });
        }
        note_hit(scene, index, contact, &impact, hits);
    }
}
