//! The part of a description that says what a body is made of, and the substep that its stiffness needs.

use std::f32::consts::PI;

use super::{Body, Kind};
use crate::error::{Error, Result};
use crate::material::{ContactValues, Elasticity, Material, MaterialName, damping_ratio};
use crate::range;
use crate::settings::{MAX_HERTZ_SUBSTEPS, Settings};
use crate::space::{Vector, per_axis, vector_setters};

/// Substeps in the time that a Rayleigh wave takes to go half way round a grain.
const SUBSTEPS_PER_WAVE: f32 = 5.0;
/// A body that is struck far from its centre gives way as this share of its mass would.
const MASS_AT_A_TIP: f32 = 0.25;
/// The damping ratio up to which a dense packing is stable at that substep. It is that of a restitution near 0.35.
const STABLE_DAMPING: f32 = 0.32;

/// How many times shorter the dampers of this restitution need a substep to be.
fn haste_of(restitution: f32) -> f32 {
    (damping_ratio(restitution) / STABLE_DAMPING).max(1.0)
}

/// Cut to eight leading bits, so that a census of many grains has few values.
fn coarse(value: f32) -> f32 {
    f32::from_bits(value.to_bits() & 0xFFFF_8000)
}

impl Body {
    /// Sets Young's modulus, which [`ContactLaw::Hertz`](crate::ContactLaw::Hertz) needs of every dynamic body. A wall that
    /// has none is rigid.
    pub fn youngs_modulus(self, youngs_modulus: f32) -> Self {
        Self { youngs_modulus: Some(youngs_modulus), ..self }
    }

    /// Sets Poisson's ratio. The default is 0.3.
    pub fn poisson_ratio(self, poisson_ratio: f32) -> Self {
        Self { poisson_ratio, ..self }
    }

    /// Sets the force that it takes to pull a touching pair apart. A pair uses the geometric mean of its two. It reaches
    /// across a gap of 2% of the smaller size, and adds to the load that caps friction.
    pub fn cohesion(self, cohesion: f32) -> Self {
        Self { cohesion, ..self }
    }

    /// Takes a material's name, which [`Settings::pairs`] go by, and each value that it has. A mass that was given stands.
    pub fn material(self, material: &Material) -> Self {
        let density = material.density.filter(|_| self.mass.is_none()).or(self.density);
        Self { material: Some(material.name), density, ..self.with_values(material.values) }
    }

    pub(crate) fn with_values(mut self, values: ContactValues) -> Self {
        for (own, given) in self.rolling_friction.0.iter_mut().zip(values.rolling_friction) {
            *own = given.unwrap_or(*own);
        }
        Self {
            friction: values.friction.unwrap_or(self.friction),
            restitution: values.restitution.unwrap_or(self.restitution),
            cohesion: values.cohesion.unwrap_or(self.cohesion),
            youngs_modulus: values.youngs_modulus.or(self.youngs_modulus),
            poisson_ratio: values.poisson_ratio.unwrap_or(self.poisson_ratio),
            ..self
        }
    }

    vector_setters! {
        /// Makes a dynamic body a wall that is held at this force, under [`ContactLaw::Hertz`](crate::ContactLaw::Hertz). It
        /// moves only along the force, does not turn, has no weight, and passes through other walls. Zero sets it free.
        hold(fx, fy, fz) => |body, hold| Self { hold, ..body };
    }

    /// Young's modulus, if it has one.
    pub fn get_youngs_modulus(&self) -> Option<f32> {
        self.youngs_modulus
    }

    /// Poisson's ratio.
    pub fn get_poisson_ratio(&self) -> f32 {
        self.poisson_ratio
    }

    /// The cohesion.
    pub fn get_cohesion(&self) -> f32 {
        self.cohesion
    }

    /// The name of its material, if it has one.
    pub fn get_material(&self) -> Option<&'static str> {
        self.material.map(MaterialName::text)
    }

    /// The force that it is held at, or zero.
    pub fn get_hold(&self) -> Vector {
        self.hold
    }

    pub(crate) fn is_held(&self) -> bool {
        self.hold != Vector::ZERO && self.get_kind() == Kind::Dynamic
    }

    /// Whether it is static, kinematic or held.
    pub(crate) fn is_wall(&self) -> bool {
        self.hold != Vector::ZERO || self.get_kind() != Kind::Dynamic
    }

    /// Whether it is one-way or a conveyor.
    pub(crate) fn has_surface(&self) -> bool {
        self.one_way != Vector::ZERO || self.surface_speed != 0.0
    }

    pub(crate) fn elasticity(&self) -> Option<Elasticity> {
        self.youngs_modulus.map(|modulus| Elasticity::new(modulus, self.poisson_ratio))
    }

    /// For a body that contacts push and that has a modulus: the longest substep at a wave speed of 1, and at its own.
    pub(crate) fn longest_substeps(&self) -> Option<[f32; 2]> {
        let elasticity = self.elasticity().filter(|_| !self.is_wall() && !self.sensor)?;
        let uniform = self.get_mass() * self.shape.unit_inertia();
        let share = if self.shape.is_ball() { 1.0 } else { MASS_AT_A_TIP.min(1.0 / self.shape.piece_count() as f32) };
        let mass = self.get_mass() * share * self.inertia.map_or(1.0, |inertia| (inertia / uniform).min(1.0));
        // π r √ρ, with ρ the density of a sphere of this mass and size.
        let at_unit_speed =
            (0.75 * PI * mass).sqrt() / self.shape.size().sqrt() / (SUBSTEPS_PER_WAVE * haste_of(self.restitution));
        Some([at_unit_speed, at_unit_speed / elasticity.wave_speed].map(coarse))
    }

    pub(super) fn validate_material(&self) -> Result<()> {
        let (cohesion, poisson_ratio) = (Some(self.cohesion), Some(self.poisson_ratio));
        ContactValues { cohesion, youngs_modulus: self.youngs_modulus, poisson_ratio, ..Default::default() }
            .validate()?;
        range::load(per_axis!("hold_"), self.hold)
    }

    /// Checks it against the world's law, but for the substeps.
    pub(crate) fn validate_for_law(&self, settings: &Settings) -> Result<()> {
        if settings.is_hertz() && self.youngs_modulus.is_none() && !self.is_wall() && !self.sensor {
            return Err(Error::invalid(
                "youngs_modulus",
                "missing",
                "given for a dynamic body under contact = \"hertz\"",
            ));
        }
        if self.is_held() && !settings.is_hertz() {
            let needed =
                "left out unless contact = \"hertz\"; a rigid wall is held by a slider joint and an acceleration";
            return Err(Error::invalid("hold", self.hold, needed));
        }
        Ok(())
    }
}

impl Settings {
    /// The longest substep that a material's stiffest pair allows a body, given the body's at a wave speed of 1.
    pub(crate) fn longest_substep_in_pairs(&self, material: MaterialName, at_unit_speed: f32) -> f32 {
        let pairs = self.pairs.iter().filter(|pair| pair.names.contains(&material));
        let speeds = pairs.filter_map(|pair| pair.values.elasticity()).map(|elasticity| elasticity.wave_speed);
        at_unit_speed / speeds.fold(0.0, f32::max)
    }

    /// The fewest substeps that are no longer than this, and that suit the pairs' own dampers.
    pub(crate) fn substeps_of(&self, longest: f32) -> u32 {
        let haste = self.pairs.iter().filter_map(|pair| pair.values.restitution).map(haste_of).fold(1.0, f32::max);
        ((haste * self.dt / longest).ceil() as u32).max(1)
    }

    /// Under Hertz's law, refuses too few substeps for these bodies, or a step that needs too many.
    pub(crate) fn check_substeps<'a>(&self, bodies: impl IntoIterator<Item = &'a Body>) -> Result<()> {
        if !self.is_hertz() {
            return Ok(());
        }
        let longest_of = |body: &Body| {
            let [at_unit_speed, own] = body.longest_substeps()?;
            Some(body.material.map_or(own, |name| own.min(self.longest_substep_in_pairs(name, at_unit_speed))))
        };
        let longest = bodies.into_iter().filter_map(longest_of).fold(f32::INFINITY, f32::min);
        let needed = self.substeps_of(longest);
        if needed > MAX_HERTZ_SUBSTEPS {
            let requirement = format!(
                "short enough for {MAX_HERTZ_SUBSTEPS} substeps of {longest:.1e} s, which the stiffest pair needs; \
                 try dt = {:.0e}",
                500.0 * longest
            );
            return Err(Error::invalid("dt", self.dt, requirement));
        }
        match self.substeps.0.filter(|&given| given < needed) {
            Some(given) => {
                Err(Error::invalid("substeps", given, format!("at least {needed} for the stiffest pair, or left out")))
            }
            None => Ok(()),
        }
    }
}
