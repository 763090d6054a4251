//! Ends cleanly on the signals that would otherwise kill the process mid-write.

#[cfg(not(unix))]
pub use elsewhere::{Litter, install};
#[cfg(unix)]
pub use unix::{Litter, end_gently, install};

#[cfg(unix)]
#[expect(unsafe_code, reason = "signal handlers have no safe interface")]
mod unix {
    use std::ffi::{CString, c_char, c_int};
    use std::os::unix::ffi::OsStrExt;
    use std::path::Path;
    use std::ptr;
    use std::sync::atomic::{AtomicBool, AtomicPtr, Ordering::SeqCst};

    use grundy::process;

    use crate::status::Status;

    /// The paths of unfinished files. Whoever swaps a pointer out owns it.
    static LITTER: [AtomicPtr<c_char>; 4] = [const { AtomicPtr::new(ptr::null_mut()) }; 4];
    static IS_ENDING: AtomicBool = AtomicBool::new(false);
    static IS_GENTLE: AtomicBool = AtomicBool::new(false);
    /// How long a command that was asked to end may take, in case it is stuck on a pipe.
    const GRACE_SECONDS: u32 = 5;

    /// While it lives, a fatal signal deletes its file.
    pub struct Litter(Option<&'static AtomicPtr<c_char>>);

    impl Litter {
        pub fn new(path: &Path) -> Self {
            let Ok(path) = CString::new(path.as_os_str().as_bytes()) else { return Self(None) };
            let path = path.into_raw();
            let claim = |slot: &&AtomicPtr<_>| {
                slot.compare_exchange(ptr::null_mut(), path, SeqCst, SeqCst).is_ok()
            };
            Self(LITTER.iter().find(claim))
        }
    }

    impl Drop for Litter {
        fn drop(&mut self) {
            if let Some(path) = self.0.map(|slot| slot.swap(ptr::null_mut(), SeqCst))
                && !path.is_null()
            {
                // SAFETY: it came from `into_raw`, and the swap made it ours alone.
                drop(unsafe { CString::from_raw(path) });
            }
        }
    }

    pub fn install() {
        let handler = on_signal as extern "C" fn(c_int) as libc::sighandler_t;
        for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP, libc::SIGBUS] {
            // SAFETY: the handler uses only atomics and async-signal-safe calls.
            unsafe {
                // What `nohup` or a shell's `&` has set aside stays so.
                if libc::signal(signal, handler) == libc::SIG_IGN {
                    libc::signal(signal, libc::SIG_IGN);
                }
            }
        }
        // SAFETY: ignoring a signal runs no code. A write past the file size limit then fails as
        // one to a full disk does.
        unsafe { libc::signal(libc::SIGXFSZ, libc::SIG_IGN) };
    }

    /// From now on a request to end only calls [`process::interrupt`], so that the command can
    /// end its programs, delete their builds and say how far it got.
    pub fn end_gently() {
        IS_GENTLE.store(true, SeqCst);
        // SAFETY: as in `install`.
        unsafe { libc::signal(libc::SIGALRM, on_signal as extern "C" fn(_) as libc::sighandler_t) };
    }

    extern "C" fn on_signal(signal: c_int) {
        if IS_GENTLE.load(SeqCst) && !matches!(signal, libc::SIGBUS | libc::SIGALRM) {
            if !process::is_interrupted() {
                process::interrupt();
                // SAFETY: it is async-signal-safe, and touches no memory.
                unsafe { libc::alarm(GRACE_SECONDS) };
            }
            return;
        }
        const TRUNCATED: &str = "error: an input file was truncated while it was being read\n";
        // SAFETY: these calls are async-signal-safe, the message outlives its write, and each path
        // is a C string that the swap made ours alone.
        unsafe {
            // Several threads may fault at once; the first one ends the process.
            while IS_ENDING.swap(true, SeqCst) && signal == libc::SIGBUS {
                libc::pause();
            }
            for path in LITTER.iter().map(|slot| slot.swap(ptr::null_mut(), SeqCst)) {
                if !path.is_null() {
                    libc::unlink(path);
                }
            }
            if signal == libc::SIGBUS {
                libc::write(libc::STDERR_FILENO, TRUNCATED.as_ptr().cast(), TRUNCATED.len());
                libc::_exit(Status::Failure as c_int);
            }
            libc::_exit(if matches!(signal, libc::SIGINT | libc::SIGALRM) {
                Status::Interrupted as c_int
            } else {
                128 + signal
            });
        }
    }
}

/// Elsewhere a mapped file cannot be truncated, and an interrupt leaves its draft behind.
#[cfg(not(unix))]
mod elsewhere {
    pub struct Litter;

    impl Litter {
        pub fn new(_: &std::path::Path) -> Self {
            Self
        }
    }

    pub fn install() {}
}
