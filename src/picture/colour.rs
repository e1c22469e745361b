//! The colours of a picture, as sRGB on a dark background.

use glam::Vec3;

/// Empty space.
pub const BACKGROUND: [u8; 3] = [14, 17, 26];
/// Static bodies.
pub const STATIC: [u8; 3] = [84, 93, 112];
/// Kinematic bodies.
pub const KINEMATIC: [u8; 3] = [226, 232, 240];
/// Links, which are drawn under the bodies.
// A fade of `KINEMATIC`, so a film's palette has it.
pub const LINK: [u8; 3] = [141, 146, 154];
/// Grains behind their force chains. It is a fade of `STATIC`, so a film's palette has it.
pub(super) const DIMMED: [u8; 3] = [42, 47, 60];
/// Sensors, which are drawn over the other bodies with [`SENSOR_OPACITY`].
pub const SENSOR: [u8; 3] = [74, 222, 160];
/// How much of what is behind it a sensor hides.
pub const SENSOR_OPACITY: f32 = 0.25;

/// Blue through rose to pale gold. Lightness rises all the way, so the order survives grey print and colour blindness.
const RAMP: [[u8; 3]; 7] =
    [[52, 88, 190], [110, 92, 214], [176, 90, 200], [232, 98, 150], [252, 136, 96], [254, 190, 84], [253, 244, 170]];

pub(super) const LAYERS: [[u8; 3]; 8] = [
    [64, 170, 240],
    [255, 150, 60],
    [90, 210, 140],
    [240, 100, 150],
    [170, 130, 250],
    [245, 220, 90],
    [70, 215, 215],
    [235, 85, 75],
];

/// The colour of a speed or pressure that is the share `t` of its scale. Beyond 0 and 1 it is that of the end.
pub fn ramp(t: f32) -> [u8; 3] {
    let place = if t > 0.0 { t.min(1.0) * (RAMP.len() - 1) as f32 } else { 0.0 };
    let below = (place as usize).min(RAMP.len() - 2);
    mix(RAMP[below], RAMP[below + 1], place - below as f32)
}

/// The colour of the lowest of these layers. Eight colours repeat.
pub fn layer_colour(layer_bits: u32) -> [u8; 3] {
    LAYERS[layer_bits.trailing_zeros() as usize % LAYERS.len()]
}

pub(super) fn mix(from: [u8; 3], to: [u8; 3], share: f32) -> [u8; 3] {
    let [from, to] = [from, to].map(|colour| Vec3::from(colour.map(f32::from)));
    (from.lerp(to, share) + 0.5).to_array().map(|channel| channel as u8)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ramp_starts_clear_of_the_background_and_only_gets_lighter() {
        let luma = |colour: [u8; 3]| Vec3::from(colour.map(f32::from)).dot(Vec3::new(0.2126, 0.7152, 0.0722));
        assert!(luma(ramp(0.0)) > luma(BACKGROUND) + 60.0);
        assert!((0..=20).map(|step| luma(ramp(step as f32 / 20.0))).is_sorted());
        assert_eq!([ramp(-1.0), ramp(f32::NAN), ramp(f32::INFINITY)], [RAMP[0], RAMP[0], RAMP[6]]);
    }
}
