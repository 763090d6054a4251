//! The engine's results depend on an input's bytes alone, and every fault is named and placed.

use std::io::{self, Read};
use std::time::Duration;

use grundy::engine::{Engine, Options};
use grundy::game::Game;
use grundy::game::Rng;
use grundy::games;
use grundy::games::GAMES;
use grundy::generate::{Outcome, Recipe};
use grundy::internal::MIXED;
use grundy::internal::engine::{Collector, SolvedCases};
use grundy::internal::engine::{Source, Stream};
use grundy::internal::generate::file_text;

/// The values before the first error, and that error.
type Results = (Vec<u32>, Option<String>);

/// Collects values, and dawdles over the first cases so that later ones overtake them.
struct Values {
    dawdles: bool,
}

impl Collector for Values {
    type Input = ();
    type Output = Vec<(u64, u32)>;

    fn add(&self, (): &(), batch: &SolvedCases<'_>, output: &mut Self::Output) {
        if self.dawdles && batch.first_case <= 3 {
            std::thread::sleep(Duration::from_millis(2));
        }
        assert_eq!(batch.cases.clone().count(), batch.values.len());
        output.extend((batch.first_case..).zip(batch.values.iter().map(|value| value.0)));
    }

    fn bytes_held(output: &Self::Output) -> usize {
        size_of_val(&output[..])
    }
}

/// Gives a few bytes at a time, as a slow pipe does.
struct Trickle<'a>(&'a [u8], Rng);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = buffer.len().min(self.1.magnitude(1, 500) as usize);
        self.0.read(&mut buffer[..len])
    }
}

fn engine(games: &[&'static dyn Game], threads: usize, block_bytes: usize) -> Engine {
    let options = Options { block_bytes: block_bytes.try_into().unwrap(), ..Options::new(games) };
    Engine::new(options, threads.try_into().unwrap())
}

fn solve(engine: &Engine, source: Source<'_, '_>, dawdles: bool) -> Results {
    let (mut values, mut ends) = (Vec::new(), Vec::new());
    let collector = Values { dawdles };
    let outcome = engine.run(
        &collector,
        |part| {
            assert!(ends.is_empty(), "a part came after the end");
            for (case, value) in part.output {
                values.push(value);
                assert_eq!(case, values.len() as u64);
            }
            ends.extend(part.end.map(|end| end.err().map(|error| error.to_string())));
            Ok::<_, ()>(())
        },
        |feed| feed.push((), Ok(source)),
    );
    assert_eq!((outcome, ends.len()), (Ok(()), 1));
    (values, ends.remove(0))
}

/// One engine for each way of cutting up the work.
struct Engines(Vec<Engine>);

impl Engines {
    fn new(games: &[&'static dyn Game], block_sizes: &[usize]) -> Self {
        let ways = block_sizes.iter().flat_map(|&bytes| [1, 2, 7].map(|threads| (threads, bytes)));
        Self(ways.map(|(threads, bytes)| engine(games, threads, bytes)).collect())
    }

    /// The results, after checking that they are the same in every way.
    #[track_caller]
    fn solve(&self, text: &[u8], dawdles: bool) -> Results {
        let expected = solve(&self.0[0], Source::Bytes(text.into()), false);
        for engine in &self.0 {
            let trickle = || Trickle(text, Rng::new(1, 0));
            let sources = [
                Source::Bytes(text.into()),
                Source::Stream(Stream::new(trickle())),
                Source::Stream(Stream::live(trickle(), || true)),
            ];
            for source in sources {
                let text = text[..text.len().min(2000)].escape_ascii();
                assert_eq!(
                    solve(engine, source, dawdles),
                    expected,
                    "{:?}: {text}",
                    engine.options()
                );
            }
        }
        expected
    }
}

fn batch(game: &'static dyn Game, cases: u64, size: u32, seed: u64) -> (Vec<u8>, Vec<u32>) {
    let (mut rng, mut numbers) = (Rng::new(seed, 0), Vec::new());
    let mut case = |index| {
        let recipe = Recipe::new(game, MIXED, rng.magnitude(1, size), Outcome::Natural).unwrap();
        recipe.case(seed, index, &mut numbers).unwrap().0
    };
    let values = (0..cases).map(&mut case).collect();
    (file_text(game.spec(), &numbers).unwrap(), values)
}

#[test]
fn values_are_the_same_however_the_work_is_cut_up() {
    let engines = Engines::new(GAMES, &[1 << 18, 1, 7, 64, 1000]);
    for &game in GAMES {
        let (text, values) = batch(game, 25, 150, 1);
        let text = String::from_utf8(text).unwrap();
        let forms = [
            text.replace('\n', "\r\n"),
            text.replace('\n', "\r").replace(' ', "\u{3000}"),
            format!("Input 1\n# 2\n\n{}\x1a\0\0", text.replace(' ', "\u{a0}00")),
            text,
        ];
        for form in forms {
            assert_eq!(engines.solve(form.as_bytes(), true), (values.clone(), None));
        }
    }
}

#[test]
fn the_first_error_is_the_same_however_the_work_is_cut_up() {
    let (engines, mut rng) = (Engines::new(GAMES, &[1 << 18, 5, 100]), Rng::new(2, 0));
    let mut errors = 0;
    for round in 0..120 {
        let (mut text, _) = batch(GAMES[round % GAMES.len()], 8, 12, round as u64);
        for _ in 0..2 {
            let at = rng.below(text.len() as u32) as usize;
            let cut = at..text.len().min(at + rng.below(3) as usize);
            let long = "0".repeat(300);
            let damage = ["", "", " ", "0", "\r\n", "x", ",", "\0", "9999999999", "\u{a0}", &long];
            text.splice(cut, rng.pick(&damage).bytes());
        }
        errors += usize::from(engines.solve(&text, round % 10 == 0).1.is_some());
    }
    assert!(errors > 80);
}

#[test]
fn a_missing_number_is_traced_far_into_a_stream() {
    let good = "3 2\n1 2\n2 3\n".repeat(20_000);
    let text = format!("20003\n{good}3 2\n1 2\n2\n3 2\n1 2\n1 3\n2 1\n1 2\n");
    let (values, error) = Engines::new(GAMES, &[1 << 18, 999]).solve(text.as_bytes(), false);
    assert_eq!(values.len(), 20_002);
    assert!(error.unwrap().contains("line 60004 holds 1 number instead of 2"));
}

#[test]
fn every_fault_is_named_and_placed() {
    // The input, how many cases are answered first, and the error.
    let faults = [
        ("", 0, "there is no case in it"),
        (" \r\n\t\n", 0, "there is no case in it"),
        ("Input\n", 0, "there is no case in it"),
        ("3\n", 0, "line 2, case 1: the input is cut short: expected 3 cases, found 0"),
        ("2\n1 0\n", 1, "line 2, case 2: the input is cut short: expected 2 cases, found 1"),
        (
            "2\n1 0\n3",
            1,
            "line 3, case 2: the input is cut short: expected the header \"n m\", found 1 number",
        ),
        ("1\n3 2\n1 2\n2", 0, "line 4, case 1: the input is cut short: expected 2 edges, found 1"),
        (
            "1\n5 40000000\n",
            0,
            "line 2, case 1: the input is cut short: expected 40000000 edges, found 0",
        ),
        ("40 1 2\n1 1 12 3...", 0, "line 2, case 1: the input is cut short: found \"3...\""),
        ("40 2 2\n1 1 12 3\n...\n", 0, "line 3, case 1: the input is cut short: found \"...\""),
        ("1\n1 0\n\n2 0\n", 1, "line 4: the input declares 1 case, but extra data starts here"),
        ("1\n2 0 2\n2 0 2\n", 1, "line 3: the input declares 1 case, but extra data starts here"),
        ("1\n1,500 0\n", 0, "line 2, case 1: found \"1,500\", which could be one number or two"),
        (
            "1\n2 1\n1;2\n",
            0,
            "line 3, case 1: expected a whole number from 0 up, in plain digits, found \"1;2\"",
        ),
        (
            "1\r2 1\r-3 1\r",
            0,
            "line 3, case 1: expected a whole number from 0 up, in plain digits, found \"-3\"",
        ),
        (
            "1\r\n2 1\r\n1 2.0",
            0,
            "line 3, case 1: expected a whole number from 0 up, in plain digits, found \"2.0\"",
        ),
        (
            "1e9 1 1\n",
            0,
            "line 1, case 1: expected a whole number from 0 up, in plain digits, found \"1e9\"",
        ),
        (
            "2\n1 0\nx 0\n",
            1,
            "line 3, case 2: expected a whole number from 0 up, in plain digits, found \"x\"",
        ),
        ("\x7fELF\x02\x01", 0, "line 1, case 1: expected a number, found binary data (byte 0x7f)"),
        (
            "2\n1 0\n\0\n1 0\n",
            1,
            "line 3, case 2: expected a number, found binary data (byte 0x00)",
        ),
        (
            "2\n1 0\n4294967297 0\n",
            1,
            "line 3, case 2: 4294967297 is too large: the limit is 4294967295",
        ),
        (
            "1\n2 1\n1 1000000000000000000000002\n",
            0,
            "line 3, case 1: 1000000000000000000000002 is too large",
        ),
        (
            "1\n9 50000001\n1 2",
            0,
            "line 2, case 1: m = 50000001 is past the limit of 50000000 edges a case",
        ),
        (
            "9 4294967295 1\n",
            0,
            "line 1, case 1: m = 4294967295 is past the limit of 50000000 rectangles",
        ),
        (
            "1\n3 1\n0 1\n",
            0,
            "line 3, case 1: edge 0 1 has vertex 0, but labels start at 1 and go to n = 3",
        ),
        (
            "1\n3 1\n1 4\n",
            0,
            "line 3, case 1: edge 1 4 has vertex 4, outside the range from 1 to n = 3",
        ),
        ("2\n1 0\n3 1\n2 2\n", 1, "line 4, case 2: edge 2 2 is a loop"),
        ("1\n3 2\n1 2\n2 1\n", 0, "line 4, case 1: edge 2 1 is a repeated edge"),
        ("1\n4000000000 3\n1 2\n2 9\n9 1\n", 0, "line 5, case 1: edge 9 1 closes a cycle"),
        (
            "1\n3 3\n1 2\n2 3\n3 1\n",
            0,
            "line 5, case 1: edge 3 1 closes a cycle; m = 3 is too many edges",
        ),
        ("5 1 1\n3 1 2 2\n", 0, "line 2, case 1: rectangle 3 1 2 2 has a > c"),
        ("5 1 1\n1 3 2 2\n", 0, "line 2, case 1: rectangle 1 3 2 2 has b > d"),
        ("5 1 1\n0 1 2 2\n", 0, "line 2, case 1: rectangle 0 1 2 2 has coordinate 0"),
        (
            "5 1 1\n1 1 2 6\n",
            0,
            "line 2, case 1: rectangle 1 1 2 6 has coordinate 6, outside the range",
        ),
        ("5 0 1\n5 1 0\n1 1 2 2\n", 1, "line 2, case 2: k = 0, but k must be at least 1"),
        (
            "5 2 1\n1 1 2\n2 2 3 3\n",
            0,
            "line 3, case 1: the input is cut short: expected 2 rectangles, found 1 (line 2 holds 3 numbers instead of 4",
        ),
        (
            "2\n3 2\n1\n2 3\n3 0\n",
            0,
            "line 4, case 1: edge 3 3 is a loop (line 3 holds 1 number instead of 2",
        ),
        (
            "1 3 2 1 2 2 3\n",
            0,
            "line 1: cannot tell the game: no game starts with such a line, of 7 numbers",
        ),
    ];
    let engines = Engines::new(GAMES, &[1 << 18, 3]);
    let mut wrong = Vec::new();
    for (text, answered, expected) in faults {
        let (values, error) = engines.solve(text.as_bytes(), false);
        if values.len() != answered
            || !error.as_ref().is_some_and(|error| error.starts_with(expected))
        {
            wrong.push((text, values, error));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn cases_beyond_the_statement_are_solved_where_the_game_is_defined() {
    let forest = Engines::new(&[games::find("UOJ266").unwrap()], &[1 << 18, 3]);
    let text = b"4 4000000000 0 0 0 4294967295 1 4294967295 7 3 2 1 2 2 3";
    assert_eq!(forest.solve(text, false), (vec![0, 0, 2 ^ 1, 3], None));
    assert_eq!(forest.solve(b"0\n", false), (vec![], None));
    let any = Engines::new(GAMES, &[1 << 18, 3]);
    assert_eq!(any.solve(b"2\n4 0 1\n4 1 99\n4 4 4 4\n", false), (vec![0, 4], None));
}

#[test]
fn a_missing_count_of_cases_is_pointed_out() {
    let forest = Engines::new(&[games::find("forest").unwrap()], &[1 << 18, 1]);
    let (_, error) = forest.solve(b"3 2\n1 2\n2 3\n", false);
    assert!(error.unwrap().contains("(line 1 holds 2 numbers instead of 1,"));
}

#[test]
fn an_endless_word_is_refused_at_once() {
    let endless = Stream::new(b"1\n2 1\n".chain(io::repeat(b'7')));
    let (_, error) = solve(&engine(GAMES, 2, 1 << 18), Source::Stream(endless), false);
    assert!(error.unwrap().starts_with("line 3, case 1: 7777"));
}

#[test]
fn a_file_that_ends_with_its_last_page_is_read_to_its_last_byte() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for len in [1 << 17, (1 << 18) + 4096, 1 << 20] {
        std::fs::write(&file, format!("1\n3 2\n1 2\n{}2 3", " ".repeat(len - 13))).unwrap();
        assert_eq!(grundy::solve_path(&file).unwrap().values, [grundy::Nimber(3)]);
    }
}

#[test]
#[cfg(unix)]
fn a_file_cut_within_its_last_page_gives_no_answer() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let text = format!("1\n30 2\n1 2\n{}2 30", " ".repeat(200_000));
    std::fs::write(&file, &text).unwrap();
    let source = Source::open(file.path()).unwrap();
    file.as_file().set_len(text.len() as u64 - 1).unwrap();
    let (values, error) = solve(&engine(GAMES, 1, 1 << 18), source, false);
    assert_eq!(
        (values, error.unwrap()),
        (vec![], "the file was truncated while it was being read".into())
    );
}
