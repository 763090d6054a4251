//! Everything that the fast method knows of a vertex, in one word.

use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

use bytemuck::Pod;

use crate::nimber::Nimber;

/// An unsigned integer that holds four fields. From the top:
///
/// | Field | Holds |
/// | --- | --- |
/// | link | The sum of the remaining neighbours, which for a leaf is its parent |
/// | children | The xor of the values of the children peeled so far |
/// | blocks | The OR of their masks: bit `b` stands for the options `2^b..2^(b+1)` |
/// | degree | How many neighbours remain |
///
/// No value or mask exceeds the size of its subtree, so the top three fields are as wide as a
/// label. The degree gets the rest, and carries into `blocks` if that is too little.
pub trait Node:
    Pod
    + Ord
    + From<u32>
    + Not<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    /// The width of a label.
    const LABEL_BITS: u32;
    /// The largest label.
    const MOST_VERTICES: u32 = u32::MAX >> (u32::BITS - Self::LABEL_BITS);
    const LINK_AT: u32 = 8 * size_of::<Self>() as u32 - Self::LABEL_BITS;
    const CHILDREN_AT: u32 = Self::LINK_AT - Self::LABEL_BITS;
    const BLOCKS_AT: u32 = Self::CHILDREN_AT - Self::LABEL_BITS;

    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    fn low_bits(self) -> u32;

    /// What an edge to `neighbour` adds to a node.
    #[inline(always)]
    fn edge_to(neighbour: u32) -> Self {
        Self::from(neighbour) << Self::LINK_AT | Self::from(1)
    }

    #[inline(always)]
    fn link(self) -> u32 {
        (self >> Self::LINK_AT).low_bits()
    }

    #[inline(always)]
    fn degree(self) -> u32 {
        self.low_bits() & u32::MAX >> (u32::BITS - Self::BLOCKS_AT)
    }

    #[inline(always)]
    fn children(self) -> Nimber {
        Nimber((self >> Self::CHILDREN_AT).low_bits() & Self::MOST_VERTICES)
    }

    /// The `blocks` field, left in its place.
    #[inline(always)]
    fn blocks(self) -> Self {
        self & Self::from(Self::MOST_VERTICES) << Self::BLOCKS_AT
    }

    /// The mask and the value of a vertex whose children are all peeled, in the places of `blocks`
    /// and `children`. This is the whole theory of the game: see `docs/games.md`.
    #[inline(always)]
    fn as_child(self) -> [Self; 2] {
        let mask = self.blocks().plus(Self::from(1) << Self::BLOCKS_AT);
        // `mask & !blocks` is the lowest bit of `mask`.
        [mask, ((self >> Self::LABEL_BITS | !self) & mask) << Self::LABEL_BITS]
    }

    /// This node, with a child taken into account.
    #[inline(always)]
    fn absorb(self, [mask, value]: [Self; 2]) -> Self {
        (self | mask) ^ value
    }

    /// The value of a vertex whose children are all peeled.
    #[inline(always)]
    fn value(self) -> Nimber {
        self.as_child()[1].children()
    }

    /// What a vertex of a peeled forest adds to the forest's value.
    #[inline(always)]
    fn value_if_root(self) -> u32 {
        self.value().0 & u32::from(self.link() == 0).wrapping_neg()
    }
}

macro_rules! impl_node {
    ($($word:ty: $label_bits:literal),*) => {$(
        impl Node for $word {
            const LABEL_BITS: u32 = $label_bits;

            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }

            #[inline(always)]
            fn minus(self, other: Self) -> Self {
                self.wrapping_sub(other)
            }

            #[inline(always)]
            fn low_bits(self) -> u32 {
                self as u32
            }
        }
    )*};
}

// 17 bits hold the statement's 100,000 vertices.
impl_node!(u32: 8, u64: 17, u128: 32);

/// Adds the edges to the nodes of their ends, or gives `None` if a label has no node.
#[inline(always)]
pub fn add_edges<N: Node>(nodes: &mut [N], edges: &[[u32; 2]]) -> Option<()> {
    for &[a, b] in edges {
        for (from, to) in [(a, b), (b, a)] {
            let node = nodes.get_mut(from as usize)?;
            *node = node.plus(N::edge_to(to));
        }
    }
    // Node 0 stands above the roots, and is no vertex.
    (nodes[0] == N::zeroed()).then_some(())
}
