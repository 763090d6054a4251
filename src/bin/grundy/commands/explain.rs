//! `grundy explain`.

use crate::status::Status;

#[derive(clap::Args)]
pub struct Args {}

impl Args {
    pub fn run(self) -> anyhow::Result<Status> {
        anyhow::bail!("`explain` is not built yet")
    }
}
