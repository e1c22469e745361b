//! Draws a 2D world, by the share of each pixel that a body covers.

mod camera;
mod canvas;
mod marks;

use glam::{DVec2, UVec2, Vec2};

use self::camera::Camera;
use self::canvas::Canvas;
use self::marks::mark;
use super::chains::Chains;
use super::{Picture, ramp};
use crate::{Body, Kind, Settings};

#[derive(Clone, Debug)]
pub(super) struct View {
    period: Vec2,
    rotation: bool,
}

impl View {
    pub fn new(settings: &Settings) -> Self {
        Self { period: settings.get_periodic(), rotation: settings.get_rotation() }
    }

    /// The width and height that a region takes in a picture, in the world's units.
    pub fn outline_of(&self, (low, high): (Vec2, Vec2)) -> DVec2 {
        (high - low).as_dvec2()
    }

    pub fn draw<'a>(
        &self,
        region: (Vec2, Vec2),
        size: UVec2,
        bodies: impl Iterator<Item = (&'a Body, [u8; 3])>,
        segments: &[[Vec2; 2]],
        chains: Option<Chains<'_>>,
    ) -> Picture {
        let (camera, mut canvas) = (Camera::new(region, size, self.period), Canvas::new(size));
        for &ends in segments {
            camera.trace(ends, |pixel, share| canvas.add_link(pixel, share));
        }
        for (body, colour) in bodies {
            if body.is_sensor() {
                camera.cover(body, |pixel, share| canvas.add_sensor(pixel, share));
            } else {
                camera.cover(body, |pixel, share| canvas.add_solid(pixel, share, colour));
                if self.is_marked(body) && (chains.is_none() || body.is_wall()) {
                    mark(&mut canvas, &camera, body, colour);
                }
            }
        }
        let mut picture = canvas.finish();
        chains.iter().for_each(|chains| draw_chains(&mut picture, &camera, chains));
        picture
    }

    /// A body that can turn is marked, and so is one that is driven round.
    fn is_marked(&self, body: &Body) -> bool {
        match body.get_kind() {
            Kind::Dynamic => self.rotation,
            Kind::Kinematic => body.omega != 0.0,
            Kind::Static => false,
        }
    }
}

fn draw_chains(picture: &mut Picture, camera: &Camera, chains: &Chains<'_>) {
    let pixels_per_unit = camera.pixels_in(1.0);
    for ([start, end], strength) in chains.lines() {
        let (width, colour) = (strength * chains.widest(pixels_per_unit), ramp(strength));
        let line = Body::capsule(0.5 * width / pixels_per_unit, start.distance(end)).angle((end - start).to_angle());
        // However thin, a capsule covers some of the pixels along it, so a line under a pixel wide fades instead.
        let blend = |pixel, share: f32| picture.blend(pixel, colour, share * width.min(1.0));
        camera.cover(&Body { position: start.midpoint(end), ..line }, blend);
    }
}
