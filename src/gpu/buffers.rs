//! The backend's storage buffers, and how they grow.

use wgpu::BufferUsages;

use super::frame::{REPORTS_OFFSET, SCAN_BLOCK};
use crate::backend::{Job, MAX_PAIRS};
use crate::layout::{
    Entry, Extent, Extra, HAS_HOOK, HAS_SURFACES, Motion, Node, Properties, Proxy, Record, Report, SLEEPS, State, Tie,
};

/// A storage buffer. Its number is its binding in every shader.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Role {
    Status,
    Upload,
    Properties,
    Motions,
    Forces,
    Movers,
    Nodes,
    Extents,
    Records,
    Starts,
    Counts,
    Proxies,
    States,
    NextStates,
    Entries,
    Extras,
    Ties,
    /// The sleepers' records, while the step writes the others'.
    Kept,
}

impl Role {
    /// Each with the name that shaders have for its binding.
    pub const ALL: [(Self, &str); 18] = [
        (Self::Status, "BIND_STATUS"),
        (Self::Upload, "BIND_UPLOAD"),
        (Self::Properties, "BIND_PROPERTIES"),
        (Self::Motions, "BIND_MOTIONS"),
        (Self::Forces, "BIND_FORCES"),
        (Self::Movers, "BIND_MOVERS"),
        (Self::Nodes, "BIND_NODES"),
        (Self::Extents, "BIND_EXTENTS"),
        (Self::Records, "BIND_RECORDS"),
        (Self::Starts, "BIND_STARTS"),
        (Self::Counts, "BIND_COUNTS"),
        (Self::Proxies, "BIND_PROXIES"),
        (Self::States, "BIND_STATES"),
        (Self::NextStates, "BIND_NEXT_STATES"),
        (Self::Entries, "BIND_ENTRIES"),
        (Self::Extras, "BIND_EXTRAS"),
        (Self::Ties, "BIND_TIES"),
        (Self::Kept, "BIND_KEPT"),
    ];

    /// Whether its content must survive a change of size.
    fn lasts(self) -> bool {
        use Role::*;
        matches!(self, Status | Properties | Motions | Movers | Nodes | Extents | Records | Extras | Ties)
    }
}

/// Large enough for one element of any array, since a binding cannot be empty.
const SMALLEST: usize = 256;
const UPLOAD_KEPT: usize = 64 << 10;
pub(super) const FEWEST_REPORTS: usize = 256;
/// A settled pile has about 2.3.
const PAIRS_PER_MOVER: f64 = 2.5;

pub(crate) struct Buffers {
    device: wgpu::Device,
    all: Vec<wgpu::Buffer>,
    /// Size of the largest binding that the device allows.
    pub largest: usize,
    /// Goes up whenever a buffer is replaced.
    pub version: u64,
    /// Goes up whenever one that the caller's shaders see is.
    pub public_version: u64,
    pub pair_capacity: usize,
    /// Whether the pairs' room follows the number of movers.
    pairs_follow_movers: bool,
    pub report_capacity: usize,
    /// A pair has two entries, and as many again for their surfaces once the world has had any.
    bytes_per_pair: usize,
}

fn create(device: &wgpu::Device, role: Role, size: usize) -> wgpu::Buffer {
    let vertex =
        if matches!(role, Role::Properties | Role::Motions) { BufferUsages::VERTEX } else { BufferUsages::empty() };
    device.create_buffer(&wgpu::BufferDescriptor {
        label: Some(&format!("shingle {role:?}")),
        size: size as u64,
        usage: BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST | vertex,
        mapped_at_creation: false,
    })
}

impl Buffers {
    pub fn new(device: &wgpu::Device, pair_capacity: Option<usize>) -> Self {
        Self {
            device: device.clone(),
            all: Role::ALL.iter().map(|&(role, _)| create(device, role, SMALLEST)).collect(),
            largest: super::adapter::largest_binding(&device.limits()),
            version: 0,
            public_version: 0,
            pair_capacity: pair_capacity.unwrap_or(0),
            pairs_follow_movers: pair_capacity.is_none(),
            report_capacity: FEWEST_REPORTS,
            bytes_per_pair: 2 * size_of::<Entry>(),
        }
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

    pub fn pair_limit(&self) -> usize {
        MAX_PAIRS.min(self.largest / self.bytes_per_pair)
    }

    pub fn report_limit(&self) -> usize {
        (self.largest - REPORTS_OFFSET) / size_of::<Report>()
    }

    pub fn resize(&mut self, encoder: &mut wgpu::CommandEncoder, role: Role, size: usize) {
        let (old, new) = (self.get(role), create(&self.device, role, size.max(SMALLEST).next_multiple_of(8)));
        if role.lasts() {
            encoder.copy_buffer_to_buffer(old, 0, &new, 0, old.size().min(new.size()));
        }
        self.all[role as usize] = new;
        self.version += 1;
        self.public_version += u64::from(matches!(role, Role::Properties | Role::Motions | Role::Forces));
    }

    pub fn release_upload(&mut self) {
        if self.size(Role::Upload) > UPLOAD_KEPT {
            self.all[Role::Upload as usize] = create(&self.device, Role::Upload, SMALLEST);
            self.version += 1;
        }
    }

    /// Grows a buffer to `size`, and by a quarter at least, so that a world that grows steadily copies little.
    pub fn reserve(&mut self, encoder: &mut wgpu::CommandEncoder, role: Role, size: usize) {
        let old = self.size(role);
        if size > old {
            self.resize(encoder, role, size.max((old + old / 4).min(self.largest & !7)));
        }
    }

    /// Makes room for a job.
    pub fn fit(&mut self, encoder: &mut wgpu::CommandEncoder, job: &Job) {
        let (slots, movers, table) = (job.slot_count, job.params.mover_count as usize, 1usize << job.params.table_bits);
        if job.params.has(HAS_SURFACES | HAS_HOOK) {
            self.bytes_per_pair = 4 * size_of::<Entry>();
        }
        if self.pairs_follow_movers {
            self.pair_capacity = self.pair_capacity.max((PAIRS_PER_MOVER * movers as f64) as usize + 64);
        }
        self.pair_capacity = self.pair_capacity.min(self.pair_limit());
        let sizes = [
            (Role::Properties, slots * size_of::<Properties>()),
            (Role::Motions, slots * size_of::<Motion>()),
            (Role::Extents, slots * size_of::<Extent>()),
            (Role::Nodes, job.params.node_count as usize * size_of::<Node>()),
            (Role::Movers, 4 * movers),
            (Role::Counts, 4 * movers),
            (Role::Proxies, movers * size_of::<Proxy>()),
            (Role::States, movers * size_of::<State>()),
            (Role::NextStates, movers * size_of::<State>()),
            (Role::Starts, 4 * (table + 1 + table.div_ceil(SCAN_BLOCK as usize))),
            (Role::Entries, self.pair_capacity * self.bytes_per_pair),
            (Role::Extras, job.extra_count() * size_of::<Extra>()),
            (Role::Ties, job.params.tie_count as usize * size_of::<Tie>()),
            (Role::Records, self.pair_capacity * size_of::<Record>()),
        ];
        for (role, size) in sizes {
            self.reserve(encoder, role, size);
        }
        if job.params.has(SLEEPS) {
            self.reserve(encoder, Role::Kept, self.size(Role::Records));
        }
        // Every submit reads this one back whole, so it is kept to its size, down as well as up.
        let status = REPORTS_OFFSET + self.report_capacity * size_of::<Report>();
        if self.size(Role::Status) != status {
            self.resize(encoder, Role::Status, status);
        }
    }
}
