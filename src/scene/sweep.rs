//! A table of values to try: one copy of a scene for each row.

use std::collections::{BTreeSet, HashMap};
use std::fmt::Write;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::cell::Cell;
use super::csv::{self, Header, Key};
use super::materials::CONTACT_KEYS;
use super::text::{self, Text};
use super::{Scene, check_room, toml};
use crate::material::ContactValues;
use crate::space::{DIMENSIONS, per_axis};
use crate::{Body, Error, Kind, MAX_WORLDS, Result, Shape, range};

const GRAVITY: [&str; DIMENSIONS] = per_axis!("gravity_");

/// A scene's file, to be read again with other seeds, since even its ids may follow from them.
#[derive(Debug)]
pub(super) struct Seeding {
    path: PathBuf,
    content: String,
    ignored_columns: Vec<String>,
}

impl Seeding {
    pub fn new(text: Text<'_>, ignored_columns: &[&str]) -> Self {
        let ignored_columns = ignored_columns.iter().map(|&name| name.to_owned()).collect();
        Self { path: text.path.to_owned(), content: text.content.to_owned(), ignored_columns }
    }
}

#[derive(Clone, Copy)]
enum Column {
    /// Its place in `CONTACT_KEYS`.
    Contact(usize),
    Gravity(usize),
    Seed,
}

impl Column {
    fn all() -> impl Iterator<Item = Self> {
        (0..CONTACT_KEYS.len()).map(Self::Contact).chain((0..DIMENSIONS).map(Self::Gravity)).chain([Self::Seed])
    }

    fn name(self) -> &'static str {
        match self {
            Self::Contact(place) => CONTACT_KEYS[place].0,
            Self::Gravity(axis) => GRAVITY[axis],
            Self::Seed => "seed",
        }
    }
}

impl Key for Column {
    const ABOUT: [&'static str; 2] = ["sweep", "friction,gravity_y,seed"];
    const INDICES: &'static [&'static str] = &["id", "world"];

    fn named(name: &str) -> Option<Self> {
        Self::all().find(|column| column.name() == name)
    }

    fn names() -> impl Iterator<Item = &'static str> {
        Self::all().map(Self::name)
    }

    fn refusal(name: &str) -> Option<String> {
        ["gravity_z", "twisting_friction"]
            .contains(&name)
            .then(|| format!("{name} is for 3D scenes, and this one is 2D"))
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Row {
    values: ContactValues,
    gravity: [Option<f32>; DIMENSIONS],
    seed: Option<u64>,
    /// The byte at which it starts.
    start: usize,
}

impl Row {
    fn set(&mut self, column: Column, text: &str) -> Result<()> {
        let cell = Cell { field: column.name(), text };
        match column {
            Column::Contact(place) => *CONTACT_KEYS[place].1(&mut self.values) = Some(cell.number()?),
            Column::Gravity(axis) => {
                let pull = cell.number()?;
                range::between(cell.field, pull, -range::LARGEST, range::LARGEST)?;
                self.gravity[axis] = Some(pull);
            }
            Column::Seed => self.seed = Some(cell.whole(u64::MAX)?),
        }
        Ok(())
    }

    fn cell(mut self, column: Column) -> Option<String> {
        match column {
            Column::Contact(place) => CONTACT_KEYS[place].1(&mut self.values).map(|value| value.to_string()),
            Column::Gravity(axis) => self.gravity[axis].map(|value| value.to_string()),
            Column::Seed => self.seed.map(|seed| seed.to_string()),
        }
    }

    /// `scene` has this row's seed.
    fn applied_to(&self, scene: &Scene) -> Result<Scene> {
        let mut scene = scene.clone();
        let templates = scene.sources.iter_mut().map(|source| &mut source.template.body);
        for body in scene.bodies.iter_mut().chain(templates).filter(|body| body.get_kind() == Kind::Dynamic) {
            *body = body.with_values(self.values);
        }
        let gravity = scene.settings.get_gravity();
        let gravity: [f32; DIMENSIONS] = std::array::from_fn(|axis| self.gravity[axis].unwrap_or(gravity[axis]));
        scene.settings.gravity = Some(gravity.into());
        scene.bodies.iter().try_for_each(|body| body.validate_for_law(&scene.settings))?;
        scene.check().map(|()| scene)
    }
}

impl Scene {
    /// This many copies for a [`Batch`](super::Batch), if there is room for their bodies.
    pub fn copies(&self, count: usize) -> Result<Vec<Self>> {
        if count > MAX_WORLDS {
            return Err(Error::Limit { what: "worlds", needed: count as u64, limit: MAX_WORLDS as u64 });
        }
        check_room(0, count as u64 * self.bodies.len() as u64)?;
        Ok(vec![self.clone(); count])
    }

    fn reseeded(&self, seed: u64) -> Result<Self> {
        let Some(file) = self.seeding.as_deref().filter(|_| seed != 0) else { return Ok(self.clone()) };
        let ignored: Vec<&str> = file.ignored_columns.iter().map(String::as_str).collect();
        let blank = Self {
            #[cfg(dim3)]
            mesh_files: self.mesh_files.clone(),
            ..Self::default()
        };
        let scene = toml::read_into(blank, Text::new(&file.path, &file.content), &ignored, seed)?;
        Ok(Self { settings: self.settings.clone(), imports: self.imports.clone(), seeding: None, ..scene })
    }
}

/// A table with a row for each world of a [`Batch`](super::Batch).
///
/// A column sets that field of every dynamic body, and of those that sources pour: `friction`, `restitution`,
/// `rolling_friction`, `twisting_friction`, `cohesion`, `youngs_modulus` or `poisson_ratio`. Or it is `gravity_x`,
/// `gravity_y` or `gravity_z`, or `seed`, which is added to that of each fill and source. An empty cell leaves the scene's value.
#[derive(Clone, Debug)]
pub struct Sweep {
    rows: Vec<Row>,
    path: PathBuf,
    content: String,
}

impl Sweep {
    /// Reads a CSV file, and lets these columns of the user's own pass.
    pub fn load(path: impl AsRef<Path>, ignored_columns: &[&str]) -> Result<Self> {
        Self::from_csv(&text::read(path.as_ref())?, path, ignored_columns)
    }

    /// Reads CSV text as if it were the file `name`, which errors cite.
    pub fn from_csv(text: &str, name: impl AsRef<Path>, ignored_columns: &[&str]) -> Result<Self> {
        let (text, mut rows) = (Text::new(name.as_ref(), text), Vec::new());
        let header = Header::<Column>::find(text, ignored_columns)?.with_decimal_commas_if_alone();
        csv::read_rows(text, &header, |start, cells, marks| {
            if rows.len() == MAX_WORLDS {
                return Err(Error::Limit { what: "worlds", needed: MAX_WORLDS as u64 + 1, limit: MAX_WORLDS as u64 });
            }
            let mut row = Row { start, ..Row::default() };
            let read =
                cells.iter().try_for_each(|&(key, cell)| row.set(key, &marks.normalise(key.name(), cell, start)));
            let sample = Body::new(Shape::ball(1.0)).with_values(row.values);
            read.and_then(|()| sample.validate()).map_err(|error| error.in_world(rows.len()))?;
            rows.push(row);
            Ok(())
        })?;
        if rows.is_empty() {
            return Err(Error::file(text.path, None, "the table has no rows; it needs one for each world"));
        }
        Ok(Self { rows, path: text.path.to_owned(), content: text.content.to_owned() })
    }

    /// The number of rows, which is at least 1.
    pub fn world_count(&self) -> usize {
        self.rows.len()
    }

    /// The table in its plainest form: `world` and the columns in use, with commas and decimal points.
    pub fn to_csv(&self) -> String {
        let is_used = |&column: &Column| self.rows.iter().any(|row| row.cell(column).is_some());
        let columns: Vec<_> = Column::all().filter(is_used).collect();
        let mut text = columns.iter().fold("world".to_owned(), |text, column| text + "," + column.name());
        for (world, row) in self.rows.iter().enumerate() {
            let _ = write!(text, "\n{world}");
            columns.iter().for_each(|&column| text.extend([",".to_owned(), row.cell(column).unwrap_or_default()]));
        }
        text + "\n"
    }

    /// What this part of the table may not do as its author meant.
    fn advice(&self, scene: &Scene, part: Range<usize>) -> Vec<String> {
        let is_blank_row = |line: &str| !line.trim().is_empty() && line.chars().all(|mark| ",;|\"\t ".contains(mark));
        let [from, to] = [part.start, part.end].map(|row| self.rows[row.saturating_sub(1)].start);
        let (between_rows, rows) = (&self.content[from..to], &self.rows[part]);
        let resists_spin = |row: &Row| row.values.rolling_friction.iter().any(Option::is_some);
        let advice = [
            (
                scene.seeding.is_none() && rows.iter().any(|row| row.seed > Some(0)),
                "the seeds change nothing, since only a scene file's [[fill]] and [[source]] have any",
            ),
            (
                !scene.settings.rotation && rows.iter().any(resists_spin),
                "the sweep's rolling friction changes nothing while rotation is off",
            ),
            (
                text::lines(between_rows).any(|(_, line)| is_blank_row(line)),
                "a row of empty cells is no world, so the rows after it move up; for the scene as it is, give one of its values",
            ),
        ];
        advice.into_iter().filter(|(holds, _)| *holds).map(|(_, words)| words.to_owned()).collect()
    }

    /// A copy of the scene for each row. The error names the first row that does not suit it.
    pub fn scenes(&self, scene: &Scene) -> Result<Vec<Scene>> {
        self.scenes_in(scene, 0..self.rows.len())
    }

    /// As [`scenes`](Self::scenes), for a part of a table that is too large for one batch. Rows keep their numbers.
    pub fn scenes_in(&self, scene: &Scene, part: Range<usize>) -> Result<Vec<Scene>> {
        let refusal = || Error::invalid("the rows", format!("{part:?}"), format!("within 0..{}", self.rows.len()));
        let rows = self.rows.get(part.clone()).ok_or_else(refusal)?;
        scene.check()?;
        check_room(0, rows.len() as u64 * scene.bodies.len() as u64)?;
        let seeds: BTreeSet<u64> = rows.iter().map(|row| row.seed.unwrap_or(0)).collect();
        let seeded: HashMap<u64, _> = seeds.into_par_iter().map(|seed| (seed, scene.reseeded(seed))).collect();
        let advice: Arc<[String]> = self.advice(scene, part.clone()).into();
        let scene_of = |(world, row): (usize, &Row)| {
            let varied = match &seeded[&row.seed.unwrap_or(0)] {
                Ok(scene) => row
                    .applied_to(scene)
                    .map(|scene| Scene { advice: Arc::clone(&advice), ..scene })
                    .map_err(|error| error.to_string()),
                Err(error) => Err(error.to_string()),
            };
            let text = Text::new(&self.path, &self.content);
            varied.map_err(|problem| text.error_at(row.start, format!("world {world}: {problem}")))
        };
        part.zip(rows).map(scene_of).collect()
    }
}
