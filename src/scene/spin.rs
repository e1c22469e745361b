//! A scene's need for the setting `rotation`.
//!
//! A file that gives a dynamic body an omega is valid once rotation is on, and a CSV table has no settings of its own.
//! So reading only notes the place, and the scene is refused when it starts without the setting.

use std::path::PathBuf;

use super::text::Text;
use crate::space::{NO_SPIN, UPRIGHT};
use crate::{Body, Error, Kind, Result, Settings};

/// The first value in a scene's files that needs rotation: its file and line, and what is wrong without.
#[derive(Clone, Debug, Default)]
pub(super) struct FirstSpin(Option<(PathBuf, u64, String)>);

impl FirstSpin {
    /// Notes a body whose omega is at this byte of the text.
    pub fn note(&mut self, body: &Body, text: Text<'_>, offset: usize) {
        if self.0.is_none() && body.omega != NO_SPIN && body.get_kind() == Kind::Dynamic {
            let problem = Error::invalid(
                if cfg!(dim3) { "wx, wy, wz" } else { "omega" },
                body.omega,
                "0 for a dynamic body while rotation is off",
            );
            self.0 = Some((text.path.to_owned(), text.line_at(offset), problem.to_string()));
        }
    }

    /// Notes a value of a link or a joint that needs a body to turn.
    pub fn note_connection(&mut self, (field, value): (&str, String), text: Text<'_>, offset: usize) {
        let problem = || format!("{field} is {value}, which needs bodies that turn, and rotation is off");
        self.0.get_or_insert_with(|| (text.path.to_owned(), text.line_at(offset), problem()));
    }

    pub fn check(&self, settings: &Settings) -> Result<()> {
        let Some((path, line, problem)) = self.0.as_ref().filter(|_| !settings.get_rotation()) else { return Ok(()) };
        Err(Error::file(path, Some(*line), format!("{problem}; set rotation = true in [world], or give --rotation")))
    }
}

/// Whether a body has an angle or an omega, which outputs then show.
pub(crate) fn is_turned(body: &Body) -> bool {
    body.orientation != UPRIGHT || body.omega != NO_SPIN
}
