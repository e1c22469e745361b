//! The flags of `shingle run`.

use std::fmt;
use std::num::NonZeroU64;
use std::path::PathBuf;

use clap::{ArgGroup, Args, ValueEnum};

use super::event_kind::EventKindName;
use super::field_flags::Gridding;
use super::picture_flags::Look;

/// Beyond this, a thread count is a slip that would stall the machine.
const MOST_THREADS: i64 = 1024;

/// The outputs that `--every` acts on.
const REPEATED: [&str; 9] = ["trace", "loads", "probes", "totals", "sinks", "dump", "fields", "gif", "vtk"];

/// The value of one flag. To clap, a `Vec` would be several.
pub type Numbers = Box<[f32]>;

#[derive(Args)]
#[command(allow_negative_numbers = true)]
#[command(group(ArgGroup::new("drawn").args(["png", "gif"]).multiple(true)))]
#[command(group(ArgGroup::new("repeated").args(REPEATED).multiple(true)))]
pub struct Flags {
    /// A .csv, .toml or .shingle file, a LAMMPS dump, or a built-in scene: pile, gas, bed, heap, hopper, galton, mixer, layers,
    /// boulder, bridge, net, blobs, shatter, pyramid, dominoes, avalanche, ragdolls, car, tumbler or drum, or in 3D
    /// bed3d, hertz, silo, mill or wall
    pub scene: PathBuf,
    /// Steps to take; 0 only loads and writes [default: the rest of the scene's stages, or with none 600]
    #[arg(long, value_name = "N")]
    pub steps: Option<u64>,
    /// What to run on
    #[arg(long, value_enum, ignore_case = true, default_value_t = BackendName::Auto)]
    pub backend: BackendName,
    /// The GPU adapter, by its number in `shingle devices` [default: the first that is hardware]
    #[arg(long, value_name = "N")]
    pub adapter: Option<usize>,
    /// Threads of the CPU backend [default: one a core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MOST_THREADS))]
    pub threads: Option<u16>,
    /// Loose bodies in a built-in scene [default: 10000 in most]
    #[arg(long, value_name = "N")]
    pub bodies: Option<usize>,
    /// Step a copy of the scene for each row of this table, all together. Its columns are friction, restitution,
    /// rolling_friction, twisting_friction, cohesion, youngs_modulus, poisson_ratio, gravity_x, gravity_y, gravity_z and seed
    #[arg(long, value_name = "F.csv", conflicts_with_all = ["png", "gif", "vtk", "dump", "save", "checkpoint", "Look", "Gridding"])]
    pub sweep: Option<PathBuf>,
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
    /// Record only every Nth step [default: 1 for tables, 10 for a series, 20 frames a second for --gif]
    #[arg(long, value_name = "N", requires = "repeated", help_heading = "Output")]
    pub every: Option<NonZeroU64>,
    /// Write the last step's contacts
    #[arg(long, value_name = "F.csv", help_heading = "Output")]
    pub contacts: Option<PathBuf>,
    /// Write each point of the last step's contacts, with its whole force
    #[arg(long, value_name = "F.csv", help_heading = "Output")]
    pub forces: Option<PathBuf>,
    /// Write the force and torque on each static, kinematic or held body that is touched, as the run goes
    #[arg(long, value_name = "F.csv", help_heading = "Output")]
    pub loads: Option<PathBuf>,
    /// Write the packing, velocity and stress in each of the scene's probes, as the run goes
    #[arg(long, value_name = "F.csv", help_heading = "Output")]
    pub probes: Option<PathBuf>,
    /// Write the count, mass, coordination number and energies of all the grains, as the run goes
    #[arg(long, value_name = "F.csv", help_heading = "Output")]
    pub totals: Option<PathBuf>,
    /// Write the count and mass that each sink has taken so far, as the run goes
    #[arg(long, value_name = "F.csv", help_heading = "Output")]
    pub sinks: Option<PathBuf>,
    /// Write a LAMMPS dump of the last step or, with --every, of each step that it picks
    #[arg(long, value_name = "F", help_heading = "Output")]
    pub dump: Option<PathBuf>,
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
    pub gridding: Gridding,
    #[command(flatten)]
    pub overrides: Overrides,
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

#[derive(Args, Clone)]
#[command(next_help_heading = "Settings (these override the scene's)")]
pub struct Overrides {
    /// Gravity
    #[arg(long, value_name = "X,Y[,Z]", value_parser = vector, allow_hyphen_values = true)]
    pub gravity: Option<Numbers>,
    /// Length of a step, in seconds
    #[arg(long, value_name = "S")]
    pub dt: Option<f32>,
    /// Substeps in a step [default: 8, or under Hertz's law as many as the stiffest pair needs]
    #[arg(long, value_name = "N")]
    pub substeps: Option<u32>,
    /// Approach speed below which nothing bounces
    #[arg(long, value_name = "V")]
    pub restitution_threshold: Option<f32>,
    /// Your units of length in a metre; scales the default gravity and threshold
    #[arg(long, value_name = "U")]
    pub units_per_metre: Option<f32>,
    /// Wrap x into [0, W), y into [0, H) and z into [0, D); 0 leaves that axis open
    #[arg(long, value_name = "W,H[,D]", value_parser = vector, allow_hyphen_values = true)]
    pub periodic: Option<Numbers>,
    /// Approach speed above which a contact is a hit event
    #[arg(long, value_name = "V")]
    pub hit_speed: Option<f32>,
    /// Let bodies at rest sleep
    #[arg(long)]
    pub sleep: bool,
    /// Let dynamic bodies turn [default in 3D]
    #[arg(long)]
    pub rotation: bool,
    /// Solver passes in a substep, in large islands
    #[arg(long, value_name = "N")]
    pub passes: Option<u32>,
    /// Give small groups of bodies the passes that they need, and damp rebounds in large ones [default, but not in pile, bed, bed3d and gas]
    #[arg(long)]
    pub islands: bool,
    /// Do not look for islands: quicker and smaller, for plain grains
    #[arg(long, conflicts_with = "islands")]
    pub no_islands: bool,
}

/// Two numbers or three. Which of the two is right shows once the scene is known.
fn vector(text: &str) -> Result<Numbers, &'static str> {
    let numbers: Option<Numbers> = text.split(',').map(|number| number.trim().parse().ok()).collect();
    numbers
        .filter(|numbers| matches!(numbers.len(), 2 | 3))
        .ok_or("give two numbers with a comma between them, or three in 3D")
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
