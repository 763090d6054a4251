//! The formula that gives a subtree's value from its children, in constant time.
//!
//! The editorial method keeps, for each subtree, the set of values one move away. Xored with the
//! subtree's own value, that set is always a union of whole ranges `2^b..2^(b+1)`. So one integer
//! describes it: the subtree's *mask*, which has bit `b` set for each such range. Then
//!
//! ```text
//! mask  = (OR of the children's masks) + 1
//! value = (xor of the children's values) AND mask, with the lowest bit of the mask set
//! ```
//!
//! `docs/games.md` has the proof. Neither number ever exceeds the size of the subtree.

use std::ops::{Add, BitAnd, BitOr, Not};

/// The mask and the value of a subtree, given the OR of its children's masks and the xor of their
/// values.
///
/// The numbers may be a bit field of a wider word. `one` is the lowest bit of that field, and the
/// results are in the same field. Bits of `child_xor` outside the field are ignored.
#[inline(always)]
pub fn mask_and_value<W>(child_masks: W, child_xor: W, one: W) -> (W, W)
where
    W: Copy + Add<Output = W> + BitAnd<Output = W> + BitOr<Output = W> + Not<Output = W>,
{
    let mask = child_masks + one;
    // Adding one sets a single new bit, so `mask & !child_masks` is the lowest bit of the mask.
    (mask, (child_xor | !child_masks) & mask)
}
