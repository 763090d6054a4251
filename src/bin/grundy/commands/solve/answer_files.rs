//! `grundy solve --write-answers`.

use std::collections::HashMap;
use std::io::Write;
use std::path::PathBuf;

use anyhow::bail;
use grundy::error::Counted;
use grundy::input::Name;
use grundy::registry::GAMES;
use grundy::suite::{self, AnswerTree, Member};

use crate::output::Output;
use crate::status;

/// Writes each input's answers to a file of its own.
pub struct AnswerFiles {
    tree: AnswerTree,
    force: bool,
    current: State,
    /// The input that each file is for.
    claimed: HashMap<PathBuf, Name>,
    written: u64,
}

enum State {
    BetweenInputs,
    Writing(Output),
    /// The input's file has failed, and the error has been given.
    Failed,
}

impl AnswerFiles {
    pub fn new(tree: AnswerTree, force: bool) -> Self {
        Self { tree, force, current: State::BetweenInputs, claimed: HashMap::new(), written: 0 }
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

    fn create(&mut self, input: &Member) -> anyhow::Result<Output> {
        let path = self.tree.path(input);
        let name = Name::from(&*path);
        if let Some(other) = self.claimed.insert(path.clone(), input.name.clone()) {
            bail!("{name} would hold the answers to both {other} and {}", input.name);
        }
        if suite::holds_cases(&path, GAMES) {
            bail!("{name} is an input, and writing the answers to {} would replace it", input.name);
        }
        Output::create_guarded(&path, self.force)
    }
}
