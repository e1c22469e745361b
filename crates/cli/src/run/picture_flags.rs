//! The flags that say how pictures look.

use std::str::FromStr;

use anyhow::Result;
use clap::{Args, ValueEnum};
use shingle::glam::vec2;
use shingle::picture::{Colouring, Painter};
use shingle::{Body, Settings};

#[derive(Args)]
#[command(next_help_heading = "Pictures")]
pub struct Look {
    /// What the colours show [default: a built-in scene's own choice, or speed]
    #[arg(long, alias = "color", value_enum, ignore_case = true, requires = "drawn")]
    colour: Option<ColouringName>,
    /// Size in pixels [default: the scene's shape, within 960,720]
    #[arg(long, value_name = "W,H", value_parser = numbers::<u32, 2>, requires = "drawn")]
    size: Option<[u32; 2]>,
    /// Opposite corners of the part of the world to show [default: the moving bodies and what is around them]
    #[arg(long, value_name = "X,Y,X,Y", value_parser = numbers::<f32, 4>, allow_hyphen_values = true)]
    #[arg(requires = "drawn")]
    region: Option<[f32; 4]>,
}

#[derive(Clone, Copy, ValueEnum)]
enum ColouringName {
    Speed,
    Pressure,
    Layer,
}

impl Look {
    pub fn colouring(&self) -> Option<Colouring> {
        self.colour.map(|name| match name {
            ColouringName::Speed => Colouring::Speed,
            ColouringName::Pressure => Colouring::Pressure,
            ColouringName::Layer => Colouring::Layer,
        })
    }

    /// A painter for these bodies, with the size and region that were asked for.
    pub fn painter(&self, bodies: &[(u64, Body)], settings: &Settings) -> Result<Painter> {
        let mut painter = Painter::new(&bodies.iter().map(|(_, body)| *body).collect::<Vec<_>>(), settings);
        if let Some([width, height]) = self.size {
            painter = painter.size(width, height)?;
        }
        if let Some([left, bottom, right, top]) = self.region {
            painter = painter.region(vec2(left, bottom), vec2(right, top))?;
        }
        Ok(painter)
    }
}

/// Takes `x` for a comma too, as in 1280x720.
fn numbers<T: FromStr, const COUNT: usize>(text: &str) -> Result<[T; COUNT], String> {
    let numbers: Option<Vec<T>> = text.split([',', 'x']).map(|number| number.trim().parse().ok()).collect();
    numbers.and_then(|numbers| numbers.try_into().ok()).ok_or(format!("give {COUNT} numbers with commas between them"))
}
