//! `grundy gen`.

use crate::status::Status;

#[derive(clap::Args)]
pub struct Args {}

impl Args {
    pub fn run(self) -> anyhow::Result<Status> {
        anyhow::bail!("`gen` is not built yet")
    }
}
