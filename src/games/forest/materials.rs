//! The statement and the programs that go into packages.

use std::collections::HashSet;

use super::Forest;
use crate::error::CaseError;
use crate::game::{Materials, Method, Mistake};
use crate::support::nimber::Nimber;

pub const MATERIALS: Materials = Materials {
    title: "Forest Game",
    statement: include_str!("materials/statement.tex"),
    validator: include_str!("materials/validator.cpp"),
    solution: include_str!("materials/solution.cpp"),
    mistakes: &[
        Mistake {
            name: "always_alice",
            about: "It takes every forest for won, as every single tree is.",
            edit: ["return children[0];", "return 1;"],
            value: |_| Ok(Nimber(1)),
        },
        Mistake {
            name: "root_is_largest",
            about: "It roots each tree at its largest vertex.",
            edit: ["int root = 1; root <= n; root++", "int root = n; root >= 1; root--"],
            value: rooted_at_largest,
        },
        Mistake {
            name: "lone_vertices_skipped",
            about: "It forgets the vertices that have no edge.",
            edit: ["parent[root] >= 0", "parent[root] >= 0 || neighbours[root].empty()"],
            value: without_lone_vertices,
        },
        Mistake {
            name: "one_byte_values",
            about: "It keeps only eight bits of the value.",
            edit: ["static unsigned solve_case", "static unsigned char solve_case"],
            value: |case| Ok(Nimber(Forest::from_case(case).grundy(Method::Fast)?.0 & 0xff)),
        },
    ],
};

fn rooted_at_largest(case: &[u32]) -> Result<Nimber, CaseError> {
    let forest = Forest::from_case(case);
    let mirror = |edge: &[u32; 2]| edge.map(|label| forest.vertices + 1 - label);
    let edges: Vec<_> = forest.edges.iter().map(mirror).collect();
    Forest { edges: &edges, ..forest }.grundy(Method::Fast)
}

fn without_lone_vertices(case: &[u32]) -> Result<Nimber, CaseError> {
    let forest = Forest::from_case(case);
    let with_edges: HashSet<_> = forest.edges.as_flattened().iter().collect();
    Ok(forest.grundy(Method::Fast)? ^ Nimber((forest.vertices - with_edges.len() as u32) % 2))
}
