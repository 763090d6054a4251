//! The scanner and the splitter against their naive twins, the methods against each other, and the
//! laws of pairing.

mod checks;

use grundy::internal::testing::MAX_WORD_LEN;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

#[test]
fn every_level_reads_every_piece_alike_at_every_alignment() {
    let long_zeros = [MAX_WORD_LEN, MAX_WORD_LEN + 1].map(|len| format!("{:0len$}", 7));
    let mut pieces: Vec<&str> = "0 7 12 999 1000 12345 654321 9999999 10000000 987654321 \
        1000000000 4199999999 4294967295 4294967296 4300000000 9999999999 10000000000 00000000007 \
        000000000007 04294967295 429496729500 x 1,5 -3 2.0 1/ 1: 1\r\n2 1\r2 1\n\r2 1\r\r\n2 1\t2 \
        1\u{a0}2 1\u{3000}2 1\u{2009}2 1\0 1\x1a 1\x0b2"
        .split(' ')
        .collect();
    pieces.extend(long_zeros.iter().map(String::as_str));
    for piece in pieces {
        // At the start, and where the scanner goes from one stretch of text to the next.
        for shift in (0..=2 * 64).chain(2048 - 20..2048 + 5) {
            for filler in ["1 ", "123456789\n", " "] {
                let before = &filler.repeat(shift)[..shift];
                checks::scan(format!("{before} {piece}").as_bytes());
                checks::scan(
                    format!(
                        "{before} {piece} {}",
                        filler.repeat(if shift % 8 == 0 { 2500 } else { 90 })
                    )
                    .as_bytes(),
                );
            }
        }
    }
}

fn text() -> impl Strategy<Value = Vec<u8>> {
    let number = (any::<u32>(), 0..32_u32).prop_map(|(bits, shift)| (bits >> shift).to_string());
    let blank = prop::sample::select(vec![" ", "\n", "\r\n", "\r", "\t", "  "]);
    let unusual = prop::sample::select(vec!["\u{a0}", "\u{3000}", "0", "0000000000", "\0"]);
    let piece = prop_oneof![
        1000 => (number, blank).prop_map(|(number, blank)| (number + blank).into_bytes()),
        6 => unusual.prop_map(Vec::from),
        1 => any::<u8>().prop_map(|byte| vec![byte]),
    ];
    prop::collection::vec(piece, 0..700).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn random_text_reads_as_the_twin_reads_it(text in text()) {
        checks::scan(&text);
    }

    #[test]
    fn small_numbers_split_as_the_twin_splits_them(start: [u8; 2], text in "([1-4][ \n]|[0-3] |\r\n){0,40}") {
        checks::split(&[&start, text.as_bytes()].concat());
    }

    #[test]
    fn the_methods_agree(bytes in prop::collection::vec(prop_oneof![9 => 0..6_u8, 1 => Just(255)], 0..700)) {
        checks::methods(&bytes);
    }

    #[test]
    fn names_pair_in_any_order(names in r"(((in|out|IN|a)/){0,2}(input|output|1|x)[12]?(\.(in|ans|out|txt|gz)){0,2}\n){0,8}") {
        checks::pairing(names.as_bytes());
    }
}
