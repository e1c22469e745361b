//! How a step lays out the buffer of half contacts: as planes, each with a vector for every half contact, and then the
//! rows that small islands keep, the generic joints' scratch and, at its very end, a copy of the shapes.
//! A world has only the planes of the features that it uses.

use super::frame::{JOINT_VECTORS, KEPT_VECTORS, ROW_VECTORS};
use crate::layout::{
    HAS_BOXES, HAS_GENERIC_JOINTS, HAS_HOOK, HAS_HULLS, HAS_MATERIAL_PAIRS, HAS_ROLLING_FRICTION, HAS_ROTATION,
    HAS_SURFACES, HERTZ, ISLANDS, Params,
};

/// Bytes in a vector of four words.
pub(super) const VECTOR: usize = 16;

/// Where each optional part starts, and where the last ends, in vectors.
pub(super) struct Planes {
    /// In 3D, the mean impulse and that of rolling friction.
    pub means: usize,
    /// The moment so far, and in 2D a second point's impulse.
    pub moments: usize,
    /// In 3D, the other points' impulses.
    pub other_points: usize,
    pub last_passes: usize,
    pub surfaces: usize,
    pub parts: usize,
    pub mixtures: usize,
    /// Three planes for Hertz's law, and three more if it has moments. They stand for those before `last_passes`.
    pub springs: usize,
    pub kept_rows: usize,
    pub joints: usize,
    pub end: usize,
}

fn has_moments(params: &Params) -> bool {
    params.has(HAS_BOXES | HAS_ROLLING_FRICTION) && params.has(HAS_ROTATION)
}

/// Whether a half contact has the plane of means, and so a cached contact its second half.
pub(super) fn has_means(params: &Params) -> bool {
    cfg!(dim3) && (has_moments(params) || params.has(ISLANDS))
}

impl Planes {
    pub fn new(params: &Params, pairs: usize, kept_rows: usize) -> Self {
        let plane = |is_needed: bool| if is_needed { 2 * pairs } else { 0 };
        let (is_hertz, spring_planes) = (params.has(HERTZ), if has_moments(params) { 6 } else { 3 });
        let has_moments = has_moments(params) && !is_hertz;
        let means = 2 * plane(true);
        let moments = means + plane(has_means(params) && !is_hertz);
        let other_points = moments + plane(has_moments);
        let last_passes = other_points + plane(cfg!(dim3) && has_moments && params.has(HAS_BOXES));
        let surfaces = last_passes + plane(params.passes > 1) * if has_moments { ROW_VECTORS as usize } else { 1 };
        let parts = surfaces + plane(params.has(HAS_SURFACES | HAS_HOOK));
        let mixtures = parts + plane(params.has(HAS_HULLS));
        let springs = mixtures + plane(params.has(HAS_MATERIAL_PAIRS));
        let after_planes = springs + plane(is_hertz) * spring_planes;
        let kept = if params.has(ISLANDS) { kept_rows * KEPT_VECTORS as usize } else { 0 };
        let (joints, joint_count) =
            (after_planes + kept, if params.has(HAS_GENERIC_JOINTS) { params.joint_count } else { 0 });
        let end = joints + joint_count as usize * JOINT_VECTORS as usize + params.shape_vectors as usize;
        Self {
            means,
            moments,
            other_points,
            last_passes,
            surfaces,
            parts,
            mixtures,
            springs,
            kept_rows: after_planes,
            joints,
            end,
        }
    }

    /// How many pairs fit in this many bytes, beside the kept rows, the joints and the shapes.
    pub fn pairs_in(bytes: usize, params: &Params, kept_rows: usize) -> usize {
        (bytes / VECTOR).saturating_sub(Self::new(params, 0, kept_rows).end) / Self::new(params, 1, 0).kept_rows
    }
}
