//! Snapshots: a whole world as a value, and as a versioned, checksummed file.

pub(crate) mod base;
pub(crate) mod joints;
pub(crate) mod links;
pub(crate) mod materials;
#[cfg(dim2)]
mod migration;
pub(crate) mod options;
pub(crate) mod rotation;
pub(crate) mod sections;
pub(crate) mod shapes;
pub(crate) mod sleep;
pub(crate) mod solver;
pub(crate) mod steering;

use std::io::Write;
use std::path::Path;

use crate::space::DIMENSIONS;
use crate::{Error, Result, Settings, WholeFile};
use base::Base;
use joints::Joints;
use links::Links;
use materials::Materials;
use options::Options;
use rotation::Rotation;
use sections::{Section, Unopened, size, write};
use shapes::Shapes;
use sleep::Sleep;
use solver::Solver;
use steering::Steerings;

/// What a file starts with, in 2D and in 3D.
const MAGICS: [&[u8; 8]; 2] = [b"SHINGLE\0", b"SHINGLE3"];
const MAGIC: &[u8; 8] = MAGICS[DIMENSIONS - 2];
const VERSION: u32 = 3;
/// About how many times its stored size a snapshot takes in memory, with arrays that double as they are read.
const GROWTH_ON_OPENING: usize = 5;

/// Everything about a world between two steps: settings, bodies, links, joints, handles, the contact cache, sleep and
/// unread events.
///
/// A world [restored](crate::WorldBuilder::restore) on the same backend and device goes on bit for bit.
#[derive(Clone, Debug)]
pub struct Snapshot {
    pub(crate) base: Base,
    pub(crate) options: Options,
    pub(crate) sleep: Sleep,
    pub(crate) links: Links,
    pub(crate) rotation: Rotation,
    pub(crate) solver: Solver,
    pub(crate) joints: Joints,
    pub(crate) steerings: Steerings,
    pub(crate) shapes: Shapes,
    pub(crate) materials: Materials,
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
        self.check_room_for_bytes()?;
        let path = path.as_ref();
        let mut file = WholeFile::create(path)?;
        file.write_all(&self.to_bytes()).map_err(|error| Error::file(path, None, format!("cannot write: {error}")))?;
        file.commit()
    }

    /// The bytes of a snapshot file: a magic number, the version, the sections, and a CRC-32 of all those.
    pub fn to_bytes(&self) -> Vec<u8> {
        let Self { base, options, sleep, links, rotation, solver, joints, steerings, shapes, materials } = self;
        // Growing by doubling would take up to three times the room.
        let mut bytes = Vec::with_capacity(self.file_size());
        bytes.extend(MAGIC.iter().chain(&VERSION.to_le_bytes()));
        let bytes = write(bytes, base);
        let bytes = write(bytes, options);
        let bytes = write(bytes, sleep);
        let bytes = write(bytes, links);
        let bytes = write(bytes, rotation);
        let bytes = write(bytes, solver);
        let bytes = write(bytes, joints);
        let bytes = write(bytes, steerings);
        let bytes = write(bytes, shapes);
        let mut bytes = write(bytes, materials);
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    fn file_size(&self) -> usize {
        let Self { base, options, sleep, links, rotation, solver, joints, steerings, shapes, materials } = self;
        let sections = [
            size(base),
            size(options),
            size(sleep),
            size(links),
            size(rotation),
            size(solver),
            size(joints),
            size(steerings),
            size(shapes),
            size(materials),
        ];
        MAGIC.len() + size_of_val(&VERSION) + sections.iter().sum::<usize>() + size_of::<u32>()
    }

    /// [`to_bytes`](Self::to_bytes) has no error to give, so the calls that lead to it ask first.
    pub(crate) fn check_room_for_bytes(&self) -> Result<()> {
        crate::memory::check("a snapshot", self.file_size(), 1)
    }

    /// The number of dimensions of the world in a snapshot file that starts with these bytes, if it is one.
    pub fn dimensions_of(start: &[u8]) -> Option<usize> {
        MAGICS.iter().position(|magic| start.starts_with(*magic)).map(|place| place + 2)
    }

    /// Opens the bytes of a snapshot file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let refuse = |why: &str| Error::Snapshot(why.to_owned());
        if let Some(dimensions) = Self::dimensions_of(bytes).filter(|&dimensions| dimensions != DIMENSIONS) {
            return Err(Error::Snapshot(format!(
                "it is of a {dimensions}D world, and this is Shingle's {DIMENSIONS}D library"
            )));
        }
        let after_magic = bytes.strip_prefix(MAGIC).ok_or_else(|| refuse("it does not start as a snapshot does"))?;
        let (version, rest) = after_magic.split_first_chunk().ok_or_else(|| refuse("it is cut off"))?;
        let (content, checksum) = rest.split_last_chunk().ok_or_else(|| refuse("it is cut off"))?;
        if crc32fast::hash(&bytes[..bytes.len() - checksum.len()]) != u32::from_le_bytes(*checksum) {
            return Err(refuse("its checksum does not match, so it is damaged or cut off"));
        }
        crate::memory::check("a snapshot", content.len(), GROWTH_ON_OPENING)?;
        let opened = match u32::from_le_bytes(*version) {
            #[cfg(dim2)]
            1 => migration::open_format_1(content).map_err(|error| error.to_string()),
            #[cfg(dim2)]
            2 => migration::open_format_2(content).map_err(|error| error.to_string()),
            VERSION => Self::from_sections(content),
            version => Err(format!("it has format {version}, and this Shingle reads up to {VERSION}")),
        };
        opened.and_then(|snapshot| snapshot.validate().map(|()| snapshot)).map_err(Error::Snapshot)
    }

    fn from_sections(content: &[u8]) -> Result<Self, String> {
        let mut sections = Unopened::split(content)?;
        let snapshot = Self {
            base: sections.open()?,
            options: sections.open()?,
            sleep: sections.open()?,
            links: sections.open()?,
            rotation: sections.open()?,
            solver: sections.open()?,
            joints: sections.open()?,
            steerings: sections.open()?,
            shapes: sections.open()?,
            materials: sections.open()?,
        };
        sections.finish().map(|()| snapshot)
    }

    fn validate(&self) -> Result<(), String> {
        let Self { base, options, sleep, links, rotation, solver, joints, steerings, shapes, materials } = self;
        let opened = shapes.geometries.open()?;
        base.validate(base)?;
        base.validate_bodies(&opened)?;
        shapes.validate(base)?;
        options.validate(base)?;
        sleep.validate(base)?;
        links.validate(base)?;
        rotation.validate(base)?;
        rotation.validate_bodies(base, &opened)?;
        joints.validate(base)?;
        joints.validate_with(links)?;
        steerings.validate(base)?;
        materials.validate(base)?;
        solver.validate(base)
    }

    /// The world's settings.
    pub fn settings(&self) -> Settings {
        let Solver { passes, islands, .. } = self.solver;
        self.materials.over(Settings {
            passes,
            islands,
            sleep: self.sleep.enabled,
            rotation: self.rotation.enabled,
            ..self.base.settings.open()
        })
    }

    /// Keeps some bytes of the caller's with the snapshot, in place of any under the same name.
    pub fn attach(&mut self, name: &str, bytes: Vec<u8>) {
        self.base.attachments.insert(name.to_owned(), bytes);
    }

    /// The bytes attached under this name.
    pub fn attachment(&self, name: &str) -> Option<&[u8]> {
        self.base.attachments.get(name).map(Vec::as_slice)
    }
}
