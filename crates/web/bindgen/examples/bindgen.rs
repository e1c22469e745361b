//! `bindgen MODULE.wasm FOLDER` writes `shingle.js` and `shingle_bg.wasm`, for a page with no bundler.

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [module, folder] = &arguments[..] else { bail!("usage: bindgen MODULE.wasm FOLDER") };
    let mut bindgen = Bindgen::new();
    bindgen.web(true)?.omit_default_module_path(false).demangle(false).remove_name_section(true);
    bindgen.input_path(module).out_name("shingle").generate(folder)
}
