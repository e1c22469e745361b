//! A stroke font with just the characters that a colour bar needs.

use glam::{Vec2, vec2};

use super::{KINEMATIC, Picture};

/// Each character's strokes, between commas. A point is two hex digits, x and y. Two points make a line, and more a curve
/// from the first to the last that the others pull on.
const GLYPHS: [(char, &str); 25] = [
    ('0', "09 0f 8f 83 03 09"),
    ('1', "1c 5f, 5f 53"),
    ('2', "0c 1f 8f 8a 37 03, 03 83"),
    ('3', "0d 1f 7f 79 39, 39 89 83 13 05"),
    ('4', "63 6f, 6f 06, 06 86"),
    ('5', "7f 1f, 1f 19, 19 3b 8a 83 13 05"),
    ('6', "7e 5f 0f 03 83 8a 1a 07"),
    ('7', "0f 8f, 8f 33"),
    ('8', "49 19 1f 7f 79 49, 49 09 03 83 89 49"),
    ('9', "14 33 83 8f 0f 08 78 8b"),
    ('.', "03 04"),
    ('-', "08 58"),
    ('a', "1a 2b 7b 77, 77 73, 78 08 03 53 76"),
    ('c', "7a 6b 0b 03 63 74"),
    ('d', "7f 73, 77 7b 0b 03 73 77"),
    ('e', "07 77, 77 7b 0b 03 63 74"),
    ('f', "5f 2f 2c, 2c 23, 0b 5b"),
    ('l', "0f 03"),
    ('m', "0b 03, 08 1b 5b 58, 58 53, 58 6b ab a8, a8 a3"),
    ('n', "0b 03, 08 1b 7b 77, 77 73"),
    ('o', "07 0b 7b 73 03 07"),
    ('p', "0b 00, 07 0b 7b 73 03 07"),
    ('r', "0b 03, 07 1b 5b"),
    ('s', "6a 5b 0b 08 76 73 13 04"),
    ('u', "0b 07, 07 03 63 76, 7b 73"),
];
/// In the glyphs' units: the middle and the height of a digit, the gap after a character, and the pen's width.
const MIDDLE: f32 = 9.0;
const DIGIT_HEIGHT: f32 = 12.0;
const GAP: f32 = 3.4;
const PEN: f32 = 1.4;
/// Straight pieces in each bend of a curve.
const PIECES: u8 = 4;

/// A line of text as straight strokes, in pixels from the middle of its left end.
pub(super) struct Lettering {
    strokes: Vec<[Vec2; 2]>,
    pen: f32,
    pub width: f32,
}

impl Lettering {
    /// A character that the font lacks is a space.
    pub fn new(text: &str, digit_height: f32) -> Self {
        let (scale, mut strokes, mut left) = (digit_height / DIGIT_HEIGHT, Vec::new(), 0.0);
        for character in text.chars() {
            let glyph = GLYPHS.iter().filter(|(known, _)| *known == character);
            let paths: Vec<Vec<Vec2>> = glyph.flat_map(|(_, strokes)| strokes.split(',').map(path)).collect();
            let placed = |point: Vec2| scale * (point + vec2(left, -MIDDLE));
            strokes.extend(paths.iter().flat_map(|path| path.windows(2)).map(|ends| [ends[0], ends[1]].map(placed)));
            left += paths.iter().flatten().map(|point| point.x).reduce(f32::max).unwrap_or(GAP) + GAP;
        }
        Self { strokes, pen: (scale * PEN).max(1.0), width: scale * (left - GAP) }
    }

    /// Writes from a point of the picture, along a unit vector.
    pub fn write(&self, picture: &mut Picture, start: Vec2, direction: Vec2) {
        let strokes: Vec<_> = self.strokes.iter().map(|ends| ends.map(|end| start + direction.rotate(end))).collect();
        let (low, high) = strokes.iter().flatten().fold((start, start), |(low, high), &at| (low.min(at), high.max(at)));
        picture.blend_within([low - self.pen, high + self.pen], |point| {
            let nearest = strokes.iter().map(|&ends| distance(point, ends)).fold(f32::MAX, f32::min);
            (KINEMATIC, 0.5 * self.pen + 0.5 - nearest)
        });
    }
}

/// A quadratic B-spline that reaches its first and last points.
fn path(stroke: &str) -> Vec<Vec2> {
    let numbers = stroke.split_whitespace().filter_map(|point| u8::from_str_radix(point, 16).ok());
    let points: Vec<Vec2> = numbers.map(|point| vec2((point >> 4).into(), (point & 15).into())).collect();
    let mut path = vec![points[0]];
    for (place, three) in points.windows(3).enumerate() {
        let from = path[path.len() - 1];
        let to = if place + 3 == points.len() { three[2] } else { three[1].midpoint(three[2]) };
        let shares = (1..=PIECES).map(|piece| f32::from(piece) / f32::from(PIECES));
        path.extend(shares.map(|share| from.lerp(three[1], share).lerp(three[1].lerp(to, share), share)));
    }
    if let [_, end] = points[..] {
        path.push(end);
    }
    path
}

fn distance(point: Vec2, [start, end]: [Vec2; 2]) -> f32 {
    let share = (point - start).dot(end - start) / start.distance_squared(end).max(f32::MIN_POSITIVE);
    point.distance(start.lerp(end, share.clamp(0.0, 1.0)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_character_of_a_bar_has_strokes() {
        for character in "0123456789.-speedpressurenormalforce".chars() {
            assert!(!Lettering::new(&character.to_string(), 12.0).strokes.is_empty(), "{character}");
        }
    }
}
