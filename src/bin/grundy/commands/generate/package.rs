//! `grundy gen --suite`, with layouts, subtasks and the user's own programs.

use std::num::NonZeroU32;
use std::time::Duration;

use anyhow::{bail, ensure};
use grundy::game::Game;
use grundy::internal::batch::Overrides;
use grundy::internal::generate::{Destination, GameSuite, Layout, Packaging, ProgramSuite};
use grundy::internal::generate::{Subtask, SuiteError};

use super::Args;
use crate::part_args::{CheckerArg, GeneratorArgs, ReferenceArg, ValidatorArgs};
use crate::program_args::{SandboxArgs, memory_limit, time_limit, with_advice};
use crate::progress::Progress;

const DEFAULT_TESTS: NonZeroU32 = NonZeroU32::new(20).unwrap();

#[derive(clap::Args)]
#[command(next_help_heading = "Suites")]
pub struct PackageArgs {
    /// How the suite's files are named, and what goes with them
    #[arg(long, value_enum, value_name = "NAME", default_value_t, requires = "suite")]
    layout: Layout,

    /// A subtask that scores all or nothing, such as 30:n=2000 or 70; may be repeated
    #[arg(
        long = "group",
        value_name = "POINTS[:LIMITS]",
        requires = "suite",
        conflicts_with = "generators"
    )]
    groups: Vec<Subtask>,

    /// The time limit to write into the package [default: 2s, or 5s for Sharti]
    #[arg(long, value_name = "DURATION", value_parser = time_limit, requires = "suite")]
    time_limit: Option<Duration>,

    /// The memory limit to write into the package [default: 512MB]
    #[arg(long, value_name = "SIZE", value_parser = memory_limit, requires = "suite")]
    memory_limit: Option<u64>,

    #[command(flatten)]
    generators: GeneratorArgs,

    #[command(flatten)]
    reference: ReferenceArg,

    #[command(flatten)]
    validators: ValidatorArgs,

    #[command(flatten)]
    checker: CheckerArg,

    #[command(flatten)]
    sandbox: SandboxArgs,
}

impl PackageArgs {
    pub fn has_generator(&self) -> bool {
        !self.generators.commands().is_empty()
    }

    /// Checks that no part is given in vain.
    pub fn check(&self, is_for_suite: bool) -> anyhow::Result<()> {
        ensure!(is_for_suite || !self.has_generator(), "--generator needs --suite");
        ensure!(
            self.has_generator() || !self.parts(None).has_parts(),
            "--reference, --validator and --checker need --generator"
        );
        Ok(())
    }

    /// Writes the suite, and gives the notes on it.
    pub fn write(&self, args: &Args, destination: Destination<'_>) -> anyhow::Result<Vec<String>> {
        let Self { layout, time_limit, memory_limit, .. } = *self;
        let (packaging, workers) =
            (Packaging { layout, time_limit, memory_limit }, args.jobs.workers());
        let bounds = args.limit.bounds();
        if !self.has_generator() {
            let suite = GameSuite::new(args.game()?, args.seed, &bounds, &self.groups)?;
            return Ok(suite.write_package(packaging, destination, &workers)?);
        }
        let parts = &Overrides { bounds, ..self.parts(args.game) };
        if parts.games.is_empty() && parts.reference.is_none() {
            bail!("--generator needs --reference, or a GAME, to give the answers");
        }
        args.limit.check(&parts.games)?;
        let suite = ProgramSuite {
            generators: &self.generators.commands(),
            parts,
            options: &self.sandbox.helper_options(Vec::new).map_err(|it| with_advice(it.into()))?,
            seed: args.seed,
            tests: args.cases.unwrap_or(DEFAULT_TESTS),
        };
        let mut progress = Progress::new(None);
        let written =
            suite.write(packaging, destination, &workers, |bytes| progress.advance(bytes, 1));
        written.map_err(|error| match error {
            SuiteError::Process(error) => with_advice(error.into()),
            error => error.into(),
        })
    }

    fn parts(&self, game: Option<&'static dyn Game>) -> Overrides {
        Overrides {
            is_strict: true,
            reference: self.reference.command(),
            checker: self.checker.spec(),
            validators: self.validators.specs(),
            ..Overrides::new(game.as_slice())
        }
    }
}
