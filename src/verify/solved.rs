//! What is kept of each input as it goes through the engine.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use xxhash_rust::xxh3::xxh3_128_with_seed;

use super::answer_file::Winners;
use super::confirm::Confirmed;
use super::strict::Inspector;
use super::{Flaw, Problem};
use crate::engine::{Batch, Digest, Part, Text};
use crate::error::{CaseError, InputError};
use crate::game::{Game, Measures, Reached};
use crate::nimber::Nimber;
use crate::suite::Member;

/// A valid input.
#[derive(Debug)]
pub struct Solved {
    pub game: &'static dyn Game,
    pub winners: Winners,
    /// Every case's value, if the input cannot be read again to confirm just some.
    pub values: Option<Vec<Confirmed>>,
    /// Of its numbers alone, whatever their layout.
    pub hash: u128,
    pub reached: Reached,
}

/// An input on its way.
pub struct Input {
    /// Its place among the suite's files.
    pub place: usize,
    pub member: Member,
    inspector: Option<Mutex<Inspector>>,
}

impl Input {
    fn inspector(&self) -> Option<MutexGuard<'_, Inspector>> {
        Some(self.inspector.as_ref()?.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

/// A run of cases.
#[derive(Default)]
pub struct Run {
    values: Vec<Nimber>,
    confirmed: Vec<Confirmed>,
    /// Why a value could not be confirmed.
    failure: Option<CaseError>,
    hash: u128,
    measures: Option<Measures>,
}

impl Run {
    fn add(&mut self, hash: u128, measures: Option<Measures>) {
        self.hash = self.hash.wrapping_add(hash);
        match (&mut self.measures, measures) {
            (Some(own), Some(next)) => own.merge(next),
            (own, next) => *own = own.take().or(next),
        }
    }
}

/// The digest of the first pass.
pub struct Survey {
    is_strict: bool,
    pub checks_answers: bool,
    /// The bounds that each game's finished tests have reached, which need no more measuring.
    reached: Vec<(&'static str, AtomicU64)>,
}

impl Survey {
    pub fn new(games: &[&'static dyn Game], is_strict: bool, checks_answers: bool) -> Self {
        let reached = games.iter().map(|game| (game.spec().name, AtomicU64::new(0))).collect();
        Self { is_strict, checks_answers, reached }
    }

    /// Whether each case must be confirmed as it passes, because it cannot be read again.
    fn confirms(&self, input: &Input) -> bool {
        self.checks_answers && input.member.is_piped
    }

    pub fn input(&self, place: usize, member: Member) -> Input {
        Input { place, member, inspector: self.is_strict.then(Mutex::default) }
    }

    fn reached(&self, game: &dyn Game) -> &AtomicU64 {
        let own = self.reached.iter().find(|(name, _)| *name == game.spec().name);
        &own.expect("the engine has the same games").1
    }
}

impl Digest for Survey {
    type Input = Input;
    type Output = Run;

    fn absorb(&self, input: &Input, batch: &Batch<'_>, run: &mut Run) {
        // A sum does not depend on where the batches divide.
        let numbered = batch.cases.clone().zip(batch.first_case..);
        let hashes =
            numbered.map(|(case, number)| xxh3_128_with_seed(bytemuck::cast_slice(case), number));
        let known =
            if self.is_strict { 0 } else { self.reached(batch.game).load(Ordering::Relaxed) };
        let measures = Measures::ignoring(Reached(known), batch.game.limits(), batch.cases.clone());
        run.add(hashes.fold(0, u128::wrapping_add), Some(measures));
        run.values.extend_from_slice(batch.values);
        if self.confirms(input) {
            for (case, &value) in batch.cases.clone().zip(batch.values) {
                match Confirmed::of(batch.game, case, value) {
                    Ok(confirmed) => run.confirmed.push(confirmed),
                    Err(error) => run.failure = Some(error),
                }
            }
        }
    }

    fn weigh(run: &Run) -> usize {
        size_of_val(&run.values[..]) + size_of_val(&run.confirmed[..])
    }

    fn watch(&self, input: &Input, text: Text<'_>) {
        if let Some(mut inspector) = input.inspector() {
            inspector.watch(text);
        }
    }
}

/// The parts of one input so far.
#[derive(Default)]
pub struct Tally {
    winners: Winners,
    run: Run,
}

impl Tally {
    /// Adds a part. After the last, it gives what the input came to, and starts afresh.
    pub fn add(
        &mut self,
        survey: &Survey,
        part: Part<'_, Survey>,
    ) -> Option<Result<(Solved, Vec<Problem>), InputError>> {
        let Part { input, output, end, .. } = part;
        output.values.iter().for_each(|value| self.winners.push(usize::from(!value.is_win())));
        self.run.add(output.hash, output.measures);
        self.run.confirmed.extend(output.confirmed);
        self.run.failure = self.run.failure.take().or(output.failure);
        let end = end?;
        let Self { winners, run: Run { confirmed, failure, hash, measures, .. } } =
            std::mem::take(self);
        let game = match (end, failure) {
            (Ok(game), None) => game,
            (Ok(_), Some(error)) => return Some(Err(error.into())),
            (Err(error), _) => return Some(Err(error)),
        };
        let measures = measures.unwrap_or_else(|| Measures::of(game.limits(), []));
        let reached = measures.reached();
        survey.reached(game).fetch_or(reached.0, Ordering::Relaxed);

        let mut problems = Vec::new();
        if let Some(mut inspector) = input.inspector() {
            let mark = input.member.mark.map(|encoding| (1, Flaw::Mark(encoding)));
            let flaws = mark.into_iter().chain(inspector.finish());
            problems.extend(flaws.map(|(line, flaw)| Problem::Flaw(line, flaw)));
            problems.extend(measures.breaches().into_iter().map(Problem::Breach));
        }
        let values = survey.confirms(input).then_some(confirmed);
        Some(Ok((Solved { game, winners, values, hash, reached }, problems)))
    }
}
