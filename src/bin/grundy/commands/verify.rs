//! `grundy verify`.

use crate::status::Status;

#[derive(clap::Args)]
pub struct Args {}

impl Args {
    pub fn run(self) -> anyhow::Result<Status> {
        anyhow::bail!("`verify` is not built yet")
    }
}
