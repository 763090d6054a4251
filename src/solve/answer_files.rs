//! Writes the answers to each input into a file of its own.

use std::io::{self, Write};
use std::path::PathBuf;

use crate::output::{self, Output, Outputs};
use crate::testset::{AnswerTree, TestFile, TestSet};

/// Why an answer file was not written.
#[derive(Debug, thiserror::Error)]
pub enum AnswerFileError {
    /// It could not be opened or put in place, or must not be.
    #[error(transparent)]
    Output(#[from] output::Error),
    /// A write failed.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Writes each input's answers to a file of its own.
#[derive(Debug)]
pub struct AnswerFiles {
    tree: AnswerTree,
    force: bool,
    current: State,
    outputs: Outputs,
    written: u64,
}

#[derive(Debug)]
enum State {
    BetweenInputs,
    Writing(Output),
    /// The input's file has failed, and the error has been given.
    Failed,
}

impl AnswerFiles {
    /// Answer files in a tree under `folder`. With `force`, they replace those that differ.
    ///
    /// # Errors
    ///
    /// If the folder would be named like an archive.
    pub fn new(suite: &TestSet, folder: PathBuf, force: bool) -> Result<Self, output::Error> {
        Outputs::check_folder(&folder)?;
        let (tree, outputs) = (AnswerTree::new(suite, folder), Outputs::protecting(suite));
        Ok(Self { tree, force, current: State::BetweenInputs, outputs, written: 0 })
    }

    /// Takes the next answers to an input. With its last ones, `is_valid` says whether to keep them.
    ///
    /// # Errors
    ///
    /// If the input's file is not written. Other inputs' files may still be.
    pub fn write(
        &mut self,
        input: &TestFile,
        text: &[u8],
        is_valid: Option<bool>,
    ) -> Result<(), AnswerFileError> {
        let next = if is_valid.is_some() { State::BetweenInputs } else { State::Failed };
        let mut output = match std::mem::replace(&mut self.current, next) {
            _ if is_valid == Some(false) => return Ok(()),
            State::Failed => return Ok(()),
            State::BetweenInputs => {
                let (path, name) = (self.tree.path(input), &input.name);
                if is_valid.is_some() {
                    self.outputs.write_answers(&path, name, self.force, text)?;
                    self.written += 1;
                    return Ok(());
                }
                self.outputs.open_answers(&path, name, self.force)?
            }
            State::Writing(output) => output,
        };
        output.write_all(text)?;
        match is_valid {
            Some(_) => output.commit().map(|()| self.written += 1)?,
            None => self.current = State::Writing(output),
        }
        Ok(())
    }

    /// How many files hold the right answers now.
    pub fn written(&self) -> u64 {
        self.written
    }
}
