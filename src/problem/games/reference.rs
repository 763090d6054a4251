//! The games as the reference for one input at a time.

use std::io;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::GameParts;
use super::strict::{Flaw, LayoutCheck};
use crate::engine::{Collector, Delivery, SolvedCases, Text};
use crate::error::InputError;
use crate::game::text::{file_text, parse_cases};
use crate::game::{CaseCount, Game, Method};
use crate::games::with_solver;
use crate::input::{Bytes, Source};
use crate::problem::winners::Winners;
use crate::problem::{Answer, Evidence, Reference, Test};
use crate::support::memory::OutOfMemory;
use crate::support::nimber::Nimber;

impl Reference for GameParts {
    /// The test's input is in the statement's layout, so that titles, odd blanks and byte-order
    /// marks are not held against a program. An input that is so already is not copied.
    fn solve(&self, input: Source<'static, '_>) -> Result<Test, InputError> {
        let input = input.decoded();
        let whole = match &input {
            Source::Bytes(bytes) => Some(bytes.clone()),
            Source::Compressed(_) | Source::Stream(_) => None,
        };
        let reading =
            Reading { copy: whole.is_none().then(Vec::new).map(Ok), ..Reading::default() };
        let collector = TestCollector(Mutex::new(reading));
        let (mut winners, mut game) = (Winners::default(), None);
        let sink = |delivery: Delivery<'_, TestCollector>| {
            winners.push_values(&delivery.output);
            delivery.end.transpose().map(|end| game = end)
        };
        self.inline_engine.run(&collector, sink, |feed| feed.push((), Ok(input)))?;
        let game = game.expect("an input without an error has a game");
        winners.players = game.spec().players;

        let Reading { mut layout, copy } = std::mem::take(&mut *collector.lock());
        let text = match (whole, copy) {
            (Some(whole), _) => whole,
            (None, copy) => copy.expect("a stream is copied")?.into(),
        };
        let flaws: Vec<_> = layout.finish().into_iter().map(|(_, flaw)| flaw).collect();
        let input = self.in_statement_layout(game, text, &flaws, winners.count())?;
        Ok(Test { input, answer: Answer::Winners(winners), game: Some(game) })
    }

    fn per_case_tests(&self, test: &Test) -> Result<Option<Vec<Test>>, InputError> {
        let (Some(game), Answer::Winners(winners)) = (test.game, &test.answer) else {
            return Ok(None);
        };
        if self.whole_files || game.spec().case_count == CaseCount::Required || winners.count() < 2
        {
            return Ok(None);
        }
        let numbers = parse_cases(game, &test.input)?;
        let solve = |case| self.solve(Source::Bytes(file_text(game.spec(), case)?.into()));
        game.spec().cases(&numbers).map(solve).collect::<Result<_, _>>().map(Some)
    }

    fn confirm_answer(&self, test: &Test, case: u64) -> Result<Option<Evidence>, InputError> {
        let (Some(game), Some(index)) = (test.game, (case as usize).checked_sub(1)) else {
            return Ok(None);
        };
        let numbers = parse_cases(game, &test.input)?;
        let Some(case) = game.spec().cases(&numbers).nth(index) else { return Ok(None) };
        with_solver(game, |solver| {
            let value = solver.solve(case, Method::Fast)?;
            let is_confirmed = solver.confirm(case, value)?;
            let winner = game.spec().winner(value);
            // Small cases were first solved many at a time, by other code than this.
            if matches!(&test.answer, Answer::Winners(all) if all.words().nth(index) != Some(winner))
            {
                let reason = format!("case {}: the engine contradicts itself", index + 1);
                return Err(io::Error::other(reason).into());
            }
            let winning_move = solver.winning_move(case, value)?;
            Ok(Some(Evidence { winner, value, is_confirmed, winning_move }))
        })
    }
}

impl GameParts {
    /// The text of a valid input that has these flaws, without them.
    fn in_statement_layout(
        &self,
        game: &'static dyn Game,
        text: Bytes<'static>,
        flaws: &[Flaw],
        cases: u64,
    ) -> Result<Bytes<'static>, OutOfMemory> {
        // A program that was written for whole files expects the count that they have.
        let keeps_count = self.whole_files && flaws.contains(&Flaw::CaseCount);
        let needs_rewrite = flaws.iter().any(|flaw| !(keeps_count && *flaw == Flaw::CaseCount));
        if !needs_rewrite {
            return Ok(text);
        }
        let mut clean = file_text(game.spec(), &parse_cases(game, &text)?)?;
        if keeps_count {
            clean.splice(..0, format!("{cases}\n").into_bytes());
        }
        Ok(clean.into())
    }
}

/// Collects the values of one input, and follows its text.
struct TestCollector(Mutex<Reading>);

#[derive(Default)]
struct Reading {
    layout: LayoutCheck,
    /// The text so far, if it comes from a stream and would otherwise be gone.
    copy: Option<Result<Vec<u8>, OutOfMemory>>,
}

impl TestCollector {
    fn lock(&self) -> MutexGuard<'_, Reading> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Collector for TestCollector {
    type Input = ();
    type Output = Vec<Nimber>;

    fn add(&self, (): &(), solved: &SolvedCases<'_>, values: &mut Vec<Nimber>) {
        values.extend_from_slice(solved.values);
    }

    fn bytes_held(values: &Vec<Nimber>) -> usize {
        size_of_val(&values[..])
    }

    fn watch(&self, (): &(), text: Text<'_>) {
        let Reading { layout, copy } = &mut *self.lock();
        layout.watch(text);
        let pieces = match text {
            Text::Start { lead, count, .. } => [lead, count],
            Text::Block(block) => [block, &[]],
        };
        for piece in pieces {
            let Some(Ok(bytes)) = copy else { return };
            match bytes.try_reserve(piece.len()) {
                Ok(()) => bytes.extend_from_slice(piece),
                Err(error) => *copy = Some(Err(error.into())),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::num::NonZeroUsize;

    use super::*;
    use crate::engine::Options;
    use crate::games::GAMES;

    #[test]
    fn only_the_answer_that_a_program_was_held_to_is_confirmed() {
        let parts = GameParts::new(Options::new(GAMES), NonZeroUsize::MIN);
        let solve = |text: &'static [u8]| parts.solve(Source::Bytes(text.into())).unwrap();
        let (won, lost) = (solve(b"1\n1 0\n"), solve(b"1\n2 0\n"));
        assert_eq!(parts.confirm_answer(&won, 1).unwrap().unwrap().winner, "Alice");
        let error = parts.confirm_answer(&Test { answer: lost.answer, ..won }, 1).unwrap_err();
        assert!(!error.is_test_fault());
    }
}
