//! Solves one forest by peeling leaves into their one neighbour, with no adjacency lists.
//!
//! No loop here branches on the shape of the forest, so the processor overlaps many vertices.

use super::node::{Node, add_edges};
use crate::game::Refusal;
use crate::games::forest::Forest;
use crate::memory::Space;
use crate::nimber::Nimber;

/// Keeps a vertex's degree from ever falling to 1.
const SPARED: u32 = 2;

/// A vertex with an edge, as it is finished: after all of its children.
#[derive(Clone, Copy, Debug)]
pub struct Finished {
    pub vertex: u32,
    /// 0 for a root.
    pub parent: u32,
    pub value: Nimber,
    /// The xor of its children's values.
    pub children: Nimber,
}

/// The memory that peeling reuses.
#[derive(Debug, Default)]
pub struct Peeler {
    /// Nodes of any width.
    nodes: Space<u128>,
    queue: Space<u32>,
    climb: Space<[u32; 2]>,
}

impl Peeler {
    /// The value of a forest that has an edge, and fewer edges than vertices. Gives `None`, before
    /// it finishes any vertex, if `N` is too narrow for it.
    #[inline(always)]
    pub fn solve<N: Node>(
        &mut self,
        forest: Forest<'_>,
        mut finish: impl FnMut(Finished),
    ) -> Result<Option<Nimber>, Refusal> {
        if forest.vertices > N::MOST_VERTICES {
            return Ok(None);
        }
        let vertices = forest.vertices as usize;
        let words = ((vertices + 1) * size_of::<N>()).div_ceil(size_of::<u128>());
        let nodes: &mut [N] = bytemuck::cast_slice_mut(self.nodes.zeroed(words)?);
        let nodes = &mut nodes[..=vertices];
        add_edges(nodes, forest.edges).ok_or(Refusal::Illegal)?;

        let trees = vertices - forest.edges.len();
        if trees == 1 {
            nodes[1] = nodes[1].plus(SPARED.into());
        }
        let Some(mut queue) = Queue::of_leaves(nodes, self.queue.any(vertices + 1)?) else {
            return Ok(None);
        };
        let mut finish = |vertex: u32, parent: u32, node: N| {
            finish(Finished { vertex, parent, value: node.value(), children: node.children() });
        };
        let value = if trees == 1 {
            one_tree(nodes, &mut queue, &mut finish)
        } else {
            many_trees(nodes, &mut queue, self.climb.any(vertices + 1)?, &mut finish)
        };
        value.map(Some).ok_or(Refusal::Illegal)
    }
}

/// The vertices in the order in which they become leaves.
struct Queue<'a> {
    vertices: &'a mut [u32],
    len: usize,
    /// How many vertices never enter, as they have no edge.
    isolated: usize,
}

impl<'a> Queue<'a> {
    /// The first leaves, or `None` if a degree has overflowed.
    #[inline(always)]
    fn of_leaves<N: Node>(nodes: &[N], vertices: &'a mut [u32]) -> Option<Self> {
        let (mut all, mut isolated) = (N::zeroed(), 0);
        for &node in &nodes[1..] {
            all = all | node;
            isolated += usize::from(node == N::zeroed());
        }
        let mut len = 0;
        for (vertex, node) in (0..).zip(nodes) {
            vertices[len] = vertex;
            len += usize::from(node.degree() == 1);
        }
        (all.blocks() == N::zeroed()).then_some(Self { vertices, len, isolated })
    }

    /// Peels until no leaf is left. `merge` takes a leaf, its node and its neighbour's node, and
    /// gives the new state of both. The last vertex of a tree has node 0 for its neighbour.
    #[inline(always)]
    fn peel<N: Node>(&mut self, nodes: &mut [N], mut merge: impl FnMut(u32, &mut N, N) -> N) {
        let (mut next, mut len) = (0, self.len);
        while next < len {
            let leaf = self.vertices[next];
            let neighbour = nodes[leaf as usize].link();
            let detached = nodes[neighbour as usize].minus(N::edge_to(leaf));
            nodes[neighbour as usize] = merge(leaf, &mut nodes[leaf as usize], detached);
            nodes[0] = N::zeroed();
            self.vertices[len] = neighbour;
            len += usize::from(detached.degree() == 1);
            next += 1;
        }
        self.len = len;
    }
}

/// With one tree the root is vertex 1, so values are found as the leaves are peeled towards it.
#[inline(always)]
fn one_tree<N: Node>(
    nodes: &mut [N],
    queue: &mut Queue<'_>,
    finish: &mut impl FnMut(u32, u32, N),
) -> Option<Nimber> {
    queue.peel(nodes, |leaf, &mut node, parent| {
        finish(leaf, node.link(), node);
        parent.absorb(node)
    });
    finish(1, 0, nodes[1]);
    // The vertices of a cycle never become leaves.
    (queue.len == nodes.len() - 2 && nodes[1].degree() == SPARED).then(|| nodes[1].value())
}

/// With several trees the roots are unknown. Peeling each tree to its centre finds its smallest
/// label, and gives every vertex its true parent, but for those between the root and the centre.
#[inline(always)]
fn many_trees<N: Node>(
    nodes: &mut [N],
    queue: &mut Queue<'_>,
    climb: &mut [[u32; 2]],
    finish: &mut impl FnMut(u32, u32, N),
) -> Option<Nimber> {
    // Meanwhile `blocks` holds the smallest label peeled into a vertex, inverted so that 0 is none.
    let inverted = |label: u32| (!N::from(label) << N::BLOCKS_AT).blocks();
    let mut len = 0;
    queue.peel(nodes, |leaf, node, neighbour| {
        let smallest = node.blocks().max(inverted(leaf));
        climb[len] = [N::MOST_VERTICES - (smallest >> N::BLOCKS_AT).low_bits(), 0];
        len += usize::from(node.link() == 0);
        *node = node.only_link();
        neighbour ^ neighbour.blocks() ^ neighbour.blocks().max(smallest)
    });
    if queue.len + queue.isolated != nodes.len() - 1 {
        return None;
    }

    // Climb from all roots to their centres at once, and detach each vertex on the way.
    let mut next = 0;
    while next < len {
        let [vertex, _parent] = climb[next];
        let further = std::mem::replace(&mut nodes[vertex as usize], N::zeroed()).link();
        climb[len] = [further, vertex];
        len += usize::from(further != 0);
        next += 1;
    }

    for &vertex in &queue.vertices[..queue.len] {
        let node = nodes[vertex as usize];
        nodes[node.link() as usize] = nodes[node.link() as usize].absorb(node);
        if node.link() != 0 {
            finish(vertex, node.link(), node);
        }
    }
    nodes[0] = N::zeroed();
    for &[vertex, parent] in climb[..len].iter().rev() {
        let node = nodes[vertex as usize];
        nodes[parent as usize] = nodes[parent as usize].absorb(node);
        finish(vertex, parent, node);
    }
    Some(nodes[0].children() ^ Nimber(queue.isolated as u32 % 2))
}
