//! What takes whole processes to measure: peak memory, and a race against another solver.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::TempDir;

use super::{Error, Measurement, Plan, Race, Sample, Workload};
use crate::engine::{Batch, Digest, Engine, Part};
use crate::game::Game;
use crate::generate::file_text;
use crate::input::Name;
use crate::process::{self, Input, Limits, Options, Program, Run, Runner};
use crate::suite::Suite;
use crate::workers::Workers;

/// Generous, yet an end to a solver that is lost in a batch that it cannot take.
const LIMITS: Limits = Limits { cpu: Duration::from_secs(120), memory: 8 << 30, output: 1 << 30 };
/// The most files into which a batch is divided. Its first cases then stand for the rest.
const MAX_LEGAL_FILES: usize = 500;

/// The command that solves a path on so many threads, and prints only the winners.
pub type OwnCommand<'a> = &'a dyn Fn(&Path, NonZeroUsize) -> Vec<OsString>;

/// Launches the engine's own binary, and perhaps another solver.
pub struct Launches<'a> {
    plan: &'a Plan,
    own_command: OwnCommand<'a>,
    rival: Option<Runner>,
}

impl<'a> Launches<'a> {
    /// `rival` is a command, or a source file to build, with the options to run it under.
    ///
    /// # Errors
    ///
    /// If that does not compile.
    pub fn new(
        plan: &'a Plan,
        own_command: OwnCommand<'a>,
        rival: Option<(&[OsString], Options)>,
    ) -> Result<Self, Error> {
        let rival = rival.map(|(command, options)| runner(command, options)).transpose()?;
        Ok(Self { plan, own_command, rival })
    }

    /// Whether the other solver, if there is one, answers a small workload rightly.
    ///
    /// # Errors
    ///
    /// If it cannot be run.
    pub fn rival_solves(&self, workload: &Workload) -> Result<bool, Error> {
        match self.rival.as_ref().map(|rival| self.race_files(workload, rival)) {
            Some(Err(Error::WrongAnswer(_))) => Ok(false),
            outcome => outcome.transpose().map(|_| true),
        }
    }

    /// Adds the peak memory and the race to a workload's measurement.
    ///
    /// # Errors
    ///
    /// If a program cannot be run, or is wrong.
    pub fn complete(
        &self,
        workload: &Workload,
        measurement: &mut Measurement,
    ) -> Result<(), Error> {
        for (threads, scaling) in
            self.plan.thread_counts().into_iter().zip(&mut measurement.scaling)
        {
            let run = self.own_runner(&workload.path, threads)?.run(Input::Bytes(b""))?;
            scaling.peak_memory_bytes = run.failure.is_none().then_some(run.usage.memory);
        }
        measurement.against =
            self.rival.as_ref().map(|rival| self.race(workload, rival)).transpose()?;
        Ok(())
    }

    /// The engine's own binary is trusted, and must read the workload, so it is not confined.
    fn own_runner(&self, path: &Path, threads: NonZeroUsize) -> Result<Runner, process::Error> {
        runner(&(self.own_command)(path, threads), Options::new(None))
    }

    fn race(&self, workload: &Workload, rival: &Runner) -> Result<Race, Error> {
        let files = self.race_files(workload, rival)?;
        let own = |&threads| self.own_runner(files.folder.path(), threads);
        let own: Vec<_> = self.plan.thread_counts().iter().map(own).collect::<Result<_, _>>()?;
        let winners = files.winners.concat();
        let round = |_| {
            let ours =
                own.iter().map(|own| seconds(&own.run(Input::Bytes(b""))?, &winners, "grundy"));
            Ok((files.time(rival, &workload.name)?, ours.collect::<Result<Vec<_>, _>>()?))
        };
        let rounds = (0..self.plan.rounds.get()).map(round).collect::<Result<Vec<_>, Error>>()?;
        let ratios =
            |index: usize| Sample::of(rounds.iter().map(|(theirs, ours)| theirs / ours[index]));
        Ok(Race {
            launches: files.winners.len(),
            cases: winners.len() as u64,
            seconds: Sample::of(rounds.iter().map(|(theirs, _)| *theirs)),
            times_faster: (0..own.len()).map(ratios).collect(),
        })
    }

    /// The files to race on, after a round that warms them up: the inputs as they are, or else
    /// their cases in files that the statement allows.
    fn race_files(&self, workload: &Workload, rival: &Runner) -> Result<RaceFiles, Error> {
        let engine = Engine::new(self.plan.options.clone(), Workers::all_cores());
        let suite = Suite::new([&workload.path], &engine.options().games);
        let copied = RaceFiles::copied(&engine, &suite)?;
        match copied.time(rival, &workload.name) {
            Err(Error::WrongAnswer(_)) => {
                let legal = RaceFiles::within_statement(&engine, &suite)?;
                legal.time(rival, &workload.name).map(|_| legal)
            }
            outcome => outcome.map(|_| copied),
        }
    }
}

impl std::fmt::Debug for Launches<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Launches").field("rival", &self.rival).finish_non_exhaustive()
    }
}

fn runner(command: &[OsString], options: Options) -> Result<Runner, process::Error> {
    Runner::new(Program::prepare_with(command, options)?, LIMITS)
}

/// The wall time of a run that printed these winners.
fn seconds(run: &Run, winners: &[&str], who: &str) -> Result<f64, Error> {
    let mut words = run.stdout.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
    let mut is_wrong = |winner: &&str| words.next() != Some(winner.as_bytes());
    let fault = match (run.failure, winners.iter().position(&mut is_wrong)) {
        (Some(verdict), _) => format!("gets {verdict} ({})", run.exit),
        (None, Some(at)) => format!("does not answer case {} with {}", at + 1, winners[at]),
        (None, None) if words.next().is_some() => "prints more than the answers".into(),
        (None, None) => return Ok(run.usage.wall.as_secs_f64()),
    };
    Err(Error::WrongAnswer(format!("{who} {fault}")))
}

/// Plain files in a temporary folder, and the winners in each.
struct RaceFiles {
    folder: TempDir,
    winners: Vec<Vec<&'static str>>,
}

impl RaceFiles {
    fn new() -> io::Result<Self> {
        Ok(Self {
            folder: tempfile::Builder::new().prefix("grundy-").tempdir()?,
            winners: Vec::new(),
        })
    }

    fn path(&self, index: usize) -> PathBuf {
        self.folder.path().join(format!("{}.in", index + 1))
    }

    fn copied(engine: &Engine, suite: &Suite) -> Result<Self, Error> {
        let mut files = Self::new()?;
        suite.inputs(|_, source| {
            let mut file = File::create(files.path(files.winners.len()))?;
            files.winners.push(Vec::new());
            let mut text = source?.decoded().into_stream();
            io::copy(&mut io::BufReader::with_capacity(1 << 20, &mut text), &mut file).map(drop)
        })?;
        each_case(engine, suite, |input, _, _, winner| {
            files.winners[input].push(winner);
            Ok(true)
        })?;
        Ok(files)
    }

    fn within_statement(engine: &Engine, suite: &Suite) -> Result<Self, Error> {
        let (mut files, mut numbers, mut last_input) = (Self::new()?, Vec::new(), None);
        each_case(engine, suite, |input, game, case, winner| {
            let fits = game.limits().allow(game.spec().cases(&numbers).chain([case]));
            if last_input.replace(input) != Some(input) || !fits {
                if files.winners.len() == MAX_LEGAL_FILES {
                    return Ok(false);
                }
                numbers.clear();
                files.winners.push(Vec::new());
            }
            let index = files.winners.len() - 1;
            numbers.extend_from_slice(case);
            files.winners[index].push(winner);
            fs::write(files.path(index), file_text(game.spec(), &numbers)?)?;
            Ok(true)
        })?;
        Ok(files)
    }

    /// The seconds that a solver takes with one launch for each file.
    fn time(&self, solver: &Runner, workload: &str) -> Result<f64, Error> {
        let launch = |(index, winners): (usize, &Vec<_>)| {
            let who = format!("{workload}: in launch {}, the other solver", index + 1);
            seconds(&solver.run(Input::File(&self.path(index)))?, winners, &who)
        };
        self.winners.iter().enumerate().map(launch).sum()
    }
}

/// Visits each case with the index of its input and its winner, while the visitor gives `true`.
fn each_case(
    engine: &Engine,
    suite: &Suite,
    mut visit: impl FnMut(usize, &'static dyn Game, &[u32], &'static str) -> Result<bool, Error>,
) -> Result<(), Error> {
    let mut input = 0;
    // The error is `None` when the visitor has seen enough.
    let sink = |part: Part<'_, Copies>| {
        for (game, numbers, winners) in part.output {
            for (case, winner) in game.spec().cases(&numbers).zip(winners) {
                visit(input, game, case, winner).map_err(Some)?.then_some(()).ok_or(None)?;
            }
        }
        input += usize::from(part.end.is_some());
        let fail = |error| Some(Error::Input(part.input.clone(), Box::new(error)));
        part.end.transpose().map(drop).map_err(fail)
    };
    let outcome = engine.run(&Copies, sink, |feed| feed.push_all(suite, |member| member.name));
    outcome.err().flatten().map_or(Ok(()), Err)
}

/// Copies the cases out, with their winners.
struct Copies;

impl Digest for Copies {
    type Input = Name;
    type Output = Vec<(&'static dyn Game, Vec<u32>, Vec<&'static str>)>;

    fn absorb(&self, _: &Self::Input, batch: &Batch<'_>, output: &mut Self::Output) {
        let winners = batch.values.iter().map(|&value| batch.game.spec().winner(value)).collect();
        output.push((batch.game, batch.cases.clone().flatten().copied().collect(), winners));
    }

    fn weigh(output: &Self::Output) -> usize {
        output.iter().map(|(_, numbers, _)| size_of_val(&numbers[..])).sum()
    }
}
