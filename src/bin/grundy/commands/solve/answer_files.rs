//! `grundy solve --write-answers`.

use std::io::Write;
use std::path::PathBuf;

use grundy::error::Counted;
use grundy::input::Name;
use grundy::output::{self, Output, Outputs};
use grundy::suite::{AnswerTree, Member, Suite};

use crate::status;

/// Writes each input's answers to a file of its own.
pub struct AnswerFiles {
    tree: AnswerTree,
    force: bool,
    current: State,
    outputs: Outputs,
    written: u64,
}

enum State {
    BetweenInputs,
    Writing(Output),
    /// The input's file has failed, and the error has been given.
    Failed,
}

impl AnswerFiles {
    pub fn new(suite: &Suite, folder: PathBuf, force: bool) -> Result<Self, output::Error> {
        Outputs::check_folder(&folder)?;
        let (tree, outputs) = (AnswerTree::new(suite, folder), Outputs::beside(suite));
        Ok(Self { tree, force, current: State::BetweenInputs, outputs, written: 0 })
    }

    /// Takes the next answers to an input. With its last ones, `is_valid` says whether to keep them.
    pub fn write(
        &mut self,
        input: &Member,
        text: &[u8],
        is_valid: Option<bool>,
    ) -> anyhow::Result<()> {
        let next = if is_valid.is_some() { State::BetweenInputs } else { State::Failed };
        let mut output = match std::mem::replace(&mut self.current, next) {
            _ if is_valid == Some(false) => return Ok(()),
            State::Failed => return Ok(()),
            State::BetweenInputs => self.create(input)?,
            State::Writing(output) => output,
        };
        output.write_all(text)?;
        match is_valid {
            Some(_) => output.commit().map(|()| self.written += 1)?,
            None => self.current = State::Writing(output),
        }
        Ok(())
    }

    pub fn report(self) {
        let (files, folder) =
            (Counted(self.written, "answer file"), Name::from(self.tree.folder()));
        status::print_note(format_args!("wrote {files} under {folder}"));
    }

    fn create(&mut self, input: &Member) -> Result<Output, output::Error> {
        self.outputs.open_answers(&self.tree.path(input), &input.name, self.force)
    }
}
