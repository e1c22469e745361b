//! A snapshot that an earlier version wrote.

use shingle::glam::{Quat, Vec3, vec3};
use shingle::{Backend, Result, Snapshot};

use crate::worlds::{G, builder};

/// In the present format, which is 3. On a mesh lie a sleeping box, a compound and a sphere that spins. A capsule hangs from a
/// hinge, and a sphere from a rod.
pub const STORED: &[u8] = include_bytes!("../../fixtures/format-3-in-3d.shingle");

on_both_backends!(
    fn fixture_of_format_3_opens_whole_and_goes_on(backend: Backend) -> Result<()> {
        let mut world = builder(backend).restore(&Snapshot::from_bytes(STORED)?)?;
        assert!(world.snapshot()?.to_bytes() == STORED, "something was lost, or the stored form has changed");
        let ids: Vec<_> = world.ids().collect();
        let omega = world.omega(ids[3])?;
        world.step_by(12)?;
        assert!(world.is_asleep(ids[1])?);
        assert_near!(world.orientation(ids[1])? * Vec3::X, Quat::from_rotation_y(0.5) * Vec3::X, 1e-3);
        assert_near!(world.omega(ids[3])? - omega, vec3(0.0, -0.1 * G, 0.0), 0.01);
        assert_near!(world.loads()?[0].force, -3.0 * G * Vec3::Y, 0.1);
        assert_near!(world.joint_states()?[0].1.force, G, 0.05);
        assert_near!(world.link_states()?[0].1.force, G, 0.05);
        Ok(())
    }
);

#[test]
fn snapshot_of_a_plane_is_refused_by_name() {
    let message = Snapshot::from_bytes(include_bytes!("../../fixtures/format-3.shingle")).unwrap_err().to_string();
    assert!(message.contains("2D world"), "{message}");
}
