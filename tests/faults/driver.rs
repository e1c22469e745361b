//! A Vulkan driver that fails on demand, for a process of its own. `vulkan.c` names the faults.

use std::path::Path;
use std::process::Command;

/// Builds the driver in a folder, and has the command use it.
pub fn install(folder: &Path, command: &mut Command) {
    let found = Command::new("cc").arg("-print-file-name=libvulkan.so.1").output().unwrap();
    let loader = String::from_utf8(found.stdout).unwrap();
    std::fs::write(folder.join("vulkan.c"), include_str!("vulkan.c")).unwrap();
    let places = [format!("-DLOADER={:?}", loader.trim()), format!("-DFOLDER={folder:?}")];
    // It stays loaded, or the real loader would take over its name.
    let flags = ["vulkan.c", "-shared", "-fPIC", "-Wl,-z,nodelete", "-ldl", "-o", "libvulkan.so.1"];
    assert!(Command::new("cc").args(flags).args(places).current_dir(folder).status().unwrap().success());
    command.env("LD_LIBRARY_PATH", folder).env("WGPU_BACKEND", "vulkan");
}
