//! A thread pool whose results come back in the order that their jobs went in, in bounded memory.

use std::collections::VecDeque;
use std::num::NonZeroUsize;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;
use std::{fmt, thread};

use crossbeam_channel::{Receiver, Sender};
use rayon::{ScopeFifo, ThreadBuilder, ThreadPool, ThreadPoolBuilder};

/// Jobs queued for each thread, so that none runs dry while the caller is busy or asleep.
const JOBS_PER_THREAD: usize = 4;
/// The same for light jobs. The caller sleeps until half of them are done, ...
const LIGHT_JOBS_PER_THREAD: usize = 24;
/// ... but no longer than this, so that results still come as they are ready.
const LONGEST_NAP: Duration = Duration::from_millis(10);
/// Bytes of finished results, for each thread, that may wait behind a slow job.
const WAITING_BYTES_PER_THREAD: usize = 4 << 20;
/// What a waiting result weighs at the least, which also bounds how many there are.
const LEAST_WEIGHT: usize = 1 << 10;

/// A rayon pool whose threads start one at a time, as jobs arrive, so a small job pays for none.
///
/// ```
/// use grundy::workers::Workers;
///
/// let mut squares = Vec::new();
/// Workers::all_cores().in_order(
///     |_| 0,
///     |square| Ok::<_, ()>(squares.push(square)),
///     |window| (1..=4).try_for_each(|n| window.submit(move || n * n)),
/// )?;
/// assert_eq!(squares, [1, 4, 9, 16]);
/// # Ok::<(), ()>(())
/// ```
#[derive(Debug)]
pub struct Workers {
    /// `None` with one thread: jobs then run on the caller's.
    pool: Option<ThreadPool>,
    threads: Mutex<Threads>,
}

#[derive(Debug)]
struct Threads {
    unstarted: Vec<ThreadBuilder>,
    any_running: bool,
    any_refused: bool,
}

impl Workers {
    /// The most threads that a pool starts, whatever it is asked for.
    pub const MOST_THREADS: usize = 1024;

    /// A pool of `threads` threads.
    pub fn new(threads: NonZeroUsize) -> Self {
        let mut unstarted = Vec::new();
        let pool = (threads.get() > 1).then(|| {
            ThreadPoolBuilder::new()
                .num_threads(threads.get().min(Self::MOST_THREADS))
                .spawn_handler(|thread| {
                    unstarted.push(thread);
                    Ok(())
                })
                .build()
                .expect("only the spawn handler could fail, and it does not")
        });
        unstarted.reverse();
        Self {
            pool,
            threads: Mutex::new(Threads { unstarted, any_running: false, any_refused: false }),
        }
    }

    /// A pool with a thread for each core that this process may use.
    pub fn all_cores() -> Self {
        Self::new(thread::available_parallelism().unwrap_or(NonZeroUsize::MIN))
    }

    /// How many jobs run at once.
    pub fn threads(&self) -> usize {
        self.pool.as_ref().map_or(1, ThreadPool::current_num_threads)
    }

    /// Runs the jobs that `body` submits, and hands their results to `sink` in the same order, on
    /// this thread. `weigh` gives the bytes that a result holds.
    ///
    /// Jobs start in order too, so one may wait for an earlier one. A job's panic resumes here
    /// when its turn comes.
    ///
    /// # Errors
    ///
    /// The first error of `sink` or `body`. Jobs that have not started by then never do.
    pub fn in_order<'env, T: Send + 'env, E>(
        &self,
        weigh: fn(&T) -> usize,
        mut sink: impl FnMut(T) -> Result<(), E>,
        body: impl FnOnce(&mut Window<'_, 'env, T, E>) -> Result<(), E>,
    ) -> Result<(), E> {
        let run = |scope: Option<&ScopeFifo<'env>>| {
            let (sender, receiver) = crossbeam_channel::unbounded();
            let mut window = Window {
                workers: self,
                scope,
                sink: &mut sink,
                weigh,
                sender,
                receiver,
                shared: Arc::new(Shared {
                    caller: thread::current(),
                    is_abandoned: AtomicBool::new(false),
                    unfinished: AtomicUsize::new(0),
                    wake_at: AtomicUsize::new(0),
                }),
                slots: VecDeque::new(),
                delivered: 0,
                waiting_bytes: 0,
            };
            body(&mut window)?;
            window.settle()
        };
        match &self.pool {
            Some(pool) => pool.in_place_scope_fifo(|scope| run(Some(scope))),
            None => run(None),
        }
    }

    /// Calls `chore` on this thread, and on every thread of the pool that may have run a job.
    pub(crate) fn on_each_thread(&self, chore: fn()) {
        chore();
        let threads = || self.threads.lock().unwrap_or_else(PoisonError::into_inner);
        let Some(pool) = self.pool.as_ref().filter(|_| threads().any_running) else { return };
        // A broadcast waits for every thread, so all must have started.
        while !threads().unstarted.is_empty() {
            self.start_thread();
        }
        if !threads().any_refused {
            pool.broadcast(|_| chore());
        }
    }

    /// Starts one more thread if one is left, and tells whether any runs. Where the system
    /// refuses a thread, the work is done by fewer.
    fn start_thread(&self) -> bool {
        let mut threads = self.threads.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(worker) = threads.unstarted.pop() {
            let is_running = thread::Builder::new().spawn(|| worker.run()).is_ok();
            threads.any_running |= is_running;
            threads.any_refused |= !is_running;
        }
        threads.any_running
    }
}

/// The jobs in flight during [`Workers::in_order`].
pub struct Window<'a, 'env, T, E> {
    workers: &'a Workers,
    scope: Option<&'a ScopeFifo<'env>>,
    sink: &'a mut dyn FnMut(T) -> Result<(), E>,
    weigh: fn(&T) -> usize,
    sender: Sender<(usize, thread::Result<T>)>,
    receiver: Receiver<(usize, thread::Result<T>)>,
    shared: Arc<Shared>,
    /// A slot for each undelivered job, the oldest first, filled when the job finishes.
    slots: VecDeque<Option<thread::Result<T>>>,
    delivered: usize,
    waiting_bytes: usize,
}

/// What a window and its jobs both see.
struct Shared {
    caller: thread::Thread,
    is_abandoned: AtomicBool,
    unfinished: AtomicUsize,
    /// The caller is woken when no more jobs than this are unfinished. Waking it for each result
    /// would take a core from a worker each time.
    wake_at: AtomicUsize,
}

impl<'env, T: Send + 'env, E> Window<'_, 'env, T, E> {
    /// Queues a job, after delivering results until there is room for it.
    ///
    /// # Errors
    ///
    /// The sink's error.
    pub fn submit(&mut self, job: impl FnOnce() -> T + Send + 'env) -> Result<(), E> {
        let most = self.workers.threads() * JOBS_PER_THREAD;
        self.spawn(most, most - 1, job)
    }

    /// Like [`submit`](Self::submit), for a job that is soon done and holds little memory.
    ///
    /// # Errors
    ///
    /// The sink's error.
    pub fn submit_light(&mut self, job: impl FnOnce() -> T + Send + 'env) -> Result<(), E> {
        let most = self.workers.threads() * LIGHT_JOBS_PER_THREAD;
        self.spawn(most, most / 2, job)
    }

    fn spawn(
        &mut self,
        most: usize,
        resume_at: usize,
        job: impl FnOnce() -> T + Send + 'env,
    ) -> Result<(), E> {
        let Some(scope) = self.scope.filter(|_| self.workers.start_thread()) else {
            return (self.sink)(job());
        };
        self.deliver_until(if self.unfinished() < most { most } else { resume_at })?;
        while self.waiting_bytes >= self.workers.threads() * WAITING_BYTES_PER_THREAD {
            self.deliver_until(self.unfinished().saturating_sub(1))?;
        }
        let ticket = self.delivered + self.slots.len();
        let (sender, shared) = (self.sender.clone(), self.shared.clone());
        self.slots.push_back(None);
        shared.unfinished.fetch_add(1, SeqCst);
        scope.spawn_fifo(move |_| {
            if shared.is_abandoned.load(SeqCst) {
                return;
            }
            // The receiver is gone only if the window was abandoned meanwhile.
            sender.send((ticket, panic::catch_unwind(AssertUnwindSafe(job)))).ok();
            if shared.unfinished.fetch_sub(1, SeqCst) - 1 <= shared.wake_at.load(SeqCst) {
                shared.caller.unpark();
            }
        });
        Ok(())
    }

    /// Runs a job and delivers every result up to its own. With nothing else in flight it runs on
    /// this thread, which would only have waited.
    ///
    /// # Errors
    ///
    /// The sink's error.
    pub fn finish_with(&mut self, job: impl FnOnce() -> T + Send + 'env) -> Result<(), E> {
        if self.slots.is_empty() {
            return (self.sink)(job());
        }
        self.submit(job)?;
        self.settle()
    }

    /// Delivers the result of every job submitted so far.
    ///
    /// # Errors
    ///
    /// The sink's error.
    pub fn settle(&mut self) -> Result<(), E> {
        while !self.slots.is_empty() {
            self.deliver_until(self.unfinished() / 2)?;
        }
        Ok(())
    }

    fn unfinished(&self) -> usize {
        self.shared.unfinished.load(SeqCst)
    }

    /// Delivers results until no more than `unfinished` jobs are.
    fn deliver_until(&mut self, unfinished: usize) -> Result<(), E> {
        self.shared.wake_at.store(unfinished, SeqCst);
        loop {
            let is_done = self.unfinished() <= unfinished;
            while let Ok((ticket, result)) = self.receiver.try_recv() {
                self.receive(ticket, result)?;
            }
            if is_done {
                return Ok(());
            }
            thread::park_timeout(LONGEST_NAP);
        }
    }

    /// Takes one result, and delivers those whose turn has come.
    fn receive(&mut self, ticket: usize, result: thread::Result<T>) -> Result<(), E> {
        self.waiting_bytes += self.weight(&result);
        self.slots[ticket - self.delivered] = Some(result);
        while let Some(result) = self.slots.front_mut().and_then(Option::take) {
            self.slots.pop_front();
            self.delivered += 1;
            self.waiting_bytes -= self.weight(&result);
            (self.sink)(result.unwrap_or_else(|payload| panic::resume_unwind(payload)))?;
        }
        Ok(())
    }

    fn weight(&self, result: &thread::Result<T>) -> usize {
        result.as_ref().map_or(0, self.weigh).max(LEAST_WEIGHT)
    }
}

impl<T, E> Drop for Window<'_, '_, T, E> {
    fn drop(&mut self) {
        self.shared.is_abandoned.store(true, SeqCst);
    }
}

impl<T, E> fmt::Debug for Window<'_, '_, T, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Window").field("in_flight", &self.slots.len()).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn workers(threads: usize) -> Workers {
        Workers::new(threads.try_into().unwrap())
    }

    /// Runs `count` jobs, the first of them slowly.
    fn run<E>(
        workers: &Workers,
        count: usize,
        job: impl Fn(usize) + Sync,
        sink: impl FnMut(usize) -> Result<(), E>,
    ) -> Result<(), E> {
        let job = &job;
        workers.in_order(
            |_| WAITING_BYTES_PER_THREAD,
            sink,
            |window| {
                (0..count).try_for_each(|index| {
                    window.submit(move || {
                        thread::sleep(Duration::from_millis(if index == 0 { 30 } else { 0 }));
                        job(index);
                        index
                    })
                })
            },
        )
    }

    #[test]
    fn results_keep_their_order_and_few_wait_behind_a_slow_job() {
        for threads in [1, 2, 7] {
            let (started, mut next) = (AtomicUsize::new(0), 0);
            let job = |_| _ = started.fetch_add(1, SeqCst);
            let sink = |index| {
                assert_eq!(index, next);
                assert!(started.load(SeqCst) <= index + threads * (JOBS_PER_THREAD + 1));
                next += 1;
                Ok::<_, ()>(())
            };
            assert_eq!(run(&workers(threads), 500, job, sink), Ok(()));
            assert_eq!(next, 500);
        }
    }

    #[test]
    fn an_error_of_the_sink_stops_the_jobs() {
        let started = AtomicUsize::new(0);
        let job = |_| _ = started.fetch_add(1, SeqCst);
        assert_eq!(run(&workers(2), 10_000, job, Err), Err(0));
        assert!(started.into_inner() < 100);
    }

    #[test]
    fn a_panic_arrives_after_the_results_before_it() {
        let mut seen = Vec::new();
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| {
            let sink = |index| {
                seen.push(index);
                Ok::<_, ()>(())
            };
            run(&workers(3), 9, |index| assert_ne!(index, 2), sink)
        }));
        assert!(outcome.is_err());
        assert_eq!(seen, [0, 1]);
    }
}
