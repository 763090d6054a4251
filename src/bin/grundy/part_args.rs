//! The flags that name a problem's parts.

use std::cell::OnceCell;
use std::path::PathBuf;

use grundy::TestSet;
use grundy::internal::batch::Batch;
use grundy::internal::problem::{CheckerSpec, CommandLine, ValidatorSpec, parse_command};

#[derive(clap::Args)]
pub struct ReferenceArg {
    /// A program that reads an input and prints its answer: a source file, or a quoted command
    #[arg(long, value_name = "PROGRAM", value_parser = program)]
    reference: Option<ProgramArg>,
}

#[derive(clap::Args)]
pub struct CheckerArg {
    /// tokens, ignore-case, exact, float:1e-6, a testlib PROGRAM, or kattis:PROGRAM [default: tokens]
    #[arg(long, value_name = "CHECKER", value_parser = checker)]
    checker: Option<Typed<CheckerSpec>>,
}

#[derive(clap::Args)]
pub struct ValidatorArgs {
    /// A program that reads an input, and exits with 0 or 42 if it is legal; may be repeated
    #[arg(long = "validator", value_name = "PROGRAM", value_parser = program)]
    validators: Vec<ProgramArg>,
}

#[derive(clap::Args)]
pub struct GeneratorArgs {
    /// A program that prints an input; its seed takes the place of {seed}, or else comes last; may be repeated
    #[arg(long = "generator", value_name = "PROGRAM", value_parser = program)]
    generators: Vec<ProgramArg>,
}

/// A flag's value, with the text that it was read from.
#[derive(Clone)]
struct Typed<T>(T, String);

type ProgramArg = Typed<CommandLine>;

fn program(text: &str) -> Result<ProgramArg, String> {
    Ok(Typed(parse_command(text)?, text.into()))
}

fn checker(text: &str) -> Result<Typed<CheckerSpec>, String> {
    Ok(Typed(text.parse()?, text.into()))
}

impl ReferenceArg {
    pub fn command(&self) -> Option<CommandLine> {
        self.reference.clone().map(|program| program.0)
    }

    /// The flag as it was given, to be given again.
    pub fn flag(&self) -> Option<String> {
        self.reference.as_ref().map(|Typed(_, text)| format!("--reference={text}"))
    }
}

impl CheckerArg {
    pub fn spec(&self) -> Option<CheckerSpec> {
        self.checker.clone().map(|checker| checker.0)
    }

    /// The flag as it was given, to be given again.
    pub fn flag(&self) -> Option<String> {
        self.checker.as_ref().map(|Typed(_, text)| format!("--checker={text}"))
    }
}

impl GeneratorArgs {
    pub fn commands(&self) -> Vec<CommandLine> {
        self.generators.iter().map(|program| program.0.clone()).collect()
    }
}

impl ValidatorArgs {
    pub fn specs(&self) -> Vec<ValidatorSpec> {
        let spec = |Typed(command, _): &ProgramArg| match &command[..] {
            [file] if file.as_encoded_bytes().ends_with(b".ctd") => {
                ValidatorSpec::Checktestdata(file.into())
            }
            _ => ValidatorSpec::Program(command.clone()),
        };
        self.validators.iter().map(spec).collect()
    }
}

/// The files that no program may read. A set's are listed only once, and only if a program runs.
pub struct Hidden<'a> {
    set: &'a TestSet,
    of_set: OnceCell<Vec<PathBuf>>,
}

impl<'a> Hidden<'a> {
    pub fn new(set: &'a TestSet) -> Self {
        Self { set, of_set: OnceCell::new() }
    }

    /// Those to hide while the tests of `batch` are worked on.
    pub fn during(&self, batch: &Batch) -> Vec<PathBuf> {
        [&self.of_set.get_or_init(|| self.set.paths_to_hide())[..], &batch.paths_to_hide()].concat()
    }
}
