//! `grundy judge`.

use crate::status::Status;

#[derive(clap::Args)]
pub struct Args {}

impl Args {
    pub fn run(self) -> anyhow::Result<Status> {
        anyhow::bail!("`judge` is not built yet")
    }
}
