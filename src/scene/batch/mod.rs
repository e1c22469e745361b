//! Many scenes in motion at once. A [`Simulation`](super::Simulation) is a batch of one.

mod edits;
mod reads;
mod traffic;
mod warnings;

use std::collections::VecDeque;
use std::sync::OnceLock;

use super::id_map::IdMap;
use super::linking::{joint_with_handles, with_handles};
use super::probe::Probe;
use super::sink::Sink;
use super::source::Source;
use super::stage::Schedule;
use super::{EventRow, Scene};
use crate::{Backend, Error, Event, JointId, MAX_WORLDS, Result, Settings, StageTime, World, WorldBuilder};
use traffic::Traffic;

/// Up to 65,536 worlds, each built from a [`Scene`], that take their steps together, in the same dispatches as one world.
///
/// Each has its own bodies, links, joints, gravity, sources, sinks, stages and probes, and the other settings are shared.
/// Worlds never touch. Ids start again in each, and what is read comes as a list with an entry for each.
///
#[cfg_attr(
    dim2,
    doc = r##"```
use shingle::scene::{Batch, Scene, Sweep};
use shingle::{Backend, World};

let sweep = Sweep::from_csv("gravity_y\n-1\n-20", "planets", &[])?;
let scenes = sweep.scenes(&Scene::builtin("pile", Some(100))?)?;
let mut batch = Batch::new(scenes, World::builder().backend(Backend::Cpu))?;
batch.step_by(30)?;
let motion = batch.motion()?;
assert!(motion[0][99].position.y > motion[1][99].position.y);
batch.reset(&[1])?;
# Ok::<(), shingle::Error>(())
```"##
)]
pub struct Batch {
    pub(super) world: World,
    pub(super) ids: IdMap,
    pub(super) runs: Vec<Run>,
    /// A simulation keeps none.
    scenes: Vec<Scene>,
    /// How many removed bodies were kept when they were last sifted.
    removed_kept: usize,
    warnings_at_start: OnceLock<Vec<String>>,
    /// In order of step. Only the last has reads, and only `try_step_by` or an error leaves those behind.
    traffic: VecDeque<Traffic>,
}

/// What one world has besides its bodies.
#[derive(Default)]
pub(super) struct Run {
    pub sources: Vec<Source>,
    pub sinks: Vec<Sink>,
    pub schedule: Schedule,
    pub probes: Vec<Probe>,
    pub unread_events: Vec<EventRow>,
    /// The scene's own, in order.
    pub joints: Vec<JointId>,
    /// The batch's step count when this world started.
    pub started: u64,
}

/// The first that differs, of the settings that worlds have to agree on.
fn unlike_setting(ours: &Settings, theirs: &Settings) -> Option<&'static str> {
    macro_rules! first_unlike {
        ($($name:ident)*) => {{
            let Settings { gravity: _, $($name),* } = ours;
            [$((stringify!($name), *$name == theirs.$name)),*].into_iter().find(|(_, is_like)| !is_like)
        }};
    }
    let unlike = first_unlike!(
        dt substeps restitution_threshold units_per_metre periodic hit_speed max_catch_up layers sleep rotation passes
        islands contact pairs
    );
    unlike.map(|(name, _)| name)
}

impl Batch {
    /// Builds a world for each scene. The builder chooses the backend. The scenes' settings may differ only in gravity.
    pub fn new(scenes: Vec<Scene>, builder: WorldBuilder) -> Result<Self> {
        let Some(first) = scenes.first() else { return Err(Error::invalid("the number of worlds", 0, "at least 1")) };
        if scenes.len() > MAX_WORLDS {
            return Err(Error::Limit { what: "worlds", needed: scenes.len() as u64, limit: MAX_WORLDS as u64 });
        }
        for (world, scene) in scenes.iter().enumerate() {
            if let Some(setting) = unlike_setting(&scene.settings, &first.settings) {
                let needed = "the same in every world of a batch, as must every setting but gravity";
                return Err(Error::invalid(setting, "not as in world 0", needed).in_world(world));
            }
            scene.check().map_err(|error| error.in_world(world))?;
        }
        let batch = Self::of_checked(&scenes, builder.gravity(first.settings.get_gravity()))?;
        Ok(Self { scenes, ..batch })
    }

    /// The most substeps and passes that a batch of this scene takes, with all that its sources pour and its stages make.
    /// Worlds share both, so with these as settings a world has the same bits whichever others are beside it.
    pub fn most_substeps_and_passes(scene: &Scene) -> Result<(u32, u32)> {
        scene.check()?;
        let mut alone = Self::of_checked(std::slice::from_ref(scene), World::builder().backend(Backend::Cpu))?;
        alone.add_to(0, &scene.schedule.rehearse(&scene.bodies, &scene.settings)?)?;
        alone.add_to(0, &Vec::from_iter(scene.sources.iter().flat_map(|source| source.template.extremes())))?;
        Ok((alone.world.substeps(), alone.world.passes()))
    }

    pub(super) fn of_checked(scenes: &[Scene], builder: WorldBuilder) -> Result<Self> {
        let mut world = builder.settings(scenes[0].settings.clone()).build()?;
        world.divide(scenes.len() as u32, scenes.iter().map(|scene| scene.bodies.len()).max().unwrap_or(0));
        let mut batch = Self::around(world);
        for (world, scene) in (0..).zip(scenes) {
            if scenes.len() > 1 {
                batch.world.set_gravity_of(world, scene.settings.get_gravity())?;
            }
            batch.fill(world, scene)?;
        }
        Ok(batch)
    }

    /// With no ids yet, and nothing at work.
    pub(super) fn around(world: World) -> Self {
        let runs = (0..world.dealing().worlds).map(|_| Run::default()).collect();
        Self {
            ids: IdMap::new(world.dealing()),
            world,
            runs,
            scenes: Vec::new(),
            removed_kept: 0,
            warnings_at_start: OnceLock::new(),
            traffic: VecDeque::new(),
        }
    }

    /// Starts a scene in an empty world.
    fn fill(&mut self, world: u32, scene: &Scene) -> Result<()> {
        let handles = self.add_to(world, &scene.bodies)?;
        self.world.add_links(&scene.links.iter().map(|&link| with_handles(link, &handles)).collect::<Vec<_>>())?;
        let joints: Vec<_> = scene.joints.iter().map(|&joint| joint_with_handles(joint, &handles)).collect();
        let (joints, run) = (self.world.add_joints(&joints)?, &mut self.runs[world as usize]);
        (run.sources, run.sinks, run.joints) = (scene.sources.clone(), scene.sinks.clone(), joints);
        (run.schedule, run.probes, run.started) = (scene.schedule.clone(), scene.probes.clone(), self.world.steps());
        Ok(())
    }

    /// Takes these worlds back to their starts, gravity and sources included, and leaves the others as they are. They then
    /// repeat their first runs. Their bodies and joints get new handles, and their steps count from 0 again.
    pub fn reset(&mut self, worlds: &[usize]) -> Result<()> {
        if self.scenes.is_empty() {
            return Err(Error::invalid("the batch", "a simulation's", "one that was made from scenes, to be reset"));
        }
        let mut worlds = worlds.iter().map(|&world| self.number(world)).collect::<Result<Vec<_>>>()?;
        worlds.sort_unstable();
        worlds.dedup();
        self.settle()?;
        self.collect_events()?;
        self.world.empty(&worlds)?;
        let scenes = std::mem::take(&mut self.scenes);
        let filled = worlds.iter().try_for_each(|&world| {
            self.ids.restart(world);
            self.world.set_gravity_of(world, scenes[world as usize].settings.get_gravity())?;
            self.fill(world, &scenes[world as usize])
        });
        self.scenes = scenes;
        filled
    }

    /// Checks a world's number.
    fn number(&self, world: usize) -> Result<u32> {
        if world >= self.runs.len() {
            return Err(Error::invalid("world", world, format!("less than {}, the number of worlds", self.runs.len())));
        }
        Ok(world as u32)
    }

    /// The number of worlds.
    pub fn world_count(&self) -> usize {
        self.runs.len()
    }

    /// What holds all the worlds' bodies, for its settings, backend, step count and descriptions. Its gravity is the one
    /// that world 0 started with.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The steps that each world has taken since its start.
    pub fn steps(&self) -> Vec<u64> {
        self.runs.iter().map(|run| self.world.steps() - run.started).collect()
    }

    /// As [`World::listen_to_all`].
    pub fn listen_to_all(&mut self, listening: bool) {
        self.world.listen_to_all(listening);
    }

    /// As [`World::wait`].
    pub fn wait(&mut self) -> Result<()> {
        self.settle()?;
        self.world.wait()
    }

    /// Takes steps in every world. After each, the sinks take their bodies and then the sources pour. That waits for the
    /// step, if there is a sink or a body is due. Otherwise this may return before the work is done. A stage makes its
    /// changes just before its first step.
    pub fn step_by(&mut self, mut steps: u32) -> Result<()> {
        self.settle()?;
        while steps > 0 {
            steps -= self.queue_steps(steps)?;
            self.settle()?;
        }
        Ok(())
    }

    /// Queues steps, up to the first whose sinks or sources need a read, and returns their number.
    pub(super) fn queue_steps(&mut self, most: u32) -> Result<u32> {
        let mut queued = 0;
        while queued < most && self.is_settled() {
            let in_stage = self.start_due_stages()?.min((most - queued).into()) as u32;
            queued += if self.has_traffic() {
                self.begin_step().map(|()| 1)?
            } else {
                self.step_world(in_stage).map(|()| in_stage)?
            };
        }
        Ok(queued)
    }

    /// As [`World::timed_step`].
    pub fn timed_step(&mut self) -> Result<Vec<StageTime>> {
        self.world.start_timing()?;
        let stepped = self.step_by(1);
        self.world.stop_timing(stepped)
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
        self.world.events().map(|events| self.file_events(events))
    }

    fn file_events(&mut self, events: Vec<Event>) {
        let mut rows: Vec<_> =
            events.iter().map(|event| (self.ids.world_of(event.a), EventRow::new(event, &mut self.ids))).collect();
        drop(events);
        rows.sort_unstable_by_key(|(_, row)| row.order());
        for (world, row) in rows {
            let run = &mut self.runs[world];
            run.unread_events.push(EventRow { step: row.step - run.started, ..row });
        }
    }
}
