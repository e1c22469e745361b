//! The files that a scene's meshes came from.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::shapes::Mesh;
use crate::scene::csv;
use crate::scene::draft::Draft;
use crate::{Body, Result, Shape, WholeFile};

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
    /// As [`write_bodies_with_angles`](crate::scene::write_bodies_with_angles), for a table that will be at `table`.
    /// A mesh that came from one of these files is written as its path: from the table's folder if it lies within.
    pub fn write_bodies(&self, writer: impl Write, bodies: &[(u64, Body)], table: &Path) -> io::Result<()> {
        // Only the folder's links are followed, since a file's own name tells its format.
        let folder_of = |file: &Path| file.parent()?.join(".").canonicalize().ok();
        // A table that is a link into another folder may be read from either.
        let folder =
            folder_of(table).filter(|folder| folder_of(&WholeFile::destination(table)).as_ref() == Some(folder));
        let named = |file: &MeshFile| {
            let path = folder_of(&file.path)?.join(file.path.file_name()?);
            let name = folder.as_ref().and_then(|folder| path.strip_prefix(folder).ok()).unwrap_or(&path).to_str()?;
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
