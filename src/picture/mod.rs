//! How a scene looks: its colours, their scales, and the part of the world to show.

mod colour;
mod framing;
mod scale;

pub use self::colour::{BACKGROUND, Colouring, KINEMATIC, SENSOR, SENSOR_OPACITY, STATIC, layer_colour, ramp};
pub use self::framing::frame;
pub use self::scale::{top_pressure, top_speed};
