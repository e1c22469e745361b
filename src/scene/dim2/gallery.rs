//! The built-in scenes that are there to be watched.
//!
//! Discs are always about 1 across. Everything else is measured in *sides*, the side of the square that the discs
//! would fill, so a scene has the same shape with any number of them.

use std::f32::consts::TAU;

use glam::{Vec2, vec2};

use super::standard::{enclosure, grain};
use crate::scene::builtin::scatter;
use crate::scene::{Scene, check_room, fill};
use crate::{Body, Oscillation, Result, Settings, Shape};

/// In a smaller scene, the openings would be narrow enough to jam.
const LEAST_SIDE: f32 = 40.0;
/// From disc to disc along a row, and from row to staggered row. The largest discs just clear each other.
const PITCH: Vec2 = vec2(1.25, 1.09);
/// The radius of the circles of a slope, in sides.
const SLOPE_RADIUS: f32 = 0.012;

/// A funnel over a round deflector. What leaves at the bottom comes back at the top.
pub(super) fn hopper(discs: usize) -> Result<Scene> {
    let mut stage = Stage::new(discs, 2.6)?;
    stage.funnel(vec2(0.15, 0.62), 1.2)?;
    stage.post(grain(), vec2(1.3, 0.25), 0.13);
    stage.finish(stage.periodic(1.7), 0.62, |disc| disc.friction(0.1))
}

/// A funnel over rows of pegs, over bins. The discs are in bands of colour, which all meet each other.
pub(super) fn galton(discs: usize) -> Result<Scene> {
    let (width, bin_height, neck) = (2.4, 0.85, vec2(0.1, 1.75));
    let mut stage = Stage::new(discs, width)?;
    stage.enclose(3.2);
    stage.funnel(neck, 2.2)?;
    // Pegs at least six discs apart let the discs through without arching.
    let bins = 2 * (0.5 * width * stage.side / 6.0).min(12.0) as u16;
    let pitch = width / f32::from(bins);
    for bin in 1..bins {
        stage.block(grain().fixed(), vec2(f32::from(bin) * pitch, 0.5 * bin_height), vec2(0.008, bin_height));
    }
    // With rows further apart, or less bounce, discs run down the diagonals and make two peaks.
    let row_pitch = 0.6 * pitch;
    let rows = ((neck.y - bin_height) / row_pitch) as u16;
    for row in 0..rows {
        let (stagger, y) = (row % 2, neck.y - row_pitch * (f32::from(row) + 1.2));
        for column in 1..bins + stagger {
            let x = (f32::from(column) - 0.5 * f32::from(stagger)) * pitch;
            stage.post(grain().restitution(0.8), vec2(x, y), 0.14 * pitch);
        }
    }
    let side = stage.side;
    let band = |disc: &Body| ((disc.position.y / side - neck.y) / 0.27).min(2.0) as u32;
    stage.finish(Settings::default(), neck.y, |disc| disc.friction(0.0).restitution(0.6).layer(1 << band(&disc)))
}

/// Two blades and a plunger, whose strokes never fall into step, in a tank of four colours.
pub(super) fn mixer(discs: usize) -> Result<Scene> {
    let mut stage = Stage::new(discs, 2.0)?;
    stage.enclose(3.0);
    let (blade, plunger) = (vec2(0.04, 0.3), vec2(0.22, 0.04));
    for (centre, size, stroke, pace) in [
        (vec2(0.45, 0.3), blade, vec2(0.3, 0.1), 0.6),
        (vec2(1.0, 0.55), plunger, vec2(0.0, 0.47), 0.6),
        (vec2(1.55, 0.3), blade, vec2(-0.3, 0.1), 0.7),
    ] {
        let amplitude = stage.side * stroke;
        let swing = Oscillation::new(amplitude, pace * stage.natural_speed() / (TAU * amplitude.length()));
        stage.block(grain().kinematic().oscillation(swing), centre, size);
    }
    let stripe = 0.5 * stage.side;
    stage.finish(Settings::default(), 0.0, |disc| disc.friction(0.02).layer(1 << (disc.position.x / stripe) as u32))
}

/// One layer falls and one rises, for ever. Both meet the posts, and neither meets the other.
pub(super) fn layers(discs: usize) -> Result<Scene> {
    let (falling, rising) = (1, 2);
    let mut stage = Stage::new(discs, 2.4)?;
    for (row, column) in (0..2_u8).flat_map(|row| (0..4_u8).map(move |column| (row, column))) {
        let centre = vec2(0.15 + 0.6 * f32::from(column) + 0.3 * f32::from(row), 0.5 + 0.5 * f32::from(row));
        stage.post(grain().layer(falling | rising), centre, 0.15);
    }
    // Drag holds the discs to a steady speed.
    let drag = Settings::default().get_gravity().length() / (0.6 * stage.natural_speed());
    // The discs start in two bands, which are taken apart to either side of the posts.
    let (side, height) = (stage.side, 1.5);
    let mut scene = stage.finish(stage.periodic(height), 0.0, |disc| disc.damping(drag).friction(0.05))?;
    let (lower, upper) = scene.bodies[..discs].split_at_mut(discs / 2);
    for (index, disc) in upper.iter_mut().enumerate() {
        let position = lower.get(index).map_or(disc.position, |twin| twin.position);
        *disc = disc.at(position.x, height * side - position.y).layer(falling).mask(falling);
    }
    lower.iter_mut().for_each(|disc| *disc = disc.layer(rising).mask(rising).gravity_scale(-1.0));
    Ok(scene)
}

/// A disc a third as heavy as all the sand is thrown into it.
pub(super) fn boulder(discs: usize) -> Result<Scene> {
    let mut stage = Stage::new(discs, 2.2)?;
    stage.enclose(3.0);
    let (side, throw) = (stage.side, stage.natural_speed() * vec2(0.8, -0.25));
    let boulder = grain().shape(Shape::circle(0.13 * side)).at(0.2 * side, 1.25 * side).density(5.0);
    stage.fittings.push(boulder.velocity(throw.x, throw.y));
    stage.finish(Settings::default(), 0.0, |disc| disc.friction(0.05))
}

/// A scene before its discs. Its methods take lengths in sides, from the bottom left.
pub(super) struct Stage {
    discs: usize,
    pub side: f32,
    width: f32,
    /// The half width and height of a funnel's neck, and the height of its rim.
    funnel: Option<(Vec2, f32)>,
    fittings: Vec<Body>,
}

impl Stage {
    pub fn new(discs: usize, width: f32) -> Result<Self> {
        check_room(0, discs as u64)?;
        Ok(Self { discs, side: (discs as f32).sqrt().max(LEAST_SIDE), width, funnel: None, fittings: Vec::new() })
    }

    /// The speed after a fall of half a side. Motion in proportion to it looks alike at every size.
    pub fn natural_speed(&self) -> f32 {
        (Settings::default().get_gravity().length() * self.side).sqrt()
    }

    fn periodic(&self, height: f32) -> Settings {
        Settings::default().periodic(self.side * vec2(self.width, height))
    }

    pub fn enclose(&mut self, height: f32) {
        self.fittings.extend(enclosure(grain(), (self.side * vec2(self.width, height)).as_dvec2()));
    }

    pub fn post(&mut self, material: Body, centre: Vec2, radius: f32) {
        let shape = Shape::circle(self.side * radius);
        self.fittings.push(Body { shape, position: self.side * centre, ..material.fixed() });
    }

    pub fn block(&mut self, material: Body, centre: Vec2, size: Vec2) {
        let shape = Shape::rect(self.side * size.x, self.side * size.y);
        self.fittings.push(Body { shape, position: self.side * centre, ..material });
    }

    /// Two slippery slopes, from the stage's edges down to its middle.
    fn funnel(&mut self, neck: Vec2, rim: f32) -> Result<()> {
        let (middle, radius) = (0.5 * self.width, self.side * SLOPE_RADIUS);
        for hand in [-1.0, 1.0] {
            let ends = [vec2(middle + hand * neck.x, neck.y), vec2(middle + hand * middle, rim)];
            let circle = Body::circle(radius).friction(0.0).fixed();
            fill::line(&mut self.fittings, circle, ends.map(|end| self.side * end), 0.5 * radius)?;
        }
        self.funnel = Some((neck, rim));
        Ok(())
    }

    /// Whether a disc here would be inside the funnel, if there is one, and clear of the paddles.
    fn has_room_at(&self, position: Vec2) -> bool {
        let (place, middle) = (position / self.side, 0.5 * self.width);
        let over_slope = self.funnel.is_none_or(|(neck, rim)| {
            let slope = neck.y + (rim - neck.y) * ((place.x - middle).abs() - neck.x) / (middle - neck.x);
            place.y > slope + 1.2 * (SLOPE_RADIUS + 0.5 * PITCH.x / self.side)
        });
        let touches = |body: &Body| (position - body.position).abs().cmplt(body.shape.half_extent() + 0.6).all();
        over_slope && (self.funnel.is_some() || !self.fittings.iter().any(touches))
    }

    /// Lays the discs in rows from the height `floor` up, and lets `dress` change each.
    pub fn finish(&self, settings: Settings, floor: f32, dress: impl Fn(Body) -> Body) -> Result<Scene> {
        let columns = (self.side * self.width / PITCH.x - 0.5) as usize;
        let places = (0..).map(|index| {
            let (row, column) = (index / columns, index % columns);
            vec2(0.0, self.side * floor) + PITCH * vec2(column as f32 + 0.5 * (1 + row % 2) as f32, row as f32 + 0.6)
        });
        let discs = places.filter(|&place| self.has_room_at(place)).take(self.discs).enumerate();
        self.around(discs.map(|(index, position)| {
            let shape = Shape::circle((0.4 + 0.2 * scatter(index)) as f32);
            dress(Body { shape, position, ..grain().density(1.0) })
        }))
        .map(|scene| Scene { settings, ..scene })
    }

    /// The scene of these discs, and the fittings after them.
    pub fn around(&self, discs: impl Iterator<Item = Body>) -> Result<Scene> {
        check_room(self.fittings.len(), self.discs as u64)?;
        Ok(Scene { bodies: discs.chain(self.fittings.iter().copied()).collect(), ..Scene::default() })
    }
}

#[cfg(test)]
mod tests {
    use crate::scene::{Scene, Simulation};
    use crate::{Backend, Kind, World};

    #[test]
    fn scenes_have_their_discs_and_start_with_no_overlap() {
        for name in [
            "hopper",
            "galton",
            "mixer",
            "layers",
            "boulder",
            "bridge",
            "net",
            "blobs",
            "shatter",
            "pyramid",
            "dominoes",
            "avalanche",
            "ragdolls",
            "car",
            "tumbler",
            "drum",
        ] {
            for discs in [1, 2_001, 20_000] {
                let scene = Scene::builtin(name, Some(discs)).unwrap();
                assert!(scene.bodies()[..discs].iter().all(|body| body.get_kind() == Kind::Dynamic));
                let mut simulation = Simulation::new(&scene, World::builder().backend(Backend::Cpu)).unwrap();
                simulation.step_by(1).unwrap();
                let deepest = simulation.contacts().unwrap().iter().map(|contact| contact.depth).fold(0.0, f32::max);
                assert!(deepest < 0.01, "{name} with {discs} discs overlaps by {deepest}");
            }
        }
    }
}
