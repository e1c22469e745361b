//! Pixels while they are painted, and afterwards.

use glam::{UVec2, Vec3};

use crate::picture::colour::mix;
use crate::picture::{BACKGROUND, LINK, Picture, SENSOR, SENSOR_OPACITY};

/// Bodies lie side by side, so their shares of a pixel add up. Painting one over another instead would let the
/// background through the seams, and dim a crowd of bodies smaller than a pixel.
pub(super) struct Canvas {
    size: UVec2,
    pixels: Vec<Pixel>,
}

#[derive(Clone, Copy, Default)]
struct Pixel {
    /// Colours, each weighted by its share.
    ink: Vec3,
    covered: f32,
    sensed: f32,
    linked: f32,
}

impl Canvas {
    pub fn new(size: UVec2) -> Self {
        Self { size, pixels: vec![Pixel::default(); size.element_product() as usize] }
    }

    pub fn add_solid(&mut self, at: UVec2, share: f32, colour: [u8; 3]) {
        let pixel = self.pixel(at);
        pixel.ink += share * Vec3::from(colour.map(f32::from));
        pixel.covered += share;
    }

    /// Changes the colour of a share that has been added.
    pub fn repaint(&mut self, at: UVec2, share: f32, from: [u8; 3], to: [u8; 3]) {
        self.pixel(at).ink += share * (Vec3::from(to.map(f32::from)) - Vec3::from(from.map(f32::from)));
    }

    pub fn add_sensor(&mut self, at: UVec2, share: f32) {
        self.pixel(at).sensed += share;
    }

    pub fn add_link(&mut self, at: UVec2, share: f32) {
        let pixel = self.pixel(at);
        pixel.linked = pixel.linked.max(share);
    }

    pub fn finish(self) -> Picture {
        let [empty, link] = [BACKGROUND, LINK].map(|colour| Vec3::from(colour.map(f32::from)));
        let colour = |pixel: &Pixel| {
            let background = empty.lerp(link, pixel.linked);
            let solid = (pixel.ink + (1.0 - pixel.covered).max(0.0) * background) / pixel.covered.max(1.0);
            mix((solid + 0.5).to_array().map(|channel| channel as u8), SENSOR, SENSOR_OPACITY * pixel.sensed.min(1.0))
        };
        Picture { size: self.size, pixels: self.pixels.iter().map(colour).collect() }
    }

    /// The world's y runs up, and a picture's rows run down.
    fn pixel(&mut self, at: UVec2) -> &mut Pixel {
        &mut self.pixels[((self.size.y - 1 - at.y) * self.size.x + at.x) as usize]
    }
}
