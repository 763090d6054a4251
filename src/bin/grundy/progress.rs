//! The progress bar, which appears only on a terminal and only once work has lasted a moment.

#[cfg(unix)]
mod ticker;

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use grundy::internal::output::Output;
use indicatif::{HumanCount, ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

use crate::signals;
use crate::terminal::ProgressLine;
#[cfg(unix)]
pub use ticker::Ticker;

const QUIET_START: Duration = Duration::from_millis(400);
const DRAWS_A_SECOND: u8 = 20;
const WITH_TOTAL: &str = "{wide_bar:.cyan} {decimal_bytes}/{decimal_total_bytes}, {msg}, {decimal_bytes_per_sec}, {eta} left";
const WITHOUT_TOTAL: &str = "{spinner:.cyan} {decimal_bytes}, {msg}, {decimal_bytes_per_sec}";

/// Bytes and cases done so far. The bar is cleared when this is dropped.
pub struct Progress {
    /// When the work began, or `None` if nothing is ever to be shown.
    start: Option<Instant>,
    total_bytes: Option<u64>,
    bytes: u64,
    cases: u64,
    bar: Option<ProgressBar>,
}

impl Progress {
    pub fn new(total_bytes: Option<u64>) -> Self {
        let start = io::stderr().is_terminal().then(Instant::now);
        Self { start, total_bytes, bytes: 0, cases: 0, bar: None }
    }

    /// Progress through `paths`, with a total if they are all plain files.
    pub fn over(paths: &[PathBuf]) -> Self {
        let size = |path: &PathBuf| Some(path.metadata().ok().filter(|m| m.is_file())?.len());
        Self::new(io::stderr().is_terminal().then(|| paths.iter().map(size).sum()).flatten())
    }

    pub fn advance(&mut self, bytes: u64, cases: u64) {
        self.bytes += bytes;
        self.cases += cases;
        let Some(elapsed) = self.start.map(|start| start.elapsed()) else { return };
        if elapsed < QUIET_START {
            return;
        }
        // A total that was passed is that of compressed bytes, and so means nothing.
        if self.total_bytes.take_if(|total| *total < self.bytes).is_some() {
            self.bar = None;
        }
        let bar = self.bar.get_or_insert_with(|| {
            let template = if self.total_bytes.is_some() { WITH_TOTAL } else { WITHOUT_TOTAL };
            let bar = bar(self.total_bytes, template).with_position(self.bytes);
            // The rate counts from here, not from a bar that jumped to its first position.
            bar.reset_eta();
            bar
        });
        bar.set_message(format!("{} cases", HumanCount(self.cases)));
        bar.set_position(self.bytes);
    }

    /// Runs `print` with the bar out of the way.
    pub fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        suspend(self.bar.as_ref(), print)
    }

    /// Writes results, with the bar out of the way if they go to the terminal too.
    pub fn print(&self, output: &mut Output, text: &[u8]) -> io::Result<()> {
        match &self.bar {
            Some(bar) if !text.is_empty() && output.is_terminal() => {
                bar.suspend(|| output.write_all(text))
            }
            _ => output.write_all(text),
        }
    }
}

fn bar(total: Option<u64>, template: &str) -> ProgressBar {
    signals::clean_up_on_signal();
    let draw_on = |line| ProgressDrawTarget::term_like_with_hz(Box::new(line), DRAWS_A_SECOND);
    let target = ProgressLine::new().map_or_else(ProgressDrawTarget::hidden, draw_on);
    ProgressBar::with_draw_target(total, target)
        .with_style(ProgressStyle::with_template(template).expect("the template is valid"))
        .with_finish(ProgressFinish::AndClear)
}

fn suspend<T>(bar: Option<&ProgressBar>, print: impl FnOnce() -> T) -> T {
    match bar {
        Some(bar) => bar.suspend(print),
        None => print(),
    }
}
