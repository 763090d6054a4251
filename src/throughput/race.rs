//! What takes whole processes to measure: peak memory, and a race against another solver.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::Path;
use std::time::Duration;

use super::race_files::RaceFiles;
use super::{Error, Measurement, Race, Sample, Settings, Workload};
use crate::engine::Engine;
use crate::game::Game;
use crate::games::recipe::MIXED;
use crate::problem::{Answer, Checker, Mismatch, WordChecker};
use crate::process::{self, Input, Limits, Options, Program, Run, Runner};
use crate::support::workers::Workers;
use crate::testset::TestSet;

/// These are generous. They only end a solver that hangs on a batch that it was not written for.
const LIMITS: Limits = Limits { cpu: Duration::from_secs(120), memory: 8 << 30, output: 1 << 30 };

/// The command that solves a path on so many threads, and prints only the winners.
pub type OwnCommand<'a> = &'a dyn Fn(&Path, NonZeroUsize) -> Vec<OsString>;

/// Racer the engine's own binary, and perhaps another solver.
pub struct Racer<'a> {
    settings: &'a Settings,
    own_command: OwnCommand<'a>,
    rival: Option<Runner>,
}

impl<'a> Racer<'a> {
    /// `rival` is a command, or a source file to build, with the options to run it under.
    ///
    /// # Errors
    ///
    /// If that does not compile.
    pub fn new(
        settings: &'a Settings,
        own_command: OwnCommand<'a>,
        rival: Option<(&[OsString], Options)>,
    ) -> Result<Self, Error> {
        let rival = rival.map(|(command, options)| runner(command, options)).transpose()?;
        Ok(Self { settings, own_command, rival })
    }

    /// Those of `games` on whose small cases the other solver is right, or all if there is none.
    pub(super) fn games_of_rival(
        &self,
        games: &[&'static dyn Game],
    ) -> Result<Vec<&'static dyn Game>, Error> {
        let Some(rival) = &self.rival else { return Ok(games.to_vec()) };
        let mut solved = Vec::new();
        for &game in games {
            match self.race_files(&Workload::generate(game, MIXED, 5, 0, 1)?, rival) {
                Ok(_) => solved.push(game),
                Err(Error::WrongAnswer(_)) => {}
                Err(error) => return Err(error),
            }
        }
        if solved.is_empty() {
            let message = "the other solver fails on a small case of every game";
            return Err(Error::WrongAnswer(message.into()));
        }
        Ok(solved)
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
            self.settings.thread_counts().into_iter().zip(&mut measurement.scaling)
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
        let own = |&threads| self.own_runner(files.folder(), threads);
        let own: Vec<_> =
            self.settings.thread_counts().iter().map(own).collect::<Result<_, _>>()?;
        let answers = Answer::from(files.answers.concat());
        let round = |_| {
            let ours =
                own.iter().map(|own| seconds(own.run(Input::Bytes(b""))?, &answers, "grundy"));
            Ok((time(&files, rival, &workload.name)?, ours.collect::<Result<Vec<_>, _>>()?))
        };
        let rounds =
            (0..self.settings.rounds.get()).map(round).collect::<Result<Vec<_>, Error>>()?;
        let ratios =
            |index: usize| Sample::of(rounds.iter().map(|(theirs, ours)| theirs / ours[index]));
        Ok(Race {
            launches: files.answers.len(),
            cases: files.cases,
            seconds: Sample::of(rounds.iter().map(|(theirs, _)| *theirs)),
            times_faster: (0..own.len()).map(ratios).collect(),
        })
    }

    /// The files to race on, after a round that warms them up: the inputs as they are, or else
    /// their cases in files that the statement allows.
    fn race_files(&self, workload: &Workload, rival: &Runner) -> Result<RaceFiles, Error> {
        let engine = Engine::new(self.settings.options.clone(), Workers::core_count());
        let set = TestSet::new([&workload.path]).games(&engine.options().games);
        let copied = RaceFiles::copied(&engine, &set)?;
        match time(&copied, rival, &workload.name) {
            Err(Error::WrongAnswer(_)) => {
                let legal = RaceFiles::within_statement(&engine, &set)?;
                time(&legal, rival, &workload.name).map(|_| legal)
            }
            outcome => outcome.map(|_| copied),
        }
    }
}

impl std::fmt::Debug for Racer<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Racer").field("rival", &self.rival).finish_non_exhaustive()
    }
}

fn runner(command: &[OsString], options: Options) -> Result<Runner, process::Error> {
    Runner::new(Program::prepare_with(command, options)?, LIMITS)
}

/// The seconds that a solver takes with one launch for each file.
fn time(files: &RaceFiles, solver: &Runner, workload: &str) -> Result<f64, Error> {
    let launch = |(index, answer): (usize, &Vec<u8>)| {
        let who = format!("{workload}: in launch {}, the other solver", index + 1);
        seconds(solver.run(Input::File(&files.path(index)))?, &answer.clone().into(), &who)
    };
    files.answers.iter().enumerate().map(launch).sum()
}

/// The wall time of a run that printed this answer.
fn seconds(run: Run, answer: &Answer, who: &str) -> Result<f64, Error> {
    if let Some(verdict) = run.failure {
        return Err(Error::WrongAnswer(format!("{who} gets {verdict} ({})", run.exit)));
    }
    let comparison = WordChecker.check(&Vec::new().into(), answer, &run.stdout.into());
    let fault = match comparison.expect("comparing words cannot fail").mismatches.first() {
        None => return Ok(run.usage.wall.as_secs_f64()),
        Some(Mismatch { expected: None, .. }) => "prints more than the answers".into(),
        Some(Mismatch { case, expected: Some(winner), .. }) => {
            format!("does not answer case {case} with {}", String::from_utf8_lossy(winner))
        }
    };
    Err(Error::WrongAnswer(format!("{who} {fault}")))
}
