//! A private X display with one of the program's windows on it, driven by xdotool and seen through ImageMagick.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

pub const WIDTH: usize = 1280;
pub const HEIGHT: usize = 800;
/// Generous, for a loaded machine that compiles shaders in software.
const PATIENCE: Duration = Duration::from_secs(180);
const PACKAGES: &str = "on Debian and Ubuntu: apt-get install xvfb xdotool imagemagick";

/// A process that ends with the test, even a failed one.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub struct Desktop {
    program: Process,
    display: String,
    window: String,
    _server: Process,
}

pub struct Screenshot(Vec<u8>);

impl Screenshot {
    pub fn pixel(&self, (x, y): (usize, usize)) -> [u8; 3] {
        self.0.as_chunks().0[y * WIDTH + x]
    }
}

impl Desktop {
    pub fn running(mut command: Command) -> Self {
        // Xvfb picks a free display, and prints its number once it is ready.
        let arguments = format!("-displayfd 1 -nolisten tcp -noreset -screen 0 {WIDTH}x{HEIGHT}x24");
        let server = Command::new("Xvfb").args(arguments.split(' ')).stdout(Stdio::piped()).spawn();
        let mut server = Process(server.unwrap_or_else(|error| panic!("cannot run Xvfb: {error}; {PACKAGES}")));
        let number = BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next();
        let display = format!(":{}", number.expect("Xvfb did not start").unwrap());
        // Mesa's software driver is the one that can draw on Xvfb.
        command.env("DISPLAY", &display).env("WGPU_ADAPTER_NAME", "llvmpipe").env("WINIT_X11_SCALE_FACTOR", "1");
        let program = Process(command.spawn().unwrap());
        Self { program, display, window: String::new(), _server: server }
    }

    /// Runs the command, and gives its window the keyboard.
    pub fn showing(command: Command) -> Self {
        let mut desktop = Self::running(command);
        desktop.window = desktop.wait_until("the window opens", |desktop| {
            let found = desktop.output_of("xdotool", "search --onlyvisible --name ^Shingle:")?;
            Some(String::from_utf8(found).unwrap().trim().to_owned())
        });
        desktop.send("windowfocus --sync WINDOW");
        desktop
    }

    fn output_of(&self, tool: &str, arguments: &str) -> Option<Vec<u8>> {
        let arguments = arguments.replace("WINDOW", &self.window);
        let output = Command::new(tool).args(arguments.split(' ')).env("DISPLAY", &self.display).output();
        let output = output.unwrap_or_else(|error| panic!("cannot run {tool}: {error}; {PACKAGES}"));
        output.status.success().then_some(output.stdout)
    }

    /// Runs xdotool's commands, in which `WINDOW` stands for the window.
    pub fn send(&self, commands: &str) {
        assert!(self.output_of("xdotool", commands).is_some(), "xdotool {commands} failed");
    }

    pub fn title(&self) -> String {
        String::from_utf8(self.output_of("xdotool", "getwindowname WINDOW").unwrap()).unwrap().trim().to_owned()
    }

    pub fn screenshot(&self) -> Screenshot {
        let pixels = self.output_of("import", "-silent -window root -depth 8 rgb:-").expect("import failed");
        assert_eq!(pixels.len(), 3 * WIDTH * HEIGHT);
        Screenshot(pixels)
    }

    pub fn wait_until<T>(&mut self, what: &str, mut found: impl FnMut(&Self) -> Option<T>) -> T {
        poll(what, || {
            assert_eq!(self.program.0.try_wait().unwrap(), None, "the program ended before {what}");
            found(self)
        })
    }

    pub fn wait_for_exit(&mut self) -> ExitStatus {
        poll("the program ends", || self.program.0.try_wait().unwrap())
    }
}

fn poll<T>(what: &str, mut found: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(value) = found() {
            return value;
        }
        assert!(start.elapsed() < PATIENCE, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(100));
    }
}
