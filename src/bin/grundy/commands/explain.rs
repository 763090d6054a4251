//! `grundy explain`.

mod find;
mod report;

use std::io::Write;
use std::num::NonZeroU64;
use std::path::PathBuf;

use anyhow::Context;
use grundy::engine::Engine;
use grundy::oracle::Oracle;
use grundy::scratch::with_solver;
use grundy::{CaseError, Method};

use self::find::Found;
use self::report::Report;
use crate::options::{GameArg, JobsArg};
use crate::output::Output;
use crate::status::{self, Status};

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
    pub fn run(self) -> anyhow::Result<Status> {
        let inputs = [find::on_disk(&self.path).to_owned()];
        let svg =
            self.svg.as_deref().map(|path| Output::create(Some(path), &inputs)).transpose()?;
        let options = self.game.options();
        let engine = Engine::new(options.clone(), self.jobs.workers());
        let found = find::case(&engine, &options.games, &self.path, self.case.get())?;
        let place = format!("{}, case {}", found.name, self.case);
        let checks = match second_opinions(&found) {
            Ok(checks) => checks,
            Err(error) => {
                status::print_error(format_args!("{place}: {error}"));
                return Ok(Status::Finding);
            }
        };
        let explanation = found.game.explain(&found.case, found.value).context(place.clone())?;
        let report = Report::new(&place, &found, checks, explanation);
        if let Some(mut svg) = svg {
            svg.write_all(report.svg().as_bytes())?;
            svg.commit()?;
        }
        if self.svg.is_none_or(|path| path.as_os_str() != "-") {
            let mut output = Output::create(None, &[])?;
            output.write_all(report.text().as_bytes())?;
            output.commit()?;
        }
        Ok(Status::Success)
    }
}

/// A sentence on which other methods take a case of this size, if they all give its value.
fn second_opinions(Found { game, case, value, .. }: &Found) -> anyhow::Result<&'static str> {
    match with_solver(*game, |solver| solver.solve(case, Method::Both)) {
        Err(error @ CaseError::Disagreement { .. }) => return Err(error.into()),
        Err(_) => return Ok("The case is too large for a second method."),
        Ok(_) => {}
    }
    let Some(raw_game) = game.raw_game(case) else { return Ok("The editorial method agrees.") };
    let searched = Oracle::default().value(&raw_game);
    anyhow::ensure!(searched == *value, "the methods give {value}, but the raw rules {searched}");
    Ok("The editorial method and a search of the raw rules agree.")
}
