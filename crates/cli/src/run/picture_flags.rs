//! The flags that say how pictures look.

use std::str::FromStr;

use clap::{Args, ValueEnum};

use super::flags::Numbers;

#[derive(Args)]
#[command(next_help_heading = "Pictures")]
pub struct Look {
    /// What the colours show [default: a built-in scene's own choice, or speed]
    #[arg(long, alias = "color", value_enum, ignore_case = true, requires = "drawn")]
    pub colour: Option<ColouringName>,
    /// Draw force chains over dimmed grains, with width and colour by normal force
    #[arg(long, requires = "drawn", conflicts_with = "colour")]
    pub chains: bool,
    /// Show a colour bar
    #[arg(long, alias = "color-bar", requires = "drawn")]
    pub colour_bar: bool,
    /// The speeds, pressures or forces at the ends of the colour bar, which this also shows [default: from the scene]
    #[arg(long, alias = "color-range", value_name = "LOW,HIGH", value_parser = numbers::<f32, 2>)]
    #[arg(allow_hyphen_values = true, requires = "drawn")]
    pub colour_range: Option<[f32; 2]>,
    /// Size in pixels [default: the scene's shape, within 960,720]
    #[arg(long, value_name = "W,H", value_parser = numbers::<u32, 2>, requires = "drawn")]
    pub size: Option<[u32; 2]>,
    /// Opposite corners of the part of the world to show [default: the moving bodies and what is around them]
    #[arg(long, value_name = "X,Y[,Z],X,Y[,Z]", value_parser = corners, allow_hyphen_values = true)]
    #[arg(requires = "drawn")]
    pub region: Option<Numbers>,
    /// In 3D, the direction from the scene to the camera [default: 0.5,0.45,1]
    #[arg(long, value_name = "X,Y,Z", value_parser = numbers::<f32, 3>, allow_hyphen_values = true, requires = "drawn")]
    pub camera: Option<[f32; 3]>,
    /// In 3D, hide all on the camera's side of a plane, such as z=0
    #[arg(long, value_name = "AXIS=PLACE", value_parser = plane, requires = "drawn")]
    pub cut: Option<(usize, f32)>,
}

impl Look {
    pub fn has_bar(&self) -> bool {
        self.colour_bar || self.colour_range.is_some()
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub enum ColouringName {
    Speed,
    Pressure,
    Layer,
}

pub(super) fn corners(text: &str) -> Result<Numbers, &'static str> {
    let corners = numbers::<f32, 4>(text).map(Numbers::from).or_else(|_| numbers::<f32, 6>(text).map(Numbers::from));
    corners.map_err(|_| "give 4 numbers with commas between them, or 6 in 3D")
}

/// An axis, by its number, and a place along it.
fn plane(text: &str) -> Result<(usize, f32), &'static str> {
    let read = |(axis, place): (&str, &str)| {
        let axis = ["x", "y", "z"].iter().position(|name| axis.trim().eq_ignore_ascii_case(name))?;
        Some((axis, place.trim().parse().ok().filter(|place: &f32| place.is_finite())?))
    };
    text.split_once('=').and_then(read).ok_or("give an axis and a place along it, such as z=0")
}

/// Takes `x` for a comma too, as in 1280x720.
pub(super) fn numbers<T: FromStr, const COUNT: usize>(text: &str) -> Result<[T; COUNT], String> {
    let numbers: Option<Vec<T>> = text.split([',', 'x']).map(|number| number.trim().parse().ok()).collect();
    numbers.and_then(|numbers| numbers.try_into().ok()).ok_or(format!("give {COUNT} numbers with commas between them"))
}
