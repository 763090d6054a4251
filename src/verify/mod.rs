//! Checks that every input of a set is valid and every answer right, and audits the tests.

#[cfg(unix)]
pub(crate) mod any_problem;
pub(crate) mod audit;
mod backlog;
#[cfg(unix)]
pub(crate) mod each_test;
mod files;
pub(crate) mod games;
mod report;

pub use report::{Finding, Status, Verification, VerifiedTest, WrongCase};

use crate::engine::Options;
use crate::problem::games::GameParts;
pub use crate::problem::games::Standard;
use crate::support::workers::Workers;
use crate::testset::TestSet;
use audit::{Audit, Audits};
use games::GameVerifier;

/// Verifies a set of tests of the built-in games, on all cores.
///
/// ```
/// use grundy::TestSet;
/// use grundy::verify::{Standard, Status, verify};
///
/// let verification = verify(&TestSet::new(["datasets/forest"]), Standard::Statement);
/// assert_eq!(verification.tests[0].status(), Status::Ok);
/// assert!(verification.is_ok());
/// ```
pub fn verify(tests: &TestSet, standard: Standard) -> Verification {
    let mut games = GameParts::new(Options::new(tests.game_list()), Workers::core_count());
    games.standard = standard;
    let mut audits = Audits::default();
    let found =
        GameVerifier { games: &games, checks_answers: true }.run(tests, &mut audits, &mut |_| {});
    Verification { audits: audits.finish(tests.game_list()), ..found }
}
