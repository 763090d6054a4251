//! The forest game exactly as its statement tells it, for a brute-force search.
//!
//! A position is a bit set, in which bit `v` is set while vertex `v` remains.

use super::{Forest, ForestGame};
use crate::game::{Move, RawGame, RawMove, RawRules};

/// The search visits up to `2^n` positions, so it takes only small forests.
const MAX_VERTICES: u32 = 12;

impl RawRules for ForestGame {
    fn raw_game(&self, case: &[u32]) -> Option<RawGame> {
        let Forest { vertices, edges } = Forest::from_case(case);
        if vertices > MAX_VERTICES {
            return None;
        }
        // For each vertex, the set that picking it deletes: itself and its ancestors. An entry is 0
        // until the search from its tree's root reaches it.
        let mut path_to_root = vec![0_u64; vertices as usize + 1];
        for root in 1..=vertices as usize {
            if path_to_root[root] != 0 {
                continue;
            }
            path_to_root[root] = 1 << root;
            for _depth in 0..vertices {
                for [from, to] in edges.iter().flat_map(|&[a, b]| [[a, b], [b, a]]) {
                    if path_to_root[from as usize] != 0 && path_to_root[to as usize] == 0 {
                        path_to_root[to as usize] = path_to_root[from as usize] | 1 << to;
                    }
                }
            }
        }
        let pick = |vertex: u32| RawMove {
            name: Move([vertex, 0, 0]),
            needs: 1 << vertex,
            clears: path_to_root[vertex as usize],
            flips: 0,
        };
        let all_vertices = ((1 << vertices) - 1) << 1;
        Some(RawGame { start: all_vertices, moves: (1..=vertices).map(pick).collect() })
    }
}
