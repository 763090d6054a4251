//! The limits of a run: the user's, or else the package's, or else the defaults.

use std::time::Duration;

use crate::batch::TestLimits;
use crate::game::Game;
use crate::package::TimeRule;
use crate::process::Limits;

/// How the limits of each run are chosen.
#[derive(Clone, Copy, Debug)]
pub struct LimitRules {
    /// The limits that the user has set.
    pub user: TestLimits,
    /// The factor on any other time limit. More than 1 makes room for a slower build than usual.
    pub slowdown: u32,
}

impl Default for LimitRules {
    fn default() -> Self {
        Self { user: TestLimits::default(), slowdown: 1 }
    }
}

impl LimitRules {
    /// The limits for a test of `game`, whose answer has this many bytes.
    pub fn limits(self, package: TestLimits, game: Option<&dyn Game>, answer_len: u64) -> Limits {
        let usual = Limits::default();
        let time = package.time.or(game.map(|game| game.time_limit())).unwrap_or(usual.cpu);
        let output = usual.output.max(answer_len.saturating_mul(2));
        Limits {
            cpu: self.user.time.unwrap_or(time.saturating_mul(self.slowdown)),
            memory: self.user.memory.or(package.memory).unwrap_or(usual.memory),
            output: self.user.output.or(package.output).unwrap_or(output),
        }
    }
}

impl TimeRule {
    /// The limit that follows from the longest run of the accepted solutions, if one does.
    pub fn derive(self, longest_run: Duration) -> Option<Duration> {
        let Self::FromAccepted { multiplier, resolution } = self else { return None };
        let steps = longest_run.as_secs_f64() * multiplier / resolution.as_secs_f64();
        Some(resolution.saturating_mul((steps.ceil() as u32).max(1)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_derived_limit_is_rounded_up_and_never_zero() {
        let second = Duration::from_secs(1);
        for (milliseconds, seconds) in [(0, 1), (400, 2), (401, 3)] {
            let rule = TimeRule::FromAccepted { multiplier: 5.0, resolution: second };
            assert_eq!(rule.derive(Duration::from_millis(milliseconds)), Some(second * seconds));
        }
    }
}
