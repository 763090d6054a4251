//! Turns a source file, or a folder of them, into a command.

mod cache;
mod compile;
mod depfile;
mod java;
mod language;
mod python;
mod sources;
mod tool;
mod workspace;

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};

pub use cache::Artifact;
pub use language::Language;
pub use sources::{Sources, UNKNOWN_LANGUAGE};

use super::command::Command;
use super::{Error, Options};
use compile::Compilation;
use language::{Compiler, Interpreter, Kind, SANITIZER_OPTIONS};
use tool::{SourceFile, fill};

/// A source that is ready to run.
pub struct Built {
    /// All its paths are absolute, so it can start in any folder.
    pub command: Command,
    /// The executable if there is one, and otherwise the source.
    pub code: PathBuf,
    pub artifact: Option<Artifact>,
}

pub fn build(sources: &Sources, options: &Options) -> Result<Built, Error> {
    let source = SourceFile::read(sources, options)?;
    match &source.language.kind {
        Kind::Compiled(compiler) => compile(source, compiler),
        Kind::Interpreted(interpreter) => prepare_script(source, interpreter),
    }
}

fn compile(source: SourceFile<'_>, compiler: &'static Compiler) -> Result<Built, Error> {
    let artifact = Compilation::new(&source, compiler)?.run()?;
    let artifact = artifact.for_keeping().map_err(Error::Launcher)?;
    let main = compiler.entry.map(|entry| entry(&source.text).main).unwrap_or_default();
    let placeholders = [("{out}", &*artifact.folder), ("{main}", Path::new(&main))];
    let mut command = Command::new(compiler.run.iter().map(|word| fill(word, &placeholders)));
    let is_native = Path::new(&command.program).starts_with(&artifact.folder);
    let code = if is_native {
        command.program.clone().into()
    } else {
        source.find_tool(&command.program)?;
        source.absolute_path
    };
    command.own_files.push(artifact.folder.clone());
    if source.options.sanitize {
        for (variable, ours) in SANITIZER_OPTIONS {
            // Of two settings, the later one counts.
            let theirs = std::env::var(variable).unwrap_or_default();
            command.env.push((variable, format!("{ours}:{theirs}").into()));
        }
    }
    Ok(Built { command, code, artifact: Some(artifact) })
}

/// Checks a script's syntax, so that a mistake in it is one error and not a verdict on every test.
fn prepare_script(source: SourceFile<'_>, interpreter: &Interpreter) -> Result<Built, Error> {
    let requested = (interpreter.requested)(&source.text);
    let tool = requested.unwrap_or_else(|| vec![source.language.tool.into()]);
    source.find_tool(tool[0].as_ref())?;
    let command_for = |args: &[&str], path: &Path| {
        let args = args.iter().map(|word| fill(word, &[("{source}", path)]));
        Command::new(tool.iter().map(OsString::from).chain(args))
    };
    let run = source.ask_tool(command_for(interpreter.check, &source.argument()))?;
    if run.failure.is_some() {
        return Err(source.build_error(run.stderr));
    }
    let mut command = command_for(interpreter.run, &source.absolute_path);
    let printed = OsString::from_vec(run.stdout);
    if Path::new(&printed).is_file() {
        command.program = printed;
    }
    command.own_files.extend(source.own_files());
    Ok(Built { command, code: source.absolute_path, artifact: None })
}
