//! What the scene argument names, and how many dimensions that has.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail};
use shingle::Snapshot;
use shingle::scene::Scene;

use super::flags::WrongUsage;

pub enum Input<'a> {
    Builtin(&'a str),
    SceneFile(&'a Path),
    Snapshot(&'a Path),
}

impl<'a> Input<'a> {
    pub fn named(path: &'a Path, bodies: Option<usize>) -> Result<Self> {
        // A 3D name gives way to a table that has it, so that commands from before those names still run their file.
        let gives_way = |name| dimensions_of_builtin(name) == 3 && path.exists() && !path.is_dir();
        let input = match builtin_names().find(|&name| path.as_os_str().eq_ignore_ascii_case(name) && !gives_way(name))
        {
            Some(name) => Self::Builtin(name),
            None if has_extension(path, "shingle") => Self::Snapshot(path),
            None if path.extension().is_some() || path.exists() => Self::SceneFile(path),
            None => {
                let names = builtin_names().collect::<Vec<_>>().join(", ");
                bail!("{} is neither a file nor a built-in scene ({names})", path.display())
            }
        };
        if bodies.is_some() && !matches!(input, Self::Builtin(_)) {
            bail!(WrongUsage(format!("--bodies sizes a built-in scene, but {} is a file", path.display())));
        }
        Ok(input)
    }

    /// With its number of dimensions.
    pub fn open(&self, ignored_columns: &[String]) -> Result<(usize, Opened<'a>)> {
        Ok(match *self {
            Self::Builtin(name) => (dimensions_of_builtin(name), Opened::Builtin(name)),
            Self::SceneFile(path) => {
                let (text, ignored) =
                    (Scene::read_text(path)?, Vec::from_iter(ignored_columns.iter().map(String::as_str)));
                (Scene::dimensions_of(&text, path, &ignored)?, Opened::SceneFile(path, text))
            }
            Self::Snapshot(path) => {
                let bytes = fs::read(path).with_context(|| format!("{}: cannot read", path.display()))?;
                (Snapshot::dimensions_of(&bytes).unwrap_or(2), Opened::Snapshot(path, bytes))
            }
        })
    }
}

/// An input with its file's content, which is read only once, since it may be a pipe.
pub enum Opened<'a> {
    Builtin(&'a str),
    SceneFile(&'a Path, String),
    Snapshot(&'a Path, Vec<u8>),
}

pub fn builtin_names() -> impl Iterator<Item = &'static str> {
    Scene::builtin_names().chain(shingle3d::scene::Scene::builtin_names())
}

pub fn dimensions_of_builtin(name: &str) -> usize {
    if shingle3d::scene::Scene::about(name).is_some() { 3 } else { 2 }
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}
