//! Tells a tool's strokes from the pinches that move the camera.
//!
//! It reads every event, since a slow frame can hold a whole stroke. egui's own `multi_touch` drops the motion of a
//! frame in which a finger lands or lifts, and sees no pinch in a browser, where each finger is a device to winit.

use std::collections::BTreeMap;

use egui::{Event, PointerButton, Pos2, TouchId, TouchPhase, Vec2};

/// Seconds for which one finger waits for a second before the tool acts: at rest, and once it has moved.
const RESTING_WAIT: f64 = 0.5;
const MOVING_WAIT: f64 = 0.1;
/// How far a finger at rest wanders, in points.
const WANDER: f32 = 12.0;

#[derive(Debug, PartialEq)]
pub enum Action {
    /// The tool, which went down at `start`, has gone along `path` since the last frame. The path is never empty.
    Stroke { start: Pos2, path: Vec<Pos2> },
    /// The middle of the fingers has moved, and their spread has grown by `factor`.
    Pinch { from: Pos2, to: Pos2, factor: f32 },
}

struct Stroke {
    start: Pos2,
    path: Vec<Pos2>,
    /// When the finger landed, while it may yet be the first of two.
    undecided_since: Option<f64>,
}

#[derive(Default)]
pub struct Pointer {
    /// Those that landed on the canvas.
    fingers: BTreeMap<TouchId, Pos2>,
    stroke: Option<Stroke>,
}

impl Pointer {
    pub fn fingers(&self) -> usize {
        self.fingers.len()
    }

    pub fn is_stroking(&self) -> bool {
        self.stroke.is_some()
    }

    /// Takes one frame's events, at `now` seconds.
    pub fn read(&mut self, events: &[Event], now: f64, is_on_canvas: impl Fn(Pos2) -> bool) -> Vec<Action> {
        let mut actions = Vec::new();
        for event in events {
            actions.extend(match *event {
                Event::Touch { id, phase: TouchPhase::Start, pos, .. } if is_on_canvas(pos) => {
                    self.fingers.insert(id, pos);
                    self.stroke = (self.fingers.len() == 1).then(|| Stroke::new(pos, Some(now)));
                    None
                }
                Event::Touch { id, phase, pos, .. } if self.fingers.contains_key(&id) => self.touch(id, phase, pos),
                // The first finger comes as a mouse too.
                _ if self.fingers.is_empty() => self.mouse(event, &is_on_canvas),
                _ => None,
            });
        }
        actions.extend(self.stroke.as_mut().and_then(|stroke| stroke.progress(now)));
        actions
    }

    fn mouse(&mut self, event: &Event, is_on_canvas: impl Fn(Pos2) -> bool) -> Option<Action> {
        match *event {
            Event::PointerButton { pos, button: PointerButton::Primary, pressed: true, .. } => {
                self.stroke = is_on_canvas(pos).then(|| Stroke::new(pos, None));
            }
            Event::PointerMoved(pos) => self.stroke.as_mut()?.path.push(pos),
            Event::PointerButton { button: PointerButton::Primary, .. } | Event::WindowFocused(false) => {
                return self.stroke.take().map(Stroke::end);
            }
            _ => {}
        }
        None
    }

    fn touch(&mut self, id: TouchId, phase: TouchPhase, pos: Pos2) -> Option<Action> {
        if phase != TouchPhase::Move {
            self.fingers.remove(&id);
            return self.stroke.take().filter(|_| phase == TouchPhase::End).map(Stroke::end);
        }
        let (from, spread_before) = self.middle_and_spread();
        self.fingers.insert(id, pos);
        let (to, spread) = self.middle_and_spread();
        self.stroke.iter_mut().for_each(|stroke| stroke.path.push(pos));
        (self.fingers.len() > 1).then_some(Action::Pinch { from, to, factor: spread / spread_before })
    }

    fn middle_and_spread(&self) -> (Pos2, f32) {
        let count = self.fingers.len() as f32;
        let middle = (self.fingers.values().fold(Vec2::ZERO, |sum, finger| sum + finger.to_vec2()) / count).to_pos2();
        let spread = self.fingers.values().map(|finger| finger.distance(middle)).sum::<f32>() / count;
        (middle, spread.max(1.0))
    }
}

impl Stroke {
    fn new(start: Pos2, undecided_since: Option<f64>) -> Self {
        Self { start, path: vec![start], undecided_since }
    }

    fn progress(&mut self, now: f64) -> Option<Action> {
        let latest = *self.path.last()?;
        let wait = if latest.distance(self.start) > WANDER { MOVING_WAIT } else { RESTING_WAIT };
        self.undecided_since.take_if(|since| now - *since >= wait);
        let path = self.undecided_since.is_none().then(|| std::mem::replace(&mut self.path, vec![latest]))?;
        Some(Action::Stroke { start: self.start, path })
    }

    fn end(self) -> Action {
        Action::Stroke { start: self.start, path: self.path }
    }
}

#[cfg(test)]
mod tests {
    use egui::TouchPhase::{Cancel, End, Move, Start};
    use egui::{Modifiers, TouchDeviceId, pos2};

    use super::*;

    fn finger(id: u64, phase: TouchPhase, x: f32) -> Event {
        Event::Touch { device_id: TouchDeviceId(id), id: TouchId(id), phase, pos: pos2(x, 0.0), force: None }
    }

    fn button(phase: TouchPhase, x: f32) -> Event {
        let (button, modifiers) = (PointerButton::Primary, Modifiers::NONE);
        Event::PointerButton { pos: pos2(x, 0.0), button, pressed: phase == Start, modifiers }
    }

    fn stroke(path: &[f32]) -> Action {
        Action::Stroke { start: pos2(path[0], 0.0), path: path.iter().map(|&x| pos2(x, 0.0)).collect() }
    }

    /// The canvas is where x is positive.
    fn actions(frames: &[(f64, &[Event])]) -> Vec<Action> {
        let mut pointer = Pointer::default();
        frames.iter().flat_map(|(now, events)| pointer.read(events, *now, |pos| pos.x > 0.0)).collect()
    }

    #[test]
    fn fingers_that_land_and_lift_one_by_one_pinch_and_never_use_the_tool() {
        let seen = actions(&[
            (0.0, &[finger(1, Start, 100.0), button(Start, 100.0)]),
            (0.3, &[]),
            (2.0, &[finger(2, Start, 200.0), finger(2, Move, 300.0), finger(2, End, 300.0)]),
            (3.0, &[finger(1, Move, 150.0)]),
            (4.0, &[finger(1, End, 150.0), button(End, 150.0)]),
        ]);
        assert_eq!(seen, [Action::Pinch { from: pos2(150.0, 0.0), to: pos2(200.0, 0.0), factor: 2.0 }]);
    }

    #[test]
    fn one_finger_uses_the_tool_from_where_it_landed_when_it_taps_moves_or_stays() {
        let landing = (0.0, &[finger(1, Start, 10.0), button(Start, 10.0)][..]);
        assert_eq!(actions(&[landing, (0.05, &[finger(1, End, 10.0), button(End, 10.0)])]), [stroke(&[10.0])]);
        assert_eq!(actions(&[landing, (0.05, &[finger(1, Move, 50.0)]), (0.15, &[])]), [stroke(&[10.0, 50.0])]);
        assert_eq!(actions(&[landing, (0.6, &[])]), [stroke(&[10.0])]);
        assert_eq!(actions(&[landing, (0.05, &[finger(1, Cancel, 10.0)]), (0.6, &[])]), []);
    }

    #[test]
    fn stroke_within_one_frame_is_whole_and_one_from_the_panel_is_none() {
        let from = |x| [button(Start, x), Event::PointerMoved(pos2(90.0, 0.0)), button(End, 90.0)];
        assert_eq!(actions(&[(0.0, &from(10.0)), (1.0, &from(-10.0))]), [stroke(&[10.0, 90.0])]);
    }
}
