//! A scene in motion.

use super::id_map::{IdMap, Removed};
use super::linking::{joint_with_handles, with_handles};
use super::pouring;
use super::probe::Probe;
use super::saved::Saved;
use super::sink::{self, Drained, Sink};
use super::source::Source;
use super::stage::Schedule;
use super::{ContactRow, EventRow, Scene, StateRow};
use crate::snapshot::base::StoredEvent;
use crate::{Body, Error, Kind, Material, Pending, Result, Settings, Snapshot, World, WorldBuilder};

/// Blocked sources that get a warning each. The rest share one.
const MOST_SOURCE_WARNINGS: usize = 5;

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
    pub(super) world: World,
    pub(super) ids: IdMap,
    sources: Vec<Source>,
    sinks: Vec<Sink>,
    pub(super) schedule: Schedule,
    pub(super) probes: Vec<Probe>,
    pub(super) materials: Vec<Material>,
    pub(super) unread_events: Vec<EventRow>,
    /// The snapshot that `poll_snapshot` has asked for, and what belongs with it.
    coming: Option<(Pending<Snapshot>, Attachment)>,
    /// How many removed bodies were kept when they were last sifted.
    removed_kept: usize,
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
        scene.first_spin.check(&scene.settings)?;
        // Bodies that come or change later must not stop the run half way.
        let mut later = scene.schedule.rehearse(&scene.bodies, &scene.settings)?;
        later.extend(scene.sources.iter().flat_map(|source| source.template.extremes()));
        later.iter().try_for_each(|body| body.validate_for_law(&scene.settings))?;
        scene.settings.check_substeps(scene.bodies.iter().chain(&later))?;
        let mut world = builder.settings(scene.settings.clone()).build()?;
        let mut ids = IdMap::default();
        let handles = world.add_all(scene.bodies.iter().copied())?;
        for (&handle, body) in handles.iter().zip(&scene.bodies) {
            ids.insert(handle, body);
        }
        world.add_links(&scene.links.iter().map(|&link| with_handles(link, &handles)).collect::<Vec<_>>())?;
        world.add_joints(&scene.joints.iter().map(|&joint| joint_with_handles(joint, &handles)).collect::<Vec<_>>())?;
        let (sources, sinks) = (scene.sources.clone(), scene.sinks.clone());
        let (schedule, probes, materials) = (scene.schedule.clone(), scene.probes.clone(), scene.materials.clone());
        Ok(Self { sources, sinks, schedule, probes, materials, ..Self::plain(world, ids) })
    }

    fn plain(world: World, ids: IdMap) -> Self {
        let (sources, sinks, schedule, probes, materials, unread_events) = Default::default();
        Self { world, ids, sources, sinks, schedule, probes, materials, unread_events, coming: None, removed_kept: 0 }
    }

    /// Goes on from a [`snapshot`](Self::snapshot), or from a plain world's, whose bodies are numbered by slot order.
    pub fn restore(snapshot: &Snapshot, builder: WorldBuilder) -> Result<Self> {
        let world = builder.restore(snapshot)?;
        let mut ids = IdMap::default();
        for (handle, stored) in world.ids().zip(&snapshot.base.bodies) {
            ids.step = stored.born;
            ids.insert(handle, world.description(handle)?);
        }
        ids.step = world.steps();
        let Some(Saved { ids: stored_ids, sources, sinks, schedule, probes, materials, unread_events }) =
            Saved::attached_to(snapshot)?
        else {
            return Ok(Self::plain(world, ids));
        };
        let ids =
            ids.renumbered(stored_ids).ok_or_else(|| Error::Snapshot("its ids are another world's".to_owned()))?;
        Ok(Self { sources, sinks, schedule, probes, materials, unread_events, ..Self::plain(world, ids) })
    }

    /// The world's snapshot, with the ids, sources, sinks, stages, probes and materials attached.
    pub fn snapshot(&mut self) -> Result<Snapshot> {
        let mut snapshot = self.world.snapshot()?;
        self.attachment().attach_to(&mut snapshot)?;
        snapshot.check_room_for_bytes()?;
        Ok(snapshot)
    }

    /// As [`snapshot`](Self::snapshot), but never waits. Call it until it gives the snapshot, which is of the moment of
    /// the first of those calls.
    pub fn poll_snapshot(&mut self) -> Result<Option<Snapshot>> {
        let (mut pending, attachment) = match self.coming.take() {
            Some(coming) => coming,
            None => (self.world.request_snapshot()?, self.attachment()),
        };
        let Some(mut snapshot) = self.world.try_take(&mut pending)? else {
            self.coming = Some((pending, attachment));
            return Ok(None);
        };
        attachment.attach_to(&mut snapshot)?;
        Ok(Some(snapshot))
    }

    /// The world, for its settings, backend and step count.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// Whether the world [has rotation](World::has_rotation), or a source may pour a body with an angle or an omega.
    pub fn has_rotation(&self) -> bool {
        self.world.has_rotation() || self.sources.iter().any(|source| source.template.is_turned())
    }

    /// As [`World::set_settings`].
    pub fn set_settings(&mut self, settings: Settings) -> Result<()> {
        self.world.set_settings(settings)
    }

    /// As [`World::listen_to_all`].
    pub fn listen_to_all(&mut self, listening: bool) {
        self.world.listen_to_all(listening);
    }

    /// Takes steps. After each, the sinks take their bodies and then the sources pour, which waits for the step.
    /// With neither, this may return before the work is done. A stage makes its changes just before its first step.
    pub fn step_by(&mut self, mut steps: u32) -> Result<()> {
        loop {
            let in_stage = if steps > 0 { self.start_due_stages()?.min(steps.into()) as u32 } else { 0 };
            self.step_within_stage(in_stage)?;
            steps -= in_stage;
            if steps == 0 {
                return Ok(());
            }
        }
    }

    /// What each sink has taken since the start, in the order of the file.
    pub fn drained(&self) -> Vec<Drained> {
        self.sinks.iter().map(|sink| sink.drained).collect()
    }

    fn step_within_stage(&mut self, steps: u32) -> Result<()> {
        if self.sources.is_empty() && self.sinks.is_empty() {
            return self.step_world(steps);
        }
        for _ in 0..steps {
            self.step_world(1)?;
            self.collect_events()?;
            let drained = sink::drained_bodies(&mut self.sinks, &mut self.world, &self.ids)?;
            self.remove_all(&drained)?;
            let poured = pouring::due_bodies(&mut self.sources, &mut self.world)?;
            self.add_all(&poured)?;
        }
        Ok(())
    }

    /// As [`World::wait`].
    pub fn wait(&mut self) -> Result<()> {
        self.world.wait()
    }

    /// Every body as it is now, with its id.
    pub fn bodies(&mut self) -> Result<Vec<(u64, Body)>> {
        let mut bodies: Vec<_> =
            self.world.bodies()?.into_iter().map(|(handle, body)| (self.ids.id(handle), body)).collect();
        bodies.sort_unstable_by_key(|(id, _)| *id);
        Ok(bodies)
    }

    /// The position, orientation and velocities of every body that is not static.
    pub fn motion(&mut self) -> Result<Vec<StateRow>> {
        let mut rows = Vec::new();
        for (handle, state) in self.world.states()?.iter() {
            if let Some(entry) = self.ids.entry(handle).filter(|entry| entry.kind != Kind::Static) {
                rows.push(StateRow {
                    id: entry.id,
                    position: state.position,
                    velocity: state.velocity,
                    #[cfg(dim2)]
                    angle: state.angle,
                    #[cfg(dim3)]
                    orientation: state.orientation,
                    omega: state.omega,
                });
            }
        }
        rows.sort_unstable_by_key(|row| row.id);
        Ok(rows)
    }

    /// The last step's contacts.
    pub fn contacts(&mut self) -> Result<Vec<ContactRow>> {
        let contacts = self.world.contacts()?;
        let mut rows: Vec<_> = contacts.iter().map(|contact| ContactRow::new(contact, &mut self.ids)).collect();
        rows.sort_by_key(|row| (row.a, row.b));
        Ok(rows)
    }

    /// The events since the last call, ordered by step, then `a`, then `b`, with entered before left.
    pub fn events(&mut self) -> Result<Vec<EventRow>> {
        self.collect_events()?;
        let mut rows = std::mem::take(&mut self.unread_events);
        rows.sort_unstable_by_key(|row| (row.step, row.a, row.b, row.kind, row.link, row.joint));
        Ok(rows)
    }

    /// The world's warnings, with bodies named by their ids, and some for sources that could not keep their rates.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = self
            .world
            .warnings_with_names(&|body| format!("body {}", self.ids.entry(body).map_or(0, |entry| entry.id)));
        let mut blocked = (1..).zip(&self.sources).filter(|(_, source)| source.held_back() > 0);
        warnings.extend(blocked.by_ref().take(MOST_SOURCE_WARNINGS).map(|(number, source)| {
            format!(
                "source {number} fell {} bodies behind its rate, for want of room; \
                 enlarge its region, lower its rate or give its bodies more speed",
                source.held_back()
            )
        }));
        let others = blocked.count();
        warnings.extend((others > 0).then(|| format!("{others} more of the sources fell behind too")));
        warnings.extend(self.schedule.warning());
        warnings
    }

    fn attachment(&self) -> Attachment {
        let saved = Saved {
            ids: self.ids.save(),
            sources: self.sources.clone(),
            sinks: self.sinks.clone(),
            schedule: self.schedule.clone(),
            probes: self.probes.clone(),
            materials: self.materials.clone(),
            unread_events: self.unread_events.clone(),
        };
        Attachment(saved, self.ids.removed.clone())
    }

    /// Steps, and forgets the ids of removed bodies that nothing can name any more.
    fn step_world(&mut self, steps: u32) -> Result<()> {
        let stepped = self.world.step_by(steps);
        self.ids.step = self.world.steps();
        // Sifting reads every removed body and unread event, so it waits until as many more bodies have left.
        let (removed, unread) = (&mut self.ids.removed, self.world.unread_events());
        if removed.len() > 2 * self.removed_kept + unread.len() {
            removed.retain_named(self.world.steps_so_far(), unread.iter().copied());
            self.removed_kept = removed.len();
        }
        stepped
    }

    fn collect_events(&mut self) -> Result<()> {
        let events = self.world.events()?;
        self.unread_events.extend(events.iter().map(|event| EventRow::new(event, &mut self.ids)));
        Ok(())
    }
}

#[cfg(all(test, dim2))]
mod tests;
