//! Hands runs to launchers, which it starts as they are needed.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::connection::Connection;
use super::scratch::{self, RunFolder};
use super::wire::Request;
use super::{Error, Limits, Program, Run, Verdict, is_interrupted, launcher};

/// A program's input. It is copied to a private file before the clock starts, and the program
/// reads that file, as on most judges.
#[derive(Clone, Copy, Debug)]
pub enum Input<'a> {
    /// These bytes.
    Bytes(&'a [u8]),
    /// The content of this file, which may be hidden from the program.
    File(&'a Path),
}

impl Input<'_> {
    /// Replaces the content of `file`.
    fn write_to(self, mut file: &File) -> io::Result<()> {
        // Writing over the old content is cheaper than freeing it first.
        let len = match self {
            Self::Bytes(bytes) => file.write_all_at(bytes, 0).map(|()| bytes.len() as u64)?,
            Self::File(path) => {
                file.rewind()?;
                io::copy(&mut File::open(path)?, &mut file)?
            }
        };
        if file.metadata()?.len() > len {
            file.set_len(len)?;
        }
        Ok(())
    }
}

/// Runs one program any number of times, from any number of threads.
#[derive(Debug)]
pub struct Runner {
    idle: Mutex<Vec<Connection>>,
    program: Program,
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
        Ok(Self { idle: Mutex::default(), program, limits })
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
    /// If it cannot be started, or on an [`interrupt`](super::interrupt).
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
        if is_interrupted() || is_unwanted() {
            return Err(Error::Stopped);
        }
        let idle = self.idle().pop();
        let mut connection = idle.map_or_else(|| self.connect(), Ok)?;
        let provided_bytes = self.provide(input, &connection).map_err(Error::Launcher)?;
        let mut run = connection.run(Request { limits, provided_bytes }, is_unwanted)?;
        self.collect(&mut run, &connection).map_err(Error::Launcher)?;
        self.idle().push(connection);
        Ok(run)
    }

    fn connect(&self) -> Result<Connection, Error> {
        let folder = RunFolder::create().map_err(Error::Launcher)?;
        Connection::open(folder, &self.program.command, self.program.options.sandbox.as_ref())
    }

    /// Writes the input where the program expects it. Gives the bytes put in the scratch folder.
    fn provide(&self, input: Input<'_>, connection: &Connection) -> io::Result<u64> {
        let Some(name) = &self.program.options.file_io else {
            return input.write_to(&connection.input).map(|()| 0);
        };
        let file = File::create_new(connection.folder.scratch().join(format!("{name}.in")))?;
        input.write_to(&file)?;
        Ok(scratch::size_on_disk(&file.metadata()?))
    }

    /// Takes what is wanted from the scratch folder, and empties it for the next run.
    fn collect(&self, run: &mut Run, connection: &Connection) -> io::Result<()> {
        if let Some(name) = &self.program.options.file_io {
            let path = connection.folder.scratch().join(format!("{name}.out"));
            run.stdout.clear();
            if let Some(file) = scratch::open_written(&path) {
                if file.metadata()?.len() > run.limits.output {
                    run.failure = Some(Verdict::OutputLimit);
                }
                file.take(run.limits.output).read_to_end(&mut run.stdout)?;
            }
        }
        if !connection.is_scratch_empty {
            run.files = connection.folder.scratch_names()?;
            connection.folder.clear_scratch()?;
        }
        Ok(())
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Connection>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
