//! A scene in motion.

use super::batch::{Batch, Run};
use super::id_map::Removed;
use super::saved::Saved;
use super::sink::Drained;
use super::{ContactRow, EventRow, Scene, StateRow};
use crate::snapshot::base::StoredEvent;
use crate::{Body, Error, Material, Pending, Result, Settings, Snapshot, World, WorldBuilder};

/// A [`World`] built from a [`Scene`], with the scene's sources, sinks and stages at work.
///
/// Bodies are named by ids, as in files: first the scene's indices, then the next number for each body that a source
/// pours. No id is used twice. Everything is reported in the order of ids.
///
#[cfg_attr(
    dim2,
    doc = r##"```
use shingle::scene::{Scene, Simulation};
use shingle::{Backend, World};

let scene = Scene::builtin("pile", Some(100))?;
let mut simulation = Simulation::new(&scene, World::builder().backend(Backend::Cpu))?;
simulation.step_by(60)?;
assert!(!simulation.contacts()?.is_empty());
# Ok::<(), shingle::Error>(())
```"##
)]
pub struct Simulation {
    pub(super) batch: Batch,
    pub(super) materials: Vec<Material>,
    polled: Polled,
}

/// How far `poll_snapshot` has got.
enum Polled {
    Nothing,
    /// The request has to wait until the sinks and sources have acted.
    Wanted,
    Coming(Box<(Pending<Snapshot>, Attachment)>),
}

/// A simulation is a batch of one world, for code that serves both. It keeps no start to be reset to.
impl AsMut<Batch> for Simulation {
    fn as_mut(&mut self) -> &mut Batch {
        &mut self.batch
    }
}

/// What a batch tells of its only world.
pub(super) fn only<T>(mut by_world: Vec<T>) -> T {
    by_world.swap_remove(0)
}

/// The simulation's own state at the moment when a snapshot was asked for.
struct Attachment(Saved, Removed);

impl Attachment {
    /// Which removed bodies are saved follows from the snapshot alone, and not from when a GPU happened to finish.
    fn attach_to(self, snapshot: &mut Snapshot) -> Result<()> {
        let Self(mut saved, mut removed) = self;
        removed.retain_named(snapshot.base.steps, snapshot.base.unread.iter().map(StoredEvent::open));
        saved.ids.set_removed(&removed);
        saved.attach_to(snapshot)
    }
}

impl Simulation {
    /// Builds the scene's world. The builder chooses the backend; the settings are the scene's.
    pub fn new(scene: &Scene, builder: WorldBuilder) -> Result<Self> {
        scene.check()?;
        let batch = Batch::of_checked(std::slice::from_ref(scene), builder)?;
        Ok(Self { batch, materials: scene.materials.clone(), polled: Polled::Nothing })
    }

    /// Goes on from a [`snapshot`](Self::snapshot), or from a plain world's, whose bodies are numbered by slot order.
    pub fn restore(snapshot: &Snapshot, builder: WorldBuilder) -> Result<Self> {
        let mut batch = Batch::around(builder.restore(snapshot)?);
        let Batch { world, ids, .. } = &mut batch;
        for (handle, stored) in world.ids().zip(&snapshot.base.bodies) {
            ids.step = stored.born;
            ids.insert(handle, world.description(handle)?);
        }
        ids.step = world.steps();
        let Some(Saved { ids, sources, sinks, schedule, probes, materials, mut unread_events }) =
            Saved::attached_to(snapshot)?
        else {
            return Ok(Self { batch, materials: Vec::new(), polled: Polled::Nothing });
        };
        batch.ids =
            batch.ids.renumbered(ids).ok_or_else(|| Error::Snapshot("its ids are another world's".to_owned()))?;
        unread_events.sort_unstable_by_key(EventRow::order);
        batch.runs[0] = Run { sources, sinks, schedule, probes, unread_events, ..Run::default() };
        Ok(Self { batch, materials, polled: Polled::Nothing })
    }

    /// The world's snapshot, with the ids, sources, sinks, stages, probes and materials attached.
    pub fn snapshot(&mut self) -> Result<Snapshot> {
        self.batch.settle()?;
        let mut snapshot = self.batch.world.snapshot()?;
        self.attachment().attach_to(&mut snapshot)?;
        snapshot.check_room_for_bytes()?;
        Ok(snapshot)
    }

    /// As [`snapshot`](Self::snapshot), but never waits. Call it until it gives the snapshot, which is of the moment of
    /// the first of those calls, or else of the first after the last step's sinks and sources have acted.
    pub fn poll_snapshot(&mut self) -> Result<Option<Snapshot>> {
        if !matches!(self.polled, Polled::Coming(_)) {
            self.polled = Polled::Wanted;
            if !self.batch.try_settle()? {
                return Ok(None);
            }
            self.begin_wanted_snapshot()?;
        }
        let Polled::Coming(mut coming) = std::mem::replace(&mut self.polled, Polled::Nothing) else { return Ok(None) };
        let Some(mut snapshot) = self.batch.world.try_take(&mut coming.0)? else {
            self.polled = Polled::Coming(coming);
            return Ok(None);
        };
        coming.1.attach_to(&mut snapshot)?;
        Ok(Some(snapshot))
    }

    /// Call it between steps, once the sinks and sources have acted.
    pub(super) fn begin_wanted_snapshot(&mut self) -> Result<()> {
        if matches!(self.polled, Polled::Wanted) {
            self.polled = Polled::Nothing;
            self.polled = Polled::Coming(Box::new((self.batch.world.request_snapshot()?, self.attachment())));
        }
        Ok(())
    }

    /// The world, for its settings, backend and step count.
    pub fn world(&self) -> &World {
        &self.batch.world
    }

    /// Whether the world [has rotation](World::has_rotation), or a source may pour a body with an angle or an omega.
    pub fn has_rotation(&self) -> bool {
        self.batch.has_rotation()
    }

    /// As [`World::set_settings`].
    pub fn set_settings(&mut self, settings: Settings) -> Result<()> {
        self.batch.settle()?;
        self.batch.world.set_settings(settings)
    }

    /// As [`World::listen_to_all`].
    pub fn listen_to_all(&mut self, listening: bool) {
        self.batch.world.listen_to_all(listening);
    }

    /// Takes steps. After each, the sinks take their bodies and then the sources pour. That waits for the step, if there is a
    /// sink or a body is due. Otherwise this may return before the work is done. A stage makes its changes just before its
    /// first step.
    pub fn step_by(&mut self, steps: u32) -> Result<()> {
        self.batch.step_by(steps)
    }

    /// The steps until the last `[[stage]]` ends, if the scene has stages. After that the world simply goes on.
    pub fn steps_left_in_stages(&self) -> Option<u64> {
        self.batch.steps_left_in_stages()
    }

    /// What each sink has taken since the start, in the order of the file.
    pub fn drained(&self) -> Vec<Drained> {
        only(self.batch.drained())
    }

    /// As [`World::wait`].
    pub fn wait(&mut self) -> Result<()> {
        self.batch.wait()
    }

    /// Every body as it is now, with its id.
    pub fn bodies(&mut self) -> Result<Vec<(u64, Body)>> {
        self.batch.bodies().map(only)
    }

    /// The position, orientation and velocities of every body that is not static.
    pub fn motion(&mut self) -> Result<Vec<StateRow>> {
        self.batch.motion().map(only)
    }

    /// The last step's contacts.
    pub fn contacts(&mut self) -> Result<Vec<ContactRow>> {
        self.batch.contacts().map(only)
    }

    /// The events since the last call, ordered by step, then `a`, then `b`, with entered before left.
    pub fn events(&mut self) -> Result<Vec<EventRow>> {
        self.batch.events().map(only)
    }

    /// The world's warnings, with bodies named by their ids, and some for sources that could not keep their rates.
    pub fn warnings(&self) -> Vec<String> {
        self.batch.warnings()
    }

    fn attachment(&self) -> Attachment {
        let run = &self.batch.runs[0];
        let saved = Saved {
            ids: self.batch.ids.save(),
            sources: run.sources.clone(),
            sinks: run.sinks.clone(),
            schedule: run.schedule.clone(),
            probes: run.probes.clone(),
            materials: self.materials.clone(),
            unread_events: run.unread_events.clone(),
        };
        Attachment(saved, self.batch.ids.removed.clone())
    }
}

#[cfg(all(test, dim2))]
mod tests;
