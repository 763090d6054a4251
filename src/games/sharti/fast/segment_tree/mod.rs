//! A segment tree that finds the [parities](crate::games::sharti::parities) of a union of
//! rectangles, working from the root down.
//!
//! The rectangles' left and right sides lie on *borders*, which cut the columns into *strips*. As in
//! the usual tree for the area of a union of rectangles, each node stands for a range of strips, and
//! counts for each of its children how many rectangles cover all of that child but not all of the
//! node. The usual tree is updated row by row, which jumps about in memory. This one is never
//! stored. Each node is visited once, and goes through all the rows while its counts are in vector
//! registers, with a lane for each child.
//!
//! A node is given the *corners* of rectangles that lie in its strips, from the top row down. As it
//! goes through them, it finds the rows in which each child is covered. Those rows and the child's
//! columns make white cells, which the node accounts for.
//!
//! The other rows are left to the child, so each corner is handed on to the child that it lies in.
//! The child must not count the covered rows again. Rows matter only through their parities, and
//! the first `r` rows have the parities `r`. So the covered rows can be cut out: in place of its row,
//! the corner gets the parities of the uncovered rows above it. The children are then independent
//! problems of the same kind.
//!
//! # An example
//!
//! One rectangle covers all of a child in the rows 3 and 4. Another covers a part of it in the rows
//! 2 to 6, so that its corners come after the rows 1 and 6.
//!
//! | After row | Corner | Uncovered rows so far | Their parities | The child's new count |
//! | --- | --- | --- | --- | --- |
//! | 1 | The second's top | 1 | 1 | 0 |
//! | 2 | The first's top | 1, 2 | 2 | 1 |
//! | 4 | The first's bottom | 1, 2 | 2 | 0 |
//! | 6 | The second's bottom | 1, 2, 5, 6 | 2 ^ (4 ^ 6) = 0 | 0 |
//!
//! The child gets the second rectangle with the rows 1 and 0, and so with the parities 1 ^ 0 = 1.
//! Indeed, 2, 5 and 6 are three rows, of which two are multiples of 2 and none is a multiple of 4:
//! only the first count is odd.

mod corner;
mod coverage;
mod node;
mod root;

use fearless_simd::{prelude::*, u32x16};

pub use self::corner::Corner;
use self::coverage::Coverage;
pub use self::node::{Borders, Node};
pub use self::root::sweep_root;

/// How many children a node below the root has. Those of a node of height 0 are strips.
const CHILDREN: usize = 16;
const CHILD_BITS: u32 = CHILDREN.ilog2();
/// The root is twice as wide, which saves a level on a board of the statement's size.
const ROOT_CHILDREN: usize = 2 * CHILDREN;
/// The root's height is below this on any board.
const HEIGHTS: usize = 7;

/// The parities of the white cells that are left to a node below the root, which has these
/// `corners`. They are overwritten, and so is `scratch`, which must be at least as long.
#[inline(always)]
pub fn sweep_subtree<S: Simd>(
    simd: S,
    node: Node<'_>,
    corners: &mut [Corner],
    scratch: &mut [Corner],
) -> u32 {
    match node.height {
        0 => sweep_strips(simd, node, corners),
        _ => sweep_children(simd, node, corners, &mut scratch[..corners.len()]),
    }
}

/// [`sweep_subtree`] for a node that has nodes below it.
#[inline(never)]
fn sweep_children<S: Simd>(
    simd: S,
    node: Node<'_>,
    corners: &mut [Corner],
    handed_on: &mut [Corner],
) -> u32 {
    // A recursive function cannot be inlined, so it has to enable the vector instructions again.
    simd.vectorize(
        #[inline(always)]
        || {
            let mut positions = node.child_positions::<CHILDREN>();
            let mut coverage = Coverage::new(simd);
            for corner in corners.iter() {
                coverage.advance(corner.row, corner.change(simd, node.height));
                let child = corner.child(node.height) % CHILDREN;
                let row = coverage.uncovered_rows()[child];
                handed_on[positions[child]] = Corner { row, ..*corner };
                positions[child] += 1;
            }
            let mut parities = node.cells(coverage.covered_rows().as_slice());
            for (child, own) in node.children(handed_on) {
                parities ^= sweep_subtree(simd, child, own, corners);
            }
            parities
        },
    )
}

/// [`sweep_subtree`] for a node of height 0, which hands nothing on.
#[inline(always)]
fn sweep_strips<S: Simd>(simd: S, node: Node<'_>, corners: &[Corner]) -> u32 {
    let mut coverage = Coverage::new(simd);
    // Each side has two corners, so none is left over. Taking two at a time unrolls the loop.
    for pair in corners.as_chunks::<2>().0 {
        for corner in pair {
            coverage.advance(corner.row, corner.change(simd, 0));
        }
    }
    let columns = node.strip_borders();
    let lefts = u32x16::from_slice(simd, &columns[..CHILDREN]);
    let rights = u32x16::from_slice(simd, &columns[1..]);
    let cells = coverage.covered_rows() & (lefts ^ rights);
    cells.as_slice().iter().fold(0, |all, lane| all ^ lane)
}
