//! Shingle's viewer as a wasm module. `page/main.js` loads it and calls [`start`].

mod dim2;
mod dim3;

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

/// Starts the viewer on the scene that an address's query names.
#[wasm_bindgen]
pub fn start(page: Page, query: &str) {
    // Otherwise a panic would show only as "unreachable".
    let witness = page.clone();
    std::panic::set_hook(Box::new(move |panic| witness.fail("other", &panic.to_string())));

    let (in_2d, in_3d) = (shingle::scene::Scene::builtin_names, shingle3d::scene::Scene::builtin_names);
    match pairs(query).filter(|(key, _)| key == "scene").last().map(|(_, name)| name.to_ascii_lowercase()) {
        Some(name) if in_3d().any(|known| known == name) => dim3::show::start(&page, query),
        Some(name) if in_2d().all(|known| known != name) => {
            let names = Vec::from_iter(in_2d().chain(in_3d())).join(", ");
            page.fail("address", &format!("scene is {name}; it must be one of {names}"));
        }
        _ => dim2::show::start(&page, query),
    }
}

fn pairs(query: &str) -> form_urlencoded::Parse<'_> {
    form_urlencoded::parse(query.trim_start_matches('?').as_bytes())
}
