//! Opens the live window.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use super::super::viewer::{self, Error, Options, Origin};
use super::start::overriding;
use crate::run::Input;
use crate::view::{Flags, NoWindow};

pub fn show(flags: Flags, input: &Input<'_>, scene: &Path) -> Result<()> {
    let Flags { backend, adapter, bodies, ignore_columns, paused, overrides, .. } = flags;
    let origin = match *input {
        Input::Builtin(name) => Origin::Builtin { name: name.to_owned(), bodies },
        Input::SceneFile(path) => Origin::SceneFile { path: path.to_owned(), ignored_columns: ignore_columns },
        Input::Snapshot(path) => Origin::Snapshot(path.to_owned()),
    };
    let overrides = Arc::new(overriding(overrides)?);
    viewer::show_on(adapter, Options { origin, backend: backend.into(), paused, overrides }).map_err(
        |error| match error {
            Error::Display(_) | Error::Adapter(_) => {
                NoWindow { cause: error.to_string(), scene: scene.to_owned() }.into()
            }
            _ => error.into(),
        },
    )
}
