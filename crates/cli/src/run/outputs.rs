//! The files of a run. All are opened before the first step, and none is replaced unless the run succeeds.

use std::io::Write;
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use shingle::Body;
use shingle::picture::Colouring;
use shingle::scene::{self, ContactRow, Simulation};

use super::event_kind::EventKindName;
use super::flags::{Flags, WrongUsage};
use super::input::{Input, has_extension};
use super::links;
use super::output_file::OutputFile;
use super::pictures::Pictures;
use super::series::Series;

pub struct Outputs<'a> {
    bodies: Option<OutputFile>,
    trace: Option<OutputFile>,
    contacts: Option<OutputFile>,
    links: Option<OutputFile>,
    events: Option<OutputFile>,
    snapshot: Option<OutputFile>,
    pictures: Pictures<'a>,
    last_step: u64,
    trace_every: NonZeroU64,
    event_kinds: Vec<EventKindName>,
}

impl<'a> Outputs<'a> {
    pub fn open(flags: &'a Flags, simulation: &mut Simulation, colouring: Colouring) -> Result<Self> {
        let file = |path: &Option<PathBuf>| path.as_deref().map(OutputFile::create).transpose();
        let table =
            |path: &Option<PathBuf>, header| path.as_deref().map(|at| OutputFile::table(at, header)).transpose();
        Ok(Self {
            bodies: file(&flags.out)?,
            trace: table(&flags.trace, "step,id,x,y,vx,vy")?,
            contacts: table(&flags.contacts, "a,b,nx,ny,depth,impulse")?,
            links: table(&flags.links, links::HEADER)?,
            events: table(&flags.events, "step,event,a,b,nx,ny,depth")?,
            snapshot: file(&flags.save)?,
            pictures: Pictures::open(flags, simulation, colouring)?,
            last_step: simulation.world().steps().saturating_add(flags.steps),
            trace_every: flags.every.unwrap_or(NonZeroU64::MIN),
            event_kinds: flags.event_kinds.clone(),
        })
    }

    /// The most steps that can follow `step` before [`record`](Self::record) must see the world.
    pub fn steps_until_due(&self, step: u64) -> u64 {
        let intervals = self.trace.iter().map(|_| self.trace_every).chain(self.pictures.intervals());
        intervals.map(|every| every.get() - step % every).min().unwrap_or(u64::MAX)
    }

    /// Writes what the steps since the last call have produced.
    pub fn record(&mut self, simulation: &mut Simulation) -> Result<()> {
        let step = simulation.world().steps();
        if let Some(trace) = self.trace.as_mut().filter(|_| step % self.trace_every == 0) {
            let rows = simulation.motion()?;
            trace.write_rows(rows.iter().map(|row| (step, row.id, row.position, row.velocity)))?;
        }
        self.pictures.record(simulation, |every| step % every == 0 || step == self.last_step)?;
        // Taken even when unwanted, or a sensor's events would pile up for the whole run.
        let rows = simulation.events()?;
        let Some(events) = &mut self.events else { return Ok(()) };
        events.write_rows(rows.iter().filter_map(|row| {
            let wanted = self.event_kinds.iter().find(|named| named.kind == row.kind)?;
            Some((row.step, wanted.name, row.a, row.b, row.normal, row.depth))
        }))
    }

    pub fn finish(
        mut self,
        simulation: &mut Simulation,
        bodies: &[(u64, Body)],
        contacts: &[ContactRow],
    ) -> Result<()> {
        if let Some(output) = &mut self.bodies {
            output.write(|file| scene::write_bodies(file, bodies))?;
        }
        if let Some(output) = &mut self.contacts {
            output.write_rows(contacts.iter().map(|row| (row.a, row.b, row.normal, row.depth, row.impulse)))?;
        }
        if let Some(output) = &mut self.links {
            output.write_rows(links::rows(simulation)?)?;
        }
        if let Some(output) = &mut self.snapshot {
            let bytes = simulation.snapshot()?.to_bytes();
            output.write(|file| file.write_all(&bytes))?;
        }
        let (pictures, series) = self.pictures.finish(simulation, bodies, contacts)?;
        let outputs = [self.bodies, self.trace, self.contacts, self.links, self.events, self.snapshot];
        OutputFile::commit_all(outputs.into_iter().flatten().chain(pictures).collect())?;
        series.map_or(Ok(()), Series::commit)
    }
}

/// Refuses paths by which one file would replace another, or that `run` could not read again.
pub fn check_paths(flags: &Flags, input: &Input<'_>) -> Result<()> {
    // The scene may be replaced by its own later state, in the same format, unless columns would be lost.
    let (mut taken, may_replace_scene) = match *input {
        Input::Builtin(_) => (Vec::new(), None),
        Input::Snapshot(path) => (vec![("the scene", resolve(path))], Some("--save")),
        Input::SceneFile(path) => (
            vec![("the scene", resolve(path))],
            (!has_extension(path, "toml") && flags.ignore_columns.is_empty()).then_some("--out"),
        ),
    };
    let Flags { out, trace, contacts, links, events, save, png, gif, vtk, .. } = flags;
    let outputs = [
        ("--out", out),
        ("--trace", trace),
        ("--contacts", contacts),
        ("--links", links),
        ("--events", events),
        ("--save", save),
        ("--png", png),
        ("--gif", gif),
        ("--vtk", vtk),
    ];
    for (flag, path) in outputs.into_iter().filter_map(|(flag, path)| Some((flag, path.as_deref()?))) {
        let resolved = resolve(path);
        let is_allowed = |other| other == "the scene" && may_replace_scene == Some(flag);
        if let Some((other, _)) = taken.iter().find(|(other, place)| *place == resolved && !is_allowed(*other)) {
            bail!(WrongUsage(format!("{other} and {flag} are both {}; give each its own file", path.display())));
        }
        taken.push((flag, resolved));
    }
    if let Some(path) = save.as_deref().filter(|path| !has_extension(path, "shingle")) {
        bail!(WrongUsage(format!("--save is {}; it must end in .shingle for `run` to know it again", path.display())));
    }
    Ok(())
}

/// One spelling for a file, whether or not it exists yet.
fn resolve(path: &Path) -> PathBuf {
    let through_folder = || {
        let absolute = std::path::absolute(path).ok()?;
        Some(absolute.parent()?.canonicalize().ok()?.join(absolute.file_name()?))
    };
    path.canonicalize().ok().or_else(through_folder).unwrap_or_else(|| path.to_owned())
}
