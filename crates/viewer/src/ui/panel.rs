//! The side panel: the scene, the physics, the tools, the view and the readings.

use std::ops::RangeInclusive;

use egui::emath::Numeric;
use egui::{Align, Button, ComboBox, Frame, Label, Layout, Margin, RichText, Slider, SliderClamping, Ui, vec2};
use shingle::Backend;
use shingle::picture::Colouring;
use shingle::scene::Scene;

use super::{COLOURINGS, Readings, TOOLS, figures, theme};
use crate::Origin;
use crate::controls::Controls;
use crate::session::{Chore, Tool};

const WIDTH: f32 = 284.0;
const LABEL_WIDTH: f32 = 70.0;
const BODY_COUNTS: RangeInclusive<usize> = 100..=1_000_000;
/// Either way, in metres per second squared.
const MOST_GRAVITY: f32 = 30.0;

pub fn show(ui: &mut Ui, controls: &mut Controls, readings: &Readings) {
    let frame = Frame::new().fill(theme::PANEL).inner_margin(Margin::symmetric(14, 12));
    egui::Panel::left("panel").exact_size(WIDTH).resizable(false).frame(frame).show(ui, |ui| {
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().slider_width = 114.0;
            ui.label(RichText::new("Shingle").size(20.0).color(theme::TEXT));
            scene(ui, controls, readings);
            transport(ui, controls, &readings.outlook.origin);
            heading(ui, "PHYSICS");
            physics(ui, controls, readings);
            heading(ui, "MOUSE");
            mouse(ui, controls);
            heading(ui, "VIEW");
            view(ui, controls);
            sleep(ui, controls, readings);
            heading(ui, "READINGS");
            measurements(ui, readings);
        });
    });
}

fn heading(ui: &mut Ui, text: &str) {
    ui.separator();
    ui.label(RichText::new(text).size(10.5).extra_letter_spacing(1.0));
}

fn row<R>(ui: &mut Ui, label: &str, content: impl FnOnce(&mut Ui) -> R) -> R {
    let line = ui.horizontal(|ui| {
        let size = vec2(LABEL_WIDTH, ui.spacing().interact_size.y);
        ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
            ui.set_min_width(LABEL_WIDTH);
            ui.label(label);
        });
        content(ui)
    });
    line.inner
}

/// Buttons that share a row equally. Returns the value of the one that was clicked.
fn buttons<T: Copy + PartialEq>(ui: &mut Ui, choices: &[(T, &str)], chosen: Option<T>, hint: &str) -> Option<T> {
    let (count, gap) = (choices.len() as f32, 3.0);
    let size = vec2((ui.available_width() - gap * (count - 1.0)) / count, 22.0);
    let line = ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = gap;
        choices.iter().fold(None, |clicked, &(value, name)| {
            let button = ui.add_sized(size, Button::new(name).selected(chosen == Some(value))).on_hover_text(hint);
            if button.clicked() { Some(value) } else { clicked }
        })
    });
    line.inner
}

/// A slider that leaves a scene's value alone though it is out of range. Returns the value if the user changed it.
fn slider<T: Numeric>(ui: &mut Ui, label: &str, mut value: T, range: RangeInclusive<T>) -> Option<T> {
    let slider = Slider::new(&mut value, range).clamping(SliderClamping::Edits);
    let slider = if T::INTEGRAL { slider } else { slider.min_decimals(1).max_decimals(2) };
    row(ui, label, |ui| ui.add(slider)).changed().then_some(value)
}

fn scene(ui: &mut Ui, controls: &mut Controls, readings: &Readings) {
    let origin = &readings.outlook.origin;
    let current = origin.name();
    row(ui, "Scene", |ui| {
        let menu = ComboBox::from_id_salt("scene").width(ui.available_width()).height(400.0).truncate();
        menu.selected_text(&current).show_ui(ui, |ui| {
            let own = readings.first_origin;
            if !matches!(own, Origin::Builtin { .. }) && ui.selectable_label(own == origin, own.name()).clicked() {
                controls.order(Chore::Load(own.clone()));
            }
            for name in Scene::builtin_names() {
                let about = Scene::about(name).unwrap_or_default();
                if ui.selectable_label(name == current, name).on_hover_text(about).clicked() {
                    controls.load_builtin(name);
                }
            }
        });
    });
    if let Origin::Builtin { name, bodies: loaded } = origin {
        let mut bodies = controls.bodies.unwrap_or(readings.outlook.dynamic_bodies);
        let slider = Slider::new(&mut bodies, BODY_COUNTS).logarithmic(true).clamping(SliderClamping::Edits);
        let response = row(ui, "Bodies", |ui| ui.add(slider.update_while_editing(false)));
        if response.changed() {
            controls.bodies = Some(bodies);
        }
        if (response.drag_stopped() || (response.changed() && !response.dragged())) && controls.bodies != *loaded {
            controls.load_builtin(name);
        }
        ui.label(RichText::new(Scene::about(name).unwrap_or_default()).size(12.0));
    }
}

fn transport(ui: &mut Ui, controls: &mut Controls, origin: &Origin) {
    #[derive(Clone, Copy, PartialEq)]
    enum Action {
        Pause,
        Step,
        Reset,
        Save,
    }
    let pause = if controls.paused { "Play" } else { "Pause" };
    let actions = [(Action::Pause, pause), (Action::Step, "Step"), (Action::Reset, "Reset"), (Action::Save, "Save")];
    match buttons(ui, &actions, None, "Keys: space, full stop, R and S") {
        Some(Action::Pause) => controls.paused ^= true,
        Some(Action::Step) => controls.step_once(),
        Some(Action::Reset) => controls.order(Chore::Load(origin.clone())),
        Some(Action::Save) => controls.order(Chore::Save),
        None => {}
    }
}

fn physics(ui: &mut Ui, controls: &mut Controls, readings: &Readings) {
    let (backend, settings) = (readings.status.backend, &readings.status.settings);
    let chosen = buttons(ui, &[(Backend::Gpu, "GPU"), (Backend::Cpu, "CPU")], Some(backend), "Key: B");
    if let Some(other) = chosen.filter(|&chosen| chosen != backend) {
        controls.order(Chore::Switch(other));
    }

    let (tuning, sample) = (&mut controls.tuning, &readings.outlook.sample);
    let (gravity, most) =
        (tuning.gravity.unwrap_or(settings.get_gravity()), MOST_GRAVITY * settings.get_units_per_metre());
    let across = slider(ui, "Gravity x", gravity.x, -most..=most).map(|x| gravity.with_x(x));
    let down = slider(ui, "Gravity y", gravity.y, -most..=most).map(|y| gravity.with_y(y));
    tuning.gravity = across.or(down).or(tuning.gravity);
    let substeps = tuning.substeps.unwrap_or(settings.get_substeps());
    tuning.substeps = slider(ui, "Substeps", substeps, 1..=64).or(tuning.substeps);
    let friction = tuning.friction.unwrap_or(sample.get_friction());
    tuning.friction = slider(ui, "Friction", friction, 0.0..=1.5).or(tuning.friction);
    let restitution = tuning.restitution.unwrap_or(sample.get_restitution());
    tuning.restitution = slider(ui, "Restitution", restitution, 0.0..=1.0).or(tuning.restitution);
}

fn mouse(ui: &mut Ui, controls: &mut Controls) {
    controls.tool = buttons(ui, &TOOLS, Some(controls.tool), "Keys: 1 to 4").unwrap_or(controls.tool);
    ui.add_enabled_ui(controls.tool != Tool::Drag, |ui| {
        row(ui, "Brush", |ui| ui.add(Slider::new(&mut controls.brush, Controls::BRUSHES).fixed_decimals(0)));
    });
    ui.label(RichText::new("Right-drag pans, the wheel zooms, F fits.").size(12.0));
}

fn view(ui: &mut Ui, controls: &mut Controls) {
    controls.colouring = buttons(ui, &COLOURINGS, Some(controls.colouring), "Key: C").unwrap_or(controls.colouring);
    ui.add_enabled_ui(controls.colouring != Colouring::Layer, |ui| {
        let range = Slider::new(&mut controls.colour_range, 0.01..=100.0).logarithmic(true).max_decimals(2);
        row(ui, "Range", |ui| ui.add(range.suffix("×")));
    });
    row(ui, "Overlays", |ui| {
        ui.checkbox(&mut controls.shows_contacts, "Contacts").on_hover_text("Key: K");
        ui.checkbox(&mut controls.shows_sensors, "Sensors").on_hover_text("Key: O");
    });
}

fn sleep(ui: &mut Ui, controls: &mut Controls, readings: &Readings) {
    let mut sleeps = controls.tuning.sleep.unwrap_or(readings.status.settings.get_sleep());
    let checkbox = row(ui, "At rest", |ui| ui.checkbox(&mut sleeps, "Sleep"));
    if checkbox.on_hover_text("Bodies at rest stop costing time, and are dimmed").changed() {
        controls.tuning.sleep = Some(sleeps);
    }
}

fn measurements(ui: &mut Ui, readings: &Readings) {
    let status = readings.status;
    ui.spacing_mut().interact_size.y = 14.0;
    for (label, value) in [
        ("Bodies", figures::count(status.bodies as u64)),
        ("Contacts", figures::count(readings.contacts.into())),
        ("Step", figures::count(status.steps)),
        ("Step time", figures::milliseconds(status.step_time)),
        ("Frame time", figures::milliseconds(readings.frame_time)),
        ("Adapter", readings.adapter.to_owned()),
    ] {
        row(ui, label, |ui| ui.add(Label::new(RichText::new(value).color(theme::TEXT)).truncate()));
    }
    for warning in &status.warnings {
        ui.label(RichText::new(warning).size(12.0).color(theme::WARNING));
    }
}
