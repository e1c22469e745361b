//! The resource that owns the Shingle world, steps it, and collects its results.

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time};
use shingle::{Body, BodyId, Event, EventKind, JointId, JointState, LinkId, LinkState, Pending, States, Vector};

use crate::tether::{LinkOwners, LinkResults};
use crate::{Contacts, Load, PhysicsError};

/// The acceleration of every dynamic body. It starts as the plugin's settings have it: 9.8 toward −y by default.
#[derive(Resource, Clone, Copy, Debug, PartialEq)]
pub struct Gravity(pub Vector);

/// How many steps pass before a step's positions, velocities and events reach the game. It is exact, whatever the
/// device's speed, so a run can be repeated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Latency {
    /// They arrive in the same step, which waits for them. The default on the CPU.
    Zero,
    /// They arrive in the next step, so the GPU works while the frame goes on. The default on the GPU.
    OneStep,
}

/// What one step did.
pub(crate) struct Results {
    pub states: States,
    pub events: Vec<Event>,
    /// The sensors that something entered or left, and who is in them now.
    pub occupants: Vec<(Entity, Vec<Entity>)>,
    pub links: LinkResults,
    /// These two are there if an entity asked for them.
    pub contacts: Option<Vec<shingle::Contact>>,
    pub loads: Option<Vec<shingle::Load>>,
}

/// The reads of one step.
struct Reads {
    states: Pending<States>,
    links: Option<Pending<Vec<(LinkId, LinkState)>>>,
    joints: Option<Pending<Vec<(JointId, JointState)>>>,
    contacts: Option<Pending<Vec<shingle::Contact>>>,
    loads: Option<Pending<Vec<shingle::Load>>>,
}

/// The reads that are made only for entities that ask.
#[derive(Clone, Copy, Default)]
struct Wanted {
    contacts: bool,
    loads: bool,
}

/// The entities of a slot's latest body and of the one before. A slot is reused a step after it is emptied, when the
/// events that stop the old body's contacts may still be on their way.
type Owners = [Option<(BodyId, Entity)>; 2];

/// The running simulation. It exists from `Startup` on, unless the plugin failed to start.
#[derive(Resource)]
pub struct Simulation {
    pub(crate) world: shingle::World,
    pub(crate) errors: Vec<PhysicsError>,
    pub(crate) arrived: Option<Results>,
    pub(crate) link_owners: LinkOwners,
    latency: Latency,
    owners: Vec<Owners>,
    in_flight: Option<Reads>,
    /// Why the last step failed, so that a lasting failure is reported once.
    failure: Option<String>,
}

impl Simulation {
    pub(crate) fn new(world: shingle::World, latency: Latency) -> Self {
        Self {
            world,
            errors: Vec::new(),
            arrived: None,
            link_owners: LinkOwners::default(),
            latency,
            owners: Vec::new(),
            in_flight: None,
            failure: None,
        }
    }

    /// The Shingle world, for its backend, adapter, settings and number of bodies.
    pub fn world(&self) -> &shingle::World {
        &self.world
    }

    /// The world's [warnings](shingle::World::warnings), which name entities. It looks at every body.
    pub fn warnings(&self) -> Vec<String> {
        self.world.warnings_with_names(&|body| format!("entity {}", self.entity(body)))
    }

    /// The latency in use.
    pub fn latency(&self) -> Latency {
        self.latency
    }

    pub(crate) fn add(&mut self, entity: Entity, body: Body) -> shingle::Result<BodyId> {
        let id = self.world.add(body)?;
        self.owners.resize(self.owners.len().max(id.slot() + 1), [None; 2]);
        let owners = &mut self.owners[id.slot()];
        *owners = [Some((id, entity)), owners[0]];
        Ok(id)
    }

    /// A body's entity, also for two steps after its removal. Only failed steps can hold events back for longer.
    pub(crate) fn entity(&self, body: BodyId) -> Entity {
        let mut owners = self.owners[body.slot()].into_iter().flatten();
        owners.find(|&(id, _)| id == body).map_or(Entity::PLACEHOLDER, |(_, entity)| entity)
    }

    /// Keeps an entity's error for the report, and says whether there was none.
    #[inline]
    pub(crate) fn check(&mut self, entity: Entity, result: shingle::Result<()>) -> bool {
        result.map_err(|cause| self.errors.push(PhysicsError::of_entity(entity, cause))).is_ok()
    }

    pub(crate) fn fail(&mut self, cause: shingle::Error) {
        let text = Some(cause.to_string());
        if self.failure != text {
            self.failure = text;
            self.errors.push(PhysicsError::of_world(cause));
        }
    }

    /// Takes the results in flight, and gives the world the length of the coming step.
    fn prepare(&mut self, dt: f32) -> shingle::Result<()> {
        self.receive()?;
        if dt != self.world.settings().get_dt() {
            self.world.set_settings(self.world.settings().clone().dt(dt))?;
        }
        Ok(())
    }

    fn request(&mut self, wanted: Wanted) -> shingle::Result<()> {
        let has_links = self.world.links().next().is_some();
        let links = has_links.then(|| self.world.request_link_states()).transpose()?;
        let has_joints = self.world.joints().next().is_some();
        let joints = has_joints.then(|| self.world.request_joint_states()).transpose()?;
        let contacts = wanted.contacts.then(|| self.world.request_contacts()).transpose()?;
        let loads = wanted.loads.then(|| self.world.request_loads()).transpose()?;
        self.in_flight = Some(Reads { states: self.world.request_states()?, links, joints, contacts, loads });
        if self.latency == Latency::Zero { self.receive() } else { Ok(()) }
    }

    /// Takes the results in flight. No later step has been queued, so the events end with the same step.
    fn receive(&mut self) -> shingle::Result<()> {
        let Some(reads) = self.in_flight.take() else { return Ok(()) };
        let states = self.redeem(reads.states)?;
        let links = reads.links.map(|links| self.redeem(links)).transpose()?.unwrap_or_default();
        let joints = reads.joints.map(|joints| self.redeem(joints)).transpose()?.unwrap_or_default();
        let contacts = reads.contacts.map(|contacts| self.redeem(contacts)).transpose()?;
        let loads = reads.loads.map(|loads| self.redeem(loads)).transpose()?;
        let events = self.world.events_so_far()?;
        let links = self.link_owners.name(&links, &joints, &events);
        self.arrived =
            Some(Results { states, occupants: self.occupants_after(&events), events, links, contacts, loads });
        Ok(())
    }

    /// Takes the results in flight now, instead of at the start of the step.
    pub(crate) fn receive_early(&mut self) {
        if let Err(cause) = self.receive() {
            self.fail(cause);
        }
    }

    fn redeem<T>(&mut self, mut pending: Pending<T>) -> shingle::Result<T> {
        self.world.try_take(&mut pending)?.map_or_else(|| self.world.wait_for(pending), Ok)
    }

    fn occupants_after(&self, events: &[Event]) -> Vec<(Entity, Vec<Entity>)> {
        let sensed = events.iter().filter(|event| matches!(event.kind, EventKind::Entered | EventKind::Left));
        // Removed sensors go first, since their entities may have new ones.
        let mut sensors: Vec<_> = sensed.map(|event| (self.world.contains(event.a), event.a)).collect();
        sensors.sort_unstable();
        sensors.dedup();
        let inside = |sensor| self.world.occupants_so_far(sensor).into_iter().flatten().map(|body| self.entity(body));
        sensors.into_iter().map(|(_, sensor)| (self.entity(sensor), inside(sensor).collect())).collect()
    }
}

pub(crate) fn upload_gravity(mut simulation: ResMut<Simulation>, gravity: Res<Gravity>) {
    if gravity.is_changed()
        && let Err(cause) = simulation.world.set_gravity(gravity.0)
    {
        simulation.errors.push(PhysicsError::of_world(cause));
    }
}

/// A timestep that was set during this step holds from the next. The delta is 0 if the schedule is run by hand.
fn length_of_step(time: &Time<Fixed>) -> f32 {
    if time.delta().is_zero() { time.timestep() } else { time.delta() }.as_secs_f32()
}

/// Characters need the step's length before it is taken.
pub(crate) fn prepare_step(mut simulation: ResMut<Simulation>, time: Res<Time<Fixed>>) {
    if let Err(cause) = simulation.prepare(length_of_step(&time)) {
        simulation.fail(cause);
    }
}

pub(crate) fn step(mut simulation: ResMut<Simulation>, time: Res<Time<Fixed>>) {
    match simulation.prepare(length_of_step(&time)).and_then(|()| simulation.world.step()) {
        Ok(()) => simulation.failure = None,
        Err(cause) => simulation.fail(cause),
    }
}

type Holders<'w, 's, C> = Query<'w, 's, (), (With<C>, Allow<Disabled>)>;

pub(crate) fn request_results(mut simulation: ResMut<Simulation>, contacts: Holders<Contacts>, loads: Holders<Load>) {
    let wanted = Wanted { contacts: !contacts.is_empty(), loads: !loads.is_empty() };
    if simulation.failure.is_none()
        && let Err(cause) = simulation.request(wanted)
    {
        simulation.fail(cause);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn link_states_are_read_only_while_there_are_links() -> shingle::Result<()> {
        let world = shingle::World::builder().backend(shingle::Backend::Cpu).build()?;
        let mut simulation = Simulation::new(world, Latency::OneStep);
        let reads_links = |simulation: &mut Simulation| {
            simulation.request(Wanted::default()).unwrap();
            simulation.in_flight.take().unwrap().links.is_some()
        };
        let body = simulation.world.add(Body::new(shingle::Shape::capsule(0.5, 1.0)))?;
        assert!(!reads_links(&mut simulation));
        let link = simulation.world.add_link(shingle::Link::rod(body, Vector::Y, 1.0))?;
        assert!(reads_links(&mut simulation));
        simulation.world.remove_link(link)?;
        assert!(!reads_links(&mut simulation));
        Ok(())
    }
}
