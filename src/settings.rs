//! The settings of a world's physics.

use crate::material::{ContactLaw, MaterialPair, validate_pairs};
use crate::space::{Vector, per_axis};
use crate::{Error, LayerNames, Result, range};

pub(crate) const MAX_SUBSTEPS: u32 = 256;
/// Under Hertz's law. A dispatch is told its substep as two numbers below `MAX_SUBSTEPS`.
pub(crate) const MAX_HERTZ_SUBSTEPS: u32 = MAX_SUBSTEPS * MAX_SUBSTEPS;
const MAX_PASSES: u32 = 32;

/// A number of substeps, if one was given. Settings that give the default equal those that leave it out.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Substeps(pub Option<u32>);

impl Substeps {
    pub const USUAL: u32 = 8;

    fn or_usual(self) -> u32 {
        self.0.unwrap_or(Self::USUAL)
    }
}

impl PartialEq for Substeps {
    fn eq(&self, other: &Self) -> bool {
        self.or_usual() == other.or_usual()
    }
}

/// The settings of a world's physics. They are what a scene file's `[world]` table holds and a snapshot keeps.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Settings {
    pub(crate) gravity: Option<Vector>,
    pub(crate) dt: f32,
    pub(crate) substeps: Substeps,
    pub(crate) restitution_threshold: Option<f32>,
    pub(crate) units_per_metre: f32,
    pub(crate) periodic: Vector,
    pub(crate) hit_speed: Option<f32>,
    pub(crate) max_catch_up: u32,
    pub(crate) layers: LayerNames,
    pub(crate) sleep: bool,
    pub(crate) rotation: bool,
    pub(crate) passes: Option<u32>,
    pub(crate) islands: bool,
    pub(crate) contact: ContactLaw,
    pub(crate) pairs: Vec<MaterialPair>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            gravity: None,
            dt: 1.0 / 60.0,
            substeps: Substeps(None),
            restitution_threshold: None,
            units_per_metre: 1.0,
            periodic: Vector::ZERO,
            hit_speed: None,
            max_catch_up: 4,
            layers: LayerNames::default(),
            sleep: false,
            rotation: cfg!(dim3),
            passes: None,
            islands: true,
            contact: ContactLaw::Rigid,
            pairs: Vec::new(),
        }
    }
}

impl Settings {
    /// Sets gravity. The default is 9.8 metres per second squared, toward −y.
    pub fn gravity(self, gravity: Vector) -> Self {
        Self { gravity: Some(gravity), ..self }
    }

    /// Sets the length of a step in seconds. The default is 1/60.
    pub fn dt(self, dt: f32) -> Self {
        Self { dt, ..self }
    }

    /// Sets the substeps in a step. Overlap under load falls with their square. The default is 8.
    /// Under [`ContactLaw::Hertz`] it is as many as the stiffest pair needs, and fewer are an error.
    pub fn substeps(self, substeps: u32) -> Self {
        Self { substeps: Substeps(Some(substeps)), ..self }
    }

    /// Sets the approach speed below which nothing bounces. The default is 1 metre per second.
    pub fn restitution_threshold(self, speed: f32) -> Self {
        Self { restitution_threshold: Some(speed), ..self }
    }

    /// Says how many of the user's units of length make a metre. This scales the default gravity and threshold,
    /// never a value that was given. The solver's tolerances follow each body's size, so they scale too.
    pub fn units_per_metre(self, units_per_metre: f32) -> Self {
        Self { units_per_metre, ..self }
    }

    /// Wraps x into `[0, period.x)`, and each other axis likewise. A period of 0 leaves that axis open.
    pub fn periodic(self, period: Vector) -> Self {
        Self { periodic: period, ..self }
    }

    /// Turns on hit events for listening bodies that meet faster than this.
    pub fn hit_speed(self, speed: f32) -> Self {
        Self { hit_speed: Some(speed), ..self }
    }

    /// Sets the most steps that one `advance` takes. The default is 4.
    pub fn max_catch_up(self, steps: u32) -> Self {
        Self { max_catch_up: steps, ..self }
    }

    /// Names the layers.
    pub fn layers(self, layers: LayerNames) -> Self {
        Self { layers, ..self }
    }

    /// Turns sleep on or off. Bodies that are near or linked to each other then sleep together, once all of them have
    /// been at rest for half a second. It is off by default.
    pub fn sleep(self, sleep: bool) -> Self {
        Self { sleep, ..self }
    }

    /// Lets dynamic bodies turn. By default it is off in 2D, and on in 3D. Turning it off stops their spin, and leaves them at their angles.
    pub fn rotation(self, rotation: bool) -> Self {
        Self { rotation, ..self }
    }

    /// Sets the solver's passes a substep in large islands, from 1 to 32. Stiffness grows about as their square. The
    /// default is 3 while the world has a link, a joint, a body that steers or a box that can turn, and otherwise 1.
    pub fn passes(self, passes: u32) -> Self {
        Self { passes: Some(passes), ..self }
    }

    /// Whether the solver finds islands: groups of bodies that touch or are linked. It then solves those of up to 256
    /// bodies exactly, and damps rebounds in larger ones. It is on by default. A world of plain grains is faster and
    /// smaller without.
    pub fn islands(self, islands: bool) -> Self {
        Self { islands, ..self }
    }

    /// Sets the law by which bodies touch. The default is [`ContactLaw::Rigid`]. It cannot change once a step is taken.
    pub fn contact(self, contact: ContactLaw) -> Self {
        Self { contact, ..self }
    }

    /// Gives pairs of materials their own values, under either law.
    pub fn pairs(self, pairs: impl IntoIterator<Item = MaterialPair>) -> Self {
        Self { pairs: pairs.into_iter().collect(), ..self }
    }

    /// The law by which bodies touch.
    pub fn get_contact(&self) -> ContactLaw {
        self.contact
    }

    /// The pairs of materials that have their own values.
    pub fn get_pairs(&self) -> &[MaterialPair] {
        &self.pairs
    }

    pub(crate) fn is_hertz(&self) -> bool {
        self.contact == ContactLaw::Hertz
    }

    /// Whether dynamic bodies turn.
    pub fn get_rotation(&self) -> bool {
        self.rotation
    }

    /// The passes a substep, if they were given. [`World::passes`](crate::World::passes) has the number in force.
    pub fn get_passes(&self) -> Option<u32> {
        self.passes
    }

    /// Whether the solver finds islands.
    pub fn get_islands(&self) -> bool {
        self.islands
    }

    /// Whether sleep is on.
    pub fn get_sleep(&self) -> bool {
        self.sleep
    }

    /// Gravity, given or default.
    pub fn get_gravity(&self) -> Vector {
        self.gravity.unwrap_or(Vector::ZERO.with_y(-9.8 * self.units_per_metre))
    }

    /// The length of a step in seconds.
    pub fn get_dt(&self) -> f32 {
        self.dt
    }

    /// The substeps in a step, or 8 if none were given. [`World::substeps`](crate::World::substeps) has the number in force.
    pub fn get_substeps(&self) -> u32 {
        self.substeps.or_usual()
    }

    /// The substeps in a step, if they were given.
    pub fn get_given_substeps(&self) -> Option<u32> {
        self.substeps.0
    }

    /// The approach speed below which nothing bounces, given or default.
    pub fn get_restitution_threshold(&self) -> f32 {
        self.restitution_threshold.unwrap_or(self.units_per_metre)
    }

    /// The user's units of length in a metre.
    pub fn get_units_per_metre(&self) -> f32 {
        self.units_per_metre
    }

    /// The period of each axis, 0 where it is open.
    pub fn get_periodic(&self) -> Vector {
        self.periodic
    }

    /// The approach speed above which a hit is reported, if hits are on.
    pub fn get_hit_speed(&self) -> Option<f32> {
        self.hit_speed
    }

    /// The most steps that one `advance` takes.
    pub fn get_max_catch_up(&self) -> u32 {
        self.max_catch_up
    }

    /// The layers' names.
    pub fn get_layers(&self) -> &LayerNames {
        &self.layers
    }

    /// The length of a substep in seconds, under the rigid law.
    pub(crate) fn substep(&self) -> f32 {
        self.dt / self.get_substeps() as f32
    }

    /// Checks every value, as building a world does.
    pub fn validate(&self) -> Result<()> {
        range::between("units_per_metre", self.units_per_metre, range::SMALLEST, 1e8)?;
        range::vector(per_axis!("gravity's "), self.get_gravity())?;
        range::between("dt", self.dt, range::SMALLEST, 100.0)?;
        let most = if self.is_hertz() { MAX_HERTZ_SUBSTEPS } else { MAX_SUBSTEPS };
        if !(1..=most).contains(&self.get_substeps()) {
            return Err(Error::invalid("substeps", self.get_substeps(), format!("between 1 and {most}")));
        }
        if self.is_hertz() && self.sleep {
            return Err(Error::invalid("sleep", "on", "off under contact = \"hertz\""));
        }
        validate_pairs(&self.pairs)?;
        if let Some(passes) = self.passes.filter(|passes| !(1..=MAX_PASSES).contains(passes)) {
            return Err(Error::invalid("passes", passes, format!("between 1 and {MAX_PASSES}")));
        }
        range::not_negative("restitution_threshold", self.get_restitution_threshold())?;
        for (field, period) in
            ["periodic's width", "periodic's height", "periodic's depth"].into_iter().zip(self.periodic.to_array())
        {
            range::not_negative(field, period)?;
            if period != 0.0 {
                range::positive(field, period)?;
            }
        }
        self.hit_speed.map_or(Ok(()), |speed| range::not_negative("hit_speed", speed))?;
        if self.max_catch_up == 0 {
            return Err(Error::invalid("max_catch_up", 0, "at least 1"));
        }
        Ok(())
    }
}
