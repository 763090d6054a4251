//! The report for programs.

use grundy::Name;
use grundy::internal::process;
use grundy::internal::stress::{Ending, Reduced, describe};
use serde_json::{Map, Value, json};

use super::report::{Report, growth, is_large, is_short, mismatch, reason, winning_move};
use super::session::Inputs;
use crate::commands::judge::failure::advice;
use crate::commands::judge::lines::milliseconds;

impl Report<'_> {
    pub fn record(&self) -> anyhow::Result<Value> {
        let tested = self.reduced.as_ref().and_then(|it| it.counterexample.test.game);
        let mut record = json!({
            "game": self.session.game.or(tested).map(|game| game.spec().name),
            "runs": self.tally.launches,
            "cases": self.tally.coverage.cases,
        });
        match self.session.inputs {
            Inputs::Search { seed, .. } => record["seed"] = seed.into(),
            Inputs::Given(path, _) => record["from"] = Name::from(path).to_text().into(),
        }
        record["verdict"] = self.verdict().to_string().into();
        record["interrupted"] = process::is_interrupted().into();
        let unreached = self
            .generating_game()
            .map(|it| self.session.args.limits(it).unreached(self.tally.coverage.reached));
        record["unreached"] = unreached.unwrap_or_default().into();
        match self.entrant {
            None => record["searched"] = self.tally.searched.into(),
            Some(entrant) if self.is_one_of_many => {
                record["program"] = entrant.name.to_text().into();
            }
            Some(_) => {}
        }
        if let Some(reduced) = &self.reduced {
            add_failure(&mut record, reduced);
            self.add_input(&mut record, reduced)?;
        }
        Ok(record)
    }

    fn add_input(&self, record: &mut Value, reduced: &Reduced) -> anyhow::Result<()> {
        let Reduced { counterexample: found, first, saved, .. } = reduced;
        (record["first_size"], record["size"]) = (first.size().into(), found.test.size().into());
        if is_large(&found.test) {
            record["description"] = describe(&found.test)?.into();
        }
        if let timings @ [_, ..] = growth(reduced) {
            let timings =
                timings.iter().map(|it| json!({ "size": it.size, "cpu_ms": milliseconds(it.cpu) }));
            record["times"] = timings.collect();
        }
        if let Some(command) = self.origin(found) {
            record["generator"] = command.into();
        }
        if let Ok(saved) = saved {
            record["input"] = Name::from(&*saved.input).to_text().into();
            record["answers"] =
                saved.answers.as_deref().map(|it| Name::from(it).to_text().into_owned()).into();
            record["replay"] = self.replay(&found.test, saved).into();
        }
        Ok(())
    }
}

fn add_failure(
    record: &mut Value,
    Reduced { counterexample: found, ending, evidence, output, saved, .. }: &Reduced,
) {
    record["reason"] = reason(found).into();
    if let Some(judgement) = found.failure.judgement() {
        record["stderr"] = String::from_utf8_lossy(&judgement.run.stderr).into();
        if let Some(hint) = &judgement.hint {
            record["hint"] = advice(hint).into();
        }
    }
    record["repeats"] = (*ending != Ending::Unrepeated).into();
    if let Some(answer) = *evidence {
        let fields =
            winning_move(&found.test, answer).map(|(name, number)| (name.into(), number.into()));
        record["expected"] = answer.winner.into();
        let actual = mismatch(&found.failure).and_then(|it| it.found.as_deref());
        record["actual"] = actual.map(String::from_utf8_lossy).into();
        record["grundy"] = answer.value.0.into();
        record["move"] = answer.winning_move.map(|_| fields.collect::<Map<_, _>>()).into();
    } else if let Some(output) = output.as_deref().filter(|it| is_short(it)) {
        let answer = found.test.answer.to_text();
        let has_answer = saved.as_ref().is_ok_and(|it| it.answers.is_some()) && is_short(&answer);
        record["expected"] = has_answer.then(|| String::from_utf8_lossy(&answer)).into();
        record["actual"] = String::from_utf8_lossy(output).into();
    }
}
