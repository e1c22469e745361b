//! Animated GIF files.

use std::borrow::Cow;
use std::io::{self, Write};

use super::colour::{LAYERS, mix};
use super::{BACKGROUND, Colouring, KINEMATIC, Picture, SENSOR, SENSOR_OPACITY, STATIC, ramp};

/// A GIF counts time in hundredths of a second.
const TICKS_PER_SECOND: f64 = 100.0;
/// Browsers show a shorter frame for a tenth of a second.
const LEAST_TICKS: f64 = 2.0;
/// Steps of the ramp, and of a colour's fade into the background. More would only make the file larger.
const RAMP_STEPS: u8 = if cfg!(dim3) { 16 } else { 24 };
/// In 3D the fades are also the shades of a lit surface.
const FADE_STEPS: u8 = if cfg!(dim3) { 12 } else { 5 };
/// Colours that agree in this many high bits of each channel share a place in the palette.
const CHANNEL_BITS: u32 = 6;
/// The palette's first place is transparent, for the pixels that a frame leaves as they were.
const UNCHANGED: u8 = 0;

/// A GIF that loops. Frames are written as they come, so a long film takes no more memory than a short one.
pub struct Film<W: Write> {
    encoder: gif::Encoder<W>,
    size: (u16, u16),
    palette: Palette,
    shown: Vec<u8>,
    /// Ticks that rounding has taken from the frames so far.
    ticks_owed: f64,
}

impl<W: Write> Film<W> {
    /// Starts a film of this size in pixels, whose palette suits pictures of this colouring.
    pub fn new(file: W, width: u32, height: u32, colouring: Colouring) -> io::Result<Self> {
        let side = |side| u16::try_from(side).map_err(|_| io::Error::other("a GIF is at most 65,535 pixels each way"));
        let (size, palette) = ((side(width)?, side(height)?), Palette::new(colouring));
        let mut encoder = gif::Encoder::new(file, size.0, size.1, palette.colours.as_flattened()).map_err(to_io)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(to_io)?;
        Ok(Self { encoder, size, palette, shown: Vec::new(), ticks_owed: 0.0 })
    }

    /// Shows a picture of the film's size for this many seconds, or for a fiftieth of one if that is longer.
    pub fn add(&mut self, picture: &Picture, seconds: f64) -> io::Result<()> {
        let (width, height) = self.size;
        if (picture.width(), picture.height()) != (width.into(), height.into()) {
            return Err(io::Error::other(format!("every picture of this film must be {width} by {height} pixels")));
        }
        self.shown.resize(picture.pixels().len(), UNCHANGED);
        let changes = picture.pixels().iter().zip(&mut self.shown).map(|(&colour, shown)| {
            let place = self.palette.place_of(colour);
            if std::mem::replace(shown, place) == place { UNCHANGED } else { place }
        });
        let ticks = (seconds * TICKS_PER_SECOND + self.ticks_owed).max(LEAST_TICKS);
        self.ticks_owed = ticks - ticks.round();
        let frame = gif::Frame {
            width,
            height,
            buffer: Cow::Owned(changes.collect()),
            delay: ticks.round() as u16,
            transparent: Some(UNCHANGED),
            dispose: gif::DisposalMethod::Keep,
            ..gif::Frame::default()
        };
        self.encoder.write_frame(&frame).map_err(to_io)
    }

    /// Ends the film, and gives the file back.
    pub fn finish(self) -> io::Result<W> {
        self.encoder.into_inner().map_err(to_io)
    }
}

fn to_io(error: gif::EncodingError) -> io::Error {
    match error {
        gif::EncodingError::Io(error) => error,
        other => io::Error::other(other),
    }
}

/// The colours that a painter can make are known beforehand, so one palette serves every frame and nothing flickers.
struct Palette {
    colours: Vec<[u8; 3]>,
    /// The nearest place to each coarse colour that has been seen.
    nearest: Vec<Option<u8>>,
}

impl Palette {
    fn new(colouring: Colouring) -> Self {
        let mut inks: Vec<[u8; 3]> = match colouring {
            Colouring::Speed | Colouring::Pressure => {
                (0..RAMP_STEPS).map(|step| ramp(f32::from(step) / f32::from(RAMP_STEPS - 1))).collect()
            }
            // Each layer alone, and behind a see-through surface.
            Colouring::Layer if cfg!(dim3) => {
                LAYERS.into_iter().flat_map(|ink| [ink, mix(ink, KINEMATIC, 0.25)]).collect()
            }
            // Each layer alone, and where it crosses another.
            Colouring::Layer => (0..LAYERS.len())
                .flat_map(|first| LAYERS[first..].iter().map(move |&second| mix(LAYERS[first], second, 0.5)))
                .collect(),
        };
        inks.extend([STATIC, KINEMATIC]);
        let fades = (1..=FADE_STEPS).map(|step| f32::from(step) / f32::from(FADE_STEPS));
        let faded = fades.flat_map(|share| inks.iter().map(move |&ink| mix(BACKGROUND, ink, share)));
        let sensed = inks.iter().chain([&BACKGROUND]).map(|&ink| mix(ink, SENSOR, SENSOR_OPACITY));
        let colours = [BACKGROUND; 2].into_iter().chain(faded).chain(sensed).collect();
        Self { colours, nearest: vec![None; 1 << (3 * CHANNEL_BITS)] }
    }

    fn place_of(&mut self, colour: [u8; 3]) -> u8 {
        let key =
            colour.iter().fold(0, |key, channel| key << CHANNEL_BITS | usize::from(channel >> (8 - CHANNEL_BITS)));
        *self.nearest[key].get_or_insert_with(|| {
            let distance =
                |other: &[u8; 3]| (0..3).map(|at| u32::from(colour[at].abs_diff(other[at])).pow(2)).sum::<u32>();
            let opaque = (0..=u8::MAX).zip(&self.colours).filter(|(place, _)| *place != UNCHANGED);
            opaque.min_by_key(|(_, other)| distance(other)).map_or(UNCHANGED, |(place, _)| place)
        })
    }
}

#[cfg(all(test, dim2))]
mod tests {
    use super::*;
    use crate::picture::Painter;
    use crate::{Body, Settings};

    #[test]
    fn film_keeps_real_time_and_its_frames_add_up_to_the_last_picture() {
        let block = |x| Body::rect(1.0, 1.0).at(x, 0.5).kinematic();
        let painter = Painter::new(&[], &Settings::default()).size(6, 1).unwrap();
        let painter = painter.region(glam::Vec2::ZERO, glam::vec2(6.0, 1.0)).unwrap();
        let pictures = [0.5, 1.5, 2.5, 3.5, 4.5, 5.5].map(|x| painter.paint(&[(0, block(x))], &[]));
        let mut film = Film::new(Vec::new(), 6, 1, Colouring::Layer).unwrap();
        pictures.iter().for_each(|picture| film.add(picture, 1.0 / 30.0).unwrap());

        let file = film.finish().unwrap();
        let mut decoder = gif::Decoder::new(file.as_slice()).unwrap();
        let palette = decoder.global_palette().unwrap().as_chunks::<3>().0.to_vec();
        let (mut screen, mut ticks) = ([[0; 3]; 6], 0);
        while let Some(frame) = decoder.read_next_frame().unwrap() {
            let opaque = frame.buffer.iter().zip(&mut screen).filter(|(place, _)| Some(**place) != frame.transparent);
            opaque.for_each(|(&place, pixel)| *pixel = palette[usize::from(place)]);
            ticks += frame.delay;
        }
        assert_eq!((screen.as_slice(), ticks), (pictures[5].pixels(), 20));
    }
}
