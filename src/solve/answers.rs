//! Solves inputs into vectors, with default settings.

use std::path::Path;
use std::sync::LazyLock;
use std::{io, iter, mem, thread};

use crate::engine::{Case, Delivery, Engine, MapCases, Mapped, Options};
use crate::error::{InputError, TestFault};
use crate::game::Game;
use crate::input::{Name, Source};
use crate::support::memory::OutOfMemory;
use crate::support::nimber::Nimber;
use crate::support::workers::Workers;
use crate::testset::TestSet;

/// It keeps its threads from one call to the next.
static ENGINE: LazyLock<Engine> = LazyLock::new(Engine::default);
/// How many inputs' answers may wait for the caller of [`solve_all`].
const MAX_WAITING: usize = 64;

/// The answers to the cases of one input.
#[derive(Clone, Debug)]
pub struct Answers {
    /// The game that the input turned out to be in.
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
    let (mut values, mut answers) = (Gathered::new(), None);
    let sink = |delivery: Delivery<'_, _>| {
        answers = values.add(delivery.into()).transpose()?;
        Ok::<_, InputError>(())
    };
    let source = Ok(Source::Bytes(text.into()));
    ENGINE.run(&MapCases::new(value_of), sink, |feed| feed.push(Name::stdin(), source))?;
    Ok(answers.expect("the last delivery of an input has its end"))
}

/// Solves every case in a file, which may be compressed, on all cores. For a folder or an archive
/// of several inputs, use [`solve_all`].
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
    let (mut values, mut answers) = (Gathered::new(), None);
    ENGINE.for_each_case(&TestSet::new([path.as_ref()]), value_of, |mapped| {
        if answers.is_some() {
            return Err(io::Error::other("it holds more than one input").into());
        }
        answers = values.add(mapped).transpose()?;
        Ok::<_, InputError>(())
    })?;
    answers.ok_or_else(|| TestFault::NoCase.into())
}

/// The answers to each input in files, folders and archives, in order.
///
/// They are solved on all cores, a little ahead of the caller, and dropping the iterator ends that.
/// A path or an archive that cannot be read comes as an input with an error.
///
/// ```
/// let mut lines = Vec::new();
/// for (name, answers) in grundy::solve_all(grundy::TestSet::new(["datasets/sharti"])) {
///     lines.extend(answers?.winners().map(|winner| format!("{name}: {winner}")));
/// }
/// assert_eq!(lines.last().unwrap(), "datasets/sharti/small.in: Hamed");
/// # Ok::<(), grundy::InputError>(())
/// ```
///
/// # Panics
///
/// If the system refuses to start a thread.
pub fn solve_all(tests: TestSet) -> impl Iterator<Item = (Name, Result<Answers, InputError>)> {
    let (sender, receiver) = crossbeam_channel::bounded(MAX_WAITING);
    let solve = move || {
        let engine = Engine::new(Options::new(tests.game_list()), Workers::core_count());
        let mut values = Gathered::new();
        // A send fails once the iterator has been dropped, which ends the run.
        _ = engine.for_each_case(&tests, value_of, |mapped| {
            let name = mapped.input;
            values.add(mapped).map_or(Ok(()), |it| sender.send((name.clone(), it)).map_err(drop))
        });
    };
    let mut solver = Some(thread::spawn(solve));
    iter::from_fn(move || {
        receiver.recv().ok().or_else(|| {
            // A panic over there must not pass for the end of the inputs.
            solver.take()?.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            None
        })
    })
}

fn value_of(case: Case<'_>) -> Option<Nimber> {
    Some(case.value)
}

/// The values of the input at hand so far, unless memory has run out for them.
struct Gathered(Result<Vec<Nimber>, OutOfMemory>);

impl Gathered {
    fn new() -> Self {
        Self(Ok(Vec::new()))
    }

    /// Adds the next values. With an input's last ones, it gives its answers and starts afresh.
    fn add(&mut self, mapped: Mapped<'_, Nimber>) -> Option<Result<Answers, InputError>> {
        if let Ok(values) = &mut self.0 {
            match values.try_reserve(mapped.items.len()) {
                Ok(()) => values.extend(mapped.items),
                Err(error) => self.0 = Err(error.into()),
            }
        }
        let game = mapped.end?;
        let values = mem::replace(self, Self::new()).0;
        Some(game.and_then(|game| Ok(Answers { game, values: values? })))
    }
}
