//! The choices that stay the same from one picture of a run to the next.

use glam::{UVec2, uvec2};

use super::chains::{Branch, Chains, branches, top_force};
use super::colour::DIMMED;
use super::colour_bar::ColourBar;
use super::dimension::View;
use super::scale::{Scale, force_under, grain_diameter, surface};
use super::{Colouring, KINEMATIC, Picture, STATIC, frame, layer_colour, ramp, top_pressure, top_speed};
use crate::scene::{ContactRow, Simulation};
use crate::{Body, Error, Kind, Result, Settings, Vector};

/// With no size given, a picture has the shape of its region and lies between these sizes.
const LEAST_FITTED: UVec2 = uvec2(120, 120);
const MOST_FITTED: UVec2 = uvec2(960, 720);
const LEAST_WITH_BAR: UVec2 = uvec2(200, 120);
/// Painting a square of this side takes 1.8 GB.
const LONGEST_SIDE: u32 = 8192;

/// Draws bodies, with a camera and a colour scale that hold still.
#[derive(Clone, Debug)]
#[must_use]
pub struct Painter {
    region: (Vector, Vector),
    size: Option<UVec2>,
    colouring: Colouring,
    top_speed: f32,
    top_pressure: f32,
    /// Set if force chains are drawn.
    top_force: Option<f32>,
    /// In place of a scale from 0 to one of those tops.
    range: Option<Scale>,
    has_bar: bool,
    pub(super) view: View,
    dt: f32,
}

impl Painter {
    /// A painter with the [`frame`] and the scales of these bodies. It colours by speed, within 960 by 720 pixels.
    pub fn new(bodies: &[Body], settings: &Settings) -> Self {
        Self {
            region: frame(bodies, settings),
            size: None,
            colouring: Colouring::default(),
            top_speed: top_speed(bodies, settings),
            top_pressure: top_pressure(bodies, settings),
            top_force: None,
            range: None,
            has_bar: false,
            view: View::new(settings),
            dt: settings.get_dt(),
        }
    }

    /// Chooses what the colours show.
    pub fn colouring(self, colouring: Colouring) -> Self {
        Self { colouring, ..self }
    }

    /// Sets the speeds, pressures or normal forces at the two ends of the [`ramp`].
    pub fn colour_range(self, low: f32, high: f32) -> Result<Self> {
        if !(low < high && (high - low).is_normal()) {
            let requirement = "from a finite number to a greater one";
            return Err(Error::invalid("the colour range", format!("{low:?} to {high:?}"), requirement));
        }
        Ok(Self { range: Some(Scale { low, high }), ..self })
    }

    /// Shows the ramp at the right, with its numbers and the quantity's name. A [`size`](Self::size) includes it, and must be
    /// at least 200 by 120. Colouring by layer has no bar.
    pub fn colour_bar(self) -> Result<Self> {
        Self { has_bar: true, ..self }.with_room_for_bar()
    }

    /// Has [`paint_simulation`](Self::paint_simulation) dim the grains, and draw a line over them from each centre to each
    /// contact. Width and colour show the normal force, and one at or below the low end of the
    /// [`colour_range`](Self::colour_range) has no line. By default the range suits this simulation's forces as they are
    /// now, or if it has none yet, those that it will have.
    pub fn force_chains(self, simulation: &mut Simulation) -> Result<Self> {
        let bodies = simulation.bodies()?;
        let foreseen = || force_under(self.top_pressure, grain_diameter(&bodies));
        Ok(Self { top_force: Some(top_force(&branches(simulation, &bodies)?).unwrap_or_else(foreseen)), ..self })
    }

    /// Sets the size in pixels, each side from 1 to 8,192.
    pub fn size(self, width: u32, height: u32) -> Result<Self> {
        if [width, height].iter().any(|side| !(1..=LONGEST_SIDE).contains(side)) {
            let requirement = format!("from 1 to {LONGEST_SIDE} pixels each way");
            return Err(Error::invalid("the picture's size", format!("{width} by {height}"), requirement));
        }
        Self { size: Some(uvec2(width, height)), ..self }.with_room_for_bar()
    }

    /// Shows the rectangle, or in 3D the box, between two opposite corners.
    pub fn region(self, corner: Vector, opposite: Vector) -> Result<Self> {
        let size = (opposite - corner).abs();
        if !size.to_array().into_iter().all(f32::is_normal) {
            let value = size.to_array().map(|side| side.to_string()).join(" by ");
            let sides = if cfg!(dim3) { "width, height and depth" } else { "width and height" };
            return Err(Error::invalid("the picture's region", value, format!("of a finite {sides} above 0")));
        }
        Ok(Self { region: (corner.min(opposite), corner.max(opposite)), ..self })
    }

    /// Draws bodies that are in the order of their ids, as a [`Simulation`](crate::scene::Simulation) gives them.
    /// Only colouring by pressure reads the contacts.
    pub fn paint(&self, bodies: &[(u64, Body)], contacts: &[ContactRow]) -> Picture {
        self.paint_with_links(bodies, contacts, &[])
    }

    /// As [`paint`](Self::paint), over a thin line for each of the
    /// [`link_segments`](crate::scene::Simulation::link_segments).
    pub fn paint_with_links(
        &self,
        bodies: &[(u64, Body)],
        contacts: &[ContactRow],
        segments: &[[Vector; 2]],
    ) -> Picture {
        self.compose(bodies, contacts, segments, &[])
    }

    /// Draws a simulation as it is now, with its links and any [`force_chains`](Self::force_chains). It reads the contacts,
    /// which are most of what there is to read back, only if they show.
    pub fn paint_simulation(&self, simulation: &mut Simulation) -> Result<Picture> {
        let bodies = simulation.bodies()?;
        let contacts = if self.shows_pressure() { simulation.contacts()? } else { Vec::new() };
        let branches = if self.top_force.is_some() { branches(simulation, &bodies)? } else { Vec::new() };
        Ok(self.compose(&bodies, &contacts, &simulation.link_segments()?, &branches))
    }

    fn compose(
        &self,
        bodies: &[(u64, Body)],
        contacts: &[ContactRow],
        segments: &[[Vector; 2]],
        branches: &[Branch],
    ) -> Picture {
        let (size, (quantity, scale)) = (self.size.unwrap_or_else(|| self.fitted_size()), self.ramp_shows());
        let bar = quantity.filter(|_| self.has_bar).map(|name| ColourBar::new(name, scale, size));
        // The bar takes its room from a size that was given, and adds to one that fits the region.
        let bar_width = bar.as_ref().map_or(0, ColourBar::width);
        let width = if self.size.is_some() { size.x } else { size.x + bar_width };
        let scene_size = size.with_x(width.saturating_sub(bar_width).max(1));

        let impulses = summed_impulses(bodies, if self.shows_pressure() { contacts } else { &[] });
        let coloured =
            bodies.iter().zip(impulses).map(|((_, body), impulse)| (body, self.colour(body, impulse, scale)));
        let chains = (!branches.is_empty()).then(|| Chains { branches, scale, grain_diameter: grain_diameter(bodies) });
        let scene = self.view.draw(self.region, scene_size, coloured, segments, chains);
        bar.map(|bar| bar.beside(&scene, width)).unwrap_or(scene)
    }

    fn shows_pressure(&self) -> bool {
        self.colouring == Colouring::Pressure && self.top_force.is_none()
    }

    /// The quantity, if colours stand for one, and its scale.
    fn ramp_shows(&self) -> (Option<&'static str>, Scale) {
        let (name, high) = match (self.top_force, self.colouring) {
            (Some(force), _) => (Some("normal force"), force),
            (None, Colouring::Speed) => (Some("speed"), self.top_speed),
            (None, Colouring::Pressure) => (Some("pressure"), self.top_pressure),
            (None, Colouring::Layer) => (None, 1.0),
        };
        (name, self.range.unwrap_or(Scale { low: 0.0, high }))
    }

    fn colour(&self, body: &Body, impulse: f32, scale: Scale) -> [u8; 3] {
        match self.colouring {
            _ if body.get_kind() == Kind::Static => STATIC,
            _ if body.is_wall() => KINEMATIC,
            _ if self.top_force.is_some() => DIMMED,
            Colouring::Speed => ramp(scale.share(body.velocity.length())),
            Colouring::Pressure => ramp(scale.share(impulse / (self.dt * surface(body)))),
            Colouring::Layer => layer_colour(body.layer),
        }
    }

    fn with_room_for_bar(self) -> Result<Self> {
        match self.size {
            Some(size) if self.has_bar && size.cmplt(LEAST_WITH_BAR).any() => {
                let requirement = format!("at least {} by {} to hold a colour bar", LEAST_WITH_BAR.x, LEAST_WITH_BAR.y);
                Err(Error::invalid("the picture's size", format!("{} by {}", size.x, size.y), requirement))
            }
            _ => Ok(self),
        }
    }

    fn fitted_size(&self) -> UVec2 {
        let shape = self.view.outline_of(self.region);
        (shape * (MOST_FITTED.as_dvec2() / shape).min_element()).round().as_uvec2().clamp(LEAST_FITTED, MOST_FITTED)
    }
}

fn summed_impulses(bodies: &[(u64, Body)], contacts: &[ContactRow]) -> Vec<f32> {
    let ids: Vec<u64> = bodies.iter().map(|(id, _)| *id).collect();
    let mut sums = vec![0.0; bodies.len()];
    for contact in contacts {
        // A sink may have taken a body since the step.
        for index in [contact.a, contact.b].iter().filter_map(|id| ids.binary_search(id).ok()) {
            sums[index] += contact.impulse;
        }
    }
    sums
}

#[cfg(all(test, dim2))]
mod tests {
    use glam::{Vec2, vec2};

    use super::*;
    use crate::picture::colour::mix;
    use crate::picture::{BACKGROUND, LINK, SENSOR, SENSOR_OPACITY};

    #[test]
    fn link_lies_under_the_bodies() {
        let painter = Painter::new(&[], &Settings::default()).size(3, 1).unwrap();
        let painter = painter.region(Vec2::ZERO, vec2(3.0, 1.0)).unwrap();
        let bodies = [(0, Body::rect(1.0, 1.0).at(0.5, 0.5).fixed())];
        let picture = painter.paint_with_links(&bodies, &[], &[[vec2(0.5, 0.5), vec2(2.0, 0.5)]]);
        assert_eq!(picture.pixels(), [STATIC, LINK, BACKGROUND]);
    }

    /// The pixels right of, above and at the left edge of a body that fills the picture.
    fn samples(body: Body, settings: Settings) -> [[u8; 3]; 3] {
        let painter = Painter::new(&[], &settings).colouring(Colouring::Layer).size(40, 40).unwrap();
        let picture = painter.region(Vec2::NEG_ONE, Vec2::ONE).unwrap().paint(&[(0, body)], &[]);
        [(30, 20), (20, 10), (0, 20)].map(|(x, y)| picture.pixels()[40 * y + x])
    }

    #[test]
    fn spoke_follows_a_discs_angle_and_shows_only_with_rotation() {
        let (disc, plain, turning) = (Body::circle(1.0), layer_colour(1), Settings::default().rotation(true));
        let dark = mix(plain, BACKGROUND, 0.6);
        assert_eq!(samples(disc, Settings::default())[..2], [plain, plain]);
        assert_eq!(samples(disc, turning.clone())[..2], [dark, plain]);
        assert_eq!(samples(disc.angle(std::f32::consts::FRAC_PI_2), turning.clone())[..2], [plain, dark]);
        assert_eq!(samples(disc.fixed(), turning)[..2], [STATIC, STATIC]);
        assert_ne!(samples(disc.kinematic().omega(1.0), Settings::default())[0], KINEMATIC);
    }

    #[test]
    fn box_has_a_rim_only_with_rotation() {
        let (square, plain) = (Body::rect(2.0, 2.0), layer_colour(1));
        assert_eq!(samples(square, Settings::default()), [plain; 3]);
        assert_eq!(samples(square, Settings::default().rotation(true)), [plain, plain, mix(plain, BACKGROUND, 0.6)]);
    }

    #[test]
    fn each_kind_has_its_colour_and_y_is_up() {
        let square = |x, y| Body::rect(1.0, 1.0).at(x, y);
        let bodies = [
            square(0.5, 1.5).layer(6),
            square(1.5, 1.5).kinematic(),
            square(0.5, 0.5).fixed(),
            square(1.5, 0.5).sensor(),
        ];
        let painter = Painter::new(&bodies, &Settings::default()).colouring(Colouring::Layer);
        let painter = painter.size(2, 2).unwrap().region(Vec2::ZERO, vec2(2.0, 2.0)).unwrap();
        let picture = painter.paint(&(0..).zip(bodies).collect::<Vec<_>>(), &[]);
        assert_eq!(picture.pixels(), [layer_colour(2), KINEMATIC, STATIC, mix(BACKGROUND, SENSOR, SENSOR_OPACITY)]);
    }
}
