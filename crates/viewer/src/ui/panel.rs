//! The panel: the scene, the physics, the tools, the view and the readings.

use std::ops::RangeInclusive;

use egui::emath::Numeric;
use egui::{ComboBox, Frame, Label, Margin, RichText, Ui};
use shingle::Backend;
use shingle::picture::Colouring;
use shingle::scene::Scene;

use super::layout::Layout;
use super::widgets::{LABEL_WIDTH, buttons, row, slider};
use super::{COLOURINGS, Readings, TOOLS, figures, focus, theme};
use crate::Origin;
use crate::controls::Controls;
use crate::session::{Chore, is_rigid};

const WIDTH: f32 = 284.0;
/// The share of a narrow window's height that the panel takes.
const SHEET: f32 = 0.5;
/// A slider's number, and the gaps in its row.
const NUMBER_WIDTH: f32 = 72.0;
/// A compiler's message can run to pages.
const MOST_QUOTED: usize = 400;
const BODY_COUNTS: RangeInclusive<usize> = 100..=1_000_000;
/// Either way, in metres per second squared.
const MOST_GRAVITY: f32 = 30.0;

pub fn show(ui: &mut Ui, layout: Layout, controls: &mut Controls, readings: &Readings) {
    let panel = match layout {
        Layout::Narrow => egui::Panel::bottom("sheet").exact_size(SHEET * ui.available_height()),
        Layout::Roomy | Layout::Low => egui::Panel::left("panel").exact_size(WIDTH),
    };
    let frame = Frame::new().fill(theme::PANEL).inner_margin(Margin::symmetric(14, 12));
    panel.resizable(false).frame(frame).show(ui, |ui| {
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().slider_width = ui.available_width() - LABEL_WIDTH - NUMBER_WIDTH;
            // Elsewhere the toolbar stays, with these buttons on it.
            if layout == Layout::Roomy {
                title(ui, controls);
            }
            scene(ui, controls, readings);
            transport(ui, controls, &readings.outlook.origin);
            heading(ui, "PHYSICS");
            physics(ui, controls, readings);
            switches(ui, controls, readings);
            warnings(ui, readings);
            heading(ui, "TOOL");
            tool(ui, controls);
            heading(ui, "VIEW");
            view(ui, controls);
            heading(ui, "READINGS");
            measurements(ui, readings);
            focus::reveal(ui);
        });
    });
}

fn title(ui: &mut Ui, controls: &mut Controls) {
    ui.columns_const(|[name, actions]| {
        name.label(RichText::new("Shingle").size(20.0).color(theme::TEXT));
        match buttons(actions, &["Fit", "Hide"].map(|name| (name, name)), |_| false, "Keys: F and H") {
            Some("Fit") => controls.order(Chore::Fit),
            Some(_) => controls.shows_panel = false,
            None => {}
        }
    });
}

fn heading(ui: &mut Ui, text: &str) {
    ui.separator();
    ui.label(RichText::new(text).size(10.5).extra_letter_spacing(1.0));
}

/// A slider's row. Returns the value if the user changed it.
fn setting<T: Numeric>(ui: &mut Ui, label: &str, mut value: T, range: RangeInclusive<T>) -> Option<T> {
    let slider = slider(&mut value, range);
    let slider = if T::INTEGRAL { slider } else { slider.min_decimals(1).max_decimals(2) };
    row(ui, label, |ui| ui.add(slider)).changed().then_some(value)
}

fn scene(ui: &mut Ui, controls: &mut Controls, readings: &Readings) {
    let origin = &readings.outlook.origin;
    let current = origin.name();
    row(ui, "Scene", |ui| {
        let menu = ComboBox::from_id_salt("scene")
            .width(ui.available_width())
            .height(0.7 * ui.ctx().content_rect().height())
            .truncate();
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
        let response = row(ui, "Bodies", |ui| ui.add(slider(&mut bodies, BODY_COUNTS).logarithmic(true)));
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
    match buttons(ui, &actions, |_| false, "Keys: space, full stop, R and S") {
        Some(Action::Pause) => controls.paused ^= true,
        Some(Action::Step) => controls.step_once(),
        Some(Action::Reset) => controls.order(Chore::Load(origin.clone())),
        Some(Action::Save) => controls.order(Chore::Save),
        None => {}
    }
}

fn physics(ui: &mut Ui, controls: &mut Controls, readings: &Readings) {
    let (backend, settings) = (readings.status.backend, &readings.status.settings);
    let chosen = buttons(ui, &[(Backend::Gpu, "GPU"), (Backend::Cpu, "CPU")], |choice| choice == backend, "Key: B");
    if let Some(other) = chosen.filter(|&chosen| chosen != backend) {
        controls.order(Chore::Switch(other));
    }

    let (tuning, sample) = (&mut controls.tuning, &readings.outlook.sample);
    let (gravity, most) =
        (tuning.gravity.unwrap_or(settings.get_gravity()), MOST_GRAVITY * settings.get_units_per_metre());
    for (axis, label) in ["Gravity x", "Gravity y", "Gravity z"].into_iter().enumerate().take(shingle::DIMENSIONS) {
        if let Some(value) = setting(ui, label, gravity[axis], -most..=most) {
            tuning.gravity.get_or_insert(gravity)[axis] = value;
        }
    }
    let (substeps, passes) = (readings.status.substeps, readings.status.passes);
    if is_rigid(settings) {
        tuning.substeps = setting(ui, "Substeps", tuning.substeps.unwrap_or(substeps), 1..=64).or(tuning.substeps);
        tuning.passes = setting(ui, "Passes", tuning.passes.unwrap_or(passes), 1..=32).or(tuning.passes);
    } else {
        row(ui, "Substeps", |ui| ui.label(substeps.to_string()))
            .on_hover_text("Under Hertz's law, the scene's materials set them");
    }
    let friction = tuning.friction.unwrap_or(sample.get_friction());
    tuning.friction = setting(ui, "Friction", friction, 0.0..=1.5).or(tuning.friction);
    let restitution = tuning.restitution.unwrap_or(sample.get_restitution());
    tuning.restitution = setting(ui, "Restitution", restitution, 0.0..=1.0).or(tuning.restitution);
}

/// A checkbox. Returns its value if the user changed it.
fn switch(ui: &mut Ui, label: &str, mut is_on: bool, hint: &str) -> Option<bool> {
    ui.checkbox(&mut is_on, label).on_hover_text(hint).changed().then_some(is_on)
}

fn switches(ui: &mut Ui, controls: &mut Controls, readings: &Readings) {
    let (tuning, settings) = (&mut controls.tuning, &readings.status.settings);
    let (turns, sleeps) = (tuning.turns(settings), tuning.sleep.unwrap_or(settings.get_sleep()));
    row(ui, "Allow", |ui| {
        tuning.rotation = switch(ui, "Rotation", turns, "Bodies roll and topple. Key: T").or(tuning.rotation);
        if is_rigid(settings) {
            let hint = "Bodies at rest stop costing time, and are dimmed";
            tuning.sleep = switch(ui, "Sleep", sleeps, hint).or(tuning.sleep);
        }
    });
}

fn warnings(ui: &mut Ui, readings: &Readings) {
    let refusal = readings.gpu_refusal.map(|why| format!("The GPU is not used: {why:.MOST_QUOTED$}"));
    for warning in readings.status.warnings.iter().chain(&refusal) {
        ui.label(RichText::new(warning).size(12.0).color(theme::WARNING));
    }
}

fn tool(ui: &mut Ui, controls: &mut Controls) {
    controls.tool = buttons(ui, &TOOLS, |tool| tool == controls.tool, &format!("Keys: 1 to {}", TOOLS.len()))
        .unwrap_or(controls.tool);
    ui.add_enabled_ui(controls.tool.has_brush(), |ui| {
        row(ui, "Brush", |ui| ui.add(slider(&mut controls.brush, Controls::BRUSHES).fixed_decimals(0)));
    });
    ui.label(
        RichText::new(if ui.input(|input| input.has_touch_screen()) {
            "Two fingers pan and zoom."
        } else {
            "Right-drag pans, and the wheel zooms."
        })
        .size(12.0),
    );
}

fn view(ui: &mut Ui, controls: &mut Controls) {
    controls.colouring =
        buttons(ui, &COLOURINGS, |choice| choice == controls.colouring, "Key: C").unwrap_or(controls.colouring);
    ui.add_enabled_ui(controls.colouring != Colouring::Layer, |ui| {
        let range = slider(&mut controls.colour_range, 0.01..=100.0).logarithmic(true).max_decimals(2);
        row(ui, "Range", |ui| ui.add(range.suffix("×")));
    });
    row(ui, "Overlays", |ui| {
        ui.checkbox(&mut controls.shows_contacts, "Contacts").on_hover_text("Key: K");
        ui.checkbox(&mut controls.shows_sensors, "Sensors").on_hover_text("Key: O");
    });
    #[cfg(dim3)]
    cut(ui, &mut controls.camera);
}

#[cfg(dim3)]
fn cut(ui: &mut Ui, camera: &mut crate::camera::Camera) {
    let choices = [(None, "No cut"), (Some(0), "x"), (Some(1), "y"), (Some(2), "z")];
    let current = camera.sight.cut.map(|(axis, _)| axis);
    if let Some(axis) = buttons(ui, &choices, |choice| choice == current, "Hides the near side of a plane. Key: X") {
        camera.cut_across(axis);
    }
    if let Some((axis, place)) = &mut camera.sight.cut {
        let range = camera.subject.0[*axis]..=camera.subject.1[*axis];
        row(ui, "Cut at", |ui| ui.add(slider(place, range)));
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
}
