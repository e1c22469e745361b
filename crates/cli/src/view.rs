//! `shingle view`: opens the live window on a scene.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail};
use shingle_viewer::{Error, Options, Origin};

use crate::dim2::drive::start::overriding;
use crate::run::{BackendName, Input, Overrides};

const DEFAULT_SCENE: &str = "avalanche";

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Flags {
    /// A .csv, .toml or .shingle file, or a built-in scene [default: avalanche]
    scene: Option<PathBuf>,
    /// What to step on at first; the window switches too
    #[arg(long, value_enum, ignore_case = true, default_value_t = BackendName::Auto)]
    backend: BackendName,
    /// Loose bodies in a built-in scene
    #[arg(long, value_name = "N")]
    bodies: Option<usize>,
    /// Columns of your own, to pass over in CSV input
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    ignore_columns: Vec<String>,
    /// Start paused
    #[arg(long)]
    paused: bool,

    #[command(flatten)]
    overrides: Overrides,
}

pub fn view(flags: Flags) -> Result<()> {
    let Flags { scene, backend, bodies, ignore_columns, paused, overrides } = flags;
    let scene = scene.unwrap_or_else(|| DEFAULT_SCENE.into());
    let input = Input::named(&scene, bodies)?;
    // The window reads the file itself, and a pipe gives its content only once.
    if (matches!(input, Input::Builtin(_)) || scene.is_file()) && input.open(&ignore_columns)?.0 == 3 {
        let scene = scene.display();
        bail!(
            "{scene} is 3D, and the window shows only 2D scenes; to see it, use `shingle run {scene} --gif film.gif`"
        );
    }
    let origin = match input {
        Input::Builtin(name) => Origin::Builtin { name: name.to_owned(), bodies },
        Input::SceneFile(path) => Origin::SceneFile { path: path.to_owned(), ignored_columns: ignore_columns },
        Input::Snapshot(path) => Origin::Snapshot(path.to_owned()),
    };
    let overrides = Arc::new(overriding(overrides)?);
    shingle_viewer::show(Options { origin, backend: backend.into(), paused, overrides }).map_err(|error| match error {
        Error::Display(_) | Error::Adapter(_) => NoWindow { cause: error, scene }.into(),
        _ => error.into(),
    })
}

/// This machine cannot show a window, though it can draw a picture.
#[derive(Debug)]
pub struct NoWindow {
    pub cause: Error,
    scene: PathBuf,
}

impl std::fmt::Display for NoWindow {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (cause, scene) = (&self.cause, self.scene.display());
        write!(formatter, "{cause}; to draw the scene without one, use `shingle run {scene} --png picture.png`")
    }
}

impl std::error::Error for NoWindow {}
