//! Progress for the commands that run programs.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use grundy::internal::Counted;
use indicatif::ProgressBar;

use super::{QUIET_START, bar, suspend};

const TICK: Duration = Duration::from_millis(100);
const WITH_TOTAL: &str = "{wide_bar:.cyan} {pos}/{msg}, {eta} left";
const WITHOUT_TOTAL: &str = "{spinner:.cyan} {wide_msg}";

/// One line of news, for work that has no bytes to count. It is cleared when this is dropped.
pub struct Ticker {
    /// When the line is next to be drawn, or `None` if it never is.
    due: Option<Instant>,
    line: Option<ProgressBar>,
    total: Option<u64>,
}

impl Ticker {
    pub fn new() -> Self {
        let due = io::stderr().is_terminal().then(|| Instant::now() + QUIET_START);
        Self { due, line: None, total: None }
    }

    /// Says how many items there are, if that is known.
    pub fn set_total(&mut self, total: Option<u64>) {
        self.total = total;
    }

    pub fn show(&mut self, news: impl FnOnce() -> String) {
        if self.take_turn() {
            self.spin(news());
        }
    }

    /// Shows how many items are done, as a bar if their total is known.
    pub fn show_count(&mut self, done: u64, noun: &'static str) {
        if !self.take_turn() {
            return;
        }
        let Some(total) = self.total else { return self.spin(Counted(done, noun).to_string()) };
        let line = self.line.get_or_insert_with(|| {
            let line = bar(Some(total), WITH_TOTAL).with_position(done);
            line.reset_eta();
            line.with_message(Counted(total, noun).to_string())
        });
        line.set_position(done);
        line.tick();
    }

    /// Whether it is time to draw, and if so puts the next time off.
    fn take_turn(&mut self) -> bool {
        let is_due = self.due.is_some_and(|due| Instant::now() >= due);
        if is_due {
            self.due = Some(Instant::now() + TICK);
        }
        is_due
    }

    fn spin(&mut self, news: String) {
        let line = self.line.get_or_insert_with(|| bar(None, WITHOUT_TOTAL));
        line.set_message(news);
        line.tick();
    }

    /// Runs `print` with the line out of the way.
    pub fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        suspend(self.line.as_ref(), print)
    }
}
