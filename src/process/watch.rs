//! One run as its launcher sees it, from its start to its end.

use std::fs::File;
use std::io::{self, PipeReader, Read};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{ioctl_fionbio, retry_on_intr};
use rustix::process::{self, Pid, WaitId, WaitIdOptions};

use super::family::{self, Sample};
use super::{Exit, Limits, Run, Usage, Verdict, wire};

const SAMPLE_PERIOD: Duration = Duration::from_millis(10);
const STDERR_KEPT: usize = 4 << 10;

/// What all the runs of a launcher share.
pub struct Host {
    pub runner: UnixStream,
    /// Gets a byte whenever a child ends.
    pub exits: UnixStream,
}

/// A program that has started.
pub struct Watch<'a> {
    host: &'a Host,
    limits: Limits,
    leader: Pid,
    start: Instant,
    /// Its standard output and standard error.
    pipes: [PipeReader; 2],
    printed: u64,
    pub stderr: Vec<u8>,
}

impl<'a> Watch<'a> {
    /// The input is a file, so nothing waits for the program to read it.
    pub fn start(
        host: &'a Host,
        limits: Limits,
        command: &mut Command,
        input: io::Result<File>,
    ) -> io::Result<Self> {
        let ((stdout, to_stdout), (stderr, to_stderr)) = (io::pipe()?, io::pipe()?);
        let pipes = [stdout, stderr];
        pipes.iter().try_for_each(|pipe| ioctl_fionbio(pipe, true))?;
        command.stdin(input?).stdout(to_stdout).stderr(to_stderr).process_group(0);
        let start = Instant::now();
        let leader = Pid::from_child(&command.spawn()?);
        Ok(Self { host, limits, leader, start, pipes, printed: 0, stderr: Vec::new() })
    }

    /// Sees the run to its end. Whatever the result, none of its processes is left.
    pub fn finish(&mut self, buffer: &mut [u8]) -> io::Result<Run> {
        let stopped_for = self.follow(buffer);
        let mut usage = Usage { wall: self.start.elapsed(), ..Usage::default() };
        let exit = family::end(self.leader, &mut usage)?;
        let stopped_for = stopped_for?;
        // The pipes hold a bounded rest, unless a writer was out of reach.
        let deadline = Instant::now() + Duration::from_secs(10);
        while self.drain(buffer)? && Instant::now() < deadline {}
        let failures = [
            stopped_for,
            self.passed_limit(usage.cpu, usage.memory),
            (exit != Exit::Status(0)).then_some(Verdict::RuntimeError),
        ];
        let failure = failures.into_iter().flatten().min();
        Ok(Run { failure, exit, usage, stdout: Vec::new(), stderr: Vec::new() })
    }

    /// Waits until the leader ends, without reaping it, or until it passes a limit.
    fn follow(&mut self, buffer: &mut [u8]) -> io::Result<Option<Verdict>> {
        let mut next_sample = SAMPLE_PERIOD;
        loop {
            let [hung_up, any_exit, stdout, stderr] = self.wait()?;
            if hung_up {
                return Err(io::ErrorKind::ConnectionAborted.into());
            }
            if any_exit && (&self.host.exits).read(buffer)? > 0 {
                let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
                if process::waitid(WaitId::Pid(self.leader), peek)?.is_some() {
                    return Ok(None);
                }
            }
            if stdout || stderr {
                self.drain(buffer)?;
            }
            let (elapsed, mut sample) = (self.start.elapsed(), Sample::default());
            if elapsed >= next_sample {
                (sample, next_sample) = (Sample::take(), elapsed + SAMPLE_PERIOD);
                if elapsed.saturating_sub(sample.starved) > self.limits.wall() {
                    return Ok(Some(Verdict::TimeLimit));
                }
            }
            if let Some(verdict) = self.passed_limit(sample.cpu, sample.memory) {
                return Ok(Some(verdict));
            }
        }
    }

    /// Which of the runner, the children and the two pipes have news, after a short wait for any.
    fn wait(&self) -> io::Result<[bool; 4]> {
        let (Host { runner, exits }, [stdout, stderr]) = (self.host, &self.pipes);
        let mut sources = [runner.as_fd(), exits.as_fd(), stdout.as_fd(), stderr.as_fd()]
            .map(|source| PollFd::from_borrowed_fd(source, PollFlags::IN));
        let timeout = Timespec { tv_sec: 0, tv_nsec: SAMPLE_PERIOD.subsec_nanos() as _ };
        retry_on_intr(|| poll(&mut sources, Some(&timeout)))?;
        Ok(sources.map(|source| !source.revents().is_empty()))
    }

    /// Reads once from each pipe, and tells whether either held anything.
    fn drain(&mut self, buffer: &mut [u8]) -> io::Result<bool> {
        let printed = read_ready(&self.pipes[0], buffer)?;
        let kept = self.limits.output.saturating_sub(self.printed).min(printed as u64);
        self.printed += printed as u64;
        if kept > 0 {
            wire::send(&self.host.runner, &[&buffer[..kept as usize]])?;
        }
        let logged = read_ready(&self.pipes[1], buffer)?;
        self.stderr.extend_from_slice(&buffer[..logged]);
        self.stderr.drain(..self.stderr.len().saturating_sub(STDERR_KEPT));
        Ok(printed + logged > 0)
    }

    fn passed_limit(&self, cpu: Duration, memory: u64) -> Option<Verdict> {
        [
            (self.printed > self.limits.output, Verdict::OutputLimit),
            (memory > self.limits.memory, Verdict::MemoryLimit),
            (cpu > self.limits.cpu, Verdict::TimeLimit),
        ]
        .into_iter()
        .find_map(|(is_passed, verdict)| is_passed.then_some(verdict))
    }
}

fn read_ready(mut pipe: &PipeReader, buffer: &mut [u8]) -> io::Result<usize> {
    match pipe.read(buffer) {
        Err(error) if error.kind() == io::ErrorKind::WouldBlock => Ok(0),
        result => result,
    }
}
