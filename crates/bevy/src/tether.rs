//! Keeps the engine's links as the `Link` components and their bodies have them, and brings their states back.

use std::collections::HashMap;

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use bevy_ecs::world::DeferredWorld;
use shingle::{Event, LinkId};

use crate::binding::Binding;
use crate::{Link, LinkState, Simulation};

/// What ties an entity to its link. It is not `Clone`, so a cloned entity gets a link of its own.
#[derive(Component, Default)]
pub(crate) struct Tether {
    /// It outlives the link, whose break may still be on its way.
    id: Option<LinkId>,
    /// The last good value of the `Link`.
    accepted: Option<Link>,
    /// Why the `Link` was last refused, so that each fault is reported once.
    refusal: Option<String>,
}

/// The entity of the latest link in each slot.
#[derive(Default)]
pub(crate) struct LinkOwners(Vec<Entity>);

/// What one step did to links. Slots are reused at once, so entities are named before any link is added.
pub(crate) struct LinkResults {
    forces: Vec<(Entity, f32)>,
    pub breaks: HashMap<LinkId, Entity>,
}

impl LinkOwners {
    fn insert(&mut self, link: LinkId, entity: Entity) {
        self.0.resize(self.0.len().max(link.slot() + 1), Entity::PLACEHOLDER);
        self.0[link.slot()] = entity;
    }

    pub fn name(&self, states: &[(LinkId, shingle::LinkState)], events: &[Event]) -> LinkResults {
        LinkResults {
            forces: states.iter().map(|(link, state)| (self.0[link.slot()], state.force)).collect(),
            breaks: events.iter().filter_map(|event| event.link).map(|link| (link, self.0[link.slot()])).collect(),
        }
    }
}

impl Tether {
    fn is_attached(&self, simulation: &Simulation) -> bool {
        self.id.is_some_and(|id| simulation.world.link(id).is_ok())
    }

    fn detach(&self, entity: Entity, simulation: &mut Simulation) {
        if let Some(id) = self.id.filter(|_| self.is_attached(simulation)) {
            let removed = simulation.world.remove_link(id);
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
}

#[derive(QueryData)]
#[query_data(mutable)]
pub(crate) struct Parts {
    entity: Entity,
    link: Ref<'static, Link>,
    disabled: Has<Disabled>,
    tether: &'static mut Tether,
    state: &'static mut LinkState,
}

type Links<'w, 's> = Query<'w, 's, Parts, Allow<Disabled>>;

impl PartsItem<'_, '_> {
    /// Takes a newly written `Link`, or leaves the link as it was.
    fn accept(&mut self, simulation: &mut Simulation) {
        if let Err(cause) = self.link.validate() {
            return self.tether.refuse(self.entity, cause, simulation);
        }
        self.tether.refusal = None;
        // Replacing a link with its equal would wake its bodies.
        if self.state.broken || self.tether.accepted != Some(*self.link) {
            self.tether.detach(self.entity, simulation);
            (self.tether.id, self.tether.accepted, self.state.broken) = (None, Some(*self.link), false);
        }
    }

    fn attach(&mut self, simulation: &mut Simulation, bodies: &Query<&Binding>) {
        let body_of = |entity| bodies.get(entity).ok()?.body;
        match self.tether.accepted.and_then(|link| link.describe(body_of)).map(|link| simulation.world.add_link(link)) {
            Some(Ok(id)) => {
                self.tether.id = Some(id);
                simulation.link_owners.insert(id, self.entity);
            }
            Some(Err(cause)) => self.tether.refuse(self.entity, cause, simulation),
            None => {}
        }
    }
}

fn note_breaks(simulation: &Simulation, links: &mut Links) {
    for (&id, &entity) in simulation.arrived.iter().flat_map(|results| &results.links.breaks) {
        if let Ok(mut parts) = links.get_mut(entity)
            && parts.tether.id == Some(id)
        {
            parts.state.set_if_neq(LinkState { broken: true, ..LinkState::default() });
        }
    }
}

pub(crate) fn upload_links(mut simulation: ResMut<Simulation>, mut links: Links, bodies: Query<&Binding>) {
    if links.is_empty() {
        return;
    }
    // The step is about to wait for these anyway. A link that broke in them must not be tied to a new body.
    simulation.receive_early();
    note_breaks(&simulation, &mut links);
    for mut parts in &mut links {
        if parts.link.is_changed() {
            parts.accept(&mut simulation);
        }
        if parts.disabled || parts.state.broken {
            parts.tether.detach(parts.entity, &mut simulation);
        } else if !parts.tether.is_attached(&simulation) {
            parts.attach(&mut simulation, &bodies);
        }
        let (attached, broken) = (parts.tether.is_attached(&simulation), parts.state.broken);
        let force = if attached { parts.state.force } else { 0.0 };
        parts.state.set_if_neq(LinkState { force, attached, broken });
    }
}

pub(crate) fn write_links(simulation: Res<Simulation>, mut links: Links) {
    note_breaks(&simulation, &mut links);
    for &(entity, force) in simulation.arrived.iter().flat_map(|results| &results.links.forces) {
        if let Ok(mut parts) = links.get_mut(entity)
            && parts.state.attached
            && parts.state.force != force
        {
            parts.state.force = force;
        }
    }
}

pub(crate) fn remove_link(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    if let Some(mut state) = world.get_mut::<LinkState>(entity) {
        *state = LinkState::default();
    }
    if let Some(tether) = world.get_mut::<Tether>(entity).map(|mut tether| std::mem::take(&mut *tether))
        && let Some(mut simulation) = world.get_resource_mut::<Simulation>()
    {
        tether.detach(entity, &mut simulation);
    }
}
