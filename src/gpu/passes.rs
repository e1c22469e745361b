//! The compute passes: their entry points, and the buffers that each may write.

use super::buffers::Role;
use super::frame::{SEVERAL_SWEEPS, WIDE_WORKGROUPS};
use super::linker::without_aliases;
use super::sources::PACKAGE;
use crate::layout::{
    HAS_BOXES, HAS_GENERIC_JOINTS, HAS_HOOK, HAS_HULLS, HAS_LINKS, HAS_MATERIAL_PAIRS, HAS_ROLLING_FRICTION,
    HAS_ROTATION, HAS_SURFACES, ISLANDS,
};

/// Declares the passes together with their list, so that the list cannot miss one.
macro_rules! passes {
    ($($name:ident: $entry:ident writes [$($role:ident),*],)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) enum Pass { $($name,)* }

        impl Pass {
            pub const ALL: &[Self] = &[$(Self::$name,)*];

            pub fn entry(self) -> &'static str {
                match self { $(Self::$name => stringify!($entry),)* }
            }

            /// A buffer with atomics counts as written, since WGSL cannot bind it otherwise.
            fn writes(self) -> &'static [Role] {
                match self { $(Self::$name => &[Role::Status, $(Role::$role),*],)* }
            }
        }
    };
}

passes! {
    Edit: edit writes [Properties, Motions, Movers, Nodes, Extents, Starts],
    EditOptional: edit_optional writes [OptionalStates, Joints, GenericJoints, Steerings, Shapes, Materials],
    Steer: steer writes [Properties],
    Count: count writes [Starts, Counts, States],
    SumBlocks: sum_blocks writes [Starts],
    ScanBlocks: scan_blocks writes [Starts],
    Scatter: scatter writes [Starts, Proxies, States],
    WakeOnEdit: wake_on_edit writes [OptionalStates],
    WakeOnApproach: wake_on_approach writes [OptionalStates],
    Wake: wake writes [OptionalStates, Proxies, States, SleepingContacts],
    FindPairs: find_pairs writes [Counts, HalfContacts],
    SplitPairs: split_pairs writes [Counts, HalfContacts],
    Allocate: allocate writes [Proxies, Counts, Members],
    Fill: fill writes [Counts, HalfContacts],
    SortKeys: sort_keys writes [HalfContacts],
    Rank: rank writes [HalfContacts],
    ReadyJoints: ready_joints writes [OptionalStates, Joints, States],
    SetUpJoints: set_up_joints writes [HalfContacts],
    MixMaterials: mix_materials writes [HalfContacts],
    DecideSurfaces: decide_surfaces writes [HalfContacts, OptionalStates],
    Connect: connect writes [Counts, Members],
    Tally: tally writes [Counts, Members],
    Enrol: enrol writes [Counts, Members, LargeIslands],
    TakeSeats: take_seats writes [Members, Proxies, States],
    Prepare: prepare writes [HalfContacts, States],
    Attract: attract writes [HalfContacts, Proxies],
    PrepareSprings: prepare_springs writes [HalfContacts],
    Substep: hertz_substep writes [HalfContacts, States],
    HertzHubs: hertz_hubs writes [HalfContacts, States],
    CheckSkin: check_skin writes [],
    CacheSprings: cache_springs writes [Extents, CachedContacts],
    SolveSmallIslands: solve_small_islands writes [HalfContacts, States, Joints, Members],
    Solve: solve writes [HalfContacts, States, Joints, LargeIslands],
    SolveGrains: solve_grains writes [HalfContacts, States, LargeIslands],
    SolveRest: solve_rest writes [HalfContacts, States, LargeIslands],
    SolveHubs: solve_hubs writes [HalfContacts, States, Joints, LargeIslands],
    SweepStatics: sweep_statics writes [States],
    Join: join writes [OptionalStates, Counts],
    Announce: announce writes [OptionalStates, Counts],
    CacheContacts: cache_contacts writes [Extents, CachedContacts],
    Commit: commit writes [Motions],
    CommitSleep: commit_sleep writes [Properties, Motions, Extents, CachedContacts, OptionalStates, Joints],
    CommitJoints: commit_joints writes [GenericJoints],
    CastProbes: cast_probes writes [],
    LookUpRegions: look_up_regions writes [],
    FindCrossings: find_crossings writes [],
    Survey: survey writes [Sums],
}

/// A pass, compiled for some features and without the code of the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Kernel {
    pub pass: Pass,
    features: u32,
}

/// A kernel's WGSL, and each buffer that it binds, with whether it is only read.
pub(super) struct Shader {
    pub source: String,
    pub bindings: Vec<(Role, bool)>,
}

impl Pass {
    /// The sets of features that it is compiled for, the leanest first.
    fn variants(self) -> &'static [u32] {
        // In 3D every mover but a sphere has hulls, and no kernel is without rotation.
        const NO_HULLS: u32 = !(HAS_HULLS | if cfg!(dim3) { HAS_BOXES } else { 0 });
        const LOCKED: usize = if cfg!(dim3) { 1 } else { 0 };
        const LINKS: u32 = NO_HULLS & !HAS_GENERIC_JOINTS;
        const TURNING_GRAINS: u32 =
            LINKS & !(HAS_BOXES | HAS_LINKS | HAS_SURFACES | HAS_HOOK | HAS_MATERIAL_PAIRS | SEVERAL_SWEEPS);
        const SMOOTH_GRAINS: u32 = TURNING_GRAINS & !HAS_ROLLING_FRICTION;
        const GRAINS: u32 = TURNING_GRAINS & !HAS_ROTATION;
        match self {
            Self::Solve => &[GRAINS & !ISLANDS, TURNING_GRAINS & !ISLANDS, TURNING_GRAINS, LINKS, u32::MAX][LOCKED..],
            Self::SolveGrains => {
                &[GRAINS & !ISLANDS, SMOOTH_GRAINS & !ISLANDS, SMOOTH_GRAINS, TURNING_GRAINS & !ISLANDS, TURNING_GRAINS]
                    [LOCKED..]
            }
            Self::SolveRest => &[GRAINS & !ISLANDS, TURNING_GRAINS & !ISLANDS, TURNING_GRAINS][LOCKED..],
            Self::Prepare | Self::CacheContacts => &[GRAINS, TURNING_GRAINS, NO_HULLS, u32::MAX][LOCKED..],
            Self::DecideSurfaces | Self::SweepStatics | Self::CastProbes | Self::LookUpRegions => &[NO_HULLS, u32::MAX],
            Self::Attract | Self::PrepareSprings | Self::Substep | Self::CacheSprings => &[NO_HULLS, u32::MAX],
            Self::SolveHubs => &[LINKS, u32::MAX],
            Self::HertzHubs => &[NO_HULLS, u32::MAX],
            Self::SolveSmallIslands => &[LINKS & !WIDE_WORKGROUPS, !WIDE_WORKGROUPS, LINKS, u32::MAX],
            _ => &[u32::MAX],
        }
    }

    /// Whether its threads take stints, so that its dispatch starts with a workgroup for each hub.
    pub fn takes_hubs(self) -> bool {
        use Pass::*;
        matches!(
            self,
            SortKeys | MixMaterials | DecideSurfaces | Connect | Prepare | Attract | SolveHubs | SweepStatics
        ) || matches!(self, Join | CacheContacts | PrepareSprings | HertzHubs | CheckSkin | CacheSprings)
    }

    fn kernels(self) -> impl Iterator<Item = Kernel> {
        self.variants().iter().map(move |&features| Kernel { pass: self, features })
    }

    /// The leanest kernel that has all of a job's features. Only the passes for grains may have none.
    pub fn kernel_for(self, features: u32) -> Option<Kernel> {
        self.kernels().find(|kernel| features & !kernel.features == 0)
    }
}

impl Kernel {
    pub fn all() -> impl Iterator<Item = Self> {
        Pass::ALL.iter().flat_map(|pass| pass.kernels())
    }

    /// Whether it is only for worlds with generic joints or hulls. Those are slow to compile, and most worlds never run them.
    /// Nor do they run those of materials and measurements, or those for hubs or very many grains.
    pub fn is_rare(self) -> bool {
        use Pass::*;
        matches!(self.pass, MixMaterials | Attract | PrepareSprings | Substep | CheckSkin | CacheSprings | Survey)
            || matches!(self.pass, SolveGrains | SolveRest | SolveHubs | HertzHubs)
            || (self.pass.variants().len() > 1 && self.features & HAS_HULLS != 0)
    }

    /// `hook` declares `contact_hook`, which one pass calls.
    pub(super) fn shader(self, hook: &str) -> Shader {
        let (mut source, mut bindings) = (without_aliases(&PACKAGE.link(self.pass.entry())), Vec::new());
        for (role, name) in Role::ALL {
            let writable = format!("@binding({name}) var<storage, read_write>");
            if source.contains(&writable) {
                let read_only = !self.pass.writes().contains(&role);
                if read_only {
                    source = source.replace(&writable, &format!("@binding({name}) var<storage>"));
                }
                bindings.push((role, read_only));
            }
        }
        source = super::pruning::pruned(&source, self.features);
        source += &format!("const COMPILED_FEATURES: u32 = {};\n", self.features);
        Shader { source: source + if self.pass == Pass::DecideSurfaces { hook } else { "" }, bindings }
    }
}
