//! Solves one batch into a vector, with default settings.

use std::io;
use std::path::Path;
use std::sync::LazyLock;

use crate::engine::{Batch, Digest, Engine, Feed, Options, Part};
use crate::error::{InputError, TestFault};
use crate::game::Game;
use crate::input::Source;
use crate::memory::OutOfMemory;
use crate::nimber::Nimber;
use crate::registry::GAMES;
use crate::suite::Suite;
use crate::workers::Workers;

static ENGINE: LazyLock<Engine> =
    LazyLock::new(|| Engine::new(Options::new(GAMES), Workers::all_cores()));

/// The answers to a batch.
#[derive(Clone, Debug)]
pub struct Answers {
    /// The game that the batch turned out to be in.
    pub game: &'static dyn Game,
    /// The value of each case, in order.
    pub values: Vec<Nimber>,
}

impl Answers {
    /// The winner of each case, as the judge expects it.
    pub fn winners(&self) -> impl Iterator<Item = &'static str> {
        self.values.iter().map(|&value| self.game.spec().winner(value))
    }
}

/// Solves every case in the text of an input, on all cores.
///
/// ```
/// use grundy::Nimber;
///
/// let answers = grundy::solve_bytes(b"8 1 8\n4 4 4 4\n8 0 8\n")?;
/// assert_eq!(answers.game.spec().name, "sharti");
/// assert_eq!(answers.values, [Nimber(4), Nimber(0)]);
/// # Ok::<(), grundy::InputError>(())
/// ```
///
/// # Errors
///
/// The input's first error. An [`Engine`] also gives the answers before it.
pub fn solve_bytes(text: &[u8]) -> Result<Answers, InputError> {
    solve(|feed| feed.push((), Ok(Source::Bytes(text.into()))))
}

/// Solves every case in a file, which may be compressed, on all cores. For a folder or an archive
/// of several inputs, feed a [`Suite`] to an [`Engine`].
///
/// ```
/// let answers = grundy::solve_path("datasets/forest/small.in")?;
/// assert_eq!(answers.winners().next(), Some("Alice"));
/// # Ok::<(), grundy::InputError>(())
/// ```
///
/// # Errors
///
/// The file's first error, or the reason that it cannot be read.
pub fn solve_path(path: impl AsRef<Path>) -> Result<Answers, InputError> {
    let mut inputs = 0;
    solve(|feed| {
        Suite::new([path.as_ref()], GAMES).inputs(|_, source| {
            inputs += 1;
            match inputs {
                1 => feed.push((), source),
                _ => Err(io::Error::other("it holds more than one input").into()),
            }
        })
    })
}

fn solve<'env>(
    inputs: impl FnOnce(&mut Feed<'_, '_, 'env, Values, InputError>) -> Result<(), InputError>,
) -> Result<Answers, InputError> {
    let (mut game, mut values) = (None, Vec::new());
    let collect = |part: Part<'_, Values>| {
        values.try_reserve(part.output.len()).map_err(OutOfMemory::from)?;
        values.extend(part.output);
        game = part.end.transpose()?;
        Ok::<_, InputError>(())
    };
    ENGINE.run(&Values, collect, inputs)?;
    Ok(Answers { game: game.ok_or(TestFault::NoCase)?, values })
}

struct Values;

impl Digest for Values {
    type Input = ();
    type Output = Vec<Nimber>;

    fn absorb(&self, (): &(), batch: &Batch<'_>, output: &mut Vec<Nimber>) {
        output.extend_from_slice(batch.values);
    }

    fn weigh(output: &Vec<Nimber>) -> usize {
        size_of_val(&output[..])
    }
}
