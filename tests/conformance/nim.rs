//! A third game, through the public traits alone: Nim. A case is `m`, then `m` heaps.

use std::ops::RangeInclusive;

use grundy::Nimber;
use grundy::OutOfMemory;
use grundy::Violation;
use grundy::game::Rng;
use grundy::game::{
    CaseCount, Constraints, Cut, Explain, Explanation, Generate, Limits, Move, Quantity, RawGame,
    RawMove, RawRules, Refusal, Shape, Shrink, Solve, Solver, Spec, Statement, SuiteTest,
};

const LARGEST_HEAP: u32 = 3;
const MAX_HEAPS: u32 = 50;

#[derive(Debug)]
pub struct Nim;

impl Solve for Nim {
    fn spec(&self) -> &'static Spec {
        &Spec {
            name: "nim",
            aliases: &[],
            players: ["First", "Second"],
            case_count: CaseCount::Required,
            header: &["m"],
            item_count_at: 0,
            item_noun: "heap",
            item: &["stones"],
            move_fields: &["heap", "left"],
        }
    }

    fn solver(&self) -> Box<dyn Solver> {
        Box::new(Self)
    }
}

impl Solver for Nim {
    fn fast(&mut self, case: &[u32]) -> Result<Nimber, Refusal> {
        heaps(case).map(xor)
    }

    fn editorial(&mut self, case: &[u32]) -> Result<Nimber, Refusal> {
        let heaps = heaps(case)?;
        let parity =
            |bit: u32| heaps.iter().filter(|&heap| heap >> bit & 1 == 1).count() as u32 % 2;
        Ok(Nimber((0..32).map(|bit| parity(bit) << bit).sum()))
    }

    fn winning_move(&mut self, case: &[u32], value: Nimber) -> Result<Option<Move>, OutOfMemory> {
        let heap = (1..).zip(&case[1..]).find(|&(_, &stones)| stones ^ value.0 < stones);
        Ok(heap.map(|(heap, stones)| Move([heap, stones ^ value.0, 0])))
    }

    fn violation(&self, case: &[u32]) -> Result<Option<Violation>, OutOfMemory> {
        let item = case[1..].iter().position(|&stones| stones > LARGEST_HEAP);
        Ok(item.map(|_| Violation { item, reason: "a heap is too large".into() }))
    }
}

fn heaps(case: &[u32]) -> Result<&[u32], Refusal> {
    let heaps = &case[1..];
    heaps.iter().all(|&stones| stones <= LARGEST_HEAP).then_some(heaps).ok_or(Refusal::Illegal)
}

fn xor(heaps: &[u32]) -> Nimber {
    Nimber(heaps.iter().fold(0, |value, stones| value ^ stones))
}

fn case_of(heaps: &[u32]) -> Vec<u32> {
    [&[heaps.len() as u32], heaps].concat()
}

impl RawRules for Nim {
    /// Each heap is a byte, with a bit for each stone.
    fn raw_game(&self, case: &[u32]) -> Option<RawGame> {
        let heaps = (0..).zip(case.get(1..).filter(|heaps| heaps.len() <= 5)?);
        let take = |heap: u32, left: u32| RawMove {
            name: Move([heap + 1, left, 0]),
            needs: 1 << left << (8 * heap),
            clears: (0xff << left & 0xff) << (8 * heap),
            flips: 0,
        };
        Some(RawGame {
            start: heaps.clone().map(|(heap, stones)| ((1 << stones) - 1) << (8 * heap)).sum(),
            moves: heaps
                .flat_map(|(heap, &stones)| (0..stones).map(move |left| take(heap, left)))
                .collect(),
        })
    }
}

impl Statement for Nim {
    fn limits(&self) -> &'static Limits {
        &Limits {
            max_cases: 1,
            size: Quantity { name: "m", of: |case| case[0].into() },
            max_size: MAX_HEAPS as u64,
            max_total_size: MAX_HEAPS as u64,
            others: &[],
        }
    }
}

impl Generate for Nim {
    fn shapes(&self) -> Vec<&'static dyn Shape> {
        vec![&Self]
    }

    fn values(&self, _: u32, _: &Constraints) -> RangeInclusive<u32> {
        0..=LARGEST_HEAP
    }

    fn rebalance(&self, case: &[u32], wanted: Nimber) -> Option<Vec<u32>> {
        Some(case_of(&[&case[1..], &[(xor(&case[1..]) ^ wanted).0]].concat()))
    }

    fn suite(&self, limits: &Constraints) -> Vec<SuiteTest> {
        let limits = *limits;
        let test = |(size, value)| {
            SuiteTest::new(format!("Heaps worth {value}"), move |rng, numbers| {
                Self.build(size, Some(Nimber(value)), &limits, rng, numbers)
            })
        };
        [(1, 0), (2, 1), (MAX_HEAPS, 2), (MAX_HEAPS, 0)].map(test).into()
    }
}

impl Shape for Nim {
    fn name(&self) -> &'static str {
        "random"
    }

    fn about(&self) -> &'static str {
        "heaps of any size"
    }

    fn reach(&self, _: u32, _: &Constraints) -> u32 {
        LARGEST_HEAP
    }

    fn build(
        &self,
        size: u32,
        wanted: Option<Nimber>,
        _: &Constraints,
        rng: &mut Rng,
        numbers: &mut Vec<u32>,
    ) -> Result<(), OutOfMemory> {
        let mut heaps: Vec<_> = (0..size).map(|_| rng.between(0, LARGEST_HEAP)).collect();
        heaps[0] ^= wanted.map_or(0, |wanted| (xor(&heaps) ^ wanted).0);
        numbers.extend(case_of(&heaps));
        Ok(())
    }
}

impl Explain for Nim {
    fn explain(&self, _: &[u32], value: Nimber) -> Result<Explanation, OutOfMemory> {
        Ok(Explanation {
            rule: "The value is the xor of the heaps.".into(),
            moves: value.is_win().then(|| format!("Xor a heap with {value}, if that lowers it.")),
            ..Explanation::default()
        })
    }
}

impl Shrink for Nim {
    fn cuts(&self) -> &'static [Cut] {
        &[|case| {
            Box::new((1..case.len()).map(|at| case_of(&[&case[1..at], &case[at + 1..]].concat())))
        }]
    }
}
