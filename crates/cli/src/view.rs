//! `shingle view`: opens the live window on a scene.

use std::path::PathBuf;

use anyhow::Result;

use crate::run::{BackendName, Input, Overrides};
use crate::{dim2, dim3};

const DEFAULT_SCENE: &str = "avalanche";

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Flags {
    /// A .csv, .toml or .shingle file, or a built-in scene [default: avalanche]
    scene: Option<PathBuf>,
    /// What to step on at first; the window switches too
    #[arg(long, value_enum, ignore_case = true, default_value_t = BackendName::Auto)]
    pub backend: BackendName,
    /// The GPU adapter that draws and steps, by its number in `shingle devices`
    #[arg(long, value_name = "N")]
    pub adapter: Option<usize>,
    /// Loose bodies in a built-in scene
    #[arg(long, value_name = "N")]
    pub bodies: Option<usize>,
    /// Columns of your own, to pass over in CSV input
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    pub ignore_columns: Vec<String>,
    /// Start paused
    #[arg(long)]
    pub paused: bool,

    #[command(flatten)]
    pub overrides: Overrides,
}

pub fn view(flags: Flags) -> Result<()> {
    let scene = flags.scene.clone().unwrap_or_else(|| DEFAULT_SCENE.into());
    let input = Input::named(&scene, flags.bodies)?;
    // The window reads the file itself, and a pipe gives its content only once.
    let is_3d = (matches!(input, Input::Builtin(_)) || scene.is_file()) && input.open(&flags.ignore_columns)?.0 == 3;
    if is_3d {
        dim3::drive::window::show(flags, &input, &scene)
    } else {
        dim2::drive::window::show(flags, &input, &scene)
    }
}

/// This machine cannot show a window, though it can draw a picture.
#[derive(Debug)]
pub struct NoWindow {
    pub cause: String,
    pub scene: PathBuf,
}

impl std::fmt::Display for NoWindow {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (cause, scene) = (&self.cause, self.scene.display());
        write!(formatter, "{cause}; to draw the scene without one, use `shingle run {scene} --png picture.png`")
    }
}

impl std::error::Error for NoWindow {}
