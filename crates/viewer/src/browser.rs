//! The viewer in a canvas of a web page.

use std::sync::Arc;

use web_sys::HtmlCanvasElement;
use winit::event_loop::{ActiveEventLoop, EventLoop, EventLoopProxy};
use winit::platform::web::{EventLoopExtWebSys, WindowAttributesExtWebSys};
use winit::window::Window;

use crate::app::{App, Host, without_source_line};
use crate::screen::Screen;
use crate::viewer::Viewer;
use crate::{Error, Options};

/// What the viewer needs from the page around it.
pub trait Page {
    /// The canvas to draw in. The page's style sets its size.
    fn canvas(&self) -> HtmlCanvasElement;

    /// Shows the scene's name and state. The first call follows the first frame.
    fn set_title(&self, title: &str);

    /// Offers the user a file.
    fn download(&self, name: &str, bytes: &[u8]);

    /// Says why the viewer has stopped.
    fn fail(&self, message: &str);

    /// Says why the viewer has stopped, for a page that tells the causes apart. By default it calls [`Page::fail`].
    fn report(&self, error: &Error) {
        self.fail(&error.to_string());
    }

    /// Learns the options that would open the scene as the user now has it, whenever they change.
    fn remember(&self, _options: &Options) {}
}

/// Starts the viewer in the page's canvas, and returns at once. Later errors go to [`Page::report`]. Call it once.
pub fn show_in(page: impl Page + 'static, options: Options) -> Result<(), Error> {
    let event_loop =
        EventLoop::with_user_event().build().map_err(|error| Error::Display(without_source_line(&error)))?;
    let browser = Browser { page, proxy: event_loop.create_proxy(), title: String::new(), options: options.clone() };
    event_loop.spawn_app(App::new(browser, options)?);
    Ok(())
}

struct Browser<P> {
    page: P,
    proxy: EventLoopProxy<Result<Screen, Error>>,
    title: String,
    /// As the page knows them.
    options: Options,
}

impl<P: Page> Host for Browser<P> {
    fn open(&mut self, event_loop: &ActiveEventLoop) -> Result<Option<Screen>, Error> {
        let attributes = Window::default_attributes().with_canvas(Some(self.page.canvas()));
        let window =
            event_loop.create_window(attributes).map_err(|error| Error::Display(without_source_line(&error)))?;
        let (proxy, screen) = (self.proxy.clone(), Screen::open(Arc::new(window), self.options.backend, None));
        wasm_bindgen_futures::spawn_local(async move { drop(proxy.send_event(screen.await)) });
        Ok(None)
    }

    fn attend(&mut self, viewer: &mut Viewer) {
        let (now, known) = (viewer.options(), &self.options);
        if (&now.origin, now.backend, now.paused) != (&known.origin, known.backend, known.paused) {
            self.options = now.clone();
            self.page.remember(now);
        }
        if self.title != viewer.title {
            self.title.clone_from(&viewer.title);
            self.page.set_title(&self.title);
        }
        if let Some((name, bytes)) = viewer.download.take() {
            self.page.download(&name, &bytes);
        }
    }

    fn fail(&mut self, error: Error) {
        self.page.report(&error);
    }
}
