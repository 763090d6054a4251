//! `grundy explain`: its moves, its pictures, and how it finds a case.

mod common;

use std::fs;
use std::io::Write;
use std::path::Path;

use common::{finish, grundy, run};
use grundy::Nimber;
use grundy::game::{Explanation, Game, Move, RawRules};
use grundy::games::{forest::ForestGame, sharti::ShartiGame};
use grundy::generate::{Outcome, Recipe};
use grundy::internal::MIXED;
use grundy::internal::testing::RawSearch;
use tempfile::tempdir;

fn explained(
    game: &'static dyn Game,
    shape: &str,
    size: u32,
) -> Vec<(Vec<u32>, Nimber, Explanation)> {
    let recipe = Recipe::new(game, shape, size, Outcome::Balanced).unwrap();
    let explain = |index| {
        let mut case = Vec::new();
        let value = recipe.case(1, index, &mut case).unwrap();
        let explanation = game.explain(&case, value).unwrap();
        assert_eq!(explanation.moves.is_some(), value.is_win());
        (case, value, explanation)
    };
    (0..200).map(explain).collect()
}

fn numbers_in(text: &str) -> Vec<u32> {
    text.split(|letter: char| !letter.is_ascii_digit()).filter_map(|it| it.parse().ok()).collect()
}

fn explain_text(text: &str, args: &str) -> String {
    let args = ["explain", "-"].into_iter().chain(args.split_whitespace());
    finish(&mut grundy(Path::new("."), args), text.as_bytes()).expect(0)
}

#[test]
fn a_forests_moves_are_exactly_those_that_win_under_the_raw_rules() {
    for (case, _, explanation) in explained(&ForestGame, MIXED, 10) {
        let (game, mut oracle) = (ForestGame.raw_game(&case).unwrap(), RawSearch::default());
        let wins = |&at: &u32| oracle.value_after(&game, Move([at, 0, 0])) == Some(Nimber::ZERO);
        let winning: Vec<_> = (1..=case[0]).filter(wins).collect();
        let said = explanation.moves.map_or(vec![0], |moves| numbers_in(&moves));
        assert_eq!((said[0] as usize, &said[1..]), (winning.len(), &winning[..]));
        assert_eq!(explanation.sketch.unwrap().image.matches("wins").count(), winning.len());
        let svg = explanation.drawing.unwrap().image.into_document(0.0);
        assert_eq!(svg.matches("piece winning").count(), winning.len());
    }
}

#[test]
fn a_boards_move_wins_under_the_raw_rules_and_its_counts_have_their_parities() {
    let mut played = 0;
    for (case, _, explanation) in explained(&ShartiGame, "crowded", 3) {
        for row in &explanation.parts[1..explanation.parts.len() - 1] {
            assert_eq!(numbers_in(&row[1])[0] % 2 == 1, row[1].ends_with("odd"), "{case:?}");
        }
        let Some((moves, game)) = explanation.moves.zip(ShartiGame.raw_game(&case)) else {
            continue;
        };
        let [side, row, column] = numbers_in(&moves)[..] else { panic!("{moves}") };
        let left = RawSearch::default().value_after(&game, Move([row, column, side]));
        assert_eq!(left, Some(Nimber::ZERO), "{case:?}");
        assert_eq!(explanation.sketch.unwrap().image.matches('[').count() as u32, side * side);
        played += 1;
    }
    assert!(played > 20, "{played}");
}

#[test]
fn the_parts_xor_to_the_value_even_when_most_are_not_listed() {
    for (case, value, Explanation { parts, .. }) in explained(&ForestGame, "groves", 2000) {
        let column = |at: usize| {
            parts[1..parts.len() - 1].iter().map(move |row: &Vec<String>| numbers_in(&row[at])[0])
        };
        assert!(parts.len() < 30);
        assert_eq!((column(1).sum(), column(2).fold(0, |a, b| a ^ b)), (case[0], value.0));
    }
}

#[test]
fn extreme_cases_get_a_short_answer_in_text_and_in_svg() {
    for (game, text, expected) in [
        ("forest", "1 4294967295 0", "4294967295 winning moves"),
        ("forest", "1 0 0", "Bob wins"),
        ("sharti", "0 0 1", "Malek wins"),
        ("sharti", "32 1 4294967295 1 1 32 32", "the value is 48"),
        ("sharti", "4294967295 1 4294967295 1 1 4294967295 4294967295", "the value is 2147483648"),
    ] {
        for args in ["", "--svg -"] {
            let said = explain_text(text, &format!("--game {game} {args}"));
            assert!(said.contains(expected) && said.len() < 200_000, "{said}");
            assert_eq!(said.starts_with("<svg"), !args.is_empty());
        }
    }
}

#[test]
fn a_late_case_is_found_and_a_bad_one_after_it_does_no_harm() {
    let text = format!("200002\n{}3 2\n1 2\n2 3\n2 1\n1 1\n", "2 0\n".repeat(200_000));
    assert!(explain_text(&text, "--case 200001").contains("the value is 3"));
    let args = ["explain", "-", "--case", "200002"];
    let refusal = finish(&mut grundy(Path::new("."), args), text.as_bytes());
    assert!(refusal.stderr.contains("is a loop"), "{refusal:?}");
    refusal.expect(2);
}

#[test]
fn an_input_in_an_archive_is_named_by_its_path() {
    let folder = tempdir().unwrap();
    let mut zip = zip::ZipWriter::new(fs::File::create(folder.path().join("t.zip")).unwrap());
    for (name, text) in [("1.in", "1\n2 0\n"), ("<b>&.in", "1\n2 1\n1 2\n")] {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap();
    let said = run(folder.path(), "explain t.zip/<b>&.in --svg a.svg").expect(0);
    assert!(said.contains("the value is 2"), "{said}");
    let svg = fs::read_to_string(folder.path().join("a.svg")).unwrap();
    assert!(svg.contains("t.zip/&lt;b&gt;&amp;.in"), "{svg}");
    for (args, message) in [
        ("t.zip", "holds several inputs; name one of them, such as t.zip/1.in"),
        ("t.zip/2.in", "there is no input at t.zip/2.in"),
        ("t.zip/1.in --case 2", "there is no case 2, as it holds 1 case"),
        ("t.zip/1.in --svg t.zip", "also an input"),
        ("missing.in", "missing.in: "),
    ] {
        let refusal = run(folder.path(), &format!("explain {args}"));
        assert!(refusal.stderr.contains(message), "{refusal:?}");
        refusal.expect(2);
    }
}

#[test]
fn the_pictures_in_the_docs_are_current() {
    let folder = tempdir().unwrap();
    let forest = "gen forest --shape random --size 22 --grundy 3 --seed 3 -o forest.in";
    run(folder.path(), forest).expect(0);
    fs::write(folder.path().join("board.in"), "12 3 10\n1 1 5 7\n4 5 9 12\n8 2 12 4\n").unwrap();
    for (input, picture) in [("forest.in", "forest.svg"), ("board.in", "sharti.svg")] {
        let drawn = run(folder.path(), &format!("explain {input} --svg -")).expect(0);
        assert_eq!(drawn, fs::read_to_string(Path::new("docs/images").join(picture)).unwrap());
    }
}
