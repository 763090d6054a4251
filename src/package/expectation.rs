//! What the folder of a submission says that it is meant to get.

use std::path::Path;

use super::Expectation;
use crate::process::Verdict::{
    self, Accepted, MemoryLimit, OutputLimit, RuntimeError, TimeLimit, WrongAnswer,
};

/// Kattis has no verdict for memory: a program that runs out of it crashes.
pub(super) const CRASHES: &[Verdict] = &[RuntimeError, MemoryLimit];
pub(super) const FAILURES: &[Verdict] =
    &[WrongAnswer, TimeLimit, RuntimeError, MemoryLimit, OutputLimit];

impl Expectation {
    /// Every test is to be accepted.
    pub fn pass() -> Self {
        Self::failing(&[], &[])
    }

    /// What the nearest folder above `path` with one of Kattis's four names asks for. Any other
    /// program is to pass.
    pub fn of_path(path: &Path) -> Self {
        let mut folders = path.iter().rev().skip(1);
        folders.find_map(|folder| Self::of_folder(folder.to_str()?)).unwrap_or_else(Self::pass)
    }

    /// Whether a program that got these verdicts did as it was meant to.
    pub fn is_met_by(&self, verdicts: impl IntoIterator<Item = Verdict>) -> bool {
        let mut has_required = self.required.is_empty();
        let are_permitted = verdicts.into_iter().all(|verdict| {
            has_required |= self.required.contains(&verdict);
            self.permitted.contains(&verdict)
        });
        are_permitted && has_required
    }

    /// The meaning of a folder in Kattis's legacy format. As in problemtools, too much output is
    /// neither a wrong answer nor a crash.
    pub(super) fn of_folder(folder: &str) -> Option<Self> {
        Some(match folder {
            "accepted" => Self::pass(),
            "wrong_answer" => Self::failing(&[WrongAnswer], &[]),
            "time_limit_exceeded" => Self::failing(&[TimeLimit], &[WrongAnswer]),
            "run_time_error" => Self::failing(CRASHES, FAILURES),
            _ => return None,
        })
    }

    /// Some test must get one of `required`. The others are accepted, or get those or `tolerated`.
    pub(super) fn failing(required: &[Verdict], tolerated: &[Verdict]) -> Self {
        let mut permitted = [required, tolerated, &[Accepted]].concat();
        permitted.sort();
        permitted.dedup();
        Self { permitted, required: required.into() }
    }
}
