//! The interface over the world, made with egui: it reads input into the controls, and shows the readings.

mod canvas;
mod captions;
mod figures;
mod focus;
mod keys;
mod layout;
mod panel;
mod pointer;
mod theme;
mod toolbar;
mod widgets;

use std::time::Duration;

use shingle::interop::SharedDevice;
use shingle::picture::Colouring;
use shingle::wgpu;
use web_time::Instant;
use winit::event::WindowEvent;
use winit::window::Window;

use self::captions::Notice;
use self::layout::Layout;
use self::pointer::Pointer;
use crate::Origin;
use crate::controls::Controls;
use crate::screen::Screen;
use crate::session::{Chore, Outlook, Status};
use crate::space::TOOLS;

const COLOURINGS: [(Colouring, &str); 3] =
    [(Colouring::Speed, "Speed"), (Colouring::Pressure, "Pressure"), (Colouring::Layer, "Layer")];

/// What the interface shows, and cannot change.
pub struct Readings<'a> {
    pub outlook: &'a Outlook,
    pub status: &'a Status,
    pub first_origin: &'a Origin,
    pub chore: Option<&'a Chore>,
    pub adapter: &'a str,
    /// Why the GPU cannot step, if it cannot.
    pub gpu_refusal: Option<&'a str>,
    /// In seconds.
    pub frame_time: Option<f64>,
    pub contacts: u32,
}

pub struct Gui {
    state: egui_winit::State,
    renderer: egui_wgpu::Renderer,
    notice: Option<Notice>,
    layout: Layout,
    pointer: Pointer,
}

impl Gui {
    pub fn new(screen: &Screen) -> Self {
        let (context, window, device) = (egui::Context::default(), &*screen.window, screen.shared().device());
        theme::apply(&context);
        let (scale, largest) = (window.scale_factor() as f32, device.limits().max_texture_dimension_2d as usize);
        Self {
            state: egui_winit::State::new(context, egui::ViewportId::ROOT, window, Some(scale), None, Some(largest)),
            renderer: egui_wgpu::Renderer::new(device, screen.format(), egui_wgpu::RendererOptions::default()),
            notice: None,
            layout: Layout::Roomy,
            pointer: Pointer::default(),
        }
    }

    pub fn take_in(&mut self, window: &Window, event: &WindowEvent) {
        // Every event leads to a frame, and egui is the only one to read them.
        let _ = self.state.on_window_event(window, event);
    }

    pub fn announce(&mut self, text: String) {
        self.notice = Some(Notice::News(text, Instant::now()));
    }

    pub fn warn(&mut self, text: String) {
        self.notice = Some(Notice::Warning(text));
    }

    pub fn complain(&mut self, text: String) {
        self.notice = Some(Notice::Error(text));
    }

    pub fn clear_notice(&mut self) {
        self.notice = None;
    }

    pub fn run(&mut self, window: &Window, controls: &mut Controls, readings: &Readings) -> egui::FullOutput {
        let input = self.state.take_egui_input(window);
        let (context, layout) =
            (self.state.egui_ctx(), input.screen_rect.map_or(self.layout, |all| Layout::of(all.size())));
        if std::mem::replace(&mut self.layout, layout) != layout {
            controls.shows_panel = layout == Layout::Roomy;
            context.global_style_mut(|style| style.spacing.interact_size.y = layout.control_height());
        }
        let mut output = context.run_ui(input, |ui| {
            keys::read(ui, controls, readings);
            let shows_panel = controls.shows_panel;
            if layout != Layout::Roomy || !shows_panel {
                toolbar::show(ui, controls);
            }
            if shows_panel {
                panel::show(ui, layout, controls, readings);
            }
            egui::CentralPanel::no_frame().show(ui, |ui| canvas::show(ui, controls, readings, &mut self.pointer));
            captions::show(ui, controls, readings, &mut self.notice);
            focus::mark(ui.ctx());
        });
        self.state.handle_platform_output(window, std::mem::take(&mut output.platform_output));
        output
    }

    /// Draws what `run` laid out, and returns how long the interface can do without another frame.
    pub fn paint(
        &mut self,
        shared: &SharedDevice,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::TextureView,
        mut output: egui::FullOutput,
    ) -> Duration {
        let (device, queue, pixels_per_point) = (shared.device(), shared.queue(), output.pixels_per_point);
        for (id, deltas) in output.textures_delta.set.drain() {
            deltas.iter().for_each(|delta| self.renderer.update_texture(device, queue, id, delta));
        }
        let meshes = self.state.egui_ctx().tessellate(output.shapes, pixels_per_point);
        let size_in_pixels = [target.texture().width(), target.texture().height()];
        let screen = egui_wgpu::ScreenDescriptor { size_in_pixels, pixels_per_point };
        self.renderer.update_buffers(device, queue, encoder, &meshes, &screen);
        self.renderer.render(&mut crate::draw::begin_pass(encoder, target, wgpu::LoadOp::Load, None), &meshes, &screen);
        output.textures_delta.free.drain().for_each(|id| self.renderer.free_texture(&id));
        output.viewport_output.values().map(|viewport| viewport.repaint_delay).min().unwrap_or(Duration::MAX)
    }
}
