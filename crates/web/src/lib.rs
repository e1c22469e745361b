//! Shingle's viewer as a wasm module. `page/main.js` loads it and calls [`start`].

mod address;

use shingle_viewer::{Error, Options};
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

#[wasm_bindgen]
extern "C" {
    /// The object that `page/main.js` hands over.
    #[derive(Clone)]
    pub type Page;

    #[wasm_bindgen(method, getter)]
    fn canvas(this: &Page) -> HtmlCanvasElement;

    #[wasm_bindgen(method, js_name = setTitle)]
    fn set_title(this: &Page, title: &str);

    #[wasm_bindgen(method)]
    fn download(this: &Page, name: &str, bytes: &[u8]);

    #[wasm_bindgen(method, getter)]
    fn query(this: &Page) -> String;

    #[wasm_bindgen(method, setter)]
    fn set_query(this: &Page, query: &str);

    /// `cause` is a key of `FAILURES` in `page/main.js`.
    #[wasm_bindgen(method)]
    fn fail(this: &Page, cause: &str, message: &str);
}

impl shingle_viewer::Page for Page {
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
            Error::Shingle(shingle::Error::Device(_)) => Page::fail(self, "device", &error.to_string()),
            _ => Page::fail(self, "other", &error.to_string()),
        }
    }

    fn remember(&self, options: &Options) {
        self.set_query(&address::query(options, &self.query()));
    }
}

/// Starts the viewer on the scene that an address's query names.
#[wasm_bindgen]
pub fn start(page: Page, query: &str) {
    // Otherwise a panic would show only as "unreachable".
    let witness = page.clone();
    std::panic::set_hook(Box::new(move |panic| witness.fail("other", &panic.to_string())));

    match address::options(query).map(|options| shingle_viewer::show_in(page.clone(), options)) {
        Ok(Ok(())) => {}
        Err(problem) => page.fail("address", &problem),
        // Only the scene has been loaded so far.
        Ok(Err(Error::Shingle(problem))) => page.fail("address", &problem.to_string()),
        Ok(Err(error)) => page.fail("other", &error.to_string()),
    }
}
