//! The event loop: it opens the window, and decides when the next frame is due.

use std::sync::Arc;
use std::time::Duration;

use web_time::Instant;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{Window, WindowId};

use crate::origin::Content;
use crate::screen::Screen;
use crate::viewer::{Next, Viewer};
use crate::{Error, Options};

const FIRST_SIZE: LogicalSize<f64> = LogicalSize::new(1280.0, 800.0);
const LEAST_SIZE: LogicalSize<f64> = LogicalSize::new(320.0, 240.0);
/// Frames are at least this share of a refresh apart. Under 1, it limits only a display that has no vertical sync.
const LEAST_FRAME: f64 = 0.8;

pub fn run(options: Options, content: Content) -> Result<(), Error> {
    let event_loop = EventLoop::new().map_err(|error| Error::Display(why_no_display(&error)))?;
    let mut app = App { start: Some((options, content)), viewer: None, due: None, failure: None };
    let ended = event_loop.run_app(&mut app).map_err(|error| Error::Display(without_source_line(&error)));
    app.failure.map_or(ended, Err)
}

fn why_no_display(error: &dyn std::error::Error) -> String {
    let cause = without_source_line(error);
    if !cfg!(all(unix, not(target_vendor = "apple"))) {
        return cause;
    }
    let set = |name| std::env::var(name).ok().filter(|value| !value.is_empty()).map(|value| format!("{name}={value}"));
    match ["WAYLAND_DISPLAY", "WAYLAND_SOCKET", "DISPLAY"].into_iter().find_map(set) {
        Some(display) => format!("{cause} ({display})"),
        None => "there is no display (neither DISPLAY nor WAYLAND_DISPLAY is set)".to_owned(),
    }
}

/// winit starts its messages with a place in its own source.
fn without_source_line(error: &dyn std::error::Error) -> String {
    let message = error.to_string();
    let cause = message.strip_prefix("os error at ").and_then(|rest| rest.split_once(": "));
    cause.map_or(&*message, |(_, cause)| cause).to_owned()
}

struct App {
    start: Option<(Options, Content)>,
    viewer: Option<Viewer>,
    /// When to draw next, if before the next input.
    due: Option<Instant>,
    failure: Option<Error>,
}

impl App {
    fn fail(&mut self, event_loop: &ActiveEventLoop, error: Error) {
        self.failure.get_or_insert(error);
        event_loop.exit();
    }
}

fn open(event_loop: &ActiveEventLoop, options: Options, content: &Content) -> Result<Viewer, Error> {
    let attributes =
        Window::default_attributes().with_title("Shingle").with_inner_size(FIRST_SIZE).with_min_inner_size(LEAST_SIZE);
    let window = event_loop.create_window(attributes).map_err(|error| Error::Display(without_source_line(&error)))?;
    let screen = pollster::block_on(Screen::open(Arc::new(window)))?;
    Viewer::new(screen, options, content)
}

fn least_frame(window: &Window) -> Duration {
    let millihertz = window.current_monitor().and_then(|monitor| monitor.refresh_rate_millihertz());
    Duration::from_secs_f64(LEAST_FRAME * 1000.0 / f64::from(millihertz.unwrap_or(0).max(60_000)))
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let Some((options, content)) = self.start.take() else { return };
        match open(event_loop, options, &content) {
            Ok(viewer) => (self.viewer, self.due) = (Some(viewer), Some(Instant::now())),
            Err(error) => self.fail(event_loop, error),
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(viewer) = self.viewer.as_mut().filter(|_| !event_loop.exiting()) else { return };
        let now = Instant::now();
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::RedrawRequested => match viewer.frame() {
                Ok(Next::Frame) => self.due = Some(now + least_frame(viewer.window())),
                Ok(Next::FrameAfter(delay)) => self.due = now.checked_add(delay),
                Ok(Next::Quit) => event_loop.exit(),
                Err(error) => self.fail(event_loop, error),
            },
            event => {
                viewer.take_in(&event);
                let soon = now + Duration::from_millis(4);
                self.due = Some(self.due.map_or(soon, |due| due.min(soon)));
            }
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if let (Some(viewer), Some(_)) = (&self.viewer, self.due.take_if(|due| *due <= Instant::now())) {
            viewer.window().request_redraw();
        }
        event_loop.set_control_flow(self.due.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface has to go before the connection to the display.
        self.viewer = None;
    }
}
