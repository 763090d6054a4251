//! The games as a validator, and as the solver of a whole set: one pass of the engine does both.

use std::collections::HashMap;
use std::convert::Infallible;
use std::io;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use xxhash_rust::xxh3::xxh3_128_with_seed;

use super::answer_file::AnswerFile;
use super::confirm::{confirm_case, confirm_wanted};
use super::strict::{Flaw, LayoutCheck};
use super::{GameParts, Standard};
use crate::engine::{Collector, Delivery, Engine, SolvedCases, Text, WorkStats};
use crate::error::{CaseError, InputError};
use crate::game::statement::{Breach, Measures, Reached};
use crate::game::{ConstraintError, Constraints, Game, GameId, UpperBounds};
use crate::input::{Bytes, Name, Source};
use crate::problem::winners::Winners;
use crate::problem::{Answer, CaseValue, CaseValues, GameFacts, Inputs, Queued};
use crate::problem::{Summary, Validator};
use crate::support::nimber::Nimber;
use crate::testset::{TestFile, TestSet};

impl Validator for GameParts {
    fn validate(&self, input: &Bytes<'static>) -> Result<Vec<String>, InputError> {
        Ok(self.survey(&TestFile::named(Name::stdin()), input, &UpperBounds::default())?.objections)
    }
}

impl GameParts {
    /// Validates and solves one input, on this thread. `group` has the limits of its subtask.
    pub(crate) fn survey(
        &self,
        file: &TestFile,
        input: &Bytes<'static>,
        group: &UpperBounds,
    ) -> Result<Summary, InputError> {
        let mut summary = self.survey_within(file, input, &self.bounds)?;
        // The audit counts the bounds of the whole problem, so a subtask's take a pass of their own.
        if self.standard == Standard::Statement && !group.is_empty() {
            let bounds = [&self.bounds, group].into_iter().collect();
            summary.objections = self.survey_within(file, input, &bounds)?.objections;
        }
        Ok(summary)
    }

    fn survey_within(
        &self,
        file: &TestFile,
        input: &Bytes<'static>,
        bounds: &UpperBounds,
    ) -> Result<Summary, InputError> {
        let survey = Survey::new(self, &self.inline_engine, bounds);
        let queued = Queued { place: 0, file: file.clone(), claims: None };
        let (mut so_far, mut summary) = (SoFar::default(), None);
        let sink = |delivery: Delivery<'_, Survey>| {
            so_far.add(&survey, delivery).transpose().map(|last| summary = last)
        };
        let source = Ok(Source::Bytes(input.clone()));
        self.inline_engine.run(&survey, sink, |feed| feed.push(survey.start(queued), source))?;
        Ok(summary.expect("an input without an error has a summary"))
    }

    /// Validates and solves every input on all the threads, and hands what came of each to `sink`,
    /// in order.
    pub(crate) fn survey_all(
        &self,
        inputs: Inputs<'_>,
        sink: &mut dyn FnMut(&Queued, Result<Summary, InputError>),
        progress: &mut dyn FnMut(WorkStats),
    ) {
        let (survey, mut so_far) =
            (Survey::new(self, &self.engine, &self.bounds), SoFar::default());
        let collect = |delivery: Delivery<'_, Survey>| {
            progress(delivery.work);
            let queued = &delivery.input.queued;
            if let Some(summary) = so_far.add(&survey, delivery) {
                sink(queued, summary);
            }
            Ok::<_, Infallible>(())
        };
        let Ok(()) = self.engine.run(&survey, collect, |feed| {
            inputs(&mut |queued, source| {
                let Ok(()) = feed.push(survey.start(queued), source);
            });
            Ok(())
        });
    }

    /// Reads an answer file. With it comes each flaw that a judge would trip over, in words.
    pub(crate) fn read_answer(
        &self,
        file: &TestFile,
        source: Source<'static, '_>,
    ) -> io::Result<(Answer, Vec<String>)> {
        let answer = AnswerFile::read(source, &self.engine.options().games)?;
        let flaws = file.mark.map(Flaw::Mark).into_iter().chain(answer.flaws());
        let flaws = flaws.filter(|_| self.standard == Standard::Statement);
        let flaws = flaws.map(|flaw| flaw.to_string()).collect();
        Ok((Answer::Winners(answer.winners), flaws))
    }

    /// Reads the inputs in `wanted` again, and has the editorial method confirm those cases.
    pub(crate) fn confirm(
        &self,
        tests: &TestSet,
        wanted: &HashMap<&Name, Vec<u64>>,
        progress: &mut dyn FnMut(WorkStats),
    ) -> HashMap<Name, Result<CaseValues, InputError>> {
        confirm_wanted(&self.engine, tests, wanted, progress)
    }
}

/// Collects what is kept of each input, as it goes through the engine.
struct Survey {
    is_strict: bool,
    checks_limits: bool,
    allows_any_count: bool,
    games: Vec<GameLimits>,
}

/// The limits that one game's inputs are measured against.
struct GameLimits {
    id: GameId,
    limits: Constraints,
    /// Why the user's bounds do not suit the game. The limits are then the statement's.
    error: Option<ConstraintError>,
    /// The bounds that its finished inputs have reached. Some are slow to measure, and unless
    /// limits are being checked, one that has been reached needs no more measuring.
    reached: AtomicU64,
}

/// An input in the engine.
struct Surveyed {
    queued: Queued,
    layout: Option<Mutex<LayoutCheck>>,
}

/// What is known of some consecutive cases of one input.
#[derive(Default)]
struct CaseStats {
    values: Vec<Nimber>,
    confirmed: Vec<(u64, CaseValue)>,
    /// Why a value could not be confirmed.
    failure: Option<CaseError>,
    hash: u128,
    measures: Option<Measures>,
}

/// The cases of the input at hand that have been delivered.
#[derive(Default)]
struct SoFar {
    winners: Winners,
    stats: CaseStats,
}

impl Survey {
    fn new(games: &GameParts, engine: &Engine, bounds: &UpperBounds) -> Self {
        let limits_of = |&game: &&'static dyn Game| {
            let lowered = Constraints::new(game, bounds);
            GameLimits {
                id: GameId::of(game),
                limits: lowered.as_ref().map_or_else(|_| Constraints::of(game), |it| *it),
                error: lowered.err(),
                reached: AtomicU64::new(0),
            }
        };
        let is_strict = games.standard == Standard::Statement;
        Self {
            is_strict,
            checks_limits: is_strict || !bounds.is_empty(),
            allows_any_count: games.whole_files,
            games: engine.options().games.iter().map(limits_of).collect(),
        }
    }

    fn start(&self, queued: Queued) -> Surveyed {
        Surveyed { queued, layout: self.is_strict.then(Mutex::default) }
    }

    fn of(&self, game: &'static dyn Game) -> &GameLimits {
        self.games
            .iter()
            .find(|it| it.id == GameId::of(game))
            .expect("the engine has the same games")
    }

    /// How a valid input departs from the layout and the limits that it is held to.
    fn objections(
        &self,
        input: &Surveyed,
        game: &GameLimits,
        measures: &Measures,
        cases: u64,
    ) -> Vec<String> {
        let mut objections = Vec::new();
        if let Some(mut layout) = input.layout() {
            let mark = input.queued.file.mark.map(|encoding| (1, Flaw::Mark(encoding)));
            let flaws = mark.into_iter().chain(layout.finish());
            objections.extend(flaws.map(|(line, flaw)| format!("line {line}: {flaw}")));
        }
        if !self.checks_limits {
            return objections;
        }
        objections.extend(game.error.iter().map(|error| format!("in its game {error}")));
        for Breach { case, reason } in measures.breaches() {
            match case {
                Some(case) => objections.push(format!("case {case}: {reason}")),
                None if self.allows_any_count && cases > 0 => {}
                None => objections.push(reason),
            }
        }
        objections
    }
}

impl Surveyed {
    fn layout(&self) -> Option<MutexGuard<'_, LayoutCheck>> {
        Some(self.layout.as_ref()?.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

impl Collector for Survey {
    type Input = Surveyed;
    type Output = CaseStats;

    fn add(&self, input: &Surveyed, solved: &SolvedCases<'_>, stats: &mut CaseStats) {
        let SolvedCases { game, first_case, ref cases, values, measured, .. } = *solved;
        // Each case is hashed with its number, and the hashes are added up. The sum is then the
        // same however the cases were divided among the jobs.
        let hash_case = |(case, number)| xxh3_128_with_seed(bytemuck::cast_slice(case), number);
        let hash = cases.clone().zip(first_case..).map(hash_case).fold(0, u128::wrapping_add);
        let own = self.of(game);
        let known = if self.checks_limits { 0 } else { own.reached.load(Ordering::Relaxed) };
        let measures = Measures::ignoring(Reached(known), own.limits, cases.clone(), measured);
        stats.append(hash, Some(measures));
        stats.values.extend_from_slice(values);
        let Some(claims) = &input.queued.claims else { return };
        for ((case, &value), number) in cases.clone().zip(values).zip(first_case..) {
            let winner = Some(game.spec().winner(value));
            if claims.is_empty() || claims.iter().any(|claim| claim.get(number - 1) != winner) {
                match confirm_case(game, case, value) {
                    Ok(confirmed) => stats.confirmed.push((number, confirmed)),
                    Err(error) => stats.failure = Some(error),
                }
            }
        }
    }

    fn bytes_held(stats: &CaseStats) -> usize {
        size_of_val(&stats.values[..]) + size_of_val(&stats.confirmed[..])
    }

    fn watch(&self, input: &Surveyed, text: Text<'_>) {
        if let Some(mut layout) = input.layout() {
            layout.watch(text);
        }
    }
}

impl CaseStats {
    /// Adds the hash and the measures of the cases that come next.
    fn append(&mut self, hash: u128, measures: Option<Measures>) {
        self.hash = self.hash.wrapping_add(hash);
        match (&mut self.measures, measures) {
            (Some(own), Some(next)) => own.merge(next),
            (own, next) => *own = own.take().or(next),
        }
    }
}

impl SoFar {
    /// Adds a delivery. After an input's last, it gives the input's summary and starts afresh.
    fn add(
        &mut self,
        survey: &Survey,
        delivery: Delivery<'_, Survey>,
    ) -> Option<Result<Summary, InputError>> {
        let Delivery { input, output, end, .. } = delivery;
        self.winners.push_values(&output.values);
        self.stats.append(output.hash, output.measures);
        self.stats.confirmed.extend(output.confirmed);
        self.stats.failure = self.stats.failure.take().or(output.failure);
        let end = end?;
        let whole = std::mem::take(self);
        Some(end.and_then(|game| whole.into_summary(survey, input, game)))
    }

    fn into_summary(
        self,
        survey: &Survey,
        input: &Surveyed,
        game: &'static dyn Game,
    ) -> Result<Summary, InputError> {
        let Self { mut winners, stats: CaseStats { confirmed, failure, hash, measures, .. } } =
            self;
        if let Some(error) = failure {
            return Err(error.into());
        }
        let own = survey.of(game);
        let measures = measures.unwrap_or_else(|| Measures::of(own.limits, []));
        let reached = measures.reached();
        own.reached.fetch_or(reached.0, Ordering::Relaxed);
        winners.players = game.spec().players;
        Ok(Summary {
            objections: survey.objections(input, own, &measures, winners.count()),
            confirmed,
            facts: GameFacts { game, wins: winners.wins(), hash, limits: own.limits, reached },
            answer: Answer::Winners(winners),
        })
    }
}
