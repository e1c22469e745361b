//! Shingle's live window: it steps a scene, draws it from the simulation's own buffers, and lets the mouse in.
//!
//! A frame reads input into `Controls`, gives the `Session` a turn, and draws. Nothing in it reads positions back.

mod app;
mod camera;
mod controls;
mod draw;
mod meter;
mod origin;
mod readback;
mod screen;
mod session;
mod ui;
mod viewer;

use std::sync::Arc;

use shingle::{Backend, Settings};

pub use origin::Origin;

/// What the window starts with.
pub struct Options {
    /// The scene.
    pub origin: Origin,
    /// What steps it at first. [`Backend::Auto`] takes real hardware, and otherwise the CPU.
    pub backend: Backend,
    /// Whether it waits at the first step.
    pub paused: bool,
    /// Changes the settings of every scene that is loaded.
    pub overrides: Arc<dyn Fn(Settings) -> Settings + Send + Sync>,
}

/// Why the window did not open, or had to close.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There is no display, or it refused a window.
    #[error("cannot open a window: {0}")]
    Display(String),
    /// No adapter can draw on the display.
    #[error("cannot draw in a window: {0}")]
    Adapter(String),
    /// The scene was refused, or the device failed.
    #[error(transparent)]
    Shingle(#[from] shingle::Error),
}

/// Opens the window, and returns when it is closed. Call it once, from the main thread.
pub fn show(options: Options) -> Result<(), Error> {
    let content = options.origin.load(&*options.overrides)?;
    app::run(options, content)
}
