//! Writes Hydro's folders of test data.

use super::MARKERS;
use crate::package::description::{Description, NewSubtask};
use crate::package::source_code::SourceCode;
use crate::package::{standard_checkers, subtask_limits};
use crate::problem::CheckerSpec;
use crate::testset::{FlatWriter, NewTest, SetWriter, SideFile, TestNames};

/// Hydro's defaults for its settings `testcases_max` and `total_time_limit`.
const MAX_TESTS: u64 = 100;
const MAX_TOTAL_SECONDS: u128 = 60;

struct Writer {
    problem: Description,
    names: FlatWriter,
    /// Whether the folder is for Hydro. If not, it only borrows the file of settings.
    is_for_hydro: bool,
    /// The lines of settings that name programs, and those programs' files.
    program_settings: String,
    files: Vec<SideFile>,
    notes: Vec<String>,
    /// Each subtask, with the lines that list its cases.
    subtasks: Vec<(NewSubtask, String)>,
    tests: u64,
    samples: u64,
}

/// The writer of a folder for Hydro.
///
/// # Errors
///
/// Why Hydro cannot have the problem's checker.
pub fn hydro_writer(problem: Description) -> Result<Box<dyn SetWriter>, String> {
    let mut writer = Writer::new(FlatWriter::numbered(), problem, true);
    writer.add_checker()?;
    for (index, validator) in writer.problem.validators.clone().iter().enumerate() {
        let added = match index {
            0 => writer.add_program("validator", validator),
            _ => Err(format!("Hydro takes only one, and not {} too", validator.name)),
        };
        writer.notes.extend(added.err().map(|it| format!("a validator is left out: {it}")));
    }
    Ok(Box::new(writer))
}

/// The writer of tests with these names, and of a `config.yaml` for their subtasks and limits.
///
/// # Errors
///
/// Why that file cannot name the problem's checker.
pub fn flat_writer(names: FlatWriter, problem: Description) -> Result<Box<dyn SetWriter>, String> {
    let mut writer = Writer::new(names, problem, false);
    writer.add_checker()?;
    Ok(Box::new(writer))
}

impl Writer {
    fn new(names: FlatWriter, problem: Description, is_for_hydro: bool) -> Self {
        let subtasks = problem.subtasks_or_whole();
        Self {
            names,
            is_for_hydro,
            program_settings: String::new(),
            files: subtask_limits::write(&subtasks).into_iter().collect(),
            notes: Vec::new(),
            subtasks: subtasks.into_iter().map(|it| (it, String::new())).collect(),
            tests: 0,
            samples: 0,
            problem,
        }
    }

    fn add_checker(&mut self) -> Result<(), String> {
        let unsuited = |reason| format!("config.yaml cannot have this checker: {reason}");
        let (kind, command) = match self.problem.checker.clone() {
            CheckerSpec::Tokens | CheckerSpec::Lines => return Ok(()),
            CheckerSpec::Testlib(command) => ("testlib", command),
            CheckerSpec::Kattis(command, _) => ("kattis", command),
            other => {
                let name = standard_checkers::name_of(&other).map_err(unsuited)?;
                self.program_settings += &format!("checker_type: testlib\nchecker: {name}\n");
                return Ok(());
            }
        };
        self.program_settings += &format!("checker_type: {kind}\n");
        let code = SourceCode::of_command(&command);
        code.and_then(|code| self.add_program("checker", &code)).map_err(unsuited)
    }

    fn add_program(&mut self, key: &str, code: &SourceCode) -> Result<(), String> {
        // Hydro tells a program's language by its extension.
        let name = format!("{key}.{}", if code.is_cpp_file() { "cpp" } else { code.extension() });
        code.add_as(&name, &mut self.files)?;
        self.program_settings += &format!("{key}: {name}\n");
        Ok(())
    }

    /// Says which of Hydro's settings must be raised for this many tests, if any.
    fn note_on_totals(&self) -> Option<String> {
        let seconds = (self.problem.time_milliseconds() * u128::from(self.tests)).div_ceil(1000);
        let settings = [
            (self.tests > MAX_TESTS).then(|| format!("testcases_max to {}", self.tests)),
            (seconds > MAX_TOTAL_SECONDS).then(|| format!("total_time_limit to {seconds}")),
        ];
        let settings: Vec<_> = settings.into_iter().flatten().collect();
        (self.is_for_hydro && !settings.is_empty()).then(|| {
            format!(
                "by default Hydro runs at most {MAX_TESTS} tests, whose time limits add up to at most \
                 {MAX_TOTAL_SECONDS} s; raise its judge's {}",
                settings.join(" and ")
            )
        })
    }
}

impl SetWriter for Writer {
    fn add(&mut self, test: NewTest<'_>) -> Option<TestNames> {
        // Hydro gives a subtask without points a share of them, so the samples cannot have their own.
        let subtask = test.group.or(self.problem.sample_subtask.filter(|_| self.is_for_hydro))?;
        let names = self.names.add(test).unwrap_or_else(|| {
            self.samples += 1;
            let [input, answer] = ["in", "out"].map(|it| format!("sample{}.{it}", self.samples));
            TestNames { input, answer, about: None }
        });
        let TestNames { input, answer, .. } = &names;
        self.subtasks[subtask].1 +=
            &format!("      - {{input: {input}, output: {answer}}} # {}\n", test.about);
        self.tests += 1;
        Some(names)
    }

    fn finish(&mut self, notes: &mut Vec<String>) -> Vec<SideFile> {
        let (time, memory) = (self.problem.time_milliseconds(), self.problem.memory_mebibytes());
        let mut text = format!("type: default\ntime: {time}ms\nmemory: {memory}m\n");
        text += &self.program_settings;
        // The judge always has testlib's header, and copies any other only if it is named.
        let headers = self
            .files
            .iter()
            .map(|it| &it.name)
            .filter(|name| name.contains(".h") && *name != "testlib.h");
        if let headers @ [_, ..] = &headers.collect::<Vec<_>>()[..] {
            text += &format!("judge_extra_files: {}\n", serde_json::json!(headers));
        }
        text += "subtasks:\n";
        for (id, (NewSubtask { points, .. }, cases)) in (1..).zip(&self.subtasks) {
            text +=
                &format!("  - id: {id}\n    type: min\n    score: {points}\n    cases:\n{cases}");
        }
        notes.extend(self.notes.iter().cloned().chain(self.note_on_totals()));
        self.files.drain(..).chain([SideFile::new(MARKERS[0], text)]).collect()
    }

    fn searched_folder(&self) -> Option<&'static str> {
        self.names.searched_folder().filter(|_| !self.is_for_hydro)
    }
}
