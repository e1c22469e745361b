//! The measurements of a run on a grid: one file of the last step, or a series.

use std::num::NonZeroU64;

use anyhow::{Context, Result, bail};

use super::failures::Failures;
use super::library::scene::Simulation;
use super::library::{Body, DIMENSIONS, Field, Grid, Kind, Vector, picture};
use super::series::{DEFAULT_INTERVAL, Series};
use super::start::vectors;
use super::warn;
use crate::output_file::OutputFile;
use crate::run::{Flags, Gridding, WrongUsage};

pub struct Fields<'a> {
    flags: &'a Gridding,
    every: NonZeroU64,
    /// A series keeps the grid of its first frame.
    series: Option<(Series, Grid)>,
    /// Whether to tell of grains outside the series' grid: once, and only if the user did not choose it.
    may_warn: bool,
}

impl<'a> Fields<'a> {
    /// Checks the grid and the file, and gives a series its first frame.
    pub fn open(flags: &'a Flags, simulation: &mut Simulation) -> Result<Self> {
        let (every, flags) = (flags.every.unwrap_or(DEFAULT_INTERVAL), &flags.gridding);
        let mut fields = Self { flags, every, series: None, may_warn: flags.field_region.is_none() };
        if let Some(path) = flags.file() {
            let _ = grid(flags, simulation)?;
            OutputFile::check(path)?;
        }
        if let Some(folder) = flags.folder() {
            let (grid, mut series) = (grid(flags, simulation)?, Series::create(folder)?);
            add_frame(&mut series, grid, simulation)?;
            fields.series = Some((series, grid));
        }
        Ok(fields)
    }

    /// The steps between the frames of a series.
    pub fn interval(&self) -> Option<NonZeroU64> {
        self.series.as_ref().map(|_| self.every)
    }

    /// Adds a frame to the series if its interval `is_due`.
    pub fn record(
        &mut self,
        simulation: &mut Simulation,
        failures: &mut Failures,
        is_due: impl Fn(NonZeroU64) -> bool,
    ) {
        if is_due(self.every) {
            failures.append_to(&mut self.series, |(series, grid)| {
                let inside = add_frame(series, *grid, simulation)?;
                if self.may_warn && inside < simulation.totals()?.count {
                    self.may_warn = false;
                    warn(
                        "some grains are outside the grid that --fields took from its first frame; give --field-region",
                    );
                }
                Ok(())
            });
        }
    }

    pub fn finish(self, simulation: &mut Simulation, failures: &mut Failures) {
        if let Some(path) = self.flags.file() {
            failures.note(OutputFile::save(path, |file| {
                Ok(picture::write_vti(file, &measure(grid(self.flags, simulation)?, simulation)?)?)
            }));
        }
        failures.note(self.series.map_or(Ok(()), |(series, _)| series.commit()));
    }
}

fn measure(grid: Grid, simulation: &mut Simulation) -> Result<Field> {
    Ok(simulation.measure(&[grid])?.remove(0))
}

/// Returns the bodies that are in the grid.
fn add_frame(series: &mut Series, grid: Grid, simulation: &mut Simulation) -> Result<u64> {
    let field = measure(grid, simulation)?;
    series.add_field(simulation.world(), &field)?;
    Ok(field.cells.iter().map(|cell| cell.count).sum())
}

fn grid(flags: &Gridding, simulation: &mut Simulation) -> Result<Grid> {
    let counts = flags.cells.as_deref().unwrap_or_default();
    let Ok(cells) = counts.try_into() else {
        let given = counts.len();
        bail!(WrongUsage(format!("--cells has {given} numbers, and this scene is {DIMENSIONS}D; give {DIMENSIONS}")));
    };
    let [from, to] = match &flags.field_region {
        Some(numbers) => vectors("--field-region", numbers)?,
        None => around_grains(simulation)?,
    };
    let grid = Grid::new(from, to).cells(cells);
    grid.validate().context("the grid of --fields")?;
    Ok(grid)
}

/// The box around the bodies that a field counts, or with none what a picture would show. A periodic axis has one period.
fn around_grains(simulation: &mut Simulation) -> Result<[Vector; 2]> {
    let bodies: Vec<Body> = simulation.bodies()?.into_iter().map(|(_, body)| body).collect();
    let grains = bodies.iter().filter(|body| body.get_kind() == Kind::Dynamic && body.get_hold() == Vector::ZERO);
    let boxes = grains.map(|body| {
        let reach = body.get_shape().half_extent().max_element();
        (body.get_position() - reach, body.get_position() + reach)
    });
    let settings = simulation.world().settings();
    let around = boxes.reduce(|one, other| (one.0.min(other.0), one.1.max(other.1)));
    let (low, high) = around.unwrap_or_else(|| picture::frame(&bodies, settings));
    let wraps = settings.get_periodic().cmpgt(Vector::ZERO);
    Ok([Vector::select(wraps, Vector::ZERO, low), Vector::select(wraps, settings.get_periodic(), high)])
}
