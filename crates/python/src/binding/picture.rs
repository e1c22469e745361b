//! Pictures of a world.

use pyo3::prelude::*;

use super::aimed;
use super::library::DIMENSIONS;
use super::library::picture::{Colouring, Painter, Picture};
use super::run::Run;
use crate::failure::{Failure, Result};

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Look {
    colour: Option<String>,
    colour_bar: bool,
    colour_range: Option<[f32; 2]>,
    chains: bool,
    size: Option<[u32; 2]>,
    region: Option<[[f32; DIMENSIONS]; 2]>,
    camera: Option<[f32; DIMENSIONS]>,
    /// A point of the plane, and its normal.
    cut: Option<[[f32; DIMENSIONS]; 2]>,
}

impl Look {
    pub fn paint(&self, run: &mut Run) -> Result<Picture> {
        let colouring = match self.colour.as_deref() {
            None => run.colouring,
            Some("speed") => Colouring::Speed,
            Some("pressure") => Colouring::Pressure,
            Some("layer") => Colouring::Layer,
            Some(other) => {
                return Err(Failure::value(format!("colour is {other:?}; it must be speed, pressure or layer")));
            }
        };
        let has_bar = self.colour_bar || self.colour_range.is_some();
        if has_bar && colouring == Colouring::Layer && !self.chains {
            let problem = "colours by layer have no bar or range; give colour=\"speed\" or \"pressure\"";
            return Err(Failure::value(problem.to_owned()));
        }
        let bodies = run.simulation.bodies()?;
        let described: Vec<_> = bodies.iter().map(|(_, body)| *body).collect();
        let painter = Painter::new(&described, run.simulation.world().settings()).colouring(colouring);
        let cut = self.cut.map(|[point, normal]| (point.into(), normal.into()));
        let mut painter = aimed(painter, self.camera.map(Into::into), cut)?;
        if let Some([width, height]) = self.size {
            painter = painter.size(width, height)?;
        }
        if let Some([corner, opposite]) = self.region {
            painter = painter.region(corner.into(), opposite.into())?;
        }
        if let Some([low, high]) = self.colour_range {
            painter = painter.colour_range(low, high)?;
        }
        if has_bar {
            painter = painter.colour_bar()?;
        }
        if self.chains {
            return Ok(painter.force_chains(&mut run.simulation)?.paint_simulation(&mut run.simulation)?);
        }
        let contacts = if colouring == Colouring::Pressure { run.simulation.contacts()? } else { Vec::new() };
        Ok(painter.paint_with_links(&bodies, &contacts, &run.simulation.link_segments()?))
    }
}
