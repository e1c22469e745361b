//! How a scene asks to be shown.

/// What the colour of a dynamic body shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Colouring {
    /// Its speed, on a ramp of colours.
    #[default]
    Speed,
    /// Its summed normal contact impulse over the step's length and its perimeter, on the same ramp.
    Pressure,
    /// The lowest of its layers.
    Layer,
}
