//! Shingle, Box2D, Rapier and LAMMPS behind one interface, with the standard scenes and one measure of quality.

// `shared` is compiled once for each dimension.
#![allow(clippy::duplicate_mod)]

pub mod dim2;
pub mod dim3;

/// An engine, or one of Shingle's backends.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Name {
    Box2d,
    Rapier,
    /// Needs `lmp` on the path
    Lammps,
    Cpu,
    CpuOneThread,
    Gpu,
}

impl Name {
    pub fn is_peer(self) -> bool {
        matches!(self, Self::Box2d | Self::Rapier | Self::Lammps)
    }
}

/// What may be changed of a scene. Only the first two concern the peers.
#[derive(Clone, Default, clap::Args)]
pub struct Options {
    /// Let the bodies turn, also in scenes that have rotation off
    #[arg(long)]
    pub rotation: bool,
    /// Start every engine from where Shingle has the bodies after this many steps, on the GPU if that is an engine
    #[arg(long, value_name = "STEPS", default_value_t = 0)]
    pub settle: u32,
    /// Shingle's substeps, in place of the scene's
    #[arg(long)]
    pub substeps: Option<u32>,
    /// Shingle's passes, in place of the scene's
    #[arg(long)]
    pub passes: Option<u32>,
    /// Whether Shingle finds islands, in place of the scene's choice
    #[arg(long)]
    pub islands: Option<bool>,
}

/// An engine that is running a scene.
pub trait Contender {
    fn label(&self) -> String;
    /// Takes the steps and waits for them.
    fn run(&mut self, steps: u32) -> anyhow::Result<()>;
    /// The cells of a table under [`QUALITY_HEADINGS`].
    fn quality(&mut self) -> anyhow::Result<String>;
}

pub const QUALITY_HEADINGS: &str = "Overlap, mean / max | rms speed | Escaped | Besides";
