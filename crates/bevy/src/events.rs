//! Events of contacts, sensors, links and sleep. Each type is both a message, sent once for a pair, and an event for observers.

use bevy_app::App;
use bevy_ecs::prelude::*;
use shingle::{Event as Report, EventKind, Vector};

use crate::simulation::{Results, Simulation};

/// A pair's first step in contact. One of the two has [`ContactEvents`](crate::ContactEvents).
#[derive(Message, EntityEvent, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ContactStarted {
    /// The observed entity. In a message, either of the two.
    pub entity: Entity,
    /// What it touches.
    pub other: Entity,
    /// Points from `other` toward `entity`.
    pub normal: Vector,
    /// Overlap at the start of the step.
    pub depth: f32,
    /// Normal impulse over the step.
    pub impulse: f32,
}

/// Each step in contact after the one that sent [`ContactStarted`].
#[derive(Message, EntityEvent, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ContactActive {
    /// The observed entity. In a message, either of the two.
    pub entity: Entity,
    /// What it touches.
    pub other: Entity,
    /// Points from `other` toward `entity`.
    pub normal: Vector,
    /// Overlap at the start of the step.
    pub depth: f32,
    /// Normal impulse over the step.
    pub impulse: f32,
}

/// A pair met faster than the settings' [`hit_speed`](shingle::Settings::hit_speed).
#[derive(Message, EntityEvent, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ContactHit {
    /// The observed entity. In a message, either of the two.
    pub entity: Entity,
    /// What it hit.
    pub other: Entity,
    /// Points from `other` toward `entity`.
    pub normal: Vector,
    /// Where they met.
    pub point: Vector,
    /// How fast they approached.
    pub speed: f32,
}

/// A pair's first step without contact. Either entity may have been despawned.
#[derive(Message, EntityEvent, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ContactStopped {
    /// The observed entity. In a message, either of the two.
    pub entity: Entity,
    /// What it touched.
    pub other: Entity,
}

/// Something came into a [`Sensor`](crate::Sensor), or into a collider that has no body.
#[derive(Message, EntityEvent, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SensorEntered {
    /// The sensor, whose observers are triggered.
    #[event_target]
    pub sensor: Entity,
    /// What came in.
    pub other: Entity,
}

/// Something went out of a sensor. Either entity may have been despawned.
#[derive(Message, EntityEvent, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SensorLeft {
    /// The sensor, whose observers are triggered.
    #[event_target]
    pub sensor: Entity,
    /// What went out.
    pub other: Entity,
}

/// A [`Link`](crate::Link) was pulled or pushed harder than its `break_force`.
#[derive(Message, EntityEvent, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LinkBroke {
    /// The link's entity, whose observers are triggered.
    #[event_target]
    pub link: Entity,
}

/// A [`Joint`](crate::Joint) bore more than its `break_force` or `break_torque`.
#[derive(Message, EntityEvent, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct JointBroke {
    /// The joint's entity, whose observers are triggered.
    #[event_target]
    pub joint: Entity,
}

/// An entity with [`ContactEvents`](crate::ContactEvents) fell asleep.
#[derive(Message, EntityEvent, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Slept {
    /// The sleeper.
    pub entity: Entity,
}

/// An entity with [`ContactEvents`](crate::ContactEvents) woke.
#[derive(Message, EntityEvent, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Woke {
    /// The one that woke.
    pub entity: Entity,
}

pub(crate) fn register(app: &mut App) {
    app.add_message::<ContactStarted>()
        .add_message::<ContactActive>()
        .add_message::<ContactHit>()
        .add_message::<ContactStopped>()
        .add_message::<SensorEntered>()
        .add_message::<SensorLeft>()
        .add_message::<LinkBroke>()
        .add_message::<JointBroke>()
        .add_message::<Slept>()
        .add_message::<Woke>();
}

/// Sends the first view of an event as a message, and triggers each view on its entity if that still exists.
fn send<E, const VIEWS: usize>(world: &mut World, views: [E; VIEWS])
where
    E: Message + EntityEvent + Copy + for<'a> Event<Trigger<'a>: Default>,
{
    world.write_message(views[0]);
    for view in views {
        if world.get_entity(view.event_target()).is_ok() {
            world.trigger(view);
            world.flush();
        }
    }
}

/// Whether the event ends something that an earlier step began.
fn ends_earlier(reports: &[Report], index: usize) -> bool {
    let Report { kind, a, b, .. } = reports[index];
    let passed_through = |before: &Report| (before.kind, before.a, before.b) == (EventKind::Entered, a, b);
    kind == EventKind::Stopped || (kind == EventKind::Left && !reports[..index].last().is_some_and(passed_through))
}

pub(crate) fn send_events(world: &mut World) {
    let mut simulation = world.resource_mut::<Simulation>();
    let Some(Results { events: reports, links, .. }) = simulation.arrived.take() else { return };
    // Ends go first, so that an entity with a new body leaves before it enters again.
    let mut order: Vec<usize> = (0..reports.len()).collect();
    order.sort_by_key(|&index| (reports[index].step, !ends_earlier(&reports, index)));
    let name = |report: Report| (simulation.entity(report.a), simulation.entity(report.b), report);
    let named: Vec<_> = order.into_iter().map(|index| name(reports[index])).collect();
    for (a, b, Report { kind, normal, depth, impulse, point, speed, link, joint, .. }) in named {
        let sides = [(a, b, normal), (b, a, Vector::ZERO - normal)];
        match kind {
            EventKind::Started => {
                send(
                    world,
                    sides.map(|(entity, other, normal)| ContactStarted { entity, other, normal, depth, impulse }),
                );
            }
            EventKind::Active => {
                send(
                    world,
                    sides.map(|(entity, other, normal)| ContactActive { entity, other, normal, depth, impulse }),
                );
            }
            EventKind::Hit => {
                send(world, sides.map(|(entity, other, normal)| ContactHit { entity, other, normal, point, speed }));
            }
            EventKind::Stopped => send(world, sides.map(|(entity, other, _)| ContactStopped { entity, other })),
            EventKind::Entered => send(world, [SensorEntered { sensor: a, other: b }]),
            EventKind::Left => send(world, [SensorLeft { sensor: a, other: b }]),
            EventKind::Broke => {
                if let Some(&link) = link.and_then(|link| links.links.breaks.get(&link)) {
                    send(world, [LinkBroke { link }]);
                }
                if let Some(&joint) = joint.and_then(|joint| links.joints.breaks.get(&joint)) {
                    send(world, [JointBroke { joint }]);
                }
            }
            EventKind::Slept => send(world, [Slept { entity: a }]),
            EventKind::Woke => send(world, [Woke { entity: a }]),
            // No component asks for any other kind.
            _ => {}
        }
    }
}
