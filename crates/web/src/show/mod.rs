//! Shows a scene on the page. It is compiled for each dimension, with its parent's `library` and `viewer`.

mod address;

use web_sys::HtmlCanvasElement;

use super::library;
use super::viewer::{self, Error, Options};
use crate::Page;

impl viewer::Page for Page {
    fn canvas(&self) -> HtmlCanvasElement {
        Page::canvas(self)
    }

    fn set_title(&self, title: &str) {
        Page::set_title(self, title);
    }

    fn download(&self, name: &str, bytes: &[u8]) {
        Page::download(self, name, bytes);
    }

    fn fail(&self, message: &str) {
        Page::fail(self, "other", message);
    }

    fn report(&self, error: &Error) {
        match error {
            Error::Adapter(why) => Page::fail(self, "refusal", why),
            Error::Shingle(library::Error::Device(_)) => Page::fail(self, "device", &error.to_string()),
            _ => Page::fail(self, "other", &error.to_string()),
        }
    }

    fn remember(&self, options: &Options) {
        self.set_query(&address::query(options, &self.query()));
    }
}

pub fn start(page: &Page, query: &str) {
    match address::options(query).map(|options| viewer::show_in(page.clone(), options)) {
        Ok(Ok(())) => {}
        Err(problem) => page.fail("address", &problem),
        // Only the scene has been loaded so far.
        Ok(Err(Error::Shingle(problem))) => page.fail("address", &problem.to_string()),
        Ok(Err(error)) => page.fail("other", &error.to_string()),
    }
}
