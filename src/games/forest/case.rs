//! One forest, and the rules that make it one.

use std::collections::HashMap;

use crate::error::Violation;
use crate::memory::OutOfMemory;

/// A forest on the vertices `1..=vertices`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Forest<'a> {
    /// How many vertices there are, with or without edges.
    pub vertices: u32,
    /// The edges, in any order and direction.
    pub edges: &'a [[u32; 2]],
}

impl<'a> Forest<'a> {
    /// Views the numbers of a case: `n`, `m` and the edges.
    ///
    /// # Panics
    ///
    /// If there is no header.
    #[inline]
    pub fn from_case(case: &'a [u32]) -> Self {
        Self { vertices: case[0], edges: case[2..].as_chunks().0 }
    }

    /// The numbers of its case.
    pub fn to_case(self) -> Vec<u32> {
        [&[self.vertices, self.edges.len() as u32], self.edges.as_flattened()].concat()
    }

    /// The first edge with which this stops being a forest.
    pub(super) fn violation(self) -> Result<Option<Violation>, OutOfMemory> {
        let mut trees = Trees::default();
        for (index, &[a, b]) in self.edges.iter().enumerate() {
            let n = self.vertices;
            let problem = if a == 0 || b == 0 {
                format!("has vertex 0, but labels start at 1 and go to n = {n}")
            } else if a.max(b) > n {
                format!("has vertex {}, outside the range from 1 to n = {n}", a.max(b))
            } else if a == b {
                "is a loop".to_owned()
            } else if trees.join(a, b)? {
                continue;
            } else if self.edges[..index].iter().any(|&edge| edge == [a, b] || edge == [b, a]) {
                "is a repeated edge".to_owned()
            } else {
                "closes a cycle".to_owned()
            };
            let mut reason = format!("edge {a} {b} {problem}");
            if self.edges.len() >= n as usize {
                let m = self.edges.len();
                reason += &format!("; m = {m} is too many edges, as a forest has m < n = {n}");
            }
            return Ok(Some(Violation { item: Some(index), reason }));
        }
        Ok(None)
    }
}

/// Disjoint sets of labels, in memory that follows the edges and not `n`.
#[derive(Default)]
struct Trees {
    towards_leader: HashMap<u32, u32>,
}

impl Trees {
    /// Joins the sets of `a` and `b`, and tells whether they were apart.
    fn join(&mut self, a: u32, b: u32) -> Result<bool, OutOfMemory> {
        let (a, b) = (self.leader(a), self.leader(b));
        if a != b {
            self.towards_leader.try_reserve(1)?;
            self.towards_leader.insert(a.max(b), a.min(b));
        }
        Ok(a != b)
    }

    fn leader(&mut self, mut label: u32) -> u32 {
        while let Some(&next) = self.towards_leader.get(&label) {
            let after_next = self.towards_leader.get(&next).copied().unwrap_or(next);
            self.towards_leader.entry(label).and_modify(|link| *link = after_next);
            label = after_next;
        }
        label
    }
}
