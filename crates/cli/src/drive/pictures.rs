//! The picture, the film and the series of a run.

use std::num::NonZeroU64;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::super::aimed;
use super::failures::Failures;
use super::library::picture::{Colouring, Film, Painter, Picture};
use super::library::scene::Simulation;
use super::library::{Body, Settings};
use super::series::{DEFAULT_INTERVAL, Series};
use super::start::vectors;
use super::tables::Motion;
use crate::output_file::{OutputFile, cannot_write};
use crate::run::{ColouringName, Flags, Look, WrongUsage};

/// A film's frames come sooner if it takes that to show this many in a second.
const FRAME_RATE: f32 = 20.0;

pub struct Pictures<'a> {
    look: &'a Look,
    colouring: Colouring,
    still: Option<&'a Path>,
    motion: Motion,
    film: Option<(Recording, NonZeroU64)>,
    series: Option<(Series, NonZeroU64)>,
}

impl<'a> Pictures<'a> {
    /// Opens the files, and gives the film and the series their first frames.
    pub fn open(flags: &'a Flags, simulation: &mut Simulation, suggested: Colouring, motion: Motion) -> Result<Self> {
        let (look, settings) = (&flags.look, simulation.world().settings().clone());
        // A wrong size or region is refused before the run, and not after it.
        let _ = painter(look, &[], &settings)?;
        // Chains are on the ramp whatever the scene suggests, so a film needs the ramp's palette.
        let colouring = if look.chains { Colouring::Pressure } else { look.colour.map_or(suggested, colouring_named) };
        if colouring == Colouring::Layer && look.has_bar() {
            bail!(WrongUsage("colours by layer have no bar or range; give --colour speed or pressure".to_owned()));
        }
        let mut pictures = Self { look, colouring, still: flags.png.as_deref(), motion, film: None, series: None };
        if let Some(path) = &flags.gif {
            let smooth = NonZeroU64::new((FRAME_RATE * settings.get_dt()).recip().round() as u64);
            let every = flags.every.unwrap_or(smooth.unwrap_or(NonZeroU64::MIN).min(DEFAULT_INTERVAL));
            let painter = pictures.painter_of(simulation)?;
            let seconds = every.get() as f64 * f64::from(settings.get_dt());
            pictures.film = Some((Recording::start(path, painter, colouring, seconds, simulation)?, every));
        }
        if let Some(folder) = &flags.vtk {
            let (mut series, bodies) = (Series::create(folder)?, simulation.bodies()?);
            series.add_bodies(simulation.world(), &bodies, motion)?;
            pictures.series = Some((series, flags.every.unwrap_or(DEFAULT_INTERVAL)));
        }
        Ok(pictures)
    }

    /// The steps between the frames of each output that has frames.
    pub fn intervals(&self) -> impl Iterator<Item = NonZeroU64> {
        let film = self.film.iter().map(|(_, every)| *every);
        film.chain(self.series.iter().map(|(_, every)| *every))
    }

    /// Adds a frame to each output whose interval `is_due`.
    pub fn record(
        &mut self,
        simulation: &mut Simulation,
        failures: &mut Failures,
        is_due: impl Fn(NonZeroU64) -> bool,
    ) {
        failures.append_to(&mut self.film, |(film, every)| if is_due(*every) { film.add(simulation) } else { Ok(()) });
        failures.append_to(&mut self.series, |(series, every)| {
            if !is_due(*every) {
                return Ok(());
            }
            let bodies = simulation.bodies()?;
            series.add_bodies(simulation.world(), &bodies, self.motion)
        });
    }

    /// Draws the last step, and puts the files in their places.
    pub fn finish(self, simulation: &mut Simulation, failures: &mut Failures) {
        if let Some(path) = self.still {
            failures.note(OutputFile::save(path, |file| Ok(self.last_picture(simulation)?.write_png(file)?)));
        }
        failures.note(self.film.map_or(Ok(()), |(film, _)| film.commit()));
        failures.note(self.series.map_or(Ok(()), |(series, _)| series.commit()));
    }

    /// Beside a film, the picture is its last frame. Alone, it is framed on where the bodies have ended.
    fn last_picture(&self, simulation: &mut Simulation) -> Result<Picture> {
        let painter = match &self.film {
            Some((film, _)) => film.painter.clone(),
            None => self.painter_of(simulation)?,
        };
        Ok(painter.paint_simulation(simulation)?)
    }

    /// With the frame and the scales of the world as it is now.
    fn painter_of(&self, simulation: &mut Simulation) -> Result<Painter> {
        let painter =
            painter(self.look, &simulation.bodies()?, simulation.world().settings())?.colouring(self.colouring);
        Ok(if self.look.chains { painter.force_chains(simulation)? } else { painter })
    }
}

fn colouring_named(name: ColouringName) -> Colouring {
    match name {
        ColouringName::Speed => Colouring::Speed,
        ColouringName::Pressure => Colouring::Pressure,
        ColouringName::Layer => Colouring::Layer,
    }
}

/// A painter for these bodies, with the size, region, colour bar and camera that were asked for.
fn painter(look: &Look, bodies: &[(u64, Body)], settings: &Settings) -> Result<Painter> {
    let mut painter = Painter::new(&bodies.iter().map(|(_, body)| *body).collect::<Vec<_>>(), settings);
    if let Some([width, height]) = look.size {
        painter = painter.size(width, height)?;
    }
    if let Some(numbers) = &look.region {
        let [corner, opposite] = vectors("--region", numbers)?;
        painter = painter.region(corner, opposite)?;
    }
    if let Some([low, high]) = look.colour_range {
        painter = painter.colour_range(low, high)?;
    }
    aimed(if look.has_bar() { painter.colour_bar()? } else { painter }, look)
}

/// A film in the making.
struct Recording {
    path: PathBuf,
    film: Film<OutputFile>,
    painter: Painter,
    seconds_per_frame: f64,
}

impl Recording {
    fn start(
        path: &Path,
        painter: Painter,
        colouring: Colouring,
        seconds_per_frame: f64,
        simulation: &mut Simulation,
    ) -> Result<Self> {
        let (file, first) = (OutputFile::create(path)?, painter.paint_simulation(simulation)?);
        let mut film = Film::new(file, first.width(), first.height(), colouring).with_context(|| cannot_write(path))?;
        film.add(&first, seconds_per_frame).with_context(|| cannot_write(path))?;
        Ok(Self { path: path.to_owned(), film, painter, seconds_per_frame })
    }

    fn add(&mut self, simulation: &mut Simulation) -> Result<()> {
        let picture = self.painter.paint_simulation(simulation)?;
        self.film.add(&picture, self.seconds_per_frame).with_context(|| cannot_write(&self.path))
    }

    fn commit(self) -> Result<()> {
        self.film.finish().with_context(|| cannot_write(&self.path))?.commit()
    }
}
