//! Progress for the commands that run programs.

use std::io::{self, IsTerminal};
use std::thread::{self, JoinHandle};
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
    /// The thread that is counting the items.
    counter: Option<JoinHandle<Option<u64>>>,
    total: Option<u64>,
}

impl Ticker {
    pub fn new() -> Self {
        let due = io::stderr().is_terminal().then(|| Instant::now() + QUIET_START);
        Self { due, line: None, counter: None, total: None }
    }

    /// Counts the items in the background, since that can take as long as unpacking an archive.
    pub fn count_total(&mut self, count: impl FnOnce() -> Option<u64> + Send + 'static) {
        if self.due.is_some() {
            // A short run ends before any progress is shown, and is spared the work.
            let count_if_needed = || {
                thread::sleep(QUIET_START - TICK);
                count()
            };
            self.counter = thread::Builder::new().spawn(count_if_needed).ok();
        }
    }

    pub fn show(&mut self, news: impl FnOnce() -> String) {
        if self.take_turn() {
            self.spin(news());
        }
    }

    /// Shows how many items are done, as a bar once their total is known.
    pub fn show_count(&mut self, done: u64, noun: &'static str) {
        if !self.take_turn() {
            return;
        }
        if let Some(counter) = self.counter.take_if(|counter| counter.is_finished()) {
            (self.total, self.line) = (counter.join().ok().flatten(), None);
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
