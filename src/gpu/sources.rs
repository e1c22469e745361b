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
    "broad_phase/bin" "broad_phase/filter" "broad_phase/grid" "broad_phase/lists" "broad_phase/pair_scratch"
    "broad_phase/pair_sink" "broad_phase/pairs" "broad_phase/party" "broad_phase/region" "broad_phase/scan"
    "broad_phase/search" "broad_phase/sort_keys" "broad_phase/tree"
    "buffers" "edit" "edit_optional" "job" "status"
    "ccd/motion_clamp" "ccd/static_sweep" "ccd/swept_bound"
    "islands/commit_sleep" "islands/sleep" "islands/wake" "islands/wake_sink"
    "math/bits" "math/geometry" "math/vector"
    "narrow_phase/cache" "narrow_phase/pair" "narrow_phase/report" "narrow_phase/surface"
    "query/ray"
    "solver/commit" "solver/contact" "solver/fast_path" "solver/gather" "solver/impact" "solver/integrate"
    "solver/joint" "solver/joint_list" "solver/prepare" "solver/prepare_joints" "solver/pull" "solver/solve"
};

pub(super) static PACKAGE: LazyLock<Package> = LazyLock::new(|| {
    let layout =
        [layout::wgsl_structs(), layout::wgsl_constants(), packed::<layout::Proxy>(), packed::<layout::Entry>()];
    let declared_in_rust = [
        ("layout", layout.concat()),
        ("tuning", tuning::wgsl_constants()),
        ("frame", frame::wgsl_structs() + &frame::wgsl_constants()),
        ("bindings", Role::ALL.map(|(role, name)| format!("const {name}: u32 = {};\n", role as u32)).concat()),
    ];
    Package::new(declared_in_rust.iter().map(|(path, source)| (*path, source.as_str())).chain(FILES.iter().copied()))
});
