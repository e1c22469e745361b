//! The public names of the backend's structs in WGSL.

use crate::layout;
use crate::wgsl::{Shared, declaration};

#[cfg(dim2)]
const DIRECTIONS: &str =
    "fn shingle_normal(contact: ShingleContact) -> vec2f { return unpack2x16snorm(contact.normal); }\n";
#[cfg(dim3)]
const DIRECTIONS: &str = include_str!("dim3/directions.wgsl");

/// WGSL to put ahead of a shader that reads [`BodyBuffers`](super::BodyBuffers) or
/// [`DrawBuffers`](super::DrawBuffers). Fields not named here are private and may change.
///
/// - `ShingleMotion` has `position`, `previous`, `velocity`, `angle`, `previous_angle`, `omega` and `rotation`, the
///   cosine and sine of the angle. The position is of the body's *centre*: a dynamic body's centre of mass, and any
///   other's origin. In 3D it has no angles, `rotation` is a quaternion's x, y, z and w, and
///   `shingle_rotate(rotation, vector)` takes a vector from the body's axes to the world's.
///   `shingle_compose(second, first)` multiplies quaternions, and `shingle_rotation_at(motion, alpha)` is between the
///   rotation before the last step, at 0, and now, at 1.
/// - `ShingleBody` has `half` (half extents about its centre, or the radius on each axis), `size` (half its least
///   thickness), `inv_mass`, `layer`, `mask`, `generation`, `tag_low`
///   and `tag_high`.
/// - `shingle_is_alive`, `shingle_is_circle` (`shingle_is_sphere` in 3D), `shingle_is_dynamic`, `shingle_is_static`, `shingle_is_sensor` and
///   `shingle_is_asleep` each take a `ShingleBody`.
/// - `ShingleContactRange` has `first` and `count`.
/// - `ShingleContact` has `total_impulse` and `depth`. `shingle_partner` gives its other body's slot, which may have been
///   emptied since the step, and `shingle_normal` the normal, which points toward its owner.
/// - `ShingleLink` has `bodies`, two slots, and `anchor`, `length` and `force`. `shingle_holds` says that it is neither
///   removed nor broken, and `shingle_is_anchored` that its second end is the anchor and no body.
///   `shingle_is_joint` says that it is a joint, and `shingle_has_ends` that it has a `ShingleLinkEnds`.
/// - `ShingleLinkEnds` has `at_a` and `at_b`, where it is fixed: from each body's centre, along its axes. At an anchor that is 0.
pub fn declarations() -> String {
    fn renamed<T: Shared>(public: &str) -> String {
        declaration::<T>().replacen(T::NAME, public, 1)
    }
    let tests = [
        ("alive", layout::ALIVE),
        (if cfg!(dim3) { "sphere" } else { "circle" }, layout::CIRCLE),
        ("dynamic", layout::DYNAMIC),
        ("static", layout::STATIC),
        ("sensor", layout::SENSOR),
        ("asleep", layout::ASLEEP),
    ];
    let test = |(name, bit)| {
        format!("fn shingle_is_{name}(body: ShingleBody) -> bool {{ return (body.flags & {bit}u) != 0u; }}\n")
    };
    let link_tests = [("is_joint", layout::JOINT_PIVOTS | layout::JOINT_SLIDES), ("has_ends", layout::JOINT_GENERIC)];
    let link_test = |(name, bits)| {
        format!("fn shingle_{name}(link: ShingleLink) -> bool {{ return (link.flags & {bits}u) != 0u; }}\n")
    };
    [
        renamed::<layout::Properties>("ShingleBody"),
        renamed::<layout::Motion>("ShingleMotion"),
        renamed::<layout::Extent>("ShingleContactRange"),
        renamed::<layout::StoredContact>("ShingleContact"),
        renamed::<layout::JointEnd>("ShingleLinkEnd"),
        renamed::<layout::Joint>("ShingleLink").replace("JointEnd", "ShingleLinkEnd"),
        "fn shingle_holds(link: ShingleLink) -> bool { return link.flags != 0u && link.broken == 0u; }\n".to_owned(),
        format!(
            "fn shingle_is_anchored(link: ShingleLink) -> bool {{ return link.bodies[1] == {}u; }}\n",
            layout::NONE
        ),
        renamed::<layout::GenericJoint>("ShingleLinkEnds"),
        link_tests.map(link_test).concat(),
        tests.map(test).concat(),
        format!(
            "fn shingle_partner(contact: ShingleContact) -> u32 {{ return contact.partner & {}u; }}\n",
            layout::PARTNER_INDEX
        ),
        DIRECTIONS.to_owned(),
    ]
    .concat()
}

/// WGSL for drawing any shape, to put after [`declarations`]. Bind [`DrawBuffers::shapes`](super::DrawBuffers::shapes)
/// as `var<storage> shingle_shapes: array<vec4u>`. Points are from the body's centre, along its own axes.
///
/// - `shingle_touching_parts(contact, owner_slot, owner, partner)` gives the indices of a contact's two parts.
///
/// In 2D:
///
/// - `shingle_distance(body, point, within)` is the distance to a `ShingleBody`'s outline, negative inside, and at most
///   `within`. A small `within` makes it quick on a long chain.
/// - `shingle_is_capsule`, `shingle_is_chain` and `shingle_has_parts` each take a `ShingleBody`. The last holds for
///   polygons, chains and compounds.
/// - `shingle_part(body, index)` is a `ShinglePart`: `count` corners, grown by `radius`. `shingle_corner(part, index)`
///   gives one. Any body has a part 0, and a chain's parts are its segments.
///
/// In 3D:
///
/// - `shingle_is_capsule`, `shingle_is_mesh`, `shingle_has_parts` and `shingle_part_count` each take a `ShingleBody`.
/// - `shingle_part(body, index)` is a `ShinglePart` of any body but a mesh: the box ±`core`, grown by `radius`, with a
///   `rotation` and a `centre`. A sphere's core is zero, and a capsule's lies along x.
/// - `shingle_triangle(body, index)` has a mesh's three corners as its columns.
pub fn shape_functions() -> String {
    use layout::{HULL_VECTORS, PART_BITS, SHAPE_CAPSULE, SHAPE_CHAIN, SHAPE_PARTS, SHAPE_PLACE};
    let constants = [
        ("CAPSULE", SHAPE_CAPSULE),
        ("CHAIN", SHAPE_CHAIN),
        ("PARTS", SHAPE_PARTS),
        ("PLACE", SHAPE_PLACE),
        ("HULL_VECTORS", HULL_VECTORS),
        ("PART_BITS", PART_BITS),
        #[cfg(dim3)]
        ("TREE_START", layout::TREE_START),
    ];
    let parts = if cfg!(dim3) { include_str!("dim3/parts.wgsl") } else { include_str!("dim2/parts.wgsl") };
    constants.map(|(name, value)| format!("const SHINGLE_{name} = {value}u;\n")).concat()
        + include_str!("shapes.wgsl")
        + parts
}
