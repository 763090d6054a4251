//! `grundy explain`.

mod find;
mod report;

use std::io::Write;
use std::num::NonZeroU64;
use std::path::PathBuf;

use anyhow::Context;
use grundy::CaseError;
use grundy::engine::Engine;
use grundy::oracle::Oracle;
use grundy::output::{Kind, Output, Outputs};
use grundy::scratch::with_solver;
use grundy::suite::Suite;

use self::find::Found;
use self::report::Report;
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
        let options = self.game.options();
        let mut outputs = Outputs::beside(&Suite::new([find::on_disk(&self.path)], &options.games));
        let open = |path| {
            signals::clean_up_on_exit();
            outputs.open(Some(path), Kind::Svg)
        };
        let svg = self.svg.as_deref().map(open).transpose()?;
        let engine = Engine::new(options.clone(), self.jobs.workers());
        let found = find::case(&engine, &options.games, &self.path, self.case.get())?;
        let place = format!("{}, case {}", found.name, self.case);
        let checks = match second_opinions(&found) {
            Ok(checks) => checks,
            Err(error) => {
                status::print_error(format_args!("{place}: {error}"));
                outcome.finding();
                return Ok(());
            }
        };
        let explanation = found.game.explain(&found.case, found.value).context(place.clone())?;
        let report = Report::new(&place, &found, checks, explanation);
        outcome.only_prints_from_here();
        if let Some(mut svg) = svg {
            svg.write_all(report.svg().as_bytes())?;
            svg.commit()?;
        }
        if self.svg.is_none_or(|path| path.as_os_str() != "-") {
            let mut output = Output::stdout();
            output.write_all(report.text().as_bytes())?;
            output.commit()?;
        }
        Ok(())
    }
}

/// A sentence on which other methods take a case of this size, if they all give its value.
fn second_opinions(Found { game, case, value, .. }: &Found) -> anyhow::Result<&'static str> {
    match with_solver(*game, |solver| solver.confirm(case, *value)) {
        Err(error @ CaseError::Disagreement { .. }) => return Err(error.into()),
        Ok(false) | Err(_) => return Ok("The case is too large for a second method."),
        Ok(true) => {}
    }
    let Some(raw_game) = game.raw_game(case) else { return Ok("The editorial method agrees.") };
    let searched = Oracle::default().value(&raw_game);
    anyhow::ensure!(searched == *value, "the methods give {value}, but the raw rules {searched}");
    Ok("The editorial method and a search of the raw rules agree.")
}
