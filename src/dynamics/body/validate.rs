//! The checks on a description.

use super::{Body, Kind};
use crate::space::{MASS_BY_DENSITY, NO_SPIN, ORIENTATION_FIELD, THIN_SHAPE, per_axis};
use crate::{Error, Result, Settings, range};

const LAST_GROUP: u32 = u32::MAX >> crate::layout::GROUP_SHIFT;
/// The least and the most inertia, over that of the uniform shape. They keep the solver's products finite.
const INERTIA_RATIOS: [f32; 2] = [1e-6, 1e12];

impl Body {
    /// Checks every value. Adding the body to a world also checks that the world lets it have its `omega`.
    pub fn validate(&self) -> Result<()> {
        range::vector(per_axis!(""), self.position)?;
        range::vector(per_axis!("v"), self.velocity)?;
        self.shape.validate()?;
        if self.kind == Some(Kind::Dynamic) && self.shape.is_chain() {
            return Err(Error::invalid(
                "kind",
                "dynamic",
                format!("static or kinematic for {THIN_SHAPE}; use a compound of parts"),
            ));
        }
        self.validate_mass()?;
        self.validate_rotation()?;
        self.validate_material()?;
        range::not_negative("friction", self.friction)?;
        range::between("restitution", self.restitution, 0.0, 1.0)?;
        range::vector(per_axis!("a"), self.acceleration)?;
        range::between("gravity_scale", self.gravity_scale, -1e3, 1e3)?;
        range::not_negative("damping", self.damping)?;
        self.max_speed.map_or(Ok(()), |speed| range::not_negative("max_speed", speed))?;
        range::vector(per_axis!("target_v"), self.target_velocity)?;
        range::not_negative("max_acceleration", self.max_acceleration)?;
        range::vector(per_axis!("one_way_"), self.one_way)?;
        range::signed("surface_speed", self.surface_speed)?;
        if self.group > LAST_GROUP {
            return Err(Error::invalid("group", self.group, format!("between 0 and {LAST_GROUP}")));
        }
        let Some(oscillation) = self.oscillation else { return Ok(()) };
        if self.get_kind() != Kind::Kinematic {
            let kind = format!("{:?}", self.get_kind()).to_lowercase();
            return Err(Error::invalid("kind", kind, "kinematic for a body that oscillates"));
        }
        range::vector(per_axis!("amplitude_"), oscillation.amplitude)?;
        range::not_negative("frequency", oscillation.frequency)?;
        range::signed("phase", oscillation.phase)
    }

    fn validate_mass(&self) -> Result<()> {
        match (self.mass, self.density) {
            (Some(_), Some(density)) => return Err(Error::invalid("density", density, "left out when mass is given")),
            (Some(mass), None) => range::between("mass", mass, 0.0, range::LARGEST_MASS)?,
            (None, Some(density)) => range::between("density", density, 0.0, range::LARGEST_MASS)?,
            (None, None) => {}
        }
        if self.get_kind() != Kind::Dynamic {
            return Ok(());
        }
        let field = if self.density.is_some() { MASS_BY_DENSITY } else { "mass" };
        range::between(field, self.get_mass(), 1.0 / range::LARGEST_MASS, range::LARGEST_MASS)
    }

    fn validate_rotation(&self) -> Result<()> {
        range::orientation(ORIENTATION_FIELD, self.orientation)?;
        range::omega(self.omega)?;
        range::not_negative("angular_damping", self.angular_damping)?;
        let mut frictions = ["rolling_friction", "twisting_friction"].into_iter().zip(self.rolling_friction.0);
        frictions.try_for_each(|(field, friction)| range::not_negative(field, friction))?;
        let dynamic = self.get_kind() == Kind::Dynamic;
        if dynamic && self.rotation_locked && self.omega != NO_SPIN {
            return Err(Error::invalid("omega", self.omega, "0 for a dynamic body with lock_rotation"));
        }
        if self.is_held() && self.omega != NO_SPIN {
            return Err(Error::invalid("omega", self.omega, "0 for a wall that is held"));
        }
        let Some(inertia) = self.inertia else { return Ok(()) };
        if !dynamic {
            return range::between("inertia", inertia, 0.0, f32::MAX);
        }
        let uniform = self.get_mass() * self.shape.unit_inertia();
        let [least, most] = INERTIA_RATIOS.map(|ratio| (ratio * uniform).clamp(f32::MIN_POSITIVE, f32::MAX));
        range::between("inertia", inertia, least, most)
    }

    /// Checks every value for a world with these settings.
    pub(crate) fn validate_for(&self, settings: &Settings) -> Result<()> {
        self.validate_among_others(settings).and_then(|()| settings.check_substeps([self]))
    }

    /// The same, but for the substeps, which the stiffest of several bodies decides.
    pub(crate) fn validate_among_others(&self, settings: &Settings) -> Result<()> {
        self.validate()?;
        self.validate_for_law(settings)?;
        if self.omega != NO_SPIN && self.get_kind() == Kind::Dynamic && !settings.rotation {
            return Err(Error::invalid("omega", self.omega, "0 for a dynamic body, unless rotation is turned on"));
        }
        Ok(())
    }
}
