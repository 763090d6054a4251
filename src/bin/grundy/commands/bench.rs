//! `grundy bench`.

mod plot;
mod table;

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, ensure};
use bytesize::ByteSize;
use grundy::engine::Options;
use grundy::internal::engine::{Source, WorkStats};
use grundy::internal::output::{Kind, Outputs};
use grundy::internal::throughput::{self, Benchmark, Error, Settings, Workloads};
use grundy::internal::{Counted, MIXED, TableStyle, Workers};
use grundy::throughput::{Measurement, Report};
use grundy::{Method, Name, TestSet};

use crate::options::GameArg;
#[cfg(unix)]
use crate::program_args::{SandboxArgs, with_advice};
use crate::progress::Progress;
use crate::signals::is_interrupted;
use crate::status::{self, Outcome};

const EXAMPLES: &str = "Examples:
  grundy bench --jobs 1,2,4 --plot speed.svg
  grundy bench tests.zip --against './solution'
  grundy bench --format json -o old.json && grundy bench --baseline old.json";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Files, folders and archives, each measured by itself [default: generated workloads]
    #[arg(value_name = "PATH", conflicts_with = "Generated")]
    paths: Vec<PathBuf>,

    /// The thread counts to try, besides 1 [default: powers of two, and all cores]
    #[arg(short, long, value_name = "N,...", value_delimiter = ',')]
    jobs: Vec<NonZeroUsize>,

    /// The least number of timed runs of each thing, after one to warm up
    #[arg(long, value_name = "N", default_value = "7")]
    runs: NonZeroUsize,

    /// Race this command, or this one source file, on the same input, and check its answers
    #[cfg(unix)]
    #[arg(long, value_name = "COMMAND")]
    against: Option<String>,

    #[cfg(unix)]
    #[command(flatten)]
    sandbox: SandboxArgs,

    /// Exit with 1 if anything is slower than in this JSON report, beyond the noise
    #[arg(long, value_name = "OLD.json")]
    baseline: Option<PathBuf>,

    /// How to write the report
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    /// Write the report to this file, which appears whole or not at all
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Draw the throughput, or with --against the ratios
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,

    /// The method to time
    #[arg(long, value_enum, default_value_t)]
    method: Method,

    #[command(flatten)]
    game: GameArg,

    #[command(flatten)]
    generated: Generated,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Generated workloads")]
struct Generated {
    /// The shapes, as in `gen --list-shapes`
    #[arg(long, value_name = "NAME,...", value_delimiter = ',', default_value = MIXED)]
    shape: Vec<String>,

    /// The sizes of a case [default: the statement's largest, 1000 and 12]
    #[arg(long, value_name = "N,...", value_delimiter = ',')]
    size: Vec<u32>,

    /// The size of each workload
    #[arg(long, value_name = "SIZE", default_value = "32MB")]
    bytes: ByteSize,

    /// The seed of their cases
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum Format {
    #[default]
    Table,
    Json,
    Markdown,
}

impl Args {
    pub fn run(self, outcome: &mut Outcome) -> anyhow::Result<()> {
        #[cfg(unix)]
        crate::signals::interrupt_on_signal();
        self.game.require_game("there is nothing to measure")?;
        let baseline = self.baseline.as_deref().map(read_report).transpose()?;
        let mut outputs =
            Outputs::protecting(&TestSet::new(&self.paths).games(&self.game.options().games));
        outputs.protect(&self.baseline);
        #[cfg(unix)]
        outputs.protect(self.rival()?.into_iter().flatten());
        let mut output = outputs.open(self.output.as_deref(), Kind::Report)?;
        let plot = self.plot.as_deref().map(|path| outputs.open(Some(path), Kind::Svg));
        let plot = plot.transpose()?;

        let mut workloads = Vec::new();
        match self.measure_all(&mut workloads) {
            Ok(()) => {}
            Err(_) if is_interrupted() => {}
            Err(error) if matches!(error.downcast_ref(), Some(Error::WrongAnswer(_))) => {
                status::print_error(error);
                outcome.finding();
                return Ok(());
            }
            Err(error) => return Err(error),
        }
        let report = Report::new(workloads);
        let text = match self.format {
            Format::Json => serde_json::to_string_pretty(&report)? + "\n",
            Format::Markdown => table::render(&report, TableStyle::Markdown),
            Format::Table => table::render(&report, TableStyle::Plain),
        };
        if is_interrupted() {
            return self.report_interruption(&report, &text, &mut output);
        }
        // A reader that closes the pipe must cost neither the plot nor the comparison.
        let written = output.write_all(text.as_bytes());
        if written.is_ok() {
            output.commit()?;
        }
        if let Some(mut plot) = plot {
            plot.write_all(plot::draw(&report)?.as_bytes())?;
            plot.commit()?;
        }
        warn_of_noise(&report);
        if let Some(baseline) = baseline
            && has_regressed(&baseline, &report)?
        {
            outcome.finding();
        }
        outcome.allow_closed_pipe();
        Ok(written?)
    }

    /// Prints what was measured until the interrupt. A file keeps its old content.
    fn report_interruption(
        &self,
        report: &Report,
        text: &str,
        output: &mut impl Write,
    ) -> anyhow::Result<()> {
        let measured = Counted(report.workloads.len() as u64, "workload");
        let note = format!("interrupted after {measured}, so the report is incomplete");
        output.write_all(text.as_bytes())?;
        match self.format == Format::Json || self.output.is_some() {
            true => status::print_note(note),
            false => writeln!(output, "\n{note}")?,
        }
        Ok(())
    }

    fn measure_all(&self, results: &mut Vec<Measurement>) -> anyhow::Result<()> {
        let options = Options { method: self.method, ..self.game.options() };
        let settings = &Settings { options, threads: self.thread_counts(), rounds: self.runs };
        #[cfg(unix)]
        let own_command = self.own_command(settings)?;
        let benchmark = Benchmark {
            settings,
            #[cfg(unix)]
            racer: self.racer(settings, &own_command).map_err(with_advice)?,
        };
        let mut progress = Progress::new(None);
        let mut tick = |work: WorkStats| {
            progress.advance(work.bytes, work.cases);
            if is_interrupted() { Err(Error::Interrupted) } else { Ok(()) }
        };
        benchmark.run(&self.workloads(), results, &mut tick).map_err(|error| match &error {
            Error::Input(_, cause) => anyhow!("{error}{}", status::advice_for(cause)),
            _ => error.into(),
        })
    }

    fn workloads(&self) -> Workloads {
        if !self.paths.is_empty() {
            return Workloads::Paths(self.paths.clone());
        }
        let Generated { shape, size, bytes, seed } = &self.generated;
        Workloads::Generated {
            shapes: shape.clone(),
            sizes: size.clone(),
            bytes: bytes.0,
            seed: *seed,
        }
    }

    fn thread_counts(&self) -> Vec<NonZeroUsize> {
        if !self.jobs.is_empty() {
            return self.jobs.clone();
        }
        let cores = Workers::core_count();
        let powers = (0..=cores.ilog2()).filter_map(|bits| NonZeroUsize::new(1 << bits));
        powers.chain([cores]).collect()
    }
}

#[cfg(unix)]
impl Args {
    fn racer<'a>(
        &self,
        settings: &'a Settings,
        own_command: throughput::OwnCommand<'a>,
    ) -> anyhow::Result<throughput::Racer<'a>> {
        let rival = self.rival()?;
        let hidden = || TestSet::new(&self.paths).games(&settings.options.games).paths_to_hide();
        let options = rival.as_ref().map(|_| self.sandbox.options(hidden)).transpose()?;
        Ok(throughput::Racer::new(settings, own_command, rival.as_deref().zip(options))?)
    }

    fn rival(&self) -> anyhow::Result<Option<Vec<std::ffi::OsString>>> {
        let Some(command) = &self.against else { return Ok(None) };
        let words = shlex::split(command).filter(|words| !words.is_empty());
        let words = words.context("--against needs a command, with its quotes closed")?;
        Ok(Some(words.into_iter().map(Into::into).collect()))
    }

    /// This binary's `solve`, with the settings that are being measured.
    fn own_command(
        &self,
        settings: &Settings,
    ) -> anyhow::Result<impl Fn(&Path, NonZeroUsize) -> Vec<std::ffi::OsString>> {
        let method = clap::ValueEnum::to_possible_value(&self.method).expect("none is hidden");
        let simd = grundy::internal::SimdLevel::in_use();
        let mut flags = format!("solve --no-names --simd {simd} --method {}", method.get_name());
        if let [game] = settings.options.games[..] {
            flags += &format!(" --game {}", game.spec().name);
        }
        let binary = std::env::current_exe()?;
        Ok(move |path: &Path, threads| {
            let flags = format!("{flags} --jobs {threads} --");
            let flags = flags.split(' ').map(AsRef::as_ref);
            let words = [binary.as_os_str()].into_iter().chain(flags).chain([path.as_os_str()]);
            words.map(Into::into).collect()
        })
    }
}

fn read_report(path: &Path) -> anyhow::Result<Report> {
    let read =
        || anyhow::Ok(Report::from_json(&Source::open(path)?.decoded().into_bytes(1 << 26)?)?);
    read().with_context(|| format!("{} is no report of `bench --format json`", Name::from(path)))
}

fn warn_of_noise(report: &Report) {
    for workload in &report.workloads {
        let ratios = workload.against.iter().flat_map(|race| &race.times_faster);
        let samples = workload.scaling.iter().map(|run| &run.seconds).chain(ratios);
        let noisy = samples.filter(|sample| sample.is_noisy()).map(|sample| sample.spread);
        if let Some(spread) = noisy.max_by(f64::total_cmp) {
            status::print_note(format_args!(
                "warning: {}: runs differ by {:.0}%; close other programs, or raise --runs",
                workload.name,
                100.0 * spread
            ));
        }
    }
}

fn has_regressed(baseline: &Report, report: &Report) -> anyhow::Result<bool> {
    let changes = throughput::compare(baseline, report);
    ensure!(
        !changes.is_empty(),
        "the baseline has none of these workloads, so nothing was compared"
    );
    for change in &changes {
        status::print_note(format_args!(
            "{}: {}, -j {}: {:.2} times the baseline's time (noise explains up to {:.2})",
            if change.is_regression { "regression" } else { "ok" },
            change.name,
            change.threads,
            change.time_ratio,
            change.tolerated_ratio
        ));
    }
    Ok(changes.iter().any(|change| change.is_regression))
}
