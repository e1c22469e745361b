//! The rows, buttons and sliders that the panel and the toolbar are made of.

use std::ops::RangeInclusive;

use egui::emath::Numeric;
use egui::{Align, Button, Layout, Slider, SliderClamping, Ui, vec2};

use super::figures;

pub const LABEL_WIDTH: f32 = 70.0;

pub fn row<R>(ui: &mut Ui, label: &str, content: impl FnOnce(&mut Ui) -> R) -> R {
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
pub fn buttons<T: Copy>(ui: &mut Ui, choices: &[(T, &str)], is_on: impl Fn(T) -> bool, hint: &str) -> Option<T> {
    let (count, gap) = (choices.len() as f32, 3.0);
    let size = vec2((ui.available_width() - gap * (count - 1.0)) / count, ui.spacing().interact_size.y + 2.0);
    let line = ui.horizontal(|ui| {
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (gap, 0.0);
        choices.iter().fold(None, |clicked, &(value, name)| {
            let button = ui.add_sized(size, Button::new(name).selected(is_on(value))).on_hover_text(hint);
            if button.clicked() { Some(value) } else { clicked }
        })
    });
    line.inner
}

/// It leaves a scene's value alone though that is out of range, and takes a typed number only once it is whole.
pub fn slider<T: Numeric>(value: &mut T, range: RangeInclusive<T>) -> Slider<'_> {
    let parser = if T::INTEGRAL { figures::parse_count } else { figures::parse_decimal };
    Slider::new(value, range).clamping(SliderClamping::Edits).update_while_editing(false).custom_parser(parser)
}
