//! Ends cleanly on the signals that would otherwise kill the process in the middle of a write.

#[cfg(not(unix))]
pub use elsewhere::{clean_up_on_signal, install, is_interrupted};
#[cfg(unix)]
pub use grundy::internal::process::is_interrupted;
#[cfg(unix)]
pub use unix::{clean_up_on_signal, install, interrupt_on_signal};

#[cfg(unix)]
mod unix {
    use std::ffi::c_int;
    use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
    use std::sync::{Arc, LazyLock, Once};
    use std::time::Duration;
    use std::{io, mem, ptr, thread};

    use grundy::internal::output;
    use grundy::internal::process;
    use signal_hook::consts::{SIGABRT, SIGBUS, SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
    use signal_hook::iterator::Signals;
    use signal_hook::{flag, low_level};

    use crate::status::Status;
    use crate::terminal;

    /// How long a command that was asked to end may take, in case it is stuck on a pipe.
    const GRACE: Duration = Duration::from_secs(5);

    /// Whether a request to end exits on the spot, as there is nothing to clean up.
    static EXITS_AT_ONCE: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(true.into()));
    static ONLY_INTERRUPTS: AtomicBool = AtomicBool::new(false);

    /// Gives each fatal signal its exit status.
    pub fn install() -> io::Result<()> {
        for signal in requests_to_end() {
            flag::register_conditional_shutdown(signal, status_of(signal), EXITS_AT_ONCE.clone())?;
        }
        // With any handler, a write past the file size limit fails as one to a full disk does.
        flag::register(SIGXFSZ, Arc::default())?;
        exit_on(SIGBUS, "error: an input file was truncated while it was being read\n")?;
        // Rust aborts when an ordinary allocation fails, after it has said so.
        exit_on(SIGABRT, "error: the work could not be finished\n")
    }

    /// From now on a request to end first deletes the unfinished files and clears the progress bar.
    /// That takes a thread, which a small run that needs neither is spared.
    pub fn clean_up_on_signal() {
        static START: Once = Once::new();
        START.call_once(|| {
            let Ok(mut signals) = Signals::new(requests_to_end()) else { return };
            let watch = move || signals.forever().next().map(end);
            if thread::Builder::new().spawn(watch).is_ok() {
                EXITS_AT_ONCE.store(false, SeqCst);
            }
        });
    }

    /// From now on a request to end only calls [`process::interrupt`], so that the command can
    /// end its programs, delete their builds and say how far it got.
    pub fn interrupt_on_signal() {
        ONLY_INTERRUPTS.store(true, SeqCst);
        clean_up_on_signal();
    }

    fn end(signal: c_int) {
        let only_interrupts = ONLY_INTERRUPTS.load(SeqCst);
        if only_interrupts {
            process::interrupt();
            thread::sleep(GRACE);
        }
        output::discard_drafts();
        terminal::clear_for_exit();
        low_level::exit(if only_interrupts {
            Status::Interrupted as c_int
        } else {
            status_of(signal)
        });
    }

    fn status_of(signal: c_int) -> c_int {
        128 + signal
    }

    /// SIGINT, SIGTERM and SIGHUP, except any that was ignored at the start, as under `nohup`.
    #[expect(unsafe_code, reason = "no safe interface tells whether a signal is ignored")]
    fn requests_to_end() -> impl Iterator<Item = c_int> {
        [SIGINT, SIGTERM, SIGHUP].into_iter().filter(|&signal| {
            // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only
            // writes the current one there.
            unsafe {
                let mut current: libc::sigaction = mem::zeroed();
                libc::sigaction(signal, ptr::null(), &mut current);
                current.sa_sigaction != libc::SIG_IGN
            }
        })
    }

    /// Ends the process from within the handler, since the thread that got `signal` cannot go on.
    #[expect(unsafe_code, reason = "a handler that never returns has no safe interface")]
    fn exit_on(signal: c_int, message: &'static str) -> io::Result<()> {
        static IS_EXITING: AtomicBool = AtomicBool::new(false);
        let handler = move || {
            // Several threads may fault at once; the first one ends the process.
            while IS_EXITING.swap(true, SeqCst) {
                thread::sleep(GRACE);
            }
            output::discard_drafts();
            rustix::io::write(io::stderr(), message.as_bytes()).ok();
            low_level::exit(Status::Failure as c_int);
        };
        // SAFETY: the handler waits for no lock without a bound. It could allocate only for a very
        // long path, and neither signal arises inside the allocator. It never returns, so no
        // interrupted code sees what it has done.
        unsafe { low_level::register(signal, handler) }.map(drop)
    }
}

/// Elsewhere a mapped file cannot be truncated, and an interrupt leaves its draft behind.
#[cfg(not(unix))]
mod elsewhere {
    pub fn install() -> std::io::Result<()> {
        Ok(())
    }

    pub fn clean_up_on_signal() {}

    pub fn is_interrupted() -> bool {
        false
    }
}
