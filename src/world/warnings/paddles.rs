//! Finds a kinematic body that turns so far in a step that it strikes a body again, while the swept bound still holds that.

use super::Names;
use crate::cpu::math::dimension::Spin;
use crate::{Kind, World};

/// In radians. The paddle catches up with a body of restitution e once the cosine of its turn is under 1 / (1 + e).
const MOST_TURN: f32 = 0.8;
const ADVISED_TURN: f32 = 0.25;

impl World {
    pub(super) fn paddle_warning(&self, name: Names<'_>) -> Option<String> {
        let bodies = self.ids().map(|id| (id, &self.slots.all[id.slot()].body));
        let paddles =
            bodies.filter(|(_, body)| body.get_kind() == Kind::Kinematic && !body.shape.is_ball() && !body.sensor);
        let (id, omega) = paddles.map(|(id, body)| (id, body.omega.magnitude())).max_by(|a, b| a.1.total_cmp(&b.1))?;
        let turn = omega * self.settings.get_dt();
        (turn > MOST_TURN).then(|| {
            let (paddle, advised) = (name(id), ADVISED_TURN / omega);
            format!(
                "{paddle} turns {turn:.1} radians in a step, and will throw bodies too fast; try dt = {advised:.1e}"
            )
        })
    }
}
