//! `grundy completions`.

use std::io::Write;

use clap_complete::Shell;

use crate::status::Status;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  source <(grundy completions bash)")]
pub struct Args {
    /// The shell to complete in
    shell: Shell,
}

impl Args {
    pub fn run(self, mut cli: clap::Command) -> anyhow::Result<Status> {
        // The generator panics when a write fails, so it gets a buffer.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut cli, "grundy", &mut script);
        std::io::stdout().write_all(&script)?;
        Ok(Status::Success)
    }
}
