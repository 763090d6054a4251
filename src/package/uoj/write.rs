//! Writes UOJ's packages.

use super::SETTINGS;
use crate::package::description::{Description, FULL_POINTS, output_mebibytes};
use crate::package::source_code::SourceCode;
use crate::package::{standard_checkers, subtask_limits};
use crate::problem::CheckerSpec;
use crate::testset::{NewTest, SetWriter, SideFile, TestNames};

/// What the names of the tests start with.
const STEM: &str = "data";
const DEFAULT_OUTPUT_MEBIBYTES: u64 = 64;

struct Writer {
    problem: Description,
    /// The name of the judge's own checker, unless the package has one.
    checker: Option<&'static str>,
    files: Vec<SideFile>,
    notes: Vec<String>,
    /// The number of the last test of each subtask so far.
    ends: Vec<u64>,
    tests: u64,
    samples: u64,
    longest_answer: u64,
}

/// The writer of a package for UOJ.
///
/// # Errors
///
/// Why UOJ cannot have the problem's checker.
pub fn uoj_writer(problem: Description) -> Result<Box<dyn SetWriter>, String> {
    let subtasks = problem.subtasks_or_whole();
    let mut files: Vec<_> = subtask_limits::write(&subtasks).into_iter().collect();
    let mut add = |code: &SourceCode, name| match code.is_cpp_file() {
        true => code.add_as(name, &mut files),
        false => Err(format!("{} is not one file of C++", code.name)),
    };
    let checker = match &problem.checker {
        CheckerSpec::Testlib(command) => {
            SourceCode::of_command(command).and_then(|it| add(&it, "chk.cpp")).map(|()| None)
        }
        CheckerSpec::Kattis(..) => Err("it must follow testlib's protocol".into()),
        other => standard_checkers::name_of(other).map(Some),
    };
    let checker = checker.map_err(|reason| format!("UOJ cannot have this checker: {reason}"))?;
    let mut notes = Vec::new();
    for (index, validator) in problem.validators.iter().enumerate() {
        let added = match index {
            0 => add(validator, "val.cpp"),
            _ => Err(format!("UOJ takes only one, and not {} too", validator.name)),
        };
        notes.extend(added.err().map(|it| format!("a validator is left out: {it}")));
    }
    let left_out = problem.solution.as_ref().and_then(|it| add(it, "std.cpp").err());
    notes.extend(left_out.map(|it| format!("the reference is left out: {it}")));
    for header in files.iter().filter(|it| it.name.contains(".h") && it.name != "testlib.h") {
        notes.push(format!("UOJ builds programs without {}; paste it into them", header.name));
    }
    if let total = problem.total_points()
        && total != u64::from(FULL_POINTS)
    {
        notes.push(format!(
            "the groups have {total} points, but UOJ gives a right solution {FULL_POINTS}"
        ));
    }
    let ends = vec![0; subtasks.len()];
    Ok(Box::new(Writer {
        problem,
        checker,
        files,
        notes,
        ends,
        tests: 0,
        samples: 0,
        longest_answer: 0,
    }))
}

impl SetWriter for Writer {
    fn add(&mut self, test: NewTest<'_>) -> Option<TestNames> {
        self.longest_answer = self.longest_answer.max(test.answer_len);
        let stem = match test.group {
            Some(subtask) => {
                self.tests += 1;
                self.ends[subtask] = self.tests;
                format!("{STEM}{}", self.tests)
            }
            None => {
                self.samples += 1;
                format!("ex_{STEM}{}", self.samples)
            }
        };
        Some(TestNames { input: format!("{stem}.in"), answer: format!("{stem}.out"), about: None })
    }

    /// The site takes the file for pairs of words, so it can have no comments. It also has odd
    /// defaults for `n_sample_tests` and for the last `subtask_end`, so both are always given.
    fn finish(&mut self, notes: &mut Vec<String>) -> Vec<SideFile> {
        let output = output_mebibytes(self.longest_answer, DEFAULT_OUTPUT_MEBIBYTES);
        let mut lines = vec!["use_builtin_judger on".to_owned()];
        lines.extend(self.checker.map(|name| format!("use_builtin_checker {name}")));
        lines.extend([
            format!("n_tests {}", self.tests),
            format!("n_ex_tests {0}\nn_sample_tests {0}", self.samples),
            format!("input_pre {STEM}\ninput_suf in\noutput_pre {STEM}\noutput_suf out"),
            // Most versions of the judge read only whole seconds.
            format!("time_limit {}", self.problem.time_milliseconds().div_ceil(1000)),
            format!("memory_limit {}", self.problem.memory_mebibytes()),
            format!("output_limit {}", output.unwrap_or(DEFAULT_OUTPUT_MEBIBYTES)),
            format!("n_subtasks {}", self.ends.len()),
        ]);
        for ((number, subtask), end) in (1..).zip(self.problem.subtasks_or_whole()).zip(&self.ends)
        {
            lines.push(format!("subtask_end_{number} {end}"));
            lines.push(format!("subtask_score_{number} {}", subtask.points));
        }
        notes.append(&mut self.notes);
        self.files.drain(..).chain([SideFile::new(SETTINGS, lines.join("\n") + "\n")]).collect()
    }
}
