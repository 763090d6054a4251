//! The launchers that wait for their next run, across all runners.
//!
//! Each takes a process and two descriptors. A class of hundreds of programs has a runner for each,
//! so their number has one bound for the whole process.

use std::hash::{BuildHasher, RandomState};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use rustix::process::{Resource, getrlimit};

use super::connection::Connection;

/// The bound where the system's limits are high. An idle launcher also takes a few MB of memory.
const MAX_IDLE: u64 = 256;

/// They may take a quarter of the descriptors, and an eighth of the user's processes.
static CAPACITY: LazyLock<usize> = LazyLock::new(|| {
    let limits = [Resource::Nofile, Resource::Nproc].map(|it| getrlimit(it).current);
    limits.into_iter().flatten().map(|limit| limit / 8).fold(MAX_IDLE, u64::min) as usize
});

/// Each idle launcher, with the number of its owner.
static IDLE: Mutex<Vec<(u64, Connection)>> = Mutex::new(Vec::new());

/// One runner's idle launchers. Dropping it ends them.
#[derive(Debug)]
pub struct IdleLaunchers {
    owner: u64,
}

impl IdleLaunchers {
    pub fn new() -> Self {
        static OWNERS: AtomicU64 = AtomicU64::new(0);
        Self { owner: OWNERS.fetch_add(1, Ordering::Relaxed) }
    }

    /// One of them, if there is any.
    pub fn take(&self) -> Option<Connection> {
        let mut idle = lock();
        let place = idle.iter().rposition(|(owner, _)| *owner == self.owner)?;
        Some(idle.swap_remove(place).1)
    }

    /// Keeps a launcher for later. If there are too many then, one of any runner's ends.
    pub fn keep(&self, connection: Connection) {
        let mut idle = lock();
        idle.push((self.owner, connection));
        if idle.len() > *CAPACITY {
            // Programs take turns, so the one that has waited longest is the next to be needed.
            // Ending that one would leave no launcher to be used twice, and a random choice does.
            let place = RandomState::new().hash_one(()) as usize % idle.len();
            let ended = idle.swap_remove(place);
            // Its end takes a while, for which the other threads need not wait.
            drop(idle);
            drop(ended);
        }
    }
}

impl Drop for IdleLaunchers {
    fn drop(&mut self) {
        while self.take().is_some() {}
    }
}

fn lock() -> MutexGuard<'static, Vec<(u64, Connection)>> {
    IDLE.lock().unwrap_or_else(PoisonError::into_inner)
}
