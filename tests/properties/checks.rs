//! What must hold for any bytes at all. The fuzz targets and the ordinary tests both call these.

#[path = "naive_scan.rs"]
mod naive_scan;

use std::num::NonZeroUsize;

use grundy::Name;
use grundy::engine::{Engine, Options};
use grundy::game::Rng;
use grundy::game::{CaseCount, Game, Solve};
use grundy::games::GAMES;
use grundy::games::forest::ForestGame;
use grundy::internal::SimdLevel;
use grundy::internal::engine::{Source, Stream};
use grundy::internal::solve::{Format, Records};
use grundy::internal::testing as scan;
use grundy::internal::testing::with_solver;
use grundy::internal::testing::{Layout, Role};
use grundy::{Board, Forest, Method};
use naive_scan::naive_scan;

/// Every vector level reads the text as the naive twin does.
pub fn scan(text: &[u8]) {
    let expected = naive_scan(text);
    for level in SimdLevel::available() {
        let mut numbers = vec![0; scan::capacity(text.len())];
        let found = scan::scan_with(level, text, &mut numbers);
        numbers.truncate(found.numbers);
        let found = (numbers, found.line_ends, found.bad_word.is_none());
        assert_eq!(found, expected, "{level} on \"{}\"", text.escape_ascii());
    }
}

/// The engine gives the same results in blocks of any size, and they are the naive twin's. The
/// first two bytes choose the game and the size.
pub fn split(bytes: &[u8]) {
    let [game, block_bytes, ref text @ ..] = *bytes else { return };
    let game = GAMES[usize::from(game) % GAMES.len()];
    let (values, error) = solve(game, 1 << 20, Source::Bytes(text.into()));
    for source in [Source::Bytes(text.into()), Source::Stream(Stream::new(text))] {
        assert_eq!(
            solve(game, 1 + usize::from(block_bytes), source),
            (values.clone(), error.clone())
        );
    }
    // The twin knows no titles or marks, and nothing of what a first line tells.
    let first_line = text.split(|byte| b"\r\n".contains(byte)).next().unwrap_or_default();
    let (first_numbers, _, is_clean) = naive_scan(first_line);
    if is_clean && !first_numbers.is_empty() {
        let is_counted = game.spec().case_count == CaseCount::Required || first_numbers.len() == 1;
        assert_eq!((values, error.is_none()), naive_solve(game, is_counted, text), "{error:?}");
    }
}

fn solve(
    game: &'static dyn Game,
    block_bytes: usize,
    source: Source<'_, '_>,
) -> (String, Option<String>) {
    let options = Options { block_bytes: block_bytes.try_into().unwrap(), ..Options::new(&[game]) };
    let (engine, mut values) = (Engine::new(options, NonZeroUsize::MIN), Vec::new());
    let records = Records::new(Format::Values, GAMES);
    let outcome = engine.run(
        &records,
        |part| {
            values.extend(part.output);
            part.end.transpose().map(drop)
        },
        |feed| feed.push(Name::stdin(), Ok(source)),
    );
    (String::from_utf8(values).unwrap(), outcome.err().map(|error| error.to_string()))
}

/// The values before the first fault, and whether there was no fault.
fn naive_solve(game: &'static dyn Game, is_counted: bool, text: &[u8]) -> (String, bool) {
    let (spec, (mut numbers, _, is_clean)) = (game.spec(), naive_scan(text));
    let (mut cases_left, mut values) = (is_counted.then(|| numbers.remove(0)), String::new());
    while cases_left != Some(0) && numbers.len() >= spec.header.len() {
        let len = spec.header.len() + spec.item.len() * numbers[spec.item_count_at] as usize;
        let solve = |case| with_solver(game, |solver| solver.solve(case, Method::Editorial).ok());
        let Some(value) = numbers.get(..len).and_then(solve) else { break };
        values += &format!("{value}\n");
        numbers.drain(..len);
        cases_left = cases_left.map(|left| left - 1);
    }
    (values, is_clean && numbers.is_empty() && cases_left.unwrap_or(0) == 0)
}

/// The fast and the editorial methods agree on a board and on forests that are made of the bytes.
pub fn methods(bytes: &[u8]) {
    let [scale, ref bytes @ ..] = *bytes else { return };
    let rectangle = |corners: &[u8; 4]| {
        let [a, b, c, d] = corners.map(|at| u32::from(at) << (scale % 24) | 1);
        [a.min(c), b.min(d), a.max(c) + 1, b.max(d)]
    };
    let rectangles: Vec<_> = bytes.as_chunks().0.iter().map(rectangle).collect();
    Board { side: u32::MAX, longest_move: u32::MAX, rectangles: &rectangles }
        .grundy(Method::Both)
        .unwrap();

    // Each byte hangs a vertex from an earlier one, or starts a tree. The labels are scrambled.
    let mut cases = Vec::new();
    for parents in bytes.split(|&byte| byte == u8::MAX) {
        let vertices = parents.len() as u32 + 1;
        let mut labels: Vec<_> = (1..=vertices).collect();
        Rng::new(scale.into(), 0).shuffle(&mut labels);
        let edge = |(at, &back): (usize, &u8)| {
            Some([labels[at + 1], labels[at.checked_sub(back.into())?]])
        };
        let edges: Vec<_> = parents.iter().enumerate().filter_map(edge).collect();
        cases.extend(Forest { vertices, edges: &edges }.to_case());
    }
    let values = [Method::Fast, Method::Editorial].map(|method| {
        let (cases, mut values) = (ForestGame.spec().cases(&cases), Vec::new());
        with_solver(&ForestGame, |solver| solver.solve_all(cases, method, &mut values)).unwrap();
        values
    });
    assert_eq!(values[0], values[1]);
}

/// Each line is the name of a file. Pairs do not depend on the order of the names, and an input is
/// paired with the answer that would be written for it.
pub fn pairing(bytes: &[u8]) {
    let names: Vec<&[u8]> = bytes.split(|&byte| byte == b'\n').collect();
    let with_role = |role| -> Vec<_> {
        names.iter().filter(|name| Layout::default().claim(name).role == role).collect()
    };
    let (mut inputs, mut answers) = (with_role(Role::Input), with_role(Role::Answer));
    let named_pairs = |inputs: &[&&[u8]], answers: &[&&[u8]]| {
        let name =
            |(input, answer): (usize, usize)| (inputs[input].to_vec(), answers[answer].to_vec());
        let mut pairs: Vec<_> =
            Layout::default().pair(inputs, answers).into_iter().map(name).collect();
        pairs.sort();
        pairs
    };
    let pairs = named_pairs(&inputs, &answers);
    inputs.reverse();
    answers.reverse();
    assert_eq!(named_pairs(&inputs, &answers), pairs);

    for input in inputs {
        let answer = Layout::default().answer_name(input);
        let names = format!("{} and {}", input.escape_ascii(), answer.escape_ascii());
        assert!(!answer.eq_ignore_ascii_case(input), "{names}");
        assert_eq!(Layout::default().pair(&[input], &[&answer]), [(0, 0)], "{names}");
    }
}
