//! One frame: input, the session's turn, and drawing.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::time::Duration;

use shingle::interop::DrawSource;
use shingle::{Backend, wgpu};
use web_time::Instant;
use winit::event::WindowEvent;
use winit::window::Window;

use crate::controls::Controls;
use crate::draw::Painter;
use crate::meter::Meter;
use crate::origin::Content;
use crate::screen::Screen;
use crate::session::{Orders, Outlook, Progress, Report, Runner, Session, Status};
use crate::ui::{Gui, Readings};
use crate::{Error, Options};

/// Turns that a paused session gets after an input: a tool asks in one and acts in the next.
const TURNS_AFTER_INPUT: u32 = 3;
/// How often to look whether a hidden window is back.
const HIDDEN_POLL: Duration = Duration::from_millis(100);
/// A GPU step longer than this, in seconds, holds up drawing so much that it gives way while the user is at work.
const OBSTRUCTIVE_STEP: f64 = 0.1;
const GIVING_WAY: Duration = Duration::from_millis(300);

const GPU_REFUSED: &str = "This GPU cannot compile Shingle's passes, so the CPU steps the scene. The panel says why.";

pub enum Next {
    Frame,
    FrameAfter(Duration),
    Quit,
}

pub struct Viewer {
    runner: Runner,
    source: DrawSource,
    painter: Painter,
    gui: Gui,
    screen: Screen,
    controls: Controls,
    outlook: Outlook,
    status: Status,
    /// The scene that the window was opened on.
    first_origin: crate::Origin,
    /// What would open it as it is now.
    options: Options,
    adapter: String,
    pub title: String,
    /// The name and bytes of a snapshot that the browser has yet to offer.
    pub download: Option<(String, Vec<u8>)>,
    frame_time: Meter,
    /// The start of the last frame, if this one follows it with no rest.
    last_frame: Option<Instant>,
    last_input: Instant,
    turns_owed: u32,
}

impl Viewer {
    pub fn new(screen: Screen, options: Options, content: &Content) -> Result<Self, Error> {
        let (mut session, outlook) = Session::new(&screen.backends, options.clone(), content)?;
        let mut source = DrawSource::new(screen.shared());
        let painter = Painter::new(screen.shared(), screen.format(), session.draw_buffers(&mut source)?);
        // egui panics on a lost device.
        screen.check()?;
        let mut gui = Gui::new(&screen);
        if options.backend == Backend::Auto && screen.backends.refusal().is_some() {
            gui.warn(GPU_REFUSED.to_owned());
        }
        Ok(Self {
            controls: Controls { paused: options.paused, ..Controls::new(&outlook) },
            status: session.status(),
            runner: Runner::new(session),
            adapter: screen.adapter_name(),
            title: String::new(),
            download: None,
            frame_time: Meter::default(),
            last_frame: None,
            last_input: Instant::now(),
            turns_owed: TURNS_AFTER_INPUT,
            first_origin: options.origin.clone(),
            options,
            source,
            painter,
            gui,
            screen,
            outlook,
        })
    }

    pub fn window(&self) -> &Window {
        &self.screen.window
    }

    #[cfg(target_family = "wasm")]
    pub fn options(&self) -> &Options {
        &self.options
    }

    pub fn take_in(&mut self, event: &WindowEvent) {
        self.gui.take_in(&self.screen.window, event);
        self.last_input = Instant::now();
        self.turns_owed = TURNS_AFTER_INPUT;
    }

    pub fn frame(&mut self) -> Result<Next, Error> {
        // The device can be lost at any moment, and wgpu and egui answer some calls after that with a panic.
        let outcome = catch_unwind(AssertUnwindSafe(|| self.run_frame()));
        self.screen.check()?;
        outcome.unwrap_or_else(|panic| resume_unwind(panic))
    }

    fn run_frame(&mut self) -> Result<Next, Error> {
        if self.screen.is_stale() {
            // A chore submits work from its own thread. A CPU step, the only other turn there, submits none.
            if self.runner.chore().is_some() {
                self.finish_turn()?;
                return Ok(Next::Frame);
            }
            self.screen.configure()?;
        }
        let Some(target) = self.screen.acquire()? else {
            self.last_frame = None;
            return Ok(Next::FrameAfter(HIDDEN_POLL));
        };
        let start = Instant::now();
        if let Some(last) = self.last_frame {
            self.frame_time.add((start - last).as_secs_f64(), 1.0);
        }

        self.finish_turn()?;
        let readings = Readings {
            outlook: &self.outlook,
            status: &self.status,
            first_origin: &self.first_origin,
            chore: self.runner.chore(),
            adapter: &self.adapter,
            gpu_refusal: self.screen.backends.refusal(),
            frame_time: self.frame_time.reading(),
            contacts: self.painter.contact_count(),
        };
        let interface = self.gui.run(&self.screen.window, &mut self.controls, &readings);
        self.start_turn()?;
        self.options.paused = self.controls.paused;
        self.update_title();

        let (device, queue) = (self.screen.shared().device(), self.screen.shared().queue());
        let view = target.texture.create_view(&wgpu::TextureViewDescriptor::default());
        let mut encoder = device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some("frame") });
        self.painter.aim(&view, interface.pixels_per_point, &self.controls, &self.outlook, &self.status);
        self.painter.paint(&mut encoder, &view, &self.controls, &self.outlook);
        self.screen.check()?;
        let rest = self.gui.paint(self.screen.shared(), &mut encoder, &view, interface);
        queue.submit([encoder.finish()]);
        self.screen.window.pre_present_notify();
        queue.present(target);

        let busy = self.wants_turn() || self.runner.is_away() || self.painter.is_counting();
        self.last_frame = busy.then_some(start);
        Ok(match (self.controls.quitting, busy) {
            (true, _) => Next::Quit,
            (false, true) => Next::Frame,
            (false, false) => Next::FrameAfter(rest),
        })
    }

    fn wants_turn(&self) -> bool {
        let Controls { paused, single_steps, chores, gesture, .. } = &self.controls;
        !paused || *single_steps > 0 || !chores.is_empty() || gesture.is_some() || self.turns_owed > 0
    }

    fn start_turn(&mut self) -> Result<(), Error> {
        if self.runner.is_away() || !self.wants_turn() {
            return Ok(());
        }
        let orders = match self.controls.chores.pop_front() {
            Some(chore) => Orders::Chore(chore),
            None => self.orders_to_advance(),
        };
        self.runner.start(orders);
        self.turns_owed = self.turns_owed.saturating_sub(1);
        // A turn on another thread is shown by a later frame.
        if self.runner.is_away() { Ok(()) } else { self.finish_turn() }
    }

    fn orders_to_advance(&mut self) -> Orders {
        let controls = &mut self.controls;
        let gives_way = self.status.backend == Backend::Gpu
            && self.status.step_time.is_some_and(|time| time > OBSTRUCTIVE_STEP)
            && self.last_input.elapsed() < GIVING_WAY
            && controls.gesture.is_none();
        let progress = match (controls.paused, std::mem::take(&mut controls.single_steps)) {
            (false, _) if gives_way => Progress::Yield,
            // Steps on this thread or on the GPU lengthen the frame, so its length is no measure of time to spare.
            (false, _) if !self.runner.steps_aside() => Progress::Play { spare: 0.0 },
            (false, _) => Progress::Play { spare: self.frame_time.reading().unwrap_or(0.0) },
            (true, steps) => Progress::Steps(steps),
        };
        Orders::Advance { progress, tuning: controls.tuning, gesture: controls.gesture.take() }
    }

    fn finish_turn(&mut self) -> Result<(), Error> {
        let Some((session, result)) = self.runner.finish() else { return Ok(()) };
        self.painter.show(session.draw_buffers(&mut self.source)?);
        self.status = session.status();
        if !self.status.settled {
            self.turns_owed = TURNS_AFTER_INPUT;
        }
        match result {
            Ok(Report::Nothing) => {}
            Ok(Report::Loaded(outlook)) => {
                self.controls.follow(&self.outlook, &outlook);
                self.options.origin.clone_from(&outlook.origin);
                self.outlook = *outlook;
                self.gui.clear_notice();
                self.turns_owed = TURNS_AFTER_INPUT;
            }
            Ok(Report::Switched) => self.options.backend = self.status.backend,
            Ok(Report::GpuRefused) => self.gui.warn(GPU_REFUSED.to_owned()),
            Ok(Report::Framed(frame)) => self.controls.camera.fit(frame),
            Ok(Report::Unfinished(chore)) => self.controls.chores.push_front(chore),
            Ok(Report::Download(name, bytes)) => {
                self.gui.announce(format!("Downloading {name}"));
                self.download = Some((name, bytes));
            }
            Ok(Report::Saved(path)) => self.gui.announce(format!("Saved {}", path.display())),
            Err(error @ shingle::Error::Device(_)) => return Err(error.into()),
            Err(error) => {
                self.controls.paused = true;
                self.gui.complain(error.to_string());
            }
        }
        Ok(())
    }

    fn update_title(&mut self) {
        let backend = if self.status.backend == Backend::Gpu { "GPU" } else { "CPU" };
        let mut title = format!("Shingle: {} on the {backend}", self.outlook.origin.name());
        if self.controls.paused {
            title += &format!(", paused at step {}", self.status.steps);
        }
        if title != self.title {
            self.screen.window.set_title(&title);
            self.title = title;
        }
    }
}
