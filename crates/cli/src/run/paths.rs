//! Refuses paths by which one file would replace another, however they are spelled.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use shingle::WholeFile;

use super::flags::{Flags, WrongUsage};
use super::input::{Input, Opened, has_extension};

pub const SERIES_INDEX: &str = "series.pvd";

/// Checks the outputs against each other and the scene, and that `run` could read the snapshot again.
pub fn check(flags: &Flags, input: &Input<'_>) -> Result<()> {
    // The scene may be replaced by its own later state, in the same format, unless columns would be lost.
    let (scene, may_replace_scene) = match *input {
        Input::Builtin(_) => (None, None),
        Input::Snapshot(path) => (Some(path), Some("--save")),
        Input::SceneFile(path) => (
            Some(path),
            (!has_extension(path, "toml") && flags.ignore_columns.is_empty() && flags.sweep.is_none())
                .then_some("--out"),
        ),
    };
    let mut taken: Vec<(&str, PathBuf)> = Vec::new();
    for (flag, path) in outputs(flags) {
        let destination = WholeFile::destination(path);
        let is_scene = may_replace_scene != Some(flag) && scene.is_some_and(|scene| is_same_file(scene, path));
        let earlier = taken.iter().find(|(_, place)| destination.starts_with(place)).map(|(other, _)| *other);
        let series = series(flags).find(|(_, folder)| series_may_write(folder, &destination)).map(|(other, _)| other);
        let is_sweep = flags.sweep.as_deref().is_some_and(|sweep| is_same_file(sweep, path));
        if let Some(other) = is_scene.then_some("the scene").or(is_sweep.then_some("--sweep")).or(earlier).or(series) {
            bail!(both(other, flag, path));
        }
        taken.push((flag, destination));
    }
    if let Some(path) = flags.save.as_deref().filter(|path| !has_extension(path, "shingle")) {
        bail!(WrongUsage(format!("--save is {}; it must end in .shingle for `run` to know it again", path.display())));
    }
    scene.map_or(Ok(()), |scene| check_series(flags, scene))
}

/// A dump is known only by its content, and `--out` would put a table in its place.
pub fn check_dump(flags: &Flags, opened: &Opened<'_>) -> Result<()> {
    match (opened, &flags.out) {
        (Opened::SceneFile(scene, text), Some(out)) if is_same_file(scene, out) && text.contains("ITEM:") => {
            Err(both("the scene", "--out", out).into())
        }
        _ => Ok(()),
    }
}

fn both(first: &str, second: &str, path: &Path) -> WrongUsage {
    WrongUsage(format!("{first} and {second} are both {}; give each its own file", path.display()))
}

/// Checks the outputs against the tables and meshes that the scene has imported.
pub fn check_imports(flags: &Flags, imports: &[PathBuf]) -> Result<()> {
    for import in imports {
        if let Some((flag, path)) = outputs(flags).find(|(_, path)| is_same_file(import, path)) {
            let (path, import) = (path.display(), import.display());
            bail!(WrongUsage(format!(
                "{flag} {path} would replace {import}, which the scene imports; name another file"
            )));
        }
        check_series(flags, import)?;
    }
    Ok(())
}

fn check_series(flags: &Flags, input: &Path) -> Result<()> {
    let holds_input = |folder| series_files_in(folder).any(|path| is_same_file(input, &path));
    if let Some((flag, _)) = series(flags).find(|(_, folder)| holds_input(folder)) {
        bail!(WrongUsage(format!("{flag} could replace {}, which is input; name another folder", input.display())));
    }
    Ok(())
}

/// The outputs that are folders.
fn series(flags: &Flags) -> impl Iterator<Item = (&'static str, &Path)> {
    let folders = [("--fields", flags.gridding.folder()), ("--vtk", flags.vtk.as_deref())];
    folders.into_iter().filter_map(|(flag, folder)| Some((flag, folder?)))
}

/// Folders come last, since an output may be inside a later one.
fn outputs(flags: &Flags) -> impl Iterator<Item = (&'static str, &Path)> {
    let outputs = [
        ("--out", &flags.out),
        ("--trace", &flags.trace),
        ("--contacts", &flags.contacts),
        ("--forces", &flags.forces),
        ("--loads", &flags.loads),
        ("--probes", &flags.probes),
        ("--totals", &flags.totals),
        ("--sinks", &flags.sinks),
        ("--dump", &flags.dump),
        ("--links", &flags.links),
        ("--joints", &flags.joints),
        ("--events", &flags.events),
        ("--save", &flags.save),
        ("--png", &flags.png),
        ("--gif", &flags.gif),
        ("--fields", &flags.gridding.fields),
        ("--vtk", &flags.vtk),
    ];
    outputs.into_iter().filter_map(|(flag, path)| Some((flag, path.as_deref()?)))
}

/// By identity and not by name, which hard links and second mounts would defeat. Opening a pipe could block.
fn is_same_file(input: &Path, output: &Path) -> bool {
    input.is_file() && output.is_file() && same_file::is_same_file(input, output).unwrap_or(false)
}

/// The files now in a folder that a series there could replace.
pub fn series_files_in(folder: &Path) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).filter(|path| has_series_name(path))
}

/// Whether a series in `folder` could write to this [destination](WholeFile::destination).
fn series_may_write(folder: &Path, destination: &Path) -> bool {
    has_series_name(destination) && destination.parent() == Some(&WholeFile::destination(folder))
}

fn has_series_name(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name == SERIES_INDEX || (name.starts_with("step-") && (name.ends_with(".vtu") || name.ends_with(".vti")))
}
