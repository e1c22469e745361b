//! Shingle's viewer as a wasm module. `page/main.js` loads it and calls [`start`].

mod address;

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

    #[wasm_bindgen(method)]
    fn fail(this: &Page, message: &str);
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
        Page::fail(self, message);
    }
}

/// Starts the viewer on the scene that an address's query names.
#[wasm_bindgen]
pub fn start(page: Page, query: &str) -> Result<(), JsError> {
    // Otherwise a panic would show only as "unreachable".
    let witness = page.clone();
    std::panic::set_hook(Box::new(move |panic| witness.fail(&panic.to_string())));

    let options = address::options(query).map_err(|problem| JsError::new(&format!("in the address, {problem}")))?;
    Ok(shingle_viewer::show_in(page, options)?)
}
