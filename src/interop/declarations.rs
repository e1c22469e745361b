//! The public names of the backend's structs in WGSL.

use crate::layout;
use crate::wgsl::{Shared, declaration};

/// WGSL to put ahead of a shader that reads [`BodyBuffers`](super::BodyBuffers) or
/// [`DrawBuffers`](super::DrawBuffers). Fields not named here are private and may change.
///
/// - `ShingleMotion` has `position`, `previous`, `velocity`, `angle`, `previous_angle`, `omega` and `rotation`, the
///   cosine and sine of the angle.
/// - `ShingleBody` has `half` (half extents, or the radius twice), `inv_mass`, `layer`, `mask`, `generation`, `tag_low`
///   and `tag_high`.
/// - `shingle_is_alive`, `shingle_is_circle`, `shingle_is_dynamic`, `shingle_is_static`, `shingle_is_sensor` and
///   `shingle_is_asleep` each take a `ShingleBody`.
/// - `ShingleContactRange` has `first` and `count`.
/// - `ShingleContact` has `total_impulse` and `depth`. `shingle_partner` gives its other body's slot, which may have been
///   emptied since the step, and `shingle_normal` the normal, which points toward its owner.
/// - `ShingleLink` has `bodies`, two slots, and `anchor`, `length` and `force`. `shingle_holds` says that it is neither
///   removed nor broken, and `shingle_is_anchored` that its second end is the anchor and no body.
pub fn declarations() -> String {
    fn renamed<T: Shared>(public: &str) -> String {
        declaration::<T>().replacen(T::NAME, public, 1)
    }
    let tests = [
        ("alive", layout::ALIVE),
        ("circle", layout::CIRCLE),
        ("dynamic", layout::DYNAMIC),
        ("static", layout::STATIC),
        ("sensor", layout::SENSOR),
        ("asleep", layout::ASLEEP),
    ];
    let test = |(name, bit)| {
        format!("fn shingle_is_{name}(body: ShingleBody) -> bool {{ return (body.flags & {bit}u) != 0u; }}\n")
    };
    [
        renamed::<layout::Properties>("ShingleBody"),
        renamed::<layout::Motion>("ShingleMotion"),
        renamed::<layout::Extent>("ShingleContactRange"),
        renamed::<layout::CachedContact>("ShingleContact"),
        renamed::<layout::JointEnd>("ShingleLinkEnd"),
        renamed::<layout::Joint>("ShingleLink").replace("JointEnd", "ShingleLinkEnd"),
        "fn shingle_holds(link: ShingleLink) -> bool { return link.flags != 0u && link.broken == 0u; }\n".to_owned(),
        format!(
            "fn shingle_is_anchored(link: ShingleLink) -> bool {{ return link.bodies[1] == {}u; }}\n",
            layout::NONE
        ),
        tests.map(test).concat(),
        format!(
            "fn shingle_partner(contact: ShingleContact) -> u32 {{ return contact.partner & {}u; }}\n",
            layout::PARTNER_INDEX
        ),
        "fn shingle_normal(contact: ShingleContact) -> vec2f { return unpack2x16snorm(contact.normal); }\n".to_owned(),
    ]
    .concat()
}
