//! The built-in checkers, on chosen texts and against plain models.

use std::io::Write;

use grundy::internal::engine::Spool;
use grundy::internal::problem::{Answer, CheckerSpec, Mismatch, parse_command};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

const CHECKERS: [&str; 8] = [
    "tokens",
    "ignore-case",
    "exact",
    "lines",
    "tokens-by-line",
    "float:1e-6",
    "kattis-default",
    "kattis-default:case_sensitive space_change_sensitive",
];

/// A long text is mapped, as it is when a program has printed it.
fn text(bytes: &[u8]) -> Answer {
    let mut spool = Spool::default();
    spool.write_all(bytes).unwrap();
    Answer::Text(spool.finish().unwrap())
}

fn check(checker: &str, answer: impl AsRef<[u8]>, output: impl AsRef<[u8]>) -> Option<Mismatch> {
    let checker = checker.parse::<CheckerSpec>().unwrap().built_in().unwrap();
    let comparison =
        checker.check(&text(b"").to_text(), &text(answer.as_ref()), &text(output.as_ref()));
    comparison.unwrap().mismatches.pop()
}

fn message(checker: &str, answer: impl AsRef<[u8]>, output: impl AsRef<[u8]>) -> String {
    check(checker, answer, output).expect("the output is wrong").message.unwrap()
}

#[test]
fn each_checker_forgives_its_own_differences() {
    // A `+` for each of `CHECKERS` that accepts the output.
    for (answer, output, verdicts) in [
        ("a b\nc\n", "a b\nc\n", "++++++++"),
        ("a b\nc\n", "a b\nc", "++-++++-"),
        ("a b\nc\n", "a b \t\nc\n\n\n", "++-++++-"),
        ("a b\nc\n", "a  b\nc\n", "++--+++-"),
        ("a b\nc\n", "a b\n c\n", "++--+++-"),
        ("a b\nc\n", "a\nb c\n", "++---++-"),
        ("a b\nc\n", "\na b\nc\n", "++---++-"),
        ("a b\nc\n", "a\x0bb\x0cc\n", "++---++-"),
        ("a b\nc\n", "A b\nc\n", "-+----+-"),
        ("a b\nc\n", "ab\nc\n", "--------"),
        ("a b\nc\n", "a b\n", "--------"),
        ("a b\nc\n", "a b\nc\nd\n", "--------"),
        ("a b\nc\n", "a b\nc\n\0", "--------"),
        ("a b\nc\n", "a b\nc\0d\n", "--------"),
        ("a b\nc\n", "a b\r\nc\r\n", "++-++++-"),
        ("a b\r\nc\r\n", "a b\nc\n", "+++++++-"),
        ("a b\r\nc\r\n", "a b\r\nc\r\n", "++++++++"),
        ("\u{feff}a\n", "a\n", "++++++++"),
        ("\u{feff}a\n", "\u{feff}a\n", "++++++++"),
        ("a\n", "\u{feff}a\n", "++-+++--"),
        ("a b\n", "a \u{feff}b\n", "--------"),
        ("é\n", "É\n", "--------"),
        ("1\n", "1.0\n", "-----+--"),
        ("", "", "++++++++"),
        ("\n", "", "++-++++-"),
        ("", " \n", "++-++++-"),
        ("0\n", "", "--------"),
        ("", "0\n", "--------"),
    ] {
        let found = CHECKERS.map(|it| if check(it, answer, output).is_none() { "+" } else { "-" });
        assert_eq!(found.concat(), verdicts, "{answer:?} and {output:?}");
    }
}

#[test]
fn a_number_may_be_off_absolutely_or_relatively() {
    let long_zero = format!("0.{}1", "0".repeat(5000));
    for (answer, right, wrong) in [
        ("0.3", "0.300001 0.299999 .3 +.3 3e-1 3E-1", "0.3000011 -0.3 0,3 0.3f 0.3e nan inf x"),
        ("2000000", "2000002 1999998.0 2e6 02000000.", "2000003 0x1e8480 2_000_000"),
        ("0", &*format!("-0 -0.000001 1e-999 {long_zero}"), "0.000002 - . e0 nan -nan"),
        ("1e308", "1.0000001e308", "-1e308 1e309 inf"),
        ("nan", "nan", "NaN -nan 0"),
        ("inf", "inf", "-inf infinity 1e999 1e308"),
        ("1e999", "1e999", "1e998 inf"),
        ("YES", "YES", "yes 0"),
    ] {
        for (outputs, is_right) in [(right, true), (wrong, false)] {
            for output in outputs.split(' ') {
                let mismatch = check("float:1e-6", answer, output);
                assert_eq!(mismatch.is_none(), is_right, "{answer} and {output}");
            }
        }
    }
    assert!(check("float:0", "1.50", "1.5").is_none());
    assert!(check("float:0", "1", "1.0000000000000003").is_some());
}

#[test]
fn kattis_has_a_flag_for_each_error_and_reads_numbers_as_c_does() {
    for (flags, answer, output, is_right) in [
        ("float_absolute_tolerance 0.5", "100", "100.5", true),
        ("float_absolute_tolerance 0.5", "100", "101", false),
        ("float_relative_tolerance 0.5", "100", "150", true),
        ("float_relative_tolerance 0.5", "100", "49", false),
        ("float_relative_tolerance 0.5", "0", "0.1", false),
        ("float_tolerance 0.5", "0 100", "0.1 150", true),
        ("float_tolerance 0.5 float_relative_tolerance 0", "100", "150", false),
        ("float_tolerance 0", "12 -0.5 1 1", "0x1.8p3 -0X.8 1e 1e+", true),
        ("float_tolerance 0", "0", "0x", false),
        ("float_tolerance 0", "1", "1e0e", false),
        ("float_tolerance 0", "nan Yes", "NaN yES", true),
        ("float_tolerance 0 case_sensitive", "nan", "NaN", false),
    ] {
        let mismatch = check(&format!("kattis-default:{flags}"), answer, output);
        assert_eq!(mismatch.is_none(), is_right, "{flags}: {answer} and {output}");
    }
    for (flags, reason) in [
        ("case_insensitive", "case_insensitive is none of the flags case_sensitive, "),
        ("float_tolerance", "float_tolerance needs a number"),
        ("float_tolerance case_sensitive", "float_tolerance needs a number"),
        ("float_absolute_tolerance -1", "float_absolute_tolerance needs a number"),
        ("float_relative_tolerance nan", "float_relative_tolerance needs a number"),
    ] {
        let spec = CheckerSpec::KattisDefault(flags.split(' ').map(String::from).collect());
        assert!(spec.built_in().err().unwrap().starts_with(reason), "{flags}");
    }
}

#[test]
fn a_message_names_the_line_and_the_word() {
    let cases: [(&str, &[u8], &str); 7] = [
        ("tokens", b"1 2\n3 5\n", "line 2, word 2: expected 4, found 5"),
        ("tokens", b"\n\n1\r\n2 3 5\n", "line 4, word 3: expected 4, found 5"),
        ("tokens", b"1 2\n3", "line 2, word 2: expected 4, found the end of the output"),
        ("tokens", b"1 2\n3 4\n5\n", "line 3, word 1: expected the end of the output, found 5"),
        ("tokens", b"\x1b[2J\xff\0", r"line 1, word 1: expected 1, found \u{1b}[2J\xff\u{0}"),
        ("exact", b"1 2\n3 4 \n", r#"line 2, after word 2: expected the blanks "\n", found " \n""#),
        ("lines", b" 1 2\n3 4\n", r#"line 1: expected the blanks "", found " ""#),
    ];
    for (checker, output, expected) in cases {
        assert_eq!(message(checker, "1 2\n3 4\n", output), expected);
    }
}

#[test]
fn words_and_blanks_of_megabytes_are_compared_whole() {
    let (word, blanks) = ("7".repeat(9 << 20), " ".repeat(9 << 20));
    for checker in CHECKERS {
        let answer = format!("{word}{blanks}{word}0\n");
        assert_eq!(check(checker, &answer, &answer), None);
        let sevens = &word[..20];
        assert_eq!(
            message(checker, &answer, format!("{word}{blanks}{word}1\n")),
            format!("line 1, word 2: expected ...{sevens}0, found ...{sevens}1")
        );
    }
    assert_eq!(check("ignore-case", format!("{word}a"), format!("{blanks}{word}A")), None);
    assert!(check("lines", format!("a{blanks} b"), format!("a{blanks}\tb")).is_some());
    assert!(check("float:1e-6", "7", &word).is_some());
}

#[test]
fn a_wrong_word_is_found_anywhere_in_a_long_output() {
    let lines = 700_000_u64;
    let text = |wrong: u64, blank_period: u64| -> String {
        let blank = |line: u64| if line.is_multiple_of(blank_period) { "\t" } else { " " };
        (1..=lines)
            .map(|it| format!("{it}{}{}\n", blank(it), it + u64::from(it == wrong)))
            .collect()
    };
    let answer = text(0, u64::MAX);
    for blank_period in [1, 5000, u64::MAX] {
        assert_eq!(check("tokens", &answer, text(0, blank_period)), None);
        for line in [1, 513, 315_466, lines] {
            let mismatch = check("tokens", &answer, text(line, blank_period)).unwrap();
            assert_eq!((mismatch.line, mismatch.case), (Some(line), 2 * line));
        }
    }
}

#[test]
fn flags_name_checkers_and_commands() {
    let words = |line: &str| line.split('|').map(Into::into).collect::<Vec<_>>();
    for (value, spec) in [
        ("float:0.01", CheckerSpec::Float(0.01)),
        ("python3 'my check.py'", CheckerSpec::Testlib(words("python3|my check.py"))),
        ("kattis:a/check.cpp -v", CheckerSpec::Kattis(words("a/check.cpp|-v"), vec![])),
    ] {
        assert_eq!(value.parse(), Ok(spec));
    }
    for (value, reason) in [
        ("float", "as in float:1e-6"),
        ("float:-1", "as in float:1e-6"),
        ("float:nan", "as in float:1e-6"),
        ("ignorecase", "tokens, ignore-case, exact"),
        ("kattis:", "empty"),
        ("check 'a", "quote"),
    ] {
        assert!(value.parse::<CheckerSpec>().unwrap_err().contains(reason), "{value}");
    }
    let folder = tempfile::TempDir::with_prefix("it's a folder ").unwrap();
    assert_eq!(parse_command(folder.path().to_str().unwrap()), Ok(vec![folder.path().into()]));
}

/// What a checker compares, worked out in the plainest way.
fn normalised(checker: &str, text: &str) -> String {
    let words = |text: &str| text.split_ascii_whitespace().collect::<Vec<_>>().join(" ");
    let lines = |clean: &dyn Fn(&str) -> String| {
        text.split('\n').map(clean).collect::<Vec<_>>().join("\n").trim_end().to_owned()
    };
    match checker {
        "tokens" | "float:1e-6" => words(text),
        "ignore-case" | "kattis-default" => words(text).to_lowercase(),
        "lines" => lines(&|line| line.trim_end().into()),
        "tokens-by-line" => lines(&words),
        _ => text.into(),
    }
}

proptest! {
    #![proptest_config(Config {
        cases: 1500,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    /// The repeats make texts that have whole blocks in common, and thousands of words.
    #[test]
    fn each_checker_agrees_with_its_plain_model(
        piece in "([ab]{1,3}|b{14,19}| |\t|\n){0,12}",
        repeats in prop_oneof![Just(1_usize), 1..600_usize],
        edits in prop::collection::vec((any::<prop::sample::Index>(), 0..2_usize, "[aA \n\t]?"), 0..3),
    ) {
        let answer = piece.repeat(repeats);
        let mut output = answer.clone();
        for (place, removed, added) in edits {
            let start = place.index(output.len() + 1);
            output.replace_range(start..output.len().min(start + removed), &added);
        }
        for checker in CHECKERS {
            let is_right = normalised(checker, &answer) == normalised(checker, &output);
            prop_assert_eq!(check(checker, &answer, &output).is_none(), is_right, "{}", checker);
        }
    }
}
