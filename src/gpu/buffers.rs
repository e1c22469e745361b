//! The backend's storage buffers, and how they grow.

use wgpu::BufferUsages;

use super::faults::allocate;
use super::frame::{IslandMember, LargeIsland, REPORTS_OFFSET, SCAN_BLOCK, STATE_VECTORS, TWIST_VECTORS, WORKGROUP};
use super::planes::{Planes, VECTOR, has_means};
use super::survey::SurveyPlaces;
use crate::Result;
use crate::backend::{Job, MAX_PAIRS, Read, Task};
use crate::layout::{
    BodyMaterial, CachedContact, Extent, GenericJoint, HERTZ, ISLANDS, Joint, Motion, Node, OptionalState, Params,
    Properties, Proxy, Report, SLEEPS, Steering, StoredContact,
};
use crate::space::Vector;

macro_rules! roles {
    ($($(#[$about:meta])* $name:ident: $binding:ident,)*) => {
        /// A storage buffer. Its number is its binding in every shader.
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub(crate) enum Role { $($(#[$about])* $name,)* }

        impl Role {
            /// Each with the name that shaders have for its binding.
            pub const ALL: [(Self, &str); [$(Self::$name),*].len()] = [$((Self::$name, stringify!($binding))),*];
        }
    };
}

roles! {
    Status: BIND_STATUS,
    Upload: BIND_UPLOAD,
    Properties: BIND_PROPERTIES,
    Motions: BIND_MOTIONS,
    Forces: BIND_FORCES,
    Movers: BIND_MOVERS,
    Nodes: BIND_NODES,
    Extents: BIND_EXTENTS,
    CachedContacts: BIND_CACHED_CONTACTS,
    Starts: BIND_STARTS,
    Counts: BIND_COUNTS,
    Proxies: BIND_PROXIES,
    States: BIND_STATES,
    HalfContacts: BIND_HALF_CONTACTS,
    OptionalStates: BIND_OPTIONAL_STATES,
    Joints: BIND_JOINTS,
    /// The sleepers' cached contacts, while the step writes the others'.
    SleepingContacts: BIND_SLEEPING_CONTACTS,
    Members: BIND_MEMBERS,
    LargeIslands: BIND_LARGE_ISLANDS,
    GenericJoints: BIND_GENERIC_JOINTS,
    Steerings: BIND_STEERINGS,
    Shapes: BIND_SHAPES,
    Materials: BIND_MATERIALS,
    /// A survey's input, and then its sums.
    Sums: BIND_SUMS,
}

impl Role {
    /// Whether its content must survive a change of size.
    fn lasts(self) -> bool {
        use Role::*;
        matches!(self, Status | Properties | Motions | Movers | Nodes | Extents | CachedContacts)
            || matches!(self, OptionalStates | Joints | GenericJoints | Steerings | Shapes | Materials)
    }

    /// What it holds, in a user's words.
    fn what(self) -> &'static str {
        use Role::*;
        match self {
            Status => "reports of contacts or query results",
            Upload => "edits",
            Properties | Motions | Movers | Nodes | Extents | OptionalStates | Steerings | Materials => "bodies",
            Sums => "a measurement",
            Forces | Starts | Counts | Proxies | States | Members | LargeIslands => "a step's bodies",
            CachedContacts | HalfContacts | SleepingContacts => "pairs of nearby bodies",
            Joints => "links",
            GenericJoints => "joints",
            Shapes => "shapes",
        }
    }
}

/// Large enough for one element of any array, since a binding cannot be empty.
const SMALLEST: usize = 256;
const SCRATCH_KEPT: usize = 64 << 10;
pub(super) const FEWEST_REPORTS: usize = 256;
pub(super) const FEWEST_KEPT_ROWS: usize = 1024;
const FEWEST_LARGE_ISLANDS: usize = 16;
/// The room for pairs that a world starts with. A settled pile has about 2.3, a falling bed in 3D has 4, and without
/// gravity few worlds pile up.
const PAIRS_PER_MOVER: f64 = if cfg!(dim3) { 4.2 } else { 2.5 };
const PAIRS_PER_WEIGHTLESS_MOVER: f64 = 1.0;

pub(crate) struct Buffers {
    device: wgpu::Device,
    all: Vec<wgpu::Buffer>,
    /// Larger buffers, set aside for edits that have been accepted and not yet sent.
    spares: [Option<wgpu::Buffer>; Role::ALL.len()],
    /// Size of the largest binding that the device allows.
    pub largest: usize,
    /// Goes up whenever a buffer is replaced.
    pub version: u64,
    /// Goes up whenever one that the caller's shaders see is.
    pub public_version: u64,
    pub pair_capacity: usize,
    /// Whether the pairs' room follows the number of movers.
    pairs_follow_movers: bool,
    /// Whether the cache has room for a contact at every pair. Spheres touch at under three in four.
    pub caches_every_pair: bool,
    pub report_capacity: usize,
    /// Room for the half contacts of small islands, and for large islands.
    pub kept_row_capacity: usize,
    pub large_island_capacity: usize,
    pub hub_capacity: usize,
}

/// What a mover takes of the states' buffer. Hertz's law takes as much as islands do.
pub(super) fn state_bytes(has_islands: bool) -> usize {
    2 * VECTOR * (STATE_VECTORS + if has_islands { TWIST_VECTORS } else { 0 }) as usize
}

/// The size of that buffer, with the bits that `solve_grains` leaves after the states.
pub(super) fn states_with_bits(params: &Params) -> usize {
    let movers = params.mover_count as usize;
    movers * state_bytes(params.has(ISLANDS | HERTZ)) + movers.div_ceil(WORKGROUP as usize) * VECTOR
}

fn create(device: &wgpu::Device, role: Role, size: usize) -> Result<wgpu::Buffer> {
    let vertex =
        if matches!(role, Role::Properties | Role::Motions) { BufferUsages::VERTEX } else { BufferUsages::empty() };
    let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST | vertex;
    allocate(device, role.what(), size.max(SMALLEST).next_multiple_of(8) as u64, usage)
}

impl Buffers {
    pub fn new(device: &wgpu::Device, pair_capacity: Option<usize>) -> Result<Self> {
        Ok(Self {
            device: device.clone(),
            all: Role::ALL.iter().map(|&(role, _)| create(device, role, SMALLEST)).collect::<Result<_>>()?,
            spares: Default::default(),
            largest: super::adapter::largest_binding(&device.limits()),
            version: 0,
            public_version: 0,
            pair_capacity: pair_capacity.unwrap_or(0),
            pairs_follow_movers: pair_capacity.is_none(),
            caches_every_pair: cfg!(dim2) || pair_capacity.is_some(),
            report_capacity: FEWEST_REPORTS,
            kept_row_capacity: FEWEST_KEPT_ROWS,
            large_island_capacity: FEWEST_LARGE_ISLANDS,
            hub_capacity: 0,
        })
    }

    pub fn get(&self, role: Role) -> &wgpu::Buffer {
        &self.all[role as usize]
    }

    pub fn size(&self, role: Role) -> usize {
        self.get(role).size() as usize
    }

    pub fn bytes(&self) -> u64 {
        self.all.iter().map(wgpu::Buffer::size).sum()
    }

    /// The most contacts that can be cached.
    pub fn contact_limit(&self) -> usize {
        MAX_PAIRS.min(self.largest / size_of::<CachedContact>())
    }

    /// The most pairs that a job could have, beside these rows of small islands.
    pub fn pair_limit(&self, job: &Job, kept_rows: usize) -> usize {
        self.contact_limit().min(Planes::pairs_in(self.largest, &job.params, kept_rows))
    }

    pub fn planes_for(&self, job: &Job) -> Planes {
        Planes::new(&job.params, self.pairs_for(job), self.kept_row_capacity)
    }

    /// Where the half contacts' buffer has its copy of the shapes, in vectors.
    pub fn place_of_shapes(&self, job: &Job) -> usize {
        (self.size(Role::HalfContacts) / VECTOR).saturating_sub(job.params.shape_vectors as usize)
    }

    pub fn report_limit(&self) -> usize {
        (self.largest - REPORTS_OFFSET) / size_of::<Report>()
    }

    fn replace(&mut self, encoder: &mut wgpu::CommandEncoder, role: Role, new: wgpu::Buffer) {
        let old = self.get(role);
        if role.lasts() {
            encoder.copy_buffer_to_buffer(old, 0, &new, 0, old.size().min(new.size()));
        }
        self.put(role, new);
    }

    fn put(&mut self, role: Role, new: wgpu::Buffer) {
        self.all[role as usize] = new;
        self.version += 1;
        self.public_version += u64::from(matches!(role, Role::Properties | Role::Motions | Role::Forces));
    }

    /// Gives back a large buffer whose content does not last, if there is memory for a small one in its place.
    pub fn release(&mut self, role: Role) {
        if self.size(role) > SCRATCH_KEPT
            && let Ok(small) = create(&self.device, role, SMALLEST)
        {
            self.put(role, small);
        }
    }

    /// After memory was refused: gives back all scratch.
    pub fn release_scratch(&mut self) {
        Role::ALL.into_iter().filter(|(role, _)| !role.lasts()).for_each(|(role, _)| self.release(role));
    }

    /// Has a buffer of `size` ready. It is a quarter larger than the last if memory allows, so that a world that grows
    /// steadily copies little.
    pub fn set_aside(&mut self, role: Role, size: usize) -> Result<()> {
        let held = self.spares[role as usize].as_ref().unwrap_or(self.get(role)).size() as usize;
        if size > held {
            let ample = (held + held / 4).min(self.largest & !7);
            let ample = (ample > size).then(|| create(&self.device, role, ample).ok()).flatten();
            self.spares[role as usize] = Some(ample.map_or_else(|| create(&self.device, role, size), Ok)?);
        }
        Ok(())
    }

    /// Does so for every array that is indexed by slot, or for none.
    pub fn set_aside_for_bodies(&mut self, slots: usize) -> Result<()> {
        let if_used = |role, size| (role, if self.size(role) > SMALLEST { size } else { 0 });
        let sizes = [
            (Role::Properties, size_of::<Properties>()),
            (Role::Motions, size_of::<Motion>()),
            (Role::Extents, size_of::<Extent>()),
            if_used(Role::OptionalStates, size_of::<OptionalState>()),
            if_used(Role::Steerings, size_of::<Steering>()),
            if_used(Role::Materials, size_of::<BodyMaterial>()),
        ];
        let before = sizes.map(|(role, _)| (role, self.spares[role as usize].clone()));
        (sizes.into_iter().try_for_each(|(role, size)| self.set_aside(role, slots * size)))
            .inspect_err(|_| before.into_iter().for_each(|(role, spare)| self.spares[role as usize] = spare))
    }

    /// Grows a buffer to `size` at least.
    pub fn reserve(&mut self, encoder: &mut wgpu::CommandEncoder, role: Role, size: usize) -> Result<()> {
        self.set_aside(role, size)?;
        if let Some(spare) = self.spares[role as usize].take() {
            self.replace(encoder, role, spare);
        }
        Ok(())
    }

    /// The pairs that a step will have room for.
    pub fn pairs_for(&self, job: &Job) -> usize {
        let per_mover = if job.params.gravity == Vector::ZERO { PAIRS_PER_WEIGHTLESS_MOVER } else { PAIRS_PER_MOVER };
        let usual = (per_mover * f64::from(job.params.mover_count)) as usize + 64;
        self.pair_capacity
            .max(if self.pairs_follow_movers { usual } else { 0 })
            .min(self.pair_limit(job, self.kept_row_capacity))
    }

    /// The contacts that a step will have room to cache.
    pub fn contacts_for(&self, job: &Job) -> usize {
        let pairs = self.pairs_for(job);
        if self.caches_every_pair { pairs } else { pairs - pairs / 4 }
    }

    /// Makes room for a job's patches, and for what `task` needs besides.
    pub fn fit(&mut self, encoder: &mut wgpu::CommandEncoder, job: &Job, task: &Task) -> Result<()> {
        let (slots, movers, table) =
            (job.slot_count, job.params.mover_count as usize, job.params.bucket_count() as usize);
        let lasting = [
            (Role::Properties, job.property_count() * size_of::<Properties>()),
            (Role::Motions, slots * size_of::<Motion>()),
            (Role::Extents, slots * size_of::<Extent>()),
            (Role::Nodes, job.params.node_count as usize * size_of::<Node>()),
            (Role::Movers, 4 * movers),
            (Role::OptionalStates, job.optional_count() * size_of::<OptionalState>()),
            (Role::Joints, job.params.joint_count as usize * size_of::<Joint>()),
            (Role::GenericJoints, job.generic_joint_count() * size_of::<GenericJoint>()),
            (Role::Steerings, job.steering_count() * size_of::<Steering>()),
            (Role::Shapes, job.params.shape_vectors as usize * VECTOR),
            (Role::Materials, job.params.material_vectors as usize * VECTOR),
        ];
        lasting.into_iter().try_for_each(|(role, size)| self.reserve(encoder, role, size))?;
        if matches!(task, Task::Step { .. } | Task::Read(Read::Casts(_) | Read::Regions(_))) {
            let sorting = [
                (Role::Counts, 4 * movers),
                (Role::HalfContacts, job.params.shape_vectors as usize * VECTOR),
                (Role::Proxies, (movers + self.hub_capacity) * size_of::<Proxy>()),
                (Role::States, states_with_bits(&job.params).min(self.largest)),
                (Role::Starts, 4 * (table + 1 + table.div_ceil(SCAN_BLOCK as usize))),
            ];
            sorting.into_iter().try_for_each(|(role, size)| self.reserve(encoder, role, size))?;
        }
        if matches!(task, Task::Read(Read::Survey(_) | Read::Crossings(_))) {
            self.reserve(encoder, Role::HalfContacts, job.params.shape_vectors as usize * VECTOR)?;
        }
        if let Task::Read(Read::Survey(survey)) = task {
            self.reserve(encoder, Role::Sums, SurveyPlaces::of(survey).end)?;
        }
        if matches!(task, Task::Step { .. }) {
            self.fit_pairs(encoder, job)?;
        }
        // Every submit reads this one back whole, so it is kept to its size, down as well as up.
        let status = REPORTS_OFFSET + self.report_capacity * size_of::<Report>();
        if self.size(Role::Status) != status {
            self.replace(encoder, Role::Status, create(&self.device, Role::Status, status)?);
        }
        Ok(())
    }

    fn fit_pairs(&mut self, encoder: &mut wgpu::CommandEncoder, job: &Job) -> Result<()> {
        let cached = self.contacts_for(job) * size_of::<StoredContact>() * (1 + usize::from(has_means(&job.params)));
        self.reserve(encoder, Role::HalfContacts, self.planes_for(job).end * VECTOR)?;
        if job.params.has(ISLANDS) {
            self.reserve(encoder, Role::Members, job.params.mover_count as usize * size_of::<IslandMember>())?;
            self.reserve(encoder, Role::LargeIslands, self.large_island_capacity * size_of::<LargeIsland>())?;
        }
        if job.params.has(SLEEPS) {
            self.reserve(encoder, Role::SleepingContacts, cached.max(self.size(Role::CachedContacts)))?;
        }
        // Last, since this one cannot be given back.
        self.reserve(encoder, Role::CachedContacts, cached)
    }
}
