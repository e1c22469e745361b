//! The viewer in a window of its own.

use std::sync::Arc;

use shingle::Backend;
use winit::dpi::LogicalSize;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::Window;

use crate::app::{App, Host, without_source_line};
use crate::screen::Screen;
use crate::{Error, Options};

const FIRST_SIZE: LogicalSize<f64> = LogicalSize::new(1280.0, 800.0);
const LEAST_SIZE: LogicalSize<f64> = LogicalSize::new(320.0, 240.0);

/// Opens the window, and returns when it is closed. Call it once, from the main thread.
pub fn show(options: Options) -> Result<(), Error> {
    show_on(None, options)
}

/// The same on the adapter at this place in [`shingle::adapters`], if one is given. It both draws and steps.
pub fn show_on(adapter: Option<usize>, options: Options) -> Result<(), Error> {
    let mut app = App::new(Desktop { backend: options.backend, adapter, failure: None }, options)?;
    let event_loop = EventLoop::with_user_event().build().map_err(|error| Error::Display(why_no_display(&error)))?;
    let ended = event_loop.run_app(&mut app).map_err(|error| Error::Display(without_source_line(&error)));
    app.host.failure.map_or(ended, Err)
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

struct Desktop {
    backend: Backend,
    adapter: Option<usize>,
    failure: Option<Error>,
}

impl Host for Desktop {
    fn open(&mut self, event_loop: &ActiveEventLoop) -> Result<Option<Screen>, Error> {
        let attributes = Window::default_attributes()
            .with_title("Shingle")
            .with_inner_size(FIRST_SIZE)
            .with_min_inner_size(LEAST_SIZE);
        let window =
            event_loop.create_window(attributes).map_err(|error| Error::Display(without_source_line(&error)))?;
        pollster::block_on(Screen::open(Arc::new(window), self.backend, self.adapter)).map(Some)
    }

    fn fail(&mut self, error: Error) {
        self.failure.get_or_insert(error);
    }
}
