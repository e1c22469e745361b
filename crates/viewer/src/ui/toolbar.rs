//! The bar under the scene, which stands in for a folded panel.

use egui::{Frame, Margin, Ui};

use super::widgets::buttons;
use super::{TOOLS, theme};
use crate::controls::Controls;
use crate::session::{Chore, Tool};

/// In points. With its margins, a button is as high as a fingertip needs.
const BUTTON_HEIGHT: f32 = 40.0;
const MOST_WIDTH: f32 = 520.0;

#[derive(Clone, Copy, PartialEq)]
enum Action {
    Panel,
    Pause,
    Fit,
    Take(Tool),
}

pub fn show(ui: &mut Ui, controls: &mut Controls) {
    let side = (0.5 * (ui.available_width() - MOST_WIDTH)).max(0.0);
    let frame = Frame::new().fill(theme::PANEL).inner_margin(Margin::same(6));
    egui::Panel::bottom("toolbar").resizable(false).frame(frame).show(ui, |ui| {
        let bar = ui.available_rect_before_wrap().shrink2(egui::vec2(side, 0.0));
        ui.scope_builder(egui::UiBuilder::new().max_rect(bar), |ui| actions(ui, controls));
    });
}

fn actions(ui: &mut Ui, controls: &mut Controls) {
    ui.spacing_mut().interact_size.y = BUTTON_HEIGHT;
    let pause = if controls.paused { "Play" } else { "Pause" };
    let mut actions = vec![(Action::Panel, "Panel"), (Action::Pause, pause), (Action::Fit, "Fit")];
    actions.extend(TOOLS.map(|(tool, name)| (Action::Take(tool), name)));
    let is_on = |action| action == Action::Take(controls.tool) || (action == Action::Panel && controls.shows_panel);
    match buttons(ui, &actions, is_on, &format!("Keys: H, space, F, and 1 to {}", TOOLS.len())) {
        Some(Action::Panel) => controls.shows_panel ^= true,
        Some(Action::Pause) => controls.paused ^= true,
        Some(Action::Fit) => controls.order(Chore::Fit),
        Some(Action::Take(tool)) => controls.tool = tool,
        None => {}
    }
}
