//! The shaders' files, and the modules that are spelled out for them from Rust.

use std::sync::LazyLock;

use super::buffers::Role;
use super::frame;
use super::linker::Package;
use crate::wgsl::packed;
use crate::{layout, tuning};

macro_rules! files {
    ($($path:literal)*) => { &[$(($path, include_str!(concat!("../../shaders/", $path, ".wesl")))),*] };
}

pub(super) const FILES: &[(&str, &str)] = files! {
    "buffers" "edit" "edit_optional" "job" "movers" "status" "steering"
    "broad_phase/bin" "broad_phase/filter" "broad_phase/grid" "broad_phase/joint_list" "broad_phase/lists"
    "broad_phase/pair_scratch" "broad_phase/pair_sink" "broad_phase/pairs" "broad_phase/party" "broad_phase/region"
    "broad_phase/scan" "broad_phase/search" "broad_phase/sort_keys" "broad_phase/split" "broad_phase/tree"
    "ccd/motion_clamp" "ccd/sensors" "ccd/static_sweep" "ccd/swept_bound"
    "islands/commit_sleep" "islands/partition" "islands/sleep" "islands/union_find" "islands/wake"
    "islands/wake_on_approach"
    "math/bits" "math/dimension" "math/long" "math/motion" "math/periodic" "math/vector"
    "narrow_phase/boxes" "narrow_phase/collider" "narrow_phase/half_contact" "narrow_phase/history"
    "narrow_phase/hull" "narrow_phase/hull_contact" "narrow_phase/hull_distance" "narrow_phase/hull_pair"
    "narrow_phase/internal_edges" "narrow_phase/joins" "narrow_phase/manifold" "narrow_phase/outline"
    "narrow_phase/pair" "narrow_phase/rounded_box" "narrow_phase/surface"
    "query/cast" "query/probe" "query/region"
    "solver/body_sweep" "solver/cache" "solver/chebyshev" "solver/commit" "solver/contact" "solver/generic_joint"
    "solver/impact" "solver/integrate" "solver/joint" "solver/joint_ends" "solver/joint_rows" "solver/joint_scratch"
    "solver/joint_setup" "solver/kept_rows" "solver/large_islands" "solver/mass_split" "solver/prepare"
    "solver/restart" "solver/small_islands"
};

pub(super) static PACKAGE: LazyLock<Package> = LazyLock::new(|| {
    let layout =
        [layout::wgsl_structs(), layout::wgsl_constants(), packed::<layout::Proxy>(), packed::<layout::State>()];
    let declared_in_rust = [
        ("layout", layout.concat()),
        ("tuning", tuning::wgsl_constants()),
        ("frame", frame::wgsl_structs() + &frame::wgsl_constants()),
        ("bindings", Role::ALL.map(|(role, name)| format!("const {name}: u32 = {};\n", role as u32)).concat()),
    ];
    let spelled_out = declared_in_rust.iter().map(|(path, source)| (*path, source.as_str()));
    Package::new(spelled_out.chain(FILES.iter().copied()))
});
