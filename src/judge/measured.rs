//! The runs from which a package's time limit is derived, kept so that none has to be made twice.

use std::collections::HashMap;
use std::time::Duration;

use super::runs::{Judge, RunResult};
use crate::batch::Tasks;
use crate::input::Name;
use crate::problem::Judgement;
use crate::process::{self, Limits, Run, Runner, Verdict};

/// The time limit of these runs.
const MEASURING_LIMIT: Duration = Duration::from_secs(60);

/// For each of some programs, its accepted runs by their tests.
#[derive(Debug, Default)]
pub struct Measured<'a>(Vec<(&'a Runner, HashMap<Name, Judgement>)>);

impl<'a> Measured<'a> {
    /// Runs each of `runners` as `judge` would, but under a generous time limit and only up to its
    /// first failure.
    ///
    /// # Errors
    ///
    /// If programs cannot be run, or were interrupted.
    pub fn take(
        judge: Judge<'_>,
        runners: &[&'a Runner],
        tasks: &Tasks<'_>,
    ) -> Result<Self, process::Error> {
        let mut judge = Judge { runners, fails_fast: true, ..judge };
        judge.limits.user.time = Some(MEASURING_LIMIT);
        let mut programs: Vec<_> = runners.iter().map(|&runner| (runner, HashMap::new())).collect();
        judge.run(tasks, |test| {
            for (run, (_, accepted)) in test.runs.into_iter().flatten().zip(&mut programs) {
                if let RunResult::Judged(mut judgement) = run
                    && judgement.verdict == Verdict::Accepted
                {
                    // Only a failure's is ever shown.
                    judgement.run.stderr = Vec::new();
                    accepted.insert(test.name.clone(), *judgement);
                }
            }
            Ok::<_, process::Error>(())
        })?;
        Ok(Self(programs))
    }

    /// The longest CPU time of any accepted run.
    pub fn longest(&self) -> Option<Duration> {
        self.0.iter().flat_map(|(_, runs)| runs.values()).map(|it| it.run.usage.cpu).max()
    }

    /// A program's run on a test, if it would have been accepted under the time of `limits` too.
    pub(super) fn run_within(
        &self,
        limits: Limits,
        runner: &Runner,
        test: &Name,
    ) -> Option<Judgement> {
        let (_, runs) = self.0.iter().find(|(known, _)| std::ptr::eq(*known, runner))?;
        let earlier = runs.get(test)?.clone();
        let usage = earlier.run.usage;
        (usage.cpu <= limits.cpu && usage.wall <= limits.wall())
            .then_some(Judgement { run: Run { limits, ..earlier.run }, ..earlier })
    }
}
