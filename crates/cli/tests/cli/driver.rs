//! A Vulkan driver that fails when it is told to. `driver.c` is its source.

use std::fs::{self, File};
use std::process::Command;

use crate::folder::Folder;

pub struct FaultyDriver<'a>(&'a Folder);

impl<'a> FaultyDriver<'a> {
    pub fn new(folder: &'a Folder) -> Self {
        let (source, library) = (folder.path("driver.c"), folder.path("driver.so"));
        fs::write(&source, include_str!("driver.c")).unwrap();
        let mut compiler = Command::new("cc");
        assert!(
            compiler.args(["-shared", "-fPIC", "-o"]).args([&library, &source]).arg("-ldl").status().unwrap().success()
        );
        let manifest = serde_json::json!({
            "file_format_version": "1.0.0",
            "ICD": { "api_version": "1.3.0", "library_path": library },
        });
        fs::write(folder.path("driver.json"), manifest.to_string()).unwrap();
        Self(folder)
    }

    /// The program on this driver alone, which starts out sound.
    pub fn command(&self, arguments: &str) -> Command {
        fs::remove_dir_all(self.0.path("reset")).ok();
        fs::create_dir(self.0.path("reset")).unwrap();
        let (mut command, manifest) = (self.0.command(arguments), self.0.path("driver.json"));
        command.env("VK_DRIVER_FILES", &manifest).env("VK_ICD_FILENAMES", &manifest);
        command.stderr(File::create(self.0.path("messages")).unwrap());
        command
    }

    /// Loses the device in the next call of this Vulkan function.
    pub fn reset_at(&self, call: &str) {
        fs::write(self.0.path("reset").join(call), "").unwrap();
    }

    /// What the latest program has written to its standard error.
    pub fn messages(&self) -> String {
        self.0.read("messages")
    }
}
