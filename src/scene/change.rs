//! One entry of a stage's `set`: new values for some of a body's fields, and the edits that they come to.

use serde::{Deserialize, Serialize};

use super::dimension::shapes::SIDES;
use super::draft::Draft;
use super::fields;
use super::spelling::quote;
use crate::space::{NO_SPIN, OMEGA_FIELDS, UPRIGHT, per_axis};
use crate::{Body, Edit, Error, Kind, LayerNames, Result, Settings};

/// Snapshots hold this type, so it is frozen.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Change {
    pub id: u64,
    /// Keys and their values, spelled as in a table's cells. That serves any field, now or later.
    pub values: Vec<(String, String)>,
}

/// The keys that a change may have.
pub(super) fn keys() -> impl Iterator<Item = &'static str> {
    let draft = Draft { radius: Some(1.0), ..Draft::default() };
    fields::keys().map(|field| field.name).filter(move |key| !matches!(edit_of(key, &draft), Ok(None)))
}

/// The edit that gives a body this field of a draft, if there is one.
fn edit_of(key: &str, draft: &Draft) -> Result<Option<Edit>> {
    let body = &draft.body;
    Ok(Some(match key {
        "x" | "y" | "z" => Edit::Teleport(body.position),
        "vx" => Edit::VelocityX(body.velocity.x),
        "vy" => Edit::VelocityY(body.velocity.y),
        #[cfg(dim3)]
        "vz" => Edit::VelocityZ(body.velocity.z),
        #[cfg(dim2)]
        "angle" => Edit::Angle(body.orientation),
        #[cfg(dim3)]
        "angle" | "axis" | "qx" | "qy" | "qz" | "qw" => Edit::Orientation(draft.orientation()?),
        "omega" | "wx" | "wy" | "wz" => Edit::Omega(body.omega),
        _ if ["radius", "length"].contains(&key) || SIDES.contains(&key) => Edit::Shape(draft.shape()?),
        "mass" => Edit::Mass(body.get_mass()),
        "density" => Edit::Density(body.density.unwrap_or_default()),
        "kind" => Edit::Kind(body.get_kind()),
        "friction" => Edit::Friction(body.friction),
        "restitution" => Edit::Restitution(body.restitution),
        "layer" => Edit::Layer(body.layer),
        "mask" => Edit::Mask(body.mask),
        "static_for" => Edit::StaticFor(body.static_for),
        "listen" => Edit::Listen(body.listens),
        "tag" => Edit::Tag(body.tag),
        "ax" | "ay" | "az" => Edit::Acceleration(body.acceleration),
        "gravity_scale" => Edit::GravityScale(body.gravity_scale),
        "damping" => Edit::Damping(body.damping),
        "max_speed" => Edit::MaxSpeed(body.max_speed),
        _ if is_of_oscillation(key) => Edit::Oscillation(draft.oscillation()?),
        "one_way_x" | "one_way_y" | "one_way_z" => Edit::OneWay(body.one_way),
        "surface_speed" => Edit::SurfaceSpeed(body.surface_speed),
        "group" => Edit::Group(draft.group()?),
        "stay_awake" => Edit::StayAwake(body.stays_awake),
        "inertia" => Edit::Inertia(body.inertia),
        "lock_rotation" => Edit::LockRotation(body.rotation_locked),
        "angular_damping" => Edit::AngularDamping(body.angular_damping),
        "rolling_friction" => Edit::RollingFriction(body.rolling_friction.0[0]),
        #[cfg(dim3)]
        "twisting_friction" => Edit::TwistingFriction(body.rolling_friction.0[1]),
        "target_vx" | "target_vy" | "target_vz" => Edit::TargetVelocity(body.target_velocity),
        "max_acceleration" => Edit::MaxAcceleration(body.max_acceleration),
        "youngs_modulus" => Edit::YoungsModulus(body.youngs_modulus),
        "poisson_ratio" => Edit::PoissonRatio(body.poisson_ratio),
        "cohesion" => Edit::Cohesion(body.cohesion),
        "hold_x" | "hold_y" | "hold_z" => Edit::Hold(body.hold),
        _ => return Ok(None),
    }))
}

fn is_of_oscillation(key: &str) -> bool {
    key.starts_with("amplitude_") || ["frequency", "phase"].contains(&key)
}

/// The world judges a body after each edit. So a body gets what a dynamic one needs before it becomes dynamic, stops
/// being dynamic before it loses that, and starts to move last.
fn rank(edit: &Edit) -> u8 {
    match edit {
        Edit::Kind(Kind::Dynamic) => 3,
        Edit::Kind(_) => 0,
        Edit::Hold(_) => 2,
        Edit::Omega(_) => 4,
        _ if edit.velocity_along_axis().is_some() => 4,
        _ => 1,
    }
}

impl Change {
    fn has(&self, key: &str) -> bool {
        self.values.iter().any(|(given, _)| given == key)
    }

    pub fn sets_spin(&self) -> bool {
        OMEGA_FIELDS.iter().any(|key| self.has(key))
    }

    /// Whether it keeps a part of something that steps change, which must then be read first.
    pub fn needs_state(&self) -> bool {
        let is_partial = |keys: &[&str]| (1..keys.len()).contains(&keys.iter().filter(|key| self.has(key)).count());
        let keeps_phase = self.values.iter().any(|(key, _)| is_of_oscillation(key)) && !self.has("phase");
        is_partial(&per_axis!("")) || is_partial(&OMEGA_FIELDS) || keeps_phase
    }

    /// What it does to this body, in order.
    pub fn edits(&self, body: &Body) -> Result<Vec<Edit>> {
        if self.has("mass") && self.has("density") {
            return Err(Error::invalid("density", "given", "left out when mass is given"));
        }
        // An orientation is given whole, as it is for a new body.
        let mut draft = Draft::spelling_out(&Body { orientation: UPRIGHT, ..*body });
        let stranger = |key| Error::invalid("set", format!("given {}", quote(key)), "given keys that can change");
        for (key, text) in &self.values {
            let field = fields::keys().find(|field| field.name == key).ok_or_else(|| stranger(key))?;
            field.set(&mut draft, text, &LayerNames::default())?;
        }
        let mut edits = Vec::new();
        for (key, _) in &self.values {
            let edit = edit_of(key, &draft)?.ok_or_else(|| stranger(key))?;
            if !edits.contains(&edit) {
                edits.push(edit);
            }
        }
        edits.sort_by_key(rank);
        Ok(edits)
    }

    /// Checks its edits as a world would, but for the substeps, and returns the description after each.
    pub fn rehearse(&self, mut body: Body, settings: &Settings) -> Result<Vec<Body>> {
        let (edits, mut passed) = (self.edits(&body)?, Vec::new());
        let becomes_dynamic = edits.contains(&Edit::Kind(Kind::Dynamic));
        for edit in edits {
            let moves = matches!(edit, Edit::Omega(omega) if omega != NO_SPIN)
                || edit.velocity_along_axis().is_some_and(|(_, speed)| speed != 0.0)
                || matches!(edit, Edit::Acceleration(acceleration) if acceleration.abs().max_element() > 0.0);
            if moves && body.get_kind() == Kind::Static && !becomes_dynamic {
                let needed = format!("\"kinematic\" or \"dynamic\" for body {} to move; set that too", self.id);
                return Err(Error::invalid("kind", "static", needed));
            }
            body = edit.describe(&body, settings);
            edit.check_alone().unwrap_or_else(|| body.validate_among_others(settings))?;
            passed.push(body);
        }
        Ok(passed)
    }
}
