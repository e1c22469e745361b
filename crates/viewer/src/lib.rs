//! Shingle's live window: it steps a scene, draws it from the simulation's own buffers, and lets the mouse in.
//!
//! A frame reads input into `Controls`, gives the `Session` a turn, and draws. Drawing reads no positions back.
//! The crate `shingle-viewer` shows 2D worlds, and `shingle-viewer3d`, from the same source, 3D ones.

mod app;
mod backends;
#[cfg(target_family = "wasm")]
mod browser;
mod camera;
mod controls;
#[cfg(not(target_family = "wasm"))]
mod desktop;
mod draw;
mod meter;
mod origin;
mod readback;
mod screen;
mod session;
#[cfg_attr(dim2, path = "dim2/space.rs")]
#[cfg_attr(dim3, path = "dim3/space.rs")]
mod space;
mod ui;
mod viewer;

use std::sync::Arc;

use shingle::{Backend, Settings};

#[cfg(target_family = "wasm")]
pub use browser::{Page, show_in};
#[cfg(not(target_family = "wasm"))]
pub use desktop::{show, show_on};
pub use origin::Origin;

const IN_BROWSER: bool = cfg!(target_family = "wasm");

/// What the window starts with.
#[derive(Clone)]
pub struct Options {
    /// The scene.
    pub origin: Origin,
    /// What steps it at first. [`Backend::Auto`] takes real hardware that compiles the passes, and otherwise the CPU.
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
