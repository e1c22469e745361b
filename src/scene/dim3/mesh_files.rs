//! The files that a scene's meshes came from.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::shapes::Mesh;
use crate::scene::csv;
use crate::scene::draft::Draft;
use crate::{Body, Result, Shape};

/// The files that a scene's meshes came from, so that a table can name them again.
#[derive(Clone, Debug, Default)]
pub struct MeshFiles(Vec<MeshFile>);

#[derive(Clone, Debug)]
struct MeshFile {
    path: PathBuf,
    scale: f32,
    shape: Shape,
}

impl MeshFiles {
    /// As [`write_bodies_with_angles`](crate::scene::write_bodies_with_angles), for a table that will be in `folder`.
    /// A mesh that came from one of these files is written as its path: from that folder if it lies within.
    pub fn write_bodies(&self, writer: impl Write, bodies: &[(u64, Body)], folder: &Path) -> io::Result<()> {
        let folder = folder.join(".").canonicalize()?;
        let named = |file: &MeshFile| {
            // Only the folder's links are followed, since the file's own name tells its format.
            let path = file.path.parent()?.join(".").canonicalize().ok()?.join(file.path.file_name()?);
            let name = path.strip_prefix(&folder).unwrap_or(&path).to_str()?;
            (name.trim() == name && !name.starts_with('{')).then(|| (file.shape, name.to_owned(), file.scale))
        };
        let names: Vec<_> = self.0.iter().filter_map(named).collect();
        csv::write_spelled(writer, bodies, &|body| {
            let mut draft = Draft::spelling_out(body);
            if let Some((_, name, scale)) = names.iter().find(|(shape, ..)| *shape == body.shape) {
                (draft.lists.mesh, draft.lists.scale) = (Some(Mesh::File(name.clone())), *scale);
            }
            draft
        })
    }

    /// Loads the mesh that a draft in the file `scene` names, unless it has been loaded. A new file joins `imports`.
    pub(in crate::scene) fn load(&mut self, draft: &mut Draft, scene: &Path, imports: &mut Vec<PathBuf>) -> Result<()> {
        let (Some(Mesh::File(name)), scale) = (&draft.lists.mesh, draft.lists.scale) else { return Ok(()) };
        let path = scene.parent().unwrap_or(Path::new("")).join(name);
        let shape = match self.0.iter().find(|file| file.path == path && file.scale == scale) {
            Some(file) => file.shape,
            None => {
                let shape = Shape::load_mesh(&path, scale)?;
                imports.push(path.clone());
                self.0.push(MeshFile { path, scale, shape });
                shape
            }
        };
        draft.lists.mesh = Some(Mesh::Loaded(shape));
        Ok(())
    }
}
