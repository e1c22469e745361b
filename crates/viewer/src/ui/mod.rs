//! The interface over the world, made with egui: it reads input into the controls, and shows the readings.

mod canvas;
mod captions;
mod figures;
mod keys;
mod panel;
mod theme;

use std::time::Duration;

use shingle::interop::SharedDevice;
use shingle::picture::Colouring;
use shingle::wgpu;
use winit::event::WindowEvent;
use winit::window::Window;

use self::captions::Notice;
use crate::Origin;
use crate::controls::Controls;
use crate::screen::Screen;
use crate::session::{Chore, Outlook, Status, Tool};

const TOOLS: [(Tool, &str); 4] =
    [(Tool::Drag, "Drag"), (Tool::Stir, "Stir"), (Tool::Pour, "Pour"), (Tool::Erase, "Erase")];
const COLOURINGS: [(Colouring, &str); 3] =
    [(Colouring::Speed, "Speed"), (Colouring::Pressure, "Pressure"), (Colouring::Layer, "Layer")];

/// What the interface shows, and cannot change.
pub struct Readings<'a> {
    pub outlook: &'a Outlook,
    pub status: &'a Status,
    pub first_origin: &'a Origin,
    pub chore: Option<&'a Chore>,
    pub adapter: &'a str,
    /// In seconds.
    pub frame_time: Option<f64>,
    pub contacts: u32,
}

pub struct Gui {
    state: egui_winit::State,
    renderer: egui_wgpu::Renderer,
    notice: Option<Notice>,
}

impl Gui {
    pub fn new(screen: &Screen) -> Self {
        let (context, window, device) = (egui::Context::default(), &*screen.window, screen.shared.device());
        theme::apply(&context);
        let (scale, largest) = (window.scale_factor() as f32, device.limits().max_texture_dimension_2d as usize);
        Self {
            state: egui_winit::State::new(context, egui::ViewportId::ROOT, window, Some(scale), None, Some(largest)),
            renderer: egui_wgpu::Renderer::new(device, screen.format(), egui_wgpu::RendererOptions::default()),
            notice: None,
        }
    }

    pub fn take_in(&mut self, window: &Window, event: &WindowEvent) {
        // Every event leads to a frame, and egui is the only one to read them.
        let _ = self.state.on_window_event(window, event);
    }

    pub fn announce(&mut self, text: String) {
        self.notice = Some(Notice::News(text, web_time::Instant::now()));
    }

    pub fn complain(&mut self, text: String) {
        self.notice = Some(Notice::Error(text));
    }

    pub fn clear_notice(&mut self) {
        self.notice = None;
    }

    pub fn run(&mut self, window: &Window, controls: &mut Controls, readings: &Readings) -> egui::FullOutput {
        let input = self.state.take_egui_input(window);
        let mut output = self.state.egui_ctx().run_ui(input, |ui| {
            keys::read(ui, controls, readings);
            if controls.shows_panel {
                panel::show(ui, controls, readings);
            }
            egui::CentralPanel::no_frame().show(ui, |ui| canvas::show(ui, controls, readings));
            captions::show(ui, controls, readings, &mut self.notice);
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
        self.renderer.render(&mut crate::draw::begin_pass(encoder, target, wgpu::LoadOp::Load), &meshes, &screen);
        output.textures_delta.free.drain().for_each(|id| self.renderer.free_texture(&id));
        output.viewport_output.values().map(|viewport| viewport.repaint_delay).min().unwrap_or(Duration::MAX)
    }
}
