//! `grundy explain`.

use std::io::Write;
use std::num::NonZeroU64;
use std::path::PathBuf;

use grundy::TestSet;
use grundy::engine::Engine;
use grundy::explain::{self, Error};
use grundy::internal::output::{Kind, Output, Outputs};

use crate::options::{GameArg, JobsArg};
use crate::signals;
use crate::status::{self, Outcome};

const EXAMPLES: &str = "Examples:
  grundy explain datasets/forest/small.in --case 3
  grundy explain tests.zip/07.in --svg 07.svg";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// An input, which may lie in an archive: `tests.zip/07.in`; `-` is standard input
    path: PathBuf,

    /// Which case, counted from 1
    #[arg(long, value_name = "N", default_value = "1")]
    case: NonZeroU64,

    /// Also draw it in this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,

    #[command(flatten)]
    game: GameArg,

    #[command(flatten)]
    jobs: JobsArg,
}

impl Args {
    pub fn run(self, outcome: &mut Outcome) -> anyhow::Result<()> {
        self.game.require_game("there is nothing to explain")?;
        let options = self.game.options();
        let mut outputs = Outputs::protecting(
            &TestSet::new([explain::file_of(&self.path)]).games(&options.games),
        );
        let open = |path| {
            signals::clean_up_on_signal();
            outputs.open(Some(path), Kind::Svg)
        };
        let svg = self.svg.as_deref().map(open).transpose()?;
        let engine = Engine::new(options, self.jobs.threads());
        let explained = match explain::explain(&engine, &self.path, self.case.get()) {
            Ok(explained) => explained,
            Err(Error::Input(name, error)) => {
                outcome.input_error(name, &error);
                return Ok(());
            }
            Err(error @ Error::Contradiction(_)) => {
                status::print_error(error);
                outcome.finding();
                return Ok(());
            }
            Err(error) => return Err(error.into()),
        };
        outcome.allow_closed_pipe();
        if let Some(mut svg) = svg {
            svg.write_all(explained.svg().as_bytes())?;
            svg.commit()?;
        }
        if self.svg.is_none_or(|path| path.as_os_str() != "-") {
            Output::stdout().write_all(explained.text_naming("--svg").as_bytes())?;
        }
        Ok(())
    }
}
