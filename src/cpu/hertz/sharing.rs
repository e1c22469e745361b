//! What a contact bears where others touch the same surface or the same partner.
//!
//! The triangles of a mesh, the segments of a chain and tiles side by side each give a contact of their own. Those with one part and
//! one normal are *copies*, and together they act as one. The points at which two bodies touch also share one damper, since each
//! one's is sized for the whole mass.

use super::law::Terms;
use super::springs::Shaped;
use crate::layout::{CONTACT_PART, CONTACT_REFUSED, PARTNER_FIXED, PARTNER_PASSIVE};
use crate::tuning::{SAME_SURFACE, TINY};

impl Shaped {
    /// Its terms at an overlap, when this many of its points press. `list` has the body's contacts before and after it.
    pub(super) fn shared_terms(&self, (overlap, points): (f32, f32), list: [&[Self]; 2]) -> Terms {
        let (terms, is_fixed) = (self.terms, self.partner & PARTNER_FIXED != 0);
        let is_kin = |other: &&Self| is_fixed || other.partner == self.partner;
        let before = &list[0][list[0].len() - list[0].iter().rev().take_while(is_kin).count()..];
        let (mut copies, mut pressing) = (1.0, 1.0);
        // Those after it have yet to take this substep.
        let closed = if self.memory.is_near() { overlap - self.memory.overlap } else { 0.0 };
        let after = list[1].iter().take_while(is_kin).map(|other| (other, other.memory.overlap + closed));
        for (other, its_overlap) in before.iter().map(|other| (other, other.memory.overlap)).chain(after) {
            if !other.memory.is_near() || other.flags & CONTACT_REFUSED != 0 || other.partner & PARTNER_PASSIVE != 0 {
                continue;
            }
            let is_level =
                is_fixed && other.partner & PARTNER_FIXED != 0 && other.normal.dot(self.normal) > SAME_SURFACE;
            if is_level && (other.flags ^ self.flags) & CONTACT_PART == 0 {
                // A shallower one counts for less, so that no force jumps as it arrives.
                copies += ((its_overlap + terms.reach) / (overlap + terms.reach).max(TINY)).clamp(0.0, 1.0);
            }
            pressing += f32::from((is_level || other.partner == self.partner) && its_overlap > 0.0);
        }
        // As a flat side lands, there is no telling how many more contacts will. So their dampers wait for a substep.
        let is_early = self.memory.overlap <= 0.0 && (points > 1.0 || copies > 1.0);
        Terms {
            stiffness: terms.stiffness / copies,
            shear_stiffness: terms.shear_stiffness / copies,
            cohesion: terms.cohesion / copies,
            damping: if is_early { 0.0 } else { terms.damping / (copies * pressing * points.max(1.0)).sqrt() },
            roll_damping: terms.roll_damping / (copies * pressing).sqrt(),
            ..terms
        }
    }
}
