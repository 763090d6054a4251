//! The shape of the tree: which strips and which corners belong to each node.

use super::{CHILD_BITS, CHILDREN, Corner, ROOT_CHILDREN};

/// The borders, from left to right. Strip `i` is the columns `columns[i] + 1..=columns[i + 1]`.
#[derive(Debug)]
pub struct Borders<'a> {
    /// The last column before each border, and then at least [`Self::PADDING`] numbers of any value.
    pub columns: &'a [u32],
    /// How many sides of rectangles lie before each border, and then how many there are in all.
    pub sides_before: &'a [u32],
}

impl Borders<'_> {
    /// Lets a node of height 0 load whole vectors. The strips past the last border are never
    /// covered, so their columns do not matter.
    pub const PADDING: usize = CHILDREN;

    #[inline(always)]
    fn count(&self) -> usize {
        self.sides_before.len() - 1
    }

    /// The lowest root that has room for all the borders.
    pub fn root(&self) -> Node<'_> {
        let bits = self.count().div_ceil(ROOT_CHILDREN).next_power_of_two().ilog2();
        Node { borders: self, first: 0, height: bits.div_ceil(CHILD_BITS).max(1) }
    }
}

/// Some consecutive strips. The corners on the left border of a strip belong to that strip.
#[derive(Clone, Copy, Debug)]
pub struct Node<'a> {
    borders: &'a Borders<'a>,
    /// The first strip.
    first: usize,
    /// Each child has `CHILDREN.pow(height)` strips.
    pub(super) height: u32,
}

impl<'a> Node<'a> {
    /// The first strip of a child.
    #[inline(always)]
    fn child_start(self, child: usize) -> usize {
        self.first + (child << (CHILD_BITS * self.height))
    }

    /// Whether this child has any border.
    #[inline(always)]
    pub(super) fn has_child(self, child: usize) -> bool {
        self.child_start(child) < self.borders.count()
    }

    /// How many of the board's corners lie to the left of a child.
    #[inline(always)]
    fn corners_before(self, child: usize) -> usize {
        2 * self.borders.sides_before[self.child_start(child).min(self.borders.count())] as usize
    }

    /// Where each child's corners start, once those of this node are grouped by child.
    #[inline(always)]
    pub(super) fn child_positions<const N: usize>(self) -> [usize; N] {
        let mut positions = [0; N];
        for (child, position) in positions.iter_mut().enumerate() {
            *position = self.corners_before(child) - self.corners_before(0);
        }
        positions
    }

    /// Each child with its own corners, given those of this node grouped by child.
    #[inline(always)]
    pub fn children(
        self,
        mut corners: &mut [Corner],
    ) -> impl Iterator<Item = (Self, &mut [Corner])> + use<'a, '_> {
        (0..).map_while(move |child| {
            let len = self.corners_before(child + 1) - self.corners_before(child);
            let own = corners.split_off_mut(..len).filter(|own| !own.is_empty())?;
            Some((Self { first: self.child_start(child), height: self.height - 1, ..self }, own))
        })
    }

    /// The parities of the cells where each child's columns cross the rows that are given for it.
    #[inline(always)]
    pub(super) fn cells(self, rows: &[u32]) -> u32 {
        let Borders { columns, .. } = self.borders;
        let left = |child| columns[self.child_start(child).min(self.borders.count() - 1)];
        let mut parities = 0;
        for (child, rows) in rows.iter().enumerate() {
            parities ^= rows & (left(child) ^ left(child + 1));
        }
        parities
    }

    /// For a node of height 0, the columns of the borders around its strips.
    #[inline(always)]
    pub(super) fn strip_borders(self) -> &'a [u32] {
        &self.borders.columns[self.first..][..=CHILDREN]
    }
}
