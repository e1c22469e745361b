//! What shows how a body has turned: a dark spoke on a disc, and a dark rim that tells any other shape from its neighbours.

use super::camera::Camera;
use super::canvas::Canvas;
use crate::picture::BACKGROUND;
use crate::picture::colour::mix;
use crate::scene::outline;
use crate::{Body, Shape};

/// How far a mark's colour is toward the background. A film's palette has this fade of every colour.
const DARKNESS: f32 = 0.6;
/// A body of fewer pixels across has no room for a mark.
const LEAST_PIXELS: f32 = 3.0;
/// A spoke's length and width, in radii. It starts at the centre, and its corners stay inside the disc.
const SPOKE: [f32; 2] = [0.95, 0.25];
/// A rim's width, as a share of the shape's thickness, and the most pixels that it takes.
const RIM: f32 = 0.08;
const WIDEST_RIM: f32 = 1.5;

/// Marks a body that has been painted in this colour.
pub(super) fn mark(canvas: &mut Canvas, camera: &Camera, body: &Body, colour: [u8; 3]) {
    let across = 2.0 * body.shape.size();
    if camera.pixels_in(across) < LEAST_PIXELS || body.shape.is_chain() {
        return;
    }
    let dark = mix(colour, BACKGROUND, DARKNESS);
    let mut repaint = |part: &Body, rim, from, to| {
        camera.cover_inside(part, rim, |pixel, share| canvas.repaint(pixel, share, from, to))
    };
    if let Shape::Circle { radius } = body.shape {
        let [length, width] = SPOKE.map(|share| share * radius);
        let position = body.position + 0.5 * length * outline::rotation(body.orientation).as_vec2();
        repaint(&Body { position, shape: Shape::rect(length, width), ..*body }, 0.0, colour, dark);
    } else {
        repaint(body, 0.0, colour, dark);
        repaint(body, (RIM * across).min(WIDEST_RIM / camera.pixels_in(1.0)), dark, colour);
    }
}
