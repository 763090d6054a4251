//! Finds one case of one input.

use std::io;
use std::path::Path;

use anyhow::{Context, anyhow, bail};
use grundy::Nimber;
use grundy::engine::{Batch, Digest, Engine, Part};
use grundy::error::Counted;
use grundy::game::Game;
use grundy::input::{Name, Source};
use grundy::suite::Suite;

/// A solved case.
pub struct Found {
    pub name: Name,
    pub game: &'static dyn Game,
    pub case: Vec<u32>,
    pub value: Nimber,
}

/// The archive that `path` leads into, or else `path` itself.
pub fn on_disk(path: &Path) -> &Path {
    path.ancestors().find(|ancestor| ancestor.is_file()).unwrap_or(path)
}

/// Case `number` of the one input at `path`.
pub fn case(
    engine: &Engine,
    games: &[&'static dyn Game],
    path: &Path,
    number: u64,
) -> anyhow::Result<Found> {
    let (asked, is_member) = (Name::from(path), on_disk(path) != path);
    let mut first: Option<(Name, _)> = None;
    Suite::new([on_disk(path)], games).inputs(|member, source| {
        if is_member && member.name != asked {
            // The archive's own error would otherwise pass for a missing member.
            let is_archive = member.name == Name::from(on_disk(path));
            return if is_archive { source.map(drop).context(member.name) } else { Ok(()) };
        }
        if let Some((name, _)) = &first {
            bail!("{asked} holds several inputs; name one of them, such as {name}");
        }
        first = Some((member.name.clone(), pick(engine, member.name, source, number)));
        Ok(())
    })?;
    let (name, found) = first.with_context(|| format!("there is no input at {asked}"))?;
    found.context(name)
}

/// Reads no further than it must, so a bad case after the chosen one does no harm.
fn pick(
    engine: &Engine,
    name: Name,
    source: io::Result<Source<'static, '_>>,
    number: u64,
) -> anyhow::Result<Found> {
    let mut cases = 0;
    // Whatever ends the run early is the sink's error, be it the case or a fault.
    let watch = |part: Part<'_, Pick>| {
        cases += part.work.cases;
        match (part.output, part.end) {
            (Some(found), _) => Err(Ok(found)),
            (None, Some(Err(error))) => Err(Err(error.into())),
            (None, _) => Ok(()),
        }
    };
    let ended = engine.run(&Pick(number), watch, |feed| feed.push(name, source)).err();
    ended.unwrap_or_else(|| {
        Err(anyhow!("there is no case {number}, as it holds {}", Counted(cases, "case")))
    })
}

struct Pick(u64);

impl Digest for Pick {
    type Input = Name;
    type Output = Option<Found>;

    fn absorb(&self, name: &Name, batch: &Batch<'_>, output: &mut Option<Found>) {
        let at = self.0.checked_sub(batch.first_case).and_then(|at| usize::try_from(at).ok());
        if let Some((case, &value)) =
            at.and_then(|at| batch.cases.clone().zip(batch.values).nth(at))
        {
            *output =
                Some(Found { name: name.clone(), game: batch.game, case: case.into(), value });
        }
    }

    fn weigh(_: &Option<Found>) -> usize {
        0
    }
}
