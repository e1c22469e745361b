//! Snapshots: a whole world as a value, and as a versioned, checksummed file.

pub(crate) mod additions;
pub(crate) mod stored;

use std::io::Write;
use std::path::Path;

use crate::{Error, Result, Settings, WholeFile};
use additions::Additions;
use stored::Stored;

const MAGIC: &[u8; 8] = b"SHINGLE\0";
const VERSION: u32 = 2;
/// About how many times its stored size a snapshot takes in memory, with arrays that double as they are read.
const GROWTH_ON_OPENING: usize = 5;

/// Everything about a world between two steps: settings, bodies, links, handles, contact history, sleep and unread events.
///
/// A world [restored](crate::WorldBuilder::restore) on the same backend and device goes on bit for bit.
#[derive(Clone, Debug)]
pub struct Snapshot {
    pub(crate) stored: Stored,
    pub(crate) additions: Additions,
}

impl Snapshot {
    /// Reads a snapshot file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let bytes = std::fs::read(path).map_err(|error| Error::file(path, None, format!("cannot read: {error}")))?;
        Self::from_bytes(&bytes).map_err(|error| Error::file(path, None, error))
    }

    /// Writes a snapshot file. Until it is whole, a file already there is left as it was.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let mut file = WholeFile::create(path)?;
        file.write_all(&self.to_bytes()).map_err(|error| Error::file(path, None, format!("cannot write: {error}")))?;
        file.commit()
    }

    /// The bytes of a snapshot file: a magic number, the version, the content, and a CRC-32 of all those.
    pub fn to_bytes(&self) -> Vec<u8> {
        let header = [&MAGIC[..], &VERSION.to_le_bytes()].concat();
        let mut bytes = postcard::to_extend(&(&self.stored, &self.additions), header)
            .expect("plain data of known lengths always serialises");
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// Opens the bytes of a snapshot file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let refuse = |why: &str| Error::Snapshot(why.to_owned());
        let after_magic = bytes.strip_prefix(MAGIC).ok_or_else(|| refuse("it does not start as a snapshot does"))?;
        let (version, rest) = after_magic.split_first_chunk().ok_or_else(|| refuse("it is cut off"))?;
        let (content, checksum) = rest.split_last_chunk().ok_or_else(|| refuse("it is cut off"))?;
        if crc32fast::hash(&bytes[..bytes.len() - checksum.len()]) != u32::from_le_bytes(*checksum) {
            return Err(refuse("its checksum does not match, so it is damaged or cut off"));
        }
        crate::memory::check("a snapshot", content.len(), GROWTH_ON_OPENING)?;
        let opened = match u32::from_le_bytes(*version) {
            1 => postcard::from_bytes(content).map(|stored| (stored, Additions::default())),
            VERSION => postcard::from_bytes(content),
            version => return Err(refuse(&format!("it has format {version}, and this Shingle reads up to {VERSION}"))),
        };
        let (stored, additions): (Stored, Additions) = opened.map_err(|error| refuse(&error.to_string()))?;
        stored.validate().and_then(|()| additions.validate(&stored)).map_err(|why| refuse(&why))?;
        Ok(Self { stored, additions })
    }

    /// The world's settings.
    pub fn settings(&self) -> Settings {
        self.stored.settings.open().sleep(self.additions.sleep)
    }

    /// Keeps some bytes of the caller's with the snapshot, in place of any under the same name.
    pub fn attach(&mut self, name: &str, bytes: Vec<u8>) {
        self.stored.attachments.insert(name.to_owned(), bytes);
    }

    /// The bytes attached under this name.
    pub fn attachment(&self, name: &str) -> Option<&[u8]> {
        self.stored.attachments.get(name).map(Vec::as_slice)
    }
}
