//! Describes an input that is too large to show.

use bytesize::ByteSize;

use crate::error::{Counted, InputError};
use crate::game::text::parse_cases;
use crate::game::{Game, Method};
use crate::games::with_solver;
use crate::input::Name;
use crate::problem::Test;

/// How many cases of a game are described.
const MAX_CASES: usize = 10;
/// How many lines of any other input are shown, and how many bytes of each.
const MAX_LINES: usize = 3;
const MAX_LINE_BYTES: usize = 60;

/// A few lines about a test: the sizes and the value of each case of a game, or else how it starts.
///
/// # Errors
///
/// If memory runs out.
pub fn describe(test: &Test) -> Result<Vec<String>, InputError> {
    test.game.map_or_else(|| Ok(describe_text(test)), |game| describe_cases(game, test))
}

fn describe_cases(game: &'static dyn Game, test: &Test) -> Result<Vec<String>, InputError> {
    let numbers = parse_cases(game, &test.input)?;
    let (mut cases, mut lines) = (game.spec().cases(&numbers), Vec::new());
    for (number, case) in (1..=MAX_CASES).zip(&mut cases) {
        let value = with_solver(game, |solver| solver.solve(case, Method::Fast))?;
        let header = game.spec().header.iter().zip(case).map(|(name, it)| format!("{name} = {it}"));
        let facts: Vec<_> = header.chain(game.describe(case)?).collect();
        lines.push(format!("case {number}: {}, value {value}", facts.join(", ")));
    }
    let more = cases.count() as u64;
    lines.extend((more > 0).then(|| format!("and {}", Counted(more, "more case"))));
    Ok(lines)
}

fn describe_text(test: &Test) -> Vec<String> {
    let lines = || test.input.split_inclusive(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end);
    let (count, words) =
        (Counted(lines().count() as u64, "line"), Counted(test.size() as u64, "word"));
    let size = ByteSize(test.input.len() as u64).display().si();
    let start = lines().take(MAX_LINES).map(|line| {
        let shown = Name::from(line[..line.len().min(MAX_LINE_BYTES)].to_vec());
        format!("{shown}{}", if line.len() > MAX_LINE_BYTES { " [...]" } else { "" })
    });
    [format!("{count}, {words}, {size}; it starts:")].into_iter().chain(start).collect()
}
