//! Times the engine within this process.

use std::hint::black_box;
use std::io::{self, BufReader};
use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

use super::{Error, Measurement, Sample, Scaling, Stages, Workload};
use crate::engine::{Collector, Delivery, Engine, Options, SolvedCases, WorkStats};
use crate::error::CaseError;
use crate::game::Method;
use crate::games::with_solver;
use crate::input::{Name, Source};
use crate::solve::{Format, Records};
use crate::support::workers::Workers;
use crate::testset::TestSet;

/// A quick workload gets more rounds than were asked for, up to this many or this long.
const MAX_ROUNDS: usize = 200;
const MAX_EXTRA_TIME: Duration = Duration::from_millis(500);
const READ_BYTES: usize = 4 << 20;

/// How to measure.
#[derive(Clone, Debug)]
pub struct Settings {
    /// How the engine reads and solves.
    pub options: Options,
    /// The counts of threads to try. One thread is always tried, as all else is compared with it.
    pub threads: Vec<NonZeroUsize>,
    /// The least number of timed rounds.
    pub rounds: NonZeroUsize,
}

impl Settings {
    pub(super) fn thread_counts(&self) -> Vec<NonZeroUsize> {
        let mut counts = [&self.threads[..], &[NonZeroUsize::MIN]].concat();
        counts.sort_unstable();
        counts.dedup();
        counts
    }
}

/// Measures one workload. `tick` is called between runs, and may end the measurement.
///
/// # Errors
///
/// If an input is not valid, or a run's values differ from the editorial method's.
pub fn measure(
    workload: &Workload,
    settings: &Settings,
    tick: &mut dyn FnMut(WorkStats) -> Result<(), Error>,
) -> Result<Measurement, Error> {
    let set = TestSet::new([&workload.path]).games(&settings.options.games);
    let fast = Options { method: Method::Fast, ..settings.options.clone() };
    let expected = run(&Engine::new(fast, Workers::core_count()), &set, true, tick)?;
    let WorkStats { bytes, cases, .. } = expected.work;
    if cases == 0 {
        return Err(Error::Unfit(workload.path.as_path().into(), "there is no case in it"));
    }

    let counts = settings.thread_counts();
    let engine = |&threads| Engine::new(settings.options.clone(), threads);
    let engines: Vec<_> = counts.iter().map(engine).collect();
    let mut round = || {
        let mut runs = Vec::new();
        for engine in &engines {
            let timed = run(engine, &set, false, &mut |_| Ok(()))?;
            if timed.checksum != expected.checksum {
                let name = &workload.name;
                let message = format!("{name}: the values differ from the editorial method's");
                return Err(Error::WrongAnswer(message));
            }
            tick(timed.work)?;
            runs.push(timed);
        }
        Ok((read(&set)?, runs))
    };
    round()?;
    let (start, mut rounds) = (Instant::now(), Vec::new());
    while rounds.len() < settings.rounds.get()
        || (rounds.len() < MAX_ROUNDS && start.elapsed() < MAX_EXTRA_TIME)
    {
        rounds.push(round()?);
    }

    let over_rounds =
        |of: &dyn Fn(&[Timing]) -> f64| Sample::of(rounds.iter().map(|(_, runs)| of(runs)));
    let stage =
        |of: fn(&Timing) -> Duration| over_rounds(&|runs| of(&runs[0]).as_secs_f64()).median;
    let scaling = |(index, threads): (usize, &NonZeroUsize)| {
        let seconds = over_rounds(&|runs| runs[index].wall.as_secs_f64());
        Scaling {
            threads: threads.get(),
            seconds,
            bytes_per_second: bytes as f64 / seconds.median,
            cases_per_second: cases as f64 / seconds.median,
            speed_up: over_rounds(&|runs| runs[0].wall.div_duration_f64(runs[index].wall)).median,
            peak_memory_bytes: None,
        }
    };
    Ok(Measurement {
        name: workload.name.clone(),
        bytes,
        cases,
        read_seconds: Sample::of(rounds.iter().map(|(read, _)| read.as_secs_f64())),
        stage_seconds: Stages {
            read: stage(|run| run.serial().saturating_sub(run.work.split) + run.work.unpack),
            scan: stage(|run| run.work.scan),
            split: stage(|run| run.work.split),
            solve: stage(|run| run.work.solve),
            write: stage(|run| run.work.collector),
        },
        serial_share: over_rounds(&|runs| runs[0].serial().div_duration_f64(runs[0].wall)).median,
        scaling: counts.iter().enumerate().map(scaling).collect(),
        against: None,
    })
}

struct Timing {
    wall: Duration,
    work: WorkStats,
    checksum: u64,
}

impl Timing {
    /// For a run on one thread: all the time that workers could not have shared.
    fn serial(&self) -> Duration {
        let WorkStats { unpack, scan, solve, collector, .. } = self.work;
        self.wall.saturating_sub(unpack + scan + solve + collector)
    }
}

fn run(
    engine: &Engine,
    set: &TestSet,
    confirms: bool,
    tick: &mut dyn FnMut(WorkStats) -> Result<(), Error>,
) -> Result<Timing, Error> {
    let collector =
        Checksummed { records: Records::new(Format::Plain, &engine.options().games), confirms };
    let (start, mut work, mut checksum) = (Instant::now(), WorkStats::default(), 0_u64);
    let sink = |delivery: Delivery<'_, Checksummed>| {
        work += delivery.work;
        let (_, sum, failure) = black_box(delivery.output);
        checksum = checksum.wrapping_add(sum);
        match failure.map(|error| Err(error.into())).or(delivery.end) {
            Some(Err(error)) => return Err(Error::Input(delivery.input.clone(), error.into())),
            // So that the order of the inputs counts too.
            Some(Ok(_)) => checksum = checksum.rotate_left(7),
            None => {}
        }
        tick(delivery.work)
    };
    engine.run(&collector, sink, |feed| feed.push_all(set, |member| member.name))?;
    Ok(Timing { wall: start.elapsed(), work, checksum })
}

/// The time to bring every byte to the processor, and do nothing with it.
fn read(set: &TestSet) -> io::Result<Duration> {
    let start = Instant::now();
    set.for_each_whole_input(|_, source| match source? {
        Source::Bytes(bytes) => {
            for at in (0..bytes.len()).step_by(READ_BYTES) {
                let piece = bytes.lease(at..bytes.len().min(at + READ_BYTES));
                black_box(piece.iter().fold(0, |all, byte| all ^ byte));
            }
            Ok(())
        }
        other => {
            let mut reader = BufReader::with_capacity(1 << 16, other.into_stream());
            io::copy(&mut reader, &mut io::sink()).map(drop)
        }
    })?;
    Ok(start.elapsed())
}

/// Writes the winners as `solve` does, and makes a checksum of the values. Each value is multiplied
/// by an odd number for its place, so that the sum depends on their order.
struct Checksummed {
    records: Records,
    /// Whether the editorial method is to confirm each value.
    confirms: bool,
}

impl Collector for Checksummed {
    type Input = Name;
    type Output = (Vec<u8>, u64, Option<CaseError>);

    fn add(&self, name: &Name, batch: &SolvedCases<'_>, (text, sum, failure): &mut Self::Output) {
        self.records.add(name, batch, text);
        if self.confirms && failure.is_none() {
            let mut cases = batch.cases.clone().zip(batch.values);
            *failure = with_solver(batch.game, |solver| {
                cases.find_map(|(case, &value)| solver.confirm(case, value).err())
            });
        }
        for (case, value) in (batch.first_case..).zip(batch.values) {
            *sum = sum.wrapping_add((2 * case + 1).wrapping_mul(u64::from(value.0) + 1));
        }
    }

    fn bytes_held((text, ..): &Self::Output) -> usize {
        Records::bytes_held(text)
    }
}
