//! Keeps the engine's links and joints as their components and bodies have them, and brings their states back.

use std::collections::HashMap;
use std::hash::Hash;

use bevy_ecs::component::Mutable;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use shingle::{BodyId, Event, JointId, LinkId};

use crate::binding::Binding;
use crate::{Joint, Link, Simulation};

/// A component that stands for a link or a joint of the engine's.
pub(crate) trait Connector: Component + Copy + PartialEq {
    type Id: Copy + Eq + Hash + Send + Sync;
    type Described;
    /// What a step says of it.
    type Reading: Copy + Default + Send + Sync;
    type State: Component<Mutability = Mutable> + Default + PartialEq;

    /// The engine's description, if its ends have bodies.
    fn describe(&self, body_of: impl Fn(Entity) -> Option<BodyId>) -> Option<Self::Described>;
    fn validate(described: &Self::Described) -> shingle::Result<()>;
    /// Returns its handle and slot.
    fn add(world: &mut shingle::World, described: Self::Described) -> shingle::Result<(Self::Id, usize)>;
    fn is_in(world: &shingle::World, id: Self::Id) -> bool;
    fn remove(world: &mut shingle::World, id: Self::Id) -> shingle::Result<()>;
    fn outcome(results: &LinkResults) -> &Outcome<Self>;
    fn status(state: &Self::State) -> Status<Self::Reading>;
    fn state(status: Status<Self::Reading>) -> Self::State;

    /// Changes the engine's from `before` to this without replacing it, and says whether that could be done.
    fn edit(&self, _before: &Self, _world: &mut shingle::World, _id: Self::Id) -> bool {
        false
    }
}

/// What a connector's state holds.
#[derive(Clone, Copy, Default)]
pub(crate) struct Status<Reading> {
    pub reading: Reading,
    pub attached: bool,
    pub broken: bool,
}

/// What ties an entity to its link or joint. It is not `Clone`, so a cloned entity gets one of its own.
#[derive(Component)]
pub(crate) struct Tether<C: Connector> {
    /// It outlives the link, whose break may still be on its way.
    id: Option<C::Id>,
    /// The last good value of the component.
    accepted: Option<C>,
    /// Why the component was last refused, so that each fault is reported once.
    refusal: Option<String>,
}

impl<C: Connector> Default for Tether<C> {
    fn default() -> Self {
        Self { id: None, accepted: None, refusal: None }
    }
}

/// The entity of the latest link or joint in each slot.
#[derive(Default)]
pub(crate) struct LinkOwners(Vec<Entity>);

pub(crate) struct Outcome<C: Connector> {
    readings: Vec<(Entity, C::Reading)>,
    pub breaks: HashMap<C::Id, Entity>,
}

/// What one step did to links and joints. Slots are reused at once, so entities are named before any is added.
pub(crate) struct LinkResults {
    pub links: Outcome<Link>,
    pub joints: Outcome<Joint>,
}

impl LinkOwners {
    fn insert(&mut self, slot: usize, entity: Entity) {
        self.0.resize(self.0.len().max(slot + 1), Entity::PLACEHOLDER);
        self.0[slot] = entity;
    }

    pub fn name(
        &self,
        links: &[(LinkId, shingle::LinkState)],
        joints: &[(JointId, shingle::JointState)],
        events: &[Event],
    ) -> LinkResults {
        let reading = |state: &shingle::JointState| [state.position, state.force, state.torque];
        LinkResults {
            links: Outcome {
                readings: links.iter().map(|(link, state)| (self.0[link.slot()], state.force)).collect(),
                breaks: events.iter().filter_map(|event| event.link).map(|link| (link, self.0[link.slot()])).collect(),
            },
            joints: Outcome {
                readings: joints.iter().map(|(joint, state)| (self.0[joint.slot()], reading(state))).collect(),
                breaks: events.iter().filter_map(|event| event.joint).map(|id| (id, self.0[id.slot()])).collect(),
            },
        }
    }
}

impl<C: Connector> Tether<C> {
    fn attached(&self, simulation: &Simulation) -> Option<C::Id> {
        self.id.filter(|&id| C::is_in(&simulation.world, id))
    }

    fn detach(&self, entity: Entity, simulation: &mut Simulation) {
        if let Some(id) = self.attached(simulation) {
            let removed = C::remove(&mut simulation.world, id);
            simulation.check(entity, removed);
        }
    }

    fn refuse(&mut self, entity: Entity, cause: shingle::Error, simulation: &mut Simulation) {
        let text = Some(cause.to_string());
        if self.refusal != text {
            self.refusal = text;
            simulation.check(entity, Err(cause));
        }
    }

    /// Takes a newly written component, which mends a break, or leaves all as it was.
    fn accept(
        &mut self,
        (entity, written): (Entity, &C),
        status: &mut Status<C::Reading>,
        simulation: &mut Simulation,
    ) {
        // With stand-ins for the bodies, which may not exist yet.
        let described = written.describe(|entity| Some(BodyId::from_bits(entity.to_bits())));
        if let Some(Err(cause)) = described.as_ref().map(C::validate) {
            return self.refuse(entity, cause, simulation);
        }
        self.refusal = None;
        // Replacing a link with its equal would wake its bodies.
        let is_kept = !status.broken
            && self.accepted.is_some_and(|before| {
                before == *written || self.id.is_some_and(|id| written.edit(&before, &mut simulation.world, id))
            });
        if !is_kept {
            self.detach(entity, simulation);
            (self.id, status.broken) = (None, false);
        }
        self.accepted = Some(*written);
    }

    fn attach(&mut self, entity: Entity, simulation: &mut Simulation, bodies: &Query<&Binding>) {
        let described = self.accepted.and_then(|accepted| accepted.describe(|entity| bodies.get(entity).ok()?.body));
        match described.map(|described| C::add(&mut simulation.world, described)) {
            Some(Ok((id, slot))) => {
                self.id = Some(id);
                simulation.link_owners.insert(slot, entity);
            }
            Some(Err(cause)) => self.refuse(entity, cause, simulation),
            None => {}
        }
    }
}

type Parts<C> = (Entity, Ref<'static, C>, Has<Disabled>, &'static mut Tether<C>, &'static mut <C as Connector>::State);
type Connectors<'w, 's, C> = Query<'w, 's, Parts<C>, Allow<Disabled>>;

fn note_breaks<C: Connector>(simulation: &Simulation, connectors: &mut Connectors<C>) {
    for (&id, &entity) in simulation.arrived.iter().flat_map(|results| &C::outcome(&results.links).breaks) {
        if let Ok((.., tether, mut state)) = connectors.get_mut(entity)
            && tether.id == Some(id)
        {
            state.set_if_neq(C::state(Status { broken: true, ..Status::default() }));
        }
    }
}

pub(crate) fn upload<C: Connector>(
    mut simulation: ResMut<Simulation>,
    mut connectors: Connectors<C>,
    bodies: Query<&Binding>,
) {
    if connectors.is_empty() {
        return;
    }
    // The step is about to wait for these anyway. A link that broke in them must not be tied to a new body.
    simulation.receive_early();
    note_breaks(&simulation, &mut connectors);
    for (entity, connector, disabled, mut tether, mut state) in &mut connectors {
        let mut status = C::status(&state);
        if connector.is_changed() {
            tether.accept((entity, &connector), &mut status, &mut simulation);
        }
        if disabled || status.broken {
            tether.detach(entity, &mut simulation);
        } else if tether.attached(&simulation).is_none() {
            tether.attach(entity, &mut simulation, &bodies);
        }
        let attached = tether.attached(&simulation).is_some();
        let reading = if attached { status.reading } else { C::Reading::default() };
        state.set_if_neq(C::state(Status { reading, attached, ..status }));
    }
}

pub(crate) fn write_back<C: Connector>(simulation: Res<Simulation>, mut connectors: Connectors<C>) {
    note_breaks(&simulation, &mut connectors);
    for &(entity, reading) in simulation.arrived.iter().flat_map(|results| &C::outcome(&results.links).readings) {
        if let Ok((.., mut state)) = connectors.get_mut(entity)
            && let status @ Status { attached: true, .. } = C::status(&state)
        {
            state.set_if_neq(C::state(Status { reading, ..status }));
        }
    }
}

pub(crate) fn untether<C: Connector>(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    if let Some(mut state) = world.get_mut::<C::State>(entity) {
        *state = C::State::default();
    }
    if let Some(tether) = world.get_mut::<Tether<C>>(entity).map(|mut tether| std::mem::take(&mut *tether))
        && let Some(mut simulation) = world.get_resource_mut::<Simulation>()
    {
        tether.detach(entity, &mut simulation);
    }
}
