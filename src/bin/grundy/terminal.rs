//! The line of the terminal that progress is drawn on.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use console::Term;
use indicatif::TermLike;

/// Room for the `^C` that a terminal echoes. On a full line it would wrap to the next one, and the
/// bar would then stay behind.
const SPARE_COLUMNS: u16 = 8;

static IS_DRAWN_ON: AtomicBool = AtomicBool::new(false);

/// Clears the bar, if there is one, in a process that is about to exit on a signal.
#[cfg(unix)]
pub fn clear_for_exit() {
    if IS_DRAWN_ON.load(SeqCst) {
        // Whoever holds the lock on standard error may be stuck, so this goes around it.
        rustix::io::write(io::stderr(), b"\r\x1b[2K").ok();
    }
}

/// Standard error, a little narrower than it is.
#[derive(Debug)]
pub struct ProgressLine(Term);

impl ProgressLine {
    /// The line, unless standard error cannot redraw one.
    pub fn new() -> Option<Self> {
        let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
        let terminal = Some(Term::buffered_stderr()).filter(|term| term.is_term() && !is_dumb)?;
        IS_DRAWN_ON.store(true, SeqCst);
        Some(Self(terminal))
    }
}

impl Drop for ProgressLine {
    fn drop(&mut self) {
        IS_DRAWN_ON.store(false, SeqCst);
    }
}

impl TermLike for ProgressLine {
    fn width(&self) -> u16 {
        self.0.width().saturating_sub(SPARE_COLUMNS).max(1)
    }

    fn move_cursor_up(&self, lines: usize) -> io::Result<()> {
        self.0.move_cursor_up(lines)
    }

    fn move_cursor_down(&self, lines: usize) -> io::Result<()> {
        self.0.move_cursor_down(lines)
    }

    fn move_cursor_right(&self, columns: usize) -> io::Result<()> {
        self.0.move_cursor_right(columns)
    }

    fn move_cursor_left(&self, columns: usize) -> io::Result<()> {
        self.0.move_cursor_left(columns)
    }

    fn write_line(&self, text: &str) -> io::Result<()> {
        self.0.write_line(text)
    }

    fn write_str(&self, text: &str) -> io::Result<()> {
        self.0.write_str(text)
    }

    fn clear_line(&self) -> io::Result<()> {
        self.0.clear_line()
    }

    fn flush(&self) -> io::Result<()> {
        self.0.flush()
    }
}
