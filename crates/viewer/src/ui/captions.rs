//! What floats over the world: the legend, and a line when something needs saying.

use std::time::Duration;

use egui::{Align2, Area, Color32, Event, Frame, Margin, Mesh, Rect, RichText, Sense, Ui, vec2};
use shingle::picture::{self, Colouring};
use web_time::Instant;

use super::{Readings, figures, theme};
use crate::controls::Controls;
use crate::session::Chore;

const NEWS_LASTS: Duration = Duration::from_secs(5);
/// Below this share of real time, stepping is called slow.
const SLOW: f64 = 0.9;
const INSET: f32 = 12.0;
const LEGEND_WIDTH: f32 = 160.0;

pub enum Notice {
    News(String, Instant),
    /// It stays until the next click or key.
    Warning(String),
    /// It stays until the simulation runs again.
    Error(String),
}

pub fn show(ui: &Ui, controls: &Controls, readings: &Readings, notice: &mut Option<Notice>) {
    let canvas = controls.camera.canvas.shrink(INSET);
    let card = |name: &'static str, corner: Align2, content: &mut dyn FnMut(&mut Ui)| {
        let area = Area::new(egui::Id::unique(name)).pivot(corner).fixed_pos(corner.pos_in_rect(&canvas));
        let frame = Frame::new().fill(theme::PANEL.gamma_multiply(0.92)).corner_radius(6);
        area.interactable(false).fade_in(false).show(ui.ctx(), |ui| {
            ui.set_max_width((canvas.width() - 2.0 * INSET).max(LEGEND_WIDTH));
            frame.inner_margin(Margin::symmetric(10, 7)).show(ui, content);
        });
    };
    card("legend", Align2::RIGHT_BOTTOM, &mut |ui| legend(ui, controls, readings));

    notice.take_if(|notice| match notice {
        Notice::News(_, since) => since.elapsed() > NEWS_LASTS,
        Notice::Warning(_) => ui.input(|input| input.events.iter().any(is_press)),
        Notice::Error(_) => !controls.paused,
    });
    if let Some(Notice::News(_, since)) = notice {
        ui.ctx().request_repaint_after(NEWS_LASTS.saturating_sub(since.elapsed()));
    }
    if let Some((text, colour)) = headline(controls, readings, notice.as_ref()) {
        card("headline", Align2::LEFT_TOP, &mut |ui| drop(ui.label(RichText::new(&text).color(colour))));
    }
}

fn is_press(event: &Event) -> bool {
    matches!(event, Event::Key { pressed: true, .. } | Event::PointerButton { pressed: true, .. })
}

fn headline(controls: &Controls, readings: &Readings, notice: Option<&Notice>) -> Option<(String, Color32)> {
    Some(match (readings.chore, notice) {
        (Some(Chore::Load(origin)), _) => (format!("Loading {}…", origin.name()), theme::TEXT),
        (Some(Chore::Switch(_)), _) => ("Switching the backend…".to_owned(), theme::TEXT),
        (Some(Chore::Save), _) => ("Saving…".to_owned(), theme::TEXT),
        (_, Some(Notice::Error(text))) => (text.clone(), theme::ERROR),
        (_, Some(Notice::Warning(text))) => (text.clone(), theme::WARNING),
        (_, Some(Notice::News(text, _))) => (text.clone(), theme::TEXT),
        (_, None) if controls.paused => ("Paused".to_owned(), theme::TEXT),
        (_, None) => {
            // Steps that are longer than the meter's period come unevenly, without being late.
            let late = |rate: &f64| *rate < SLOW * (1.0 - 2.0 * f64::from(readings.status.settings.get_dt()));
            let rate = readings.status.rate.filter(late)?;
            (format!("Slower than real time: {}×", figures::rounded(rate)), theme::WARNING)
        }
    })
}

fn legend(ui: &mut Ui, controls: &Controls, readings: &Readings) {
    let title = match controls.colouring {
        Colouring::Speed => "Speed",
        Colouring::Pressure => "Pressure",
        Colouring::Layer => return layers(ui, readings),
    };
    ui.set_width(LEGEND_WIDTH);
    ui.spacing_mut().item_spacing.y = 4.0;
    ramp(ui);
    let (row, _) = ui.allocate_exact_size(vec2(LEGEND_WIDTH, 14.0), Sense::hover());
    let top = figures::rounded(controls.top(readings.outlook).into());
    for (place, text, colour) in [
        (Align2::LEFT_CENTER, "0", theme::FAINT),
        (Align2::CENTER_CENTER, title, theme::TEXT),
        (Align2::RIGHT_CENTER, &top, theme::FAINT),
    ] {
        ui.painter().text(place.pos_in_rect(&row), place, text, egui::FontId::proportional(12.0), colour);
    }
}

fn ramp(ui: &mut Ui) {
    const STOPS: u32 = 24;
    let (bar, _): (Rect, _) = ui.allocate_exact_size(vec2(LEGEND_WIDTH, 8.0), Sense::hover());
    let mut mesh = Mesh::default();
    for stop in 0..=STOPS {
        let share = stop as f32 / STOPS as f32;
        for edge in [0.0, 1.0] {
            mesh.colored_vertex(bar.lerp_inside(vec2(share, edge)), theme::colour(picture::ramp(share)));
        }
    }
    (0..2 * STOPS).for_each(|first| mesh.add_triangle(first, first + 1, first + 2));
    ui.painter().add(mesh);
}

fn layers(ui: &mut Ui, readings: &Readings) {
    let names = readings.status.settings.get_layers();
    let has_own_names = names.iter().count() > 1;
    let in_use = readings.outlook.layers.max(1);
    ui.spacing_mut().interact_size.y = 14.0;
    for layer in (0..u32::BITS).map(|bit| 1 << bit).filter(|layer| in_use & layer != 0) {
        let name = names.iter().find(|(_, named)| has_own_names && *named == layer);
        ui.horizontal(|ui| {
            let (swatch, _) = ui.allocate_exact_size(vec2(10.0, 10.0), Sense::hover());
            ui.painter().circle_filled(swatch.center(), 5.0, theme::colour(picture::layer_colour(layer)));
            ui.colored_label(theme::TEXT, name.map_or(format!("Layer {layer}"), |(name, _)| name.to_owned()));
        });
    }
}
