//! The compute passes: their sources and bindings.

use super::buffers::Role;
use super::frame;
use crate::{layout, tuning, wgsl};

/// Declares the passes together with their list, so that the list cannot miss one.
macro_rules! passes {
    ($($name:ident,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub(crate) enum Pass { $($name,)* }

        impl Pass {
            pub const ALL: &[Self] = &[$(Self::$name,)*];
        }
    };
}

passes! {
    Edit,
    EditExtras,
    Count,
    SumBlocks,
    ScanBlocks,
    Scatter,
    Stir,
    Rouse,
    Wake,
    FindPairs,
    Allocate,
    Fill,
    SortKeys,
    Rank,
    Tie,
    Adjust,
    Prepare,
    Solve,
    FullSolve,
    Confine,
    Join,
    Announce,
    Report,
    Commit,
    Settle,
    CastRays,
    LookUpRegions,
}

/// An entry point, the files that it is made of, and the buffers that it reads and that it may write.
pub(super) struct Recipe {
    pub entry: &'static str,
    files: &'static [&'static str],
    reads: &'static [Role],
    writes: &'static [Role],
}

macro_rules! files {
    ($($name:ident)*) => { &[$(include_str!(concat!("../../shaders/", stringify!($name), ".wgsl"))),*] };
}

impl Pass {
    pub const COUNT: usize = Self::ALL.len();

    #[rustfmt::skip]
    pub(super) fn recipe(self) -> Recipe {
        use Role::*;
        const BIN: &[&str] = files!(geometry region grid integrate bin);
        const LISTS: &[&str] = files!(draft lists);
        const WAKE: &[&str] = files!(roles extras wake);
        const ISLANDS: &[&str] = files!(roles extras islands);
        const QUERY: &[&str] = files!(geometry region grid tree query);
        const QUERIED: &[Role] = &[Upload, Properties, Motions, Nodes, Starts, Proxies];
        let recipe = |entry, files, reads, writes| Recipe { entry, files, reads, writes };
        match self {
            Self::Edit => recipe("edit", files!(edit), &[Upload], &[Properties, Motions, Movers, Nodes, Extents, Starts]),
            Self::Count => recipe("count", BIN, &[Movers, Properties, Motions, Forces], &[Starts, Counts, NextStates]),
            Self::SumBlocks => recipe("sum_blocks", files!(scan), &[], &[Starts]),
            Self::ScanBlocks => recipe("scan_blocks", files!(scan), &[], &[Starts]),
            Self::Scatter => recipe("scatter", BIN, &[Movers, Properties, Motions], &[Starts, Proxies, States, NextStates]),
            Self::FindPairs => recipe(
                "find_pairs", files!(geometry region grid tree roles extras search draft pairs),
                &[Properties, Nodes, Starts, Proxies], &[Joints, Counts, Entries],
            ),
            Self::EditExtras => recipe("edit_extras", files!(edit_extras), &[Upload], &[OptionalStates, Joints]),
            Self::Stir => recipe("stir", WAKE, &[Properties, Extents, Records], &[OptionalStates, Joints, Proxies]),
            Self::Rouse => recipe(
                "rouse", files!(geometry region grid tree roles extras search rouse),
                &[Properties, Nodes, Starts, Proxies], &[OptionalStates, Joints],
            ),
            Self::Wake => recipe("wake", WAKE, &[Properties, Extents, Records], &[OptionalStates, Proxies, States, Kept]),
            Self::Tie => recipe("tie", files!(geometry roles extras links tie), &[Properties, Proxies], &[OptionalStates, Joints, States]),
            Self::Adjust => recipe(
                "adjust", files!(geometry roles extras meeting history surface),
                &[Properties, Proxies, States, Extents, Records], &[Entries, OptionalStates],
            ),
            Self::FullSolve => recipe(
                "solve", files!(geometry integrate roles extras links meeting contact impact leash guard lanes gather solve solve_full),
                &[Properties, Proxies, States], &[Entries, NextStates, Joints],
            ),
            Self::Join => recipe("join", ISLANDS, &[Properties, Proxies, States, Entries], &[OptionalStates, Joints, Counts]),
            Self::Announce => recipe("announce", ISLANDS, &[Properties, Proxies], &[OptionalStates, Joints, Counts]),
            Self::Settle => recipe(
                "settle", files!(roles extras settle),
                &[Kept], &[Properties, Motions, Extents, Records, OptionalStates, Joints],
            ),
            Self::Allocate => recipe("allocate", LISTS, &[], &[Proxies, Counts, NextStates]),
            Self::Fill => recipe("fill", LISTS, &[], &[Proxies, Counts, Entries]),
            Self::SortKeys => recipe("sort_keys", files!(draft sort_keys), &[Proxies], &[Entries, NextStates]),
            Self::Rank => recipe("rank", LISTS, &[], &[Proxies, Entries]),
            Self::Prepare => recipe(
                "prepare", files!(geometry roles meeting history contact impact prepare),
                &[Properties, Proxies, States, Extents, Records], &[Entries, NextStates],
            ),
            Self::Solve => recipe(
                "solve", files!(geometry integrate roles meeting contact impact leash guard lanes gather solve solve_plain),
                &[Properties, Proxies, States], &[Entries, NextStates],
            ),
            Self::Confine => recipe(
                "confine", files!(geometry region tree roles extras confine),
                &[Properties, Nodes, Proxies, Entries], &[States, Joints],
            ),
            Self::Report => recipe(
                "report", files!(geometry roles meeting report),
                &[Properties, Motions, Proxies, States], &[Entries, Extents, Records],
            ),
            Self::Commit => recipe("commit", files!(integrate commit), &[Properties, Proxies, States], &[Motions]),
            Self::CastRays => recipe("cast_rays", QUERY, QUERIED, &[]),
            Self::LookUpRegions => recipe("look_up_regions", QUERY, QUERIED, &[]),
        }
    }
}

impl Recipe {
    pub fn source(&self) -> String {
        let bindings = Role::ALL.map(|(role, name)| format!("const {name}: u32 = {};\n", role as u32)).concat();
        let declarations = [
            layout::wgsl_structs(),
            wgsl::packed::<layout::Proxy>(),
            wgsl::packed::<layout::Entry>(),
            layout::wgsl_constants(),
            tuning::wgsl_constants(),
            frame::wgsl_structs(),
            frame::wgsl_constants(),
            bindings,
        ];
        declarations.concat() + include_str!("../../shaders/frame.wgsl") + &self.files.concat()
    }

    /// Each buffer, and whether it is only read. Every pass has the status.
    pub fn bindings(&self) -> impl Iterator<Item = (Role, bool)> {
        let written = self.writes.iter().chain(&[Role::Status]);
        self.reads.iter().map(|&role| (role, true)).chain(written.map(|&role| (role, false)))
    }
}
