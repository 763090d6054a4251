//! The forest game as its statement tells it: a bit for each remaining vertex.

use super::{Forest, ForestGame};
use crate::game::{Move, RawGame, RawMove, RawRules};

const MOST_VERTICES: u32 = 12;

impl RawRules for ForestGame {
    fn raw_game(&self, case: &[u32]) -> Option<RawGame> {
        let Forest { vertices, edges } = Forest::from_case(case);
        if vertices > MOST_VERTICES {
            return None;
        }
        // Each vertex with its ancestors, or 0 until the search from its root has reached it.
        let mut lineage = vec![0_u64; vertices as usize + 1];
        for root in 1..=vertices as usize {
            if lineage[root] != 0 {
                continue;
            }
            lineage[root] = 1 << root;
            for _depth in 0..vertices {
                for [from, to] in edges.iter().flat_map(|&[a, b]| [[a, b], [b, a]]) {
                    if lineage[from as usize] != 0 && lineage[to as usize] == 0 {
                        lineage[to as usize] = lineage[from as usize] | 1 << to;
                    }
                }
            }
        }
        let pick = |vertex: u32| RawMove {
            name: Move([vertex, 0, 0]),
            needs: 1 << vertex,
            clears: lineage[vertex as usize],
            flips: 0,
        };
        Some(RawGame { start: (2 << vertices) - 2, moves: (1..=vertices).map(pick).collect() })
    }
}
