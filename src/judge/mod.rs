//! Runs programs on the tests in files, folders, archives and packages.

mod audit;
pub(crate) mod entrants;
pub(crate) mod limits;
pub(crate) mod measured;
pub(crate) mod runs;
pub(crate) mod scoreboard;

use std::ffi::OsString;

use crate::batch::{Batch, Overrides, Purpose, Tasks};
use crate::error::InputError;
use crate::input::Name;
pub use crate::problem::{Judgement, Mismatch};
use crate::process::{self, Limits, Program, Runner, Sandbox};
use crate::support::workers::Workers;
use crate::testset::{Index, TestSet};
use limits::LimitRules;
use runs::{Judge, RunResult};

/// What became of one test.
#[derive(Debug)]
pub struct Judged {
    /// Its input file.
    pub name: Name,
    /// The verdict, or why the test could not be used.
    pub outcome: Result<Judgement, InputError>,
}

/// Judges a program on a set of tests: confined, on all cores, and under the default limits. The
/// program is a source file or a command. The answers to a built-in game's tests are the engine's,
/// and any others are those of their answer files. A package's settings are not read.
///
/// ```standalone_crate
/// use grundy::process::{self, Verdict};
///
/// process::serve_if_launcher();
/// # if process::Sandbox::check_support().is_err() { return Ok(()) }
/// let tests = grundy::TestSet::new(["datasets/sharti/small.in"]);
/// let judged = grundy::judge::judge(&tests, &["echo".into(), "Hamed".into()])?;
/// assert_eq!(judged[0].outcome.as_ref().unwrap().verdict, Verdict::Accepted);
/// # Ok::<(), process::Error>(())
/// ```
///
/// # Errors
///
/// If the program cannot be built, confined or run.
pub fn judge(tests: &TestSet, program: &[OsString]) -> Result<Vec<Judged>, process::Error> {
    let overrides = Overrides::new(tests.game_list());
    let mut index = Index::whole(tests, overrides.needs(Purpose::Judge));
    let unreadable = std::mem::take(&mut index.rest.unreadable);
    let batch = Batch::Loose(Box::new(index));
    let hidden = [tests.paths_to_hide(), batch.paths_to_hide()].concat();
    let options = process::Options::new(Some(Sandbox::new(&hidden, &[])?));
    let tasks = Tasks::build(&batch, &overrides, Purpose::Judge, &|_| Ok(options.clone()))?;
    let runner = Runner::new(Program::prepare_with(program, options)?, Limits::default())?;
    let (limits, workers) = (LimitRules::default(), &Workers::all_cores());
    let mut all = Vec::new();
    Judge { runners: &[&runner], limits, fails_fast: false, workers }.run(&tasks, |test| {
        let outcome = test.runs.and_then(|mut runs| match runs.remove(0) {
            RunResult::Judged(judgement) => Ok(*judgement),
            RunResult::Failed(error) => Err(error),
            RunResult::Skipped => unreachable!("no program is ended early"),
        });
        all.push(Judged { name: test.name, outcome });
        Ok::<_, process::Error>(())
    })?;
    let lost = unreadable.into_iter().map(|(name, error)| (name, InputError::unreadable(&error)));
    all.extend(lost.map(|(name, error)| Judged { name, outcome: Err(error) }));
    Ok(all)
}
