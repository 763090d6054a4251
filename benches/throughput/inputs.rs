//! The inputs: for each game a small file, and batches of tiny and of full-size cases.

use std::fs;

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, SamplingMode, Throughput};
use grundy::Nimber;
use grundy::game::Game;
use grundy::games::GAMES;
use grundy::generate::{Outcome, Recipe};
use grundy::internal::MIXED;
use grundy::internal::generate::{answers_text, file_text};
use tempfile::TempDir;

use crate::Files;

pub struct Input {
    pub game: &'static dyn Game,
    pub label: &'static str,
    pub size: u32,
    /// The cases, back to back.
    pub numbers: Vec<u32>,
    pub values: Vec<Nimber>,
    pub text: Vec<u8>,
}

pub fn all() -> Vec<Input> {
    let of_game = |&game: &&'static dyn Game| {
        let largest = game.limits().max_size as u32;
        let kinds = [("small", 12, 4), ("tiny", 12, 50_000), ("large", largest, 8)];
        kinds.map(|(label, size, cases)| Input::new(game, label, size, cases))
    };
    GAMES.iter().flat_map(of_game).collect()
}

impl Input {
    fn new(game: &'static dyn Game, label: &'static str, size: u32, cases: u64) -> Self {
        let (recipe, mut numbers) =
            (Recipe::new(game, MIXED, size, Outcome::Balanced).unwrap(), vec![]);
        let values = (0..cases).map(|index| recipe.case(0, index, &mut numbers).unwrap()).collect();
        Self { game, label, size, text: file_text(game.spec(), &numbers).unwrap(), numbers, values }
    }

    /// Its cases as legal tests with their answers, in the folder `tests`.
    pub fn tests(&self) -> Files {
        let (spec, limits) = (self.game.spec(), self.game.limits());
        let cases: Vec<_> = spec.cases(&self.numbers).collect();
        let per_file = limits.max_cases.min(limits.max_total_size / u64::from(self.size)) as usize;
        let parts = cases.chunks(per_file).zip(self.values.chunks(per_file));
        let mut tests = Files::new();
        for (index, (cases, values)) in parts.enumerate() {
            tests.push((format!("tests/{index}.in"), file_text(spec, &cases.concat()).unwrap()));
            tests.push((format!("tests/{index}.ans"), answers_text(spec, values)));
        }
        tests
    }

    /// A folder with its [`tests`](Self::tests), and with all of it in the file `all.in`.
    pub fn lay_out(&self) -> TempDir {
        let folder = TempDir::new().unwrap();
        let write = |name: &str, bytes: &[u8]| fs::write(folder.path().join(name), bytes).unwrap();
        fs::create_dir(folder.path().join("tests")).unwrap();
        write("all.in", &self.text);
        self.tests().iter().for_each(|(name, bytes)| write(name, bytes));
        folder
    }

    /// A group of benchmarks whose rates are in this input's bytes.
    pub fn group<'a>(
        &self,
        criterion: &'a mut Criterion,
        name: &str,
    ) -> BenchmarkGroup<'a, WallTime> {
        let mut group =
            criterion.benchmark_group(format!("{name}/{}-{}", self.game.spec().name, self.label));
        group.throughput(Throughput::BytesDecimal(self.text.len() as u64));
        group.sampling_mode(SamplingMode::Flat);
        group
    }
}
