//! Progress for the commands that run programs.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use indicatif::ProgressBar;

use super::{QUIET_START, bar, suspend};

const TICK: Duration = Duration::from_millis(100);

/// One line of news, for work that has no bytes to count. It is cleared when this is dropped.
pub struct Ticker {
    /// When the line is next to be drawn, or `None` if it never is.
    due: Option<Instant>,
    line: Option<ProgressBar>,
}

impl Ticker {
    pub fn new() -> Self {
        Self { due: io::stderr().is_terminal().then(|| Instant::now() + QUIET_START), line: None }
    }

    pub fn show(&mut self, news: impl FnOnce() -> String) {
        if self.due.is_none_or(|due| Instant::now() < due) {
            return;
        }
        self.due = Some(Instant::now() + TICK);
        let line = self.line.get_or_insert_with(|| bar(None, "{spinner:.cyan} {wide_msg}"));
        line.set_message(news());
        line.tick();
    }

    /// Runs `print` with the line out of the way.
    pub fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        suspend(self.line.as_ref(), print)
    }
}
