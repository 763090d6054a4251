//! Verifies a set that may hold packages and the tests of any problem.
//!
//! The engine is far faster on the games' tests than any check of one test at a time. So a set is
//! first taken for a game's, until some file shows that it is not. Only then is it divided.

use std::collections::HashSet;
use std::io;
use std::num::NonZeroUsize;

use super::audit::Audits;
use super::each_test::{Checked, TestVerifier};
use super::games::GameVerifier;
use super::{Finding, Status, Verification, VerifiedTest};
use crate::batch::{self, Batch, Overrides, ProcessOptions, Purpose, Remainder, Tasks};
use crate::engine::WorkStats;
use crate::error::InputError;
use crate::input::Name;
use crate::package::{self, Package};
use crate::process;
use crate::support::workers::Workers;
use crate::testset::{Index, Role, TestSet};

/// Verifies the tests of any problem.
pub struct Verifier<'a> {
    /// What the user says of the problem.
    pub overrides: &'a Overrides,
    /// Gives the options of helper programs.
    pub options: ProcessOptions<'a>,
    /// If not, answer files are neither needed nor read.
    pub checks_answers: bool,
    /// How many threads to use.
    pub threads: NonZeroUsize,
}

/// What a verification tells its caller as it goes.
#[derive(Debug)]
pub enum Event<'a> {
    /// Some more work is done.
    Progress(WorkStats),
    /// A test is done. It will not be in the final [`Verification`].
    Test {
        /// The test.
        test: &'a VerifiedTest,
        /// Whether nothing but its answer file says what its answer is.
        is_answer_trusted: bool,
    },
    /// Something of this package has been left out.
    Note(&'a Name, &'a str),
}

type Sink<'a, E> = &'a mut dyn FnMut(Event<'_>) -> Result<(), E>;

/// What has been found so far.
struct State<'a, E> {
    verification: Verification,
    audits: Audits,
    unusable: Vec<Unusable>,
    sink: Sink<'a, E>,
}

/// A package that cannot be verified by its own settings.
struct Unusable {
    name: Name,
    reason: String,
    /// This shard's share of its files that are in no test.
    others: Vec<Name>,
}

impl Verifier<'_> {
    /// Verifies a set, and gives all that has not been passed to `sink`.
    ///
    /// # Errors
    ///
    /// The sink's error, or that the user's own parts cannot be built, or an interruption.
    pub fn run<E: From<process::Error>>(
        &self,
        tests: &TestSet,
        sink: Sink<'_, E>,
    ) -> Result<Verification, E> {
        let (verification, audits, unusable) = Default::default();
        let mut state = State { verification, audits, unusable, sink };
        let may_be_games = !self.overrides.has_parts() && !self.overrides.games.is_empty();
        let is_done =
            may_be_games && !tests.is_json_lines_pipe() && self.try_as_games(tests, &mut state);
        if !is_done {
            let needs = self.overrides.needs(self.purpose());
            let mut remainder = Batch::for_each_package(tests, needs, |batch| match batch {
                Ok(package) => self.verify_package(&package, tests, &mut state),
                Err(error) if error.is_in_subtask_limits() => {
                    state.fail(error.package.clone(), error);
                    Ok(())
                }
                Err(error) => {
                    let (name, reason) = (error.package.clone(), error.to_string());
                    state.unusable.push(Unusable { name, reason, others: Vec::new() });
                    Ok(())
                }
            })?;
            self.settle_unusable(tests, &mut remainder, &mut state)?;
            self.verify_loose(remainder.into_index(), may_be_games, &mut state)?;
        }
        Ok(Verification {
            audits: state.audits.finish(&self.overrides.games),
            ..state.verification
        })
    }

    fn purpose(&self) -> Purpose {
        if self.checks_answers { Purpose::Verify } else { Purpose::VerifyInputs }
    }

    /// Verifies the set with the engine, unless it turns out to hold anything but a game's tests.
    fn try_as_games<E>(&self, tests: &TestSet, state: &mut State<'_, E>) -> bool {
        let is_game_named = self.overrides.is_game_named();
        self.with_engine(state, |verifier, audits, progress| {
            verifier.run_if_games_only(tests, is_game_named, package::is_marker, audits, progress)
        })
    }

    /// Runs `verify` with the engine, and tells whether it has given a result.
    fn with_engine<E>(
        &self,
        state: &mut State<'_, E>,
        verify: impl FnOnce(
            GameVerifier<'_>,
            &mut Audits,
            &mut dyn FnMut(WorkStats),
        ) -> Option<Verification>,
    ) -> bool {
        let games = self.overrides.game_parts(self.threads);
        let verifier = GameVerifier { games: &games, checks_answers: self.checks_answers };
        let mut progress = |work| drop((state.sink)(Event::Progress(work)));
        let Some(found) = verify(verifier, &mut state.audits, &mut progress) else { return false };
        let Verification { tests, others, unreadable, .. } = &mut state.verification;
        tests.extend(found.tests);
        others.extend(found.others);
        unreadable.extend(found.unreadable);
        true
    }

    fn verify_loose<E: From<process::Error>>(
        &self,
        mut index: Box<Index>,
        may_be_games: bool,
        state: &mut State<'_, E>,
    ) -> Result<(), E> {
        let is_game_named = self.overrides.is_game_named();
        let games = may_be_games.then(|| index.split_off_games(is_game_named)).flatten();
        let rest = std::mem::take(&mut index.rest);
        let batch = Batch::Loose(index);
        self.verify_each(
            &Tasks::build(&batch, self.overrides, self.purpose(), self.options)?,
            state,
        )?;
        if let Some(games) = games {
            self.with_engine(state, |verifier, audits, progress| {
                // What is in no test, or cannot be read, is known from the index.
                let mut tests = verifier.run(&games, audits, progress);
                tests.tests.retain(|test| test.status() != Status::NoInput);
                tests
                    .unreadable
                    .retain(|(name, _)| rest.unreadable.iter().all(|(known, _)| known != name));
                Some(Verification { others: Vec::new(), ..tests })
            });
        }
        let Verification { tests, others, unreadable, .. } = &mut state.verification;
        let orphan = |name| VerifiedTest { name, solved: None, findings: vec![Finding::NoInput] };
        tests.extend(rest.orphans.into_iter().filter(|_| self.checks_answers).map(orphan));
        others.extend(rest.side_files.into_iter().chain(rest.unrecognised));
        unreadable.extend(rest.unreadable.into_iter().map(|(name, error)| (name, error.into())));
        Ok(())
    }

    fn verify_package<E: From<process::Error>>(
        &self,
        batch: &Batch,
        tests: &TestSet,
        state: &mut State<'_, E>,
    ) -> Result<(), E> {
        let package = batch.package().expect("it is a package");
        let name = &package.name;
        let own = tests.own_shard().part_of(package.others.iter().map(|_| 1));
        let others = package.others[own].to_vec();
        let reason = batch.why_unsupported(self.overrides);
        if let Some(reason) = reason.or_else(|| self.misnamed_answer(package, tests)) {
            state.unusable.push(Unusable { name: name.clone(), reason, others });
            return Ok(());
        }
        state.verification.others.extend(others);
        match Tasks::build(batch, self.overrides, self.purpose(), self.options) {
            Ok(tasks) => {
                tasks.notes.iter().try_for_each(|note| (state.sink)(Event::Note(name, note)))?;
                self.verify_each(&tasks.shard(tests.own_shard()), state)
            }
            Err(error @ (process::Error::Stopped | process::Error::NoSandbox(_))) => {
                Err(error.into())
            }
            Err(error) => {
                state.fail(name.clone(), error);
                Ok(())
            }
        }
    }

    /// Says so if a game's package has an answer that only the usual rules of naming would find.
    fn misnamed_answer(&self, package: &Package, tests: &TestSet) -> Option<String> {
        let unanswered = package.tests.iter().filter(|test| test.answer.is_none());
        let inputs: Vec<_> = unanswered.map(|test| test.name.as_bytes()).collect();
        let is_answer = |name: &&[u8]| tests.layout().suggested_role(name) == Role::Answer;
        let answers: Vec<_> = package.others.iter().map(Name::as_bytes).filter(is_answer).collect();
        let &(_, answer) = tests.layout().pair(&inputs, &answers).first()?;
        let answer = Name::from(answers[answer].to_vec());
        (self.checks_answers && batch::is_of_game(package, &self.overrides.games))
            .then(|| format!("{answer} is not named as its format asks"))
    }

    /// Fails each unusable package, but for a game's. A game has all the parts, so the tests of
    /// such a package join the `remainder`.
    fn settle_unusable<E>(
        &self,
        tests: &TestSet,
        remainder: &mut Remainder<'_>,
        state: &mut State<'_, E>,
    ) -> Result<(), E> {
        let unusable = std::mem::take(&mut state.unusable);
        let names: Vec<_> = unusable.iter().map(|it| it.name.clone()).collect();
        let of_games = if self.overrides.is_game_named() {
            names.into_iter().collect()
        } else if names.is_empty() || self.overrides.games.is_empty() {
            HashSet::new()
        } else {
            tests.folders_of_games(&names)
        };
        remainder.packages.retain(|name| !of_games.contains(name));
        for Unusable { name, reason, others } in unusable {
            if of_games.contains(&name) {
                let note = format!("verified as a game's tests, without its settings: {reason}");
                (state.sink)(Event::Note(&name, &note))?;
            } else {
                state.verification.others.extend(others);
                state.fail(name, reason);
            }
        }
        Ok(())
    }

    fn verify_each<E: From<process::Error>>(
        &self,
        tasks: &Tasks<'_>,
        state: &mut State<'_, E>,
    ) -> Result<(), E> {
        let (checks_answers, is_strict) = (self.checks_answers, self.overrides.is_strict);
        // A named game stays the validator even if another program is the reference.
        let needs_game = !self.overrides.bounds.is_empty() && !self.overrides.is_game_named();
        let verifier = TestVerifier {
            checks_answers,
            is_strict,
            needs_game,
            workers: &Workers::new(self.threads),
        };
        verifier.run(tasks, &mut state.audits, |checked| {
            (state.sink)(Event::Progress(checked.work()))?;
            let Checked { test, failure, is_answer_trusted, .. } = checked;
            match failure {
                Some(error) => {
                    state.verification.unreadable.push((test.name, error));
                    Ok(())
                }
                None => (state.sink)(Event::Test { test: &test, is_answer_trusted }),
            }
        })
    }
}

impl<E> State<'_, E> {
    /// Notes that a whole package could not be checked.
    fn fail(&mut self, package: Name, reason: impl ToString) {
        let error = InputError::from(io::Error::other(reason.to_string()));
        self.verification.unreadable.push((package, error));
    }
}

impl std::fmt::Debug for Verifier<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Verifier").field("overrides", self.overrides).finish_non_exhaustive()
    }
}
