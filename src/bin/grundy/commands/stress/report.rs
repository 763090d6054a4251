//! What `stress` says at its end. It holds no timings, so that a seed always gives the same bytes.

use std::ffi::{OsStr, OsString};
use std::fmt::Write;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use grundy::Name;
use grundy::internal::problem::{Counterexample, Coverage, Evidence, Failure};
use grundy::internal::process::{self, Verdict};
use grundy::internal::stress::{Ending, Reduced, Saved, Tally};
use grundy::internal::{Counted, MIXED};
use grundy::judge::Mismatch;
use serde_json::{Map, Value, json};

use super::Args;
use crate::commands::judge::failure::{self, advice, stderr_excerpt, styled};

/// A longer input is left to its file.
const MAX_NUMBERS_SHOWN: usize = 120;

pub struct Summary<'a> {
    pub args: &'a Args,
    pub seed: u64,
    pub tally: Tally,
    pub reduced: Option<Reduced>,
}

impl Summary<'_> {
    pub fn text(&self) -> anyhow::Result<String> {
        let Tally { launches, coverage: Coverage { cases, .. }, .. } = self.tally;
        let effort =
            format!("{}, {}, seed {}", Counted(launches, "run"), Counted(cases, "case"), self.seed);
        let mut text = String::new();
        match &self.reduced {
            Some(found) => {
                writeln!(
                    text,
                    "{}: {}",
                    styled(self.verdict()),
                    self.reason(&found.counterexample)
                )?;
                writeln!(text, "found after {effort}")?;
                self.write_counterexample(found, &mut text)?;
            }
            None => {
                let opening = match process::is_interrupted() {
                    true => "interrupted".into(),
                    false => styled(Verdict::Accepted).to_string(),
                };
                writeln!(text, "{opening}: no failure in {effort}")?;
                self.write_coverage(&mut text)?;
            }
        }
        Ok(text)
    }

    fn write_coverage(&self, text: &mut String) -> std::fmt::Result {
        let Args { game, size, pack, shape, program, .. } = self.args;
        let (limits, Tally { coverage: Coverage { largest, reached, .. }, searched, .. }) =
            (game.limits(), self.tally);
        write!(text, "sizes up to {} = {largest}", limits.size.name)?;
        let is_narrowed = size.is_some() || pack.is_some() || shape != MIXED;
        match limits.unreached(reached).join(", ") {
            missed if missed.is_empty() => {
                writeln!(text, "; every bound of the statement reached")?;
            }
            _ if is_narrowed => writeln!(text)?,
            missed => writeln!(text, "; not yet reached: {missed}")?,
        }
        if program.is_empty() {
            writeln!(
                text,
                "both methods agree on every case, and the raw rules on the {searched} small enough to search"
            )?;
        }
        Ok(())
    }

    fn write_counterexample(&self, found: &Reduced, text: &mut String) -> anyhow::Result<()> {
        let Reduced {
            counterexample: Counterexample { test, failure },
            first_size,
            ending,
            evidence,
            saved,
        } = found;
        let len = test.size();
        if len < *first_size {
            writeln!(text, "shrunk from {first_size} to {}", Counted(len as u64, "number"))?;
        }
        match ending {
            Ending::Finished => {}
            Ending::OutOfTime => {
                writeln!(text, "shrinking was cut short; --shrink-time gives it longer")?;
            }
            Ending::Unrepeated => writeln!(
                text,
                "the failure did not repeat: on this input the program fails only sometimes"
            )?,
        }
        if len <= MAX_NUMBERS_SHOWN {
            write!(text, "\ninput:\n{}", str::from_utf8(&test.input)?)?;
        }
        if let Some(stderr) = failure.judgement().and_then(stderr_excerpt) {
            writeln!(text, "\n{stderr}")?;
        }
        if let Some(hint) = failure.judgement().and_then(|it| it.hint.as_ref()) {
            writeln!(text, "\nnote: {}", advice(hint))?;
        }
        writeln!(text)?;
        if let Some(answer) = *evidence {
            writeln!(text, "expected: {}", answer.winner)?;
            if let Some(actual) = mismatch(failure).and_then(failure::found) {
                writeln!(text, "actual:   {actual}")?;
            }
            let fields = self.winning_move(answer).map(|(name, number)| format!("{name} {number}"));
            match fields.collect::<Vec<_>>().join(", ") {
                none if none.is_empty() => writeln!(text, "value:    0, so no move wins")?,
                fields => {
                    writeln!(text, "value:    {}, and a winning move is {fields}", answer.value)?;
                }
            }
        }
        if let Ok(Saved { input, answers, .. }) = saved {
            writeln!(text, "saved:    {}, {}", Name::from(&**input), Name::from(&**answers))?;
            writeln!(text, "replay:   {}", self.replay(input))?;
        }
        Ok(())
    }

    pub fn json(&self) -> Value {
        let mut record = json!({
            "game": self.args.game.spec().name,
            "runs": self.tally.launches,
            "cases": self.tally.coverage.cases,
            "seed": self.seed,
            "verdict": self.verdict().to_string(),
            "interrupted": process::is_interrupted(),
            "unreached": self.args.game.limits().unreached(self.tally.coverage.reached),
        });
        if self.args.program.is_empty() {
            record["searched"] = self.tally.searched.into();
        }
        let Some(Reduced { counterexample: found, ending, evidence, saved, .. }) = &self.reduced
        else {
            return record;
        };
        record["reason"] = self.reason(found).into();
        if let Some(judgement) = found.failure.judgement() {
            record["stderr"] = String::from_utf8_lossy(&judgement.run.stderr).into();
            if let Some(hint) = &judgement.hint {
                record["hint"] = advice(hint).into();
            }
        }
        record["repeats"] = (*ending != Ending::Unrepeated).into();
        if let Some(answer) = *evidence {
            let fields =
                self.winning_move(answer).map(|(name, number)| (name.into(), number.into()));
            record["expected"] = answer.winner.into();
            let actual = mismatch(&found.failure).and_then(|it| it.found.as_deref());
            record["actual"] = actual.map(String::from_utf8_lossy).into();
            record["grundy"] = answer.value.0.into();
            record["move"] = answer.winning_move.map(|_| fields.collect::<Map<_, _>>()).into();
        }
        if let Ok(Saved { input, answers, .. }) = saved {
            record["input"] = Name::from(&**input).to_text().into();
            record["answers"] = Name::from(&**answers).to_text().into();
            record["replay"] = self.replay(input).into();
        }
        record
    }

    fn verdict(&self) -> Verdict {
        self.reduced
            .as_ref()
            .map_or(Verdict::Accepted, |found| found.counterexample.failure.verdict())
    }

    fn reason(&self, found: &Counterexample) -> String {
        match &found.failure {
            Failure::Engine { case, reason } => {
                format!("case {case}: {reason}; this is a bug in grundy")
            }
            Failure::Program(it) => failure::reason(it).unwrap_or_default(),
        }
    }

    /// The names and numbers of a winning move, or nothing.
    fn winning_move(&self, answer: Evidence) -> impl Iterator<Item = (&'static str, u32)> {
        let numbers = answer.winning_move.into_iter().flat_map(|winning_move| winning_move.0);
        self.args.game.spec().move_fields.iter().copied().zip(numbers)
    }

    fn replay(&self, input: &Path) -> String {
        let Args { program, running, pack, .. } = self.args;
        // A name that starts with a dash must not be taken for a flag.
        let lead = if input.as_os_str().as_bytes().starts_with(b"-") { "." } else { "" };
        let input = Path::new(lead).join(input).into();
        let words: Vec<OsString> = match program.is_empty() {
            true => vec!["solve".into(), "--method=both".into(), "--moves".into(), input],
            false => {
                let whole_files = pack.map(|_| "--whole-files".into());
                let flags = running.flags().chain(whole_files).chain(["--".into()]);
                ["judge".into(), input].into_iter().chain(flags).chain(program.clone()).collect()
            }
        };
        words.iter().fold("grundy".into(), |line, word| line + " " + &quoted(word))
    }
}

fn mismatch(failure: &Failure) -> Option<&Mismatch> {
    failure.judgement()?.mismatch.as_ref()
}

/// A word as any POSIX shell reads it back, with no byte that a terminal would act on.
fn quoted(word: &OsStr) -> String {
    let plain = word.to_str().filter(|&text| Name::from(Path::new(word)).to_string() == text);
    if let Some(quoted) = plain.and_then(|text| shlex::try_quote(text).ok()) {
        return quoted.into_owned();
    }
    // `$'..'` is not for every shell, so `printf` spells the word. The shell drops the newlines at
    // the end of that, so they follow as they are.
    let newlines = word.as_bytes().iter().rev().take_while(|&&byte| byte == b'\n').count();
    let escape = |&byte: &u8| match byte {
        b' ' | b'.' | b'/' | b'_' => char::from(byte).to_string(),
        _ if byte.is_ascii_alphanumeric() => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    let format: String = word.as_bytes()[..word.len() - newlines].iter().map(escape).collect();
    format!("\"$(printf '{format}'){}\"", "\n".repeat(newlines))
}
