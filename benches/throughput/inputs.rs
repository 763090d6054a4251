//! The inputs: for each game a small file, and batches of tiny and of full-size cases.

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, SamplingMode, Throughput};
use grundy::Nimber;
use grundy::game::Game;
use grundy::games::GAMES;
use grundy::generate::{Outcome, Recipe};
use grundy::internal::MIXED;
use grundy::internal::generate::file_text;

pub struct Input {
    pub game: &'static dyn Game,
    pub label: &'static str,
    #[cfg_attr(not(unix), expect(dead_code, reason = "the commands are timed on Unix alone"))]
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
