//! The shaders' files, and the modules that are spelled out for them from Rust.

use std::sync::LazyLock;

use super::buffers::Role;
use super::frame;
use super::linker::Package;
use super::preprocess::preprocessed;
use crate::space::{DIMENSIONS, JOINT_ROWS, TANGENTS};
use crate::wgsl::{packed, uploaded};
use crate::{layout, tuning};

macro_rules! files {
    ($($path:literal)*) => { &[$(($path, include_str!(concat!("../../shaders/", $path, ".wesl")))),*] };
}

const SHARED: &[(&str, &str)] = files! {
    "buffers" "edit" "edit_optional" "hubs" "job" "movers" "status" "steering" "worlds"
    "broad_phase/bin" "broad_phase/filter" "broad_phase/grid" "broad_phase/joint_list" "broad_phase/lists"
    "broad_phase/pair_scratch" "broad_phase/pair_sink" "broad_phase/pairs" "broad_phase/party" "broad_phase/region"
    "broad_phase/scan" "broad_phase/search" "broad_phase/sort_keys" "broad_phase/split" "broad_phase/tree"
    "ccd/motion_clamp" "ccd/sensors" "ccd/static_sweep" "ccd/swept_bound"
    "hertz/cache" "hertz/hub_substep" "hertz/law" "hertz/motion" "hertz/prepare" "hertz/shaped" "hertz/sharing"
    "hertz/springs" "hertz/substep"
    "islands/commit_sleep" "islands/partition" "islands/sleep" "islands/union_find" "islands/wake"
    "islands/wake_on_approach"
    "math/bits" "math/dimension" "math/long" "math/motion" "math/periodic"
    "narrow_phase/collider" "narrow_phase/friction" "narrow_phase/half_contact" "narrow_phase/history"
    "narrow_phase/hull_pair" "narrow_phase/manifold" "narrow_phase/materials" "narrow_phase/pair" "narrow_phase/placed"
    "narrow_phase/rounded_box" "narrow_phase/surface"
    "query/cast" "query/crossing" "query/probe" "query/region" "query/survey"
    "solver/body_sweep" "solver/cache" "solver/chebyshev" "solver/cohesion" "solver/commit" "solver/contact" "solver/generic_joint"
    "solver/grains" "solver/hub_sweep" "solver/impact" "solver/integrate" "solver/island_sums"
    "solver/joint" "solver/joint_ends" "solver/joint_rows" "solver/joint_scratch"
    "solver/joint_setup" "solver/kept_rows" "solver/large_islands" "solver/mass_split" "solver/prepare" "solver/restart"
    "solver/small_islands"
};

#[cfg(dim2)]
const OF_DIMENSION: &[(&str, &str)] = files! {
    "math/dim2/angular" "math/dim2/tangents" "math/dim2/vector" "narrow_phase/dim2/boxes" "narrow_phase/dim2/hull"
    "narrow_phase/dim2/hull_contact" "narrow_phase/dim2/hull_distance" "narrow_phase/dim2/internal_edges"
    "narrow_phase/dim2/joins" "narrow_phase/dim2/opening" "narrow_phase/dim2/outline" "narrow_phase/dim2/planes"
    "narrow_phase/dim2/points" "narrow_phase/dim2/shape_pair" "solver/dim2/joint_pose" "solver/dim2/kept_vectors"
    "solver/dim2/stiffness" "solver/dim2/stored_contacts"
};

#[cfg(dim3)]
const OF_DIMENSION: &[(&str, &str)] = files! {
    "math/dim3/angular" "math/dim3/tangents" "math/dim3/vector" "narrow_phase/dim3/face" "narrow_phase/dim3/gyroscopic"
    "narrow_phase/dim3/hull" "narrow_phase/dim3/hull_contact" "narrow_phase/dim3/hull_distance" "narrow_phase/dim3/inertia"
    "narrow_phase/dim3/mesh_edges" "narrow_phase/dim3/outline" "narrow_phase/dim3/planes" "narrow_phase/dim3/points"
    "narrow_phase/dim3/shape_pair" "solver/dim3/flat_landing" "solver/dim3/joint_pose"
    "solver/dim3/kept_vectors" "solver/dim3/stiffness" "solver/dim3/stored_contacts"
};

/// Each module's path and text. A dimension's folder is no part of the path.
pub(super) fn files() -> impl Iterator<Item = (String, &'static str)> {
    SHARED.iter().chain(OF_DIMENSION).map(|&(path, text)| (path.replace(&format!("dim{DIMENSIONS}/"), ""), text))
}

/// The structs and constants that both backends have.
pub(super) fn layout_module() -> String {
    let counts = [("DIMENSIONS", DIMENSIONS), ("TANGENTS", TANGENTS), ("JOINT_ROWS", JOINT_ROWS)];
    [
        layout::wgsl_structs(),
        layout::motion::wgsl_structs(),
        layout::stored::wgsl_structs(),
        layout::wgsl_constants(),
        counts.map(|(name, count)| format!("const {name}: u32 = {count};\n")).concat(),
        packed::<layout::Proxy>(),
        packed::<layout::State>(),
        packed::<layout::BodyMaterial>(),
        packed::<layout::PairMaterial>(),
    ]
    .concat()
}

pub(super) static PACKAGE: LazyLock<Package> = LazyLock::new(|| {
    let uploads = [
        "import package::buffers::upload;\nimport package::layout::{PoseEdit, Probe, SpinEdit};\n".to_owned(),
        uploaded::<layout::Probe>(),
        uploaded::<layout::PoseEdit>(),
        #[cfg(dim3)]
        uploaded::<layout::SpinEdit>(),
    ];
    let (layout, frame) = (layout_module(), frame::wgsl_structs() + &frame::wgsl_constants());
    let constants = layout.clone() + &frame;
    let declared_in_rust = [
        ("layout", layout),
        ("frame", frame),
        ("tuning", tuning::wgsl_constants()),
        ("uploads", uploads.concat()),
        ("bindings", Role::ALL.map(|(role, name)| format!("const {name}: u32 = {};\n", role as u32)).concat()),
    ];
    let written: Vec<_> = files().map(|(path, text)| (path, preprocessed(text, &constants))).collect();
    let spelled_out = declared_in_rust.iter().map(|(path, source)| (*path, source.as_str()));
    Package::new(spelled_out.chain(written.iter().map(|(path, source)| (path.as_str(), source.as_str()))))
});
