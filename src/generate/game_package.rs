//! A game's suite as a package, with the game's statement and programs.

use std::io;

use xxhash_rust::xxh3::xxh3_128_with_seed;

use super::container::Destination;
use super::layout::{Layout, Packaging};
use super::suite::{GameSuite, SuiteError};
use crate::game::{Materials, Mistake, Variable};
use crate::games::recipe::value_of;
use crate::package::{Description, NewSubtask, SourceCode, WrongSolution};
use crate::support::workers::Workers;

const VALIDATOR: &str = include_str!("validator.cpp");

impl GameSuite {
    /// Writes it in a layout, and gives what the user must know of the result, in words.
    ///
    /// # Errors
    ///
    /// If a file cannot be written, or must not be. None has been replaced then.
    pub fn write_package(
        &self,
        packaging: Packaging,
        destination: Destination<'_>,
        workers: &Workers,
    ) -> Result<Vec<String>, SuiteError> {
        let mut problem = self.describe(packaging);
        if let (Some(materials), Layout::Kattis) = (self.game.materials(), packaging.layout) {
            for mistake in materials.mistakes {
                problem.wrong_solutions.extend(self.wrong_solution(materials, mistake)?);
            }
        }
        self.write(packaging.writer(problem, destination)?, destination, workers)
    }

    /// All that a package says of it, but for the wrong solutions.
    pub(super) fn describe(&self, packaging: Packaging) -> Description {
        let subtasks = self.groups.iter().filter_map(|group| {
            Some(NewSubtask { points: group.points?.get(), bounds: group.limits.to_bounds() })
        });
        let mut problem = Description {
            title: self.game.spec().name.into(),
            bounds: self.limits.to_bounds(),
            subtasks: subtasks.collect(),
            sample_subtask: Some(self.sample_group),
            ..packaging.describe(self.game.time_limit(), self.max_tests())
        };
        if let Some(materials) = self.game.materials() {
            let is_for_kattis = packaging.layout == Layout::Kattis;
            let statement = self.statement(materials);
            problem.id = xxh3_128_with_seed(statement.as_bytes(), self.seed);
            problem.title = materials.title.into();
            problem.statement = Some(statement);
            problem.validators =
                vec![self.validator(materials, if is_for_kattis { 42 } else { 0 })];
            problem.is_validator_for_kattis = is_for_kattis;
            problem.solution = Some(SourceCode::new("solution.cpp", materials.solution));
        }
        problem
    }

    /// The game's statement, with this suite's limits and subtasks.
    fn statement(&self, materials: &Materials) -> String {
        let in_words = |(variable, max): (&Variable, u32)| {
            format!("{} is at most ${}$", variable.symbol, with_thin_spaces(max))
        };
        let all: Vec<_> = self.limits.stated().map(in_words).collect();
        let mut text = materials.statement.to_owned();
        text += &format!("\n\\section*{{Limits}}\n\nIn every test, {}.\n", as_list(&all));
        let groups = (1..).zip(&self.groups).filter_map(|(number, group)| {
            let both = group.limits.stated().zip(self.limits.stated());
            let own = both.filter(|(own, common)| own.1 < common.1).map(|(own, _)| in_words(own));
            let limits = match &own.collect::<Vec<_>>()[..] {
                [] => "no further limits".into(),
                own => as_list(own),
            };
            Some(format!("\\item Group {number} (${}$ points): {limits}.\n", group.points?))
        });
        if let groups = groups.collect::<String>()
            && !groups.is_empty()
        {
            text +=
                "\n\\section*{Scoring}\n\nA group gives its points only if all its tests pass.\n\n";
            text += &format!("\\begin{{itemize}}\n{groups}\\end{{itemize}}\n");
        }
        text
    }

    /// The game's validator, which exits with `status` if an input is legal.
    fn validator(&self, materials: &Materials, status: u8) -> SourceCode {
        let entry = |(variable, max): (&Variable, u32)| format!("{{\"{}\", {max}}}", variable.name);
        let bounds: Vec<_> = self.limits.stated().map(entry).collect();
        let text = VALIDATOR
            .replace("LEGAL_STATUS", &status.to_string())
            .replace("UPPER_BOUNDS", &bounds.join(", "))
            .replace("VALIDATE", materials.validator);
        SourceCode::new("validator.cpp", text)
    }

    /// The solution with this mistake, unless it is right on every test.
    fn wrong_solution(
        &self,
        materials: &Materials,
        mistake: &Mistake,
    ) -> Result<Option<WrongSolution>, SuiteError> {
        let fails = (0..self.groups.len()).map(|group| self.fails(mistake, group));
        let fails = fails.collect::<Result<Vec<_>, _>>()?;
        let [right, wrong] = mistake.edit;
        let edited = materials.solution.replace(right, wrong);
        let text = format!("// A wrong solution. {}\n//\n{edited}", mistake.about);
        Ok(fails.contains(&true).then(|| WrongSolution {
            code: SourceCode::new(format!("{}.cpp", mistake.name), text),
            earns_points: fails.contains(&false),
        }))
    }

    /// Whether a mistake names the wrong winner in some test of a group.
    fn fails(&self, mistake: &Mistake, group: usize) -> Result<bool, SuiteError> {
        for index in 0..self.tests(Some(group)).len() {
            for case in self.game.spec().cases(&self.cases(Some(group), index)?) {
                let wrong = (mistake.value)(case).map_err(io::Error::other)?;
                if wrong.is_win() != value_of(self.game, case)?.is_win() {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}

/// A number in LaTeX, with its digits in threes.
fn with_thin_spaces(number: u32) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{}\\,{:03}", with_thin_spaces(number / 1000), number % 1000),
    }
}

/// Joins phrases as in "a, b and c".
fn as_list(phrases: &[String]) -> String {
    match phrases {
        [others @ .., last] if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => phrases.concat(),
    }
}
