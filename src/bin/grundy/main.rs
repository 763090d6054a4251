//! The `grundy` command: arguments, progress and rendering around the library.

mod commands;
mod options;
mod output;
mod progress;
mod signals;
mod status;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use grundy::simd::SimdLevel;

use status::Status;

/// Solves, checks and generates tests of two impartial games: the forest game of UOJ 266 and
/// Sharti of Codeforces 494E.
#[derive(Parser)]
#[command(version, after_help = "Example:\n  grundy solve datasets/forest/small.in")]
struct Cli {
    #[command(subcommand)]
    command: Command,

    /// Hold the vector instructions to this level, such as avx2 [default: the best available]
    #[arg(long, global = true, value_name = "LEVEL", env = "GRUNDY_SIMD", display_order = 900)]
    simd: Option<SimdLevel>,
}

#[derive(Subcommand)]
enum Command {
    Solve(commands::solve::Args),
    Verify(commands::verify::Args),
    Explain(commands::explain::Args),
    Gen(commands::generate::Args),
    #[cfg(unix)]
    Judge(commands::judge::Args),
    #[cfg(unix)]
    Stress(commands::stress::Args),
    Bench(commands::bench::Args),
    Completions(commands::completions::Args),
}

fn main() -> ExitCode {
    #[cfg(unix)]
    grundy::process::serve_if_launcher();
    let cli = Cli::parse();
    if let Some(level) = cli.simd {
        level.hold().expect("nothing has been solved yet");
    }
    signals::install();
    let outcome = match cli.command {
        Command::Solve(args) => args.run(),
        Command::Verify(args) => args.run(),
        Command::Explain(args) => args.run(),
        Command::Gen(args) => args.run(),
        #[cfg(unix)]
        Command::Judge(args) => args.run(),
        #[cfg(unix)]
        Command::Stress(args) => args.run(),
        Command::Bench(args) => args.run(),
        Command::Completions(args) => args.run(Cli::command()),
    };
    outcome.unwrap_or_else(Status::report).into()
}
