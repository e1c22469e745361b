//! The keyboard.

use egui::{Key, Modifiers, Ui, vec2};
use shingle::Backend;
use shingle::scene::Scene;

use super::{COLOURINGS, Readings, TOOLS};
use crate::IN_BROWSER;
use crate::controls::Controls;
use crate::session::Chore;

/// What one press does: points of panning, and a factor of zoom or brush size.
const PAN: f32 = 60.0;
const GROWTH: f32 = 1.25;
/// A held key orbits as a drag of this many points a second does.
#[cfg(dim3)]
const ORBIT_SPEED: f32 = 200.0;

pub fn read(ui: &Ui, controls: &mut Controls, readings: &Readings) {
    if ui.ctx().text_edit_focused() {
        return;
    }
    let [back, forth] = [Key::A, Key::D].map(|key| ui.input(|input| input.key_down(key) && input.modifiers.is_none()));
    // A scene's own motors run until the user first drives.
    #[cfg(dim2)]
    if back || forth || controls.tuning.throttle.is_some() {
        controls.tuning.throttle = Some(f32::from(forth) - f32::from(back));
    }
    #[cfg(dim3)]
    if back != forth {
        let points = ORBIT_SPEED * ui.input(|input| input.stable_dt);
        controls.camera.sight.orbit(vec2(if back { points } else { -points }, 0.0));
        ui.ctx().request_repaint();
    }
    // A control that Tab has reached is worked with these, until Escape or a click leaves it.
    let has_focus = ui.memory(|memory| memory.focused().is_some());
    let is_the_controls =
        |key| has_focus && matches!(key, Key::Space | Key::ArrowLeft | Key::ArrowRight | Key::ArrowUp | Key::ArrowDown);
    // A key that is used here is taken away, so that a focused widget does not act on it too.
    ui.input_mut(|input| {
        input.events.retain(|event| match *event {
            egui::Event::Key { key, pressed: true, modifiers, .. } if modifiers.matches_logically(Modifiers::NONE) => {
                is_the_controls(key) || press(key, controls, readings).is_none()
            }
            _ => true,
        });
    });
}

/// `None` for a key that means nothing.
fn press(key: Key, controls: &mut Controls, readings: &Readings) -> Option<()> {
    let middle = controls.camera.canvas.center();
    match key {
        Key::Space => controls.paused ^= true,
        Key::Period => controls.step_once(),
        Key::R => controls.order(Chore::Load(readings.outlook.origin.clone())),
        Key::S => controls.order(Chore::Save),
        Key::B if readings.status.backend == Backend::Gpu => controls.order(Chore::Switch(Backend::Cpu)),
        Key::B => controls.order(Chore::Switch(Backend::Gpu)),
        Key::N => {
            let current = readings.outlook.origin.name();
            let next = Scene::builtin_names().skip_while(|name| *name != current).nth(1);
            controls.load_builtin(next.or(Scene::builtin_names().next())?);
        }
        Key::Num1 => controls.tool = TOOLS[0].0,
        Key::Num2 => controls.tool = TOOLS[1].0,
        Key::Num3 => controls.tool = TOOLS[2].0,
        Key::Num4 => controls.tool = TOOLS[3].0,
        #[cfg(dim3)]
        Key::Num5 => controls.tool = TOOLS[4].0,
        #[cfg(dim3)]
        Key::X => {
            controls.camera.cut_across(controls.camera.sight.cut.map_or(Some(2), |(axis, _)| axis.checked_sub(1)))
        }
        Key::OpenBracket => controls.brush = (controls.brush / GROWTH).max(*Controls::BRUSHES.start()),
        Key::CloseBracket => controls.brush = (controls.brush * GROWTH).min(*Controls::BRUSHES.end()),
        Key::C => {
            let current = COLOURINGS.iter().position(|(colouring, _)| *colouring == controls.colouring)?;
            controls.colouring = COLOURINGS[(current + 1) % COLOURINGS.len()].0;
        }
        Key::T => controls.tuning.rotation = Some(!controls.tuning.turns(&readings.status.settings)),
        Key::K => controls.shows_contacts ^= true,
        Key::O => controls.shows_sensors ^= true,
        Key::H => controls.shows_panel ^= true,
        Key::F => controls.order(Chore::Fit),
        Key::Plus | Key::Equals => controls.camera.zoom(GROWTH, middle),
        Key::Minus => controls.camera.zoom(1.0 / GROWTH, middle),
        Key::ArrowLeft => controls.camera.pan(vec2(PAN, 0.0)),
        Key::ArrowRight => controls.camera.pan(vec2(-PAN, 0.0)),
        Key::ArrowUp => controls.camera.pan(vec2(0.0, PAN)),
        Key::ArrowDown => controls.camera.pan(vec2(0.0, -PAN)),
        Key::Q if !IN_BROWSER => controls.quitting = true,
        _ => return None,
    }
    Some(())
}
