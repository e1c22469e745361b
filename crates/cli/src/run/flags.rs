//! The flags of `shingle run`.

use std::fmt;
use std::num::NonZeroU64;
use std::path::PathBuf;

use clap::{ArgGroup, Args, ValueEnum};
use shingle::glam::{Vec2, vec2};
use shingle::{Backend, Settings, World, WorldBuilder};

use super::event_kind::EventKindName;
use super::picture_flags::Look;

/// Beyond this, a thread count is a slip that would stall the machine.
const MOST_THREADS: i64 = 1024;

#[derive(Args)]
#[command(allow_negative_numbers = true)]
#[command(group(ArgGroup::new("drawn").args(["png", "gif"]).multiple(true)))]
#[command(group(ArgGroup::new("repeated").args(["trace", "loads", "gif", "vtk"]).multiple(true)))]
pub struct Flags {
    /// A .csv, .toml or .shingle file, or a built-in scene: pile, gas, bed, heap, hopper, galton, mixer, layers,
    /// boulder, bridge, net, blobs, shatter, pyramid, dominoes or avalanche
    pub scene: PathBuf,
    /// Steps to take; 0 only loads and writes
    #[arg(long, value_name = "N", default_value_t = 600)]
    pub steps: u64,
    /// What to run on
    #[arg(long, value_enum, ignore_case = true, default_value_t = BackendName::Auto)]
    pub backend: BackendName,
    /// Threads of the CPU backend [default: one a core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MOST_THREADS))]
    threads: Option<u16>,
    /// Loose bodies in a built-in scene [default: 10000 in most]
    #[arg(long, value_name = "N")]
    pub bodies: Option<usize>,
    /// Columns of your own, to pass over in CSV input
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    pub ignore_columns: Vec<String>,

    /// Write every body after the last step, as CSV that is a valid input again
    #[arg(long, value_name = "F.csv", help_heading = "Output")]
    pub out: Option<PathBuf>,
    /// Write the position and velocity of the bodies that are not static, as the run goes
    #[arg(long, value_name = "F.csv", help_heading = "Output")]
    pub trace: Option<PathBuf>,
    /// Draw the last step
    #[arg(long, value_name = "F.png", help_heading = "Output")]
    pub png: Option<PathBuf>,
    /// Draw the run as a film that plays in real time
    #[arg(long, value_name = "F.gif", help_heading = "Output")]
    pub gif: Option<PathBuf>,
    /// Write the run as a series for ParaView, with the index series.pvd
    #[arg(long, value_name = "DIR", help_heading = "Output")]
    pub vtk: Option<PathBuf>,
    /// Record only every Nth step [default: 1 for --trace and --loads, 10 for --vtk, 20 frames a second for --gif]
    #[arg(long, value_name = "N", requires = "repeated", help_heading = "Output")]
    pub every: Option<NonZeroU64>,
    /// Write the last step's contacts
    #[arg(long, value_name = "F.csv", help_heading = "Output")]
    pub contacts: Option<PathBuf>,
    /// Write each point of the last step's contacts, with its whole force
    #[arg(long, value_name = "F.csv", help_heading = "Output")]
    pub forces: Option<PathBuf>,
    /// Write the force and torque on each static or kinematic body that is touched, as the run goes
    #[arg(long, value_name = "F.csv", help_heading = "Output")]
    pub loads: Option<PathBuf>,
    /// Write every link after the last step, with its force
    #[arg(long, value_name = "F.csv", help_heading = "Output")]
    pub links: Option<PathBuf>,
    /// Write every joint after the last step, with its position, force and torque
    #[arg(long, value_name = "F.csv", help_heading = "Output")]
    pub joints: Option<PathBuf>,
    /// Write the events of all bodies
    #[arg(long, value_name = "F.csv", help_heading = "Output")]
    pub events: Option<PathBuf>,
    /// Write only these kinds of event
    #[arg(long, value_name = "A,B", value_delimiter = ',', ignore_case = true, requires = "events")]
    #[arg(default_value = "started,stopped,entered,left,broke,woke,slept", help_heading = "Output")]
    pub event_kinds: Vec<EventKindName>,
    /// Write a snapshot, from which `shingle run` goes on
    #[arg(long, value_name = "F.shingle", help_heading = "Output")]
    pub save: Option<PathBuf>,
    /// Also write the snapshot after every Nth step, so that a run that is killed can go on
    #[arg(long, value_name = "N", requires = "save", help_heading = "Output")]
    pub checkpoint: Option<NonZeroU64>,
    /// Print the summary as one JSON object
    #[arg(long, help_heading = "Output")]
    pub json: bool,

    #[command(flatten)]
    pub look: Look,
    #[command(flatten)]
    pub overrides: Overrides,
}

impl Flags {
    pub fn builder(&self) -> WorldBuilder {
        let builder = World::builder().backend(self.backend.into());
        match self.threads {
            Some(threads) => builder.threads(threads.into()),
            None => builder,
        }
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum BackendName {
    /// A hardware GPU if there is one, and otherwise the CPU
    Auto,
    /// A GPU, even one emulated in software
    Gpu,
    /// The CPU
    Cpu,
}

impl From<BackendName> for Backend {
    fn from(name: BackendName) -> Self {
        match name {
            BackendName::Auto => Self::Auto,
            BackendName::Gpu => Self::Gpu,
            BackendName::Cpu => Self::Cpu,
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Settings (these override the scene's)")]
pub struct Overrides {
    /// Gravity
    #[arg(long, value_name = "X,Y", value_parser = pair, allow_hyphen_values = true)]
    gravity: Option<Vec2>,
    /// Length of a step, in seconds
    #[arg(long, value_name = "S")]
    dt: Option<f32>,
    /// Substeps in a step
    #[arg(long, value_name = "N")]
    substeps: Option<u32>,
    /// Approach speed below which nothing bounces
    #[arg(long, value_name = "V")]
    restitution_threshold: Option<f32>,
    /// Your units of length in a metre; scales the default gravity and threshold
    #[arg(long, value_name = "U")]
    units_per_metre: Option<f32>,
    /// Wrap x into [0, W) and y into [0, H); 0 leaves that axis open
    #[arg(long, value_name = "W,H", value_parser = pair, allow_hyphen_values = true)]
    periodic: Option<Vec2>,
    /// Approach speed above which a contact is a hit event
    #[arg(long, value_name = "V")]
    hit_speed: Option<f32>,
    /// Let bodies at rest sleep
    #[arg(long)]
    sleep: bool,
    /// Let dynamic bodies turn
    #[arg(long)]
    rotation: bool,
    /// Solver passes in a substep, in large islands
    #[arg(long, value_name = "N")]
    passes: Option<u32>,
    /// Give small groups of bodies the passes that they need, and damp rebounds in large ones [default, but not in pile, bed and gas]
    #[arg(long)]
    islands: bool,
    /// Do not look for islands: quicker and smaller, for plain grains
    #[arg(long, conflicts_with = "islands")]
    no_islands: bool,
}

impl Overrides {
    pub fn apply(&self, settings: Settings) -> Settings {
        let settings = self.gravity.into_iter().fold(settings, Settings::gravity);
        let settings = self.dt.into_iter().fold(settings, Settings::dt);
        let settings = self.substeps.into_iter().fold(settings, Settings::substeps);
        let settings = self.restitution_threshold.into_iter().fold(settings, Settings::restitution_threshold);
        let settings = self.units_per_metre.into_iter().fold(settings, Settings::units_per_metre);
        let settings = self.periodic.into_iter().fold(settings, Settings::periodic);
        let settings = if self.sleep { settings.sleep(true) } else { settings };
        let settings = if self.rotation { settings.rotation(true) } else { settings };
        let settings = if self.islands || self.no_islands { settings.islands(self.islands) } else { settings };
        let settings = self.passes.into_iter().fold(settings, Settings::passes);
        self.hit_speed.into_iter().fold(settings, Settings::hit_speed)
    }
}

fn pair(text: &str) -> Result<Vec2, &'static str> {
    let numbers = text.split_once(',').and_then(|(x, y)| Some(vec2(x.trim().parse().ok()?, y.trim().parse().ok()?)));
    numbers.ok_or("give two numbers with a comma between them")
}

/// Flags that do not go together, in a way that clap cannot see. The exit status is 2, as for clap's own errors.
#[derive(Debug)]
pub struct WrongUsage(pub String);

impl fmt::Display for WrongUsage {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for WrongUsage {}
