//! Writes Kattis packages, in the legacy version of the format, which every judge of that family reads.

use super::{SETTINGS, TIME_LIMIT, adapters};
use crate::game::UpperBounds;
use crate::package::description::{Description, output_mebibytes};
use crate::package::source_code::SourceCode;
use crate::problem::CheckerSpec;
use crate::testset::{NewTest, SetWriter, SideFile, TestNames, number_width};

const DEFAULT_OUTPUT_MEBIBYTES: u64 = 8;
const STATEMENT: &str = "problem_statement/problem.en.tex";

struct Writer {
    problem: Description,
    /// The line of `problem.yaml` that says how outputs are checked.
    validation: String,
    files: Vec<SideFile>,
    notes: Vec<String>,
    /// How many tests each subtask has so far.
    counts: Vec<u64>,
    samples: u64,
    longest_answer: u64,
}

/// The writer of a Kattis package.
///
/// # Errors
///
/// Why Kattis cannot have the problem's checker.
pub fn kattis_writer(problem: Description) -> Result<Box<dyn SetWriter>, String> {
    let (mut files, mut notes) = (Vec::new(), Vec::new());
    let validation = validation(&problem.checker, &mut files)
        .map_err(|reason| format!("Kattis cannot have this checker: {reason}"))?;
    for validator in &problem.validators {
        let adapted = match problem.is_validator_for_kattis || validator.is_script() {
            true => Ok(validator.clone()),
            false => adapters::validator(validator),
        };
        if adapted.is_err() {
            notes.push(format!("Kattis needs {} to exit with 42, and not with 0", validator.name));
        }
        add_program("input_validators", adapted.as_ref().unwrap_or(validator), &mut files);
    }
    problem.solution.iter().for_each(|it| add_program("submissions/accepted", it, &mut files));
    for wrong in &problem.wrong_solutions {
        let kind = if wrong.earns_points { "partially_accepted" } else { "wrong_answer" };
        add_program(&format!("submissions/{kind}"), &wrong.code, &mut files);
    }
    problem.generators.iter().for_each(|it| add_program("generators", it, &mut files));
    let needs = [
        (problem.statement.is_none(), format!("a statement in {STATEMENT}")),
        (problem.validators.is_empty(), "an input validator".into()),
        (problem.solution.is_none(), "an accepted submission".into()),
    ];
    notes.extend(needs.iter().filter(|it| it.0).map(|it| format!("Kattis also needs {}", it.1)));
    let counts = vec![0; problem.subtasks.len().max(1)];
    Ok(Box::new(Writer {
        problem,
        validation,
        files,
        notes,
        counts,
        samples: 0,
        longest_answer: 0,
    }))
}

/// Adds the checker's files, if it has any, and gives its line of settings.
fn validation(checker: &CheckerSpec, files: &mut Vec<SideFile>) -> Result<String, String> {
    let mut custom = |code: SourceCode| {
        add_program("output_validators", &code, files);
        Ok("validation: custom".into())
    };
    let flags = match checker {
        CheckerSpec::Testlib(command) => {
            return custom(adapters::checker(&SourceCode::of_command(command)?)?);
        }
        CheckerSpec::Kattis(command, _) => return custom(SourceCode::of_command(command)?),
        CheckerSpec::Lines | CheckerSpec::TokensByLine => {
            return Err("its own comparison does not go by lines".into());
        }
        CheckerSpec::Tokens => "case_sensitive".into(),
        CheckerSpec::IgnoreCase => String::new(),
        CheckerSpec::Exact => "case_sensitive space_change_sensitive".into(),
        CheckerSpec::Float(error) => format!("case_sensitive float_tolerance {error:e}"),
        CheckerSpec::KattisDefault(flags) => flags.join(" "),
    };
    Ok(format!("validator_flags: {}", quoted(&flags)))
}

/// Adds a program to a folder of programs. One of several files gets a folder of its own.
fn add_program(folder: &str, code: &SourceCode, files: &mut Vec<SideFile>) {
    let is_one_file = code.files.len() == 1 && !code.is_folder;
    let name = if is_one_file { &code.name } else { code.stem() };
    // Kattis allows only these characters in a name, and Java needs the name to stay if it can.
    let name = name.replace(|it: char| !it.is_ascii_alphanumeric() && !"_.-".contains(it), "_");
    let is_taken = |path: &String| {
        files.iter().any(|it| it.name == *path || it.name.starts_with(&format!("{path}/")))
    };
    let mut paths = (0..).map(|repeats| format!("{folder}/{}{name}", "_".repeat(repeats)));
    let path = paths.find(|it| !is_taken(it)).expect("the paths are endless");
    files.extend(code.files.iter().map(|file| {
        let name = if is_one_file { path.clone() } else { format!("{path}/{}", file.name) };
        SideFile::new(name, &*file.text)
    }));
}

/// A text as a YAML string, which every JSON string is.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

impl Writer {
    /// The folder of a subtask's tests.
    fn folder(&self, subtask: usize) -> String {
        match self.problem.subtasks.len() {
            0 => "data/secret".into(),
            count => format!("data/secret/group{:01$}", subtask + 1, count.to_string().len()),
        }
    }

    fn settings(&self) -> String {
        let problem = &self.problem;
        let mut lines = vec![format!("name: {}", quoted(&problem.title))];
        lines.push(format!("uuid: {}", uuid(problem.id)));
        if !problem.subtasks.is_empty() {
            lines.push("type: scoring\ngrading:\n  show_test_data_groups: true".into());
        }
        lines.push(self.validation.clone());
        lines.push(format!("limits:\n  memory: {}", problem.memory_mebibytes()));
        let output = output_mebibytes(self.longest_answer, DEFAULT_OUTPUT_MEBIBYTES);
        lines.extend(output.map(|it| format!("  output: {it}")));
        lines.join("\n") + "\n"
    }

    /// The files that make each subtask score all or nothing, and give the validator its limits.
    fn scoring(&self) -> Vec<SideFile> {
        if self.problem.subtasks.is_empty() {
            return Vec::new();
        }
        let file = |folder: &str, on_reject, points: u64, flags, rest: &str| {
            let text =
                format!("on_reject: {on_reject}\nrange: 0 {points}\ngrader_flags: {flags}\n");
            SideFile::new(format!("{folder}/testdata.yaml"), text + rest)
        };
        let total = self.problem.total_points();
        let mut files = vec![
            file("data", "continue", total, "ignore_sample", ""),
            file("data/sample", "continue", 0, "sum", "accept_score: 0\n"),
            // Without the second flag, a judge would give no points unless every subtask passed.
            file("data/secret", "continue", total, "sum accept_if_any_accepted", ""),
        ];
        for (index, subtask) in self.problem.subtasks.iter().enumerate() {
            let (points, flags) = (subtask.points, validator_flags(&subtask.bounds));
            let rest = format!("accept_score: {points}\ninput_validator_flags: {flags}\n");
            files.push(file(&self.folder(index), "break", points.into(), "min", &rest));
        }
        files
    }

    fn statement(&self) -> SideFile {
        let Description { title, statement, .. } = &self.problem;
        let body = statement.as_deref().unwrap_or("The statement is still to be written.\n");
        let file = SideFile::new(STATEMENT, format!("\\problemname{{{title}}}\n\n{body}"));
        SideFile { is_placeholder: statement.is_none(), ..file }
    }
}

impl SetWriter for Writer {
    fn add(&mut self, test: NewTest<'_>) -> Option<TestNames> {
        self.longest_answer = self.longest_answer.max(test.answer_len);
        let stem = match test.group {
            Some(subtask) => {
                self.counts[subtask] += 1;
                let width = number_width(self.problem.max_tests);
                format!("{}/{:0width$}", self.folder(subtask), self.counts[subtask])
            }
            None => {
                self.samples += 1;
                format!("data/sample/{}", self.samples)
            }
        };
        let [input, answer, about] = ["in", "ans", "desc"].map(|it| format!("{stem}.{it}"));
        Some(TestNames { input, answer, about: test.group.map(|_| about) })
    }

    fn finish(&mut self, notes: &mut Vec<String>) -> Vec<SideFile> {
        notes.append(&mut self.notes);
        let mut files = vec![
            SideFile::new(SETTINGS, self.settings()),
            SideFile::new(TIME_LIMIT, format!("{}\n", self.problem.time_limit.as_secs_f64())),
            self.statement(),
        ];
        files.extend(self.scoring());
        files.append(&mut self.files);
        files
    }

    fn searched_folder(&self) -> Option<&'static str> {
        Some("data")
    }
}

fn validator_flags(bounds: &UpperBounds) -> String {
    quoted(&bounds.to_string().replace(',', " "))
}

/// A UUID of version 8, which is the one for bits of one's own choosing.
fn uuid(id: u128) -> String {
    let hex = format!("{id:032x}");
    format!("{}-{}-8{}-8{}-{}", &hex[..8], &hex[8..12], &hex[13..16], &hex[17..20], &hex[20..])
}
