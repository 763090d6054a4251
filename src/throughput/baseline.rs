//! Compares a report with an earlier one.

use super::{Report, Sample};

/// Runs on one machine differ by about this much from one minute to the next, however steady each
/// series is in itself.
const DRIFT: f64 = 0.1;

/// How one workload's speed on one count of threads has changed.
#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    /// The workload.
    pub name: String,
    /// The count of threads.
    pub threads: usize,
    /// The new median time over the old.
    pub time_ratio: f64,
    /// The ratio up to which noise could explain it.
    pub tolerated_ratio: f64,
    /// Whether both the median and the best run are slower than that.
    pub is_regression: bool,
}

/// The changes in all that both reports measured: the same name, bytes, cases and threads.
pub fn compare(old: &Report, new: &Report) -> Vec<Change> {
    let mut changes = Vec::new();
    for new in &new.workloads {
        let same = old
            .workloads
            .iter()
            .filter(|old| (&old.name, old.bytes, old.cases) == (&new.name, new.bytes, new.cases));
        for old in same.flat_map(|old| &old.scaling) {
            let runs = new.scaling.iter().filter(|run| run.threads == old.threads);
            changes
                .extend(runs.map(|run| change(&new.name, run.threads, old.seconds, run.seconds)));
        }
    }
    changes
}

fn change(name: &str, threads: usize, old: Sample, new: Sample) -> Change {
    let time_ratio = new.median / old.median;
    let tolerated_ratio = 1.0 + DRIFT + old.spread + new.spread;
    let is_regression = time_ratio.min(new.least / old.least) > tolerated_ratio;
    Change { name: name.into(), threads, time_ratio, tolerated_ratio, is_regression }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_slowdown_beyond_the_noise_is_a_regression() {
        let regresses =
            |new: [f64; 5]| change("", 1, Sample::of([1.0; 5]), Sample::of(new)).is_regression;
        assert!(regresses([1.3; 5]));
        assert!(!regresses([1.05; 5]) && !regresses([0.5; 5]));
        assert!(!regresses([1.0, 1.3, 1.3, 1.3, 1.3]), "one run was as fast as ever");
        assert!(!regresses([1.2, 1.2, 1.3, 1.6, 1.6]), "the runs differ by as much");
    }
}
