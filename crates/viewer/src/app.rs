//! The event loop: it starts the viewer, and decides when the next frame is due.

use std::time::Duration;

use web_time::Instant;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow};
use winit::window::{Window, WindowId};

use crate::origin::Content;
use crate::screen::Screen;
use crate::viewer::{Next, Viewer};
use crate::{Error, IN_BROWSER, Options};

/// Frames are at least this share of a refresh apart. Under 1, it limits only a display that has no vertical sync.
const LEAST_FRAME: f64 = 0.8;

/// What differs between a desktop and a browser.
pub trait Host {
    /// Opens the screen. A host that cannot wait for it returns `None`, and sends it to the event loop later.
    fn open(&mut self, event_loop: &ActiveEventLoop) -> Result<Option<Screen>, Error>;

    /// Takes what the viewer has for the host, after each round of events.
    fn attend(&mut self, _viewer: &mut Viewer) {}

    /// Learns why the viewer has to close.
    fn fail(&mut self, error: Error);
}

/// winit starts its messages with a place in its own source.
pub fn without_source_line(error: &dyn std::error::Error) -> String {
    let message = error.to_string();
    let cause = message.strip_prefix("os error at ").and_then(|rest| rest.split_once(": "));
    cause.map_or(&*message, |(_, cause)| cause).to_owned()
}

pub struct App<H> {
    pub host: H,
    /// Whether the host has been asked for the screen.
    opening: bool,
    start: Option<(Options, Content)>,
    viewer: Option<Viewer>,
    /// When to draw next, if before the next input.
    due: Option<Instant>,
}

impl<H: Host> App<H> {
    pub fn new(host: H, options: Options) -> Result<Self, Error> {
        let content = options.origin.load(&*options.overrides)?;
        Ok(Self { host, opening: false, start: Some((options, content)), viewer: None, due: None })
    }

    fn fail(&mut self, event_loop: &ActiveEventLoop, error: Error) {
        self.host.fail(error);
        event_loop.exit();
    }
}

fn least_frame(window: &Window) -> Duration {
    if IN_BROWSER {
        // It paces redraws itself, and a timer ahead of that would miss some.
        return Duration::ZERO;
    }
    let millihertz = window.current_monitor().and_then(|monitor| monitor.refresh_rate_millihertz());
    Duration::from_secs_f64(LEAST_FRAME * 1000.0 / f64::from(millihertz.unwrap_or(0).max(60_000)))
}

impl<H: Host> ApplicationHandler<Result<Screen, Error>> for App<H> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if !std::mem::replace(&mut self.opening, true)
            && let Some(screen) = self.host.open(event_loop).transpose()
        {
            self.user_event(event_loop, screen);
        }
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, screen: Result<Screen, Error>) {
        let Some((options, content)) = self.start.take() else { return };
        match screen.and_then(|screen| Viewer::new(screen, options, &content)) {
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
        self.viewer.iter_mut().for_each(|viewer| self.host.attend(viewer));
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
