//! A finished picture.

use std::io::{self, Write};

use glam::UVec2;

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
}
