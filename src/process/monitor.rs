//! One run as its launcher sees it: collects the output, enforces the limits and reports the end.

use std::io::{self, PipeReader, Read};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{ioctl_fionbio, retry_on_intr};
use rustix::process::{self, Pid, WaitId, WaitIdOptions};

use super::descendants::{self, Sampler};
use super::sandbox::Confinement;
use super::scratch::RunFolder;
use super::wire::{self, Reply, Request};
use super::{Exit, Run, Usage, Verdict};

const SAMPLE_PERIOD: Duration = Duration::from_millis(10);
/// How long to read the pipes after the end, in case a process could not be killed and writes on.
const MAX_DRAIN_TIME: Duration = Duration::from_secs(10);
/// More output than this is passed on at once. Whatever the launcher holds would count towards
/// the peak memory of its next program.
const MAX_HELD_OUTPUT: usize = 32 << 10;
/// How much of standard error is kept from its start, and again from its end.
const STDERR_PART: usize = 4 << 10;

/// A pipe holds at least this much, so a program that prints no more never waits for its reader.
const MIN_PIPE_CAPACITY: u64 = 4 << 10;

/// What a launcher carries from one run to the next.
pub struct State {
    buffer: Vec<u8>,
    /// The most bytes that any run has sent to both pipes together, once there has been a run.
    most_piped: Option<u64>,
}

impl State {
    pub fn new() -> Self {
        Self { buffer: vec![0; 64 << 10], most_piped: None }
    }
}

/// What all the runs of a launcher share.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub runner_socket: &'a UnixStream,
    /// Gets a byte whenever a signal comes, as when a child ends.
    pub signals: &'a UnixStream,
    pub folder: &'a RunFolder,
    pub confinement: Option<&'a Confinement>,
}

/// The first process of a program that has started.
pub struct Child {
    pub pid: Pid,
    pub started: Instant,
    pub stdout: PipeReader,
    pub stderr: PipeReader,
    /// The program's ends of the pipes. While they stay open here, `poll` reports a pipe only when
    /// it holds data, and never because the program has closed it.
    pub _streams: [OwnedFd; 3],
}

/// Follows one run.
pub struct Monitor<'a> {
    context: Context<'a>,
    request: Request,
    child: Child,
    sampler: Sampler,
    /// The most that any sample has shown.
    usage: Usage,
    /// For how long no thread has wanted a core.
    asleep: Duration,
    has_filled_scratch: bool,
    /// All the bytes of standard output, including those past the limit.
    printed: u64,
    /// All the bytes of standard error.
    logged: u64,
    /// The output that has not been passed on yet.
    stdout: Vec<u8>,
    stderr: Excerpt,
}

impl<'a> Monitor<'a> {
    pub fn new(context: Context<'a>, request: Request, child: Child) -> Self {
        Self {
            context,
            request,
            child,
            sampler: Sampler::default(),
            usage: Usage::default(),
            asleep: Duration::ZERO,
            has_filled_scratch: false,
            printed: 0,
            logged: 0,
            stdout: Vec::new(),
            stderr: Excerpt::default(),
        }
    }

    /// Sees the run to its end, and replies to the runner. Even after an error, none of the
    /// program's processes is left.
    pub fn run_to_end(mut self, state: &mut State) -> io::Result<()> {
        let State { buffer, most_piped } = state;
        let followed = self.follow(buffer, most_piped.is_some_and(|it| it <= MIN_PIPE_CAPACITY));
        let mut reaped = Usage { wall: self.child.started.elapsed(), ..Usage::default() };
        let exit = descendants::kill_all(self.child.pid, &mut reaped)?;
        followed?;
        self.usage = self.usage.max(reaped);
        let deadline = Instant::now() + MAX_DRAIN_TIME;
        while self.read_pipes(buffer)? && Instant::now() < deadline {}
        *most_piped = (*most_piped).max(Some(self.printed + self.logged));
        // Only a confined program is unable to put the mark back.
        let is_untouched =
            self.context.confinement.is_some() && self.context.folder.is_marked_empty();
        let is_scratch_empty = is_untouched || self.measure_scratch(0) == 0;
        self.has_filled_scratch |=
            self.context.confinement.is_some() && exit == Exit::Signal(libc::SIGXFSZ);

        let crash = (exit != Exit::Status(0)).then_some(Verdict::RuntimeError);
        let run = Run {
            failure: self.exceeded_limit().or(crash),
            exit,
            usage: self.usage,
            limits: self.request.limits,
            has_filled_scratch: self.has_filled_scratch,
            files: Vec::new(),
            stdout: Vec::new(),
            stderr: Vec::new(),
        };
        let reply = serde_json::to_vec(&Reply::Finished { run, is_scratch_empty })?;
        let frames: [&[u8]; 4] = [&self.stdout, &[], &self.stderr.into_bytes(), &reply];
        // An empty frame ends the output, so there must be only one.
        wire::send(self.context.runner_socket, &frames[usize::from(self.stdout.is_empty())..])
    }

    /// Waits until the first process ends, without reaping it, or until a limit is exceeded.
    ///
    /// If it `expects_little_output`, the pipes are left alone until the first sample. A short run
    /// then wakes the launcher only once, at its end.
    fn follow(&mut self, buffer: &mut [u8], expects_little_output: bool) -> io::Result<()> {
        ioctl_fionbio(&self.child.stdout, true)?;
        ioctl_fionbio(&self.child.stderr, true)?;
        while self.exceeded_limit().is_none() {
            let watches_pipes = !expects_little_output || self.usage.wall > Duration::ZERO;
            let [hung_up, signalled, stdout, stderr, wants_file] = self.poll(watches_pipes)?;
            if hung_up {
                return Err(io::ErrorKind::ConnectionAborted.into());
            }
            if signalled && self.context.signals.read(buffer)? > 0 && self.has_exited()? {
                break;
            }
            if stdout || stderr {
                self.read_pipes(buffer)?;
            }
            if wants_file && let Some(confinement) = self.context.confinement {
                confinement.provide_tmpfile(&self.context.folder.scratch());
            }
            let elapsed = self.child.started.elapsed();
            if elapsed >= self.usage.wall + SAMPLE_PERIOD {
                self.take_sample(elapsed, watches_pipes);
            }
        }
        Ok(())
    }

    /// Waits for at most one sample period, and tells which sources are ready: the runner, the
    /// signals, standard output, standard error, and the program's requests for temporary files.
    fn poll(&self, watches_pipes: bool) -> io::Result<[bool; 5]> {
        let Context { runner_socket, signals, confinement, .. } = self.context;
        let Child { stdout, stderr, .. } = &self.child;
        let watched = |source| PollFd::from_borrowed_fd(source, PollFlags::IN);
        let pipe =
            |it| PollFd::new(it, if watches_pipes { PollFlags::IN } else { PollFlags::empty() });
        let mut sources: Vec<_> =
            [watched(runner_socket.as_fd()), watched(signals.as_fd()), pipe(stdout), pipe(stderr)]
                .into_iter()
                .chain(confinement.and_then(Confinement::tmpfile_requests).map(watched))
                .collect();
        let timeout = Timespec { tv_sec: 0, tv_nsec: SAMPLE_PERIOD.subsec_nanos() as _ };
        retry_on_intr(|| poll(&mut sources, Some(&timeout)))?;
        Ok(std::array::from_fn(|at| sources.get(at).is_some_and(|it| !it.revents().is_empty())))
    }

    fn has_exited(&self) -> io::Result<bool> {
        let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        Ok(process::waitid(WaitId::Pid(self.child.pid), peek)?.is_some())
    }

    fn take_sample(&mut self, elapsed: Duration, watches_pipes: bool) {
        let sample = self.sampler.sample();
        // A wait for a pipe that nobody reads is not the program's fault.
        if !sample.is_runnable && watches_pipes {
            self.asleep += elapsed - self.usage.wall;
        }
        self.usage =
            self.usage.max(Usage { cpu: sample.cpu, wall: elapsed, memory: sample.memory });
        if self.context.confinement.is_some() {
            self.measure_scratch(sample.unnamed_bytes);
        }
    }

    /// Gives the bytes in the scratch folder, and notes whether they pass the limit together with
    /// `unnamed_bytes`.
    fn measure_scratch(&mut self, unnamed_bytes: u64) -> u64 {
        let limit = self.request.scratch_limit();
        let size = self.context.folder.scratch_size(limit);
        self.has_filled_scratch |=
            self.context.confinement.is_some() && size.saturating_add(unnamed_bytes) > limit;
        size
    }

    /// Reads once from each pipe, and tells whether either held anything.
    fn read_pipes(&mut self, buffer: &mut [u8]) -> io::Result<bool> {
        let printed = read_ready(&self.child.stdout, buffer)?;
        let room = self.request.limits.output.saturating_sub(self.printed);
        self.stdout.extend_from_slice(&buffer[..room.min(printed as u64) as usize]);
        self.printed += printed as u64;
        if self.stdout.len() > MAX_HELD_OUTPUT {
            wire::send(self.context.runner_socket, &[&self.stdout])?;
            self.stdout.clear();
        }
        let logged = read_ready(&self.child.stderr, buffer)?;
        self.stderr.push(&buffer[..logged]);
        self.logged += logged as u64;
        Ok(printed + logged > 0)
    }

    fn exceeded_limit(&self) -> Option<Verdict> {
        let (limits, usage) = (self.request.limits, self.usage);
        // The time on a core and the time asleep leave out the time spent waiting for a core.
        let own_wall = usage.wall.min(usage.cpu + self.asleep);
        if self.printed > limits.output || self.has_filled_scratch {
            Some(Verdict::OutputLimit)
        } else if usage.memory > limits.memory {
            Some(Verdict::MemoryLimit)
        } else if usage.cpu > limits.cpu || own_wall > limits.wall() {
            Some(Verdict::TimeLimit)
        } else {
            None
        }
    }
}

fn read_ready(mut pipe: &PipeReader, buffer: &mut [u8]) -> io::Result<usize> {
    match pipe.read(buffer) {
        Err(error) if error.kind() == io::ErrorKind::WouldBlock => Ok(0),
        result => result,
    }
}

/// The start and the end of a stream of any length.
#[derive(Default)]
struct Excerpt {
    bytes: Vec<u8>,
    is_cut: bool,
}

impl Excerpt {
    fn push(&mut self, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);
        if self.bytes.len() > 2 * STDERR_PART {
            self.bytes.drain(STDERR_PART..self.bytes.len() - STDERR_PART);
            self.is_cut = true;
        }
    }

    /// The two parts, without the broken lines at the cut, and with a mark between them.
    fn into_bytes(self) -> Vec<u8> {
        if !self.is_cut {
            return self.bytes;
        }
        let (start, end) = self.bytes.split_at(STDERR_PART);
        let start = memchr::memrchr(b'\n', start).map_or(start, |at| &start[..at]);
        let end = memchr::memchr(b'\n', end.trim_ascii_end()).map_or(end, |at| &end[at + 1..]);
        [start, b"\n[...]\n", end].concat()
    }
}
