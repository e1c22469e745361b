//! Compiles the source for the plane. The root's script would do, but a vendored or packed crate has only its own folder.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(dim2, dim3)");
    println!("cargo::rustc-cfg=dim2");
}
