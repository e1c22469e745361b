//! The running simulation, and all that the window does to it. It works in turns, about one a frame.

mod advice;
mod gesture;
mod hand;
mod outlook;
mod pace;
mod pour;
mod runner;
mod stopwatch;
mod survey;
mod tuning;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use shingle::Vector;
use shingle::interop::{DrawBuffers, DrawSource};
use shingle::scene::Simulation;
use shingle::{Backend, Body, BodyId, ContactLaw, Kind, Result, Settings, Snapshot, World};

pub use self::gesture::{Gesture, Tool};
use self::hand::Hand;
pub use self::outlook::Outlook;
use self::pace::Pace;
pub use self::runner::Runner;
use self::stopwatch::Stopwatch;
use self::survey::Survey;
pub use self::tuning::Tuning;
use crate::backends::Backends;
use crate::origin::Content;
use crate::{IN_BROWSER, Options, Origin};

/// Work that waits for the disk or the device. It runs on a thread of its own, or in a browser over several turns.
#[derive(Clone)]
pub enum Chore {
    Load(Origin),
    Switch(Backend),
    Save,
    /// Find where the bodies are now, for the camera.
    Fit,
}

#[derive(Clone, Copy)]
pub enum Progress {
    /// Keep up with the clock, as far as the window allows. For `spare` seconds, steps hold up no frame.
    Play { spare: f64 },
    /// Let the clock run, and take no step.
    Yield,
    /// Stay paused, but for this many steps.
    Steps(u32),
}

/// What to do in one turn.
pub enum Orders {
    Chore(Chore),
    Advance { progress: Progress, tuning: Tuning, gesture: Option<Gesture> },
}

/// What a turn has brought.
pub enum Report {
    Nothing,
    Loaded(Box<Outlook>),
    Switched,
    /// The GPU cannot compile the passes, so the CPU goes on.
    GpuRefused,
    /// The low and high corner of what there is to see.
    Framed((Vector, Vector)),
    Saved(PathBuf),
    /// A snapshot's name and bytes, where there is no disk.
    Download(String, Vec<u8>),
    /// The chore needs another turn, before any step.
    Unfinished(Chore),
}

/// How the session stands after a turn.
pub struct Status {
    pub backend: Backend,
    pub settings: Settings,
    /// The substeps and the solver's passes in force, given or not.
    pub substeps: u32,
    pub passes: u32,
    pub bodies: usize,
    pub steps: u64,
    /// The weight of the last step's poses against those before it.
    pub alpha: f32,
    /// Seconds of work in a step.
    pub step_time: Option<f64>,
    /// Simulated seconds to a second.
    pub rate: Option<f64>,
    /// Whether no step or tool is still at work.
    pub settled: bool,
    pub held: Option<BodyId>,
    /// Each fixed sensor's centre, and the number of bodies in it.
    pub occupancy: Vec<(Vector, usize)>,
    pub warnings: Vec<String>,
}

pub struct Session {
    backends: Backends,
    overrides: Arc<dyn Fn(Settings) -> Settings + Send + Sync>,
    name: String,
    sensors: Vec<BodyId>,
    warnings: Vec<String>,
    simulation: Simulation,
    hand: Hand,
    pace: Pace,
    stopwatch: Stopwatch,
    survey: Option<Survey>,
}

/// The bodies that the tools work on.
fn is_loose(body: &Body) -> bool {
    body.get_kind() == Kind::Dynamic && !body.is_sensor() && body.get_hold() == Vector::ZERO
}

/// Whether substeps, passes and sleep are the user's to choose. Under Hertz's law the materials set the substeps, and there
/// are no passes and no sleep.
pub fn is_rigid(settings: &Settings) -> bool {
    settings.get_contact() == ContactLaw::Rigid
}

fn described(world: &World) -> impl Iterator<Item = (BodyId, &Body)> {
    world.ids().filter_map(|id| Some((id, world.description(id).ok()?)))
}

impl Session {
    pub fn new(backends: &Backends, options: Options, content: &Content) -> Result<(Self, Outlook)> {
        let simulation = content.start(backends.builder(options.backend)?)?;
        let outlook = Outlook::new(options.origin, content, simulation.world());
        let session = Self {
            backends: backends.clone(),
            overrides: options.overrides,
            name: outlook.origin.name(),
            sensors: outlook::fixed_sensors(simulation.world()),
            warnings: advice::warnings(&simulation)?,
            hand: Hand::new(simulation.world()),
            simulation,
            pace: Pace::default(),
            stopwatch: Stopwatch::new(&backends.shared),
            survey: None,
        };
        Ok((session, outlook))
    }

    pub fn draw_buffers(&mut self, source: &mut DrawSource) -> Result<DrawBuffers> {
        self.simulation.draw_buffers(source)
    }

    pub fn status(&self) -> Status {
        let world = self.simulation.world();
        let occupancy = |&sensor| {
            Some((world.description(sensor).ok()?.get_position(), world.occupants_so_far(sensor).ok()?.len()))
        };
        Status {
            backend: world.backend(),
            settings: world.settings().clone(),
            substeps: world.substeps(),
            passes: world.passes(),
            bodies: world.len(),
            steps: world.steps(),
            alpha: self.pace.alpha(),
            step_time: self.stopwatch.step_time(),
            rate: self.pace.rate(),
            settled: self.simulation.has_caught_up() && !self.hand.is_busy(),
            held: self.hand.held(),
            occupancy: self.sensors.iter().filter_map(occupancy).collect(),
            warnings: self.warnings.clone(),
        }
    }

    fn backend(&self) -> Backend {
        self.simulation.world().backend()
    }

    fn turn(&mut self, orders: Orders) -> Result<Report> {
        if matches!(orders, Orders::Chore(_)) {
            self.pace.stop();
        }
        match orders {
            Orders::Chore(Chore::Load(origin)) => Ok(Report::Loaded(Box::new(self.load(origin)?))),
            Orders::Chore(Chore::Save) => self.save(),
            Orders::Chore(Chore::Fit) => self.fit(),
            Orders::Chore(Chore::Switch(backend)) => self.switch(backend),
            Orders::Advance { progress, tuning, gesture } => {
                self.advance(progress, tuning, gesture).map(|()| Report::Nothing)
            }
        }
    }

    fn advance(&mut self, progress: Progress, tuning: Tuning, gesture: Option<Gesture>) -> Result<()> {
        // The sinks act before any edit, which might name a body that they take. While it plays, edits are put off till then.
        let is_paused = matches!(progress, Progress::Steps(_));
        if is_paused {
            self.simulation.step_by(0)?;
        }
        self.simulation.try_step_by(0)?;
        self.simulation.discard_events()?;
        let (untuned, caught_up) = (self.simulation.world().settings().clone(), self.simulation.has_caught_up());
        if caught_up || is_paused {
            tuning.apply(&mut self.simulation)?;
        }
        let world = self.simulation.world();
        if *world.settings() != untuned {
            self.warnings = advice::warnings(&self.simulation)?;
        }
        let dt = world.settings().get_dt();
        self.stopwatch.collect(world);
        let steps = match progress {
            Progress::Play { spare } if caught_up => {
                self.pace.play(dt, pace::affordable(self.stopwatch.step_time(), spare))
            }
            Progress::Play { .. } | Progress::Yield => self.pace.play(dt, 0),
            Progress::Steps(steps) => {
                self.pace.stop();
                steps
            }
        };
        self.hand.follow(gesture);
        if steps == 0 && !is_paused {
            return Ok(());
        }
        self.hand.act(&mut self.simulation, steps as f32 * dt)?;
        self.stopwatch.step_by(&mut self.simulation, steps)?;
        self.hand.ask(&mut self.simulation)
    }

    fn load(&mut self, origin: Origin) -> Result<Outlook> {
        let content = origin.load(&*self.overrides)?;
        self.replace(content.start(self.backends.builder(self.backend())?)?)?;
        self.hand = Hand::new(self.simulation.world());
        self.name = origin.name();
        Ok(Outlook::new(origin, &content, self.simulation.world()))
    }

    /// `None` while a browser has yet to deliver it.
    fn snapshot(&mut self) -> Result<Option<Snapshot>> {
        if IN_BROWSER { self.simulation.poll_snapshot() } else { self.simulation.snapshot().map(Some) }
    }

    fn switch(&mut self, backend: Backend) -> Result<Report> {
        let Ok(builder) = self.backends.builder(backend) else { return Ok(Report::GpuRefused) };
        let Some(snapshot) = self.snapshot()? else { return Ok(Report::Unfinished(Chore::Switch(backend))) };
        self.replace(Simulation::restore(&snapshot, builder)?)?;
        self.hand.let_go();
        Ok(Report::Switched)
    }

    fn replace(&mut self, simulation: Simulation) -> Result<()> {
        (self.sensors, self.warnings) = (outlook::fixed_sensors(simulation.world()), advice::warnings(&simulation)?);
        (self.simulation, self.stopwatch, self.survey) = (simulation, Stopwatch::new(&self.backends.shared), None);
        Ok(())
    }

    fn fit(&mut self) -> Result<Report> {
        let mut survey = self.survey.take().map_or_else(|| Survey::begin(&mut self.simulation), Ok)?;
        let frame = survey.frame(&mut self.simulation)?;
        self.survey = frame.is_none().then_some(survey);
        Ok(frame.map_or(Report::Unfinished(Chore::Fit), Report::Framed))
    }

    /// Writes a snapshot into the working directory, under a name that no file has. A browser gets its bytes.
    fn save(&mut self) -> Result<Report> {
        let Some(snapshot) = self.snapshot()? else { return Ok(Report::Unfinished(Chore::Save)) };
        let scene = Path::new(&self.name).file_stem().unwrap_or_default().display();
        let stem = format!("{scene}-{}", self.simulation.world().steps());
        let name = format!("{stem}.shingle");
        if IN_BROWSER {
            return Ok(Report::Download(name, snapshot.to_bytes()));
        }
        let mut path = PathBuf::from(name);
        let mut copy = 1;
        while path.exists() {
            copy += 1;
            path = format!("{stem}-{copy}.shingle").into();
        }
        snapshot.save(&path)?;
        Ok(Report::Saved(path))
    }
}
