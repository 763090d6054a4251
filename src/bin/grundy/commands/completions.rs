//! `grundy completions`.

use std::io::Write;

use clap_complete::Shell;

use crate::status::Outcome;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  source <(grundy completions bash)")]
pub struct Args {
    /// The shell to complete in
    shell: Shell,
}

impl Args {
    pub fn run(self, mut cli: clap::Command, outcome: &mut Outcome) -> anyhow::Result<()> {
        outcome.allow_closed_pipe();
        // The generator panics when a write fails, so it gets a buffer.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut cli, "grundy", &mut script);
        Ok(std::io::stdout().write_all(&script)?)
    }
}
