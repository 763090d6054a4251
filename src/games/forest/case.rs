//! One case of the forest game, and the check that its edges do form a forest.

use super::union_find::UnionFind;
use crate::error::Violation;
use crate::support::memory::OutOfMemory;

/// A forest on the vertices `1..=vertices`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Forest<'a> {
    /// How many vertices there are, with or without edges.
    pub vertices: u32,
    /// The edges, in any order and direction.
    pub edges: &'a [[u32; 2]],
}

impl<'a> Forest<'a> {
    /// How many numbers of a case come before its edges.
    pub(super) const HEADER_LEN: usize = 2;

    /// Borrows a forest from the numbers of a case: `n`, `m` and the edges.
    ///
    /// # Panics
    ///
    /// If there are fewer than two numbers.
    #[inline]
    pub fn from_case(case: &'a [u32]) -> Self {
        Self { vertices: case[0], edges: case[Self::HEADER_LEN..].as_chunks().0 }
    }

    /// The numbers of a case that holds this forest. It is the inverse of [`Self::from_case`].
    pub fn to_case(self) -> Vec<u32> {
        [&[self.vertices, self.edges.len() as u32], self.edges.as_flattened()].concat()
    }

    /// Finds the first edge that a forest could not have, given the edges before it.
    pub(super) fn violation(self) -> Result<Option<Violation>, OutOfMemory> {
        let mut trees = UnionFind::new(self.edges)?;
        let n = self.vertices;
        for (index, &[a, b]) in self.edges.iter().enumerate() {
            let problem = if a == 0 || b == 0 {
                format!("has vertex 0, but labels start at 1 and go to n = {n}")
            } else if a.max(b) > n {
                format!("has vertex {}, outside the range from 1 to n = {n}", a.max(b))
            } else if a == b {
                "is a loop".to_owned()
            } else if trees.union([a, b]).is_some() {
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
