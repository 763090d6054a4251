//! Programs that print an input for a seed.

use super::helper::{Helper, PRINT_LIMITS};
use crate::error::InputError;
use crate::input::{Bytes, Source};
use crate::problem::{CommandLine, Coverage, Generator};
use crate::process::seed::{SEED_MARK, with_seed};
use crate::process::text::contains;
use crate::process::{self, Options};
use crate::support::rng::Rng;
use crate::support::workers::IsUnwanted;

/// Seeds are below this, so that `atoi` reads each of them.
const SEED_COUNT: u64 = 1 << 31;
/// The step from one input's seed to the next. It is odd, so no seed comes twice before all have
/// come, and large, since some random generators start alike from seeds that are close.
const SEED_STEP: u64 = 0x4F1B_BCDD;

/// One or more generator programs, which take turns.
#[derive(Debug)]
pub struct ProgramGenerators {
    /// Each with its command, which holds a [`SEED_MARK`].
    programs: Vec<(Helper, CommandLine)>,
    first_seed: u64,
}

impl ProgramGenerators {
    /// Builds the programs. `seed` fixes the seeds that they get.
    ///
    /// # Errors
    ///
    /// If one cannot be built.
    ///
    /// # Panics
    ///
    /// If there is none.
    pub fn new(
        commands: &[CommandLine],
        seed: u64,
        options: &Options,
    ) -> Result<Self, process::Error> {
        assert!(!commands.is_empty());
        let build = |command: &CommandLine| {
            let mut command = command.clone();
            if !command.iter().skip(1).any(|word| contains(word.as_encoded_bytes(), SEED_MARK)) {
                command.push(SEED_MARK.into());
            }
            Ok((Helper::new("generator", &command, vec![], options, PRINT_LIMITS)?, command))
        };
        let programs = commands.iter().map(build).collect::<Result<_, process::Error>>()?;
        Ok(Self { programs, first_seed: Rng::hash(seed, 0) })
    }

    /// The program that makes the input with this index, and its seed.
    fn turn(&self, index: u64) -> (&(Helper, CommandLine), u32) {
        let seed = self.first_seed.wrapping_add(index.wrapping_mul(SEED_STEP)) % SEED_COUNT;
        (&self.programs[(index % self.programs.len() as u64) as usize], seed as u32)
    }
}

impl Generator for ProgramGenerators {
    fn generate(
        &self,
        index: u64,
        is_unwanted: IsUnwanted<'_>,
    ) -> Result<(Bytes<'static>, Coverage), InputError> {
        let ((helper, _), seed) = self.turn(index);
        let ended = helper.run_seeded(seed, is_unwanted)?;
        if ended.run.failure.is_some() {
            return Err(helper.failure(ended.run.exit, &ended));
        }
        // One that writes to a file would otherwise have every program pass, on no input at all.
        if ended.stdout.is_empty() {
            return Err(helper.failure("printed nothing", &ended));
        }
        Ok((Source::Bytes(ended.stdout).into_plain_text()?, Coverage::default()))
    }

    fn command(&self, index: u64) -> Option<CommandLine> {
        let ((_, command), seed) = self.turn(index);
        Some(with_seed(command, seed))
    }
}
