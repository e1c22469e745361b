//! Orientations that are given as an angle about an axis. The arithmetic is portable, since fills draw them.

use glam::{DVec3, Quat, Vec3};
use oorandom::Rand32;
use toml::de::DeValue;

use crate::scene::cell::Cell;
use crate::scene::lists::as_cell;
use crate::{Error, Result, range};

pub fn read_axis(value: &DeValue<'_>) -> Result<Vec3> {
    let refuse = |what| Error::invalid("axis", what, "a direction, such as [0, 1, 0]");
    let cells: Vec<_> = value.as_array().into_iter().flatten().map(|item| as_cell(item.get_ref())).collect();
    let [Some(x), Some(y), Some(z)] = &cells[..] else { return Err(refuse("not three numbers")) };
    let [x, y, z] = [x, y, z].map(|text| Cell { field: "axis", text }.number());
    Some(Vec3::new(x?, y?, z?)).filter(|&axis| axis != Vec3::ZERO).ok_or_else(|| refuse("[0, 0, 0]"))
}

pub fn about(axis: Vec3, angle: f32) -> Quat {
    let (sine, cosine) = libm::sincos(0.5 * f64::from(angle));
    // Adding 0 turns −0, which files would show, into 0.
    Quat::from_vec4((sine * axis.as_dvec3().normalize() + 0.0).extend(cosine).as_vec4())
}

/// What the keys `angle`, `axis` and `qx` to `qw` say together.
pub fn orientation(angle: Option<f32>, axis: Option<Vec3>, quaternion: Quat) -> Result<Quat> {
    match (angle, axis) {
        (None, None) => Ok(quaternion),
        (None, Some(_)) => Err(Error::invalid("angle", "missing", "given with an axis")),
        (Some(_), None) => Err(Error::invalid("axis", "missing", "given with an angle, such as axis = [0, 0, 1]")),
        (Some(angle), Some(_)) if quaternion != Quat::IDENTITY => {
            Err(Error::invalid("angle", angle, "left out when qx, qy, qz or qw is given"))
        }
        (Some(angle), Some(axis)) => range::signed("angle", angle).map(|()| about(axis, angle)),
    }
}

/// Every direction is as likely.
pub fn random_axis(random: &mut Rand32) -> Vec3 {
    let height = 2.0 * f64::from(random.rand_float()) - 1.0;
    let (sine, cosine) = libm::sincos(std::f64::consts::TAU * f64::from(random.rand_float()));
    let across = (1.0 - height * height).sqrt();
    DVec3::new(across * cosine, height, across * sine).as_vec3()
}
