//! A scene's need for the setting `rotation`.
//!
//! A file that gives a dynamic body an omega is valid once rotation is on, and a CSV table has no settings of its own.
//! So reading only notes the place, and the scene is refused when it starts without the setting.

use std::path::PathBuf;

use super::text::Text;
use crate::{Body, Error, Kind, Result, Settings};

/// The first omega that a scene's files give to a dynamic body, with its file and line.
#[derive(Clone, Debug, Default)]
pub(super) struct FirstSpin(Option<(f32, PathBuf, u64)>);

impl FirstSpin {
    /// Notes a body whose omega is at this byte of the text.
    pub fn note(&mut self, body: &Body, text: Text<'_>, offset: usize) {
        if self.0.is_none() && body.omega != 0.0 && body.get_kind() == Kind::Dynamic {
            self.0 = Some((body.omega, text.path.to_owned(), text.line_at(offset)));
        }
    }

    pub fn check(&self, settings: &Settings) -> Result<()> {
        let Some((omega, path, line)) = self.0.as_ref().filter(|_| !settings.get_rotation()) else { return Ok(()) };
        let cure = "0 for a dynamic body while rotation is off; set rotation = true in [world], or give --rotation";
        Err(Error::file(path, Some(*line), Error::invalid("omega", omega, cure)))
    }
}

/// Whether a body has an angle or an omega, which outputs then show.
pub(crate) fn is_turned(body: &Body) -> bool {
    body.angle != 0.0 || body.omega != 0.0
}
