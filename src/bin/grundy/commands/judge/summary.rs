//! The totals at the end of `judge`.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use grundy::Name;
use grundy::internal::Counted;
use grundy::internal::process::{self, Verdict};
use grundy::judge::Judged;

use super::failure;
use crate::style;

#[derive(Default)]
pub struct Summary {
    verdicts: BTreeMap<Verdict, u64>,
    invalid: u64,
    slowest: Option<(Duration, Name)>,
    largest: Option<(u64, Name)>,
}

impl Summary {
    pub fn add(&mut self, Judged { name, outcome }: &Judged) {
        match outcome {
            Ok(judgement) => {
                *self.verdicts.entry(judgement.verdict).or_default() += 1;
                keep_greater(&mut self.slowest, judgement.run.usage.cpu, name);
                keep_greater(&mut self.largest, judgement.run.usage.memory, name);
            }
            Err(_) => self.invalid += 1,
        }
    }

    pub fn tests(&self) -> u64 {
        self.verdicts.values().sum::<u64>() + self.invalid
    }
}

fn keep_greater<T: Ord>(record: &mut Option<(T, Name)>, amount: T, name: &Name) {
    if record.as_ref().is_none_or(|(max, _)| amount > *max) {
        *record = Some((amount, name.clone()));
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if process::is_interrupted() {
            write!(f, "interrupted after ")?;
        }
        write!(f, "{}", Counted(self.tests(), "test"))?;
        let verdicts = self
            .verdicts
            .iter()
            .rev()
            .map(|(verdict, count)| format!("{count} {}", failure::styled(*verdict)));
        let invalid =
            (self.invalid > 0).then(|| format!("{} {}", self.invalid, style::warning("invalid")));
        if self.tests() > 0 {
            write!(f, ": {}", verdicts.chain(invalid).collect::<Vec<_>>().join(", "))?;
        }
        if let (Some((time, slowest)), Some((memory, largest))) = (&self.slowest, &self.largest) {
            write!(f, "\nslowest: {} ms, {slowest}", time.as_millis())?;
            write!(f, "\npeak memory: {}, {largest}", failure::memory(*memory))?;
        }
        Ok(())
    }
}
