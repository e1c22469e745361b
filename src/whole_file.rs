//! Writing a file so that it is either whole or untouched.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::{Error, Result};

/// A file being written beside its destination. It takes the destination's place on [`commit`](Self::commit);
/// dropped, or killed, it leaves what was there.
#[derive(Debug)]
pub struct WholeFile {
    path: PathBuf,
    draft: BufWriter<NamedTempFile>,
}

impl WholeFile {
    /// Starts a file. This fails at once if the destination cannot be written.
    pub fn create(path: impl AsRef<Path>) -> Result<Self> {
        let given = path.as_ref();
        // A link is followed, so that the file it names is the one replaced.
        let path = given.canonicalize().unwrap_or_else(|_| given.to_owned());
        let existing = path.metadata().ok();
        if existing.as_ref().is_some_and(|found| !found.is_file()) {
            return Err(Error::file(given, None, "cannot write here: it is not a regular file"));
        }
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let draft = tempfile::Builder::new()
            .prefix(".shingle")
            .make_in(folder, |draft| std::fs::File::create_new(draft))
            .and_then(|draft| {
                existing.map_or(Ok(()), |found| draft.as_file().set_permissions(found.permissions()))?;
                Ok(draft)
            })
            .map_err(|error| Error::file(given, None, format!("cannot write: {}", error.kind())))?;
        Ok(Self { path, draft: BufWriter::new(draft) })
    }

    /// Puts the file in its place.
    pub fn commit(self) -> Result<()> {
        let Self { path, draft } = self;
        let finish = || -> io::Result<()> {
            let draft = draft.into_inner()?;
            draft.as_file().sync_all()?;
            draft.persist(&path)?;
            Ok(())
        };
        finish().map_err(|error| Error::file(&path, None, format!("cannot write: {error}")))
    }
}

impl Write for WholeFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.draft.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.draft.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_old_file_is_whole_until_the_commit() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("state");
        std::fs::write(&path, "old").unwrap();
        // Forgetting it runs no cleanup, as when the process is killed.
        for (finish, expected) in [(std::mem::forget as fn(WholeFile), "old"), (|file| file.commit().unwrap(), "new")] {
            let mut file = WholeFile::create(&path).unwrap();
            file.write_all(b"new").unwrap();
            file.flush().unwrap();
            finish(file);
            assert_eq!(std::fs::read_to_string(&path).unwrap(), expected);
        }
    }
}
