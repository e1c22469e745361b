//! Writing a file so that it is either whole or untouched.

use std::fs::{File, Permissions};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};

use crate::{Error, Result};

/// As many links as Linux follows in one path before it takes them for a loop.
const MOST_LINKS: u32 = 40;

/// A file being written beside its destination. It takes the destination's place on [`commit`](Self::commit);
/// dropped, or killed, it leaves what was there.
#[derive(Debug)]
pub struct WholeFile {
    /// The path as the caller spelled it, for errors.
    given: PathBuf,
    destination: PathBuf,
    /// Held apart from its path, which `tempfile` would put in every error.
    draft: BufWriter<File>,
    draft_path: TempPath,
}

impl WholeFile {
    /// Starts a file. This fails at once if the destination cannot be written, or is read-only.
    pub fn create(path: impl AsRef<Path>) -> Result<Self> {
        let given = path.as_ref();
        let destination = Self::destination(given);
        let start = || -> io::Result<NamedTempFile> {
            let permissions = permissions_to_keep(given)?;
            let draft = tempfile::Builder::new()
                .prefix(".shingle")
                .make_in(folder_of(&destination), |draft| File::create_new(draft))
                // The whole message would name the draft, which the user has never heard of.
                .map_err(|error| error.kind())?;
            permissions.map_or(Ok(()), |kept| draft.as_file().set_permissions(kept))?;
            Ok(draft)
        };
        let (draft, draft_path) = start().map_err(|error| cannot_write(given, &error))?.into_parts();
        Ok(Self { given: given.to_owned(), destination, draft: BufWriter::new(draft), draft_path })
    }

    /// The file that writing to `path` would make or replace, in one spelling. Links are followed, dangling ones too.
    pub fn destination(path: impl AsRef<Path>) -> PathBuf {
        let mut links_left = MOST_LINKS;
        follow_links(path.as_ref(), &mut links_left)
    }

    /// The hidden file that holds the bytes until the commit. A program that exits without dropping this removes it.
    pub fn draft_path(&self) -> &Path {
        &self.draft_path
    }

    /// Puts the file in its place, and waits until the disk has it.
    pub fn commit(self) -> Result<()> {
        let Self { given, destination, draft, draft_path } = self;
        let finish = || -> io::Result<()> {
            draft.into_inner()?.sync_all()?;
            draft_path.persist(&destination)?;
            sync_folder(folder_of(&destination))
        };
        finish().map_err(|error| cannot_write(&given, &error))
    }
}

fn cannot_write(path: &Path, error: &io::Error) -> Error {
    Error::file(path, None, format!("cannot write: {error}"))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// As `canonicalize`, but the path need not exist.
fn follow_links(path: &Path, links_left: &mut u32) -> PathBuf {
    if let Ok(found) = path.canonicalize() {
        return found;
    }
    let Some(name) = path.file_name() else { return path.to_owned() };
    let folder = follow_links(folder_of(path), links_left);
    match folder.join(name).read_link() {
        Ok(target) if *links_left > 0 => {
            *links_left -= 1;
            follow_links(&folder.join(target), links_left)
        }
        _ => folder.join(name),
    }
}

/// Those of the file at `path`, if there is one. A rename would ignore them, so they are enforced here.
fn permissions_to_keep(path: &Path) -> io::Result<Option<Permissions>> {
    let names_folder = path.to_string_lossy().ends_with(std::path::is_separator);
    match path.metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound && !names_folder => Ok(None),
        Err(error) => Err(error),
        Ok(found) if !found.is_file() => Err(io::Error::other("it is not a regular file")),
        // Opening it would not stop root.
        Ok(found) if found.permissions().readonly() => Err(io::Error::other("it is read-only")),
        Ok(found) => File::options().append(true).open(path).map(|_| Some(found.permissions())),
    }
}

/// A rename is an entry in the folder, and a power cut undoes it unless the folder is synced too.
fn sync_folder(folder: &Path) -> io::Result<()> {
    use ErrorKind::{InvalidInput, PermissionDenied, Unsupported};
    if !cfg!(unix) {
        return Ok(());
    }
    match File::open(folder).and_then(|folder| folder.sync_all()) {
        // A folder may be writable and not readable, and some network file systems cannot sync one.
        Err(error) if matches!(error.kind(), PermissionDenied | InvalidInput | Unsupported) => Ok(()),
        synced => synced,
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

    #[test]
    fn read_only_file_is_refused_even_for_root() {
        let file = NamedTempFile::new().unwrap();
        let mut permissions = file.as_file().metadata().unwrap().permissions();
        permissions.set_readonly(true);
        file.as_file().set_permissions(permissions).unwrap();
        let message = WholeFile::create(&file).unwrap_err().to_string();
        assert!(message.ends_with("cannot write: it is read-only"), "{message}");
    }

    #[test]
    #[cfg(unix)]
    fn dangling_links_are_followed_and_loops_are_refused() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name| folder.path().join(name);
        std::fs::create_dir(path("runs")).unwrap();
        for (link, target) in [("latest", "runs/last"), ("runs/last", "7"), ("loop", "loop"), ("lost", "absent/7")] {
            std::os::unix::fs::symlink(target, path(link)).unwrap();
        }
        let mut file = WholeFile::create(path("latest")).unwrap();
        file.write_all(b"new").unwrap();
        file.commit().unwrap();
        assert_eq!(std::fs::read_to_string(path("runs/7")).unwrap(), "new");
        assert!(path("latest").is_symlink() && path("runs/last").is_symlink());
        for name in ["loop", "lost", "absent/"] {
            assert!(WholeFile::create(path(name)).is_err(), "{name}");
        }
    }
}
