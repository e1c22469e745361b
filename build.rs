//! Tells the source which dimension it is being compiled for, and whether it is being optimised, which
//! `debug_assertions` does not say.

fn main() {
    println!("cargo::rerun-if-env-changed=CARGO_PKG_NAME");
    println!("cargo::rustc-check-cfg=cfg(dim2, dim3, unoptimised)");
    println!("cargo::rustc-cfg={}", if env!("CARGO_PKG_NAME").contains("3d") { "dim3" } else { "dim2" });
    if std::env::var("OPT_LEVEL").is_ok_and(|level| level == "0") {
        println!("cargo::rustc-cfg=unoptimised");
    }
}
