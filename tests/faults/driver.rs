//! A Vulkan driver that fails when it is told to. `driver.c` is its source, and names the faults.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Has a command run in this folder, on that driver alone.
pub fn install(folder: &Path, command: &mut Command) {
    let manifest = folder.join("driver.json");
    if !manifest.exists() {
        fs::create_dir(folder.join("faults")).unwrap();
        fs::write(&manifest, include_str!("driver.json")).unwrap();
        fs::write(folder.join("driver.c"), include_str!("driver.c")).unwrap();
        let flags = ["driver.c", "-shared", "-fPIC", "-ldl", "-o", "driver.so"];
        assert!(Command::new("cc").args(flags).current_dir(folder).status().unwrap().success());
    }
    command.current_dir(folder).env("VK_DRIVER_FILES", &manifest).env("VK_ICD_FILENAMES", &manifest);
}

/// Lasts until it is dropped.
#[must_use]
pub struct Fault(PathBuf);

impl Fault {
    pub fn new(folder: impl AsRef<Path>, name: &str) -> Self {
        let path = folder.as_ref().join("faults").join(name);
        fs::write(&path, "").unwrap();
        Self(path)
    }
}

impl Drop for Fault {
    fn drop(&mut self) {
        fs::remove_file(&self.0).unwrap();
    }
}
