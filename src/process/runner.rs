//! Hands runs to launchers, which it starts as they are needed.

use std::io::{self, Read, Write};
use std::path::Path;

use super::connection::Connection;
use super::handed_file::HandedFile;
use super::idle::IdleLaunchers;
use super::scratch::{self, RunFolder};
use super::wire::Request;
use super::{Argument, Captured, Error, Job, Limits, Program, Run, Verdict};
use super::{is_interrupted, launcher};
use crate::input::{Bytes, Spool};

/// How much of a feedback file is read.
const MAX_FEEDBACK_LEN: u64 = 4 << 10;

/// A program's input. It is copied to a private file before the clock starts, and the program
/// reads that file, as on most judges.
#[derive(Clone, Copy, Debug)]
pub enum Input<'a> {
    /// These bytes.
    Bytes(&'a [u8]),
    /// The content of this file, which may be hidden from the program.
    File(&'a Path),
}

/// Runs one program any number of times, from any number of threads.
#[derive(Debug)]
pub struct Runner {
    idle: IdleLaunchers,
    program: Program,
    arguments: Vec<Argument>,
    limits: Limits,
}

impl Runner {
    /// A runner that has started nothing yet.
    ///
    /// # Errors
    ///
    /// If no binary has been named as the launcher.
    pub fn new(program: Program, limits: Limits) -> Result<Self, Error> {
        launcher::binary()?;
        Ok(Self { idle: IdleLaunchers::new(), program, arguments: Vec::new(), limits })
    }

    /// The same runner, which passes these arguments after the program's own.
    pub(crate) fn with_arguments(self, arguments: Vec<Argument>) -> Self {
        Self { idle: IdleLaunchers::new(), arguments, ..self }
    }

    /// The program that it runs.
    pub fn program(&self) -> &Program {
        &self.program
    }

    /// The limits of each run.
    pub fn limits(&self) -> Limits {
        self.limits
    }

    /// Runs the program to its end, or until it exceeds a limit.
    ///
    /// # Errors
    ///
    /// If it cannot be started, or is interrupted.
    pub fn run(&self, input: Input<'_>) -> Result<Run, Error> {
        self.run_within(self.limits, input, &|| false)
    }

    /// Like [`run`](Self::run), but under other limits, and it ends the program soon after
    /// `is_unwanted` turns true.
    ///
    /// # Errors
    ///
    /// Those of `run`, and [`Error::Stopped`] for an unwanted run.
    pub fn run_within(
        &self,
        limits: Limits,
        input: Input<'_>,
        is_unwanted: &dyn Fn() -> bool,
    ) -> Result<Run, Error> {
        let write_input = |file: &HandedFile| match input {
            Input::Bytes(bytes) => file.fill(&bytes.into()),
            Input::File(path) => file.fill_from(path),
        };
        let mut stdout = Vec::new();
        let mut connection = self.connect(is_unwanted)?;
        let request = Request { limits, provided_bytes: 0, seed: None };
        let run = self.launch(&mut connection, request, write_input, &mut stdout, is_unwanted)?;
        let run = self.finish(run, connection).map_err(Error::Launcher)?;
        Ok(Run { stdout, ..run })
    }

    /// Like [`run_within`](Self::run_within), in flat memory however long the input and the output are.
    pub(crate) fn capture(
        &self,
        job: Job<'_>,
        is_unwanted: &dyn Fn() -> bool,
    ) -> Result<Captured, Error> {
        let mut connection = self.connect(is_unwanted)?;
        let files = self.hand_files(job.files, &connection.folder).map_err(Error::Launcher)?;
        let (write_input, mut stdout) =
            (|file: &HandedFile| file.fill(job.stdin), Spool::default());
        let request = Request { limits: job.limits, provided_bytes: 0, seed: job.seed };
        let run = self.launch(&mut connection, request, write_input, &mut stdout, is_unwanted)?;
        let finish = || {
            files.iter().chain([&connection.input]).try_for_each(HandedFile::release)?;
            let feedback = self.read_feedback(&connection.folder)?;
            Ok(Captured { run: self.finish(run, connection)?, stdout: stdout.finish()?, feedback })
        };
        finish().map_err(Error::Launcher)
    }

    /// An idle launcher, or else a new one.
    fn connect(&self, is_unwanted: &dyn Fn() -> bool) -> Result<Connection, Error> {
        if is_interrupted() || is_unwanted() {
            return Err(Error::Stopped);
        }
        if let Some(connection) = self.idle.take() {
            return Ok(connection);
        }
        let folder = RunFolder::create().map_err(Error::Launcher)?;
        let mut command = self.program.command.clone();
        command.args.extend(self.arguments.iter().map(|argument| argument.resolve(&folder)));
        Connection::open(folder, &command, self.program.options.sandbox.as_ref())
    }

    /// Fills the file of each [`Argument::File`].
    fn hand_files(
        &self,
        contents: &[&Bytes<'_>],
        folder: &RunFolder,
    ) -> io::Result<Vec<HandedFile>> {
        let files = self.arguments.iter().filter(|it| matches!(it, Argument::File(_)));
        let fill = |(argument, content): (&Argument, &&Bytes<'_>)| {
            let file = HandedFile::create(argument.resolve(folder).as_ref())?;
            file.fill(content).map(|()| file)
        };
        files.zip(contents).map(fill).collect()
    }

    /// Runs the program once, on its standard streams or on its two files.
    fn launch(
        &self,
        connection: &mut Connection,
        mut request: Request,
        write_input: impl FnOnce(&HandedFile) -> io::Result<()>,
        output: &mut dyn Write,
        is_unwanted: &dyn Fn() -> bool,
    ) -> Result<Run, Error> {
        let (files, scratch) = (self.program.options.file_io.as_ref(), connection.folder.scratch());
        let provide = || match files.and_then(|it| it.input.as_ref()) {
            None => write_input(&connection.input).map(|()| 0),
            Some(name) => {
                let file = HandedFile::create(&scratch.join(name))?;
                write_input(&file)?;
                file.size_on_disk()
            }
        };
        request.provided_bytes = provide().map_err(Error::Launcher)?;
        let Some(name) = files.and_then(|it| it.output.as_ref()) else {
            return connection.run_into(request, output, is_unwanted);
        };
        let mut run = connection.run_into(request, &mut io::sink(), is_unwanted)?;
        if let Some(file) = scratch::open_written(&scratch.join(name)) {
            if file.metadata().map_err(Error::Launcher)?.len() > request.limits.output {
                run.failure = Some(Verdict::OutputLimit);
            }
            io::copy(&mut file.take(request.limits.output), output).map_err(Error::Launcher)?;
        }
        Ok(run)
    }

    fn read_feedback(&self, folder: &RunFolder) -> io::Result<Vec<u8>> {
        let mut feedback = Vec::new();
        for argument in &self.arguments {
            let Argument::Feedback(names) = argument else { continue };
            for file in
                names.iter().filter_map(|it| scratch::open_written(&folder.scratch().join(it)))
            {
                if file.take(MAX_FEEDBACK_LEN).read_to_end(&mut feedback)? > 0 {
                    break;
                }
            }
        }
        Ok(feedback)
    }

    /// Notes what the run has left in the scratch folder, empties that, and keeps the launcher.
    fn finish(&self, mut run: Run, connection: Connection) -> io::Result<Run> {
        if !connection.is_scratch_empty {
            run.files = connection.folder.scratch_names()?;
            connection.folder.clear_scratch()?;
        }
        self.idle.keep(connection);
        Ok(run)
    }
}
