//! What a world is made from. It is read before a library is chosen, since its content tells the dimensions.

use std::fs;
use std::path::PathBuf;

use pyo3::prelude::*;
use shingle::Snapshot;
use shingle::scene::Scene;

use crate::failure::{Failure, Result};

/// What errors call a scene that was given as text.
pub const TEXT_NAME: &str = "text";

pub enum Content {
    Empty,
    Builtin { name: String, bodies: Option<usize> },
    SceneFile { path: PathBuf, text: String, ignored_columns: Vec<String> },
    Toml(String),
    Snapshot { path: Option<PathBuf>, bytes: Vec<u8> },
}

#[pyclass(frozen, module = "shingle._native")]
pub struct Source {
    pub content: Content,
    /// `None` if the content does not say.
    #[pyo3(get)]
    dimensions: Option<usize>,
}

#[pymethods]
impl Source {
    #[staticmethod]
    fn empty() -> Self {
        Self { content: Content::Empty, dimensions: None }
    }

    #[staticmethod]
    fn builtin(name: String, bodies: Option<usize>) -> Result<Self> {
        let in_3d = shingle3d::scene::Scene::builtin_names().map(|name| (name, 3));
        let known: Vec<_> = Scene::builtin_names().map(|name| (name, 2)).chain(in_3d).collect();
        let Some(&(_, dimensions)) = known.iter().find(|(known, _)| *known == name) else {
            let names = Vec::from_iter(known.iter().map(|&(name, _)| name)).join(", ");
            return Err(Failure::value(format!("scene is {name}; it must be one of {names}")));
        };
        Ok(Self { content: Content::Builtin { name, bodies }, dimensions: Some(dimensions) })
    }

    #[staticmethod]
    fn scene_file(py: Python<'_>, path: PathBuf, ignored_columns: Vec<String>) -> Result<Self> {
        py.detach(|| {
            let text = Scene::read_text(&path)?;
            let ignored = Vec::from_iter(ignored_columns.iter().map(String::as_str));
            let dimensions = Some(Scene::dimensions_of(&text, &path, &ignored)?);
            Ok(Self { content: Content::SceneFile { path, text, ignored_columns }, dimensions })
        })
    }

    #[staticmethod]
    fn toml(py: Python<'_>, text: String) -> Self {
        // Only the extension marks it as TOML. Reading the scene reports any mistake again, under its right name.
        let dimensions = py.detach(|| Scene::dimensions_of(&text, "text.toml", &[]).ok());
        Self { content: Content::Toml(text), dimensions }
    }

    #[staticmethod]
    fn snapshot_file(py: Python<'_>, path: PathBuf) -> Result<Self> {
        let bytes = py.detach(|| fs::read(&path));
        let bytes = bytes.map_err(|error| Failure::system(format!("{}: cannot read: {error}", path.display())))?;
        Ok(Self::of_snapshot(Some(path), bytes))
    }

    #[staticmethod]
    fn snapshot(bytes: &[u8]) -> Self {
        Self::of_snapshot(None, bytes.to_vec())
    }
}

impl Source {
    fn of_snapshot(path: Option<PathBuf>, bytes: Vec<u8>) -> Self {
        Self { dimensions: Snapshot::dimensions_of(&bytes), content: Content::Snapshot { path, bytes } }
    }
}
