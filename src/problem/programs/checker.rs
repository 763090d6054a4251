//! Checkers that are programs, in testlib's protocol and in Kattis's.

use std::io;
use std::sync::Arc;

use super::helper::{CHECK_LIMITS, Helper};
use super::message::{reports_assertion, reports_exception};
use crate::error::InputError;
use crate::input::{Bytes, Source};
use crate::problem::{Answer, Checker, CheckerSpec, Comparison, Mismatch};
use crate::process::{self, Argument, Exit, Limits, Options};

impl CheckerSpec {
    /// Builds the checker.
    ///
    /// # Errors
    ///
    /// If its program cannot be built, or its flags are wrong.
    pub fn build(&self, options: &Options) -> Result<Arc<dyn Checker>, process::Error> {
        self.build_within(options, CHECK_LIMITS)
    }

    /// Like [`build`](Self::build), with other limits for a program on a small test.
    ///
    /// # Errors
    ///
    /// Those of `build`.
    pub fn build_within(
        &self,
        options: &Options,
        limits: Limits,
    ) -> Result<Arc<dyn Checker>, process::Error> {
        let build =
            |command, arguments| Helper::new("checker", command, arguments, options, limits);
        let [input, output, answer] = ["test.in", "test.out", "test.ans"].map(Argument::File);
        Ok(match self {
            Self::Testlib(command) => {
                Arc::new(Testlib(build(command, vec![input, output, answer])?))
            }
            Self::Kattis(command, flags) => {
                let mut arguments = vec![input, answer, Argument::Feedback(KATTIS_MESSAGES)];
                arguments.extend(flags.iter().map(|flag| Argument::Word(flag.into())));
                Arc::new(Kattis(build(command, arguments)?))
            }
            _ => self.built_in().map_err(|it| process::Error::start("the default checker", it))?,
        })
    }
}

/// It is run as `checker INPUT OUTPUT ANSWER`, and gives its reason on standard error.
struct Testlib(Helper);

impl Checker for Testlib {
    fn check(
        &self,
        input: &Bytes<'static>,
        answer: &Answer,
        output: &Answer,
    ) -> Result<Comparison, InputError> {
        let Self(helper) = self;
        let ended =
            helper.run(&[][..].into(), &[input, &output.spooled()?, &plain(answer)?], &|| false)?;
        let (exit, stderr) = (ended.run.exit, &ended.run.stderr);
        let partial =
            || Ok(rejection(format!("only partial points: {}", helper.objection(&ended))));
        let Exit::Status(status) = exit else { return Err(helper.failure(exit, &ended)) };
        match status {
            // testlib's `_pc(n)` exits with n, which may be the status of any other verdict.
            _ if stderr.starts_with(b"partially correct") => partial(),
            0 => Ok(Comparison::default()),
            1 | 2 if reports_exception(stderr) && !reports_assertion(stderr) => {
                Err(helper.failure("uncaught exception", &ended))
            }
            // A wrong answer, a wrong format, too much output, and too little.
            1 | 2 | 4 | 8 => Ok(rejection(helper.objection(&ended))),
            KATTIS_RIGHT | KATTIS_WRONG => {
                let advice = "which belongs to Kattis's protocol: put kattis: before the checker";
                Err(helper.failure(format!("{exit}, {advice}"), &ended))
            }
            // Higher statuses are those of a panic in Rust, and of a shell whose command has failed.
            7 | 16..=100 => partial(),
            _ => Err(helper.failure(exit, &ended)),
        }
    }
}

const KATTIS_RIGHT: i32 = 42;
const KATTIS_WRONG: i32 = 43;
/// The files in which a Kattis checker may give its reason, the most telling first.
const KATTIS_MESSAGES: &[&str] = &["judgemessage.txt", "teammessage.txt", "judgeerror.txt"];

/// It is run as `checker INPUT ANSWER FEEDBACK_FOLDER/ FLAGS... < OUTPUT`.
struct Kattis(Helper);

impl Checker for Kattis {
    fn check(
        &self,
        input: &Bytes<'static>,
        answer: &Answer,
        output: &Answer,
    ) -> Result<Comparison, InputError> {
        let Self(helper) = self;
        let ended = helper.run(&output.spooled()?, &[input, &plain(answer)?], &|| false)?;
        match ended.run.exit {
            Exit::Status(KATTIS_RIGHT) => Ok(Comparison::default()),
            Exit::Status(KATTIS_WRONG) => Ok(rejection(helper.objection(&ended))),
            exit @ Exit::Status(_) => Err(helper.failure(format!("{exit}, not 42 or 43"), &ended)),
            exit => Err(helper.failure(exit, &ended)),
        }
    }
}

/// An answer as a program expects it, which like an input has no byte-order mark and no CRLF.
fn plain(answer: &Answer) -> io::Result<Bytes<'static>> {
    Source::Bytes(answer.spooled()?).into_plain_text()
}

fn rejection(message: String) -> Comparison {
    Mismatch { message: Some(message), ..Mismatch::default() }.into()
}
