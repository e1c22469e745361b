//! A finished picture.

use std::io::{self, Write};

use glam::{UVec2, Vec2, uvec2};

use super::BACKGROUND;
use super::colour::mix;

/// What a [`Painter`](super::Painter) has drawn.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    pub(super) size: UVec2,
    pub(super) pixels: Vec<[u8; 3]>,
}

impl Picture {
    /// Pixels in a row.
    pub fn width(&self) -> u32 {
        self.size.x
    }

    /// Rows.
    pub fn height(&self) -> u32 {
        self.size.y
    }

    /// The sRGB pixels, row by row from the top left.
    pub fn pixels(&self) -> &[[u8; 3]] {
        &self.pixels
    }

    /// Writes the picture as a PNG file.
    pub fn write_png(&self, file: impl Write) -> io::Result<()> {
        let mut encoder = png::Encoder::new(file, self.width(), self.height());
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.pixels.as_flattened())?;
        Ok(writer.finish()?)
    }

    /// The same, with empty space at its right.
    pub(super) fn extended_to(&self, width: u32) -> Self {
        let rows = self.pixels.chunks(self.size.x as usize);
        let pixels = rows.flat_map(|row| row.iter().copied().chain(std::iter::repeat(BACKGROUND)).take(width as usize));
        Self { size: self.size.with_x(width), pixels: pixels.collect() }
    }

    /// Paints over a share of a pixel, which is counted from the bottom left.
    pub(super) fn blend(&mut self, at: UVec2, colour: [u8; 3], share: f32) {
        let pixel = &mut self.pixels[((self.size.y - 1 - at.y) * self.size.x + at.x) as usize];
        *pixel = mix(*pixel, colour, share.clamp(0.0, 1.0));
    }

    /// Blends each pixel between two corners with the colour and the share at its middle.
    pub(super) fn blend_within(&mut self, corners: [Vec2; 2], ink: impl Fn(Vec2) -> ([u8; 3], f32)) {
        let [low, high] = corners.map(|corner| corner.round().as_uvec2().min(self.size));
        for at in (low.y..high.y).flat_map(|y| (low.x..high.x).map(move |x| uvec2(x, y))) {
            let (colour, share) = ink(at.as_vec2() + 0.5);
            self.blend(at, colour, share);
        }
    }
}
