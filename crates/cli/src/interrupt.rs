//! Ctrl-C, SIGTERM and a terminal that closes. They end the process at once and leave no draft, unless a run has asked to finish first.

use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

use crate::{console, drafts};

/// A handler may only set a flag, and Windows has no way to block on one, so a thread looks this often.
const POLL_TIME: Duration = Duration::from_millis(10);
/// The same signal again within this time is an echo: `timeout` sends one to the process and one to its group.
const ECHO_TIME: Duration = Duration::from_millis(30);

static DEFERS: AtomicBool = AtomicBool::new(false);
static DEFERRED: OnceLock<Signal> = OnceLock::new();

#[derive(Clone, Copy)]
pub struct Signal(c_int);

impl Signal {
    /// What a shell reports for a process that this signal has killed.
    pub fn exit_status(self) -> u8 {
        128 + self.0 as u8
    }
}

/// Takes over the signals for the rest of the process.
pub fn watch() -> Result<()> {
    let numbers = [SIGINT, SIGTERM].into_iter();
    // Only on a terminal. `nohup` takes stderr off it, and has a hangup ignored.
    #[cfg(unix)]
    let numbers =
        numbers.chain(std::io::IsTerminal::is_terminal(&std::io::stderr()).then_some(signal_hook::consts::SIGHUP));
    let flags: Vec<_> = numbers.map(|number| (Signal(number), Arc::new(AtomicBool::new(false)))).collect();
    for (signal, raised) in &flags {
        flag::register(signal.0, Arc::clone(raised)).context("cannot handle signals")?;
    }
    // Handled, it lets a write beyond `ulimit -f` fail as one to a full disk does, and not kill the run.
    #[cfg(unix)]
    flag::register(signal_hook::consts::SIGXFSZ, Arc::new(AtomicBool::new(false))).context("cannot handle signals")?;

    let poll = move || {
        loop {
            thread::sleep(POLL_TIME);
            for (signal, raised) in flags.iter().filter(|(_, raised)| raised.load(Ordering::SeqCst)) {
                answer(*signal);
                thread::sleep(ECHO_TIME);
                raised.store(false, Ordering::SeqCst);
                console::note("stopping; interrupt again to quit at once, without the outputs");
            }
        }
    };
    thread::Builder::new().name("signals".to_owned()).spawn(poll).context("cannot handle signals")?;
    Ok(())
}

/// From now on the first signal is only noted, and the caller must ask for it.
pub fn defer() {
    DEFERS.store(true, Ordering::SeqCst);
}

pub fn deferred() -> Option<Signal> {
    DEFERRED.get().copied()
}

fn answer(signal: Signal) {
    if !DEFERS.load(Ordering::SeqCst) || DEFERRED.set(signal).is_err() {
        drafts::remove_all_for_good();
        // `process::exit` would run a GPU driver's destructors under the threads that still use it.
        low_level::exit(signal.exit_status().into());
    }
}
