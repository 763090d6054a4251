//! The `stress --from` command that shrinks a test which a program has failed.

use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

use grundy::explain::file_of;
use grundy::internal::batch::Overrides;
use grundy::internal::judge::{Entrant, RunResult, TestResults};
use grundy::internal::package::{Package, TimeRule};
use grundy::internal::process::Verdict;

use crate::program_args::time_limit_flag;
use crate::shell;

pub struct ShrinkCommand<'a> {
    /// The flags of `judge` that `stress` needs too.
    pub flags: &'a [OsString],
    pub overrides: &'a Overrides,
    pub package: Option<&'a Package>,
}

impl ShrinkCommand<'_> {
    /// The command for the first of `programs` that has failed `test` and was meant to pass it.
    /// There is none for a test that came through a pipe, or a program that came out of an archive.
    pub fn after<'e>(
        &self,
        test: &TestResults,
        programs: impl Iterator<Item = &'e Entrant>,
    ) -> Option<String> {
        let failure = |(run, program): (&RunResult, &'e Entrant)| match run {
            RunResult::Judged(it) if it.verdict != Verdict::Accepted && program.is_to_pass() => {
                Some((it.run.limits.cpu, program))
            }
            _ => None,
        };
        let (time_limit, program) = test.runs.iter().flatten().zip(programs).find_map(failure)?;
        let unpacked = self.package.and_then(|package| package.unpacked.as_ref());
        let is_unpacked =
            unpacked.is_some_and(|it| Path::new(&program.command[0]).starts_with(it.path()));
        if is_unpacked || !file_of(test.name.as_path()).is_file() {
            return None;
        }
        let start = ["grundy".into(), "stress".into(), shell::flag("from", test.name.as_path())];
        let flags = self
            .flags
            .iter()
            .cloned()
            .chain(self.derived_limit(time_limit))
            .chain(self.missing_parts(test));
        Some(shell::line(
            start.into_iter().chain(flags).chain(["--".into()]).chain(program.command.clone()),
        ))
    }

    /// `stress` does not run a package's submissions to derive its time limit, so it is told that.
    fn derived_limit(&self, limit: Duration) -> Option<OsString> {
        let is_derived = matches!(self.package?.time_limit, TimeRule::FromAccepted { .. });
        let flag = time_limit_flag(limit).into();
        (is_derived && !self.flags.contains(&flag)).then_some(flag)
    }

    /// A flag for the user to fill in, for each part that shrinking needs and `judge` did not.
    fn missing_parts(&self, test: &TestResults) -> impl Iterator<Item = OsString> {
        let Overrides { games, reference, .. } = self.overrides;
        let is_of_game = self.overrides.is_game_named()
            || (test.is_of_game && reference.is_none() && !games.is_empty());
        let has_reference =
            reference.is_some() || self.package.is_some_and(|it| it.solution().is_some());
        let has_validator =
            self.package.is_some_and(|it| it.tests.iter().any(|test| !test.validators.is_empty()));
        let parts =
            [(has_reference, "--reference=REFERENCE"), (has_validator, "--validator=VALIDATOR")];
        parts
            .into_iter()
            .filter(move |&(has_it, _)| !has_it && !is_of_game)
            .map(|(_, flag)| flag.into())
    }
}
