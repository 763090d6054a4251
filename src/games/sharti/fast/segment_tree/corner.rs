//! The corners that nodes hand down, and what each does to a node's counts.
//!
//! A rectangle's top adds 1 for the children that it covers, and its bottom takes that away again.
//! The work is shared between the left and the right corner, so that each needs to know only its
//! own child:
//!
//! | Corner | Where the other side of its rectangle is | A top corner adds |
//! | --- | --- | --- |
//! | Left | Anywhere | 1 after its child |
//! | Right | In the same child | −1 after its child, which cancels the left corner |
//! | Right | In another child of this node | −1 from its child on |
//! | Right | Outside this node | 1 before its child |
//!
//! A strip is covered from its left border on, so at height 0 a left corner includes its own child.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{prelude::*, u32x16};

use super::{CHILD_BITS, CHILDREN, HEIGHTS};
use crate::game::MAX_ITEMS;

/// A corner of a rectangle.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Corner {
    /// The index of its border, above [`ROLE_BITS`] bits for its *role*. The lowest of those is set
    /// for a bottom corner. The others are 0 for a left corner. For a right one they are 1 more than
    /// the height of the lowest node that holds both sides of its rectangle.
    pub(super) place: u32,
    /// The parities of the rows above it that are left to the node.
    pub(super) row: u32,
}

const ROLES: usize = 2 * (1 + HEIGHTS);
const ROLE_BITS: u32 = ROLES.ilog2();
const _: () = assert!(ROLES == 1 << ROLE_BITS && 2 * MAX_ITEMS <= u32::MAX >> ROLE_BITS);

impl Corner {
    /// The places of the left and the right corners of some tops and bottoms, given their borders.
    /// `is_bottom` is 0 or 1.
    #[inline(always)]
    pub(super) fn places<S: Simd>([left, right]: [S::u32s; 2], is_bottom: S::u32s) -> [S::u32s; 2] {
        let differing_bits = (left ^ right).cast_signed();
        let mut levels = S::i32s::splat(left.token(), 1);
        for height in 1..HEIGHTS as u32 {
            // The vector of a mask is -1 where it is true.
            levels -= differing_bits.simd_gt((1 << (CHILD_BITS * height)) - 1).to_vector();
        }
        let right_role = levels.cast_unsigned() << 1 | is_bottom;
        [left << ROLE_BITS | is_bottom, right << ROLE_BITS | right_role]
    }

    /// Which child of a node of this height it lies in, counting those of all such nodes.
    #[inline(always)]
    pub(super) fn child(&self, height: u32) -> usize {
        (self.place >> (ROLE_BITS + CHILD_BITS * height)) as usize
    }

    /// What it adds to the counts of a node of this height.
    #[inline(always)]
    pub(super) fn change<S: Simd>(&self, simd: S, height: u32) -> u32x16<S> {
        let changes = CHANGES_BY_ROLE[height as usize][self.place as usize % ROLES];
        u32x16::simd_from(simd, changes.0[self.child(height) % CHILDREN])
    }
}

/// What a corner adds to the counts, for each child that it may lie in.
#[repr(align(64))]
struct Changes([[u32; CHILDREN]; CHILDREN]);

impl Changes {
    /// For 1 and then for -1, the changes that add it to the children whose distance to the right
    /// of the corner's own is in `from..to`.
    const fn both_signs(from: isize, to: isize) -> [Self; 2] {
        let mut both = [Self([[0; _]; _]), Self([[0; _]; _])];
        let mut at = 0;
        while at < CHILDREN * CHILDREN {
            let (own, child) = (at / CHILDREN, at % CHILDREN);
            let distance = child as isize - own as isize;
            if from <= distance && distance < to {
                both[0].0[own][child] = 1;
                both[1].0[own][child] = u32::MAX;
            }
            at += 1;
        }
        both
    }
}

static AFTER: [Changes; 2] = Changes::both_signs(1, isize::MAX);
static FROM: [Changes; 2] = Changes::both_signs(0, isize::MAX);
static BEFORE: [Changes; 2] = Changes::both_signs(isize::MIN, 0);

/// The table at the top of this file, for each height and role.
static CHANGES_BY_ROLE: [[&Changes; ROLES]; HEIGHTS] = {
    let mut table = [[&AFTER[0]; _]; _];
    let mut at = 0;
    while at < HEIGHTS * ROLES {
        let (height, role) = (at / ROLES, at % ROLES);
        let (same_sign, other_sign) = (role % 2, 1 - role % 2);
        table[height][role] = match (role / 2).checked_sub(1) {
            None if height == 0 => &FROM[same_sign],
            None => &AFTER[same_sign],
            Some(holds_both) if holds_both < height => &AFTER[other_sign],
            Some(holds_both) if holds_both == height => &FROM[other_sign],
            Some(_) => &BEFORE[same_sign],
        };
        at += 1;
    }
    table
};
