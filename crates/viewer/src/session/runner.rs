//! Gives the session its turns, on a thread of their own if they could be long. A browser has only the one thread.
//!
//! GPU steps are only queued, so they stay on the window's thread, in order with the drawing that reads their buffers.

use std::thread::JoinHandle;

use shingle::{Backend, Result};

use super::{Chore, Orders, Report, Session};
use crate::IN_BROWSER;

pub struct Runner {
    home: Option<Box<Session>>,
    away: Option<JoinHandle<(Box<Session>, Result<Report>)>>,
    /// The result of a turn that has not been handed on.
    result: Option<Result<Report>>,
    chore: Option<Chore>,
}

impl Runner {
    pub fn new(session: Session) -> Self {
        Self { home: Some(Box::new(session)), away: None, result: None, chore: None }
    }

    pub fn is_away(&self) -> bool {
        self.away.is_some()
    }

    /// Whether the next steps will run beside the drawing, on a thread of their own.
    pub fn steps_aside(&self) -> bool {
        !IN_BROWSER && self.home.as_ref().is_some_and(|session| session.backend() == Backend::Cpu)
    }

    /// The chore that is under way.
    pub fn chore(&self) -> Option<&Chore> {
        self.chore.as_ref()
    }

    /// Starts a turn, unless one is under way.
    pub fn start(&mut self, orders: Orders) {
        #[cfg(not(target_family = "wasm"))]
        let is_aside = self.steps_aside() || matches!(orders, Orders::Chore(_));
        let Some(mut session) = self.home.take() else { return };
        self.chore = if let Orders::Chore(chore) = &orders { Some(chore.clone()) } else { None };
        #[cfg(not(target_family = "wasm"))]
        if is_aside {
            self.away = Some(std::thread::spawn(move || {
                let result = session.turn(orders);
                (session, result)
            }));
            return;
        }
        self.result = Some(session.turn(orders));
        self.home = Some(session);
    }

    /// The session and the result of its turn, once, if that has ended.
    pub fn finish(&mut self) -> Option<(&mut Session, Result<Report>)> {
        if let Some(thread) = self.away.take_if(|thread| thread.is_finished()) {
            let (session, result) = thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            (self.home, self.result) = (Some(session), Some(result));
        }
        let result = self.result.take()?;
        self.chore = None;
        Some((self.home.as_mut()?, result))
    }
}

impl Drop for Runner {
    /// Lets a snapshot reach the disk, and keeps the driver from being unloaded under the thread.
    fn drop(&mut self) {
        drop(self.away.take().map(JoinHandle::join));
    }
}
