//! How the plugin says that something was refused.

use std::error::Error;
use std::fmt;
use std::sync::Arc;

use bevy_ecs::prelude::*;

use crate::Simulation;

/// Errors that are logged in one step. Every one is still sent as a message.
const MOST_LOGGED: usize = 10;

/// A value that was refused, or a failure of the whole simulation. It is logged, and sent as a message.
#[derive(Message, Clone, Debug)]
pub struct PhysicsError {
    entity: Option<Entity>,
    cause: Arc<shingle::Error>,
}

impl PhysicsError {
    pub(crate) fn of_entity(entity: Entity, cause: shingle::Error) -> Self {
        Self { entity: Some(entity), cause: Arc::new(cause) }
    }

    pub(crate) fn of_world(cause: shingle::Error) -> Self {
        Self { entity: None, cause: Arc::new(cause) }
    }

    /// The entity whose component was refused, if it was one entity's.
    pub fn entity(&self) -> Option<Entity> {
        self.entity
    }

    /// What was wrong.
    pub fn cause(&self) -> &shingle::Error {
        &self.cause
    }
}

impl fmt::Display for PhysicsError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.entity {
            Some(entity) => write!(formatter, "entity {entity}: {}", self.cause),
            None => self.cause.fmt(formatter),
        }
    }
}

impl Error for PhysicsError {}

pub(crate) fn report(mut simulation: ResMut<Simulation>, names: Query<&Name>, mut out: MessageWriter<PhysicsError>) {
    for error in simulation.errors.iter().take(MOST_LOGGED) {
        match error.entity.and_then(|entity| names.get(entity).ok()) {
            Some(name) => log::error!("{name}, {error}"),
            None => log::error!("{error}"),
        }
    }
    if simulation.errors.len() > MOST_LOGGED {
        log::error!("and {} more; read the PhysicsError messages for all", simulation.errors.len() - MOST_LOGGED);
    }
    out.write_batch(simulation.errors.drain(..));
}
